import ast
import json
from pathlib import Path
from typing import get_args

import pytest

from autopilot.assist import LEVELS
from autopilot.disclosure import (
    BUTTON_CAUSES,
    CALL_REASONS,
    FACT_REASONS,
    REFUSED,
    RIG_CAUSES,
    Disclosure,
    Neutral,
    Observed,
)
from autopilot.result import Cause, Result
from common.errors import BadInput
from gbrig.api import open_rig
from gbrig.games import offered_tools
from gbrig.records import open_record
from tests.assist.test_every_level import higher_things

SECRET = "Push the boulder onto 1,16 with navigate_smart."
LIMITED = [Disclosure("buttons"), Disclosure("basic"), *(Disclosure(level, pictures_only=True) for level in LEVELS)]


@pytest.mark.parametrize("disclosure", LIMITED, ids=str)
def test_no_reason_of_the_game_passes_unless_it_is_marked(disclosure):
    for cause in set(get_args(Cause)) - set(RIG_CAUSES):
        for of_skill in (True,) if cause in BUTTON_CAUSES else (True, False):
            told = disclosure.result(Result("blocked", SECRET, cause=cause), of_skill=of_skill)
            assert told.cause in (cause, "withheld")
            assert told.reason not in (None, SECRET)
    assert disclosure.refusal(BadInput(SECRET), of_skill=True) == REFUSED
    assert disclosure.refusal(BadInput(Neutral("Give x.") + SECRET), of_skill=True) == REFUSED
    assert disclosure.refusal(BadInput(Neutral("Give x.")), of_skill=True) == "Give x."
    seen = disclosure.refusal(BadInput(Observed("PIP has fainted.")), of_skill=True)
    assert seen == (REFUSED if disclosure.pictures_only else "PIP has fainted.")
    assert SECRET not in str(disclosure.remarks({"advice": SECRET, "stuck_warning": SECRET, "new": SECRET}))


def test_no_words_that_are_marked_or_listed_name_a_tool_above_basic(lock_step):
    basic, root = offered_tools(lock_step(assist="basic")), Path(__file__).parents[2]
    sources = (
        file.read_text(encoding="utf-8") for top in ("autopilot", "pokemon") for file in root.glob(f"{top}/**/*.py")
    )
    calls = (
        node
        for text in sources
        if "disclosure" in text
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call)
    )
    marked = [ast.unparse(call) for call in calls if ast.unparse(call.func) in ("Observed", "Neutral")]
    assert len(marked) > 20
    words = " ".join([*marked, *CALL_REASONS.values(), *FACT_REASONS.values()])
    assert higher_things(words, basic.keys() | basic.no_pack.keys(), "basic") == []


def test_the_operators_reason_reaches_every_agent():
    paused = Result("interrupted", "A person has paused play.", cause="restrained")
    assert {disclosure.result(paused, of_skill=True).reason for disclosure in LIMITED} == {paused.reason}


@pytest.mark.parametrize(
    ("perception", "assist", "before"), [("ram", "basic", "full"), ("screenshot", "full", "buttons")]
)
def test_a_record_names_its_level_and_an_older_one_has_the_level_of_its_day(tmp_path, perception, assist, before):
    with open_rig(speed=0, perception=perception, assist=assist, record=tmp_path) as rig:
        rig.wait(0)
    about = json.loads((tmp_path / "record.json").read_text())
    assert (about["assist"], about["model"]) == (assist, "dmg")
    for level in (assist, before):
        run = open_record(tmp_path)
        run.close()
        assert run.assist == level
        (tmp_path / "record.json").write_text(json.dumps({key: about[key] for key in about.keys() - {"assist"}}))
