"""Telling the release from pictures alone, as on a real console."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.shading import native_screen
from common.errors import BadInput
from gbrig.assembly import open_host
from gen1.releases import GAMES
from gen1.rom import read_art, read_facts
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.sim import SimHal
from pokemon import packs
from pokemon.observation import Move, Observation, Pokemon
from pokemon.vision.classify import Classification
from pokemon.vision.contradictions import contradictions
from pokemon.vision.learn import fingerprint_art
from pokemon.vision.pack import load_library
from pokemon.vision.stored import write_fingerprints
from pokemon.vision.tracker import Tracker
from tests.screens.conftest import Canvas
from tests.vision import toy_game as toy

LOGO = np.random.default_rng(1).integers(0, 4, (80, 8, 8), np.uint8)


def name_of(edition):
    return np.random.default_rng(list(edition.encode())).integers(0, 2, (4, 8, 8), np.uint8) * 3


def title(edition):
    shades = toy.flat(0)
    shades[8:40] = LOGO.reshape(4, 20, 8, 8).transpose(0, 2, 1, 3).reshape(32, 160)
    shades[64:72, 64:96] = np.hstack(name_of(edition))
    return shades


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """Two editions of the toy game, alike but for the name on their titles."""
    folder = tmp_path_factory.mktemp("state")
    for edition in ("sun", "rain"):
        facts, art = replace(toy.FACTS, game=edition), replace(toy.ART, title=np.concatenate([LOGO, name_of(edition)]))
        packs.write_facts(facts, folder / "packs" / edition)
        write_fingerprints(fingerprint_art(art, facts), folder / "packs" / edition)
    return folder


def watch(tracker, *scenes):
    """The last observation of each scene, shown for two seconds."""
    last = []
    for number, shades in enumerate(scenes):
        picture = toy.screen(shades)
        last.append([tracker.see(picture, 120 * number + frame) for frame in range(0, 120, 6)][-1])
    return last


def test_the_game_is_absent_until_a_title_settles_it_and_changes_with_the_cartridge(editions):
    town = toy.paint(toy.TOWN, 5, 5)
    seen = watch(Tracker(None, editions), town, title("sun"), town, title("rain"), town)
    assert [one.game for one in seen] == [None, "sun", "sun", "rain", "rain"]
    assert seen[0].map_id == toy.TOWN


def test_a_piece_of_another_title_in_play_settles_nothing(editions):
    speech = toy.with_box(toy.flat(0), "HELLO")
    speech[:8, :32] = np.hstack(name_of("rain"))
    [seen] = watch(Tracker(None, editions), speech)
    assert (seen.dialogue, seen.game) == ("HELLO", None)


def test_an_edition_with_no_pack_is_unsupported_unless_the_owner_names_one(editions):
    scenes = title("snow"), toy.paint(toy.TOWN, 5, 5)
    tracker = Tracker(None, editions)
    assert [(seen.scene, seen.screen) for seen in watch(tracker, *scenes)] == [("unknown", "unsupported")] * 2
    assert tracker.facts is None
    assert watch(Tracker("sun", editions), *scenes)[-1].map_id == toy.TOWN


def test_a_game_that_is_not_supported_or_not_the_roms_is_refused_by_name(lock_step):
    with pytest.raises(ValueError, match=r"'pinball' is not supported.*yellow"):
        lock_step(game="Pinball")
    with pytest.raises(BadInput, match="is practice, not red"), open_host(lock_step(game=" Red ")):
        pass


def test_the_practice_cartridge_is_told_by_its_title_alone():
    """Doctor chooses its first press by that."""
    hal = SimHal(SHIPPED_ROM)
    try:
        hal.clock.wait_until(250)
        [seen] = watch(Tracker(), native_screen(hal.capture.latest().bgr()).shades)
    finally:
        hal.close()
    assert (seen.scene, seen.game) == ("title", "practice")


def test_specks_on_blank_tiles_favour_no_game():
    library, shades = load_library(None, None), toy.flat(0)
    blank = Classification(toy.screen(shades), library).packs
    shades[7, 0], shades[7, 8] = 1, 3
    assert Classification(toy.screen(shades), library, strays=False).packs == blank


def power_on(path, tracker, model="dmg", *, looks_from=0):
    """What is seen through the opening, the title and the main menu."""
    hal, seen = SimHal(path, model=model), []
    try:
        for frame in range(12, 3000, 12):
            hal.pad.hold({Button.START} if frame in (1200, 2400) else set())
            hal.clock.wait_until(frame)
            if frame >= looks_from:
                seen.append(tracker.see(native_screen(hal.capture.latest().bgr()), frame))
    finally:
        hal.close()
    return seen


@pytest.mark.parametrize(("game", "model"), [*((game, "dmg") for game in GAMES), ("yellow", "cgb"), ("blue", "cgb")])
def test_each_release_is_told_from_power_on_and_never_taken_for_another(game, model, rom):
    seen = power_on(SHIPPED_ROM if game == "practice" else rom(game), Tracker(), model)
    assert {one.game for one in seen} <= {None, game}
    assert "unsupported" not in {one.screen for one in seen}
    assert seen[-1].game == game


@pytest.mark.parametrize(("game", "looks_from"), [("blue-de", 0), ("green-jp", 0), ("red-fr", 2700)])
def test_a_real_release_whose_pack_is_missing_is_unsupported(game, looks_from, rom, monkeypatch):
    """By its title or, if that was missed, by its menu's words."""
    path, missing = rom(game), game[-3:] if looks_from else game
    monkeypatch.setattr(packs, "games", lambda _: [other for other in GAMES if not other.endswith(missing)])
    assert power_on(path, Tracker(), looks_from=looks_from)[-1].screen == "unsupported"


def test_the_playthroughs_release_is_used_until_the_screen_rules_it_out(editions):
    town, tracker = toy.paint(toy.TOWN, 5, 5), Tracker(None, editions)
    watch(tracker, town)
    assert {facts.game for facts in tracker.possible_facts} == {"sun", "rain"}
    for expected in ("sun", "rain"):
        tracker.expect_release(expected)
        [seen] = watch(tracker, town)
        assert (seen.game, seen.map_id, tracker.facts.game) == (expected, toy.TOWN, expected)
        assert (tracker.possible_facts, tracker.game_on_screen) == ((tracker.facts,), None)
    assert watch(tracker, title("sun"), town)[-1].game == tracker.facts.game == tracker.game_on_screen == "sun"


def test_an_expected_release_is_not_named_before_anything_is_seen(editions):
    tracker = Tracker(None, editions)
    tracker.expect_release("sun")
    assert (watch(tracker, toy.flat(0))[0].game, tracker.possible_facts) == (None, ())


@pytest.mark.parametrize("name_colour", [(33, 0, 173), (239, 156, 115)], ids=["red", "pale blue"])
def test_a_title_whose_ink_is_coloured_names_its_edition(editions, name_colour):
    """As on a Super Game Boy, where only the lower part of the title has any black."""
    shades = title("rain")
    shades[120:, :80] = 3
    colours = np.array([(255, 239, 255), (140, 247, 247), (198, 148, 148), (16, 16, 24)], np.uint8)[shades]
    colours[:24][shades[:24] == 3] = (132, 57, 57)
    colours[64:72][shades[64:72] == 3] = name_colour
    tracker = Tracker(None, editions)
    seen = [tracker.see(native_screen(colours), frame) for frame in range(0, 120, 6)][-1]
    assert (seen.scene, seen.game) == ("title", "rain")


def retouched_title():
    shades = title("sun")
    shades[56:64, 120:128] = name_of("retouched")[0]
    return shades


def test_a_title_with_one_foreign_tile_drops_the_pack_until_a_true_title_shows(editions):
    town = toy.paint(toy.TOWN, 5, 5)
    seen = watch(Tracker(None, editions), retouched_title(), town, title("sun"), town)
    assert [(one.screen, one.game) for one in seen] == [("unsupported", None)] * 2 + [(None, "sun")] * 2


def test_a_title_that_the_capture_has_damaged_keeps_its_pack(editions):
    shades, doubt = title("sun"), np.zeros((144, 160), np.uint8)
    shades[8:16, :40], doubt[8:16, :40] = np.roll(shades[8:16, :40], 1, axis=0), 200
    blurred, tracker = toy.screen(shades, doubt=doubt, runner_up=shades), Tracker(None, editions)
    assert [tracker.see(blurred, frame) for frame in range(0, 240, 6)][-1].game == "sun"
    assert watch(Tracker(None, editions), title("sun"), retouched_title())[-1].game == "sun"


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_hack_of_yellow_is_unsupported(model, rom):
    assert power_on(rom("yellow-legacy"), Tracker(), model)[-1].screen == "unsupported"


def shop(glyphs, *prices, doubt=0):
    drawn = Canvas(fill=" ").box(0, 0, 10, 6).put(1, 1, "▷BUY").says("Take your time.")
    drawn.item_list(*zip(("POTION", "ANTIDOTE", "REPEL"), (f"¥{price}" for price in prices), strict=True), "CANCEL")
    cells = np.array([[glyphs[symbol] for symbol in row] for row in drawn.grid])
    shades = cells.transpose(0, 2, 1, 3).reshape(144, 160)
    return toy.screen(shades, doubt=np.full_like(shades, doubt), runner_up=shades) if doubt else toy.screen(shades)


@pytest.mark.parametrize(
    ("prices", "doubt", "frames", "dropped"),
    [
        ((300, 100, 350), 0, 60, False),
        ((200, 100, 350), 0, 60, True),
        ((200, 100, 350), 0, 12, False),
        ((800, 100, 350), 200, 60, False),
        ((200, 50, 300), 200, 60, True),
    ],
)
def test_prices_that_no_release_has_drop_the_pack_unless_noise_can_explain_them(rom, prices, doubt, frames, dropped):
    data = rom("red").read_bytes()
    glyphs = dict(reversed(read_art(data, read_facts(data)).glyphs)) | {" ": np.zeros((8, 8), np.uint8)}
    tracker, picture = Tracker(), shop(glyphs, *prices, doubt=doubt)
    seen = [tracker.see(picture, frame) for frame in range(0, frames, 4)][-1]
    assert seen.screen == ("unsupported" if dropped else "shop_buy")


def test_pp_and_types_are_compared_with_every_possible_release():
    red = packs.load_facts("red")

    def judged(*releases, **shown):
        return contradictions(Observation("menu", pokemon=(Pokemon(species="ONIX", **shown),)), releases)

    assert not judged(red, types=("ROCK", "GROUND"), moves=(Move("TACKLE", 1, 49), Move("GROWL", 1, 61)))
    assert judged(red, types=("ROCK",), moves=(Move("TACKLE", 1, 40),)) == {"the type of ONIX", "the PP of TACKLE"}
    tackle = replace(red.move_named["TACKLE"], pp=40)
    assert not judged(red, replace(red, moves=red.moves | {tackle.id: tackle}), moves=(Move("TACKLE", 1, 40),))
