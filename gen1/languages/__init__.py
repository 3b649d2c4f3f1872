"""One module for each language: its glyphs, its words, its layouts and its message patterns.

A module is found by its `LANGUAGE`, so adding one changes nothing else.
"""

import importlib
import pkgutil

from gen1.languages.messages import MessageKind
from gen1.languages.model import Language, Match

__all__ = ["LANGUAGES", "Language", "Match", "MessageKind", "match_in_any"]

_MODULES = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
LANGUAGES: dict[str, Language] = {
    module.LANGUAGE.code: module.LANGUAGE for module in _MODULES if hasattr(module, "LANGUAGE")
}


def match_in_any(kind: MessageKind, message: str) -> Match | None:
    """For a caller that does not know the game's language."""
    return next(filter(None, (language.match(kind, message) for language in LANGUAGES.values())), None)
