"""Spreads a study's unfinished runs over local cores or a Dask cluster."""

import itertools
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from common.errors import BadInput, GbrigError
from study.ab.folder import StudyFolder
from study.ab.launcher import stop_launchers
from study.ab.row import Row
from study.ab.sealed_run import RunInputs, run_sealed
from study.ab.study import Trial

SCHEDULER_TIMEOUT_S = 5
MAX_SUBMITTED = 512  # a cluster's scheduler holds a copy of the ROM for each

Outcome = Future[tuple[Row, bytes]]
Submit = Callable[[RunInputs], Outcome]


def run_trials(
    trials: list[Trial], pack: Callable[[Trial], RunInputs], submit: Submit, folder: StudyFolder
) -> Iterator[Row]:
    """Run the trials, and yield each result once it is stored.

    After a failure no new trial starts. Those under way finish and are stored, and then the error is raised.
    """
    waiting: dict[Outcome, Trial] = {}
    unsent, failure = iter(trials), None

    def cancel_the_rest(done: Outcome) -> None:
        if not done.cancelled() and done.exception():
            for future in waiting.copy():
                future.cancel()

    while True:
        room = 0 if failure else MAX_SUBMITTED - len(waiting)
        sent = {submit(pack(trial)): trial for trial in itertools.islice(unsent, room)}
        waiting |= sent
        for future in sent:
            future.add_done_callback(cancel_the_rest)  # in the worker's thread, before it takes another run
        if not (live := [future for future in waiting if not future.cancelled()]):
            break
        future = wait(live, return_when=FIRST_COMPLETED).done.pop()
        trial = waiting.pop(future)
        if future.cancelled():
            continue
        if error := future.exception():
            failure = failure or _failure(trial, error)
            cancel_the_rest(future)
            continue
        row, archive = future.result()
        folder.store(row, archive)
        yield row
    if failure:
        raise failure


def _failure(trial: Trial, error: BaseException) -> GbrigError:
    """Return the error that stops the study when the API or a worker fails. It counts against no arm."""
    if isinstance(error, GbrigError):
        return GbrigError(f"{error} Then repeat the command; finished runs are kept.")
    return GbrigError(
        f"No worker could run {trial.key.label} ({error!r}). "
        "Mend the worker and repeat the command; finished runs are kept."
    )


@contextmanager
def local_workers(count: int) -> Iterator[Submit]:
    """Yield a function that submits a trial. `count` run at once on this machine, and any left on exit are killed."""
    threads = ThreadPoolExecutor(count)  # each only waits for its trial's process
    try:
        yield lambda inputs: threads.submit(run_sealed, inputs)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        stop_launchers()


@contextmanager
def cluster_workers(scheduler: str) -> Iterator[Submit]:
    """Yield a function that submits trials, to run on the Dask cluster with this scheduler."""
    from distributed import Client

    try:
        client = Client(scheduler, timeout=SCHEDULER_TIMEOUT_S)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {scheduler} ({error}). Check the address.") from None
    with client:
        executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        yield lambda inputs: executor.submit(_run_on_a_worker, inputs, uuid.uuid4().hex)


def _run_on_a_worker(inputs: RunInputs, ticket: str) -> tuple[Row, bytes]:
    """Run a trial on a Dask worker. Dask repeats the work of a lost worker, and a paid run must not be paid twice."""
    from distributed import Event

    if not Trial.model_validate_json(inputs.trial).arm.is_scripted:
        begun = Event(f"gbrig-{ticket}")  # type: ignore[no-untyped-call]
        if begun.is_set():  # type: ignore[no-untyped-call]
            raise GbrigError("A worker was lost during a run that may have cost money. Check the cluster.")
        begun.set()  # type: ignore[no-untyped-call]
    return run_sealed(inputs)
