"""Solving the ODE (8) on a drift profile, for s = ln(1 − R²)."""

import math
from fractions import Fraction

import numpy as np
from scipy.integrate import odeint

from numeric.floats import Floats
from numeric.lattice.drift_profile import Profile
from symbolic.inputs.errors import AccuracyError

SOLVER_ACCURACY = 1e-11
"""Relative, in s: a hundred times the tolerance of one step."""

_LINEAR_UNTIL = 1e-13
"""The first term of the Taylor series is the curve, until α or the change in s is this large."""

_RESOLUTION = 1e-30
"""The solver's absolute tolerance in s."""

_MAGNIFICATION = 1000
"""The profile's own error is magnified this much, so that a rough solution can show its effect."""


def solve(profile: Profile, alpha: Floats, start: Fraction) -> tuple[Floats, Floats]:
    """s at each α, and how far it may be off. A long plateau turns small errors into large ones."""
    if not (start or profile.escapes):
        return np.zeros_like(alpha), np.zeros_like(alpha)
    s = _solve(profile, alpha, start, 0, SOLVER_ACCURACY / 100)
    nudged = _solve(profile, alpha, start, _MAGNIFICATION, SOLVER_ACCURACY * 10)
    unresolved = _RESOLUTION * (alpha > _LINEAR_UNTIL) if profile.rate(0) >= 0 else 0
    return s, abs(nudged - s) / _MAGNIFICATION + SOLVER_ACCURACY * abs(s) + unresolved


def _solve(
    profile: Profile, alpha: Floats, start: Fraction, nudge: float, tolerance: float
) -> Floats:
    origin = math.log1p(-float(start**2)) if start < 0.5 else math.log(1 - start**2)
    rate = profile.rate(origin, nudge)
    first = _LINEAR_UNTIL / max(1, abs(rate))
    times, places = np.unique(np.append(first, alpha), return_inverse=True)
    s: Floats = origin - rate * times
    later = (times == first) | (times > 2 * first)  # the solver cannot begin with a tiny step
    if later.sum() > 1:
        solution, report = odeint(
            lambda s, _: -profile.rate(float(s[0]), nudge),
            s[later][:1],
            times[later],
            rtol=tolerance,
            atol=_RESOLUTION,
            mxstep=100_000,
            full_output=True,
        )
        if (message := report["message"]) != "Integration successful.":
            raise AccuracyError(f"the learning curve could not be integrated: {message}")
        s[later] = solution[:, 0]
    return np.minimum(s[places[1:]], 0).reshape(alpha.shape)  # a falling overlap stops at 0
