"""The result of Appendix A, (31) to (33), and the properties of its coefficients."""

import math
from fractions import Fraction
from functools import partial

import sympy

import symbolic
from verification.claim import Evidence, Outcome, Section, Settings, Verdict, claim
from verification.claims.sensitivity import cube, series
from verification.claims.sensitivity.series import EQ_31, EQ_32, SHARES, Formula, eq_31, eq_32
from verification.comparing import grid, proved

holds = partial(claim, section=Section.APPENDIX_A, verdict=Verdict.HOLDS)
theorem = partial(
    holds, evidence=Evidence.PROVED, scope=r"Every odd $m$, and $0 \le n \le (m-1)/2$."
)


@holds(
    id="eq-31",
    title="The sensitivity polynomial",
    position=31,
    statement=f"For every odd $m$, {EQ_31}",
    evidence=Evidence.EXACT,
    implemented_by="symbolic.sensitivity",
    scope=f"""Against a count over all pairs of inputs with independent flips, then against
`symbolic.sensitivity` and `symbolic.sensitivity_coefficients`. For {cube.DILUTIONS}, at more
values of $p$ than the degree, so for all $p$.""",
    rests_on=("app-a-squares", "eq-28-line-3", "eq-29-line-5", "eq-30-line-6"),
    printed=eq_31,
    wrong={
        "powers 2n": partial(eq_31, lowest_power=0),
        "1 − p for 1 − 2p": lambda m, p: eq_31(m, p / 2),
    },
)
def polynomial(formula: Formula, settings: Settings) -> Outcome:
    def from_powers(m: int, p: Fraction) -> object:
        return sum(c * p**j for j, c in enumerate(symbolic.sensitivity_coefficients(m)))

    points = grid(m=cube.dilutions(settings), p=SHARES)
    routes = (cube.noisy_change, symbolic.sensitivity, from_powers)
    return series.equal_to_each(formula, routes, points)


@holds(
    id="eq-32",
    title="The coefficients",
    position=32,
    statement=f"In (31), {EQ_32}",
    evidence=Evidence.EXACT,
    implemented_by="symbolic.coefficient",
    scope=f"""Against the Fourier weight of majority at degree $2n+1$, counted from its truth table,
and against `symbolic.coefficient`. For {cube.DILUTIONS}, and every $n$.""",
    rests_on=("app-a-squares", "eq-30-line-6"),
    printed=eq_32,
    wrong={"the bracket not squared": series.unsquared, "4^m for 4^(m−1)": series.quartered},
)
def coefficient(formula: Formula, settings: Settings) -> Outcome:
    def fourier_weight(m: int, n: int) -> Fraction:
        return math.comb(m, 2 * n + 1) * (2 * cube.moment(m, 2 * n + 1)) ** 2

    points = series.indices(cube.dilutions(settings))
    return series.equal_to_each(formula, (fourier_weight, symbolic.coefficient), points)


@holds(
    id="sensitivity-at-zero",
    title="No flips, no change",
    position=32.2,
    statement=r"$$d^{(m)}(0) = 0.$$",
    evidence=Evidence.EXACT,
    scope=r"Against (1) with no flips, and against `symbolic.sensitivity`, for odd $m \le 101$.",
    rests_on=("eq-1",),
    printed=0,
    wrong={"the constant term of (31)": Fraction(1, 2)},
)
def at_zero(value: Fraction, settings: Settings) -> Outcome:
    routes = (
        lambda m: symbolic.finite_sensitivity(m, 101, 0),
        lambda m: symbolic.sensitivity(m, 0),
    )
    return series.equal_to_each(lambda m: value, routes, grid(m=range(1, 102, 2)))


@theorem(
    id="positivity",
    title="The coefficients are positive",
    position=32.3,
    statement=r"$$a_n^m > 0.$$",
    rests_on=("eq-32",),
    printed=eq_32,
    wrong={"coefficients of alternating sign": series.alternating},
)
def positivity(formula: Formula, settings: Settings) -> Outcome:
    return proved(symbolic.proofs.positivity(formula))


@theorem(
    id="eq-33",
    title="The coefficients sum to one",
    position=33,
    statement=r"""For every odd $m$, $$\sum_{s=0}^{(m-1)/2} a_s^m = 1.$$ The paper reads this off
(31) at $p = 0$. The proof here starts from (32) alone.""",
    scope="Every odd $m$.",
    rests_on=("eq-32",),
    printed=(eq_32, 1),
    wrong={
        "a sum of 1/2": (eq_32, Fraction(1, 2)),
        "the bracket of (32) not squared": (series.unsquared, 1),
    },
)
def normalisation(candidate: tuple[Formula, Fraction], settings: Settings) -> Outcome:
    formula, total = candidate
    return proved(symbolic.proofs.normalisation(formula, sympy.Rational(total)))


def _lost_weight(m: int, first: int = 0) -> sympy.Expr:
    return sum(eq_32(m, s) - eq_32(m + 2, s) for s in range(first, m // 2 + 1))


@holds(
    id="top-coefficient",
    title="The new coefficient is what the others lose",
    position=33.1,
    statement=r"""By (33) at $m$ and at $m+2$,
$$a_{(m+1)/2}^{m+2} = \sum_{s=0}^{(m-1)/2} \left(a_s^m - a_s^{m+2}\right).$$""",
    evidence=Evidence.EXACT,
    scope=r"The sum, from (32), against `symbolic.coefficient`, for odd $m \le 31$.",
    rests_on=("eq-33",),
    printed=_lost_weight,
    wrong={"the sum starting at s = 1": partial(_lost_weight, first=1)},
)
def top_coefficient(formula: Formula, settings: Settings) -> Outcome:
    routes = [lambda m: symbolic.coefficient(m + 2, (m + 1) // 2)]
    return series.equal_to_each(formula, routes, grid(m=range(1, 32, 2)))


@theorem(
    id="coefficient-decrease",
    title="Each coefficient falls with m",
    position=33.25,
    statement=r"""The paper's next inequality uses, without saying so, that
$$a_n^{m+2} < a_n^m.$$""",
    rests_on=("eq-32",),
    printed=eq_32,
    wrong={"coefficients scaled by m": lambda m, n: m * eq_32(m, n)},
)
def decrease(formula: Formula, settings: Settings) -> Outcome:
    return proved(symbolic.proofs.decrease(formula))
