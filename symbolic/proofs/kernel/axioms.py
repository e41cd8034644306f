"""The classical results that proofs may use without proving them."""

from symbolic.proofs.kernel.terms import Term, apply, for_all, tends

_n, _J, _M = (Term("whole", name) for name in "nJM")
_x, _pi = Term("real", "x"), Term("pi")

u = Term("explicit", "u_{<0>}", Term("bound", _n), apply("binomial", 2 * _n, _n) / 4**_n)
"""The chance that 2n fair signs sum to 0."""

arcsine_sum = Term(
    "recursive",
    r"A_{<0>}(<1>)",
    Term("bound", _n, _x),
    Term("integer", 0),
    Term("previous", _x) + u(_n) * _x ** (2 * _n + 1) / (2 * _n + 1),
)

WALLIS = "Wallis's product"
ARCSINE = "Newton's series for the arcsine"
ARCCOS_OF_ONE = "The arccosine of 1"

AXIOMS = frozendict(
    {
        WALLIS: tends(_pi * _M * u(_M) ** 2, _M, 1),
        ARCSINE: for_all(
            [_x], [_x >= -1, _x <= 1], tends(arcsine_sum(_J, _x), _J, _pi / 2 - apply("arccos", _x))
        ),
        ARCCOS_OF_ONE: apply("=", apply("arccos", 1), 0),
    }
)
