"""gbrig scout, on the practice cartridge."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from gbrig.assembly import claim_state_folder, open_game
from gbrig.cli import main
from pokemon.observation import Place
from pokemon.packs import load_facts, user_folder, write_facts
from pokemon.scouting.base import Base
from pokemon.scouting.dispatch import Dispatch, Patch
from pokemon.scouting.scout import Scout
from pokemon.world.chart import chart
from pokemon.world.memory import WorldMemory

FACTS = load_facts("practice")
COTTAGE, LIGHTHOUSE, LAMP_ROOM = 2, 3, 4


@pytest.fixture
def scout(tmp_path):
    return lambda *flags: CliRunner().invoke(main, ["scout", "--state-dir", str(tmp_path), *flags])


def test_two_scouts_share_all_the_ground_and_add_only_what_they_walked(scout, tmp_path):
    report = json.loads(scout("--scouts", "2", "--json").stdout)
    assert report["contradictions"] == []
    assert {each["ending"] for each in report["scouts"]} == {"nothing left within reach"}
    memory = WorldMemory(next((tmp_path / "playthroughs").iterdir()))
    squares = {Place(map_id, *at): known for map_id in FACTS.maps for at, known in memory.squares(map_id).items()}
    assert sum(known.walked for known in squares.values()) == report["squares"] > 300
    for spot, known in squares.items():
        there = chart(FACTS, spot.map_id)
        is_ground = there.tile(*spot.square) in there.ground or there.is_ledge(spot.square)
        assert (known.walked, known.bumped) == (is_ground, not is_ground)
    assert memory.warp_from(Place(LIGHTHOUSE, 5, 1)) == Place(LAMP_ROOM, 5, 1)
    assert not memory.edits
    assert "0 squares, 0 walls" in scout("--scouts", "1", "--map", "cottage").stdout


def test_a_pack_that_is_wrong_is_reported_square_by_square(scout, tmp_path):
    cottage, indoors = FACTS.maps[COTTAGE], FACTS.tilesets[FACTS.maps[COTTAGE].tileset]
    table, rug = (chart(FACTS, COTTAGE).tile(*at) for at in ((4, 3), (1, 4)))
    tilesets = FACTS.tilesets | {indoors.id: replace(indoors, walkable=(*set(indoors.walkable) - {rug}, table))}
    maps = FACTS.maps | {COTTAGE: replace(cottage, warps=tuple(replace(warp, to_map=1) for warp in cottage.warps))}
    user_folder("practice", tmp_path).mkdir(parents=True)
    write_facts(replace(FACTS, tilesets=tilesets, maps=maps), user_folder("practice", tmp_path))
    found = json.loads(scout("--scouts", "1", "--map", "2", "--json").stdout)["contradictions"]
    where = {kind: {(one[end]["x"], one[end]["y"]) for one in found if one["kind"] == kind}
             for kind, end in (("open", "actual"), ("shut", "expected"), ("elsewhere", "actual"))}  # fmt: skip
    assert where == {"open": {(1, 4), (2, 4), (1, 5), (2, 5)}, "shut": {(4, 3), (4, 4)}, "elsewhere": {(3, 5)}}


def test_a_patch_has_one_scout_until_it_moves_on(tmp_path):
    base, patch = Base(FACTS, WorldMemory(tmp_path), 2), Patch(0, 0, 0)
    assert patch not in base.hear(0, Dispatch(patch=patch)).taken
    assert patch in base.hear(1, Dispatch(patch=patch)).taken
    assert patch not in base.hear(0, Dispatch(patch=patch)).taken
    base.hear(0, Dispatch(patch=patch, ending="crashed"))
    assert patch not in base.hear(1, Dispatch()).taken


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--map", "atlantis"], "No map is called 'atlantis'"),
        (["--save", "absent.sav"], "no save at"),
        (["--perception", "screenshot"], "perception ram or vision"),
        (["--overlay", "port"], "[HOST:]PORT"),
        (["--scouts", "99"], "1<=x<=16"),
    ],
)
def test_bad_input_is_refused(scout, flags, cause):
    result = scout(*flags)
    assert result.exit_code and cause in result.stderr


def test_scouts_do_not_write_beside_a_running_server(scout, tmp_path):
    with claim_state_folder(tmp_path):
        assert "Another gbrig" in scout().stderr


def test_a_scout_waits_for_the_only_patch_instead_of_quitting(lock_step, tmp_path):
    base, patch, waits = Base(FACTS, WorldMemory(tmp_path), 2), Patch(COTTAGE, 0, 0), []
    base.hear(1, Dispatch(patch=patch))

    def exchange(news):
        if news.waiting:
            waits.append(base.scouts[0].squares)
            base.hear(1, Dispatch(ending="out of time"))
        return base.hear(0, news)

    with open_game(lock_step(perception="ram")) as game:
        Scout(game.session, {COTTAGE}, exchange).run(100_000)
    assert base.scouts[0].ending == "nothing left within reach"
    assert base.scouts[0].squares > waits[0] + 20
