import shutil
import subprocess
import sys
from pathlib import Path

TESTS = """
import pytest
def test_passes(): assert 1 + 1 == 2
def test_needs_a_rom(rom): rom("red")
@pytest.mark.skipif(True, reason="no compiler")
def test_marked(): assert False
"""


def test_no_skips_fails_every_kind_of_skip_and_names_its_reason(tmp_path, monkeypatch):
    monkeypatch.delenv("GBRIG_ROM_RED", raising=False)
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    shutil.copyfile(Path(__file__).with_name("conftest.py"), tmp_path / "conftest.py")
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_module.py").write_text("import pytest; pytest.importorskip('not_installed')")
    command = [sys.executable, "-m", "pytest", "-q", "--no-skips", "--continue-on-collection-errors"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "1 failed, 1 passed, 2 errors" in ran.stdout
    assert all(reason in ran.stdout for reason in ("GBRIG_ROM_RED", "no compiler", "not_installed"))
