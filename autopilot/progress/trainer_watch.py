"""Follows whose game is on screen, and gives the watcher that playthrough's memory."""

import re
from collections.abc import Callable

from autopilot.observer import Observer
from autopilot.progress.playthroughs import Playthroughs, SaveSummary
from gen1.facts import GameFacts
from gen1.labels import find_label
from gen1.languages import MessageKind, match_in_any
from gen1.observation import Card, Observation, ScreenName
from gen1.recall import STEADY_FRAMES
from gen1.symbols import UNREAD

ID_AND_OWNER_ROWS = slice(14, 17, 2)  # of a summary's first page
ID_AND_OWNER = re.compile(r" *\d+ +(\d{5})\n *\d+ +(.+)")  # each has a stat to its left
CHANGED = "This is another playthrough, so the notes, the objectives and the map memory are now its own ({})."
IN_DOUBT = (
    "This trainer's name is known, but not this save. If the ID is known too, refresh_state brings the memory back."
)


class TrainerWatch:
    """`battery` gives an emulator's last save, which has the name and the ID at once. A console has only its screen."""

    def __init__(self, watcher: Observer, playthroughs: Playthroughs, battery: Callable[[], bytes] | None) -> None:
        self._watcher, self._playthroughs, self._battery = watcher, playthroughs, battery
        self._last_battery = battery() if battery else None
        self._chose_new_game = self._is_new_game = self._id_is_settled = False
        self._name: str | None = None
        self._card: tuple[str, SaveSummary] | None = None  # the last that was shown
        self._continued: tuple[str, SaveSummary] | None = None  # until the ID shows whose it was
        self._shown: object = None
        self._due: int | None = None
        # Ahead of the other listeners, which must not write to the wrong playthrough's memory.
        watcher.on_look.insert(0, self._look)
        if battery:
            watcher.on_action.insert(0, self._follow_battery)
            watcher.on_close.insert(0, self._follow_battery)
        else:
            watcher.on_message.insert(0, self._hear)

    def _look(self, seen: Observation) -> None:
        if facts := self._watcher.known_facts:
            self._follow_menu(seen, facts)
            if not self._battery:
                self._read_when_steady(seen, facts)

    def _follow_menu(self, seen: Observation, facts: GameFacts) -> None:
        if seen.scene == "title" or seen.screen in (ScreenName.MAIN_MENU, ScreenName.CONTINUE):
            self._follow_battery()
            if self._is_new_game and self._last_battery:
                self._playthroughs.by_battery(self._last_battery)
                self._switch()
            self._is_new_game = self._id_is_settled = False
            if seen.screen == ScreenName.CONTINUE:
                self._chose_new_game = False
            elif seen.menu and seen.menu.selected:
                self._chose_new_game = find_label("NEW GAME", [seen.menu.selected], facts) is not None
        elif not self._is_new_game and (
            seen.screen == ScreenName.NAME_CHOICE
            or (self._chose_new_game and (seen.dialogue or seen.scene == "overworld"))
        ):
            self._chose_new_game, self._is_new_game, self._name, self._continued = False, True, None, None
            self._playthroughs.begin_new_game(self._watcher.game)
            self._switch()

    def _read_when_steady(self, seen: Observation, facts: GameFacts) -> None:
        """A screen that is half drawn can show half a name."""
        shown = seen.screen, _saved_card(seen.card), _player_name(seen, facts), _trainer_id(seen, self._name)
        if shown != self._shown:
            self._shown, self._due = shown, self._watcher.now + STEADY_FRAMES
        elif self._due is not None and self._watcher.now >= self._due:
            self._due = None
            self._read(*shown)
            self._switch()

    def _read(
        self, screen: ScreenName | None, card: tuple[str, SaveSummary] | None, name: str | None, id: int | None
    ) -> None:
        playthroughs = self._playthroughs
        self._card = card or self._card
        if card and screen == ScreenName.CONTINUE:
            self._name, self._continued = card[0], card
            if not playthroughs.by_card(self._watcher.game, *card):
                self._watcher.notices.inform(IN_DOUBT)
        elif name and name != self._name:
            self._name, self._continued, self._id_is_settled = name, None, False
            playthroughs.by_name(name)
        elif id is not None and self._name and not self._id_is_settled:
            if self._is_new_game:
                playthroughs.note_id(self._watcher.game, self._name, id)
            self._id_is_settled = self._is_new_game or playthroughs.by_id(self._watcher.game, self._name, id)
            if self._continued:
                playthroughs.card_saved(*self._continued)

    def _hear(self, message: str) -> None:
        if self._card and match_in_any(MessageKind.SAVED, message):
            self._continued = self._card
            self._playthroughs.card_saved(*self._card)

    def _follow_battery(self, _: object = None) -> None:
        if self._battery and (battery := self._battery()) is not self._last_battery:
            self._last_battery = battery
            self._playthroughs.battery_saved(battery)
            self._switch()

    def _switch(self) -> None:
        if self._playthroughs.folder != self._watcher.folder:
            self._watcher.change_playthrough(self._playthroughs.folder)
            self._watcher.notices.inform(CHANGED.format(self._playthroughs.current))


def _saved_card(card: Card | None) -> tuple[str, SaveSummary] | None:
    if not card or not card.name or not card.time or card.badge_count is None or card.owned is None:
        return None
    hours, minutes = map(int, card.time.split(":"))
    return card.name, SaveSummary(card.badge_count, card.owned, 60 * hours + minutes)


def _player_name(seen: Observation, facts: GameFacts) -> str | None:
    """The start menu has it under the bag."""
    options = seen.menu.options if seen.menu and seen.screen == ScreenName.START_MENU else ()
    bag = find_label("ITEM", options, facts) if options else None
    name = options[bag + 1] if bag is not None and bag + 2 < len(options) else None
    return None if name == UNREAD else name


def _trainer_id(seen: Observation, name: str | None) -> int | None:
    """A Pokémon that was got by trade shows another trainer's."""
    found = (
        ID_AND_OWNER.fullmatch("\n".join(seen.text[ID_AND_OWNER_ROWS])) if seen.screen == ScreenName.SUMMARY else None
    )
    return int(found[1]) if found and found[2] == name else None
