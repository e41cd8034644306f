"""Rational functions of real unknowns, and which signs they can take under known inequalities."""

import math
from functools import reduce
from itertools import compress
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.proofs.kernel.linear import Monomial, Row, contradictory
from symbolic.proofs.kernel.terms import Refused

type Polynomial = Any
type Signs = frozenset[int]
"""The signs that have not been ruled out. It is empty only if the facts contradict each other."""

MOST_UNKNOWNS = 48
"""In one step. Our largest has about 40."""
RING = fmpq_mpoly_ctx.get(("x", MOST_UNKNOWNS), "lex")
UNKNOWNS, _ONE = RING.gens(), RING.constant(1)
_ANY = frozenset([-1, 0, 1])


class Ratio:
    """A quotient of polynomials. Whoever divides has to show that the divisor is never 0."""

    def __init__(self, top: Polynomial, bottom: Polynomial = _ONE) -> None:
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = _ONE) -> Ratio:
        """In lowest terms, so that equal rational functions are written alike."""
        if bottom.is_zero():
            raise Refused("it divides by 0")
        if bottom.is_one():
            return Ratio(top * _ONE)
        common = bottom.gcd(top * _ONE) * bottom.leading_coefficient()
        return Ratio(top * _ONE / common, bottom / common)

    def __add__(self, other: Ratio) -> Ratio:
        top = self.top * other.bottom + other.top * self.bottom
        return Ratio.of(top, self.bottom * other.bottom)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.top * other.top, self.bottom * other.bottom)

    def __pow__(self, power: int) -> Ratio:
        top, bottom = (self.top, self.bottom) if power >= 0 else (self.bottom, self.top)
        return Ratio.of(top ** abs(power), bottom ** abs(power))

    def __str__(self) -> str:
        return f"({self.top})/({self.bottom})"

    def constant(self) -> fmpq | None:
        is_constant = self.top.is_constant() and self.bottom.is_one()
        return sum(self.top.coeffs(), fmpq(0)) if is_constant else None

    def replacing(self, unknown: Polynomial, value: Ratio) -> Ratio:
        def horner(polynomial: Polynomial) -> Ratio:
            quotient, rest = divmod(polynomial, unknown)
            return Ratio(rest) if quotient.is_zero() else horner(quotient) * value + Ratio(rest)

        if (self.top // unknown).is_zero() and (self.bottom // unknown).is_zero():
            return self
        return horner(self.top) * horner(self.bottom) ** -1


def terms_of(polynomial: Polynomial) -> dict[Monomial, fmpq]:
    return {tuple(compress(enumerate(powers), powers)): c for powers, c in polynomial.terms()}


class Inequalities:
    """Facts of the form value ≥ 0 or value > 0, and the signs that follow from them."""

    def __init__(self) -> None:
        self.whole: set[int] = set()
        """The unknowns that take whole values."""
        self.facts: list[tuple[Ratio, bool]] = []
        self._rows: list[Row] = []
        self._linear: frozenset[Row] = frozenset()
        self._settled: dict[str, Signs] = {}
        """Polynomials whose one sign is known. Later facts cannot change it."""

    def add(self, value: Ratio, *, strict: bool) -> None:
        row = self._row(value.top * self._positive_multiple(value.bottom) / value.bottom, strict)
        self.facts.append((value, strict))
        self._rows.append(row)
        if all(map(_is_linear, row.terms)):
            self._linear |= {row}

    def replace(self, unknown: Polynomial, value: Ratio) -> None:
        """Learn what each fact says once the unknown is written as the value that it equals."""
        facts, self.facts = self.facts, []
        for old, strict in facts:
            if (new := old.replacing(unknown, value)) is old:
                self.facts.append((old, strict))
            else:
                self.add(new, strict=strict)

    def shows(self, value: Ratio, *allowed: int) -> bool:
        """Whether the sign is always among those allowed: by its factors, or as a sum of facts."""
        if _product(self._factored(value.top), self._factored(value.bottom)) <= set(allowed):
            return True
        bottoms = [fact.bottom for fact, _ in self.facts]
        scale = self._positive_multiple(
            reduce(lambda a, b: a * b / a.gcd(b), bottoms, value.bottom)
        )
        rows = [self._row(f.top * scale / f.bottom, strict) for f, strict in self.facts]
        signs = self._signs(value.top * scale / value.bottom, frozenset(rows + self._rows))
        return signs <= set(allowed)

    def is_whole(self, value: Ratio) -> bool:
        terms = terms_of(value.top)
        is_integral = value.bottom.is_one() and all(c.q == 1 for c in terms.values())
        return is_integral and all(i in self.whole for key in terms for i, _ in key)

    def _positive_multiple(self, divisor: Polynomial) -> Polynomial:
        signs = self._factored(divisor)
        return divisor if -1 not in signs else -divisor if 1 not in signs else divisor**2

    def _factored(self, polynomial: Polynomial) -> Signs:
        if (name := str(polynomial)) in self._settled:
            return self._settled[name]
        constant, factors = polynomial.factor()
        signs = frozenset([(constant > 0) - (constant < 0)])
        for factor, power in factors:
            own = self._signs(factor, self._linear)
            if len(own) > 1 and len(self._rows) > len(self._linear):
                own &= self._signs(factor, frozenset(self._rows))
            signs = _product(signs, frozenset(sign ** int(power) for sign in own))
        if len(signs) == 1:
            self._settled[name] = signs
        return signs

    def _signs(self, polynomial: Polynomial, rows: frozenset[Row]) -> Signs:
        terms = terms_of(polynomial)
        products = {key for each in [terms, *(row.terms for row in rows)] for key in each}
        rows = rows.union(*(self._sign_of(key) for key in products if not _is_linear(key)))
        return self._possible(terms, rows)

    def _sign_of(self, monomial: Monomial) -> list[Row]:
        signs = frozenset([1])
        for i, power in monomial:
            own = self._possible({((i, 1),): fmpq(1)}, self._linear)
            signs = _product(signs, frozenset(sign ** int(power) for sign in own))
        sides = [side for side in (1, -1) if -side not in signs]
        return [Row(frozendict({monomial: fmpq(side)}), 0 not in signs) for side in sides]

    def _possible(self, terms: dict[Monomial, fmpq], rows: frozenset[Row]) -> Signs:
        negated = {key: -c for key, c in terms.items()}
        cases = {
            1: [self._tightened(terms, True)],
            -1: [self._tightened(negated, True)],
            0: [self._tightened(terms, False), self._tightened(negated, False)],
        }
        return frozenset(sign for sign in _ANY if not contradictory(rows.union(cases[sign])))

    def _row(self, polynomial: Polynomial, strict: bool) -> Row:
        return self._tightened(terms_of(polynomial), strict)

    def _tightened(self, terms: dict[Monomial, fmpq], strict: bool) -> Row:
        """Among whole numbers, 2n > 1 means n ≥ 1."""
        varying = {key: c for key, c in terms.items() if key}
        if not varying or any(i not in self.whole for key in varying for i, _ in key):
            return Row(frozendict(terms), strict)
        unit = fmpq(
            math.gcd(*(int(c.p) for c in varying.values())),
            math.lcm(*(int(c.q) for c in varying.values())),
        )
        constant = terms.get((), 0) / unit
        rounded = fmpq(constant.ceil() - 1 if strict else constant.floor())
        return Row(frozendict({key: c / unit for key, c in varying.items()} | {(): rounded}), False)


def _is_linear(monomial: Monomial) -> bool:
    return not monomial or (len(monomial) == 1 and monomial[0][1] == 1)


def _product(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)
