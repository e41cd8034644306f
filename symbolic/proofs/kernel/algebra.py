"""Deciding equations and inequalities from given ones, by computing with rational functions.

Whatever is not a rational operation becomes an unknown, with a few true facts about it: a root is
not negative and has its square, and (n+1)! is (n+1) n!. Each operation first has to be shown to be
defined under the facts so far, so x/x is refused unless x is known not to be 0.
"""

import math
from collections.abc import Hashable, Iterable

from flint import fmpq

from symbolic.proofs.kernel.signs import (
    MOST_UNKNOWNS,
    UNKNOWNS,
    Inequalities,
    Polynomial,
    Ratio,
)
from symbolic.proofs.kernel.terms import Refused, Term, derivative, expanded, parts, substitute

_ZERO, _ONE = Ratio.of(0), Ratio.of(1)
_SIGNS_OF_DIFFERENCE = frozendict({"=": (0,), "<": (1,), "<=": (0, 1)})
_LARGEST = 1000
"""Of a constant exponent or factorial that is multiplied out. It only bounds the work."""


class Algebra:
    """What follows from some statements. Each is read in the light of those before it."""

    def __init__(self, facts: Iterable[Term]) -> None:
        self._known = Inequalities()
        self._unknowns: dict[Hashable, Ratio] = {}
        self._solvable: list[Polynomial] = []
        self._variables: list[Polynomial] = []
        self._squares: list[tuple[Polynomial, Polynomial]] = []
        """Each root r of a polynomial x, with r² − x."""
        self._factorials: list[Ratio] = []
        self._values: dict[Term, Ratio] = {}
        for fact in facts:
            self._learn(fact)

    def check(self, statement: Term) -> None:
        """Refuse unless this relation, or each of these, follows."""
        if statement[0] == "and":
            for part in parts(statement):
                self.check(part)
        elif statement[0] not in _SIGNS_OF_DIFFERENCE:
            raise Refused("algebra decides only equations and inequalities")
        elif not self._known.shows(self._gap(statement), *_SIGNS_OF_DIFFERENCE[statement[0]]):
            raise Refused("algebra cannot show", statement)

    def check_value(self, variable: Term, value: Term) -> None:
        """Refuse unless the value is defined, and whole if the variable is."""
        if not self._known.is_whole(self._value(value)) and variable[0] == "whole":
            raise Refused("this may not be a whole number:", value)

    def _gap(self, relation: Term) -> Ratio:
        return self._value(relation[2] - relation[1])

    def _learn(self, fact: Term) -> None:
        if fact[0] == "and":
            for part in parts(fact):
                self._learn(part)
        elif fact[0] in ("<", "<="):
            self._known.add(self._gap(fact), strict=fact[0] == "<")
        elif fact[0] == "=":
            self._solve(self._gap(fact).top)

    def _solve(self, zero: Polynomial) -> None:
        """Use an equation to be rid of one unknown, or failing that as two inequalities."""
        for unknown in self._solvable[::-1]:
            if self._eliminate(unknown, zero):
                return
        self._known.add(Ratio(zero), strict=False)
        self._known.add(Ratio(-zero), strict=False)
        for unknown in self._variables:
            if (zero // unknown).is_constant() and self._eliminate(unknown, zero):
                return

    def _eliminate(self, unknown: Polynomial, zero: Polynomial) -> bool:
        factor, rest = divmod(zero, unknown)
        is_linear = not factor.is_zero() and (factor // unknown).is_zero()
        if not (is_linear and self._known.shows(Ratio(factor), -1, 1)):
            return False
        value = Ratio.of(-rest, factor)
        self._unknowns = {key: old.replacing(unknown, value) for key, old in self._unknowns.items()}
        self._known.replace(unknown, value)
        self._values.clear()
        return True

    def _value(self, term: Term) -> Ratio:
        if term not in self._values:
            value = self._computed(term)
            for root, zero in self._squares[::-1]:
                clear = root if (value.bottom % root).is_zero() else 1
                value = Ratio.of(value.top * clear % zero, value.bottom * clear % zero)
            self._values[term] = value
        return self._values[term]

    def _computed(self, term: Term) -> Ratio:
        match term:
            case ("integer", number):
                return Ratio.of(number)
            case ("whole" | "real" as sort, _):
                return self._unknown(term, among=self._variables, whole=sort == "whole")
            case ("pi",):
                return self._unknown(term, positive=True)
            case ("call", ("explicit", *_) as function, *arguments):
                return self._value(expanded(function, arguments))
            case ("slope", ("explicit", _, (_, *parameters), body), *arguments):
                point = dict(zip(parameters, arguments, strict=True))
                self._value(substitute(body, point))
                return self._value(substitute(derivative(body, parameters[0]), point))
            case ("call", function, *arguments) | ("slope", ("unknown", _) as function, *arguments):
                key = term[0], function, *(str(self._value(each)) for each in arguments)
                return self._unknown(key, among=self._solvable)
            case ("binomial", n, k):
                top, *below = (Term("factorial", each) for each in (n, k, n - k))
                return self._value(top / (below[0] * below[1]))
            case ("slope" | "previous", *_):
                raise Refused("algebra cannot compute", term)
        return self._operation(term, *map(self._value, parts(term)))

    def _operation(self, term: Term, a: Ratio, b: Ratio = _ZERO) -> Ratio:
        shows, is_whole = self._known.shows, self._known.is_whole
        match term[0]:
            case "+":
                return a + b
            case "-":
                return a - b
            case "*":
                return a * b
            case "/" if shows(b, -1, 1):
                return a * b**-1
            case "^" if is_whole(b):
                return math.prod((self._power(term, a, *t) for t in b.top.terms()), start=_ONE)
            case "factorial" if is_whole(a) and shows(a, 0, 1):
                return self._factorial(a)
            case "sqrt":
                return self._root(term, a.top) * self._root(term, a.bottom) ** -1
            case "floor":
                floor = self._unknown(("floor", str(a)), whole=True)
                self._known.add(a - floor, strict=False)
                self._known.add(floor + _ONE - a, strict=True)
                return floor
            case "sgn":
                known = [Ratio.of(sign) for sign in (-1, 0, 1) if shows(a, sign)]
                return known[0] if known else self._unknown(("sgn", str(a)), among=self._solvable)
            case "arccos" if shows(_ONE - a, 0, 1) and shows(_ONE + a, 0, 1):
                return self._unknown(("arccos", str(a)), among=self._solvable)
        raise Refused("this may be undefined:", term)

    def _power(self, term: Term, base: Ratio, monomial: tuple[int, ...], times: fmpq) -> Ratio:
        """base^(times · monomial), as a power of the unknown base^monomial. 0⁰ is 1."""
        index = Ratio(base.top.context().term(1, monomial))
        natural = times > 0 and self._known.shows(index, 0, 1)
        if abs(times) > _LARGEST or not (natural or self._known.shows(base, -1, 1)):
            raise Refused("this may be undefined, or is too large:", term)
        if not any(monomial):
            return base ** int(times)
        result = _ONE
        for factor, count in _primes(base):
            key, sign = ("^", str(factor), monomial), factor.constant() == -1
            positive = self._known.shows(factor, 1)
            power = self._unknown(key, positive=positive, square=_ONE if sign else None)
            if not positive and self._known.shows(factor, 0, 1):
                self._known.add(power, strict=False)
            result *= power ** (count * int(times))
        return result

    def _factorial(self, n: Ratio) -> Ratio:
        """In terms of an earlier factorial, if their arguments differ by a constant."""
        for start in [_ZERO, *self._factorials]:
            if (shift := (n - start).constant()) is not None and abs(shift) <= _LARGEST:
                lower, direction = (start, 1) if shift > 0 else (n, -1)
                steps = (lower + Ratio.of(step + 1) for step in range(abs(int(shift))))
                known = _ONE if start is _ZERO else self._unknowns["factorial", str(start)]
                return known * math.prod(steps, start=_ONE) ** direction
        self._factorials.append(n)
        return self._unknown(("factorial", str(n)), positive=True)

    def _root(self, term: Term, polynomial: Polynomial) -> Ratio:
        """Factor by factor. Each must keep to one sign, so √(t²) is refused where t may cross 0."""
        constant, factors = polynomial.factor()
        pieces = []
        for factor, count in factors:
            side = 1 if self._known.shows(Ratio(factor), 0, 1) else -1
            pieces.append((Ratio(side * factor), int(count)))
            constant *= side**count
        result = _ONE
        for piece, count in pieces + _primes(Ratio.of(constant)):
            if not self._known.shows(piece, 0, 1):
                raise Refused("this may be undefined, or have a corner:", term)
            result *= piece ** (count // 2)
            if count % 2:
                positive = self._known.shows(piece, 1)
                root = self._unknown(("sqrt", str(piece)), positive=positive, square=piece)
                self._known.add(root, strict=False)
                result *= root
        return result

    def _unknown(
        self,
        key: Hashable,
        *,
        among: list[Polynomial] | None = None,
        whole: bool = False,
        positive: bool = False,
        square: Ratio | None = None,
    ) -> Ratio:
        """The unknown that stands for `key`, and what is known of it from the start."""
        if key not in self._unknowns:
            # Later unknowns come first in the ring's order, so that r² leads r² − x.
            if (index := MOST_UNKNOWNS - 1 - len(self._unknowns)) < 0:
                raise Refused("the step has too many unknowns")
            unknown = UNKNOWNS[index]
            self._unknowns[key] = Ratio(unknown)
            if among is not None:
                among.append(unknown)
            if whole:
                self._known.whole.add(index)
            if positive:
                self._known.add(Ratio(unknown), strict=True)
            if square is not None:
                self._squares.append((unknown, unknown**2 - square.top))
        return self._unknowns[key]


def _primes(value: Ratio) -> list[tuple[Ratio, int]]:
    """A rational number as powers of primes and of −1. Anything else, and 0, stays in one piece."""
    if not (number := value.constant()):
        return [(value, 1)]
    factors = [*number.p.factor(), *((prime, -count) for prime, count in number.q.factor())]
    return [(Ratio.of(p), int(count)) for p, count in factors + [(-1, 1)] * (number < 0)]
