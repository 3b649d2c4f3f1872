"""Loads the fan's (the random test player's) side trips, and inserts a seeded choice of them into its list of steps."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import Field

from common.documents import read_toml, validated
from study.route import ForSomeGames, Part, Route, Step

OUTINGS = Path(__file__).with_name("outings")
FIGHT_CHANCE = 0.25  # that it fights the wild Pokémon of a step, where the route runs


class Recruit(Part):
    """An instruction to catch, on one of these maps, a random species that the team lacks."""

    maps: tuple[str, ...]
    where: Literal["land", "water", "OLD ROD", "GOOD ROD", "SUPER ROD"] = "land"
    species: tuple[str, ...] = ()  # only these
    ball: str = "POKé BALL"  # to buy, if it has too few
    carry: str | None = None  # an HM to teach. Nobody is caught if a member can learn it


class FanStep(Step):
    """A step of a side trip, with extra actions that only the fan (the random test player) takes.

    `make_room` is done before the parts of a plain `Step`, and the rest after them.
    """

    make_room: bool = False  # box a member if the party is full
    recruit: Recruit | None = None
    coach: int = 0  # train on `map` until each recruit has gained so many levels
    coach_to: int = 0  # and has at least this level
    trainers: int = 0  # how many to challenge on `map`
    hand_over: str | None = None  # the species to give to `talk`, or "spare" for the Day Care
    quarry: str | None = None  # the species that `talk` starts a battle with, to be caught with the Master Ball
    hold: str | None = None  # an item for the strongest member to hold, if the bag has it
    stone: bool = False  # buy a stone that evolves a member
    outing: str = ""  # the name of the outing that it belongs to
    needed: bool = False  # the game cannot be won without it


class Outing(ForSomeGames):
    name: str
    before: str  # the label of a route's step
    chance: float = Field(default=1, gt=0, le=1)
    one_of: str | None = None  # of the outings that share this word, exactly one is taken
    goes_with: str | None = None  # it is taken only if the outing of this name is
    needed: bool = False
    steps: tuple[FanStep, ...] = Field(min_length=1)


class Outings(Part):
    version: Literal[1]
    games: tuple[str, ...]
    outing: tuple[Outing, ...]


def load_outings(game: str) -> list[Outing]:
    """Return the side trips that are possible in this game."""
    files = (validated(Outings, read_toml(path), str(path)) for path in sorted(OUTINGS.glob("*.toml")))
    return [outing for file in files if game in file.games for outing in file.outing if outing.is_for(game)]


def itinerary(route: Route, game: str, random: Random) -> list[Step]:
    """Return the steps of a scripted walkthrough for this game, with randomly chosen side trips among them.

    The route's lessons are left out, because the fan decides for itself who learns what.
    """
    possible = load_outings(game)
    groups = defaultdict(list)
    for outing in possible:
        groups[outing.one_of or outing.name].append(outing)
    drawn = [random.choice(group) for group in groups.values()]
    taken: list[Outing] = []
    for outing in possible:
        is_possible = outing in drawn and outing.goes_with in (None, *(each.name for each in taken))
        if is_possible and random.random() < outing.chance:
            taken.append(outing)
    steps: list[Step] = []
    for step in route.steps:
        for outing in (each for each in taken if each.before == step.label):
            marks = {"outing": outing.name, "needed": outing.needed}
            steps += [each.model_copy(update=marks) for each in outing.steps]
        if step.is_for(game) and not step.reference_only:
            steps.append(step.model_copy(update={"teach": None} | _wild_choice(step, random)))
    return steps


def _wild_choice(step: Step, random: Random) -> dict[str, str]:
    return {"wild": "fight"} if random.random() < FIGHT_CHANCE and not step.press_on else {}
