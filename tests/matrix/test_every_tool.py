"""Every tool and action, called on every release in grey and in colour, with its effect checked against RAM."""

import traceback
from contextlib import suppress

import pytest

from common.errors import GbrigError
from gbrig.games import all_tools
from gen1.releases import GAMES
from gen2.menus import RULES
from gen2.releases import GAMES as JOHTO_GAMES
from tests.matrix import johto_steps, steps, table
from tests.matrix.console import Console, switched_on
from tests.matrix.johto_console import JohtoConsole

RELEASES = sorted(game for game in (*GAMES, *JOHTO_GAMES) if game != "practice")
COLUMNS = [(game, model) for game in RELEASES for model in ("dmg", "cgb") if (game, model) != ("crystal", "dmg")]


class Column:
    def __init__(self):
        self.cells, self.faults, self._actions = {}, [], {}

    def learn_rows(self, console):
        """The rows come from the schemas that the server lists. Field moves are free text there, so they are added."""
        listed = {tool.name: tool.input_schema for tool in console.portal.call(console.client.list_tools).tools}
        assert listed.keys() >= all_tools().keys()
        self._actions = {name: table.actions_of(schema) for name, schema in listed.items()}
        self._actions["use_field_move"] = {"move": (RULES.field_moves, None)}
        self.cells = {row: table.EMPTY for name in sorted(listed) for row in table.rows_of(name, self._actions[name])}
        absent = set(RULES.field_moves) - set(console.facts.release.menus.field_moves)
        self.cells |= {f"use_field_move {move}": table.ABSENT for move in absent}

    def play(self, console, some_steps):
        for step in some_steps:
            console.tried, mark = [], table.PASSED
            try:
                step(console)
            except (AssertionError, GbrigError, LookupError, ValueError) as error:
                lines = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == step.__name__]
                self.faults.append(f"{step.__name__}, line {lines[0].lineno}: {error!r}")
                print(self.faults[-1], flush=True)
                mark = table.FAILED
                _get_back_to_the_map(console)
            for tool, arguments in console.tried:
                for row in table.rows_filled_by(tool, arguments, self._actions[tool]):
                    self.cells[row] = table.FAILED if self.cells[row] == table.FAILED else mark


def _get_back_to_the_map(console):
    for tool, arguments in (("close_menus", {}), ("learn_move", {"forget": "none"}), ("battle", {"action": "flee"})):
        with suppress(GbrigError):
            console.call(tool, None, **arguments)


@pytest.mark.parametrize(("game", "model"), COLUMNS)
def test_every_tool_and_action_works(game, model, rom, tmp_path, request):
    (tmp_path / "menu.toml").write_text(steps.PROFILE)
    settings = {"rom": rom(game), "save": tmp_path / "game.sav", "model": model, "profile_folders": (tmp_path,)}
    column = Column()
    tour, kind = (johto_steps, JohtoConsole) if game in JOHTO_GAMES else (steps, Console)
    try:
        with switched_on(game, kind, state_dir=tmp_path / "new", record=tmp_path / "record", **settings) as console:
            column.learn_rows(console)
            column.play(console, tour.IN_A_NEW_GAME)
        assert not column.faults, "\n".join(column.faults)
        tour.furnish(settings["save"], rom(game), console.facts)
        with switched_on(game, kind, state_dir=tmp_path / "furnished", **settings) as console:
            column.play(console, tour.WITH_A_TEAM)
    finally:
        if column.cells:
            request.node.user_properties.append((table.PROPERTY, {"game": game, "model": model, "cells": column.cells}))
    if column.faults:
        pytest.fail("\n".join(column.faults))
    empty = [row for row, mark in column.cells.items() if mark == table.EMPTY]
    assert not empty, f"No step in tests/matrix/steps.py tests: {', '.join(empty)}"


def test_a_new_action_is_a_new_row_and_a_modifier_is_not():
    schema = {"properties": {"mode": {"enum": ["in", "out"], "default": "in"}, "on_battle": {"enum": ["stop", "run"]}}}
    actions = table.actions_of(schema)
    assert table.rows_of("dive", actions) == ["dive in", "dive out"]
    assert table.rows_filled_by("dive", {"on_battle": "run"}, actions) == ["dive in"]
    assert table.rows_of("wait", table.actions_of({})) == ["wait"]


def test_the_table_shows_a_cell_that_one_column_lacks_as_empty():
    columns = {("red", "cgb"): {"wait": "+", "say": "X"}, ("red", "dmg"): {"wait": "+"}}
    assert table.lines_of(columns) == [
        "     red",
        "wait ++",
        "say  X?",
        "2 rows, 2 columns (cgb then dmg): 2 passed, 1 failed, 1 empty.",
    ]
