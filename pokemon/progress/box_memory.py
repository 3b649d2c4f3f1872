"""Remembers which Pokémon are in which box of the PC, as far as has been seen.

The file follows the game's own save, and is dropped when the game is continued from any other. A box that a catch or a
gift may have been sent to is left out until it is looked into again.
"""

import logging
import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from autopilot.follower import Follower
from common.documents import parse_stored
from common.errors import BadInput
from common.files import write_atomically
from pokemon.language.messages import MessageKind
from pokemon.observation import PARTY_SIZE, SCREENS_BEFORE_PLAY, Observation, Pokemon, ScreenName
from pokemon.observer import PokemonObserver
from pokemon.progress.playthroughs import FRAMES_PER_MINUTE, SaveSummary
from pokemon.world.story_watch import StoryWatch

log = logging.getLogger(__name__)

FILE_NAME = "boxes.json"
NUMBER_ROW = 16  # of the PC's menu for Pokémon
NUMBER = re.compile(r"(?:(?<=[ .])|(?<=[^\W\d]))(1[0-2]|[1-9])$")
DEFAULT_NAME = re.compile(r"BOX(1[0-4]|[1-9])")


class Stored(BaseModel, frozen=True):
    """A Pokémon in a box of the PC."""

    name: str
    level: int | None = None
    species: str | None = None  # the PC's list shows only nicknames


class BoxFile(BaseModel, extra="forbid"):
    """The format of boxes.json: the boxes as they were when the game was last saved."""

    version: Literal[1] = 1
    boxes: dict[int, tuple[Stored, ...]] = {}
    open_box: int | None = None
    progress: SaveSummary | None = None  # what the card of that save shows


class BoxMemory(Follower):
    """Tracks what the PC's boxes hold and which one is open, and stores that whenever the game is saved."""

    def __init__(self, observer: PokemonObserver, story: StoryWatch) -> None:
        self.open_box: int | None = None
        self.boxes: dict[int, tuple[Stored, ...]] = {}
        self._observer, self._story = observer, story
        self._saved = BoxFile()
        self._outdated: set[int] = set()  # boxes that may have gained a member since they were seen
        self._card_seen_at = 0
        self._party_was_full = True
        self._may_write = True
        self._listing = False
        self._is_moving = False  # in the screen that moves Pokémon between any two boxes
        self.names: tuple[str, ...] = ()  # in order, where boxes have names and their list has been read
        self.on_playthrough()
        story.on_begin.append(self._check_save)

    def summary(self) -> dict[str, object]:
        """Return the `boxes` and `open_box` keys for a reply. A box that has not been seen is left out."""
        boxes = {str(number): list(map(_described, box)) for number, box in sorted(self._current().items())}
        return ({"boxes": boxes} if boxes else {}) | ({"open_box": self.open_box} if self.open_box else {})

    def saw(self, shown: Sequence[Pokemon]) -> tuple[Stored, ...]:
        """Remember the Pokémon listed in the open PC box, and return them with any known species filled in."""
        unclaimed = list(self.boxes.get(self.open_box or 0, ()))
        box = []
        for member in shown:
            known = next((old for old in unclaimed if (old.name, old.level) == (member.name, member.level)), None)
            if known:
                unclaimed.remove(known)
            as_shown = Stored(name=member.name or "", level=member.level, species=member.species)
            box.append(known if known and not member.species else as_shown)
        self.amend(box)
        return tuple(box)

    def amend(self, box: Sequence[Stored], number: int | None = None) -> None:
        """Record all that a box holds. It is the open one unless `number` is given."""
        if number := number or self.open_box:
            self.boxes[number] = tuple(box)
            self._outdated.discard(number)

    def _current(self) -> dict[int, tuple[Stored, ...]]:
        """Return the boxes whose remembered contents can be trusted."""
        return {number: box for number, box in self.boxes.items() if number not in self._outdated}

    def _check_save(self) -> None:
        """Forget the boxes if the game was continued from another save than the one that they go with."""
        card, saved = self._story.record.saved_progress, self._saved.progress
        if saved and not (card and card.is_from(saved)):
            self.boxes = {}
            self._store(BoxFile())

    def on_look(self, seen: Observation) -> None:
        if seen.card and seen.screen != ScreenName.TRAINER_CARD:
            self._card_seen_at = self._observer.now
        if seen.scene == "overworld" or seen.screen in (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU):
            self._party_was_full = seen.party is None or len(seen.party) == PARTY_SIZE
        if seen.screen in SCREENS_BEFORE_PLAY:
            self._go_back_to_save()
        elif seen.screen == ScreenName.POKEMON_PC and seen.menu:
            self._listing, self._is_moving = False, (seen.menu.selected or "").startswith("MOVE")
            if number := NUMBER.search(seen.text[NUMBER_ROW]):
                self._opened(int(number[1]))
        elif seen.screen in (ScreenName.PC_POKEMON, ScreenName.CHANGE_BOX):
            self._listing = seen.screen == ScreenName.PC_POKEMON
            if seen.box and seen.menu and not self._is_moving:
                self._see_name(seen.box)
        elif seen.screen == ScreenName.BOX_ACTION and self._is_moving:
            self.open_box, self._saved = None, self._saved.model_copy(update={"open_box": None})
            self._forget_open_box()  # which is then all of them
        elif seen.screen == ScreenName.BOX_ACTION or (self._listing and seen.screen == ScreenName.YES_NO):
            self._forget_open_box()  # somebody may be about to leave it
        elif seen.scene == "overworld":
            self._listing = False

    def _see_name(self, name: str) -> None:
        """Work out the open box's number from its name, which is BOX and the number until the player changes it."""
        if self.names.count(name) == 1:
            self._opened(self.names.index(name) + 1)
        elif name not in self.names and (number := DEFAULT_NAME.fullmatch(name)):
            self._opened(int(number[1]))
        else:
            self.open_box = None

    def _opened(self, number: int) -> None:
        """Record which box is open. A change of box means that the game has saved."""
        changed, self.open_box = self.open_box not in (None, number), number
        if changed:  # which saves the game, and shows no card
            self._follow_save((self._observer.now - self._card_seen_at) // FRAMES_PER_MINUTE)

    def on_message(self, message: str) -> None:
        if not (facts := self._observer.known_facts):
            return
        language = facts.release.language
        gift = language.match(MessageKind.OBTAINED, message)
        if language.says(MessageKind.SAVED, message):
            self._follow_save()
        elif self._party_was_full and (
            language.says(MessageKind.CAUGHT, message) or (gift and gift.what in facts.species_named)
        ):
            self._outdated |= self._maybe_open()

    def _maybe_open(self) -> set[int]:
        """Return the number of the open box, or of every remembered box if it is not known."""
        number = self.open_box or self._saved.open_box
        return {number} if number else {*self.boxes, *self._saved.boxes}

    def _follow_save(self, minutes_since_card: int = 0) -> None:
        """Store the boxes as they are now, because the game has saved."""
        card = self._story.record.saved_progress
        progress = card and card._replace(minutes=card.minutes + minutes_since_card)
        self._store(BoxFile(boxes=self._current(), open_box=self.open_box or self._saved.open_box, progress=progress))

    def _forget_open_box(self) -> None:
        """Forget the open box, in the file too: the game may next save without a message, as in the Hall of Fame."""
        gone = self._maybe_open()
        self.boxes = {number: box for number, box in self.boxes.items() if number not in gone}
        kept = {number: box for number, box in self._saved.boxes.items() if number not in gone}
        self._store(self._saved.model_copy(update={"boxes": kept}))

    def _go_back_to_save(self) -> None:
        """Reset the boxes to what they held at the last save."""
        self.boxes, self.open_box, self._outdated, self.names = dict(self._saved.boxes), None, set(), ()

    def on_playthrough(self) -> None:
        """Load this playthrough's file. One from a newer gbrig is neither used nor overwritten."""
        path = self._observer.folder / FILE_NAME
        self._saved, self._may_write = BoxFile(), True
        try:
            self._saved = parse_stored(BoxFile, path.read_bytes(), self._saved.version, path)
        except FileNotFoundError:
            pass
        except BadInput:
            self._may_write = False
            log.warning("%s is from a newer gbrig, and is left alone.", path)
        except (ValidationError, OSError):
            log.warning("%s cannot be read, and will be written afresh.", path)
        self._go_back_to_save()

    def _store(self, file: BoxFile) -> None:
        if file == self._saved or not (file.boxes or self._saved.boxes):
            return
        self._saved = file
        try:
            if self._may_write:
                write_atomically(self._observer.folder / FILE_NAME, file.model_dump_json().encode())
        except OSError as error:
            log.warning("What the PC's boxes hold cannot be written (%s). Play goes on without it.", error)


def _described(member: Stored) -> str:
    species = f" ({member.species})" if member.species not in (None, member.name) else ""
    return member.name + species + (f" L{member.level}" if member.level else "")
