"""The table of every tool and action against every release: its rows, and how the test run prints it."""

from itertools import groupby

PROPERTY = "tool_table"
PASSED, FAILED, EMPTY, ABSENT = "+", "X", "?", "-"  # the last is for a field move that the game lacks
# These choices vary how a tool does its one job. Any other argument with choices names an action, and makes rows.
MODIFIERS = frozenset({
    "button", "direction", "on_battle", "shortcuts", "kind", "learn", "switch", "text_speed", "battle_style",
})  # fmt: skip


def actions_of(schema):
    """Return the choices and the default of each argument that names an action."""
    return {
        name: (about["enum"], about.get("default"))
        for name, about in schema.get("properties", {}).items()
        if "enum" in about and name not in MODIFIERS
    }


def rows_of(tool, actions):
    return [f"{tool} {choice}" for choices, _ in actions.values() for choice in choices] or [tool]


def rows_filled_by(tool, arguments, actions):
    return [f"{tool} {arguments.get(name, default)}" for name, (_, default) in actions.items()] or [tool]


def lines_of(columns):
    """Draw the table. `columns` has the cells by row, for each release and model."""
    names = sorted(columns)
    rows = list(dict.fromkeys(row for name in names for row in columns[name]))
    width = max(map(len, rows))
    releases = [(game, list(group)) for game, group in groupby(names, key=lambda name: name[0])]
    lines = [" ".join([" " * width, *(game for game, _ in releases)])]
    for row in rows:
        cells = ("".join(columns[name].get(row, EMPTY) for name in group).ljust(len(game)) for game, group in releases)
        lines.append(" ".join([row.ljust(width), *cells]).rstrip())
    marks = [columns[name].get(row, EMPTY) for name in names for row in rows]
    counts = f"{marks.count(PASSED)} passed, {marks.count(FAILED)} failed, {marks.count(EMPTY)} empty"
    models = " then ".join(dict.fromkeys(model for _, model in names))
    return [*lines, f"{len(rows)} rows, {len(names)} columns ({models}): {counts}."]


def pytest_terminal_summary(terminalreporter):
    """Print the table at the end of a run that made any of its columns. They come with the reports, as workers' do."""
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.stats.get(outcome, ())]
    made = [value for report in reports for name, value in getattr(report, "user_properties", ()) if name == PROPERTY]
    if made:
        terminalreporter.section(
            f"tools by release ({PASSED} passed, {FAILED} failed, {EMPTY} empty, {ABSENT} not in it)"
        )
        for line in lines_of({(column["game"], column["model"]): column["cells"] for column in made}):
            terminalreporter.write_line(line)
