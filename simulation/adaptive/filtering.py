"""What the examples so far say about the teacher's weights, its dilution and its noise.

Write the teacher's unit vector as w/√m, with m of the w_i equal to ±1 and the rest 0. What is known
about u_i = w_i/√m is kept as a Gaussian factor exp(b_i u_i − a u_i²/2), which does not depend on m.
Multiplying by the prior of any m then gives a posterior for each w_i and the marginal likelihood of
that m, so the student can change its mind about m without old examples.

All of this is approximate, and only proposes teachers. `trials` decides whether to trust one.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from numeric.floats import Floats
from simulation.adaptive.repeats import Signs
from simulation.simd.compiling import inlined
from simulation.simd.lanes import LANES, Lanes, at_least, every_lane, load, store, total, where
from simulation.simd.special_functions import bounded_exp, log

# The priors and variances below were tuned on the examples needed at N = 500, with and without
# noise. They affect how fast the student learns, and never the error rate of a confirmation.

_FLIPS = np.array(
    [0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.07, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.35]
)
"""The flip rates considered. None is 0, so that no one label can overturn all that was learned."""

_FLIP_SCALE = 0.07
"""The prior on `_FLIPS` is proportional to exp(−flip/this)."""

_FIELD_NOISES = np.array([0.0, 1.0, 3.0, 9.0, 27.0, 81.0])
"""The variances considered for noise in w·x. Taking such noise for flips would keep the student
from ever settling on a teacher, since it strikes close votes far more often than others."""

_FIELD_NOISE_ODDS = 0.01
"""Each of `_FIELD_NOISES` is a priori this many times as likely as the one before."""

_FIRST_ESTIMATE = 9
"""The working value of m before any example."""

_SPARSITY = 0.3
"""The prior on ln m is proportional to m^−this, which favours few inputs where the data allow."""

_EXTRA_VARIANCE = 0.5
"""Added to the variance of w·x when learning, since treating the w_i as independent makes the
posterior overconfident. At 0.2, flipped labels begin to derail runs."""

_ROUNDING_VARIANCE = 0.1
"""Added to the variance of w·x when inferring the flip rate. It only keeps that from being 0:
`_EXTRA_VARIANCE` would explain away the flipped labels of close votes."""

_NEGLIGIBLE_LOG = -50.0
"""Smaller relative weights are raised to exp(this). That changes no sum, and avoids underflow."""

_RECENT = 1 / 4
"""`error` is a moving average over about this share of the examples so far."""

_GOLDEN = (math.sqrt(5) - 1) / 2
"""Its multiples, modulo 1, spread evenly over the unit interval without random numbers."""

_SUMMARY = np.dtype(
    [
        ("precision", np.float64),  # a
        ("estimate", np.float64),  # the working value of m, a real number
        ("variance", np.float64),  # Σ Var(w_i), which is the variance of w·x for any input
        ("flip", np.float64),  # the posterior mean of the flip rate
        ("field_noise", np.float64),  # that of the variance of the noise in w·x
        ("error", np.float64),  # the share of recent labels that the mean of w failed to predict
    ]
)


class Posterior(NamedTuple):
    """The arrays that `learn` updates. `fields` and `mean` are padded with 0 to whole lanes."""

    summary: NDArray[np.void]
    fields: Floats
    """b."""
    mean: Floats
    """The mean of w, for the working value of m."""
    noise_chances: Floats
    """The probability of each pair from `_FIELD_NOISES` and `_FLIPS`."""

    @classmethod
    def prior(cls, size: int) -> Self:
        """Before any example."""
        chances = np.outer(
            _FIELD_NOISE_ODDS ** np.arange(len(_FIELD_NOISES)), np.exp(-_FLIPS / _FLIP_SCALE)
        )
        chances /= chances.sum()
        m, padded = min(_FIRST_ESTIMATE, size), LANES * math.ceil(size / LANES)
        summary = np.array([(0, m, m, (chances @ _FLIPS).sum(), 0, 0.5)], _SUMMARY)
        return cls(summary, np.zeros(padded), np.zeros(padded), chances)


@inlined
def learn(posterior: Posterior, example: Signs, number: int) -> None:
    """Take in the `number`th example, which is an input times its label."""
    margin = 0.0
    for i in range(len(example)):
        margin += posterior.mean[i] * example[i]
    summary = posterior.summary[0]
    summary["error"] += ((margin <= 0) - summary["error"]) / (1 + _RECENT * number)
    _update_fields(posterior, example, margin)
    _update_noise(posterior, margin)
    _update_dilution(posterior, len(example), number)


@inlined
def _update_fields(posterior: Posterior, example: Signs, margin: float) -> None:
    """Multiply the example's likelihood into the Gaussian factors.

    Taking w·x as normal with mean `margin`, the likelihood is flip + (1 − 2 flip) P(w·x > 0). Its
    logarithm is expanded to second order in each w_i about that weight's mean.
    """
    summary = posterior.summary[0]
    variance, flip = summary["variance"] + summary["field_noise"] + _EXTRA_VARIANCE, summary["flip"]
    likelihood = flip + (1 - 2 * flip) * _chance_positive(margin, variance)
    density = math.exp(-margin * margin / (2 * variance)) / math.sqrt(2 * math.pi * variance)
    slope = (1 - 2 * flip) * density / likelihood
    curvature = slope * (slope + margin / variance)
    scale = math.sqrt(summary["estimate"])
    for i in range(len(example)):
        posterior.fields[i] += scale * (slope * example[i] + curvature * posterior.mean[i])
    summary["precision"] += summary["estimate"] * curvature


@inlined
def _update_noise(posterior: Posterior, margin: float) -> None:
    """Bayes' rule: reweigh each kind of noise by how well it predicted this label."""
    summary, chances = posterior.summary[0], posterior.noise_chances
    norm = flip = field_noise = 0.0
    for j in range(len(_FIELD_NOISES)):
        variance = summary["variance"] + _FIELD_NOISES[j] + _ROUNDING_VARIANCE
        unflipped = _chance_positive(margin, variance)
        for k in range(len(_FLIPS)):
            chances[j, k] *= _FLIPS[k] + (1 - 2 * _FLIPS[k]) * unflipped
            norm += chances[j, k]
            flip += chances[j, k] * _FLIPS[k]
            field_noise += chances[j, k] * _FIELD_NOISES[j]
    summary["flip"], summary["field_noise"] = flip / norm, field_noise / norm
    for j in range(len(_FIELD_NOISES)):
        for k in range(len(_FLIPS)):
            chances[j, k] = max(chances[j, k] * (1 / norm), math.exp(_NEGLIGIBLE_LOG))


@inlined
def _chance_positive(mean: float, variance: float) -> float:
    return math.erfc(-mean / math.sqrt(2 * variance)) / 2


@inlined
def _update_dilution(posterior: Posterior, size: int, number: int) -> None:
    """Try one rival value of m, keep the likelier, and form the posterior of w for it.

    Cubing the stride puts most rivals near the estimate. A few reach all of 1..N, since the
    marginal likelihood has local maxima.
    """
    summary = posterior.summary[0]
    stride = 2 * (number * _GOLDEN % 1) - 1
    rival = min(max(summary["estimate"] * math.pow(size, stride**3), 1.0), float(size))
    rival_evidence = _assume_dilution(posterior, size, rival)
    if rival_evidence > _assume_dilution(posterior, size, summary["estimate"]):
        summary["estimate"] = rival
        _assume_dilution(posterior, size, rival)


@inlined
def _assume_dilution(posterior: Posterior, size: int, m: float) -> float:
    """Set the mean and the variance of w for this m. Return the log of its posterior weight.

    Under the prior, each w_i is nonzero with probability m/(N + 1), and then has either sign.
    """
    summary, unit = posterior.summary[0], 1 / math.sqrt(m)
    base_log_odds = math.log(m / (size + 1 - m) / 2) - summary["precision"] / (2 * m)
    # The padding has b = 0. The sums start at minus what it will add to them.
    _, variances, evidences = _weigh(every_lane(0.0), base_log_odds)
    padding = (len(posterior.fields) - size) / LANES
    variances, evidences = -padding * variances, -padding * evidences
    for block in range(len(posterior.fields) // LANES):
        mean, variance, evidence = _weigh(load(posterior.fields, block) * unit, base_log_odds)
        store(posterior.mean, block, mean)
        variances += variance
        evidences += evidence
    summary["variance"] = total(variances)
    log_likelihood: float = total(evidences) + size * math.log1p(-m / (size + 1))
    return log_likelihood - _SPARSITY * math.log(m)


@inlined
def _weigh(pull: Lanes, base_log_odds: float) -> tuple[Lanes, Lanes, Lanes]:
    """Mean, variance and log normaliser of a w whose values ±1 have the odds exp(base ± pull)."""
    log_odds = base_log_odds + abs(pull)
    # The weights of w = 0, of the sign of the pull, and of the other sign. The largest is made 1.
    smaller = bounded_exp(at_least(-abs(log_odds), _NEGLIGIBLE_LOG))
    absent, along = where(log_odds > 0, smaller, 1), where(log_odds > 0, 1, smaller)
    against = along * bounded_exp(at_least(-2 * abs(pull), _NEGLIGIBLE_LOG))
    norm = absent + along + against
    mean = where(pull < 0, against - along, along - against) / norm
    return mean, (along + against) / norm - mean * mean, at_least(log_odds, 0) + log(norm)
