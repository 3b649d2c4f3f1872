"""Puts the parts together, from settings."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import filelock
from mcp.server.mcpserver import MCPServer

from autopilot.profiles.shelf import Shelf
from autopilot.progress.save_guard import SaveGuard
from autopilot.progress.save_watch import SaveWatch
from autopilot.progress.trainer_watch import TrainerWatch
from autopilot.session import Session
from autopilot.sight import Sight
from autopilot.watcher import Watcher
from calibration.live import LiveCalibration
from calibration.profile import RigProfile
from gbrig.backends import battery_path, game_of, open_hal, why_no_pack
from gbrig.batteries import claim_save
from gbrig.identifying import identifying
from gbrig.perceptions import ShadowedSight, open_sight
from gbrig.playthroughs import open_playthroughs, slot_name
from gbrig.settings import KEYS_OF_ONE_ROM, Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_cartridge
from hal.errors import BadInput, DeviceError
from hal.interface import FRAMES_PER_SECOND
from hal.notices import Notices
from hal.sim.console import Console
from mcp_server.game import Game
from mcp_server.host import Host
from mcp_server.record import CallRecorder, ScreenRecorder, begin_record, set_earlier_run_aside
from mcp_server.registry import Tool, all_tools, permitted
from mcp_server.rom_shelf import RomShelf
from mcp_server.server import build_server

log = logging.getLogger(__name__)

BOOT_FRAMES = 120  # in lock-step, so that the first look finds the game running
LOCK_PATIENCE_S = 2  # for a server that is on its way out
STRAYS = (
    "This save has no memory yet. If it was moved or renamed before gbrig knew its trainer, "
    "start the server with --playthrough {}."
)
RAW_TOOLS = {
    *("get_screenshot", "get_emulator_info", "say", "ask_human", "wait", "load_rom", "quit_emulator"),
    *("press_button", "press_buttons", "hold_button", "press_button_fast", "press_buttons_fast", "play_script"),
}


@contextmanager
def open_server(settings: Settings) -> Iterator[MCPServer]:
    with open_host(settings) as host:
        yield build_server(host, offered_tools(settings))


def offered_tools(settings: Settings) -> dict[str, Tool]:
    everything = settings.perception != "screenshot"
    offered = {name: tool for name, tool in all_tools().items() if everything or name in RAW_TOOLS}
    if settings.seen_only or not settings.hints:
        offered.pop("get_hint", None)
    if settings.hal == "pi":
        offered = {name: identifying(name, tool) for name, tool in offered.items()}
    return permitted(offered, settings.policy)


@contextmanager
def open_host(settings: Settings, *, unattended: bool = False, save_over: bool = False) -> Iterator[Host]:
    """Open the game. An `unattended` agent may save only over a game that one began, unless `save_over` is set."""
    shelf = RomShelf(((settings.rom or SHIPPED_ROM).resolve().parent, *settings.rom_folders))

    def switch_on(rom: Path | None, window: bool | None) -> AbstractContextManager[Game]:
        chosen = _for_another_rom(settings, rom, window)
        return open_game(chosen, host.notices, unattended=unattended, save_over=save_over)

    host: Host = Host(switch_on, shelf.find)
    host.brief_replies = settings.replies == "brief"
    if settings.record:
        on_a_console = settings.hal == "pi"
        host.on_call.append(ScreenRecorder(settings.record, host) if on_a_console else CallRecorder(settings.record))
    with claim_state_folder(settings.state_dir), host:
        yield host


@contextmanager
def claim_state_folder(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / "server.lock", thread_local=False)
    try:
        lock.acquire(timeout=LOCK_PATIENCE_S)
    except filelock.Timeout:
        raise BadInput(f"Another gbrig is using the state folder {folder}. Stop it, or use --state-dir.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def open_game(
    settings: Settings, notices: Notices | None = None, *, unattended: bool = False, save_over: bool = False
) -> Iterator[Game]:
    notices = notices or Notices()
    cartridge = None if settings.hal == "pi" else read_cartridge(settings.rom or SHIPPED_ROM)
    pack = game_of(cartridge) if cartridge else settings.game
    if settings.game not in (None, pack):
        raise BadInput(f"The ROM is {pack or 'of no supported release'}, not {settings.game}. Leave out --game.")
    save = battery_path(settings, cartridge) if cartridge else None
    profile = RigProfile() if settings.hal == "sim" else RigProfile.load(settings.profile_path)
    with ExitStack() as parts:
        if cartridge and save:
            if not settings.save:
                save.parent.mkdir(parents=True, exist_ok=True)
            parts.enter_context(claim_save(save, cartridge, LOCK_PATIENCE_S))
        if settings.record:
            set_earlier_run_aside(settings.record)
        hal = open_hal(settings, notices)
        log.info("Opened the %s HAL, with %s perception and pack %s", settings.hal, settings.perception, pack)
        console = hal.memory if isinstance(hal.memory, Console) else None
        parts.callback(_require_saved, console)
        parts.callback(hal.close)
        if settings.record:
            played = settings.model_dump(include={"hal", "perception", "model", "rig", "lag_ms", "speed", "seed"})
            played["console_speed"] = settings.faults.console_speed if settings.hal == "bench" else 1
            played["rom_sha256"] = cartridge and hashlib.sha256(cartridge.data).hexdigest()
            begin_record(settings.record, played | {"game": pack, "rom": cartridge and str(cartridge.path)})
        sight, calibration = open_sight(settings, hal, pack, profile)
        watcher, trainer = _open_watcher(settings, sight, console, save, notices, unattended)
        parts.callback(watcher.close)
        watcher.game = pack
        shadow = sight.shadow if isinstance(sight, ShadowedSight) else None
        if isinstance(sight, ShadowedSight):
            parts.callback(sight.write_summary)
            sight.judge_memory_of(watcher)
        watcher.hud.shelf = Shelf(settings.game_profile_folders)
        through_capture = settings.hal != "sim" and sight.needs_picture
        session = Session(
            hal.pad,
            hal.clock,
            sight,
            watcher,
            lag_frames=profile.lag_frames if through_capture else 4,
            shortest_press_frames=profile.press_frames,
            seed=settings.seed,
            capture_can_freeze=through_capture,
            pictures_lag=settings.hal != "sim",
        )
        guard = SaveGuard(watcher, watcher.part(SaveWatch), trainer, protect=unattended and not save_over)
        session.before_press.append(guard.check_press)
        watcher.rig.sources.append(lambda: {**hal.describe(), **_about(settings, session)})
        keeper = ProfileKeeper(settings.profile_path, calibration, session) if through_capture else None

        def store() -> None:
            hal.flush()
            if keeper:
                keeper.store()

        session.step(1 if session.real_time else BOOT_FRAMES, picture=True)
        yield Game(hal, session, watcher, store, calibration, shadow, console, settings.speed if console else 1)


def _open_watcher(
    settings: Settings, sight: Sight, console: Console | None, save: Path | None, notices: Notices, unattended: bool
) -> tuple[Watcher, TrainerWatch]:
    pack, keeper = (game_of(console.cartridge), console.battery) if console else (None, None)
    playthroughs = open_playthroughs(settings, pack, save, keeper.saved if keeper else None)
    strays = playthroughs.strays()  # before the watcher gives this playthrough a memory file
    watcher = Watcher(sight, playthroughs.folder, seen_only=settings.seen_only, hints=settings.hints, notices=notices)
    if console and not pack:
        watcher.no_pack = why_no_pack(console.cartridge)
        log.warning("There is no game pack, so the agent gets buttons and screenshots only. %s", watcher.no_pack)
    battery = (lambda: keeper.saved if keeper else b"") if settings.hal != "pi" else None
    if keeper:
        watcher.part(SaveWatch).on_new_game.append(keeper.keep_for_good)
    trainer = TrainerWatch(watcher, playthroughs, battery, unattended=unattended)
    if strays:
        notices.tell("playthrough", STRAYS.format(" or ".join(strays)))
    return watcher, trainer


def _require_saved(console: Console | None) -> None:
    if console and console.battery and console.battery.failure:
        raise DeviceError(console.battery.failure)


class ProfileKeeper:
    """Writes the rig profile whenever play has taught it something."""

    def __init__(self, path: Path, calibration: LiveCalibration, session: Session) -> None:
        self._path, self._calibration, self._session = path, calibration, session
        self._stored = calibration.profile

    def store(self) -> None:
        profile, lag = self._calibration.profile, self._session.lag
        if lag.measured and (profile.lag_frames is None or abs(profile.lag_frames - lag.frames) > 2):
            profile = self._calibration.profile = profile.replace(lag_frames=lag.frames)
        if profile is not self._stored:
            self._stored = profile
            try:
                profile.save(self._path)
            except OSError as error:
                log.warning("The rig profile cannot be written (%s). Play goes on without it.", error)


def _about(settings: Settings, session: Session) -> dict[str, object]:
    lag = {"lag_ms": round(session.lag_frames * 1000 / FRAMES_PER_SECOND)} if session.lag.measured else {}
    no_pack = {"no_pack": session.watcher.no_pack} if session.watcher.no_pack else {}
    playing = {"perception": settings.perception, "real_time": session.real_time}
    return {**playing, "playthrough": session.watcher.folder.name, **lag, **no_pack}


def _for_another_rom(settings: Settings, rom: Path | None, window: bool | None) -> Settings:
    if rom and rom != (settings.rom or SHIPPED_ROM).resolve():
        # The operator's save is another game's.
        settings = settings.model_copy(update={"rom": rom, **dict.fromkeys(KEYS_OF_ONE_ROM)})
    return settings if window is None else settings.model_copy(update={"window": window})


def playthrough_folder(settings: Settings, pack: str | None, save: Path | None) -> Path:
    """That of the first playthrough on a battery file, or in a real console."""
    folder = settings.state_dir / "playthroughs" / slot_name(pack or settings.hal, save)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
