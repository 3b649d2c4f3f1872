"""Makes a game pack from a ROM. Only facts and fingerprints are written; the art stays in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

import numpy as np

from common.errors import BadInput
from hal.frame import Pixels
from pokemon.facts import GameFacts
from pokemon.generation import rules_for_rom
from pokemon.packs import write_facts
from pokemon.symbols import BLANK
from pokemon.vision.art import Art, SpriteSheet
from pokemon.vision.ranking import COLOURLESS, CORES, RANKED_LIGHTS, Light, ranked_sprites, ranked_tiles
from pokemon.vision.stored import VERSION, VERSION_RANKED, Fingerprints, Pose, write_fingerprints
from vision.fingerprint import (
    LEVEL_OF_SPRITE_COLOUR,
    LIGHTINGS,
    SPANS,
    WINDOWS,
    Lighting,
    fingerprint_tiles,
    fingerprint_windows,
    tile_words,
)
from vision.observation import Direction

_FACINGS: tuple[Direction, ...] = ("down", "up", "left")
_MIN_WINDOW_PIXELS = 32  # a smaller one could be guessed from its fingerprint
_MIN_WINDOW_EDGES = 6  # a plainer one could be scenery


def learn(rom: bytes, packs: Path, base: str | None = None) -> Path:
    """Write the ROM's pack under `packs`, and return its folder. With a `base`, only what differs from that pack."""
    rules = rules_for_rom(rom)
    facts = rules.read_facts(rom)
    fingerprints = fingerprint_art(rules.read_art(rom, facts), facts)
    folder = packs / facts.game
    if base == facts.game:
        raise BadInput(f"{base} cannot be its own base. Name another pack, or leave out --base.")
    write_facts(facts, folder, base)
    write_fingerprints(fingerprints, folder, base)
    return folder


def fingerprint_art(art: Art, facts: GameFacts) -> Fingerprints:
    """Return the fingerprints of a game's glyphs, scenery, sprites and title."""
    ranked = art.palettes is not None
    glyphs = {_tiles(art, np.zeros((1, 8, 8), np.uint8))[0]: BLANK}
    for symbol, tile in art.glyphs:
        if symbol != BLANK and tile.min() != tile.max():  # a flat tile could be anything
            glyphs.setdefault(_tiles(art, tile[np.newaxis])[0], symbol)
    lights: Iterable[Light] = LIGHTINGS
    if art.palettes:
        lights = [light for light in RANKED_LIGHTS if not (art.palettes.colour_only and light in COLOURLESS)]
    scenery = {light: _scenery(art, facts, light) for light in lights}
    elsewhere = {key for tiles in scenery["normal"].values() for keys in tiles.values() for key in keys}
    return Fingerprints(
        version=VERSION_RANKED if ranked else VERSION,
        glyphs=dict(sorted(glyphs.items())),
        scenery=scenery,
        poses=[pose for sheet in art.sprites for pose in _poses(sheet, ranked=ranked)],
        title=sorted(set(_tiles(art, art.title)) - elsewhere - set(glyphs)),
        ranked=ranked,
        banner=[] if art.banner is None else sorted(set(_tiles(art, art.banner)) - set(glyphs)),
    )


def _tiles(art: Art, colours: Pixels, light: Light = "normal") -> list[int]:
    """Return the fingerprint of each of a game's tiles as it appears in this light."""
    levels = ranked_tiles(RANKED_LIGHTS[light][colours]) if art.palettes else LIGHTINGS[cast(Lighting, light)][colours]
    return list(map(int, fingerprint_tiles(tile_words(levels))))


def _scenery(art: Art, facts: GameFacts, light: Light) -> dict[int, dict[int, list[int]]]:
    """Return the fingerprints of each tile that the maps use, by tileset and tile id."""
    scenery: dict[int, dict[int, list[int]]] = {}
    for tileset, pictures in art.scenery.items():
        used = set(b"".join(facts.tilesets[tileset].blocks))
        recolourings = art.palettes.recolourings[tileset] if art.palettes and light == "normal" else {}
        scenery[tileset] = {}
        for tile in sorted(used.intersection(range(len(pictures)))):
            others = [np.array(order, np.uint8)[pictures[tile]] for order in recolourings.get(tile, ())]
            scenery[tileset][tile] = sorted(set(_tiles(art, np.concatenate([pictures[tile], *others]), light)))
    return scenery


def _poses(sheet: SpriteSheet, *, ranked: bool) -> Iterator[Pose]:
    """Yield each way in which a sprite can appear, mirror images included."""
    if len(sheet.frames) == 1:
        yield Pose(role=sheet.role, facing=None, walking=False, windows=_windows(sheet.frames[0], ranked=ranked))
        return
    for number, frame in enumerate(sheet.frames):
        facing, walking = _FACINGS[number % len(_FACINGS)], number >= len(_FACINGS)
        yield Pose(role=sheet.role, facing=facing, walking=walking, windows=_windows(frame, ranked=ranked))
        if facing == "left" or walking:  # the mirror image faces right, or has the other foot forward
            mirrored = "right" if facing == "left" else facing
            yield Pose(
                role=sheet.role, facing=mirrored, walking=walking, windows=_windows(frame[:, ::-1], ranked=ranked)
            )


def _windows(frame: Pixels, *, ranked: bool) -> tuple[int, ...]:
    """Return a fingerprint for each horizontal band of a sprite frame: that of its widest opaque, detailed window."""
    levels = LEVEL_OF_SPRITE_COLOUR[frame]
    if ranked:
        levels = ranked_sprites(frame, next((core for core in CORES if frame[core].all()), CORES[0]))
    fingerprints = fingerprint_windows(levels[np.newaxis])[0]
    by_band: dict[int, int] = {}
    for number, window in enumerate(WINDOWS):
        part = levels[window]
        edges = np.count_nonzero(part[1:] != part[:-1]) + np.count_nonzero(part[:, 1:] != part[:, :-1])
        if frame[window].all() and part.size >= _MIN_WINDOW_PIXELS and edges >= _MIN_WINDOW_EDGES:
            by_band.setdefault(number // len(SPANS), int(fingerprints[number]))
    return tuple(by_band.values())
