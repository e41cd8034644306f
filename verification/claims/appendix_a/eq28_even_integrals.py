"""Appendix A's integrals with an even power of the sine: b_0 in (28) and b_n in (29)."""

from functools import partial
from math import comb

from sympy import Expr, Rational

from verification.claim import Verdict
from verification.claims.appendix_a.families import (
    B_DEFINITION,
    FIRST,
    LATER,
    MEASURE,
    even_integrand,
)
from verification.routes.waves import Waves, cos


def _cosine_power(m: int, spacing: int = 2) -> Waves:
    """cos^m as a sum of cosines, for odd m."""
    waves: Waves = sum(comb(m, k) * cos(m - spacing * k) for k in range(m // 2 + 1))
    return waves / 2 ** (m - 1)


EQ_28 = FIRST.integrand(
    id="eq-28",
    title="b₀ as a sum of cosines",
    statement=rf"""For odd $m$, $$b_0^m = \frac{{1}}{{2^{{m-1}}}} \sum_{{k=0}}^{{(m-1)/2}}
\binom{{m}}{{k}} {MEASURE} \cos[(m-2k)\hat\eta].$$""",
    rests_on=("app-a-b0",),
    printed=lambda m, n: _cosine_power(m),
    wrong={"frequencies m − k": lambda m, n: _cosine_power(m, spacing=1)},
)


def _half_row(m: int) -> int:
    return sum(comb(m, k) for k in range(m // 2 + 1))


EQ_28_LINE_2 = FIRST.value(
    id="eq-28-line-2",
    title="b₀ as a sum of binomials",
    statement=r"$$b_0^m = \frac{1}{2^m} \sum_{k=0}^{(m-1)/2} \binom{m}{k}.$$",
    rests_on=("eq-28", "eq-26-line-2"),
    printed=lambda m, n: Rational(_half_row(m), 2**m),
    wrong={"2^(m−1) for 2^m": lambda m, n: Rational(_half_row(m), 2 ** (m - 1))},
)

EQ_28_LINE_3 = FIRST.value(
    id="eq-28-line-3",
    title="b₀ is one half",
    statement=r"$$b_0^m = \frac12.$$",
    rests_on=("eq-28-line-2",),
    printed=lambda m, n: Rational(1, 2),
    wrong={"1/2^m": lambda m, n: Rational(1, 2**m)},
)

EQ_29 = LATER.integrand(
    id="eq-29",
    title="The integral bₙ, restated",
    statement=rf"For $n \ge 1$, the integral to be found is {B_DEFINITION}",
    verdict=Verdict.DEFINITION,
    rests_on=("app-a-bn",),
    printed=even_integrand,
    wrong={"the cosine to the power m": partial(even_integrand, lost=0)},
)


def _two_sums_of_cosines(m: int, n: int, sign: int = -1) -> Waves:
    alternating = sum(sign ** (n - j) * comb(2 * n, j) * cos(2 * n - 2 * j) for j in range(n))
    return _cosine_power(m - 2 * n) * (2 * alternating + comb(2 * n, n)) / 4**n


EQ_29_LINE_2 = LATER.integrand(
    id="eq-29-line-2",
    title="bₙ as two sums of cosines",
    statement=rf"""$$b_n^m = {MEASURE} \frac{{1}}{{2^{{m-2n-1}}}} \sum_{{k=0}}^{{(m-1)/2-n}}
\binom{{m-2n}}{{k}} \cos[(m-2(k+n))\hat\eta]$$
$$\times \frac{{1}}{{2^{{2n}}}} \left\{{2 \sum_{{j=0}}^{{n-1}} (-1)^{{n-j}} \binom{{2n}}{{j}}
\cos[(2n-2j)\hat\eta] + \binom{{2n}}{{n}}\right\}}.$$""",
    rests_on=("eq-29",),
    printed=_two_sums_of_cosines,
    wrong={"no alternating sign": partial(_two_sums_of_cosines, sign=1)},
)


def _middle_term(n: int) -> Expr:
    return Rational(comb(2 * n, n), 2 ** (2 * n + 1))


def _two_sums(m: int, n: int, past_the_end: int = 0) -> Expr:
    alternating = sum((-1) ** (n - j) * comb(2 * n, j) for j in range(n + past_the_end))
    return Rational(_half_row(m - 2 * n) * alternating, 2 ** (m - 1)) + _middle_term(n)


EQ_29_LINE_3 = LATER.value(
    id="eq-29-line-3",
    title="bₙ as two sums of binomials",
    statement=r"""$$b_n^m = \frac{1}{2^{m-1}} \sum_{k=0}^{(m-1)/2-n} \binom{m-2n}{k}
\sum_{j=0}^{n-1} (-1)^{n-j} \binom{2n}{j} + \frac{1}{2^{2n+1}} \binom{2n}{n}.$$""",
    rests_on=("eq-29-line-2", "eq-26-line-2"),
    printed=_two_sums,
    wrong={"j running up to n": partial(_two_sums, past_the_end=1)},
)


def _sums_done(m: int, n: int, sign: int = -1) -> Expr:
    first = Rational(1, 2 ** (m - 1)) * Rational(2 ** (m - 2 * n), 2)
    return first * Rational(sign * comb(2 * n, n), 2) + _middle_term(n)


EQ_29_LINE_4 = LATER.value(
    id="eq-29-line-4",
    title="bₙ with the sums done",
    statement=r"""$$b_n^m = \frac{1}{2^{m-1}}\,\frac{2^{m-2n}}{2}
\left[-\frac12 \binom{2n}{n}\right] + \frac{1}{2^{2n+1}} \binom{2n}{n}.$$""",
    rests_on=("eq-29-line-3",),
    printed=_sums_done,
    wrong={"a plus sign in the bracket": partial(_sums_done, sign=1)},
)

EQ_29_LINE_5 = LATER.value(
    id="eq-29-line-5",
    title="bₙ vanishes",
    statement=r"For $n \ge 1$, $$b_n^m = 0.$$",
    rests_on=("eq-29-line-4",),
    printed=lambda m, n: 0,
    wrong={"the middle term left over": lambda m, n: _middle_term(n)},
)
