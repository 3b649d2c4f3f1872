/* Reading the current map and drawing it. A square is 2×2 tiles, and a block is 2×2 squares. */
#include "game.h"

#define HAS_NORTH 8
#define HAS_SOUTH 4
#define PLAYER_SQUARE 4 /* the player's row and column in the view */

const MapHeader *map;
const Connection *north, *south;
const Person *people;
static const Tileset *tileset;
static const Sign *signs;
static u8 border, sign_count;

/* The rows of blocks from three above the map to three below it; null where there is only border. */
#define MARGIN 3
static const u8 *block_rows[16 + 2 * MARGIN];

static void find_block_rows(void) {
    for (i8 y = -MARGIN; y < (i8)(map_height + MARGIN); y++) {
        const u8 *row = 0;
        if (y < 0) {
            if (north) row = north->blocks + times(map_width, map_headers[north->map]->height + y);
        } else if (y >= (i8)map_height) {
            if (south) row = south->blocks + times(map_width, y - map_height);
        } else {
            row = map->blocks + times(map_width, y);
        }
        block_rows[y + MARGIN] = row;
    }
}

void select_map(u8 id) {
    map = map_headers[map_id = id];
    tileset = &tilesets[tileset_id = map->tileset];
    map_height = map->height, map_width = map->width, grass_tile = tileset->grass;
    const Connection *next = (const Connection *)(map + 1);
    north = map->sides & HAS_NORTH ? next++ : 0;
    south = map->sides & HAS_SOUTH ? next++ : 0;
    const u8 *data = *(const u8 *const *)next;
    border = data[0];
    warp_count = data[1];
    copy(warps, data + 2, warp_count * sizeof(Warp));
    data += 2 + warp_count * sizeof(Warp);
    sign_count = data[0], signs = (const Sign *)(data + 1);
    data = (const u8 *)(signs + sign_count);
    people_count = data[0], people = (const Person *)(data + 1);
    find_block_rows();
}

/* A square's upper left tile, within its block of 4×4. */
static const u8 *square(i8 x, i8 y) {
    const u8 *row = block_rows[(u8)(y + 2 * MARGIN) >> 1];
    u8 column = (u8)x >> 1;
    const u8 *tile = tileset->blocks + 16 * (row && column < map_width ? row[column] : border);
    if (y & 1) tile += 8;
    return x & 1 ? tile + 2 : tile;
}

/* The lower left tile says what kind of ground a square is. */
u8 ground(i8 x, i8 y) {
    return square(x, y)[4];
}

bool listed(const u8 *list, u8 tile) {
    for (; *list != END_OF_LIST; list++)
        if (*list == tile) return true;
    return false;
}

bool walkable(i8 x, i8 y) {
    return listed(tileset->walkable, ground(x, y));
}

const Warp *warp_at(u8 x, u8 y) {
    for (const Warp *warp = warps; warp < warps + warp_count; warp++)
        if (warp->x == x && warp->y == y) return warp;
    return 0;
}

/* The number of its script, or 0. */
u8 sign_at(u8 x, u8 y) {
    for (const Sign *sign = signs; sign < signs + sign_count; sign++)
        if (sign->x == x && sign->y == y) return sign->script;
    return 0;
}

/* Draw a square to the scrolling background. It may lie just outside the view. */
static void draw_background(i8 column, i8 row) {
    const u8 *tile = square(player_x + column - PLAYER_SQUARE, player_y + row - PLAYER_SQUARE);
    u8 left = scroll_x + (column << 4), top = scroll_y + (row << 4);
    u8 *to = BACKGROUND + ((u16)top << 2) + (left >> 3);
    poke_video(to, tile[0]);
    poke_video(to + 1, tile[1]);
    poke_video(to + 32, tile[4]);
    poke_video(to + 33, tile[5]);
}

static void draw_cells(u8 *to, i8 x, i8 y) {
    const u8 *tile = square(x, y);
    to[0] = tile[0], to[1] = tile[1], to[COLUMNS] = tile[4], to[COLUMNS + 1] = tile[5];
}

void draw_map(void) {
    for (u8 row = 0; row < ROWS / 2; row++) {
        for (u8 column = 0; column < COLUMNS / 2; column++) {
            draw_background(column, row);
            draw_cells(CELL(2 * column, 2 * row), player_x + column - PLAYER_SQUARE, player_y + row - PLAYER_SQUARE);
        }
    }
}

/* As a step begins, draw the edge that will scroll in. As in Red, the tile map jumps ahead to where the step ends. */
void draw_next_view(i8 dx, i8 dy) {
    u8 moved = dx ? 2 : 2 * COLUMNS;
    if (dx + dy > 0) {
        copy(tile_map, tile_map + moved, ROWS * COLUMNS - moved);
    } else {
        copy(saved_menu, tile_map, ROWS * COLUMNS);
        copy(tile_map + moved, saved_menu, ROWS * COLUMNS - moved);
    }
    u8 column = dx > 0 ? COLUMNS / 2 - 1 : 0, row = dy > 0 ? ROWS / 2 - 1 : 0;
    u8 *cells = CELL(2 * column, 2 * row);
    while (column < COLUMNS / 2 && row < ROWS / 2) {
        draw_background(column + dx, row + dy);
        draw_cells(cells, player_x + dx + column - PLAYER_SQUARE, player_y + dy + row - PLAYER_SQUARE);
        if (dx) row++, cells += 2 * COLUMNS;
        else column++, cells += 2;
    }
}
