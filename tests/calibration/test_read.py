import json
import struct
import zlib
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from benchmarks.recovery import Rig
from calibration.search import calibrate
from gbrig.cli import main
from hal.bench.rigs import BARS
from pokemon.vision import pictures
from pokemon.vision.debug import STAGES
from pokemon.vision.stills import read_still

RIG = Rig((640, 480), (80, 24, 480, 432), cv2.INTER_NEAREST, quality=90)


def read(*arguments):
    result = CliRunner().invoke(main, ["read", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def captured(practice, tmp_path):
    def write(scene, rig=RIG, name=None):
        path = tmp_path / (name or f"{scene}.jpg")
        rig.capture(practice[scene], 0).data.tofile(path)
        return path

    return write


def test_each_picture_gets_a_line_in_order(captured):
    files = [captured(scene) for scene in ("start_menu", "title", "overworld")]
    status, lines = read(*files)
    assert status == 0
    assert [(line["file"], line["scene"]) for line in lines] == list(
        zip(map(str, files), ["menu", "title", "overworld"], strict=True)
    )
    assert [len(line["text"]) for line in lines] == [18] * 3
    assert (len(lines[2]["walkable"]), type(lines[2]["npcs"])) == (9, list)


def test_a_picture_that_has_moved_is_calibrated_alone(captured):
    moved = captured("start_menu", Rig((640, 480), (201, 100, 400, 360), quality=90), "moved.jpg")
    _, lines = read(captured("title"), captured("overworld"), captured("start_menu"), moved)
    assert lines[3]["menu"] == lines[2]["menu"]


@pytest.mark.parametrize("shift", [(3, 0), (0, -6), (-24, 15), (2, 1)])
def test_a_move_by_whole_pixels_of_the_game_is_noticed_too(captured, shift):
    moved = captured("title", replace(RIG, box=(80 + shift[0], 24 + shift[1], 480, 432)), "moved.jpg")
    _, lines = read(captured("title"), captured("overworld"), captured("start_menu"), moved)
    assert lines[3] | {"file": ""} == lines[0] | {"file": ""}


@pytest.fixture
def searches(monkeypatch):
    made = []
    monkeypatch.setattr(pictures, "calibrate", lambda *given: made.append(given) or calibrate(*given))
    monkeypatch.setattr(pictures, "read_still", lambda *given: made.append(given) or read_still(*given))
    return made


def test_pictures_that_have_moved_alike_are_calibrated_once(captured, searches):
    elsewhere = replace(RIG, box=(201, 100, 400, 360))
    moved = [captured(scene, elsewhere, f"moved {scene}.jpg") for scene in ("title", "overworld", "start_menu")]
    usual = [captured(scene) for scene in ("title", "overworld", "start_menu")]
    scenes = [line["scene"] for line in read(*usual, *moved)[1]]
    assert (scenes, len(searches)) == (["title", "overworld", "menu"] * 2, 2)


def test_a_strange_picture_in_the_usual_place_is_not_calibrated_again(captured, tmp_path, made_up, grey, searches):
    RIG.capture(grey(made_up(0)), 0).data.tofile(tmp_path / "strange.jpg")
    _, lines = read(captured("title"), captured("overworld"), tmp_path / "strange.jpg")
    assert (lines[2]["scene"], len(searches)) == ("unknown", 1)


@pytest.mark.parametrize("kind", ["L", "P", "RGBA", "LA", "I;16"])
def test_grey_palette_alpha_and_deep_files_read_as_plain_ones(practice, tmp_path, kind):
    grey = cv2.cvtColor(practice["start_menu"], cv2.COLOR_BGR2GRAY).repeat(3, 0).repeat(3, 1)
    plain = Image.fromarray(grey).convert("RGB")
    plain.save(tmp_path / "plain.png")
    other = Image.fromarray(grey.astype(np.uint16) * 257) if kind == "I;16" else Image.fromarray(grey).convert(kind)
    other.save(tmp_path / "other.png")
    (one,), (two,) = read(tmp_path / "plain.png")[1], read(tmp_path / "other.png")[1]
    assert one["scene"] == "menu"
    assert one | {"file": ""} == two | {"file": ""}


def test_unreadable_files_get_an_error_line_and_the_rest_are_read(captured, tmp_path):
    good = captured("title")
    contents = {"empty.png": b"", "notes.jpg": b"hello", "cut.jpg": good.read_bytes()[:900], "film.mp4": b"hello"}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    status, lines = read(*(tmp_path / name for name in contents), tmp_path / "absent.png", tmp_path, good)
    assert status == 1
    causes = ["not a picture", "not a picture", "cut short", "no video", "no such file", "not a file"]
    assert all(cause in line["error"] for cause, line in zip(causes, lines[:-1], strict=True))
    assert lines[-1]["scene"] == "title"


@pytest.mark.parametrize("side", [5000, 60000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    status, (line,) = read(tmp_path / "huge.png")
    assert status == 1
    assert "over the limit" in line["error"]


def test_noise_bars_and_another_game_give_no_text_and_no_position(tmp_path, made_up, grey):
    luck = np.random.default_rng(0)
    kinds = {
        "noise": luck.integers(0, 256, (480, 640, 3), np.uint8),
        "small noise": luck.integers(0, 256, (144, 160, 3), np.uint8),
        "other": grey(made_up(0)).repeat(2, 0).repeat(2, 1),
        "bars": np.array([BARS], np.uint8).repeat(360, 0).repeat(80, 1),
    }
    for name, picture in kinds.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), picture)
    status, lines = read(*(tmp_path / f"{name}.png" for name in kinds))
    assert (status, [line["scene"] for line in lines]) == (0, ["unknown"] * 3 + ["no_signal"])
    assert not any("".join(line["text"]).strip() or "map_id" in line or "player" in line for line in lines)


def test_annotated_pictures_of_the_same_name_are_both_kept(captured, tmp_path):
    _, lines = read(
        "--annotate", "--out", tmp_path / "out", captured("overworld"), captured("title", name="overworld.jpeg")
    )
    drawn = [cv2.imread(line["annotated"]) for line in lines]
    assert not np.array_equal(*drawn)


def test_a_video_gives_a_line_for_each_change(practice, tmp_path):
    path = tmp_path / "play 100%d é.avi"
    video = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 30, RIG.size)
    for scene in ("overworld", "start_menu", "overworld"):
        picture = RIG.capture(practice[scene], 0).bgr()
        for _ in range(6):
            video.write(picture)
    video.release()
    status, lines = read(path)
    assert status == 0
    assert [(line["frame"], line["time_s"], line["scene"]) for line in lines] == [
        (0, 0, "overworld"),
        (6, 0.2, "menu"),
        (12, 0.4, "overworld"),
    ]


def test_an_unknown_picture_says_why(tmp_path, practice, made_up, grey):
    kinds = {
        "too small": practice["start_menu"][:80, :80],
        "No Game Boy picture": np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8),
        "another game": grey(made_up(0)).repeat(2, 0).repeat(2, 1),
        "blurred or noisy": np.random.default_rng(0).integers(0, 256, (144, 160, 3), np.uint8),
    }
    for cause, picture in kinds.items():
        cv2.imwrite(str(tmp_path / f"{cause}.png"), picture)
    _, lines = read(*(tmp_path / f"{cause}.png" for cause in kinds))
    assert [cause for cause, line in zip(kinds, lines, strict=True) if cause not in line["reason"]] == []


def test_debug_draws_each_stage_that_was_reached_and_none_from_an_earlier_run(captured, tmp_path):
    path, folder = captured("start_menu"), tmp_path / "debug" / "start_menu"
    _, (line,) = read("--debug", tmp_path / "debug", path)
    assert (line.pop("debug"), "reason" in line) == (str(folder), False)
    assert sorted(file.stem for file in folder.glob("*.png")) == list(STAGES)
    report = json.loads((folder / "reading.json").read_text(encoding="utf-8"))
    assert (report["version"], round(report["geometry"]["left"]), report["line"]["menu"]) == (1, 80, line["menu"])
    cv2.imwrite(str(path), np.zeros((40, 40), np.uint8))
    read("--debug", tmp_path / "debug", path)
    assert [file.stem for file in folder.glob("*.png")] == [STAGES[0]]


def test_a_picture_that_has_moved_by_whole_tiles_keeps_its_rows_and_its_place(captured):
    moved = captured("start_menu", replace(RIG, box=(80 + 48, 24 - 24, 480, 432)), "moved.jpg")
    _, lines = read(captured("title"), captured("overworld"), captured("start_menu"), moved)
    assert lines[3] | {"file": ""} == lines[2] | {"file": ""}


def at(line, path):
    return reduce(lambda node, key: (node or {}).get(key), path.split("."), line)


def test_other_peoples_pictures_are_read(shared):
    expected = json.loads((shared / "wild" / "expected.json").read_text())
    for name, case in expected.items():
        _, (line,) = read(shared / "wild" / name)
        assert all(phrase in "\n".join(line["text"]) for phrase in case["phrases"]), name
        assert {path: at(line, path) for path in case["facts"]} == case["facts"], name
        assert not [path for path, value in case.get("never", {}).items() if at(line, path) == value], name
