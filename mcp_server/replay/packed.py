"""Keeps a recorded reply as JSON until it is read. As dictionaries, a long record's replies take several times more."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, cast


class PackedReply(Mapping[str, object]):
    """A read-only reply that is stored as JSON text, to save memory, and parsed when it is read."""

    __slots__ = ("_json",)

    def __init__(self, reply: Mapping[str, object]) -> None:
        self._json = json.dumps(reply, separators=(",", ":"))

    def __getitem__(self, key: str) -> object:
        return _unpacked(self._json)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_unpacked(self._json))

    def __len__(self) -> int:
        return len(_unpacked(self._json))

    def __repr__(self) -> str:
        return self._json


@lru_cache(maxsize=8)
def _unpacked(text: str) -> dict[str, Any]:
    return cast("dict[str, Any]", json.loads(text))
