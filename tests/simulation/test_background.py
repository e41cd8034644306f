"""The Gaussian background against a plain loop on real Gaussian inputs, and `start`."""

import math

import numba
import numpy as np
import pytest
from scipy import stats

import numeric
from simulation import learn
from simulation.simd.lanes import LANES, store
from simulation.simd.random_bits import resume, start_streams, stream_key
from simulation.simd.random_reals import chi_squared, normal, uniform
from symbolic import InputError, Teacher

FALSE_ALARM = 1e-5


@numba.njit
def fill(rows, streams, key, freedom):
    start_streams(streams, key, (0, 1), (0, 0))
    state = resume(streams)
    for row in range(rows.shape[1]):
        u, state = uniform(state)
        z, state = normal(state)
        square, state = chi_squared(state, freedom)
        store(rows[0], row, u)
        store(rows[1], row, z)
        store(rows[2], row, square)


@pytest.mark.parametrize("freedom", [2.0, 3.0, 49.0, 1e9])
def test_the_random_numbers_have_their_laws(freedom):
    rows = np.empty((3, 25_000, LANES))
    fill(rows, np.empty((4, LANES), np.uint64), stream_key(0), freedom)
    laws = stats.uniform, stats.norm, stats.chi2(freedom)
    for sample, law in zip(rows, laws, strict=True):
        assert stats.kstest(sample.ravel(), law.cdf).pvalue > FALSE_ALARM
    wrong = stats.chi2(freedom + 0.05 * math.sqrt(freedom))
    assert stats.kstest(rows[2].ravel(), wrong.cdf).pvalue < FALSE_ALARM


def plain_runs(teacher, student, size, examples, runs, gaussian=True):
    """The error, ln Q and the disagreement on one fresh input, from (2) on whole vectors."""
    rng, m = np.random.default_rng(1), teacher.dilution or 0
    b = np.eye(size)[:m].sum(axis=0) if m else rng.standard_normal(size)
    b /= np.linalg.norm(b)

    def draw():
        s = rng.standard_normal((runs, size))
        binary = m if gaussian else size
        s[:, :binary] = np.sign(s[:, :binary])
        return s

    j = np.zeros((runs, size))
    for seen in range(examples):
        s, norm = draw(), np.linalg.norm(j, axis=1)
        label = np.sign(s @ b) * np.where(rng.random(runs) < teacher.flip, -1, 1)
        f = np.ones(runs)
        if seen:
            r, phi = j @ b / norm, label * (j * s).sum(axis=1) / norm
            f = np.where(r > 0, numeric.arrays.upsilon(student, abs(r), phi) / r, 1)
            f *= norm / math.sqrt(size)
        j += (f * label)[:, None] * s / math.sqrt(size)
    norm, s = np.linalg.norm(j, axis=1), draw()
    wrong = (s @ b) * (j * s).sum(axis=1) < 0
    return np.arccos(j @ b / norm) / np.pi, np.log(norm**2 / size), wrong


def least_p_value(teacher, student, size, **plain):
    runs = learn(teacher, student, size, 40, range(6000), 0, background="gaussian", test_inputs=1)
    error, log_q, wrong = plain_runs(teacher, student, size, 40, 6000, **plain)
    return min(
        stats.ks_2samp(runs.error[:, 0], error).pvalue,
        stats.ks_2samp(runs.log_q[:, 0], log_q).pvalue,
        stats.ttest_ind(runs.disagreement[:, 0], wrong.astype(float)).pvalue,
    )


@pytest.mark.parametrize(
    ("teacher", "student", "size"),
    [(Teacher(1), 5, 4), (Teacher(3, flip=0.1), 7, 12), (Teacher("inf"), "inf", 6)],
)
def test_it_is_exact_even_in_a_tiny_network(teacher, student, size):
    assert least_p_value(teacher, student, size) > FALSE_ALARM


def test_binary_inputs_are_told_from_it():
    assert least_p_value(Teacher(1), 5, 4, gaussian=False) < FALSE_ALARM


def test_a_small_network_stays_on_the_root_that_binary_inputs_leave():
    root = float(numeric.fixed_point(1, 5, digits=6).error)
    late = np.arange(20_000, 100_001, 1000)
    gaussian, binary = (
        learn(1, 5, 51, late, range(16), 0, background=word).error.mean()
        for word in ("Gaussian", "binary")
    )
    assert gaussian == pytest.approx(root, rel=0.005)
    assert binary > 1.1 * root


def test_a_billion_inputs_follow_the_ode():
    runs = learn(3, 7, 10**9, 2_000_000, range(2), 0, start=0.5, background="gaussian")
    drift = float(numeric.drift(3, 7, "0.5"))
    assert np.cos(np.pi * runs.error[:, 0]) ** 2 - 0.25 == pytest.approx(0.002 * drift, rel=0.01)
    assert runs.weights.shape == (2, 3)


def test_a_resonant_student_goes_below_the_range_of_float64():
    runs = learn(1, 1, 100, 200_000, range(8), 0, background="gaussian")
    assert runs.log10_error.mean() == pytest.approx(numeric.curve(1, 1, 2000).log10_error, rel=0.02)


@pytest.mark.parametrize("options", [{"background": "gaussian"}, {"start": 0.5}])
def test_a_run_depends_on_no_other_run_or_checkpoint(options):
    teacher = Teacher(2, flip=0.1, noise=0.2)
    together = learn(teacher, 5, 5, [7, 900], range(11), 0, test_inputs=9, **options)
    alone = learn(teacher, 5, 5, [900], range(9, 10), 0, test_inputs=9, **options)
    assert together.error[9, 1] == alone.error[0, 0]
    assert together.disagreement[9, 1] == alone.disagreement[0, 0]


@pytest.mark.parametrize("background", ["binary", "gaussian"])
@pytest.mark.parametrize("teacher", [3, "inf", Teacher(weights=[2, 1])])
@pytest.mark.parametrize("start", [0, 0.9])
def test_a_student_that_stands_still_keeps_its_start(background, teacher, start):
    runs = learn(teacher, numeric.Rule(0), 70, 5, range(3), 0, start=start, background=background)
    assert runs.error == pytest.approx(math.acos(start) / math.pi, abs=1e-14)
    assert runs.log_q == pytest.approx(0, abs=1e-14)


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [
        (5, {"background": "gaussian"}, "size must be at least 6"),
        (10**9 + 1, {"background": "gaussian"}, "size must be"),
        (10**8, {}, "size must be"),
        (9, {"background": "normal"}, "background must be"),
        (9, {"start": 1}, "start must be"),
        (9, {"start": -0.1}, "start must be"),
    ],
)
def test_refusals(size, options, words):
    with pytest.raises(InputError, match=words):
        learn(3, 3, size, 10, range(1), 0, **options)
