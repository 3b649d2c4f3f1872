"""Which game is played, and how the tools and the guide follow it."""

from contextlib import closing

import pytest
from mcp import Client

from autopilot.nopack.game import NoPackGame
from gbrig.assembly import open_server
from gen1.rom.practice import SHIPPED_ROM
from hal.sim import SimHal
from mcp_server.guide import MAX_GUIDE_CHARACTERS
from pokemon.game import PokemonGame
from study.llm.game_tools import connect
from study.replies import fields_of

pytestmark = pytest.mark.anyio


@pytest.fixture
def other_rom(tmp_path):
    """The practice cartridge under a title that no pack knows."""
    data = bytearray(SHIPPED_ROM.read_bytes())
    data[0x134:0x143] = b"OTHER GAME".ljust(15, b"\0")
    data[0x14D] = -sum(byte + 1 for byte in data[0x134:0x14D]) & 0xFF
    (tmp_path / "other.gb").write_bytes(data)
    return tmp_path / "other.gb"


async def names(client):
    return {tool.name for tool in (await client.list_tools()).tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_and_the_guide_follow_the_cartridge(lock_step, other_rom, mode):
    with open_server(lock_step(rom_folders=(other_rom.parent,))) as server:
        async with Client(server, mode=mode) as client:
            with_pack, first_guide = await names(client), client.instructions
            loaded = fields_of(await client.call_tool("load_rom", {"rom_path": str(other_rom)}))
            without = await names(client)
            assert "guide" not in fields_of(await client.call_tool("wait", {"seconds": 0}))
        async with Client(server, mode=mode) as client:
            assert client.instructions == loaded["guide"]
            back = fields_of(await client.call_tool("load_rom", {"rom_path": str(SHIPPED_ROM)}))
            assert (await names(client), back["guide"]) == (with_pack, first_guide)
    assert "no pack for this game" in loaded["guide"]
    assert "continue_game" not in loaded["guide"]
    assert len(loaded["guide"]) <= MAX_GUIDE_CHARACTERS
    assert without & PokemonGame.tools().keys() <= NoPackGame.tools().keys() <= without


async def test_game_none_uses_no_pack_even_after_load_rom(play, other_rom):
    async with play(game="none", rom=other_rom, rom_folders=(SHIPPED_ROM.parent,)) as agent:
        await agent("load_rom", rom_path=str(SHIPPED_ROM))
        assert "operator" in (await agent("get_emulator_info"))["no_pack"]
        assert "battle" not in await names(agent.client)


async def test_a_console_goes_on_with_no_pack_until_it_shows_a_game_that_has_one(console):
    with closing(SimHal(SHIPPED_ROM)) as practice:
        practice.clock.wait_until(120)
        title = practice.capture.latest().data.copy()

    def flash_cartridge(toy):
        toy.box()
        toy.write(8, 104, "Pick a game")
        yield from toy.until("a")
        toy.picture = title

    async with console(flash_cartridge, game=None) as agent:
        assert "battle" in await names(agent.client)
        await agent("notes", topic="plan", text="look about")
        assert "no pack for this game" in (await agent("wait", seconds=5))["guide"]
        assert (await agent("wait", seconds=0.1))["text"] == ["Pick a game"]
        assert "battle" not in await names(agent.client)
        assert "look about" in str(await agent("notes"))
        assert "continue_game" in (await agent("play_script", script="tap:a wait:1000"))["guide"]
        assert (await agent("wait", seconds=0.1))["scene"] == "title"


async def test_the_model_loop_follows_a_change_of_game(lock_step, other_rom):
    with open_server(lock_step(rom_folders=(other_rom.parent,))) as server:
        async with connect(server) as tools:
            await tools.call("load_rom", rom_path=str(other_rom))
    assert "no pack for this game" in tools.guide
