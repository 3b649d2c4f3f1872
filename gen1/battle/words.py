"""The few words by which a battle's messages are told apart, where their layout does not tell."""

from dataclasses import dataclass

from gen1.battle.stats import Stat


@dataclass(frozen=True, slots=True)
class Words:
    enemy: str  # before the other side's name
    rose: str
    fell: str
    greatly: tuple[str, ...]
    disabled: str  # after a move's name
    enabled: str
    stats: dict[str, Stat | None]  # None for those that do not bear on damage


WORDS = {
    "en": Words(
        enemy="Enemy ",
        rose="rose!",
        fell="fell!",
        greatly=("greatly",),
        disabled=" was disabled",
        enabled="disabled no more",
        stats={
            "ATTACK": "attack",
            "DEFENSE": "defense",
            "SPEED": "speed",
            "SPECIAL": "special",
            "ACCURACY": None,
            "EVADE": None,
        },
    ),
    "ja": Words(
        enemy="てきの",
        rose="あがった",
        fell="さがった",
        greatly=("ぐーんと", "がくっと"),
        disabled="を ふうじこめた",
        enabled="かなしばりが とけた",
        stats={
            "こうげきりょく": "attack",
            "ぼうぎょりょく": "defense",
            "すばやさ": "speed",
            "とくしゅのうりょく": "special",
            "めいちゅうりつ": None,
            "かいひりつ": None,
        },
    ),
}
BLACKOUT = ("blacked out", "まっくらに", "home to bed")  # the last is the practice cartridge's
GIVING_UP = ("Abandon", "あきらめ")


def tells_of_blackout(message: str) -> bool:
    return any(word in message for word in BLACKOUT)


def asks_to_give_up_a_move(question: str) -> bool:
    return any(word in question for word in GIVING_UP)
