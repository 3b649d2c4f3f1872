"""Everything that is known about a running Pokémon game, with no means to change it."""

from collections.abc import Sequence
from pathlib import Path

from autopilot.journal import Journal
from autopilot.perception import Perception
from autopilot.result import Result
from autopilot.state import RESTARTED
from common.notices import Notices
from pokemon.battle.adviser import Adviser
from pokemon.menus.origin import MenuOrigin
from pokemon.navigation.state import NavigationState
from pokemon.observation import Observation
from pokemon.observer import PokemonObserver, ReleaseFinder
from pokemon.progress.box_memory import BoxMemory
from pokemon.progress.listener import Listener
from pokemon.progress.objectives import PokemonTargets
from pokemon.progress.save_watch import SaveWatch
from pokemon.progress.stuck import PokemonStuckWatch
from pokemon.world.map_tracker import MapTracker

WON = "You have won: the party is in the Hall of Fame. The game has saved itself, and goes on from your home town."


class PokemonState(PokemonObserver):
    """Holds all that is known of a running Pokémon game between tool calls, such as its maps, battles and saves.

    The read-only (observe) tools are handed this.
    """

    def __init__(
        self,
        perception: Perception[Observation],
        releases: ReleaseFinder,
        folder: Path,
        *,
        seen_only: bool = False,
        hints: bool = True,
        notices: Notices | None = None,
    ) -> None:
        super().__init__(perception, releases, folder, notices)
        self.seen_only = seen_only  # the operator limits the agent to the ground that it has seen
        self.hints = hints and not seen_only  # the agent may be told what only a walkthrough knows
        self.saves = SaveWatch(self)
        self.map_tracker = MapTracker(self)
        self.adviser = Adviser(self)
        self.stuck = PokemonStuckWatch(self)
        self.journal = Journal(self, PokemonTargets(self))
        self.listener = Listener(self)
        self.boxes = BoxMemory(self, self.map_tracker.story)
        self.menu_origin = MenuOrigin()
        self.navigation = NavigationState()
        # Each look, message and action is digested in this order, and a reply's remarks follow it too.
        self.followers = (
            self.saves,  # first, so that nobody writes to the wrong playthrough's memory
            self.map_tracker.story,  # the map and the boxes ask it what has happened
            self.map_tracker,
            self.adviser.policy_file,
            self.adviser,
            self.stuck,
            self.journal,
            self.listener,
            self.boxes,
            self.menu_origin,
            self.hud,
            self.unfinished,
        )

    @property
    def memory_edits(self) -> Sequence[str]:
        return self.map_tracker.memory.edits

    def result_of_restart(self) -> Result:
        if self.map_tracker.story.has_just_won:
            return Result("done", WON, cause="won")
        return Result("interrupted", f"{RESTARTED} Call continue_game.", cause="restarted")
