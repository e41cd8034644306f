"""The inputs that runs really see are independent between runs, coordinates and examples.

A Hebb student with the one-bit teacher keeps J ∝ Σ σS, so successive lengths of run reveal each
σS exactly. Each test has a false-alarm rate of about 1e-7.
"""

import numpy as np
import pytest
from scipy import stats

from simulation import learn

FALSE_ALARMS = 1e-7
RUNS, SIZE, EXAMPLES = 200, 131, 96


@pytest.fixture(scope="module")
def bits():
    """[example, run, coordinate], without the teacher's coordinate."""
    sums = [np.zeros((RUNS, SIZE))]
    for examples in range(1, EXAMPLES + 1):
        weights = learn(1, "hebb", SIZE, [examples], range(RUNS), 0).weights
        sums.append(np.rint(weights / weights[:, :1] * examples))
    steps = np.diff(sums, axis=0)[:, :, 1:]
    assert (np.abs(steps) == 1).all()
    return steps


def uncorrelated(bits, axis):
    """Judge all pairs along an axis, and each member's bias, by the worst and by the total."""
    rows = np.moveaxis(bits, axis, 0).reshape(bits.shape[axis], -1)
    rows = np.vstack([rows, np.ones(rows.shape[1])])
    scores = (rows @ rows.T)[np.triu_indices(len(rows), 1)] / np.sqrt(rows.shape[1])
    low, high = stats.chi2(len(scores)).interval(1 - FALSE_ALARMS / 2)
    worst = stats.norm.isf(FALSE_ALARMS / 4 / len(scores))
    return np.abs(scores).max() < worst and low < np.square(scores).sum() < high


@pytest.mark.parametrize("axis", [0, 1, 2], ids=["examples", "runs", "coordinates"])
def test_bits_are_uncorrelated(bits, axis):
    assert uncorrelated(bits, axis)


def test_no_input_recurs_in_any_run(bits):
    """Streams that overlapped with a shift would be uncorrelated at equal times."""
    halves = bits[:, :, :63].reshape(-1, 63)
    assert len(np.unique(halves, axis=0)) == len(halves)


def test_neighbouring_runs_and_coordinates_are_jointly_uniform(bits):
    """Patterns of 2 examples × 2 runs × 2 coordinates, which pairwise tests cannot see into."""
    cubes = (bits > 0).reshape(EXAMPLES // 2, 2, RUNS // 2, 2, -1, 2).transpose(0, 2, 4, 1, 3, 5)
    counts = np.bincount(np.packbits(cubes.reshape(-1, 8)), minlength=256)
    assert stats.chisquare(counts).pvalue > FALSE_ALARMS


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_tenth_copied_is_noticed(bits, axis):
    spoiled = np.moveaxis(bits, axis, 0).copy()
    spoiled[1, ::10] = spoiled[0, ::10]
    assert not uncorrelated(spoiled, 0)
