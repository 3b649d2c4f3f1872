import configparser
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gbrig.cli import main
from gbrig.settings import load_settings
from hal.pi.settings import PinSettings

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "firmware" / "pi"
TIMINGS = "\tActive width: 1280\n\tActive height: 720"
PI_5_GRAPH = """driver rp1-cfe
- entity 1: csi2 (8 pads, 8 links)
- entity 16: tc358743 11-000f (1 pad, 1 link)
- entity 18: rp1-cfe-csi2_ch0 (1 pad, 1 link)"""


def test_the_settings_file_and_the_boot_lines_name_the_default_pins():
    settings = load_settings(FOLDER / "settings.toml", {})
    assert (settings.hal, settings.pins) == ("pi", PinSettings())
    assert settings.web.http and settings.web.address.is_loopback  # or the service would wait on stdio
    spans = [
        span.split("-") for span in re.search(r"gpio=(.*)=op,dl", (FOLDER / "config.txt").read_text())[1].split(",")
    ]
    assert {pin for span in spans for pin in range(int(span[0]), int(span[-1]) + 1)} == {
        pin for _, pin in settings.pins
    }


@pytest.mark.parametrize("key", ["ExecStart", "ExecStopPost"])
def test_the_unit_runs_commands_and_flags_that_exist(key):
    unit = configparser.ConfigParser()
    unit.read(FOLDER / "gbrig.service")
    _, name, *arguments = shlex.split(unit["Service"][key])
    parsed = main.get_command(None, name).make_context(name, arguments)
    assert parsed.params["settings_file"] == Path("/etc/gbrig/settings.toml")


def test_serving_a_real_console_never_imports_the_emulator(tmp_path):
    script = """if True:
        import sys
        from gpiozero.pins.mock import MockFactory
        import gbrig.backends, gbrig.supervision, hal.pi
        from gbrig.assembly import open_server
        from gbrig.settings import Settings
        from hal.bench.backend import SteppedClock
        from hal.bench.dongle import Dongle
        from hal.pi.video import Mode
        dongle, real = Dongle(Mode("bgr", 160, 144, 60), SteppedClock(), lambda: None), hal.pi.PiHal
        hal.pi.PiHal = lambda *settings: real(*settings, pin_factory=MockFactory(), open_device=dongle.open)
        with open_server(Settings(hal="pi", capture=dongle.settings(), state_dir=sys.argv[1])):
            print("pyboy" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], timeout=120) == b"False\n"


def ready_bridge(tmp_path, graph, signal, *arguments, codes=""):
    """Runs the script against stand-ins for the two tools. `signal` is when the bridge has one."""
    log = tmp_path / "calls"
    has_signal = {"always": "true", "never": "false", "after an EDID": f"grep -q edid {log}"}[signal]
    tools = {
        "media-ctl": f"case $3 in -p) echo '{graph}';; -e) echo /dev/v4l-subdev2;; esac",
        "v4l2-ctl": f"case $3 in --query*) {has_signal} && echo '{TIMINGS}';; --list*) echo {codes};; esac",
        "sleep": "",
    }
    for name, body in tools.items():
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$*" >> {log}\n{body}\n')
        (tmp_path / name).chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    return subprocess.run(
        [FOLDER / "tc358743.sh", *arguments], env=path, capture_output=True, text=True
    ), log.read_text()


def test_on_a_pi_4_a_bridge_with_a_signal_only_has_its_timings_set(tmp_path):
    run, calls = ready_bridge(tmp_path, "driver unicam", "always")
    assert run.returncode == 0
    assert calls.endswith("-d /dev/video0 --set-dv-bt-timings query\n")
    assert "edid" not in calls


def test_on_a_pi_5_the_bridge_gets_an_edid_and_its_graph_is_linked_at_the_signals_size(tmp_path):
    run, calls = ready_bridge(tmp_path, PI_5_GRAPH, "after an EDID")
    assert run.returncode == 0
    assert "-d /dev/v4l-subdev2 --set-edid" in calls
    assert '"csi2":4 -> "rp1-cfe-csi2_ch0":0 [1]' in calls
    assert '"tc358743 11-000f":0 [fmt:UYVY8_1X16/1280x720 ' in calls


def test_the_mainline_driver_is_linked_from_its_own_first_output(tmp_path):
    graph = PI_5_GRAPH.replace("8 pads, 8 links", "5 pads, 8 links, 1 route").replace("_ch0", "-ch0")
    run, calls = ready_bridge(tmp_path, graph, "always")
    assert run.returncode == 0
    assert '"csi2":1 -> "rp1-cfe-csi2-ch0":0 [1]' in calls
    assert '"csi2":1 [fmt:' in calls
    assert '"csi2":4' not in calls


@pytest.mark.parametrize(("codes", "chosen"), [("BGR888_1X24 RGB888_1X24", "BGR"), ("RGB888_1X24", "RGB")])
def test_on_a_pi_5_bgr_is_asked_for_by_the_name_that_this_kernel_knows(tmp_path, codes, chosen):
    run, calls = ready_bridge(tmp_path, PI_5_GRAPH, "always", "/dev/video0", "bgr", codes=codes)
    assert run.returncode == 0
    assert calls.count(f"[fmt:{chosen}888_1X24/1280x720 ") == 3


def test_a_bridge_with_no_signal_says_so(tmp_path):
    run, _ = ready_bridge(tmp_path, "driver unicam", "never")
    assert (run.returncode, run.stderr) == (1, "the bridge has no HDMI signal\n")
