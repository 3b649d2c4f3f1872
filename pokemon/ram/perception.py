"""The `ram` perception: observations from an emulator's memory."""

from autopilot.perception import Perception
from calibration.screen import Screen
from hal.interface import Memory
from pokemon.facts import GameFacts
from pokemon.observation import Observation
from pokemon.ram.live import LiveRamReader
from pokemon.ram.reader import ram_reader


class RamPerception:
    """Reads observations from emulator memory, and takes screenshots from the `pictures` perception."""

    needs_picture = False

    def __init__(
        self, memory: Memory, facts: GameFacts, pictures: Perception[Observation], *, privileged: bool
    ) -> None:
        self.facts = facts
        self._memory, self._pictures = memory, pictures
        self._reader = LiveRamReader(memory, facts, privileged=privileged)

    def look(self) -> Observation:
        return self._reader.read()

    def records(self) -> Observation:
        """Return an observation that has the party, bag, money and badges, even while the screen is changing."""
        reader, wram = ram_reader(self.facts), self._memory.work_ram()
        return reader.with_records(reader.read(wram), wram)

    def screen(self) -> Screen | None:
        return self._pictures.screen()

    def fingerprint(self) -> int:
        return hash(self._reader.tile_map)
