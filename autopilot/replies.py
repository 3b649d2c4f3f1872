"""Turns the game's state into the fields of a tool's reply: in full when asked for, and briefly after an action."""

from typing import Any, Generic

from autopilot.brief import ClientMemory, Message, News
from autopilot.follower import FinishedAction
from vision.observation import Seen
from vision.serialise import as_dict


class Reporter(Generic[Seen]):
    """Turns observations into a reply's fields. A game whose observation has more fields overrides this."""

    hidden: tuple[str, ...] = ("game", "text", "dialogue_lines", "prompt")  # these are for the play loop

    def full_state(self, seen: Seen) -> dict[str, Any]:
        """Return every field of the observation that the agent is told."""
        state = {key: value for key, value in as_dict(seen).items() if key not in self.hidden}
        state.get("player", {}).pop("stride", None)
        for key in ("cursor", "columns", "marked"):
            state.get("menu", {}).pop(key, None)
        if seen.scene in ("menu", "unknown", "title") and not (seen.menu or seen.dialogue):
            state["lines"] = [" ".join(row.split()) for row in seen.text if row.strip()]
        return {key: value for key, value in state.items() if value not in ([], {})}

    def short_state(self, seen: Seen) -> dict[str, Any]:
        """Return the fields that are worth telling after every action."""
        return self.full_state(seen)

    def state_after_action(self, seen: Seen) -> dict[str, Any]:
        """Return the state for an action's full reply. It is called once for each action."""
        return self.short_state(seen)

    def background(self) -> dict[str, object]:
        """Return the fields that `get_game_state` adds to the observation. By default there are none."""
        return {}

    def take_news(self, action: FinishedAction) -> News:
        """Return the messages and the events since the last action."""
        return News(tuple(map(Message, action.heard)))

    def new_client(self) -> ClientMemory:
        """Return a blank record of what one client has been told, for its brief replies."""
        return ClientMemory()
