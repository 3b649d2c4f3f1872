"""The tasks as an Inspect evaluation: `inspect eval gbrig/tasks`. docs/frameworks.md describes it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import anyio
from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, grouped, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import mcp_connection, mcp_server_http

from gbrig.runners.task_starts import settings_for
from gbrig.runners.tasks import TaskRun, open_task
from gbrig.settings import Settings, load_settings
from gbrig.supervision import Supervised, supervised
from mcp_server.web.settings import WebSettings
from mcp_server.web.tokens import new_token
from study.tasks.task import TASK_VERSION, find_tasks
from study.tasks.task import Task as GameTask

VERDICT = "gbrig:verdict"  # its key in a sample's store
MAX_TURNS_PER_CALL = 2  # of the budget; a malformed call never reaches the referee, so it alone would not end a run


@task
def tasks(names: str | list[str] = "practice", settings: dict[str, Any] | None = None, **flags: Any) -> Task:
    """Return an evaluation with a sample for each task. Other arguments are settings, such as rom or assist."""
    chosen = load_settings(None, (settings or {}) | flags, {"speed": 0, "replies": "brief"})
    found = find_tasks([names] if isinstance(names, str) else names)
    for each in found:
        settings_for(each, chosen)  # a wrong ROM is refused before any model is paid
    return Task(
        dataset=[Sample(each.instruction, id=each.name, metadata={"family": each.family}) for each in found],
        solver=play({each.name: each for each in found}, chosen),
        scorer=referee(),
        version=TASK_VERSION,
        metadata={"assist": chosen.assist_level, "perception": chosen.perception, "hal": chosen.hal},
    )


def play(game_tasks: dict[str, GameTask], settings: Settings) -> Solver:
    """Return a solver that lets the model call the server's tools until the referee ends the run."""

    @solver(name="play")
    def over_mcp() -> Solver:  # Inspect logs a solver's arguments, and the settings may hold tokens
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            game_task = game_tasks[str(state.sample_id)]
            seeded = settings.model_copy(update={"seed": (settings.seed or 0) + state.epoch})
            parts = ExitStack()
            try:
                run, served = await to_thread.run_sync(parts.enter_context, _serving(game_task, seeded))
                parts.callback(_store_verdict, run, state)
                return await _converse(run, served, state, generate)
            finally:
                with anyio.CancelScope(shield=True):
                    await to_thread.run_sync(parts.close)

        return solve

    return over_mcp()


@scorer(metrics=[accuracy(), stderr(), grouped(accuracy(), "family", all=False)])
def referee() -> Scorer:
    """Score a sample by the referee's verdict, whatever the model says that it did."""

    async def score(state: TaskState, target: Target) -> Score:
        verdict = state.store.get(VERDICT) or {"ending": "crashed"}
        return Score(
            value=CORRECT if verdict["ending"] == "goal" else INCORRECT, answer=verdict["ending"], metadata=verdict
        )

    return score


@contextmanager
def _serving(game_task: GameTask, settings: Settings) -> Iterator[tuple[TaskRun, Supervised]]:
    """Open a task, and serve its tools on a free port of this machine, behind a new token."""
    record = settings.record and settings.record / game_task.name / f"seed-{settings.seed}"
    own = {"web": WebSettings(http="0", token=new_token()), "record": record}
    with (
        open_task(game_task, settings.model_copy(update=own)) as run,
        supervised(run.settings, run.host, operator_is_here=False) as served,
    ):
        yield run, served


async def _converse(run: TaskRun, served: Supervised, state: TaskState, generate: Generate) -> TaskState:
    server = mcp_server_http(name="gbrig", url=f"{served.origin}/mcp", authorization=served.token)
    state.messages.insert(0, ChatMessageSystem(content=served.server.instructions or ""))
    async with mcp_connection(server):
        state.tools = await server.tools()
        for _ in range(MAX_TURNS_PER_CALL * run.task.budget.calls):
            state = await generate(state, tool_calls="single")
            if run.referee.ending or state.completed or not state.output.message.tool_calls:
                break
    return state


def _store_verdict(run: TaskRun, state: TaskState) -> None:
    judge = run.referee
    judge.on_agent_stopped()
    verdict = {"ending": judge.ending or "agent_stopped", "failure": judge.failure, "milestones": [*judge.passed]}
    state.store.set(VERDICT, verdict | {"calls": judge.spent.calls, "frames": judge.spent.frames})
