"""Defines the tools that work on any game for running button scripts, waiting for the screen and using profiles."""

from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from autopilot.answer import Answer
from autopilot.profiles.area import Shade, corner
from autopilot.profiles.hud import named
from autopilot.profiles.script import Timetable, parse_script
from autopilot.result import Result
from autopilot.session import Session
from autopilot.state import GameState
from autopilot.tools import AnyCase, Needs, act_tool, assist, note_tool, observe_tool, tagged
from hal.interface import FRAMES_PER_SECOND
from mcp_server.anygame import playback, waits
from mcp_server.host import OUT_OF_TIME, REAL_TIME_BUDGET_FRAMES

MAX_UNQUEUED_FRAMES = 5 * FRAMES_PER_SECOND

# Limits that no sensible call meets are kept out of the schemas, which the agent pays for.
Text = Annotated[str, Field(max_length=300), WithJsonSchema({"type": "string"})]
Texts = Annotated[list[Text], Field(max_length=256), WithJsonSchema({"type": "array", "items": {"type": "string"}})]
Shades = Annotated[list[Shade], Field(max_length=4), WithJsonSchema({"type": "array", "items": {"type": "integer"}})]
Values = Annotated[dict[Text, Text | int], Field(max_length=64), WithJsonSchema({"type": "object"})]
Seconds = Annotated[float, Field(ge=0, le=600), WithJsonSchema({"type": "number"})]


@assist("buttons")
@act_tool
def play_script(session: Session[Any], script: str) -> Result:
    """Timed input, up to 120 s: down:KEY up:KEY tap:KEY hold:KEY:MS wait:MS shot repeat:N end
    stop:text[:REGEX] stop:change:REGION, separated by spaces. Shots return as a filmstrip."""
    return _play(session, parse_script(script))


@assist("buttons")
@tagged(Needs.PROFILE)
@act_tool
def action(session: Session[Any], name: Text, parameters: Values | None = None) -> Result:
    """Play a named script."""
    chosen = named(name, session.state.hud.actions, "action")
    return _play(session, chosen.timetable(parameters or {}))


@assist("buttons")
@tagged(Needs.PROFILE)
@act_tool
def wait_for_text(session: Session[Any], pattern: Text, timeout_s: Seconds = 10, region: Text | None = None) -> Result:
    """Wait until a regex shows. A region is the profile's, or "x,y,width,height" in pixels."""
    return waits.for_text(session, pattern, region, timeout_s)


@assist("buttons")
@tagged(Needs.PROFILE)
@act_tool
def wait_for_probe(
    session: Session[Any], probes: Texts | None = None, shades: Shades | None = None, timeout_s: Seconds = 10
) -> Result:
    """Wait until any probe is on, or has one of these shades."""
    return waits.for_probe(session, probes, shades, timeout_s)


@assist("buttons")
@tagged(Needs.PROFILE)
@act_tool
def wait_for_picture(
    session: Session[Any],
    until: Annotated[Literal["change", "settle"], AnyCase],
    timeout_s: Seconds = 10,
    region: Text | None = None,
) -> Result:
    """Wait for the picture to change or settle."""
    return waits.for_picture(session, until, region, timeout_s)


@assist("buttons")
@tagged(Needs.PROFILE)
@observe_tool
def read_hud(state: GameState[Any], region: Text | None = None) -> Answer:
    """The text in the named regions, or else on screen. � is unread."""
    hud = state.hud
    if region is not None:
        return Answer({"hud": {region: hud.text(hud.screen(), hud.region(region))}})
    return Answer({"hud": hud.regions(hud.screen())} if hud.named_regions else {"lines": hud.writing(hud.screen())})


@assist("buttons")
@tagged(Needs.PROFILE)
@observe_tool
def probe_pixels(state: GameState[Any], probes: Texts | None = None) -> Answer:
    """Shades, 0 (light) to 3, at the profile's probes or at "x,y"."""
    hud = state.hud
    chosen, screen = hud.probes(probes), hud.screen()
    shades = {name: probe.shade(screen) for name, probe in chosen.items()}
    return Answer({"shades": shades, "on": [name for name, shade in shades.items() if shade in chosen[name].shades]})


@assist("buttons")
@tagged(Needs.PROFILE)
@observe_tool
def list_profiles(state: GameState[Any]) -> Answer:
    """Profiles, for games with no pack."""
    return Answer({"profiles": state.hud.shelf.names()} | state.hud.definitions.summary())


@assist("buttons")
@tagged(Needs.PROFILE)
@note_tool
def load_profile(state: GameState[Any], name: Text) -> Answer:
    """Use a game's regions, probes, font and actions."""
    hud = state.hud
    hud.load(name)
    profile = hud.profile
    actions = {f"{key}({', '.join(one.parameters)})": one.about for key, one in profile.actions.items()}
    told: dict[str, object] = {"about": profile.about, "regions": list(profile.regions), "probes": list(profile.probes)}
    told |= {"actions": actions, "glyphs": "".join(hud.font.glyphs)}
    return Answer({"outcome": "done"} | {key: value for key, value in told.items() if value})


@assist("buttons")
@tagged(Needs.PROFILE)
@note_tool
def teach_font(state: GameState[Any], text: Text, at: Text | None = None) -> Answer:
    """Learn glyphs from a line of text now on screen, which starts at pixel "x,y"."""
    hud = state.hud
    hud.teach(text, corner(at))
    return Answer({"outcome": "done", "glyphs": "".join(hud.font.glyphs), "lines": hud.writing(hud.screen())})


def _play(session: Session[Any], timetable: Timetable) -> Result:
    """Play a script, unless the call has waited so long behind others that the script no longer fits its budget."""
    queued = session.budget.queued_frames
    if queued > MAX_UNQUEUED_FRAMES and queued + timetable.frames > REAL_TIME_BUDGET_FRAMES:
        return Result("timeout", OUT_OF_TIME, cause="out_of_time")
    return playback.play(session, timetable)
