"""The format of a route: a walkthrough, as a list of steps in a TOML file, that a scripted player follows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from common.documents import read_toml, validated
from common.errors import BadInput
from pokemon.facts import Square

ROUTE_VERSION = 3
SHIPPED_ROUTES = Path(__file__).parent / "routes"

State = Mapping[str, Any]  # an observation as JSON
Map = Annotated[int, Field(ge=0, le=0xFFFF)] | str  # its number, or its name as replies give it
# Those that take an intention. A route has no say in buttons or timing.
ErrandTool = Literal["use_item", "use_field_move", "manage_item", "manage_party", "save_game", "type_name"]
Ailment = Literal["HP", "PSN", "PAR", "SLP", "BRN", "FRZ", "FNT"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Condition(Part):
    """A test of the game's state, such as being on a map or having a badge. Every field that is set must hold."""

    map: Map | None = None
    badge: str | None = None
    item: str | None = None
    party: int | None = Field(default=None, ge=1, le=6)  # at least so many members
    level: int | None = Field(default=None, ge=1, le=100)  # the highest in the party is at least this
    hall_of_fame: bool = False
    event: str | None = None  # of the story, as get_game_state lists those that have happened

    def holds(self, state: State) -> bool:
        return (
            is_on(state, self.map)
            and self.badge in (None, *state.get("badges", ()))
            and self.item in (None, *(item["name"] for item in state.get("bag", ())))
            and len(state.get("party", ())) >= (self.party or 0)
            and highest_level(state) >= (self.level or 0)
            and (not self.hall_of_fame or bool(state.get("hall_of_fame")))
            and self.event in (None, *state.get("story", {}).get("happened", ()))
        )


class Errand(Part):
    tool: ErrandTool
    arguments: dict[str, str | int | bool] = {}


class Catch(Part):
    species: str
    ball: str = "POKé BALL"
    where: str | None = None  # as `hunt` takes it, such as water


class Teach(Part):
    item: str  # a TM or HM
    member: Annotated[int, Field(ge=1, le=6)] | str = 1  # or the first after it who is able; or else a species
    forget: tuple[str, ...] = ()  # the first of these that it knows; failing that, its first move


class ForSomeGames(Part):
    only: tuple[str, ...] = ()  # the games that it is for, if not all
    unless: tuple[str, ...] = ()  # the games that it is not for

    def is_for(self, game: str) -> bool:
        return game in (self.only or (game,)) and game not in self.unless


class Step(ForSomeGames):
    """One step of a scripted player's walkthrough, such as going somewhere, shopping or talking to someone.

    Its parts are done in the order of these fields, again and again until `until` holds.
    """

    note: str
    reference_only: bool = False  # it builds the reference player's own party, so the fan leaves it out
    use: tuple[str, ...] = ()  # one of each that the bag has, on the lead
    heal: bool = False
    deposit: tuple[str, ...] = ()  # all of each that the bag has, in that Center's PC
    via: tuple[tuple[Map, int, int], ...] = ()
    map: Map | None = None
    at: Square | None = None
    sell: tuple[str, ...] = ()  # all of each that the bag has
    buy: dict[str, Annotated[int, Field(ge=1, le=99)]] = {}  # until the bag holds so many
    talk: Square | str | None = None
    errand: Errand | None = None
    answers: tuple[str, ...] = ()
    teach: Teach | None = None
    train: bool = False  # in this map's grass
    catch: Catch | None = None  # likewise
    boost: tuple[str, ...] = ()  # given as the first turns against a trainer
    wild: Literal["fight", "run"] = "run"
    press_on: bool = False  # even with little HP, where going back is no safer
    label: str | None = None
    no_break: bool = False  # the game must not be switched off before it: the server would forget a puzzle's state
    after_blackout: str | None = None  # the label of the step to go back to
    until: Condition | None = None
    milestone: str | None = None  # makes `until` a goal that can be asked for

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.train or self.catch or self.milestone) and not self.until:
            raise ValueError("a step with train, catch or milestone needs until")
        if (self.train or self.catch or self.buy or self.sell or self.talk or self.at) and self.map is None:
            raise ValueError("a step with train, catch, buy, sell, talk or at needs map")
        return self


class _Steps(Part):
    step: tuple[Step, ...]


class Route(Part):
    version: int = Field(ge=1, le=ROUTE_VERSION)
    games: tuple[str, ...]
    follows: str | None = None  # the file, beside this one or shipped, whose steps come first
    remedies: dict[Ailment, str] = {}  # given when needed, for as long as the bag has them
    replies: dict[str, str] = {}  # the answer to any question with these words, ahead of a step's own answers
    steps: tuple[Step, ...] = Field(alias="step", min_length=1)
    policy: dict[str, str | int | bool | list[str]] = {}  # the arguments of set_battle_policy

    @model_validator(mode="after")
    def _names_what_it_has(self) -> Self:
        labels: set[str | None] = {None}
        for step in self.steps:
            labels.add(step.label)
            if step.after_blackout not in labels:
                raise ValueError(f"after_blackout is {step.after_blackout!r}, and no earlier step has that label")
            if strangers := {*step.only, *step.unless} - {*self.games}:
                raise ValueError(f"a step names the game {min(strangers)!r}, which is not among games")
        return self

    @property
    def milestones(self) -> dict[str, Condition]:
        """The condition for reaching each milestone, by name and in order of play. The last is the goal."""
        return {step.milestone: step.until for step in self.steps if step.milestone and step.until}


def is_on(state: State, place: int | str | None) -> bool:
    return place in (None, state.get("map_id"), state.get("map"))


def highest_level(state: State) -> int:
    levels: list[int] = [member.get("level", 0) for member in state.get("party", ())]
    return max(levels, default=0)


def read_route(path: Path, later: tuple[Path, ...] = ()) -> Route:
    """Read a route, with the steps of the one that it `follows` put first. `later` are those that follow it."""
    table = read_toml(path)
    if isinstance(name := table.get("follows"), str):
        before = path.parent / name if (path.parent / name).exists() else SHIPPED_ROUTES / name
        if before.resolve() in (chain := (*later, path.resolve())):
            raise BadInput(f"{path} follows {name}, which leads back to it. Take out one of the `follows`.")
        earlier = read_route(before, chain)
        steps = table.get("step", [])
        table = {"policy": earlier.policy, "remedies": earlier.remedies, "replies": earlier.replies, **table}
        own = validated(_Steps, {"step": steps}, str(path))  # so that a fault is told by its place in this file
        table["step"] = [*earlier.steps, *own.step]
    return validated(Route, table, str(path))


def shipped_routes() -> list[Route]:
    """Return the routes that come with gbrig."""
    return [read_route(path) for path in sorted(SHIPPED_ROUTES.glob("*.toml"))]


def load_route(goal: str, file: Path | None = None, game: str | None = None) -> Route:
    """Load a scripted player's steps up to the milestone `goal`, from `file` or the shipped route that has it.

    Where several have it, the one for `game` is taken, or else the one that serves most games.
    """
    routes = [read_route(file)] if file else shipped_routes()
    for route in sorted(routes, key=lambda each: (game not in each.games, -len(each.games), len(each.steps))):
        for index, step in reversed(list(enumerate(route.steps))):  # each game may have its own step for it
            if step.milestone == goal:
                return route.model_copy(update={"steps": route.steps[: index + 1]})
    goals = ", ".join(dict.fromkeys(name for route in routes for name in route.milestones))
    raise BadInput(f"There is no goal called {goal!r}. The goals are: {goals or 'none, as no step has a milestone'}.")
