"""Solving the ODE with several order parameters, from J = 0 or from a given overlap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import LSODA

from numeric.floats import Floats
from numeric.general.curve.limit import MIN_ALPHA
from numeric.general.quadrature import Unresolved
from numeric.students import Hebb, Optimal
from numeric.vector.motion import Motion, motion
from numeric.vector.patterns import Patterns
from numeric.vector.steps import Step
from symbolic.inputs.errors import AccuracyError, InputError

ACCURACY = 1e-6
"""Of ln(1 − R²), relative to its size where that is above 1."""

_TOLERANCE = 1e-9
_NUDGE = 1e-6

_ROOT_SIZES = ((1e7, 1e10), (1e20, 1e30))
"""Pairs of α√N whose curves are compared. A rule with small steps needs the second."""

_SHORTEST = 1e-11
"""In ln α. So short a step is not searched for features: the solver cannot take a shorter."""

_PATIENCE, _LEAST_ADVANCE = 500, 0.002
"""In so many steps ln α must advance by this much, or the solver is taken to be stuck."""

_DEEP, _DEEPEST = 1e5, 1e6
"""Values of |x|. Rounding leaves a step g about 16 − log₁₀|x| digits, so the solver stops at the
second. If the error decays at one rate at both, it is taken to go on so."""

_WILDEST, _WILDEST_LOG_Q = 25, 600
"""A trial step of the solver may overshoot by far. Within these, float64 can still judge it."""

_LOST = 1e-5
"""A student of rule (6) that falls to this x along the teacher is a moment away from R = 0."""


class Trajectory(NamedTuple):
    x: Floats
    """[α, axis], as `numeric.vector.motion` defines it."""
    log_variance: Floats
    """ln(1 − R²), which goes on where `x` would overflow."""


def trajectory(patterns: Patterns, step: Step, times: Floats, start: Fraction | None) -> Trajectory:
    """The student at each of the rising `times`.

    As in a simulation, the first example is learnt with F = 1, which takes α = 1/N. The result is
    the limit N → ∞, and a rule for which that does not exist is refused.
    """
    x = np.zeros((times.size, patterns.fields.shape[1]))
    x[:, 0] = along = float(start / math.sqrt(1 - start**2)) if start else 0
    beyond, later = np.zeros_like(times), times > 0
    if later.any():
        if (first := min(times[later][0], 1)) < MIN_ALPHA:
            raise InputError(f"alpha must be 0 or at least {MIN_ALPHA:g} here; got {first:g}")
        flow = _Flow(patterns, step, along, from_zero=start is None)
        built_in = isinstance(step.student, Optimal | Hebb)
        size = (_ROOT_SIZES[0][1] / first) ** 2 if built_in else flow.ample_size(first)
        x[later], beyond[later] = flow.solve(times[later], size)
    log_variance = -np.log1p(x[:, 0] ** 2 / (1 + (x[:, 1:] ** 2).sum(axis=1))) - 2 * beyond
    x[:, 0] *= np.exp(np.minimum(beyond, 100))
    return Trajectory(x, log_variance)


@dataclass(frozen=True)
class _Flow:
    """The ODE in ln α, for asinh(x/unit) and, if the rule needs it, ln Q.

    The unit begins as x does, like √α from R = 0, and tends to 1. So power laws and exponentials
    both become nearly straight lines.
    """

    patterns: Patterns
    step: Step
    along: float
    """x along the teacher at α = 0."""
    from_zero: bool
    """Whether Q begins at 0, and not at 1."""

    def ample_size(self, alpha: float) -> float:
        """An N so large that the curve at `alpha` no longer depends on it."""
        for roots in _ROOT_SIZES:
            sizes = [(root / alpha) ** 2 for root in roots]
            other, one = (self.solve(np.array([alpha]), n, tolerance=1e-6)[0][0, 0] for n in sizes)
            if abs(one - other) < 1e-3 * abs(one) + 1e-6 * (not self.from_zero):
                return sizes[1]
        raise AccuracyError(
            f"the rule {self.step.student} has no learning curve at N → ∞: how it begins "
            "depends on N; give it an amplitude of order √Q or more at R = 0"
        )

    def solve(
        self, times: Floats, size: float, tolerance: float = _TOLERANCE
    ) -> tuple[Floats, Floats]:
        """x at each time, and the e-folds by which it has since grown along the teacher."""
        x = self.patterns.chance @ self.patterns.fields / math.sqrt(size)
        x[0] += self.along
        begin, log_times = -math.log(size), np.log(times)
        log_q = [] if self.step.scale_free else [begin * self.from_zero]
        state = np.append(np.arcsinh(x / self._unit(begin)), log_q)
        allowed = np.full_like(state, tolerance)
        allowed[0] *= math.sqrt(min(times[0], 1))  # under some rules R begins like α, not √α
        allowed[0] *= min(1, _ROOT_SIZES[0][1] / math.sqrt(size) / min(times[0], 1))  # or far lower
        found, beyond = np.zeros((times.size, x.size)), np.zeros_like(times)
        done, deep_rate = 0, math.nan
        for path in self._steps(begin, state, log_times[-1], tolerance, allowed):
            now, before = path.t_max, x[0]
            x, reached = self._x(now, path(now)), np.searchsorted(log_times, now, side="right")
            for i in range(done, done := int(reached)):
                found[i] = self._x(log_times[i], path(log_times[i]))
            if abs(path(now)[x.size :].sum()) > _WILDEST_LOG_Q:
                raise self._stuck(now, x)
            if isinstance(self.step.student, Optimal) and x[0] < min(before, _LOST) * (1 - 1e-6):
                break  # its steps grow as 1/R, and keep it at R = 0 from here on
            if (length := np.linalg.norm(x)) < _DEEP:
                deep_rate = math.nan
            elif done < times.size:
                rate = self._motion(now, path(now)).velocity[0] / x[0]
                if math.isnan(deep_rate):
                    deep_rate = rate
                elif length > _DEEPEST:
                    self._require_settled(now, x, abs(rate / deep_rate - 1))
                    found[done:], beyond[done:] = x, rate * (times[done:] - math.exp(now))
                    break
        return found, beyond

    def _steps(
        self, now: float, state: Floats, end: float, relative: float, absolute: Floats
    ) -> Iterator[Any]:
        """The solver's steps, as functions of ln α. One that leaps over a feature of the rule is
        taken back, and the solver starts afresh with a stop at that feature."""
        stop, milestone, count = end, now, 0
        while now < end:
            solver: Any = LSODA(  # near a fixed point the equation is stiff
                self._slope,
                now,
                state,
                stop,
                max_step=4,
                rtol=relative,
                atol=absolute,
                jac=self._jacobian,
            )
            stop = end
            while solver.status == "running":
                failed = solver.step() or not np.isfinite(solver.y).all()
                if (count := count + 1) % _PATIENCE == 0:
                    failed, milestone = failed or now < milestone + _LEAST_ADVANCE, now
                if failed:
                    raise self._stuck(now, self._x(now, state))
                path = solver.dense_output()
                if (feature := self._feature_within(path)) is not None:
                    stop = feature
                    break
                now, state = solver.t, solver.y.copy()
                yield path

    def _feature_within(self, path: Any) -> float | None:
        """Where the step should have ended. The solver notices one jump, but not a pair."""
        if not (watch := self.step.watch) or not watch.gauges:
            return None

        def states(log_alpha: Floats) -> Floats:
            solved = path(log_alpha).T
            x = np.array([*map(self._x, log_alpha, solved, strict=True)])
            rapidity = np.arcsinh(x[:, 0] / np.sqrt(1 + (x[:, 1:] ** 2).sum(axis=1)))
            return np.array([rapidity, solved[:, x.shape[1] :].sum(axis=1), log_alpha])

        ends = np.array([path.t_min, path.t_max])
        if np.ptp(ends) < _SHORTEST or not watch.restless(*np.hsplit(states(ends), 2))[0]:
            return None
        try:
            (edges, _), (_, breaks) = (w.cut(states, ends) for w in (watch.smooth, watch.switches))
        except Unresolved:  # too many to list at once
            return float(ends.mean())
        stops = [*edges[1:-1], *([breaks[:2].mean()] if len(breaks) > 1 else [])]
        return float(max(min(stops), ends[0] + _SHORTEST / 2)) if stops else None

    def _unit(self, log_alpha: float) -> float:
        alpha = math.exp(log_alpha)
        return math.sqrt((min(self.along, 1) ** 2 + alpha) / (1 + alpha))

    def _x(self, log_alpha: float, state: Floats) -> Floats:
        scaled = state[: self.patterns.fields.shape[1]].clip(-_WILDEST, _WILDEST)
        return self._unit(log_alpha) * np.sinh(scaled)

    def _motion(self, log_alpha: float, state: Floats) -> Motion:
        x = self._x(log_alpha, state)
        log_q = float(state[x.size :].clip(-_WILDEST_LOG_Q, _WILDEST_LOG_Q).sum())
        return motion(self.patterns, self.step, x, log_q, math.exp(log_alpha))

    def _slope(self, log_alpha: float, state: Floats) -> Floats:
        alpha, x = math.exp(log_alpha), self._x(log_alpha, state)
        velocity, growth, _ = self._motion(log_alpha, state)
        unit = self._unit(log_alpha)
        stretching = (unit**-2 - 1) / (2 + 2 * alpha)  # d ln unit/dα
        rates = alpha * (velocity - stretching * x) / np.hypot(x, unit)
        return np.append(rates, alpha * growth)[: state.size]

    def _jacobian(self, log_alpha: float, state: Floats) -> Floats:
        # LSODA's own differences are relative, and drown in rounding where a component is near 0.
        changed = [self._slope(log_alpha, state + nudge) for nudge in _NUDGE * np.eye(state.size)]
        return (np.array(changed) - self._slope(log_alpha, state)).T / _NUDGE

    def _require_settled(self, log_alpha: float, x: Floats, change: float) -> None:
        if self.step.scheduled or not (change < ACCURACY and np.linalg.norm(x[1:]) < 1):
            raise AccuracyError(
                f"past α = {math.exp(log_alpha):.3g} the curve of student {self.step.student} "
                "needs more digits than float64 has; ask for a smaller alpha"
            )

    def _stuck(self, log_alpha: float, x: Floats) -> AccuracyError:
        return AccuracyError(
            f"the curve of student {self.step.student} cannot be followed past "
            f"α = {math.exp(log_alpha):.6g}, R = {x[0] / math.sqrt(1 + x @ x):.6g}: "
            "R or Q blows up, or the drift jumps there"
        )
