/* A battle, with Red's panels, menus and damage formula. No move misses, and no hit is critical. */
#include "game.h"

#define ENEMY_PORTRAIT CELL(13, 1)
#define OWN_PORTRAIT CELL(2, 6)
#define OWN_FIRST_TILE 0x31
#define TOP_LEVEL 50
#define LAST_RESORT 1 /* the move of a pal that has no PP left */
enum Command { FIGHT, ITEM, PALS, RUN }; /* down the left column, then the right */
enum Turn { UNDECIDED, SPENT, OVER };

static u8 command, move_slot;

static void print_centred(u8 *at, const u8 *name) {
    print_name(name[3] == END_OF_TEXT || name[4] == END_OF_TEXT ? at + 1 : at, name);
}

static void draw_enemy_panel(void) {
    print_centred(CELL(1, 0), enemy_name);
    draw_level(CELL(4, 1), enemy.level);
    draw_bar(CELL(2, 2), enemy.hp.low, enemy.stats.max_hp.low, BAR_END);
    fill(CELL(2, 3), RULE, 8);
    *CELL(1, 2) = UPRIGHT, *CELL(1, 3) = BEND_LEFT, *CELL(10, 3) = TIP_RIGHT;
}

static void draw_own_panel(void) {
    print_centred(CELL(10, 7), fighter_name);
    draw_level(CELL(14, 8), fighter.level);
    draw_bar(CELL(10, 9), fighter.hp.low, fighter.stats.max_hp.low, END_POST);
    draw_hp(CELL(11, 10), fighter.hp.low, fighter.stats.max_hp.low);
    fill(CELL(10, 11), RULE, 8);
    *CELL(18, 10) = UPRIGHT, *CELL(18, 11) = BEND_RIGHT, *CELL(9, 11) = TIP_LEFT;
}

static void take_the_field(Fighter *side, const Pal *pal) {
    copy(side, pal, 12);
    copy(side->genes, pal->genes, 2);
    copy(&side->level, &pal->level, 1 + sizeof(Stats));
    copy(side->pp, pal->pp, 4);
}

static void redraw(void) {
    clear_screen();
    box(CELL(0, 12), 20, 6);
    draw_portrait(ENEMY_PORTRAIT, enemy.species, 0, false);
    draw_enemy_panel();
}

static void send_out(u8 slot) {
    fighter_slot = slot, move_slot = 0;
    take_the_field(&fighter, party + slot);
    copy(fighter_name, party_names[slot], NAME_BYTES);
    subject = fighter_name;
    tell("Your turn, %!");
    draw_portrait(OWN_PORTRAIT, fighter.species, OWN_FIRST_TILE, true);
    draw_own_panel();
    wait(40);
}

/* In tenths. */
static u8 effectiveness(u8 attacking, u8 defending) {
    for (const u8 *row = type_chart; *row != END_OF_LIST; row += 3)
        if (row[0] == attacking && row[1] == defending) return row[2];
    return 10;
}

static u8 damage(const Fighter *attacker, const Fighter *target, const Move *move, u8 tenths) {
    bool special = move->type >= FIRST_SPECIAL_TYPE;
    u8 attack = special ? attacker->stats.special.low : attacker->stats.attack.low;
    u8 defense = special ? target->stats.special.low : target->stats.defense.low;
    u16 force = times(times(divide(2 * attacker->level, 5) + 2, move->power), attack);
    u16 harm = divide(divide(force, defense), 50) + 2;
    if (move->type == attacker->types[0]) harm += harm / 2;
    harm = divide(times(harm, tenths), 10);
    if (harm > 255) harm = 255;
    return harm < 2 ? harm : divide(times(harm, 217 + (times(random(), 39) >> 8)), 255);
}

/* True if the target is out of the battle. */
static bool strike(Fighter *attacker, u8 move_id) {
    bool own = attacker == &fighter;
    Fighter *target = own ? &enemy : &fighter;
    const Move *move = moves + move_id - 1;
    subject = own ? fighter_name : enemy_name, topic = nth_name(move_names, move_id);
    tell("% tries &!");
    wait(30);
    u8 tenths = effectiveness(move->type, target->types[0]);
    for (u8 harm = damage(attacker, target, move, tenths); harm && target->hp.low; harm--) {
        target->hp.low--;
        if (own) draw_enemy_panel();
        else draw_own_panel();
        if (!(options & QUICK_BATTLES)) wait(2);
    }
    party[fighter_slot].hp.low = fighter.hp.low;
    wait(20);
    if (tenths != 10) prompt(tenths > 10 ? "That really stung!" : "It barely tickled.");
    if (target->hp.low) return false;
    paint(own ? CELL(0, 0) : CELL(0, 6), 20, own ? 4 : 6, BLANK);
    if (own) paint(ENEMY_PORTRAIT, 6, 6, BLANK);
    subject = own ? enemy_name : fighter_name;
    prompt("% dozed off!");
    return true;
}

static u8 choose_command(void) {
    box(CELL(0, 12), 20, 6);
    box(CELL(8, 12), 12, 6);
    print(CELL(10, 14), "FIGHT PAL\nITEM  RUN");
    for (;;) {
        menu_x = command & 2 ? 15 : 9, menu_y = 14, menu_item = command & 1, menu_last = 1;
        u8 *cursor = CELL(menu_x, 14 + 2 * menu_item);
        *cursor = CURSOR;
        wait(3);
        u8 button = wait_for(A | UP | DOWN | LEFT | RIGHT);
        *cursor = button & A ? IDLE_CURSOR : BLANK;
        if (button & A) return command;
        command = button & UP ? command & 2 : button & DOWN ? command | 1 : button & LEFT ? command & 1 : command | 2;
    }
}

static void draw_move_details(void) {
    const Move *move = moves + fighter.moves[move_slot] - 1;
    box(CELL(0, 8), 11, 5);
    print(CELL(1, 9), "TYPE/\n      /");
    print_name(CELL(2, 10), type_names[move->type]);
    print_number(CELL(5, 11), fighter.pp[move_slot], 2, BLANK);
    print_number(CELL(8, 11), move->pp, 2, BLANK);
}

/* A move's id, or 0. Every creature knows two. */
static u8 choose_move(void) {
    if (!fighter.pp[0] && !fighter.pp[1]) return LAST_RESORT;
    box(CELL(0, 12), 20, 6);
    box(CELL(4, 12), 16, 6);
    for (u8 i = 0; i < 4; i++) {
        if (fighter.moves[i]) print_name(CELL(6, 13 + i), nth_name(move_names, fighter.moves[i]));
        else print(CELL(6, 13 + i), "-");
    }
    for (;; move_slot ^= 1) {
        draw_move_details();
        menu_x = 5, menu_y = 12, menu_item = move_slot + 1;
        *CELL(5, 13 + move_slot) = CURSOR;
        wait(3);
        u8 button = wait_for(A | B | UP | DOWN);
        if (button & B) return 0;
        if (button & A) break;
        *CELL(5, 13 + move_slot) = BLANK;
    }
    if (!fighter.pp[move_slot]) {
        copy(tile_map, saved_screen, ROWS * COLUMNS);
        prompt("That move is all used up.");
        return 0;
    }
    party[fighter_slot].pp[move_slot] = --fighter.pp[move_slot];
    return fighter.moves[move_slot];
}

static bool can_step_in(u8 slot) {
    subject = party_names[slot];
    if (!party[slot].hp.low) prompt("% is fast asleep.");
    else if (slot == fighter_slot) prompt("% is already here.");
    else return true;
    return false;
}

static u8 change_pal(void) {
    for (u8 slot; (slot = choose_pal("Pick a pal.")) != CANCELLED;) {
        box(CELL(11, 11), 9, 7);
        print(CELL(13, 12), "SWITCH\nSTATS\nCANCEL");
        u8 entry = choose(12, 12, 3, 0, 0);
        if (entry == 1) show_summary(slot);
        if (entry == 2) break;
        if (entry == 0 && can_step_in(slot)) {
            redraw();
            send_out(slot);
            copy(saved_screen, tile_map, ROWS * COLUMNS);
            return SPENT;
        }
    }
    redraw();
    return UNDECIDED;
}

static u8 use_item(void) {
    u8 slot;
    while ((slot = choose_item()) != CANCELLED && bag[slot].item == PLUM_TEA) {
        if (serve_tea(slot)) {
            fighter.hp.low = party[fighter_slot].hp.low;
            return SPENT;
        }
        redraw(); /* as in Red, an item that was not used leads back to the bag */
    }
    if (slot == CANCELLED) return UNDECIDED;
    copy(tile_map, saved_screen, ROWS * COLUMNS);
    if (battle_kind == DUEL || party_count == PARTY_LIMIT) {
        prompt("Better keep it for later.");
        return UNDECIDED;
    }
    use_up(slot);
    subject = enemy_name;
    if (enemy.hp.low == enemy.stats.max_hp.low && random() & 1) {
        prompt("% licks the jam and hops away from the jar.");
        return SPENT;
    }
    add_pal(enemy.species, enemy.level);
    prompt("% loves the jam, and comes along!");
    return OVER;
}

static u8 run_away(void) {
    prompt(battle_kind == WILD ? "You tiptoe away." : "It would be rude to leave now.");
    return battle_kind == WILD ? OVER : UNDECIDED;
}

static void grow(void) {
    Pal *pal = party + fighter_slot;
    if (pal->level == TOP_LEVEL) return;
    u8 hurt = pal->stats.max_hp.low - pal->hp.low;
    pal->level++;
    work_out_stats(pal);
    pal->hp.low = pal->stats.max_hp.low - hurt;
    take_the_field(&fighter, pal);
    draw_own_panel();
    subject = fighter_name;
    prompt("% grew a little!");
}

static void replace_sleeper(void) {
    u8 slot;
    do slot = choose_pal("Who steps in?");
    while (slot == CANCELLED || !can_step_in(slot));
    redraw();
    send_out(slot);
}

/* False when the battle is over. */
static bool play_turn(void) {
    u8 move = 0, turn = UNDECIDED;
    while (turn == UNDECIDED) {
        box(CELL(0, 12), 20, 6);
        copy(saved_screen, tile_map, ROWS * COLUMNS);
        switch (choose_command()) {
        case FIGHT: turn = (move = choose_move()) ? SPENT : UNDECIDED; break;
        case ITEM: turn = use_item(); break;
        case PALS: turn = change_pal(); break;
        default: turn = run_away();
        }
        if (turn == OVER) return false;
        copy(tile_map, saved_screen, ROWS * COLUMNS);
        draw_own_panel();
    }
    bool first = move && fighter.stats.speed.low >= enemy.stats.speed.low;
    if (first && strike(&fighter, move)) return false;
    if (!strike(&enemy, enemy.moves[random() & 1])) return first || !move || !strike(&fighter, move);
    if (first_awake() == CANCELLED) return false;
    replace_sleeper();
    return true;
}

/* True unless the whole party fell asleep. */
bool battle(u8 kind, u8 species, u8 level) {
    static Pal opponent;
    make_pal(&opponent, species, level);
    take_the_field(&enemy, &opponent);
    name_creature(enemy_name, species);
    battle_kind = kind, command = FIGHT;
    fade_to(BLACK);
    hide_objects();
    font_loaded = 1;
    redraw();
    show_tile_map(true);
    set_fade(NORMAL);
    subject = enemy_name;
    prompt(kind == WILD ? "A wild % pops out!" : "% flutters down from the lamp!");
    send_out(first_awake());
    while (play_turn()) {}
    if (!enemy.hp.low) grow();
    bool awake = first_awake() != CANCELLED;
    if (!awake) prompt("You carry your pals home to bed.");
    fade_to(WHITE);
    battle_kind = 0;
    if (!awake) wake_at_home();
    return_to_map();
    return awake;
}
