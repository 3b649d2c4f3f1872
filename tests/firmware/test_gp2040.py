"""The USB pad's drawing is current, and its firmware's own key combinations never reach it."""

from pathlib import Path

import pytest

from firmware.gp2040 import draw
from hal.buttons import Button, ForbiddenCombination, allowed_together


def test_the_page_and_the_drawing_are_current():
    for name, contents in draw.products().items():
        assert Path(draw.__file__).with_name(name).read_bytes() == contents, "run python -m firmware.gp2040.draw"


@pytest.mark.parametrize("direction", [Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT])
@pytest.mark.parametrize("others", [[], [Button.A]])
def test_the_pads_hotkeys_are_refused(direction, others):
    with pytest.raises(ForbiddenCombination):
        allowed_together([Button.SELECT, Button.START, direction, *others])


def test_select_and_start_alone_are_the_games():
    assert allowed_together([Button.SELECT, Button.START]) == {Button.SELECT, Button.START}
