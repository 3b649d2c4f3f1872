/* Walking about, on Red's beat: the pad is read every second frame, a turn takes 2 frames and a step 17. */
#include "game.h"

#define TILES_PER_SET 0x60
#define LEDGE_TILE ledges[2]
#define CALM_STEPS 3 /* after a battle */

static bool standing;
static u8 calm_steps, beat;

/* Wait until so many frames after the last beat, however long the work since then took. */
static void keep_beat(u8 frames) {
    while ((u8)((u8)frame - beat) < frames) wait(1);
    beat = frame;
}

static void show_map(void) {
    font_loaded = 0, sprites_enabled = 1;
    draw_map();
    show_tile_map(false);
    draw_people();
}

/* Come back from a screen that used the map's tiles for something else. */
void return_to_map(void) {
    ignored_buttons = 0xFF;
    set_fade(WHITE);
    load_tiles(SCENE_TILES, tilesets[tileset_id].art, TILES_PER_SET);
    show_map();
    wait(1);
    set_fade(NORMAL);
    ignored_buttons = 0;
}

void open_text(void) {
    font_loaded = 1;
    sprites->pose = 0;
    draw_people();
    show_tile_map(true);
}

static void close_text(void) {
    while (held & A) wait(1);
    font_loaded = 0;
    show_tile_map(false);
    show_map();
}

static void step(u8 way) {
    static const u8 arc[] = {0, 4, 6, 8, 10, 11, 12, 12, 12, 11, 10, 9, 8, 6, 4, 0};
    static u8 airborne;
    i8 dx = step_x[way], dy = step_y[way];
    sprites->dx = dx, sprites->dy = dy;
    walk_counter = 8;
    draw_next_view(dx, dy);
    keep_beat(1);
    while (walk_counter) {
        if (movement_flags & JUMPING) jump_height = arc[airborne++ & 15];
        if (++sprites->tick == 4) sprites->tick = 0, sprites->pose = (sprites->pose + 1) & 3;
        shift_people(-2 * dx, -2 * dy);
        move_people();
        keep_beat(1);
        scroll_x += 2 * dx, scroll_y += 2 * dy;
        if (!--walk_counter) player_x += dx, player_y += dy;
        draw_people();
        keep_beat(1);
    }
    sprites->dx = sprites->dy = 0;
}

static void arrive(u8 id, u8 x, u8 y) {
    player_x = x, player_y = y;
    select_map(id);
    sprites->pose = 0;
    place_people();
}

static void go_through(const Warp *warp) {
    u8 arrival = warp->warp;
    ignored_buttons = 0xFF;
    fade_to(BLACK);
    select_map(warp->map);
    arrive(map_id, warps[arrival].x, warps[arrival].y);
    bool on_door = *door_tiles[tileset_id].tiles && ground(player_x, player_y) == *door_tiles[tileset_id].tiles;
    if (on_door) sprites->facing = FACE_DOWN;
    load_tiles(SCENE_TILES, tilesets[tileset_id].art, TILES_PER_SET);
    show_map();
    wait(1);
    set_fade(NORMAL);
    ignored_buttons = 0;
    beat = frame;
    if (on_door) step(FACE_DOWN / 4);
}

void wake_at_home(void) {
    heal_party();
    sprites->facing = FACE_DOWN;
    arrive(TALLOW_COVE, 3, 5);
}

static void meet_wildlife(void) {
    const u8 *wild = wild_tables[map_id];
    if (calm_steps) calm_steps--;
    if (calm_steps || !party_count || options & QUIET_GRASS) return;
    if (ground(player_x, player_y) != grass_tile || random() >= wild[0]) return;
    wild += 1 + 2 * (random() & 7);
    battle(WILD, wild[1], wild[0]);
    calm_steps = CALM_STEPS;
}

static void finish_step(void) {
    const Connection *crossed = player_y == 0xFF ? north : player_y == 2 * map_height ? south : 0;
    const Warp *warp = warp_at(player_x, player_y);
    if (crossed) arrive(crossed->map, player_x, crossed->arrival_y);
    else if (warp && listed(warp_tiles[tileset_id], ground(player_x, player_y))) go_through(warp);
    else meet_wildlife();
}

static void jump(void) {
    movement_flags = JUMPING;
    step(FACE_DOWN / 4);
    step(FACE_DOWN / 4);
    movement_flags = 0;
}

static void push(u8 way) {
    u8 x = player_x + step_x[way], y = player_y + step_y[way];
    bool turning = standing && sprites->facing != way << 2;
    sprites->facing = way << 2;
    standing = false;
    if (turning) return;
    if (walkable(x, y) && !person_at(x, y)) {
        step(way);
        finish_step();
    } else if (way == FACE_DOWN / 4 && tileset_id == 0 && ground(x, y) == LEDGE_TILE) {
        jump();
    } else if (y == 2 * map_height && warp_at(player_x, player_y)) {
        go_through(warp_at(player_x, player_y)); /* off an exit mat */
    } else if (++sprites->tick == 4) {
        sprites->tick = 0, sprites->pose = (sprites->pose + 1) & 3; /* walking on the spot */
    }
}

static void talk(void) {
    u8 way = sprites->facing >> 2, x = player_x + step_x[way], y = player_y + step_y[way];
    u8 slot = person_at(x, y), script = slot ? people[slot - 1].script : sign_at(x, y);
    if (!script || (slot && walkers[slot].pixels_left)) return;
    if (slot) sprites[slot].facing = sprites->facing ^ 4;
    open_text();
    map->scripts[script - 1]();
    close_text();
}

void explore(void) {
    status_flags = CLOCK_RUNS;
    arrive(map_id, player_x, player_y);
    return_to_map();
    for (;;) {
        u8 fresh = pressed(), pad = held, started = beat = frame;
        if (fresh & START) {
            open_text();
            start_menu();
            close_text();
        } else if (fresh & A) {
            talk();
        } else if (pad & (DOWN | UP | LEFT | RIGHT)) {
            push(pad & DOWN ? 0 : pad & UP ? 1 : pad & LEFT ? 2 : 3);
        } else {
            standing = true;
            sprites->pose = sprites->tick = 0;
        }
        if (beat != started) continue; /* a step has kept the beat itself */
        move_people();
        draw_people();
        keep_beat(2);
    }
}
