"""Runs a language model as a study's agent."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from rich.console import Console

from common.errors import GbrigError
from common.files import write_atomically
from mcp_server.host import Host
from study.ab.referee import Referee
from study.ab.row import Ending
from study.ab.sealed_run import EXIT_MODEL_UNAVAILABLE, OUTPUT_FOLDER, TRANSCRIPT_FILE, WAITED_FILE
from study.ab.study import Trial
from study.llm.agent import ModelPlayer
from study.llm.game_tools import connect
from study.llm.model import LanguageModel, Retry
from study.llm.progress import RunProgress
from study.llm.spending import Limits
from study.llm.transcript import Transcript


def run_model(trial: Trial, host: Host, server: MCPServer, referee: Referee, folder: Path) -> tuple[Ending, str]:
    """Let the model play one trial, and return how it ended and the model's last message.

    Unlike `gbrig play`, it makes no `say` or `save_game` calls for the model, since they would count as the model's.
    """
    waited_s = 0.0

    def note_wait(retry: Retry) -> None:
        nonlocal waited_s
        waited_s += retry.lost_s
        write_atomically(folder / WAITED_FILE, str(waited_s).encode())

    async def play(
        model: LanguageModel, limits: Limits, progress: RunProgress, transcript: Transcript
    ) -> tuple[Ending, str]:
        async with connect(server) as tools:
            agent = ModelPlayer(model, tools, progress, limits)
            agent.shared_meter = trial.ledger
            agent.on_retry.append(note_wait)
            agent.on_answer.append(transcript)
            agent.own_calls = lambda: _uncounted(host)
            referee.model_usage = lambda: agent.history.spent
            ending = await agent.play(trial.problem.prompt_for(trial.arm), lambda: referee.ending is not None)
            referee.on_agent_stopped()
            return "agent_stopped" if ending == "over" else ending, agent.last_words

    try:
        model = LanguageModel(trial.arm)
        limits = model.limits(trial.problem.budget.limits)
        with (
            (folder / OUTPUT_FOLDER / "agent.txt").open("w", encoding="utf-8") as file,
            (folder / OUTPUT_FOLDER / TRANSCRIPT_FILE).open("w", encoding="utf-8") as lines,
        ):
            return anyio.run(play, model, limits, RunProgress(Console(file=file)), Transcript(lines))
    except GbrigError as error:
        print(error, file=sys.stderr)
        raise SystemExit(EXIT_MODEL_UNAVAILABLE) from None


@contextmanager
def _uncounted(host: Host) -> Iterator[None]:
    """Hide calls from the referee and the record. The looks that open a conversation are not the model's."""
    listeners, host.on_call = host.on_call, []
    try:
        yield
    finally:
        host.on_call = listeners
