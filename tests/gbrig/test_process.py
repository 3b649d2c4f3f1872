import gc
import subprocess
import sys

import pytest

from gbrig.process import importing_quickly


def test_a_failed_import_leaves_the_collector_on():
    with pytest.raises(ImportError), importing_quickly():
        raise ImportError
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("flags", "levels"), [("release --help", "30 30"), ("-v release --help", "20 30"), ("read -vv none.png", "10 30")]
)
def test_verbose_raises_our_loggers_and_no_librarys(flags, levels):
    program = (
        "import atexit, logging; from gbrig.cli import main;"
        "atexit.register(lambda: print(*(logging.getLogger(n).getEffectiveLevel() for n in ('hal.pad', 'mcp'))));"
        "main()"
    )
    ran = subprocess.run([sys.executable, "-c", program, *flags.split()], capture_output=True, text=True)
    assert ran.stdout.splitlines()[-1] == levels
