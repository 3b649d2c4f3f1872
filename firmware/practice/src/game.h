/* What each file offers the others. */
#pragma once
#include "data.h"

/* boot.s */
void copy(void *to, const void *from, u16 count); /* front to back */
void poke_video(u8 *to, u8 value);

/* console.c */
enum Button { A = 1, B = 2, SELECT = 4, START = 8, RIGHT = 16, LEFT = 32, UP = 64, DOWN = 128 };
enum Fade { BLACK, NORMAL = 3, WHITE = 6 };
#define SPRITE_TILES ((u8 *)0x8000)
#define FONT_TILES ((u8 *)0x8800)
#define SCENE_TILES ((u8 *)0x9000)
#define BACKGROUND ((u8 *)0x9800)
extern volatile u8 held, scroll_x, scroll_y;
extern volatile u16 frame;
extern bool bottom_third_only;
void start_console(void);
void wait(u8 frames);
u8 pressed(void);
u8 wait_for(u8 buttons);
u8 random(void);
u16 times(u16 a, u8 b);
u16 divide(u16 a, u8 b);
void fill(void *to, u8 value, u16 count);
void load_tiles(u8 *to, const u8 *from, u8 count);
void load_glyphs(u8 *to, const u8 *from, u8 count);
void set_fade(u8 level);
void fade_to(u8 level);
void show_tile_map(bool shown);
void hide_objects(void);
void save_game(void);
bool load_game(void);

/* text.c: strings are ASCII, and names from the tables are tile codes. */
enum Tile {
    FIRST_PANEL_TILE = 0x60,
    BAR_OPEN = 0x62, BAR_EMPTY, BAR_END = 0x6C, END_POST, LEVEL, TIP_LEFT, HP = 0x71, NUMERO, UPRIGHT, BEND_LEFT,
    RULE = 0x76, BEND_RIGHT, TIP_RIGHT, TOP_LEFT, HORIZONTAL, TOP_RIGHT, VERTICAL, BOTTOM_LEFT, BOTTOM_RIGHT, BLANK,
    IDLE_CURSOR = 0xEC, CURSOR, MORE, COIN = 0xF0, TIMES, ZERO = 0xF6
};
#define CELL(x, y) (tile_map + (y) * COLUMNS + (x))
#define CANCELLED 0xFF
extern const u8 *subject, *topic; /* the names that stand for % and & in a speech */
void clear_screen(void);
void paint(u8 *at, u8 width, u8 height, u8 tile);
void box(u8 *at, u8 width, u8 height);
void print(u8 *at, const char *text);
void print_name(u8 *at, const u8 *name);
void print_number(u8 *at, u16 number, u8 width, u8 padding);
const u8 *nth_name(const u8 *names, u8 id);
void tell(const char *speech);
void say(const char *speech);
void prompt(const char *speech);
bool ask(const char *question);
bool yes_or_no(u8 x, u8 y);
u8 choose(u8 x, u8 y, u8 count, u8 first, u8 style);
enum MenuStyle { WRAPS = 1, START_CLOSES = 2 };

/* map.c */
enum Facing { FACE_DOWN = 0, FACE_UP = 4, FACE_LEFT = 8, FACE_RIGHT = 12 };
extern const MapHeader *map;
extern const Connection *north, *south;
extern const Person *people;
void select_map(u8 id);
u8 ground(i8 x, i8 y);
bool listed(const u8 *list, u8 tile);
bool walkable(i8 x, i8 y);
const Warp *warp_at(u8 x, u8 y);
u8 sign_at(u8 x, u8 y);
void draw_map(void);
void draw_next_view(i8 dx, i8 dy);

/* people.c */
extern const i8 step_x[4], step_y[4]; /* by facing / 4 */
extern u8 jump_height;
void load_sprite_tiles(void);
void place_people(void);
u8 person_at(u8 x, u8 y);
void move_people(void);
void shift_people(i8 dx, i8 dy);
void draw_people(void);
void draw_people_around_boxes(void);

/* overworld.c */
void explore(void);
void open_text(void);
void return_to_map(void);
void wake_at_home(void);

/* party.c */
void make_pal(Pal *pal, u8 species, u8 level);
void work_out_stats(Pal *pal);
void name_creature(u8 *to, u8 species);
void add_pal(u8 species, u8 level);
void heal_party(void);
u8 first_awake(void);
void add_item(u8 item, u8 count);
void use_up(u8 slot);
void draw_level(u8 *at, u8 level);
void draw_bar(u8 *at, u8 hp, u8 max_hp, u8 end);
void draw_hp(u8 *at, u8 hp, u8 max_hp);
void draw_portrait(u8 *at, u8 species, u8 first_tile, bool mirrored);

/* menus.c */
u8 choose_pal(const char *question);
u8 choose_item(void);
bool serve_tea(u8 slot);
void draw_progress(u8 y);
void start_menu(void);

/* cards.c */
void show_summary(u8 slot);
void show_player_card(void);
void options_menu(void);

/* battle.c */
enum BattleKind { WILD = 1, DUEL };
bool battle(u8 kind, u8 species, u8 level);

/* test_screen.c and fireflies.c */
enum Extra { SHADE0, SHADE3 = 3, CHECKS1, STRIPES_DOWN, STRIPES_ACROSS, CHECKS2, CHECKS4, NET, STEM, FIREFLY, EXTRAS = 15 };
void test_screen(void);
void fireflies(void);
