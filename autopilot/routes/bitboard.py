"""Stores a map's squares as the bits of an integer, so that a search can step from its whole frontier at once."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision.observation import STEPS, Direction

Squares = int  # a bit for each, row by row


class Sweep(NamedTuple):
    """All of a map's moves of one kind in one direction, as a bit mask of their starting squares."""

    kind: Literal["step", "surf", "jump"]
    direction: Direction
    starts: Squares
    offset: int  # from the bit of a move's start to that of its end


def shifted(squares: Squares, offset: int) -> Squares:
    """Return the squares moved by a signed number of bits."""
    return squares << offset if offset > 0 else squares >> -offset


def bits(squares: Squares) -> Iterator[int]:
    """Yield the index of each set bit, the highest first."""
    while squares:
        bit = squares.bit_length() - 1
        squares ^= 1 << bit
        yield bit


def packed(chosen: NDArray[np.bool_]) -> Squares:
    """Return the squares at which an array is true."""
    return int.from_bytes(np.packbits(chosen, axis=None, bitorder="little").tobytes(), "little")


def step_offsets(width: int) -> dict[Direction, int]:
    """Return by how many bits a step in each direction moves, on a board with rows of this width."""
    return {direction: dx + dy * width for direction, (dx, dy) in STEPS.items()}
