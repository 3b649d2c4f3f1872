import json
from dataclasses import replace

import cv2
import pytest

from pokemon.observation import Item, Move, Observation, Pokemon, Stats
from pokemon.vision.shadow import LOG_FILE, SETTLED_FRAMES, FieldTally, Shadow
from tests.vision.toy_game import flat, screen
from vision.observation import Player, Stride

HERE = Observation("overworld", map_id=3, player=Player(5, 6, "up"), walkable=("0110",), npcs=())
SPEECH = replace(HERE, scene="dialogue", dialogue="Fine day", text=("Fine day",), walkable=None, npcs=None)


class Watch:
    def __init__(self, folder, lag_frames=0):
        self.shadow, self.frame = Shadow(folder, lag_frames), 0

    def __call__(self, seen, truth, frames):
        for _ in range(frames // 4):
            self.frame += 4
            self.shadow.compare(seen, truth, screen(flat(1)), self.frame)
        return {name for name, tally in self.shadow.summary().items() if tally.disagreed}


@pytest.fixture
def watch(tmp_path):
    return Watch(tmp_path)


def test_a_lasting_disagreement_is_counted_at_each_look_and_kept_once(watch, tmp_path):
    assert watch(replace(SPEECH, dialogue="Fine dog"), SPEECH, SETTLED_FRAMES + 12) == {"dialogue"}
    assert watch.shadow.summary()["dialogue"] == FieldTally(agreed=0, disagreed=3, missing=0)
    [line] = map(json.loads, (tmp_path / LOG_FILE).read_text().splitlines())
    assert line["dialogue"] == {"vision": "Fine dog", "truth": "Fine day"}
    assert cv2.imread(str(tmp_path / f"{line['frame']:09}.png")).shape == (144, 160, 3)


def test_what_vision_leaves_out_is_missing_and_not_wrong(watch):
    assert watch(replace(HERE, map_id=None, walkable=("01?0",)), HERE, 40) == set()
    assert {name for name, tally in watch.shadow.summary().items() if tally.missing} == {"map_id", "walkable"}


def test_a_wrong_position_counts_even_in_mid_step(watch):
    walking = replace(HERE, player=Player(5, 6, "up", stride=Stride("up", 4)))
    assert watch(replace(walking, map_id=4), walking, 4) == {"position"}


def test_a_picture_may_trail_the_truth_by_the_lag_and_no_more(tmp_path):
    watch, onward = Watch(tmp_path, lag_frames=12), replace(HERE, player=Player(5, 5, "up"))
    watch(HERE, HERE, 40)
    assert watch(HERE, onward, 12) == set()
    assert "position" in watch(HERE, onward, 12)


def test_a_box_may_leave_the_screen_before_the_memory_but_not_for_long(watch):
    watch(SPEECH, SPEECH, 40)
    assert watch(HERE, SPEECH, 40) == set()
    assert "scene" in watch(HERE, SPEECH, 40)


PAL = Pokemon("ONIX", "BULBASAUR", 9, 1, 33, status="PSN", moves=(Move("TACKLE", 3, 35),), stats=Stats(122, 9, 9, 9))
RECORDS = replace(HERE, party=(PAL,), bag=(Item("POTION", 2),), money=5, badges=("BOULDER",))


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("party.stats", {"party": (replace(PAL, stats=Stats(22, 9, 9, 9)),)}),
        ("party.hp", {"party": (replace(PAL, hp=15),)}),
        ("party.species", {"party": (replace(PAL, species="ONIX"),)}),
        ("party.status", {"party": (replace(PAL, status=None),)}),
        ("party.pp", {"party": (replace(PAL, moves=(Move("TACKLE", 0, 35),)),)}),
        ("party.size", {"party": ()}),
        ("bag", {"bag": ()}),
        ("money", {"money": 0}),
        ("badges", {"badges": ()}),
    ],
)
def test_a_wrong_remembered_fact_is_counted_and_an_absent_one_is_not(tmp_path, name, wrong):
    shadow = Shadow(tmp_path)
    for seen in (RECORDS, HERE, replace(HERE, party=(Pokemon("ONIX"),)), replace(RECORDS, scene="dialogue", **wrong)):
        shadow.compare_memory(seen, RECORDS, None, 0, "wait")
    assert (shadow.verdict()["wrong_remembered_facts"], shadow.verdict()["calls_not_at_rest"]) == (0, 1)
    shadow.compare_memory(replace(RECORDS, **wrong), RECORDS, None, 0, "wait")
    assert [key for key, tally in shadow.summary().items() if tally.disagreed] == [f"remembered.{name}"]
    assert f"remembered.{name}" in (tmp_path / LOG_FILE).read_text()
