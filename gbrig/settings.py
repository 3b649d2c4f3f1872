"""The operator's settings, read from one TOML file and overridden by flags."""

import filecmp
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ImportString,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from autopilot.assist import Assist, default_assist
from common.documents import UserPath, read_toml, validated
from common.errors import BadInput
from hal.bench.faults import Faults
from hal.bench.rigs import RIGS
from hal.cartridge import read_cartridge
from hal.pi.settings import CaptureSettings, PinSettings
from mcp_server.supervision.policy import Policy
from mcp_server.web.settings import WebSettings
from pokemon.packs import games
from study.llm.settings import PlaySettings

SETTINGS_VERSION = 1
NO_PACK = "none"  # as the game
KEYS_OF_ONE_ROM = ("save", "start", "game", "playthrough")  # they do not carry over to another ROM


def _checked_name(name: str) -> str:
    """Return a playthrough's name in normal form. Raise ValueError if it is not safe as a folder's name."""
    name = unicodedata.normalize("NFC", name.strip())
    if not re.fullmatch(r"\w[\w .'-]{0,59}", name):
        raise ValueError("a name has up to 60 letters, digits, spaces or .'-_ and starts with a letter or a digit")
    return name


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    version: int = Field(default=SETTINGS_VERSION, ge=1, le=SETTINGS_VERSION)
    """The version of this file's format."""
    hal: Literal["sim", "bench", "pi"] = "sim"
    """The emulator, the Pi's drivers on a modelled rig, or a real console."""
    perception: Literal["vision", "ram", "screenshot"] = "vision"
    """Read the game from pixels or from emulator memory, or give the agent pictures alone."""
    assist: Assist | None = None
    """What the agent may ask the server to do. The default is full, or buttons with perception screenshot."""
    replies: Literal["full", "brief"] = "full"
    """Brief ones leave out what has not changed, battle narration and speeches that were heard before."""
    rom: UserPath | None = None
    """A dump of your own cartridge, plain or zipped. The default is the practice cartridge."""
    game: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] | None = None
    """The release in a real console, such as red or blue-fr, or none to use no pack. The default is to recognise it."""
    plugin: ImportString[type] | None = None
    """A game of your own, as module:Class, to read the cartridge with. docs/adding-a-game.md shows how to write one."""
    save: UserPath | None = None
    """A battery file, used in place and only with this rom. The default is one per ROM in the state folder."""
    start: UserPath | None = None
    """A task's start, for the emulator to begin at instead of power-on. A task sets it, and a settings file cannot."""
    playthrough: Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_checked_name)] | None = None
    """A name to keep this game's map memory, notes and objectives under, instead of telling it by its trainer."""
    model: Literal["dmg", "cgb"] | None = None
    """Emulate an original Game Boy or a Game Boy Color. The default is dmg, unless the cartridge needs cgb."""
    rig: str = "gbahd-720p-mjpeg"
    """The capture that the bench models."""
    lag_ms: int = Field(default=0, ge=0, le=500)
    """The bench's capture lag."""
    speed: float = Field(default=1, ge=0, le=100)
    """1 is real time. With 0 the game moves only inside a tool call, as fast as it can."""
    seed: int | None = Field(default=None, ge=0)
    """Seeds the bench's faults, and the idle frames before presses that change the game's luck."""
    shadow: bool = False
    """Give the agent vision, and log each disagreement with RAM."""
    ram_scope: Literal["full", "screen"] = "full"
    """Whether the RAM reader tells all it knows, or only what the screen could show."""
    seen_only: bool = False
    """Limit maps and routes to the ground that the agent has seen."""
    hints: bool = True
    """Offer walkthrough knowledge: where a needed thing lies, and what the story wants next. seen_only turns it off."""
    window: bool = False
    """Show the emulator in a window."""
    record: UserPath | None = None
    """A folder to record the run in."""
    state_dir: UserPath = Field(default_factory=lambda: platformdirs.user_state_path("gbrig"))
    """Where rig profiles, learnt packs, default saves, copies of saves and the world memory are kept."""
    rom_folders: tuple[UserPath, ...] = ()
    """Folders that load_rom may open files in, besides the ROM's own."""
    profile_folders: tuple[UserPath, ...] = ()
    """Folders of game profiles, searched before `profiles` in the state folder."""
    pins: PinSettings = Field(default_factory=PinSettings)
    capture: CaptureSettings = Field(default_factory=CaptureSettings)
    faults: Faults = Field(default_factory=Faults)
    web: WebSettings = Field(default_factory=WebSettings)
    policy: Policy = Field(default_factory=Policy)
    play: PlaySettings = Field(default_factory=PlaySettings)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        """Reject an unknown rig or game, and settings that contradict each other."""
        if self.rig not in RIGS:
            raise ValueError(f"rig {self.rig!r} is not known. Use one of: {', '.join(RIGS)}")
        if self.game and self.game not in (known := (*games(self.state_dir), NO_PACK)):
            raise ValueError(f"game {self.game!r} is not supported. Use one of: {', '.join(known)}")
        if self.hal == "bench" and self.model and self.model not in RIGS[self.rig].models:
            raise ValueError(f"rig {self.rig} cannot show model {self.model}. Use another rig")
        if self.game == NO_PACK and (self.perception == "ram" or self.shadow or self.plugin):
            raise ValueError("game none uses no pack, so it cannot go with perception ram, shadow or a plugin")
        if self.shadow and self.perception != "vision":
            raise ValueError("shadow compares vision with RAM, so it needs perception vision")
        if self.hal == "pi" and (self.perception == "ram" or self.shadow):
            raise ValueError("a real console's RAM cannot be read. Use perception vision with no shadow, or hal sim")
        if self.hal == "pi" and (self.rom or self.save):
            raise ValueError("hal pi plays the cartridge in the console. Leave out rom and save")
        return self

    @property
    def assist_level(self) -> Assist:
        """The level of assistance in force: the one chosen, or else the default for this perception."""
        return self.assist or default_assist(pictures_only=self.perception == "screenshot")

    @property
    def uses_vision(self) -> bool:
        """Whether the server reads the game from pixels: for the agent, or for the skills of one that gets pictures."""
        return self.perception == "vision" or (self.perception == "screenshot" and self.assist_level != "buttons")

    @property
    def console_model(self) -> Literal["dmg", "cgb"]:
        """The model to emulate: the one chosen, or else cgb if the ROM's header says that it runs on nothing less."""
        return self.model or ("cgb" if self.rom and read_cartridge(self.rom).colour_only else "dmg")

    @property
    def game_profile_folders(self) -> tuple[Path, ...]:
        return *self.profile_folders, self.state_dir / "profiles"

    @property
    def profile_path(self) -> Path:
        """The file that holds the calibration of this HAL and rig."""
        name = f"bench-{self.rig}-{self.console_model}" if self.hal == "bench" else self.hal
        return self.state_dir / "rigs" / f"{name}.json"


def default_settings_file() -> Path:
    return platformdirs.user_config_path("gbrig") / "settings.toml"


def load_settings(file: Path | None, flags: dict[str, Any], defaults: dict[str, Any] | None = None) -> Settings:
    """Load the settings from `file`, or the default file. `flags` override it, and it overrides `defaults`."""
    if file is None and default_settings_file().exists():
        file = default_settings_file()
    stored = read_toml(file) if file else {}
    if "start" in stored:
        raise BadInput(f"In {file}: start is set by a task, not by the settings. Leave it out.")
    if file and _names_another_rom(flags, stored, file.parent):
        stored = {key: value for key, value in stored.items() if key not in KEYS_OF_ONE_ROM}
    chosen = _merged(_merged(defaults or {}, stored), flags)
    return validated(Settings, chosen, f"In {file} or the flags" if file else "In the flags", file and file.parent)


def _names_another_rom(flags: dict[str, Any], stored: dict[str, Any], folder: Path) -> bool:
    """Return whether the flags replace the settings file's `rom` with a file that has other contents."""
    if "rom" not in flags or "rom" not in stored or flags["rom"] == stored["rom"]:
        return False
    try:
        given, own = (TypeAdapter(UserPath).validate_python(each["rom"], context=folder) for each in (flags, stored))
        return not filecmp.cmp(given, own, shallow=False)
    except (ValidationError, OSError):
        return True


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Return `under` overridden by `over`. A table that both have is merged key by key."""
    in_both = [key for key in over if isinstance(over[key], dict) and isinstance(under.get(key), dict)]
    tables = {key: under[key] | over[key] for key in in_both}
    return under | over | tables
