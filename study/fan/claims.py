"""Checks that a tool which replied `done` did its job, by comparing the game's RAM before and after the call."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pokemon.facts import GameFacts, ItemFacts
from pokemon.observation import PARTY_SIZE, Pokemon
from study.fan.lore import family_of
from study.fan.truth import Truth
from vision.observation import STEPS


@dataclass(frozen=True, slots=True)
class Change:
    """One tool call and its reply, with the game's state as read from RAM before and after it.

    For a call that was repeated in order to finish, `before` may be from its first try.
    """

    facts: GameFacts
    tool: str
    arguments: Mapping[str, Any]  # without those that are None
    reply: Mapping[str, Any]
    before: Truth
    after: Truth

    @property
    def item(self) -> ItemFacts:
        """The facts about the item named by the tool call's `item` argument. A TM may be named by its move."""
        name, facts = self.arguments["item"], self.facts
        if name in facts.item_named:
            return facts.item_named[name]
        return next(item for item in facts.items.values() if item.teaches == facts.move_named[name].id)

    @property
    def map_name(self) -> str | None:
        """The name of the map that the tool call ended on. Before play there may be none."""
        game_map = self.facts.maps.get(self.after.map_id)
        return game_map.name if game_map else None

    @property
    def newcomers(self) -> int:
        return len(self.after.party) - len(self.before.party)

    @property
    def party_has_changed(self) -> bool:
        """Whether a Pokémon joined or left the party during the tool call. Evolving does not count."""
        before, after = (
            sorted(family_of(self.facts, member) for member in truth.party) for truth in (self.before, self.after)
        )
        return before != after

    def gained(self, item: str) -> int:
        return self.after.bag.get(item, 0) - self.before.bag.get(item, 0)

    def slot(self, argument: str) -> int | None:
        """Return the party index, before the tool call, of the Pokémon that an argument names (by default the lead)."""
        name = str(self.arguments.get(argument, 1))
        names = [member.name for member in self.before.party]
        return int(name) - 1 if name.isdecimal() else names.index(name) if name in names else None


def has_happened(change: Change) -> bool | None:
    """Return whether a tool call achieved what it asked for, or None if the game's RAM cannot tell."""
    claim = _CLAIMS.get(change.tool)
    return claim(change) if claim else None


def _is_on(change: Change, place: int | str | None) -> bool:
    return place in (None, change.after.map_id, change.map_name)


def _navigate_to(change: Change) -> bool | None:
    arguments, after = change.arguments, change.after
    square = (arguments["target_x"], arguments["target_y"]) if "target_x" in arguments else after.square
    if change.reply.get("cause") == "won":
        return None
    if _is_on(change, arguments.get("target_map_id")) and after.square == square:
        return True
    # A scene that the last step sets off is played out, and may lead the player away.
    return None if "target_x" in arguments and change.reply.get("heard") else False


def _navigate_smart(change: Change) -> bool | None:
    return all(map(_is_rested, change.after.party)) if change.arguments["target_type"] == "heal" else None


def _is_rested(member: Pokemon) -> bool:
    return member.hp == member.max_hp and not member.status and all(move.pp == move.max_pp for move in member.moves)


def _talk_to(change: Change) -> bool | None:
    """Return whether a talk_to call worked: text or a menu appeared, or the game changed, as by picking up an item."""
    return bool(change.reply.get("heard") or change.reply.get("menu")) or change.after != change.before


def _walk(change: Change) -> bool | None:
    before, after, arguments = change.before, change.after, change.arguments
    if arguments["action"] != "walk" or after.map_id != before.map_id:
        return None
    dx, dy = STEPS[arguments["direction"]]
    ahead = (after.square[0] - before.square[0]) * dx + (after.square[1] - before.square[1]) * dy
    return bool(ahead >= arguments.get("count", 1))


def _use_item(change: Change) -> bool | None:
    item, slot = change.item, change.slot("target") or 0
    if item.teaches:
        return change.facts.moves[item.teaches].name in [move.name for move in change.after.party[slot].moves]
    if item.key_item:
        return None
    has_evolved = change.after.party[slot].species != change.before.party[slot].species
    return change.gained(item.key) == -1 and (has_evolved or "STONE" not in item.key)


def _use_field_move(change: Change) -> bool | None:
    return change.after.riding == "surf" if change.arguments["move"] == "SURF" else None


def _manage_item(change: Change) -> bool:
    if change.arguments["action"] == "give":
        return change.after.party[change.slot("pokemon") or 0].held_item == change.item.name
    sign = 1 if change.arguments["action"] in ("buy", "withdraw") else -1
    return bool(change.gained(change.item.key) == sign * change.arguments.get("count", 1))


def _shop(change: Change) -> bool:
    """Return whether the bag changed by what a `shop` call asked to buy and sell.

    A fight on the way may have spent medicine, so after one the counts need not be exact.
    """
    bought, sold = change.arguments.get("buy", {}), change.arguments.get("sell", {})
    if [member.moves for member in change.after.party] != [member.moves for member in change.before.party]:
        return all(item in change.after.bag for item in bought) and all(change.gained(item) < 0 for item in sold)
    return all(change.gained(item) == bought.get(item, 0) - sold.get(item, 0) for item in {*bought, *sold})


def _manage_party(change: Change) -> bool | None:
    action, slot = change.arguments["action"], change.slot("pokemon")
    before, after = ([member.name for member in truth.party] for truth in (change.before, change.after))
    if action == "withdraw":
        return after == [*before, change.arguments["pokemon"]]
    if action not in ("swap", "deposit"):
        return None
    if slot is None:
        return False
    if action == "deposit":
        return after == before[:slot] + before[slot + 1 :]
    return bool(after[change.arguments.get("place", 1) - 1] == before[slot])


def _train(change: Change) -> bool:
    return bool((change.after.party[change.slot("pokemon") or 0].level or 0) >= change.arguments["level"])


def _hunt(change: Change) -> bool | None:
    if "ball" not in change.arguments:
        return change.after.in_battle
    has_thrown = any(change.gained(item) < 0 for item in change.before.bag if item.endswith("BALL"))
    if len(change.before.party) == PARTY_SIZE:
        return has_thrown and not change.after.in_battle
    last = change.facts.species_named[change.after.party[-1].species or ""]
    return change.newcomers == 1 and last.key in change.arguments["species"]


def _battle(change: Change) -> bool | None:
    action = change.arguments["action"]
    if action == "item":
        return change.gained(change.arguments["name"]) < 0
    return not change.after.in_battle if action in ("auto", "flee") else None


def _refresh_state(change: Change) -> bool:
    """Return whether a refresh_state reply has every part that was asked for.

    Whether the values are right is checked separately, by the comparison of vision with RAM (`Shadow`).
    """
    reply, what = change.reply, change.arguments.get("what", "all")
    party = reply.get("party", ())
    is_told = {
        "party": len(party) == len(change.after.party),
        "moves": sum("moves" in each or "egg" in each for each in party) + len(reply.get("not_responding", ()))
        >= len(change.after.party),
        "bag": "bag" in reply,
        "card": "money" in reply and "badges" in reply,
    }
    return all(is_told.values()) if what == "all" else is_told[what]


_CLAIMS: dict[str, Callable[[Change], bool | None]] = {
    "navigate_to": _navigate_to,
    "navigate_smart": _navigate_smart,
    "talk_to": _talk_to,
    "do_action": _walk,
    "use_item": _use_item,
    "use_field_move": _use_field_move,
    "manage_item": _manage_item,
    "shop": _shop,
    "manage_party": _manage_party,
    "train": _train,
    "hunt": _hunt,
    "battle": _battle,
    "refresh_state": _refresh_state,
}
