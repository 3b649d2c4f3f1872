from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from pokemon.observation import Npc, Place
from pokemon.terrain import Terrain
from pokemon.vision.annotate import ZOOM, annotate
from pokemon.vision.classify import Classification
from pokemon.vision.people import map_explains_faint_matches
from pokemon.vision.reader import ScreenReader, anchoring
from pokemon.vision.sprites import PLAYER_LEFT, PLAYER_TOP, Likeness, Sprite
from tests.ground import walkable_view
from tests.vision import toy_game as toy
from tests.vision.toy_game import TOWN, paint, screen, with_box
from vision.observation import Player, Stride


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    state_dir = tmp_path_factory.mktemp("state")
    toy.install(state_dir)
    return ScreenReader(state_dir=state_dir)


@pytest.fixture
def read(reader):
    return lambda shades, **more: reader.read(screen(shades, **more))


def place(seen):
    return seen.map_id, seen.player.x, seen.player.y


@pytest.mark.parametrize("facing", ["up", "down", "left", "right"])
def test_a_unique_view_gives_the_game_the_square_and_the_ground(read, facing):
    seen = read(paint(TOWN, 12, 9, facing))
    assert (seen.scene, seen.game, seen.map, seen.player) == ("overworld", "toy", "TOWN", Player(12, 9, facing))
    assert seen.walkable == walkable_view(Terrain(toy.FACTS, TOWN), 12, 9)
    assert (seen.npcs, any(seen.text)) == ((), False)


@pytest.mark.parametrize("facing", ["up", "down", "left", "right"])
@pytest.mark.parametrize("pixels", range(2, 16, 2))
def test_in_mid_step_the_square_is_the_one_being_left(read, facing, pixels):
    assert read(paint(TOWN, 12, 9, facing, pixels)).player == Player(12, 9, facing, stride=Stride(facing, pixels))


@pytest.mark.parametrize("role", ["bicycle", "surf"])
def test_riding_is_read_from_the_sprite(read, role):
    assert read(paint(TOWN, 12, 9, role=role)).player.riding == role


def test_twin_rooms_give_only_what_they_share(read):
    seen = read(paint(toy.LEFT_HOUSE, 3, 4))
    assert place(seen) == (None, 3, 4)
    assert seen.places == tuple(Place(room, 3, 4) for room in (toy.LEFT_HOUSE, toy.RIGHT_HOUSE, toy.SHOP))
    assert seen.walkable == walkable_view(Terrain(toy.FACTS, toy.SHOP), 3, 4)


def test_people_balls_and_boulders_are_told_apart_even_at_the_edge_and_in_mid_step(read):
    others = [
        ("person", "left", -64, -64),
        ("ball", "down", 16, 0),
        ("boulder", "down", 80, 64),
        ("person", "up", -32, 21),
    ]
    assert read(paint(TOWN, 12, 9, others=others)).npcs == (
        Npc(-4, -4, "person", "left"),
        Npc(-2, 1, "person", "up"),
        Npc(1, 0, "ball"),
        Npc(5, 4, "boulder"),
    )


def test_tall_grass_over_the_feet_hides_nobody(read):
    shades = paint(TOWN, 12, 9, "left", others=[("person", "up", 32, 0)])
    shades[68:76, 64:112] = paint(TOWN, 9, 9)[68:76, 112:160]  # the bare ground
    seen = read(shades)
    assert (seen.player.facing, seen.npcs) == ("left", (Npc(2, 0, "person", "up"),))


@pytest.mark.parametrize("block", [toy.TREE, toy.STUMP])
def test_a_tree_is_a_wall_until_it_is_cut(read, block):
    swapped = {toy.TREE_BLOCK: block}
    assert read(paint(TOWN, 10, 8, swapped=swapped)).walkable == walkable_view(Terrain(toy.FACTS, TOWN, swapped), 10, 8)


@pytest.mark.parametrize("block", [0, 1])
def test_the_screen_outranks_the_pack_on_a_change_that_it_does_not_list(read, block):
    swapped = {(7, 5): block}
    seen = read(paint(TOWN, 12, 9, swapped=swapped))
    assert (place(seen), seen.walkable) == ((TOWN, 12, 9), walkable_view(Terrain(toy.FACTS, TOWN, swapped), 12, 9))


def test_a_blurred_tile_does_not_outrank_the_pack(read):
    shades = paint(TOWN, 12, 9, swapped={(7, 5): 1})
    assert "?" not in "".join(read(shades).walkable)
    assert "?" in "".join(read(shades, doubt=np.full_like(shades, 255), runner_up=shades).walkable)


def test_a_blurred_tile_does_not_tell_whether_a_tree_is_cut(read):
    shades = paint(TOWN, 10, 8, swapped={toy.TREE_BLOCK: 0})
    assert "?" in "".join(read(shades, doubt=np.full_like(shades, 255), runner_up=shades).walkable)


def test_every_frame_of_an_animated_tile_reads_alike(read):
    assert len({read(paint(TOWN, 12, 9, tick=tick)) for tick in range(3)}) == 1


def test_the_order_of_the_middle_shades_does_not_matter(read):
    shades = paint(TOWN, 12, 9, others=[("ball", "down", 16, 0)])
    assert read(np.array([0, 2, 1, 3], np.uint8)[shades]) == read(shades)


def test_a_dark_cave_gives_the_square_and_no_claim_about_people(read):
    seen = read(paint(toy.CAVE, 7, 8, palette=toy.DARK))
    assert (seen.scene, seen.dark, place(seen), seen.npcs) == ("overworld", True, (toy.CAVE, 7, 8), None)
    assert (
        read(with_box(paint(toy.CAVE, 7, 8, palette=toy.DARK), "WHO", "GOES", palette=toy.DARK)).dialogue == "WHO GOES"
    )


def test_the_flash_of_poison_is_still_the_overworld(read):
    assert read(paint(TOWN, 12, 9, palette=toy.POISONED)) == read(paint(TOWN, 12, 9))


@pytest.mark.parametrize(
    "shades",
    [
        paint(TOWN, 12, 9, palette=toy.DARK),
        paint(TOWN, 12, 9, palette=toy.FADING),
        np.maximum(paint(TOWN, 12, 9), 1) - 1,
        np.vstack([paint(TOWN, 12, 9, "left", 2)[:100], paint(TOWN, 12, 9, "left", 4)[100:]]),
        paint(TOWN, 12, 9, "down", 1),
        np.vstack([paint(TOWN, 12, 9)[:24], paint(TOWN, 12, 9, palette=(1, 2, 3, 3))[24:]]),
        paint(TOWN, 12, 9, palette=(0, 0, 1, 2)),
        toy.flat(0),
        toy.flat(3),
        np.where(np.random.default_rng(1).random((144, 160)) < 0.005, 0, 3).astype(np.uint8),
    ],
    ids=["nearly black", "darkening", "paling", "torn", "shaken", "in mid-frame", "flash", "white", "black", "specked"],
)
def test_fades_tears_and_shakes_are_transitions(read, shades):
    seen = read(shades)
    assert (seen.scene, seen.map_id, seen.player) == ("transition", None, None)


@pytest.mark.parametrize("share", [0.02, 0.05, 0.75])
def test_noise_and_starfields_are_unknown(read, reader, share):
    luck = np.random.default_rng(1)
    shades = np.where(luck.random((144, 160)) < share, luck.integers(0, 3, (144, 160)), 3).astype(np.uint8)
    seen = read(shades)
    assert (seen.scene, seen.map_id, any(seen.text)) == ("unknown", None, False)
    assert reader.judge(screen(shades)) < 0.1


@pytest.mark.parametrize("seed", range(5))
def test_another_game_of_plain_boxes_is_unknown(read, seed):
    luck, shades = np.random.default_rng(seed), toy.flat(0)
    for _ in range(12):
        corner, opposite = 8 * luck.integers(0, 18, (2, 2))
        cv2.rectangle(shades, corner, opposite - 1, int(luck.integers(1, 4)), int(luck.integers(1, 3)))
    assert read(shades).scene == "unknown"


def test_the_title_is_known_by_its_tiles(read):
    assert (read(toy.title()).scene, read(toy.title()).game) == ("title", "toy")


def test_a_dialogue_is_placed_by_the_map_around_it(read):
    seen = read(with_box(paint(TOWN, 12, 9), "GOOD", "MORNING"))
    assert (seen.scene, seen.dialogue, place(seen)) == ("dialogue", "GOOD MORNING", (TOWN, 12, 9))


def test_doubtful_pixels_are_tried_the_other_way(read):
    clean = with_box(paint(TOWN, 12, 9), "GOOD", "MORNING")
    shades, doubt = clean.copy(), np.zeros_like(clean)
    for row, column in [(1, 1), (3, 6), (4, 2), (6, 5)]:  # four in every tile
        shades[row::8, column::8], doubt[row::8, column::8] = 3 - clean[row::8, column::8], 200
    shades[:64], doubt[:64] = clean[:64], 0
    assert read(shades).dialogue is None
    assert read(shades, doubt=doubt, runner_up=clean).dialogue == "GOOD MORNING"


def test_scattered_wrong_pixels_are_mended_with_no_warning_of_them(read):
    clean = with_box(paint(TOWN, 12, 9), "GOOD", "MORNING")
    shades = clean.copy()
    for row, column in [(113, 10), (117, 13), (130, 35), (114, 99), (98, 3), (66, 71), (5, 5)]:
        shades[row, column] = 3 if clean[row, column] < 3 else 0
    assert read(shades) == read(clean)


def test_a_glyph_cut_by_a_crop_is_completed(read):
    shades, visible = with_box(paint(TOWN, 12, 9), "GOOD", "MORNING"), np.ones((144, 160), bool)
    shades[-2:], visible[-2:] = 1, False
    assert read(shades, visible=visible).dialogue == "GOOD MORNING"


@pytest.mark.parametrize("shift", [(0, 1), (2, 0), (0, 8), (-16, 0), (3, 3)])
@pytest.mark.parametrize("shades", [paint(TOWN, 12, 9), with_box(paint(TOWN, 12, 9), "HELLO")], ids=["map", "box"])
def test_the_judge_prefers_the_true_window(reader, shades, shift):
    assert reader.judge(screen(shades)) > reader.judge(screen(np.roll(shades, shift, (0, 1)))) + 0.15


def test_an_annotated_picture_tints_the_ground_and_leaves_walls_alone(reader):
    picture = screen(paint(TOWN, 12, 9))
    seen = reader.read(picture)
    drawn = annotate(picture, seen, reader)[3 + 16 * ZOOM // 4 :: 16 * ZOOM, 3 + 16 * ZOOM // 4 :: 16 * ZOOM].astype(
        int
    )
    assert "".join(str(int(green > red)) for _, green, red in drawn[0]) == seen.walkable[0]


def test_a_map_with_no_sprite_drawn_claims_nothing(read):
    shades = paint(TOWN, 12, 9)
    shades[56:80, 64:80] = paint(TOWN, 9, 9)[56:80, 112:128]
    assert read(shades).scene == "transition"


@pytest.mark.parametrize("pixels", [2, 3, 7])
def test_a_box_is_read_though_a_crop_took_its_left_side(read, pixels):
    shades, visible = with_box(paint(TOWN, 12, 9), "GOOD", "MORNING"), np.ones((144, 160), bool)
    shades[:, :pixels], visible[:, :pixels], visible[-pixels:] = 1, False, False
    assert read(shades, visible=visible).dialogue == "GOOD MORNING"


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)])
@pytest.mark.parametrize("pixels", [0, 6])
def test_a_floor_in_the_two_middle_shades_is_placed(read, order, pixels):
    shades = np.array(order, np.uint8)[paint(toy.DOJO, 9, 8, "right", pixels)]
    seen = read(shades, middle_order_known=False)
    assert (place(seen), seen.player.facing, seen.npcs) == ((toy.DOJO, 9, 8), "right", ())


def test_a_bird_in_the_players_place_is_a_transition(read):
    assert read(paint(TOWN, 12, 9, role="person")).scene == "transition"


def test_the_judge_does_not_take_a_bystander_for_the_player(reader):
    assert reader.judge(screen(paint(TOWN, 12, 9, role="person"))) < reader.judge(screen(paint(TOWN, 12, 9))) - 0.25


def test_a_few_kinds_of_tile_do_not_convince_the_judge(reader):
    one_tile = np.tile(paint(TOWN, 12, 9)[:8, :8], (18, 20))
    assert 0 < reader.judge(screen(one_tile)) < 0.2


@pytest.mark.parametrize(("down", "ground", "vouched"), [(0, "1", True), (6, "1", False), (0, "0", False)])
def test_a_faint_match_counts_only_on_a_square_that_someone_can_reach(down, ground, vouched):
    [wanderer] = toy.FACTS.maps[TOWN].objects
    faint = Sprite(PLAYER_LEFT + 16, PLAYER_TOP + down, Likeness("person", "up", False, 1, 0.25))
    view = SimpleNamespace(pack=SimpleNamespace(facts=toy.FACTS), sprites=SimpleNamespace(faint=[faint]))
    fit = SimpleNamespace(view=view, positions=[Place(TOWN, wanderer.x, wanderer.y)])
    assert map_explains_faint_matches(fit, [ground * 10] * 9) == vouched


def test_the_bird_that_stands_in_for_the_player_is_nobody(read):
    shades = paint(TOWN, 12, 9, others=[("person", "left", 8, 0)], role=None)
    seen = read(shades)
    assert (seen.scene, seen.npcs) == ("overworld", ())


@pytest.mark.parametrize(("down", "listed"), [(-48, False), (-32, True)])
def test_a_crop_and_a_head_can_hide_someone_in_the_top_row(read, down, listed):
    shades, visible = paint(TOWN, 12, 9, others=[("person", "up", 16, down)]), np.ones((144, 160), bool)
    shades[:4], visible[:4] = 1, False
    assert (read(shades, visible=visible).npcs is not None) == listed


@pytest.mark.parametrize(("lost", "strength"), [(0, 0.5), (8, 0)])
def test_a_text_box_with_both_sides_cropped_does_not_anchor_the_window(reader, lost, strength):
    shades, visible = with_box(paint(TOWN, 12, 9, role=None), "GOOD", "MORNING"), np.ones((144, 160), bool)
    shades[112:120, 16:24] = np.eye(8) * 3  # with a letter unread there is no speech to go by
    visible[:, :lost] = visible[:, 160 - lost :] = False
    shades[~visible] = 1
    assert anchoring(Classification(screen(shades, visible=visible), reader.library)) == strength


def test_a_text_box_with_neither_its_words_nor_a_map_has_no_scene_and_no_game(read):
    shades = with_box(np.zeros((144, 160), np.uint8), "GOOD", "MORNING")
    assert read(shades).scene != "unknown"
    shades[112:120, 16:24] = shades[8:16, 8:16] = shades[40:48, 40:48] = np.eye(8) * 3
    seen = read(shades)
    assert (seen.scene, seen.game) == ("unknown", None)


def test_stripes_are_nobody_whatever_they_match(reader, monkeypatch):
    shades = paint(TOWN, 12, 9)
    shades[24:48, 96:128] = np.tile([[3], [1], [3]], (8, 32))
    shades[33, 100] = 0
    [view] = Classification(screen(shades), reader.library).views
    search = view.sprites
    monkeypatch.setattr(
        search._index, "identify", lambda patches: [Likeness("person", "up", False, 2, 0.25)] * len(patches)
    )
    assert not [one for one in search.others([(PLAYER_LEFT, PLAYER_TOP)]) if one.top == 28]


def test_a_tile_with_one_straight_edge_is_no_evidence_of_a_place(reader):
    [view] = Classification(screen(paint(TOWN, 12, 9)), reader.library).views
    view.tiling.words[:, 1, 0] = 0xFF
    assert (view.looks[1, 0] >= 0, view.evidence[1, 0], view.evidence.any()) == (True, False, True)
