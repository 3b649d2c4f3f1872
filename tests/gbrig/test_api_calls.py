import pytest

from gbrig.api import GbrigError, open_rig


def test_a_call_gives_the_same_plain_data_as_over_mcp_and_refuses_in_the_same_words(tmp_path):
    with open_rig(speed=0, state_dir=tmp_path, replies="brief") as rig:
        assert rig.call("get_screenshot") == {"scene": "title"}
        assert rig.call("do_action", action="TEXT")["menu"]["options"] == ["NEW GAME", "OPTION"]
        assert type(rig.call("get_game_state")["screen"]) is str
        assert rig.call("ask_human", question="Anybody?")["cause"] == "no_answer"
        for tool, arguments, words in [
            ("press_button", {"buton": "a"}, "press_button takes button"),
            ("dance", {}, "dance"),
            ("load_profile", {"name": "none"}, "There is no profile"),
        ]:
            with pytest.raises(GbrigError, match=words):
                rig.call(tool, **arguments)
