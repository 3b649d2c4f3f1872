/* Boxes, speeches and the menu cursor, at Red's positions and pace. */
#include "game.h"

#define LINE_LENGTH 17 /* leaves room for the arrow */
#define UPPER_LINE CELL(1, 14)
#define LOWER_LINE CELL(1, 16)
#define ARROW CELL(18, 16)
#define BLINK_FRAMES 32
#define NEW_PAGE '\f'

const u8 *subject, *topic;
static u8 page[160]; /* the speech being told, as tile codes */

void clear_screen(void) {
    fill(tile_map, BLANK, ROWS * COLUMNS);
}

void paint(u8 *at, u8 width, u8 height, u8 tile) {
    for (; height; height--, at += COLUMNS) fill(at, tile, width);
}

static void box_row(u8 *at, u8 width, u8 left, u8 middle, u8 right) {
    fill(at, middle, width);
    at[0] = left;
    at[width - 1] = right;
}

/* The size includes the frame. */
void box(u8 *at, u8 width, u8 height) {
    box_row(at, width, TOP_LEFT, HORIZONTAL, TOP_RIGHT);
    for (height -= 2; height; height--) box_row(at += COLUMNS, width, VERTICAL, BLANK, VERTICAL);
    box_row(at + COLUMNS, width, BOTTOM_LEFT, HORIZONTAL, BOTTOM_RIGHT);
    draw_people_around_boxes();
}

/* A new line starts two rows down, as in a menu. */
void print(u8 *at, const char *text) {
    for (u8 *next = at; *text; text++) {
        if (*text == '\n') next = at += 2 * COLUMNS;
        else *next++ = ascii_codes[*text];
    }
}

void print_name(u8 *at, const u8 *name) {
    while (*name != END_OF_TEXT) *at++ = *name++;
}

void print_number(u8 *at, u16 number, u8 width, u8 padding) {
    fill(at, padding, width);
    do {
        u16 tens = divide(number, 10);
        at[--width] = ZERO + (u8)(number - tens * 10);
        number = tens;
    } while (number && width);
}

const u8 *nth_name(const u8 *names, u8 id) {
    while (--id)
        while (*names++ != END_OF_TEXT) {}
    return names;
}

static void wait_at_arrow(void) {
    *ARROW = MORE;
    wait(3);
    for (u8 waited = 0; !(pressed() & (A | B)); waited++) {
        *ARROW = waited & BLINK_FRAMES ? BLANK : MORE;
        wait(1);
    }
    *ARROW = BLANK;
}

static void scroll_text(void) {
    for (u8 rows = 0; rows < 2; rows++) {
        copy(CELL(0, 13), CELL(0, 14), 3 * COLUMNS);
        fill(LOWER_LINE, BLANK, 18);
        wait(5);
    }
}

static void spell_out(const char *speech) {
    u8 *to = page;
    for (; *speech; speech++) {
        if (*speech == '%' || *speech == '&') {
            for (const u8 *name = *speech == '%' ? subject : topic; *name != END_OF_TEXT;) *to++ = *name++;
        } else {
            *to++ = *speech == NEW_PAGE ? NEW_PAGE : ascii_codes[*speech];
        }
    }
    *to = 0;
}

/* How many letters make the next line, breaking between words. */
static u8 line_length(const u8 *text) {
    u8 fits = 0;
    for (u8 length = 0; length <= LINE_LENGTH; length++) {
        if (text[length] <= NEW_PAGE) return length;
        if (text[length] == BLANK) fits = length;
    }
    return fits;
}

/* Type a speech and leave its last lines showing. */
void tell(const char *speech) {
    spell_out(speech);
    box(CELL(0, 12), 20, 6);
    wait(3);
    u8 *line = UPPER_LINE;
    for (const u8 *next = page;; next++) {
        u8 *at = line;
        for (u8 left = line_length(next); left; left--) {
            *at++ = *next++;
            wait(held & (A | B) ? 1 : options & FRAMES_PER_LETTER);
            pressed(); /* a press that hurries the typing does not also turn the page */
        }
        if (!*next) return;
        if (*next == NEW_PAGE) {
            wait_at_arrow();
            paint(CELL(1, 13), 18, 4, BLANK);
            wait(20);
            line = UPPER_LINE;
        } else if (line == UPPER_LINE) {
            line = LOWER_LINE;
        } else {
            wait_at_arrow();
            scroll_text();
        }
    }
}

/* A speech that ends a conversation: as in Red, its last page has no arrow. */
void say(const char *speech) {
    tell(speech);
    wait(3);
    wait_for(A | B);
}

/* A speech with more to follow. */
void prompt(const char *speech) {
    tell(speech);
    wait_at_arrow();
}

/* Run the cursor down a column of entries. Returns the one chosen, or CANCELLED. */
u8 choose(u8 x, u8 y, u8 count, u8 first, u8 style) {
    menu_x = x, menu_y = y, menu_item = first, menu_last = count - 1;
    for (;;) {
        u8 *cursor = CELL(x, y + 2 * menu_item);
        *cursor = CURSOR;
        wait(3);
        u8 button = wait_for(A | B | UP | DOWN | (style & START_CLOSES ? START : 0));
        if (button & (A | B | START)) {
            *cursor = IDLE_CURSOR;
            return button & A ? menu_item : CANCELLED;
        }
        *cursor = BLANK;
        if (button & UP) menu_item = menu_item ? menu_item - 1 : style & WRAPS ? menu_last : 0;
        else menu_item = menu_item < menu_last ? menu_item + 1 : style & WRAPS ? 0 : menu_last;
    }
}

bool yes_or_no(u8 x, u8 y) {
    copy(saved_menu, tile_map, ROWS * COLUMNS);
    box(CELL(x, y), 6, 5);
    print(CELL(x + 2, y + 1), "YES\nNO");
    bool yes = choose(x + 1, y + 1, 2, 0, 0) == 0;
    wait(15);
    copy(tile_map, saved_menu, ROWS * COLUMNS);
    draw_people_around_boxes();
    return yes;
}

bool ask(const char *question) {
    tell(question);
    return yes_or_no(14, 7);
}
