"""Keeps the game's time of day and weekday, from the screens and messages that show its clock."""

import re
from dataclasses import replace

from hal.interface import FRAMES_PER_SECOND
from pokemon.observation import Observation, ScreenName, TimeOfDay

WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_HOUR_S, _DAY_S = 3600, 86400
_MORNING_HOUR, _DAY_HOUR, _NIGHT_HOUR = 4, 10, 18
_SHOWN_S = 60  # no screen shows the seconds
_DRIFT = 0.005  # of the time since a reading: an emulator's frames are uneven while the screen is off
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS).upper()})"
_TIME = r"(?:(?P<part>MORN|DAY|NITE) +|(?<= )(?=[\d:]+ [AP]M))(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?: (?P<half>[AP]M))?"
_FACE = re.compile(rf"(?:^| ){_WEEKDAY} +{_TIME}(?: |$)")  # on the main menu and the Pokégear
_SET = re.compile(rf"{_TIME}! ")  # Oak's remark, made as the clock starts
_WEEKDAY_ASKED, _WEEKDAY_SET = re.compile(rf"{_WEEKDAY}, is it\?"), re.compile(r"Is it Daylight Saving")
_MOVED = re.compile(r"I (?:set|put) the clock (forward|back)|The clock has been reset")


def _time_of_day(seconds: float) -> TimeOfDay:
    hour = seconds % _DAY_S / _HOUR_S
    return "morning" if _MORNING_HOUR <= hour < _DAY_HOUR else "day" if _DAY_HOUR <= hour < _NIGHT_HOUR else "night"


def _seconds(time: re.Match[str]) -> int:
    """Return the seconds since midnight of a time such as "NITE 8:03" or "8:03 PM"."""
    hour = int(time["hour"]) % 12
    after_noon = {"MORN": False, "DAY": hour < _NIGHT_HOUR - 12, "NITE": hour >= _NIGHT_HOUR - 12}
    is_after_noon = after_noon[time["part"]] if time["part"] else time["half"] == "PM"
    return (hour + 12 * is_after_noon) * _HOUR_S + 60 * int(time["minute"])


class Clock:
    """The game's clock as last shown, run on by the frames since. It implements the GameClock interface."""

    def __init__(self) -> None:
        self._read: tuple[int, int] | None = None  # seconds since a midnight, and the frame of that reading
        self._first_day: int | None = None  # the weekday that began at that midnight
        self._asked_day: int | None = None
        self._last: tuple[Observation, Observation] | None = None  # a look, and the same with the time

    def hear(self, message: str, frame: int) -> None:
        if time := _SET.match(message):
            self._read, self._first_day = (_seconds(time), frame), None
        elif asked := _WEEKDAY_ASKED.match(message):
            self._asked_day = WEEKDAYS.index(asked["weekday"].title())
        elif _WEEKDAY_SET.match(message) and self._asked_day is not None:
            earliest, latest = (int(seconds // _DAY_S) for seconds in self._span(frame) or (0, _DAY_S))
            self._first_day, self._asked_day = self._asked_day - earliest if earliest == latest else None, None
        elif _MOVED.match(message):
            self._read = self._first_day = None

    def with_time(self, seen: Observation, frame: int) -> Observation:
        if seen.scene == "title":  # a console may hold another cartridge now
            self._read = self._first_day = None
        elif seen.screen in (ScreenName.MAIN_MENU, ScreenName.POKEGEAR) and (face := _FACE.search(" ".join(seen.text))):
            self._read, self._first_day = (_seconds(face), frame), WEEKDAYS.index(face["weekday"].title())
        if seen.time_of_day or not (span := self._span(frame)):
            return seen
        earliest, latest = span
        is_sure = latest - earliest < _HOUR_S and _time_of_day(earliest) == _time_of_day(latest)
        part = _time_of_day(earliest) if is_sure else None
        day, weekday = int(earliest // _DAY_S), None
        if self._first_day is not None and day == latest // _DAY_S:
            weekday = WEEKDAYS[(self._first_day + day) % len(WEEKDAYS)]
        last = self._last
        if not (last and last[0] is seen and (last[1].time_of_day, last[1].weekday) == (part, weekday)):
            last = self._last = seen, replace(seen, time_of_day=part, weekday=weekday)
        return last[1]  # the same object for the same look, which spares the followers

    def _span(self, frame: int) -> tuple[float, float] | None:
        """Return the earliest and the latest that the clock can now be, or None if it has not been seen."""
        if not self._read:
            return None
        seconds, then = self._read
        passed = (frame - then) / FRAMES_PER_SECOND
        return seconds + passed * (1 - _DRIFT), seconds + _SHOWN_S + passed * (1 + _DRIFT)
