"""Appendix C around (43) and (44): which cell of (38) is the largest, and where the others lie."""

import math
from functools import cache, partial
from itertools import product
from typing import Any

import sympy

import symbolic
from symbolic import proofs
from verification.claim import Correction, ErrorSize, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, classified, close, equal, grid, proved
from verification.printed import sawtooth
from verification.printed.mixture import WEIGHTS
from verification.routes import cells

NEAREST = r"\operatorname{round}\left(\sqrt{\frac{m_j}{m_B}}\,\frac{2k+1}{2}-\frac12\right)"
CAP_MATTERS = r"""It matters only when $m_B \ge m + 4$, so the paper's simulations
($m_B = 1$) are untouched. See `eq-22`."""


def _levels(largest: int) -> list[dict[str, int]]:
    dilutions = range(1, largest + 1, 2)
    return [
        {"teacher": t, "m": m, "k": k}
        for t, m in product(dilutions, repeat=2)
        for k in range(t // 2 + 1)
    ]


@cache
def _largest_cell(teacher: int, m: int, k: int) -> int:
    sigma = sawtooth.covariance(m, m, overlap=(1 + 0.05 / m) ** -0.5)
    return max(
        range(m // 2 + 1),
        key=lambda level: cells.cell(sawtooth.centre(teacher, m, m, (level, level), k), sigma),
    )


def _size_of_the_missing_cap() -> ErrorSize:
    overlaps = (symbolic.estimated_overlap(7, 1, capped=capped) for capped in (False, True))
    printed, true = (math.acos(overlap) / math.pi for overlap in overlaps)
    return ErrorSize("At $m_B = 7$ and $m = 1$, the residual error by (23)", printed, true)


@claim(
    id="eq-43",
    title="The level of the largest term",
    statement=rf"""The largest term of (38) has the levels
$$\ell^\star_{{m_j,k}} = {NEAREST}.$$""",
    scope=r"""Against the largest of the terms with $\ell_1 = \ell_2$, each by quadrature, for
$m_1 = m_2 \le 11$, $m_B \le 11$ and every $k$, where the parameter of (16) is 0.05.""",
    rests_on=("eq-38",),
    error_size=_size_of_the_missing_cap,
    correction=Correction(
        Verdict.FALSE,
        rf"""The student has no level above $(m_j-1)/2$, so
$$\ell^\star_{{m_j,k}} = \min\left\{{\frac{{m_j-1}}{{2}},\;{NEAREST}\right\}}.$$""",
        partial(sawtooth.nearest_level, capped=True),
    ),
    consequence=CAP_MATTERS,
    printed=sawtooth.nearest_level,
    wrong={
        "rounding down": lambda teacher, m, k: min(
            m // 2, math.floor(math.sqrt(m / teacher) * (2 * k + 1) / 2 - 1 / 2)
        )
    },
)
def largest_term(level: Formula, settings: Settings) -> Outcome:
    return equal(level, _largest_cell, _levels(11), of="ℓ*", by="a search of the terms of (38)")


def _scaled_offset(teacher: int, m: int, k: int, one: int = 1) -> Any:
    level = sawtooth.nearest_level(teacher, m, k)
    return 2 * level + one - sympy.sqrt(sympy.Rational(m, teacher)) * (2 * k + 1)


@claim(
    id="eq-44",
    title="The centre of the largest term",
    statement=r"""The components of $\mathbf t^\star_k$ are
$$\sqrt{m_j}\,\delta^\star_{m_j,k} = 2\ell^\star_{m_j,k} + 1
- \sqrt{\frac{m_j}{m_B}}\,(2k+1).$$""",
    evidence=Evidence.EXACT,
    assumptions=r"$\ell^\star$ and $\delta^\star$ are both as printed, without the cap of `eq-43`.",
    scope=r"Against `symbolic.offsets`, for $m_j, m_B \le 11$ and every $k$.",
    rests_on=("eq-39",),
    printed=_scaled_offset,
    wrong={"2ℓ* − 1": partial(_scaled_offset, one=-1)},
)
def scaled_centre(formula: Formula, settings: Settings) -> Outcome:
    return equal(
        formula,
        lambda teacher, m, k: sympy.expand(sympy.sqrt(m) * symbolic.offsets(teacher, m)[k]),
        _levels(11),
    )


@claim(
    id="app-c-no-ties",
    title="The rounding in (43) is never a tie",
    statement=r"""Because $m_j$ is odd, the argument in (43) is never a half-integer, and so
$\sqrt{m_j}\,\delta^\star_{m_j,k}$ lies strictly between $-1$ and 1.""",
    evidence=Evidence.PROVED,
    proof=proofs.no_ties,
    assumptions=r"$\delta^\star$ is as printed, without the cap of `eq-43`.",
    scope="By parity, for all dilutions.",
    rests_on=("eq-44",),
    printed=lambda j: 2 * j + 1,
    wrong={"the same for even m": lambda j: 2 * j + 2},
)
def no_ties(dilution: Formula, settings: Settings) -> Outcome:
    return proved(proofs.no_ties, dilution)


def _both_nonzero(n1: int, n2: int) -> bool:
    return n1 != 0 and n2 != 0


def _not_both_zero(n1: int, n2: int) -> bool:
    return n1 != 0 or n2 != 0


def _steps(keep: Formula, teacher: int, m1: int, m2: int, k: int) -> list[tuple[int, int]]:
    """The vectors n, as far as the printed range reaches, that `keep` lets through."""
    stars = [sawtooth.nearest_level(teacher, m, k) for m in (m1, m2)]
    ranges = [range(-star, m // 2 - star + 1) for star, m in zip(stars, (m1, m2), strict=True)]
    return [(n1, n2) for n1, n2 in product(*ranges) if keep(n1, n2)]


LOW_TEACHER = r"$m_B \le m_j + 2$, so that (43) needs no cap."
ALL_NEIGHBOURS = r"""$\mathbf n$ runs over all pairs with
$-\ell^\star_{m_j,k} \le n_j \le (m_j-1)/2 - \ell^\star_{m_j,k}$ except $(0, 0)$."""


def _size_of_the_missing_cells() -> ErrorSize:
    printed, true = (len(_steps(keep, 1, 3, 3, 0)) for keep in (_both_nonzero, _not_both_zero))
    return ErrorSize("At $m_B = 1$ and $m_1 = m_2 = 3$, the number of other cells", printed, true)


@claim(
    id="app-c-neighbours",
    title="The range of the other cells",
    statement=r"""Every other centre is $\mathbf t^\star_k + 2\mathbf n$, where each $n_j$ takes
the values $-\ell^\star_{m_j,k}, \dots, -1, 1, \dots, (m_j-1)/2 - \ell^\star_{m_j,k}$.""",
    evidence=Evidence.EXACT,
    assumptions=LOW_TEACHER,
    scope=r"The steps to the other terms of (38), for $m_B \le 3$ and $m_j \le 11$.",
    rests_on=("eq-38", "eq-44"),
    error_size=_size_of_the_missing_cells,
    correction=Correction(
        Verdict.MISPRINT, "One of the two components may be zero: " + ALL_NEIGHBOURS, _not_both_zero
    ),
    consequence=r"""The cells left out, $(0, \pm1)$ and $(\pm1, 0)$, are the nearest neighbours, and
they set the size of the remainder (`app-c-error-order`). Equation (21) drops them all anyway.""",
    harmless=True,
    printed=_both_nonzero,
    wrong={"the largest term counted twice": lambda n1, n2: True},
)
def neighbours(keep: Formula, settings: Settings) -> Outcome:
    def others(teacher: int, m1: int, m2: int, k: int) -> list[tuple[int, int]]:
        terms = product(range(m1 // 2 + 1), range(m2 // 2 + 1))
        centres = [sawtooth.centre(teacher, m1, m2, levels, k) for levels in terms]
        x, y = min(centres, key=lambda t: math.hypot(*t))
        return [(round((a - x) / 2), round((b - y) / 2)) for a, b in centres if (a, b) != (x, y)]

    dilutions = range(3, 12, 2)
    points = grid(teacher=[1], m1=dilutions, m2=dilutions, k=[0]) + grid(
        teacher=[3], m1=dilutions, m2=dilutions, k=(0, 1)
    )
    return equal(
        partial(_steps, keep), others, points, of="the vectors n", by="a list of the terms of (38)"
    )


@claim(
    id="app-c-split",
    title="The largest cell split off",
    statement=rf"""With that range of $\mathbf n$,
$$\mathcal I_{{m_1,m_2}} = \sum_k w_k\,\frac{{R^2}}{{\sqrt{{m_1m_2}}}}\int_{{(-1,1)^2}}d\mathbf t\;
t_1t_2$$
$$\times\left[\mathcal N(\mathbf t|\mathbf t^\star_k;\mathbf\Sigma)
+ \sum_{{\mathbf n}}\mathcal N(\mathbf t|\mathbf t^\star_k+2\mathbf n;\mathbf\Sigma)\right].$$
{WEIGHTS}""",
    assumptions=LOW_TEACHER,
    scope=r"""Against the smoothed integral by quadrature over $\phi$, at eight triples of dilutions
and $R = 0.95$, to a relative $10^{-9}$.""",
    rests_on=("app-c-neighbours",),
    cause="app-c-neighbours",
    correction=Correction(Verdict.MISPRINT, "It holds when " + ALL_NEIGHBOURS, _not_both_zero),
    consequence="None for (21), which keeps the first term only.",
    harmless=True,
    printed=_both_nonzero,
    wrong={"no other cells": lambda n1, n2: False},
)
def split(keep: Formula, settings: Settings) -> Outcome:
    def total(teacher: int, m1: int, m2: int, overlap: float) -> float:
        sigma, weighted = sawtooth.covariance(m1, m2, overlap), 0.0
        for k, weight in enumerate(symbolic.level_weights(teacher)):
            x, y = (float(_scaled_offset(teacher, m, k)) for m in (m1, m2))
            for n1, n2 in [(0, 0), *_steps(keep, teacher, m1, m2, k)]:
                weighted += float(weight) * cells.cell((x + 2 * n1, y + 2 * n2), sigma)
        return overlap**2 / math.sqrt(m1 * m2) * weighted

    points = grid(teacher=(1, 3), m1=(3, 5), m2=(3, 7), overlap=[0.95])
    return close(
        total, cells.smoothed_integral, points, relative=1e-9, of="the integral", by="quadrature"
    )


@cache
def _centres(teacher: int, m: int) -> list[float]:
    """|t*| for each k, with t* the centre of the term of (38) that is nearest to the origin."""
    return [
        min(
            abs(sawtooth.centre(teacher, m, m, (level, level), k)[0]) for level in range(m // 2 + 1)
        )
        for k in range(teacher // 2 + 1)
    ]


@claim(
    id="app-c-inside",
    title="The largest term is centred inside the square",
    statement=r"""The centres $\mathbf t^\star_k$ of the largest terms always lie strictly inside
the square $(-1,1)^2$.""",
    assumptions=r"""The point that (43) and (44) give as printed is always inside (`app-c-no-ties`).
What fails is that it need not belong to any term of (38).""",
    scope=r"A search over the terms of (38), for $m_1 = m_2$ and $m_B$ up to 25.",
    rests_on=("eq-43", "app-c-no-ties"),
    cause="eq-43",
    correction=Correction(
        Verdict.FALSE,
        r"""They all do exactly when $m_B \le m_j + 2$. Otherwise the teacher's top level
$\sqrt{m_B}$ lies beyond the end of the sawtooth, at $(m_j+1)/\sqrt{m_j}$.""",
        lambda teacher, m: teacher <= m + 2,
    ),
    consequence=CAP_MATTERS,
    printed=lambda teacher, m: True,
    wrong={"only for a teacher no harder than m": lambda teacher, m: teacher <= m},
)
def inside(condition: Formula, settings: Settings) -> Outcome:
    dilutions = range(1, 26, 2)
    return classified(
        condition,
        lambda teacher, m: max(_centres(teacher, m)) < 1,
        grid(teacher=dilutions, m=dilutions),
        yes="every centre is inside",
        no="a centre is outside",
        by="a search of the terms of (38)",
    )


@cache
def _distances_to_the_edge() -> list[tuple[int, int, int, Any]]:
    return [
        (teacher, m, k, 1 - abs(sympy.expand(sympy.sqrt(m) * offset)))
        for teacher, m in product((1, 3), range(1, 38, 2))
        for k, offset in enumerate(symbolic.offsets(teacher, m))
    ]


def _size_of_the_distance() -> ErrorSize:
    true = 1 - abs(float(_scaled_offset(1, 3, 0)))
    return ErrorSize(r"At $m_B = 1$ and $m = 3$, the best bound on $\epsilon$", 0.5, true)


@claim(
    id="app-c-epsilon",
    title="The distance from the centre to the edge",
    statement=r"""The distance from $\mathbf t^\star_k$ to the edge of the square is
$$\epsilon \sim 1 - |\sqrt{m_j}\,\delta^\star_{m_j,k}| > \frac12.$$""",
    evidence=Evidence.EXACT,
    scope=r"With `symbolic.offsets`, for $m_B = 1, 3$ and $m \le 37$, and every $k$.",
    rests_on=("eq-44",),
    error_size=_size_of_the_distance,
    correction=Correction(
        Verdict.FALSE,
        r"""It is positive but can be as small as one likes: about $1/(4n)$ for $m_B = 1$
and $m = 4n^2 \pm 1$. A true bound, close to sharp there, is
$$\epsilon > \frac{1}{2(2k+1)\sqrt{m_jm_B} + m_B}.$$""",
        lambda teacher, m, k: 1 / (2 * (2 * k + 1) * sympy.sqrt(m * teacher) + teacher),
    ),
    consequence=r"""The terms that Appendix C drops are small only if $m(1-R^2) \ll \epsilon^2$,
which asks far more than (16). At the $R^\star$ of (23) with $m_B = 1$ it means
$1 - \epsilon \ll \epsilon$, so it holds only next to a resonance.""",
    printed=lambda teacher, m, k: sympy.S.Half,
    wrong={"ε > 1/4": lambda teacher, m, k: sympy.Rational(1, 4)},
)
def epsilon(bound: Formula, settings: Settings) -> Outcome:
    for teacher, m, k, distance in (distances := _distances_to_the_edge()):
        if not distance > bound(teacher, m, k):
            return Outcome(
                False,
                f"At m_B = {teacher}, m = {m}, k = {k} the distance is ε = {distance:.3f}, which "
                f"is not above {bound(teacher, m, k)}.",
            )
    least = min(float(distance) for *_, distance in distances)
    return Outcome(
        True, f"The bound holds at all {len(distances)} levels; the least ε is {least:.3f}."
    )
