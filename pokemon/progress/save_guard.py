"""Refuses the press of A that would save over a game which the agent may not replace, whichever tool makes it."""

from autopilot.follower import Follower
from autopilot.result import Stop
from hal.buttons import Button
from pokemon.facts import GameFacts
from pokemon.labels import find_label
from pokemon.observation import SCREENS_BEFORE_PLAY, Observation, ScreenName
from pokemon.observer import PokemonObserver
from pokemon.progress.save_watch import SaveWatch
from pokemon.progress.trainer_watch import TrainerWatch

_AFTER_THE_PCS_MENU = (None, ScreenName.POKEMON_PC, ScreenName.YES_NO)
ALLOW_IT = "Only the owner can allow that, by starting gbrig play with --save-over."
PROTECTED = f"This would save over a game that gbrig play is not known to have begun. {ALLOW_IT} B backs out."
UNREADABLE = (
    "gbrig does not recognise this game, so A could save over what the cartridge holds. "
    f"If it is a game that gbrig knows, wait for its title or press START. {ALLOW_IT}"
)
WOULD_ERASE = "Going on would save, which erases the cartridge's other playthrough. Repeat the call to do that."


class SaveGuard(Follower):
    """Refuses a press of A that would save over another game.

    With `protect` it is always refused, unless `gbrig play` began that game. On an emulator, which has backups, a saved
    game that is continued may still be saved. Without `protect`, a save that would erase another playthrough is refused
    once.
    """

    def __init__(self, observer: PokemonObserver, saves: SaveWatch, trainer: TrainerWatch, *, protect: bool) -> None:
        self._observer, self._saves, self._trainer, self._protect = observer, saves, trainer, protect
        self._leads_to_saving = False
        self._map: str | None = None
        self._last_screen: ScreenName | None = None
        saves.require_permission = self.require_permission

    @property
    def is_protected(self) -> bool:
        """Whether saving is forbidden now."""
        at_risk = self._saves.has_save is not False if self._trainer.on_console else self._saves.would_erase
        return self._protect and at_risk and not self._trainer.saved_game_is_agents

    def require_permission(self) -> None:
        """Raise Stop if saving is forbidden now."""
        if self.is_protected:
            raise Stop("blocked", PROTECTED, cause="protected_save")

    def check_press(self, buttons: frozenset[Button]) -> None:
        """Raise Stop if these buttons could save over a game that must be kept."""
        if Button.A not in buttons:
            return
        if self._observer.known_facts is None or self._observer.seen.screen == ScreenName.UNSUPPORTED:
            if self.is_protected:
                raise Stop("blocked", UNREADABLE, cause="protected_save")
        elif self._leads_to_saving:
            self.require_permission()
            if self._saves.would_erase and not self._saves.erasing_is_known:
                self._saves.erasing_is_known = True
                raise Stop("interrupted", WOULD_ERASE, cause="other_save")

    def on_look(self, seen: Observation) -> None:
        """Track whether A could lead to a save.

        This starts at the first menu, since a press can land on an unseen screen.
        """
        if not (self._protect or self._saves.would_erase) or not (facts := self._observer.known_facts):
            self._leads_to_saving = False
        elif seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            self._leads_to_saving, self._map = False, None
        elif (place := seen.map or self._map) in facts.release.story.saves_itself:
            self._leads_to_saving, self._map = True, place
        elif (leads := _leads_to_saving(seen, self._last_screen, facts)) is not None:
            self._leads_to_saving, self._map = leads, place
        if seen.screen or seen.scene == "overworld":
            self._last_screen = seen.screen


def _leads_to_saving(seen: Observation, last_screen: ScreenName | None, facts: GameFacts) -> bool | None:
    """Whether A on this screen leads towards a save.

    None means as on the screen before, as for a question or a fade.
    """
    if seen.screen == ScreenName.CHANGE_BOX or (seen.card and seen.screen != ScreenName.TRAINER_CARD):
        return True
    if seen.menu and seen.menu.selected and seen.screen == ScreenName.START_MENU:
        return find_label("SAVE", [seen.menu.selected], facts) is not None
    if seen.menu and seen.screen == ScreenName.POKEMON_PC:
        return seen.menu.cursor in facts.release.saving_pc_rows
    if last_screen == ScreenName.POKEMON_PC and seen.scene != "overworld" and seen.screen in _AFTER_THE_PCS_MENU:
        return True  # of that menu's entries, only those that save ask a question with no list before it
    return False if seen.scene in ("overworld", "battle") or seen.screen not in (None, ScreenName.YES_NO) else None
