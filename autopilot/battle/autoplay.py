"""Play a battle to its end, from whatever screen it is on."""

from autopilot.battle.care import look_after_party
from autopilot.battle.new_moves import settle_offer, waiting_offer
from autopilot.battle.pilot import Pilot
from autopilot.battle.steps import await_decision, ending
from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from autopilot.session import Session


def fight_out(session: Session, flee: bool = False, *, may_stop: bool = False) -> Result:
    """By the policy. `flee` is from wild Pokémon. Only with `may_stop` does it stop at a likely loss or a new move."""
    return play_out(session, Pilot(session, session.watcher.adviser.policy, flee=flee, may_stop=may_stop))


def play_out(session: Session, pilot: Pilot) -> Result:
    """Also through what follows the battle: an evolution may bring a new move."""
    session.watcher.adviser.care_due = True
    try:
        while await_decision(session).scene == "battle" or waiting_offer(session):
            if offer := waiting_offer(session):
                settle_offer(session, offer, pilot.policy, may_stop=pilot.may_stop)
            else:
                pilot.decide()
    except Stop as stop:
        if stop.result.cause not in ("low_hp", "new_move"):
            raise
        return stop.result
    return ending(session)


def finish_battle(session: Session, flee: bool) -> Result:
    """At the agent's asking. If time ran out after the last blow, the closing speeches are still to be read."""
    with resuming(session, "battle") as done:
        if not done and session.seen.scene == "overworld":
            return Result("no_effect", "There is no battle.", cause="no_battle")
        done.add("begun")
        if "fought" not in done and not (result := fight_out(session, flee, may_stop=True)).done:
            return result
        done.add("fought")
        look_after_party(session)
        return Result()
