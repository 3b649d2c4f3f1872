"""Where the games keep things in work RAM, as offsets from its start."""

from typing import NamedTuple


class Addresses(NamedTuple):
    """One release's offsets. The public references are pret/pokegold and pret/pokecrystal."""

    tile_map: int
    map_blocks: int  # with a margin from the maps beside it
    sprite_animations: int
    keyboard_cursor: int  # a pointer into `sprite_animations`
    draws_people: int
    map_status: int
    map_id: int  # the group, then the number
    y: int
    x: int
    tileset: int
    map_size: int  # height, then width, in blocks
    objects: int
    player_state: int
    palette_time: int
    time_of_day: int
    day: int
    party_count: int
    party_species: int
    party: int
    nicknames: int
    machines: int  # a count for each TM and HM
    items: int  # this and the next two: a count, then the entries
    key_items: int
    balls: int
    money: int
    badges: int  # Johto's, then Kanto's
    hall_of_fame_teams: int
    event_flags: int
    battle_mode: int
    wild_species: int  # this or the next is set before a battle begins
    trainer_class: int
    own_slot: int  # of the party
    own_battler: int
    own_nickname: int
    own_disabled: int
    enemy_battler: int
    enemy_nickname: int


_GOLD = Addresses(
    event_flags=0x17B7,
    tile_map=0x03A0, map_blocks=0x0700, sprite_animations=0x051C, keyboard_cursor=0x05D5, draws_people=0x01CD,
    map_status=0x1159, map_id=0x1A00, y=0x1A02, x=0x1A03, tileset=0x1082, map_size=0x1087, objects=0x11FD,
    player_state=0x1682, palette_time=0x1568, time_of_day=0x1157, day=0x11F2, party_count=0x1A22, party_species=0x1A23,
    party=0x1A2A, nicknames=0x1B8C, machines=0x157E, items=0x15B7, key_items=0x15E1, balls=0x15FC, money=0x1573,
    badges=0x157C, hall_of_fame_teams=0x1683, battle_mode=0x1116, wild_species=0x1117, trainer_class=0x1118,
    own_battler=0x0B0C, own_nickname=0x0B01, own_disabled=0x0B53, enemy_battler=0x10EF, enemy_nickname=0x0AF6,
    own_slot=0x0FC6,
)  # fmt: skip
_CRYSTAL = Addresses(
    event_flags=0x1A72,
    tile_map=0x04A0, map_blocks=0x0800, sprite_animations=0x0314, keyboard_cursor=0x06D5, draws_people=0x02CE,
    map_status=0x1432, map_id=0x1CB5, y=0x1CB7, x=0x1CB8, tileset=0x1199, map_size=0x119E, objects=0x14D6,
    player_state=0x195D, palette_time=0x1841, time_of_day=0x1269, day=0x14CB, party_count=0x1CD7, party_species=0x1CD8,
    party=0x1CDF, nicknames=0x1E41, machines=0x1859, items=0x1892, key_items=0x18BC, balls=0x18D7, money=0x184E,
    badges=0x1857, hall_of_fame_teams=0x195E, battle_mode=0x122D, wild_species=0x122E, trainer_class=0x122F,
    own_battler=0x062C, own_nickname=0x0621, own_disabled=0x0675, enemy_battler=0x1206, enemy_nickname=0x0616,
    own_slot=0x10D4,
)  # fmt: skip
ADDRESSES = {"gold": _GOLD, "silver": _GOLD, "crystal": _CRYSTAL}
