from contextlib import closing

import pytest
from click.testing import CliRunner

from gbrig.cli import main
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.sim import SimHal
from study import demo

BADGES = 0xD356


def test_the_demo_wins_the_badge_by_buttons_alone(tmp_path):
    result = CliRunner().invoke(main, ["demo", "--headless", "--record", str(tmp_path)])
    assert result.exit_code == 0, result.output
    assert "says Home again." in result.output
    assert "hears THE END" in result.output
    with closing(SimHal(SHIPPED_ROM)) as console:
        for line in (tmp_path / "inputs.txt").read_text().splitlines():
            frame, *buttons = line.split()
            console.wait_until(int(frame), picture=False)
            console.pad.hold(map(Button, buttons))
        assert console.memory.read(BADGES, 1) == b"\x01"


def test_a_demo_that_falls_short_says_so_and_fails(monkeypatch):
    monkeypatch.setattr(demo, "MAX_CALLS", 1)
    result = CliRunner().invoke(main, ["demo", "--headless"])
    assert (result.exit_code, "gave up" in result.output, "Reached" in result.output) == (1, True, False)


@pytest.mark.anyio
async def test_the_player_does_not_claim_a_badge_that_is_not_on_the_card(play):
    async with play() as agent:
        player = demo.DemoPlayer(agent.client, lambda kind, line: None)
        await player.start_a_game()
        with pytest.raises(demo.DemoFailed, match="without the Lamp Badge"):
            await player.check_the_badge()
