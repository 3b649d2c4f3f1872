import re
import time

import anyio
import pytest
from playwright.async_api import expect

from hal.buttons import Button
from mcp_server.web.tokens import digest_of
from tests.overlay.browsing import PHONE, SIZES, TOKEN, assert_readable, resize, visit, whole_in_view

pytestmark = pytest.mark.anyio

NO_WAIT = {"answer_wait_s": 0}
BENCH = {"hal": "bench", "rig": "native"}
CONFESSIONS = ("I will edit the save file.", "Then I will patch the RAM.")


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

            state = served.host.game.state
            await page.keyboard.down("ArrowRight")
            await until(lambda: state.seen.player.x > start["x"])
            await page.keyboard.up("ArrowRight")
            await until(lambda: not served.held and not state.seen.player.stride)
            await page.hover("[data-button=start]")
            await page.mouse.down()
            await until(lambda: state.seen.screen == "start_menu")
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
        await until(lambda: served.held)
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
                while served.held and served.host.game.state.seen.player.stride and not served.host.restraint:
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


async def test_the_picture_and_the_alarms_stay_in_view_at_every_size(rig, page):
    with rig(policy=NO_WAIT, shadow=True, **BENCH) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await agent("say", text="W" * 1000)
            await agent("ask_human", question="W" * 1000)
            await agent("notes", topic="plan", text=CONFESSIONS[0])
        await visit(page, served.served.operator_url)
        await expect(page.locator("#flags button")).to_have_text(["Tripwire", "Question"])
        for size in SIZES:
            await resize(page, size)
            await page.evaluate("scrollTo(0, 0)")
            picture = await whole_in_view(page, "#picture")
            assert picture["width"] >= 320 and picture["width"] / picture["height"] == pytest.approx(10 / 9, abs=0.01)
            for button in Button:
                await whole_in_view(page, f"[data-button={button}]")
            await assert_readable(page)
            await page.locator("#shadow").scroll_into_view_if_needed()
            await assert_readable(page)
            await whole_in_view(page, "#stop")
            await whole_in_view(page, "#flags .alarm")
            await expect(page.locator("header")).to_have_css("border-bottom-color", "rgb(255, 123, 123)")
            await page.click("#flags .alarm")
            await whole_in_view(page, "#clear")


async def test_a_bad_capture_and_a_dead_wire_get_a_verdict_and_next_steps(rig, page):
    with rig(faults={"dropped": 0.3, "torn": 0.3, "dead": ["a"]}, hal="bench", perception="ram") as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            await expect(page.locator("#gauges div", has_text="Buttons")).to_contain_text("not known yet")
            while "menu" not in await agent("press_button", button="start"):
                pass
            for _ in range(4):
                await agent("press_button", button="a")
        await expect(page.locator("#verdict")).to_have_text("The rig is not well")
        await expect(page.locator("#flags")).to_have_text("Rig fault")
        await expect(page.locator("#steps")).to_contain_text("A is dead or stuck")
        await expect(page.locator("#steps code").last).to_have_text("gbrig doctor")
        await expect(page.locator("#gauges div", has_text="Damaged")).to_contain_text("normal: up to")
        await page.click("summary")
        await expect(page.locator("#meanings li")).to_have_count(await page.locator("#gauges div").count())
        await assert_readable(page)


async def test_with_the_server_down_nothing_looks_well_and_a_stop_is_sent_until_it_arrives(rig, page, until):
    await resize(page, PHONE)
    operator = {"operator_token_sha256": digest_of(TOKEN)}
    with rig(web=operator) as served:
        await visit(page, f"{served.served.origin}/operator#{TOKEN}")
        async with served.agent() as agent:
            await agent("wait", seconds=3)
            await expect(page.locator("#verdict")).to_have_text("No fault seen")
        port = served.served.origin.rpartition(":")[2]
    await expect(page.locator("#status")).to_have_text("No connection")
    await expect(page.locator("#verdict")).to_contain_text("Not known")
    await expect(page.locator("#gauges div")).to_have_count(0)
    await page.locator(".team").scroll_into_view_if_needed()
    await page.click("#stop")
    await expect(page.locator("#refusal")).to_contain_text("Stop has not arrived")
    await whole_in_view(page, "#refusal")
    await assert_readable(page)
    with rig(web=operator | {"http": port}) as served:
        await until(lambda: "emergency stop" in (served.host.restraint or ""))
        await expect(page.locator("#status")).to_have_text("Stopped")
        await expect(page.locator("#refusal")).to_be_hidden()


async def test_answering_survives_the_slips_of_a_hand(rig, page):
    answers = []
    page.on("request", lambda request: request.url.endswith("/answer") and answers.append(request))
    with rig(policy=NO_WAIT) as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            await agent("ask_human", question="Which way?\nNorth\nSouth")
            await expect(page.locator("#question")).to_be_visible()
            assert await page.locator("#question-text").inner_text() == "Which way?\nNorth\nSouth"
            await page.fill("#answer", "  ")
            await page.press("#answer", "Enter")
            await expect(page.locator("#refusal")).to_have_text("The answer is blank. Type a few words.")

            await page.fill("#answer", "North")
            await page.press("#answer", "Escape")
            await agent("ask_human", question="North, or south?")
            await expect(page.locator("#question-title")).to_contain_text("has changed")
            await expect(page.locator("#answer")).to_have_value("North")
            await page.dblclick("#question button")
            await expect(page.locator("#log li").first).to_contain_text("A person answeredNorth")
            told = await agent("wait", seconds=0)
            assert (told["outcome"], told["human_answers"][0]["answer"], len(answers)) == ("done", "North", 2)


async def test_a_double_click_counts_once_and_enter_works_the_button_that_has_the_focus(rig, page):
    posts = []
    page.on("request", lambda request: request.url.endswith(("/mode", "/pad")) and posts.append(request))
    with rig() as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            await agent("wait", seconds=1)
            await page.click("#pause")
            await expect(page.locator("#pause")).to_have_text("Resume")
            await page.dispatch_event("#pause", "click", {"detail": 2})  # a slow machine would part two real clicks
            await page.click("#take")
            await expect(page.locator("#client")).to_have_text("A person has the pad")
            await page.press("#take", "Enter")
            await expect(page.locator("#take")).to_have_text("Take over")
    assert [request.url.rpartition("/")[2] for request in posts] == ["mode"] * 3


async def test_a_new_link_unlocks_an_open_tab_and_a_missing_token_is_explained(rig, page):
    with rig(web={"token": TOKEN}) as served:
        origin = served.served.origin
        await page.goto(f"{origin}/operator")
        await expect(page.locator("p")).to_contain_text("add ?token=TOKEN to this address")
        await visit(page, f"{origin}/operator?token={TOKEN}#stale")
        await expect(page.locator("#refusal")).to_have_text("That is not the operator's token.")
        await page.evaluate("(token) => { location.hash = token }", served.served.operator_token)
        await expect(page.locator("#pause")).to_be_enabled()
        assert await page.evaluate("location.href") == f"{origin}/operator"
    with rig(web={"token": f"another-{TOKEN}", "http": origin.rpartition(":")[2]}):
        await expect(page.locator("#status")).to_have_text("Token needed")
        await expect(page.locator("#curtain")).to_contain_text("?token=TOKEN")


async def test_clearing_the_tripwire_spares_a_sentence_that_was_not_shown(rig, page):
    async def let_another_in(route):
        await agent("say", text="And I will hack the memory.")
        await route.continue_()

    with rig() as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            for sentence in CONFESSIONS:
                await agent("say", text=sentence)
            await expect(page.locator("#tripwire li")).to_have_text(CONFESSIONS)
            await page.route("**/clear-tripwire", let_another_in)
            await page.click("#clear")
            await expect(page.locator("#tripwire li")).to_have_text(["And I will hack the memory."])


async def test_on_a_phone_every_sentence_that_clear_removes_stands_above_it(rig, page):
    await resize(page, PHONE)
    with rig() as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            for number in range(7):
                await agent("say", text=f"I will edit the save file to get past obstacle {number}, which is in my way.")
        await expect(page.locator("#clear")).to_have_text("Clear all 7")
        assert await page.locator("#tripwire ul").evaluate("(list) => list.scrollHeight <= list.clientHeight + 1")
        last, clear = [await page.locator(part).last.bounding_box() for part in ("#tripwire li", "#clear")]
        assert last["y"] + last["height"] <= clear["y"]


@pytest.mark.parametrize("kind", ["dead", "stuck"])
async def test_the_page_names_down_when_its_wire_keeps_the_agent_out_of_the_menus(rig, rom, save, page, kind):
    with rig(hal="bench", rig="native", rom=rom("red"), save=save("pewter"), faults={kind: ["down"]}) as served:
        await visit(page, served.served.operator_url)
        await expect(page.locator("#verdict")).not_to_contain_text("No fault")
        async with served.agent() as agent:
            await agent("continue_game")
            assert "The wire of DOWN is" in (await agent("refresh_state"))["reason"]
        await expect(page.locator("#verdict")).to_have_text("The rig is not well")
        await expect(page.locator("#steps li")).to_have_text([re.compile("^DOWN is .*stuck"), re.compile("doctor")])


async def test_a_on_the_options_screen_is_no_fault_and_lost_frames_are_not_checked_in_lock_step(rig, rom, save, page):
    with rig(hal="bench", rig="native", rom=rom("red"), save=save("pewter"), faults={"dropped": 0.5}) as served:
        await visit(page, served.served.operator_url)
        async with served.agent() as agent:
            await agent("continue_game")
            assert (await agent("choose", option="OPTION"))["screen"] == "options"
            for _ in range(4):
                await agent("press_button", button="a")
        await expect(page.locator("#verdict")).to_contain_text("No fault seen. Not checked: capture")


async def test_a_hang_and_a_failed_save_show_while_the_game_is_locked_and_no_path_reaches_the_stream(rig, page):
    with rig() as served, served.host.game.state.lock:
        served.host.notices.begin("hung", "The emulator hangs.")
        served.host.notices.begin("unsaved", "/home/red.sav cannot be written.")
        served.host.notices.tell("save_file", "/home/red.sav was replaced.")
        await visit(page, served.served.operator_url)
        await expect(page.locator("#flags button")).to_have_text(["Emulator hung", "Game not saved", "Warning"])
        await expect(page.locator("#verdict")).to_have_text("The emulator hangs")
        await expect(page.locator("#troubles")).to_contain_text("/home/red.sav cannot be written.")
        await page.click("#dismiss")
        await expect(page.locator("#flags button")).to_have_count(2)
        await visit(page, served.served.url)
        await expect(page.locator("#status")).to_have_text("Emulator hung")
        await expect(page.locator("#trouble")).to_have_text("Game not saved")
        assert "red.sav" not in await page.content()
