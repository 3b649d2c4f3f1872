import pytest
from playwright.async_api import expect

from gbrig.assembly import open_game
from gbrig.runners.scout import open_base
from mcp_server.web.settings import Address, WebSettings
from pokemon.observation import Place
from pokemon.overlay.scouts import scout_page
from pokemon.packs import load_facts
from pokemon.scouting.base import Base
from pokemon.scouting.dispatch import CRASHED, Contradiction, Dispatch
from pokemon.scouting.scout import Scout
from pokemon.world.memory import Known, WorldMemory
from tests.overlay.browsing import SIZES, assert_readable, eventually, resize, whole_in_view

pytestmark = pytest.mark.anyio

ROUTE_17 = Place(28, 10, 100)  # the longest map
LIT_PIXELS = """() => document.querySelector(".view").getContext("2d").getImageData(0, 0, 160, 144).data
    .filter((green, at) => at % 4 === 1 && green > 80).length"""
MARKER_WIDTH = """(canvas) => {
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const area = pixels.filter((red, at) => at % 4 === 0 && red === 255).length;
    return 2 * Math.sqrt(area / Math.PI) * canvas.clientWidth / canvas.width;
}"""


@pytest.fixture
def base(tmp_path):
    base = Base(load_facts("red"), WorldMemory(tmp_path), 4)
    wrong = Contradiction(ROUTE_17, "up", ROUTE_17, ROUTE_17.toward("up"))
    base.hear(0, Dispatch({ROUTE_17: Known(walked=1)}, contradictions=[wrong], here=ROUTE_17))
    base.hear(1, Dispatch(here=ROUTE_17, waiting=True))
    base.hear(2, Dispatch(here=ROUTE_17, ending="out of time"))
    base.hear(3, Dispatch(here=ROUTE_17, ending=CRASHED))
    return base


async def test_each_scout_shows_how_it_stands_and_the_finish_stays_on_the_page(base, page, until):
    with scout_page(base, Address.parse("0"), WebSettings()) as site:
        await page.goto(site.origin)
        await until(lambda: site.update() or base.wants_pictures)
        site.update()
        await expect(page.locator("#scouts .status")).to_have_text(["walking", "waiting", "done", "crashed"])
        await expect(page.locator("#status")).to_have_text("1 of 4 walking, 1 crashed")
        await expect(page.locator("#scouts li").first).to_contain_text("ROUTE 17 10,100")
        await expect(page.locator("#contradictions")).to_contain_text("the pack has no way")
        for size in SIZES:
            await resize(page, size)
            await whole_in_view(page, "#contradictions")
            await whole_in_view(page, "#legend")
            assert await page.locator(".ground").first.evaluate(MARKER_WIDTH) >= 10
            await assert_readable(page)
        first, second, *_ = [await card.bounding_box() for card in await page.locator("#scouts li").all()]
        assert first["y"] == second["y"]
        base.hear(0, Dispatch(ending="nothing left within reach"))
        # The checks above send no beat, so the page may be between two connections.
        await until(lambda: site.update() or base.wants_pictures)
        await expect(page.locator("#scouts .status").first).to_have_text("done")
        base.hear(1, Dispatch(ending="nothing left within reach"))
        site.finish()
    await expect(page.locator("#status")).to_have_text("Finished, 1 crashed")
    await page.wait_for_timeout(500)  # for the stream's end to be noticed
    await expect(page.locator("body")).to_have_attribute("data-link", "live")
    await expect(page.locator("#status")).to_have_text("Finished, 1 crashed")

    later = Base(base.facts, base.memory, 2)
    later.hear(0, Dispatch(here=ROUTE_17))
    with scout_page(later, Address.parse(site.origin.rpartition(":")[2]), WebSettings()) as site:
        await until(lambda: site.update() or later.wants_pictures)
        await expect(page.locator("#status")).to_have_text("1 of 2 walking")
        await expect(page.locator("#scouts .status")).to_have_text(["walking", "starting"])


async def test_a_page_opened_after_the_finish_shows_each_scouts_last_screen(lock_step, page):
    settings = lock_step(perception="ram")
    with open_base(settings, 1) as base, open_game(settings) as game:
        Scout(game.session, (), lambda news: base.hear(0, news)).run(600)
        with scout_page(base, Address.parse("0"), WebSettings()) as site:
            site.finish()
            await page.goto(site.origin)
            await expect(page.locator("#status")).to_have_text("Finished")
            await eventually(page, LIT_PIXELS, lambda count: count > 160 * 144 / 4)
