"""Converts an Observation to plain data, ready for JSON."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from vision.observation import Observation


def as_dict(observation: Observation) -> dict[str, Any]:
    """Return the known fields as a dict. An empty list is kept only in fields that use None for unknown."""
    plain: dict[str, Any] = _plain(observation)
    return plain


def _plain(value: Any) -> Any:
    if isinstance(value, str | int):
        return value
    if isinstance(value, tuple):
        if names := getattr(value, "_fields", None):
            return dict(zip(names, map(_plain, value), strict=True))
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 3)
    kind: type = type(value)
    if (names := _fields(kind)) is None:
        return value
    known = {}
    for name, empty in names:
        item = getattr(value, name)
        if item is not None and item is not empty and item != "" and (plain := _plain(item)) != {}:
            known[name] = plain
    return known


@cache
def _fields(kind: type) -> list[tuple[str, object]] | None:
    """Return each field's name and the value that means it is empty, or None if the type is no dataclass.

    A field that is kept out of the repr, such as a picture, is left out here too.
    """
    if not is_dataclass(kind):
        return None
    shown = (field for field in fields(kind) if field.repr)
    return [(field.name, field.default if field.default in ((), False) else None) for field in shown]
