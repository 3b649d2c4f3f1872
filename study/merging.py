"""Rebuilds the whole game state from brief replies."""

from collections.abc import Mapping
from typing import Any

LASTING = ("map_id", "map", "player", "party", "bag", "money", "badges")


def merged(state: Mapping[str, Any], reply: Mapping[str, Any]) -> dict[str, Any]:
    """Return a brief reply with the unchanged fields that it left out filled in from `state`.

    The bag stays as get_game_state last gave it.
    """
    if "scene" not in reply:
        return {**state, **reply}
    kept = {key: state[key] for key in LASTING if key in state and key not in reply.get("unknown", ())}
    return kept | dict(reply)
