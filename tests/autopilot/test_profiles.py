"""Profiles and taught fonts, on made-up screens."""

from pathlib import Path

import numpy as np
import pytest

from autopilot.profiles.area import Region
from autopilot.profiles.font import Font
from autopilot.profiles.store import ProfileStore
from calibration.screen import Screen
from common.errors import BadInput

LINE = Region(x=0, y=16, width=160)


def showing(text, x=16, y=16, height=8, inks=(0, 2, 3)):
    """A screen in a random font of three shades, in which O and 0 are one glyph."""
    shades = np.full((144, 160), inks[0], np.uint8)
    for place, character in enumerate(text.replace("0", "O")):
        if character != " ":
            glyph = np.random.default_rng(ord(character)).choice(inks, (height, 8))
            shades[y : y + height, x + 8 * place : x + 8 * place + 8] = glyph
    return Screen(shades, np.zeros((144, 160, 3), np.uint8))


def read(font, screen):
    return font.read(screen, LINE)[0].strip()


def test_taught_glyphs_are_read_and_the_rest_are_marked_unknown():
    font = Font().taught(showing("HIGH  TIDE"), "HIGH TIDE")
    assert read(font, showing("EIGHT DOGS")) == "EIGHT D�G�"


def test_a_font_reads_in_any_palette():
    font = Font().taught(showing("TIDE"), "TIDE")
    assert read(font, showing("EDIT", inks=(3, 1, 0))) == "EDIT"


def test_tall_glyphs_off_the_tile_grid_are_read():
    font = Font(cell=(8, 16)).taught(showing("123", 5, 3, 16), "123", (5, 3))
    assert font.read(showing("312", 9, 50, 16), Region(x=9, y=50, width=24, height=16)) == ["312"]


def test_one_glyph_for_a_letter_and_a_digit_is_read_by_its_neighbours():
    font = Font().taught(showing("GO 10"), "GO 10")
    assert read(font, showing("GOO 100 0")) == "GOO 100 0"


def test_a_wrong_pixel_is_forgiven_only_where_the_capture_was_in_doubt():
    font, right, seen = Font().taught(showing("AB"), "AB"), showing("AB"), showing("AB")
    seen.shades[18, 18] = (seen.shades[18, 18] + 1) % 4
    doubt = np.zeros((144, 160), np.uint8)
    assert read(font, Screen(seen.shades, seen.colours, doubt, right.shades)) == "�B"
    doubt[18, 18] = 200
    assert read(font, Screen(seen.shades, seen.colours, doubt, right.shades)) == "AB"


def test_a_wrong_lesson_is_mended_by_teaching_again_with_the_position():
    font = Font().taught(showing("CAT"), "CUT").taught(showing("CAT"), "CAT", (16, 16))
    assert (read(font, showing("ACT")), "".join(font.glyphs)) == ("ACT", "ACT")


@pytest.mark.parametrize(
    ("text", "at", "fault"),
    [
        ("TO", None, "could be at 4 places"),
        ("ROOT BEERS", None, "not found"),
        ("RAFT", (16, 16), "'A' and 'F' would look the same"),
        ("ROOTS", (16, 16), "cell 5 is blank"),
        ("ROOT", (150, 16), "off the screen"),
        ("  ", None, "one line"),
    ],
)
def test_text_that_does_not_fit_the_picture_teaches_nothing(text, at, fault):
    with pytest.raises(BadInput, match=fault):
        Font().taught(showing("ROOT BEER"), text, at)


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "game.toml").write_bytes(text.encode(encoding))
        return ProfileStore([tmp_path]).profile("game")

    return load


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[regions]\nscore = { x = 144, y = 0, width = 24 }", "regions.score: it runs off"),
        ("[regions]\nscore = { x = 0, y = 144, width = 24 }", "regions.score.y"),
        ("[regions]\nscore = { x = 0, y = 0, width = 3 }", "regions.score: 3×8 pixels is not a whole number"),
        ("[regions]\nscore = { x = 0, y = 0, widht = 8 }", "regions.score.widht.*did you mean 'width'"),
        ("[probe]\nlamp = { x = 0, y = 0 }", "'probe'.*did you mean 'probes'"),
        ("[probes]\nlamp = { x = 0, y = 0, shades = [4] }", "probes.lamp.shades"),
        ("[actions]\ngo = { script = 'tap:a leap' }", "actions.go: Token 2"),
        ("[actions]\ngo = { script = 'tap:{key} leap' }", "actions.go: Token 2"),
        ("[actions]\ngo = { script = 'tap:a', defaults = { ms = 1 } }", "actions.go: defaults.ms"),
        ("font = '../game'", "font"),
        ("font = 'missing'", "no missing.font.json"),
        ("version = 2", "newer"),
    ],
)
def test_a_faulty_profile_names_its_key(load, text, fault):
    with pytest.raises(BadInput, match=fault):
        load(text)


def test_a_profile_saved_by_notepad_is_the_same_profile(load):
    text = "about = 'Café'\n[probes]\nlamp = { x = 1, y = 2 }\n"
    assert load(text.replace("\n", "\r\n"), "utf-8-sig") == load(text)


def test_a_parameter_is_one_value_and_cannot_add_tokens(load):
    walk = load("[actions.walk]\nscript = 'hold:{way}:{ms}'\ndefaults = { ms = 1000 }").actions["walk"]
    assert (walk.timetable({"way": "up"}).frames, walk.timetable({"way": "up", "ms": 500}).frames) == (60, 30)
    for arguments, fault in [({}, "needs a value"), ({"way": "up", "z": 1}, "not a par"), ({"way": "a:1 tap"}, "one")]:
        with pytest.raises(BadInput, match=fault):
            walk.timetable(arguments)


def test_a_name_cannot_reach_outside_the_folders(tmp_path):
    (tmp_path / "inside").mkdir()
    (tmp_path / "outside.toml").write_text("about = 'private'")
    (tmp_path / "inside" / "link.toml").symlink_to(tmp_path / "outside.toml")
    shelf = ProfileStore([tmp_path / "inside"])
    assert shelf.names() == ["fireflies"]
    for name in ("../outside", str(tmp_path / "outside"), "link", "..", "a\0b", ""):
        with pytest.raises(BadInput, match="no profile"):
            shelf.profile(name)


def test_teaching_a_shipped_font_makes_the_users_own_copy(tmp_path):
    shelf = ProfileStore([tmp_path])
    profile = shelf.profile("fireflies")
    assert shelf.store(profile, shelf.font(profile).taught(showing("XYZ"), "XYZ")).parent == tmp_path
    assert {"X", "7"} <= shelf.font(profile).glyphs.keys()
    assert "X" not in ProfileStore().font(profile).glyphs


def test_a_font_from_a_newer_gbrig_is_refused(load, tmp_path):
    (tmp_path / "game.font.json").write_text('{"version": 2}')
    with pytest.raises(BadInput, match=r"game\.font\.json.*newer"):
        ProfileStore([tmp_path]).font(load(""))


def test_the_docs_example_is_the_shipped_profile(load):
    page = (Path(__file__).parents[2] / "docs" / "other-games.md").read_text(encoding="utf-8")
    example, shipped = load(page.split("```toml")[1].split("```")[0]), ProfileStore().profile("fireflies")
    assert (example.regions, example.probes, example.actions) == (shipped.regions, shipped.probes, shipped.actions)
