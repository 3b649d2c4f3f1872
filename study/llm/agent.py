"""The model's play loop: ask the model, make its tool calls, and compact the history when it has grown."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.tools import ToolDefinition

from common.errors import GbrigError
from study.llm import prompts
from study.llm.answers import defect_of
from study.llm.faults import HistoryTooLong, ModelFailed, RequestRefused
from study.llm.game_tools import GameTools, ToolReply
from study.llm.history import History
from study.llm.model import Calls, LanguageModel, Retry
from study.llm.progress import RunProgress, spending_words
from study.llm.recap import recap
from study.llm.saving import CANNOT_SAVE, SavePolicy, Saver
from study.llm.sizes import Request, likely_tokens
from study.llm.spending import Limit, LimitReached, Limits, Meter, Usage

MAX_IDLE_ANSWERS = 3  # in a row, with words and no call
MAX_DEFECTIVE_ANSWERS = 8  # in a row; each is billed
MAX_PROTECTED_CALLS = 5  # refused because they would save over the owner's game
MAX_PICTURES = 80  # APIs refuse a request with over a hundred
MIN_TURNS = 3  # between compactions; otherwise a model with a small window would only ever compact
MAX_COMMENT_LENGTH = 1000
WAIT_S = 30
NEW_GAME_NOT_KEPT = (
    "The model began a new game, which could not be saved without erasing the one in the file. "
    "Name a new file with --save, or add --save-over."
)

Ending = Limit | Literal["over", "agent_stopped"]


class ModelPlayer:
    """Plays the game with a language model. It also counts the cost of its own requests, as their `Meter`."""

    def __init__(
        self,
        model: LanguageModel,
        tools: GameTools,
        progress: RunProgress,
        limits: Limits,
        *,
        history_file: Path | None = None,
        saving: SavePolicy | None = None,
        commentary: bool = False,
    ) -> None:
        self.history = History.load(history_file) if history_file else History()
        self.saver = Saver(tools, saving or SavePolicy())
        self.last_words = ""
        self.shared_meter: Meter | None = None  # an account that other runs draw on too
        self.on_retry: list[Callable[[Retry], None]] = []
        self.on_answer: list[Callable[[list[ModelMessage], ModelResponse, Usage], None]] = []  # with what was asked
        self.own_calls: Callable[[], AbstractContextManager[object]] = nullcontext  # around calls made for the model
        self._model, self._tools, self._progress, self._limits = model, tools, progress, limits
        self._history_file, self._commentary = history_file, commentary
        self._protected_calls = 0
        self._report_spending()

    @property
    def spent(self) -> str:
        """The tokens and dollars spent so far, as text."""
        return spending_words(self.history, self._limits)

    async def play(self, task: str, is_over: Callable[[], bool] = lambda: False) -> Ending:
        """Play until a limit or the end, going on from the stored history if there is one."""
        try:
            return await self._play(task, is_over)
        except LimitReached as reached:
            self._progress.note(str(reached))
            return reached.limit

    async def save_at_the_end(self) -> str | None:
        """Save any unsaved progress, closing menus if need be. Return the reason if it could not be saved."""
        if not await self.saver.has_unsaved_play():
            return None
        if not self.saver.can_save:
            return CANNOT_SAVE
        self._answer_cut_off_calls()
        reason = await self._save()
        with suppress(GbrigError):  # the spending is on disk already, and the model only misses that it saved
            self._store()
        return reason if await self.saver.has_unsaved_play() else None

    def reserve(self, worst: Usage) -> None:
        """Count a request's highest possible cost before it is sent. Raise LimitReached if that would pass a limit."""
        self.history.require_room(worst, self._limits)
        if self.shared_meter:
            self.shared_meter.reserve(worst)
        self.history.reserve(worst, self._limits)
        try:
            self._store()
        except GbrigError:
            self.history.settle(worst, Usage())  # it will not be sent
            raise

    def settle(self, worst: Usage, billed: Usage) -> None:
        """Replace a request's reserved cost, `worst`, with what was really billed."""
        self.history.settle(worst, billed)
        self._report_spending()
        if self.shared_meter:
            self.shared_meter.settle(worst, billed)
        self._store()

    async def _play(self, task: str, is_over: Callable[[], bool]) -> Ending:
        if self._is_out_of_calls():
            return "out_of_calls"
        await self._tools.refresh()
        # Before anything is added, so that restarts at a limit leave the history as it is.
        stored = Request.of(self.history.messages, self._tools.definitions)
        self.history.require_room(self._model.worst_case(stored), self._limits)
        await self._begin(task)
        idle_answers = 0
        while not is_over():
            if self._is_out_of_calls():
                return "out_of_calls"
            if self._is_full():
                await self._compact()
            elif response := await self._answer():
                idle_answers = 0 if response.tool_calls else idle_answers + 1
                await self._comment(response)
                await self._make_calls(response, is_over)
                if idle_answers >= MAX_IDLE_ANSWERS:
                    return "agent_stopped"
                if idle_answers:
                    self._add_message(prompts.GO_ON)
        return "over"

    async def _save(self) -> str | None:
        """Save the game, and tell the model. Return the reason if it was not saved."""
        reply = await self.saver.save()
        self._add_message(f"save_game was called for you: {reply.text}")
        if reply.fields.get("outcome") != "done":
            return str(reply.fields.get("reason", reply.text))
        self._progress.note("Saved the game.")
        return None

    async def _begin(self, task: str) -> None:
        """Start a new conversation, or tell the model in a stored one that play is resuming."""
        history = self.history
        changed, history.task = task != history.task, task
        if not history.messages:
            await self._open_conversation()
            return
        self._progress.note(f"Resuming after {history.calls:,} calls and {self.spent}.")
        self._answer_cut_off_calls()
        self._add_message(prompts.RESTARTED)
        if changed:
            self._add_message(prompts.NEW_TASK.format(task=task))
        await self._show_state()

    def _answer_cut_off_calls(self) -> None:
        """Add a failed result for each tool call that has none, since APIs reject a history with an unanswered call."""
        for call in self.history.unanswered:
            self._add_result(call, prompts.CUT_OFF, failed=True)

    async def _open_conversation(self) -> None:
        """Replace the messages with the task, the last summary, the objectives, the notes and the game's state."""
        history = self.history
        history.messages, history.size_tokens, history.pictures = [], 0, 0
        self._tools.begin_conversation()
        self._add_message(history.task)
        if history.summary:
            self._add_message(prompts.SUMMARY.format(summary=history.summary))
        with self.own_calls():
            for name in ("objectives", "notes"):
                if name in self._tools and (reply := await self._tools.call(name)).fields.get(name):
                    self._add_message(reply.text)
            await self._show_state()

    async def _show_state(self) -> None:
        name = "get_game_state" if "get_game_state" in self._tools else "get_screenshot"
        reply = await self._tools.call(name)
        self._add_message(f"{name} gives: {reply.text}", *reply.pictures)
        self._store()

    def _is_out_of_calls(self) -> bool:
        return self._limits.calls is not None and self.history.calls >= self._limits.calls

    def _is_full(self) -> bool:
        """Return whether the history has so many tokens or pictures that it must be compacted."""
        history = self.history
        too_long = history.size_tokens >= self._model.context_tokens and history.turns >= MIN_TURNS
        return too_long or history.pictures >= MAX_PICTURES

    async def _compact(self, *, refused: bool = False) -> None:
        """Replace the history with the model's summary of it. `refused` means that the API has just rejected it.

        If asking for the summary fails, the history is kept, and the error ends the run.
        """
        history, summary = self.history, None
        self._progress.note(f"Compacting a history of {history.size_tokens:,} tokens.")
        if not refused:
            with suppress(RequestRefused):
                summary = await self._summary_of_history()
        if history.turns:
            history.summary = summary or await self._summary_of_recap() or history.summary
        history.compactions += 1
        await self._open_conversation()

    async def _summary_of_history(self) -> str | None:
        """Ask the model for a summary at the end of the conversation itself, which the provider has cached."""
        asking, tools = _ending_with(self.history.messages, prompts.SUMMARISE), self._tools.definitions
        answer, _ = await self._ask(asking, tools, "unwanted")
        if answer.tool_calls:
            answer, _ = await self._ask(asking, tools, "forbidden")
        return answer.text

    async def _summary_of_recap(self) -> str | None:
        """Ask the model for a summary of a plain-text copy of the turns. While that is refused, drop its older half.

        With no tools, guide, pictures or thinking, the copy is far smaller than the conversation.
        """
        history, turns = self.history, [*recap(self.history.messages)]
        opening = [history.task, *([prompts.SUMMARY.format(summary=history.summary)] if history.summary else ())]
        while True:
            parts = [UserPromptPart(text) for text in (*opening, prompts.RECAP, *turns, prompts.SUMMARISE)]
            try:
                answer, _ = await self._ask([ModelRequest(parts)], [], "unwanted")
            except RequestRefused:
                if len(turns) <= 1:
                    raise
                turns = turns[len(turns) // 2 :]
            else:
                return answer.text

    async def _answer(self) -> ModelResponse | None:
        """Return the model's next answer, or None if the API refused the history, which has then been compacted."""
        await self._tools.refresh()
        history = self.history
        try:
            response, billed = await self._ask(history.messages, self._tools.definitions, "wanted")
        except RequestRefused as error:
            restarted = any(getattr(part, "content", None) == prompts.RESTARTED for part in history.messages[0].parts)
            if not (history.turns or restarted):
                raise  # nothing is left to take out
            self._progress.note(str(error))
            if isinstance(error, HistoryTooLong) and history.turns:  # so that next time it is compacted sooner
                self._model.context_tokens = min(self._model.context_tokens, history.size_tokens * 3 // 4)
            await self._compact(refused=True)
            return None
        history.messages.append(response)
        history.size_tokens = billed.tokens
        self._store()
        return response

    async def _ask(
        self, messages: list[ModelMessage], tools: list[ToolDefinition], calls: Calls
    ) -> tuple[ModelResponse, Usage]:
        """Return a usable answer and its cost.

        One that is cut off, malformed or empty is dropped, and asked for again.
        """
        asking = messages
        for _ in range(MAX_DEFECTIVE_ANSWERS):
            response, billed = await self._model.ask(
                asking,
                tools,
                self,
                calls=calls,
                answered_before=self.history.spent.requests > 0,
                on_retry=self._note_retry,
            )
            for listener in self.on_answer:
                listener(asking, response, billed)
            if not (defect := defect_of(response)):
                messages[-1] = asking[-1]  # what was sent stays as it was, for the cache
                return response, billed
            ending = (response.provider_details or {}).get("finish_reason", response.finish_reason)
            self._progress.note(f"The answer was {defect} ({ending}).")
            reminder = "" if calls == "wanted" else f" {prompts.SUMMARISE}"
            asking = _ending_with(messages, prompts.DEFECTIVE[defect] + reminder)
        advice = (
            "Raise answer_tokens, or lower thinking." if defect == "cut off" else "Repeat the command, or change model."
        )
        raise ModelFailed(
            f"{self._model.name} gave {MAX_DEFECTIVE_ANSWERS} useless answers in a row. "
            f"The last was {defect} ({ending}). {advice}"
        )

    def _note_retry(self, retry: Retry) -> None:
        self._progress.note(f"Trying again in {retry.pause_s:.0f} s: {retry.fault}")
        for listener in self.on_retry:
            listener(retry)

    def _report_spending(self) -> None:
        """Update the spending figures that go to the server with each tool call."""
        spent = self.history.spent
        figures = {"tokens": spent.tokens, "usd": spent.usd, "limit_usd": self._limits.usd}
        self._tools.spending = {name: figure for name, figure in figures.items() if figure is not None}

    async def _comment(self, response: ModelResponse) -> None:
        """Print the text of an answer, and pass it to the `say` tool if commentary is on."""
        if words := (response.text or "").strip()[:MAX_COMMENT_LENGTH]:
            self.last_words = words
            self._progress.says(words)
            if self._commentary and "say" in self._tools:
                await self._tools.call("say", text=words)

    async def _make_calls(self, response: ModelResponse, is_over: Callable[[], bool]) -> None:
        """Make an answer's tool calls in order, and then save the game if that is due.

        Once one is not `done` the rest are skipped, since they were planned on its success.
        """
        going_on = True
        for call in response.tool_calls:
            if going_on and not is_over() and not self._is_out_of_calls():
                going_on = await self._make_call(call)
            else:
                self._add_result(call, prompts.SKIPPED, failed=True)
            self._store()
        if response.tool_calls and self.saver.is_due:
            reason = await self._save()
            self._store()
            if self.saver.play_would_be_lost:
                raise GbrigError(NEW_GAME_NOT_KEPT)
            if reason:
                self._progress.note(f"Not saved: {reason}")

    async def _make_call(self, call: ToolCallPart) -> bool:
        """Make one tool call, add its result to the history, and return whether it succeeded."""
        self.history.calls += 1
        try:
            arguments = call.args_as_dict(raise_if_invalid=True)
        except (ValueError, AssertionError):
            self._add_result(call, prompts.NOT_JSON, failed=True)
            return False
        # The schemas show an optional argument as one to leave out, and some models write null for that.
        arguments = {name: value for name, value in arguments.items() if value is not None}
        reply = await self.saver.call(call.tool_name, arguments)
        self._progress.call(self.history.calls, call.tool_name, arguments, reply, self.spent)
        self._add_result(call, reply.text + await self._wait_for_controls(reply), *reply.pictures, failed=reply.refused)
        self._protected_calls += reply.fields.get("cause") == "protected_save"
        if self._protected_calls >= MAX_PROTECTED_CALLS:  # more would only cost money
            self._store()
            raise GbrigError(reply.fields.get("reason", reply.text))
        return not reply.refused and reply.fields.get("outcome", "done") == "done"

    async def _wait_for_controls(self, reply: ToolReply) -> str:
        """If a person has taken the controls, wait until they give them back. Return text to add to the reply."""
        if not (_is_held(reply) and "wait" in self._tools):
            return ""
        self._progress.note("Waiting until a person gives the controls back.")
        while _is_held(reply):
            reply = await self.saver.call("wait", {"seconds": WAIT_S})
        return "\n" + prompts.WAITED.format(reply=reply.text)

    def _add_message(self, text: str, *pictures: BinaryContent) -> None:
        """Add a user message to the next request."""
        self._add(UserPromptPart([text, *pictures] if pictures else text), len(pictures))

    def _add_result(self, call: ToolCallPart, text: str, *pictures: BinaryContent, failed: bool) -> None:
        """Add a tool call's result to the next request."""
        content = [text, *pictures] if pictures else text
        part = ToolReturnPart(call.tool_name, content, call.tool_call_id, outcome="failed" if failed else "success")
        self._add(part, len(pictures))

    def _add(self, part: UserPromptPart | ToolReturnPart, pictures: int) -> None:
        request = self.history.next_request(self._tools.guide + prompts.UNATTENDED)
        request.parts = [*request.parts, part]
        self.history.size_tokens += likely_tokens([part])
        self.history.pictures += pictures

    def _store(self) -> None:
        if self._history_file:
            self.history.store(self._history_file)


def _ending_with(messages: list[ModelMessage], text: str) -> list[ModelMessage]:
    """Return a copy of a conversation with `text` added to its last request."""
    *earlier, last = messages
    assert isinstance(last, ModelRequest)
    return [*earlier, replace(last, parts=[*last.parts, UserPromptPart(text)])]


def _is_held(reply: ToolReply) -> bool:
    """Return whether a call was interrupted because a person has paused the game or taken the pad."""
    return "controls" in reply.fields and reply.fields.get("outcome") == "interrupted"
