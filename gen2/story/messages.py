"""The words by which the English releases' speeches and phone calls are recognised."""

from pokemon.language.messages import MessageKind

PATTERNS: dict[MessageKind, tuple[str, ...]] = {
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-Zé. ]{1,11}): (?P<what>.*)",),
}
