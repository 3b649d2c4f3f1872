"""Walks up and down in tall grass until something attacks."""

from autopilot.result import Result
from pokemon.navigation.control import OnBattle, regain_control
from pokemon.navigation.safari_steps import check_safari_pacing
from pokemon.navigation.walker import Walk
from pokemon.session import PokemonSession
from pokemon.world.chart import MapMove, chart
from pokemon.world.view import certain_spot, sprites, standing

LAPS_AT_A_TIME, MAX_WALKS = 10, 15


def grass_lap(session: PokemonSession) -> list[MapMove]:
    """Return a step to a neighbouring square of grass and a step back. Empty if the player is not in grass."""
    here = certain_spot(session.seen)
    if not here or not standing(session.seen):
        return []
    there, taken = chart(session.facts, here.map_id), sprites(session.seen, here)
    for out in there.moves(here):
        grassy = {there.tile(*spot.square) for spot in (here, here.toward(out.direction))} == {there.tileset.grass}
        if grassy and out.kind == "step" and out.end.map_id == here.map_id and out.end.square not in taken:
            return [out, *(back for back in there.moves(out.end) if back.end == here)]
    return []


def walk_laps(session: PokemonSession, lap: list[MapMove]) -> None:
    """Walk a few laps, or until something attacks. Raises Stop first if Safari steps are about to run short."""
    check_safari_pacing(session, lap[0].start, len(lap) * LAPS_AT_A_TIME)
    Walk(session, lap * LAPS_AT_A_TIME, lambda *_: False).run()


def pace(session: PokemonSession, lap: list[MapMove], on_battle: OnBattle) -> Result:
    """Walk laps in the grass until a battle starts, and handle that as `on_battle` says."""
    for _ in range(MAX_WALKS):
        walk_laps(session, lap)
        if not standing(session.seen):
            regain_control(session, on_battle)
            return Result()
        if not (lap := grass_lap(session)):
            break
    reason = "Nothing attacked in this grass. Repeat the call, or try other grass."
    return Result("no_effect", reason, cause="nothing_there")
