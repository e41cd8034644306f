"""Single learning steps and stabilities, sampled by the simulator on real ±1 inputs."""

import math
from functools import cache

import simulation
from numeric.floats import Floats
from verification.claim import Outcome, Preset, Settings
from verification.comparing import Formula, Point, close

SIZE, SAMPLES = 4001, Preset(50_000, 500_000)
SIGMAS = 5
"""The standard errors allowed. A Gaussian mean strays further with probability 6e-7."""
DRIFT_BIAS = 4 / SIZE
"""The mean step has a term in 1/N. Its coefficient is at most 3 at the points used here."""
BERRY_ESSEEN = 0.6 / math.sqrt(SIZE)
"""How far the field off the support can be from Gaussian: 0.56 Σ|J_j|³, for weights from 1 to 2."""
DKW = math.sqrt(math.log(2 / 1e-6) / (2 * SAMPLES.quick))
"""Dvoretzky–Kiefer–Wolfowitz: the sampling error of a distribution function, at risk 1e-6."""

SAMPLING = f"{SAMPLES} inputs at $N = {SIZE}$ for each"
ON_THE_MEAN = rf"""Allowed: {SIGMAS} standard errors, and $4/N$ for the finite size. False alarms:
below $10^{{-5}}$."""


@cache
def mean_step(
    settings: Settings, teacher: int, student: int | str, overlap: float, size: int = SIZE
) -> tuple[float, float]:
    """The mean of N ΔR² over single steps, and its standard error."""
    seed = settings.seed_for("steps")
    gains = simulation.sample_drift(teacher, student, size, overlap, SAMPLES[settings], seed)
    return float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(gains.size))


@cache
def stabilities(settings: Settings, teacher: int, overlap: float) -> Floats:
    seed = settings.seed_for("stabilities")
    return simulation.sample_stabilities(teacher, SIZE, overlap, SAMPLES[settings], seed)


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
