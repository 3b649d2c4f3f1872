"""Reads text and pixels from the screen, using the regions and font of the loaded game profile."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from autopilot.follower import FinishedAction, Follower
from autopilot.observer import Observer
from autopilot.profiles.area import WHOLE_SCREEN, Area, Probe, Region
from autopilot.profiles.definitions import Definitions
from autopilot.profiles.font import TILE, UNKNOWN, Font
from autopilot.profiles.profile import Action, Profile
from autopilot.profiles.store import ProfileStore, read_font, write_font
from calibration.screen import Screen
from common.errors import BadInput, DeviceError
from vision.layout.panels import part_within
from vision.observation import UNREADABLE_SCENES
from vision.text.lines import Box, rows
from vision.text.reader import TextReader

Entry = TypeVar("Entry")
FONT_FILE, LEARNT_FONT_FILE = "taught.font.json", "learnt.font.json"  # in the playthrough's folder
_BORDERS = re.compile(f"^[{UNKNOWN} ]* | [{UNKNOWN} ]*$")


class Hud(Follower):
    """Reads text and pixel shades from the screen areas that the loaded game profile names.

    With no profile, areas are given as numbers, and the taught font is kept in the playthrough's folder.
    """

    def __init__(self, observer: Observer[Any]) -> None:
        self.shelf = ProfileStore()
        self.profile = Profile()
        self._font: Font | None = None
        self._definitions: Definitions | None = None
        self._reader: TextReader | None = None
        self._observer = observer

    @property
    def reader(self) -> TextReader:
        """The reader of writing in any font. What it learns is kept in the playthrough's folder."""
        if self._reader is None:
            self._reader = TextReader(self._observer.folder / LEARNT_FONT_FILE)
        return self._reader

    @property
    def definitions(self) -> Definitions:
        """The regions and actions that the agent has defined in this playthrough."""
        if self._definitions is None:
            self._definitions = Definitions.load(self._observer.folder)
        return self._definitions

    @property
    def named_regions(self) -> dict[str, Region]:
        """The profile's regions, and the agent's own."""
        return self.profile.regions | self.definitions.regions

    @property
    def actions(self) -> dict[str, Action]:
        """The profile's actions, and the agent's own."""
        return self.profile.actions | self.definitions.actions

    def define(self, name: str, region: str | None, script: str | None) -> None:
        """Give a name to a region or a script, or with neither remove the name, and store the change."""
        changed = self.definitions.changed(name, region, script)
        changed.save(self._observer.folder)
        self._definitions = changed

    def on_playthrough(self) -> None:
        self.on_close()
        self._definitions = self._reader = None

    def on_action(self, action: FinishedAction) -> None:
        self.on_close()

    def on_close(self) -> None:
        if self._reader:
            with suppress(OSError):  # the font can be learnt again
                self._reader.save()

    @property
    def font(self) -> Font:
        """The loaded profile's font, or else the one that has been taught in this playthrough."""
        if self._font is None:
            file = self._observer.folder / FONT_FILE
            self._font = read_font(file) if file.exists() else Font()
        return self._font

    def load(self, name: str) -> None:
        """Load the profile of this name, with its font."""
        profile = self.shelf.profile(name.strip().removesuffix(".toml"))
        self.profile, self._font = profile, self.shelf.font(profile)

    def keep_profile_of(self, other: "Hud") -> None:
        """Use the profile that an earlier session on this console had loaded."""
        self.profile, self._font = other.profile, other._font

    def screen(self) -> Screen:
        """Return the present screen. Raises DeviceError if there is no picture."""
        screen = self._observer.screen()
        if screen is None or self._observer.seen.scene == "no_signal":
            raise DeviceError("The Game Boy's picture is not in the capture now. Call wait, then try again.")
        return screen

    def teach(self, text: str, at: tuple[int, int] | None) -> None:
        """Learn what a line of text on screen says, and store that.

        With a profile it goes into the profile's font. Otherwise it corrects the reader, or if the reader finds no
        such line, goes into a font of exact cells.
        """
        screen = self.screen()
        if self.profile.font:
            self.shelf.store(self.profile, font := self.font.taught(screen, text, at))
        else:
            try:
                self.reader.teach(screen, text, at)
                return
            except BadInput:
                write_font(self._observer.folder / FONT_FILE, font := self.font.taught(screen, text, at))
        self._font = font

    def region(self, name: str) -> Region:
        """Return a text region of the screen, given its name in the profile or as "x,y,width,height"."""
        return Region.spelled(name) or named(name, self.named_regions, "region", "x,y,width,height")

    def probes(self, names: Sequence[str] | None) -> dict[str, Probe]:
        """Return the pixel probes (small areas whose shade is tested) with these names or "x,y" positions.

        With no names, return all of the profile's.
        """
        if not names and not self.profile.probes:
            raise BadInput('No profile with probes is loaded. Call load_profile, or give points as "x,y".')
        wanted = names or list(self.profile.probes)
        return {name: Probe.spelled(name) or named(name, self.profile.probes, "probe", "x,y") for name in wanted}

    def text(self, screen: Screen, area: Area = WHOLE_SCREEN) -> str:
        """Return the text in an area: by the profile's font, by the game's pack, or else by the reader of any font."""
        if self.profile.font and self.font.glyphs:
            lines = self.font.read(screen, area)
        elif self._pack_reads:
            down, across = (slice(span.start // TILE, span.stop // TILE) for span in area.pixels)
            lines = [row[across] for row in self._observer.seen.text[down]]
        else:
            lines = self._read(screen, area)
            if self.font.glyphs:
                lines = max(lines, self.font.read(screen, area), key=lambda some: sum(map(str.isalnum, "".join(some))))
        return "\n".join(line.strip() for line in lines).strip()

    @property
    def _pack_reads(self) -> bool:
        return self._observer.is_recognised and self._observer.seen.scene not in UNREADABLE_SCENES

    def _read(self, screen: Screen, area: Area) -> list[str]:
        """Return the rows of writing in an area, as the reader of any font has them."""
        box = Box(area.x, area.y, area.width, area.height)
        return rows(part for line in self.reader.read(screen) if (part := part_within(line, box)))

    def writing(self, screen: Screen) -> list[str]:
        """Return each line of the screen that has readable text, without the unreadable cells at either end."""
        lines = self.text(screen).splitlines()
        return [_BORDERS.sub("", line) for line in lines if line.strip(UNKNOWN + " ")]

    def texts(self, screen: Screen) -> list[str]:
        """Return every reading of the screen in which a pattern may be looked for."""
        seen = self._observer.seen
        own = ["\n".join(self.writing(screen))] if self.font.glyphs or not self._pack_reads else []
        packs = ["\n".join(row.strip() for row in seen.text), seen.dialogue or ""]
        return [*packs, *own, *self.regions(screen).values()]

    def regions(self, screen: Screen) -> dict[str, str]:
        """Return the text in each of the profile's regions, by name."""
        return {name: self.text(screen, region) for name, region in self.named_regions.items()}

    def remarks(self) -> dict[str, object]:
        """Return the readable regions' text as `hud`, for every reply. It saves the agent a look after each action."""
        try:
            has_regions = bool(self.named_regions)
        except (BadInput, OSError):  # the tools that use definitions say what is wrong with their file
            return {}
        screen = self._observer.screen() if has_regions and self._observer.seen.scene != "no_signal" else None
        texts = self.regions(screen) if screen else {}
        legible = {name: text for name, text in texts.items() if text.strip(UNKNOWN + " \n")}
        return {"hud": legible} if legible else {}


def named(name: str, entries: Mapping[str, Entry], kind: str, otherwise: str | None = None) -> Entry:
    """Return the entry of this name, or raise BadInput that lists the names. `otherwise` is another accepted form."""
    if name in entries:
        return entries[name]
    advice = f"There is: {', '.join(entries)}" if entries else "Load a profile that has one, or define it"
    raise BadInput(f"There is no {kind} {name[:64]!r}. {advice}." + (f' Or give "{otherwise}".' if otherwise else ""))
