import json
import random
import shutil
import subprocess
import sys
import threading
import unicodedata
from contextlib import closing

import anyio
import cv2
import httpx2
import numpy as np
import pytest
from click.testing import CliRunner
from fastapi import FastAPI
from fastapi.testclient import TestClient
from PIL import Image

from gbrig.cli import main
from gbrig.records import open_record
from gen1.rom.practice import SHIPPED_ROM
from hal.sim.rerun import MIN_FRAMES_BETWEEN_MARKS
from mcp_server.record import ScreenRecorder
from mcp_server.replay.captions import Captions
from mcp_server.replay.routes import replay_routes

pytestmark = pytest.mark.anyio


@pytest.fixture
def copy(recorded, tmp_path):
    return shutil.copytree(recorded.folder, tmp_path / "run")


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)])


def pictures_of(path):
    video = cv2.VideoCapture(str(path))
    while (read := video.read())[0]:
        yield read[1]


def test_any_call_in_any_order_shows_the_picture_that_the_agent_had(recorded):
    with closing(open_record(recorded.folder)) as run:
        assert run.film.last_frame > 2 * MIN_FRAMES_BETWEEN_MARKS
        order = list(range(len(run.calls))) * 2
        random.Random(0).shuffle(order)
        for index in order:
            assert np.array_equal(run.film.picture_at(run.calls[index].last_frame), recorded.pictures[index]), index


@pytest.mark.parametrize("model", ["dmg", "cgb"])
async def test_the_real_game_is_the_same_after_going_back(play, rom, save, tmp_path, model):
    shown = {}
    game = {"rom": rom("red"), "save": save("viridian-forest"), "model": model, "perception": "ram"}
    async with play(record=tmp_path / "run", **game) as agent:
        await agent.press_through_title()
        for _ in range(4):
            await agent("navigate_smart", target_type="grass")
            await agent("wait", seconds=11)
            shown[agent.host.game.hal.clock.frame] = agent.host.game.hal.memory.picture
    battery = (tmp_path / "run" / "start.sav").read_bytes()
    with closing(open_record(tmp_path / "run")) as run:
        for frame in [*reversed(shown), *shown]:
            assert np.array_equal(run.film.picture_at(frame), shown[frame])
    assert (tmp_path / "run" / "start.sav").read_bytes() == battery


@pytest.fixture
def short_hops(monkeypatch):
    monkeypatch.setattr("hal.sim.record.FRAMES_BETWEEN_KEYFRAMES", 300)
    monkeypatch.setattr("hal.sim.rerun.NEAR_FRAMES", 600)


@pytest.mark.parametrize(("game", "model"), [("practice", "dmg"), ("red", "dmg"), ("red", "cgb")])
async def test_keyframes_bring_every_frame_near_and_change_no_picture(
    play, rom, save, tmp_path, short_hops, game, model
):
    cartridge = {"rom": rom("red"), "save": save("viridian-forest")} if game == "red" else {}
    async with play(record=tmp_path / "run", perception="ram", model=model, **cartridge) as agent:
        await agent.press_through_title()
        for button in ("left", "start", "b", "down", "start", "b") * 2:
            await agent("press_button", button=button, wait_frames=150)
    bare = shutil.copytree(tmp_path / "run", tmp_path / "bare", ignore=shutil.ignore_patterns("keyframes"))
    keyframes = sorted(int(path.name.partition("-")[0]) for path in (tmp_path / "run" / "keyframes").iterdir())
    with closing(open_record(tmp_path / "run")) as run, closing(open_record(bare)) as slow:
        assert not any(map(run.film.frames_to_run, range(run.film.last_frame)))
        assert slow.film.frames_to_run(slow.film.last_frame)
        wanted = {frame + after: slow.film.picture_at(frame + after) for frame in keyframes for after in (0, 1, 2, 99)}
        for frame in reversed(wanted):
            assert np.array_equal(run.film.picture_at(frame), wanted[frame]), frame


@pytest.mark.parametrize("harm", ["other presses", "cut short"])
async def test_keyframes_that_do_not_belong_are_left_alone_and_made_up_for(play, tmp_path, short_hops, harm):
    async with play(record=tmp_path / "run", perception="ram") as agent:
        await agent("press_button", button="a", wait_frames=1800)
    inputs = tmp_path / "run" / "inputs.txt"
    if harm == "other presses":
        inputs.write_text(inputs.read_text().replace(" a", " b"))
    for path in (tmp_path / "run" / "keyframes").iterdir() if harm == "cut short" else ():
        path.write_bytes(path.read_bytes()[:100])
    with closing(open_record(tmp_path / "run")) as run:
        app, far = FastAPI(), f"/film?start={run.film.last_frame}&wait=false"
        app.include_router(replay_routes(run))
        assert "min of the game to go" in TestClient(app).get(far).json()["detail"]
        run.film.run_ahead(threading.Event())
        assert TestClient(app).get(far).status_code == 200


async def test_the_calls_keep_step_with_a_console_that_runs_fast(play, tmp_path):
    bench = {"hal": "bench", "rig": "native", "perception": "ram", "faults": {"console_speed": 1.1}}
    async with play(record=tmp_path, **bench) as agent:
        await agent("wait", seconds=3)
        console_frames = agent.host.game.hal.memory.frame
    with closing(open_record(tmp_path)) as run:
        assert run.calls[0].last_frame == console_frames


async def test_calls_keep_their_order_when_the_emulator_is_switched_on_and_off(play, tmp_path):
    async with play(record=tmp_path, perception="ram") as agent:
        await agent("wait", seconds=9)
        await agent("load_rom", rom_path=str(SHIPPED_ROM))
        await agent("wait", seconds=1)
        await agent("quit_emulator")
        await agent.refusal("get_game_state")
    with closing(open_record(tmp_path)) as run:
        assert [call.tool for call in run.calls] == ["load_rom", "wait", "quit_emulator", "get_game_state"]


async def test_a_real_consoles_run_shows_the_screen_after_each_call(play, tmp_path):
    shown = []
    async with play() as agent:
        agent.host.on_call.append(ScreenRecorder(tmp_path, agent.host))
        for _ in range(2):
            await agent("press_button", button="a")
            shown.append(agent.host.game.state.screen().picture)
    (tmp_path / "record.json").write_text('{"version": 1, "hal": "pi", "game": null, "rom": null}')
    assert not np.array_equal(*shown)
    with closing(open_record(tmp_path)) as run:
        for call, screen in zip(run.calls, shown, strict=True):
            assert np.array_equal(run.film.picture_at(call.last_frame), screen)
        assert np.array_equal(run.film.picture_at(run.calls[1].last_frame - 1), shown[0])


@pytest.mark.parametrize("suffix", [".mp4", ".WEBM"])
def test_a_video_lasts_as_long_as_its_calls_and_ends_on_their_picture(recorded, tmp_path, suffix):
    out = tmp_path / "new folder" / f"run{suffix}"
    result = replay(recorded.folder, "--out", out, "--from", 2, "--to", 3, "--speed", 4, "--scale", 2)
    assert result.exit_code == 0, result.output
    pictures, calls = list(pictures_of(out)), recorded.calls
    seconds = (calls[2]["last_frame"] - calls[1]["first_frame"]) / 59.73 / 4
    assert len(pictures) == pytest.approx(30 * (seconds + 1), abs=1)
    assert pictures[-1].shape == (288, 512, 3)
    assert cv2.absdiff(pictures[-1][::2, :320:2], recorded.pictures[2]).mean() < 4
    assert [path.name for path in out.parent.iterdir()] == [out.name]


def test_a_gif_has_the_games_exact_pixels(recorded, tmp_path):
    assert replay(recorded.folder, "--out", tmp_path / "run.gif", "--speed", 50, "--no-calls").exit_code == 0
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames > 3
        gif.seek(gif.n_frames - 1)
        assert np.array_equal(np.array(gif.convert("RGB"))[::3, ::3, ::-1], recorded.pictures[-1])


def test_the_panel_changes_with_each_call_and_takes_any_text(copy):
    call = json.loads((copy / "calls.jsonl").read_text().splitlines()[-1])
    with (copy / "calls.jsonl").open("a") as file:
        for text in ("W" * 5000, "\x00\x1b[2J\n ヒトカゲ 🎮", ""):
            print(json.dumps(call | {"tool": "say", "arguments": {"text": text}}), file=file)
        print(json.dumps(call | {"tool": "X" * 80, "arguments": {"a": {"b": None}}}), file=file)
    with closing(open_record(copy)) as run:
        captions = Captions(run, 3)
        assert len({captions.at(0, begun).tobytes() for begun in range(len(run.calls) + 1)}) == len(run.calls) + 1


def test_the_panel_tells_kana_and_accents_apart_however_they_are_encoded(recorded, copy):
    def panel(text):
        (copy / "calls.jsonl").write_text(json.dumps(recorded.calls[0] | {"tool": "say", "arguments": {"text": text}}))
        with closing(open_record(copy)) as run:
            return Captions(run, 3).at(0, 1).tobytes()

    assert len({panel(text) for text in "?eéかがカ♂"}) == 7
    assert panel(unicodedata.normalize("NFD", "éが")) == panel("éが")


def test_a_record_saved_by_windows_or_cut_short_by_a_kill_reads_the_same(recorded, copy):
    for name in ("record.json", "calls.jsonl", "inputs.txt"):
        (copy / name).write_bytes(b"\xef\xbb\xbf" + (copy / name).read_bytes().replace(b"\n", b"\r\n"))
    with (copy / "calls.jsonl").open("a") as file:
        file.write('{"tool": "wa')
    with closing(open_record(copy)) as run, closing(open_record(recorded.folder)) as clean:
        assert (run.calls, run.film.last_frame) == (clean.calls, clean.film.last_frame)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("record.json", '{"version": 2}', "Upgrade gbrig"),
        ("record.json", "{", "is not JSON"),
        ("record.json", '{"game": "red", "rom": "gone.gb"}', "Name it with --rom"),
        ("record.json", '{"game": "practice", "rom_sha256": "0"}', "not the ROM that this run was played on"),
        pytest.param("record.json", "[" * 100_000, "is not JSON", id="nested"),
        ("calls.jsonl", "\n[]\n", "line 2: this is not a call"),
        ("inputs.txt", "5 a\n4\n", "line 2"),
        ("inputs.txt", "5 x\n", "line 1"),
        ("inputs.txt", "99999999999\n", "at most 200,000,000"),
        ("inputs.txt", "9999999\n", "raise --speed, or write an .mp4"),
        ("start.sav", "short", "wrong size"),
    ],
)
def test_a_bad_record_is_refused_by_its_cause_and_the_old_video_stays(copy, tmp_path, name, contents, cause):
    (copy / name).write_text(contents)
    (tmp_path / "run.gif").write_text("old")
    result = replay(copy, "--out", tmp_path / "run.gif")
    assert (result.exit_code, (tmp_path / "run.gif").read_text()) == (1, "old")
    assert cause in result.output


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out run.txt", ".mp4, .webm, .gif"),
        ("--out run.gif --from 3 --to 2", "is after"),
        ("--out run.gif --to 999", "This run has"),
        ("--out run.gif --speed nan", "not a number"),
        ("--out run.gif --font missing.ttf", "not a TrueType font"),
        ("--out run.gif --overlay 0", "Use one of them"),
        ("--from 2", "Name one with --out"),
        ("--overlay nowhere", "[HOST:]PORT"),
    ],
)
def test_bad_flags_are_explained(recorded, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    result = replay(recorded.folder, *flags.split())
    assert result.exit_code
    assert cause in result.output


def test_a_folder_of_runs_names_those_inside(copy):
    assert f"such as {copy}" in replay(copy.parent).output


async def test_the_command_serves_the_run_behind_the_guard(recorded, monkeypatch):
    monkeypatch.setenv("GBRIG_TOKEN", token := "a-token-for-the-tests")
    command = [sys.executable, "-m", "gbrig", "replay", recorded.folder, "--overlay", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = (await anyio.to_thread.run_sync(server.stdout.readline)).split()[-1]
            assert token not in url
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as http:
                paths = ("/", "/run", "/calls/1", "/film?start=0")
                assert {http.get(path).status_code for path in paths} == {401}
                http.headers["Authorization"] = f"Bearer {token}"
                assert {http.get(path).status_code for path in paths} == {200}
                foreign = {"Origin": "http://foreign.example"}
                assert {http.get(path, headers=foreign).status_code for path in paths} == {403}
                refused = ("/calls/0", "/film?start=999999", "/film?start=0&count=31")
                assert [http.get(path).status_code for path in refused] == [404, 422, 422]
        finally:
            server.terminate()
    assert server.returncode == 0
