"""The words by which the English releases' battle messages are recognised."""

from pokemon.language.messages import MessageKind
from pokemon.language.model import Words

PATTERNS: dict[MessageKind, tuple[str, ...]] = {
    MessageKind.FAINTED: (r"^(?P<who>.+) fainted!",),
    MessageKind.CAUGHT: (r" was caught!",),
    MessageKind.BLACKED_OUT: (r"whited out",),
    MessageKind.USED_MOVE: (r"^(?P<who>.+) used (?P<what>.+)!",),
    MessageKind.OUT_OF_REACH: (r" (?:dug a hole|flew up high)!",),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) wants to battle",),
    MessageKind.DEFEATED: (r"^(?P<who>.+) was defeated!",),
}
WORDS = Words(
    enemy="Enemy",
    rose="went up!",
    fell="fell!",
    greatly=("way", "sharply"),
    disabled=" was DISABLED",
    enabled="disabled no more",
    stats={"ATTACK": "attack", "DEFENSE": "defense", "SPEED": "speed", "ACCURACY": None, "EVASION": None},
)
