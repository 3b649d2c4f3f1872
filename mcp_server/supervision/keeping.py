"""The small files that carry the operator's word across a restart."""

import logging
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from common.errors import BadInput
from common.files import sync_folder, write_atomically

log = logging.getLogger(__name__)

Model = TypeVar("Model", bound=BaseModel)


def recall(file: Path | None, model: type[Model], if_damaged: str) -> Model | None:
    """None if the file is damaged."""
    if file is None or not file.exists():
        return model()
    try:
        return model.model_validate_json(file.read_bytes())
    except ValidationError as error:
        if any(fault["loc"] == ("version",) for fault in error.errors()):
            raise BadInput(f"{file} has a version that this gbrig cannot read. Upgrade gbrig, or delete it.") from None
        log.warning("%s is damaged, so %s.", file, if_damaged)
        return None


def keep(file: Path | None, contents: BaseModel, what: str) -> bool:
    if file:
        try:
            write_atomically(file, contents.model_dump_json().encode())
        except OSError as error:
            log.warning("%s cannot be written (%s), so a restart may lose %s.", file, error.strerror, what)
            return False
        sync_folder(file.parent)
    return True
