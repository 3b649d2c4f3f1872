"""Match what someone typed against a menu's labels, in either language."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from gen1.facts import GameFacts

# So that a Japanese game can be played by the English labels.
JAPANESE_LABELS = {
    "YES": ("はい",),
    "NO": ("いいえ",),
    "CANCEL": ("やめる", "キャンセル", "おわり", "いらない"),
    "CONTINUE": ("つづきからはじめる",),
    "NEW GAME": ("さいしょからはじめる",),
    "NEW NAME": ("じぶんできめる",),
    "OPTION": ("せってい", "せっていを かえる"),
    "POKéDEX": ("ずかん",),
    "POKéMON": ("ポケモン",),
    "PKMN": ("ポケモン",),
    "ITEM": ("どうぐ",),
    "SAVE": ("レポート",),
    "EXIT": ("とじる",),
    "USE": ("つかう",),
    "TOSS": ("すてる",),
    "STATS": ("つよさをみる",),
    "SWITCH": ("ならびかえ", "とりかえる"),
    "FIGHT": ("たたかう",),
    "RUN": ("にげる",),
    "BUY": ("かいに きた",),
    "SELL": ("うりに きた",),
    "QUIT": ("べつに いいです", "キャンセル"),
    "HEAL": ("あずける",),
    "WITHDRAW ITEM": ("どうぐを ひきだす",),
    "DEPOSIT ITEM": ("どうぐを あずける",),
    "TOSS ITEM": ("どうぐを すてる",),
    "WITHDRAW PKMN": ("ポケモンを つれていく",),
    "DEPOSIT PKMN": ("ポケモンを あずける",),
    "LOG OFF": ("スイッチを きる",),
    "RELEASE PKMN": ("ポケモンを にがす",),
    "CHANGE BOX": ("ボックスを かえる",),
    "SEE YA!": ("さようなら",),
    "WITHDRAW": ("ひきとる",),
    "DEPOSIT": ("あずける",),
    "FAST": ("はやい",),
    "MEDIUM": ("ふつう",),
    "SLOW": ("おそい",),
    "ON": ("じっくり みる",),
    "OFF": ("とばして みる",),
    "SHIFT": ("いれかえタイプ",),
    "SET": ("かちぬきタイプ",),
    "PALLET TOWN": ("マサラ",),
    "VIRIDIAN CITY": ("トキワ",),
    "PEWTER CITY": ("ニビ",),
    "CERULEAN CITY": ("ハナダ",),
    "LAVENDER TOWN": ("シオン",),
    "VERMILION CITY": ("クチバ",),
    "CELADON CITY": ("タマムシ",),
    "FUCHSIA CITY": ("セキチク",),
    "CINNABAR ISLAND": ("グレン",),
    "INDIGO PLATEAU": ("セキエイ",),
    "SAFFRON CITY": ("ヤマブキ",),
}

_TOP_FLOOR = 11
_FOLDED = str.maketrans("éリヘベペ", "eりへべぺ")


@lru_cache(maxsize=2048)
def plain(label: str) -> str:
    """Without case, spacing and punctuation, so that POKé BALL is also poke_ball."""
    folded = unicodedata.normalize("NFKC", label).casefold().translate(_FOLDED)
    return "".join(letter for letter in folded if letter.isalnum() or letter in "♂♀") or folded


@lru_cache(maxsize=8)
def _translations(facts: GameFacts) -> dict[str, tuple[str, ...]]:
    named = {plain(key): (entry.name,) for key, entry in (facts.move_named | facts.item_named).items()}
    labels = JAPANESE_LABELS if facts.language == "ja" else {}
    floors = {plain(f"{floor}F"): (f"{floor}かい",) for floor in range(1, _TOP_FLOOR + 1)}
    basements = {plain(f"B{floor}F"): (f"ちか{floor}かい",) for floor in range(1, _TOP_FLOOR + 1)}
    return named | floors | basements | {plain(english): japanese for english, japanese in labels.items()}


def find_label(wanted: str, options: Sequence[str], facts: GameFacts, *, abbreviated: bool = False) -> int | None:
    """The first option with that label or English name. If `abbreviated`, or else the only one that starts so."""
    meant = {plain(label) for label in (wanted, *_translations(facts).get(plain(wanted), ()))}
    exact = next((index for index, option in enumerate(options) if plain(option) in meant), None)
    if exact is not None or not abbreviated:
        return exact
    starting = [index for index, option in enumerate(options) if plain(wanted) in _first_words(option)]
    return starting[0] if len(starting) == 1 else None


def _first_words(label: str) -> set[str]:
    words = label.replace("×", " ").split()
    return {plain("".join(words[:count])) for count in range(1, len(words))}
