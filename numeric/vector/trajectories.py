"""Solving the ODE with several order parameters, from J = 0 or from a given overlap."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import LSODA

from numeric.floats import Floats
from numeric.general.curves import MIN_ALPHA
from numeric.students import Hebb, Optimal
from numeric.vector.motion import Motion, motion
from numeric.vector.patterns import Patterns
from numeric.vector.steps import Step
from symbolic.inputs.errors import AccuracyError, InputError

ACCURACY = 1e-6
"""Of ln(1 − R²), relative to its size where that is above 1."""

_TOLERANCE = 1e-9
_NUDGE = 1e-6

_PATIENCE, _LEAST_ADVANCE = 500, 0.002
"""In so many steps ln α must advance by this much, or the solver is taken to be stuck."""

_DEEP, _DEEPEST = 1e5, 1e6
"""Values of |x|. Rounding leaves a step g about 16 − log₁₀|x| digits, so the solver stops at the
second. If the error decays at one rate at both, it is taken to go on so."""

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
        if not isinstance(step.student, Optimal | Hebb):
            flow.require_limit(first)
        x[later], beyond[later] = flow.solve(times[later], (1e10 / first) ** 2)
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

    def require_limit(self, alpha: float) -> None:
        one, other = (
            self.solve(np.array([alpha]), (size / alpha) ** 2, tolerance=1e-6)[0][0, 0]
            for size in (1e10, 1e7)
        )
        if not abs(one - other) < 1e-3 * abs(one) + 1e-6 * (not self.from_zero):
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
        solver: Any = LSODA(  # near a fixed point the equation is stiff
            self._slope,
            begin,
            state,
            log_times[-1],
            max_step=4,
            rtol=tolerance,
            atol=allowed,
            jac=self._jacobian,
        )
        found, beyond = np.zeros((times.size, x.size)), np.zeros_like(times)
        done, steps, milestone, deep_rate = 0, 0, begin, math.nan
        while done < times.size:
            before = x[0]
            solver.step()
            if solver.status == "failed" or not np.isfinite(solver.y).all():
                raise self._stuck(solver.t, x)
            if (steps := steps + 1) % _PATIENCE == 0:
                if solver.t < milestone + _LEAST_ADVANCE:
                    raise self._stuck(solver.t, x)
                milestone = solver.t
            x, reached = self._x(solver.t, solver.y), np.searchsorted(log_times, solver.t, "right")
            between = solver.dense_output()
            for i in range(done, done := int(reached)):
                found[i] = self._x(log_times[i], between(log_times[i]))
            if isinstance(self.step.student, Optimal) and x[0] < min(before, _LOST) * (1 - 1e-6):
                break  # its steps grow as 1/R, and keep it at R = 0 from here on
            if (length := np.linalg.norm(x)) < _DEEP:
                deep_rate = math.nan
            elif done < times.size:
                rate = self._motion(solver.t, solver.y).velocity[0] / x[0]
                if math.isnan(deep_rate):
                    deep_rate = rate
                elif length > _DEEPEST:
                    self._require_settled(solver.t, x, abs(rate / deep_rate - 1))
                    found[done:], beyond[done:] = x, rate * (times[done:] - math.exp(solver.t))
                    break
        return found, beyond

    def _unit(self, log_alpha: float) -> float:
        alpha = math.exp(log_alpha)
        return math.sqrt((min(self.along, 1) ** 2 + alpha) / (1 + alpha))

    def _x(self, log_alpha: float, state: Floats) -> Floats:
        # A trial step of the solver may overshoot by far.
        return self._unit(log_alpha) * np.sinh(state[: self.patterns.fields.shape[1]].clip(-60, 60))

    def _motion(self, log_alpha: float, state: Floats) -> Motion:
        x = self._x(log_alpha, state)
        return motion(self.patterns, self.step, x, state[x.size :].sum(), math.exp(log_alpha))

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
        if not (change < ACCURACY and np.linalg.norm(x[1:]) < 1):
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
