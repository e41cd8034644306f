"""Single learning steps and stabilities, sampled by the simulator on real ±1 inputs."""

import math
from functools import cache
from typing import Any

import numpy as np

import simulation
from numeric.floats import Floats
from verification.claim import Outcome, Preset, Settings
from verification.comparing import Formula, Point, close

SIZE, SAMPLES = 4001, Preset(50_000, 500_000)
SIGMAS = 5
"""The standard errors allowed. A Gaussian mean strays further with probability 6e-7."""
DRIFT_BIAS = 4 / SIZE
"""The mean step has a term in 1/N. Its coefficient is at most 3 at the points used here."""
SHARE_SIZE, SHARE_SAMPLES = 401, Preset(400_000, 4_000_000)
SHARE_BIAS = 0.2 / SHARE_SIZE
"""How far a distribution function can be from its limit. The field off the support is
symmetric, so its first (Edgeworth) correction is at most 0.55 Σ J_j⁴/12 ≈ 0.05/N."""

SAMPLING = f"{SAMPLES} inputs at $N = {SIZE}$ for each"
ON_THE_MEAN = rf"""Allowed: {SIGMAS} standard errors, and $4/N$ for the finite size. False alarms:
below $10^{{-5}}$."""
SHARE_SAMPLING = f"{SHARE_SAMPLES} inputs at $N = {SHARE_SIZE}$ for each"
ON_A_SHARE = rf"""Allowed: {SIGMAS} binomial standard errors, and $0.2/N$ for the finite size. False
alarms: below $10^{{-4}}$."""


@cache
def mean_step(
    settings: Settings, teacher: int, student: int | str, overlap: float, size: int = SIZE
) -> tuple[float, float]:
    """The mean of N ΔR² over single steps, and its standard error."""
    seed = settings.seed_for("steps")
    gains = simulation.sample_drift(teacher, student, size, overlap, SAMPLES[settings], seed)
    return float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(gains.size))


@cache
def _stabilities(settings: Settings, teacher: int, overlap: float) -> Floats:
    seed, samples = settings.seed_for("stabilities"), SHARE_SAMPLES[settings]
    return np.sort(simulation.sample_stabilities(teacher, SHARE_SIZE, overlap, samples, seed))


def share_below(settings: Settings, teacher: int, overlap: float, phi: float = 0) -> float:
    """The share of sampled stabilities below φ. Below 0, it is the share of wrong labels."""
    sampled = _stabilities(settings, teacher, overlap)
    return float(np.searchsorted(sampled, phi) / sampled.size)


def matches_share(
    share: Formula, counted: Formula, points: list[Point], samples: int, of: str
) -> Outcome:
    """A probability against its count. A rare event gets a tolerance that is as small as it is."""

    def allowed(**point: Any) -> float:
        found = counted(**point)
        return SIGMAS * math.sqrt(found * (1 - found) / samples) + SHARE_BIAS

    return close(share, counted, points, absolute=allowed, of=of, by="a count on random inputs")


def matches_steps(
    drift: Formula, measured: Formula, points: list[Point], bias: float = DRIFT_BIAS
) -> Outcome:
    gaps = []
    for point in points:
        predicted, (mean, error) = drift(**point), measured(**point)
        outcome = close(
            lambda value=predicted, **_: value,
            lambda value=mean, **_: value,
            [point],
            absolute=SIGMAS * error + bias,
            of="dR²/dα",
            by="the simulator",
        )
        if not outcome.agrees:
            return outcome
        gaps.append((abs(predicted - mean), predicted, mean, error))
    _, predicted, mean, error = max(gaps)
    return Outcome(
        True,
        f"Agrees with the mean simulated step N ΔR² at all {len(points)} points; the widest gap "
        f"is {predicted:.4f} against {mean:.4f} ± {error:.4f}.",
    )
