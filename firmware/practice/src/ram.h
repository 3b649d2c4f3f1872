/* The game's state, at the addresses and in the shapes that Pokémon Red uses, so that one RAM reader serves both. */
#pragma once

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned int u16;
typedef _Bool bool;
enum { false, true };

#define COLUMNS 20
#define ROWS 18
#define NAME_BYTES 11
#define PARTY_LIMIT 6

typedef struct { u8 high, low; } Number; /* big-endian; nothing here passes 255 */
typedef struct { Number max_hp, attack, defense, speed, special; } Stats;

typedef struct {
    u8 species; Number hp; u8 box_level, status, types[2], catch_rate, moves[4];
    u8 trainer_id[2], experience[3], effort[10], genes[2], pp[4], level; Stats stats;
} Pal;

typedef struct {
    u8 species; Number hp; u8 party_slot, status, types[2], catch_rate, moves[4];
    u8 genes[2], level; Stats stats; u8 pp[4];
} Fighter;

typedef struct { u8 picture, status, image; i8 dy; u8 y; i8 dx; u8 x, tick, pose, facing, unused[6]; } Sprite;
typedef struct { u8 pixels_left, unused[3], y, x, habit, in_grass, delay, spare[7]; } Walker; /* y and x are plus 4 */
typedef struct { u8 y, x, tile, flags; } Object;
typedef struct { u8 y, x, warp, map; } Warp;
typedef struct { u8 item, count; } Slot;

__at(0xC100) Sprite sprites[16]; /* the player is 0 */
__at(0xC200) Walker walkers[16];
__at(0xC300) Object objects[40];
__at(0xC3A0) u8 tile_map[ROWS * COLUMNS];
__at(0xC508) u8 saved_screen[ROWS * COLUMNS];
__at(0xC6E8) u8 saved_menu[ROWS * COLUMNS];
__at(0xCC24) u8 menu_y;
__at(0xCC25) u8 menu_x;
__at(0xCC26) u8 menu_item;
__at(0xCC28) u8 menu_last;
__at(0xCC2F) u8 fighter_slot;
__at(0xCD6B) u8 ignored_buttons;
__at(0xCFC4) u8 font_loaded;
__at(0xCFC5) u8 walk_counter;
__at(0xCFCB) u8 sprites_enabled;
__at(0xCFDA) u8 enemy_name[NAME_BYTES];
__at(0xCFE5) Fighter enemy;
__at(0xD009) u8 fighter_name[NAME_BYTES];
__at(0xD014) Fighter fighter;
__at(0xD057) u8 battle_kind;

#define SAVED_START ((u8 *)0xD158)
__at(0xD158) u8 player_name[NAME_BYTES];
__at(0xD163) u8 party_count;
__at(0xD164) u8 party_species[PARTY_LIMIT + 1];
__at(0xD16B) Pal party[PARTY_LIMIT];
__at(0xD2B5) u8 party_names[PARTY_LIMIT][NAME_BYTES];
__at(0xD31D) u8 bag_count;
__at(0xD31E) Slot bag[21];
__at(0xD347) u8 money[3]; /* six decimal digits, two to a byte */
__at(0xD355) u8 options;
__at(0xD356) u8 badges;
__at(0xD359) u16 player_id;
__at(0xD35E) u8 map_id;
__at(0xD361) u8 player_y;
__at(0xD362) u8 player_x;
__at(0xD367) u8 tileset_id;
__at(0xD368) u8 map_height; /* in blocks */
__at(0xD369) u8 map_width;
__at(0xD3AE) u8 warp_count;
__at(0xD3AF) Warp warps[32];
__at(0xD4E1) u8 people_count;
__at(0xD535) u8 grass_tile;
__at(0xD732) u8 status_flags;
__at(0xD736) u8 movement_flags;
__at(0xD747) u8 parcel_taken;
__at(0xDA41) u8 play_hours;
__at(0xDA43) u8 play_minutes;
__at(0xDA44) u8 play_seconds;
__at(0xDA45) u8 play_frames;
#define SAVED_BYTES (0xDA80 - 0xD158)

#define FRAMES_PER_LETTER 0x07 /* in options */
#define QUIET_GRASS 0x40
#define QUICK_BATTLES 0x80
#define CLOCK_RUNS 0x01 /* in status_flags */
#define JUMPING 0x40    /* in movement_flags */
