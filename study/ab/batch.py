"""Spreads a study's unfinished runs over local cores or a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from common.errors import BadInput, GbrigError
from study.ab.folder import StudyFolder
from study.ab.plan import Plan
from study.ab.row import Row
from study.ab.sealed_run import RunInputs, Trial, run_sealed, stop_running_trials

SCHEDULER_TIMEOUT_S = 5


def unfinished(plan: Plan, folder: StudyFolder) -> list[Trial]:
    """Return the trials that have no result yet, seed by seed, so that an interrupted study has whole pairs."""
    every = (Trial(plan=plan, arm=arm, seed=seed) for seed in plan.seeds for arm in plan.arms)
    return [trial for trial in every if not folder.finished(trial.arm.name, trial.seed)]


def finished_rows(plan: Plan, folder: StudyFolder) -> list[Row]:
    return [row for arm in plan.arms for seed in plan.seeds if (row := folder.finished(arm.name, seed))]


def run_trials(
    trials: list[Trial], pack: Callable[[Trial], RunInputs], workers: Executor, folder: StudyFolder
) -> Iterator[Row]:
    """Run the trials, and yield each result once it is stored.

    After a failure no new trial starts. Those under way finish and are stored, and then the error is raised.
    """
    waiting = {workers.submit(run_sealed, pack(trial)): trial for trial in trials}
    failure = None

    def cancel_the_rest(done: Future[tuple[Row, bytes]]) -> None:
        if not done.cancelled() and done.exception():
            for future in waiting.copy():
                future.cancel()

    for future in waiting:
        future.add_done_callback(cancel_the_rest)  # in the worker's thread, before it takes another run
    while waiting := {future: trial for future, trial in waiting.items() if not future.cancelled()}:
        future = wait(waiting, return_when=FIRST_COMPLETED).done.pop()
        trial = waiting.pop(future)
        if future.cancelled():
            continue
        if error := future.exception():
            failure = failure or _failure(trial, error)
            continue
        row, archive = future.result()
        folder.store(row, archive)
        folder.record_rom_path(row, trial.plan.rom)
        yield row
    if failure:
        raise failure


def _failure(trial: Trial, error: BaseException) -> GbrigError:
    """Return the error that stops the study when the API or a worker fails. It counts against no arm."""
    if isinstance(error, GbrigError):
        return GbrigError(f"{error} Then repeat the command; finished runs are kept.")
    return GbrigError(
        f"No worker could run {trial.arm.name}, seed {trial.seed} ({error!r}). "
        "Mend the worker and repeat the command; finished runs are kept."
    )


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """Yield an executor that runs `count` trials at once on this machine, and kills any that remain on exit."""
    threads = ThreadPoolExecutor(count)  # each only waits for its trial's process
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        stop_running_trials()


@contextmanager
def cluster_workers(scheduler: str) -> Iterator[Executor]:
    """Yield an executor that runs trials on the Dask cluster with this scheduler."""
    from distributed import Client

    try:
        client = Client(scheduler, timeout=SCHEDULER_TIMEOUT_S)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {scheduler} ({error}). Check the address.") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
