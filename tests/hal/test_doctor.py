from pathlib import Path

import pytest
from click.testing import CliRunner

from common.errors import BadInput
from gbrig.cli import main
from gbrig.runners.calibrate import calibrate_rig
from gbrig.runners.doctor import examine, examine_capture
from gen1.rom.practice import SHIPPED_ROM
from hal.bench import BenchHal, Faults, Outage
from hal.pi import checks
from hal.pi.settings import CaptureSettings, PinSettings


def faults_in(findings):
    """Each subject at fault, with the first words of what is said about it."""
    return {f.subject.split(" (")[0]: f.text.split(".")[0].split(":")[0] for f in findings if f.state == "fault"}


@pytest.fixture
def bench(lock_step):
    return lambda faults, **changes: lock_step(
        hal="bench", rig="native", lag_ms=300, faults=Faults(**faults), **changes
    )


@pytest.mark.parametrize(
    ("faults", "named"),
    [
        ({"jitter_ms": 50, "dropped": 0.1, "torn": 0.1, "repeated": 0.1, "capture_fps": 30}, {}),
        ({"dead": ["select", "left"]}, {"SELECT": "dead", "LEFT": "dead"}),
        ({"stuck": ["a"]}, {"A": "stuck"}),
        ({"swapped": [("select", "start")]}, {"SELECT": "swapped", "START": "swapped"}),
        ({"bridged": [("up", "b")]}, {"UP": "bridged to B", "B": "bridged to UP"}),
    ],
)
def test_the_test_card_names_each_wiring_fault(bench, faults, named):
    findings = list(examine(bench(faults)))
    assert faults_in(findings) == named
    assert sum("GPIO" in finding.subject and finding.state == "ok" for finding in findings) == 8 - len(named)


@pytest.mark.parametrize(
    ("faults", "named"),
    [
        ({}, {}),
        ({"swapped": [("a", "b")]}, {"A": "swapped", "B": "swapped"}),
        ({"swapped": [("up", "left")]}, {"UP": "swapped", "LEFT": "swapped"}),
        ({"dead": ["select"]}, {"SELECT": "dead or stuck"}),
        ({"stuck": ["right"]}, {"RIGHT": "stuck"}),
        ({"stuck": ["b"]}, {"B": "stuck"}),
        ({"stuck": ["select"]}, {"SELECT": "stuck"}),
    ],
)
def test_the_real_game_names_a_wiring_fault_and_its_save_is_untouched(bench, rom, save, faults, named):
    battery = save("pewter")
    before = battery.read_bytes()
    findings = list(examine(bench(faults, rom=rom("red"), save=battery)))
    assert faults_in(findings) == named
    assert "stuck" in faults or not [finding for finding in findings if finding.state == "unchecked"]
    assert battery.read_bytes() == before


def test_a_cartridge_with_no_save_is_named_as_the_reason_for_unchecked_wires(rom, lock_step, monkeypatch):
    monkeypatch.setattr("gbrig.runners.doctor.open_hal", lambda settings: BenchHal(rom("red"), rig="native"))
    wires = [finding for finding in examine(lock_step(hal="bench")) if "GPIO" in finding.subject]
    assert [(wire.state, "has no save" in wire.text) for wire in wires] == [("unchecked", True)] * 8


@pytest.mark.parametrize("begun_at", [893, 1259])
def test_a_main_menu_that_is_caught_half_drawn_is_waited_for(rom, save, lock_step, monkeypatch, begun_at):
    hal = BenchHal(rom("red"), save("pewter"), rig="native", lag_ms=100)
    hal.clock.wait_until(begun_at)
    monkeypatch.setattr("gbrig.runners.doctor.open_hal", lambda settings: hal)
    assert [f.state for f in examine(lock_step(hal="bench")) if "GPIO" in f.subject] == ["ok"] * 8


def test_a_raw_capture_plays_back_to_the_same_verdict(bench, tmp_path):
    settings = bench({"swapped": [("left", "right")], "dead": ["b"]})
    live = faults_in(examine(settings, tmp_path / "rig.zip"))
    assert live == {"LEFT": "swapped", "RIGHT": "swapped", "B": "dead"}
    assert faults_in(examine_capture(settings, tmp_path / "rig.zip")) == live


@pytest.mark.parametrize(
    ("outage", "subjects"), [(Outage.BARS, {"signal"}), (Outage.STALL, {"signal", "capture rate"})]
)
def test_with_no_picture_nothing_is_pressed(bench, monkeypatch, tmp_path, outage, subjects):
    hal = BenchHal(SHIPPED_ROM, rig="native", record=tmp_path)
    hal.inject(outage, 10_000)
    monkeypatch.setattr("gbrig.runners.doctor.open_hal", lambda settings: hal)
    assert faults_in(examine(bench({}))).keys() == subjects
    assert len((tmp_path / "inputs.txt").read_text().split()) == 1


@pytest.mark.parametrize(("booted_with", "state"), [("pinctrl_rp1.persist_gpio_outputs=n", "ok"), ("", "warning")])
def test_one_run_tells_of_the_pins_strict_gpiod_and_the_capture_device(tmp_path, monkeypatch, booted_with, state):
    (tmp_path / "cmdline").write_text(f"quiet {booted_with}\n")
    monkeypatch.setattr(checks, "KERNEL_COMMAND_LINE", tmp_path / "cmdline")
    monkeypatch.setattr("hal.pi.gpio.DEVICES", tmp_path)
    findings = checks.check_host(PinSettings(), CaptureSettings(device=tmp_path / "video0"))
    assert {f.subject: f.state for f in findings} == {"pins": "fault", "strict_gpiod": state, "capture device": "fault"}


def test_a_capture_file_that_cannot_be_written_is_refused_before_anything_is_pressed(bench, tmp_path):
    (tmp_path / "closed").touch()
    with pytest.raises(BadInput, match=r"cannot be written by this user.*rig\.zip instead"):
        next(examine(bench({}), tmp_path / "closed" / "rig.zip"))


def test_under_sudo_the_preview_is_where_anybody_can_open_it(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("SUDO_USER", "owner")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    preview = Path(dict(calibrate_rig(bench({})))["preview"])
    assert preview.parent.parent == tmp_path
    assert (preview.parent.stat().st_mode & 0o5, preview.stat().st_mode & 0o4) == (0o5, 0o4)


def test_the_command_says_what_to_exchange_and_fails(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "bench.toml").write_text('hal = "bench"\nrig = "native"\n[faults]\nswapped = [["a", "b"]]\n')
    result = CliRunner().invoke(main, ["doctor", "--settings", str(tmp_path / "bench.toml")])
    assert result.exit_code == 1
    assert "A (GPIO 16): swapped: it presses B. Exchange the wires of GPIO 16 and GPIO 17" in result.output
