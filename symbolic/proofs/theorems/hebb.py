"""The Hebb rule, F = 1: its whole learning curve, and that it leaves no residual error."""

from functools import cache

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem, mean_value
from symbolic.proofs.kernel.terms import for_all
from symbolic.proofs.language import (
    Formula,
    Term,
    define,
    equals,
    every,
    partial_sums,
    read,
    reals,
    slope,
    sqrt,
    tends,
    together,
    unknown,
)
from symbolic.proofs.tactics import (
    Hint,
    assumed,
    at,
    both,
    hypothesis,
    induct,
    lemma,
    limit,
    reciprocal,
    show,
    unfold,
)
from symbolic.proofs.theorems.motion import rate
from symbolic.proofs.theorems.notation import M, j, k, level, m, series, weight

_alpha, _beta = reals(r"\alpha \beta")
_R, _Q, _y = (unknown(f"{name}(<0>)") for name in "RQy")
_fields = partial_sums("", [k, M], weight(k, m) * level(k, m))
_mean = define(r"\beta_m", [M], _fields(M + 1, M))(M)
"""⟨|b|⟩, by (4)."""


def _motion(beta: Term) -> tuple[Term, Term]:
    """The equations of motion of y = R√Q and of Q. Unlike that of R, they hold at J = 0 too."""
    rates = equals(slope(_y, _alpha), beta), equals(slope(_Q, _alpha), 2 * beta * _y(_alpha) + 1)
    return for_all([_alpha], [_alpha >= 0], rates[0]), for_all([_alpha], [_alpha >= 0], rates[1])


def _from_eq_3() -> Term:
    R, Q = _R(_alpha), _Q(_alpha)
    along = define(r"\left[R\sqrt{Q}\right](<0>)", [_alpha], R * sqrt(Q))
    eq_3 = equals(slope(_R, _alpha), rate(1, _beta, Q, R, R * _beta))
    length = equals(slope(_Q, _alpha), 2 * _beta * R * sqrt(Q) + 1)
    return every([Q > 0, eq_3, length], equals(slope(along, _alpha), _beta))


def _curve(formula: Formula, squared_overlap: Formula) -> Term:
    overlap, c = _y(_alpha) ** 2 / _Q(_alpha), series(formula).a(m, 0)
    from_zero = [equals(_y(0), 0), equals(_Q(0), 0), _alpha > 0]
    return together(
        _from_eq_3(),
        every(
            [M >= 0, *_motion(_mean), *from_zero], equals(overlap, read(squared_overlap, c, _alpha))
        ),
        every([M >= 0, *_motion(_mean), _y(0) ** 2 <= _Q(0)], tends(overlap, _alpha, 1)),
        every([M >= 0, *_motion(_mean)], tends(_y(_alpha) / _alpha, _alpha, _mean)),
        every([M >= 0], _mean > 0),
    )


@proves(_curve)
def hebb_curve(goal: Term, formula: Formula, squared_overlap: Formula) -> Theorem:
    """From J = 0, R² = `squared_overlap(a_0, α)`. From any start R² → 1, with R > 0 in the end."""
    rates = show(
        r"With $F = 1$, (3) is linear in $|b|$ and $\phi$, whose means are $\beta$ and $R\beta$. "
        r"Squaring (2) gives the rate of $Q$. So $y = R\sqrt{Q}$ grows at a constant rate.",
        goal[1],
    )
    mean, solution = _mean_field(), at(_solution(), {_beta: _mean})
    curve = show(r"From $\mathbf J = 0$ that gives $R^2 = y^2/Q$.", goal[2], mean, solution)

    def squared(r: Term) -> Term:
        along = (_y(0) * r + _mean) * (_y(0) * r + _mean)
        return along / (along + (_Q(0) - _y(0) ** 2) * r * r + r)

    positive = show("The mean field is positive.", goal[5], mean)
    learns = show(
        "So from any start $R^2$ tends to 1.",
        goal[3],
        positive,
        limit(squared, [reciprocal(_alpha)], 1, solution, _y(_alpha) ** 2 >= 0),
    )
    sign = show(
        "And $R$, which has the sign of $y$, ends positive.",
        goal[4],
        limit(lambda r: _y(0) * r + _mean, [reciprocal(_alpha)], 1, solution),
    )
    return both(rates, curve, learns, sign, positive)


@cache
def _mean_field() -> Theorem:
    tail = define("s_{<0>}", [k, M], (M + k + 1) * weight(k, m) / sqrt(m))
    partial = induct(
        "The mean of $|b|$ over the teacher's levels telescopes.",
        j,
        every([j >= 0, j <= M], equals(_fields(j, M), tail(0, M) - tail(j, M))),
        step=[hypothesis()],
    )
    return show(
        "The top level cancels what is left of it.",
        every([M >= 0], equals(_mean, tail(0, M))),
        unfold(_fields(M + 1, M)),
        at(partial, {j: M}),
    )


@cache
def _solution() -> Theorem:
    y, Q = _y(_alpha), _Q(_alpha)
    motion = _motion(_beta)

    def constant(body: Term) -> list[Hint]:
        f = define("f(<0>)", [_alpha, _beta], body)
        flat = for_all([_alpha], [_alpha >= 0], equals(slope(f, _alpha, _beta), 0))
        return [lemma(flat, *map(assumed, motion)), mean_value(f)]

    return show(
        r"Neither $y - \beta\alpha$ nor $Q - y^2 - \alpha$ changes, as their derivatives vanish.",
        every(
            [_alpha >= 0, *motion],
            equals(y, _y(0) + _beta * _alpha),
            equals(Q, y**2 + _Q(0) - _y(0) ** 2 + _alpha),
        ),
        *constant(y - _beta * _alpha),
        *constant(Q - y * y - _alpha),
    )
