"""Standard errors, bounds and intervals: they cover the truth, or are not given."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import beta, binom

from simulation import learn, simulate
from simulation.statistics.convergence import may_have_split
from simulation.statistics.extrapolation import rational_limits
from simulation.statistics.late_time import _octave_means, late_time
from simulation.statistics.uncertainty import standard_error, upper_bound
from simulation.sweeps.combinations import read_conditions, read_grid

TRIALS = 200
MOST_MISSES = binom.isf(1e-4, TRIALS, 0.05)


@cache
def population(teacher, student, size, examples):
    """So many runs that their mean stands for the truth."""
    return simulate(teacher, student, size, examples, 1000, seed=0, ode=False, test_inputs=0)


def misses_and_given(setting, runs):
    """For each estimate, how many samples give an interval that misses, and how many give one."""
    results, generator = population(*setting), np.random.default_rng(runs)
    examples, error = results.examples.values, results.error.values
    means = _octave_means(examples, error).mean(axis=0)
    limit = rational_limits(0.5 ** np.arange(4), means)[0].clip(0, 1)
    samples = generator.integers(len(error), size=(TRIALS, runs))
    (experiment,) = read_grid(
        *zip(setting[:3]), 1, read_conditions(setting[3], 0, 0, None, "binary")
    )
    split, participation = may_have_split(experiment), results.participation.values
    found = [late_time(examples, error[at], participation[at], lambda: split) for at in samples]
    for name, truth in {"tail_mean": means[-1], "bulirsch_stoer": limit}.items():
        value, low, high = (
            np.array([late[name + end] for late in found]) for end in ("", "_low", "_high")
        )
        assert not ((value < low) | (value > high)).any()
        yield ((truth < low) | (truth > high)).sum(), np.isfinite(low).sum()


@pytest.mark.parametrize("runs", [2, 3, 5, 10, 50])
@pytest.mark.parametrize("setting", [(1, 3, 51, 4000), (1, "hebb", 21, 1000)], ids=str)
def test_intervals_are_given_and_cover(setting, runs):
    for misses, given in misses_and_given(setting, runs):
        assert misses <= MOST_MISSES
        assert given >= 0.9 * TRIALS


@pytest.mark.parametrize("runs", [2, 3, 5, 10, 50])
@pytest.mark.parametrize(
    "setting", [(1, 9, 51, 4000), (1, 5, 51, 4000)], ids=["exponential fall", "collapse"]
)
def test_skewed_runs_get_no_false_interval(setting, runs):
    for misses, _ in misses_and_given(setting, runs):
        assert misses <= MOST_MISSES


def test_few_runs_that_all_missed_the_collapse_get_no_interval():
    results = simulate(1, 5, 51, 2000, 3, seed=0, ode=False)
    assert (results.participation[:, -1] > 5).all()
    assert np.isnan([results.tail_mean_low, results.bulirsch_stoer_low]).all()


def test_an_extrapolation_beside_a_pole_is_withheld():
    results = simulate(5, 1, 51, 16_000, 50, seed=0, ode=False)
    assert results.tail_mean_low < 0.19 < results.tail_mean_high + 0.001
    assert np.isnan([results.bulirsch_stoer, results.bulirsch_stoer_low]).all()


def test_a_disagreement_that_was_not_seen_is_not_ruled_out():
    last = simulate(1, 7, 51, 4000, 20, seed=0, ode=False).isel(examples=-1)
    assert last.disagreement_mean == 0
    assert min(last.disagreement_se, last.disagreement_high) > 3e-4  # the true value
    assert last.disagreement_high < 0.01


@pytest.mark.parametrize("student", [1, 7, "perceptron", "adaptive"])
@pytest.mark.parametrize("runs", [2, 9])
def test_no_standard_error_is_zero(student, runs):
    results = simulate(1, student, 7, 20_000, runs, seed=0, ode=False)
    for name in ("error_se", "disagreement_se", "change_se"):
        assert not (results[name] == 0).any()
    assert (results.disagreement_se > 0).all()
    assert results.tail_mean_low != results.tail_mean_high


def test_without_test_inputs_there_is_no_bound():
    results = simulate(1, 3, 7, 20, 3, seed=0, ode=False, test_inputs=0)
    assert np.isnan([results.disagreement_se, results.disagreement_high]).all()


@pytest.mark.parametrize(("ones", "runs"), [(0, 1), (0, 20), (1, 9), (7, 50)])
def test_the_bound_of_zeros_and_ones_is_the_binomial_one(ones, runs):
    shares = (np.arange(runs) < ones) * 1.0
    assert upper_bound(shares, 1) == pytest.approx(beta.ppf(0.95, ones + 1, runs - ones))
    assert upper_bound(np.ones(runs), 1) == 1


@pytest.mark.parametrize("runs", [1, 2, 3, 5, 20, 200])
@pytest.mark.parametrize(
    ("usual", "stuck", "share_stuck"),
    [(3e-4, 0, 0), (0.45, 0, 0), (0, 0.5, 0.02), (0, 0.5, 0.3), (0.1, 0.5, 0.1), (0, 1, 0.1)],
)
def test_the_bound_covers_though_runs_differ(usual, stuck, share_stuck, runs):
    generator, trials = np.random.default_rng(0), 2000
    rates = np.where(generator.random((runs, trials)) < share_stuck, stuck, usual)
    bounds = upper_bound(generator.binomial(100, rates) / 100, 100)
    assert (bounds < rates.mean(axis=0)).sum() <= binom.isf(1e-4, trials, 0.05)


@pytest.mark.parametrize("runs", [2, 3, 5, 20])
@pytest.mark.parametrize(("teacher", "student"), [(1, 7), (3, 5), ("inf", "perceptron")])
def test_the_bound_covers_the_mean_of_all_possible_runs(teacher, student, runs):
    shares = learn(teacher, student, 51, [50, 400], range(4000), 0, test_inputs=100).disagreement
    bounds = upper_bound(shares[: 200 * runs].reshape(runs, 200, 2), 100)
    misses = (bounds < shares.mean(axis=0)).sum(axis=0)
    assert misses.max() <= binom.isf(1e-4, 200, 0.05)
    assert np.median(bounds) < 2.5 * shares.mean() + 0.02


def test_the_standard_error_does_not_underflow():
    assert standard_error(np.array([1e-250, 3e-250])) == pytest.approx(1e-250, abs=0)
