"""Looks after the scripted player's party: buys and uses items, teaches moves and fights battles."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from study.caller import Caller, Setback
from study.route import Ailment, State, Step, Teach

CENTER_BELOW = 35  # per cent of HP or PP, for a route that does not say


class Team:
    """Shops, uses items, teaches moves and fights for the scripted player, and keeps count of its bag.

    Potions, cures and trips to a Pokémon Center are left to the server's battle policy.
    """

    def __init__(self, caller: Caller, remedies: Mapping[Ailment, str], policy: State | None = None) -> None:
        self._caller = caller
        self._policy = {"items": [*remedies.values()], "learn": "never", "warn": False, "center_below": CENTER_BELOW}
        self._policy |= policy or {}
        self._policy_in_force: State = {}
        self._stock: Counter[str] = Counter()  # by the names on screen
        self._rested_at = -1  # the count of calls when the party was last healed

    @property
    def is_rested(self) -> bool:
        return self._rested_at == self._caller.count

    def note_rest(self) -> None:
        self._rested_at = self._caller.count

    def take_stock(self, state: State) -> None:
        if "bag" in state:
            self._stock = Counter({item["name"]: item.get("count", 1) for item in state["bag"]})

    def has(self, item: str) -> bool:
        return self.count(item) > 0

    async def prepare_for(self, step: Step) -> None:
        wanted = self._policy | ({"center_below": 0} if step.press_on else {})
        if changes := {key: value for key, value in wanted.items() if self._policy_in_force.get(key) != value}:
            was_rested = self.is_rested
            await self._caller.ask("set_battle_policy", **changes)
            self._policy_in_force = wanted
            if was_rested:
                self.note_rest()

    async def top_up(self, item: str, wanted: int) -> None:
        """Buy an item until the bag holds `wanted`. Blackouts cost money, so settle for fewer, or none, if need be."""
        caller, count = self._caller, wanted - self.count(item)
        if (price := caller.glossary.price(item)) and "money" in caller.state:
            count = min(count, caller.state["money"] // price)
        while count > 0:
            try:
                await caller.act("manage_item", action="buy", item=item, count=count)
            except Setback:
                if caller.state.get("outcome") != "blocked":
                    raise
                count //= 2
            else:
                self._stock[caller.glossary.item(item)] += count
                return

    async def part_with(self, action: Literal["sell", "deposit"], items: Iterable[str]) -> None:
        for item in filter(self.has, items):
            await self._caller.act("manage_item", action=action, item=item, count=self.count(item))
            del self._stock[self._caller.glossary.item(item)]

    async def use(self, items: Iterable[str]) -> None:
        for item in filter(self.has, items):
            await self._spend(item, "use_item", item=item, target=1)

    async def teach(self, lesson: Teach) -> None:
        caller, words = self._caller, self._caller.glossary
        state = await caller.look_up("moves")
        self.take_stock(state)
        refusal = Setback(f"The party has no member {lesson.member} to teach.")
        party = [*enumerate(state.get("party", ()), 1)]
        named = [(place, member) for place, member in party if member.get("species") == lesson.member]
        for place, member in named if isinstance(lesson.member, str) else party[lesson.member - 1 :]:
            known = [move["name"] for move in member.get("moves", ())]
            if words.move_taught_by(lesson.item) in known:
                return None
            spare = next((move for move in map(words.move, lesson.forget) if move in known), next(iter(known), None))
            try:
                return await caller.act("use_item", item=lesson.item, target=place, move=spare)
            except Setback as setback:
                if caller.state["outcome"] != "no_effect":
                    raise
                refusal = setback
        raise refusal

    async def fight(self, step: Step) -> None:
        """Play any battle that is under way to its end, fighting or fleeing as the step says."""
        caller = self._caller
        if not caller.in_battle:
            return
        if caller.state.get("battle", {}).get("kind") == "trainer":
            await self._boost(step.boost)
        action = "auto" if step.wild == "fight" else "flee"
        if caller.in_battle and caller.state.get("cause") != "only_one":
            await caller.act("battle", action=action)
        if caller.in_battle and caller.state.get("cause") == "only_one":  # naming it gives it up for good
            await caller.act("battle", action=action, name=caller.state["battle"]["enemy"]["name"])

    async def _boost(self, items: Sequence[str]) -> None:
        """Use stat-boosting items in a battle. Stop if the lead is under half HP, when a potion is a better turn."""
        caller = self._caller
        for item in filter(self.has, items):
            lead = caller.state.get("battle", {}).get("player", {})
            if caller.state.get("screen") != "battle_menu" or 2 * lead.get("hp", 1) < lead.get("max_hp", 0):
                return
            await self._spend(item, "battle", action="item", name=item)

    def count(self, item: str) -> int:
        return self._stock[self._caller.glossary.item(item)]

    async def _spend(self, item: str, tool: str, /, **arguments: object) -> None:
        """Use up one of an item by calling `tool`, and take it off the bag's count.

        If the item turns out to be missing or useless, it is still counted as gone, and play goes on.
        """
        self._stock[self._caller.glossary.item(item)] -= 1
        await self._caller.try_to_act(tool, **arguments)
