"""The learning curve of any rule: the ODE in R and Q."""

import math

import numpy as np
from scipy.integrate import solve_ivp

from numeric.floats import Floats
from numeric.general.flow import flow
from numeric.hebb import HebbEngine
from numeric.rules import Rule
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

MIN_ALPHA = 1e-30
"""The least α, other than 0."""

_PATIENCE, _LEAST_ADVANCE = 500, 0.02
"""In so many evaluations ln α must advance by this much, or the solver is taken to be stuck."""

_TOLERANCE = 1e-9
_NUDGE = 1e-6
_DEEP = 12.0
"""Beyond this artanh R, the rounding of Q may be what keeps a student from the teacher."""
_DEEPEST = 70.0
"""Beyond this artanh R, where the error is 1e-30, the rate must have settled to a constant."""


def rule_course(teacher: Teacher, rule: Rule, alpha: Floats) -> tuple[Floats, Floats]:
    """ln(1 − R²) and the sign of R, from J = 0 and one step with F = 1, as in a simulation.

    That is α = Q = 1/N and R² = ⟨|b|⟩²/N. The curve is the limit N → ∞, and a rule for which that
    does not exist is refused. `error` has a relative accuracy near 1e-7.
    """
    times, places = np.unique(alpha, return_inverse=True)
    y, later = np.zeros_like(times), times > 0
    if later.any():
        y[later] = _solve_limit(teacher, rule, times[later])
    y = y[places].reshape(alpha.shape)
    near = np.minimum(abs(y), _DEEPEST)
    log_cosh = np.log1p(2 * np.sinh(near / 2) ** 2) + (abs(y) - near)
    return -2 * log_cosh, np.copysign(1, y)


def _solve_limit(teacher: Teacher, rule: Rule, times: Floats) -> Floats:
    """Start at an enormous N, and see that a very different one gives the same beginning."""
    if times[0] < MIN_ALPHA:
        raise InputError(f"alpha must be 0 or at least {MIN_ALPHA:g} for a rule; got {times[0]:g}")
    first = min(times[0], 1)
    y = _solve(teacher, rule, np.union1d(first, times), (1e10 / first) ** 2)
    other = _solve(teacher, rule, np.array([first]), (1e7 / first) ** 2, tolerance=1e-6)
    if not abs(other[0] - y[0]) < 1e-3 * abs(y[0]):
        raise AccuracyError(
            f"the rule {rule} has no learning curve at N → ∞: when it leaves R = 0 depends on N; "
            "give it an amplitude of order √Q or more there"
        )
    return y[-len(times) :]


def _solve(
    teacher: Teacher, rule: Rule, times: Floats, size: float, tolerance: float = _TOLERANCE
) -> Floats:
    """artanh R at each α. Time is ln α, since curves are power laws at both ends."""
    start = -math.log(size)
    milestone, evaluations = start, 0
    first_overlap = math.sqrt(HebbEngine(teacher).rate / (size + 1))
    state = [math.atanh(first_overlap), start][: 1 if rule.scale_free else 2]

    def slope(log_alpha: float, state: Floats) -> Floats:
        nonlocal milestone, evaluations
        if (evaluations := evaluations + 1) % _PATIENCE == 0:
            if log_alpha < milestone + _LEAST_ADVANCE:
                raise stuck(log_alpha, state)
            milestone = log_alpha
        if not np.isfinite(state).all():
            raise stuck(log_alpha, state)
        y = np.clip(state[0], -_DEEPEST, _DEEPEST)
        rate, scale, growth = flow(teacher, rule, y, *state[1:])
        if abs(y) > _DEEP and not rule.scale_free:
            nudged = flow(teacher, rule, y, state[1] + _NUDGE).rate
            if abs(nudged - rate) > scale:
                raise AccuracyError(
                    f"past α = {math.exp(log_alpha):.3g} the curve of the rule {rule} depends on "
                    "more digits of Q than float64 has; ask for a smaller alpha"
                )
        return math.exp(log_alpha) * np.array([rate, growth][: len(state)], dtype=np.float64)

    def jacobian(log_alpha: float, state: Floats) -> Floats:
        # LSODA's own differences are relative, and drown in rounding where ln Q settles at 0.
        nudges = np.diag([_NUDGE * max(abs(state[0]), first_overlap), _NUDGE][: len(state)])
        changed = np.array([slope(log_alpha, state + nudge) for nudge in nudges])
        return np.asarray((changed - slope(log_alpha, state)).T / nudges.diagonal())

    def stuck(log_alpha: float, state: Floats) -> AccuracyError:
        return AccuracyError(
            f"the curve of the rule {rule} cannot be followed past α = {math.exp(log_alpha):.6g}, "
            f"R = {math.tanh(state[0]):.6g}: R or Q blows up, or the drift jumps there"
        )

    log_times = np.maximum(np.log(times), start)
    solution = solve_ivp(
        slope,
        (start, max(log_times[-1], start + 1)),
        state,
        method="LSODA",  # near a fixed point the equation is stiff
        jac=jacobian,
        rtol=tolerance,
        atol=[min(first_overlap / 10, tolerance), tolerance][: len(state)],
        max_step=4,
        dense_output=True,
    )
    if not solution.success or solution.sol is None:
        raise stuck(solution.t[-1], solution.y[:, -1])
    last, *log_q = solution.y[:, -1]
    if abs(last) > _DEEPEST:
        edge = math.copysign(_DEEPEST, last)
        before, held = (flow(teacher, rule, y, *log_q).rate for y in (edge / 2, edge))
        if not abs(before - held) <= 1e-7 * abs(held):
            raise AccuracyError(
                f"the error of the rule {rule} falls below 1e-30 at a rate that has not settled; "
                "ask for a smaller alpha"
            )
    return np.asarray(solution.sol(log_times)[0])
