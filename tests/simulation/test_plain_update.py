"""Runs against the update (2) written out plainly in mpmath, and fed the same inputs.

The inputs come from numpy's own SFC64, so this checks the kernel's generator too.
"""

import itertools
import math

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

import simulation
from numeric import PHI, Q, R, Rule
from numeric.students import Hebb, read_student
from simulation.kernel.memory import new_group, unblocked
from simulation.networks import read_network
from simulation.runs import run_key
from simulation.simd.random_bits import WARM_UP
from symbolic import Teacher

ANNEALED = Rule(sympy.exp(-PHI) / (1 + Q) + R * sympy.Heaviside(0.3 - PHI))


def words(key, run, use, shape):
    generator = np.random.SFC64()
    state = np.array([key[0], key[1] ^ np.uint64(run), key[2] ^ np.uint64(use), 1], np.uint64)
    generator.state = generator.state | {"state": {"state": state}}
    generator.random_raw(WARM_UP)
    return generator.random_raw(shape).astype("<u8")


def inputs(key, run, size, count, use=0):
    packed = words(key, run, use, (count, math.ceil(size / 64)))
    bits = np.unpackbits(packed.view(np.uint8), axis=1, bitorder="little")
    return 1 - 2 * bits[:, :size].astype(int)


def chance_of_plus(teacher, b):
    flip, noise = float(teacher.flip), float(teacher.noise)
    unflipped = mpmath.ncdf(b / noise) if noise else 0.5 if abs(b) < 1e-20 else int(b > 0)
    return unflipped * (1 - flip) + (1 - unflipped) * flip


def matched_upsilon(teacher, phi, r):
    """The posterior mean of τb − Rφ: a sum over the cube, or an integral for the sphere."""
    v = 1 - r * r

    def joint(x):
        return chance_of_plus(teacher, x) * mpmath.npdf(phi, r * x, mpmath.sqrt(v))

    if teacher.spherical:
        with mpmath.workdps(15):
            cuts = sorted([-9, 0, 9, *(r * phi + k * mpmath.sqrt(v) for k in (-4, 0, 4))])
            mass, moment = (
                mpmath.quad(
                    lambda x, n=n: x**n * joint(x) * mpmath.npdf(x), cuts, method="gauss-legendre"
                )
                for n in (0, 1)
            )
        return moment / mass - r * phi
    weights = teacher.weights or [1] * teacher.dilution
    cube = itertools.product([-1, 1], repeat=len(weights))
    fields = [mpmath.fdot(weights, s) / mpmath.norm(weights) for s in cube]
    odds = list(map(joint, fields))
    return mpmath.fdot(odds, fields) / mpmath.fsum(odds) - r * phi


def amplitude(teacher, student, phi, r, q):
    v = 1 - r * r
    if r <= 0 and (isinstance(student, int) or student in ("inf", "matched")):
        return mpmath.sqrt(q)
    if student == "matched":
        return mpmath.sqrt(q) / r * matched_upsilon(teacher, phi, r)
    if student == "hebb":
        return 1
    if student == "perceptron":
        return 0.5 if abs(phi) < 1e-20 else int(phi < 0)
    if student == "adatron":
        return mpmath.sqrt(q) * max(0, -phi)
    if student == ANNEALED:
        return mpmath.exp(-phi) / (1 + q) + r * (phi < 0.3)
    if student == "inf":
        x = r * phi / mpmath.sqrt(v)
        return mpmath.sqrt(q * v) / r * mpmath.npdf(x) / mpmath.ncdf(x)
    top = student // 2
    levels = [(2 * k + 1) / mpmath.sqrt(student) for k in range(top + 1)]
    weights = [
        math.comb(student, top - k) * mpmath.exp(-((phi - r * level) ** 2) / (2 * v)) if top else 1
        for k, level in enumerate(levels)
    ]
    return mpmath.sqrt(q) / r * (mpmath.fdot(weights, levels) / mpmath.fsum(weights) - r * phi)


def plain_run(teacher, student, size, examples, run, seed):
    """B and J after these examples."""
    network = read_network(teacher, size)
    teacher = network.teacher
    key = run_key(network, read_student(student, 9999).facing(teacher), seed)
    if teacher.spherical:
        drawn = unblocked(new_group(network, Hebb(), key, range(run, run + 1)).teachers, size)
        b = mpmath.matrix(drawn[0].tolist())
    else:
        used = teacher.weights or [1] * teacher.dilution
        b = mpmath.matrix([*used] + [0] * (size - len(used)))
    b, j = list(b / mpmath.norm(b)), [0] * size
    chances = words(key, run, 1, examples) / 2**64
    for s, chance in zip(inputs(key, run, size, examples).tolist(), chances, strict=True):
        label = 1 if chance < chance_of_plus(teacher, mpmath.fdot(b, s)) else -1
        norm, f = mpmath.norm(j), 1
        if norm:
            r = mpmath.fdot(b, j) / norm
            f = amplitude(teacher, student, label * mpmath.fdot(j, s) / norm, r, norm**2 / size)
        c = f * label / mpmath.sqrt(size)
        j = [weight + c * bit for weight, bit in zip(j, s, strict=True)]
    return b, j


def assert_same_run(teacher, student, size, examples, run, seed, digits=40):
    result = simulation.learn(teacher, student, size, [examples], range(run, run + 1), seed)
    with mpmath.workdps(digits):
        b, j = plain_run(teacher, student, size, examples, run, seed)
        norm = mpmath.norm(j)
        error = mpmath.acos(mpmath.fdot(b, j) / norm) / mpmath.pi
        assert result.weights[0] == pytest.approx([float(x / norm) for x in j], abs=1e-8)
        assert result.error[0, 0] == pytest.approx(float(error), rel=1e-8, abs=1e-320)
        assert result.log10_error[0, 0] == pytest.approx(float(mpmath.log10(error)), abs=1e-8)
        assert result.log_q[0, 0] == pytest.approx(float(mpmath.log(norm**2 / size)), abs=1e-8)
        if used := read_network(teacher, size).teacher.dilution:
            rest = j[used:]
            ratio = (mpmath.norm(rest, 2) / mpmath.norm(rest, 4)) ** 4
            assert result.participation[0, 0] == pytest.approx(float(ratio), rel=1e-7)
    return result


@given(
    teacher=st.sampled_from([1, 3, 9, 67, "inf"]),
    student=st.sampled_from(
        [1, 3, 9, 13, 51, 131, "inf", "hebb", "perceptron", "adatron", ANNEALED]
    ),
    spare=st.integers(12, 130),
    examples=st.integers(1, 100),
    run=st.integers(0, 10**9),
    seed=st.integers(0, 2**64),
)
@example(teacher=1, student=13, spare=63, examples=100, run=0, seed=0)
@example(teacher=3, student="perceptron", spare=5, examples=1100, run=0, seed=0)
@example(teacher="inf", student=ANNEALED, spare=65, examples=100, run=0, seed=0)
def test_a_run_is_the_plain_update(teacher, student, spare, examples, run, seed):
    size = spare + (0 if teacher == "inf" else teacher)
    assert_same_run(teacher, student, size, examples, run, seed)


@given(
    weights=st.lists(st.integers(1, 3), min_size=1, max_size=5),
    flip=st.sampled_from([0, 0.1]),
    noise=st.sampled_from([0, 0.4]),
    student=st.sampled_from([5, "inf", "matched", "hebb", ANNEALED]),
    seed=st.integers(0, 2**64),
)
@example(weights=[1, 1], flip=0, noise=0, student="matched", seed=0)
@example(weights=[2, 1, 1, 1], flip=0.1, noise=0.4, student="matched", seed=0)
def test_so_is_a_run_with_noise_ties_or_weights(weights, flip, noise, student, seed):
    assert_same_run(Teacher(weights=weights, flip=flip, noise=noise), student, 70, 60, 3, seed)


@pytest.mark.parametrize(("flip", "noise"), [(0.2, 0), (0, 0.5), (0.2, 0.5)])
def test_so_is_the_student_matched_to_a_noisy_sphere(flip, noise):
    assert_same_run(Teacher("inf", flip=flip, noise=noise), "matched", 20, 12, 0, 0)


@pytest.mark.parametrize(
    ("teacher", "student", "size", "examples"), [(1, 1, 3, 1600), (3, 3, 5, 4800), (1, 9, 3, 1600)]
)
def test_errors_below_the_range_of_float64_are_right(teacher, student, size, examples):
    result = assert_same_run(teacher, student, size, examples, 0, 0, digits=1000)
    assert result.log10_error[0, 0] < -330


@pytest.mark.parametrize("student", [1, 13, 1001, "inf"])
def test_where_eq_6_has_no_meaning_the_step_is_hebbs(student):
    gains = [simulation.sample_drift(3, rule, 11, 0, 100, 0) for rule in (student, "hebb")]
    np.testing.assert_allclose(*gains, rtol=1e-13)


@pytest.mark.parametrize("teacher", [1, 67, "inf"])
def test_disagreement_counts_wrong_labels_on_fresh_inputs(teacher):
    size, examples, run, tests = 70, 30, 5, 403
    result = simulation.learn(teacher, 3, size, [examples], range(run + 1), 0, test_inputs=tests)
    b, j = plain_run(teacher, 3, size, examples, run, 0)
    key = run_key(read_network(teacher, size), read_student(3, 3), 0)
    streams = [inputs(key, run, size, tests, use=8 * examples + lane) for lane in range(8)]
    fresh = np.stack(streams, axis=1).reshape(-1, size)[:tests]
    wrong = (fresh @ np.array(b, float)) * (fresh @ np.array(j, float)) < 0
    assert result.disagreement[run, 0] == wrong.mean() > 0
