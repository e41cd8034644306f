"""Sensitivity as a measure of hardness, and the diluted teacher."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np
import sympy

import symbolic
from symbolic import proofs
from verification.claim import Evidence, Outcome, Preset, Settings, Verdict, claim
from verification.comparing import Formula, all_of, close, equal, equal_to_each, grid, proved
from verification.exhibits import Table
from verification.printed import series
from verification.printed.series import EQ_31, EQ_32, eq_31, eq_32
from verification.routes import cube


def _eq_1(m: int, size: int, flips: int, sign: int = -1, averaged: bool = True) -> Fraction:
    label = cube.labels(m, size)
    discrepancy = (1 + sign * np.outer(label, label)) // 2
    total = int(discrepancy[cube.distances(size) == flips].sum())
    return Fraction(total, 2**size * (math.comb(size, flips) if averaged else 1))


@claim(
    id="eq-1",
    title="Distance sensitivity",
    statement=r"""The sensitivity of a Boolean function $f$ at distance $P$ is the share of pairs
of inputs, $P$ entries apart, that it labels differently:
$$d_P^N[f] = 2^{-N} \sum_{\mathbf S} \binom{N}{P}^{-1} \sum_{\mathbf S' \in \Omega_P(\mathbf S)}
\frac{1 - f(\mathbf S) f(\mathbf S')}{2}.$$""",
    verdict=Verdict.DEFINITION,
    evidence=Evidence.EXACT,
    scope=r"""The sum over every pair of inputs against `symbolic.finite_sensitivity`, for diluted
teachers with $m \le N \le 8$ and every $P$.""",
    implemented_by="symbolic.finite_sensitivity",
    printed=_eq_1,
    wrong={
        "a plus sign in the discrepancy": partial(_eq_1, sign=1),
        "no division by the number of neighbours": partial(_eq_1, averaged=False),
    },
)
def distance_sensitivity(formula: Formula, settings: Settings) -> Outcome:
    points = grid(m=(1, 3, 5, 7), size=range(1, 9), flips=range(9))
    allowed = (point for point in points if max(point["m"], point["flips"]) <= point["size"])
    return equal(formula, symbolic.finite_sensitivity, allowed)


@claim(
    id="neighbourhood",
    title="The neighbours of an input",
    statement=r"""The inputs that differ from $\mathbf S$ in $P$ entries form the set
$$\Omega_P(\mathbf S) = \left\{\mathbf S' \in \{\pm1\}^N :
\sum_{j=1}^N \Theta(-S_j S_j') = P\right\}.$$""",
    evidence=Evidence.EXACT,
    scope=r"The sum against the Hamming distance, for every pair of inputs with $N = 4$.",
    printed=lambda first, second: np.heaviside(-first * second, 0.5).sum(),
    wrong={"no minus sign": lambda first, second: np.heaviside(first * second, 0.5).sum()},
)
def neighbourhood(count: Formula, settings: Settings) -> Outcome:
    inputs = cube.inputs(4)
    return equal(
        lambda input, other: count(inputs[input], inputs[other]),
        lambda input, other: cube.distances(4)[input, other],
        grid(input=range(16), other=range(16)),
    )


@claim(
    id="diluted-teacher",
    title="The diluted teacher",
    statement=r"""A diluted teacher gives the label $\operatorname{sgn}(\mathbf B^{(m)} \cdot
\mathbf S)$. Its weights are of order $\sqrt{N/m}$ on a set $I_m$ of $m$ indices, with $m$ odd, and
negligible elsewhere. The calculations take
$$[\mathbf B^{(m)}]_i = \delta(i \in I_m)\,\sqrt{N/m},$$ so the label is the majority of $m$
entries.""",
    verdict=Verdict.DEFINITION,
    evidence=Evidence.EXACT,
    assumptions=r"$I_m$ is a subset of $\{1, \dots, N\}$; the paper writes $\in$ for $\subset$.",
    scope=rf"""The distribution of $|\mathbf B \cdot \mathbf S|/\sqrt N$ over every input, against
`symbolic.levels` and `symbolic.level_weights`, for {cube.DILUTIONS} and $N = m + 2$.""",
    implemented_by="symbolic.levels",
    printed=lambda m, size: sympy.sqrt(sympy.Rational(size, m)),
    wrong={
        "weights N/m": lambda m, size: sympy.Rational(size, m),
        "weights √N": lambda m, size: sympy.sqrt(size),
    },
)
def diluted_teacher(weight: Formula, settings: Settings) -> Outcome:
    def counted(m: int) -> dict[Any, str]:
        size = m + 2
        counts = Counter(np.abs(cube.inputs(size)[:, :m].sum(axis=1)).tolist())
        unit = weight(m, size) / sympy.sqrt(size)
        return {total * unit: str(Fraction(count, 2**size)) for total, count in counts.items()}

    def listed(m: int) -> dict[Any, str]:
        return dict(zip(symbolic.levels(m), map(str, symbolic.level_weights(m)), strict=True))

    return equal(counted, listed, grid(m=cube.dilutions(settings)))


def _finite_size_table(settings: Settings) -> Iterator[Table]:
    def scaled_gap(m: int, size: int) -> float:
        gap = symbolic.finite_sensitivity(m, size, size // 4) - symbolic.sensitivity(m, "1/4")
        return float(size * gap)

    yield Table(
        r"The approach to the limit: $N\,(d_P^N - d^{(m)}(p))$ at $p = 1/4$ settles to a constant.",
        [
            {"$m$": m} | {f"$N = {size}$": scaled_gap(m, size) for size in (52, 1000, 100_000)}
            for m in (3, 5, 9, 51)
        ],
    )


@claim(
    id="sensitivity-formula",
    title="The sensitivity of a diluted teacher",
    statement=rf"""As $N \to \infty$ with $p = P/N$ fixed, (1) for a diluted teacher tends to the
series that Appendix A derives as (31): {EQ_31}""",
    evidence=Evidence.PROVED,
    proof=proofs.sensitivity_series,
    scope=rf"""For every odd $m$, whenever $P/N \to p$. Also against (1) counted over the teacher's
entries at $N = 12 \cdot 10^{{12}}$, for {cube.DILUTIONS} and $p = 0, 1/12, \dots, 1$. The tolerance
$m(m-1)/(2N)$ bounds the difference between drawing $m$ indices with and without replacement.""",
    rests_on=("eq-1", "eq-31"),
    implemented_by="symbolic.sensitivity",
    exhibits=_finite_size_table,
    printed=eq_31,
    wrong={"even powers of 1 − 2p": eq_31._replace(power=lambda n: 2 * n + 2)},
)
def sensitivity_formula(formula: Formula, settings: Settings) -> Outcome:
    size, dilutions = 12 * 10**12, cube.dilutions(settings)
    counted = close(
        lambda m, p: Fraction(formula(m, p)),
        lambda m, p: cube.finite_change(m, size, int(p * size)),
        grid(m=dilutions, p=series.SHARES),
        absolute=math.comb(dilutions[-1], 2) / size,
    )
    return all_of(counted, proved(proofs.sensitivity_series, formula))


LARGEST_DILUTION = Preset(51, 301)


@claim(
    id="coefficient-formula",
    title="The coefficients of the sensitivity",
    statement=f"The coefficients of that series are those of (32): {EQ_32}",
    evidence=Evidence.PROVED,
    proof=proofs.sensitivity_series,
    scope=rf"""From (1), for every odd $m$. Also against `symbolic.coefficient` and
`symbolic.coefficients`, which use a product form and a recurrence, for every $n$ and odd $m$ up to
{LARGEST_DILUTION}.""",
    rests_on=("eq-32",),
    implemented_by="symbolic.coefficient",
    printed=eq_32,
    wrong={"the bracket not squared": series.unsquared, "4^m for 4^(m−1)": series.quartered},
)
def coefficient_formula(formula: Formula, settings: Settings) -> Outcome:
    listed = cache(symbolic.coefficients)
    points = series.indices(range(1, LARGEST_DILUTION[settings] + 1, 2))
    ours = equal_to_each(formula, (symbolic.coefficient, lambda m, n: listed(m)[n]), points)
    return all_of(ours, proved(proofs.sensitivity_series, formula))


@claim(
    id="hardness-order",
    title="Larger m is harder",
    statement=r"""The functions $d^{(m)}$ are concave, and $d^{(m)}(p) < d^{(m+2)}(p)$ for
$0 < p < 1/2$. So sensitivity ranks the diluted teachers as $m$ does: the larger $m$, the harder
the teacher.""",
    evidence=Evidence.PROVED,
    proof=proofs.concave_and_ordered.given(eq_32),
    assumptions=r"""Both statements are read on $0 < p < 1/2$. Beyond $p = 1/2$ the functions are
convex, and their order is reversed.""",
    scope="Every odd $m$.",
    rests_on=("concavity", "ordering"),
    printed=Fraction(1, 2),
    wrong={"the same for all p below 1": Fraction(1)},
)
def hardness_order(end: Fraction, settings: Settings) -> Outcome:
    return proved(proofs.concave_and_ordered.given(eq_32), end)
