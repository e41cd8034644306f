"""`simulate`, `sweep` and `load`: from arguments to labelled results."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import xarray as xr
lazy import distributed

from numeric.floats import numpy_defaults
from numeric.students import StudentLike
from simulation.networks import Background
from simulation.simd.interrupts import safely_interruptible
from simulation.statistics.summaries import labelled
from simulation.sweeps import scheduling, storage
from simulation.sweeps.combinations import AXES, Progress, read_conditions, read_grid
from simulation.sweeps.results import Results
from simulation.threads import read_threads
from symbolic.inputs.arguments import Real
from symbolic.inputs.errors import InputError
from symbolic.inputs.lists import is_list
from symbolic.teachers import TeacherLike


def simulate(
    teacher: TeacherLike,
    student: StudentLike,
    size: Real,
    examples: Real,
    runs: Real,
    *,
    start: Real | None = None,
    background: str = Background.BINARY,
    seed: Real | None = None,
    threads: Real | None = None,
    test_inputs: Real | None = None,
    ode: bool = True,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Independent runs of the update (2) on random ±1 inputs, with their statistics.

    `teacher` is a `Teacher`, its dilution m_B, or 'inf' for one drawn from the sphere. `student` is
    an odd m for rule (6), 'inf', "matched", "hebb", "perceptron", "adatron", "adaptive" or a
    `Rule`. `start` and `background` are those of `learn`. Without a `seed` one is drawn. It is
    recorded in `attrs`, from 2³¹ on as text, so that netCDF can hold it. `disagreement` is measured
    on `test_inputs` fresh inputs at each checkpoint (by default 10 to 100, more in longer runs).
    With `ode`, the N → ∞ curve of (3) stands beside the runs.

    The dataset holds, by dimension:

    - `run` × `examples`: `error`, `log10_error`, `disagreement`, `participation`, `log_q`, and for
      "adaptive" also `recovered`, `dilution`, `rejected` and `inferred_flip`;
    - `examples`: `error_mean`, `error_se`, `error_median`, `log10_error_median`,
      `disagreement_mean`, `disagreement_se`, its 95% upper bound `disagreement_high`,
      `participation_median`, `ode_error`, `ode_disagreement`, and for "adaptive"
      `recovered_mean`, `confirmed_mean`, `dilution_median`, `inferred_flip_median` and
      `rejected_mean`, the share of runs that report that no diluted teacher fits;
    - none: the late-time estimates `tail_mean` and `bulirsch_stoer`, each with a 95%
      interval (`_low`, `_high`); the relative `change` over the last doubling, with `change_se`;
      and `converged`. Where that is False, neither estimate is the residual error.

    A standard error or an interval is NaN where the runs give no honest one.

    >>> results = simulate(teacher=1, student=3, size=51, examples=4000, runs=50, seed=0)
    >>> round(float(results.tail_mean), 2), bool(results.converged)
    (0.12, True)
    """
    options: dict[str, Any] = {"threads": threads, "test_inputs": test_inputs, "ode": ode}
    options |= {"start": start, "background": background}
    return sweep(
        [teacher], [student], [size], examples, runs, seed=seed, progress=progress, **options
    ).squeeze(AXES)


@numpy_defaults
def sweep(
    teacher: TeacherLike | Iterable[TeacherLike],
    student: StudentLike | Iterable[StudentLike],
    size: Real | Iterable[Real],
    examples: Real,
    runs: Real,
    *,
    start: Real | None = None,
    background: str = Background.BINARY,
    seed: Real | None = None,
    threads: Real | None = None,
    test_inputs: Real | None = None,
    ode: bool = True,
    progress: Progress | None = None,
    out: str | os.PathLike[str] | None = None,
    executor: Executor | distributed.Client | None = None,
    scheduler: str | None = None,
) -> xr.Dataset:
    """`simulate` for every combination; each argument given as a list becomes a dimension.

    With `out`, finished parts are kept in that folder, and only the runs it lacks are computed.
    The same call resumes a sweep, and one with more runs, teachers, students or sizes extends
    it. `seed` and `test_inputs` are by default the folder's.

    Parts run here, on an `executor` (which may be a Dask `Client`), or on the Dask cluster at the
    address `scheduler`. On those two, each part takes one thread unless `threads` says otherwise.
    None of this changes a number, nor do the other members of the sweep.

    >>> results = sweep(1, [3, 7, "hebb"], size=[51, 101], examples=4000, runs=20, seed=0)
    >>> results.tail_mean.dims
    ('student', 'size')
    >>> round(float(results.tail_mean.sel(student=7, size=101)), 2)
    0.09
    """
    if executor is not None and scheduler is not None:
        raise InputError("scheduler and executor both say where to run; give only one")
    given = dict(zip(AXES, (teacher, student, size), strict=True))
    single = [axis for axis, value in given.items() if not is_list(value)]
    lists: list[Any] = [[value] if axis in single else value for axis, value in given.items()]
    folder = None if out is None else Path(out)
    if folder and (stored := storage.stored_grid(folder)):
        seed = stored.conditions.seed if seed is None else seed
        test_inputs = stored.conditions.test_inputs if test_inputs is None else test_inputs
    teachers, students, sizes = lists
    conditions = read_conditions(examples, test_inputs, seed, start, background)
    grid = read_grid(teachers, students, sizes, runs, conditions)
    here = executor is None and scheduler is None
    threads = read_threads(1 if threads is None and not here else threads)
    progress = progress or (lambda _: None)

    with safely_interruptible(), ExitStack() as stack:
        results = stack.enter_context(storage.resumed(folder, grid)) if folder else Results(grid)
        if done := int(results.finished.sum()):
            progress(done * conditions.examples)
        missing = scheduling.missing_parts(results, threads)
        if scheduler is not None and missing:
            executor = stack.enter_context(scheduling.connect(scheduler))
        if executor is None:
            finishing = scheduling.run_here(missing, threads, progress)
        else:
            pool = stack.enter_context(scheduling.as_executor(executor))
            finishing = scheduling.run_on(pool, missing, threads, progress)
        for part, measured in stack.enter_context(closing(finishing)):
            if folder:
                storage.write_part(folder, part, measured)
            results.add(part, measured)
    return labelled(results, ode=ode).squeeze(single)


@numpy_defaults
def load(out: str | os.PathLike[str], *, ode: bool = True) -> xr.Dataset:
    """The sweep stored in the folder `out`, finished or not. Nothing is run or written.

    It is the dataset of `sweep`, always with the dimensions `teacher`, `student` and `size`.
    `finished` says which runs are there. The others are NaN, and the statistics leave them out.
    A user's own rule goes by its name and has no ODE, since formulas are never read from text.
    """
    return labelled(storage.read(Path(out)), ode=ode)
