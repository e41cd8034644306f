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
"""From R = 0, the first term of the Taylor series is the curve up to this α."""

_MAGNIFICATION = 1000
"""The profile's own error is magnified this much, so that a rough solution can show its effect."""


def solve(profile: Profile, alpha: Floats, start: Fraction) -> tuple[Floats, Floats]:
    """s at each α, and how far it may be off. A long plateau turns small errors into large ones."""
    if not (start or profile.escapes):
        return np.zeros_like(alpha), np.zeros_like(alpha)
    s = _solve(profile, alpha, start, 0, SOLVER_ACCURACY / 100)
    nudged = _solve(profile, alpha, start, _MAGNIFICATION, SOLVER_ACCURACY * 10)
    return s, abs(nudged - s) / _MAGNIFICATION + SOLVER_ACCURACY * abs(s)


def _solve(
    profile: Profile, alpha: Floats, start: Fraction, nudge: float, tolerance: float
) -> Floats:
    origin = math.log1p(-float(start**2)) if start < 0.5 else math.log(1 - start**2)
    first = 0 if start else _LINEAR_UNTIL
    times, places = np.unique(np.append(first, alpha), return_inverse=True)
    s: Floats = origin - profile.rate(origin, nudge) * times
    later = times >= first
    if later.sum() > 1:
        solution, report = odeint(
            lambda s, _: -profile.rate(float(s[0]), nudge),
            s[later][:1],
            times[later],
            rtol=tolerance,
            atol=1e-30,
            mxstep=100_000,
            full_output=True,
        )
        if (message := report["message"]) != "Integration successful.":
            raise AccuracyError(f"the learning curve could not be integrated: {message}")
        s[later] = solution[:, 0]
    return np.minimum(s[places[1:]], 0).reshape(alpha.shape)  # a falling overlap stops at 0
