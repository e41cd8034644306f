"""The result of Appendix A, (31) to (33), and what follows from it at once."""

import math
from fractions import Fraction

import sympy

import symbolic
from symbolic import proofs
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import Formula, all_of, equal_to_each, grid, proved
from verification.printed import series
from verification.printed.series import EQ_31, EQ_32, SHARES, eq_31, eq_32
from verification.routes import cube


@claim(
    id="eq-31",
    title="The sensitivity polynomial",
    statement=f"For every odd $m$, {EQ_31}",
    evidence=Evidence.PROVED,
    proof=proofs.sensitivity_series,
    scope=rf"""From (1), for every odd $m$ and whenever $P/N \to p$. Also against a count over all
pairs of inputs with independent flips, and against `symbolic.sensitivity` and its polynomial, for
{cube.DILUTIONS}.""",
    rests_on=("app-a-squares", "eq-28-line-3", "eq-29-line-5", "eq-30-line-6"),
    implemented_by="symbolic.sensitivity",
    printed=eq_31,
    wrong={
        "powers 2n": eq_31._replace(power=lambda n: 2 * n),
        "1 − p for 1 − 2p": eq_31._replace(base=lambda p: 1 - p),
    },
)
def polynomial(formula: Formula, settings: Settings) -> Outcome:
    def from_powers(m: int, p: Fraction) -> object:
        return sum(c * p**j for j, c in enumerate(symbolic.sensitivity_coefficients(m)))

    def from_polynomial(m: int, p: Fraction) -> object:
        return symbolic.sensitivity_polynomial(m).eval(sympy.Rational(p))

    points = grid(m=cube.dilutions(settings), p=SHARES)
    routes = (cube.noisy_change, symbolic.sensitivity, from_powers, from_polynomial)
    return all_of(
        equal_to_each(formula, routes, points), proved(proofs.sensitivity_series, formula)
    )


@claim(
    id="eq-32",
    title="The coefficients",
    statement=f"In (31), {EQ_32}",
    evidence=Evidence.PROVED,
    proof=proofs.sensitivity_series,
    scope=f"""From (1), together with (31), for every odd $m$. Also against the Fourier weight of
majority at degree $2n+1$, counted from its truth table, and against `symbolic.coefficient`, for
{cube.DILUTIONS}.""",
    rests_on=("app-a-squares", "eq-30-line-6"),
    implemented_by="symbolic.coefficient",
    printed=eq_32,
    wrong={"the bracket not squared": series.unsquared, "4^m for 4^(m−1)": series.quartered},
)
def coefficient(formula: Formula, settings: Settings) -> Outcome:
    def fourier_weight(m: int, n: int) -> Fraction:
        return math.comb(m, 2 * n + 1) * (2 * cube.moment(m, 2 * n + 1)) ** 2

    points = series.indices(cube.dilutions(settings))
    return all_of(
        equal_to_each(formula, (fourier_weight, symbolic.coefficient), points),
        proved(proofs.sensitivity_series, formula),
    )


@claim(
    id="concavity",
    title="The sensitivity is concave",
    statement=r"""$d^{(m)}(p)$ is concave on $0 \le p \le 1/2$, as a sum of one affine term and
concave ones.""",
    evidence=Evidence.PROVED,
    proof=proofs.concavity,
    scope="Every odd $m$.",
    rests_on=("eq-31", "positivity"),
    printed=(eq_32, Fraction(1, 2)),
    wrong={
        "concave up to p = 1": (eq_32, Fraction(1)),
        "coefficients of alternating sign": (series.alternating, Fraction(1, 2)),
    },
)
def concavity(candidate: tuple[Formula, Fraction], settings: Settings) -> Outcome:
    return proved(proofs.concavity, candidate)


@claim(
    id="sensitivity-at-zero",
    title="No flips, no change",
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
    return equal_to_each(lambda m: value, routes, grid(m=range(1, 102, 2)))


@claim(
    id="positivity",
    title="The coefficients are positive",
    statement=r"$$a_n^m > 0.$$",
    evidence=Evidence.PROVED,
    proof=proofs.positivity,
    scope=r"Every odd $m$, and $0 \le n \le (m-1)/2$.",
    rests_on=("eq-32",),
    printed=eq_32,
    wrong={"coefficients of alternating sign": series.alternating},
)
def positivity(formula: Formula, settings: Settings) -> Outcome:
    return proved(proofs.positivity, formula)


@claim(
    id="eq-33",
    title="The coefficients sum to one",
    statement=r"""For every odd $m$, $$\sum_{s=0}^{(m-1)/2} a_s^m = 1.$$ The paper reads this off
(31) at $p = 0$. The proof here starts from (32) alone.""",
    evidence=Evidence.PROVED,
    proof=proofs.normalisation,
    scope="Every odd $m$.",
    rests_on=("eq-32",),
    printed=(eq_32, 1),
    wrong={
        "a sum of 1/2": (eq_32, Fraction(1, 2)),
        "the bracket of (32) not squared": (series.unsquared, 1),
    },
)
def normalisation(candidate: tuple[Formula, Fraction], settings: Settings) -> Outcome:
    return proved(proofs.normalisation, candidate)
