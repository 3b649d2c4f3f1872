import json
import shutil
from contextlib import closing, contextmanager

import anyio
import pytest
from playwright.async_api import expect

from gbrig.records import open_record
from mcp_server.overlay.images import png_url
from mcp_server.replay.routes import replay_routes
from mcp_server.replay.video import Cut, Video
from mcp_server.web.settings import Address, WebSettings
from mcp_server.web.site import published
from mcp_server.web.tokens import Tokens
from tests.overlay.browsing import PICTURE, SIZES, assert_readable, eventually, resize, whole_in_view
from tests.overlay.conftest import MARKUP

pytestmark = pytest.mark.anyio

ON_A_CANVAS = """async (src) => {
    const image = Object.assign(new Image(), {src}), canvas = document.getElementById("picture").cloneNode();
    await image.decode();
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""
FRAME = "Number(document.getElementById('position').value)"


@contextmanager
def serving(folder, port="0"):
    with (
        closing(open_record(folder)) as run,
        published(WebSettings(), Address.parse(port), replay_routes(run), Tokens(None, None)) as origin,
    ):
        yield origin


@pytest.fixture(scope="module")
def long_record(recorded, tmp_path_factory):
    """Call N takes frame N. The 700th hears a long speech, and the 900th wins a badge."""
    folder = shutil.copytree(recorded.folder, tmp_path_factory.mktemp("runs") / "long-run")
    told = {
        700: {"heard": ["Crème brûlée!"] * 100},
        800: {"money": 31750, "stuck_warning": "Circles."},
        899: {"scene": "battle", "battle": {"enemy": {"name": "GLOMOTH", "level": 6}}},
        900: {"scene": "overworld", "events": ["won the LAMP badge"], "money": 3175},
    }
    with (folder / "calls.jsonl").open("w") as file:
        for number in range(1, 1201):
            call = {"tool": "wait", "arguments": {}, "content": {"outcome": "done", **told.get(number, {})}}
            print(json.dumps(recorded.calls[0] | call | {"first_frame": number, "last_frame": number + 1}), file=file)
    return folder


async def at_call(page, number):
    await expect(page.locator("#log [aria-current] time")).to_have_text(str(number))


async def test_a_call_opens_at_its_start_and_plays_from_there(recorded, page):
    calls, last = recorded.calls, len(recorded.calls)
    with serving(recorded.folder) as origin:
        await page.goto(origin)
        await at_call(page, 1)
        await page.locator("#log li").nth(last - 2).click()
        await expect(page.locator("#tool")).to_have_text("navigate to")
        assert await page.evaluate(FRAME) == calls[-2]["first_frame"]
        await page.click("#ending")
        wanted = await page.evaluate(ON_A_CANVAS, png_url(recorded.pictures[-2]))
        await eventually(page, PICTURE, lambda shown: shown == wanted)
        await at_call(page, last - 1)

        await page.keyboard.press("ArrowUp")
        await page.keyboard.press("ArrowUp")
        await expect(page.locator("#log [aria-current]")).to_contain_text(MARKUP)
        await expect(page.locator("#arguments")).to_contain_text("<img src=x")
        assert await page.locator("img[onerror]").count() == 0
        await page.select_option("#speed", "16×")
        await page.click("#play")
        await eventually(page, FRAME, lambda frame: frame == calls[-1]["last_frame"])
        await expect(page.locator("#play")).to_have_text("Play")
        async with page.expect_request("**/film?*count=*") as asked:
            await page.click("#play")
        assert f"start={min(calls[-1]['first_frame'] + 32, calls[-1]['last_frame'])}&" in (await asked.value).url


async def test_the_address_leads_to_a_call_and_keeps_the_place(long_record, page):
    with serving(long_record) as origin:
        await page.goto(f"{origin}/#call=1000")
        await at_call(page, 1000)
        await whole_in_view(page, "#log [aria-current]")
        await page.keyboard.press("ArrowDown")
        await page.keyboard.press("ArrowRight")
        await eventually(page, "location.hash", lambda place: place == "#call=1001&frame=1002")
        await page.reload()
        await at_call(page, 1001)
        assert await page.evaluate(FRAME) == 1002
        for place, number in (("call=99999", 1200), ("call=x", 1), ("frame=501", 500)):
            await page.evaluate("(place) => { location.hash = place }", place)
            await at_call(page, number)


async def test_a_reload_and_back_return_to_the_same_call_search_and_speed(long_record, page):
    async def assert_address(wanted):
        await page.wait_for_timeout(400)  # the address is written at intervals
        await eventually(page, "location.hash", lambda place: place == wanted)

    with serving(long_record) as origin:
        await page.goto(f"{origin}/#call=32")
        await at_call(page, 32)
        await assert_address("#call=32")
        await page.get_by_label("Call 35", exact=True).click()
        await assert_address("#call=35")
        await page.go_back()
        await at_call(page, 32)
        await page.fill("#search", "money")
        await page.select_option("#speed", "4×")
        await expect(page.locator("#log time")).to_have_text(["800", "900"])
        await page.get_by_label("Call 900", exact=True).click()
        await assert_address("#call=900&search=money&speed=4")
        await page.reload()
        await at_call(page, 900)
        await expect(page.locator("#log time")).to_have_text(["800", "900"])
        await expect(page.locator("#speed option:checked")).to_have_text("4×")
        for words, found in (("3175", "900"), ("stuck_warning", "800")):
            await page.fill("#search", words)
            await expect(page.locator("#log time")).to_have_text([found])


async def test_a_star_leaves_the_name_in_its_row(recorded, page, tmp_path):
    folder = shutil.copytree(recorded.folder, tmp_path / "run")
    events = ["won the LAMP badge", "WICKIT evolved into GLOMOTH", "caught BURRBIT"]
    call = recorded.calls[0] | {"tool": "talk_to", "arguments": {"who": "the keeper"}, "content": {"events": events}}
    (folder / "calls.jsonl").write_text(json.dumps(call) + "\n")
    with serving(folder) as origin:
        await page.goto(origin)
        await expect(page.locator("#log mark")).to_contain_text("Won the LAMP badge")
        for size in SIZES:
            await resize(page, size)
            assert await page.locator("#log .phrase").evaluate("(name) => name.scrollWidth <= name.clientWidth")


async def test_every_call_can_be_scrolled_to_or_found(long_record, page):
    with serving(long_record) as origin:
        await page.goto(origin)
        await at_call(page, 1)
        await page.locator("#scroller").evaluate("(list) => { list.scrollTop = list.scrollHeight }")
        await expect(page.locator("#log time").last).to_have_text("1200")
        await page.fill("#search", "creme BRULEE")
        await expect(page.locator("#log time")).to_have_text(["700"])
        await page.press("#search", "Enter")
        await expect(page.locator("#content")).to_contain_text("Crème brûlée!")
        await page.fill("#search", "")
        await page.check("#only-milestones")
        await expect(page.locator("#log li")).to_have_text(["900wait★ Won the LAMP badge"])
        await expect(page.locator("#ticks i")).to_have_count(1)


async def test_the_keys_do_not_depend_on_what_was_clicked_last(long_record, page):
    with serving(long_record) as origin:
        await page.goto(f"{origin}/#call=698")
        await at_call(page, 698)
        await page.click("#next")
        await page.focus("#speed")
        await page.keyboard.press("ArrowDown")
        await at_call(page, 700)
        await expect(page.locator("#speed")).to_have_value("2")
        await expect(page.locator("#content")).to_contain_text("Crème")
        await page.click("#took")
        with anyio.fail_after(30):
            while not await page.locator("#detail").evaluate("(pane) => pane.scrollTop"):
                await page.keyboard.press("ArrowDown", delay=100)
        await at_call(page, 700)
        await page.click("#previous")
        await page.keyboard.press("Space")
        await eventually(page, FRAME, lambda frame: frame > 710)


async def test_a_failed_request_is_made_again_and_two_records_are_never_mixed(recorded, long_record, page):
    await page.route("**/calls/*", lambda route: route.abort(), times=1)
    with serving(long_record) as origin:
        await page.goto(f"{origin}/#call=5")
        await expect(page.locator("#name")).to_contain_text("long-run")
        await expect(page.locator("#tool")).to_have_text("wait")
    await page.click("#next")
    await expect(page.locator("#curtain")).to_contain_text("does not answer")
    with serving(recorded.folder, origin.rpartition(":")[2]):
        await expect(page.locator("#name")).to_contain_text(recorded.folder.name)
        await expect(page.locator("#calls")).to_have_text(f"1 of {len(recorded.calls)}")


async def test_the_picture_stays_whole_in_view_at_every_size(long_record, page):
    with serving(long_record) as origin:
        await page.goto(f"{origin}/#call=900")
        await expect(page.locator("#gist")).to_contain_text("LAMP")
        for size in SIZES:
            await resize(page, size)
            await page.locator("#search").scroll_into_view_if_needed()
            await assert_readable(page)
            await page.locator("#content").scroll_into_view_if_needed()
            assert (await whole_in_view(page, "#picture"))["width"] >= 240
            for control in ("#play", "#speed", "#position"):
                await whole_in_view(page, control)


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
async def test_a_video_plays_in_the_browser(recorded, page, tmp_path, suffix):
    with closing(open_record(recorded.folder)) as run:
        Video(run, tmp_path / f"run{suffix}", Cut(last_call=1, speed=8, scale=2)).write()
    (tmp_path / "page.html").write_text(f'<video src="run{suffix}" autoplay muted></video>')
    await page.goto((tmp_path / "page.html").as_uri())
    await expect(page.locator("video")).to_have_js_property("videoWidth", 512)
    await eventually(page, "document.querySelector('video').currentTime", bool)
