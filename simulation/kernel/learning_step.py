"""The few numbers that describe each of eight students, and how the update (2) changes them.

A student is J = 2^exponent (along · B + P), with B the unit teacher and P ⊥ B. With spread = |P|²,
field = σ B·S and noise = σ P·S for the label σ, and in units of 2^exponent,

    R = along/|J|,   v = 1 − R² = spread/|J|²,   φ = (along · field + noise)/|J|.

So v is a ratio and never a difference, and the noise, which is all there is to Υ near a resonance,
is not lost in the sum φ. The kernel holds P as W = P + parallel · B, because W takes the plain
update W ← W + c S. Then along = base + parallel.
"""

import math
from collections.abc import Sequence

from numeric.floats import Floats
from simulation.simd.compiling import inlined
from simulation.simd.lanes import LANES, Lanes, aligned_zeros, load, pick, sqrt, store, where, which

# A ledger is an array [row, LANES]. These rows change at each step: B·S, W·S, W·B, |P|², and the c
# that W has yet to receive.
TEACHER_FIELD, STUDENT_FIELD, PARALLEL, SPREAD, PENDING = range(5)
# Examples come in pairs. These are the c of the first, and W·S on the second.
EARLIER, NEXT_FIELD = range(5, 7)
# These change when the kernel refreshes a run, as it must when |P|² falls below LOW or |W|² rises
# above HIGH. HEBB_STEP is the step of F = 1. The true P is 2^HIDDEN times the one that is held.
BASE, LOW, HIGH, HEBB_STEP, EXPONENT, HIDDEN = range(7, 13)
# Left by an amplitude: |J|² Υ for the probes, or a user's rule's φ, R and √Q for error messages.
UPSILON, LAST_PHI, LAST_OVERLAP, LAST_LENGTH = range(13, 17)
# A number with the sign of the label; |S|²; and α, with the present example counted.
LABEL, INPUT_SQUARE, ALPHA = range(17, 20)
# The w, z and χ² of `background`.
BACKGROUND, BACKGROUND_ALONG, BACKGROUND_ACROSS = range(20, 23)
# One row holds 1/N. The amplitude's constants fill the rest.
_INVERSE_SIZE, CONSTANTS = range(23, 25)

TIE = 1e-11
"""A smaller |φ| is a zero with rounding error. Zeros occur when the weights lie on a lattice."""


def new_ledger(size: int, runs: int, constants: Sequence[float]) -> Floats:
    """`runs` students at J = 0. The other lanes idle on NaN, which prolongs no loop."""
    ledger = aligned_zeros(CONSTANTS + math.ceil(len(constants) / LANES))
    ledger[HEBB_STEP] = math.sqrt(size)
    ledger[INPUT_SQUARE], ledger[_INVERSE_SIZE] = size, 1 / size
    ledger[:_INVERSE_SIZE, runs:] = math.nan
    ledger[CONSTANTS:].flat[: len(constants)] = constants
    return ledger


@inlined
def constant(ledger: Floats, index: int) -> float:
    return float(pick(ledger, CONSTANTS, index))


@inlined
def situation(ledger: Floats) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """along, spread, field and noise, on the present example."""
    b, parallel = load(ledger, TEACHER_FIELD), load(ledger, PARALLEL)
    crosswise = load(ledger, STUDENT_FIELD) - parallel * b
    negative = load(ledger, LABEL) < 0
    field, noise = where(negative, -b, b), where(negative, -crosswise, crosswise)
    return load(ledger, BASE) + parallel, load(ledger, SPREAD), field, noise


@inlined
def geometry(ledger: Floats) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """φ, R, v and |J|, on the present example."""
    along, spread, field, noise = situation(ledger)
    square = along * along + spread
    norm, inverse_square = sqrt(square), 1 / square
    inverse = norm * inverse_square
    return (along * field + noise) * inverse, along * inverse, spread * inverse_square, norm


@inlined
def take_step(ledger: Floats, step: Lanes) -> int:
    """Eq. (2), J ← J + c S with c = σF/√N, for `step` = |J| F/√Q.

    Returns a bit for each lane that is due for a refresh, or not finite.
    """
    _, spread, field, noise = situation(ledger)
    c = step * load(ledger, _INVERSE_SIZE)
    parallel = load(ledger, PARALLEL) + c * field
    spread += c * (noise + noise + c * (load(ledger, INPUT_SQUARE) - field * field))
    store(ledger, PENDING, where(load(ledger, LABEL) < 0, -c, c))
    store(ledger, PARALLEL, parallel)
    store(ledger, SPREAD, spread)
    sound = (spread >= load(ledger, LOW)) & (spread + parallel * parallel <= load(ledger, HIGH))
    return int(~which(sound))
