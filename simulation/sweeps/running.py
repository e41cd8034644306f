"""`simulate` and `sweep`: from arguments to labelled results."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from numeric.students import StudentLike
from simulation.simd.interrupts import safely_interruptible
from simulation.statistics.summaries import AXES, labelled
from simulation.sweeps import scheduling, storage
from simulation.sweeps.combinations import Progress, read_experiments
from simulation.threads import read_threads
from symbolic.inputs.arguments import Real
from symbolic.inputs.errors import InputError
from symbolic.teachers import TeacherLike


def simulate(
    teacher: TeacherLike,
    student: StudentLike,
    size: Real,
    examples: Real,
    runs: Real,
    *,
    seed: Real | None = None,
    threads: Real | None = None,
    test_inputs: Real | None = None,
    ode: bool = True,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Independent runs of the update (2) on random ±1 inputs, with their statistics.

    `student` is an odd m for rule (6), 'inf', "hebb", "perceptron", "adatron", "adaptive" or a
    `Rule`; `teacher` is an odd m_B, or 'inf' for one drawn from the sphere. Without a `seed` one is
    drawn, and it is always recorded in `attrs`. `disagreement` is measured on `test_inputs` fresh
    inputs at each checkpoint (by default 10 to 100, more in longer runs). With `ode`, the N → ∞
    curve of (3) stands beside the runs.

    The dataset holds, by dimension:

    - `run` × `examples`: `error`, `log10_error`, `disagreement`, `participation`, `log_q`, and for
      "adaptive" also `recovered`, `dilution` and `rejected`;
    - `examples`: `error_mean`, `error_se`, `error_median`, `log10_error_median`,
      `disagreement_mean`, `disagreement_se`, `participation_median`, `ode_error`,
      `ode_disagreement`, and for "adaptive" `recovered_mean`, `confirmed_mean`, `dilution_median`
      and `rejected_mean`, the share of runs that report that no diluted teacher fits;
    - none: the late-time estimates `tail_mean` and `bulirsch_stoer`, each with a 95% bootstrap
      interval (`_low`, `_high`); the relative `change` over the last doubling, with `change_se`;
      and `converged`. Where that is False, neither estimate is the residual error.

    >>> results = simulate(teacher=1, student=3, size=51, examples=4000, runs=50, seed=0)
    >>> round(float(results.tail_mean), 2), bool(results.converged)
    (0.12, True)
    """
    options: dict[str, Any] = {"threads": threads, "test_inputs": test_inputs, "ode": ode}
    return sweep(
        [teacher], [student], [size], examples, runs, seed=seed, progress=progress, **options
    ).squeeze(AXES)


def sweep(
    teacher: TeacherLike | Iterable[TeacherLike],
    student: StudentLike | Iterable[StudentLike],
    size: Real | Iterable[Real],
    examples: Real,
    runs: Real,
    *,
    seed: Real | None = None,
    threads: Real | None = None,
    test_inputs: Real | None = None,
    ode: bool = True,
    progress: Progress | None = None,
    out: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
) -> xr.Dataset:
    """`simulate` for every combination; each argument given as a list becomes a dimension.

    With `out`, finished parts are kept in that folder, and the same call resumes from them (with
    the stored seed, if none is given). Parts run here, on an `executor`, or on the Dask cluster
    at the address `scheduler`; on those two, each part takes one thread unless `threads` says
    otherwise. None of this changes a number, nor do the other members of the sweep.

    >>> results = sweep(1, [3, 7, "hebb"], size=[51, 101], examples=4000, runs=20, seed=0)
    >>> results.tail_mean.dims
    ('student', 'size')
    >>> round(float(results.tail_mean.sel(student=7, size=101)), 2)
    0.09
    """
    if executor is not None and scheduler is not None:
        raise InputError("scheduler and executor both say where to run; give only one")
    given = dict(zip(AXES, (teacher, student, size), strict=True))
    single = [axis for axis, value in given.items() if not _is_list(value)]
    lists: list[Any] = [[value] if axis in single else value for axis, value in given.items()]
    folder = None if out is None else Path(out)
    if folder and seed is None:
        seed = storage.stored_seed(folder)
    experiments = read_experiments(
        *lists, examples=examples, runs=runs, test_inputs=test_inputs, seed=seed
    )
    here = executor is None and scheduler is None
    threads = read_threads(1 if threads is None and not here else threads)
    progress = progress or (lambda _: None)

    done: dict[Any, list[scheduling.Finished]] = {experiment: [] for experiment in experiments}
    for part, measured in storage.open_folder(folder, experiments) if folder else ():
        done[part.experiment].append((part, measured))
        progress(part.examples)
    missing = [part for entry in done.items() for part in scheduling.missing_parts(*entry, threads)]
    if folder and missing:
        storage.require_own_version(folder)
    with safely_interruptible(), ExitStack() as stack:
        if scheduler is not None and missing:
            executor = stack.enter_context(scheduling.dask_executor(scheduler))
        if executor is None:
            finishing = scheduling.run_here(missing, threads, progress)
        else:
            finishing = scheduling.run_on(executor, missing, threads, progress)
        for part, measured in stack.enter_context(closing(finishing)):
            if folder:
                storage.write_part(folder, part, measured)
            done[part.experiment].append((part, measured))
    if folder:
        storage.remove_leftovers(folder)

    results = ((each, scheduling.joined(done.pop(each))) for each in experiments)
    return labelled(results, ode=ode).squeeze(single)


def _is_list(value: object) -> bool:
    return not isinstance(value, str) and np.iterable(value)
