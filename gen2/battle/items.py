"""What Generation II's items do in a battle, by English name."""

from pokemon.battle.medicine import AILMENTS, EVERYTHING, Medicine

MEDICINES = {  # within each kind, the least precious first; berries are for holding, and herbs cost friendship
    "BERRY": Medicine(hp=10, only_by_name=True),
    "POTION": Medicine(hp=20),
    "BERRY JUICE": Medicine(hp=20, only_by_name=True),
    "RAGECANDYBAR": Medicine(hp=20),
    "GOLD BERRY": Medicine(hp=30, only_by_name=True),
    "FRESH WATER": Medicine(hp=50),
    "ENERGYPOWDER": Medicine(hp=50, only_by_name=True),
    "SUPER POTION": Medicine(hp=50),
    "SODA POP": Medicine(hp=60),
    "LEMONADE": Medicine(hp=80),
    "MOOMOO MILK": Medicine(hp=100),
    "ENERGY ROOT": Medicine(hp=200, only_by_name=True),
    "HYPER POTION": Medicine(hp=200),
    "MAX POTION": Medicine(hp=EVERYTHING),
    "PSNCUREBERRY": Medicine(cures=("PSN",), only_by_name=True),
    "PRZCUREBERRY": Medicine(cures=("PAR",), only_by_name=True),
    "BURNT BERRY": Medicine(cures=("FRZ",), only_by_name=True),
    "ICE BERRY": Medicine(cures=("BRN",), only_by_name=True),
    "MINT BERRY": Medicine(cures=("SLP",), only_by_name=True),
    "ANTIDOTE": Medicine(cures=("PSN",)),
    "BURN HEAL": Medicine(cures=("BRN",)),
    "ICE HEAL": Medicine(cures=("FRZ",)),
    "AWAKENING": Medicine(cures=("SLP",)),
    "PARLYZ HEAL": Medicine(cures=("PAR",)),
    "HEAL POWDER": Medicine(cures=AILMENTS, only_by_name=True),
    "FULL HEAL": Medicine(cures=AILMENTS),
    "MIRACLEBERRY": Medicine(cures=AILMENTS, only_by_name=True),
    "FULL RESTORE": Medicine(hp=EVERYTHING, cures=AILMENTS),
    "REVIVE": Medicine(revives=True),
    "REVIVAL HERB": Medicine(revives=True, only_by_name=True),
    "MAX REVIVE": Medicine(revives=True),
    "MYSTERYBERRY": Medicine(pp=5, for_one_move=True, only_by_name=True),
    "ETHER": Medicine(pp=10, for_one_move=True),
    "MAX ETHER": Medicine(pp=EVERYTHING, for_one_move=True),
    "ELIXER": Medicine(pp=10),
    "MAX ELIXER": Medicine(pp=EVERYTHING),
}
TRAINER_ITEMS: tuple[str, ...] = (
    "FULL RESTORE", "MAX POTION", "HYPER POTION", "SUPER POTION", "POTION", "FULL HEAL", "X ACCURACY", "GUARD SPEC.",
    "DIRE HIT", "X ATTACK", "X DEFEND", "X SPEED", "X SPECIAL",
)  # fmt: skip
ROD_CATCHES: dict[str, set[int]] = {}  # every rod's catch goes by the map
