"""The error rates of the adaptive student's tests: each step of their derivation, then in use."""

import itertools

import numba
import numpy as np
import pytest
from scipy.special import ndtr

from simulation.adaptive import trials
from simulation.adaptive.trials import Trial, judge, nominate, score


@pytest.mark.parametrize(("flip", "noise"), [(0, 0), (0.1, 0), (0, 0.7), (0.3, 2)])
@pytest.mark.parametrize("dilution", [1, 3, 5])
def test_every_other_teacher_contradicts_a_quarter_of_the_close_votes(dilution, flip, noise):
    size = dilution + 3
    cube = np.array(list(itertools.product([-1, 1], repeat=size)))
    teachers = np.array(list(itertools.product([-1, 0, 1], repeat=size)))
    others = teachers[(teachers != [1] * dilution + [0] * 3).any(axis=1)]
    fields = cube[cube[:, :dilution].sum(axis=1) == 1] @ others.T
    against = flip + (1 - 2 * flip) * ndtr(-fields / (noise + 1e-9))  # a tie gives ½
    least = against.mean(axis=0).min()
    assert least >= trials.RIVAL_MISTAKES
    assert flip or noise or least == trials.RIVAL_MISTAKES


def chance_of_stopping(stops, rate, steps):
    """Exactly, for a coin that gives 1 at this rate. `stops` gets the tosses and their sum."""
    running = np.ones(1)
    for count in range(1, steps + 1):
        running = np.convolve(running, [1 - rate, rate])
        running[stops(count, np.arange(count + 1))] = 0
    return 1 - running.sum()


@pytest.mark.parametrize("start", [1, 30])
def test_the_close_votes_keep_their_error_rate(start):
    def wins(count, wrong):
        tally = {"examples": start + count, "tested": count, "close_votes": count}
        return [trials._wins_close_votes(tally | {"close_mistakes": each}) for each in wrong]

    allowed = trials.FALSE_CONFIRMATION / 2 / (start * (start + 1))
    assert allowed / 4 < chance_of_stopping(wins, trials.RIVAL_MISTAKES, 400) < allowed
    assert chance_of_stopping(wins, 0.05, 400) > 0.999


@pytest.mark.parametrize("chance", [1e-2, 1e-7])
def test_the_chance_bound_keeps_its_error_rate(chance):
    def exceeds(count, heads):
        return np.abs(2 * heads - count) > trials.chance_bound(count, chance)

    assert chance / 4 < chance_of_stopping(exceeds, 0.5, 5000) < chance
    assert chance_of_stopping(exceeds, 0.56, 5000) > 0.9


@numba.njit
def put_on_trial(trial, candidate, examples):
    """Whether it was ever confirmed, and whether it was ever refuted."""
    confirmed = refuted = False
    score(trial, examples[0])
    nominate(trial, candidate)
    for example in examples[1:]:
        score(trial, example)
        trial.tally[0]["refuted"], was_refuted = False, trial.tally[0]["refuted"]
        trial.tally[0]["largest_lean"] = 0  # the two tests must hold without this help
        judge(trial)
        confirmed, refuted = confirmed or trial.tally[0]["confirmed"], refuted or was_refuted
    return confirmed, refuted


@pytest.mark.parametrize(("flip", "noise"), [(0, 0), (0.05, 0), (0.25, 0), (0.05, 1.5)])
@pytest.mark.parametrize("dilution", [1, 2, 3, 4])
def test_the_teacher_is_confirmed_and_its_neighbours_are_refuted(dilution, flip, noise):
    rng, size, count = np.random.default_rng(dilution), 8, 20_000
    inputs = rng.choice([-1, 1], (count, size))
    fields = inputs[:, :dilution].sum(axis=1) + (noise + 1e-9) * rng.standard_normal(count)
    labels = np.sign(fields) * np.where(rng.random(count) < flip, -1, 1)
    examples = (inputs * labels[:, None]).astype(np.int8)

    def outcome(weights):
        candidate = np.pad(np.array(weights, float), (0, size - len(weights)))
        return put_on_trial(Trial.blank(size), candidate, examples)

    teacher = [1] * dilution
    assert outcome(teacher) == (True, False)
    neighbours = [[*teacher, 1], [*teacher, 1, -1], [0, *teacher], teacher[1:], teacher[2:]]
    for weights in filter(None, neighbours):
        assert outcome(weights) == (False, True), weights


def test_only_uneven_correlations_rule_out_every_teacher():
    rng, count = np.random.default_rng(0), 3000
    inputs = rng.choice([-1, 1], (count, 100))

    def ruled_out(weights):
        labels = np.sign(inputs[:, : len(weights)] @ weights + 1e-9 * rng.standard_normal(count))
        return trials.no_teacher_has((labels @ inputs).astype(int), count)

    assert not any(ruled_out(rng.choice([-1, 1], m)) for m in range(101))
    assert ruled_out([2, 1, 1, 1])
    assert ruled_out(rng.standard_normal(100))
