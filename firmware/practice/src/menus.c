/* The start menu and what it leads to. */
#include "game.h"

#define TEA_HP 20
enum StartEntry { PALS, ITEM, CARD, SAVE, OPTION, EXIT, START_ENTRIES };

static u8 start_entry, party_entry;

static void draw_party(const char *question) {
    hide_objects();
    clear_screen();
    for (u8 slot = 0; slot < party_count; slot++) {
        const Pal *pal = party + slot;
        u8 *row = CELL(0, 2 * slot);
        print_name(row + 3, party_names[slot]);
        draw_level(row + 13, pal->level);
        if (!pal->hp.low) print(row + 17, "FNT");
        draw_bar(row + COLUMNS + 4, pal->hp.low, pal->stats.max_hp.low, BAR_END);
        draw_hp(row + COLUMNS + 13, pal->hp.low, pal->stats.max_hp.low);
    }
    box(CELL(0, 12), 20, 6);
    print(CELL(1, 14), question);
}

u8 choose_pal(const char *question) {
    draw_party(question);
    u8 slot = choose(0, 1, party_count, party_entry < party_count ? party_entry : 0, WRAPS);
    party_entry = menu_item;
    return slot;
}

static void swap(void *first, void *second, u8 count) {
    copy(saved_menu, first, count);
    copy(first, second, count);
    copy(second, saved_menu, count);
}

static void reorder(u8 slot) {
    u8 other = choose_pal("Swap places\nwith whom?");
    if (other == CANCELLED) return;
    swap(party + slot, party + other, sizeof(Pal));
    swap(party_names[slot], party_names[other], NAME_BYTES);
    swap(party_species + slot, party_species + other, 1);
}

static void party_menu(void) {
    for (u8 slot; (slot = choose_pal("Pick a pal.")) != CANCELLED;) {
        box(CELL(11, 11), 9, 7);
        print(CELL(13, 12), "STATS\nSWITCH\nCANCEL");
        u8 entry = choose(12, 12, 3, 0, 0);
        if (entry == 0) show_summary(slot);
        if (entry == 1) reorder(slot);
        if (entry == 2) return;
    }
}

/* There are only two kinds of item, so the list never scrolls. */
u8 choose_item(void) {
    box(CELL(4, 2), 16, 11);
    u8 *row = CELL(6, 4);
    for (u8 slot = 0; slot < bag_count; slot++, row += 2 * COLUMNS) {
        print_name(row, nth_name(item_names, bag[slot].item));
        row[COLUMNS + 8] = TIMES;
        print_number(row + COLUMNS + 9, bag[slot].count, 2, BLANK);
    }
    print(row, "CANCEL");
    u8 slot = choose(5, 4, bag_count + 1, 0, 0);
    return slot < bag_count ? slot : CANCELLED;
}

bool serve_tea(u8 bag_slot) {
    u8 slot = choose_pal("Who gets\nthe tea?");
    if (slot == CANCELLED) return false;
    Pal *pal = party + slot;
    u8 missing = pal->stats.max_hp.low - pal->hp.low;
    subject = party_names[slot];
    if (!missing || !pal->hp.low) {
        prompt("% is not thirsty.");
        return false;
    }
    pal->hp.low += missing < TEA_HP ? missing : TEA_HP;
    use_up(bag_slot);
    draw_party("");
    prompt("% feels much better!");
    return true;
}

static void draw_start_menu(void) {
    box(CELL(10, 0), 10, 14);
    print(CELL(12, 2), "PALS\nITEM\n\nSAVE\nOPTION\nEXIT");
    print_name(CELL(12, 6), player_name);
}

static void restore_map(void) {
    return_to_map();
    open_text();
}

/* True if the bag should stay open. */
static bool bag_menu(void) {
    u8 slot = choose_item();
    if (slot == CANCELLED) return false;
    box(CELL(13, 10), 7, 5);
    print(CELL(15, 11), "USE\nTOSS");
    u8 entry = choose(14, 11, 2, 0, 0);
    subject = nth_name(item_names, bag[slot].item);
    if (entry == 0 && bag[slot].item == PLUM_TEA && party_count) {
        serve_tea(slot);
        restore_map();
    } else if (entry == 0) {
        prompt("Better keep it for later.");
    } else if (entry == 1 && ask("Throw away one %?")) {
        use_up(slot);
    }
    copy(tile_map, saved_screen, ROWS * COLUMNS);
    draw_start_menu();
    return true;
}

void draw_progress(u8 y) {
    u8 *row = CELL(0, y);
    box(row + 4, 16, 10);
    print(row + 2 * COLUMNS + 5, "PLAYER\nBADGES\nPALS\nTIME");
    print_name(row + 2 * COLUMNS + 12, player_name);
    print_number(row + 4 * COLUMNS + 17, badges, 2, BLANK);
    print_number(row + 6 * COLUMNS + 16, party_count, 3, BLANK);
    print_number(row + 8 * COLUMNS + 13, play_hours, 3, BLANK);
    print(row + 8 * COLUMNS + 16, ":");
    print_number(row + 8 * COLUMNS + 17, play_minutes, 2, ZERO);
}

static void save_menu(void) {
    draw_progress(0);
    wait(30);
    tell("Write all this in your diary?");
    if (!yes_or_no(0, 7)) return;
    save_game();
    subject = player_name;
    tell("% saved the game.");
    wait(60);
}

void start_menu(void) {
    copy(saved_screen, tile_map, ROWS * COLUMNS);
    for (;;) {
        copy(tile_map, saved_screen, ROWS * COLUMNS);
        draw_start_menu();
        u8 entry = choose(11, 2, START_ENTRIES, start_entry, WRAPS | START_CLOSES);
        start_entry = menu_item;
        switch (entry) {
        case PALS: if (party_count) party_menu(); break;
        case ITEM: while (bag_menu()) {} break;
        case CARD: show_player_card(); break;
        case OPTION: options_menu(); break;
        case SAVE: save_menu(); return;
        default: return;
        }
        if (sprites_enabled != 1) restore_map();
    }
}
