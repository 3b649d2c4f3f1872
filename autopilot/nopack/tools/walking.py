"""The tools for walking in a game with no pack, and for its map."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from autopilot.answer import Answer
from autopilot.disclosure import Observed
from autopilot.mapping import drawing, journey
from autopilot.mapping.exploring import Explorer
from autopilot.mapping.findings import findings, listed
from autopilot.mapping.places import TILE, Spot
from autopilot.mapping.talking import Visit, thing_at
from autopilot.mapping.traveller import Traveller
from autopilot.mapping.walker import Walker
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.speech import read_speech
from autopilot.nopack.state import NoPackState
from autopilot.result import Result, Stop
from autopilot.tools import AnyCase, Needs, act_tool, assist, note_tool, observe_tool, tagged
from common.errors import BadInput
from hal.buttons import Button
from vision.observation import Direction

MAX_SPEECHES = 6  # that one call of navigate_smart reads on its way
Pixel = Annotated[int, Field(ge=-100_000, le=100_000), WithJsonSchema({"type": "integer"})]
Number = Annotated[int, Field(ge=0, le=100_000), WithJsonSchema({"type": "integer"})]
Name = Annotated[str, Field(max_length=40), WithJsonSchema({"type": "string"})]
Who = Annotated[Name, BeforeValidator(lambda value: str(value) if isinstance(value, int) else value)]
Heading = Annotated[Direction, AnyCase]
Held = Annotated[Literal["a", "b"], AnyCase]
Aim = Annotated[Literal["explore", "exit", "transition"], AnyCase]


@assist("basic")
@act_tool
def _navigate_here(session: NoPackSession, target_x: Pixel, target_y: Pixel, hold: Held | None = None) -> Result:
    """Walk to pixels of this area, as in `avatar`. Stops for text or a cut. hold: a button to keep down."""
    return _navigate(session, target_x, target_y, None, hold)


@assist("full", below=_navigate_here)
@act_tool
def navigate_to(
    session: NoPackSession,
    target_x: Pixel | None = None,
    target_y: Pixel | None = None,
    target_map_id: Number | None = None,
    hold: Held | None = None,
    include_map: bool = False,
) -> Result:
    """Walk to pixels of an area (as in `avatar`), through known doors to an area, or both. The place may be unseen and
    screens away: walls are learnt on the way. Stops for text or a cut; repeat it to go on. hold: a button to keep down,
    such as a shield. include_map: adds a picture of the map."""
    return _with_map(session, include_map, lambda: _navigate(session, target_x, target_y, target_map_id, hold))


@assist("basic")
@act_tool
def _explore_here(session: NoPackSession, direction: Heading | None = None, hold: Held | None = None) -> Result:
    """Explore this area, or up to four screens in a direction, and report what is `found`."""
    return _explore(session, "explore", direction, hold)


@assist("full", below=_explore_here)
@act_tool
def navigate_smart(
    session: NoPackSession,
    target_type: Aim = "explore",
    direction: Heading | None = None,
    hold: Held | None = None,
    include_map: bool = False,
) -> Result:
    """explore: map what is unseen, or with a direction go up to four screens that way, round any walls. exit: find a
    way out of this area. transition: one screen in a direction. Reads any text on the way, ends in a new area, and
    reports the doors, things and words `found`."""
    return _with_map(session, include_map, lambda: _explore(session, target_type, direction, hold))


@assist("basic")
@act_tool
def _talk_here(session: NoPackSession, x: Pixel, y: Pixel) -> Result:
    """Walk up to the thing or sign at these pixels, press A, and read up to any choice."""
    return _talk_at(session, x, y)


@assist("full", below=_talk_here)
@act_tool
def talk_to(session: NoPackSession, x: Pixel | None = None, y: Pixel | None = None, who: Who | None = None) -> Result:
    """Walk up to a thing of this area (who: its kind or name), or to whatever is at these pixels, such as a sign.
    Press A, and read up to any choice."""
    if x is not None and y is not None and who is None:
        return _talk_at(session, x, y)
    if who is None or (x, y) != (None, None):
        raise BadInput("Give both x and y, or who.")
    traveller, kinds = _set_out(session, None), session.state.names.kinds_called(who)
    here = traveller.walker.locate()
    for things in session.state.walks.things(), session.state.map.things():
        if meant := [(kind, spot) for kind, spot in things if kind in kinds and spot.area == here.area]:
            kind, spot = min(meant, key=lambda thing: here.distance(thing[1]))
            return _visit(session, Visit(traveller, spot, kind))
    raise BadInput(f"No {who!r} has been seen in this area. Give a kind from `things`, or x and y.")


@assist("basic")
@tagged(Needs.PERCEPTION)
@observe_tool
def get_wide_map(state: NoPackState, map_id: Number | None = None, include_image: bool = False) -> Answer:
    """This area, or another, as seen so far, with its doors, things and words. include_image: in place of the rows,
    the stitched picture under a grid of navigate_to's pixels."""
    memory, player = state.map, state.walks.last_place
    map_id = map_id and memory.renamed(Spot(map_id, 0, 0)).area
    centre = player if player and map_id in (None, player.area) else _middle(state, map_id)
    found = (one for one in findings(memory, state.names.by_kind, centre.area) if one.spot.area == centre.area)
    fields = {"area": centre.area, "areas": sorted(memory.atlas.areas)} | listed(found, centre)
    if include_image:
        return Answer(fields, (drawing.as_picture(memory, centre, state.walks.here),))
    return Answer(fields | drawing.as_text(memory, centre, state.walks.here))


@assist("buttons")
@tagged(Needs.PERCEPTION)
@note_tool
def name_thing(state: NoPackState, kind: Number, name: Name) -> Answer:
    """Name a `kind` from `things`, so that replies tell it by name. An empty name forgets it."""
    if kind not in {seen for seen, _ in (*state.map.things(), *state.walks.things())}:
        raise BadInput(f"No thing of kind {kind} has been seen. Give a kind from `things`.")
    state.names.give(kind, name.strip())
    return Answer({"outcome": "done"})


def _set_out(session: NoPackSession, hold: str | None) -> Traveller:
    """Finish any speech that is on screen, and return the traveller for this call."""
    if session.seen.dialogue and not session.seen.menu:
        read_speech(session).or_stop()
    walker = Walker(session, session.state.walks, Button(hold) if hold else None)
    return Traveller(walker, takes_doors=session.state.assist == "full")


def _talk_at(session: NoPackSession, x: int, y: int) -> Result:
    traveller = _set_out(session, None)
    spot = Spot(traveller.walker.locate().area, x, y)
    kind, spot = thing_at(traveller, spot, TILE) or (None, spot)
    return _visit(session, Visit(traveller, spot, kind))


def _visit(session: NoPackSession, visit: Visit) -> Result:
    return _through_text(session, lambda: visit.make(lambda: read_speech(session)), speeches=1)


def _navigate(session: NoPackSession, x: int | None, y: int | None, area: int | None, hold: str | None) -> Result:
    if (x is None) != (y is None) or (x is None and area is None):
        raise BadInput("Give target_x and target_y, target_map_id, or all three.")
    if area is not None:
        area, *place = session.state.map.renamed(Spot(area, x or 0, y or 0))
        x, y = (None, None) if x is None else place
        _middle(session.state, area)
    traveller = _set_out(session, hold)

    def go() -> Result:
        there = traveller.walker.locate().area if area is None else area
        if x is None or y is None:
            return journey.go_to_area(traveller, there)
        return journey.go_to(traveller, Spot(there, x, y))

    return _through_text(session, go, speeches=1)


def _explore(session: NoPackSession, aim: str, direction: Direction | None, hold: str | None) -> Result:
    """Explore, and add to the result what was not known before, however the call ends."""
    if aim == "transition" and not direction:
        raise BadInput("For a transition, give a direction: up, down, left or right.")
    state = session.state
    known = {one.identity for one in findings(state.map, {}, state.walks.view.area)}
    try:
        explorer = Explorer(_set_out(session, hold))
        go = partial(explorer.head, direction, far=aim == "explore") if direction else explorer.explore
        result = _through_text(session, explorer.leave if aim == "exit" else go, MAX_SPEECHES)
    except Stop as stop:
        result = stop.result
    if not (here := state.walks.last_place):
        return result
    found = [one for one in findings(state.map, {}, here.area) if one.identity not in known]
    return replace(result, details=result.details | {"found": listed(found, here)}) if found else result


def _through_text(session: NoPackSession, go: Callable[[], Result], speeches: int) -> Result:
    """Run a walk, and read each speech that stops it. It is taken up again until that many have been read."""
    while True:
        try:
            return go()
        except Stop as stop:
            if stop.result.cause != "text_appeared":
                raise
            reading = read_speech(session)
            if not reading.done and reading.cause != "no_text":
                return reading
            speeches -= 1
            if not speeches or session.seen.menu or reading.details:
                return replace(stop.result, details=reading.details)


def _with_map(session: NoPackSession, wanted: bool, go: Callable[[], Result]) -> Result:
    """Run a walk, and add the picture of the area where it ends if that is wanted."""
    try:
        result = go()
    except Stop as stop:
        result = stop.result
    state = session.state
    if wanted and state.walks.last_place and not state.disclosure.pictures_only:
        return replace(result, pictures=(drawing.as_picture(state.map, state.walks.last_place, state.walks.here),))
    return result


def _middle(state: NoPackState, area: int | None) -> Spot:
    """Return the middle of an area, or raise BadInput if there is no such area."""
    areas = state.map.atlas.areas
    if area is None or area not in areas:
        known = f"The areas are numbered from 1 to {max(areas)}." if areas else "Walk a few steps first."
        raise BadInput(Observed(f"{'No area is in view' if area is None else f'There is no area {area}'}. {known}"))
    left, top, kinds = state.map.tiles(area)
    return Spot(area, (2 * left + kinds.shape[1]) * TILE // 2, (2 * top + kinds.shape[0]) * TILE // 2)
