"""Play a battle to its end, from whatever screen it is on."""

from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from pokemon.battle.care import look_after_party
from pokemon.battle.new_moves import settle_offer, waiting_offer
from pokemon.battle.pilot import Pilot
from pokemon.battle.steps import await_decision, ending
from pokemon.session import PokemonSession


def fight_out(
    session: PokemonSession, flee: bool = False, *, may_stop: bool = True, given_up: str | None = None
) -> Result:
    """Play the battle by the policy. Only with `may_stop` does it stop at a likely loss or a new move.

    `flee` runs from wild Pokémon. One that comes only once always stops it, unless `given_up` is its name.
    """
    policy = session.adviser.policy
    return play_out(session, Pilot(session, policy, flee=flee, given_up=given_up))


def play_out(session: PokemonSession, pilot: Pilot) -> Result:
    """Play to the battle's end, and through what follows it: an evolution may bring a new move."""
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
        listener.tell_story(is_in_danger=stop.result.cause == "low_hp")
        return stop.result
    listener.tell_story()
    return ending(session)


def finish_battle(session: PokemonSession, flee: bool, given_up: str | None = None) -> Result:
    """At the agent's asking. If time ran out after the last blow, the closing speeches are still to be read."""
    with resuming(session, "battle") as done:
        if not done and session.seen.scene == "overworld":
            return Result("no_effect", "There is no battle.", cause="no_battle")
        done.add("begun")
        if "fought" not in done and not (result := fight_out(session, flee, given_up=given_up)).done:
            return result
        done.add("fought")
        look_after_party(session)
        return Result()
