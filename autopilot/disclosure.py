"""Decides what a reply may tell an agent that has less than full assistance, or that gets only pictures.

Skills are written for an agent that may be told everything, so their words can hold advice and facts. For any other
agent nothing passes unless it is listed here, or its author has marked it as `Observed` or `Neutral`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from autopilot.assist import Assist
from autopilot.result import Cause, Outcome, Result
from common.errors import BadInput
from vision.observation import Seen


class Observed(str):
    """A reason or refusal that states only what the screen has shown, and names no tool above basic.

    Joining it to other text gives a plain string, which is withheld.
    """


class Neutral(Observed):
    """A reason or refusal that also states nothing about the game, and so suits an agent that gets only pictures."""


class Role(Enum):
    SKILL = auto()  # tags a tool above the level of buttons, which reads the game as it plays


# These are about the rig, the operator or the owner's save, so their own reasons are told.
RIG_CAUSES: tuple[Cause, ...] = (
    "out_of_time", "restrained", "no_signal", "frozen_picture", "not_saved", "protected_save", "other_save",
)  # fmt: skip
BUTTON_CAUSES: tuple[Cause | None, ...] = (None, "no_response", "not_seen", "region_changed")  # likewise, for a press

# The causes that say how the call went, each with the reason that stands in for the skill's own.
CALL_REASONS: Mapping[Cause, str] = {
    "restarted": "The console has restarted, and all since the last save is lost.",
    "no_pack": "This tool cannot read this game.",
    "no_response": "The game did not answer.",
    "unexpected_screen": "Something else came on screen.",
    "not_begun": "The game has not begun.",
    "question": "The game is waiting for an answer.",
    "cut_scene": "Something happened that took the controls away.",
    "in_battle": "This cannot be done in a battle.",
    "battle_began": "A battle has begun.",
    "no_battle": "There is no battle.",
    "no_route": "No way there is known.",
    "obstacle": "Something is in the way.",
    "circling": "The walk keeps coming back to this place.",
    "lost": "The player's position cannot be told from this view.",
    "carried_away": "A step led somewhere else.",
    "nothing_there": "Nothing there answers.",
    "no_text": "There is no text to read.",
    "no_menu": "No menu is open.",
    "text_appeared": "Text appeared.",
    "cut": "The picture cut to another place.",
    "side_view": "No walk can be planned in this view.",
}
# The causes that are facts of the game as the screen showed them, which an agent with pictures reads for itself.
FACT_REASONS: Mapping[Cause, str] = {
    "blacked_out": "The whole party has fainted.",
    "new_move": "A new move is on offer, and the game is waiting for an answer.",
    "send_out": "The game is asking who goes in next.",
    "switch_offer": "The game offers a switch.",
    "asleep": "The turn went by with no choice of move.",
    "frozen": "The turn went by with no choice of move.",
    "trapped": "The turn went by with no choice of move.",
    "locked_in": "The turn went by with no choice of move.",
    "struggled": "The turn went by with no choice of move.",
    "no_escape": "There is no running from this battle.",
    "no_pp": "That move has no PP left.",
    "disabled": "That move is disabled.",
    "already_out": "That one is out already.",
    "not_here": "That cannot be done here.",
    "item_unused": "The item had no effect, and was not used up.",
    "bag_full": "The bag is full, so the item was not taken.",
    "safari_over": "The Safari game is over.",
    "won": "The game has been won.",
}
# Only full assistance warns. It must name the one stop that repeating a call does not pass.
WARNING_REASONS: Mapping[Cause, str] = {
    "only_one": "Going on would lose something that cannot be had again, so repeating this call stops here again.",
}
# What stands in for the reason when its cause is withheld too.
OUTCOME_REASONS: Mapping[Outcome, str] = {
    "blocked": "It cannot be done from here.",
    "interrupted": "The call stopped early. See the screen.",
    "no_effect": "It had no effect.",
    "timeout": "This call has used its time.",
}
REFUSED = "That cannot be done here with these arguments. See the screen."
STUCK = "Play is going in circles. You may call ask_human."
OBSERVED_REMARKS = ("review", "hud", "safari", "moved", "stopped_by")  # of the keys that followers add to replies
OWN_DETAILS = ("steps", "unused_answers", "policy")  # of a skill's keys, those that tell only of the call itself


@dataclass(frozen=True, slots=True)
class Disclosure:
    """Cuts the parts of a reply down to what this agent may be told. By default that is everything."""

    assist: Assist = "full"
    pictures_only: bool = False

    @property
    def is_whole(self) -> bool:
        return self.assist == "full" and not self.pictures_only

    def observation(self, seen: Seen) -> Seen:
        """Return the observation, or with pictures only, a blank one that says whether there is a signal."""
        if not self.pictures_only:
            return seen
        return type(seen)("no_signal", screen=seen.screen) if seen.scene == "no_signal" else type(seen)("unknown")

    def result(self, result: Result, *, of_skill: bool) -> Result:
        """Return an action's result with only the reason, cause and details that may be told."""
        if self.is_whole:
            return result
        details = result.details
        if self.pictures_only and of_skill:
            details = {key: details[key] for key in OWN_DETAILS if key in details}
        reason, cause = result.reason, result.cause
        if cause not in RIG_CAUSES and (of_skill or cause not in BUTTON_CAUSES):
            reasons = {
                **CALL_REASONS,
                **({} if self.pictures_only else FACT_REASONS),
                **(WARNING_REASONS if self.assist == "full" else {}),
            }
            if cause is None or cause not in reasons:
                cause = None if result.done else "withheld"
            if not self._may_tell(reason):
                reason = cause and reasons.get(cause, OUTCOME_REASONS.get(result.outcome))
        return Result(result.outcome, reason, details, result.pictures, cause)

    def refusal(self, error: BadInput, *, of_skill: bool) -> str:
        """Return the words with which a call is refused."""
        return str(error) if self.is_whole or not of_skill or self._may_tell(error.args[0]) else REFUSED

    def stuck_warning(self, warning: str) -> str:
        return warning if self.is_whole else STUCK

    def remarks(self, remarks: Mapping[str, object]) -> dict[str, object]:
        """Return those of the followers' remarks that may be told."""
        if self.is_whole:
            return dict(remarks)
        told = {key: remarks[key] for key in OBSERVED_REMARKS if key in remarks and not self.pictures_only}
        return told | ({"stuck_warning": STUCK} if "stuck_warning" in remarks else {})

    def _may_tell(self, words: object) -> bool:
        return isinstance(words, Neutral if self.pictures_only else Observed)
