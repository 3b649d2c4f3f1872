"""A player that presses buttons at random. What it achieves is the floor for any other agent."""

import random
from collections.abc import Callable

from mcp import Client

from hal.buttons import Button

MAX_PRESSES_PER_CALL = 8  # other agents can press several in a call too, so one would make the floor too low
INTERVAL_MS = 300  # a walking step takes 17 frames


async def play_randomly(client: Client, seed: int, is_over: Callable[[], object] = lambda: False) -> None:
    """Press buttons drawn uniformly from all eight, until `is_over` or a cancellation. A seed fixes the presses."""
    dice = random.Random(seed)
    while not is_over():
        buttons = dice.choices([str(button) for button in Button], k=dice.randint(1, MAX_PRESSES_PER_CALL))
        await client.call_tool("press_buttons", {"buttons": buttons, "interval_ms": INTERVAL_MS, "wait_frames": 12})
