import ast
import re
from pathlib import Path
from typing import get_args

from autopilot.result import Cause

ROOT = Path(__file__).parents[2]


def failures():
    """Each place where the source makes a result that is not done."""
    for file in [*ROOT.glob("autopilot/**/*.py"), *ROOT.glob("mcp_server/**/*.py"), *ROOT.glob("pokemon/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Stop", "Result") and node.args:
                yield file, node, len(node.args) > 2 or "cause" in [keyword.arg for keyword in node.keywords]
            elif isinstance(node, ast.Dict):
                keys = [key.value for key in node.keys if isinstance(key, ast.Constant)]
                if "outcome" in keys and "reason" in keys and "overlay" not in file.parts:  # that only shows results
                    yield file, node, "cause" in keys


def test_every_result_that_is_not_done_has_a_cause():
    found = list(failures())
    assert len(found) > 50
    assert [f"{file}:{node.lineno}" for file, node, has_cause in found if not has_cause] == []


def test_the_manual_explains_exactly_the_causes_that_there_are():
    table = (ROOT / "docs/playing.md").read_text(encoding="utf-8").partition("## Causes")[2].partition("\n## ")[0]
    explained = {code for cell in re.findall(r"^\| (.*?) \|", table, re.M) for code in re.findall(r"`(\w+)`", cell)}
    assert explained - {"cause"} == set(get_args(Cause))
