"""Keeps the names of earlier releases importable, from the table in aliases.toml.

It is in `hal` only because every other package may import from here. Type checkers do not see the old names, so our
own code cannot come to depend on them.
"""

import importlib
import pkgutil
import sys
import tomllib
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MODULES: dict[str, str] = _TABLE["modules"]
NAMES: dict[str, str] = _TABLE["names"]


def install() -> None:
    """Each top-level package calls this, so it has run before any of that package's modules is looked for."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)


def _moved_to(module: str) -> str | None:
    package, _, name = module.rpartition(".")
    if module in MODULES:
        return MODULES[module]
    return f"{MODULES[package]}.{name}" if package in MODULES and not _is_split(package) else None


def _is_split(module: str) -> bool:
    """Whether a module has become a package of the same name."""
    return MODULES.get(module, "").startswith(f"{module}.")


def _old_names_by_module() -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {module: {} for module in MODULES if _is_split(module)}
    for old, new in NAMES.items():
        module, _, name = old.partition(":")
        found.setdefault(_moved_to(module) or module, {})[name] = new
    return found


class _MovedModule(Loader):
    """The old name gives the very same module, so that patching one patches both."""

    def __init__(self, new_name: str) -> None:
        self._new_name = new_name

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self._new_name)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)

        def find_old_name(name: str) -> object:
            if new := _OLD_NAMES[self.name].get(name):
                return pkgutil.resolve_name(new)
            if _is_split(self.name) and name[0] != "_" and not PathFinder.find_spec(name, module.__path__):
                return getattr(importlib.import_module(MODULES[self.name]), name)
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find_old_name


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in _OLD_NAMES:
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin:
                spec.loader = _WithOldNames(name, spec.origin)
            return spec
        new_name = _moved_to(name)
        return ModuleSpec(name, _MovedModule(new_name)) if new_name else None


_OLD_NAMES = _old_names_by_module()
_FINDER = _Finder()
