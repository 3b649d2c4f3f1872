"""Walk up to someone or something, and start its speech."""

from collections.abc import Callable

from autopilot.result import Result
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.dialogue.endings import await_sprites
from pokemon.dialogue.speech import read_speech
from pokemon.facts import Square
from pokemon.menus.choosing import ANSWERING_FRAMES, close_menus, require_no_question
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.navigation.control import OnBattle
from pokemon.navigation.guards import check_opponent
from pokemon.navigation.intents import approach
from pokemon.navigation.nearby import walk_up_to
from pokemon.navigation.walker import nudge
from pokemon.observation import Observation, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import may_start_scene
from pokemon.world.view import possible_spots, sprites
from vision.observation import Direction

MAX_APPROACHES = 6  # to someone who keeps walking off
REPLY_FRAMES = 40
WANDER_SQUARES = 4


def address_from_any_side(
    session: PokemonSession,
    x: int,
    y: int,
    facing: Direction | None = None,
    on_battle: OnBattle = "stop",
    walks: bool = False,
    may_be_there: Callable[[], bool] = lambda: True,
) -> Result:
    """Walk up to a square and press A, and try again from below if nothing answers.

    PCs, shelves and statues answer only from below. The arguments are those of `address`.
    """
    result = address(session, x, y, facing, on_battle, walks, may_be_there)
    if result.outcome == "no_effect" and not facing and may_be_there():
        retry = address(session, x, y, "up", on_battle, walks, may_be_there)
        return retry if retry.outcome != "blocked" else result
    return result


def address(
    session: PokemonSession,
    x: int,
    y: int,
    facing: Direction | None = None,
    on_battle: OnBattle = "stop",
    walks: bool = False,
    may_be_there: Callable[[], bool] = lambda: True,
) -> Result:
    """Walk up to a square and press A, and return as soon as a speech begins.

    Someone who has wandered off the square is followed. `walks` says that a person is expected even if none is seen
    there, and the attempt ends early once `may_be_there` returns False. Below full assistance it keeps to seen ground.
    """
    require_no_question(session)
    close_menus(session)
    is_full = session.state.assist == "full"
    is_person = walks or _is_person_at(session, (x, y))
    for attempt in range(MAX_APPROACHES):
        walked = (
            approach(session, x, y, facing, on_battle, may_be_there) if is_full else walk_up_to(session, x, y, facing)
        )
        if not walked.done:
            return walked
        await_sprites(session)
        if not may_be_there():
            break
        people = _people(session.seen)
        if is_person and people and (x, y) not in people:
            nearest = min(_displaced(session, people), key=lambda square: _distance(square, (x, y)), default=None)
            if nearest and _distance(nearest, (x, y)) <= WANDER_SQUARES:
                x, y = nearest
                continue
        if is_full and (game_map := likely_map(session)):
            check_opponent(session, Place(game_map.id, x, y))
        if speak_ahead(session) or _set_off_scene(session):
            return Result()
        if attempt and (x, y) not in people:
            break
    return Result("no_effect", f"Nothing at {x},{y} answers.", cause="nothing_there")


def speak_ahead(session: PokemonSession) -> bool:
    """Press A at whatever the player faces, and return whether it answered."""
    session.budget.allow(ANSWERING_FRAMES)
    nudge(session, Button.A)
    session.keypad.release()  # the bicycle does not roll during a speech
    return session.wait_until(lambda seen: seen.scene != "overworld", session.lag.frames + REPLY_FRAMES)


def _set_off_scene(session: PokemonSession) -> bool:
    """Wait out a cut scene that the press may have started, and return whether anything was said.

    Some answer only after somebody has walked a long way, as the rival does to Yellow's first ball.
    """
    spots, messages = possible_spots(session.seen), session.map_tracker.messages
    if not spots or not may_start_scene(session.facts, spots[0].map_id, spots[0].square):
        return False
    session.budget.allow(ERRAND_FRAMES)
    read_speech(session)
    return session.map_tracker.messages != messages or session.seen.scene != "overworld"


def _is_person_at(session: PokemonSession, square: Square) -> bool:
    game_map = likely_map(session)
    starts_there = game_map and any(thing.wanders and (thing.x, thing.y) == square for thing in game_map.objects)
    return bool(starts_there) or square in _people(session.seen)


def _displaced(session: PokemonSession, people: list[Square]) -> list[Square]:
    """Return the squares of those `people` who could have wandered from the square that the player wants to talk to.

    Anyone on a square where the map has a stationary object is left out.
    """
    game_map = likely_map(session)
    fixed = {(each.x, each.y) for each in game_map.objects if not each.wanders} if game_map else set()
    return [square for square in people if square not in fixed]


def _people(seen: Observation) -> list[Square]:
    """Return the squares on which people are seen."""
    spots = possible_spots(seen)
    return [square for square, npc in sprites(seen, spots[0]).items() if npc.kind == "person"] if spots else []


def _distance(one: Square, other: Square) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
