/* The tables that tables.py makes from world.toml and art/. The enums follow the order there. */
#pragma once
#include "ram.h"

enum Map { TALLOW_COVE, CLOVER_PATH, COTTAGE, LIGHTHOUSE, LAMP_ROOM };
enum Species { WICKIT = 1, BURRBIT, DRIPLET, GLOMOTH };
enum Item { PLUM_TEA = 1, JAM_JAR };
enum Picture { PLAYER = 1, CHILD, GRAN, KEEPER, PARCEL = 0x3D /* as Red numbers its item balls */ };

#define END_OF_TEXT 0x50
#define END_OF_LIST 0xFF
#define FIRST_SPECIAL_TYPE 20

typedef void (*Script)(void);
typedef struct { u8 map; const u8 *blocks; u8 unused[4], arrival_y, spare[3]; } Connection;
typedef struct { u8 tileset, height, width; const u8 *blocks; const Script *scripts; u16 unused; u8 sides; } MapHeader;
typedef struct { u8 y, x, script; } Sign;
typedef struct { u8 picture, y, x, habit, facing, script; } Person;
typedef struct { u8 bank; const u8 *blocks, *art, *walkable; u8 counters[3], grass, animation; } Tileset;
typedef struct { u8 tileset; const u8 *tiles; } Doors;
typedef struct { const u8 *art; u8 bytes, bank; } SpriteSheet;
typedef struct { u8 animation, effect, power, type, accuracy, pp; } Move;
typedef struct {
    u8 dex, stats[5], types[2], catch_rate, experience, size;
    const u8 *front, *back;
    u8 moves[4], unused[9];
} BaseStats;

extern const MapHeader *const map_headers[];
extern const Tileset tilesets[];
extern const Doors door_tiles[];
extern const SpriteSheet sprite_sheets[];
extern const BaseStats base_stats[];
extern const Move moves[];
extern const u8 *const warp_tiles[], *const wild_tables[], *const type_names[];
extern const u8 ledges[], type_chart[], creature_names[][10], move_names[], item_names[], ascii_codes[];
extern const u8 font_art[], panel_art[], extra_art[], firefly_font_art[], shadow_art[], badge_art[], logo_art[];
