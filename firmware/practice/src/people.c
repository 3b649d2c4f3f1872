/* The player's and other people's sprites: where they stand, how they wander, and how they are drawn. */
#include "game.h"

#define PLAYER_X 64
#define PLAYER_Y 60 /* sprites stand 4 pixels above their square */
#define OFF_SCREEN 0xFF
#define WANDERS 0xFE
#define FIRST_FACING 0xD0
#define SHEETS 5
#define TILES_EACH 24
#define SHADOW_TILE 0x7C
#define MIRRORED 0x20
#define BEHIND_GRASS 0x80
enum Status { READY = 1, RESTING, MOVING };

const i8 step_x[4] = {0, 0, -1, 1}, step_y[4] = {1, -1, 0, 0};
u8 jump_height;
static Object *next_object;

static u8 sheet_of(u8 picture) {
    return picture == PARCEL ? SHEETS - 1 : picture - 1;
}

void load_sprite_tiles(void) {
    for (u8 sheet = 0; sheet < SHEETS; sheet++)
        load_tiles(SPRITE_TILES + 16 * TILES_EACH * sheet, sprite_sheets[sheet].art, TILES_EACH);
    load_tiles(SPRITE_TILES + 16 * SHADOW_TILE, shadow_art, 4);
}

void place_people(void) {
    fill(sprites + 1, 0, 15 * sizeof(Sprite));
    fill(walkers + 1, 0, 15 * sizeof(Walker));
    sprites->picture = PLAYER, sprites->x = PLAYER_X, sprites->y = PLAYER_Y;
    for (u8 slot = 1; slot <= people_count; slot++) {
        const Person *person = people + slot - 1;
        Sprite *sprite = sprites + slot;
        Walker *walker = walkers + slot;
        sprite->image = OFF_SCREEN;
        if (person->picture == PARCEL && parcel_taken) continue;
        sprite->picture = person->picture, sprite->status = READY;
        if ((person->facing & ~3) == FIRST_FACING) sprite->facing = (person->facing & 3) << 2;
        walker->x = person->x, walker->y = person->y, walker->habit = person->habit;
        sprite->x = (person->x - player_x) << 4;
        sprite->y = ((person->y - player_y) << 4) - 4;
    }
}

/* The slot of whoever is on a square or stepping onto it, or 0. */
u8 person_at(u8 x, u8 y) {
    x += 4, y += 4;
    for (u8 slot = people_count; slot; slot--)
        if (sprites[slot].picture && walkers[slot].x == x && walkers[slot].y == y) return slot;
    return 0;
}

static void set_off(Sprite *sprite, Walker *walker) {
    u8 way = random() & 3, x = walker->x - 4 + step_x[way], y = walker->y - 4 + step_y[way];
    sprite->facing = way << 2;
    walker->delay = 32 + (random() & 63);
    const Person *home = people + (walker - walkers) - 1;
    bool near_home = (u8)(x + 4 - home->x + 1) <= 2 && (u8)(y + 4 - home->y + 1) <= 2;
    if (!near_home || !walkable(x, y) || person_at(x, y) || (x == player_x && y == player_y)) return;
    walker->x = x + 4, walker->y = y + 4, walker->pixels_left = 16;
    sprite->dx = step_x[way], sprite->dy = step_y[way], sprite->status = MOVING;
}

/* Called every second frame. People walk at half the player's speed, and set off only while the player stands. */
void move_people(void) {
    for (u8 slot = people_count; slot; slot--) {
        Sprite *sprite = sprites + slot;
        Walker *walker = walkers + slot;
        if (walker->pixels_left) {
            sprite->x += sprite->dx, sprite->y += sprite->dy;
            sprite->pose = (u8)-(--walker->pixels_left) >> 2 & 3;
            if (!walker->pixels_left) sprite->dx = sprite->dy = 0, sprite->status = RESTING;
        } else if (walker->delay) {
            walker->delay--;
        } else if (walker->habit == WANDERS && !walk_counter && sprite->image != OFF_SCREEN) {
            set_off(sprite, walker);
        }
    }
}

void shift_people(i8 dx, i8 dy) {
    for (u8 slot = people_count; slot; slot--) sprites[slot].x += dx, sprites[slot].y += dy;
}

static void draw_figure(u8 x, u8 y, u8 tile, u8 flags, u8 feet_flags) {
    u8 left = x + 8, right = x + 16;
    if (flags & MIRRORED) left = right, right = x + 8;
    u8 *to = (u8 *)next_object;
    y += 16;
    *to++ = y, *to++ = left, *to++ = tile++, *to++ = flags;
    *to++ = y, *to++ = right, *to++ = tile++, *to++ = flags;
    y += 8, flags |= feet_flags;
    *to++ = y, *to++ = left, *to++ = tile++, *to++ = flags;
    *to++ = y, *to++ = right, *to++ = tile, *to++ = flags;
    next_object = (Object *)to;
}

static void draw_person(Sprite *sprite, u8 y, u8 feet_flags) {
    u8 facing = sprite->picture == PARCEL ? FACE_DOWN : sprite->facing, pose = sprite->pose;
    u8 sheet = sheet_of(sprite->picture);
    u8 tile = sheet * TILES_EACH + (facing == FACE_RIGHT ? FACE_LEFT : facing) + (pose & 1 ? 12 : 0);
    bool mirrored = facing == FACE_RIGHT || (facing <= FACE_UP && pose == 3);
    sprite->image = sheet << 4 | facing | pose;
    draw_figure(sprite->x, y, tile, mirrored ? MIRRORED : 0, feet_flags);
}

static bool under_box(const Sprite *sprite) {
    if (!font_loaded) return false;
    const u8 *cell = CELL(sprite->x >> 3, (u8)(sprite->y + 4) >> 3 & ~1);
    return cell[0] >= BAR_OPEN || cell[1] >= BAR_OPEN || cell[COLUMNS] >= BAR_OPEN || cell[COLUMNS + 1] >= BAR_OPEN;
}

static bool in_view(const Walker *walker) {
    return (u8)(walker->x - player_x) < COLUMNS / 2 && (u8)(walker->y - player_y) < ROWS / 2;
}

void draw_people(void) {
    next_object = objects;
    walkers->in_grass = *CELL(8, 9) == grass_tile ? BEHIND_GRASS : 0;
    if (under_box(sprites)) sprites->image = OFF_SCREEN;
    else draw_person(sprites, PLAYER_Y - jump_height, walkers->in_grass);
    if (movement_flags & JUMPING) draw_figure(PLAYER_X, PLAYER_Y, SHADOW_TILE, 0, 0);
    for (u8 slot = people_count; slot; slot--) {
        Sprite *sprite = sprites + slot;
        if (sprite->picture && in_view(walkers + slot) && !under_box(sprite)) draw_person(sprite, sprite->y, 0);
        else sprite->image = OFF_SCREEN;
    }
    for (Object *spare = next_object; spare < objects + 16; spare++) spare->y = 0;
}

/* Sprites would show through a box, so those under one are hidden. */
void draw_people_around_boxes(void) {
    if (sprites_enabled == 1) draw_people();
}
