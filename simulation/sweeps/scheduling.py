"""Cutting experiments into parts, and running the parts here or on an executor."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, as_completed
from contextlib import contextmanager
from typing import Any

lazy import distributed

from numeric.students import Adaptive
from simulation.simd.lanes import LANES
from simulation.sweeps.combinations import Experiment, Progress, quantities
from simulation.sweeps.results import Finished, Part, Results
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError

PART_WORK = 4 * 10**9
"""Weight updates per thread in a part: about a second, which is what an interruption can cost."""

STEP_WORK = 50
"""What an example costs besides its weights, in weight updates."""

ADAPTIVE_WORK, CHECKPOINT_WORK = 40, 10**6
"""The adaptive student's cost for each weight, and for each checkpoint, where it is in Python."""

PART_WEIGHTS = 10**7
"""The most final weights per thread in a part (80 MB), unless a single run has more."""

PART_VALUES = 4 * 10**6
"""The most measurements in a part (32 MB). Storing or sending it makes a few copies."""

CONNECT_SECONDS = 10.0
"""A scheduler that has not answered by then is taken to be absent."""


def missing_parts(results: Results, threads: int) -> list[Part]:
    """The runs that are not finished. How they are cut does not change their numbers."""
    parts = []
    for experiment in results.grid:
        length = _part_length(experiment, threads)
        for gap in results.gaps(experiment):
            parts += [Part(experiment, gap[at : at + length]) for at in range(0, len(gap), length)]
    return parts


def _part_length(experiment: Experiment, threads: int) -> int:
    conditions = experiment.conditions
    held = experiment.network.held
    shown_inputs = conditions.examples + conditions.test_inputs * len(conditions.checkpoints)
    work = (held + STEP_WORK) * shown_inputs
    if experiment.student == Adaptive():
        by_time = PART_WORK // (
            ADAPTIVE_WORK * work + CHECKPOINT_WORK * len(conditions.checkpoints)
        )
    else:  # a thread advances LANES runs at once, so fewer would waste it
        by_time = LANES * max(1, PART_WORK // (LANES * work))
    by_weights = PART_WEIGHTS // held
    values = len(quantities(experiment.student)) * len(conditions.checkpoints)
    return threads * max(1, min(by_time, by_weights, PART_VALUES // (threads * values)))


def run_here(parts: Sequence[Part], threads: int, progress: Progress) -> Generator[Finished]:
    for part in parts:
        yield part, part.experiment.measure(part.runs, threads, progress)


def run_on(
    executor: Executor, parts: Sequence[Part], threads: int, progress: Progress
) -> Generator[Finished]:
    """The parts as they finish. Closing the iterator cancels those that have not begun."""
    futures = {}
    try:
        for part in parts:
            futures[executor.submit(part.experiment.measure, part.runs, threads)] = part
        for future in as_completed(futures):
            part = futures.pop(future)
            yield part, future.result()
            progress(part.examples)
    finally:
        for future in futures:
            future.cancel()


def connect(scheduler: str) -> distributed.Client:
    """A client of the Dask cluster at this address."""
    try:
        return distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise InputError(
            "scheduler needs Dask; install it with `pip install distributed`"
        ) from None
    except OSError, ValueError, TypeError:
        raise InputError(
            "scheduler must be the address of a running Dask scheduler, such as "
            f"tcp://127.0.0.1:8786; got no answer from {shown(scheduler)}"
        ) from None


@contextmanager
def as_executor(workers: Any) -> Iterator[Executor]:
    """An `Executor` as it is, or that of a Dask client. Dask reruns the tasks of a lost worker."""
    if not hasattr(workers, "get_executor"):
        yield workers
        return
    try:
        yield workers.get_executor(pure=False)
    except (CancelledError, distributed.KilledWorker) as loss:
        raise InputError(
            f"scheduler gave up on a part ({type(loss).__name__}); check the cluster and run "
            "the same sweep again"
        ) from None
