"""Runs `gbrig calibrate`: finds the picture, measures the lag, and writes the rig profile."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2

from calibration.live import LiveCalibration
from calibration.preview import preview
from calibration.profile import RigProfile
from common.errors import BadInput, DeviceError
from common.files import write_atomically
from gbrig.assembly import claim_state_folder
from gbrig.backends import open_hal
from gbrig.perceptions import open_vision
from gbrig.runners.doctor import NO_SIGNAL, require_writable
from gbrig.settings import Settings
from hal.bench import BenchHal
from hal.interface import FRAMES_PER_SECOND, Hal
from pokemon.diagnostics.stopwatch import RELIABLE_PRESSES, Stopwatch, Timing

PREVIEW_TRIES = 10  # a frame may be torn
NOT_TIMED = (
    "not measured, since nothing is pressed on this screen. "
    "Go to the title or stand in the open, in a game that has a pack, and calibrate again; or let play learn it."
)


def calibrate_rig(settings: Settings, preview_file: Path | None = None) -> Iterator[tuple[str, str]]:
    """Measure the rig afresh, and write its profile. Yield a (subject, result) pair for each line of the report."""
    if settings.hal == "sim":
        raise BadInput("The emulator has nothing to calibrate. Use --hal pi, or --hal bench to try it.")
    path = settings.profile_path
    if preview_file:
        require_writable(preview_file)
    preview_file = preview_file or _preview_for_the_owner() or path.with_suffix(".png")
    with claim_state_folder(settings.state_dir), closing(open_hal(settings)) as hal:
        perception, calibration = open_vision(settings, hal.pi if isinstance(hal, BenchHal) else hal, RigProfile())
        stopwatch = Stopwatch(hal.pad, hal.clock, perception.look)
        try:
            timing = stopwatch.run()
        finally:  # the preview helps most when something has gone wrong
            has_preview = _write_preview(hal, calibration, preview_file)
    if stopwatch.seen.scene == "no_signal" or not has_preview:
        raise DeviceError(f"Signal: {NO_SIGNAL}")
    profile = calibration.profile
    if (place := profile.geometry) is None:
        raise DeviceError(
            f"No Game Boy picture was found in the capture: see {preview_file}. "
            "Show a bright screen, and turn off the scaler's grid and smoothing."
        )
    if timing:
        profile = profile.replace(lag_frames=timing.lag_frames, press_frames=timing.press_frames)
    profile.save(path)
    width, height = place.capture_size
    where = f"({place.left:.2f}, {place.top:.2f}) of {width}×{height}"
    yield "picture", f"at {where}, scaled {place.scale_x:.3f} by {place.scale_y:.3f}"
    white, black = (f"#{bytes(colour[::-1]).hex()}" for colour in profile.levels.ends)
    yield "levels", f"white is {white} and black is {black}, with noise of {profile.optics.noise:g}"
    yield from _timing_lines(timing) if timing else [("lag", NOT_TIMED)]
    yield "profile", str(path)
    yield "preview", str(preview_file)


def _preview_for_the_owner() -> Path | None:
    """Under sudo, return a temporary path for the preview, as the person cannot read the service's state folder."""
    if "SUDO_USER" not in os.environ:
        return None
    folder = Path(tempfile.mkdtemp(prefix="gbrig-"))
    folder.chmod(0o755)
    return folder / "preview.png"


def _write_preview(hal: Hal, calibration: LiveCalibration, path: Path) -> bool:
    """Write a PNG of the capture with the Game Boy's picture marked. Return False if no frame could be read."""
    for _ in range(PREVIEW_TRIES):
        frame = hal.capture.latest()
        if frame and (capture := frame.bgr()) is not None:
            drawn = preview(capture, calibration.profile.geometry, calibration.recover(frame))
            write_atomically(path, cv2.imencode(".png", drawn)[1].tobytes())
            return True
        hal.clock.wait_until(hal.clock.frame + 2)
    return False


def _timing_lines(timing: Timing) -> Iterator[tuple[str, str]]:
    def ms(frames: int) -> int:
        return round(frames * 1000 / FRAMES_PER_SECOND)

    lags = timing.lags_frames
    spread = f"{ms(min(lags))} to {ms(max(lags))} ms over {len(lags)} presses"
    yield "lag", f"{ms(timing.lag_frames)} ms from press to picture ({spread})"
    yield "shortest press", f"{ms(timing.press_frames)} ms, seen {RELIABLE_PRESSES} times out of {RELIABLE_PRESSES}"
