"""Resonance, eq. (14): when every level of the teacher is also a level of the student.

`ratio(q)` is the candidate for the values of √(m/m_B) at which that happens, q = 0, 1, 2, …
"""

from collections.abc import Callable

import sympy
from sympy import sqrt

from symbolic.estimate import offsets
from symbolic.field_levels import is_resonant
from symbolic.proof import Step
from symbolic.proofs.notation import M, at, ell, j, k, m, n, q, w
from symbolic.proofs.steps import (
    Formula,
    Steps,
    identity,
    nonnegative,
    odd,
    positive,
    proof,
    spot_check,
)

_m_b = sympy.Symbol("m_B", integer=True, nonnegative=True)
_SQUARES = "Positive numbers are equal exactly when their squares are."


@proof(
    r"At $R = 1$, $\Upsilon(\phi|1,m)$ is the distance from $\phi$ to the student's nearest level, "
    "with its sign, unless two levels are equally near: (13), corrected.",
    "A sum of squares with positive weights vanishes exactly when every term does.",
    _SQUARES,
)
def resonance(ratio: Formula) -> Steps:
    """R = 1 solves (10) if and only if m = `ratio(q)`² m_B for some q.

    >>> resonance(lambda q: 2 * q + 1).holds, resonance(lambda q: q + 1).holds
    (True, False)
    """
    yield positive(
        r"By (11), the average at $R = 1$ runs over the teacher's levels $(2k+1)/\sqrt{m_B}$. For "
        r"$m_B = 2M+1$ their weights $w_k = \binom{m_B}{M-k}/4^M$ are positive:",
        w(k),
        {M: k + j},
        so=r"The left side of (10) is 0, so (10) says that $\Upsilon(\phi|1,m) = 0$ at each level.",
    )
    yield odd(
        r"None of them lies at a point $2j/\sqrt{m}$, midway between levels of the student, since",
        (2 * k + 1) ** 2 * m - 4 * j**2 * _m_b,
        {m: 2 * n + 1},
        so="So (10) holds exactly when every level of the teacher is a level of the student.",
    )
    yield from _shared_levels(ratio)
    yield _spot_check(ratio, "`symbolic.is_resonant`", is_resonant)


@proof(
    r"The offset (22) is 0 exactly when the teacher's level is an odd multiple of $1/\sqrt{m}$.",
    _SQUARES,
)
def vanishing_offsets(ratio: Formula) -> Steps:
    """δ*_k of (22) is 0 for every k if and only if m = `ratio(q)`² m_B for some q.

    >>> vanishing_offsets(lambda q: 2 * q + 1).holds
    True
    """
    yield from _shared_levels(ratio)
    yield _spot_check(ratio, "`symbolic.offsets`", lambda *pair: not any(offsets(*pair)))


def _shared_levels(ratio: Formula) -> Steps:
    yield identity(
        r"Necessity. The teacher's lowest level $1/\sqrt{m_B}$ must be some $(2q+1)/\sqrt{m}$. "
        "Their squares differ by",
        (2 * q + 1) ** 2 / m - 1 / _m_b,
        (ratio(q) ** 2 * _m_b - m) / (m * _m_b),
        {m: 2 * n + 1, _m_b: 2 * M + 1},
        so="They are equal only if the numerator on the right is 0.",
    )
    match = {m: ratio(q) ** 2 * _m_b, ell: 2 * q * k + q + k, _m_b: 2 * M + 1, M: k + j}
    yield identity(
        "Sufficiency. For such an $m$, each level of the teacher is an odd multiple of "
        r"$1/\sqrt{m}$:",
        (2 * k + 1) / sqrt(_m_b),
        (2 * ell + 1) / sqrt(m),
        match,
    )
    yield nonnegative(
        "That multiple does not pass the student's top level:", m - (2 * ell + 1), match
    )


def _spot_check(ratio: Formula, name: str, shares_levels: Callable[[int, int], bool]) -> Step:
    squares = {at(ratio, q_) ** 2 for q_ in range(8)}
    return spot_check(
        f"the condition picks the same pairs as {name}.",
        (
            (sympy.Rational(student, teacher) in squares) == shares_levels(teacher, student)
            for teacher in (1, 3, 9)
            for student in range(1, 83, 2)
        ),
    )
