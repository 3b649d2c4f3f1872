"""One module for each language: its glyphs, its words, its layouts and its message patterns.

A module is found by its `LANGUAGE`, so adding one changes nothing else.
"""

import importlib
import pkgutil

from gen1.languages.model import Gen1Language

_MODULES = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
LANGUAGES: dict[str, Gen1Language] = {
    module.LANGUAGE.code: module.LANGUAGE for module in _MODULES if hasattr(module, "LANGUAGE")
}
