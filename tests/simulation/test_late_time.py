"""The estimators on synthetic curves, whose limits are known."""

import math

import numpy as np
import pytest
from scipy.stats import binom

from simulation.statistics.convergence import is_flat
from simulation.statistics.late_time import late_time

EXAMPLES = np.unique(np.ceil(16000 / 2 ** (np.arange(128) / 16)).astype(np.int64))
TRIALS = 300


def late_time_of(error):
    late = late_time(EXAMPLES, error, participation=np.full_like(error, 17))
    return late | {"flat": is_flat(late, len(error))}


def estimates(curve, runs, seed=0, noise=0.08):
    """Runs differ by a lasting factor and by noise at each checkpoint."""
    generator = np.random.default_rng(seed)
    factors = 1 + noise * generator.normal(size=(runs, len(EXAMPLES)))
    factors += noise * generator.normal(size=(runs, 1)) / 4
    return late_time_of(curve * factors)


def test_the_tail_is_the_last_doubling():
    error = np.where(EXAMPLES > 8000, 0.1, 0.4) * np.ones((3, 1))
    late = late_time_of(error)
    assert late["tail_mean"] == pytest.approx(0.1)
    assert late["change"] == pytest.approx(-0.75)


@pytest.mark.parametrize("runs", [2, 3, 8, 50])
def test_the_tail_interval_has_its_coverage(runs):
    """False-alarm rate 1e-4, on either side: too wide fails as well."""
    trials = [estimates(0.1, runs, seed) for seed in range(TRIALS)]
    covered = sum(late["tail_mean_low"] <= 0.1 <= late["tail_mean_high"] for late in trials)
    low, high = binom.interval(1 - 1e-4, TRIALS, 0.95)
    assert low <= covered <= high


def test_many_runs_give_the_usual_width():
    runs = 1234
    error = np.random.default_rng(0).normal(0.1, 0.01, (runs, 1)) * np.ones(len(EXAMPLES))
    late = late_time_of(error)
    width = late["tail_mean_high"] - late["tail_mean_low"]
    assert width == pytest.approx(2 * 1.96 * 0.01 / runs**0.5, rel=0.05)


def test_extrapolation_finds_the_limit_that_the_tail_mean_misses():
    """False-alarm rate 1e-4."""
    trials = [estimates(0.1 + 500 / EXAMPLES, 50, seed) for seed in range(TRIALS)]
    covered = sum(
        late["bulirsch_stoer_low"] <= 0.1 <= late["bulirsch_stoer_high"] for late in trials
    )
    assert covered >= binom.ppf(1e-4, TRIALS, 0.95)
    assert np.median([late["bulirsch_stoer"] for late in trials]) == pytest.approx(0.1, rel=0.02)
    assert all(late["tail_mean_low"] > 0.13 and not late["flat"] for late in trials)


def test_a_flat_curve_is_seldom_said_to_move():
    """The flag errs once in 1,000 by design; this test's false-alarm rate is 1e-4."""
    alarms = sum(not estimates(0.1, 50, seed)["flat"] for seed in range(TRIALS))
    assert alarms <= binom.isf(1e-4, TRIALS, 1e-3)


@pytest.mark.parametrize("exponent", [-0.5, -0.05, 0.05])
def test_a_moving_curve_is_not_flat(exponent):
    late = estimates(EXAMPLES**exponent / 10, 50)
    assert not late["flat"]
    assert late["change"] == pytest.approx(2**exponent - 1, abs=4 * late["change_se"])


def test_many_runs_do_not_make_a_negligible_change_count():
    assert estimates(EXAMPLES**-0.002, 20_000)["flat"]


def test_noise_is_not_mistaken_for_convergence():
    assert not estimates(0.1, 3, noise=0.3)["flat"]


def test_one_run_has_an_estimate_and_no_interval():
    late = estimates(0.1, 1)
    assert late["tail_mean"] == pytest.approx(0.1, rel=0.2)
    assert math.isnan(late["tail_mean_low"])
    assert not late["flat"]


@pytest.mark.parametrize("curve", [0.0, np.exp(-EXAMPLES / 50)])
def test_a_vanishing_error_is_extrapolated_to_zero(curve):
    late = estimates(curve, 5)
    assert abs(late["bulirsch_stoer"]) < 1e-30
