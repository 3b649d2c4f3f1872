"""The fields that can be read from one picture of any game. A game adds its own in a subclass.

A wrong fact is worse than a missing one, so whatever cannot be read is None or empty.
"""

from dataclasses import dataclass
from typing import Literal, TypeVar

Scene = Literal["title", "overworld", "dialogue", "menu", "battle", "transition", "no_signal", "unknown"]
Direction = Literal["up", "down", "left", "right"]

STEPS: dict[Direction, tuple[int, int]] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
UNREADABLE_SCENES = ("transition", "unknown", "no_signal")
FROZEN_SCREEN = "frozen"  # with the scene no_signal: the capture repeats one picture


@dataclass(frozen=True, slots=True)
class Stride:
    """A step that the player is in the middle of, leading away from the square at `x` and `y`."""

    direction: Direction
    pixels: int  # how far it has gone


@dataclass(frozen=True, slots=True)
class Player:
    """Where the player is on the map, and what they are doing there."""

    x: int | None = None  # like the game's own, these change when a step ends
    y: int | None = None
    facing: Direction | None = None
    riding: str | None = None  # such as "bicycle"
    stride: Stride | None = None


@dataclass(frozen=True, slots=True)
class Menu:
    """The menu that has the cursor."""

    options: tuple[str, ...] = ()  # those in view, in reading order
    selected: str | None = None
    cursor: int | None = None  # index into `options`, since labels can repeat
    columns: int = 1
    marked: int | None = None  # the option that has been picked up, to be moved
    scrolls: bool = False  # there may be more options above or below


@dataclass(frozen=True, slots=True)
class Observation:
    """What is known of the game at one moment."""

    scene: Scene
    screen: str | None = None  # finer than the scene, in the game's own terms
    game: str | None = None  # the name of the pack that it was read with
    map_id: int | None = None
    map: str | None = None
    player: Player | None = None
    dialogue: str | None = None  # the text box's lines, joined by a space
    dialogue_lines: tuple[str, ...] = ()
    prompt: bool = False  # the text box shows that it waits for a press
    menu: Menu | None = None
    text: tuple[str, ...] = ()  # a string for each row of tiles

    @property
    def menu_answers_a(self) -> bool:
        """Whether pressing A in this screen's menu must change the picture.

        If so, no change suggests a frozen capture.
        """
        return True


Seen = TypeVar("Seen", bound=Observation)
