"""The scripted agent for tasks: it plays the solution in a task's file."""

from mcp import Client

from autopilot.assist import LEVELS, Assist, includes
from study.replies import fields_of
from study.tasks.script import ScriptPlayer
from study.tasks.task import Task


async def solve(client: Client, task: Task, assist: Assist | None = None) -> str:
    """Play the task's solution for the highest level that the agent has, and return why it stopped.

    Without `assist`, the server is asked for the level. Only the referee knows whether the task was passed.
    """
    level: Assist = assist or fields_of(await client.call_tool("get_emulator_info", {}))["assist"]
    usable = [each for each in LEVELS if each in task.solution and includes(level, each)]
    if not usable:
        return f"The task has no scripted solution at assist {level}."
    player = ScriptPlayer(client)
    await player.play(task.solution[usable[-1]])
    return player.trouble or "The script has ended."
