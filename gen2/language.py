"""The English releases' menu labels and message patterns."""

from pokemon.language.model import Language, Words

ENGLISH = Language(
    code="en",
    name="English",
    species_name_bytes=10,
    labels={},
    battle_words=Words(
        enemy="Enemy",
        rose="went up!",
        fell="fell!",
        greatly=("way", "sharply"),
        disabled=" was DISABLED",
        enabled="disabled no more",
        stats={"ATTACK": "attack", "DEFENSE": "defense", "SPEED": "speed", "ACCURACY": None, "EVASION": None},
    ),
    patterns={},
)
