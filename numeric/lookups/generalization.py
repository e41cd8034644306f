"""How often student and teacher differ at a given overlap."""

import math

import mpmath

from numeric.arithmetic import arithmetic_for_tails, wide_arithmetic
from numeric.lattice.posterior import ROUNDING_BITS, Spherical
from numeric.limits import MAX_POINT_DILUTION
from numeric.precision import Exact, as_mpf, bits_for, size_in_bits
from symbolic.inputs.arguments import Real, significant_digits, unit_interval
from symbolic.outputs.rows import over_lists
from symbolic.teachers import SPHERE, Teacher, TeacherLike, read_unweighted


@over_lists
def error(overlap: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The paper's generalization error e_g = arccos(R)/π.

    >>> mpmath.nstr(error("1/2"), 10)
    '0.3333333333'
    """
    return error_at(1 - unit_interval("overlap", overlap) ** 2, significant_digits(digits))


@over_lists
def disagreement(teacher: TeacherLike, overlap: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The probability Σ w_k H(Rμ_k/√(1−R²)) that student and teacher label an input differently.

    It equals `error` only for the teacher 'inf'. The teacher's noise is left out; a tie
    counts half.

    >>> mpmath.nstr(disagreement(1, "0.9999"), 10)
    '1.506689519e-1088'
    """
    return disagreement_at(
        read_unweighted(teacher, MAX_POINT_DILUTION),
        1 - unit_interval("overlap", overlap) ** 2,
        significant_digits(digits),
    )


@over_lists
def sensitivity_limit(p: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The limit of d^(m)(p) as m → ∞: arccos(1 − 2p)/π.

    >>> mpmath.nstr(sensitivity_limit("3/4"), 10)
    '0.6666666667'
    """
    p = unit_interval("p", p)
    return _angle(p, significant_digits(digits), half_turns=2)


def error_at(variance: Exact, digits: int) -> mpmath.mpf:
    """`error` where 1 − R² = `variance`."""
    return _angle(variance, digits, half_turns=1)


def disagreement_at(teacher: Teacher, variance: Exact, digits: int) -> mpmath.mpf:
    """`disagreement` where 1 − R² = `variance`."""
    if not (m := teacher.dilution) or variance == 1 or (variance == 0 and m % 2):
        return error_at(variance, digits)
    bits, top, teacher = bits_for(digits) + 8, m // 2, teacher.noiseless
    if variance == 0:
        with wide_arithmetic(bits) as ar:
            return as_mpf(teacher.level_weight(ar, 0) / 2, bits_for(digits))
    # Term k is below exp(−2k(k+1)/(v(m+1))) times the first.
    count = min(top, int(math.sqrt((bits + 8) * float(variance) * (m + 1) / 2)) + 1 - m % 2) + 1
    precision = bits + size_in_bits(m / variance) + ROUNDING_BITS
    with arithmetic_for_tails(variance, precision) as ar:
        sphere = Spherical(ar, SPHERE, variance, bits)
        spacing = 2 * sphere.overlap / ar.sqrt(m)
        _, tails = sphere.along_field(-spacing * (count - 1 + m % 2 / 2), spacing, count)
        weight, total = teacher.level_weight(ar, m % 2), 0
        for n, tail in zip(teacher.margins, reversed(tails), strict=False):
            total += weight * tail / 2
            weight = weight * ((m - n) if n else 2 * m) / (m + n + 2)  # a tie has no mirror image
        return as_mpf(total, bits_for(digits))


def _angle(sine_squared: Exact, digits: int, half_turns: int) -> mpmath.mpf:
    """half_turns · arcsin(√sine_squared)/π, in a form that cancels at neither end."""
    bits = bits_for(digits)
    with wide_arithmetic(bits + 8) as ar:
        angle = ar.atan2(ar.sqrt(ar.number(sine_squared)), ar.sqrt(ar.number(1 - sine_squared)))
        return as_mpf(half_turns * angle / ar.pi, bits)
