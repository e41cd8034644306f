"""The kinds of step in a proof. A step's formula is typeset from the expressions that it checks.

`where` narrows a step to a case by substitution, in order: {M: n + k} says that n ≤ M. Whatever
is left ranges over all that its symbol allows. Since sympy has been wrong, identities and signs
are also evaluated at points, without the normal form.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, ParamSpec

import sympy
from sympy import Expr
from sympy.printing.latex import LatexPrinter

from symbolic.proof import Proof, Step
from symbolic.proofs.normal_form import normal_form

Formula = Callable[..., Expr]
Case = Mapping[sympy.Symbol, Expr]
Steps = Iterator[Step]

_Arguments = ParamSpec("_Arguments")


def proof(*trusted: str) -> Callable[[Callable[_Arguments, Steps]], Callable[_Arguments, Proof]]:
    """Turn a generator of steps, and the rules that join them, into a function giving a Proof."""

    def decorate(argument: Callable[_Arguments, Steps]) -> Callable[_Arguments, Proof]:
        @wraps(argument)
        def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Proof:
            steps = []
            for step in argument(*args, **kwargs):
                steps.append(step)
                if not step.holds:
                    break
            return Proof(tuple(steps), trusted)

        return run

    return decorate


def named(template: str, definition: Formula) -> Formula:
    """A function that is typeset by `template` and checked by its `definition`."""

    def typeset(self: Expr, printer: Any, exp: str | None = None) -> str:
        name = template.format(*map(printer.doprint, self.args))
        if exp is None:
            return name
        return rf"\left({name}\right)^{{{exp}}}" if "^" in name else f"{name}^{{{exp}}}"

    def unfold(self: Expr, **hints: Any) -> Expr:
        return sympy.S(definition(*self.args)).doit(**hints)

    return type(template, (sympy.Function,), {"_latex": typeset, "doit": unfold})


def identity(lead: str, left: Expr, right: Expr, where: Case | None = None, so: str = "") -> Step:
    """left = right, throughout the case."""
    sides = unfolded(left, where), unfolded(right, where)
    difference = sides[0] - sides[1]
    holds = (
        all(map(_is_exact_and_defined, sides))
        and normal_form(difference) == 0
        and all(value == 0 for value in _samples(difference))
    )
    return _step("identity", holds, lead, f"{tex(left)} = {tex(right)}", left - right, where, so)


def positive(lead: str, expression: Expr, where: Case | None = None, so: str = "") -> Step:
    """expression > 0, throughout the case: once factored, it shows its sign."""
    return _sign(lead, expression, where, so, strict=True)


def nonnegative(lead: str, expression: Expr, where: Case | None = None, so: str = "") -> Step:
    """expression ≥ 0, throughout the case."""
    return _sign(lead, expression, where, so, strict=False)


def odd(lead: str, expression: Expr, where: Case | None = None, so: str = "") -> Step:
    """The polynomial is 1 plus twice a polynomial with integer coefficients."""
    half = sympy.Poly((unfolded(expression, where) - 1) / 2)
    holds = half.domain.is_ZZ and all(symbol.is_integer for symbol in half.gens)
    formula = rf"{tex(expression)} \equiv 1 \pmod{{2}}"
    return _step("parity", holds, lead, formula, expression, where, so)


def tends_to(lead: str, expression: Expr, variable: Expr, limit: Expr, so: str = "") -> Step:
    """A rational function of `variable` tends to `limit` at infinity, as its degrees show."""
    difference = normal_form(unfolded(expression - limit, None))
    # A leftover factorial or power would pass for a constant.
    holds = difference.is_rational_function(variable) and not difference.has(sympy.Dummy)
    holds = holds and not sympy.S(limit).has(variable)
    if holds:
        above, below = (sympy.Poly(part, variable) for part in difference.as_numer_denom())
        holds = above.degree() < below.degree() and below.LC().is_nonzero
    formula = rf"\lim_{{{tex(variable)} \to \infty}} {tex(expression)} = {tex(limit)}"
    return _step("limit", holds, lead, formula, sympy.S.Zero, None, so)


def spot_check(text: str, agreements: Iterable[object]) -> Step:
    """The conclusion at particular values, against the functions of this layer."""
    results = [bool(agreement) for agreement in agreements]
    text = f"Spot check at {len(results)} exact points: {text}"
    return Step(text, "spot check", bool(results) and all(results))


def unfolded(expression: Expr, where: Case | None) -> Expr:
    """`expression` with its names and derivatives worked out, and the substitutions made."""
    expression = sympy.S(expression).doit()
    for symbol, value in (where or {}).items():
        expression = expression.xreplace({symbol: sympy.S(value)})
    return expression


def rational(number: Any) -> sympy.Rational:
    """A gmpy2 rational as a sympy one."""
    return sympy.Rational(int(number.numerator), int(number.denominator))


def tex(expression: Expr) -> str:
    return str(_Typesetter({"inv_trig_style": "full"}).doprint(expression))


class _Typesetter(LatexPrinter):  # type: ignore[misc]
    """Writes a − b where sympy would write −b + a."""

    def _as_ordered_terms(self, expr: Expr, order: str | None = None) -> list[Expr]:
        return sorted(
            expr.as_ordered_terms(order), key=lambda term: term.could_extract_minus_sign()
        )


def _sign(lead: str, expression: Expr, where: Case | None, so: str, *, strict: bool) -> Step:
    explicit = unfolded(expression, where)
    values = [normal_form(explicit), *_samples(explicit)]
    holds = all(value.is_positive if strict else value.is_nonnegative for value in values)
    holds = holds and _is_exact_and_defined(explicit)
    formula = tex(expression) + (" > 0" if strict else r" \ge 0")
    return _step("sign", holds, lead, formula, expression, where, so)


def _is_exact_and_defined(expression: Expr) -> bool:
    """No rounded number, and no whole value at which a denominator may be 0.

    Factoring would cancel (n² − 25)/(n − 5) and hide the case n = 5. A pole in a real variable is
    not looked for: there the step holds wherever both sides are defined.
    """
    return not expression.has(sympy.Float) and all(
        normal_form(power.base).is_nonzero
        for power in expression.atoms(sympy.Pow)
        if power.exp.is_negative and all(symbol.is_integer for symbol in power.base.free_symbols)
    )


def _samples(expression: Expr) -> Iterator[Expr]:
    """Exact values with every whole variable at 0, and then at distinct small values."""
    symbols = list(enumerate(sorted(expression.free_symbols, key=str), 2))
    for scale in (0, 1):
        point = {
            symbol: sympy.Integer(scale * i) if symbol.is_integer else sympy.Rational(i, 2 * i + 1)
            for i, symbol in symbols
        }
        yield sympy.expand(expression.xreplace(point))


def _step(
    method: str, holds: object, lead: str, formula: str, shown: Expr, where: Case | None, so: str
) -> Step:
    """Lay out the text, with the substitutions that were made and what the rest ranges over."""
    free, made = set(sympy.S(shown).free_symbols), []
    for symbol, value in (where or {}).items():
        made.append(f"${tex(symbol)} = {tex(value)}$")
        free = free - {symbol} | sympy.S(value).free_symbols
    ordered = sorted(free, key=str)
    wholes = ", ".join(tex(symbol) for symbol in ordered if symbol.is_integer)
    reals = ", ".join(tex(symbol) for symbol in ordered if symbol.is_positive)
    ranges = [rf"all whole ${wholes} \ge 0$"] * bool(wholes) + [f"all ${reals} > 0$"] * bool(reals)
    clauses = [f"with {', '.join(made)}"] * bool(made)
    clauses += [f"for {' and '.join(ranges)}"] * bool(ranges)
    ending = f"{', '.join(clauses)}. " * bool(clauses) + so
    return Step(f"{lead} $${formula}$$ {ending}".strip(), method, bool(holds))
