"""How the reference player looks after its party: supplies, remedies and battles."""

from collections import Counter
from collections.abc import Mapping

from study.caller import Caller, Defeat, Setback
from study.route import Ailment, State, Step

MOST_TURNS = 100
MOST_DOSES = 3  # for one member between two battles
TIRED_HP_SHARE = 0.35
LOW_HP_SHARE_IN_BATTLE = 0.4  # about two critical hits from an even match
LOW_HP_SHARE_ON_THE_MAP = 0.6  # here a remedy costs no turn


class Team:
    def __init__(self, caller: Caller, remedies: Mapping[Ailment, str]) -> None:
        self._caller, self._remedies = caller, remedies
        self._stock: Counter[str] = Counter()  # by the route's names, which a Japanese bag does not show
        self._is_out_of_pp = False

    @property
    def has_remedies(self) -> bool:
        return any(map(self.has, self._remedies.values()))

    @property
    def is_tired(self) -> bool:
        party = self._caller.state.get("party", ())
        hp, most = (sum(member.get(key, 0) for member in party) for key in ("hp", "max_hp"))
        return self._is_out_of_pp or hp < TIRED_HP_SHARE * most

    def take_stock(self, state: State) -> None:
        for item in state.get("bag", ()):
            self._stock[item["name"]] = item.get("count", 1)

    def has(self, item: str) -> bool:
        return self._stock[item] > 0

    def note_rest(self) -> None:
        self._is_out_of_pp = False

    async def top_up(self, item: str, wanted: int) -> None:
        """Blackouts cost money, so it settles for fewer, or none."""
        count = wanted - self._stock[item]
        while count > 0:
            try:
                await self._caller.act("manage_item", action="buy", item=item, count=count)
            except Setback:
                if self._caller.state.get("outcome") != "blocked":
                    raise
                count //= 2
            else:
                self._stock[item] += count
                return

    async def fight(self, step: Step) -> None:
        """To the end of the battle that is on, if one is."""
        if not self._caller.in_battle:
            return
        battle = self._caller.state.get("battle", {})
        self._check_pp()
        if against_trainer := battle.get("kind") == "trainer":
            await self._take_turns()
        elif step.catch and battle.get("enemy", {}).get("name") == step.catch.species:
            await self._throw(step.catch.ball)
        if self._caller.in_battle:
            stays = against_trainer or step.train or step.wild == "fight"
            await self._caller.act("battle", action="auto" if stays else "flee")
        await self._tend()

    async def _take_turns(self) -> None:
        """For as long as there is a remedy that the autopilot would not use. It is left any other question."""
        caller, remedy = self._caller, self._remedies.get("HP", "")
        for _ in range(MOST_TURNS):
            if caller.state.get("screen") != "battle_menu" or not self.has(remedy):
                return
            if _is_below(caller.state["battle"].get("player", {}), LOW_HP_SHARE_IN_BATTLE):
                await self._spend(remedy, "battle", action="item", name=remedy)
                continue
            if "best" not in caller.state.get("advice", {}):
                await caller.act("battle", action="look")
            if not (best := caller.state.get("advice", {}).get("best")):
                self._check_pp()
                return
            await caller.act("battle", action="move", name=best)
            if caller.state["outcome"] == "no_effect":
                return

    async def _throw(self, ball: str) -> None:
        while self.has(ball) and self._caller.state.get("screen") == "battle_menu":
            await self._spend(ball, "battle", action="item", name=ball)

    def _check_pp(self) -> None:
        advice = self._caller.state.get("advice", {})
        moves = advice.get("moves")
        self._is_out_of_pp |= "best" not in advice and isinstance(moves, dict) and "no PP" in moves.values()

    async def _tend(self) -> None:
        for slot in range(len(self._caller.state.get("party", ()))):
            for _ in range(MOST_DOSES):
                party = self._caller.state.get("party", ())
                if slot >= len(party) or not (remedy := self._remedy_for(party[slot])):
                    break
                await self._spend(remedy, "use_item", item=remedy, target=slot + 1)

    def _remedy_for(self, member: State) -> str | None:
        ailments = [member.get("status"), "HP" if _is_below(member, LOW_HP_SHARE_ON_THE_MAP) else None]
        suited = (item for ailment, item in self._remedies.items() if ailment in ailments)
        return next(filter(self.has, suited), None)

    async def _spend(self, item: str, tool: str, /, **arguments: object) -> None:
        """One that turns out to be missing or useless is counted out all the same, and play goes on."""
        self._stock[item] -= 1
        try:
            await self._caller.act(tool, **arguments)
        except Defeat:
            raise
        except Setback:
            return


def _is_below(member: State, share: float) -> bool:
    return bool(0 < member.get("hp", 0) < share * member.get("max_hp", 0))
