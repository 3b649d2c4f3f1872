/* What everyone says and does. world.toml names these functions. */
#include "game.h"

#define LAMP_BADGE 1

void gran(void) {
    if (party_count) {
        bool napping = ask("Would your pals like a nap?");
        if (napping) heal_party();
        say(napping ? "There, and a biscuit each. As good as new!" : "Off you go, then.");
    } else if (ask("The lighthouse has gone dark, PIP!\fWill you take WICKIT up to light it?")) {
        add_pal(WICKIT, 6);
        add_item(PLUM_TEA, 2);
        say("WICKIT hops into your pocket.\fTake some PLUM TEA too. The path is north.");
    } else {
        say("The boats will have to wait, then.");
    }
}

void bookshelf(void) {
    say("Knots, Volume 9. It is hard to put down.");
}

void cove_sign(void) {
    say("TALLOW COVE. Mind the puddles.");
}

void cove_child(void) {
    say(badges ? "I can see the boats coming home!" : "I am practising walking. Soon I will try corners.");
}

void path_child(void) {
    say("Things live in the tall grass. They all love jam.\fComing back? Hop down the ledges!");
}

void parcel(void) {
    parcel_taken = true;
    place_people();
    add_item(JAM_JAR, 3);
    say("Three JAM JARS! Only a bit sticky.");
}

void lighthouse_sign(void) {
    say("LIGHTHOUSE. Please wipe your paws.");
}

void teapot(void) {
    heal_party();
    say("The pot is still warm. Everyone feels rested.");
}

void great_lamp(void) {
    say(badges ? "The lamp shines far out to sea." : "The great lamp is cold.");
}

static void light_the_lamp(void) {
    open_text();
    prompt("GLOMOTH yawns and moves over. WICKIT lights the lamp!");
    fade_to(WHITE);
    fade_to(NORMAL);
    badges |= LAMP_BADGE;
    money[1] += 0x05;
    say("Well done, PIP! Have 500 coins and the LAMP BADGE.\fTHE END");
}

void keeper(void) {
    if (badges) say("Look at her shine! Thank you, PIP.");
    else if (!party_count) say("No flame? Go and see your GRAN.");
    else if (!ask("A GLOMOTH is sitting on my wick.\fCan you shift it?")) say("The teapot is downstairs.");
    else if (battle(DUEL, GLOMOTH, 6)) light_the_lamp();
}
