"""Merge the two lines of Pokémon's text box into whole messages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from autopilot.transcript import MessageJoiner, Rows
from pokemon.generation import release_of
from pokemon.observation import Observation
from vision.observation import UNREADABLE_SCENES

_FIRST_JAPANESE = "\u3000"
_BREAK_IN_A_COMPOUND = re.compile(r"(?<=\w-) (?=[a-z])")
_LOOKALIKES = str.maketrans("リヘ", "りへ", "\u3099\u309a")


@lru_cache(maxsize=64)
def _shape(line: str) -> str:
    """Normalise a line for comparison, dropping the Japanese voicing marks and script that change as it types."""
    return unicodedata.normalize("NFD", line).translate(_LOOKALIKES)


def last_named(names: Iterable[str], text: str) -> str | None:
    """Return the name that occurs last in the text. Of two that end at the same place, return the longer."""
    found = (name for name in names if name in text)
    return max(found, key=lambda name: (text.rfind(name) + len(name), len(name)), default=None)


class Transcript(MessageJoiner):
    """Joins Pokémon's text box into messages. Japanese has no full stops, so there every clearing ends one."""

    _caption: str | None = None  # an item's description, which stays in the box for a moment after it is chosen
    _game: str | None = None

    def feed(self, observation: Observation, frame: int) -> list[str]:
        """Take in one observation, and return the messages that it shows to have ended."""
        self.now, self._game = frame, observation.game or self._game
        if observation.scene in UNREADABLE_SCENES:
            return []
        if observation.scene in ("overworld", "title"):
            ended = self.end_message()
            self.forget_pages()
            return ended
        if observation.menu and observation.dialogue and not observation.dialogue_lines:
            self._caption = observation.dialogue
        if self._caption and observation.dialogue == self._caption:
            return self.end_message()
        if not observation.dialogue_lines:
            # A menu covers the box for good; anything else, such as a sprite, only for a moment.
            return self.give() if observation.screen else []
        if observation.scene == "battle" and "×" in observation.dialogue_lines[0]:
            return []  # the Safari Zone's menu, with its count of balls, before the cursor is drawn
        rows, asking = observation.dialogue_lines[:2], observation.menu is not None
        return self.show(rows, prompt=observation.prompt, asking=asking, may_be_restored=observation.scene != "battle")

    def give(self) -> list[str]:
        messages = super().give()
        if messages and self._game and (word_break := release_of(self._game).language.word_break):
            return [_BREAK_IN_A_COMPOUND.sub("", re.sub(word_break, "", message)) for message in messages]
        return messages

    def _extends(self, row: str, earlier: str) -> bool:
        return _shape(row).startswith(_shape(earlier))

    def _fuller(self, row: str, earlier: str) -> str:
        return row if len(_shape(row)) > len(_shape(earlier)) else earlier

    def _is_part_of(self, word: str, page: Rows) -> bool:
        return _shape(word) in _shape(" ".join(page))

    def _may_go_on(self, text: str) -> bool:
        return self.prompted and max(text[0], text[-1]) < _FIRST_JAPANESE
