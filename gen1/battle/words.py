"""Two questions about a battle's messages, for a caller that does not know the game's language."""

from pokemon.generation import match_in_any
from pokemon.language.messages import MessageKind


def asks_to_give_up_a_move(question: str) -> bool:
    return match_in_any(MessageKind.GIVE_UP_MOVE, question) is not None
