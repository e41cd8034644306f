"""Appendix A's integrals with an odd power of the sine: c_n in (30)."""

from functools import partial
from math import comb
from typing import Any

from sympy import Expr, I, Rational

from symbolic import proofs
from verification.claim import Evidence, Outcome, Settings, Verdict, claim
from verification.claims.appendix_a.families import C_DEFINITION, MEASURE, ODD, odd_integrand
from verification.comparing import Formula, all_of, proved
from verification.printed.series import bracket
from verification.routes.waves import Waves, cos, sin, step

EQ_30 = ODD.integrand(
    id="eq-30",
    title="The integral cₙ, restated",
    statement=f"The last integral to be found is {C_DEFINITION}",
    verdict=Verdict.DEFINITION,
    rests_on=("app-a-cn",),
    printed=odd_integrand,
    wrong={"the cosine to the power m − (2n − 1)": partial(odd_integrand, extra=2)},
)


def _one_sine(m: int, n: int, sign: int = -1) -> Waves:
    return cos() ** (m - (2 * n + 1)) * (1 + sign * cos() ** 2) ** n * sin()


EQ_30_LINE_2 = ODD.integrand(
    id="eq-30-line-2",
    title="cₙ with a single sine",
    statement=rf"""$$c_n^m = {MEASURE} \cos^{{m-(2n+1)}} \hat\eta
\left[1 - \cos^2 \hat\eta\right]^n \sin \hat\eta.$$""",
    rests_on=("eq-30",),
    printed=_one_sine,
    wrong={"1 + cos²": partial(_one_sine, sign=1)},
)


def _multiplied_out(m: int, n: int, spacing: int = 2) -> Waves:
    return sum(
        (-1) ** ell * comb(n, ell) * cos() ** (m - (2 * n + 1) + spacing * ell) * sin()
        for ell in range(n + 1)
    )


EQ_30_LINE_3 = ODD.integrand(
    id="eq-30-line-3",
    title="cₙ multiplied out",
    statement=rf"""$$c_n^m = {MEASURE} \sum_{{\ell=0}}^n (-1)^\ell \binom{{n}}{{\ell}}
\cos^{{m-(2n+1)+2\ell}} \hat\eta\,\sin \hat\eta.$$""",
    rests_on=("eq-30-line-2",),
    printed=_multiplied_out,
    wrong={"ℓ for 2ℓ in the power": partial(_multiplied_out, spacing=1)},
)


def _integrated(m: int, n: int, middle_share: int = 2, sign: int = 1) -> Expr:
    def braces(power: int) -> Expr:
        steps = (comb(power, k) * step(sign * (1 - (power - k))) for k in range(power // 2))
        return Rational(comb(power, power // 2), middle_share) + sum(steps)

    powers = enumerate(m - 1 + 2 * (ell - n) for ell in range(n + 1))
    return sum((-1) ** ell * comb(n, ell) * -I / 2**power * braces(power) for ell, power in powers)


EQ_30_LINE_4 = ODD.value(
    id="eq-30-line-4",
    title="cₙ integrated",
    statement=r"""With $L$ standing for $m - 1 + 2(\ell - n)$,
$$c_n^m = \sum_{\ell=0}^n (-1)^\ell \binom{n}{\ell} \frac{-i}{2^L} \left\{\frac12 \binom{L}{L/2}
+ \sum_{k=0}^{L/2-1} \binom{L}{k}\,\Theta[1 - (L - k)]\right\}.$$""",
    assumptions=r"""Eq. (27) gives $\Theta[1 - (L - 2k)]$, with $2k$ where the paper has $k$. Both
arguments are negative throughout the sum, so the line is true either way.""",
    rests_on=("eq-30-line-3", "eq-25-line-4", "eq-27-line-2"),
    printed=_integrated,
    wrong={
        "the middle binomial not halved": partial(_integrated, middle_share=1),
        "the argument of Θ negated": partial(_integrated, sign=-1),
    },
)


def _single_sum(m: int, n: int, base: int = 4) -> Expr:
    halves = enumerate(m // 2 + ell - n for ell in range(n + 1))
    terms = (Rational(-1, base) ** ell * comb(n, ell) * comb(2 * j, j) for ell, j in halves)
    return -I / 2 ** (m - 2 * n) * sum(terms)


EQ_30_LINE_5 = ODD.value(
    id="eq-30-line-5",
    title="cₙ as one alternating sum",
    statement=r"""$$c_n^m = -\frac{i}{2^{m-2n}} \sum_{\ell=0}^n \left(-\frac14\right)^\ell
\binom{n}{\ell} \binom{m-1+2(\ell-n)}{(m-1)/2+\ell-n}.$$""",
    assumptions="A stray closing bracket in the last binomial is ignored.",
    rests_on=("eq-30-line-4",),
    printed=_single_sum,
    wrong={"−1/2 for −1/4": partial(_single_sum, base=2)},
)


def _closed_form(m: Any, n: Any) -> Expr:
    return -I / 2**m * bracket(m, n)


@claim(
    id="eq-30-line-6",
    title="cₙ in closed form",
    statement=r"""The alternating sum has a closed form, which the paper gives without a derivation:
$$c_n^m = -\frac{i}{2^m} \binom{2n}{n} \binom{m-1-2n}{(m-1)/2-n} \binom{(m-1)/2}{n}^{-1}.$$""",
    evidence=Evidence.PROVED,
    proof=proofs.closed_form,
    scope="""That it equals the line before is proved for every odd $m$ and every $n$. It is also
compared with the count over the cube, as that line is.""",
    rests_on=("eq-30-line-5",),
    printed=_closed_form,
    wrong={
        "an alternating sign": lambda m, n: (-1) ** n * _closed_form(m, n),
        "2^(m−2n) for 2^m": lambda m, n: 4**n * _closed_form(m, n),
    },
)
def closed_form(formula: Formula, settings: Settings) -> Outcome:
    return all_of(proved(proofs.closed_form, formula), ODD.has_value(formula, settings))
