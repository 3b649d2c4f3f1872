"""The audit trail: a line of JSON for every call and every use of the controls, bounded on disk."""

import json
import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from mcp_server.host import Call

log = logging.getLogger(__name__)

AUDIT_VERSION = 1
FILE_BYTES = 4 << 20
OLDER_FILES = 4
MAX_FIELD = 32 << 10  # of JSON: more than any tool accepts, so only a refused call is cut
TOLD = ("outcome", "reason", "error", "answer", "answered_by", "scene", "map", "player")


class _QuietHandler(RotatingFileHandler):
    """A rotating log file that warns once if it cannot be written, and prints no traceback."""

    failed = False

    def handleError(self, record: logging.LogRecord) -> None:
        if not self.failed:
            log.warning("The audit trail %s cannot be written. Check the free space. Play goes on.", self.baseFilename)
        self.failed = True


class AuditTrail:
    """Appends calls and the operator's actions to a rotating file, one line of JSON each."""

    def __init__(self, path: Path, file_bytes: int = FILE_BYTES) -> None:
        self._file = _QuietHandler(path, maxBytes=file_bytes, backupCount=OLDER_FILES, encoding="ascii")

    def call(self, call: Call) -> None:
        """Write a line for a finished call: its tool, arguments and outcome."""
        ending = {key: call.content[key] for key in TOLD if key in call.content}
        outcome = "error" if "error" in ending else "done"
        told = {"outcome": outcome, **ending, "frame": call.last_frame, "seconds": round(call.seconds, 3)}
        self.event("call", {"tool": call.tool, "arguments": call.arguments, **told})

    def event(self, kind: str, details: Mapping[str, object]) -> None:
        """Write a line of this kind with these details, stamped with the time."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = {"version": AUDIT_VERSION, "time": now, "event": kind} | {k: _bounded(v) for k, v in details.items()}
        # ASCII only, so that nothing in it can break the line or drive a terminal.
        self._file.handle(logging.makeLogRecord({"msg": json.dumps(line, default=str)}))

    def close(self) -> None:
        self._file.close()


def _bounded(value: object) -> object:
    """Return the value, or only its start as text if its JSON is over MAX_FIELD characters."""
    text = json.dumps(value, default=str)
    return value if len(text) <= MAX_FIELD else f"{text[:1000]}... ({len(text)} characters)"
