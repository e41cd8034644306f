"""The language of statements: immutable trees that stay exactly as they were written.

Nothing here simplifies, so x/x keeps its pole. Every term stands for a real number. Where an
operation is undefined, as 1/0 is, that number is unknown, and `algebra` refuses to compute with it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NoReturn, Self

type Number = Term | int


class Refused(Exception):
    """The kernel does not accept this step. That does not make the statement false."""


# Each head has a kind, and a pattern for the kinds of its parts: n a number, v a variable,
# s a statement, f a function, b a list of bound variables, i an int, t text.
_GRAMMAR = frozendict(
    {"integer": ("n", "i"), "whole": ("v", "t"), "real": ("v", "t"), "pi": ("n", "")}
    | dict.fromkeys(["+", "-", "*", "/", "^", "binomial"], ("n", "[nv]{2}"))
    | dict.fromkeys(["sqrt", "factorial", "floor", "sgn", "arccos"], ("n", "[nv]"))
    | {"call": ("n", "f[nv]*"), "slope": ("n", "f[nv]+"), "previous": ("n", "[nv]*")}
    | {"unknown": ("f", "t"), "explicit": ("f", "tb[nv]"), "recursive": ("f", "tb[nv]{2}")}
    | dict.fromkeys(["=", "<", "<="], ("s", "[nv]{2}"))
    | {"and": ("s", "s*"), "all": ("s", "bss"), "tends": ("s", "b[nv]{2}"), "bound": ("b", "v*")}
)
_LEAVES = frozenset(["integer", "whole", "real", "unknown", "explicit", "recursive"])


def _operator(head: str, *, swapped: bool = False) -> Callable[[Term, Any], Term]:
    def build(self: Term, other: Any) -> Term:
        return apply(head, other, self) if swapped else apply(head, self, other)

    return build


class Term(tuple[Any, ...]):
    """A head and its parts. Arithmetic and `<` build terms; `==` compares them as written."""

    __slots__ = ()

    def __new__(cls, head: str, *parts: Any) -> Self:
        if head not in _GRAMMAR or not re.fullmatch(_GRAMMAR[head][1], "".join(map(_kind, parts))):
            raise Refused(f"{head} of {parts} is outside the language")
        term = super().__new__(cls, (head, *parts))
        if not _is_well_scoped(term):
            raise Refused(f"the variables or arguments of this {head} do not fit")
        return term

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("a subclass could change what a term means")

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value; write a < b < c as two conditions")

    def __call__(self, *arguments: Number) -> Term:
        return apply("call", self, *arguments)

    def __neg__(self) -> Term:
        return 0 - self

    __add__, __radd__ = _operator("+"), _operator("+", swapped=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", swapped=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", swapped=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", swapped=True)
    __pow__, __rpow__ = _operator("^"), _operator("^", swapped=True)
    __lt__, __gt__ = _operator("<"), _operator("<", swapped=True)  # type: ignore[assignment]
    __le__, __ge__ = _operator("<="), _operator("<=", swapped=True)  # type: ignore[assignment]


def _kind(part: object) -> str:
    return _GRAMMAR[part[0]][0] if type(part) is Term else {int: "i", str: "t"}.get(type(part), "?")


def _is_well_scoped(term: Term) -> bool:
    match term:
        case ("bound", *variables):
            return len(set(variables)) == len(variables)
        case ("explicit", _, (_, *parameters), body):
            return free(body) <= set(parameters)
        case ("recursive", _, (_, ("whole", _) as count, *rest), base, step):
            return free(base) <= set(rest) and free(step) <= {count, *rest}
        case ("call" | "slope", function, *arguments):
            return len(arguments) == (1 if function[0] == "unknown" else len(function[2]) - 1)
        case ("tends", (_, variable), _, limit):
            return variable not in free(limit)
    return term[0] not in ("recursive", "tends")


def apply(head: str, *parts: Number) -> Term:
    """A term, with Python's ints read as numbers. Floats are refused."""
    return Term(head, *(Term("integer", part) if type(part) is int else part for part in parts))


def for_all(variables: Iterable[Term], conditions: Iterable[Term], conclusion: Term) -> Term:
    """The conclusion holds at all values of the variables that meet the conditions."""
    return Term("all", Term("bound", *variables), Term("and", *conditions), conclusion)


def tends(expression: Term, variable: Term, limit: Number) -> Term:
    """The expression tends to the limit as the variable, whole or real, tends to +∞."""
    return apply("tends", Term("bound", variable), expression, limit)


def parts(term: Term) -> tuple[Term, ...]:
    """The subterms. A function has no free variables, so it counts as a leaf."""
    return () if term[0] in _LEAVES else term[1:]


@cache
def free(term: Term) -> frozenset[Term]:
    if term[0] in ("whole", "real"):
        return frozenset([term])
    inside = frozenset[Term]().union(*map(free, parts(term)))
    return inside - free(term[1]) if term[0] in ("all", "tends") else inside


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once. A value that a quantifier would capture is refused."""
    values = {variable: values[variable] for variable in free(term) if variable in values}
    if not values:
        return term
    if term[0] in ("whole", "real"):
        return values[term]
    if term[0] in ("all", "tends") and any(free(term[1]) & free(new) for new in values.values()):
        raise Refused("the substitution would capture a variable")
    return Term(term[0], *(substitute(part, values) for part in parts(term)))


def expanded(function: Term, arguments: Iterable[Term]) -> Term:
    """The body of an explicit function, at these arguments."""
    _, _, parameters, body = function
    return substitute(body, dict(zip(parts(parameters), arguments, strict=True)))


def derivative(term: Term, x: Term) -> Term:
    """By the rules of calculus. It is right wherever both it and the term are defined."""
    if x not in free(term) or term == x:
        return Term("integer", int(term == x))
    match term:
        case ("+" | "-" as head, a, b):
            return Term(head, derivative(a, x), derivative(b, x))
        case ("*", a, b):
            return apply("+", derivative(a, x) * b, a * derivative(b, x))
        case ("/", a, b):
            return apply("/", derivative(a, x) - term * derivative(b, x), b)
        case ("^", a, ("integer", power)) if power > 0:
            return apply("*", power * a ** (power - 1), derivative(a, x))
        case ("sqrt", a):
            return derivative(a, x) / (2 * term)
        case ("call", ("unknown", _) as function, a):
            return derivative(a, x) * Term("slope", function, a)
    raise Refused(f"cannot differentiate {term[0]}")
