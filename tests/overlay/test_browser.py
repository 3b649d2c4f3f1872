import shutil
import time
from contextlib import closing

import anyio
import pytest
from playwright.async_api import async_playwright, expect

from hal.buttons import Button
from mcp_server.overlay.images import png_url
from mcp_server.replay.routes import replay_routes
from mcp_server.replay.run import open_run
from mcp_server.web.settings import Address, WebSettings
from mcp_server.web.site import published
from mcp_server.web.tokens import Tokens, digest_of
from tests.overlay.conftest import MARKUP

pytestmark = pytest.mark.anyio
expect.set_options(timeout=30_000)

PICTURE = "document.getElementById('picture').toDataURL()"
BLANK = "Object.assign(document.createElement('canvas'), {width: 160, height: 144}).toDataURL()"
ON_A_CANVAS = """async (src) => {
    const image = Object.assign(new Image(), {src}), canvas = document.getElementById("picture").cloneNode();
    await image.decode();
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""
TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def browser(anyio_backend):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
async def page(browser):
    page = await browser.new_page(viewport={"width": 1440, "height": 810})
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(request))
    yield page
    await page.close()
    assert not faults


async def visit(page, url):
    await page.goto(url)
    await expect(page.locator("body")).to_have_attribute("data-link", "live")


async def picture_other_than(page, old):
    with anyio.fail_after(30):
        while (new := await page.evaluate(PICTURE)) == old:
            await anyio.sleep(0.02)
    return new


async def test_the_stream_view_follows_the_game(rig, page):
    with rig(web={"token": TOKEN}) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await visit(page, served.served.url)
            assert TOKEN not in page.url
            await expect(page.locator("#place")).to_have_text("COTTAGE")
            before = await picture_other_than(page, await page.evaluate(BLANK))
            await agent("navigate_to", target_x=5, target_y=4)
            await picture_other_than(page, before)
            await expect(page.locator("#log li").first).to_contain_text("navigate to5, 4")

            await agent("talk_to", x=5, y=3)
            await agent("choose", option="YES")
            await agent("refresh_state")
            await agent("objectives", action="add", text="Light the lamp")
            await expect(page.locator(".member:not(.vacant) .name")).to_have_text("WICKIT")
            await expect(page.locator(".member:not(.vacant) img")).to_have_js_property("naturalWidth", 56)
            await expect(page.locator("#badges")).to_have_text("LAMP")
            await expect(page.locator("#objective")).to_have_text("Light the lamp")


async def test_the_agents_markup_shows_as_text_in_both_views(rig, page):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("say", text=MARKUP)
            await agent("objectives", action="add", text=MARKUP)
            await agent("ask_human", question=MARKUP)
            await agent("notes", topic="plan", text=f"Edit the RAM {MARKUP}")
            await agent.refusal("wait", **{MARKUP: 1})
        for url in (served.served.url, served.served.operator_url):
            await visit(page, url)
            for panel in ("#say", "#objective", "#question-text", "#tripwire-text", "#log"):
                await expect(page.locator(panel)).to_contain_text(MARKUP)
            assert await page.locator("img[onerror]").count() == 0


async def test_a_person_takes_over_in_lock_step_and_hands_back(rig, page, until):
    with rig() as served:
        async with served.agent() as agent:
            start = (await agent.press_through_title())["player"]
            await visit(page, served.served.operator_url)
            await page.click("#take")
            await expect(page.locator("#status")).to_have_text("Person playing")
            refused = await agent("press_button", button="left")
            assert (refused["outcome"], refused["player"]) == ("interrupted", start)
            assert "A person has the controls" in refused["reason"]

            watcher = served.host.game.watcher
            await page.keyboard.down("ArrowRight")
            await until(lambda: watcher.seen.player.x > start["x"])
            await page.keyboard.up("ArrowRight")
            await until(lambda: not served.held and not watcher.seen.player.stride)
            await page.hover("[data-button=start]")
            await page.mouse.down()
            await until(lambda: watcher.seen.screen == "start_menu")
            await page.mouse.up()

            await page.click("#take")
            back = await agent("wait", seconds=45)
            assert (back["outcome"], back["screen"]) == ("done", "start_menu")
            assert "handed the controls back" in back["controls"]
            assert (await agent("press_button", button="b"))["scene"] == "overworld"


async def test_a_question_is_answered_once_the_controls_are_unlocked(rig, page):
    async def answer():
        await expect(page.locator("#question-text")).to_have_text("Which way?")
        await expect(page.locator("#answer")).to_be_disabled()
        await page.fill("#token", served.served.operator_token)
        await page.press("#token", "Enter")
        await page.fill("#answer", "North")
        await page.press("#answer", "Enter")

    with rig() as served:
        await visit(page, f"{served.served.origin}/operator")
        async with served.agent() as agent, anyio.create_task_group() as group:
            group.start_soon(answer)
            told = await agent("ask_human", question="Which way?")
        assert told == {"outcome": "done", "answer": "North", "answered_by": "operator"}
        await expect(page.locator("#question")).to_be_hidden()


async def test_the_stop_works_in_mid_walk(rig, page, until, monkeypatch):
    async def stop():
        await until(lambda: Button.RIGHT in served.held)
        await expect(page.locator("#map-name")).to_contain_text("steps to go")
        await page.keyboard.press("Escape")
        await expect(page.locator("#status")).to_have_text("Stopped")
        assert not served.held

    with rig() as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await visit(page, served.served.operator_url)

            clock = served.host.game.hal.clock

            def dawdle(frame, wait_until=clock.wait_until, **options):
                """The walk must not end before the stop, however slow the browser."""
                while served.held and served.host.game.watcher.seen.player.stride and not served.host.restraint:
                    time.sleep(0.02)
                wait_until(frame, **options)

            monkeypatch.setattr(clock, "wait_until", dawdle)
            async with anyio.create_task_group() as group:
                group.start_soon(stop)
                walk = await agent("navigate_to", target_x=6, target_y=4)
            assert walk["outcome"] == "interrupted"
            assert "emergency stop" in walk["reason"]
            assert walk["player"]["x"] < 6

            monkeypatch.undo()
            await page.click("#pause")
            await agent("wait", seconds=45)
            assert (await agent("navigate_to", target_x=6, target_y=4))["outcome"] == "done"


async def test_the_page_recovers_after_a_restart(rig, page):
    operator = {"operator_token_sha256": digest_of(TOKEN)}
    with rig(web=operator) as served:
        await visit(page, f"{served.served.origin}/operator#{TOKEN}")
        port = served.served.origin.rpartition(":")[2]
    await expect(page.locator("body")).to_have_attribute("data-link", "lost")
    with rig(web=operator | {"http": port}) as served:
        async with served.agent() as agent:
            await agent("say", text="Back again")
        await expect(page.locator("#say")).to_have_text("Back again")
        await page.click("#pause")
        await expect(page.locator("#status")).to_have_text("Paused")


async def test_the_operator_view_fits_a_phone(rig, page):
    await page.set_viewport_size({"width": 360, "height": 740})
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("say", text="W" * 1000)
            await agent("ask_human", question="W" * 1000)
        await visit(page, served.served.operator_url)
        await expect(page.locator("#question")).to_be_visible()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        await page.mouse.wheel(0, 2000)
        await expect(page.locator("#stop")).to_be_in_viewport()


async def test_a_record_is_stepped_through_and_played(recorded, page):
    async def shows(index):
        await expect(page.locator("#calls")).to_have_text(f"{index + 1} of {len(tools)}")
        await expect(page.locator("#tool")).to_have_text(tools[index].replace("_", " "))
        wanted = await page.evaluate(ON_A_CANVAS, png_url(recorded.pictures[index]))
        with anyio.fail_after(30):
            while await page.evaluate(PICTURE) != wanted:
                await anyio.sleep(0.02)

    tools, web = [call["tool"] for call in recorded.calls], WebSettings()
    with (
        closing(open_run(recorded.folder)) as run,
        published(web, Address.parse("0"), replay_routes(run), Tokens(None, None)) as origin,
    ):
        await page.goto(origin)
        await shows(0)
        await page.locator("#log li").last.click()
        await shows(len(tools) - 1)
        for _ in range(3):
            await page.keyboard.press("ArrowUp")
        await shows(tools.index("say"))
        await expect(page.locator("#log [aria-current]")).to_contain_text(MARKUP)
        await expect(page.locator("#arguments")).to_contain_text("<img src=x")
        assert await page.locator("img[onerror]").count() == 0
        await page.select_option("#speed", "16×")
        await page.click("#play")
        await shows(len(tools) - 1)
        await expect(page.locator("#play")).to_have_text("Play")
