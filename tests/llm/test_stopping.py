"""However `gbrig play` stops, it saves the game, or says that it could not and fails."""

import errno
import os
import signal
import time

import pytest

from gbrig.api import open_rig
from study.llm import history, progress
from tests.llm.mock_api import Answer, in_turn, mock_api
from tests.llm.scripted import errand, practice_player

START = Answer(calls=[("press_button", {"button": "start"})])


def after_the_first_errand(*steps):
    """A script that wins the first pal, and then takes these steps: answers, or functions that give one."""
    remaining = iter(steps)

    def script(request):
        if errand(request) < 1 or ('"overworld"' not in "".join(request.texts[-2:]) and not script.began):
            return practice_player(request)
        script.began = True
        step = next(remaining, Answer("That is all."))
        return step() if callable(step) else step

    script.began = False
    return script


def ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.5)


def can_continue(tmp_path):
    with open_rig(state_dir=tmp_path / "state", speed=0, perception="ram") as rig:
        return "CONTINUE" in rig.call("do_action", action="text")["menu"]["options"]


def test_ctrl_c_with_a_menu_open_closes_it_and_saves(play_command, tmp_path):
    with mock_api(after_the_first_errand(START, ctrl_c)) as api:
        result = play_command(api)
    assert '"start_menu"' in api.requests[-1].texts[-1]
    assert (result.exit_code, can_continue(tmp_path)) == (0, True), result.output


def test_ctrl_c_in_a_battle_says_that_play_is_lost_and_fails(play_command):
    def script(request):
        if '"battle"' in request.texts[-1]:
            return ctrl_c()
        answer = practice_player(request)
        return Answer(
            answer.text,
            [(tool, given | {"on_battle": "stop"} if "on_battle" in given else given) for tool, given in answer.calls],
        )

    with mock_api(script) as api:
        result = play_command(api)
    assert result.exit_code == 1
    assert "Not saved: This cannot be done in a battle." in result.output


def test_ctrl_c_before_the_game_has_begun_loses_nothing(play_command):
    with mock_api(lambda request: ctrl_c() if len(request.turns) > 2 else practice_player(request)) as api:
        result = play_command(api)
    assert (result.exit_code, "Not saved" in result.output) == (0, False)


def test_ctrl_c_fails_where_gbrig_cannot_save(play_command):
    with mock_api(lambda request: ctrl_c() if len(request.turns) > 2 else START) as api:
        result = play_command(api, "--perception", "screenshot")
    assert (result.exit_code, "only what the model saved itself" in result.output) == (1, True)


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_stops_the_spending_and_the_game_is_saved(play_command, tmp_path, monkeypatch):
    def fill_the_disk():
        monkeypatch.setattr(history, "write_atomically", no_space)
        monkeypatch.setattr(progress.Console, "print", no_space)
        fill_the_disk.requests = len(api.requests)
        return START

    with mock_api(after_the_first_errand(fill_the_disk, START)) as api:
        result = play_command(api)
    assert (result.exit_code, len(api.requests)) == (1, fill_the_disk.requests)
    assert "No space left on device" in result.output
    assert can_continue(tmp_path)


def test_a_bug_in_the_loop_does_not_cost_the_game(play_command, tmp_path, monkeypatch):
    def break_the_loop():
        monkeypatch.setattr(progress.RunProgress, "says", lambda *_: 1 / 0)
        return Answer("Hello.")

    with mock_api(after_the_first_errand(break_the_loop)) as api, pytest.raises(ZeroDivisionError):
        play_command(api)
    assert can_continue(tmp_path)


@pytest.mark.parametrize(("ending", "advice"), [("cut off", "Raise answer_tokens"), ("malformed", "MALFORMED_FUNC")])
def test_answers_that_stay_defective_are_a_failure_and_not_the_models_choice(play_command, ending, advice):
    with mock_api(in_turn(*[Answer(thinking="So", ending=ending)] * 20)) as api:
        result = play_command(api, provider="google")
    assert (result.exit_code, len(api.requests)) == (1, 8)
    assert advice in result.output


@pytest.fixture
def owners_save(tmp_path):
    """The battery file of a game that the owner began, and its contents."""
    file = tmp_path / "owners.sav"
    with open_rig(save=file, state_dir=tmp_path / "state", speed=0, perception="ram") as rig:
        rig.call("do_action", action="text")
        rig.call("choose", option="NEW GAME")
        rig.call("do_action", action="text")
        assert rig.call("save_game")["outcome"] == "done"
    return file, file.read_bytes()


def new_game_and_then(answer):
    text = Answer(calls=[("do_action", {"action": "text"})])
    step = Answer(calls=[("do_action", {"action": "walk", "direction": "down"})])
    return in_turn(text, Answer(calls=[("choose", {"option": "NEW GAME"})]), text, step, *[answer] * 12)


@pytest.mark.parametrize(
    ("save_every", "call", "requests"), [(4, ("wait", {"seconds": 0}), 4), (0, ("save_game", {"overwrite": True}), 9)]
)
def test_a_new_game_is_not_saved_over_the_owners_and_no_more_is_spent_on_it(
    play_command, owners_save, save_every, call, requests
):
    file, before = owners_save
    with mock_api(new_game_and_then(Answer(calls=[call]))) as api:
        result = play_command(api, "--save", str(file), settings=f"save_every = {save_every}")
    assert (result.exit_code, len(api.requests), file.read_bytes() == before) == (1, requests, True), result.output
    assert "--save-over" in result.output


def test_the_owner_can_let_a_new_game_be_saved_over_theirs(play_command, owners_save):
    file, before = owners_save
    with mock_api(new_game_and_then(Answer("Done."))) as api:
        result = play_command(api, "--save", str(file), "--save-over")
    assert (result.exit_code, file.read_bytes() == before) == (0, False), result.output
