"""The reference player: an MCP client that follows a route with the public tools alone."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp import Client

from study.caller import Caller, Defeat, Setback
from study.route import Condition, Route, Square, Step, highest_level
from study.team import Team

MOST_ATTEMPTS = 12  # at one step
MOST_BATTLES = 300  # on one walk, or in one spell of training
MOST_OPENING_MENUS = 8
DEFEATS_BEFORE_TRAINING = 2
READY_MADE_NAME = "2"  # the first entry opens the keyboard
_TO_THE_NURSE = Step(note="Heal.", press_on=True)


@dataclass(frozen=True, slots=True)
class Outcome:
    reached: bool  # by the player's own account
    tool_calls: int
    reason: str | None = None


class GaveUp(Exception):
    """Trying again would not help."""


async def play(client: Client, route: Route) -> Outcome:
    """From power-on, or from the last milestone that a saved game has passed."""
    caller = Caller(client)
    try:
        await _Player(caller, route).follow()
    except (GaveUp, Setback) as error:
        return Outcome(False, caller.count, str(error))
    return Outcome(True, caller.count)


class _Player:
    def __init__(self, caller: Caller, route: Route) -> None:
        self._caller, self._steps = caller, route.steps
        self._team = Team(caller, route.remedies)
        self._training: Step | None = None  # the last place where the route trained
        self._rested_at = -1  # the count of calls when the party was last healed

    async def follow(self) -> None:
        await self._start_game()
        await self._caller.act("refresh_state")
        state = await self._caller.ask("get_game_state")
        self._team.take_stock(state)
        passed = [step.milestone and step.until and step.until.holds(state) for step in self._steps]
        first = max((index + 1 for index, holds in enumerate(passed) if holds), default=0)
        for index, step in enumerate(self._steps):
            self._training = step if step.train else self._training
            if index >= first:
                await self._complete(step)

    async def _start_game(self) -> None:
        caller = self._caller
        await caller.act("do_action", action="text")
        for _ in range(MOST_OPENING_MENUS):
            if caller.state["scene"] == "overworld":
                with suppress(Setback):  # they only save time
                    await caller.act("set_options")
                return
            await caller.act("choose", option=READY_MADE_NAME if caller.state.get("screen") == "name_choice" else "1")
        raise GaveUp("The game's opening did not end.")

    async def _complete(self, step: Step) -> None:
        defeats, trouble = 0, "what it should bring about did not happen"
        for _ in range(MOST_ATTEMPTS):
            try:
                if defeats >= DEFEATS_BEFORE_TRAINING and self._training and not step.train:
                    level = min(100, highest_level(self._caller.state) + 1)
                    await self._hunt(self._training, Condition(level=level))
                    await self._heal()
                await self._attempt(step)
                if not step.until or await self._holds(step.until):
                    return
            except Setback as setback:
                if isinstance(setback, Defeat):
                    defeats += 1
                    self._note_rest()
                if step.until and step.until.holds(self._caller.state):
                    return
                trouble = str(setback)
        raise GaveUp(f"{step.note} Failed {MOST_ATTEMPTS} times, the last because: {trouble}")

    async def _attempt(self, step: Step) -> None:
        caller = self._caller
        if (step.train or step.catch) and step.until:
            await self._hunt(step, step.until)
            return
        if step.heal:
            await self._heal()
        for map_id, x, y in step.via:
            await self._go(step, map_id, (x, y))
        if step.map is not None and (step.at or caller.state.get("map_id") != step.map):
            await self._go(step, step.map, step.at)
        for item, count in step.buy.items():
            await self._team.top_up(item, count)
        if step.talk:
            await self._insist(step, "talk_to", x=step.talk[0], y=step.talk[1])
        if step.errand:
            await caller.act(step.errand.tool, **step.errand.arguments)
        for answer in step.answers:
            await caller.act("choose", option=answer)
        await self._team.fight(step)

    async def _go(self, step: Step, map_id: int | None, square: Square | None = None) -> None:
        target = {"target_map_id": map_id} | ({"target_x": square[0], "target_y": square[1]} if square else {})
        try:
            await self._insist(step, "navigate_to", on_battle=self._policy(step), **target)
        except Setback as setback:
            if isinstance(setback, Defeat) or not self._team.is_tired:
                raise
            if not step.press_on:
                await self._heal()
            await self._insist(step, "navigate_to", on_battle=self._policy(step), **target)

    def _policy(self, step: Step) -> str:
        """With remedies to give, it has to be there for each battle."""
        return "stop" if self._team.has_remedies else step.wild

    async def _insist(self, step: Step, tool: str, **arguments: Any) -> None:
        """Repeat a call until it is done, through the battles that get in its way."""
        for _ in range(MOST_BATTLES):
            await self._caller.act(tool, **arguments)
            is_done = self._caller.state["outcome"] == "done"
            await self._team.fight(step)
            if is_done:
                return
            if self._team.is_tired and not step.press_on:
                raise Setback("The party is too tired to go on.")
        raise Setback(f"{tool} was interrupted by {MOST_BATTLES} battles.")

    async def _hunt(self, step: Step, until: Condition) -> None:
        """Train or catch in this map's grass."""
        caller = self._caller
        if step.catch:
            await caller.act("refresh_state", what="bag")
            self._team.take_stock(await caller.ask("get_game_state"))
        for _ in range(MOST_BATTLES):
            if await self._holds(until) if step.catch else until.holds(caller.state):
                return
            if step.catch and not self._team.has(step.catch.ball):
                raise GaveUp(f"{step.note} There is no {step.catch.ball} left.")
            if self._team.is_tired:
                await self._heal()
            if caller.state.get("map_id") != step.map:
                await self._go(step, step.map)
            await caller.act("navigate_smart", target_type="grass")
            await self._team.fight(step)

    async def _heal(self) -> None:
        if self._rested_at != self._caller.count:
            await self._insist(_TO_THE_NURSE, "navigate_smart", target_type="heal", on_battle="run")
            self._note_rest()

    def _note_rest(self) -> None:
        self._rested_at = self._caller.count
        self._team.note_rest()

    async def _holds(self, condition: Condition) -> bool:
        """What the last report does not settle is looked up in the menus."""
        if condition.holds(self._caller.state):
            return True
        parts = {"card": condition.badge, "bag": condition.item, "party": condition.party or condition.level}
        for part in filter(parts.get, parts):
            await self._caller.act("refresh_state", what=part)
        return condition.holds(await self._caller.ask("get_game_state"))
