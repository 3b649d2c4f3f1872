"""The loop: ask the model, make its calls, and compact the history when it has grown."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic_ai.messages import BinaryContent, ModelResponse, ToolCallPart, ToolReturnPart, UserPromptPart

from study.llm import prompts
from study.llm.game_tools import GameTools, ToolReply
from study.llm.history import History
from study.llm.model import CHARACTERS_PER_TOKEN, Calls, HistoryTooLong, LanguageModel, RequestRefused
from study.llm.progress import RunProgress, spending_words
from study.llm.spending import Limit, Limits

MOST_IDLE_ANSWERS = 3  # in a row, with no call
MOST_PICTURES = 80  # APIs refuse a request with over a hundred
PICTURE_TOKENS = 400
FEWEST_TURNS = 3  # between compactions, or a small window would be spent on nothing else
LONGEST_SAYING = 1000
WAIT_S = 30

Ending = Limit | Literal["over", "agent_stopped"]


class ModelPlayer:
    def __init__(
        self,
        model: LanguageModel,
        tools: GameTools,
        progress: RunProgress,
        limits: Limits,
        *,
        history_file: Path | None = None,
        save_every: int = 0,
        commentary: bool = False,
    ) -> None:
        self.history = History.load(history_file) if history_file else History()
        self.last_words = ""
        self._model, self._tools, self._progress, self._limits = model, tools, progress, limits
        self._history_file, self._save_every, self._commentary = history_file, save_every, commentary
        self._unsaved_calls = 0
        self._scene: str | None = None
        self._report_spending()

    @property
    def spent(self) -> str:
        return spending_words(self.history.spent, self._limits)

    async def play(self, task: str, is_over: Callable[[], bool] = lambda: False) -> Ending:
        """Goes on from the stored history, if there is one."""
        if limit := self._limit():
            return limit
        await self._tools.refresh()
        await self._begin(task)
        idle_answers = 0
        while not is_over():
            if limit := self._limit():
                return limit
            if self._is_full():
                await self._compact()
            elif response := await self._answer():
                idle_answers = 0 if response.tool_calls else idle_answers + 1
                await self._comment(response)
                await self._make_calls(response, is_over)
                if idle_answers >= MOST_IDLE_ANSWERS:
                    return "agent_stopped"
                if idle_answers:
                    self._tell(prompts.GO_ON)
        return "over"

    async def save_game(self) -> None:
        """An emulated game dies with this process. A battle or a speech is not broken off for it."""
        if self._save_every and self._unsaved_calls and self._scene == "overworld" and "save_game" in self._tools:
            self._unsaved_calls = 0
            self._answer_cut_off_calls()
            reply = await self._tools.call("save_game", overwrite=False)
            saved = reply.fields.get("outcome") == "done"
            self._progress.note("Saved the game." if saved else f"Not saved: {reply.fields.get('reason', reply.text)}")
            self._tell(f"save_game was called for you: {reply.text}")
            self._store()

    async def _begin(self, task: str) -> None:
        history = self.history
        changed, history.task = task != history.task, task
        if not history.messages:
            await self._open_conversation()
            return
        self._progress.note(f"Resuming after {history.calls:,} calls and {self.spent}.")
        self._answer_cut_off_calls()
        self._tell(prompts.RESTARTED)
        if changed:
            self._tell(prompts.NEW_TASK.format(task=task))
        await self._show_state()

    def _answer_cut_off_calls(self) -> None:
        """An API takes nothing else until each call has a result."""
        for call in self.history.unanswered:
            self._return(call, prompts.CUT_OFF, failed=True)

    async def _open_conversation(self) -> None:
        history = self.history
        history.messages, history.size_tokens, history.pictures = [], 0, 0
        self._tools.begin_conversation()
        self._tell(history.task)
        if history.summary:
            self._tell(prompts.SUMMARY.format(summary=history.summary))
        for name in ("objectives", "notes"):
            if name in self._tools and (reply := await self._tools.call(name)).fields.get(name):
                self._tell(reply.text)
        await self._show_state()

    async def _show_state(self) -> None:
        name = "get_game_state" if "get_game_state" in self._tools else "get_screenshot"
        reply = await self._tools.call(name)
        self._tell(f"{name} gives: {reply.text}", *reply.pictures)
        self._store()

    def _limit(self) -> Limit | None:
        history = self.history
        return self._limits.reached(history.calls, history.spent, history.last, history.size_tokens)

    @property
    def _turns(self) -> int:
        return sum(isinstance(message, ModelResponse) for message in self.history.messages)

    def _is_full(self) -> bool:
        history = self.history
        too_long = history.size_tokens >= self._model.context_tokens and self._turns >= FEWEST_TURNS
        return too_long or history.pictures >= MOST_PICTURES

    async def _compact(self, *, summarise: bool = True) -> None:
        """Where the model writes no summary, the last one stands, with the objectives and notes."""
        history = self.history
        self._progress.note(f"Compacting a history of {history.size_tokens:,} tokens.")
        if summarise:
            self._tell(prompts.SUMMARISE)
            with suppress(RequestRefused):
                if (answer := await self._ask("unwanted")).tool_calls:
                    answer = await self._ask("forbidden")
                history.summary = answer.text or history.summary
        history.compactions += 1
        await self._open_conversation()

    async def _answer(self) -> ModelResponse | None:
        """None if the API would not take the history, which has then been cleared."""
        await self._tools.refresh()
        try:
            response = await self._ask("wanted")
        except RequestRefused as error:
            if not self._turns:
                raise
            self._progress.note(str(error))
            if isinstance(error, HistoryTooLong):  # so that next time there is room for a summary
                self._model.context_tokens = self.history.size_tokens * 3 // 4
            await self._compact(summarise=False)
            return None
        self.history.messages.append(response)
        self._store()
        return response

    async def _ask(self, calls: Calls) -> ModelResponse:
        history = self.history
        response, history.last = await self._model.ask(
            history.messages,
            self._tools.definitions,
            calls=calls,
            answered_before=history.spent.requests > 0,
            on_retry=lambda fault, pause_s: self._progress.note(f"Trying again in {pause_s:.0f} s: {fault}"),
        )
        history.spent += history.last
        history.size_tokens = history.last.tokens
        self._report_spending()
        self._store()
        return response

    def _report_spending(self) -> None:
        spent = self.history.spent
        figures = {"tokens": spent.tokens, "usd": spent.usd, "limit_usd": self._limits.usd}
        self._tools.spending = {name: figure for name, figure in figures.items() if figure is not None}

    async def _comment(self, response: ModelResponse) -> None:
        if words := (response.text or "").strip()[:LONGEST_SAYING]:
            self.last_words = words
            self._progress.says(words)
            if self._commentary and "say" in self._tools:
                await self._tools.call("say", text=words)

    async def _make_calls(self, response: ModelResponse, is_over: Callable[[], bool]) -> None:
        """In order, and only while each is done: the later ones were planned for a game that has gone otherwise."""
        going_on = True
        for call in response.tool_calls:
            if going_on and not is_over() and self._limit() != "out_of_calls":
                going_on = await self._make_call(call)
            else:
                self._return(call, prompts.SKIPPED, failed=True)
            self._store()
        if response.tool_calls and self._unsaved_calls >= self._save_every:
            await self.save_game()

    async def _make_call(self, call: ToolCallPart) -> bool:
        self.history.calls += 1
        try:
            arguments = call.args_as_dict(raise_if_invalid=True)
        except (ValueError, AssertionError):
            self._return(call, prompts.NOT_JSON, failed=True)
            return False
        # The schemas show an optional argument as one to leave out, and some models write null for that.
        arguments = {name: value for name, value in arguments.items() if value is not None}
        reply = await self._tools.call(call.tool_name, **arguments)
        self._progress.call(self.history.calls, call.tool_name, arguments, reply, self.spent)
        done = not reply.refused and reply.fields.get("outcome", "done") == "done"
        self._unsaved_calls = 0 if call.tool_name == "save_game" and done else self._unsaved_calls + 1
        self._scene = reply.fields.get("scene", self._scene)
        self._return(call, reply.text + await self._sit_out(reply), *reply.pictures, failed=reply.refused)
        return done

    async def _sit_out(self, reply: ToolReply) -> str:
        """While a person has the controls, wait for them here, where it costs no tokens."""
        if not (_is_held(reply) and "wait" in self._tools):
            return ""
        self._progress.note("Waiting until a person gives the controls back.")
        while _is_held(reply):
            reply = await self._tools.call("wait", seconds=WAIT_S)
        self._scene = reply.fields.get("scene", self._scene)
        return "\n" + prompts.WAITED.format(reply=reply.text)

    def _tell(self, text: str, *pictures: BinaryContent) -> None:
        self._add(UserPromptPart([text, *pictures] if pictures else text), text, len(pictures))

    def _return(self, call: ToolCallPart, text: str, *pictures: BinaryContent, failed: bool) -> None:
        content = [text, *pictures] if pictures else text
        part = ToolReturnPart(call.tool_name, content, call.tool_call_id, outcome="failed" if failed else "success")
        self._add(part, text, len(pictures))

    def _add(self, part: UserPromptPart | ToolReturnPart, text: str, pictures: int) -> None:
        blind = "" if "get_game_state" in self._tools else prompts.PICTURES_ONLY
        request = self.history.next_request(self._tools.guide + blind + prompts.UNATTENDED)
        request.parts = [*request.parts, part]
        self.history.size_tokens += len(text) // CHARACTERS_PER_TOKEN + pictures * PICTURE_TOKENS
        self.history.pictures += pictures

    def _store(self) -> None:
        if self._history_file:
            self.history.store(self._history_file)


def _is_held(reply: ToolReply) -> bool:
    return "controls" in reply.fields and reply.fields.get("outcome") == "interrupted"
