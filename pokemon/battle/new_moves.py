"""Answers the game's questions when a Pokémon with four moves could learn a fifth."""

from collections.abc import Callable, Sequence

from autopilot.result import Result, Stop
from common.errors import BadInput
from hal.buttons import Button
from pokemon.battle.adviser import OFFER_SCREENS, MoveOffer
from pokemon.battle.movesets import is_hm_move, least_useful
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.steps import NO, YES
from pokemon.dialogue.confirmed_presses import answer
from pokemon.dialogue.speech import read_on
from pokemon.labels import find_label, plain
from pokemon.language.messages import MessageKind
from pokemon.menus.choosing import pick
from pokemon.menus.cursor import NotOffered, current_menu
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.session import PokemonSession

MAX_QUESTIONS = 8
NO_MOVE = ("none", "no", "nothing")


def waiting_offer(session: PokemonSession) -> MoveOffer | None:
    """Return the offer of a new move, if its question is on screen."""
    return session.adviser.offer if session.seen.screen in OFFER_SCREENS else None


def report_offer(session: PokemonSession, offer: MoveOffer) -> Result:
    """Return a result that tells the agent which new move a Pokémon can learn, and which it could forget.

    If a battle brought the offer, repeating the tool call then declines it.
    """
    offer.reported = True
    known = [move.name for move in _learner(session.seen, offer).moves]
    old = f"one of {', '.join(known)}" if known else "a move"
    reason = f"{offer.who} can learn {offer.move} by forgetting {old}."
    if known:
        reason += f" The least useful is {_least_useful(session, offer, known, session.adviser.policy)}."
    reason += ' Use learn_move, with the move to forget or "none".'
    return Result("interrupted", reason, cause="new_move")


def settle_offer(session: PokemonSession, offer: MoveOffer, policy: BattlePolicy) -> None:
    """Answer the offer of a new move by the policy. If that is to ask, raise Stop the first time and then decline."""
    move = session.facts.move_named.get(offer.move)
    if move and (policy.learn == "auto" or move.key in policy.keep_moves):
        _answer(session, offer, lambda known: _least_useful(session, offer, known, policy))
    elif policy.learn == "ask" and not offer.reported:
        raise Stop.because_of(report_offer(session, offer))
    else:
        _answer(session, offer, None)


def answer_offer(session: PokemonSession, offer: MoveOffer, forget: str) -> None:
    """Learn the offered move in place of `forget`. Naming the new move itself, or "none", declines it."""
    facts = session.facts

    def chosen(known: Sequence[str]) -> str:
        index = find_label(forget, known, facts)
        if index is None:
            raise NotOffered(forget, [*known, "none"])
        if (move := facts.move_named.get(known[index])) and is_hm_move(facts, move):
            raise BadInput(f"{move.name} came from an HM, and cannot be forgotten. Name another move.")
        return known[index]

    declines = plain(forget) in map(plain, NO_MOVE) or find_label(forget, [offer.move], facts) is not None
    _answer(session, offer, None if declines else chosen)


def _answer(session: PokemonSession, offer: MoveOffer, choose: Callable[[Sequence[str]], str] | None) -> None:
    """Go through the game's questions about a new move.

    `choose` is given the old moves and returns the one to forget. If it is None or names the new move, that is
    declined.
    """
    session.budget.allow(ERRAND_FRAMES)
    for _ in range(MAX_QUESTIONS):
        if waiting_offer(session) is not offer:
            return
        if session.seen.screen == ScreenName.YES_NO:
            gives_up = session.facts.release.language.match(MessageKind.GIVE_UP_MOVE, session.seen.dialogue or "")
            pick(session, YES if bool(gives_up) == (choose is None) else NO)
            continue
        known = current_menu(session).options
        if choose and (name := choose(known)) in known:
            pick(session, known.index(name))
        else:
            choose = None
            answer(session, Button.B)
            read_on(session)
    raise Stop("interrupted", "The game keeps asking about the new move. Answer with choose.", cause="question")


def _learner(seen: Observation, offer: MoveOffer) -> Pokemon:
    """Return the party member who is offered the move, or only its name if that does not single one out."""
    namesakes = [member for member in seen.party or () if member.name == offer.who]
    return namesakes[0] if len(namesakes) == 1 else Pokemon(offer.who)


def _least_useful(session: PokemonSession, offer: MoveOffer, known: Sequence[str], policy: BattlePolicy) -> str:
    """Return the name of the move to go without, which may be the new one."""
    facts = session.facts
    if any(name not in facts.move_named for name in (*known, offer.move)):
        return offer.move
    species = session.adviser.field.species_of(_learner(session.seen, offer))
    moves = [facts.move_named[name] for name in (*known, offer.move)]
    return least_useful(facts, species, moves, policy.keep_moves).name
