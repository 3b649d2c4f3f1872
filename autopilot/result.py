"""Defines Result, which reports how an action ended, and Stop, the exception that ends one early."""

from dataclasses import dataclass, field
from typing import Literal

from hal.frame import Pixels

Outcome = Literal["done", "blocked", "interrupted", "no_effect", "timeout"]
# Why an action is not done, for programs. docs/playing.md explains each. Add to them, and never change one.
Cause = Literal[
    "out_of_time", "not_seen", "restrained", "no_signal", "frozen_picture", "restarted", "no_pack", "not_saved",
    "no_response", "unexpected_screen", "not_begun", "question", "cut_scene", "in_battle",
    "battle_began", "no_battle", "blacked_out", "low_hp", "new_move", "send_out", "switch_offer", "no_offer",
    "asleep", "frozen", "trapped", "locked_in", "struggled", "no_balls", "not_needed",
    "no_escape", "no_pp", "disabled", "already_out", "not_here",
    "no_route", "obstacle", "route_unseen", "circling", "lost", "carried_away", "no_encounter", "nothing_there",
    "item_unused", "cannot_learn", "move_refused", "move_unknown", "no_money", "bag_full", "pc_full", "party_full",
    "box_full", "no_shop", "no_pc", "other_save", "no_answer", "earlier_answer",
    "won", "long_way", "safari_steps", "safari_over", "holds_mail",
    "in_play", "no_save", "last_member", "not_in_box", "protected_save", "only_one", "worn_party", "not_responding",
    "outmatched", "text_appeared", "region_changed", "no_text", "no_menu", "cut", "side_view", "withheld",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Result:
    """How an action ended: its outcome, why if it is not done, and any further fields and pictures."""

    outcome: Outcome = "done"
    reason: str | None = None  # why it is not done, and what to try
    details: dict[str, object] = field(default_factory=dict)  # further keys for the caller
    pictures: tuple[Pixels, ...] = ()  # BGR
    cause: Cause | None = None  # the reason as a fixed code

    @property
    def done(self) -> bool:
        return self.outcome == "done"

    def or_stop(self) -> None:
        """Raise Stop with this result unless its outcome is "done", so that a failed step ends the whole action."""
        if not self.done:
            raise Stop.because_of(self)


class Stop(Exception):
    """An exception that ends the whole action, from any depth, with its `result`."""

    def __init__(self, outcome: Outcome, reason: str, cause: Cause | None = None) -> None:
        super().__init__(reason)
        self.result = Result(outcome, reason, cause=cause)

    @classmethod
    def because_of(cls, result: Result) -> "Stop":
        """Return a Stop that ends the whole action with a failed step's outcome, reason and cause."""
        return cls(result.outcome, result.reason or "", result.cause)
