"""Chooses the game plug-in for a cartridge, and the tools that a server offers."""

import logging
from collections.abc import Mapping
from typing import Any

from autopilot.game import Game
from autopilot.nopack.game import NoPackGame
from autopilot.tools import Needs, Tool, tagged
from common.errors import BadInput
from gbrig.backends import why_no_pack
from gbrig.offering import tools_for
from gbrig.settings import NO_PACK, Settings
from hal.sim.console import Console
from mcp_server.registry import Scope, Toolbox, common_tools, permitted
from mcp_server.running import RunningGame
from pokemon.game import PokemonGame, SaveKeeping
from pokemon.observer import KnownRelease
from pokemon.packs import load_facts
from pokemon.progress.playthroughs import Playthroughs
from pokemon.session import PokemonSession
from pokemon.vision.shadow import Shadow

log = logging.getLogger(__name__)

UNGUARDED = "gbrig cannot tell when this game saves, so gbrig play needs --save-over to play it on a console."
NO_PACK_CHOSEN = "The operator chose to play with none."


def choose_game(
    settings: Settings,
    pack: str | None,
    console: Console | None,
    playthroughs: Playthroughs,
    *,
    unattended: bool,
    save_over: bool,
) -> Game[Any]:
    """Return the plug-in that the settings name, or else the one for this cartridge. A console may hold any."""
    protect = unattended and not save_over
    if (plugin := _plugin(settings)) or settings.game == NO_PACK:
        if protect and not console:
            raise BadInput(UNGUARDED)
        return plugin() if plugin else NoPackGame(NO_PACK_CHOSEN)
    if console and not pack:
        why = why_no_pack(console.cartridge) or ""
        log.warning("There is no game pack, so gbrig reads only what any game shows. %s", why)
        return NoPackGame(why)
    keeper = console.battery if console else None
    saves = SaveKeeping(
        playthroughs,
        (lambda: keeper.saved if keeper else b"") if console else None,
        keeper.pin_last_backup if keeper else lambda: None,
        unattended,
        protect,
    )
    facts = load_facts(pack, settings.state_dir) if pack and settings.perception == "ram" else None
    known = None if settings.uses_vision else KnownRelease(facts, pack)
    seen_only = settings.seen_only or settings.assist_level != "full"
    return PokemonGame(pack, settings.state_dir, saves, known, seen_only=seen_only, hints=settings.hints)


def all_tools(plugin: type[Game[Any]] | None = None) -> dict[str, Tool]:
    """Return the tools that every game has, and those of the plug-in. `load_rom` may bring Pokémon at any time."""
    own = (plugin or PokemonGame).tools()
    return common_tools() | {name: tagged(Needs.PACK)(tool) for name, tool in own.items()}


def offered_tools(settings: Settings) -> Toolbox:
    """Return the tools that exist with these settings."""
    with_pack = all_tools(_plugin(settings))
    own = NoPackGame.tools() if settings.uses_vision else {}
    no_pack = common_tools() | {name: tagged(Scope.NO_PACK)(tool) for name, tool in own.items()}
    allowed = permitted(no_pack | with_pack, settings.policy)

    def offered(tools: Mapping[str, Tool]) -> dict[str, Tool]:
        return {name: tool for name, tool in tools_for(settings, tools).items() if name in allowed}

    return Toolbox(offered(with_pack), offered(no_pack))


def _plugin(settings: Settings) -> type[Game[Any]] | None:
    """Return the plug-in class that the settings name, if any. Raise BadInput if it is not a Game."""
    if settings.plugin is None or issubclass(settings.plugin, Game):
        return settings.plugin
    raise BadInput(f"plugin: {settings.plugin.__name__} is not a subclass of autopilot.game.Game.")


def pokemon_session(game: RunningGame) -> PokemonSession:
    """Return the session of a command that works on Pokémon alone, or raise BadInput."""
    if isinstance(game.session, PokemonSession):
        return game.session
    raise BadInput(f"This command needs a game pack, and there is none. {game.state.no_pack or ''}".strip())


def shadow_of(game: RunningGame) -> Shadow | None:
    """Return what compares vision with RAM in this game, under --shadow."""
    return game.plugin.shadow if isinstance(game.plugin, PokemonGame) else None
