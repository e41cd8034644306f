"""Runs as labelled arrays, with their statistics and the N → ∞ theory."""

import math
import warnings
from collections import ChainMap
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

import numeric
from numeric.floats import Floats
from numeric.limits import MAX_ALPHA
from numeric.students import Adaptive
from simulation.statistics.late_time import (
    NEGLIGIBLE_ERROR,
    RESOLVED_CHANGE,
    late_time,
    standard_error,
)
from simulation.sweeps.combinations import Experiment, Measurements
from symbolic.inputs.arguments import Real, exact, shown
from symbolic.inputs.errors import AccuracyError, InputError

AXES = ("teacher", "student", "size")

LOOK_AHEAD = 1000
"""The ODE is followed this many times further, to see whether a plateau is only a bottleneck."""


def labelled(results: Iterable[tuple[Experiment, Measurements]], *, ode: bool) -> xr.Dataset:
    """The dataset of `sweep`, from every combination of the `AXES` in row-major order."""
    summaries = {each: measured | _summary(each, measured, ode) for each, measured in results}
    first = next(iter(summaries))
    axes = {
        "teacher": _axis(each.teacher.label for each in summaries),
        "student": _axis(each.student.label for each in summaries),
        "size": _axis(each.size for each in summaries),
    }
    variables = {}
    for name, sample in ChainMap(*summaries.values()).items():
        # Only the adaptive student has `recovered`, for instance.
        absent = np.broadcast_to(np.nan, np.shape(sample))
        values = np.stack([summary.get(name, absent) for summary in summaries.values()])
        dimensions = (*AXES, *("run", "examples")[2 - absent.ndim :])
        variables[name] = dimensions, values.reshape(*map(len, axes.values()), *absent.shape)
    examples = first.checkpoints
    alpha = ("size", "examples"), examples / axes["size"][:, None]
    return xr.Dataset(
        variables,
        coords=axes | {"run": np.arange(first.runs), "examples": examples, "alpha": alpha},
        attrs={"seed": first.seed, "test_inputs": first.test_inputs},
    )


def time_to_reach(results: xr.Dataset, target: Real) -> xr.Dataset:
    """When each run of `simulate` or `sweep` first has an `error` of `target` or less.

    `time` is the α of the first such checkpoint, and infinite for a run that has none. Those runs
    are counted in `never`, and count as the slowest in `time_median`, which is therefore infinite
    unless more than half of the runs arrive.

    >>> import simulation
    >>> results = simulation.sweep(1, [1, 3], size=51, examples=2000, runs=8, seed=0)
    >>> time_to_reach(results, "1e-3").never.values
    array([0, 8])
    """
    level = target_level(target)
    time = results.alpha.where(results.log10_error <= level, np.inf).min("examples")
    time = time.transpose(..., "run")
    return xr.Dataset(
        {"time": time, "time_median": time.median("run"), "never": (time == np.inf).sum("run")}
    )


def target_level(target: Real) -> float:
    """log₁₀ of an error, which may lie far below the range of float64."""
    error = exact("target", target)
    if not 0 < error < 1:
        raise InputError(f"target must be an error between 0 and 1, like 1e-3; got {shown(target)}")
    return math.log10(error.numerator) - math.log10(error.denominator)


def _axis(labels: Iterable[int | str]) -> NDArray[Any]:
    """Numbers stay numbers beside words, so that `sel(student=3)` works in any sweep."""
    distinct = list(dict.fromkeys(labels))
    return np.array(distinct, dtype=object if len(set(map(type, distinct))) > 1 else None)


def _summary(experiment: Experiment, measured: Measurements, ode: bool) -> dict[str, Any]:
    examples = experiment.checkpoints
    summary = _statistics(measured) | late_time(examples, measured["error"], experiment.seed)
    # Two ways to look flat without having arrived: learning has hardly begun, or it is passing a
    # bottleneck, which only the theory can tell from a fixed point.
    more_to_come = experiment.examples < experiment.size
    if ode:
        alpha = examples / experiment.size
        ahead = min(LOOK_AHEAD * alpha[-1], MAX_ALPHA)
        error, disagreement = _theory(experiment, np.append(alpha, ahead))
        summary |= {"ode_error": error[:-1], "ode_disagreement": disagreement[:-1]}
        now, later = error[-2:]
        more_to_come |= abs(later - now) > RESOLVED_CHANGE * now
    if more_to_come and summary["tail_mean"] >= NEGLIGIBLE_ERROR:
        summary["converged"] = False
    return summary


def _statistics(measured: Measurements) -> dict[str, Floats]:
    curves = {}
    for name in ("error", "disagreement"):
        curves[f"{name}_mean"] = measured[name].mean(axis=0)
        curves[f"{name}_se"] = standard_error(measured[name])
    for name in ("error", "log10_error", "participation"):
        curves[f"{name}_median"] = np.median(measured[name], axis=0)
    if "recovered" in measured:
        curves |= _beliefs(measured)
    return curves


def _beliefs(measured: Measurements) -> dict[str, Floats]:
    """The adaptive student's. Of two middle dilutions the median is the lower, so it stays odd."""
    dilution = np.sort(measured["dilution"], axis=0)  # NaN, for none confirmed, sorts last
    confirmed = np.isfinite(dilution)
    middle = (confirmed.sum(axis=0, keepdims=True) - 1) // 2
    return {
        "recovered_mean": measured["recovered"].mean(axis=0),
        "confirmed_mean": confirmed.mean(axis=0),
        "dilution_median": np.take_along_axis(dilution, middle, axis=0)[0],
        "rejected_mean": measured["rejected"].mean(axis=0),
    }


def _theory(experiment: Experiment, alpha: Floats) -> tuple[Floats, Floats]:
    """The ODE's error and disagreement; NaN where there is no ODE, so the runs are not lost."""
    if experiment.student != Adaptive():
        try:
            curve = numeric.curve(experiment.teacher, experiment.student, alpha)
            return curve.error, curve.disagreement
        except (InputError, AccuracyError) as reason:
            warnings.warn(f"no ODE for student {experiment.student}: {reason}", stacklevel=1)
    missing: NDArray[np.float64] = np.full_like(alpha, np.nan)
    return missing, missing
