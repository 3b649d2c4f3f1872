"""A made-up game of random art, with the awkward places of a real one, and a painter for its screens."""

from dataclasses import replace

import numpy as np

from calibration.screen import Screen
from pokemon import symbols
from pokemon.facts import OUTSIDE, Connection, Floor, GameFacts, GameMap, MapObject, Slide, Swap, Tileset, Warp
from pokemon.packs import write_facts
from pokemon.terrain import MARGIN, Terrain
from pokemon.vision.art import Art, SpriteSheet
from pokemon.vision.learn import fingerprint_art
from pokemon.vision.stored import write_fingerprints
from vision.observation import STEPS

NAME = "toy"
TOWN, ROAD, LEFT_HOUSE, RIGHT_HOUSE, CORRIDOR, CAVE, SHOP, LIFT, DOJO, SEA, SUBWAY = range(11)
KINDS = 24  # of block; the even ones are ground
VOID, POND, TREE, STUMP = KINDS, KINDS + 1, KINDS + 2, KINDS + 3
TREE_BLOCK = (4, 3)
CLERK = (2, 2)
LIT, DARK, POISONED, FADING = (0, 1, 2, 3), (2, 3, 3, 3), (2, 1, 2, 3), (1, 2, 3, 3)
FRAMES = {"down": 0, "up": 1, "left": 2, "right": 2}

_luck = np.random.default_rng(7)


def _noise(*shape, colours=(0, 1, 2, 3)):
    return _luck.choice(np.array(colours, np.uint8), shape)


def _blocks(width, height):
    return bytearray(_luck.integers(0, KINDS, width * height // 4).tolist())


def _sheet(role, frames):
    pictures = _noise(frames, 16, 16, colours=(1, 2, 3))
    pictures[:, 0] = pictures[:, :, :2] = pictures[:, :, 14:] = 0
    return SpriteSheet(role, pictures)


def _facts():
    shapes = [
        bytes([4 * block, 4 * block + 1] * 2 + [4 * block + 2, 4 * block + 3] * 2) * 2 for block in range(STUMP + 1)
    ]
    ground = tuple(4 * block + 2 for block in (*range(0, KINDS, 2), STUMP))
    outdoors = Tileset(0, "OUT", tuple(shapes), ground, outdoors=True)
    town, room = _blocks(20, 18), bytes(_blocks(8, 8))
    town[TREE_BLOCK[1] * 10 + TREE_BLOCK[0]], town[55] = TREE, POND
    doors = (Warp(3, 3, LEFT_HOUSE, 0), Warp(15, 3, RIGHT_HOUSE, 0), Warp(3, 15, CORRIDOR, 0), Warp(15, 15, LIFT, 0))
    maps = [
        GameMap(
            TOWN, "TOWN", 0, 20, 18, bytes(town), VOID, (Connection("up", ROAD, 2),), doors,
            swaps=(Swap(*TREE_BLOCK, TREE, STUMP, "tree"),), slides=(Slide(10, 16, "hole", RIGHT_HOUSE, 5, 5),),
            objects=(MapObject(6, 6, 1, wanders=True),),
        ),
        GameMap(ROAD, "ROAD", 0, 16, 20, bytes(_blocks(16, 20)), VOID, (Connection("down", TOWN, -2),)),
        GameMap(LEFT_HOUSE, "LEFT_HOUSE", 1, 8, 8, room, VOID, warps=(Warp(3, 7, OUTSIDE, 0),)),
        GameMap(RIGHT_HOUSE, "RIGHT_HOUSE", 1, 8, 8, room, VOID, warps=(Warp(3, 7, OUTSIDE, 1),)),
        GameMap(CORRIDOR, "CORRIDOR", 1, 60, 4, bytes([0] * 30 + [2] * 30), VOID, warps=(Warp(1, 1, TOWN, 2),)),
        GameMap(CAVE, "CAVE", 1, 16, 16, bytes(_blocks(16, 16)), VOID, dark=True),
        GameMap(SHOP, "SHOP", 1, 8, 8, room, VOID, objects=(MapObject(*CLERK, 1),)),
        GameMap(
            LIFT, "LIFT", 1, 4, 4, bytes(_blocks(4, 4)), VOID, warps=(Warp(1, 3, TOWN, 3),),
            floors=(Floor("1F", TOWN, 3), Floor("2F", LEFT_HOUSE, 0)),
        ),
        GameMap(DOJO, "DOJO", 2, 20, 18, bytes(town), VOID),
        GameMap(SEA, "SEA", 3, 30, 30, bytes([1] * 30 + [0] * 195), VOID),
        GameMap(SUBWAY, "SUBWAY", 4, 40, 6, bytes([1] * 20 + ([3] + [0] * 19) * 2), VOID),
    ]  # fmt: skip
    tilesets = {0: outdoors} | {id: replace(outdoors, id=id, name=f"IN_{id}", outdoors=False) for id in (1, 2, 3, 4)}
    return GameFacts(NAME, "en", {game_map.id: game_map for game_map in maps}, tilesets)


def _scenery():
    tiles = [_noise(1, 8, 8) for _ in range(4 * (STUMP + 1))]
    tiles[4 * VOID : 4 * POND] = [np.full((1, 8, 8), 3, np.uint8)] * 4
    tiles[4 * POND] = _noise(3, 8, 8)
    return tiles


FACTS = _facts()
GLYPHS = {symbol: _noise(8, 8, colours=(0, 0, 3)) for symbol in symbols.BOX + "ABCDEFGHIJKLMNOPQRSTUVWXYZ▶"}
SHEETS = {role: _sheet(role, 6) for role in ("player", "bicycle", "surf", "person")}
SHEETS |= {role: _sheet(role, 1) for role in ("ball", "boulder")}
ART = Art(list(GLYPHS.items()), {0: _scenery(), 1: _scenery()}, list(SHEETS.values()), _noise(40, 8, 8))
ART.scenery[2] = [_noise(1, 8, 8, colours=(1, 2)) for _ in ART.scenery[1]]
# Waves roll sideways, so that each frame is another one shifted.
ART.scenery[3] = [np.array([np.roll(ART.scenery[0][0][0], pixels, axis=1) for pixels in range(5)])] * 4 + _scenery()[4:]
# A floor with thin lines in the middle shades, and a wall that is the same all along.
_LATTICE = (1 + np.eye(8, dtype=np.uint8))[None]
_WALL = np.repeat(np.array([1, 3, 1, 1, 3, 3, 1, 3], np.uint8), 8).reshape(1, 8, 8)
ART.scenery[4] = [_LATTICE] * 4 + [_WALL] * 4 + _scenery()[8:]


def install(state_dir):
    write_facts(FACTS, state_dir / "packs" / NAME)
    write_fingerprints(fingerprint_art(ART, FACTS), state_dir / "packs" / NAME)


def paint(map_id, x, y, facing="down", pixels=0, *, role="player", others=(), swapped=None, palette=LIT, tick=0):
    """Shades. `others` are (role, facing, pixels right of the player, pixels below him)."""
    tiles = np.array([pictures[tick % len(pictures)] for pictures in ART.scenery[FACTS.maps[map_id].tileset]])
    layout = Terrain(FACTS, map_id, swapped).tiles
    whole = tiles[layout].transpose(0, 2, 1, 3).reshape(8 * len(layout), -1)
    dx, dy = STEPS[facing]
    left, top = 16 * (x + MARGIN - 4) + dx * pixels, 16 * (y + MARGIN - 4) + dy * pixels
    canvas = np.pad(np.array(palette, np.uint8)[whole[top : top + 144, left : left + 160]], 16)
    sprite_palette = np.array((3, 3, 3, 3) if palette == DARK else (0, 0, 1, 3), np.uint8)
    for name, way, right, down in [*others, (role, facing, 0, 0)] if role else others:
        frames = SHEETS[name].frames
        frame = frames[(FRAMES[way] + (3 if pixels >= 8 and not right and not down else 0)) % len(frames)]
        frame = frame[:, ::-1] if way == "right" else frame
        canvas[76 + down : 92 + down, 80 + right : 96 + right][frame > 0] = sprite_palette[frame[frame > 0]]
    return canvas[16:-16, 16:-16].copy()


def with_box(shades, *lines, palette=LIT):
    rows = [
        "┌" + "─" * 18 + "┐",
        *(f"│{line:18}│" for text in (*lines, "")[:2] for line in ("", text)),
        "└" + "─" * 18 + "┘",
    ]
    cells = np.array([[GLYPHS.get(symbol, np.zeros((8, 8), np.uint8)) for symbol in row] for row in rows])
    return np.vstack([shades[:96], np.array(palette, np.uint8)[cells.transpose(0, 2, 1, 3).reshape(48, 160)]])


def title():
    shades = flat(0)
    shades[16:32] = ART.title.reshape(2, 20, 8, 8).transpose(0, 2, 1, 3).reshape(16, 160)
    return shades


def flat(shade):
    return np.full((144, 160), shade, np.uint8)


def screen(shades, **more):
    return Screen(shades, np.dstack([255 - 85 * shades] * 3), **more)
