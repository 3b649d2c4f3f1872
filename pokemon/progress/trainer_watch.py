"""Works out whose game is running, and switches to that playthrough's memory."""

import re
from collections.abc import Callable

from autopilot.follower import FinishedAction, Follower
from pokemon.facts import GameFacts
from pokemon.generation import generation_of, match_in_any
from pokemon.labels import card_entry
from pokemon.language.messages import MessageKind
from pokemon.memory.recall import STEADY_FRAMES
from pokemon.observation import Card, Observation, ScreenName
from pokemon.progress.playthroughs import FRAMES_PER_MINUTE, Playthroughs, SaveSummary
from pokemon.state import PokemonState
from pokemon.symbols import UNREAD

ID_AND_OWNER_ROWS = slice(14, 17, 2)  # of a summary's first page
# Each has a stat to its left. Japanese has the labels on the same rows.
ID_AND_OWNER = re.compile(r"\D*\d+ +(?:\S+/ *)?(\d{5})\n\D*\d+ +(?:\S+/ *)?(.+)")
CHANGED = "This is another playthrough, so the notes, the objectives and the map memory are now its own{}."
FOUND = "This playthrough is known, so its notes, objectives and map memory are back{}."
IN_DOUBT = "Whose game this is has not been seen yet. On the map, {} brings back its notes and objectives."
NOT_LOOKED = object()


class TrainerWatch(Follower):
    """Identifies the playthrough from an emulator's battery file or, on a console, from the screen.

    `battery` returns the last save, and is None on a console. With `unattended`, a new game is recorded as the agent's
    own.
    """

    def __init__(
        self,
        state: PokemonState,
        playthroughs: Playthroughs,
        battery: Callable[[], bytes] | None,
        *,
        unattended: bool = False,
    ) -> None:
        self.on_console = battery is None
        self.knows_id = False
        self._state, self._playthroughs, self._battery, self._unattended = state, playthroughs, battery, unattended
        self._last_battery = battery() if battery else None
        self._is_identified = False  # the present playthrough is the one on screen, and not a placeholder
        self._placeholder: str | None = None  # the folder in use until then, if it began empty
        self._replaces_agents_game = False  # a new game's save would replace one that the agent began too
        self._looked_with: object = NOT_LOOKED  # the party's size at the last look for the ID
        self._name: str | None = None
        self._card: tuple[str, SaveSummary] | None = None  # the last that was shown
        self._saved_card: tuple[str, SaveSummary] | None = None  # until the ID shows whose it was
        self._shown: object = None
        self._due: int | None = None
        self._saves = state.saves
        self._saves.trainer = self
        self._saves.on_opening.append(self._return_to_title)
        self._saves.on_new_game.append(self._begin_new_game)
        if battery:
            self._load_battery()

    def on_action(self, action: FinishedAction) -> None:
        self._follow_battery()

    def on_close(self) -> None:
        self._follow_battery()

    @property
    def wants_id(self) -> bool:
        """Whether a summary page should be opened to read the trainer's ID.

        After a failure, only once the party changes.
        """
        facts, party = self._state.known_facts, self._state.seen.party
        can_show = self.on_console and facts is not None and facts.release.shows_trainer_id
        too_early = party == () and self._is_identified
        return can_show and not self.knows_id and not too_early and self._looked_with != (party and len(party))

    @property
    def saved_game_is_agents(self) -> bool:
        """Whether the game that a save would replace is known to have been begun under gbrig play."""
        if self._saves.would_erase:
            return self._replaces_agents_game
        record = self._playthroughs.record
        is_certain = self._is_identified and (self.knows_id or record.trainer_id is None)
        return record.unattended and (is_certain or not self.on_console)

    def note_looked(self, *, has_party: bool) -> None:
        """Record that the party's summaries have been searched for the trainer's ID."""
        party = self._state.seen.party
        self._looked_with = party and len(party)
        if not has_party and not self._is_identified:
            self._find_by_name(has_party=False)

    def _return_to_title(self) -> None:
        """Forget whose game this is: the console was reset, and may hold another cartridge now."""
        self._follow_battery()
        if self._saves.is_new_game and self._last_battery:
            self._playthroughs.by_battery(self._last_battery)
            self._switch()
        self._load_battery()
        self._is_identified = self.knows_id = False
        self._looked_with, self._placeholder = NOT_LOOKED, None
        if self.on_console:
            self._saves.has_save = None
            self._state.releases.expect_release(None)

    def _begin_new_game(self) -> None:
        record = self._playthroughs.record
        self._replaces_agents_game = record.unattended and not self.on_console
        self._name = self._saved_card = self._placeholder = None
        self._is_identified = True
        self._playthroughs.begin_new_game(self._state.releases.game_on_screen)
        if self._saves.has_save is False:
            self._claim_cartridge()
        self._switch()

    def _claim_cartridge(self) -> None:
        """Mark a new game as begun by the agent under `gbrig play`, so that the agent may save over it.

        It is called once no other game is saved on the cartridge.
        """
        if self._unattended and self._saves.is_new_game:
            self._playthroughs.note_unattended()

    def on_look(self, seen: Observation) -> None:
        if not self.on_console or not (facts := self._state.known_facts):
            return
        if seen.map_id is not None and not self._playthroughs.record.begun:
            self._meet_game_under_way(facts)
        # A screen that is half drawn can show half a name.
        shown = seen.screen, _saved_card(seen.card), _player_name(seen, facts), _trainer_id(seen, self._name)
        if shown != self._shown:
            self._shown, self._due = shown, self._state.now + STEADY_FRAMES
        elif self._due is not None and self._state.now >= self._due:
            self._due = None
            self._read(*shown)

    def _meet_game_under_way(self, facts: GameFacts) -> None:
        """Handle a game that is already on the map when it is first seen."""
        self._note_placeholder()
        self._playthroughs.note_game(self._state.releases.game_on_screen)
        if not facts.release.shows_trainer_id:
            self._find_by_name()
        elif self._playthroughs.has_namesake(None) and not self._playthroughs.named:
            self._tell_of_doubt()

    def _tell_of_doubt(self) -> None:
        """Tell the agent how to show the trainer's ID, by a tool if it has that one."""
        means = "refresh_state" if self._state.disclosure.is_whole else "opening a Pokémon's STATS"
        self._state.notices.inform(IN_DOUBT.format(means))

    def _read(
        self, screen: ScreenName | None, card: tuple[str, SaveSummary] | None, name: str | None, id: int | None
    ) -> None:
        """Identify the playthrough from a steady screen: the summary at CONTINUE, the player's name or the ID."""
        playthroughs, game = self._playthroughs, self._state.releases.game_on_screen
        self._card = card or self._card
        if card and screen == ScreenName.CONTINUE:
            self._name, self._saved_card, self._placeholder = card[0], card, None
            self._is_identified = playthroughs.by_card(game, *card)
            self._switch()
            self._state.journal.game_loaded(card[1].minutes * FRAMES_PER_MINUTE)
            if not self._is_identified and playthroughs.has_namesake(card[0]) and not playthroughs.named:
                self._note_placeholder()
                self._tell_of_doubt()
        elif name and name != self._name:
            self._name, self._saved_card, self.knows_id = name, None, False
            if self._saves.is_new_game or (self._is_identified and playthroughs.record.name in (None, name)):
                playthroughs.note_name(name)
            else:
                self._find_by_name()
        elif id is not None and self._name and not self.knows_id:
            self._find_by_id(self._name, id)

    def _find_by_name(self, *, has_party: bool = True) -> None:
        game = self._state.releases.game_on_screen
        self._is_identified = self._playthroughs.by_name(game, self._name, has_party=has_party)
        self._switch()

    def _find_by_id(self, name: str, trainer_id: int) -> None:
        playthroughs, before = self._playthroughs, self._playthroughs.current
        find = playthroughs.note_id if self._saves.is_new_game else playthroughs.by_id
        find(self._state.releases.game_on_screen, name, trainer_id)
        self._is_identified = self.knows_id = True
        self._switch()
        if self._saved_card:
            playthroughs.card_saved(*self._saved_card)
            if playthroughs.current != before:
                self._state.journal.game_loaded(self._saved_card[1].minutes * FRAMES_PER_MINUTE)

    def on_message(self, message: str) -> None:
        if self.on_console and self._card and match_in_any(MessageKind.SAVED, message):
            self._saved_card = self._card
            self._playthroughs.card_saved(*self._card)
            self._claim_cartridge()
            self._state.journal.game_saved(self._card[1].minutes * FRAMES_PER_MINUTE)

    def _follow_battery(self) -> None:
        """Record an emulator's new save, if the battery has changed."""
        if self._battery and (battery := self._battery()) is not self._last_battery:
            self._last_battery = battery
            self._playthroughs.battery_saved(battery)
            self._claim_cartridge()
            self._switch()
            if (frames := self._play_frames()) is not None:
                self._state.journal.game_saved(frames)

    def _load_battery(self) -> None:
        """Tell the journal that play starts from the battery's save, if it holds one."""
        if (frames := self._play_frames()) is not None:
            self._saves.has_save = True
            self._state.journal.game_loaded(frames)

    def _play_frames(self) -> int | None:
        game = self._playthroughs.record.game
        battery = self._last_battery
        return generation_of(game).saves.read_play_frames(battery, game) if battery and game else None

    def _note_placeholder(self) -> None:
        """Mark the current playthrough as a placeholder, to be deleted later, if its journal is empty."""
        if self._state.journal.is_empty:
            self._placeholder = self._playthroughs.current

    def _switch(self) -> None:
        """Load the current playthrough's memory, and move a placeholder's notes into it."""
        playthroughs, state = self._playthroughs, self._state
        placeholder = self._placeholder if self._placeholder != playthroughs.current else None
        if playthroughs.folder != state.folder:
            written = state.journal.pages if placeholder else None
            state.change_playthrough(playthroughs.folder)
            name = "" if state.pictures_only else f" ({playthroughs.current})"  # which is read from the game
            state.notices.inform((FOUND if placeholder else CHANGED).format(name))
            if written and not state.journal.take_over(written):
                placeholder = None
        if placeholder:
            playthroughs.discard(placeholder)
            self._placeholder = None
        if self.on_console:
            state.releases.expect_release(playthroughs.record.game)


def _saved_card(card: Card | None) -> tuple[str, SaveSummary] | None:
    """Return the name and summary that the game shows on saving or continuing, if they are wholly readable."""
    if not card or not card.name or not card.time or card.badge_count is None or card.owned is None:
        return None
    hours, minutes = map(int, card.time.split(":"))
    return card.name, SaveSummary(card.badge_count, card.owned, 60 * hours + minutes)


def _player_name(seen: Observation, facts: GameFacts) -> str | None:
    """Return the player's name from the start menu, where it labels the trainer card."""
    options = seen.menu.options if seen.menu and seen.screen == ScreenName.START_MENU else ()
    card = card_entry(options, facts) if options else None
    name = options[card] if card is not None and card + 1 < len(options) else None
    return None if name == UNREAD else name


def _trainer_id(seen: Observation, name: str | None) -> int | None:
    """Return the trainer's ID from the card, or from a summary page if its owner is `name`, and not a trade's."""
    if seen.card:
        return seen.card.trainer_id if seen.card.name == name else None
    found = seen.screen == ScreenName.SUMMARY and ID_AND_OWNER.fullmatch("\n".join(seen.text[ID_AND_OWNER_ROWS]))
    return int(found[1]) if found and found[2] == name else None
