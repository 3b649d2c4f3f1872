"""Builds the Observation for one snapshot of work RAM."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from gen1.ram import field, records
from gen1.ram.addresses import PLAYER_MON_NUMBER, SPRITE_BYTES, SPRITE_SLOTS, SPRITES, TILE_MAP
from gen1.ram.tiles import FIRST_GLYPH_CODE, is_title, read_grid
from gen1.releases import record_of
from gen1.screens.parser import parse
from pokemon.facts import GameFacts, GameMap, Square
from pokemon.observation import BAG_KINDS, PARTY_SIZE, SCREENS_BEFORE_PLAY, Battle, Item, Observation, Pokemon
from pokemon.ram import reader
from vision.grid import COLUMNS, NO_TEXT, ROWS
from vision.observation import Player

_SCENERY_CODES = bytes(range(FIRST_GLYPH_CODE))
_MIN_SCENERY_TILES = 40  # of the map beside the largest boxes
_BATTLE_KINDS: dict[int, Literal["wild", "trainer"]] = {1: "wild", 2: "trainer"}
_SAFARI_BATTLE = 2
_MAX_WARPS = 32
_EXPERIENCE = slice(14, 17)  # of a party member's record
_LOST_BATTLE = 0xFF  # in place of the battle's kind, on the way to a blackout
_ALL_BUTTONS = 0xFF
_SCRIPTED_MOVEMENT = 0b1000_0001  # of the player, or of someone else


@lru_cache(maxsize=64)
def _parse_tiles(tiles: bytes, facts: GameFacts) -> Observation:
    if is_title(tiles):
        return Observation("title", game=facts.game, text=NO_TEXT)
    return parse(read_grid(tiles, facts.language), facts)


class RamReader(reader.RamReader):
    """Reads observations from snapshots of work RAM. If not `privileged`, it gives only what the screen could show."""

    tile_map = slice(TILE_MAP, TILE_MAP + ROWS * COLUMNS)

    def __init__(self, facts: GameFacts, privileged: bool = True) -> None:
        self._facts = facts
        self._privileged = privileged
        self._at = record_of(facts.game).ram

    def read(self, wram: bytes) -> Observation:
        """Return the observation for `wram`, which is the 8 KB from address 0xC000."""
        tiles = wram[self.tile_map]
        drawn_over = len(tiles.translate(None, _SCENERY_CODES))
        seen = _parse_tiles(tiles, self._facts) if drawn_over else self._overworld(wram, tiles)
        playing = wram[self._at.cur_map_tileset + 1] != 0
        if seen is None or (seen.scene == "unknown" and not (playing and any(seen.text))):
            started = playing or wram[self._at.player_name] != 0
            return Observation("transition" if started else "title", game=self._facts.game, text=NO_TEXT)
        if seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            return seen
        is_over_map = seen.scene not in ("overworld", "battle") and _map_shows(tiles, drawn_over)
        if is_over_map and (game_map := field.loaded_map(wram, self._at, self._facts)):
            seen = replace(seen, map_id=game_map.id, map=game_map.name, player=field.read_player(wram, self._at))
        return self._with_records(seen, wram) if playing and self._privileged else seen

    def needed(self) -> Iterator[tuple[int, int]]:
        at = self._at
        lengths = {
            "party_mons": PARTY_SIZE * records.PARTY_MON_BYTES,
            "party_mon_nicks": PARTY_SIZE * at.name_bytes,
            "num_bag_items": 1 + 2 * BAG_KINDS,
            "player_money": 3,
            "cur_map_tileset": 3,
            "number_of_warps": 1 + 4 * _MAX_WARPS,
        }
        yield from ((start, lengths.get(name, 1)) for name, start in vars(at).items() if name != "name_bytes")
        for battler in (at.enemy_mon, at.battle_mon):
            yield battler - records.BATTLER_NAME_BYTES, records.BATTLER_NAME_BYTES + records.BATTLE_MON_BYTES
        yield from ((SPRITES, SPRITE_SLOTS * SPRITE_BYTES), (TILE_MAP, ROWS * COLUMNS), (PLAYER_MON_NUMBER, 1))

    def loaded_map(self, wram: bytes) -> GameMap | None:
        return field.loaded_map(wram, self._at, self._facts)

    def square(self, wram: bytes) -> Square:
        return wram[self._at.x_coord], wram[self._at.y_coord]

    def map_id(self, wram: bytes) -> int:
        return wram[self._at.cur_map]

    def player(self, wram: bytes) -> Player:
        return field.read_player(wram, self._at)

    def enemy(self, wram: bytes) -> Pokemon | None:
        return records.read_battler(wram, self._at.enemy_mon, self._at, self._facts)

    def lead_experience(self, wram: bytes) -> int:
        return int.from_bytes(wram[self._at.party_mons :][_EXPERIENCE])

    def in_battle(self, wram: bytes) -> bool | None:
        kind = wram[self._at.is_in_battle]
        return None if kind == _LOST_BATTLE else kind != 0

    def party(self, wram: bytes) -> tuple[Pokemon, ...] | None:
        return records.read_party(wram, self._at, self._facts)

    def bag(self, wram: bytes) -> tuple[Item, ...]:
        return records.read_bag(wram, self._at, self._facts)

    def money(self, wram: bytes) -> int | None:
        return records.read_money(wram, self._at)

    def badges(self, wram: bytes) -> tuple[str, ...]:
        return records.read_badges(wram, self._at, self._facts)

    def hall_of_fame_teams(self, wram: bytes) -> int:
        return wram[self._at.num_hall_of_fame_teams]

    def _overworld(self, wram: bytes, tiles: bytes) -> Observation | None:
        """Return the overworld observation, or None while a map is loading or a battle or a menu is starting."""
        at = self._at
        game_map = field.loaded_map(wram, at, self._facts)
        # The game ignores every button while it fades a map in, and otherwise only while a script moves someone.
        fading = wram[at.joy_ignore] == _ALL_BUTTONS and not wram[at.status_flags_5] & _SCRIPTED_MOVEMENT
        between_menus = wram[at.font_loaded] & 1  # the map is put back in the tile map before the next is drawn
        if not game_map or fading or between_menus or wram[at.is_in_battle] or wram[at.cur_opponent]:
            return None
        player = field.read_player(wram, at, as_drawn=not self._privileged)
        ground = self._facts.tilesets[game_map.tileset].walkable
        return Observation(
            "overworld",
            game=self._facts.game,
            map_id=game_map.id,
            map=game_map.name,
            player=player,
            dark=wram[at.map_pal_offset] != 0,
            text=NO_TEXT,
            # In mid-step the tile map already holds the next square's view.
            walkable=None if player.stride else field.read_walkable(tiles, ground),
            npcs=field.read_npcs(wram, player.stride, self._facts.release.sprites),
        )

    def _with_records(self, seen: Observation, wram: bytes) -> Observation:
        """Add the party, bag, money, badges and battle details that RAM holds whether or not they are on screen."""
        seen = self.with_records(seen, wram)
        battle = self._battle(seen.battle or Battle(), wram, seen.party) if seen.scene == "battle" else None
        return replace(seen, battle=battle)

    def _battle(self, shown: Battle, wram: bytes, party: tuple[Pokemon, ...] | None) -> Battle:
        """Add what RAM knows of both Pokémon to the battle panels that are on screen, which lag behind RAM."""
        at, facts = self._at, self._facts
        enemy = reader.with_enemy_record(shown.enemy, self.enemy(wram))
        player = shown.player
        if player and (record := records.read_battler(wram, at.battle_mon, at, facts)) and record.name == player.name:
            player = reader.with_own_record(player, record, disabled_slot=(wram[at.player_disabled_move] >> 4) - 1)
            member = party[wram[PLAYER_MON_NUMBER]] if party and wram[PLAYER_MON_NUMBER] < len(party) else record
            player = replace(player, stats=member.stats)  # as its summary shows them, before stages and badges
        kind = _BATTLE_KINDS.get(wram[at.is_in_battle], shown.kind)
        return Battle(enemy, player, "safari" if wram[at.battle_type] == _SAFARI_BATTLE else kind)


def _map_shows(tiles: bytes, drawn_over: int) -> bool:
    """Return whether the map shows beside the boxes. Other screens have pictures too, but none at the left edge."""
    return len(tiles) - drawn_over >= _MIN_SCENERY_TILES and min(tiles[: 12 * COLUMNS : COLUMNS]) < FIRST_GLYPH_CODE
