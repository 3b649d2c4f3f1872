"""Calibrate while playing."""

from calibration.profile import RigProfile
from calibration.screen import Judge, Screen
from calibration.shading import native_screen
from hal.frame import HEIGHT, WIDTH, Frame


class LiveCalibration:
    def __init__(self, profile: RigProfile | None = None, judge: Judge | None = None) -> None:
        self.profile = profile or RigProfile()
        self.no_signal = False
        self._judge = judge

    def recover(self, frame: Frame) -> Screen | None:
        bgr = frame.bgr()
        return native_screen(bgr) if bgr is not None and bgr.shape[:2] == (HEIGHT, WIDTH) else None
