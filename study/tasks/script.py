"""A task's scripts, which make its start and solve it: lists of tool calls, and the MCP client that plays them."""

from collections.abc import Sequence
from typing import Any, Self

from mcp import Client
from pydantic import ConfigDict, Field, model_validator

from study.caller import MAX_REPEATS, WARNINGS, Caller, Setback
from study.merging import merged
from study.tasks.conditions import Condition, Table, Verdict
from study.tasks.facts import ObservedFacts


class Step(Table):
    """One tool call, whose arguments are the table's other keys, or else a group of steps."""

    model_config = ConfigDict(extra="allow")

    tool: str | None = None
    steps: tuple["Step", ...] = ()
    when: Condition | None = None
    """It is played only if this is known to be true."""
    unless: Condition | None = None
    """It is skipped if this is known to be true."""
    repeat: int = Field(default=1, ge=1, le=1000)
    repeat_until: Condition | None = None
    """The repeats end once this is known to be true."""
    may_fail: bool = False
    """A start goes on even if this call fails."""

    @model_validator(mode="after")
    def _is_a_call_or_a_group(self) -> Self:
        if bool(self.tool) == bool(self.steps):
            raise ValueError("a step needs either tool or steps")
        if self.steps and self.arguments:
            raise ValueError(f"a group of steps has no key {min(self.arguments)!r}")
        if any(part.ram for test in (self.when, self.unless, self.repeat_until) if test for part in test.parts()):
            raise ValueError("a script knows only what replies tell it, so it cannot test ram")
        return self

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_extra or {}


class ScriptPlayer:
    """Plays steps through the tools. It knows only what the replies say, so on screenshots it plays blind.

    A `strict` player raises Setback where a call is refused or fails, or where an outermost step's repeats run out. Any
    other goes on, and keeps the last such `trouble`.
    """

    def __init__(self, client: Client, *, strict: bool = False) -> None:
        self._caller, self._strict = Caller(client), strict
        self._told: dict[str, Any] = {}
        self.trouble = ""

    async def play(self, steps: Sequence[Step]) -> None:
        for number, step in enumerate(steps, 1):
            if not await self._play(step):
                self._note(f"Step {number} was played {step.repeat} times, and its repeat_until never held.")

    async def _play(self, step: Step) -> bool:
        """Play a step, if it applies. Return False if its repeats ran out."""
        if (step.when and not self._verdict(step.when)) or self._verdict(step.unless):
            return True
        for _ in range(step.repeat):
            if step.tool:
                trouble = await self._call(step.tool, step.arguments)
                if trouble and not step.may_fail:
                    self._note(f"{step.tool}: {trouble}")
            for inner in step.steps:
                await self._play(inner)
            if self._verdict(step.repeat_until):
                return True
        return not step.repeat_until

    async def _call(self, tool: str, arguments: dict[str, Any]) -> str | None:
        """Make a call, and repeat it while that would go on with it. Return the reason if it fails."""
        for _ in range(MAX_REPEATS):
            try:
                reply = await self._caller.ask(tool, **arguments)
            except Setback as refusal:
                return str(refusal)
            self._told = merged(self._told, reply)
            cause = reply.get("cause")
            in_vain = reply.get("outcome") in ("blocked", "no_effect") and cause != "no_response"  # as a press may be
            if in_vain or cause == "blacked_out":
                return str(reply.get("reason"))
            if cause not in (*WARNINGS, "out_of_time", *(["new_move"] if "on_battle" in arguments else [])):
                return None
        return f"It did not end in {MAX_REPEATS} calls."

    def _verdict(self, condition: Condition | None) -> Verdict:
        return condition.verdict(ObservedFacts(self._told), ObservedFacts({})) if condition else None

    def _note(self, trouble: str) -> None:
        if self._strict:
            raise Setback(trouble)
        self.trouble = trouble
