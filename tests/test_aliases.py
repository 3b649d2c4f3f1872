import ast
import importlib
import io
import pkgutil
import subprocess
import sys
import tarfile
from pathlib import Path
from shutil import which

import pytest

from autopilot.navigation.navigator import Navigator
from autopilot.watcher import Watcher
from autopilot.world.surveyor import Surveyor
from gbrig.process import OWN_PACKAGES
from hal.aliases import MODULES, NAMES

RELEASE = "0f6ad22"
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)


def test_every_old_module_offers_all_that_its_new_one_has():
    for old, new in MODULES.items():
        was, now = importlib.import_module(old), importlib.import_module(new)
        assert all(getattr(was, name) is thing for name, thing in vars(now).items() if name[0] != "_"), old


def test_every_old_name_is_its_new_one():
    for old, new in NAMES.items():
        assert pkgutil.resolve_name(old) is pkgutil.resolve_name(new), old


def test_old_names_work_as_a_programs_first_imports():
    program = (
        "from autopilot.menus import choose; from autopilot import items; import autopilot.wiring.evidence as e;"
        "print(choose.__module__, items.__name__, e.Trial.__name__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["autopilot.menus.choosing", "autopilot.menus.items", "ObservedPress"]


@pytest.mark.parametrize("name", ["autopilot.menus:nothing", "autopilot.world.chart:nothing", "autopilot.wiring.none"])
def test_a_name_that_never_was_is_still_missing(name):
    with pytest.raises((AttributeError, ImportError)):
        pkgutil.resolve_name(name)


def test_part_still_gives_the_watchers_own_state_and_keeps_a_programs(tmp_path):
    class Counter:
        def __init__(self, watcher):
            self.watcher = watcher

    watcher = Watcher(None, tmp_path)
    assert watcher.part(Surveyor) is watcher.surveyor
    assert watcher.part(Navigator).setbacks is watcher.navigation.setbacks
    assert watcher.part(Counter) is watcher.part(Counter)
    watcher.close()


def test_every_constant_that_was_released_is_still_there():
    command = ["git", "archive", RELEASE, *(f"{package}/*.py" for package in OWN_PACKAGES)]
    archive = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True) if which("git") else None
    if not archive or archive.returncode:
        pytest.skip(f"this is not a clone that has commit {RELEASE}")
    released = []
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for file in filter(tarfile.TarInfo.isfile, files):
            module = file.name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            assignments = [s for s in ast.parse(files.extractfile(file).read()).body if isinstance(s, ASSIGNMENTS)]
            targets = [target for each in assignments for target in getattr(each, "targets", None) or [each.target]]
            names = [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
            released += [(module, name) for name in names if name[0] != "_"]
    assert len(released) > 500
    assert [f"{module}:{name}" for module, name in released if not hasattr(importlib.import_module(module), name)] == []
