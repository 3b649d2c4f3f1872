"""Builds the Observation for one snapshot of work RAM."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from gen2.clock import WEEKDAYS
from gen2.ram import field, records
from gen2.ram.addresses import ADDRESSES
from gen2.ram.tiles import SPRITES_BYTES, is_bare_map, read_grid
from gen2.screens.parser import parse
from pokemon.facts import GameFacts, GameMap, MapObject, Square
from pokemon.observation import PARTY_SIZE, SCREENS_BEFORE_PLAY, Battle, Item, Observation, Pokemon, TimeOfDay
from pokemon.ram import reader
from pokemon.release import WORK_RAM_START
from vision.grid import COLUMNS, NO_TEXT, ROWS
from vision.observation import Player

_BATTLE_KINDS: dict[int, Literal["wild", "trainer"]] = {1: "wild", 2: "trainer"}
_TIMES_OF_DAY: dict[int, TimeOfDay] = {0: "morning", 1: "day", 2: "night"}
_EXPERIENCE = slice(8, 11)  # of a party member's record
_MAP_RUNS, _DARKNESS = 2, 3  # values of `map_status` and `palette_time`
_ANIMATIONS_BYTES, _KEY_COLUMN = 160, 12  # the cursor's column and row follow each other in its animation


@lru_cache(maxsize=64)
def _parse_tiles(tiles: bytes, key: tuple[int, int] | None, sprites: bytes, facts: GameFacts) -> Observation:
    return parse(read_grid(tiles, key, sprites), facts)


class RamReader(reader.RamReader):
    """Reads observations from snapshots of work RAM. If not `privileged`, it gives only what the screen could show."""

    def __init__(self, facts: GameFacts, privileged: bool = True) -> None:
        self._facts, self._privileged = facts, privileged
        self._at = ADDRESSES[facts.release.game]
        self.tile_map = slice(self._at.tile_map, self._at.tile_map + ROWS * COLUMNS)
        self._sprites = slice(self._at.tile_map - SPRITES_BYTES, self._at.tile_map)

    def read(self, wram: bytes) -> Observation:
        at, tiles, game_map = self._at, wram[self.tile_map], self.loaded_map(wram)
        shows_map = game_map if wram[at.draws_people] and not wram[at.battle_mode] else None
        if shows_map and is_bare_map(tiles):
            if not self._map_runs(wram):
                return Observation("transition", game=self._facts.game, text=NO_TEXT)
            seen = self._overworld(wram, shows_map)
        else:
            seen = _parse_tiles(tiles, self._key(wram), wram[self._sprites], self._facts)
            if seen.scene == "unknown" and (shows_map or not (game_map and any(seen.text))):
                started = wram[at.map_id] or any(wram[at.money : at.money + 3])  # a new game is given money at once
                return Observation("transition" if started else "title", game=self._facts.game, text=NO_TEXT)
            if shows_map and seen.screen not in SCREENS_BEFORE_PLAY:
                seen = replace(seen, map_id=shows_map.id, map=shows_map.name, player=field.read_player(wram, at))
        if not game_map or seen.screen in SCREENS_BEFORE_PLAY:
            return seen
        if not self._privileged:
            return self._with_colouring(seen, wram)
        return replace(
            self.with_records(seen, wram),
            battle=self._battle(seen.battle or Battle(), wram) if seen.scene == "battle" else None,
            time_of_day=_TIMES_OF_DAY.get(wram[at.time_of_day]),
            weekday=WEEKDAYS[wram[at.day] % len(WEEKDAYS)],
        )

    def needed(self) -> Iterator[tuple[int, int]]:
        lengths = {
            "tile_map": ROWS * COLUMNS,
            "map_blocks": field.MAP_BLOCKS_BYTES,
            "sprite_animations": _ANIMATIONS_BYTES,
            "objects": field.OBJECT_SLOTS * field.OBJECT_BYTES,
            "party_species": PARTY_SIZE,
            "party": PARTY_SIZE * records.PARTY_MON.size,
            "nicknames": PARTY_SIZE * records.NAME_BYTES,
            "machines": records.PACK_BYTES,
            "money": 3,
            **dict.fromkeys(("keyboard_cursor", "map_id", "map_size", "badges"), 2),
            **dict.fromkeys(("own_battler", "enemy_battler"), records.BATTLE_MON.size),
            **dict.fromkeys(("own_nickname", "enemy_nickname"), records.NAME_BYTES),
        }
        yield from ((start, lengths.get(name, 1)) for name, start in self._at._asdict().items())
        yield self._sprites.start, SPRITES_BYTES

    def loaded_map(self, wram: bytes) -> GameMap | None:
        return field.loaded_map(wram, self._at, self._facts)

    def square(self, wram: bytes) -> Square:
        return wram[self._at.x], wram[self._at.y]

    def map_id(self, wram: bytes) -> int:
        return int.from_bytes(wram[self._at.map_id : self._at.map_id + 2])

    def player(self, wram: bytes) -> Player:
        return field.read_player(wram, self._at)

    def enemy(self, wram: bytes) -> Pokemon | None:
        return records.read_battler(wram, self._at.enemy_battler, self._at.enemy_nickname, self._facts)

    def lead_experience(self, wram: bytes) -> int:
        return int.from_bytes(wram[self._at.party :][_EXPERIENCE])

    def in_battle(self, wram: bytes) -> bool:
        return wram[self._at.battle_mode] != 0

    def party(self, wram: bytes) -> tuple[Pokemon, ...] | None:
        return records.read_party(wram, self._at, self._facts)

    def bag(self, wram: bytes) -> tuple[Item, ...]:
        return records.read_pack(wram, self._at, self._facts)

    def money(self, wram: bytes) -> int:
        return int.from_bytes(wram[self._at.money : self._at.money + 3])

    def badges(self, wram: bytes) -> tuple[str, ...]:
        bits = int.from_bytes(wram[self._at.badges : self._at.badges + 2], "little")
        return tuple(name for bit, name in enumerate(self._facts.badges) if bits >> bit & 1)

    def hall_of_fame_teams(self, wram: bytes) -> int:
        return wram[self._at.hall_of_fame_teams]

    def is_hidden(self, wram: bytes, sprite: MapObject) -> bool:
        return sprite.flag is not None and bool(wram[self._at.event_flags + sprite.flag // 8] >> sprite.flag % 8 & 1)

    def _key(self, wram: bytes) -> tuple[int, int] | None:
        """Return the column and row of the keyboard's cursor. On other screens they mean nothing."""
        at = self._at
        start = int.from_bytes(wram[at.keyboard_cursor : at.keyboard_cursor + 2], "little") - WORK_RAM_START
        if not 0 <= start - at.sprite_animations < _ANIMATIONS_BYTES or not wram[start]:
            return None  # the keys stay drawn for a while after the cursor has gone
        return wram[start + _KEY_COLUMN], wram[start + _KEY_COLUMN + 1]

    def _map_runs(self, wram: bytes) -> bool:
        """Return whether the map is neither being entered nor giving way to a battle."""
        at = self._at
        return wram[at.map_status] == _MAP_RUNS and not (wram[at.wild_species] or wram[at.trainer_class])

    def _overworld(self, wram: bytes, game_map: GameMap) -> Observation:
        at, facts = self._at, self._facts
        player = field.read_player(wram, at)
        return Observation(
            "overworld",
            game=facts.game,
            map_id=game_map.id,
            map=game_map.name,
            player=player,
            dark=wram[at.palette_time] == _DARKNESS,
            text=NO_TEXT,
            walkable=None if player.stride else field.read_walkable(wram, at, game_map, facts),
            npcs=field.read_npcs(wram, at, facts.release.sprites),
        )

    def _with_colouring(self, seen: Observation, wram: bytes) -> Observation:
        """Mark a shiny enemy, which the screen shows but the tile map does not."""
        battle, record = seen.battle, seen.battle and self.enemy(wram)
        if not (battle and battle.enemy and record and record.shiny and record.name == battle.enemy.name):
            return seen
        return replace(seen, battle=replace(battle, enemy=replace(battle.enemy, shiny=True)))

    def _battle(self, shown: Battle, wram: bytes) -> Battle:
        """Add what RAM knows of both Pokémon to the battle panels that are on screen, which lag behind RAM."""
        at = self._at
        enemy = reader.with_enemy_record(shown.enemy, self.enemy(wram))
        player, record = shown.player, records.read_battler(wram, at.own_battler, at.own_nickname, self._facts)
        if player and record and record.name == player.name:
            player = reader.with_own_record(player, record, disabled_slot=(wram[at.own_disabled] >> 4) - 1)
            party, slot = self.party(wram) or (), wram[at.own_slot]
            stats = party[slot].stats if slot < len(party) else None  # as its summary shows them, before stages
            player = replace(player, held_item=record.held_item, stats=stats)
        return Battle(enemy, player, _BATTLE_KINDS.get(wram[at.battle_mode], shown.kind))
