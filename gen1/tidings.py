"""What a message implies for the player's holdings."""

from gen1.facts import GameFacts
from gen1.holdings import Holdings


def apply_message(message: str, held: Holdings, facts: GameFacts, fighting_slot: int | None) -> None:
    if "fighting fit" in message or "げんきに なりましたよ" in message:
        held.heal_party()
