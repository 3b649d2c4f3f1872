"""Track who opened the menu on screen: the player, or a character who is asking something."""

from autopilot.follower import Follower
from pokemon.observation import Observation, ScreenName

MAX_LINES = 12


class MenuOrigin(Follower):
    """Follows how each menu came up, since the party list and a new move's offer look the same whoever opened them."""

    def __init__(self) -> None:
        self.is_player = False  # what is on screen was reached through the start menu, as a TM's questions are
        self.is_speaker = False  # it follows somebody's yes-or-no question, as a trade's party list does
        self.lines: list[str] = []  # of the speech that led from the last menu to this one
        self._at_menu = False

    def on_look(self, seen: Observation) -> None:
        if seen.menu:
            self._at_menu = True
        elif seen.dialogue:
            self.lines, self._at_menu = [] if self._at_menu else self.lines[-MAX_LINES:], False
            for line in filter(None, seen.dialogue_lines):
                self._note(line)
        if seen.scene == "battle":
            self.is_player = self.is_speaker = False
        elif seen.scene == "overworld":
            self.is_player = False  # not is_speaker: the map shows for a moment between a question and its list
        elif seen.screen in (ScreenName.START_MENU, ScreenName.BAG):
            self.is_player, self.is_speaker = True, False
        elif seen.screen == ScreenName.YES_NO:
            self.is_speaker = not self.is_player

    def _note(self, line: str) -> None:
        """Add a line of the text box, which may be known already, or have grown by some letters."""
        if self.lines and line.startswith(self.lines[-1]):
            self.lines[-1] = line
        elif line not in self.lines[-2:]:
            self.lines.append(line)
