import pytest
from playwright.async_api import expect

from mcp_server.host import Call
from study.player import play
from study.route import load_route
from tests.overlay.browsing import (
    FULL_HD,
    LAPTOP,
    PICTURE,
    SIZES,
    TOKEN,
    assert_readable,
    eventually,
    resize,
    visit,
    whole_in_view,
)
from tests.overlay.conftest import MARKUP

pytestmark = pytest.mark.anyio

BLANK = "Object.assign(document.createElement('canvas'), {width: 160, height: 144}).toDataURL()"
HIDDEN_PIXELS = "(text) => text.scrollHeight - text.clientHeight"
WALKED_PIXELS = """() => {
    const canvas = document.getElementById("way");
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels.filter((red, at) => at % 4 === 0 && red === 185 && pixels[at + 1] === 231).length;
}"""


async def picture_other_than(page, old):
    return await eventually(page, PICTURE, lambda new: new != old)


async def test_the_stream_view_follows_the_game(rig, page):
    with rig(web={"token": TOKEN}) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await visit(page, served.served.url)
            assert TOKEN not in page.url
            await expect(page.locator("#place")).to_have_text("COTTAGE")
            await expect(page.locator("#assist")).to_contain_text("assist: full")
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


async def test_what_the_agent_says_is_whole_while_there_is_room(rig, page):
    with rig() as served:
        await visit(page, served.served.url)
        async with served.agent() as agent:
            for size in (LAPTOP, FULL_HD):
                await resize(page, size)
                for text in ("ヒトカゲを えらぶ。" * 50, "GO TO PEWTER CITY. " * 45, "I will go and heal. " * 50):
                    await agent("say", text=text)
                    await expect(page.locator("#say")).to_have_text(text)
                    assert await page.locator("#say").evaluate(HIDDEN_PIXELS) <= 1, (size, text)


async def test_a_crowded_column_keeps_its_actions_and_turns_its_pages(rig, page):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await agent("objectives", action="add", text="Light the lamp. " * 12)
            await agent("say", text="あ" * 1000)
            await agent("ask_human", question="Which way now? " * 66)
            await agent("notes", topic="plan", text="I will edit the save file, " * 30)
        await visit(page, served.served.url)
        await expect(page.locator("#tripwire")).to_be_visible()
        for size in SIZES:
            await resize(page, size)
            await page.evaluate("scrollTo(0, 0)")
            assert (await whole_in_view(page, "#picture"))["width"] >= 320
            await assert_readable(page)
            await page.locator(".actions").scroll_into_view_if_needed()
            await whole_in_view(page, "#log li:nth-child(3)")
        await eventually(page, "document.getElementById('say').scrollTop", bool)


async def test_what_has_not_been_seen_does_not_look_like_none(rig, page):
    with rig() as served:
        await visit(page, served.served.url)
        await expect(page.locator("#party-note")).to_be_visible()
        await expect(page.locator("#badges")).to_have_text("Badges not seen yet")
        await assert_readable(page)
        async with served.agent() as agent:
            await agent.press_through_title()
            await agent("refresh_state")
        await expect(page.locator("#badges li:not(.won)")).to_have_text("LAMP")


async def test_a_run_leaves_its_way_and_its_milestones(rig, page):
    with rig() as served:
        tools = []
        served.host.on_call.append(lambda call: tools.append(call.tool))
        await visit(page, served.served.url)
        async with served.agent() as agent:
            assert (await play(agent.client, load_route("lamp-badge"))).reached
        newest = served.panel("milestones", lambda found: "LAMP" in str(found), view="stream")[-1]
        assert tools[newest["call"] - 1] == "battle"  # the call that won it, and not a later look at the card
        await expect(page.locator("#milestones li").first).to_have_text(f"Won the LAMP badgecall {newest['call']}")
        await eventually(page, WALKED_PIXELS, lambda count: count > 1000)
        for size in SIZES:
            await resize(page, size)
            for part in ("#way", "#milestones li:first-child", "#badges .won"):
                await page.locator(part).scroll_into_view_if_needed()
                await whole_in_view(page, part)
            await assert_readable(page)


async def test_titles_and_long_milestones_are_shown_whole(rig, page):
    titles = {"red-de": "Pokémon Red (German)", "yellow": "Pokémon Yellow", "green-jp": "Pokémon Green (Japanese)"}
    objective = "Walk out of the house, find the long way round the pond, and come home before the lamp is lit"
    with rig() as served:
        await visit(page, served.served.url)
        for game, title in titles.items():
            served.host.game.state.game = game
            await expect(page.locator("#title")).to_have_text(title)
            assert await page.locator(".brand").evaluate("(head) => head.scrollWidth <= head.clientWidth")
        review = {"review": f"Achieved: {objective}. Review your objectives."}
        for listener in served.host.on_call:
            listener(Call("wait", {}, review, 0, 0, 0, 0))
        await expect(page.locator("#milestones span")).to_have_text(f"Achieved: {objective}")
        await whole_in_view(page, "#milestones span")
        assert await page.locator("#milestones span").evaluate("(text) => text.scrollWidth <= text.clientWidth")


async def test_spending_shows_as_the_client_reports_it(rig, page):
    with rig() as served:
        await visit(page, served.served.url)
        async with served.agent() as agent:
            spent = {"tokens": 1_250_000, "usd": 3.2, "limit_usd": 20}
            await agent.client.call_tool("get_game_state", meta={"gbrig/spending": spent})
            await expect(page.locator("#spent")).to_have_text("$3.20 of $20.00 · 1.3M tokens")
            await agent.client.call_tool("get_game_state", meta={"gbrig/spending": {"usd": MARKUP}})
            await expect(page.locator("#spending")).to_be_hidden()
