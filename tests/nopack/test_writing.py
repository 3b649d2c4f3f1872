"""Reading the writing of successive pictures, within each look's share of the work."""

import numpy as np

from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.nopack.writing import WritingReader
from calibration.shading import native_screen
from tests.text.lettering import BLACK, blank, fixed, page, paint
from vision.text.reader import TextReader

LINES = ("The quick brown", "fox jumps over", "the lazy dog.", "PACK MY BOX WITH", "FIVE DOZEN JUGS", "0123456789")


def test_a_new_page_is_late_in_play_but_not_in_a_video():
    for at_once in (False, True):
        reader, screens = WritingReader(TextReader(), at_once=at_once), map(native_screen, (blank(), page(*LINES)))
        looks = zip(screens, (0, 60), strict=True)
        _, seen = (reader.read(NoPackObservation("unknown"), Picture(*look)) for look in looks)
        assert (seen.text == LINES) == at_once


def test_a_first_picture_is_spread_over_looks_as_any_other_is():
    reader, screen = WritingReader(TextReader()), native_screen(page(*LINES))
    texts = [reader.read(NoPackObservation("unknown"), Picture(screen, 0)).text for _ in range(10)]
    assert (texts[0], texts[-1], reader.is_behind) == ((), LINES, False)


def test_a_portrait_beside_dialogue_that_is_being_typed_is_no_cursor():
    reader, picture, seen = WritingReader(TextReader()), blank(BLACK), []
    picture[104:] = 255
    paint(picture, np.ones((14, 8), bool), 13, 112)
    places = [
        (24 + 8 * at, y, one) for y, row in ((112, "Check the"), (128, "old papers")) for at, one in enumerate(row)
    ]
    for look, (x, y, character) in enumerate(places):
        screen = native_screen(paint(picture, fixed(character), x, y).copy())
        seen.append(reader.read(NoPackObservation("unknown"), Picture(screen, 4 * look)))
    assert [one.menu for one in seen] == [None] * len(places)
    assert seen[-1].dialogue == "Check the old papers"
