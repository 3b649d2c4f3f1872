"""Answer a speech's questions from a list that the agent gave beforehand."""

from dataclasses import dataclass, field, replace

from autopilot.result import Result
from autopilot.resuming import was_cut_short
from common.errors import BadInput
from pokemon.battle.only_one import is_finite_item, is_irreplaceable
from pokemon.dialogue.speech import has_choice, read_speech
from pokemon.menus.choosing import as_option, choose
from pokemon.menus.naming import type_name
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession


@dataclass
class Answers:
    """Gives the agent's prepared answers, in order, to the questions that the game asks in a dialogue.

    The remaining answers are kept when a call runs out of time, so that none is given twice.
    """

    left: list[str]
    speech_is_open: bool = False  # the speech that they are meant for has begun
    under_way: bool = False  # the first answer in `left` may have been given already
    undecided: list[str] = field(default_factory=list)  # either-or prizes, of which the agent has not named one

    def give(self, session: PokemonSession) -> Result:
        """Read on, and answer each question in turn until the answers or the questions run out."""
        if not self.under_way:
            read_speech(session)
        while self.left and self.speech_is_open:
            if not self.under_way:
                if session.seen.scene == "battle" or not has_choice(session.seen):
                    break
                if reason := self._reason_to_withhold(session):
                    return Result("interrupted", f"{reason} The question is still open.", cause="only_one")
            self.under_way = True
            try:
                _answer(session, self.left[0])
            except BadInput as error:
                reason = f"{error} The question is still open: answer it with choose or type_name."
                return Result("interrupted", reason, cause="question")
            self.left, self.under_way = self.left[1:], False
        return Result()

    def _reason_to_withhold(self, session: PokemonSession) -> str | None:
        """Return why the next answer is withheld, or None.

        An answer that could give up something irreplaceable must name it: a place in a list is not enough.
        """
        if self.undecided:
            return f"Only one of {' and '.join(self.undecided)} can be had. Answer with choose, or talk to one by name."
        place, seen, facts = as_option(self.left[0]), session.seen, session.facts
        if isinstance(place, str) or not seen.menu or place >= len(seen.menu.options):
            return None
        label = seen.menu.options[place]
        if seen.screen in (ScreenName.PARTY, ScreenName.PC_POKEMON):
            listed = seen.party or () if seen.screen == ScreenName.PARTY else ()
            species = facts.species_named.get(listed[place].species or "") if place < len(listed) else None
            # A nickname can hide any species.
            is_rare = species is None or is_irreplaceable(facts, species)
        else:
            is_rare = is_finite_item(facts, label)
        return f"Entry {place + 1} is {label}, which may not be had again. Give it by name." if is_rare else None

    def with_unused(self, result: Result) -> Result:
        """Add the answers that no question asked for to the result's details."""
        return replace(result, details=result.details | {"unused_answers": self.left}) if self.left else result


def _answer(session: PokemonSession, text: str) -> None:
    """Type the text if the game asks for a name, and otherwise choose it from the menu."""
    is_name = session.seen.screen == ScreenName.NAMING or was_cut_short(session, "name", text)
    type_name(session, text) if is_name else choose(session, as_option(text))
