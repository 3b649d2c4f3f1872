"""Reads the game's true state from the emulator's RAM, to check tool calls by. The test player never sees it."""

from dataclasses import dataclass, field

from pokemon.facts import GameFacts
from pokemon.observation import Pokemon
from pokemon.ram.reader import ram_reader


@dataclass(frozen=True, slots=True)
class Truth:
    map_id: int = 0
    square: tuple[int, int] = (0, 0)
    party: tuple[Pokemon, ...] = ()
    lead_experience: int = 0
    bag: dict[str, int] = field(default_factory=dict)  # by English name
    money: int = 0
    badges: tuple[str, ...] = ()
    riding: str | None = None
    in_battle: bool = False
    enemy: Pokemon | None = None


def read_truth(wram: bytes, facts: GameFacts) -> Truth:
    """Read the position, party, bag and battle from work RAM. They are valid even while the screen is changing."""
    ram = ram_reader(facts)
    in_battle = ram.in_battle(wram) is not False  # None is a battle that has just been lost
    return Truth(
        map_id=ram.map_id(wram),
        square=ram.square(wram),
        party=ram.party(wram) or (),
        lead_experience=ram.lead_experience(wram),
        bag={facts.item_named[item.name].key: item.count or 1 for item in ram.bag(wram) or ()},
        money=ram.money(wram) or 0,
        badges=ram.badges(wram) or (),
        riding=ram.player(wram).riding,
        in_battle=in_battle,
        enemy=ram.enemy(wram) if in_battle else None,
    )
