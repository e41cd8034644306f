"""Windows on the simulator's own parts, so that each can be held against the theory."""

import numpy as np
from numpy.typing import ArrayLike

from numeric.floats import Floats, broadcast, floats_within, numpy_defaults
from numeric.students import Hebb, Optimal, Student, StudentLike, read_student
from simulation.kernel.amplitudes import (
    amplitude_address,
    amplitude_constants,
    call_amplitude,
    upsilon_by,
)
from simulation.kernel.learning_step import (
    PARALLEL,
    PENDING,
    SPREAD,
    geometry,
    new_ledger,
)
from simulation.kernel.memory import (
    MAX_STUDENT,
    Group,
    new_group,
    place,
    unblocked,
)
from simulation.kernel.weight_passes import present
from simulation.networks import read_network
from simulation.simd.compiling import compiled
from simulation.simd.interrupts import safely_interruptible
from simulation.simd.lanes import LANES, Words, load, store, total, where
from simulation.simd.random_bits import draw, leading_bits, start_streams, stream_key, vote
from symbolic.inputs.arguments import Real, dilution, shown, unit_interval, whole
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.inputs.seeds import read_seed
from symbolic.teachers import TeacherLike, read_prior

MAX_SAMPLES = 10**8

_CHUNK_WEIGHTS = 10**8
"""Work between returns to Python, where Ctrl-C is heard."""


@numpy_defaults
@safely_interruptible()
def upsilon(m: Real, overlap: ArrayLike, phi: ArrayLike) -> Floats:
    """Υ(φ|R, m) of (7) as the simulator computes it, broadcast over R and φ. `m` may be 'inf'.

    >>> upsilon(1, 0.5, [0, 1]).tolist()
    [1.0, 0.5]
    """
    student = Optimal(read_prior("m", m, MAX_STUDENT))
    overlaps, phis = broadcast(
        overlap=floats_within("overlap", overlap, 0, 1), phi=floats_within("phi", phi)
    )
    rows = (-(-phis.size // LANES), LANES)
    values: Floats = np.resize(phis, rows)
    ledger = new_ledger(1, LANES, amplitude_constants(student))
    _tabulate(amplitude_address(student), ledger, np.resize(overlaps, rows), values)
    values = values.ravel()[: phis.size].reshape(phis.shape)
    if not np.isfinite(values).all():
        raise AccuracyError("phi lies too far out for the simulator's Υ; use numeric.upsilon")
    return values


@numpy_defaults
@safely_interruptible()
def sample_sensitivity(m: Real, size: Real, flips: Real, samples: Real, seed: Real) -> int:
    """How many of `samples` random pairs of inputs, `flips` bits apart, the teacher labels unlike.

    The count is binomial, and its rate is the sensitivity (1).

    >>> sample_sensitivity(3, 5, 5, 100, seed=0)
    100
    """
    m, size = dilution("m", m, MAX_INPUTS), whole("size", size, 1, MAX_INPUTS)
    if m > size:
        raise InputError(f"m must not exceed size; lower m ({m}) or raise size ({size})")
    flips, samples = whole("flips", flips, 0, size), whole("samples", samples, 1, MAX_SAMPLES)
    key = stream_key(read_seed(seed), "sensitivity", m, size, flips)
    generator, support = np.random.default_rng(key), leading_bits(m)
    streams, inputs = np.empty((4, LANES), np.uint64), np.empty((len(support), LANES), np.uint64)
    _start(streams, key, 0)
    chunk, differing = LANES * (_CHUNK_WEIGHTS // (1000 * m) + 1), 0
    for start in range(0, samples, chunk):
        chances = generator.random((min(chunk, samples - start), m))
        differing += _flip_pairs(streams, support, size, flips, chances, inputs)
    return differing


@numpy_defaults
@safely_interruptible()
def sample_stabilities(
    teacher: TeacherLike, size: Real, overlap: Real, samples: Real, seed: Real
) -> Floats:
    """φ = σ J·S/|J| on independent inputs. As N → ∞ its density is (4).

    J has this overlap with the teacher. Its perpendicular part lies off the teacher's support, with
    magnitudes that rise evenly from 1 to 2; equal ones would confine φ to a coarse lattice.

    >>> sample_stabilities(1, 51, 1, 3, seed=0).tolist()
    [1.0, 1.0, 1.0]
    """
    return _single_steps(teacher, Hebb(), size, overlap, samples, seed)[0]


@numpy_defaults
@safely_interruptible()
def sample_drift(
    teacher: TeacherLike, student: StudentLike, size: Real, overlap: Real, samples: Real, seed: Real
) -> Floats:
    """N ΔR² over independent single steps (2). As N → ∞ its mean is the drift (8).

    The steps start from the student of `sample_stabilities`, with Q = 1, and meet the same inputs.

    >>> round(float(sample_drift(1, 1, 1001, 0.8, 100_000, seed=0).mean()), 1)
    0.4
    """
    rule = read_student(student, MAX_STUDENT)
    rule.refuse_schedule("drift")
    gains = _single_steps(teacher, rule, size, overlap, samples, seed)[1]
    if not np.isfinite(gains).all():
        raise AccuracyError(
            f"student {shown(rule)} takes a non-finite step at overlap {shown(overlap)}; "
            "make the rule real and finite there"
        )
    return gains


def _single_steps(
    teacher: TeacherLike, student: Student, size: Real, overlap: Real, samples: Real, seed: Real
) -> tuple[Floats, Floats]:
    network = read_network(teacher, size)
    teacher, size = network.teacher, network.size
    exact_overlap = unit_interval("overlap", overlap)
    samples = whole("samples", samples, 1, MAX_SAMPLES)
    key = stream_key(read_seed(seed), "steps", teacher, size, float(exact_overlap))
    group = new_group(network, student.facing(teacher), key, range(LANES))
    if size <= max(group.dilution, 1):
        raise InputError(f"size must leave room beside the teacher; raise it above {size}")
    unblocked(group.votes, size)[:, group.dilution :] = np.linspace(1, 2, size - group.dilution)
    place(group, exact_overlap)

    stabilities, gains = np.empty((2, -(-samples // LANES), LANES))
    _start(group.streams, key, 0)
    _start(group.chance_streams, key, 1)
    chunk = _CHUNK_WEIGHTS // (LANES * (size + 100)) + 1
    for start in range(0, len(gains), chunk):
        rows = slice(start, start + chunk)
        _repeat_step(group, stabilities[rows], gains[rows])
    return stabilities.ravel()[:samples], gains.ravel()[:samples]


@compiled
def _start(streams: Words, key: Words, use: int) -> None:
    start_streams(streams, key, (0, 1), (use, 0))


@compiled
def _tabulate(amplitude: int, ledger: Floats, overlaps: Floats, values: Floats) -> None:
    """Replace each φ in `values` by Υ."""
    for row in range(len(values)):
        overlap = load(overlaps, row)
        variance = (1 - overlap) * (1 + overlap)
        store(values, row, upsilon_by(amplitude, ledger, overlap, variance, load(values, row)))


@compiled
def _flip_pairs(
    streams: Words, support: Words, size: int, flips: int, chances: Floats, inputs: Words
) -> int:
    """Flip each coordinate with probability (flips left)/(coordinates left): a uniform subset.

    The coordinates past the support, which the teacher ignores, need not be visited.
    """
    samples, m = chances.shape
    differing = 0
    for first in range(0, samples, LANES):
        draw(streams, inputs)
        before = vote(support, m, inputs)
        for lane in range(min(LANES, samples - first)):
            left = flips
            for i in range(m):
                flipped = chances[first + lane, i] * (size - i) < left
                inputs[i >> 6, lane] ^= np.uint64(flipped) << np.uint64(i & 63)
                left -= flipped
        differing += int(total(where(before * vote(support, m, inputs) < 0, 1, 0)))
    return differing


@compiled
def _repeat_step(group: Group, stabilities: Floats, gains: Floats) -> None:
    """The weights receive a step only at the next example, so restoring the ledger undoes it."""
    ledger, spread = group.ledger, load(group.ledger, SPREAD)
    for row in range(len(gains)):
        present(group, row)
        phi, _, variance, _ = geometry(ledger)
        call_amplitude(group.amplitude, ledger)
        store(stabilities, row, phi)
        store(gains, row, group.size * (variance - geometry(ledger)[2]))
        store(ledger, SPREAD, spread)
        store(ledger, PARALLEL, 0)
        store(ledger, PENDING, 0)
