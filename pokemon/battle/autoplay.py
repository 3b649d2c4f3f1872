"""Play a battle to its end, from whatever screen it is on."""

from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from pokemon.battle.care import look_after_party
from pokemon.battle.new_moves import settle_offer, waiting_offer
from pokemon.battle.pilot import Pilot
from pokemon.battle.steps import NO_BATTLE, await_decision, ending
from pokemon.session import PokemonSession


def fight_out(session: PokemonSession, flee: bool = False, given_up: str | None = None) -> Result:
    """Play the battle to its end by the policy. It stops early to warn of a likely loss or ask about a new move.

    With `flee` it runs from wild Pokémon. It never plays against one that comes only once, unless `given_up` is its
    name.
    """
    return play_out(session, Pilot(session, flee=flee, given_up=given_up))


def play_out(session: PokemonSession, pilot: Pilot) -> Result:
    """Let `pilot`, the automatic battle player, finish the battle, and answer any offer of a new move after it."""
    if session.state.menu_origin.is_player and waiting_offer(session):  # from the bag, so not the policy's to answer
        raise Stop("blocked", "A question about a new move is waiting. Answer it with learn_move.", cause="question")
    session.adviser.care_due = True
    listener = session.state.listener
    try:
        with listener.summarising():
            while await_decision(session).scene == "battle" or waiting_offer(session):
                if offer := waiting_offer(session):
                    settle_offer(session, offer, pilot.policy)
                else:
                    pilot.decide()
    except Stop as stop:
        if stop.result.cause not in ("low_hp", "outmatched", "new_move", "only_one"):
            raise
        listener.summarise_battle(is_in_danger=stop.result.cause == "low_hp")
        return stop.result
    listener.summarise_battle()
    return ending(session)


def finish_battle(session: PokemonSession, flee: bool, given_up: str | None = None) -> Result:
    """Play the battle out and then treat the party, for the `battle` tool. A repeated call resumes after a timeout."""
    with resuming(session, "battle") as done:
        if not done and session.seen.scene == "overworld":
            return NO_BATTLE
        done.add("begun")
        if "fought" in done:
            session.settle()  # time may have run out between two of the menus
        elif not (result := fight_out(session, flee, given_up=given_up)).done:
            return result
        done.add("fought")
        look_after_party(session)
        return Result()
