"""The teacher's part in a step: its field on an input, and the label that it gives."""

import math

from simulation.kernel.learning_step import LABEL, TEACHER_FIELD
from simulation.kernel.memory import Group
from simulation.simd.compiling import inlined
from simulation.simd.lanes import Words, load, store, where
from simulation.simd.random_bits import project, resume, suspend, vote
from simulation.simd.random_reals import uniform
from simulation.simd.special_functions import erfc


@inlined
def enter_teacher_fields(group: Group, inputs: Words, first: int, step: int) -> None:
    """B·S for the input in each lane i, with the teacher of run `first` + i × `step`."""
    if len(group.support):
        store(group.ledger, TEACHER_FIELD, vote(group.support, group.dilution, inputs) * group.unit)
        return
    for lane in range(len(group.votes) if step else inputs.shape[1]):
        teacher = group.whole_weights if group.dilution else group.teachers[first + lane * step]
        group.ledger[TEACHER_FIELD, lane] = project(teacher, inputs, lane, group.signs) * group.unit


@inlined
def enter_labels(group: Group) -> None:
    """Draw the labels by `Teacher.label_probability`, unless the fields' signs decide them."""
    label = b = load(group.ledger, TEACHER_FIELD)
    if group.random_labels:
        if group.noise:
            unflipped = 0.5 * erfc(b * (-math.sqrt(0.5) / group.noise))
        else:
            unflipped = where(b > 0, 1, where(b < 0, 0, 0.5))
        chance, state = uniform(resume(group.chance_streams))
        suspend(group.chance_streams, state)
        label = group.flip + (1 - 2 * group.flip) * unflipped - chance
    store(group.ledger, LABEL, label)
