"""Makes a scripted player's MCP tool calls, counts them, and keeps the latest game state."""

from typing import Any

from mcp import Client

from study.glossary import Glossary
from study.merging import LASTING, merged
from study.replies import fields_of, text_of
from study.route import State

MAX_REPEATS = 60  # of one call that keeps running out of time
WARNINGS = ("low_hp", "worn_party", "outmatched", "long_way", "safari_steps", "safari_over")  # a repeat goes on


class Setback(Exception):
    """Raised when a tool call or a step of the player's script fails, so that the step has to be begun again."""


class Defeat(Setback):
    """Raised when every Pokémon in the party has fainted (a blackout)."""


class Caller:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.state: dict[str, Any] = {}  # as of the last action
        self.glossary = Glossary()
        self.count = self.reply_chars = self.blackouts = 0
        self.has_won = False
        self.max_repeats = MAX_REPEATS

    @property
    def in_battle(self) -> bool:
        return self.state.get("scene") == "battle"

    @property
    def is_asked(self) -> bool:
        return not self.in_battle and "menu" in self.state

    async def act(self, tool: str, **arguments: Any) -> None:
        """Call an action tool, repeating it after a timeout or a warning, and update `state`.

        Raise Setback if it fails, unless a battle has begun: that is left to the code that called this.
        """
        for _ in range(self.max_repeats):
            reply = await self.ask(tool, **arguments)
            self.state = merged(self.state, reply)
            self.state.pop("bag", None)  # no action's reply tells how it has changed
            if reply["outcome"] != "timeout" and reply.get("cause") not in WARNINGS:
                break
        self.has_won |= self.state.get("cause") == "won"
        self.state["hall_of_fame"] = self.has_won
        reason = self.state.get("reason", "")
        if self.state.get("cause") == "blacked_out":
            self.blackouts += 1
            raise Defeat(reason)
        if self.state["outcome"] != "done" and not self.in_battle:
            raise Setback(f"{tool}: {reason}")

    async def try_to_act(self, tool: str, /, **arguments: Any) -> None:
        """Call an action tool as `act` does, but go on after any setback other than a defeat."""
        try:
            await self.act(tool, **arguments)
        except Defeat:
            raise
        except Setback:
            pass

    async def ask(self, tool: str, **arguments: Any) -> State:
        self.count += 1
        result = await self._client.call_tool(tool, arguments)
        text = text_of(result)
        self.reply_chars += len(text)
        if result.is_error:
            raise Setback(text)
        return fields_of(result)

    async def look_up(self, *parts: str) -> State:
        """Return the game state that the server knows, first reading any unknown `parts` in the game's menus.

        A part is `bag`, `party`, `moves` or `card`.
        """
        state = await self.ask("get_game_state")
        party = state.get("party", ())
        known = {
            "bag": "bag" in state,
            "party": bool(party),
            "moves": bool(party) and all("moves" in member for member in party),
            "card": "badges" in state and "money" in state,
        }
        if unknown := [part for part in parts if not known[part]]:
            state = await self.read_menus(*unknown)
        self.state = {**self.state, **{key: state[key] for key in LASTING if key in state}}
        return state

    async def read_menus(self, *parts: str) -> State:
        for part in parts:
            await self.act("refresh_state", what=part)
        return await self.ask("get_game_state")
