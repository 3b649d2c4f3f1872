"""Joining a text box's rows into messages, when single looks at it go wrong."""

import pytest

from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.transcript import NoPackTranscript
from vision.layout.reader import Layout, Row
from vision.text.lines import Box, Glyph, Line


def row(text):
    glyphs = tuple(Glyph(one, Box(8 * at, 0, 7, 7), ord(one)) for at, one in enumerate(text) if one != " ")
    return Row.of([Line(text.strip(), Box.around(glyph.box for glyph in glyphs), 7, glyphs)])


def heard(*pages):
    """Each page is its rows, joined by |. It stands for three looks, or for one if it starts with ~."""
    looks = [page.lstrip("~") for page in pages for _ in range(1 if page.startswith("~") else 3)]
    transcript, messages = NoPackTranscript(), []
    for number, look in enumerate(looks):
        layout = Layout(Box(0, 96, 160, 48), dialogue=tuple(map(row, look.split("|"))))
        messages += transcript.feed(NoPackObservation("dialogue", layout=layout), 4 * number)
    return messages + transcript.feed(NoPackObservation("unknown"), 1000)


@pytest.mark.parametrize(
    ("pages", "messages"),
    [
        (
            ["The tide|comes in", "comes in", "~comes in|comes in", "comes in", "comes in|at six."],
            ["The tide comes in at six."],
        ),
        (["The tide|comes in", "comes in", "comes in|comes in", "comes in|at six."], ["The tide comes in at six."]),
        (["Go away!", "Go away!|Go", "Go away!|Go away!"], ["Go away! Go away!"]),
        (["Go �est", "Go west now.", "Go west now.|Hurry!"], ["Go west now. Hurry!"]),
        (["Well done!", "~BUY|SEL", "Come again!"], ["Well done!", "Come again!"]),
        (["You beat|Moth!", "Moth: Oh no!"], ["You beat Moth!", "Moth: Oh no!"]),
        (["Gran|Take the|lamp and", "Gran|lamp and|go home."], ["Gran Take the lamp and go home."]),
        (["You got 5 gems.", "You got 6 gems."], ["You got 5 gems.", "You got 6 gems."]),
        (["Look at|U=the", "Look at|  the map."], ["Look at the map."]),
    ],
    ids=[
        "blended scroll",
        "held blend",
        "said twice",
        "font settles",
        "half a menu",
        "same word",
        "heading",
        "one digit",
        "portrait",
    ],
)
def test_each_message_is_heard_whole_and_once(pages, messages):
    assert heard(*pages) == messages
