import json
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from common.errors import BadInput
from gbrig.gym import ACTIONS, SCENES
from gen1.rom.practice import SHIPPED_ROM
from tests.fake_pi import FakePi, Rig, missing_tool

ENV = "gbrig.gym:gbrig/Task-v0"
WALK_RIGHT = """
version = 1
game = "practice"
instruction = "Take a step to the right."
start.script = [{ tool = "choose", option = "NEW GAME" }]
test = { x = 3 }
fail."You went left" = { x = 1 }
budget = { calls = 1, game_minutes = 0.1 }
"""


@pytest.fixture(scope="module")
def state_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("starts")


@pytest.fixture
def walk(tmp_path):
    (tmp_path / "walk.toml").write_text(WALK_RIGHT)
    return tmp_path / "walk.toml"


def until_the_end(env, button):
    steps = []
    while not steps or not any(steps[-1][2:4]):
        steps.append(env.step(ACTIONS.index(button)))
    return steps


def test_the_default_is_a_task_on_the_practice_cartridge_that_passes_the_checker():
    with gymnasium.make(ENV) as env, warnings.catch_warnings(action="error"):
        check_env(env.unwrapped)
        assert env.reset()[1]["instruction"] == env.unwrapped.task.instruction


@pytest.mark.parametrize("perception", ["vision", "ram"])
def test_with_a_state_it_passes_the_checker_and_tells_the_place(perception, walk, state_dir):
    with gymnasium.make(ENV, task=walk, perception=perception, state_dir=state_dir) as env:
        with warnings.catch_warnings(action="error"):
            check_env(env.unwrapped, skip_render_check=True, skip_close_check=True)
        observation, info = env.reset(seed=1)
        assert SCENES[observation["scene"]] == "overworld"
        assert json.loads(info["state"])["map"] == "COTTAGE"
        assert list(observation["place"][1:]) == [2, 4]
        assert list(env.step(ACTIONS.index("down"))[0]["place"][1:]) == [2, 5]


@pytest.mark.parametrize("options", [{}, {"perception": "vision"}, {"hal": "bench", "rig": "native", "lag_ms": 100}])
def test_the_referee_ends_an_episode_in_each_way(options, walk, state_dir):
    with gymnasium.make(ENV, task=walk, state_dir=state_dir, **options) as env:
        for button, expected in [
            ("right", (1, True, False, "goal")),
            ("left", (0, True, False, "failed")),
            (None, (0, False, True, "out_of_game_time")),
        ]:
            env.reset(seed=0)
            *before, (_, reward, terminated, truncated, info) = until_the_end(env, button)
            assert (reward, terminated, truncated, info["ending"]) == expected
            assert not any(step[1] for step in before)
        assert len(before) == 14  # the budget of one call does not apply
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)


def test_a_seed_gives_the_same_episode_after_any_other_and_plays_no_start_again(state_dir, monkeypatch):
    actions = np.random.default_rng(0).integers(len(ACTIONS), size=40)

    def episode(env, seed):
        return [env.reset(seed=seed)[0], *(env.step(action)[0] for action in actions)]

    with gymnasium.make(ENV, task="practice/quiet-grass", state_dir=state_dir) as env:
        first = episode(env, 5)
        monkeypatch.setattr("gbrig.runners.task_starts.play_start", None)
        episode(env, 6)
        assert np.array_equal(first, episode(env, 5))
        assert len({picture.tobytes() for picture in first}) > 5


def test_pictures_alone_tell_nothing_else(walk, state_dir):
    with gymnasium.make(ENV, task=walk, state_dir=state_dir) as env:
        assert set(env.reset()[1]) == {"instruction"}
        picture, *_, info = env.step(0)
        assert (picture.shape, info) == ((144, 160, 3), {})


def test_it_runs_in_processes_that_share_one_start(walk, tmp_path):
    options = {"task": walk, "perception": "vision", "state_dir": tmp_path / "state"}
    envs = gymnasium.make_vec(ENV, 2, "async", {"context": "spawn"}, **options)
    try:
        envs.reset(seed=3)
        observation, rewards, terminated, *_ = envs.step([ACTIONS.index("right"), ACTIONS.index("down")])
        assert (list(rewards), list(terminated)) == ([1, 0], [True, False])
        assert list(observation["place"][1][1:]) == [2, 5]
    finally:
        envs.close()
    assert len([start for start in (tmp_path / "state/starts").iterdir() if start.is_dir()]) == 1


@pytest.mark.parametrize("options", [{"press_frames": 30}, {"task": "practice/nothing"}, {"perception": "x-ray"}])
def test_a_bad_argument_is_refused_when_it_is_made(options):
    with pytest.raises(BadInput):
        gymnasium.make(ENV, **options)


def test_a_script_that_never_closes_it_ends_quietly(state_dir):
    script = f"import gymnasium; env = gymnasium.make({ENV!r}, state_dir={str(state_dir)!r}); env.reset(); env.step(0)"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.skipif(bool(missing_tool()), reason=str(missing_tool()))
def test_it_runs_on_the_drivers_of_a_real_console(walk, tmp_path):
    walk.write_text(WALK_RIGHT.replace("0.1", "1"))
    script = f"""
import gymnasium
with gymnasium.make({ENV!r}, task={str(walk)!r}, hal="pi", state_dir={str(tmp_path)!r}) as env:
    env.reset()
    assert any(env.step(action)[1] for action in [{ACTIONS.index("right")}] + [0] * 10)
"""
    with FakePi(Rig(SHIPPED_ROM)) as pi:
        ended = pi.run([sys.executable, "-c", script], 1, stderr=subprocess.PIPE)
        assert ended.returncode == 0, ended.stderr
        assert (pi.report()["x"], pi.report()["held"]) == (3, [])
