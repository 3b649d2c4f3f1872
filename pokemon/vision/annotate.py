"""Draws what vision read over a screen: the tile grid, text, walkable ground, people and unknown tiles."""

import cv2
import numpy as np

from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, Observation
from pokemon.symbols import DECORATION, spell
from pokemon.vision.classify import Classification
from pokemon.vision.motion import SQUARE
from pokemon.vision.reader import ScreenReader
from vision.fingerprint import TILE, UNKNOWN
from vision.observation import STEPS, Direction

ZOOM = 6
Colour = tuple[int, int, int]  # BGR

_GREY, _GREEN, _YELLOW, _RED = (150, 150, 150), (60, 200, 60), (0, 210, 240), (40, 40, 230)
_BLUE, _ORANGE, _WHITE = (230, 110, 20), (0, 130, 255), (255, 255, 255)
_GROUND = {"1": _GREEN, "?": _YELLOW}
_KEY = (("ground", _GREEN), ("unsure", _YELLOW), ("text", _BLUE), ("sprite", _ORANGE), ("unknown tile", _RED))
_TINT = 0.35
_LINE_PIXELS, _LETTER_PIXELS = 28, 18


def annotate(screen: Screen, seen: Observation, reader: ScreenReader) -> Pixels:
    """Return the screen enlarged, with what was read drawn over it and a caption and legend below, in BGR."""
    classification = reader.classify(screen)
    picture = np.zeros((HEIGHT * ZOOM + 2 * _LINE_PIXELS, WIDTH * ZOOM, 3), np.uint8)
    picture[: HEIGHT * ZOOM] = screen.picture.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
    _draw_ground(picture[: HEIGHT * ZOOM], seen)
    _draw_tiles(picture[: HEIGHT * ZOOM], classification)
    if classification.grid and any(seen.text):
        _draw_text(picture, classification.grid)
    if seen.scene == "overworld":
        _draw_sprites(picture[: HEIGHT * ZOOM], seen)
    _write(picture, _caption(seen), 8, HEIGHT * ZOOM, _WHITE)
    for number, (name, colour) in enumerate(_KEY):
        _write(picture, name, 8 + number * 110, HEIGHT * ZOOM + _LINE_PIXELS, colour)
    return picture


def _draw_ground(picture: Pixels, seen: Observation) -> None:
    side = SQUARE * ZOOM
    for row, cells in enumerate(seen.walkable or ()):
        for column, cell in enumerate(cells):
            if cell in _GROUND:
                square = picture[row * side : (row + 1) * side, column * side : (column + 1) * side]
                square[:] = square * (1 - _TINT) + np.array(_GROUND[cell]) * _TINT


def _draw_tiles(picture: Pixels, classification: Classification) -> None:
    left, top = (pixels * ZOOM for pixels in classification.tiling.offset)
    side = TILE * ZOOM
    picture[top::side] = picture[:, left::side] = _GREY
    for row, column in np.argwhere(classification.tiling.whole & (classification.tiling.pictures == UNKNOWN)).tolist():
        cv2.rectangle(picture, (left + column * side + 3, top + row * side + 3, side - 5, side - 5), _RED, 1)


def _draw_text(picture: Pixels, grid: tuple[str, ...]) -> None:
    side = TILE * ZOOM
    for row, symbols in enumerate(grid):
        for column, symbol in enumerate(symbols):
            if symbol not in DECORATION and (letters := spell(symbol).strip()):
                cv2.rectangle(picture, (column * side, row * side, side // 2, _LINE_PIXELS - 4), _BLUE, cv2.FILLED)
                _write(picture, letters, column * side + 2, row * side - 2, _WHITE)


def _draw_sprites(picture: Pixels, seen: Observation) -> None:
    stride = seen.player.stride if seen.player else None
    scrolled_x, scrolled_y = (stride.pixels * step for step in STEPS[stride.direction]) if stride else (0, 0)

    def draw(x: int, y: int, name: str, facing: Direction | None) -> None:
        left, top, side = (PLAYER_COLUMN * SQUARE + x) * ZOOM, (PLAYER_ROW * SQUARE + y) * ZOOM, SQUARE * ZOOM
        cv2.rectangle(picture, (left, top, side, side), _ORANGE, 3)
        cv2.rectangle(picture, (left, top + side - _LINE_PIXELS + 4, side, _LINE_PIXELS - 4), _ORANGE, cv2.FILLED)
        _write(picture, name, left + 4, top + side - _LINE_PIXELS + 2, _WHITE)
        if facing:
            middle, (dx, dy) = (left + side // 2, top + side // 3), STEPS[facing]
            tip = middle[0] + dx * side // 3, middle[1] + dy * side // 3
            cv2.arrowedLine(picture, middle, tip, _ORANGE, 4, tipLength=0.5)

    for npc in seen.npcs or ():
        draw(npc.dx * SQUARE - scrolled_x, npc.dy * SQUARE - scrolled_y, npc.kind, npc.facing)
    if seen.player:
        draw(0, 0, seen.player.riding or "player", seen.player.facing)


def _caption(seen: Observation) -> str:
    at = seen.player
    square = f"{at.x}, {at.y}" if at and at.x is not None and at.y is not None else None
    places = f"one of {len(seen.places)} places" if seen.places else None
    return "   ".join(filter(None, (seen.game, seen.scene, seen.screen, seen.map, square, places)))


def _write(picture: Pixels, text: str, left: int, top: int, colour: Colour) -> None:
    cv2.putText(picture, text, (left, top + _LETTER_PIXELS + 2), colour, cv2.FontFace("uni"), _LETTER_PIXELS)
