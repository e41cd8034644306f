"""The last line of (30): an alternating sum of binomials has a closed form."""

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import (
    Formula,
    Term,
    binomial,
    define,
    equals,
    every,
    number,
    partial_sums,
    read,
    reals,
)
from symbolic.proofs.tactics import at, hypothesis, induct, show, unfold
from symbolic.proofs.theorems.notation import IN_RANGE, M, ell, j, k, m, n, u

(_i,) = reals("i")
"""The kernel has no complex numbers. Both sides are i times a real number, so any i will do."""

_s = partial_sums(
    "s_{<0>}(<1>, <2>)",
    [ell, n, k],
    (-number(1) / 4) ** ell * binomial(n, ell) * binomial(2 * (k + ell), k + ell),
)


def _equals_line_5(candidate: Formula) -> Term:
    line_5 = -_i / 2 ** (m - 2 * n) * _s(n + 1, n, M - n)
    return every(IN_RANGE, equals(line_5, read(candidate, m, n, imaginary=_i)))


@proves(_equals_line_5)
def closed_form(goal: Term, candidate: Formula) -> Theorem:
    pascal = induct(
        "By Pascal's rule the sum obeys a recurrence, term by term.",
        j,
        every(
            [j >= 0, j <= n, k >= 0],
            equals(_s(j + 1, n + 1, k), _s(j + 1, n, k) - _s(j, n, k + 1) / 4),
        ),
        step=[hypothesis()],
    )
    value = define("T(<0>, <1>)", [n, k], 4**k * u(n) * u(k) / binomial(n + k, n))
    closed = induct(
        "The closed form obeys the same recurrence, and they agree at $n = 0$.",
        n,
        every([n >= 0, k >= 0], equals(_s(n + 1, n, k), value(n, k))),
        step=[
            hypothesis(),
            hypothesis({k: k + 1}),
            at(pascal, {j: n}),
            unfold(_s(n + 1, n, k + 1)),
        ],
    )
    return show("Put $k = M - n$. The factor $i$ may be any number.", goal, at(closed, {k: M - n}))
