"""Nothing of one playthrough is erased by, or shown to, another."""

import json
import shutil
from types import SimpleNamespace

import pytest

from autopilot.result import Stop
from gen1.battery import other_game, read_trainer
from gen1.releases import GAMES
from gen1.releases.record import SPRITE_SCRATCH
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from pokemon.observation import Observation
from pokemon.packs import load_facts
from pokemon.progress.save_guard import SaveGuard
from tests.saves.conftest import every_file, go_on

pytestmark = pytest.mark.anyio

COVE = 0
SAVE_BY_SCRIPT = "tap:start wait:600 " + "tap:down wait:200 " * 3 + "tap:a wait:3000 " * 3


async def new_game(agent):
    state = await agent("choose", option="NEW GAME")
    while state.get("screen") == "name_choice":
        state = await agent("choose", option="2")


def ending(state):
    return state["outcome"], state.get("cause")


async def notes(agent):
    return (await agent("notes"))["notes"]


async def done(agent):
    return {one["text"]: one.get("done", False) for one in (await agent("objectives"))["objectives"]}


@pytest.mark.parametrize("game", ["practice", "red"])
async def test_a_new_game_with_the_same_name_and_id_does_not_erase_the_first(play, rom, sav, tmp_path, game):
    options = {"rom": SHIPPED_ROM if game == "practice" else rom(game), "save": sav, "perception": "ram"}
    sav.unlink()
    for _ in range(2):  # the second begins with a save in the file, as the third will
        async with play(**options) as agent:
            await new_game(agent)
            await agent("wait", seconds=3)
            await agent("save_game", overwrite=True)
    first = sav.read_bytes()
    async with play(**options) as agent:
        await new_game(agent)
        assert (ending(await agent("save_game")), sav.read_bytes()) == (("blocked", "other_save"), first)
        await agent("press_button", button="start")
        assert (ending(await agent("choose", option="SAVE")), sav.read_bytes()) == (
            ("interrupted", "other_save"),
            first,
        )
        await agent("save_game", overwrite=True)
        assert read_trainer(sav.read_bytes(), game) == read_trainer(first, game)
        for _ in range(12):
            assert (await agent("save_game"))["outcome"] == "done"
    assert first in every_file(tmp_path / "state")


async def test_objectives_are_open_again_in_a_save_from_before_they_were_done(play, sav):
    async with play(save=sav, perception="ram") as agent:
        await go_on(agent)
        for text in ("saved", "marked after the save", "unsaved"):
            await agent("objectives", action="add", text=text)
        await agent("objectives", action="add", kind="explore", text="cove", target=COVE)
        await agent("save_game")
        earlier = sav.read_bytes()
        await agent("navigate_to", target_map_id=COVE)
        await agent("objectives", action="done", id=1)
        await agent("save_game")
        await agent("objectives", action="done", id=2)
        await agent("wait", seconds=1)
        await agent("objectives", action="done", id=3)
    async with play(save=sav, perception="ram") as agent:
        assert await done(agent) == {"saved": True, "marked after the save": True, "cove": True, "unsaved": False}
    sav.write_bytes(earlier)
    async with play(save=sav, perception="ram") as agent:
        assert "open again" in (await agent("wait"))["review"]
        assert not any((await done(agent)).values())


async def test_on_a_console_an_objective_that_was_never_saved_is_open_after_continue(console, sav):
    async with console(sav) as agent:
        await go_on(agent)
        for number, text in enumerate(("saved", "unsaved"), 1):
            await agent("objectives", action="add", text=text)
            await agent("wait")
            await agent("objectives", action="done", id=number)
            await agent("save_game") if text == "saved" else None
    async with console(sav) as agent:
        await go_on(agent)
        assert await done(agent) == {"saved": True, "unsaved": False}


async def test_play_on_an_emulator_goes_on_with_the_saved_game_but_does_not_replace_it(serve, sav):
    options = {"save": sav, "perception": "ram", "unattended": True}
    async with serve(**options) as agent:
        await go_on(agent)
        assert (await agent("save_game"))["outcome"] == "done"
    owners = sav.read_bytes()
    async with serve(**options) as agent:
        await new_game(agent)
        assert ending(await agent("save_game", overwrite=True)) == ("blocked", "protected_save")
        assert ending(await agent("play_script", script=SAVE_BY_SCRIPT)) == ("blocked", "protected_save")
    assert sav.read_bytes() == owners
    for save_over in (True, False):  # by the second time the saved game is its own
        async with serve(**options, save_over=save_over) as agent:
            await new_game(agent)
            assert (await agent("save_game", overwrite=True))["outcome"] == "done"
    assert sav.read_bytes() != owners


@pytest.mark.parametrize("begin", [go_on, new_game])
@pytest.mark.parametrize("playthrough", [None, "Kim"])
async def test_play_on_a_console_never_saves_over_the_owners_game(left_on, sav, batteries, begin, playthrough):
    with left_on(sav) as server:
        for restarted in (False, True):
            async with server(unattended=True, playthrough=playthrough) as agent:
                if not restarted:
                    await agent("do_action", action="text")
                    await begin(agent)
                await agent("close_menus")
                state = await agent("save_game", overwrite=True)
                assert (ending(state), "--save-over" in state["reason"]) == (("blocked", "protected_save"), True)
                await agent("press_button", button="start")
                assert ending(await agent("choose", option="SAVE")) == ("blocked", "protected_save")
                assert ending(await agent("press_buttons_fast", buttons=["a"] * 30)) == ("blocked", "protected_save")
    assert sav.read_bytes() == batteries[0]


async def test_play_on_a_console_saves_its_own_game_and_one_that_the_owner_allows(console, left_on, sav, tmp_path):
    async with console(sav, unattended=True, save_over=True) as agent:
        await go_on(agent)
        assert (await agent("save_game"))["outcome"] == "done"
    with left_on(tmp_path / "empty.sav") as server:
        async with server(unattended=True) as agent:
            await agent("do_action", action="text")
            await new_game(agent)
            await agent("notes", topic="whose", text="mine")
            assert [(await agent("save_game"))["outcome"] for _ in range(2)] == ["done", "done"]
        async with server(unattended=True) as agent:
            await agent("wait", seconds=1)
            assert ((await agent("save_game"))["outcome"], await notes(agent)) == ("done", {"whose": "mine"})


async def test_play_on_a_console_that_cannot_be_read_does_not_press_a(left_on, sav):
    with left_on(sav) as server:
        async with server(unattended=True, perception="screenshot") as agent:
            assert ending(await agent("press_button", button="a")) == ("blocked", "protected_save")
            assert (await agent("press_button", button="start")).get("cause") != "protected_save"


async def test_on_red_play_cannot_save_by_changing_box_or_by_presses_that_outrun_the_picture(console, rom, shared, sav):
    shutil.copyfile(shared / "odd" / "red-in-center.sav", sav)
    before = sav.read_bytes()
    async with console(sav, rom("red"), lag_ms=500, unattended=True) as agent:
        await agent("continue_game")
        assert ending(await agent("manage_party", action="change_box", box=3)) == ("blocked", "protected_save")
        assert (await agent("get_game_state"))["screen"] == "pokemon_pc"
        assert ending(await agent("choose", option="CHANGE BOX")) == ("blocked", "protected_save")
        await agent("press_button", button="up")
        await agent("wait", seconds=1)
        mash = "tap:down " + "tap:a " * 150
        assert ending(await agent("play_script", script=mash)) == ("blocked", "protected_save")
        await agent("close_menus")
        await agent("choose", option="SAVE")
        await agent("press_button", button="up")
        await agent("wait", seconds=1)
        assert ending(await agent("play_script", script=mash)) == ("blocked", "protected_save")
    assert sav.read_bytes()[len(SPRITE_SCRATCH) :] == before[len(SPRITE_SCRATCH) :]


async def test_two_cartridges_of_red_share_nothing_even_when_under_way(left_on, rom, save):
    """Both trainers are RED, and fuchsia's is further on."""

    async def insert(name, *, restart):
        with left_on(save(name), rom("red")) as server:
            async with server() as agent:
                await agent("do_action", action="text")
                await (go_on(agent) if restart else agent("continue_game"))
                if not restart:
                    await agent("notes", topic=name, text="seen")
                    return set(await notes(agent))
            async with server() as agent:
                assert await notes(agent) == {}
                await agent("notes", topic="early", text="before the ID")
                await agent("wait", seconds=1)
                await agent("refresh_state", what="card")
                return set(await notes(agent))

    assert await insert("outside-mt-moon", restart=False) == {"outside-mt-moon"}
    assert await insert("fuchsia", restart=False) == {"fuchsia"}
    assert await insert("bills-house", restart=True) == {"outside-mt-moon", "early"}
    assert await insert("celadon", restart=True) == {"fuchsia", "early"}


async def test_a_server_restarted_on_a_console_that_holds_blue_knows_that_it_is_blue(left_on, rom, save):
    with left_on(save("outside-mt-moon"), rom("blue")) as server:
        async with server() as agent:
            await agent("do_action", action="text")
            await agent("continue_game")
        async with server() as agent:
            assert "game" not in await agent("wait", seconds=1)
            state = await agent("hunt", species="BELLSPROUT")
            assert (agent.host.game.state.game, "(land)" in state["reason"]) == ("blue", True)  # where it lives


async def take_a_starter(agent):
    await new_game(agent)
    await agent("navigate_to", target_map_id="PALLET_TOWN", target_x=10, target_y=1)
    await agent("do_action", action="text")
    await agent("talk_to", who="Squirtle")
    for answer in ("YES", "NO"):
        await agent("choose", option=answer)
    assert (await agent("save_game"))["outcome"] == "done"


@pytest.mark.parametrize("game", [game for game in GAMES if game.startswith(("red", "yellow"))])
async def test_the_id_is_read_from_the_screen_in_each_language(play, console, rom, shared, sav, game):
    if game == "yellow":
        shutil.copyfile(shared / "odd" / "yellow-pc.sav", sav)
    else:
        sav.unlink()
        async with play(rom=rom(game), save=sav, perception="ram") as agent:
            await take_a_starter(agent)
        assert other_game(sav.read_bytes(), rom(game).read_bytes(), game) is None  # the lab swaps its text's pointer
    async with console(sav, rom(game)) as agent:
        await agent("continue_game")
        record = json.loads((agent.host.game.state.folder / "playthrough.json").read_text())
    assert (record["game"], record["name"], record["trainer_id"]) == (game, *read_trainer(sav.read_bytes(), game))


def test_a_is_refused_in_the_champions_room_as_winning_there_saves():
    facts = load_facts("red")
    game_state = SimpleNamespace(known_facts=facts, seen=Observation("battle"))
    saves, trainer = SimpleNamespace(has_save=True, would_erase=False), SimpleNamespace(on_console=True)
    trainer.saved_game_is_agents = False
    guard = SaveGuard(game_state, saves, trainer, protect=True)
    guard.on_look(Observation("overworld", map="LANCES_ROOM"))
    guard.check_press({Button.A})
    for seen in (Observation("overworld", map="CHAMPIONS_ROOM"), Observation("battle")):
        guard.on_look(seen)
    assert "CHAMPIONS_ROOM" in facts.map_named
    with pytest.raises(Stop, match="--save-over"):
        guard.check_press({Button.A})
