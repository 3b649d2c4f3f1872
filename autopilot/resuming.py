"""An errand that ran out of time goes on when it is called again, without doing twice what it had done."""

from collections.abc import Iterator
from contextlib import contextmanager

from autopilot.result import Stop
from autopilot.session import Session
from autopilot.watcher import FinishedAction, Watcher


class _CutShort:
    def __init__(self, watcher: Watcher) -> None:
        self.errands: dict[tuple[object, ...], set[object]] = {}
        watcher.on_action.append(self._forget)

    def _forget(self, action: FinishedAction) -> None:
        if action.result.outcome != "timeout":
            self.errands.clear()


def was_cut_short(session: Session, *errand: object) -> bool:
    return errand in session.watcher.part(_CutShort).errands


@contextmanager
def resuming(session: Session, *errand: object) -> Iterator[set[object]]:
    """The steps that this same errand has done so far, to which it adds."""
    errands = session.watcher.part(_CutShort).errands
    done = errands.pop(errand, set())
    try:
        yield done
    except Stop as stop:
        if stop.result.outcome == "timeout":
            errands[errand] = done
        raise
