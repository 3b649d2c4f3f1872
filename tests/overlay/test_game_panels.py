"""A game brings its own panels, and one that has none shows none of Pokémon's."""

import pytest
from playwright.async_api import expect

from autopilot.game import Game
from gen1.rom.practice import SHIPPED_ROM
from tests.mcp_server.test_server import packless_rom as packless_rom
from tests.overlay.browsing import assert_readable, visit

pytestmark = pytest.mark.anyio

POKEMON_PANELS = "#party, #party-note, #badges, #money, #enemy"


class Plain(Game):
    name = "night_flight"


async def test_a_plug_in_has_its_title_and_no_party(rig, page):
    with rig(plugin=Plain, perception="vision") as served:
        await visit(page, served.served.url)
        await expect(page.locator("#title")).to_have_text("Night Flight")
        await expect(page.locator(POKEMON_PANELS)).to_have_count(0)
        await assert_readable(page)
        assert served.http.get("/game/game.js").status_code == 404


@pytest.mark.parametrize(("path", "count"), [("", 5), ("operator", 2)])
async def test_the_panels_follow_the_cartridge(rig, page, packless_rom, path, count):
    with rig(rom_folders=[packless_rom.parent], perception="vision") as served:
        await visit(page, f"{served.served.origin}/{path}")
        await expect(page.locator(POKEMON_PANELS)).to_have_count(count)
        async with served.agent() as agent:
            await agent("load_rom", rom_path=str(packless_rom))
            await expect(page.locator(POKEMON_PANELS)).to_have_count(0)
            assert (await agent("get_heard"))["heard"] == []
            await agent("load_rom", rom_path=str(SHIPPED_ROM))
            await expect(page.locator(POKEMON_PANELS)).to_have_count(count)


async def test_panels_that_fail_to_load_are_asked_for_again(rig, page):
    await page.route("**/game/game.js*", lambda route: route.abort(), times=1)
    with rig(perception="vision") as served:
        await visit(page, served.served.url)
        await expect(page.locator(POKEMON_PANELS)).to_have_count(5)
