import re
from pathlib import Path

import pytest

from gbrig import api
from gbrig.api import GbrigError, open_rig

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_pages_example_prints_what_the_page_says(capsys):
    example, printed = re.findall(r"```(?:python|text)\n(.*?)```", PAGE, re.S)
    exec(example, {})
    assert capsys.readouterr().out == printed


def test_the_page_lists_every_public_name():
    methods = [f"Rig.{name}" for name in vars(api.Rig) if name[0] != "_"]
    assert [name for name in [*api.__all__, *methods] if f"`{name}" not in PAGE] == []


def test_mistakes_are_raised_as_they_are_and_the_state_folder_is_given_back(tmp_path):
    with pytest.raises(GbrigError, match="did you mean 'speed'"), open_rig(sped=0):
        pass
    with pytest.raises(GbrigError, match="buttons"), open_rig(speed=0, state_dir=tmp_path) as rig:
        rig.press("turbo")
    with open_rig(speed=0, state_dir=tmp_path, policy={"read_only": True}) as rig:
        with pytest.raises(GbrigError, match="Unknown tool"):
            rig.press("a")
        assert rig.observe().scene == "title"
