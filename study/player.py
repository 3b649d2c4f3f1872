"""The reference player: an MCP client that follows a route (a scripted list of steps) with the public tools alone."""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp import Client

from pokemon.facts import Square
from pokemon.generation import generation_of
from study.caller import Caller, Defeat, Setback
from study.glossary import Glossary
from study.route import Catch, Condition, Route, Step, highest_level, is_on
from study.team import Team

MAX_ATTEMPTS = 12  # at one step
MAX_INTERRUPTIONS = 30  # of one call
MAX_OPENING_MENUS = 8
MAX_INTRO_PRESSES, INTRO_WAIT_FRAMES = 10, 120
DEFEATS_BEFORE_TRAINING = 2
READY_MADE_NAME = "2"  # the first entry opens the keyboard
_TO_THE_NURSE = Step(note="Heal.")


@dataclass(frozen=True, slots=True)
class Outcome:
    reached: bool  # by the player's own account
    tool_calls: int
    reason: str | None = None
    reply_chars: int = 0
    blackouts: int = 0


class GaveUp(Exception):
    """Raised when the scripted player abandons its run, because trying again would not help."""


OnStep = Callable[[Step, Outcome], None]


async def play(client: Client, route: Route, on_step: OnStep = lambda step, so_far: None) -> Outcome:
    """Play a route (a scripted list of steps), and return whether its goal was reached, and at what cost.

    Play starts from power-on, or from the last milestone that a saved game has passed. `on_step` is called after each
    finished step.
    """
    return await Player(client, route).play(on_step)


class Player:
    """Plays through a route (a scripted list of steps), retrying a step that fails. `Fan` adds random choices."""

    def __init__(self, client: Client, route: Route) -> None:
        self._caller, self._route = Caller(client), route
        self._team = Team(self._caller, route.remedies, route.policy)
        self._on_step: OnStep = lambda step, so_far: None
        self._steps: list[Step] = []
        self._failures: Counter[int] = Counter()  # by the step's index
        self._defeats: Counter[int] = Counter()
        self._answers: deque[str] = deque()  # those of this attempt that are still to be given

    async def play(self, on_step: OnStep) -> Outcome:
        self._on_step = on_step
        try:
            await self._follow()
        except (GaveUp, Setback) as error:
            return self._outcome(str(error))
        return self._outcome()

    def _outcome(self, reason: str | None = None) -> Outcome:
        caller = self._caller
        return Outcome(reason is None, caller.count, reason, caller.reply_chars, caller.blackouts)

    async def _follow(self) -> None:
        await self._start_game()
        game = (await self._caller.ask("get_emulator_info")).get("game") or self._route.games[0]
        if generation_of(game) is not generation_of(self._route.games[0]):  # a console's game is known only now
            raise GaveUp(f"The console is running {game}, and this route is not for it. Name it with --game {game}.")
        self._caller.glossary = Glossary(game)
        self._steps = self._plan(game)
        index = await self._first_step()
        while index < len(self._steps):
            index = await self._try_step(index)
            if self._caller.state.get("scene") == "title":  # after the credits
                await self._caller.act("continue_game")

    def _plan(self, game: str) -> list[Step]:
        return [step for step in self._route.steps if step.is_for(game)]

    async def _start_game(self) -> None:
        caller = self._caller
        await self._skip_intro()
        for _ in range(MAX_OPENING_MENUS):
            if caller.state["scene"] == "overworld":
                with suppress(Setback):  # they only save time
                    await caller.act("set_options")
                return
            await caller.act("choose", option=READY_MADE_NAME if caller.state.get("screen") == "name_choice" else "1")
        raise GaveUp("The game's opening did not end.")

    async def _skip_intro(self) -> None:
        """Read on to the first menu. On a console the game may not be recognised until its title shows."""
        caller = self._caller
        for presses_left in reversed(range(MAX_INTRO_PRESSES)):
            try:
                await caller.act("do_action", action="text")
                return
            except Setback:
                if not presses_left or caller.state.get("cause", "no_pack") != "no_pack":
                    raise
            await caller.try_to_act("press_button", button="start", wait_frames=INTRO_WAIT_FRAMES)

    async def _first_step(self) -> int:
        state = await self._caller.read_menus("all")
        self._team.take_stock(state)
        passed = [step.milestone and step.until and step.until.holds(state) for step in self._steps]
        return max((index + 1 for index, holds in enumerate(passed) if holds), default=0)

    async def _try_step(self, index: int) -> int:
        """Make one attempt at a step of the script, and return the index of the step to try next."""
        step, trouble, following = self._steps[index], "what it should bring about did not happen", index
        try:
            await self._prepare(index)
            if self._failures[index] and step.teach and self._team.has(step.teach.item):
                await self._team.teach(step.teach)  # whoever gave it may be gone
            else:
                await self._attempt(step)
            is_done = not step.until or await self._holds(step.until)
        except Setback as setback:
            trouble, is_done = str(setback), bool(step.until and await self._is_known(step.until))
            if isinstance(setback, Defeat):
                self._defeats[index] += 1
                self._team.note_rest()
                if step.after_blackout:
                    following = [each.label for each in self._steps].index(step.after_blackout)
        if is_done:
            await self._finish(step)
            return index + 1
        self._failures[index] += 1
        return self._after_failure(index, trouble, following)

    async def _prepare(self, index: int) -> None:
        step = self._steps[index]
        await self._team.prepare_for(step)
        if self._defeats[index] >= DEFEATS_BEFORE_TRAINING and not step.train:
            await self._gain_a_level(index)

    async def _finish(self, step: Step) -> None:
        self._on_step(step, self._outcome())

    def _after_failure(self, index: int, trouble: str, following: int) -> int:
        """Return `following`, the index of the step to try next, or raise GaveUp if this one has failed too often."""
        if self._failures[index] >= MAX_ATTEMPTS:
            raise GaveUp(f"{self._steps[index].note} Failed {MAX_ATTEMPTS} times, the last because: {trouble}")
        return following

    async def _gain_a_level(self, index: int) -> None:
        """Train one more level at the script's last training spot, unless a badge has been won since that step."""
        for step in reversed(self._steps[:index]):
            if step.until and step.until.badge:
                return
            if step.train:
                await self._train(step, min(100, highest_level(self._caller.state) + 1))
                await self._heal()
                return

    async def _attempt(self, step: Step) -> None:
        caller, team = self._caller, self._team
        self._answers.clear()
        await self._answer()  # a question that can come anywhere may have stopped the last attempt
        self._answers = deque(step.answers)
        if step.train and step.until:
            await self._train(step, step.until.level or 1)
            return
        await team.use(step.use)
        if step.heal:
            await self._heal()
        if step.deposit:
            team.take_stock(await caller.look_up("bag"))
            await team.part_with("deposit", step.deposit)
        for place, x, y in step.via:
            await self._go(step, place, (x, y))
        if step.at or not (step.talk or is_on(caller.state, step.map)):
            await self._go(step, step.map, step.at)
        if step.catch:
            await self._catch(step, step.catch)
            return
        if step.sell or step.buy:
            await self._shop(step)
        if step.talk:
            await self._talk(step, step.talk)
        if step.errand:
            await self._insist(step, step.errand.tool, **step.errand.arguments)
        await self._answer()
        await team.fight(step)
        if step.teach:
            await team.teach(step.teach)

    async def _go(self, step: Step, place: int | str | None, square: Square | None = None, **options: Any) -> None:
        target = {"target_map_id": place} | ({"target_x": square[0], "target_y": square[1]} if square else {})
        await self._insist(step, "navigate_to", on_battle=_on_battle(step), **target, **options)

    async def _talk(self, step: Step, whom: Square | str, **options: Any) -> None:
        await self._insist(step, "talk_to", **_whom(whom), map=step.map, on_battle=_on_battle(step), **options)

    async def _insist(self, step: Step, tool: str, **arguments: Any) -> None:
        """Repeat a call until it is done, through the battles and the expected questions that get in its way."""
        caller = self._caller
        for _ in range(MAX_INTERRUPTIONS):
            try:
                await caller.act(tool, **arguments)
            except Setback:
                if not await self._answer():
                    raise
                continue
            is_done = caller.state["outcome"] == "done"
            await self._team.fight(step)
            if is_done or (step.until and step.until.holds(caller.state)):
                return
        raise Setback(f"{tool} was interrupted {MAX_INTERRUPTIONS} times.")

    async def _answer(self) -> bool:
        """Answer the questions that are waiting, as far as the route has answers. Return whether it had any."""
        caller, calls = self._caller, self._caller.count
        while caller.is_asked and caller.count < calls + MAX_INTERRUPTIONS:
            question = " ".join((*caller.state.get("heard", ())[-1:], caller.state.get("dialogue", "")))
            reply = next((each for words, each in self._route.replies.items() if words in question), None)
            if not (reply or self._answers):
                break
            await caller.act("choose", option=reply or self._answers.popleft())
        return caller.count > calls

    async def _shop(self, step: Step) -> None:
        self._team.take_stock(await self._caller.look_up("bag"))
        await self._team.part_with("sell", step.sell)
        for item, count in step.buy.items():
            await self._team.top_up(item, count)

    async def _train(self, step: Step, level: int) -> None:
        if highest_level(self._caller.state) < level:
            if not is_on(self._caller.state, step.map):
                await self._go(step, step.map)
            await self._insist(step, "train", level=level)

    async def _catch(self, step: Step, catch: Catch) -> None:
        if step.until and step.until.holds(self._caller.state):
            return
        if step.talk:
            await self._caller.act("talk_to", **_whom(step.talk))
        try:
            await self._insist(step, "hunt", **catch.model_dump(exclude_none=True))
        except Setback:
            if self._caller.state.get("cause") != "no_balls":
                raise
            raise GaveUp(f"{step.note} There is no {catch.ball} left.") from None

    async def _heal(self) -> None:
        if not self._team.is_rested:
            await self._insist(_TO_THE_NURSE, "navigate_smart", target_type="heal", on_battle="run")
            self._team.note_rest()

    async def _holds(self, condition: Condition) -> bool:
        """Return whether a condition on the game is met. If the known state does not show it, check in the menus."""
        if await self._is_known(condition):
            return True
        parts = {"card": condition.badge, "bag": condition.item, "party": condition.party or condition.level}
        state = await self._caller.read_menus(*filter(parts.get, parts))
        self._team.take_stock(state)
        return self._as_on_screen(condition).holds(state)

    async def _is_known(self, condition: Condition) -> bool:
        condition = self._as_on_screen(condition)
        if condition.holds(self._caller.state):
            return True
        state = await self._caller.look_up()
        self._team.take_stock(state)
        return condition.holds(state)

    def _as_on_screen(self, condition: Condition) -> Condition:
        return condition.model_copy(update={"item": condition.item and self._caller.glossary.item(condition.item)})


def _whom(talk: Square | str) -> dict[str, object]:
    return {"who": talk} if isinstance(talk, str) else {"x": talk[0], "y": talk[1]}


def _on_battle(step: Step) -> str:
    """Return the `on_battle` argument for a step's tool calls: fight wild Pokémon, run, or stop.

    A step with stat-boosting items stops, so that the player can use them at the start of the battle.
    """
    return "stop" if step.boost else step.wild
