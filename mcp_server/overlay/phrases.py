"""A call in a few words, as a viewer would say it: who and what, and no defaults."""

import inspect
import re
from functools import cache, lru_cache
from pathlib import PurePath

from gen1.facts import GameFacts, GameMap, Square
from gen1.languages import MessageKind, match_in_any
from gen1.story.map_names import find_map
from hal.errors import BadInput
from mcp_server.host import Call
from mcp_server.overlay.chronicle import ReplySummary, Situation
from mcp_server.registry import all_tools
from mcp_server.supervision.oversight import Begun

LONGEST_PHRASE = 90
IDENTIFIER = re.compile(r"[^\W_]+(?:_[^\W_]+)+")  # such as PEWTER_GYM
THINGS = {"person": "someone", "trainer": "a trainer", "ball": "a ball", "pokemon": "a Pokémon", "boulder": "a boulder"}


def phrase(call: Call | Begun, facts: GameFacts | None, before: Situation) -> str:
    chosen = {key: value for key, value in call.arguments.items() if value != _defaults().get((call.tool, key))}
    given = {key.removeprefix("target_"): value for key, value in chosen.items()}
    here = facts.maps.get(before.map_id) if facts and before.map_id is not None else None
    words = []
    if isinstance(wanted := given.pop("map_id", None) if "map_id" in given else given.pop("map", None), int | str):
        here = _find_map(facts, wanted, before.map_id) if facts else None
        words.append(_named(here) if here else _word("map", wanted))
    if isinstance(x := given.get("x"), int) and isinstance(y := given.get("y"), int):
        del given["x"], given["y"]
        place = f"{x}, {y} in {words.pop()}" if words else f"{x}, {y} in {_named(here)}" if here else f"{x}, {y}"
        words += _talk(call, here, (x, y), place) if call.tool == "talk_to" else [place]
    if call.tool == "choose":
        labels = {str(number): label for number, label in enumerate(before.options, 1)}
        given = {key: labels.get(str(value), value) for key, value in given.items()}
    if call.tool == "battle" and before.opponent:
        words.append(before.opponent)
        given = {key: value for key, value in given.items() if (key, value) != ("action", "move")}
    words += [_word(key, value) for key, value in given.items()]
    return clipped(" · ".join(words), LONGEST_PHRASE)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


@cache
def _defaults() -> dict[tuple[str, str], object]:
    signatures = {name: inspect.signature(tool.run) for name, tool in all_tools().items()}
    return {(name, key): one.default for name, found in signatures.items() for key, one in found.parameters.items()}


@lru_cache(maxsize=256)
def _find_map(facts: GameFacts, wanted: int | str, near: int | None) -> GameMap | None:
    """Return the map that the tool took this name or number to mean."""
    try:
        return find_map(facts, wanted, near)
    except BadInput:
        return None


def _named(game_map: GameMap) -> str:
    return game_map.name.replace("_", " ")


def _talk(call: Call | Begun, here: GameMap | None, square: Square, place: str) -> list[str]:
    """What is heard in a call that did not end well may be the words of someone who stood in the way."""
    told = (
        ReplySummary.of(call.content)
        if isinstance(call, Call) and call.content.get("outcome") == "done"
        else ReplySummary()
    )
    said, name = told.heard[0] if told.heard else "", told.challenger
    if speaker := match_in_any(MessageKind.SPEAKER, said):
        name, said = speaker
    name = name or (_thing_at(here, square) if here else None)
    if not said:
        return [f"{name} at {place}" if name else place]
    return [name or place, f"“{said}”"]


def _thing_at(here: GameMap, square: Square) -> str | None:
    if square == here.nurse:
        return "the nurse"
    if square in here.signs:
        return "a sign"
    return next((THINGS.get(each.kind) for each in here.objects if (each.x, each.y) == square), None)


def _word(key: str, value: object) -> str:
    label = key.replace("_", " ")
    if key == "rom_path":
        return PurePath(str(value)).name  # the folders are not for a stream
    if isinstance(value, list):
        return " ".join(map(str, value[:LONGEST_PHRASE]))
    if isinstance(value, str):
        text = value[: LONGEST_PHRASE + 1]
        text = text.replace("_", " ") if IDENTIFIER.fullmatch(text) else text
        return f"{label} {text}" if key.startswith("on_") else text
    return label if value is True else f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}"
