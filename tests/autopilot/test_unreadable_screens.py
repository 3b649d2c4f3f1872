"""Presses on a screen that vision cannot read."""

import pytest

from pokemon.observation import Observation
from pokemon.vision.tracker import Tracker

pytestmark = pytest.mark.anyio


async def test_a_press_on_an_unreadable_screen_is_judged_by_its_pixels(play, monkeypatch):
    async with play() as agent:
        await agent("choose", option="NEW GAME")
        await agent.press_through_title()
        monkeypatch.setattr(Tracker, "see", lambda *_: Observation("transition"))
        await agent("wait", seconds=0.5)
        assert (await agent("press_button", button="select"))["outcome"] == "no_effect"
        assert (await agent("hold_button", button="left", frames=20))["outcome"] == "done"
        assert (await agent("press_buttons", buttons=["right", "left"]))["outcome"] == "done"
