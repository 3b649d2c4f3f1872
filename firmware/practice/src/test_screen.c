/* A picture for checking a rig: known shades and patterns, a frame counter, and the buttons held. */
#include "game.h"

#define DIGITS CELL(14, 13)
#define BITS CELL(2, 15)
#define WAY_OUT (A | B | START) /* three, so that testing one button beside a stuck one does not leave */

static const struct {
    u8 *at;
    const char *word;
} labels[] = {
    {CELL(1, 14), "A"},     {CELL(3, 14), "B"},    {CELL(5, 14), "SELECT"}, {CELL(12, 14), "START"},
    {CELL(1, 16), "RIGHT"}, {CELL(7, 16), "LEFT"}, {CELL(12, 16), "UP"},    {CELL(15, 16), "DOWN"},
};

static void draw_pattern(void) {
    fill(tile_map, CHECKS4, ROWS * COLUMNS);
    paint(CELL(1, 1), 18, 10, BLANK);
    for (u8 i = 0; i < 4; i++) {
        paint(CELL(2 + 4 * i, 2), 4, 4, SHADE0 + i);
        paint(CELL(2 + 4 * i, 6), 4, 4, CHECKS1 + i);
    }
    box(CELL(0, 12), 20, 6);
    print(CELL(1, 13), "TEST CARD");
}

static void draw_buttons(u8 buttons) {
    fill(CELL(1, 14), BLANK, 18);
    fill(CELL(1, 16), BLANK, 18);
    for (u8 i = 0; buttons; i++, buttons >>= 1)
        if (buttons & 1) print(labels[i].at, labels[i].word);
}

/* Without dividing, which would not fit in a frame. */
static void count_up(u8 *digit) {
    while (*digit == ZERO + 9) *digit-- = ZERO;
    ++*digit;
}

void test_screen(void) {
    load_tiles(SCENE_TILES, extra_art, EXTRAS);
    draw_pattern();
    wait(3);
    bottom_third_only = true;
    for (u16 count = 0; (held & WAY_OUT) != WAY_OUT; count++) {
        u8 *cell = BITS;
        for (u16 bit = 0x8000; bit; bit >>= 1) *cell++ = count & bit ? SHADE3 : SHADE0;
        if (count) count_up(DIGITS + 4);
        else fill(DIGITS, ZERO, 5);
        draw_buttons(held);
        wait(1);
    }
    bottom_third_only = false;
    pressed();
}
