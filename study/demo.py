"""Clients that map the practice cartridge and play it to its end with the public tools, and tell what they do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mcp import Client

from common.errors import GbrigError
from study.replies import fields_of, text_of

State = dict[str, Any]
Narrator = Callable[[str, str], None]  # (says, does, sees or hears; the line)

BADGE = "LAMP"
MAX_CALLS, MAX_TRIES = 400, 8
TALLOW_COVE, CLOVER_PATH, LIGHTHOUSE, LAMP_ROOM = 0, 1, 3, 4
GRAN, COVE_SIGN, PARCEL, TEAPOT, KEEPER = (5, 3), (7, 2), (2, 10), (0, 3), (2, 2)


class DemoFailed(GbrigError):
    """Raised when the demo's client does not reach the end of the game."""


@dataclass
class DemoClient:
    """Calls tools, and narrates each call and its reply through `tell`."""

    client: Client
    tell: Narrator
    state: State = field(default_factory=dict)
    calls: int = 0

    async def start_a_game(self) -> None:
        for _ in range(MAX_TRIES):
            if "menu" in await self.call("press_button", button="a"):
                await self.call("choose", option="NEW GAME")
                return
        raise DemoFailed("The demo did not get past the title screen.")

    async def say(self, text: str) -> None:
        self.tell("says", text)
        await self.client.call_tool("say", {"text": text})

    async def call(self, tool: str, /, **arguments: object) -> State:
        """Call a tool, and narrate the call and its reply.

        While a person has the controls, wait and then call again.
        """
        self.calls += 1
        if self.calls > MAX_CALLS:
            raise DemoFailed(f"The demo gave up after {MAX_CALLS} calls.")
        self.tell("does", f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})")
        state = await self._ask(tool, arguments)
        while "controls" in state and state.get("outcome") == "interrupted":
            await self._ask("wait", {"seconds": 5})
            state = await self._ask(tool, arguments)
        for message in state.get("heard", ()):
            self.tell("hears", message)
        self.tell("sees", "; ".join(_describe(state)))
        self.state = state
        return state

    async def _ask(self, tool: str, arguments: dict[str, object]) -> State:
        result = await self.client.call_tool(tool, arguments)
        if result.is_error:
            raise DemoFailed(f"The demo's call of {tool} was refused: {text_of(result)}")
        return fields_of(result)


class DemoMapper(DemoClient):
    """Has gbrig map the start of the practice cartridge, of which it is told nothing, and walk back."""

    async def play(self) -> None:
        await self.say("First with no pack: gbrig knows nothing of this cartridge, and has only its pixels.")
        await self.call("wait", seconds=1)
        await self.start_a_game()
        await self.say("Which sprite am I, and where is the way out?")
        await self.finish("navigate_smart", target_type="exit")
        home = self.state.get("found", {}).get("doors", [{}])[0].get("to_area")
        await self.say("One bump teaches every wall that looks the same.")
        await self.call("navigate_smart", target_type="transition", direction="up")
        for row in (await self._ask("get_wide_map", {})).get("rows", ()):
            self.tell("sees", row)
        await self.say("Now back home, by that map.")
        if home is None or (await self.finish("navigate_to", target_map_id=home)).get("area") != home:
            await self.say("The way home was not found this time.")
        else:
            await self.say("Home again.")

    async def finish(self, tool: str, **arguments: object) -> State:
        """Repeat a call that runs out of time or is held up, as it can be at the console's own speed."""
        for _ in range(MAX_TRIES):
            state = await self.call(tool, **arguments)
            if state["outcome"] != "timeout" and state.get("cause") not in ("obstacle", "cut", "text_appeared"):
                break
        return state


class DemoPlayer(DemoClient):
    """Plays the practice cartridge's story by a fixed script."""

    async def play(self) -> None:
        await self.say("Now with its pack. The lighthouse has gone dark, and I know only what the capture card shows.")
        await self.start_a_game()
        await self.talk(GRAN, "Gran looks as if she has something to ask.")
        await self.call("choose", option="YES")
        await self.walk("Out of the door, then.", TALLOW_COVE)
        await self.talk(COVE_SIGN, "What does the sign say?")
        await self.walk("North. The way leads through tall grass.", CLOVER_PATH)
        await self.talk(PARCEL, "There is a parcel below the ledge.")
        for _ in range(MAX_TRIES):
            await self.walk("On to the lighthouse.", LIGHTHOUSE)
            await self.talk(TEAPOT, "Tea first.")
            await self.walk("Up the stairs.", LAMP_ROOM)
            await self.talk(KEEPER, "This must be the keeper.")
            await self.call("choose", option="YES")
            await self.fight()
            if self.state.get("map_id") == LAMP_ROOM:
                break
        await self.check_the_badge()

    async def walk(self, remark: str, map_id: int) -> None:
        await self.say(remark)
        await self.repeat_until_done("navigate_to", target_map_id=map_id)

    async def talk(self, square: tuple[int, int], remark: str) -> None:
        await self.say(remark)
        await self.repeat_until_done("talk_to", x=square[0], y=square[1])

    async def repeat_until_done(self, tool: str, **arguments: object) -> None:
        """Repeat a call until it is done, fighting whatever gets in the way."""
        for _ in range(2 * MAX_TRIES):
            if (await self.call(tool, **arguments))["outcome"] == "done":
                return
            await self.fight()
        raise DemoFailed(f"The demo could not finish {tool}: {self.state.get('reason')}")

    async def fight(self) -> None:
        while self.state.get("scene") == "battle":
            enemy = self.state.get("battle", {}).get("enemy", {}).get("name")
            await self.call("battle", action="move", name="BONK" if enemy == "DRIPLET" else "FLICKER")
        if self.state.get("scene") in ("dialogue", "transition"):
            await self.call("do_action", action="text")

    async def check_the_badge(self) -> None:
        await self.say("Is the badge really on my card?")
        await self.repeat_until_done("refresh_state", what="card")
        if BADGE not in (await self.call("get_game_state")).get("badges", ()):
            raise DemoFailed("The demo ended without the Lamp Badge.")
        await self.say("It is. The lamp is lit!")


def _describe(state: State) -> Iterator[str]:
    """Yield short phrases for the scene, position, battle, menu and badges in a reply."""
    yield state["scene"]
    if "map" in state and "x" in state.get("player", {}):
        yield "{map} at {x},{y}".format(map=state["map"], **state["player"])
    if "avatar" in state:
        yield "area {area} at {x},{y}".format(area=state["area"], **state["avatar"])
    for sort, found in state.get("found", {}).items():
        yield f"{sort} found: {len(found)}"
    for side in state.get("battle", {}).values():
        if isinstance(side, dict) and {"name", "hp_fraction"} <= side.keys():
            yield f"{side['name']} {side['hp_fraction']:.0%} HP"
    if "menu" in state:
        yield " / ".join(state["menu"].get("options", ()))
    if state.get("badges"):
        yield f"badges: {', '.join(state['badges'])}"
    if "reason" in state:
        yield f"{state['outcome']}: {state['reason']}"
