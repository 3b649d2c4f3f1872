/* Power-on, the title and the main menu. */
#include "game.h"

#define MEDIUM_TEXT 3
#define LONG_PRESS_FRAMES 120
enum MainEntry { CONTINUE, NEW_GAME, OPTION };

/* Holding any button counts as SELECT, so that the test card can be reached with a wire dead or swapped. */
static u8 title_button(void) {
    for (;;) {
        u8 button = wait_for(0xFF);
        for (u8 frames = 0; held & button; frames++) {
            if (frames == LONG_PRESS_FRAMES) return SELECT;
            wait(1);
        }
        if (button & (A | START | SELECT | RIGHT)) return button;
    }
}

static void title(void) {
    for (;;) {
        set_fade(WHITE);
        clear_screen();
        load_glyphs(FONT_TILES, font_art, 128);
        load_tiles(FONT_TILES, logo_art, 32); /* over the capitals, at Red's place */
        for (u8 tile = 0; tile < 32; tile++) *CELL(2 + (tile & 15), 1 + (tile >> 4)) = 0x80 + tile;
        draw_portrait(CELL(7, 4), WICKIT, 0, false);
        print(CELL(2, 12), "start  story\nright  fireflies\nselect test card");
        show_tile_map(true);
        set_fade(NORMAL);
        u8 button = title_button();
        clear_screen();
        wait(3);
        load_glyphs(FONT_TILES, font_art, 32);
        if (button & SELECT) test_screen();
        else if (button & RIGHT) fireflies();
        else return;
    }
}

static void new_game(void) {
    static const u8 name[] = {0x8F, 0x88, 0x8F, END_OF_TEXT}; /* PIP */
    u8 chosen = options;
    fill(SAVED_START, 0, SAVED_BYTES);
    options = chosen;
    copy(player_name, name, sizeof name);
    player_id = random() << 8 | random();
    party_species[0] = bag->item = END_OF_LIST;
    money[1] = 0x01, money[2] = 0x20;
    map_id = COTTAGE, player_x = 2, player_y = 4;
}

/* False if the player backs out to the title. */
static bool main_menu(bool saved) {
    for (;;) {
        clear_screen();
        box(CELL(0, 0), 15, saved ? 8 : 6);
        print(CELL(2, 2), saved ? "CONTINUE\nNEW GAME\nOPTION" : "NEW GAME\nOPTION");
        u8 entry = choose(1, 2, saved ? 3 : 2, 0, 0);
        if (entry == CANCELLED) return false;
        if (!saved) entry++;
        if (entry == OPTION) {
            options_menu();
        } else if (entry == NEW_GAME) {
            new_game();
            return true;
        } else {
            draw_progress(7);
            wait(30);
            if (wait_for(A | B) & A) return true;
        }
    }
}

void main(void) {
    start_console();
    load_tiles(SCENE_TILES + 16 * FIRST_PANEL_TILE, panel_art, 32);
    options = MEDIUM_TEXT;
    do title();
    while (!main_menu(load_game()));
    fade_to(WHITE);
    clear_screen();
    load_sprite_tiles();
    explore();
}
