"""Reading speech and answering menus in games that no pack knows."""

import pytest

pytestmark = pytest.mark.anyio

WHITE, BLUE, RED, GOLD = (250, 250, 250), (120, 40, 20), (30, 30, 230), (40, 200, 250)
STORY = ("The old mill has", "stood empty for", "years and years", "since the river", "went dry!")
FRUIT = ("Apple", "Cherry", "Lemon", "Melon", "Orange", "Peach")


def menu(toy, options, cursor, rows=3):
    """A list in the top half of the screen, which scrolls. The cursor is a block, a sprite on scenery or a colour."""
    at = first = 0
    while True:
        first = min(max(first, at - rows + 1), at)
        toy.box(8, 24 + 16 * rows)
        if cursor == "sprite":
            toy.clear(0, 96)
            toy.picture[8 : 24 + 16 * rows, 36:] = BLUE
        for place, label in enumerate(options[first : first + rows]):
            is_pointed, y = first + place == at, 16 + 16 * place
            toy.write(40, y, label, GOLD if is_pointed and cursor == "colour" else WHITE)
            if is_pointed and cursor != "colour":
                toy.picture[y + 1 : y + 6, 26:33] = RED
        button = yield from toy.until("a", "up", "down")
        if button == "a":
            toy.chosen.append(options[at])
            return toy.clear()
        at = min(max(at + (1 if button == "down" else -1), 0), len(options) - 1)


def shop(cursor):
    def game(toy):
        yield from toy.until("a")
        yield from toy.say(*STORY)
        yield from toy.until("a")
        yield from toy.say("Which will you", "have today?")
        yield from toy.wait(40)
        yield from menu(toy, FRUIT, cursor)
        yield from toy.say("Here you are!")
        yield from toy.until("a")
        toy.clear()
        yield from toy.until("a")
        toy.chosen.append("a press too many")

    return game


@pytest.mark.parametrize(("cursor", "lag"), [("block", 18), ("sprite", 6), ("colour", 0)])
async def test_a_speech_is_read_to_its_choice_and_the_choice_is_made(console, cursor, lag):
    async with console(shop(cursor), lag) as agent:
        chosen = agent.host.game.hal.chosen
        opened = await agent("press_button", button="a")
        assert (opened["scene"], opened["dialogue"], "heard" in opened) == ("dialogue", " ".join(STORY[:3]), False)
        asked = await agent("do_action", action="text")
        assert asked["heard"] == [" ".join(STORY), "Which will you have today?"]
        assert (asked["menu"], chosen) == ({"options": list(FRUIT[:3]), "selected": "Apple"}, [])
        answered = await agent("choose", option="lemon")
    assert (answered["outcome"], answered["heard"], chosen) == ("done", ["Here you are!"], ["Lemon"])
    assert not answered.keys() & {"dialogue", "menu"}


async def test_a_blinking_glyph_under_the_rows_is_no_word(console):
    def game(toy):
        yield from toy.say("Who owns the", "golden sword?")
        while "a" not in toy.pressed:
            toy.box(132, 144)
            toy.write(144, 134, "4" * (toy.frame // 16 % 2))
            yield
        toy.clear()

    async with console(game) as agent:
        assert (await agent("do_action", action="text"))["heard"] == ["Who owns the golden sword?"]


async def test_flat_scenery_in_the_place_of_a_text_box_is_not_one(console):
    def game(toy):
        yield from toy.say("Mind the road!")
        yield from toy.until("a")
        toy.box()

    async with console(game) as agent:
        reply = await agent("do_action", action="text")
    assert (reply["heard"], reply["scene"]) == (["Mind the road!"], "unknown")


async def test_a_wandering_sprite_is_not_taken_for_the_answer_to_a_press(console):
    def game(toy):
        for x in range(0, 160, 4):
            toy.picture[64:72, x : x + 4] = RED
            yield from toy.wait(20)

    async with console(game, 12) as agent:
        await agent("play_script", script="repeat:8 tap:left wait:900 end")
        assert "lag_ms" not in await agent("get_emulator_info")


async def test_a_list_is_scrolled_and_an_absent_label_is_refused(console):
    async with console(lambda toy: menu(toy, FRUIT, "block")) as agent:
        assert ", ".join(FRUIT) in await agent.refusal("choose", option="Plum")
        assert "no entry 4" in await agent.refusal("choose", option="4")
        await agent("choose", option="Orange")
        assert agent.host.game.hal.chosen == ["Orange"]


async def test_a_status_bar_and_a_sign_are_text_but_not_dialogue(console):
    def game(toy):
        toy.box(128, 144)
        toy.picture[36:52, 36:108] = BLUE
        toy.write(40, 40, "Old mill")
        for score in range(10, 1000):
            toy.box(128, 144)
            toy.write(8, 132, f"SCORE {score} LIVES 3")
            yield from toy.wait(6)

    async with console(game) as agent:
        assert (await agent("wait_for_text", pattern=r"SCORE 4\d"))["matched"] == "SCORE 40"
        reply = await agent("do_action", action="text")
        assert (await agent("choose", option="mill"))["cause"] == "no_menu"
        assert (await agent("read_hud", region="40,40,26,8"))["hud"] == {"40,40,26,8": "Old"}
    assert (reply["cause"], reply["text"][0]) == ("no_text", "Old mill")
    assert not reply.keys() & {"dialogue", "menu", "heard"}


async def test_a_notice_that_no_press_moves_stops_being_dialogue(console):
    def game(toy):
        toy.box(112, 144)
        toy.write(8, 120, "Find the way out!")
        yield

    async with console(game) as agent:
        assert (await agent("wait", seconds=0.1))["scene"] == "dialogue"
        reply = await agent("do_action", action="text")
    assert (reply["outcome"], "dialogue" in reply, reply["text"]) == ("no_effect", False, ["Find the way out!"])


async def test_a_question_that_takes_a_number_is_not_answered(console):
    def game(toy):
        yield from toy.say("How many will you", "take with you?")
        count = 10
        while True:
            toy.box(40, 64)
            toy.write(40, 48, f"{count} boxes")
            button = yield from toy.until("a", "up", "down")
            toy.chosen += [count] * (button == "a")
            count += 1 if button == "up" else -1

    async with console(game) as agent:
        reply = await agent("do_action", action="text")
        assert (reply["cause"], reply["text"][0], agent.host.game.hal.chosen) == ("question", "10 boxes", [])


async def test_a_press_settles_on_an_animated_screen(console):
    def game(toy):
        while True:
            toy.picture[:8, :8] = (toy.frame // 4 % 3 * 100,) * 3
            toy.picture[64:72, 64:72] = RED if "a" in toy.pressed else toy.picture[64, 64]
            yield

    async with console(game) as agent:
        await agent("wait", seconds=1)
        assert (await agent("press_button", button="b"))["outcome"] == "no_effect"
        reply = await agent("press_button", button="a")
    assert (reply["outcome"], "still_changing" in reply) == ("done", False)
