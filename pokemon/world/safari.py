"""Tracks the steps and balls left in the Safari Zone: read from the menus, and counted in between."""

import re

from pokemon.facts import GameFacts
from pokemon.observation import Observation, Place
from pokemon.story.rules import story_tables
from pokemon.world.chart import chart
from pokemon.world.view import possible_spots, steps_apart

_STEPS_ROW, _BALLS_ROW, _BOX_COLUMNS = 1, 3, 9  # of the box beside the start menu
_STEPS = re.compile(r"(\d+)/500")
_COUNT = re.compile(r"×\s*(\d+)")


class Safari:
    """The state of the present Safari game, as far as it is known."""

    def __init__(self) -> None:
        self.inside = False
        self.steps: int | None = None
        self.balls: int | None = None
        self.ran_out: str | None = None  # "steps" or "balls", until the agent has been told
        self.warned: set[str] = set()  # what the agent has been told, in this game, that the steps will not last for
        self._at: Place | None = None  # where the last step that was counted ends
        self._throwing = False

    def state(self) -> dict[str, int]:
        counts = {"steps": self.steps, "balls": self.balls}
        return {name: count for name, count in counts.items() if count is not None}

    def look(self, facts: GameFacts, seen: Observation) -> None:
        """Update the counts from an observation."""
        if seen.scene == "overworld" and (spots := possible_spots(seen)):
            self._move(facts, seen, spots)
        elif seen.screen == "start_menu" and seen.menu and (steps := _STEPS.search(seen.text[_STEPS_ROW])):
            balls = _COUNT.search(seen.text[_BALLS_ROW][:_BOX_COLUMNS])
            self.inside, self.steps, self.balls = True, int(steps[1]), int(balls[1]) if balls else self.balls
        elif seen.screen == "safari_menu" and seen.menu:
            balls = _COUNT.search(seen.menu.options[0])
            self.balls, self._throwing = int(balls[1]) if balls else self.balls, seen.menu.cursor == 0
        elif self._throwing and seen.dialogue and self.balls:
            self.balls, self._throwing = self.balls - 1, False
        elif seen.scene == "title":
            self._end()

    def _end(self) -> None:
        self.inside, self.steps, self.balls, self._at, self.warned = False, None, None, None, set()

    def _move(self, facts: GameFacts, seen: Observation, spots: list[Place]) -> None:
        """Count the steps to the player's new place, and notice when the Safari game has ended."""
        inside = {spot.map_id in story_tables(facts).safari_maps for spot in spots}
        if inside == {True}:
            stride = seen.player.stride if seen.player else None
            at = spots[0].toward(stride.direction) if stride else spots[0]
            self.inside = True
            self._count(facts, at if len(spots) == 1 else None)
        elif inside == {False} and self.inside:
            by_the_door = self._at and self._at.square in chart(facts, self._at.map_id).warps
            if not by_the_door and any(
                facts.maps[spot.map_id].name == story_tables(facts).safari_gate for spot in spots
            ):
                self.ran_out = "balls" if self.balls == 0 else "steps"
            self._end()

    def _count(self, facts: GameFacts, at: Place | None) -> None:
        last, self._at = self._at, at
        if self.steps is None or at == last:
            return
        if at is None or last is None:
            self.steps = None
        elif at.map_id == last.map_id:
            self.steps = max(0, self.steps - int(steps_apart(at, last)))
        else:
            self.steps = _after_warp(facts, self.steps, last, at)


def _after_warp(facts: GameFacts, steps: int, last: Place, at: Place) -> int | None:
    """Return the steps left after a warp between two places, counting the steps into and out of it."""
    warps = [warp for warp in facts.maps[last.map_id].warps if warp.to_map == at.map_id]
    taken = min(warps, key=lambda warp: steps_apart(last, Place(last.map_id, warp.x, warp.y)), default=None)
    if not taken:
        return None
    door = facts.maps[at.map_id].warps[taken.to_warp]
    way_out, way_in = Place(last.map_id, taken.x, taken.y), Place(at.map_id, door.x, door.y)
    return max(0, steps - int(steps_apart(last, way_out) + steps_apart(way_in, at)))
