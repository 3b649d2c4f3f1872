"""Waits in the server for something to show, so that the agent need not keep looking."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from autopilot.profiles.area import WHOLE_SCREEN, differ
from autopilot.profiles.script import FRAME_MS
from autopilot.result import Result
from autopilot.session import Session
from calibration.screen import Screen
from common.errors import BadInput
from hal.interface import FRAMES_PER_SECOND
from mcp_server.anygame.pattern import Pattern

LOOK_FRAMES = 2
STILL_FRAMES = 30

Found = dict[str, object] | None  # keys for the report, once the wait is over


def for_text(session: Session[Any], source: str, region: str | None, timeout_s: float) -> Result:
    """Wait until the regular expression `source` matches text on screen, or in one region."""
    hud, pattern = session.state.hud, Pattern(source)
    area = None if region is None else hud.region(region)
    last: tuple[Screen, object] | None = None

    def shown(screen: Screen) -> Found:
        nonlocal last
        if last == (screen, session.seen.text):
            return None
        last = screen, session.seen.text
        matched = pattern.search_any([hud.text(screen, area)] if area else hud.texts(screen))
        return None if matched is None else {"matched": matched}

    return _wait(session, shown, timeout_s, "The pattern did not show")


def for_probe(
    session: Session[Any], names: Sequence[str] | None, shades: Sequence[int] | None, timeout_s: float
) -> Result:
    """Wait until any of the named probes (small screen areas) shows one of `shades`.

    With no shades given, each probe's own "on" shades are used.
    """
    probes = session.state.hud.probes(names)
    if not shades and not any(probe.shades for probe in probes.values()):
        raise BadInput("Give the shades to wait for, from 0 (lightest) to 3 (darkest).")

    def lit(screen: Screen) -> Found:
        on = [name for name, probe in probes.items() if probe.shade(screen) in (shades or probe.shades)]
        return {"on": on} if on else None

    return _wait(session, lit, timeout_s, "No probe came on")


def for_picture(
    session: Session[Any], until: Literal["change", "settle"], region: str | None, timeout_s: float
) -> Result:
    """Wait until the picture, or one region of it, changes or has stopped changing."""
    area = WHOLE_SCREEN if region is None else session.state.hud.region(region)
    reference: Screen | None = None
    since = session.now

    def over(screen: Screen) -> Found:
        nonlocal reference, since
        changed = reference is not None and differ(reference, screen, area)
        if reference is None or changed:
            reference, since = screen, session.now
        return {} if (changed if until == "change" else session.now - since >= STILL_FRAMES) else None

    return _wait(session, over, timeout_s, f"The picture did not {until}")


def _wait(session: Session[Any], check: Callable[[Screen], Found], timeout_s: float, failure: str) -> Result:
    """Look until `check` returns fields for the reply. At the time-out, give `failure` as the reason."""
    session.screen.keep_drawing()
    began, frames = session.now, round(timeout_s * FRAMES_PER_SECOND)
    while True:
        screen = session.state.screen() if session.seen.scene != "no_signal" else None
        waited = session.now - began
        if screen and (found := check(screen)) is not None:
            return Result(details=found | {"waited_ms": round(waited * FRAME_MS)})
        if waited >= frames:
            reason = f"{failure} within {timeout_s:g} s." + ("" if screen else " There is no picture.")
            return Result("timeout", reason, cause="not_seen")
        session.step(min(LOOK_FRAMES, frames - waited))
