import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

ROM_VARIABLES = {"red": "GBRIG_ROM_RED", "blue": "GBRIG_ROM_BLUE", "red-jp": "GBRIG_ROM_RED_JP"}
SHARED = Path(__file__).parent.parent.parent / "shared"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def rom():
    """rom("red") is the path of the user's own dump; without one the test is skipped."""

    def find(game):
        variable = ROM_VARIABLES[game]
        if not os.environ.get(variable):
            pytest.skip(f"{variable} does not name a ROM")
        return Path(os.environ[variable])

    return find


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the corpus and saves are not in ../shared")
    return SHARED


@pytest.fixture
def save(shared, tmp_path):
    """save("pewter") is a private copy of that battery file."""
    return lambda name: Path(shutil.copyfile(shared / "saves" / f"{name}.sav", tmp_path / f"{name}.sav"))
