"""Cuts the reference player's route into legs at its labels, so that all of a game's starts share one playthrough."""

import itertools

from mcp import Client

from common.errors import BadInput
from study.player import Player
from study.route import Route, Step, shipped_routes


def legs_before(game: str, label: str) -> list[tuple[Route, int]]:
    """Return the legs from a new game up to the step with this label.

    Each is the route as far as the leg's end, and the index of its first step.
    """
    known: list[str] = []
    for route in (each for each in shipped_routes() if game in each.games):
        steps = tuple(step for step in route.steps if step.is_for(game))
        labels = {step.label: index for index, step in enumerate(steps) if step.label}
        if label in labels:
            breaks = (index for index in labels.values() if index < labels[label] and not steps[index].no_break)
            ends = [0, *breaks, labels[label]]
            return [(route.model_copy(update={"steps": steps[:end]}), first) for first, end in itertools.pairwise(ends)]
        known += labels
    raise BadInput(
        f"start.before: no step for {game} has the label {label!r}. There are: {', '.join(known) or 'none'}."
    )


class LegPlayer(Player):
    """The reference player on one leg: it begins or continues the game, plays from a given step, and saves."""

    def __init__(self, client: Client, route: Route, first: int) -> None:
        super().__init__(client, route)
        self._first = first

    async def _first_step(self) -> int:
        await super()._first_step()
        return self._first

    def _plan(self, game: str) -> list[Step]:
        return [*self._route.steps]

    async def _follow(self) -> None:
        await super()._follow()
        await self._caller.act("save_game")
