"""A Gaussian background: the n inputs that the teacher ignores, at a cost that is free of n.

If they are standard normal, the student's weights on them matter only through their length w.
Their field is w z, with z the input's part along them, and a step c S changes the length by

    w² ← (w + c z)² + c² χ²,    where χ² has n − 1 degrees of freedom.

For the sphere every input is normal, so the teacher may be turned to lie along the first.
"""

from simulation.kernel.learning_step import (
    BACKGROUND,
    BACKGROUND_ACROSS,
    BACKGROUND_ALONG,
    INPUT_SQUARE,
    PARALLEL,
    PENDING,
    STUDENT_FIELD,
    TEACHER_FIELD,
)
from simulation.kernel.memory import Group
from simulation.simd.compiling import inlined
from simulation.simd.lanes import Words, load, sqrt, store
from simulation.simd.random_bits import resume, suspend
from simulation.simd.random_reals import chi_squared, normal


@inlined
def draw_background(group: Group, streams: Words) -> None:
    """Enter z and χ² in the ledger, and for the sphere the teacher's field."""
    z, state = normal(resume(streams))
    across, state = chi_squared(state, group.background - 1.0)
    store(group.ledger, BACKGROUND_ALONG, z)
    store(group.ledger, BACKGROUND_ACROSS, across)
    if not group.dilution:
        b, state = normal(state)
        store(group.ledger, TEACHER_FIELD, b)
    suspend(streams, state)


@inlined
def add_background(group: Group) -> None:
    """Complete the student's field and |S|² on the present example."""
    draw_background(group, group.chance_streams)
    ledger = group.ledger
    z, b = load(ledger, BACKGROUND_ALONG), load(ledger, TEACHER_FIELD)
    square = z * z + load(ledger, BACKGROUND_ACROSS)
    if group.dilution:
        field, square = load(ledger, STUDENT_FIELD), square + group.dilution
    else:
        field, square = load(ledger, PARALLEL) * b, square + b * b
    store(ledger, STUDENT_FIELD, field + load(ledger, BACKGROUND) * z)
    store(ledger, INPUT_SQUARE, square)


@inlined
def step_background(group: Group) -> None:
    """Give the background its share of the step just taken."""
    ledger = group.ledger
    c = load(ledger, PENDING)
    along = load(ledger, BACKGROUND) + c * load(ledger, BACKGROUND_ALONG)
    store(ledger, BACKGROUND, sqrt(along * along + c * c * load(ledger, BACKGROUND_ACROSS)))
