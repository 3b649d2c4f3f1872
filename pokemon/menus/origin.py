"""Track who opened the menu on screen: the player, or a character who is asking something."""

from autopilot.follower import Follower
from pokemon.observation import Observation, ScreenName

MAX_PAGES = 12


class MenuOrigin(Follower):
    """Follows how each menu came up, since the party list and a new move's offer look the same whoever opened them."""

    def __init__(self) -> None:
        self.is_player = False  # what is on screen was reached through the start menu, as a TM's questions are
        self.is_speaker = False  # it follows somebody's yes-or-no question, as a trade's party list does
        self.pages: list[str] = []  # of the speech that led from the last menu to this one
        self._at_menu = False

    def on_look(self, seen: Observation) -> None:
        if seen.menu:
            self._at_menu = True
        elif seen.dialogue:
            pages = [] if self._at_menu else self.pages[-MAX_PAGES:]
            is_same_page = pages and seen.dialogue.startswith(pages[-1])
            self.pages, self._at_menu = [*(pages[:-1] if is_same_page else pages), seen.dialogue], False
        if seen.scene == "battle":
            self.is_player = self.is_speaker = False
        elif seen.scene == "overworld":
            self.is_player = False  # not is_speaker: the map shows for a moment between a question and its list
        elif seen.screen in (ScreenName.START_MENU, ScreenName.BAG):
            self.is_player, self.is_speaker = True, False
        elif seen.screen == ScreenName.YES_NO:
            self.is_speaker = not self.is_player
