"""The script that trains the text reader, on one font and very few samples."""

import numpy as np
from click.testing import CliRunner
from PIL import ImageFont

from vision.text.language import WORDS_FILE
from vision.text.model import MODEL_FILE
from vision.text.training.__main__ import main


def train(folder):
    return CliRunner().invoke(
        main, [str(folder), f"--scowl={folder}", f"--out={folder}", "--samples=1000", "--epochs=1"]
    )


def arrays(file):
    with np.load(file) as stored:
        return dict(stored)


def test_training_repeats_exactly_and_writes_what_the_reader_loads(tmp_path):
    (tmp_path / "font.ttf").write_bytes(ImageFont.load_default(12).font_bytes)
    (tmp_path / "english-words.10").write_text("sword\nshield\n")
    runs = []
    for _ in range(2):
        assert train(tmp_path).exit_code == 0
        runs.append(arrays(tmp_path / MODEL_FILE.name))
    shipped = arrays(MODEL_FILE)
    assert {name: array.shape for name, array in runs[0].items()} == {name: one.shape for name, one in shipped.items()}
    assert all(np.array_equal(runs[0][name], runs[1][name]) for name in shipped)
    assert b" shield " in arrays(tmp_path / WORDS_FILE.name)["words0"].tobytes()


def test_a_folder_with_no_font_is_refused(tmp_path):
    assert "no font" in train(tmp_path).output
    assert not list(tmp_path.iterdir())
