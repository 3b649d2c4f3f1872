"""Runs a language model as a study's agent."""

import sys
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from rich.console import Console

from hal.errors import GbrigError
from study.ab.plan import Plan
from study.ab.referee import Referee
from study.ab.row import Ending
from study.ab.sealed_run import NOT_THE_ARMS_FAULT
from study.llm import prompts
from study.llm.agent import ModelPlayer
from study.llm.game_tools import connect
from study.llm.model import LanguageModel, ModelFailed
from study.llm.progress import RunProgress
from study.llm.spending import Limits


def run_model(plan: Plan, server: MCPServer, referee: Referee, log: Path) -> tuple[Ending, str]:
    """How it ended, and the model's last words. Nothing is said or saved for it, since those calls would count."""
    limits = Limits(tokens=plan.budget.tokens, usd=plan.budget.usd)

    async def play(model: LanguageModel, progress: RunProgress) -> tuple[Ending, str] | ModelFailed:
        async with connect(server) as tools:
            agent = ModelPlayer(model, tools, progress, limits)
            referee.model_usage = lambda: agent.history.spent
            task = plan.agent.prompt or prompts.GOAL.format(goal=plan.goal)
            try:
                ending = await agent.play(task, lambda: referee.ending is not None)
            except ModelFailed as failure:
                return failure  # the client's task group would wrap it
            referee.on_agent_stopped()
            return "agent_stopped" if ending == "over" else ending, agent.last_words

    try:
        model = LanguageModel(plan.agent)
        if limits.usd is not None:
            model.require_price()
        with log.open("w", encoding="utf-8") as file:
            outcome = anyio.run(play, model, RunProgress(Console(file=file)))
        if isinstance(outcome, ModelFailed):
            raise outcome
    except GbrigError as error:
        print(error, file=sys.stderr)
        raise SystemExit(NOT_THE_ARMS_FAULT) from None
    return outcome
