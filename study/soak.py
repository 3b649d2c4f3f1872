"""The soak test: many random menu presses and steps through the tools, each checked against what happened.

On the bench the check reads the emulator's memory, which the server under test never sees. On a real console it uses
where the cursor or the player is seen once the screen has settled.
"""

import operator
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from typing import Any

from mcp import Client

from common.errors import BadInput
from pokemon.facts import GameFacts
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, Observation
from pokemon.terrain import terrain
from vision.observation import STEPS, Direction

MAX_OPENING_PRESSES = 80
MAX_WALK = 4  # as far as is in view
MAX_BURST = 6  # fewer than the start menu has entries, so that one too many cannot look like one too few
CALLS_PER_ROUND = 6
MAX_OUTAGE_S = 300
MAX_GROWTH_MB = 10


@dataclass
class Tally:
    """Counts a soak's presses and steps, and those that went wrong."""

    presses: int = 0
    steps: int = 0
    lost: int = 0
    doubled: int = 0
    misreported: int = 0  # calls after which the server's account differed from memory
    mishaps: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return self.presses + self.steps

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(operator.add, astuple(self), astuple(other)))

    def __str__(self) -> str:
        faults = f"{self.lost} lost, {self.doubled} doubled, {self.misreported} misreported"
        return f"{self.presses} menu presses and {self.steps} steps; {faults}"


@dataclass(frozen=True, slots=True)
class BurnIn:
    """The result of a long test of random presses on a real rig, with the health of its pad, capture and memory."""

    tally: Tally
    outages: int
    wire_presses: int  # every one, those that got past the title included
    expired_holds: int
    damaged_frames: int
    memory_mb: tuple[float, float]  # once warmed up, and at the end

    def faults(self) -> Iterator[str]:
        """Yield a sentence for each reason that the rig failed."""
        yield from self.tally.mishaps
        if self.expired_holds:
            yield f"The play loop hung with a button held {self.expired_holds} times."
        if (growth := self.memory_mb[1] - self.memory_mb[0]) > MAX_GROWTH_MB:
            yield f"Memory grew by {growth:.0f} MB."

    def __str__(self) -> str:
        tally, (warm_mb, last_mb) = self.tally, self.memory_mb
        return (
            f"{tally.presses} menu presses and {tally.steps} steps; {tally.lost} lost, {tally.doubled} doubled.\n"
            f"{self.wire_presses} presses on the wires in all. The pad's watchdog fired {self.expired_holds} times.\n"
            f"The picture was lost {self.outages} times, and {self.damaged_frames} damaged frames were dropped.\n"
            f"Memory: {warm_mb:.0f} MB once warmed up, and {last_mb:.0f} MB at the end."
        )


class OutageWatch:
    """Notices when the capture has no signal."""

    def __init__(self) -> None:
        self._lost = False

    def see(self, seen: Observation) -> None:
        self._lost = self._lost or seen.scene == "no_signal"

    def take(self) -> bool:
        """Return whether the signal was lost since the last call of this method."""
        lost, self._lost = self._lost, False
        return lost


class SignalLost(Exception):
    """Raised when the capture lost its signal during a call, so that the call's effect is unknown."""


class Soak:
    """Walks and moves the menu's cursor at random, and counts presses that were lost or doubled.

    `truth` returns the real state. `lost_signal` says whether the picture has been missing since it was last called.
    """

    def __init__(
        self,
        client: Client,
        truth: Callable[[], Observation],
        facts: GameFacts,
        seed: int,
        lost_signal: Callable[[], bool] = lambda: False,
    ) -> None:
        self._lost_signal = lost_signal
        self.tally = Tally()
        self.outages = 0  # of the picture
        self._home = 0, 0
        self._client, self._truth, self._facts, self._random = client, truth, facts, random.Random(seed)

    async def run(
        self,
        count: int,
        on_progress: Callable[[int], None] = lambda done: None,
        is_over: Callable[[], bool] = lambda: False,
    ) -> Tally:
        """Reach the overworld, then make at least `count` presses and steps, or stop when `is_over` says so."""
        await self._reach_play()
        self._home = _square(self._truth())
        while (before := self.tally.total) < count and not is_over():
            try:
                await self._play_round()
            except SignalLost:
                self.outages += 1
                if not await self._wait_for_signal():
                    self.tally.mishaps.append(f"The picture was lost, and not back after {MAX_OUTAGE_S} s.")
                    break
            on_progress(self.tally.total - before)
        return self.tally

    async def _play_round(self) -> None:
        """Take a few walks, open the start menu, move its cursor a few times, and close it."""
        for _ in range(CALLS_PER_ROUND):
            await self._walk()
        if await self._toggle_menu("start", "start_menu"):
            for _ in range(CALLS_PER_ROUND):
                await self._move_cursor()
        await self._toggle_menu(self._random.choice(["start", "b"]) if self._truth().menu else "b", None)

    async def _wait_for_signal(self) -> bool:
        """Wait for the signal to return, and close any menu. Return False if it is not back in MAX_OUTAGE_S."""
        for _ in range(MAX_OUTAGE_S):
            with suppress(SignalLost):
                await self._call("wait", seconds=1)
                await self._call("close_menus")
                return True
        return False

    async def _call(self, tool: str, **arguments: object) -> dict[str, Any]:
        result = await self._client.call_tool(tool, arguments)
        if result.is_error or result.structured_content is None:
            raise BadInput(f"The soak cannot go on, as {tool} was refused: {result.content}")
        reply = dict(result.structured_content)
        if self._lost_signal():
            raise SignalLost
        return reply

    async def _reach_play(self) -> None:
        """Press A until the player is in the overworld."""
        for _ in range(MAX_OPENING_PRESSES):
            with suppress(SignalLost):
                if (await self._call("press_button", button="a")).get("scene") == self._truth().scene == "overworld":
                    return
        raise BadInput("Pressing A did not lead to the overworld. Give the soak a save made in a town.")

    async def _toggle_menu(self, button: str, screen: str | None) -> bool:
        """Press a button that should open or close the menu, score it, and return whether `screen` then showed."""
        reply = await self._call("press_button", button=button)
        worked = self._truth().screen == screen
        self.tally.presses += 1
        self._score(f"{button} for the menu", 1, int(worked), reply, agrees=reply.get("screen") == self._truth().screen)
        return worked

    async def _move_cursor(self) -> None:
        before = self._truth().menu
        if not before or before.cursor is None:
            return
        button, sign = self._random.choice([("down", 1), ("up", -1)])
        count = self._random.randint(1, min(MAX_BURST, len(before.options) - 2))
        pace = self._random.choice([{}, {"interval_ms": 0}, {"interval_ms": 100}])
        reply = await self._call("press_buttons", buttons=[button] * count, **pace)
        after = self._truth().menu
        moved = (after.cursor - before.cursor) * sign % len(before.options) if after and after.cursor is not None else 0
        self.tally.presses += count
        agrees = reply.get("menu", {}).get("selected") == (after and after.selected)
        self._score(f"{count} of {button}, {pace or 'settling'}", count, moved, reply, agrees=agrees)

    async def _walk(self) -> None:
        before = self._truth()
        room = {way: length for way in STEPS if (length := self._free_steps(before, way))}
        if not room:  # memory shows no map yet, so the next press comes hard on the heels of the menu's closing
            return
        way = self._random.choice(list(room))
        count = self._random.randint(1, room[way])
        reply = await self._call("do_action", action="walk", direction=way, count=count)
        after = self._truth()
        (x, y), (new_x, new_y), (dx, dy) = _square(before), _square(after), STEPS[way]
        moved = (new_x - x) * dx + (new_y - y) * dy
        if moved < count and reply["outcome"] == "blocked" and _someone_is_near(after):
            count = moved  # a person stepped into the way
        self.tally.steps += count
        player = reply.get("player", {})
        agrees = (player.get("x", new_x), player.get("y", new_y)) == (new_x, new_y)
        self._score(f"{count} steps {way} from {x},{y}", count, moved, reply, agrees=agrees)

    def _free_steps(self, seen: Observation, way: Direction) -> int:
        """Return how many steps the player can take in a direction without meeting a wall, person, grass or door."""
        if seen.scene != "overworld" or seen.map_id is None or not seen.walkable:
            return 0
        ground, (x, y), (dx, dy) = terrain(self._facts, seen.map_id), _square(seen), STEPS[way]
        people = {(npc.dx, npc.dy) for npc in seen.npcs or ()}
        doors = {(warp.x, warp.y) for warp in ground.map.warps}
        for length in range(MAX_WALK):
            right, down = dx * (length + 1), dy * (length + 1)
            square = x + right, y + down
            is_ground = seen.walkable[PLAYER_ROW + down][PLAYER_COLUMN + right] == "1" and ground.contains(*square)
            if not is_ground or (right, down) in people or square in doors or not self._is_near_home(square):
                return length
            if ground.tile(*square) == ground.tileset.grass:
                return length
        return MAX_WALK

    def _is_near_home(self, square: tuple[int, int]) -> bool:
        """Return whether a square is near the start. Further off there may be a trainer or a scripted scene."""
        return max(abs(square[0] - self._home[0]), abs(square[1] - self._home[1])) <= MAX_WALK

    def _score(self, what: str, asked: int, happened: int, reply: dict[str, Any], *, agrees: bool) -> None:
        """Add one call to the tally: moves asked for against moves made, and whether the reply matched the truth."""
        self.tally.lost += max(0, asked - happened)
        self.tally.doubled += max(0, happened - asked)
        self.tally.misreported += not agrees
        if asked != happened or not agrees:
            account = {key: reply[key] for key in ("outcome", "reason", "scene", "player", "menu") if key in reply}
            self.tally.mishaps.append(f"{what}: {happened} happened, and the server said {account}")


def _square(seen: Observation) -> tuple[int, int]:
    assert seen.player and seen.player.x is not None and seen.player.y is not None
    return seen.player.x, seen.player.y


def _someone_is_near(seen: Observation) -> bool:
    return any(abs(npc.dx) + abs(npc.dy) <= 2 for npc in seen.npcs or ())
