"""Lets a call that stopped half way go on when it is repeated, without doing anything twice.

An errand is one task of a call, named by its kind and then its arguments, such as `"talk", x, y`. Progress is kept only
for the latest errand of each kind.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar, cast

from autopilot.result import Stop
from autopilot.session import Session
from autopilot.unfinished import UnfinishedCall
from common.errors import BadInput

Progress = TypeVar("Progress")


def resuming(session: Session[Any], *errand: object) -> AbstractContextManager[set[object]]:
    """Return a context that yields the steps already done by an earlier, unfinished try at the same task.

    `errand` is the task's kind and then its arguments. The steps are a set, to which the caller adds.
    """
    return resuming_from(session, errand, set)


@contextmanager
def resuming_from(
    session: Session[Any],
    errand: tuple[object, ...],
    begin: Callable[[], Progress],
    *,
    outlasts_interruptions: bool = False,
) -> Iterator[Progress]:
    """Yield a task's saved progress, or else `begin()`, and save it if time runs out or the call is cancelled.

    With `outlasts_interruptions` it is also saved on an interruption, and kept while the agent makes other calls.
    """
    name, arguments = errand[0], errand[1:]
    earlier = session.state.unfinished.by_name.pop(name, None)
    progress = cast("Progress", earlier.progress) if earlier and earlier.arguments == arguments else begin()
    try:
        yield progress
    except BadInput:
        raise
    except BaseException as error:
        outcome = error.result.outcome if isinstance(error, Stop) else "timeout"
        if outcome == "timeout" or (outcome == "interrupted" and outlasts_interruptions):
            session.state.unfinished.by_name[name] = UnfinishedCall(arguments, progress, outlasts_interruptions)
        raise


def was_cut_short(session: Session[Any], *errand: object) -> bool:
    """Say whether a task of the same kind and arguments (`errand`) stopped half way, and has progress saved."""
    call = session.state.unfinished.by_name.get(errand[0])
    return call is not None and call.arguments == errand[1:]
