"""Counts a surfer's steps while the open sea is one flat colour, as it is for 24 frames in 90 in Generation II.

Nothing then shows the scroll. But a step takes a frame a pixel, and a moving sprite changes pose every 8 frames.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pokemon.facts import GameFacts
from pokemon.vision.motion import SQUARE, Position, at_rest, walked
from pokemon.vision.sprites import Likeness
from vision.observation import Direction
from vision.tiles import ALIGNED, Offset

_POSE_FRAMES = 8
_SLACK = _POSE_FRAMES // 2  # pixels: a step's first change of pose comes at any time in its first 8 frames
_FIRST_MOVE = 2  # pixels, by the time a new facing shows
_TURN_FRAMES = 6  # on the spot, before a step in a new direction


@dataclass
class Drift:
    """The squares that the player may last have stood on, and how far the step from there has gone."""

    facts: GameFacts
    squares: list[Position]
    facing: Direction | None
    pixels: int | None  # None at rest, and below 0 while turning
    idle_frames: int = 0  # since the walking pose was seen
    standing_frames: int = 0  # since the standing pose was first seen after that

    @classmethod
    def starting_at(
        cls, facts: GameFacts, positions: Sequence[Position], player: Likeness, *, moving: bool
    ) -> "Drift | None":
        """Start counting from these positions. Return None unless all are at the same point of the same step."""
        if len({position[3:] for position in positions}) != 1:
            return None
        direction, pixels = positions[0][3:]
        squares = [Position(*position[:3]) for position in positions]
        return cls(facts, squares, direction or player.facing, pixels if direction or moving else None)

    @property
    def positions(self) -> list[Position]:
        """Where the player is reckoned to be."""
        if not self.pixels or self.pixels < 0:
            return self.squares
        return [square._replace(direction=self.facing, pixels=self.pixels) for square in self.squares]

    def advance(self, frames: int, player: Likeness) -> None:
        """Let some frames pass, after which the player's sprite looks like this."""
        self.standing_frames = self.standing_frames + frames if self.idle_frames and not player.walking else 0
        self.idle_frames = 0 if player.walking else self.idle_frames + frames
        has_turned = player.facing not in (None, self.facing)
        if self.pixels is None:
            if has_turned or player.walking:
                self.pixels = frames // 2 + (-_TURN_FRAMES if has_turned else _SLACK)
        elif has_turned:  # which happens only between steps
            self._walk(round((self.pixels + frames // 2) / SQUARE))
            self.pixels = frames // 2 + _FIRST_MOVE
        elif self.standing_frames >= _POSE_FRAMES:
            self._walk(round((self.pixels + frames - self.idle_frames + _SLACK) / SQUARE))
            self.pixels = None
        else:
            self.pixels += frames
            while self.pixels >= SQUARE:
                self._walk(1)
                self.pixels -= SQUARE
        self.facing = player.facing or self.facing

    def sighted(self, offset: Offset) -> set[Position]:
        """Return the positions close to the reckoned one at which the tiles lie at this offset, now that they show."""
        if self.pixels is None or self.facing is None:
            ways = [self.facing] if self.facing else []
            return {
                end for square in self.squares for end in walked(self.facts, square, offset, _POSE_FRAMES - 1, ways)
            }
        first = min(self.pixels - _SLACK, SQUARE - 1)
        starts = [
            square._replace(direction=self.facing, pixels=first) if first > 0 else square for square in self.squares
        ]
        reach = 2 * _SLACK - 1 + min(first, 0)
        found = {end for start in starts for end in walked(self.facts, start, offset, max(reach, 0), [self.facing])}
        may_have_stopped = offset == ALIGNED and first <= self.idle_frames
        return found.union(self.squares) if may_have_stopped else found

    def _walk(self, steps: int) -> None:
        for _ in range(steps):
            ends = (at_rest(self.facts, square._replace(direction=self.facing)) for square in self.squares)
            self.squares = list(filter(None, ends))
