"""Lists tool calls that a real player makes in error, such as using the wrong item, for the test player to try.

Each is well formed, so the game refuses it and the tool must say so.
"""

from collections.abc import Iterator
from random import Random

from study.fan import lore
from study.fan.kit import Kit
from vision.observation import STEPS

Call = tuple[str, dict[str, object]]


def possible_mistakes(kit: Kit, random: Random, *, may_move: bool) -> Iterator[Call]:
    """Yield a (tool, arguments) pair for each mistaken call that is possible with this party and bag."""
    facts, member = kit.facts, random.choice(kit.party)
    yield "press_button", {"button": "start"}  # and the menu is left open
    yield "train", {"level": member.level, "pokemon": member.place}
    for item in kit.bag:
        move = lore.machine_move(facts, item)
        is_wrong_machine = move and move.id not in member.species.machine_moves
        is_wrong_stone = item in lore.STONES and item not in lore.stones_for(facts, member)
        is_not_needed = member.is_unhurt and (item.endswith("POTION") or item == "REVIVE")
        if is_wrong_machine or is_wrong_stone or is_not_needed:
            yield "use_item", {"item": item, "target": member.place}
    if "POKé BALL" in kit.bag:
        yield "use_item", {"item": "POKé BALL"}
    if facts.wild and facts.game != "practice":
        yield "hunt", {"species": ["MEW"]}
    if may_move:
        yield "do_action", {"action": "walk", "direction": random.choice([*STEPS]), "count": random.randint(1, 4)}
        yield "press_button", {"button": random.choice([*STEPS])}
        for move in member.moves:
            if move.key in ("CUT", "SURF"):
                yield "use_field_move", {"move": move.key}
