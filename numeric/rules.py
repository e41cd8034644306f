"""A learning amplitude F(φ, R, Q, α) of the update (2), written once as a sympy expression."""

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any

import sympy

from numeric.limits import MAX_STUDENT
from numeric.students import Student
from symbolic.inputs.arguments import Real, shown
from symbolic.inputs.errors import InputError
from symbolic.teachers import SPHERE, Teacher, read_prior

PHI = sympy.Symbol("phi", real=True)
"""The stability φ = σ J·S/|J|."""
R = sympy.Symbol("R", real=True)
"""The overlap with the teacher."""
Q = sympy.Symbol("Q", positive=True)
"""The squared length J·J/N."""
V = sympy.Symbol("V", positive=True)
"""1 − R², which the engines supply without cancellation."""
ALPHA = sympy.Symbol("alpha", positive=True)
"""α, the number of examples so far, divided by N."""


def Upsilon(m: Real) -> sympy.Expr:
    """The paper's Υ(φ | R, m) of (7), for use in a rule; m may be 'inf'.

    >>> Rule(sympy.sqrt(Q) * Upsilon(9) / (2 * R)).name  # rule (6), with half its steps
    'sqrt(Q)*Upsilon(9)/(2*R)'
    """
    return UpsilonAt(read_prior("m", m, MAX_STUDENT).dilution or 0, R * PHI, V)


class UpsilonAt(sympy.Function):  # type: ignore[misc]
    """Υ as a node of an expression. Its arguments are m (0 for the sphere), Rφ and 1 − R²."""

    is_real = True

    @property
    def prior(self) -> Teacher:
        return Teacher(int(self.args[0])) if self.args[0] else SPHERE

    def fdiff(self, argindex: int = 2) -> sympy.Expr:
        return UpsilonSlope(*self.args) if argindex == 2 else super().fdiff(argindex)

    def _sympystr(self, printer: Any) -> str:
        shifted = () if self.args[1:] == (R * PHI, V) else self.args[1:]
        return f"Upsilon({', '.join([str(self.prior), *map(printer.doprint, shifted)])})"


class UpsilonSlope(UpsilonAt):
    """The derivative of Υ by Rφ. Only the search for a rule's breaks uses it."""


FUNCTIONS = (
    *(sympy.exp, sympy.log, sympy.erf, sympy.erfc, sympy.sinh, sympy.cosh, sympy.tanh),
    *(sympy.sin, sympy.cos, sympy.asin, sympy.acos, sympy.atan),
    *(sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Max, sympy.Min, sympy.Piecewise),
)
"""What a rule may use besides arithmetic, inequalities and Υ. Every engine has all of them."""

MAX_NODES = 20_000
"""The size of the largest expression tree."""

_SYMBOLS = {"phi": PHI, "φ": PHI, "R": R, "Q": Q, "V": V, "alpha": ALPHA, "α": ALPHA}
_INEQUALITIES = (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge)
_STRUCTURE = (
    *(sympy.Symbol, sympy.Rational, sympy.NumberSymbol, sympy.Add, sympy.Mul, sympy.Pow),
    *(*_INEQUALITIES, sympy.And, sympy.Or, sympy.Not, type(sympy.true)),
    *(sympy.functions.elementary.piecewise.ExprCondPair, UpsilonAt),
)


@dataclass(frozen=True)
class Rule(Student):
    """The student that learns by J ← J + F σ S/√N, eq. (2), with F = `expression`.

    Pass it wherever a `student` goes. The expression is in `PHI`, `R`, `Q`, `V` = 1 − R² and
    `ALPHA` (or in symbols of your own named phi, R, Q, V and alpha), and may have kinks and jumps.
    Floats in it are read as the decimals they print as. Text is never parsed.

    >>> margin = Rule(sympy.sqrt(Q) * sympy.Max(0, 0.5 - PHI), name="margin")
    >>> margin.expression
    sqrt(Q)*Max(0, 1/2 - phi)
    >>> margin.scale_free
    True
    """

    expression: sympy.Expr
    _: KW_ONLY
    name: str = ""
    """For tables and plots. By default, the formula."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "expression", _checked(self.expression))
        object.__setattr__(self, "name", str(self.name or self.expression))

    @property
    def label(self) -> str:
        return self.name

    @property
    def identity(self) -> str:
        return str(self.expression)

    @property
    def description(self) -> str:
        return f"{self.name}: F = {self.expression}"

    @property
    def scale_free(self) -> bool:
        """Whether F = √Q f(φ, R), as in (6), so that the course of R does not depend on Q."""
        return bool(_degree(self.expression) == sympy.S.Half)

    @property
    def scheduled(self) -> bool:
        """Whether F depends on α."""
        return bool(self.expression.has(ALPHA))

    def refuse_schedule(self, quantity: str) -> None:
        if self.scheduled:
            raise InputError(
                f"student {self} has no {quantity} that is independent of α; ask for its curve, "
                "or fix α with rule.expression.subs(ALPHA, 10)"
            )

    @property
    def relative_step(self) -> sympy.Expr:
        """F/√Q, the step for a student of unit length. It has no Q if the rule is scale-free."""
        return _relative_step(self.expression)


@lru_cache(maxsize=256)
def _relative_step(amplitude: sympy.Expr) -> sympy.Expr:
    scale_free = _degree(amplitude) == sympy.S.Half
    step = amplitude.subs(Q, 1) if scale_free else amplitude / sympy.sqrt(Q)
    tails = {total: _as_tail(total) for total in step.atoms(sympy.Add)}
    return step.xreplace({total: tail for total, tail in tails.items() if tail is not None})


def _as_tail(total: sympy.Add) -> sympy.Expr | None:
    """1 ± erf(x) or 2 − erfc(x) as one erfc, which does not cancel. sympy does the opposite."""
    constant, rest = total.as_coeff_Add()
    factor, function = rest.as_coeff_Mul()
    if isinstance(function, sympy.erf) and abs(constant) == abs(factor):
        return constant * sympy.erfc(-factor / constant * function.args[0], evaluate=False)
    if isinstance(function, sympy.erfc) and constant == -2 * factor:
        return -factor * sympy.erfc(-function.args[0], evaluate=False)
    return None


def _checked(expression: object) -> sympy.Expr:
    if isinstance(expression, int | float) and not isinstance(expression, bool):
        expression = sympy.Number(expression)
    if not isinstance(expression, sympy.Expr):
        raise InputError(
            "a rule must be a sympy expression in numeric.PHI, R, Q, V and ALPHA, such as "
            f"sympy.exp(-PHI); got the {type(expression).__name__} {shown(expression)}"
        )
    for count, node in enumerate(sympy.preorder_traversal(expression)):
        if count == MAX_NODES:
            raise InputError(f"the rule has more than {MAX_NODES:,} terms and factors; shorten it")
        _require_known(node)
    ours = {symbol: _SYMBOLS[symbol.name] for symbol in expression.free_symbols}
    decimals = {number: sympy.Rational(str(number)) for number in expression.atoms(sympy.Float)}
    return expression.xreplace(ours | decimals).subs(1 - R**2, V)


def _require_known(node: sympy.Basic) -> None:
    if isinstance(node, sympy.Symbol) and node.name not in _SYMBOLS:
        raise InputError(
            f"the rule has the unknown symbol {shown(node.name)}; substitute a number for it, "
            "and use only numeric.PHI, R, Q, V and ALPHA"
        )
    if isinstance(node, sympy.Piecewise) and node.args[-1].cond != sympy.true:
        raise InputError("the rule's Piecewise must cover every case; end it with (value, True)")
    if isinstance(node, (*_STRUCTURE, *FUNCTIONS, sympy.Float)):
        return
    if node.is_Atom:
        raise InputError(f"the rule must be real and finite, but it contains {shown(node)}")
    raise InputError(
        f"the rule uses {shown(type(node).__name__)}, which cannot be compiled; write it with "
        f"arithmetic, powers, inequalities and {', '.join(f.__name__ for f in FUNCTIONS)}"
    )


@lru_cache(maxsize=4096)
def _degree(node: sympy.Basic) -> sympy.Expr:
    """The d for which `node` is Q^d times something free of Q; NaN if its form shows none."""
    if not node.has(Q):
        return sympy.S.Zero
    if node == Q:
        return sympy.S.One
    if isinstance(node, sympy.Mul):
        return sum(map(_degree, node.args))
    if isinstance(node, sympy.Pow) and node.exp.is_Rational:
        return _degree(node.base) * node.exp
    if isinstance(node, sympy.Add | sympy.Abs | sympy.Max | sympy.Min):
        return _common_degree(*node.args)
    if isinstance(node, sympy.Piecewise):
        values, conditions = zip(*node.args, strict=True)
        return _common_degree(*values) + sum(map(_degree, conditions))
    if isinstance(node, sympy.sign | sympy.Heaviside):
        return 0 * _degree(node.args[0])
    if isinstance(node, _INEQUALITIES):
        return 0 * _common_degree(*node.args)
    return sympy.S.Zero if all(_degree(arg) == 0 for arg in node.args) else sympy.nan


def _common_degree(*terms: sympy.Expr) -> sympy.Expr:
    degrees = {_degree(term) for term in terms if term != 0}
    return degrees.pop() if len(degrees) == 1 else sympy.nan


PERCEPTRON = Rule(sympy.Heaviside(-PHI), name="perceptron")
"""Rosenblatt's rule: a Hebb step after each mistake."""

ADATRON = Rule(sympy.sqrt(Q) * sympy.Max(0, -PHI), name="adatron")
"""After each mistake, the shortest step that puts the example on the decision boundary."""
