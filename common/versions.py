"""The version check that every stored format shares."""

import json

from common.errors import BadInput


def check_version(stored: object, newest: int, source: object) -> int | None:
    """Return a document's format version. Raise BadInput, naming `source`, if it is above `newest`.

    `stored` is a parsed JSON or TOML document, or JSON text. Call this before validating,
    because a newer format may differ in any key, and migrate if the result is old. A damaged document, or one with no
    version, gives None and is left to the caller's own validation.
    """
    if isinstance(stored, str | bytes):
        try:
            stored = json.loads(stored)
        except (ValueError, RecursionError):
            return None
    version = stored.get("version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        return None
    if version > newest:
        raise BadInput(
            f"{source}: its version is newer than this gbrig can read (version {version}, not {newest}). Upgrade gbrig."
        )
    return version
