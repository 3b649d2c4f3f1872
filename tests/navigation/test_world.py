"""The world memory, its file, and the maps drawn from it."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from common.errors import BadInput
from common.notices import Notices
from hal.buttons import Button
from pokemon.observation import Battle, Card, Npc, Observation, Place
from pokemon.world.chart import chart
from pokemon.world.drawing import collision_map, wide_map
from pokemon.world.memory import Known, WorldMemory
from vision.observation import Player

HERE, THERE = Place(0, 5, 6), Place(37, 2, 7)
ENDLESS_WRITER = """
import sys
from pathlib import Path
from pokemon.observation import Place
from pokemon.world.memory import WorldMemory
memory = WorldMemory(Path(sys.argv[1]))
while True:
    for x in range(200):
        memory.met_wild(Place(0, x, 0))
    memory.save()
    print(flush=True)
"""


def with_square(walkable, row, column, value):
    return (*walkable[:row], walkable[row][:column] + value + walkable[row][column + 1 :], *walkable[row + 1 :])


def test_a_spinner_is_shown_as_a_spinner_and_not_as_a_wall(kanto):
    world = kanto().stand("ROCKET_HIDEOUT_B3F", 14, 13)
    slides = chart(world.facts, world.here.map_id).slides
    spinners = [(x, y) for x, y in slides if 10 <= x < 20 and 9 <= y < 18]
    near, wide = collision_map(world.state), wide_map(world.state)
    assert len(spinners) > 5
    assert {near["rows"][y - 9][x - 10] for x, y in spinners} == {wide["rows"][y][x] for x, y in spinners} == {"S"}
    assert "S spinner" in near["legend"]


def test_frames_from_a_battle_do_not_spoil_the_map(kanto):
    world = kanto().stand("ROUTE_1", 10, 6)
    before = dict(world.memory.squares(world.here.map_id))
    blank = ("0" * 10,) * 9
    world.show(world.view("ROUTE_1", 10, 6, walkable=blank), frames=60)  # the wipe, which RAM still calls the map
    world.show(Observation("transition"), frames=60)
    world.show(world.view("ROUTE_1", 10, 6, scene="battle", battle=Battle(kind="wild"), walkable=blank), frames=600)
    assert world.memory.squares(world.here.map_id) == before | {(10, 6): Known(walked=1, battles=1)}


def test_the_screen_outranks_the_pack_once_it_holds_still_and_then_outranks_the_memory(kanto):
    world = kanto()
    plain = world.view("PALLET_TOWN", 8, 7)
    walled = world.view("PALLET_TOWN", 8, 7, walkable=with_square(plain.walkable, 4, 5, "0"))
    world.show(walled)
    assert len(world.stand("PALLET_TOWN", 8, 7).route("PALLET_TOWN", 10, 7)) == 2
    world.show(walled, frames=20)
    assert len(world.route("PALLET_TOWN", 10, 7)) == 4
    assert wide_map(world.state)["rows"][7][9] == "#"
    world.show(plain)
    assert wide_map(world.state)["rows"][7][9] == "."


def test_a_bump_outranks_the_pack_until_the_square_is_walked(kanto):
    world = kanto().stand("PALLET_TOWN", 8, 7)
    world.memory.bumped(world.spot("PALLET_TOWN", 9, 7))
    assert len(world.route("PALLET_TOWN", 10, 7)) == 4
    assert wide_map(world.state)["rows"][7][9] == "#"
    world.stand("PALLET_TOWN", 9, 7).stand("PALLET_TOWN", 8, 7)
    assert wide_map(world.state)["rows"][7][9] == ","


def test_a_boulder_is_gone_only_once_it_has_been_missed_for_a_while(kanto):
    world = kanto()
    scenery, empty = world.state.map_tracker.scenery, world.view("SEAFOAM_ISLANDS_1F", 26, 8, npcs=())
    world.show(empty, frames=40)
    assert (26, 7) in scenery.puzzle.boulders
    world.show(empty, frames=40)
    assert (26, 7) not in scenery.puzzle.boulders


def test_somebody_at_the_edge_of_the_view_is_not_in_the_way_once_a_scene_has_taken_him_off(kanto):
    world = kanto().stand("SS_ANNE_2F", 36, 8, npcs=(Npc(0, -4),))
    world.state.map_tracker.scenery.doubt_view(world.here)
    assert world.stand("SS_ANNE_2F", 36, 8, npcs=()).route("SS_ANNE_CAPTAINS_ROOM")


def test_the_wide_map_has_unknown_ground_frontiers_and_exits(kanto):
    drawn = wide_map(kanto().stand("PALLET_TOWN", 5, 6, npcs=(Npc(2, 1),)).state)
    rows = drawn["rows"]
    assert [rows[y][x] for x, y in [(5, 6), (5, 5), (4, 5), (7, 7), (10, 6), (11, 6)]] == list("@D#PF?")
    assert {"x": 13, "y": 5, "map_id": 39, "map": "BLUES_HOUSE"} in drawn["exits"]


def test_with_only_what_was_seen_no_exit_tells_where_it_leads(kanto):
    drawn = wide_map(kanto(seen_only=True).stand("PALLET_TOWN", 5, 6).state)
    assert drawn["exits"] == [{"x": 5, "y": 5}, {"side": "up"}, {"side": "down"}]


@pytest.fixture
def written(tmp_path):
    memory = WorldMemory(tmp_path)
    memory.walked(HERE)
    memory.bumped(HERE.toward("left"))
    memory.warped(HERE.toward("up"), THERE)
    memory.read(HERE.toward("right"), "sign", "かんばん'); DROP TABLE squares")
    memory.save()
    return memory


def edit(folder, statement):
    with closing(sqlite3.connect(folder / "world.sqlite")) as database, database:
        database.execute(statement)


def test_everything_comes_back_after_a_restart(written, tmp_path):
    memory = WorldMemory(tmp_path)
    assert memory.squares(0) == {(5, 6): Known(walked=1), (4, 6): Known(bumped=1)}
    assert memory.warp_from(HERE.toward("up")) == THERE
    assert memory.readings(0) == {(6, 6): ("sign", "かんばん'); DROP TABLE squares")}
    assert not memory.edits


def test_a_kill_in_mid_write_leaves_a_whole_batch(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ENDLESS_WRITER, tmp_path], stdout=subprocess.PIPE) as writer:
        for _ in range(5):
            writer.stdout.readline()
        writer.send_signal(signal.SIGKILL)
    memory = WorldMemory(tmp_path)
    (batches,) = {known.battles for known in memory.squares(0).values()}
    assert (len(memory.squares(0)), batches >= 5, memory.edits) == (200, True, [])


@pytest.mark.parametrize("statement", ["UPDATE squares SET passable = 1 WHERE bumped", "DELETE FROM warps"])
def test_an_edit_from_outside_is_reported_and_not_believed(written, tmp_path, statement):
    edit(tmp_path, statement)
    memory = WorldMemory(tmp_path)
    assert len(memory.edits) == 1
    assert memory.known(HERE) == Known(walked=1)
    assert not any(known.passable for known in memory.squares(0).values())


def test_a_file_that_is_no_database_is_set_aside(tmp_path):
    (tmp_path / "world.sqlite").write_bytes(b"junk" * 100)
    assert "cannot be read" in WorldMemory(tmp_path).edits[0]
    assert (tmp_path / "world.edited.sqlite").read_bytes() == b"junk" * 100


def test_a_newer_version_is_refused_and_left_alone(written, tmp_path):
    edit(tmp_path, "PRAGMA user_version = 2")
    before = (tmp_path / "world.sqlite").read_bytes()
    with pytest.raises(BadInput, match="version 2"):
        WorldMemory(tmp_path)
    assert (tmp_path / "world.sqlite").read_bytes() == before


def reopened(folder):
    """The memory as the next server finds it, and what that tells the agent."""
    notices = Notices()
    return WorldMemory(folder, notices), notices.for_agent(keep=False)


def spoil(name, change):
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


DAMAGES = {
    "a lost last page": spoil("world.sqlite", lambda data: data[:-4096]),
    "a zeroed last page": spoil("world.sqlite", lambda data: data[:-4096] + bytes(4096)),
    "half a file": spoil("world.sqlite", lambda data: data[: len(data) // 2 + 7]),
    "a zeroed header": spoil("world.sqlite", lambda data: bytes(100) + data[100:]),
    "an empty file": spoil("world.sqlite", lambda data: b""),
    "a flipped bit": spoil("world.sqlite", lambda data: data.replace(b"sign", b"sigo")),
    "a lost key": lambda folder: (folder / "world.key").unlink(),
    "a key cut short": spoil("world.key", lambda data: data[:5]),
}


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_damage_is_mended_from_the_last_good_copy_and_told_as_damage_once(written, tmp_path, damage):
    damage(tmp_path)
    memory, (told,) = reopened(tmp_path)
    assert (memory.squares(0), memory.readings(0), memory.edits) == (written.squares(0), written.readings(0), [])
    assert "was damaged" in told
    memory, told = reopened(tmp_path)
    assert (memory.squares(0), told) == (written.squares(0), [])


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_damage_while_the_server_runs_loses_nothing(written, tmp_path, damage):
    damage(tmp_path)
    written.walked(HERE.toward("down"))
    written.close()
    assert (reopened(tmp_path)[0].squares(0), written.edits) == (written.squares(0), [])


def test_a_folder_that_is_removed_while_the_server_runs_is_written_again(written, tmp_path):
    shutil.rmtree(tmp_path)
    written.save()
    assert reopened(tmp_path)[0].squares(0) == written.squares(0)


def test_with_both_keys_lost_nothing_is_believed_and_the_agent_is_told(written, tmp_path):
    for key in tmp_path.glob("*.key"):
        key.unlink()
    memory, (told,) = reopened(tmp_path)
    assert (memory.squares(0), memory.edits) == ({}, [])
    assert "key was lost" in told


def test_a_change_of_permissions_is_no_edit(written, tmp_path):
    for path in (tmp_path, *tmp_path.iterdir()):
        path.chmod(0o700)
    written.save()
    assert not written.edits
    assert not list(tmp_path.glob("world.[ed]*"))


def test_a_file_that_cannot_be_opened_is_left_alone_logged_once_and_taken_in_later(written, tmp_path, caplog):
    with closing(sqlite3.connect(tmp_path / "world.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        memory = WorldMemory(tmp_path)
        memory.walked(HERE.toward("down"))
        memory.save()
    assert (len(caplog.records), len(memory.squares(0))) == (1, 1)
    memory.save()
    again, told = reopened(tmp_path)
    assert memory.squares(0) == again.squares(0) == written.squares(0) | {(5, 7): Known(walked=1)}
    assert told == []


@pytest.mark.parametrize(("card", "filed"), [(None, {(0, 5): ("person", "Keep your place?")}), (Card("KIM"), {})])
def test_a_save_prompt_is_not_the_clerks_words_even_if_the_start_menu_was_missed(kanto, card, filed):
    world = kanto().stand("PEWTER_MART", 2, 5, player=Player(2, 5, "left"), npcs=(Npc(-2, 0),))
    world.state.map_tracker.on_press(frozenset([Button.A]))
    world.show(
        Observation("dialogue", dialogue="Keep your place?", dialogue_lines=("Keep your place?", ""), card=card), 40
    )
    world.state.take_heard()
    assert world.memory.readings(world.here.map_id) == filed
