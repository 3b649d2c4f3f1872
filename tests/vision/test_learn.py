import gzip
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from common.errors import BadInput
from gbrig.cli import main
from gen1.releases import GAMES
from gen1.rom.practice import SHIPPED_ROM
from pokemon.facts import ItemFacts
from pokemon.packs import FACTS_FILE, load_facts, pack_file, user_folder, write_facts
from pokemon.vision.reader import ScreenReader
from pokemon.vision.stored import FILE, read_fingerprints


def learn(*arguments):
    return CliRunner().invoke(main, ["learn", *map(str, arguments)])


@pytest.mark.parametrize("game", GAMES)
def test_learning_gives_the_shipped_pack(game, rom, tmp_path):
    result = learn(SHIPPED_ROM if game == "practice" else rom(game), "--state-dir", tmp_path)
    assert result.exit_code == 0, result.output
    learnt = sorted((tmp_path / "packs" / game).iterdir())
    assert [file.name for file in learnt] == ["facts.json.gz", FILE]
    assert load_facts(game, tmp_path) == load_facts(game)
    assert read_fingerprints(learnt[1]) == read_fingerprints(pack_file(game, FILE))


def test_a_pack_with_a_base_holds_only_what_differs_and_reads_back_whole(tmp_path):
    changed = replace(load_facts("blue"), game="mine", items=load_facts("blue").items | {1: ItemFacts(1, "OTHER")})
    write_facts(changed, user_folder("mine", tmp_path), base="blue")
    stored = json.loads(gzip.decompress(pack_file("mine", FACTS_FILE, tmp_path).read_bytes()))
    assert (stored["version"], list(stored["facts"]["items"]), stored["facts"]["maps"]) == (2, ["1"], {})
    assert load_facts("mine", tmp_path) == changed


@pytest.mark.parametrize(
    ("base", "complaint"), [("red", "cannot be its base"), ("practice", "own base"), ("x", "no game")]
)
def test_a_base_that_cannot_serve_is_refused_and_nothing_is_written(tmp_path, base, complaint):
    result = learn(SHIPPED_ROM, "--out", tmp_path / "packs", "--base", base)
    assert (result.exit_code, complaint in result.output, (tmp_path / "packs").exists()) == (1, True, False)


def test_another_game_is_refused_by_name_and_nothing_is_written(tmp_path):
    data = bytearray(SHIPPED_ROM.read_bytes())
    data[0x134:0x143] = b"MOLE DERBY".ljust(15, b"\0")
    data[0x14D] = -sum(byte + 1 for byte in data[0x134:0x14D]) & 0xFF
    (tmp_path / "other.gb").write_bytes(data)
    result = learn(tmp_path / "other.gb", "--out", tmp_path / "packs")
    assert (result.exit_code, "MOLE DERBY" in result.output, (tmp_path / "packs").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [(gzip.compress(json.dumps({"version": 99}).encode(), mtime=0), "version 99"), (b"\x1f\x8b torn", "damaged")],
)
def test_a_newer_or_damaged_pack_is_refused_by_name(tmp_path, contents, complaint):
    learn(SHIPPED_ROM, "--state-dir", tmp_path)
    (tmp_path / "packs" / "practice" / FILE).write_bytes(contents)
    with pytest.raises(BadInput, match=complaint):
        ScreenReader(state_dir=tmp_path)
