from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS
from pokemon.terrain import MARGIN


def walkable_view(ground, x, y):
    """Return the squares of a Terrain that are in view from this one, in the form of `Observation.walkable`."""
    top, left = y + MARGIN - PLAYER_ROW, x + MARGIN - PLAYER_COLUMN
    rows = ground.walkable[top : top + VIEW_ROWS, left : left + VIEW_COLUMNS]
    return tuple("".join("01"[is_ground] for is_ground in row) for row in rows.tolist())
