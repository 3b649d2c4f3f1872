"""The `ram` perception: observations from an emulator's memory."""

from dataclasses import replace

from autopilot.perception import Perception
from calibration.screen import Screen
from gen1.ram import RamReader, records
from gen1.ram.live import LiveRamReader
from gen1.releases import record_of
from hal.interface import Memory
from pokemon.facts import GameFacts
from pokemon.observation import Observation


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
        facts, wram = self.facts, self._memory.work_ram()
        at = record_of(facts.game).ram
        return replace(
            RamReader(facts).read(wram),
            party=records.read_party(wram, at, facts),
            bag=records.read_bag(wram, at, facts),
            money=records.read_money(wram, at),
            badges=records.read_badges(wram, at, facts),
        )

    def screen(self) -> Screen | None:
        return self._pictures.screen()

    def fingerprint(self) -> int:
        return hash(self._reader.tile_map)
