"""The words by which the English releases' speeches and phone calls are recognised."""

from pokemon.language.messages import MessageKind

PATTERNS: dict[MessageKind, tuple[str, ...]] = {
    MessageKind.CALLER: (r"^ {3}(?P<who>\S.*):$",),
    MessageKind.HANGING_UP: (r"^(?:Click!|…+)$",),
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-Zé. ]{1,11}): (?P<what>.*)",),
}
