"""How long Arb's integrator will take, estimated from the shape of the integrand.

The integrator spends its evaluations on each bump of the density, on each step of Υ that lies
under one, and on error functions. The constants are fitted to processor times on a modest core;
`benchmarks/certified.py` measures how near they come.
"""

import math

from symbolic.teachers import Teacher

_EVALUATIONS_PER_BIT_OF_A_BUMP = 4
_EVALUATIONS_PER_BIT_OF_A_STEP = 1.5
_EVALUATIONS_PER_HALVING = 70
"""Arb closes in on a steep step by bisection, from both sides."""
_EVALUATIONS_PER_SQUARED_BIT = 0.4
"""Arb's erfc is loose on wide complex balls, so it forces ever shorter pieces."""
_SECONDS_PER_EVALUATION, _SECONDS_PER_LEVEL = 20e-6, 0.18e-6
_DOUBLING_PRECISION, _PRECISION_POWER = 650, 1.7
"""An evaluation costs twice as much at this many bits, and grows as this power from there."""


def integration_seconds(
    teacher: Teacher, students: set[Teacher], variance: float, bits: int
) -> float:
    """For an average over `teacher` of the Υ of `students`, to an absolute error of 2^(−bits)."""
    reach = math.sqrt(2 * bits * math.log(2))  # where a standard normal falls below the error
    width = reach * math.sqrt(variance)
    if teacher.spherical:
        bumps, covered = 1.0, reach
    else:
        top = math.sqrt(teacher.squared_norm)
        levels = min(reach, top) * top * (1 + teacher.noisy) / 2 + 0.5
        covered = min(2 * width * levels, min(reach, top) + 2 * width)
        if teacher.in_the_paper and any(student.spherical for student in students):
            covered = min(covered, 2 * width)  # Υ(m = ∞) dies out just above φ = 0
        bumps = max(covered / (2 * width), 1)
    evaluations = _EVALUATIONS_PER_BIT_OF_A_BUMP * bits * bumps
    terms = 0.0
    for student in students - {teacher}:
        if student.spherical:
            continue
        m = student.squared_norm
        # Where the levels overlap, Υ is smooth and only its poles near φ = 0 count.
        steps = min(covered * math.sqrt(m) / 2, m // 2) / (1 + variance * m / 4)
        halvings = math.log2(1 + 1 / (variance * m))
        evaluations += steps * (
            _EVALUATIONS_PER_BIT_OF_A_STEP * bits + _EVALUATIONS_PER_HALVING * halvings
        )
    for law in students | {teacher}:
        terms += min(2 * width * math.sqrt(law.squared_norm), law.squared_norm)
    if teacher.spherical or (width > 1 and any(student.spherical for student in students)):
        evaluations += _EVALUATIONS_PER_SQUARED_BIT * bits**2
    if not teacher.in_the_paper:
        terms += 2 * teacher.squared_norm  # every level is summed
    each = _SECONDS_PER_EVALUATION + _SECONDS_PER_LEVEL * terms
    return evaluations * each * slowdown(bits - math.log2(variance))


def slowdown(precision: float) -> float:
    """How many times as long ball arithmetic takes with this many bits as with a few."""
    return 1 + math.pow(precision / _DOUBLING_PRECISION, _PRECISION_POWER)
