"""A route: what a walkthrough says to do, as data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hal.documents import read_toml, validated
from hal.errors import BadInput

ROUTE_VERSION = 1
SHIPPED_ROUTES = Path(__file__).parent / "routes"

State = Mapping[str, Any]  # an observation as JSON
Square = tuple[int, int]
# Those that take an intention. A route has no say in buttons or timing.
ErrandTool = Literal["use_item", "use_field_move", "manage_item", "manage_party", "save_game", "type_name"]
Ailment = Literal["HP", "PSN", "PAR", "SLP", "BRN", "FRZ", "FNT"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Condition(Part):
    """Everything that is given must hold."""

    map: int | None = None
    badge: str | None = None
    item: str | None = None  # as the screen spells it
    party: int | None = Field(default=None, ge=1, le=6)  # at least so many members
    level: int | None = Field(default=None, ge=1, le=100)  # the highest in the party is at least this

    def holds(self, state: State) -> bool:
        return (
            self.map in (None, state.get("map_id"))
            and self.badge in (None, *state.get("badges", ()))
            and self.item in (None, *(item["name"] for item in state.get("bag", ())))
            and len(state.get("party", ())) >= (self.party or 0)
            and highest_level(state) >= (self.level or 0)
        )


class Errand(Part):
    tool: ErrandTool
    arguments: dict[str, str | int | bool] = {}


class Catch(Part):
    species: str  # as the screen spells it
    ball: str = "POKé BALL"


class Step(Part):
    """Its parts are done in the order of these fields, again and again until `until` holds."""

    note: str
    heal: bool = False
    via: tuple[tuple[int, int, int], ...] = ()  # map, x and y
    map: int | None = Field(default=None, ge=0, le=255)
    at: Square | None = None
    buy: dict[str, Annotated[int, Field(ge=1, le=99)]] = {}  # until the bag holds so many
    talk: Square | None = None
    errand: Errand | None = None
    answers: tuple[str, ...] = ()
    train: bool = False  # in this map's grass
    catch: Catch | None = None  # likewise
    wild: Literal["fight", "run"] = "run"
    press_on: bool = False  # even with little HP, where going back is no safer
    until: Condition | None = None
    milestone: str | None = None  # makes `until` a goal that can be asked for

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.train or self.catch or self.milestone) and not self.until:
            raise ValueError("a step with train, catch or milestone needs until")
        if (self.train or self.catch or self.buy or self.talk or self.at) and self.map is None:
            raise ValueError("a step with train, catch, buy, talk or at needs map")
        return self


class Route(Part):
    version: int = Field(ge=1, le=ROUTE_VERSION)
    games: tuple[str, ...]
    remedies: dict[Ailment, str] = {}  # given when needed, for as long as the bag has them
    steps: tuple[Step, ...] = Field(alias="step", min_length=1)

    @property
    def milestones(self) -> dict[str, Condition]:
        """In order. The last is the goal."""
        return {step.milestone: step.until for step in self.steps if step.milestone and step.until}


def highest_level(state: State) -> int:
    levels: list[int] = [member.get("level", 0) for member in state.get("party", ())]
    return max(levels, default=0)


def load_route(goal: str, file: Path | None = None) -> Route:
    """The steps up to that milestone, from `file` or from whichever shipped route has it."""
    paths = [file] if file else sorted(SHIPPED_ROUTES.glob("*.toml"))
    routes = [validated(Route, read_toml(path), str(path)) for path in paths]
    for route in routes:
        for index, step in enumerate(route.steps):
            if step.milestone == goal:
                return route.model_copy(update={"steps": route.steps[: index + 1]})
    goals = ", ".join(name for route in routes for name in route.milestones)
    raise BadInput(f"There is no goal called {goal!r}. The goals are: {goals or 'none, as no step has a milestone'}.")
