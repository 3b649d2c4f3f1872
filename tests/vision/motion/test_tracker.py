import numpy as np
import pytest

from common.errors import BadInput
from tests.vision.motion.toy_world import GREYS, SUNSET, Actor, ToyWorld, figure, ground
from vision.motion.area import MAX_OPEN_CHUNKS, is_plain
from vision.motion.tracker import MotionTracker
from vision.motion.view import Box, distance

TOUR = "up", "right", "down", "down", "left", "up"


def restarted(world, **options):
    tracker = MotionTracker()
    tracker.atlas.restore(world.tracker.atlas.take_changes())
    return ToyWorld(tracker=tracker, **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"camera": "fixed"},
        {"lag": 12},
        {"status_rows": 24},
        {"pond": True},
        {"blends": True},
        {"others": [Actor(240, 150, (5, 6), speed=1)]},
    ],
    ids=str,
)
def test_the_player_and_the_camera_are_followed_to_the_pixel(options):
    world = ToyWorld(**options).learn()
    origin = tuple(np.subtract(world.view.camera, world.corner).tolist())
    assert origin[0] % 8 == origin[1] % 8 == 0
    for way in TOUR:
        view = world.walk(way)
        assert view.area == 1
        assert tuple(view.camera - world.corner) == origin
        assert distance(world.offset(), origin) <= 1
        assert len(view.things) == len(world.others)
    assert view.playfield.height == 144 - world.status_rows
    assert view.perspective == "above"


def test_distant_scenery_is_left_out_and_a_fall_shows_a_side_view():
    world = ToyWorld(sky_rows=48, floor=180).learn()
    offset = world.offset()
    for way in ("up", "right", "up", "left", "left"):
        view = world.walk(way)
    assert world.offset() == offset
    assert view.playfield.height == 144 - 48
    assert view.perspective == "side"


@pytest.mark.parametrize("flowers", [[(200, 140), (270, 165), (225, 220), (290, 215)], [(210, 150), (275, 205)]])
def test_a_sparse_view_is_followed(flowers):
    world = ToyWorld().learn()
    sparse = np.zeros_like(world.shades)
    for x, y in flowers:
        sparse[y : y + 6, x : x + 6] = figure(x)[5:11, 5:11]
    world.warp(sparse, 232, 180)
    world.walk("right", 8)
    offset = world.offset()
    for way in TOUR:
        assert (world.walk(way).area, world.offset()) == (2, offset)


def test_a_large_player_in_an_empty_room_is_no_scroll():
    shades = ground(1)
    shades[144:256] = 0
    world = ToyWorld(shades, camera="fixed")
    world.player.size = 24, 56
    offset = world.learn().learn().offset()
    for way in TOUR:
        view = world.walk(way, 16)
        assert (view.area, view.playfield.height) == (1, 144)
        assert distance(world.offset(), offset) <= 2


def test_a_spark_that_outlasts_the_player_is_not_taken_for_it():
    world = ToyWorld(camera="fixed").learn()
    world.player.size = 6, 6
    assert world.walk("right").avatar is None
    world.wait(400)
    world.player.size = 16, 16
    assert world.wait(20).avatar


def test_a_player_who_drops_into_a_room_is_not_left_where_first_seen():
    world = ToyWorld(camera="fixed").learn()
    offset = world.offset()
    world.warp(ground(2), 232, 150)
    world.player.y += 24
    assert (world.wait(20).area, world.offset()) == (2, offset)


def test_a_bystander_who_goes_our_way_does_not_replace_a_player_who_blinks():
    world, bystander = ToyWorld(camera="fixed").learn(), Actor(170, 150, (5,))
    world.others.append(bystander)
    world.wait(10)
    world.player.size = 1, 1
    for way, speed in (("right", 2), ("left", -2), ("right", 2)):
        world.tracker.presses.hold(frozenset([way]), world.now)
        for _ in range(6):
            bystander.x += speed
            assert world.wait(2).avatar is None


def test_a_player_behind_the_text_box_is_not_found_in_a_twin():
    world = ToyWorld(camera="fixed").learn()
    world.walk("down", 56)
    offset = world.offset()
    world.cover, world.text_box = 48, Box(0, 96, 160, 48)
    world.wait(4)
    world.others.append(Actor(180, 148, world.player.seeds))
    assert world.wait(100).avatar is None
    world.cover = world.text_box = None
    world.wait(4)
    assert world.offset() == offset


def test_a_figure_that_appears_in_an_unknown_status_bar_is_no_thing():
    world = ToyWorld(camera="fixed").learn()
    world.others += [Actor(180, 258, (5,), size=(13, 13)), Actor(180, 200, (6,), size=(13, 13))]
    (thing,) = world.wait(60).things
    assert thing.box.y - world.view.camera[1] == 200 - 128


def test_a_map_that_was_entered_at_two_ends_becomes_one_area_for_good():
    world = ToyWorld(ground(4, columns=80)).learn()
    field, offset = world.shades, world.offset()
    world.warp(ground(2), 120, 100)
    assert world.warp(field, 432, 180).area == 3
    far_offset = world.offset()
    assert (world.walk("left", 140).area, world.offset()) == (1, offset)
    assert world.tracker.atlas.joins == [(3, 1, *np.subtract(offset, far_offset))]
    assert world.warp(ground(3), 120, 100).area == 4
    again = restarted(world, shades=field)
    again.player.x = 440
    assert (again.wait(40).area, again.offset(), list(again.tracker.atlas.areas)) == (1, offset, [1, 2, 4])


def test_nothing_is_told_before_a_press_has_been_answered():
    world = ToyWorld(camera="fixed", others=[Actor(200, 150, (5, 6), speed=1)])
    world.wait(200)
    world.tracker.presses.hold(frozenset(["up"]), world.now)  # which this game ignores
    world.wait(100)
    assert not any(view.avatar or view.area for view in world.views)
    assert world.tracker.atlas.take_changes() == {}


def test_a_sprite_that_jumps_is_a_cursor_until_it_has_gone_three_ways():
    world = ToyWorld(camera="fixed")
    world.wait(30)
    assert not any(world.jump(way).avatar for way in ("down", "down", "up", "down", "up", "up"))
    world.jump("left")
    offset = world.offset()
    for way in TOUR:
        assert (world.jump(way).area, world.offset()) == (1, offset)


@pytest.mark.parametrize("way", ["left", "down"])
def test_a_flip_is_told_from_a_scroll_and_stays_in_the_area(way):
    world = ToyWorld(camera="flips", status_rows=16).learn()
    offset = world.offset()
    view = world.walk(way, 120)
    assert view.playfield.height == 144 - 16
    assert {view.movement for view in world.views[10:]} == {"still", "flip"}
    assert (view.area, world.offset()) == (1, offset)
    assert {view.movement for view in ToyWorld().learn().views[10:]} == {"still", "scroll"}


@pytest.mark.parametrize("step_frames", [4, 20])
def test_an_area_is_known_again_after_fades_which_leave_no_trace(step_frames):
    world = ToyWorld().learn()
    town, offset, picture = world.shades, world.offset(), world.tracker.atlas.areas[1].picture()[2]
    assert world.warp(ground(2), 120, 100, step_frames).area == 2
    assert "cut" in {view.movement for view in world.views[-80:]}
    assert world.warp(town, 232, 180, step_frames).area == 1
    assert world.offset() == offset
    assert list(world.tracker.atlas.areas) == [1, 2]
    assert np.mean(world.tracker.atlas.areas[1].picture()[2] != picture) < 0.01


@pytest.mark.parametrize("rows", [48, 144])
def test_a_text_box_or_a_menu_is_no_part_of_the_map(rows):
    world = ToyWorld().learn()
    offset, kinds = world.offset(), world.tracker.atlas.areas[1].tiles()[2]
    world.cover = rows
    view = world.wait(120)
    assert (view.area, view.things) == (1 if rows < 144 else None, ())
    world.cover = None
    assert (world.wait(30).area, world.offset()) == (1, offset)
    assert np.array_equal(world.tracker.atlas.areas[1].tiles()[2], kinds)


def test_a_return_behind_a_large_menu_makes_no_new_area():
    world = ToyWorld().learn()
    offset = world.offset()
    for world.cover in (144, 64, None):
        world.wait(60)
    assert (list(world.tracker.atlas.areas), world.offset()) == ([1], offset)


def test_an_instant_cut_to_a_screen_with_the_same_floor_is_a_new_area():
    world = ToyWorld(camera="fixed").learn()
    kinds = world.tracker.atlas.areas[1].tiles()[2]
    world.shades, world.player.x = ground(2), 168
    assert world.walk("right", 48).area == 2
    assert np.array_equal(world.tracker.atlas.areas[1].tiles()[2], kinds)


def test_a_status_bar_does_not_make_two_rooms_one_and_stays_out_of_the_second():
    world = ToyWorld(camera="fixed", status_rows=16).learn()
    unlike = np.tile(np.random.default_rng(5).integers(0, 4, (16, 16), np.uint8), (20, 24))
    world.warp(unlike, 232, 180)
    assert world.walk("left").area == 2
    world.camera = "follows"
    world.walk("right")
    world.camera = "fixed"
    assert world.warp(ground(3), 232, 180).playfield.height == 144 - 16


def test_a_new_palette_changes_no_place_and_no_patterned_kind():
    world = ToyWorld().learn()
    offset, area = world.offset(), world.tracker.atlas.areas[1]
    kinds, world.palette = area.tiles()[2], SUNSET
    world.wait(40)
    view = world.walk("left")
    assert (view.area, world.offset(), view.things) == (1, offset, ())
    assert all(is_plain(kind) for kind in kinds[area.tiles()[2] != kinds].tolist())


def test_the_stitched_picture_is_the_map_without_the_player():
    world = ToyWorld().learn()
    for way in TOUR:
        world.walk(way)
    left, top, picture, seen = world.tracker.atlas.areas[1].picture()
    x, y = np.subtract((left, top), np.subtract(world.view.camera, world.corner))
    assert seen.sum() > 1.5 * 160 * 144
    assert np.array_equal(picture[seen], GREYS[world.shades[y:, x:][: len(seen), : seen.shape[1]]][seen])


def test_an_animated_tile_has_one_kind():
    world = ToyWorld(pond=True).learn()
    column, row = (np.subtract(world.view.camera, world.corner) + np.array([176, 136])) // 8
    area = world.tracker.atlas.areas[1]
    assert len({area.kind_at(column + x, row + y) for x in range(5) for y in range(3)} - {0}) == 1
    assert world.wait(60).things == ()


def test_a_restart_keeps_the_area_its_origin_the_player_and_the_kinds_of_thing():
    def others():
        return [Actor(200, 150, (5, 6), speed=1), Actor(260, 210, (9, 10), speed=1)]

    world = ToyWorld(others=others()).learn()
    seen = {tuple(thing.kind for thing in view.things) for view in world.views[-30:]}
    ((upper, lower),) = seen
    assert upper != lower
    again = restarted(world, others=others())
    again.palette = SUNSET
    view = again.wait(90)
    assert (view.area, again.offset()) == (1, world.offset())
    assert [thing.kind for thing in view.things] == [upper, lower]


def test_a_person_who_never_moves_is_a_thing():
    shades = ground(1)
    shades[136:184, 168:232] = np.tile(shades[:8, :8] * 0 + np.eye(8, dtype=np.uint8), (6, 8))
    world = ToyWorld(shades, others=[Actor(192, 148, (5,))]).learn()
    (thing,) = world.view.things
    assert distance(thing.box.centre, np.add((200, 156), world.offset())) <= 1


def test_rooms_that_look_alike_are_told_apart_by_their_doors():
    world, room = ToyWorld().learn(), ground(2)
    town, visits = world.shades, []
    for way in (None, "left", "right", "left"):
        if way:
            world.walk(way, 64)
        door = world.player.x, world.player.y
        visits.append(world.warp(room, 120, 100).area)
        assert world.warp(town, *door).area == 1
    assert visits == [2, 3, 2, 3]


def test_rooms_that_look_alike_become_one_if_they_have_the_same_way_out():
    world, room = ToyWorld().learn(), ground(2)
    town, door = world.shades, (world.player.x, world.player.y)
    world.warp(room, 120, 100)
    world.warp(town, *door)
    world.walk("left", 64)
    assert world.warp(room, 120, 100).area == 3
    world.warp(town, *door)
    world.warp(room, 120, 100)
    assert (world.wait(80).area, list(world.tracker.atlas.areas)) == (2, [1, 2])


def test_a_few_wrong_pixels_lose_nothing():
    world, luck = ToyWorld(), np.random.default_rng(3)
    look = world.tracker.look
    world.tracker.look = lambda picture, now, _: look(
        np.where(luck.random((144, 160, 1)) < 0.002, GREYS[2], picture), now
    )
    offset = world.learn().offset()
    for way in TOUR:
        assert world.walk(way).area == 1
        assert distance(world.offset(), offset) <= 2


def test_a_long_map_is_stitched_whole_though_few_chunks_stay_open():
    world = ToyWorld(ground(4, columns=200)).learn()
    offset = world.offset()
    world.tracker.presses.hold(frozenset(["right"]), world.now)
    world.wait(400, (3, 0))
    assert len(world.tracker.atlas.areas[1].kinds) > MAX_OPEN_CHUNKS
    assert (world.warp(world.shades, 232, 180).area, world.offset()) == (1, offset)


def test_a_map_from_a_newer_release_is_refused():
    rows = ToyWorld().learn().tracker.atlas.take_changes()
    with pytest.raises(BadInput, match="newer"):
        MotionTracker().atlas.restore(rows | {(0, 0, 0): b"\x63"})
