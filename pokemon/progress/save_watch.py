"""Follows NEW GAME, CONTINUE and SAVE on screen, to know whether saving would erase another playthrough."""

from collections.abc import Callable
from typing import Protocol

from autopilot.follower import Follower
from pokemon.generation import match_in_any
from pokemon.labels import find_label
from pokemon.language.messages import MessageKind
from pokemon.observation import Observation, ScreenName
from pokemon.observer import PokemonObserver


class TrainerIdentity(Protocol):
    """The interface for asking whether the player's trainer ID is known or still has to be looked up.

    TrainerWatch implements it.
    """

    knows_id: bool

    @property
    def wants_id(self) -> bool: ...

    def note_looked(self, *, has_party: bool) -> None: ...


class SaveWatch(Follower):
    """Tracks whether the cartridge has a save, and whether the game in play is a new one that would erase it.

    The game itself warns only if the trainers' IDs differ, and an emulator can give two games the same ID.
    """

    def __init__(self, observer: PokemonObserver) -> None:
        self.has_save: bool | None = None  # whether the cartridge holds a saved game, if that has been seen
        self.is_new_game = False  # NEW GAME was chosen, and the title has not been back since
        self.on_new_game: list[Callable[[], None]] = []
        self.on_opening: list[Callable[[], None]] = []  # as the title or the main menu first shows
        self.erasing_is_known = False  # the agent has been told, or has asked for it
        self.trainer: TrainerIdentity | None = None
        self.require_permission: Callable[[], None] = lambda: None  # raises Stop while saving is forbidden
        self._observer = observer
        self._chose_new_game = self._saved = self._in_opening = False

    @property
    def would_erase(self) -> bool:
        """Whether the next save would replace a game other than the one in play."""
        return self.is_new_game and not self._saved and bool(self.has_save)

    def note_saved(self) -> None:
        self.has_save = self._saved = True

    def on_look(self, seen: Observation) -> None:
        if not (facts := self._observer.known_facts):
            return
        if seen.scene == "title" or seen.screen in (ScreenName.MAIN_MENU, ScreenName.CONTINUE):
            if not self._in_opening:
                for listener in self.on_opening:
                    listener()
            self._in_opening = True
            self.is_new_game = self._saved = self.erasing_is_known = False
            if seen.screen == ScreenName.CONTINUE:
                self._chose_new_game, self.has_save = False, True
            elif seen.menu and seen.menu.selected:
                self._chose_new_game = find_label("NEW GAME", [seen.menu.selected], facts) is not None
                if (place := find_label("NEW GAME", seen.menu.options, facts)) is not None:
                    self.has_save = place > 0  # CONTINUE is above it
        elif not self.is_new_game and (
            seen.screen == ScreenName.NAME_CHOICE
            or (self._chose_new_game and (seen.dialogue or seen.scene == "overworld"))
        ):
            self._chose_new_game, self.is_new_game, self._in_opening = False, True, False
            for listener in self.on_new_game:
                listener()
        elif seen.scene == "overworld":
            self._in_opening = False

    def on_message(self, message: str) -> None:
        if match_in_any(MessageKind.SAVED, message):
            self.note_saved()
