"""Windows on the simulator's own parts, so that each can be held against the theory."""

import math

import numpy as np
from numpy.typing import ArrayLike

from numeric.students import Student, StudentLike, read_student
from simulation import amplitudes, kernel
from simulation.amplitudes import FIELD, NOISE, OVERLAP, UPSILON, call_amplitude
from simulation.compiling import compiled
from simulation.groups import (
    MAX_SIZE,
    MAX_STUDENT,
    new_group,
    read_network,
    read_seed,
    unblocked,
)
from simulation.kernel import ALONG, LEDGER_ROWS, SPREAD, step
from simulation.lanes import LANES, Floats, load, store
from simulation.random_bits import Words, draw, leading_bits, start_stream, stream_key, vote
from symbolic.arguments import Real, dilution, dilution_or, shown, unit_interval, whole
from symbolic.errors import AccuracyError, InputError

MAX_SAMPLES = 10**8

_CHUNK_WEIGHTS = 10**8
"""Work between returns to Python, where Ctrl-C is heard."""


def upsilon(m: Real, overlap: ArrayLike, phi: ArrayLike) -> Floats:
    """Υ(φ|R, m) of (7) as the simulator computes it, broadcast over R and φ. `m` may be "inf".

    >>> upsilon(1, 0.5, [0, 1]).tolist()
    [1.0, 0.5]
    """
    student = dilution_or("m", m, MAX_STUDENT, "inf")
    overlaps, phis = np.broadcast_arrays(_finite("overlap", overlap), _finite("phi", phi))
    if ((overlaps < 0) | (overlaps > 1)).any():
        raise InputError(f"overlap must lie between 0 and 1, such as 0.25; got {shown(overlap)}")
    rows = (-(-phis.size // LANES), LANES)
    values = np.resize(phis, rows)
    situation = amplitudes.blank_situation(student)
    _tabulate(amplitudes.amplitude_address(student), situation, np.resize(overlaps, rows), values)
    values = values.ravel()[: phis.size].reshape(phis.shape)
    if not np.isfinite(values).all():
        raise AccuracyError("phi lies too far out for the simulator's Υ; use numeric.upsilon")
    return values


def sample_sensitivity(m: Real, size: Real, flips: Real, samples: Real, seed: Real) -> int:
    """How many of `samples` random pairs of inputs, `flips` bits apart, the teacher labels unlike.

    The count is binomial, and its rate is the sensitivity (1).

    >>> sample_sensitivity(3, 5, 5, 100, seed=0)
    100
    """
    m, size = dilution("m", m, MAX_SIZE), whole("size", size, 1, MAX_SIZE)
    if m > size:
        raise InputError(f"m must not exceed size; lower m ({m}) or raise size ({size})")
    flips, samples = whole("flips", flips, 0, size), whole("samples", samples, 1, MAX_SAMPLES)
    key = stream_key(read_seed(seed), "sensitivity", m, size, flips)
    generator, support = np.random.default_rng(key), leading_bits(m)
    chunk = max(_CHUNK_WEIGHTS // 100 // m, 1)
    differing = 0
    for start in range(0, samples, chunk):
        chances = generator.random((min(chunk, samples - start), m))
        room = np.zeros((3, max(len(support), 4)), np.uint64)
        differing += _flip_pairs(key, start, support, size, flips, chances, room)
    return differing


def sample_stabilities(
    teacher: Real, size: Real, overlap: Real, samples: Real, seed: Real
) -> Floats:
    """φ = σ J·S/|J| on independent inputs. As N → ∞ its density is (4).

    J has this overlap with the teacher. Its perpendicular part lies off the teacher's support, with
    magnitudes that rise evenly from 1 to 2; equal ones would confine φ to a coarse lattice.

    >>> sample_stabilities(1, 51, 1, 3, seed=0).tolist()
    [1.0, 1.0, 1.0]
    """
    return _single_steps(teacher, "hebb", size, overlap, samples, seed)[0]


def sample_drift(
    teacher: Real, student: StudentLike, size: Real, overlap: Real, samples: Real, seed: Real
) -> Floats:
    """N ΔR² over independent single steps (2). As N → ∞ its mean is the drift (8).

    Each step starts from the student of `sample_stabilities`, with Q = 1.

    >>> round(float(sample_drift(1, 1, 1001, 0.8, 100_000, seed=0).mean()), 1)
    0.4
    """
    rule = read_student(student, MAX_STUDENT)
    gains = _single_steps(teacher, rule, size, overlap, samples, seed)[1]
    if not np.isfinite(gains).all():
        raise AccuracyError(
            f"student {shown(rule)} takes a non-finite step at overlap {shown(overlap)}; "
            "make the rule real and finite there"
        )
    return gains


def _single_steps(
    teacher: Real, student: Student, size: Real, overlap: Real, samples: Real, seed: Real
) -> tuple[Floats, Floats]:
    teacher, size = read_network(teacher, size)
    exact_overlap = unit_interval("overlap", overlap)
    samples = whole("samples", samples, 1, MAX_SAMPLES)
    key = stream_key(read_seed(seed), "steps", teacher, size, float(exact_overlap), student)
    group = new_group(teacher, student, size, key, range(LANES))
    if size <= max(group.dilution, 1):
        raise InputError(f"size must leave room beside the teacher; raise it above {size}")
    teachers, weights = unblocked(group.teachers, size), unblocked(group.votes, size)
    weights[:, group.dilution :] = np.linspace(1, 2, size - group.dilution)
    weights -= teachers * (weights * teachers).sum(axis=1, keepdims=True)
    spread = size * float(1 - exact_overlap**2)
    weights *= math.sqrt(spread) / np.linalg.norm(weights, axis=1, keepdims=True)
    group.ledger[ALONG], group.ledger[SPREAD] = math.sqrt(size) * float(exact_overlap), spread

    stabilities, gains = np.empty((2, -(-samples // LANES), LANES))
    chunk, saved = max(_CHUNK_WEIGHTS // (LANES * (size + 100)), 1), group.ledger.copy()
    for start in range(0, len(gains), chunk):
        rows = slice(start, start + chunk)
        _repeat_step(group, saved, start, stabilities[rows], gains[rows])
    return stabilities.ravel()[:samples], gains.ravel()[:samples]


def _finite(name: str, values: ArrayLike) -> Floats:
    refusal = InputError(f"{name} must hold finite numbers; got {shown(values)}")
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise refusal from None
    if not np.isfinite(array).all():
        raise refusal
    return array


@compiled
def _tabulate(amplitude: int, situation: Floats, overlaps: Floats, values: Floats) -> None:
    """Replace each φ in `values` by Υ."""
    for row in range(len(values)):
        overlap = load(overlaps, row)
        store(situation, OVERLAP, overlap)
        store(situation, amplitudes.VARIANCE, (1 - overlap) * (1 + overlap))
        store(situation, NOISE, load(values, row))
        call_amplitude(amplitude, situation)
        store(values, row, load(situation, UPSILON))


@compiled
def _flip_pairs(
    key: Words, use: int, support: Words, size: int, flips: int, chances: Floats, room: Words
) -> int:
    """Flip each coordinate with probability (flips left)/(coordinates left): a uniform subset.

    The coordinates past the support, which the teacher ignores, need not be visited.
    """
    stream, inputs, toggles = room[0], room[1], room[2]
    start_stream(stream, key, 0, use)
    samples, m = chances.shape
    differing = 0
    for sample in range(samples):
        draw(stream, inputs, toggles)
        before, left = vote(support, m, inputs), flips
        for i in range(m):
            flipped = chances[sample, i] * (size - i) < left
            inputs[i >> 6] ^= np.uint64(flipped) << np.uint64(i & 63)
            left -= flipped
        differing += before * vote(support, m, inputs) < 0
    return differing


@compiled
def _repeat_step(
    group: kernel.Group, saved: Floats, use: int, stabilities: Floats, gains: Floats
) -> None:
    """The weights receive a step only at the next example, so restoring the ledger undoes it."""
    ledger, situation = group.ledger, group.situation
    for lane in range(LANES):
        start_stream(group.streams[lane], group.key, lane, use)
    for row in range(len(gains)):
        step(group)
        phi = load(situation, OVERLAP) * load(situation, FIELD) + load(situation, NOISE)
        store(stabilities, row, phi)
        along, spread = load(ledger, ALONG), load(ledger, SPREAD)
        gain = load(situation, amplitudes.VARIANCE) - spread / (along * along + spread)
        store(gains, row, group.size * gain)
        for entry in range(LEDGER_ROWS):
            store(ledger, entry, load(saved, entry))
