"""Runs as labelled arrays, with their statistics and the N → ∞ theory."""

import math
import warnings
from collections import defaultdict
from typing import Any

import numpy as np
import xarray as xr

import numeric
from numeric.floats import Floats, numpy_defaults
from numeric.students import Adaptive
from simulation.statistics.convergence import Status, convergence, may_have_split
from simulation.statistics.late_time import late_time
from simulation.statistics.uncertainty import share_standard_error, standard_error, upper_bound
from simulation.sweeps.combinations import AXES, Experiment, Measurements, StoredRule
from simulation.sweeps.results import Results
from symbolic.inputs.arguments import Real, exact, shown
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.inputs.seeds import SHORT_SEEDS

BLOCK_VALUES = 10**6
"""Statistics copy their input, so they take about this many numbers at a time."""

_ABSENT: dict[type, Any] = {bool: False, str: np.array("", np.array([*Status]).dtype)}
"""What stands for a statistic of an experiment that has no runs, if not NaN."""


def labelled(results: Results, *, ode: bool) -> xr.Dataset:
    """The dataset of `sweep`, with a dimension for each of the `AXES`. It shares their memory."""
    grid, conditions = results.grid, results.grid.conditions
    statistics: dict[str, Any] = {}
    for index, experiment in enumerate(grid):
        if measured := results.of(experiment):
            for name, value in _summary(experiment, measured, ode).items():
                if name not in statistics:
                    absent = _ABSENT.get(type(value), np.nan)
                    statistics[name] = np.full((len(grid), *np.shape(value)), absent)
                statistics[name][index] = value

    def variable(values: Any, *inner: str) -> tuple[Any, ...]:
        dimensions = (*AXES, *inner[: values.ndim - 1])
        return dimensions, values.reshape(*grid.shape, *values.shape[1:])

    by_run = results.measured | {"finished": results.finished}
    examples = conditions.checkpoints
    return xr.Dataset(
        {name: variable(values, "run", "examples") for name, values in by_run.items()}
        | {name: variable(values, "examples") for name, values in statistics.items()},
        coords={
            "teacher": _coordinate("teacher", [teacher.label for teacher in grid.teachers]),
            "flip": ("teacher", [float(teacher.flip) for teacher in grid.teachers]),
            "noise": ("teacher", [float(teacher.noise) for teacher in grid.teachers]),
            "student": _coordinate("student", [student.label for student in grid.students]),
            "size": _coordinate("size", list(grid.sizes)),
            "run": np.arange(grid.runs),
            "examples": _coordinate("examples", examples.tolist()),
            "alpha": (("size", "examples"), examples / np.array(grid.sizes)[:, None]),
        },
        attrs={
            "seed": conditions.seed if conditions.seed < SHORT_SEEDS else str(conditions.seed),
            "test_inputs": conditions.test_inputs,
            "background": conditions.background.value,
        }
        | ({} if conditions.start is None else {"start": float(conditions.start)}),
    )


@numpy_defaults
def time_to_reach(results: xr.Dataset, target: Real) -> xr.Dataset:
    """When each run of `simulate` or `sweep` first has an `error` of `target` or less.

    `time` is the α of the first such checkpoint, and infinite for a run that has none. Those runs
    are counted in `never`, and count as the slowest in `time_median`, which is therefore infinite
    unless more than half of the runs arrive. Runs that a stored sweep lacks are left out.

    >>> import simulation
    >>> results = simulation.sweep(1, [1, 3], size=51, examples=2000, runs=8, seed=0)
    >>> time_to_reach(results, "1e-3").never.values
    array([0, 8])
    """
    level = target_level(target)
    reached = results.log10_error <= level
    first = results.alpha.isel(examples=reached.argmax("examples")).drop_vars(
        ["examples", "alpha"], errors="ignore"
    )
    time = first.where(reached.any("examples"), np.inf)
    time = time.where(results.get("finished", True)).transpose(..., "run")
    return xr.Dataset(
        {"time": time, "time_median": time.median("run"), "never": (time == np.inf).sum("run")}
    )


def target_level(target: Real) -> float:
    """log₁₀ of an error, which may lie far below the range of float64."""
    error = exact("target", target)
    if not 0 < error < 1:
        raise InputError(f"target must be an error between 0 and 1, like 1e-3; got {shown(target)}")
    return math.log10(error.numerator) - math.log10(error.denominator)


def _coordinate(name: str, labels: list[Any]) -> xr.Variable[Any, Any]:
    """Numbers stay numbers beside words, so that `sel(student=3)` works in any sweep.

    A netCDF file can hold neither such a mixture nor, in its classic form, integers beyond 32 bits.
    The encoding has xarray write the first as text, and the second as floats, which are exact.
    """
    if len(set(map(type, labels))) > 1:
        as_text = np.array([*map(str, labels)]).dtype
        return xr.Variable(name, np.array(labels, dtype=object), encoding={"dtype": as_text})
    long = isinstance(labels[0], int) and max(labels) > np.iinfo(np.int32).max
    return xr.Variable(name, labels, encoding={"dtype": np.float64} if long else {})


def _summary(experiment: Experiment, measured: Measurements, ode: bool) -> dict[str, Any]:
    examples = experiment.conditions.checkpoints
    summary: dict[str, Any] = _curves(measured, experiment.conditions.test_inputs)
    summary |= late_time(
        examples, measured["error"], measured["participation"], lambda: may_have_split(experiment)
    )
    summary |= convergence(experiment, measured, summary)
    if ode:
        error, disagreement = _theory(experiment, examples / experiment.size)
        summary |= {"ode_error": error, "ode_disagreement": disagreement}
    return summary


def _curves(measured: Measurements, test_inputs: int) -> dict[str, Floats]:
    """The statistics at every checkpoint."""
    runs, checkpoints = measured["error"].shape
    width, blocks = max(BLOCK_VALUES // runs, 1), defaultdict(list)
    for first in range(0, checkpoints, width):
        block = {name: values[:, first : first + width] for name, values in measured.items()}
        for name, values in _statistics(block, test_inputs).items():
            blocks[name].append(values)
    return {name: np.concatenate(values) for name, values in blocks.items()}


def _statistics(measured: Measurements, test_inputs: int) -> dict[str, Floats]:
    error, disagreement = measured["error"], measured["disagreement"]
    curves = {
        "error_mean": error.mean(axis=0),
        "error_se": standard_error(error),
        "disagreement_mean": disagreement.mean(axis=0),
        "disagreement_se": share_standard_error(disagreement, test_inputs),
        "disagreement_high": upper_bound(disagreement, test_inputs),
    }
    for name in ("error", "log10_error", "participation"):
        curves[f"{name}_median"] = np.median(measured[name], axis=0)
    if "recovered" in measured:
        curves |= _beliefs(measured)
    return curves


def _beliefs(measured: Measurements) -> dict[str, Floats]:
    """The adaptive student's."""
    return {
        "recovered_mean": measured["recovered"].mean(axis=0),
        "confirmed_mean": np.isfinite(measured["dilution"]).mean(axis=0),
        "dilution_median": _lower_median(measured["dilution"]),
        "rejected_mean": measured["rejected"].mean(axis=0),
        "inferred_flip_median": _lower_median(measured["inferred_flip"]),
    }


def _lower_median(values: Floats) -> Floats:
    """Over the runs that have a value: the lower of two middle ones, not their mean."""
    middle = (np.isfinite(values).sum(axis=0, keepdims=True) - 1) // 2
    median: Floats = np.take_along_axis(np.sort(values, axis=0), middle, axis=0)[0]  # NaN is last
    return median


def _theory(experiment: Experiment, alpha: Floats) -> tuple[Floats, Floats]:
    """The ODE's error and disagreement; NaN where there is no ODE, so the runs are not lost."""
    if not isinstance(experiment.student, Adaptive | StoredRule):
        try:
            curve = numeric.curve(
                experiment.teacher, experiment.student, alpha, start=experiment.conditions.start
            )
            return curve.error, curve.disagreement
        except (InputError, AccuracyError) as reason:
            warnings.warn(f"no ODE for student {experiment.student}: {reason}", stacklevel=1)
    missing: Floats = np.full_like(alpha, np.nan)
    return missing, missing
