"""Builds a running game, its host and its MCP server from settings."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer

from autopilot.game import Game
from autopilot.perception import Perception
from autopilot.profiles.store import ProfileStore
from autopilot.session import Link, Session
from calibration.live import LiveCalibration
from calibration.profile import RigProfile
from common.errors import BadInput, DeviceError
from common.locks import acquire_lock
from common.notices import Notices
from gbrig.backends import battery_path, cartridge_of, game_of, open_hal
from gbrig.batteries import claim_save
from gbrig.fallback import Fallback
from gbrig.games import choose_game, offered_tools
from gbrig.perceptions import ShadowedPerception, open_perception
from gbrig.playthroughs import open_playthroughs
from gbrig.settings import KEYS_OF_ONE_ROM, NO_PACK, Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.interface import FRAMES_PER_SECOND, Hal
from hal.sim.console import Console
from mcp_server.host import Host
from mcp_server.record import CallRecorder, ScreenRecorder, begin_record, set_earlier_run_aside
from mcp_server.rom_shelf import RomFolders
from mcp_server.running import RunningGame
from mcp_server.server import build_server
from pokemon.game import PokemonGame

log = logging.getLogger(__name__)

BOOT_FRAMES = 120  # in lock-step, so that the first look finds the game running
EMULATOR_LAG_FRAMES = 4  # the game reads the pad, and then draws
LOCK_TIMEOUT_S = 2  # for a server that is on its way out
NO_MEMORY_NOTICE = (
    "This save has no memory yet. If it was moved or renamed before gbrig knew its trainer, "
    "start the server with --playthrough {}."
)


@contextmanager
def open_server(settings: Settings) -> Iterator[MCPServer]:
    """Open the game, and yield an MCP server for it, with no supervision or web pages."""
    with open_host(settings) as host:
        yield server_for(host, settings)


def server_for(host: Host, settings: Settings) -> MCPServer:
    """Build an MCP server that offers the tools which these settings allow."""
    return build_server(host, offered_tools(settings))


@contextmanager
def open_host(settings: Settings, *, unattended: bool = False, save_over: bool = False) -> Iterator[Host]:
    """Open the game, and yield the host that runs tool calls on it.

    An `unattended` agent may save only over a game that an unattended agent began, unless `save_over` is set.
    """
    roms = RomFolders(((settings.rom or SHIPPED_ROM).resolve().parent, *settings.rom_folders))

    def switch_on(rom: Path | None, window: bool | None) -> AbstractContextManager[RunningGame]:
        chosen = _for_another_rom(settings, rom, window)
        return open_game(chosen, host.notices, unattended=unattended, save_over=save_over)

    host: Host = Host(switch_on, roms.find)
    host.brief_replies = settings.replies == "brief"
    if settings.record:
        on_a_console = settings.hal == "pi"
        host.on_call.append(ScreenRecorder(settings.record, host) if on_a_console else CallRecorder(settings.record))
    with claim_state_folder(settings.state_dir), host:
        yield host


def claim_state_folder(folder: Path) -> AbstractContextManager[object]:
    """Lock the state folder until the returned context exits. Raise BadInput if another gbrig has it."""
    folder.mkdir(parents=True, exist_ok=True)
    if_busy = f"Another gbrig is using the state folder {folder}. Stop it, or use --state-dir."
    return acquire_lock(folder / "server.lock", LOCK_TIMEOUT_S, if_busy)


@contextmanager
def open_game(
    settings: Settings, notices: Notices | None = None, *, unattended: bool = False, save_over: bool = False
) -> Iterator[RunningGame]:
    """Power on one game: lock its save, and open its HAL, plug-in, perception and session. Close them all on exit."""
    notices = notices or Notices()
    cartridge = None if settings.hal == "pi" else cartridge_of(settings)
    named = None if settings.game == NO_PACK else settings.game
    pack = game_of(cartridge) if cartridge else named
    if named not in (None, pack):
        raise BadInput(f"The ROM is {pack or 'of no supported release'}, not {settings.game}. Leave out --game.")
    save = battery_path(settings, cartridge) if cartridge else None
    profile = RigProfile() if settings.hal == "sim" else RigProfile.load(settings.profile_path)
    with ExitStack() as parts:
        if cartridge and save:
            if not settings.save:
                save.parent.mkdir(parents=True, exist_ok=True)
            parts.enter_context(claim_save(save, cartridge, LOCK_TIMEOUT_S))
        if settings.record:
            set_earlier_run_aside(settings.record)
        hal = open_hal(settings, notices)
        log.info("Opened the %s HAL, with %s perception and pack %s", settings.hal, settings.perception, pack)
        console = hal.memory if isinstance(hal.memory, Console) else None
        parts.callback(_require_saved, console)
        parts.callback(hal.close)
        if settings.record:
            played = settings.model_dump(include={"hal", "perception", "rig", "lag_ms", "speed", "seed"})
            played |= {"assist": settings.assist_level, "model": settings.console_model}
            played["console_speed"] = settings.faults.console_speed if settings.hal == "bench" else 1
            played["rom_sha256"] = cartridge and hashlib.sha256(cartridge.data).hexdigest()
            begin_record(settings.record, played | {"game": pack, "rom": cartridge and str(cartridge.path)})
        battery = console.battery.saved if console and console.battery else None
        playthroughs = open_playthroughs(settings, pack, save, battery)
        if strays := playthroughs.strays():  # before this playthrough is given a memory file
            notices.tell("playthrough", NO_MEMORY_NOTICE.format(" or ".join(strays)))
        game = choose_game(settings, pack, console, playthroughs, unattended=unattended, save_over=save_over)
        yield parts.enter_context(_playing(settings, hal, game, profile, playthroughs.folder, notices))


@contextmanager
def _playing(
    settings: Settings, hal: Hal, game: Game[Any], profile: RigProfile, folder: Path, notices: Notices
) -> Iterator[RunningGame]:
    """Start a plug-in on an open HAL. On a console with no game named, another may take over before the end."""
    with ExitStack() as session_parts:

        def restart(old: RunningGame, plugin: Game[Any]) -> RunningGame:
            old.store()
            session_parts.close()
            new = _start(settings, hal, plugin, old.calibration.profile, old.state.folder, notices, session_parts)
            new.state.hud.keep_profile_of(old.state.hud)
            return replace(new, successor=old.successor)

        running = _start(settings, hal, game, profile, folder, notices, session_parts)
        if isinstance(game, PokemonGame) and game.name is None and settings.uses_vision:
            running = replace(running, successor=Fallback(game, restart).successor)
        yield running


def _start(
    settings: Settings, hal: Hal, game: Game[Any], profile: RigProfile, folder: Path, notices: Notices, parts: ExitStack
) -> RunningGame:
    """Open a plug-in's perception and session, and take a first look. `parts` closes them."""
    console = hal.memory if isinstance(hal.memory, Console) else None
    perception, calibration = open_perception(settings, hal, game, profile)
    session = game.start(_link(settings, hal, perception, profile), folder, notices)
    state = session.state
    state.assist, state.pictures_only = settings.assist_level, settings.perception == "screenshot"
    parts.callback(state.close)
    if isinstance(perception, ShadowedPerception):
        parts.callback(perception.write_summary)
        perception.judge_memory_of(state)
    state.hud.shelf = ProfileStore(settings.game_profile_folders)
    state.describe_rig = lambda: {**hal.describe(), **_about(settings, session)}
    writer = RigProfileWriter(settings.profile_path, calibration, session) if session.link.through_capture else None

    def store() -> None:
        hal.flush()
        if writer:
            writer.store()

    session.step(1 if session.real_time else BOOT_FRAMES, picture=True)
    while state.is_reading and session.seen.scene != "no_signal":  # a first reply has no earlier reading to give
        session.step(0)
    return RunningGame(hal, game, session, store, calibration, console, settings.speed if console else 1)


def _link(settings: Settings, hal: Hal, perception: Perception[Any], profile: RigProfile) -> Link[Any]:
    """Bundle the pad, clock and perception with the lag and press length that suit this HAL."""
    has_wires = settings.hal != "sim"
    lag_frames = profile.lag_frames if has_wires and perception.needs_picture else EMULATOR_LAG_FRAMES
    is_emulated = hal.memory is not None
    return Link(hal.pad, hal.clock, perception, lag_frames, profile.press_frames, has_wires, settings.seed, is_emulated)


def _require_saved(console: Console | None) -> None:
    """Raise DeviceError if the emulator's battery file could not be written."""
    if console and console.battery and console.battery.failure:
        raise DeviceError(console.battery.failure)


class RigProfileWriter:
    """Writes the rig profile to disk whenever play has changed the calibration or measured a new lag."""

    def __init__(self, path: Path, calibration: LiveCalibration, session: Session[Any]) -> None:
        self._path, self._calibration, self._session = path, calibration, session
        self._stored = calibration.profile

    def store(self) -> None:
        """Write the profile if it has changed. A failure is logged, and play goes on."""
        profile, lag = self._calibration.profile, self._session.lag
        if lag.measured and (profile.lag_frames is None or abs(profile.lag_frames - lag.frames) > 2):
            profile = self._calibration.profile = profile.replace(lag_frames=lag.frames)
        if profile is not self._stored:
            self._stored = profile
            try:
                profile.save(self._path)
            except OSError as error:
                log.warning("The rig profile cannot be written (%s). Play goes on without it.", error)


def _about(settings: Settings, session: Session[Any]) -> dict[str, object]:
    """Return the session's part of get_emulator_info: its perception, playthrough and measured lag."""
    lag = {"lag_ms": round(session.lag.frames * 1000 / FRAMES_PER_SECOND)} if session.lag.measured else {}
    no_pack = {"no_pack": session.state.no_pack} if session.state.no_pack else {}
    playing = {"perception": settings.perception, "assist": settings.assist_level, "real_time": session.real_time}
    return {**playing, "playthrough": session.state.folder.name, **lag, **no_pack}


def _for_another_rom(settings: Settings, rom: Path | None, window: bool | None) -> Settings:
    """Return the settings with the ROM and window that load_rom asked for. None leaves either as it is."""
    if rom and rom != (settings.rom or SHIPPED_ROM).resolve():
        # The save in the settings belongs to the first ROM.
        kept = {"game": NO_PACK} if settings.game == NO_PACK else {}
        settings = settings.model_copy(update={"rom": rom, **dict.fromkeys(KEYS_OF_ONE_ROM), **kept})
    return settings if window is None else settings.model_copy(update={"window": window})
