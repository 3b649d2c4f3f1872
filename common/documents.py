"""Reads and validates files: the settings, plans and profiles that people write, and the JSON that gbrig stores."""

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError, ValidationInfo

from common.errors import BadInput
from common.versions import check_version

MAX_DOCUMENT_BYTES = 1 << 20
Model = TypeVar("Model", bound=BaseModel)


def expand_home(path: Path) -> Path:
    """Replace a leading ~ or ~USER. Raises ValueError for a path that can name no file."""
    if "\0" in str(path):
        raise ValueError("a path cannot hold a null character")
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(
            f"{path} starts with {path.parts[0]}, but that user has no home folder here. "
            "Start with ~/ for your own, or give the full path"
        ) from None


def _from_the_files_folder(path: Path, info: ValidationInfo) -> Path:
    """Make a path absolute, relative to the folder of the file that names it (the validation context)."""
    folder: Path = info.context or Path()
    return (folder / expand_home(path)).absolute()


UserPath = Annotated[Path, AfterValidator(_from_the_files_folder)]


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file, or raise BadInput that says what is wrong and how to fix it."""
    if not path.is_file():
        raise BadInput(f"There is no file at {path}. Check the path.")
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise BadInput(f"{path} is over the limit of 1 MB. Check that it is the right file.")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply. Check that it is the right file.") from None
    except tomllib.TOMLDecodeError as error:
        has_backslash = b"\\" in path.read_bytes()
        advice = "A path with backslashes needs 'single quotes'" if has_backslash else "Retype that line as key = value"
        raise BadInput(f"{path} is not valid TOML: {error}. {advice}.") from None


def validated(model: type[Model], data: object, source: str, context: object = None) -> Model:
    """Return `data` as a `model`, or raise BadInput that names each key at fault.

    The default of the model's `version` field, if there is one, is the newest format that is accepted.
    """
    if (field := model.model_fields.get("version")) and isinstance(field.default, int):
        check_version(data, field.default, source)
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise BadInput(f"{source}: {explain(error, model)}.") from None


def parse_stored(model: type[Model], text: bytes, newest: int, source: Path) -> Model:
    """Return JSON that gbrig stored as a `model`.

    Raise BadInput if its version is above `newest`, and ValidationError if it is damaged.
    """
    check_version(text, newest, source)
    return model.model_validate_json(text)


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """Describe up to ten validation errors in one line, suggesting the right key for a misspelt one."""
    return "; ".join(_describe(fault["loc"], fault["type"], fault["msg"], model) for fault in error.errors()[:10])


def _describe(location: tuple[int | str, ...], kind: str, message: str, model: type[BaseModel]) -> str:
    key = ".".join(map(str, location))
    if kind == "extra_forbidden":
        schema = model.model_json_schema()
        keys = {name for table in [schema, *schema.get("$defs", {}).values()] for name in table.get("properties", ())}
        near = difflib.get_close_matches(str(location[-1]), sorted(keys - {location[-1]}), n=1)
        return f"unknown key {key[:60]!r}" + (f" (did you mean {near[0]!r}?)" if near else "")
    if key == "version" and kind == "less_than_equal":
        return "version is newer than this gbrig can read. Upgrade gbrig"
    message = message.removeprefix("Value error, ").rstrip(".")
    return f"{key}: {message}" if key else message
