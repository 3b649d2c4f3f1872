"""The reference player: an MCP client that follows a route with the public tools alone."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp import Client
from mcp.types import TextContent

from study.route import Condition, Route, Square, State, Step, highest_level

MOST_ATTEMPTS = 12  # at one step
MOST_REPEATS = 60  # of one call that keeps running out of time
MOST_TRAINING_BATTLES = 300
MOST_OPENING_MENUS = 8
DEFEATS_BEFORE_TRAINING = 2
TIRED_HP_SHARE = 0.35
READY_MADE_NAME = "2"  # the first entry opens the keyboard


@dataclass(frozen=True, slots=True)
class Outcome:
    reached: bool  # by the player's own account
    tool_calls: int
    reason: str | None = None


class Setback(Exception):
    """The step has to be begun again."""


class Defeat(Setback):
    """The party blacked out."""


class GaveUp(Exception):
    """Trying again would not help."""


async def play(client: Client, route: Route) -> Outcome:
    """From power-on, or from the last milestone that a saved game has passed."""
    player = _Player(client)
    try:
        await player.follow(route)
    except (GaveUp, Setback) as error:
        return Outcome(False, player.calls, str(error))
    return Outcome(True, player.calls)


class _Player:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._state: State = {}
        self._training: Step | None = None  # the last place where the route trained
        self._rested = False  # nothing has been done since the party was healed
        self.calls = 0

    async def follow(self, route: Route) -> None:
        steps = route.steps
        await self._start_game()
        await self._act("refresh_state")
        state = await self._call("get_game_state")
        passed = [
            index for index, step in enumerate(steps) if step.milestone and step.until and step.until.holds(state)
        ]
        for step in steps[max(passed, default=-1) + 1 :]:
            self._training = step if step.train else self._training
            await self._complete(step)

    async def _start_game(self) -> None:
        await self._act("do_action", action="text")
        for _ in range(MOST_OPENING_MENUS):
            if self._state["scene"] == "overworld":
                with suppress(Setback):  # they only save time
                    await self._act("set_options")
                return
            await self._choose(READY_MADE_NAME if self._state.get("screen") == "name_choice" else "1")
        raise GaveUp("The game's opening did not end.")

    async def _complete(self, step: Step) -> None:
        defeats, trouble = 0, "what it should bring about did not happen"
        for _ in range(MOST_ATTEMPTS):
            try:
                if defeats >= DEFEATS_BEFORE_TRAINING and self._training and not step.train:
                    await self._train(self._training, Condition(level=min(100, highest_level(self._state) + 1)))
                    await self._heal()
                await self._attempt(step)
                if not step.until or await self._holds(step.until):
                    return
            except Setback as setback:
                if step.until and step.until.holds(self._state):
                    return
                defeats, trouble = defeats + isinstance(setback, Defeat), str(setback)
        raise GaveUp(f"{step.note} Failed {MOST_ATTEMPTS} times, the last because: {trouble}")

    async def _attempt(self, step: Step) -> None:
        if step.train and step.until:
            await self._train(step, step.until)
            return
        if step.heal:
            await self._heal()
        for map_id, x, y in step.via:
            await self._go(step, map_id, (x, y))
        if step.map is not None and (step.at or self._state.get("map_id") != step.map):
            await self._go(step, step.map, step.at)
        if step.talk:
            await self._act("talk_to", x=step.talk[0], y=step.talk[1])
            if self._state["scene"] == "battle" and not step.answers:
                await self._act("battle", action="auto")
        if step.errand:
            await self._act(step.errand.tool, **step.errand.arguments)
        for answer in step.answers:
            await self._choose(answer)
        if self._state["scene"] == "battle":
            await self._act("battle", action="auto")

    async def _go(self, step: Step, map_id: int | None, square: Square | None = None) -> None:
        target = {"target_map_id": map_id} | ({"target_x": square[0], "target_y": square[1]} if square else {})
        try:
            await self._act("navigate_to", on_battle=step.wild, **target)
        except Setback:
            if not self._is_tired():
                raise
            if not step.press_on:
                await self._heal()
            await self._act("navigate_to", on_battle=step.wild, **target)

    async def _train(self, step: Step, until: Condition) -> None:
        for _ in range(MOST_TRAINING_BATTLES):
            if until.holds(self._state):
                return
            if self._is_tired():
                await self._heal()
            if self._state.get("map_id") != step.map:
                await self._go(step, step.map)
            await self._act("navigate_smart", target_type="grass", on_battle="fight")

    async def _heal(self) -> None:
        if not self._rested:
            await self._act("navigate_smart", target_type="heal", on_battle="run")
            self._rested = True

    def _is_tired(self) -> bool:
        party = self._state.get("party", ())
        hp, most = (sum(member.get(key, 0) for member in party) for key in ("hp", "max_hp"))
        return bool(hp < TIRED_HP_SHARE * most)

    async def _holds(self, condition: Condition) -> bool:
        """What the last report does not settle is looked up in the menus."""
        if condition.holds(self._state):
            return True
        parts = {"card": condition.badge, "bag": condition.item, "party": condition.party or condition.level}
        for part in filter(parts.get, parts):
            await self._act("refresh_state", what=part)
        return condition.holds(await self._call("get_game_state"))

    async def _choose(self, option: str) -> None:
        """Repeating a choice would answer the next question too, so the rest of a long speech is read instead."""
        self._state = await self._call("choose", option=option)
        if self._state["outcome"] == "timeout":
            await self._act("do_action", action="text")

    async def _act(self, tool: str, **arguments: Any) -> None:
        """See it through. A battle that begins, or a question, is the caller's to deal with."""
        for _ in range(MOST_REPEATS):
            state = self._state = await self._call(tool, **arguments)
            if state["outcome"] != "timeout":
                break
            if tool == "talk_to" and state["scene"] != "overworld":
                tool, arguments = "do_action", {"action": "text"}
        reason = state.get("reason", "")
        self._rested = reason.startswith("Blacked out")
        if self._rested:
            raise Defeat(reason)
        if state["outcome"] != "done" and state["scene"] != "battle":
            raise Setback(f"{tool}: {reason}")

    async def _call(self, tool: str, **arguments: Any) -> State:
        self.calls += 1
        result = await self._client.call_tool(tool, arguments)
        if result.is_error:
            raise Setback(" ".join(part.text for part in result.content if isinstance(part, TextContent)))
        return result.structured_content or {}
