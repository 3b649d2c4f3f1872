"""Counts the catches, trades, purchases and so on in a test player's run, by the emulator's RAM and not its word."""

from collections import Counter
from collections.abc import Iterator

from pokemon.facts import GameFacts
from pokemon.observation import Pokemon
from study.fan.claims import Change, has_happened
from study.fan.lore import family_of

KINDS = (
    *("caught", "fished", "gifts", "boxed", "unboxed", "bought", "sold", "tms", "hms", "stones", "trades"),
    *("day_care_left", "day_care_fetched", "refused"),
)


class Deeds:
    def __init__(self, facts: GameFacts) -> None:
        self.counts = dict.fromkeys(KINDS, 0)
        self._facts = facts
        self._levels_gained: Counter[int] = Counter()  # by family, which outlasts an evolution
        self._party: tuple[Pokemon, ...] = ()

    @property
    def team(self) -> list[str]:
        """The latest party, as text: each Pokémon's species and level, and the levels that it gained in this run."""
        return [
            f"{one.species} L{one.level} (+{self._levels_gained[family_of(self._facts, one)]})" for one in self._party
        ]

    def note(self, change: Change) -> None:
        for kind in self._kinds(change):
            self.counts[kind] += 1
        before, after = (self._levels(truth.party) for truth in (change.before, change.after))
        self._levels_gained += Counter({key: after[key] - before[key] for key in before.keys() & after.keys()})
        self._party = change.after.party or self._party

    def _kinds(self, change: Change) -> Iterator[str]:
        tool, arguments = change.tool, change.arguments
        if change.reply["outcome"] in ("blocked", "no_effect"):
            yield "refused"
        elif tool == "shop":
            yield from ("bought" for item in arguments.get("buy", ()) if change.gained(item) > 0)
            yield from ("sold" for item in arguments.get("sell", ()) if change.gained(item) < 0)
        elif tool == "talk_to" and change.map_name in ("DAYCARE", "DAY_CARE"):
            yield from {-1: ["day_care_left"], 1: ["day_care_fetched"]}.get(change.newcomers, [])
        elif tool == "talk_to" and change.party_has_changed:
            yield "gifts" if change.newcomers else "trades"
        elif change.reply["outcome"] == "done" and has_happened(change):
            yield from _kinds_of_success(change)

    def _levels(self, party: tuple[Pokemon, ...]) -> dict[int, int]:
        return {
            family_of(self._facts, member): member.level or 0
            for member in sorted(party, key=lambda one: one.level or 0)
        }


def _kinds_of_success(change: Change) -> list[str]:
    if change.tool == "hunt" and "ball" in change.arguments:
        return ["caught", "fished"] if "ROD" in change.arguments.get("where", "") else ["caught"]
    if change.tool == "manage_party":
        return {"deposit": ["boxed"], "withdraw": ["unboxed"]}.get(change.arguments["action"], [])
    if change.tool == "use_item" and change.item.teaches:
        return ["hms" if change.item.key_item else "tms"]
    return ["stones"] if change.tool == "use_item" and "STONE" in change.item.key else []
