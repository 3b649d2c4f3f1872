"""Reads and writes the small files in which the controls and open questions survive a restart."""

import logging
from pathlib import Path

from pydantic import BaseModel, ValidationError

from common.documents import Model, parse_stored
from common.files import sync_folder, write_atomically

log = logging.getLogger(__name__)

VERSION = 1  # of both the controls' file and the questions'


def recall(file: Path | None, model: type[Model], if_damaged: str) -> Model | None:
    """Load a file as `model`, or the defaults if it is missing. If it is damaged, log that and return None.

    `if_damaged` ends the warning by saying what follows. A file of a newer version raises BadInput.
    """
    if file is None or not file.exists():
        return model()
    try:
        return parse_stored(model, file.read_bytes(), VERSION, file)
    except ValidationError:
        log.warning("%s is damaged, so %s.", file, if_damaged)
        return None


def keep(file: Path | None, contents: BaseModel, what: str) -> bool:
    """Write `contents` to the file, if there is one. On failure, warn that `what` may be lost and return False."""
    if file:
        try:
            write_atomically(file, contents.model_dump_json().encode())
        except OSError as error:
            log.warning("%s cannot be written (%s), so a restart may lose %s.", file, error.strerror, what)
            return False
        sync_folder(file.parent)
    return True
