"""The fields that can be read from a game with no pack. Each is None or empty when it is in doubt."""

from dataclasses import dataclass, field

from calibration.screen import Screen
from vision.layout.reader import Layout
from vision.observation import Observation
from vision.text.lines import Line


@dataclass(frozen=True, slots=True)
class Avatar:
    """Where the player is in the area, in pixels."""

    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Thing:
    """A sprite other than the player, with its place in the area's pixels."""

    kind: str
    x: int
    y: int
    name: str | None = None  # what the agent has called this kind


@dataclass(frozen=True, slots=True)
class Picture:
    """A recovered screen, and the frame at which it was captured."""

    screen: Screen
    frame: int


@dataclass(frozen=True, slots=True)
class NoPackObservation(Observation):
    """What is known of a game with no pack at one moment. Its `text` has the lines of writing, from the top."""

    area: int | None = None  # gbrig's own number for this room or scrolling map
    avatar: Avatar | None = None
    things: tuple[Thing, ...] = ()
    # The rest is for the play loop, and is in no reply.
    picture: Picture | None = field(default=None, repr=False, compare=False)  # what this was read from
    lines: tuple[Line, ...] = field(default=(), repr=False, compare=False)  # `text`, with where it is
    layout: Layout = field(default=Layout(), repr=False, compare=False)
    changes: int = field(default=0, repr=False, compare=False)  # counts pictures that showed more than an animation
