"""The tools for walking, and for drawing the maps that help with it."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from autopilot.answer import Answer
from autopilot.disclosure import Neutral
from autopilot.result import Result
from autopilot.tools import AnyCase, assist, observe_tool, tagged
from common.errors import BadInput
from pokemon.dialogue.endings import check_gift_taken
from pokemon.dialogue.speech import read_speech
from pokemon.navigation import intents, nearby, straight
from pokemon.navigation.collecting import with_why_passed
from pokemon.navigation.control import OnBattle
from pokemon.navigation.intents import Target
from pokemon.navigation.shortcuts import Leave
from pokemon.progress.trainer_id import identifying_first
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.tools.declaring import game_tool
from pokemon.tools.screen_squares import takes_screen_squares
from pokemon.tools.tags import Purpose
from pokemon.world import drawing, plain_drawing
from pokemon.world.sightings import with_sightings
from vision.observation import Direction

Byte = Annotated[int, Field(ge=0, le=255), WithJsonSchema({"type": "integer"})]
Heading = Annotated[Direction, AnyCase]
Policy = Annotated[OnBattle, AnyCase]
MapId = Annotated[int, Field(ge=0, le=0xFFFF), WithJsonSchema({"type": "integer"})]
MapName = MapId | Annotated[str, Field(min_length=1, max_length=60), WithJsonSchema({"type": "string"})]
Shortcuts = Annotated[Leave, AnyCase]


@assist("basic")
@takes_screen_squares("target_x", "target_y")
@game_tool
@identifying_first
def _navigate_on_this_map(session: PokemonSession, target_x: Byte, target_y: Byte) -> Result:
    """Walk to a square of this map, over ground that has been on screen. Stops at any battle or speech.
    A door as the target is gone through; from an exit mat or a gate, walk on with do_action."""
    return nearby.walk_to(session, target_x, target_y)


@assist("full", below=_navigate_on_this_map)
@takes_screen_squares("target_x", "target_y")
@tagged(Purpose.TRAVELS, Purpose.USES_MENUS_BY_THE_WAY)
@game_tool
@identifying_first
def navigate_to(
    session: PokemonSession,
    target_x: Byte | None = None,
    target_y: Byte | None = None,
    target_map_id: MapName | None = None,
    on_battle: Policy = "stop",
    pick_up: bool = False,
    shortcuts: Shortcuts = "free",
) -> Result:
    """Go to a map (name or number), a square or both, anywhere. Handles doors, lifts and HM obstacles.
    on_battle run flees wild Pokémon and fights trainers. pick_up: item balls on the way. shortcuts free: Fly, Dig,
    bicycle; items: Escape Rope too. After interrupted or timeout, repeat the call."""
    go = partial(intents.navigate_to, session, target_x, target_y, target_map_id, on_battle, pick_up, shortcuts)
    result = with_sightings(session.state, go, only_if_moved=target_map_id is None)
    return with_why_passed(session, result) if pick_up else result


@tagged(Purpose.TRAVELS, Purpose.USES_MENUS_BY_THE_WAY)
@game_tool
@identifying_first
def navigate_smart(
    session: PokemonSession,
    target_type: Annotated[Target, AnyCase],
    direction: Heading | None = None,
    target_map_id: MapName | None = None,
    on_battle: Policy = "stop",
    shortcuts: Shortcuts = "free",
) -> Result:
    """Go outdoors (exit), to unseen ground (explore), to the next map in a direction (transition), into grass,
    or to the nearest Pokémon Center and heal."""
    go = partial(intents.navigate_smart, session, target_type, direction, target_map_id, on_battle, shortcuts)
    return with_sightings(session.state, go, only_if_moved=target_type != "explore")


@assist("basic")
@game_tool
def do_action(
    session: PokemonSession,
    action: Annotated[Literal["walk", "text"], AnyCase],
    count: Annotated[int, Field(ge=1, le=200)] = 1,
    direction: Heading | None = None,
) -> Result:
    """walk: count steps in a direction. text: read the whole speech or cut scene, stopping at a choice."""
    if action == "text":
        return check_gift_taken(session, read_speech(session))
    if direction is None:
        raise BadInput(Neutral("To walk, give a direction: up, down, left or right."))
    return straight.walk(session, direction, count)


@assist("basic")
@observe_tool
def _get_screen_map(state: PokemonState) -> Answer:
    """The 9x10 squares on screen: walls, people, doors, ledges, grass and water."""
    return Answer(plain_drawing.screen_map(state), with_state=True)


@assist("full", below=_get_screen_map)
@tagged(Purpose.DRAWS_MAP)
@observe_tool
def get_collision_map(state: PokemonState) -> Answer:
    """The 9x10 squares on screen: walls, people, doors, ledges, grass and water."""
    return Answer(drawing.collision_map(state), with_state=True)


@assist("basic")
@observe_tool
def _get_seen_map(state: PokemonState, map_id: MapName | None = None) -> Answer:
    """This whole map, or another that you have been on, as seen so far (rows[y][x]), with its doors."""
    return Answer(plain_drawing.seen_map(state, map_id))


@assist("full", below=_get_seen_map)
@tagged(Purpose.DRAWS_MAP)
@observe_tool
def get_wide_map(state: PokemonState, map_id: MapName | None = None) -> Answer:
    """This whole map, or another, as seen so far (rows[y][x]), with its exits and who is there."""
    return Answer(drawing.wide_map(state, map_id))
