"""Changes between the pack and no pack on a real console, whose cartridge is known only by its pictures."""

import logging
from collections.abc import Callable
from typing import Any

from autopilot.game import Game
from autopilot.nopack.game import NoPackGame
from autopilot.nopack.observation import NoPackObservation
from mcp_server.running import RunningGame
from pokemon.game import PokemonGame

log = logging.getLogger(__name__)

CHECK_FRAMES = 30  # between the pack's looks at a game that is played without it
NOT_RECOGNISED = "The pictures are of no release that has one. If that is wrong, the owner can name it with --game."


class Fallback:
    """Decides when a console's game should go on with no pack, and when with the pack again.

    `restart` ends a running game's session, and starts one for another plug-in on the same console.
    """

    def __init__(self, pack: PokemonGame, restart: Callable[[RunningGame, Game[Any]], RunningGame]) -> None:
        self._pack, self._restart = pack, restart
        self._checked_at = 0

    def successor(self, running: RunningGame) -> RunningGame | None:
        """Return the game to go on with, if the pictures no longer suit the running one."""
        if self._pack.is_another_game != (running.plugin is self._pack):
            return None
        if running.plugin is not self._pack:
            log.info("The cartridge has been recognised, so its pack is used again")
            return self._restart(running, self._pack)
        log.warning("There is no game pack, so gbrig reads only what any game shows. %s", NOT_RECOGNISED)
        game = self._restart(running, NoPackGame(NOT_RECOGNISED))
        game.session.keypad.before_press += running.session.keypad.before_press  # the owner's save stays protected
        game.state.on_look.append(self._check)
        return game

    def _check(self, seen: NoPackObservation) -> None:
        """Show the pack a picture now and then, in case it is of its game after all."""
        if seen.picture and seen.picture.frame - self._checked_at >= CHECK_FRAMES:
            self._checked_at = seen.picture.frame
            self._pack.read(seen.picture.screen, seen.picture.frame)
