"""The compiled filter behind `AdaptiveStudent`. Nothing here can see a teacher.

Write the teacher's unit vector as w/√m, with m of the w_i equal to ±1 and the rest 0. What the
examples so far say about u_i = w_i/√m is kept as a Gaussian factor exp(b_i u_i − a u_i²/2), which
does not depend on m. Multiplying by the prior of any m then gives a factorised posterior and the
marginal likelihood of that m, so the student can change its mind about m without old examples.
"""

import math

import numpy as np
from numpy.typing import NDArray

from numeric.floats import Floats
from simulation.simd.compiling import compiled, inlined

Signs = NDArray[np.int8]

STATE = np.dtype(
    [
        ("examples", np.int64),
        ("precision", np.float64),  # a
        ("estimate", np.float64),  # the working value of m, a real number
        ("variance", np.float64),  # Σ Var(w_i)
        ("support", np.int64),  # the candidate's dilution; the candidate is the rounded mean
        ("trial_start", np.int64),  # when the candidate last changed or was refuted
        ("refuted", np.bool_),  # the candidate has mislabelled an example since it was adopted
        ("confirmed", np.bool_),
    ]
)

FALSE_CONFIRMATION = 1e-4
"""The chance of ever confirming a candidate that is `resolution` or more from the teacher."""

# The factorised posterior is overconfident. These two soften the likelihood, so that a late
# surprise still moves it; results are insensitive to both.
_EXTRA_VARIANCE = 0.5
_LIKELIHOOD_FLOOR = 0.003
_SPARSITY = 0.3  # the prior on ln m is proportional to m^−_SPARSITY
_NEGLIGIBLE_LOG_ODDS = -25.0
_GOLDEN = (math.sqrt(5) - 1) / 2


@inlined
def resolution(dilution: int) -> float:
    """A share of inputs on which a diluted teacher differs from every other, at the least."""
    return 1 / math.sqrt(2 * math.pi * (dilution + 2))


@compiled
def absorb(
    examples: Signs, states: NDArray[np.void], fields: Floats, mean: Floats, candidate: Signs
) -> None:
    """Learn from the rows of `examples`, each an input times its label. `fields` is b."""
    state = states[0]
    for row in range(len(examples)):
        example = examples[row]
        state["examples"] += 1
        margin = 0
        for i in range(len(example)):
            margin += candidate[i] * example[i]
        if margin <= 0:  # a diluted teacher never errs, so one mistake settles it
            state["refuted"], state["confirmed"] = True, False
            state["trial_start"] = state["examples"]
        if not state["confirmed"]:
            _observe(example, state, fields, mean)
            _infer(state, fields, mean)
            _judge(state, mean, candidate)


@inlined
def _observe(example: Signs, state: np.void, fields: Floats, mean: Floats) -> None:
    """Multiply in the probit likelihood, expanded to second order about each cavity field."""
    margin = 0.0
    for i in range(len(example)):
        margin += mean[i] * example[i]
    variance = state["variance"] + _EXTRA_VARIANCE
    z = margin / math.sqrt(2 * variance)
    likelihood = _LIKELIHOOD_FLOOR + math.erfc(-z) / 2
    slope = math.exp(-z * z) / math.sqrt(2 * math.pi * variance) / likelihood
    curvature = slope * (slope + margin / variance)
    scale = math.sqrt(state["estimate"])
    for i in range(len(example)):
        fields[i] += scale * (slope * example[i] + curvature * mean[i])
    state["precision"] += state["estimate"] * curvature


@inlined
def _infer(state: np.void, fields: Floats, mean: Floats) -> None:
    """Try one rival value of m, keep the likelier, and form its posterior.

    The rivals are mostly near the estimate but reach all of 1..N, since the marginal likelihood
    has local maxima.
    """
    size, estimate = len(fields), state["estimate"]
    stride = 2 * (state["examples"] * _GOLDEN % 1) - 1
    rival = min(max(estimate * math.pow(size, stride * stride * stride), 1.0), float(size))
    rival_evidence, _ = _posterior(fields, state["precision"], rival, mean)
    evidence, state["variance"] = _posterior(fields, state["precision"], estimate, mean)
    if rival_evidence > evidence:
        state["estimate"] = rival
        _, state["variance"] = _posterior(fields, state["precision"], rival, mean)


@inlined
def _posterior(fields: Floats, precision: float, m: float, mean: Floats) -> tuple[float, float]:
    """Fill in the mean of w for this m; return the log evidence for m, and Σ Var(w_i)."""
    size, unit = len(fields), 1 / math.sqrt(m)
    log_prior_odds = math.log(m / (size + 1 - m) / 2) - precision / (2 * m)
    evidence = size * math.log1p(-m / (size + 1)) - _SPARSITY * math.log(m)
    variance = 0.0
    for i in range(size):
        pull = abs(fields[i]) * unit
        log_odds = log_prior_odds + pull
        if log_odds < _NEGLIGIBLE_LOG_ODDS:
            mean[i] = 0.0
            continue
        # The three states' weights, scaled so that the largest is 1.
        smaller = math.exp(-abs(log_odds))
        absent, along = (smaller, 1.0) if log_odds > 0 else (1.0, smaller)
        against = along * math.exp(-2 * pull)
        total = absent + along + against
        evidence += max(log_odds, 0.0) + math.log(total)
        mean[i] = math.copysign((along - against) / total, fields[i])
        variance += (along + against) / total - mean[i] * mean[i]
    return evidence, variance


@inlined
def _judge(state: np.void, mean: Floats, candidate: Signs) -> None:
    """Round the mean to a candidate, and confirm one that has predicted enough labels in a row.

    A candidate adopted at example t that errs on a share ε of inputs survives k more with
    probability below exp(−εk). Asking that this be below δ/(t(t+1)) bounds the sum over t by δ.
    Asking for k ≥ t/2 too makes the test ever finer if the teacher is only nearly diluted.
    """
    state["support"] = 0
    for i in range(len(mean)):
        weight = (mean[i] > 0.5) - (mean[i] < -0.5)
        state["support"] += abs(weight)
        if weight != candidate[i]:
            candidate[i] = weight
            state["refuted"], state["trial_start"] = False, state["examples"]
    if not state["refuted"] and state["support"] % 2 == 1:
        start = float(state["trial_start"])
        needed = math.log(start * (start + 1) / FALSE_CONFIRMATION) / resolution(state["support"])
        state["confirmed"] = state["examples"] - start >= max(needed, start / 2)
