"""Walks a number of steps in one direction, without planning a route."""

from dataclasses import replace
from typing import NoReturn

from autopilot.disclosure import Neutral, Observed
from autopilot.result import Cause, Result, Stop
from hal.buttons import Button
from pokemon.dialogue.speech import read_speech
from pokemon.navigation.control import regain_control
from pokemon.navigation.state import STALL_FRAMES
from pokemon.navigation.walker import Walk, await_controls, delay_frames, nudge
from pokemon.observation import Npc, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import may_start_scene
from pokemon.world.chart import STEP_FRAMES, MapMove, chart
from pokemon.world.view import possible_spots, sprites, standing, steps_apart
from vision.observation import Direction

TRY_FRAMES = 8  # long enough to turn and begin one step, even by bicycle


def walk(session: PokemonSession, direction: Direction, count: int) -> Result:
    """Walk `count` steps one way. Stop early at a wall, a speech or a battle, and after a door or a spinner."""
    steps = 0
    try:
        while steps < count:
            regain_control(session, "stop")
            spots, was_ahead = possible_spots(session.seen), _sprite_ahead(session, direction)
            moves = _open_steps(session, spots[0], direction, count - steps) if spots else []
            made = Walk(session, moves, lambda *_: False).run() if moves else 0
            on_twin = _made_on_twin(moves, spots, possible_spots(session.seen))
            made = on_twin or made
            if not made and standing(session.seen) and possible_spots(session.seen) == spots:
                made = try_step(session, direction)
            steps += made
            if not standing(session.seen):
                cause: Cause = "battle_began" if session.seen.scene == "battle" else "unexpected_screen"
                raise Stop("interrupted", Neutral(f"Something happened after {steps} of {count} steps."), cause=cause)
            if not made:
                _stop_at_obstacle(was_ahead, _sprite_ahead(session, direction), steps)
            if steps < count and not on_twin and _was_carried(spots, possible_spots(session.seen), moves):
                raise Stop("interrupted", f"Step {steps} of {count} led somewhere else.", cause="carried_away")
        notice_scene(session)
    except Stop as stop:
        return replace(stop.result, details={"steps": steps})
    return Result(details={"steps": steps})


def notice_scene(session: PokemonSession) -> None:
    """Wait for any cut scene that the last step may have started, and raise Stop if there was one."""
    spots, messages = possible_spots(session.seen), session.map_tracker.messages
    if spots and may_start_scene(session.facts, spots[0].map_id, spots[0].square):
        read_speech(session)
        if session.map_tracker.messages != messages or not standing(session.seen):
            cause: Cause = "battle_began" if session.seen.scene == "battle" else "cut_scene"
            raise Stop("interrupted", "The last step set something off. See what was said.", cause=cause)


def _open_steps(session: PokemonSession, spot: Place, direction: Direction, max_steps: int) -> list[MapMove]:
    """Return the plain steps straight ahead that can be walked without stopping."""
    moves: list[MapMove] = []
    while len(moves) < max_steps:
        there = chart(session.facts, spot.map_id)
        move = next((move for move in there.moves(spot) if move.direction == direction), None)
        if not move or move.kind not in ("step", "jump") or move.over.square in {*there.slides, *there.ice}:
            break
        moves.append(move)
        spot = move.end
        if spot.square in there.warps:
            break
    return moves


def try_step(session: PokemonSession, direction: Direction) -> int:
    """Try one step that the pack does not list as a plain one. Return 1 if the player moved, and otherwise 0."""
    await_controls(session)
    before = possible_spots(session.seen)
    nudge(session, Button(direction), TRY_FRAMES)
    timeout = delay_frames(session) + STALL_FRAMES
    if not session.wait_until(lambda seen: not standing(seen) or possible_spots(seen) != before, timeout):
        return 0
    session.wait(STEP_FRAMES)
    session.settle(2 * STEP_FRAMES)
    return int(not before or (session.seen.scene == "overworld" and possible_spots(session.seen) != before))


def _was_carried(before: list[Place], after: list[Place], moves: list[MapMove]) -> bool:
    """Return whether a door, a hole or a spinner took the player somewhere other than the next square."""
    if not (before and after) or any(move.end in after for move in moves):
        return False
    return steps_apart(before[0], after[0]) > 1


def _made_on_twin(moves: list[MapMove], before: list[Place], after: list[Place]) -> int:
    """Return how many moves were made if, on the way, their map turned out to be another that looks like it, or 0."""
    maps = {spot.map_id for spot in before} & {spot.map_id for spot in after}
    if not moves or moves[0].start.map_id in maps:
        return 0
    squares = {spot.square for spot in after if spot.map_id in maps}
    return next((made for made, move in enumerate(moves, 1) if move.end.square in squares), 0)


def _sprite_ahead(session: PokemonSession, direction: Direction) -> Npc | None:
    origin = Place(0, 0, 0)
    return sprites(session.seen, origin).get(origin.toward(direction).square)


def _stop_at_obstacle(was_ahead: Npc | None, ahead: Npc | None, steps: int) -> NoReturn:
    """Raise Stop for a step that failed. A boulder that it pushed, or a passer-by, is no longer in the way."""
    if was_ahead and not ahead:
        raise Stop("interrupted", Neutral(f"What stopped the walk after {steps} steps has moved."), cause="obstacle")
    reason = Observed(f"A {ahead.kind if ahead else 'wall'} stopped the walk after {steps} steps.")
    raise Stop("blocked", reason, cause="obstacle")
