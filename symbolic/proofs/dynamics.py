"""Two facts about the equation of motion (3): its form (9), and its solution for the Hebb rule."""

import sympy
from sympy import Derivative, sqrt

from symbolic.estimate import estimated_integral, offsets
from symbolic.field_levels import level_weights, levels
from symbolic.fourier_weights import coefficient
from symbolic.proofs.notation import ODD, SPOT_DILUTIONS, M, at, j, k, m, u, w
from symbolic.proofs.series import TELESCOPING
from symbolic.proofs.steps import (
    Formula,
    Steps,
    identity,
    named,
    proof,
    rational,
    spot_check,
    tends_to,
    tex,
)


@proof(r"An average is linear; each one here is finite, as $\Upsilon$ grows at most linearly.")
def completed_square(integrand: Formula) -> Steps:
    """(8) is the average of `integrand(Υ_m, Υ_mB)`, as (9) says.

    >>> completed_square(lambda student, teacher: teacher**2 - (teacher - student) ** 2).holds
    True
    """
    student, teacher = sympy.symbols("Upsilon_m Upsilon_B", real=True)
    yield identity(
        r"Write $\Upsilon_m$ and $\Upsilon_B$ for the student's and the teacher's $\Upsilon$. "
        r"The quantities averaged in (8) and (9) agree at every $\phi$:",
        2 * student * teacher - student**2,
        integrand(student, teacher),
    )

    def averages_agree(m_b: int, m1: int, m2: int) -> bool:
        values = map(integrand, offsets(m_b, m1), offsets(m_b, m2), strict=True)
        mean = _mean(m_b, list(values))
        eq_8 = 2 * estimated_integral(m_b, m1, m2, 1) - estimated_integral(m_b, m1, m1, 1)
        return bool(sympy.expand(mean - eq_8) == 0)

    yield spot_check(
        r"with two students' `symbolic.offsets` in the place of $\Upsilon$, the average is (8) as "
        "formed from `symbolic.estimated_integral`.",
        (averages_agree(*dilutions) for dilutions in [(1, 3, 5), (3, 11, 3), (5, 7, 13)]),
    )


@proof(
    r"The equation of motion (3), its companion $dQ/d\alpha = \langle 2F\sqrt{Q}\phi + F^2\rangle$ "
    r"from squaring (2), and $\langle\phi\rangle = R\langle|b|\rangle$ from (4).",
    TELESCOPING,
    "A function is fixed by its derivative and its starting value.",
)
def hebb_curve(squared_overlap: Formula) -> Steps:
    """With F = 1 and J = 0 at the start, R² = `squared_overlap(c, α)`, where c = a_0^(m_B).

    From any start, R tends to 1.

    >>> hebb_curve(lambda c, alpha: c * alpha / (1 + c * alpha)).holds
    True
    """
    alpha, beta, Q, Q_0 = sympy.symbols("alpha beta Q Q_0", positive=True)
    R, y_0 = sympy.symbols("R y_0", real=True)

    yield from _mean_field()
    overlap_rate = beta * (1 - R**2) / sqrt(Q) - R / (2 * Q)
    length_rate = 2 * beta * R * sqrt(Q) + 1
    yield identity(
        rf"With $F = 1$ the rates are $R' = {tex(overlap_rate)}$ and $Q' = {tex(length_rate)}$. "
        r"So $y = R\sqrt{Q}$ grows at the constant rate",
        sqrt(Q) * overlap_rate + R * length_rate / (2 * sqrt(Q)),
        beta,
    )
    y = y_0 + beta * alpha
    length = Q_0 + alpha + 2 * beta * y_0 * alpha + beta**2 * alpha**2
    yield identity(
        rf"Hence $y = {tex(y)}$, and $Q' = 2\beta y + 1$ integrates to a quadratic:",
        Derivative(length, alpha),
        2 * beta * y + 1,
    )
    yield tends_to(
        "From any start $y$ ends positive, and $R^2 = y^2/Q$ has the limit",
        y**2 / length,
        alpha,
        1,
        so=r"So $R \to 1$: there is no residual error.",
    )
    yield identity(
        "From $J = 0$ the whole curve is",
        y**2 / length,
        squared_overlap(beta**2, alpha),
        {y_0: 0, Q_0: 0},
    )

    def curves_agree(m_b: int, time: int) -> bool:
        start = {beta: _mean(m_b, levels(m_b)), alpha: time, y_0: 0, Q_0: 0}
        curve = at(squared_overlap, rational(coefficient(m_b, 0)), time)
        return bool((y**2 / length).subs(start) == curve)

    yield spot_check(
        r"$y^2/Q$, with $\beta$ summed over `symbolic.levels`, is the curve with "
        r"$\beta^2 = a_0^m$ from `symbolic.coefficient`.",
        (curves_agree(m_b, time) for m_b in SPOT_DILUTIONS for time in (1, 100)),
    )


def _mean_field() -> Steps:
    tail = named("s_{{{0}}}", lambda k: (M + k + 1) * w(k))
    yield identity(
        r"First find $\beta = \langle|b|\rangle = \sum_k w_k (2k+1)/\sqrt{m}$ for a teacher of "
        r"dilution $m = 2M+1$, where $w_k = \binom{m}{M-k}/4^M$. Write $s_k = (M+k+1) w_k$. Below "
        "the top level,",
        (2 * k + 1) * w(k),
        tail(k) - tail(k + 1),
        {M: k + j + 1},
    )
    yield identity("At the top level,", (2 * M + 1) * w(M), tail(M), so="So the sum telescopes.")
    yield identity(
        r"With $u_M = \binom{2M}{M}/4^M$ it leaves $\beta^2$ equal to",
        tail(0) ** 2 / m,
        m * u(M) ** 2,
        ODD,
        so="This is $a_0^m$ of (32).",
    )


def _mean(teacher: int, values: list[sympy.Expr]) -> sympy.Expr:
    terms = zip(level_weights(teacher), values, strict=True)
    return sum(rational(weight) * value for weight, value in terms)
