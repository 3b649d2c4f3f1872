/* The hardware: frames, buttons, video memory and the battery. Also the arithmetic that the processor lacks. */
#include "game.h"

#define REGISTER(address) (*(volatile u8 *)(address))
#define PAD REGISTER(0xFF00)
#define DIVIDER REGISTER(0xFF04)
#define LCD REGISTER(0xFF40)
#define SCANLINE REGISTER(0xFF44)
#define BACKGROUND_PALETTE REGISTER(0xFF47)
#define SPRITE_PALETTE REGISTER(0xFF48)
#define WINDOW_Y REGISTER(0xFF4A)
#define WINDOW_X REGISTER(0xFF4B)
#define INTERRUPTS REGISTER(0xFFFF)
#define BATTERY_GATE REGISTER(0x0000)
#define BATTERY_BANK REGISTER(0x4000)

#define LCD_ON 0xE3 /* with the window at WINDOW, the background at BACKGROUND, and sprites */
#define WINDOW ((u8 *)0x9C00)
#define BATTERY ((u8 *)0xA000)
#define SAVE_VERSION 1

volatile u8 held, scroll_x, scroll_y;
volatile u16 frame;
bool bottom_third_only;
u8 *third_from, *third_to;
static u8 third, already_held, fade;
static u16 luck;

static void choose_third(void) {
    static const u16 cells[] = {0, 6 * COLUMNS, 12 * COLUMNS}, window_cells[] = {0, 6 * 32, 12 * 32};
    third = bottom_third_only ? 2 : third == 2 ? 0 : third + 1;
    third_from = tile_map + cells[third];
    third_to = WINDOW + window_cells[third];
}

static u8 read_pad_half(u8 selector) {
    PAD = selector;
    for (u8 settling = 0; settling < 3; settling++) PAD;
    return ~PAD & 0x0F;
}

static void count_play_time(void) {
    if (++play_frames < 60) return;
    play_frames = 0;
    if (++play_seconds < 60) return;
    play_seconds = 0;
    if (++play_minutes < 60) return;
    play_minutes = 0;
    play_hours++;
}

void after_vblank(void) {
    u8 directions = read_pad_half(0x20);
    held = directions << 4 | read_pad_half(0x10);
    PAD = 0x30;
    frame++;
    choose_third();
    if (status_flags & CLOCK_RUNS) count_play_time();
}

void start_console(void) {
    while (SCANLINE != 144) {} /* switching off at any other time can harm a real screen */
    LCD = 0;
    fill(SPRITE_TILES, 0, 0x2000);
    set_fade(WHITE);
    WINDOW_X = 7;
    choose_third();
    LCD = LCD_ON;
    INTERRUPTS = 1;
    __asm__("ei");
}

void wait(u8 frames) {
    while (frames--) {
        u8 before = frame;
        while ((u8)frame == before) __asm__("halt");
    }
}

/* The buttons that have gone down since the last time of asking. */
u8 pressed(void) {
    u8 now = held, fresh = now & ~already_held;
    already_held = now;
    return fresh;
}

u8 wait_for(u8 buttons) {
    for (;;) {
        u8 fresh = pressed() & buttons;
        if (fresh) return fresh;
        wait(1);
    }
}

/* As in Red, luck depends on when the buttons were pressed. */
u8 random(void) {
    luck += (luck << 2) + frame + DIVIDER;
    return luck >> 8 ^ luck;
}

u16 times(u16 a, u8 b) {
    u16 product = 0;
    for (; b; b >>= 1, a <<= 1)
        if (b & 1) product += a;
    return product;
}

u16 divide(u16 a, u8 b) {
    u16 remainder = 0;
    for (u8 bit = 0; bit < 16; bit++) {
        remainder <<= 1;
        if (a & 0x8000) remainder++;
        a <<= 1;
        if (remainder >= b) remainder -= b, a++;
    }
    return a;
}

void fill(void *to, u8 value, u16 count) {
    *(u8 *)to = value;
    copy((u8 *)to + 1, to, count - 1);
}

void load_tiles(u8 *to, const u8 *from, u8 count) {
    for (u16 left = count * 16; left; left--) poke_video(to++, *from++);
}

/* Glyphs are stored with one bit for each pixel. */
void load_glyphs(u8 *to, const u8 *from, u8 count) {
    for (u16 left = count * 8; left; left--) {
        poke_video(to++, *from);
        poke_video(to++, *from++);
    }
}

void set_fade(u8 level) {
    static const u8 background[] = {0xFF, 0xFE, 0xF9, 0xE4, 0x90, 0x40, 0x00};
    static const u8 sprite[] = {0xFF, 0xFE, 0xE4, 0xD0, 0x80, 0x40, 0x00};
    fade = level;
    BACKGROUND_PALETTE = background[level];
    SPRITE_PALETTE = sprite[level];
}

void fade_to(u8 level) {
    wait(1);
    while (fade != level) {
        set_fade(fade < level ? fade + 1 : fade - 1);
        if (fade != NORMAL) wait(8);
    }
}

/* The tile map is always copied to the window, which covers the scrolling map while it is shown. */
void show_tile_map(bool shown) {
    wait(3);
    WINDOW_Y = shown ? 0 : 144;
}

void hide_objects(void) {
    sprites_enabled = 0xFF;
    fill(objects, 0, 40 * sizeof(Object));
}

static u8 checksum(const u8 *data) {
    u8 sum = 0;
    for (u16 left = SAVED_BYTES; left; left--) sum += *data++;
    return ~sum;
}

static void open_battery(void) {
    BATTERY_GATE = 0x0A;
    BATTERY_BANK = 1;
}

void save_game(void) {
    open_battery();
    BATTERY[0] = SAVE_VERSION;
    status_flags = 0; /* so that the clock waits for CONTINUE */
    copy(BATTERY + 2, SAVED_START, SAVED_BYTES);
    status_flags = CLOCK_RUNS;
    BATTERY[1] = checksum(BATTERY + 2);
    BATTERY_GATE = 0;
}

bool load_game(void) {
    open_battery();
    bool sound = BATTERY[0] == SAVE_VERSION && BATTERY[1] == checksum(BATTERY + 2);
    if (sound) copy(SAVED_START, BATTERY + 2, SAVED_BYTES);
    BATTERY_GATE = 0;
    return sound;
}
