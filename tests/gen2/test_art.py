"""Generation II's compressed pictures, and the packs that are made from them."""

import gzip

import numpy as np
import pytest

from common.errors import BadInput
from gen2.generation import GENERATION
from gen2.rom.compression import decompress
from gen2.rom.image import Rom
from pokemon.generation import identify
from pokemon.symbols import BOX
from pokemon.vision.learn import learn
from pokemon.vision.pack import load_library
from pokemon.vision.ranking import ranked_tiles
from vision.fingerprint import UNKNOWN, fingerprint_tiles, tile_words

BASES = {"gold": None, "silver": "gold", "crystal": None}


@pytest.mark.parametrize(
    ("packed", "plain"),
    [
        ("02 010203", "010203"),
        ("23 07", "07070707"),
        ("44 0102", "0102010201"),
        ("61", "0000"),
        ("01 0102 84 81", "01020102010201"),  # a copy that runs into itself, from a relative place
        ("01 0103 a1 0000", "010380c0"),  # mirrored, from an absolute place
        ("02 010203 c2 80", "010203030201"),
        ("e5 2b 09", "09" * 300),
    ],
)
def test_each_command_unpacks(packed, plain):
    assert decompress(bytes.fromhex(f"aa {packed} ff 55"), 1) == bytes.fromhex(plain)


@pytest.mark.parametrize("game", BASES)
def test_each_of_the_eight_frames_reads_as_a_box(game, rom):
    dump, library = Rom(rom(game).read_bytes()), load_library([game], None)
    pictures = np.full((18, 20), UNKNOWN)
    tiles = ranked_tiles(dump.tiles(dump.at("Frames"), 48, 1))
    pictures[:8, :6] = library.pictures.find(fingerprint_tiles(tile_words(tiles))).reshape(8, 6)
    assert [row[:6] for row in library.packs[0].grid(pictures)[:8]] == [BOX] * 8


def test_the_generations_are_not_mixed_in_one_library():
    assert {pack.game for pack in load_library(None, None).packs}.isdisjoint(BASES)
    with pytest.raises(BadInput, match="different generations"):
        load_library(["red", "gold"], None)


@pytest.mark.parametrize("game", BASES)
def test_the_shipped_pack_is_what_learn_makes(game, rom, tmp_path):
    data = rom(game).read_bytes()
    assert identify(data) == game
    made = sorted(learn(data, tmp_path, BASES[game]).iterdir())
    assert len(made) == 2
    for file in made:
        shipped = GENERATION.packs / game / file.name
        assert gzip.decompress(file.read_bytes()) == gzip.decompress(shipped.read_bytes()), file.name


def test_a_base_of_another_generation_is_refused(rom, tmp_path):
    with pytest.raises(BadInput, match="cannot be"):
        learn(rom("gold").read_bytes(), tmp_path, "red")
    assert not list(tmp_path.rglob("*.gz"))
