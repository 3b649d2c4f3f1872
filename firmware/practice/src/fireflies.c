/* A real-time game with a font of its own. Hold left or right to move the net, and tap A under the firefly. */
#include "game.h"

#define ROUND_SECONDS 30
#define GLOW_FRAMES 100
#define DARK_FRAMES 20
#define LETTERS 0x80
#define DIGITS (LETTERS + 26)
#define NIGHT SHADE3
#define MESSAGE CELL(5, 4)

static const u8 columns[] = {3, 9, 15};
static u8 score, perch;

static void write(u8 *at, const char *text) {
    for (; *text; text++) *at++ = *text == ' ' ? NIGHT : LETTERS + *text - 'A';
}

static void write_number(u8 *at, u8 number, u8 width) {
    u8 digits[3];
    print_number(digits, number, width, ZERO);
    for (u8 i = 0; i < width; i++) at[i] = digits[i] - ZERO + DIGITS;
}

static void draw_firefly(bool glowing) {
    u8 *at = CELL(columns[perch], 7);
    if (glowing) at[0] = FIREFLY, at[1] = FIREFLY + 1, at[COLUMNS] = FIREFLY + 2, at[COLUMNS + 1] = FIREFLY + 3;
    else paint(at, 2, 2, NIGHT);
}

static u8 move_net(void) {
    u8 place = held & LEFT ? 0 : held & RIGHT ? 2 : 1;
    for (u8 i = 0; i < 3; i++) fill(CELL(columns[i], 10), i == place ? NET : NIGHT, 2);
    return place;
}

static void play_round(void) {
    u8 seconds = ROUND_SECONDS, ticks = 0, glow = 0, dark = DARK_FRAMES;
    write_number(CELL(7, 1), score = 0, 3);
    write_number(CELL(17, 1), seconds, 2);
    write(MESSAGE, "          ");
    while (seconds) {
        u8 net = move_net();
        bool swung = pressed() & A;
        if (glow) {
            if (swung && net == perch) write_number(CELL(7, 1), ++score, 3);
            glow = swung ? 0 : glow - 1; /* a miss scares it off */
            if (!glow) draw_firefly(false), dark = DARK_FRAMES;
        } else if (!--dark) {
            perch = times(random(), 3) >> 8, glow = GLOW_FRAMES;
            draw_firefly(true);
        }
        if (++ticks == 60) ticks = 0, write_number(CELL(17, 1), --seconds, 2);
        wait(1);
    }
    draw_firefly(false);
    write(MESSAGE, "ROUND OVER");
}

void fireflies(void) {
    set_fade(BLACK);
    load_tiles(SCENE_TILES, extra_art, EXTRAS);
    load_glyphs(FONT_TILES, firefly_font_art, 36);
    fill(tile_map, NIGHT, ROWS * COLUMNS);
    write(CELL(1, 1), "SCORE      TIME");
    write_number(CELL(7, 1), 0, 3);
    write_number(CELL(17, 1), ROUND_SECONDS, 2);
    write(MESSAGE, "PUSH START");
    paint(CELL(0, 13), COLUMNS, 2, STEM);
    for (u8 digit = 0; digit < 10; digit++) *CELL(5 + digit, 16) = DIGITS + digit; /* to teach the font from */
    wait(3);
    set_fade(NORMAL);
    while (wait_for(START | B) & START) play_round();
}
