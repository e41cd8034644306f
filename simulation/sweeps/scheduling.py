"""Cutting experiments into parts, and running the parts here or on an executor."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
lazy import distributed

from simulation.simd.lanes import LANES
from simulation.sweeps.combinations import Experiment, Measurements, Progress
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError

PART_WORK = 4 * 10**9
"""Weight updates per thread in a part: about a second, which is what an interruption can cost."""

PART_VALUES = 10**7
"""Roughly the most numbers that a part holds per thread, final weights included."""

CONNECT_SECONDS = 10.0


@dataclass(frozen=True)
class Part:
    experiment: Experiment
    runs: range

    @property
    def examples(self) -> int:
        return len(self.runs) * self.experiment.examples


Finished = tuple[Part, Measurements]


def missing_parts(experiment: Experiment, done: Sequence[Finished], threads: int) -> list[Part]:
    """The runs not yet `done`. How they are cut does not change their numbers."""
    # A thread advances LANES runs at once, so fewer would waste it.
    by_time = LANES * max(1, PART_WORK // (LANES * experiment.size * experiment.examples))
    values = experiment.size + len(experiment.quantities) * len(experiment.checkpoints)
    length = threads * max(1, min(by_time, PART_VALUES // values))
    covered = sorted((part.runs.start, part.runs.stop) for part, _ in done)
    parts, first = [], 0
    for start, stop in [*covered, (experiment.runs, experiment.runs)]:
        gap = range(first, start)
        parts += [Part(experiment, gap[at : at + length]) for at in range(0, len(gap), length)]
        first = max(first, stop)
    return parts


def joined(done: Sequence[Finished]) -> Measurements:
    """The parts of one experiment in run order. Two sweeps on one folder may leave overlaps."""
    _, rows = np.unique(np.concatenate([part.runs for part, _ in done]), return_index=True)
    return {
        name: np.concatenate([measured[name] for _, measured in done])[rows] for name in done[0][1]
    }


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


@contextmanager
def dask_executor(scheduler: str) -> Iterator[Executor]:
    """The executor of a running Dask cluster. Dask itself reruns the tasks of a lost worker."""
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise InputError(
            "scheduler needs Dask; install it with `pip install distributed`"
        ) from None
    except OSError, ValueError, TypeError:
        raise InputError(
            "scheduler must be the address of a running Dask scheduler, such as "
            f"tcp://127.0.0.1:8786; got no answer from {shown(scheduler)}"
        ) from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, distributed.KilledWorker) as loss:
            raise InputError(
                f"scheduler gave up on a part ({type(loss).__name__}); check the cluster and run "
                "the same sweep again"
            ) from None
