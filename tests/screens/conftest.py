from contextlib import ExitStack

import pytest

from gbrig.assembly import open_host
from gen1.screens.parser import parse
from pokemon import symbols
from pokemon.menus.choosing import choose
from pokemon.packs import load_facts
from vision.grid import COLUMNS, ROWS


class Canvas:
    """Draws made-up screens in the games' layouts."""

    def __init__(self, game="red", fill=symbols.PICTURE):
        self.facts = load_facts(game)
        self.cells = [[fill] * COLUMNS for _ in range(ROWS)]

    def put(self, column, row, *lines, step=2):
        for number, line in enumerate(lines):
            self.cells[row + step * number][column : column + len(line)] = line
        return self

    def box(self, left, top, right, bottom):
        width = right - left - 1
        sides = ["│" + " " * width + "│"] * (bottom - top - 1)
        return self.put(left, top, "┌" + "─" * width + "┐", *sides, "└" + "─" * width + "┘", step=1)

    def says(self, *lines):
        return self.box(0, 12, 19, 17).put(1, 14, *lines)

    def item_list(self, *entries, cursor=0):
        """Each entry is a label, or a label and what stands below it."""
        self.box(4, 2, 19, 12).put(5, 4 + 2 * cursor, "▶")
        for place, entry in enumerate(entries):
            label, below = (entry, "") if isinstance(entry, str) else entry
            self.put(6, 4 + 2 * place, label, below.rjust(11), step=1)
        return self

    def party(self, *members, cursor=0):
        for slot, (name, level, hp, max_hp, *status) in enumerate(members):
            heading = f"{name:10}Ⅼ{level:<3}{''.join(status)}"
            self.put(3, 2 * slot, heading, f" ♥╞██████╡{hp:3}/{max_hp:3}", step=1)
        return self.put(0, 2 * cursor + 1, "▶").says("Pick one.")

    def panels(self, enemy="ZUBAT", player="ONIX", hp=30, max_hp=40):
        self.put(1, 0, enemy, "   Ⅼ7", "┃♥╞███▯▯▯╡", "┗━━━━━━━━◣", step=1)
        return self.put(9, 7, f" {player}", "     Ⅼ12", " ♥╞████▌▯╡", f"  {hp:3}/{max_hp:3}┃", "◢━━━━━━━━┛", step=1)

    @property
    def grid(self):
        return tuple(map("".join, self.cells))

    @property
    def seen(self):
        return parse(self.grid, self.facts)


@pytest.fixture(scope="session")
def canvas():
    return Canvas


class Player:
    """Runs errands as the server does, on a game that is past its title."""

    def __init__(self, host):
        self.host, self.session = host, host.game.session

    def __call__(self, errand, *arguments, **keywords):
        def run(session):
            return errand(session, *arguments, **keywords)

        return self.host.act(errand.__name__, {}, run, lambda: None).content

    @property
    def seen(self):
        return self.session.seen


@pytest.fixture
def start(lock_step):
    """start(...) opens a game with these settings, and goes through its opening as far as the map."""
    with ExitStack() as stack:

        def open_one(first_choice=0, until="overworld", **settings):
            player = Player(stack.enter_context(open_host(lock_step(**settings))))
            player(choose, first_choice)
            while until not in (player.seen.scene, player.seen.screen):
                player(choose, 1 if player.seen.screen == "name_choice" else 0)
            return player

        yield open_one
