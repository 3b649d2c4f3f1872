"""Offsets into work RAM that are the same in every release. The others are in each release's record."""

SPRITES, SPRITE_BYTES, SPRITE_SLOTS = 0x100, 16, 16
TILE_MAP = 0x3A0
PLAYER_MON_NUMBER = 0xC2F
