/* Pals and the bag, and the pieces of screen that show a creature. */
#include "game.h"

#define GENE 8 /* every creature is exactly average */
#define BAR_CELLS 6
#define PORTRAIT_TILES 6

void work_out_stats(Pal *pal) {
    const u8 *base = base_stats[pal->species - 1].stats;
    Number *stat = &pal->stats.max_hp;
    for (u8 i = 0; i < 5; i++) stat[i].low = divide(times(2 * (base[i] + GENE), pal->level), 100) + 5;
    stat[0].low += pal->level + 5;
}

static void heal(Pal *pal) {
    pal->hp.low = pal->stats.max_hp.low;
    for (u8 i = 0; i < 4; i++) pal->pp[i] = pal->moves[i] ? moves[pal->moves[i] - 1].pp : 0;
}

void make_pal(Pal *pal, u8 species, u8 level) {
    const BaseStats *base = &base_stats[species - 1];
    fill(pal, 0, sizeof(Pal));
    pal->species = species, pal->level = level;
    pal->genes[0] = pal->genes[1] = GENE * 0x11u;
    copy(pal->types, base->types, 3);
    copy(pal->moves, base->moves, 4);
    work_out_stats(pal);
    heal(pal);
}

void name_creature(u8 *to, u8 species) {
    copy(to, creature_names[species - 1], NAME_BYTES - 1);
    to[NAME_BYTES - 1] = END_OF_TEXT;
}

void add_pal(u8 species, u8 level) {
    make_pal(party + party_count, species, level);
    name_creature(party_names[party_count], species);
    party_species[party_count] = species;
    party_species[party_count + 1] = END_OF_LIST;
    party_count++;
}

void heal_party(void) {
    for (u8 slot = 0; slot < party_count; slot++) heal(party + slot);
}

u8 first_awake(void) {
    for (u8 slot = 0; slot < party_count; slot++)
        if (party[slot].hp.low) return slot;
    return CANCELLED;
}

void add_item(u8 item, u8 count) {
    Slot *slot = bag;
    while (slot->item != item && slot->item != END_OF_LIST) slot++;
    if (slot->item == END_OF_LIST) slot->item = item, slot->count = 0, slot[1].item = END_OF_LIST, bag_count++;
    slot->count += count;
}

void use_up(u8 slot) {
    if (--bag[slot].count) return;
    copy(bag + slot, bag + slot + 1, sizeof(Slot) * (bag_count - slot));
    bag_count--;
}

void draw_level(u8 *at, u8 level) {
    *at = LEVEL;
    print_number(at + 1, level, level < 10 ? 1 : 2, BLANK);
}

void draw_bar(u8 *at, u8 hp, u8 max_hp, u8 end) {
    u8 pixels = divide(times(hp, 8 * BAR_CELLS), max_hp);
    if (hp && !pixels) pixels = 1;
    *at++ = HP, *at++ = BAR_OPEN;
    for (u8 cell = 0; cell < BAR_CELLS; cell++) {
        u8 filled = pixels < 8 ? pixels : 8;
        *at++ = BAR_EMPTY + filled;
        pixels -= filled;
    }
    *at = end;
}

void draw_hp(u8 *at, u8 hp, u8 max_hp) {
    print_number(at, hp, 3, BLANK);
    print(at + 3, "/");
    print_number(at + 4, max_hp, 3, BLANK);
}

static u8 reversed(u8 bits) {
    static const u8 nibbles[] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    return nibbles[bits & 15] << 4 | nibbles[bits >> 4];
}

void draw_portrait(u8 *at, u8 species, u8 tile, bool mirrored) {
    const u8 *from = base_stats[species - 1].front;
    u8 *to = SCENE_TILES + 16 * tile;
    for (u16 left = 16 * PORTRAIT_TILES * PORTRAIT_TILES; left; left--, from++)
        poke_video(to++, mirrored ? reversed(*from) : *from);
    for (u8 row = 0; row < PORTRAIT_TILES; row++, at += COLUMNS)
        for (u8 column = 0; column < PORTRAIT_TILES; column++) at[mirrored ? PORTRAIT_TILES - 1 - column : column] = tile++;
}
