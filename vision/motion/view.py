"""What one look at a game with no pack tells about movement. Places are in an area's pixels, rightwards and down."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[int, int]
# flip: the view slides to the next screen. cut: nothing links this picture to the last, as in a fade or a menu.
Movement = Literal["still", "scroll", "flip", "cut"]
Perspective = Literal["above", "side"]


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle of pixels, given by its top left corner and its size."""

    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    @property
    def span(self) -> tuple[slice, slice]:
        """The rows and columns that it covers in a plane, which it may reach beyond."""
        return slice(max(0, self.y), max(0, self.y + self.height)), slice(max(0, self.x), max(0, self.x + self.width))

    @classmethod
    def around(cls, centre: Point, size: Point) -> "Box":
        """Return the box of this width and height that has this centre."""
        return cls(centre[0] - size[0] // 2, centre[1] - size[1] // 2, *size)

    def grown(self, margin: int) -> "Box":
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def moved(self, right: int, down: int) -> "Box":
        return Box(self.x + right, self.y + down, self.width, self.height)

    def overlap(self, other: "Box") -> int:
        """Count the pixels that lie in both boxes."""
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(0, width) * max(0, height)


@dataclass(frozen=True, slots=True)
class Thing:
    """A sprite other than the player. Its `kind` is the same in all its poses, and between runs."""

    kind: int
    box: Box


@dataclass(frozen=True, slots=True)
class View:
    """Where the screen lies in the map at one look, and what moves there. Whatever is in doubt is None."""

    frame: int = 0  # the clock's frame when the picture arrived
    movement: Movement = "cut"
    area: int | None = None
    camera: Point | None = None  # the area's pixel at the top left of the screen
    playfield: Box | None = None  # what the screen shows of the area, without status bars
    avatar: Box | None = None
    things: tuple[Thing, ...] = ()
    perspective: Perspective | None = None


def distance(one: Point, other: Point) -> int:
    """Return the greater of two points' distances along the axes."""
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))
