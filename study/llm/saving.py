"""Saves the game for the model: every so many calls, and when play stops."""

from dataclasses import dataclass

from study.llm.game_tools import GameTools, ToolReply

MAX_SAVE_CALLS = 3  # in real time, a long speech outlasts one call
CANNOT_SAVE = "This server has no tool that saves, so the game has only what the model saved itself."


@dataclass(frozen=True)
class SavePolicy:
    """How often the game is saved for the model, and whether that may erase another playthrough."""

    every: int = 0  # calls; 0 leaves saving to the model
    overwrite: bool = False  # the owner lets another playthrough be erased
    emulated: bool = False  # so unsaved play dies with this process


class Saver:
    """Passes on the model's tool calls, tracks whether there is unsaved progress, and saves the game."""

    def __init__(self, tools: GameTools, policy: SavePolicy) -> None:
        self._tools, self._policy = tools, policy
        self._calls_since_try = 0
        self._unsaved = self._in_call = self._in_game = self._protected = False
        self._scene: str | None = None

    @property
    def can_save(self) -> bool:
        return "save_game" in self._tools

    @property
    def is_due(self) -> bool:
        """Whether a periodic save is due. It waits for the overworld, so that no menu or dialogue is interrupted."""
        enough_calls = 0 < self._policy.every <= self._calls_since_try
        return enough_calls and self._unsaved and self._scene == "overworld" and self.can_save and not self._protected

    @property
    def play_would_be_lost(self) -> bool:
        """Whether saving is forbidden on an emulator, so that all progress will be lost on exit."""
        return self._protected and self._policy.emulated

    async def call(self, name: str, arguments: dict[str, object]) -> ToolReply:
        """Call a tool, and note whether that leaves progress unsaved."""
        self._in_call = True  # it stays so if the call is cancelled half way
        reply = await self._tools.call(name, **arguments)
        self._in_call = False
        self._calls_since_try += 1
        self._follow(reply)
        if name == "save_game" and reply.fields.get("outcome") == "done":
            self._unsaved, self._calls_since_try = False, 0
        elif "outcome" in reply.fields:  # only actions have one
            self._unsaved = True
        return reply

    async def save(self) -> ToolReply:
        """Call save_game, again if it times out, and return the last reply."""
        for _ in range(MAX_SAVE_CALLS):
            reply = await self.call("save_game", {"overwrite": self._policy.overwrite})
            if reply.fields.get("outcome") != "timeout":
                break
        self._calls_since_try = 0
        self._protected = reply.fields.get("cause") == "protected_save"
        return reply

    async def has_unsaved_play(self) -> bool:
        """Return whether automatic saving is on, and stopping now would lose progress. At the title there is none."""
        if not (self._policy.every and (self._unsaved or self._in_call)):
            return False
        if not self.can_save or "get_game_state" not in self._tools:
            return True
        self._follow(await self._tools.call("get_game_state"))
        return self._in_game

    def _follow(self, reply: ToolReply) -> None:
        """Note the scene in a reply, and whether the game is past its title and main menu."""
        fields = reply.fields
        self._scene = fields.get("scene", self._scene)
        if self._scene == "title" or fields.get("screen") in ("main_menu", "continue"):
            self._in_game = False
        elif self._scene in ("overworld", "battle") or "map_id" in fields or "map" in fields:
            self._in_game = True
