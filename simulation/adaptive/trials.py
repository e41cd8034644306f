"""Tests a candidate teacher against the labels, at an error rate that holds whatever the noise.

A trial lasts for as long as the candidate stays the same. Either of two tests can confirm it: that
of close votes, which is quick, or that of correlations, which also covers even dilutions and heavy
noise. Both compare it with other diluted teachers only, so a third test looks for a pattern in its
mistakes, which is how any other kind of teacher shows itself. Every bound holds at all times at
once, so looking after each example costs nothing. docs/beyond.md has the derivations.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from numeric.floats import Floats
from simulation.adaptive.repeats import Signs
from simulation.simd.compiling import inlined

FALSE_CONFIRMATION = 1e-4
"""Bounds the chance that a diluted teacher is ever taken for another. Each test gets half."""

FALSE_PATTERN = 1e-4
"""Bounds the chance that a trial of the true teacher ever finds a pattern in mere noise."""

RIVAL_MISTAKES = 1 / 4
"""An odd candidate gets at least this share of its close votes wrong, unless it is the teacher."""

_HOPED_MISTAKES = (0.005, 0.06, 0.15)
"""Shares that are tested against `RIVAL_MISTAKES`: for clean labels, some noise, and much."""

_SUSPECT_LEAN = 3 / 4
"""Confirmation waits while one input accounts for this share of the mistakes. By chance alone
that is over after about 20 mistakes, half as many as it takes to prove a pattern."""

_RARE_MISTAKES = 1 / 200
"""Below this share, confirmation does not wait: 20 mistakes would take over 4,000 examples."""

_SHORTEST_TRIAL = 1 / 3
"""As a share of all examples. A teacher that is only nearly diluted keeps producing candidates,
and one would pass by luck in the end if trials did not grow longer."""

_UNEVEN_LOG_ODDS = 14
"""x in P(χ² > N + 2√(Nx) + 2x) ≤ exp(−x). That is 10⁻⁶, since the test is repeated often."""

_TIGHTEST_COUNT = 4
"""ρ in `chance_bound`. Any value is valid; this one is best for sums of about 150 terms."""

_TALLY = np.dtype(
    [
        ("examples", np.int64),  # in the student's life
        ("last_failure", np.int64),  # the last example after which no candidate stood
        # The rest is about the present trial.
        ("support", np.int64),  # the candidate's dilution
        ("tested", np.int64),
        ("ties", np.int64),  # examples on which the candidate's vote is 0
        ("mistakes", np.int64),
        ("close_votes", np.int64),  # examples on which it is ±1
        ("close_mistakes", np.int64),
        ("largest_lean", np.float64),
        ("refuted", np.bool_),  # the mistakes and ties show a pattern
        ("confirmed", np.bool_),
    ]
)


class Trial(NamedTuple):
    """The candidate, and the record of how it has done."""

    tally: NDArray[np.void]
    candidate: Signs
    """Weights in {−1, 0, +1}."""
    correlations: NDArray[np.int64]
    """Σ label × input, over the student's life."""
    leans: Floats
    """The same sum over this trial's mistakes and ties, less what noise alone would give."""

    @classmethod
    def blank(cls, size: int) -> Self:
        """With no candidate yet."""
        tally, candidate = np.zeros(1, _TALLY), np.zeros(size, np.int8)
        return cls(tally, candidate, np.zeros(size, np.int64), np.zeros(size))


@inlined
def score(trial: Trial, example: Signs) -> None:
    """Record how the candidate does on an example (input times label) that it has not learned."""
    tally, vote = trial.tally[0], 0
    for i in range(len(example)):
        vote += trial.candidate[i] * example[i]
        trial.correlations[i] += example[i]
    tally["examples"] += 1
    tally["tested"] += 1
    tally["ties"] += vote == 0
    tally["mistakes"] += vote < 0
    tally["close_votes"] += abs(vote) == 1
    tally["close_mistakes"] += vote == -1
    if vote <= 0 and tally["support"]:
        _look_for_pattern(trial, example, vote)
    if tally["refuted"] or not tally["support"]:
        tally["confirmed"], tally["last_failure"] = False, tally["examples"]


@inlined
def _look_for_pattern(trial: Trial, example: Signs, vote: int) -> None:
    """Refute the candidate if some input helps to predict the labels that it cannot.

    If it is the teacher, noise depends on the vote alone. Given the vote, the inputs that it
    ignores then average 0, and those that it uses each average an equal part of the vote.
    """
    tally, largest = trial.tally[0], 0.0
    part = vote / tally["support"]
    for i in range(len(example)):
        trial.leans[i] += example[i] - part * trial.candidate[i]
        largest = max(largest, abs(trial.leans[i]))
    tally["largest_lean"] = largest
    unexplained = tally["mistakes"] + tally["ties"]
    tally["refuted"] = largest > chance_bound(unexplained, FALSE_PATTERN / len(example))


@inlined
def nominate(trial: Trial, mean: Floats) -> None:
    """Round `mean` to a candidate. If that is not the present one, start a new trial."""
    tally, support, changed = trial.tally[0], 0, False
    for i in range(len(trial.candidate)):
        weight = (mean[i] > 0.5) - (mean[i] < -0.5)
        support += abs(weight)
        changed |= weight != trial.candidate[i]
        trial.candidate[i] = weight
    if changed:
        tally["support"], tally["last_failure"] = support, tally["examples"]
        tally["tested"] = tally["ties"] = tally["mistakes"] = 0
        tally["close_votes"] = tally["close_mistakes"] = 0
        tally["largest_lean"], tally["refuted"] = 0.0, False
        trial.leans[:] = 0.0


@inlined
def judge(trial: Trial) -> None:
    """Confirm the candidate if it passes either test, and nothing gives reason to wait."""
    tally = trial.tally[0]
    if tally["support"] and has_stood(tally) and not (tally["refuted"] or _is_suspect(trial)):
        tally["confirmed"] = _wins_close_votes(tally) or _has_the_correlations(trial)


@inlined
def has_stood(tally: np.void) -> bool:
    """Whether this trial is long beside all that came before it."""
    return bool(tally["tested"] >= _SHORTEST_TRIAL * tally["examples"])


@inlined
def _is_suspect(trial: Trial) -> bool:
    """Whether a pattern may be forming in the mistakes and ties, though it is not yet proved."""
    tally = trial.tally[0]
    unexplained = tally["mistakes"] + tally["ties"]
    if unexplained <= _RARE_MISTAKES * tally["tested"]:
        return False
    # By chance, the largest of N leans is below this about nine times in ten.
    usual = math.sqrt(2 * unexplained * math.log(2 * len(trial.leans)))
    return bool(tally["largest_lean"] >= min(usual, _SUSPECT_LEAN * unexplained))


@inlined
def _wins_close_votes(tally: np.void) -> bool:
    """Whether the candidate errs on significantly less than `RIVAL_MISTAKES` of its close votes.

    For a wrong candidate each likelihood ratio below is a supermartingale, and so ever reaches 1/α
    with a chance of at most α (Ville's inequality). A trial that starts at example t gets the share
    1/(t(t + 1)) of the allowed chance, since these shares add up to 1.
    """
    wrong, start = tally["close_mistakes"], float(tally["examples"] - tally["tested"])
    right = tally["close_votes"] - wrong
    allowed = FALSE_CONFIRMATION / 2 / (start * (start + 1)) / len(_HOPED_MISTAKES)
    for hoped in _HOPED_MISTAKES:
        log_ratio = wrong * math.log(hoped / RIVAL_MISTAKES)
        log_ratio += right * math.log((1 - hoped) / (1 - RIVAL_MISTAKES))
        if log_ratio >= -math.log(allowed):
            return True
    return False


@inlined
def _has_the_correlations(trial: Trial) -> bool:
    """Whether the label is correlated with the candidate's inputs, in its signs, and no others.

    Under a diluted teacher, the mean of label × input is κ times the teacher's weight, with one
    κ > 0 for all inputs. All N sums stay within `scatter` of their means.
    """
    size = len(trial.candidate)
    scatter = chance_bound(trial.tally[0]["examples"], FALSE_CONFIRMATION / 2 / size)
    strongest_used = strongest_ignored = 0
    for i in range(size):
        along = trial.candidate[i] * trial.correlations[i]
        if not trial.candidate[i]:
            strongest_ignored = max(strongest_ignored, abs(trial.correlations[i]))
        elif along <= scatter:
            return False
        strongest_used = max(strongest_used, along)
    return strongest_ignored + scatter < strongest_used - scatter


def no_teacher_has(correlations: NDArray[np.int64], examples: int) -> bool:
    """Whether these sums of label × input are too uneven to come from any diluted teacher.

    Such a teacher gives their sizes two means: one for the inputs that it uses, and 0. The sums are
    nearly normal with a variance of at most `examples`, so the least squared distance from such
    means is held against an upper bound on χ² with N degrees of freedom.
    """
    sizes = np.sort(np.abs(correlations).astype(np.float64))[::-1]
    explained = np.max(np.cumsum(sizes) ** 2 / np.arange(1, len(sizes) + 1))
    bound = len(sizes) + 2 * math.sqrt(len(sizes) * _UNEVEN_LOG_ODDS) + 2 * _UNEVEN_LOG_ODDS
    return bool(sizes @ sizes - explained > examples * bound)


@inlined
def chance_bound(count: int, chance: float) -> float:
    """A size that a growing sum ever exceeds with at most this `chance`, when it has `count` terms.

    Each term must have mean 0, given the earlier ones, and lie in an interval of length 2. Then
    exp(λ sum − λ² count/2) is a supermartingale. This is Ville's inequality for its average over a
    normal λ of variance 1/ρ.
    """
    padded = count + _TIGHTEST_COUNT
    return math.sqrt(padded * (math.log(padded / _TIGHTEST_COUNT) - 2 * math.log(chance)))
