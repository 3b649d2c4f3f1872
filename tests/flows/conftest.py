import pytest

from tests.flows.text_console import TextConsole
from tests.flows.text_game import TextGame


@pytest.fixture
def console(tmp_path):
    """console(money=5, ...) switches on a text game. Every one in a test has the same playthrough's folder."""
    opened = []

    def switch_on(game=None, lag_frames=0, **state):
        if opened:
            opened.pop().state.close()
        opened.append(TextConsole(game or TextGame(**state), tmp_path, lag_frames))
        return opened[-1]

    yield switch_on
    for each in opened:
        each.state.close()
