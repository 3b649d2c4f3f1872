/* Pages that fill the screen: a pal's summary, the player's card and the options. */
#include "game.h"

#define EMBLEM_TILE 0x20 /* four tiles of an empty socket, then four of the badge */

/* On these pages Red gives two of the panels' tile codes other pictures, and a RAM reader knows the pages by that. */
#define PAGE_EDGE TIP_RIGHT
#define PAGE_NUMERO BEND_LEFT

static void redefine(u8 tile, u8 looks_like) {
    load_tiles(SCENE_TILES + 16 * tile, panel_art + 16 * (looks_like - FIRST_PANEL_TILE), 1);
}

static void open_page(void) {
    hide_objects();
    clear_screen();
    wait(3);
}

static void close_page(void) {
    open_page();
    redefine(PAGE_EDGE, TIP_RIGHT);
    redefine(PAGE_NUMERO, BEND_LEFT);
}

static void show_page(void) {
    wait(3);
    wait_for(A | B);
}

static void draw_frame(u8 *top_right, u8 height, u8 width) {
    paint(top_right, 1, height, PAGE_EDGE);
    u8 *corner = top_right + height * COLUMNS;
    fill(corner - width, RULE, width);
    *corner = BEND_RIGHT;
    *(corner - width - 1) = TIP_LEFT;
}

static void draw_stats_page(const Pal *pal) {
    draw_level(CELL(14, 2), pal->level);
    draw_bar(CELL(11, 3), pal->hp.low, pal->stats.max_hp.low, END_POST);
    draw_hp(CELL(12, 4), pal->hp.low, pal->stats.max_hp.low);
    print(CELL(9, 6), pal->hp.low ? "STATUS/OK" : "STATUS/FNT");
    box(CELL(0, 8), 10, 10);
    print(CELL(1, 9), "ATTACK\nDEFENSE\nSPEED\nSPECIAL");
    for (u8 i = 0; i < 4; i++) print_number(CELL(6, 10 + 2 * i), (&pal->stats.attack)[i].low, 3, BLANK);
    draw_frame(CELL(19, 9), 8, 6);
    print(CELL(10, 9), "TYPE1/");
    print_name(CELL(11, 10), type_names[pal->types[0]]);
}

static void draw_moves_page(const Pal *pal) {
    paint(CELL(9, 2), 10, 5, BLANK);
    *CELL(19, 3) = PAGE_EDGE;
    box(CELL(0, 8), 20, 10);
    for (u8 i = 0; i < 4; i++) {
        u8 *row = CELL(0, 9 + 2 * i), move = pal->moves[i];
        if (move) {
            print_name(row + 2, nth_name(move_names, move));
            print(row + COLUMNS + 11, "PP   /");
            print_number(row + COLUMNS + 14, pal->pp[i], 2, BLANK);
            print_number(row + COLUMNS + 17, moves[move - 1].pp, 2, BLANK);
        } else {
            print(row + 2, "-");
            print(row + COLUMNS + 11, "--");
        }
    }
}

void show_summary(u8 slot) {
    const Pal *pal = party + slot;
    open_page();
    redefine(PAGE_EDGE, UPRIGHT);
    redefine(PAGE_NUMERO, NUMERO);
    *CELL(1, 7) = PAGE_NUMERO;
    draw_portrait(CELL(1, 1), pal->species, 0, true);
    draw_frame(CELL(19, 1), 6, 10);
    print_name(CELL(9, 1), party_names[slot]);
    print(CELL(2, 7), ".");
    print_number(CELL(3, 7), pal->species, 3, ZERO);
    draw_stats_page(pal);
    show_page();
    print_name(CELL(9, 1), creature_names[pal->species - 1]);
    draw_moves_page(pal);
    show_page();
    close_page();
}

static void print_money(u8 *at) {
    *at++ = COIN;
    bool begun = false;
    for (u8 place = 0; place < 6; place++) {
        u8 digit = place & 1 ? money[place >> 1] & 15 : money[place >> 1] >> 4;
        begun |= digit || place == 5;
        if (begun) *at++ = ZERO + digit;
    }
}

void show_player_card(void) {
    open_page();
    redefine(PAGE_EDGE, VERTICAL);
    box(CELL(0, 0), 20, 8);
    paint(CELL(19, 1), 1, 6, PAGE_EDGE);
    load_tiles(SCENE_TILES + 16 * EMBLEM_TILE, badge_art, 8);
    print(CELL(2, 2), "NAME/\nMONEY/\nTIME/");
    print_name(CELL(7, 2), player_name);
    print_money(CELL(8, 4));
    print_number(CELL(9, 6), play_hours, play_hours < 10 ? 1 : 3, BLANK);
    u8 *colon = CELL(play_hours < 10 ? 10 : 12, 6);
    print(colon, ":");
    print_number(colon + 1, play_minutes, 2, ZERO);
    print(CELL(7, 9), "BADGES");
    for (u8 place = 0; place < 8; place++) {
        u8 *at = CELL(3 + 4 * (place & 3), place < 4 ? 12 : 15), tile = EMBLEM_TILE + (badges >> place & 1 ? 4 : 0);
        at[0] = tile, at[1] = tile + 1, at[COLUMNS] = tile + 2, at[COLUMNS + 1] = tile + 3;
    }
    show_page();
    close_page();
}

static u8 *option_mark(u8 row) {
    static const u8 speed_columns[] = {1, 7, 14};
    if (row == 0) return CELL(speed_columns[(options & FRAMES_PER_LETTER) >> 1], 3);
    if (row == 1) return CELL(options & QUICK_BATTLES ? 10 : 1, 8);
    if (row == 2) return CELL(options & QUIET_GRASS ? 10 : 1, 13);
    return CELL(1, 16);
}

static void change_option(u8 row, u8 button) {
    u8 speed = options & FRAMES_PER_LETTER;
    if (row == 0 && button & LEFT && speed > 1) options -= 2;
    if (row == 0 && button & RIGHT && speed < 5) options += 2;
    if (row == 1) options ^= QUICK_BATTLES;
    if (row == 2) options ^= QUIET_GRASS;
}

void options_menu(void) {
    open_page();
    for (u8 top = 0; top <= 10; top += 5) box(CELL(0, top), 20, 5);
    print(CELL(1, 1), "TEXT SPEED\n FAST  MEDIUM SLOW");
    print(CELL(1, 6), "BATTLE ANIMATION\n ON       OFF");
    print(CELL(1, 11), "TALL GRASS\n BUSY     QUIET");
    print(CELL(2, 16), "CANCEL");
    for (u8 row = 0;;) {
        for (u8 other = 0; other < 4; other++) *option_mark(other) = other == row ? CURSOR : IDLE_CURSOR;
        wait(3);
        u8 button = wait_for(0xFF);
        if (button & (B | START) || (button & A && row == 3)) return;
        *option_mark(row) = BLANK;
        if (button & (LEFT | RIGHT)) change_option(row, button);
        else if (button & (UP | DOWN)) row = (row + (button & UP ? 3 : 1)) & 3;
    }
}
