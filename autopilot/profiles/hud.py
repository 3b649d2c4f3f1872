"""Reading the screen through the loaded profile."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from autopilot.follower import Follower
from autopilot.observer import Observer
from autopilot.profiles.area import WHOLE_SCREEN, Area, Probe, Region
from autopilot.profiles.font import TILE, UNKNOWN, Font
from autopilot.profiles.profile import Profile
from autopilot.profiles.store import ProfileStore, read_font, write_font
from calibration.screen import Screen
from common.errors import BadInput, DeviceError
from vision.observation import UNREADABLE_SCENES

Entry = TypeVar("Entry")
FONT_FILE = "taught.font.json"  # in the playthrough's folder
_BORDERS = re.compile(f"^[{UNKNOWN} ]* | [{UNKNOWN} ]*$")


class Hud(Follower):
    """Reads text and pixels by the loaded profile. With none, areas are numbers and the font is the playthrough's."""

    def __init__(self, state: Observer[Any]) -> None:
        self.shelf = ProfileStore()
        self.profile = Profile()
        self._font: Font | None = None
        self._state = state

    @property
    def font(self) -> Font:
        if self._font is None:
            file = self._state.folder / FONT_FILE
            self._font = read_font(file) if file.exists() else Font()
        return self._font

    def load(self, name: str) -> None:
        profile = self.shelf.profile(name.strip().removesuffix(".toml"))
        self.profile, self._font = profile, self.shelf.font(profile)

    def screen(self) -> Screen:
        screen = self._state.screen()
        if screen is None or self._state.seen.scene == "no_signal":
            raise DeviceError("The Game Boy's picture is not in the capture now. Call wait, then try again.")
        return screen

    def teach(self, text: str, at: tuple[int, int] | None) -> None:
        font = self.font.taught(self.screen(), text, at)
        if self.profile.font:
            self.shelf.store(self.profile, font)
        else:
            write_font(self._state.folder / FONT_FILE, font)
        self._font = font

    def region(self, name: str) -> Region:
        return Region.spelled(name) or named(name, self.profile.regions, "region", "x,y,width,height")

    def probes(self, names: Sequence[str] | None) -> dict[str, Probe]:
        if not names and not self.profile.probes:
            raise BadInput('No profile with probes is loaded. Call load_profile, or give points as "x,y".')
        wanted = names or list(self.profile.probes)
        return {name: Probe.spelled(name) or named(name, self.profile.probes, "probe", "x,y") for name in wanted}

    def text(self, screen: Screen, area: Area = WHOLE_SCREEN) -> str:
        """Read an area with the taught font. The game's pack reads it instead, unless a profile has the font."""
        pack_reads = self._state.is_recognised and self._state.seen.scene not in UNREADABLE_SCENES
        if not pack_reads or (self.profile.font and self.font.glyphs):
            lines = self.font.read(screen, area)
        else:
            rows, columns = (slice(span.start // TILE, span.stop // TILE) for span in area.pixels)
            lines = [row[columns] for row in self._state.seen.text[rows]]
        return "\n".join(line.strip() for line in lines).strip()

    def writing(self, screen: Screen) -> list[str]:
        """Each line of the screen in which something can be read, without the pictures at either side."""
        lines = self.text(screen).splitlines()
        return [_BORDERS.sub("", line) for line in lines if line.strip(UNKNOWN + " ")]

    def regions(self, screen: Screen) -> dict[str, str]:
        return {name: self.text(screen, region) for name, region in self.profile.regions.items()}

    def remarks(self) -> dict[str, object]:
        """Every report carries the regions that can be read, which saves a look after each action."""
        screen = self._state.screen() if self.profile.regions and self._state.seen.scene != "no_signal" else None
        texts = self.regions(screen) if screen else {}
        legible = {name: text for name, text in texts.items() if text.strip(UNKNOWN + " \n")}
        return {"hud": legible} if legible else {}


def named(name: str, entries: Mapping[str, Entry], kind: str, otherwise: str | None = None) -> Entry:
    if name in entries:
        return entries[name]
    advice = f"The profile has: {', '.join(entries)}" if entries else "Load a profile that has one"
    raise BadInput(f"There is no {kind} {name[:64]!r}. {advice}." + (f' Or give "{otherwise}".' if otherwise else ""))
