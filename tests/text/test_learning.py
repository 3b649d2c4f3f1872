"""What the text reader learns of a font, and how it is corrected and stored."""

import json

import numpy as np
import pytest

from calibration.shading import native_screen
from common.errors import BadInput
from tests.text.lettering import FONT, page, read
from vision.text.lines import UNKNOWN
from vision.text.reader import TextReader

BLOT = np.pad(np.indices((7, 7)).sum(0) % 2 == 0, (0, 1))
ODD_FONT = FONT | {"e": BLOT}
# Its V is as much a U.
NARROW_V = np.array([[mark == "#" for mark in row] for row in ["##..##.."] * 5 + [".####...", "..##....", "." * 8]])
SAME_U_AND_V = FONT | {"U": NARROW_V}


def test_words_settle_a_doubtful_shape_and_the_font_is_remembered(tmp_path):
    name = page("MEET KUZNA", font=SAME_U_AND_V)
    assert read(name) != ["MEET KUZNA"]
    reader = TextReader(tmp_path / "font.json")
    read(page("YOU MUST RUN", "UNDER THE HOUSE", "BUT JUMP UP", font=SAME_U_AND_V), reader)
    reader.save()
    assert read(name, reader) == read(name, TextReader(tmp_path / "font.json")) == ["MEET KUZNA"]


def test_a_word_votes_once_however_often_it_is_seen(tmp_path):
    file = tmp_path / "font.json"
    reader = TextReader(file)
    read(page("Good morning"), reader)
    reader.save()
    stored = file.read_text()
    read(page(" ", "  Good morning"), reader)
    reader.save()
    assert file.read_text() == stored


def test_a_correction_holds_in_other_words_and_in_later_runs(tmp_path):
    reader = TextReader(tmp_path / "font.json")
    assert UNKNOWN in read(page("Ask for Zorek", font=ODD_FONT), reader)[0]
    reader.teach(native_screen(page("Ask for Zorek", font=ODD_FONT)), "for Zorek")
    assert read(page("Ask for Zorek", font=ODD_FONT), reader) == ["Ask for Zorek"]
    assert read(page("eleven geese", font=ODD_FONT), TextReader(tmp_path / "font.json")) == ["eleven geese"]


def test_with_a_position_any_characters_can_be_taught():
    reader, picture = TextReader(), page("Good day", "Dark cave")
    reader.teach(native_screen(picture), "αβγδ", at=(8, 32))
    assert read(picture, reader)[1].startswith("αβγδ")


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("", None, "one line"),
        ("Good\nday", None, "one line"),
        ("Wxyz", None, "not found on screen"),
        ("Gold day", None, "not found on screen"),  # its o and its l would be one shape
        ("Good day", (8, 80), "not found at 8,80"),
    ],
)
def test_a_correction_that_does_not_fit_changes_nothing(text, at, message):
    reader, picture = TextReader(), page("Good day")
    with pytest.raises(BadInput, match=message):
        reader.teach(native_screen(picture), text, at)
    assert read(picture, reader) == ["Good day"]


@pytest.mark.parametrize(
    ("stored", "message"), [(json.dumps({"version": 2}), "Upgrade gbrig"), ('{"shapes": [', "Delete it")]
)
def test_a_font_file_that_cannot_be_read_is_named_and_kept(tmp_path, stored, message):
    (file := tmp_path / "font.json").write_text(stored)
    with pytest.raises(BadInput, match=f"font.json.*{message}"):
        TextReader(file)
    assert file.read_text() == stored
