"""Reads the game's true state from the emulator's RAM, to check tool calls by. The test player never sees it."""

from dataclasses import dataclass, field

from gen1.ram import records
from gen1.releases import record_of
from pokemon.facts import GameFacts
from pokemon.observation import Pokemon

EXPERIENCE_OFFSET = 14  # of three bytes in a party member's record


@dataclass(frozen=True, slots=True)
class Truth:
    map_id: int = 0
    square: tuple[int, int] = (0, 0)
    party: tuple[Pokemon, ...] = ()
    lead_experience: int = 0
    bag: dict[str, int] = field(default_factory=dict)  # by English name
    money: int = 0
    badges: tuple[str, ...] = ()
    riding: int = 0  # 0 on foot, 1 on the bicycle, 2 afloat
    in_battle: bool = False
    enemy: Pokemon | None = None


def read_truth(wram: bytes, facts: GameFacts) -> Truth:
    """Read the position, party, bag and battle from work RAM. They are valid even while the screen is changing."""
    at = record_of(facts.game).ram
    in_battle = bool(wram[at.is_in_battle])
    return Truth(
        map_id=wram[at.cur_map],
        square=(wram[at.x_coord], wram[at.y_coord]),
        party=records.read_party(wram, at, facts) or (),
        lead_experience=int.from_bytes(wram[at.party_mons + EXPERIENCE_OFFSET :][:3]),
        bag={facts.item_named[item.name].key: item.count or 1 for item in records.read_bag(wram, at, facts)},
        money=records.read_money(wram, at) or 0,
        badges=records.read_badges(wram, at, facts),
        riding=wram[at.walk_bike_surf_state],
        in_battle=in_battle,
        enemy=records.read_battler(wram, at.enemy_mon, at, facts) if in_battle else None,
    )
