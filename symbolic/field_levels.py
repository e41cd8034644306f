"""The values that a diluted teacher's field |b| takes, and their probabilities."""

from itertools import accumulate
from operator import mul

from gmpy2 import comb, mpq
lazy import sympy

from symbolic.inputs.arguments import Real, dilution, whole
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.outputs.rows import over_lists
from symbolic.teachers import Teacher


def levels(m: Real) -> list[sympy.Expr]:
    """The levels μ_k = (2k+1)/√m of (4), for k = 0 … (m−1)/2.

    >>> levels(3)
    [sqrt(3)/3, sqrt(3)]
    """
    m = dilution("m", m, MAX_LISTED_DILUTION)
    lowest = 1 / sympy.sqrt(m)
    return [odd * lowest for odd in range(1, m + 1, 2)]


@over_lists
def level_weight(m: Real, k: Real) -> mpq:
    """The probability w_k = C(m, (m−1)/2 − k) / 2^(m−1) that |b| = μ_k, as in (4).

    >>> print(level_weight(5, 1))
    5/16
    """
    m = dilution("m", m, MAX_DILUTION)
    k = whole("k", k, 0, m // 2)
    return mpq(comb(m, m // 2 - k), 1 << (m - 1))


def level_weights(m: Real) -> list[mpq]:
    """Every w_k of (4), for k = 0 … (m−1)/2. They sum to 1.

    >>> print(*level_weights(5))
    5/8 5/16 1/16
    """
    m = dilution("m", m, MAX_LISTED_DILUTION)
    half = m // 2
    ratios = (mpq(half - k, half + k + 2) for k in range(half))
    return list(accumulate(ratios, mul, initial=level_weight(m, 0)))


@over_lists
def is_resonant(teacher: Real, student: Real) -> bool:
    """Whether m = (2q+1)² m_B, eq. (14): then every level of the teacher is one of the student's.

    >>> is_resonant(3, 27), is_resonant(3, 9)
    (True, False)
    """
    given = dilution("teacher", teacher, MAX_DILUTION), dilution("student", student, MAX_DILUTION)
    return Teacher.shares_levels_with(*map(Teacher, given))
