"""Walking, and the maps that help with it."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from autopilot.dialogue.endings import unless_refused
from autopilot.dialogue.speech import read_speech
from autopilot.navigation import intents, straight
from autopilot.navigation.collecting import with_why_passed
from autopilot.navigation.control import OnBattle
from autopilot.navigation.intents import Target
from autopilot.navigation.shortcuts import Leave
from autopilot.result import Result
from autopilot.session import Session
from autopilot.watcher import Watcher
from autopilot.world import drawing
from autopilot.world.sightings import told_of_arrival
from gen1.observation import Direction
from hal.errors import BadInput
from mcp_server.registry import Answer, AnyCase, game_tool, observe_tool

Byte = Annotated[int, Field(ge=0, le=255), WithJsonSchema({"type": "integer"})]
Heading = Annotated[Direction, AnyCase]
Policy = Annotated[OnBattle, AnyCase]
MapName = Byte | Annotated[str, Field(min_length=1, max_length=60), WithJsonSchema({"type": "string"})]
Shortcuts = Annotated[Leave, AnyCase]


@game_tool
def navigate_to(
    session: Session,
    target_x: Byte | None = None,
    target_y: Byte | None = None,
    target_map_id: MapName | None = None,
    on_battle: Policy = "stop",
    pick_up: bool = False,
    shortcuts: Shortcuts = "free",
) -> Result:
    """Go to a map (name or number), a square or both, anywhere. Handles doors, lifts, Cut, Surf and Strength.
    on_battle run flees wild Pokémon and fights trainers. pick_up: item balls on the way. shortcuts free: Fly, Dig,
    bicycle; items: Escape Rope too. After interrupted or timeout, repeat the call to go on."""
    go = partial(intents.navigate_to, session, target_x, target_y, target_map_id, on_battle, pick_up, shortcuts)
    result = told_of_arrival(session.watcher, go, only_if_moved=target_map_id is None)
    return with_why_passed(session, result) if pick_up else result


@game_tool
def navigate_smart(
    session: Session,
    target_type: Annotated[Target, AnyCase],
    direction: Heading | None = None,
    target_map_id: MapName | None = None,
    on_battle: Policy = "stop",
    shortcuts: Shortcuts = "free",
) -> Result:
    """Go outdoors (exit), to unseen ground (explore), to the next map in a direction (transition), into grass,
    or to the nearest Pokémon Center and heal."""
    go = partial(intents.navigate_smart, session, target_type, direction, target_map_id, on_battle, shortcuts)
    return told_of_arrival(session.watcher, go, only_if_moved=target_type != "explore")


@game_tool
def do_action(
    session: Session,
    action: Annotated[Literal["walk", "text"], AnyCase],
    count: Annotated[int, Field(ge=1, le=200)] = 1,
    direction: Heading | None = None,
) -> Result:
    """walk: count steps in a direction. text: read the whole speech or cut scene, stopping at a choice."""
    if action == "text":
        return unless_refused(session, read_speech(session))
    if direction is None:
        raise BadInput("To walk, give a direction: up, down, left or right.")
    return straight.walk(session, direction, count)


@observe_tool
def get_collision_map(watcher: Watcher) -> Answer:
    """The 9x10 squares on screen: walls, people, doors, ledges, grass and water."""
    return Answer(drawing.collision_map(watcher), with_state=True)


@observe_tool
def get_wide_map(watcher: Watcher, map_id: MapName | None = None) -> Answer:
    """This whole map, or another, as seen so far (rows[y][x]), with its exits and who is there."""
    return Answer(drawing.wide_map(watcher, map_id))
