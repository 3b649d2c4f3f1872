"""The example of docs/adding-a-game.md, run as the page gives it."""

import re
import tomllib
from pathlib import Path

import pytest

from common.errors import BadInput

pytestmark = pytest.mark.anyio

PAGE = (Path(__file__).parents[1] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


@pytest.fixture
def settings(tmp_path, monkeypatch):
    code, toml = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("python", "toml"))
    (tmp_path / "fireflies.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    return tomllib.loads(toml)


@pytest.mark.parametrize("hal", ["sim", "bench"])
async def test_the_example_scores_with_its_own_tool(play, settings, hal):
    async with play(hal=hal, **settings) as agent:
        listed = {tool.name for tool in (await agent.client.list_tools()).tools}
        await agent("play_script", script="wait:1500 tap:right wait:1500 tap:start wait:100")
        replies = [await agent("catch") for _ in range(3)]
        await agent("load_profile", name="fireflies")
        score = (await agent("read_hud"))["hud"]["score"]
        guide = agent.client.instructions
    assert ([reply["outcome"] for reply in replies], score) == (["done"] * 3, "003")
    assert ("catch" in listed, "navigate_to" in listed) == (True, False)
    assert ("`catch`" in guide, "navigate_to" in guide) == (True, False)


async def test_a_plug_in_that_is_no_game_is_refused_by_name(play):
    with pytest.raises(BadInput, match="Path is not a subclass"):
        async with play(plugin="pathlib:Path"):
            pass
