"""Runs the checks of `gbrig doctor` in order: the Pi, the capture, the picture, and then the buttons."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from calibration.profile import RigProfile
from common.errors import BadInput
from common.finding import Finding
from gbrig.backends import open_hal
from gbrig.perceptions import open_vision
from gbrig.settings import Settings
from hal.bench import BenchHal
from hal.bench.recording import Playback, Recorder
from hal.buttons import Button
from hal.pi import PiHal
from hal.pi.checks import check_capture, check_host
from pokemon.diagnostics.drill import LOOK_EVERY_FRAMES, Drill
from pokemon.diagnostics.evidence import Evidence
from pokemon.diagnostics.verdict import judge_wiring
from pokemon.observation import Observation

NO_SIGNAL = "there is none. Switch the console on, and check the HDMI cable."
NO_GAME = (
    "no supported game can be read in the picture. Turn off the scaler's grid, scanlines and smoothing, "
    "and look at the preview that `gbrig calibrate` writes."
)
UNSAFE_SCREEN = "nothing is pressed on this screen. Go to the title, or stand in the open, and run doctor again."


def examine(settings: Settings, capture_file: Path | None = None) -> Iterator[Finding]:
    """Check the rig, and yield each finding. With `capture_file`, also store the raw frames and presses there."""
    if settings.hal == "sim":
        raise BadInput("The emulator has no wires to check. Use --hal pi, or --hal bench to try the checks.")
    if capture_file:
        require_writable(capture_file)
    if settings.hal == "pi":
        host = list(check_host(settings.pins, settings.capture))
        yield from host
        if any(finding.state == "fault" for finding in host):
            return
    with closing(open_hal(settings)) as hal:
        pi = hal.pi if isinstance(hal, BenchHal) else hal
        assert isinstance(pi, PiHal)
        yield from check_capture(pi.capture, pi.clock)
        recorder = Recorder(pi.capture.mode) if capture_file else None
        yield from _examine_screen(settings, pi, recorder)
    if recorder and capture_file:
        recorder.save(capture_file)
        yield Finding("ok", "raw capture", f"{capture_file}{', cut at its size limit' if recorder.full else ''}")


def examine_capture(settings: Settings, capture_file: Path) -> Iterator[Finding]:
    """Check the picture and the buttons in a file from --save-capture, and yield each finding."""
    with closing(Playback(capture_file)) as playback:
        pi, evidence = playback.hal, Evidence()
        perception, calibration = open_vision(settings, pi, RigProfile())
        presses = dict(playback.index.presses)
        for now in sorted({*range(playback.index.start, playback.index.end, LOOK_EVERY_FRAMES), *presses}):
            pi.clock.wait_until(now)
            evidence.saw(perception.look())
            if now in presses:
                evidence.pressed(presses[now])
        yield Finding("ok", "capture format", str(pi.capture.mode))
        yield from _picture_findings(evidence, calibration.profile)
        yield from judge_wiring(evidence, _line_names(settings))


def require_writable(file: Path) -> None:
    """Raise BadInput if the file cannot be written. Call it before a slow check, so that the result is not lost."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=file.parent).close()
    except OSError as error:
        elsewhere = Path(tempfile.gettempdir(), file.name)
        raise BadInput(f"{file} cannot be written by this user: {error.strerror}. Name {elsewhere} instead.") from None


def _examine_screen(settings: Settings, pi: PiHal, recorder: Recorder | None) -> Iterator[Finding]:
    """Test the wiring by pressing buttons, and yield findings on the picture, the lag and each button."""
    stored = RigProfile.load(settings.profile_path)
    perception, calibration = open_vision(settings, pi, stored)

    def look() -> Observation:
        seen: Observation = perception.look()
        if recorder and (frame := pi.capture.latest()):
            recorder.see(frame, pi.clock.frame)
        return seen

    drill = Drill(pi.pad, pi.clock, look, recorder.press if recorder else lambda now, line: None)
    pressed = drill.run()
    picture = list(_picture_findings(drill.evidence, calibration.profile))
    yield from picture
    if any(finding.state == "fault" for finding in picture):
        return
    if stored.lag_frames is None:
        yield Finding("warning", "lag", "not measured yet. Play will learn it, or `gbrig calibrate` measures it now.")
    if pressed:
        yield from judge_wiring(drill.evidence, _line_names(settings))
    else:
        yield Finding("unchecked", "buttons", UNSAFE_SCREEN)


def _picture_findings(evidence: Evidence, profile: RigProfile) -> Iterator[Finding]:
    """Yield findings on whether there is a signal, and whether a game was read in it."""
    if evidence.seen.scene == "no_signal":
        yield Finding("fault", "signal", NO_SIGNAL)
        return
    yield Finding("ok", "signal", "present")
    game = next((seen.game for trial in reversed(evidence.trials) for seen in trial.after if seen.game), None)
    if game and (place := profile.geometry):
        where = f"({place.left:.1f}, {place.top:.1f}), scaled {place.scale_x:.2f} by {place.scale_y:.2f}"
        yield Finding("ok", "calibration", f"{game} at {where}")
    else:
        yield Finding("fault", "calibration", NO_GAME)


def _line_names(settings: Settings) -> dict[Button, str]:
    """Return the name of each button's pin, such as "GPIO 16"."""
    return {button: f"GPIO {getattr(settings.pins, button)}" for button in Button}
