"""What an agent that gets only pictures is shown."""

import base64

import cv2
import numpy as np
import pytest
from mcp.types import ImageContent

from gbrig.api import open_rig
from hal.frame import HEIGHT, WIDTH
from mcp_server.anygame.filmstrip import CAPTION_PIXELS, ENLARGEMENT

pytestmark = pytest.mark.anyio


async def pictures_from(agent, tool, **arguments):
    parts = (await agent.client.call_tool(tool, arguments)).content
    pngs = [base64.b64decode(part.data) for part in parts if isinstance(part, ImageContent)]
    return [cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) for png in pngs]


async def begin(agent):
    await agent("choose", option="NEW GAME")
    while agent.host.game.state.seen.scene != "overworld":
        await agent("choose", option="2")


async def test_a_skill_shows_the_pages_that_it_turned_and_then_the_screen(play):
    async with play(perception="screenshot", assist="basic") as agent:
        state, pages = agent.host.game.state, {}
        await begin(agent)
        state.on_look.append(lambda seen: seen.prompt and pages.setdefault(seen.dialogue, state.screen().colours))
        *sheets, last = await pictures_from(agent, "talk_to", x=5, y=3)
        assert np.array_equal(last, (await pictures_from(agent, "get_screenshot"))[0])
        first = sheets[0][CAPTION_PIXELS::ENLARGEMENT, ::ENLARGEMENT][:HEIGHT, :WIDTH]
        assert np.any(first != next(iter(pages.values())), axis=2).sum() <= 8 * 8  # the ▼ blinks
        await agent("choose", option="YES")
        assert len(await pictures_from(agent, "do_action", action="walk", direction="down")) == 1


async def test_an_agent_that_is_told_the_words_gets_no_pictures_of_them(play):
    async with play(perception="ram", assist="basic") as agent:
        await begin(agent)
        assert await pictures_from(agent, "talk_to", x=5, y=3) == []


@pytest.mark.parametrize("settings", [{}, {"hal": "bench", "lag_ms": 120}], ids=str)
def test_a_press_waits_through_the_blank_between_two_screens(rom, save, settings):
    with open_rig(rom=rom("red"), save=save("pewter"), speed=0, perception="screenshot", **settings) as rig:
        rig.wait(20)
        rig.call("press_buttons", buttons=["a"] * 3, interval_ms=4000, wait_frames=240)
        rig.press("start", "down", "a")
        assert np.ptp(rig.screenshot(), axis=(0, 1)).max() > 100
