import pytest

from pokemon.vision.battle_opening import BattleOpening
from pokemon.vision.trail import MAX_WIPE_FRAMES, Trail

MAP = 110
FLASH = [darkness for darkness in (150, 175, 190, 175, 150, MAP, 75, 50, 40, 50, 75, MAP) for _ in range(2)]


def watch(darknesses, pace, trail):
    """Return the frames that are taken for an opening. The map is unreadable throughout."""
    opening, showing = BattleOpening(), []
    for frame in range(0, len(darknesses), pace):
        trail.free_frames += pace * (not showing)
        showing += [frame] * opening.is_showing(trail, frame, darknesses[frame])
    return showing


@pytest.mark.parametrize("pace", range(1, 8))
def test_an_opening_is_known_from_its_second_flash_and_leaves_no_time_for_a_step(pace):
    trail = Trail()
    showing = watch(FLASH * 3 + [MAP] * 400, pace, trail)
    assert len(FLASH) < showing[0] < 2 * len(FLASH)
    assert showing[-1] - showing[0] <= MAX_WIPE_FRAMES
    assert trail.free_frames < 16


def test_an_unseen_walk_before_an_opening_is_still_counted():
    trail = Trail()
    assert watch([MAP] * 28 + FLASH * 3, 4, trail)
    assert trail.free_frames >= 16


@pytest.mark.parametrize("darknesses", [([MAP] * 28 + [30] * 4) * 6, [*range(200, 0, -8), *range(0, 200, 8)]])
def test_poison_on_a_bicycle_and_a_door_are_no_opening(darknesses):
    assert not watch(darknesses, 4, Trail())
