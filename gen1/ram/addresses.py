"""What every release keeps in the same place, as offsets into work RAM. The rest is in its record."""

SPRITES, SPRITE_BYTES, SPRITE_SLOTS = 0x100, 16, 16
TILE_MAP = 0x3A0
PLAYER_MON_NUMBER = 0xC2F
