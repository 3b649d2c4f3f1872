"""The folders that hold profiles, as NAME.toml, and their fonts, as NAME.font.json."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from autopilot.profiles.font import Font
from autopilot.profiles.profile import NAME_PATTERN, Profile
from common.documents import explain, read_toml, validated
from common.errors import BadInput
from common.files import write_atomically

SHIPPED = Path(__file__).parent / "shipped"


class ProfileStore:
    """Finds profiles and fonts by name in the user's folders, in order, and then among those that ship."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._own = list(folders)
        self._folders = [*folders, SHIPPED]

    def names(self) -> list[str]:
        stems = {file.stem for folder in self._folders for file in folder.glob("*.toml")}
        return sorted(stem for stem in stems if self._find(stem, ".toml"))

    def profile(self, name: str) -> Profile:
        """Load the profile of this name, or raise BadInput."""
        file = self._find(name, ".toml")
        if file is None:
            raise BadInput(
                f"There is no profile {name[:64]!r}. Name one of: {', '.join(self.names())}. "
                f"A new one is a file NAME.toml in {' or '.join(map(str, self._own)) or 'a profile folder'}."
            )
        profile = validated(Profile, read_toml(file), f"In {file}")
        if profile.font and profile.font != name and not self._find(profile.font, ".font.json"):
            raise BadInput(f"In {file}: font: there is no {profile.font}.font.json. Leave font out to teach a new one.")
        return profile if profile.font else profile.model_copy(update={"font": name})

    def font(self, profile: Profile) -> Font:
        """Load the profile's font. It is empty if none has been taught yet."""
        file = self._find(profile.font or "", ".font.json")
        if file is None:
            return Font(cell=profile.cell)
        font = read_font(file)
        if font.cell != profile.cell:
            raise BadInput(f"{file} was taught with cell = {list(font.cell)}. Set that in the profile, or delete it.")
        return font

    def store(self, profile: Profile, font: Font) -> Path:
        """Write the font over the user's own copy if there is one, and otherwise into the first folder."""
        file = self._find(profile.font or "", ".font.json")
        if file is None or file.parent == SHIPPED:
            file = self._folders[0] / f"{profile.font}.font.json"
        write_font(file, font)
        return file

    def _find(self, name: str, suffix: str) -> Path | None:
        """Return the first file of this name in the folders. A name or link that leads out of them finds none."""
        if not re.fullmatch(NAME_PATTERN, name):
            return None
        files = (folder / (name + suffix) for folder in self._folders)
        return next((file for file in files if file.is_file() and file.resolve().parent == file.parent.resolve()), None)


def read_font(file: Path) -> Font:
    try:
        return Font.model_validate_json(file.read_bytes().removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise BadInput(f"In {file}: {explain(error, Font)}.") from None


def write_font(file: Path, font: Font) -> None:
    write_atomically(file, font.model_dump_json(indent=1).encode() + b"\n")
