"""Converts an Observation to plain data, ready for JSON."""

from dataclasses import fields, is_dataclass
from typing import Any

from vision.observation import Observation


def as_dict(observation: Observation) -> dict[str, Any]:
    """Return the known fields as a dict. An empty list is kept only in fields that use None for unknown."""
    plain: dict[str, Any] = _plain(observation)
    return plain


def _plain(value: object) -> Any:
    if isinstance(value, tuple):
        if names := getattr(value, "_fields", None):
            return dict(zip(names, map(_plain, value), strict=True))
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 3)
    if not is_dataclass(value):
        return value
    known = {}
    for field in fields(value):
        item = getattr(value, field.name)
        is_empty = item is None or item == "" or (field.default in ((), False) and item is field.default)
        if not is_empty and (plain := _plain(item)) != {}:
            known[field.name] = plain
    return known
