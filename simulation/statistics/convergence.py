"""Whether the tail mean is where the runs would end, or only a plateau on the way.

Nothing in a run need give warning that it will leave its plateau, so flat data are not enough.
The theory is asked how far the mean error could still move.
"""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

import numeric
from numeric.floats import Floats
from numeric.limits import MAX_ALPHA
from numeric.students import Adaptive, Optimal
from simulation.networks import Background
from simulation.statistics.late_time import COLLAPSED, DISPERSED
from simulation.statistics.student_t import t_quantile
from simulation.statistics.uncertainty import CONFIDENCE, standard_error
from simulation.sweeps.combinations import Experiment, Measurements, StoredRule
from symbolic.inputs.errors import AccuracyError, InputError

HORIZON, TOLERANCE = 100, 0.02
"""What `converged` promises: so many times the examples give the same tail mean, within this."""

SAMPLING_RISK = 0.005
"""How often the tail mean lies further from its expectation than is allowed for."""

HASTE = 3
"""Runs are taken to leave a plateau this many times sooner than estimated. They are mostly slower,
and at high barriers about as fast: see the claim `plateau-lifetime`."""

LOOK_AHEAD = 1000
"""The ODE is followed this many times further. Noise can carry runs through a bottleneck sooner
than the ODE passes it, so this exceeds the horizon."""

NEGLIGIBLE_ERROR = 1e-9
"""A tail mean below this has arrived at zero, though it goes on falling."""

NEGLIGIBLE_CHANGE = 0.005
"""A relative change that does not count as motion, however well it is measured."""

RESOLVED_CHANGE = 0.05
"""A curve is not flat until the data rule out a relative change per octave this large."""

MOTION_FALSE_ALARM = 1e-3
"""How often a flat curve is said to move."""

NEGLIGIBLE_SHARE = 0.01
"""A share of runs in another state that is too small to spoil an interval."""


class Status(StrEnum):
    CONVERGED = "converged"
    MOVING = "not converged"
    NOISY = "flat, but too few runs"
    METASTABLE = "plateau may not last"
    UNKNOWN = "flat, lifetime unknown"


class _Future(NamedTuple):
    shift: float
    """How far the mean error may move within the horizon."""
    error: float = math.nan
    """Of the state that it moves towards."""


def convergence(
    experiment: Experiment, measured: Measurements, late: Mapping[str, float]
) -> dict[str, Any]:
    """`converged`, `status` and `later_error`, given the estimates of `late_time`."""
    status, later = _judged(experiment, measured, late)
    return {"converged": status == Status.CONVERGED, "status": status.value, "later_error": later}


def may_have_split(experiment: Experiment) -> bool:
    """Whether, by the theory, some runs of rule (6) have left their plateau by the last example."""
    alpha = experiment.conditions.examples / experiment.size
    if alpha < 1 or not isinstance(experiment.student.facing(experiment.teacher), Optimal):
        return False
    try:
        exits = _exits(experiment, alpha)
    except InputError, AccuracyError:
        return False
    return HASTE * alpha * sum(1 / each.lifetime for each in exits) > NEGLIGIBLE_SHARE


def is_flat(late: Mapping[str, float], runs: int) -> bool:
    """No motion is detected, and there are runs enough to have detected it."""
    change = abs(late["change"])
    change_se = np.nan_to_num(late["change_se"])  # runs that have all stopped moving have none
    detected = change_se * t_quantile(runs, MOTION_FALSE_ALARM)
    possible = change + change_se * t_quantile(runs, 1 - CONFIDENCE)
    return bool(change <= max(detected, NEGLIGIBLE_CHANGE) and possible < RESOLVED_CHANGE)


def _judged(
    experiment: Experiment, measured: Measurements, late: Mapping[str, float]
) -> tuple[Status, float]:
    examples, runs = experiment.conditions.checkpoints, len(measured["error"])
    if (mean := late["tail_mean"]) < NEGLIGIBLE_ERROR:
        return Status.CONVERGED, math.nan
    # Below α = 1 a curve can look flat because learning has hardly begun.
    if examples[-1] < experiment.size or not is_flat(late, runs):
        return Status.MOVING, math.nan

    last = examples > examples[-1] / 2
    tails, participation = measured["error"][:, last].mean(axis=1), measured["participation"]
    collapsed = (participation[:, last] < COLLAPSED).all(axis=1)
    collapsed &= (participation > DISPERSED).any(axis=1)
    drift = escape = _Future(0)
    if not collapsed.all():  # neither the ODE nor the exits apply to a run that has collapsed
        if isinstance(experiment.student, Adaptive | StoredRule):
            return Status.UNKNOWN, math.nan
        try:
            drift = _along_the_ode(experiment, examples[last] / experiment.size)
            if drift.shift > RESOLVED_CHANGE * mean:
                return Status.METASTABLE, drift.error
            escape = _over_a_barrier(experiment, tails[~collapsed], runs)
        except InputError, AccuracyError:
            return Status.UNKNOWN, math.nan

    sampling = np.nan_to_num(standard_error(tails)) * t_quantile(runs, SAMPLING_RISK)
    if drift.shift + escape.shift + sampling <= TOLERANCE * mean:
        return Status.CONVERGED, math.nan
    if escape.shift > max(drift.shift, NEGLIGIBLE_CHANGE * mean):
        return Status.METASTABLE, escape.error
    return Status.MOVING if drift.shift > NEGLIGIBLE_CHANGE * mean else Status.NOISY, math.nan


def _along_the_ode(experiment: Experiment, alpha: Floats) -> _Future:
    """From the last octave, at these α, to far ahead."""
    *now, later = numeric.curve(
        experiment.teacher,
        experiment.student,
        np.minimum([*alpha, LOOK_AHEAD * alpha[-1]], MAX_ALPHA),
        start=experiment.conditions.start,
    ).error.tolist()
    return _Future(abs(later - sum(now) / len(now)), later)


def _over_a_barrier(experiment: Experiment, tails: Floats, runs: int) -> _Future:
    """For those of the `runs` that have not collapsed, whose mean errors are `tails`.

    The exits compete for them. Runs that have taken one already lie at its error, and move nothing.
    """
    alpha = experiment.conditions.examples / experiment.size
    exits = _exits(experiment, LOOK_AHEAD * alpha)
    if not exits:
        return _Future(0)
    rates, errors, most = np.array([(1 / e.lifetime, e.error, e.final_share) for e in exits]).T
    gone = -math.expm1(-HASTE * HORIZON * alpha * rates.sum())
    shifts = np.minimum(gone * rates / rates.sum(), most) * (errors - tails.mean())
    return _Future(abs(shifts.sum()) * len(tails) / runs, float(errors[abs(shifts).argmax()]))


def _exits(experiment: Experiment, alpha: float) -> Sequence[Any]:
    """The ways out of the plateau that the runs have reached at `alpha`."""
    return numeric.plateau_exits(
        experiment.teacher,
        experiment.student,
        experiment.size,
        alpha=min(alpha, MAX_ALPHA),
        start=experiment.conditions.start,
        gaussian_background=experiment.conditions.background == Background.GAUSSIAN,
    )
