"""What Generation I's items do in a battle, by English name."""

from pokemon.battle.medicine import AILMENTS, EVERYTHING, Medicine

MEDICINES = {  # by English name; within each kind, the least precious first
    "POKé FLUTE": Medicine(cures=("SLP",), is_flute=True),
    "PLUM TEA": Medicine(hp=20),  # the practice cartridge's
    "POTION": Medicine(hp=20),
    "FRESH WATER": Medicine(hp=50, only_by_name=True),  # the story needs one of the three drinks
    "SUPER POTION": Medicine(hp=50),
    "SODA POP": Medicine(hp=60, only_by_name=True),
    "LEMONADE": Medicine(hp=80, only_by_name=True),
    "HYPER POTION": Medicine(hp=200),
    "MAX POTION": Medicine(hp=EVERYTHING),
    "ANTIDOTE": Medicine(cures=("PSN",)),
    "BURN HEAL": Medicine(cures=("BRN",)),
    "ICE HEAL": Medicine(cures=("FRZ",)),
    "AWAKENING": Medicine(cures=("SLP",)),
    "PARLYZ HEAL": Medicine(cures=("PAR",)),
    "FULL HEAL": Medicine(cures=AILMENTS),
    "FULL RESTORE": Medicine(hp=EVERYTHING, cures=AILMENTS),
    "REVIVE": Medicine(revives=True),
    "MAX REVIVE": Medicine(revives=True),
    "ETHER": Medicine(pp=10, for_one_move=True),
    "MAX ETHER": Medicine(pp=EVERYTHING, for_one_move=True),
    "ELIXER": Medicine(pp=10),
    "MAX ELIXER": Medicine(pp=EVERYTHING),
}
# By English name, from engine/battle/trainer_ai.asm
TRAINER_ITEMS: tuple[str, ...] = (
    "POTION", "SUPER POTION", "HYPER POTION", "FULL RESTORE", "FULL HEAL", "GUARD SPEC.", "X ATTACK", "X DEFEND",
    "X SPEED", "X SPECIAL",
)  # fmt: skip
ROD_CATCHES = {"OLD ROD": {129}, "GOOD ROD": {60, 118}}  # by Pokédex number, the same in all waters
