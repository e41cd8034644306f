"""The kernel refuses false statements, undefined ones, misused rules and forged theorems."""

import copy
import itertools
import math
import pickle
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.proofs.kernel import rules
from symbolic.proofs.kernel.axioms import WALLIS
from symbolic.proofs.kernel.rules import Theorem, record
from symbolic.proofs.kernel.terms import Refused, Term, apply, for_all, tends
from symbolic.proofs.language import (
    HALF,
    arccos,
    binomial,
    define,
    equals,
    every,
    factorial,
    floor,
    number,
    partial_sums,
    pi,
    previous,
    read,
    reals,
    recursive,
    sgn,
    slope,
    sqrt,
    unknown,
    wholes,
)
from symbolic.proofs.tactics import at, hypothesis, induct, limit, reciprocal, show, unfold
from tests.symbolic.evaluating import Undefined, is_true, value

n, k = wholes("n k")
x, y = reals("x y")
f, ONE = unknown("f"), number(1)
many = settings(max_examples=12 * settings().max_examples)


def accepts(conditions, conclusion, *hints):
    try:
        show("", every(conditions, conclusion), *hints)
    except Refused:
        return False
    return True


# Each statement holds on the first domain. On the second it is false or undefined somewhere.
@pytest.mark.parametrize(
    ("conclusion", "narrow", "wide"),
    [
        (equals(x / x, 1), [x > 0], [x >= 0]),
        (equals(0 * (1 / x), 0), [x < 0], []),
        (equals(1 / (1 / x), x), [x > 0], []),
        (equals((n**2 - 25) / (n - 5), n + 5), [n > 5], [n >= 0]),
        (1 / (x**2 - 2) ** 2 > 0, [x**2 > 2], [x > 0]),
        (equals(sqrt(x**2), x), [x >= 0], []),
        (equals(sqrt(x**2), -x), [x <= 0], [x <= 1]),
        (equals(sqrt(x) ** 2, x), [x >= 0], []),
        (equals(sqrt(x * y), sqrt(x) * sqrt(y)), [x >= 0, y >= 0], [x <= 0, y <= 0]),
        (sqrt(x) > 0, [x > 0], [x >= 0]),
        (equals(x**n, x * x ** (n - 1)), [x > 0], [n >= 0]),
        (equals(x ** (n + 1), x * x**n), [n >= 0], [n >= -1]),
        (equals(number(0) ** (n + 1), 0), [n >= 0], [n >= -1]),
        (x**n > 0, [x > 0], [x >= 0, n >= 0]),
        (x**-n > 0, [x > 0], [x < 0]),
        (x**n >= 0, [x >= 0, n >= 0], [n >= 0]),
        (equals(factorial(n), n * factorial(n - 1)), [n >= 1], [n >= 0]),
        (binomial(n, k) > 0, [k >= 0, k <= n], [k >= 0, n >= 0]),
        (equals(sgn(x) ** 2, 1), [x < 0], [x <= 0]),
        (equals(arccos(x), arccos(x)), [x >= -1, x <= 1], [x >= 0]),
        (equals(floor(x), 0), [x >= 0, x < 1], [x >= 0, x <= 1]),
        (n >= 1, [n > 0], [n >= 0]),
        (equals(f(y), 1), [x > 0, equals(x * f(y), x)], [equals(x * f(y), x)]),
        (equals(slope(define("f", [x], sqrt(x)), x), 1 / (2 * sqrt(x))), [x > 0], [x >= 0]),
    ],
)
def test_a_statement_is_accepted_only_within_its_domain(conclusion, narrow, wide):
    assert accepts(narrow, conclusion)
    assert not accepts(wide, conclusion)


@pytest.mark.parametrize(
    ("conditions", "conclusion"),
    [
        ([x > 0], x >= 1),
        ([], equals(number(0) ** n, 0)),
        ([], equals((-ONE) ** n, 1)),
        ([x > 0], equals((x**2) ** HALF, x)),
        ([], equals(factorial(HALF), factorial(HALF))),
        ([], equals(sqrt(-ONE) ** 2, -1)),
        ([], equals(pi, number(Fraction(355, 113)))),
        ([], equals(Term("whole", "x"), x)),
        ([], equals(previous(x), previous(x))),
        ([], equals(slope(define("f", [x], x * sgn(x)), 0), 0)),
        ([], equals(slope(f, x), f(x))),
    ],
)
def test_these_are_refused(conditions, conclusion):
    assert not accepts(conditions, conclusion)


def test_a_sum_is_right_at_its_first_value_too():
    row = partial_sums("", [k, n], (-ONE) ** k * binomial(n, k))
    closed = equals(row(k + 1, n), (-ONE) ** k * binomial(n - 1, k))
    partial = induct("", k, every([k >= 0, k < n], closed), step=[hypothesis()])
    hints = unfold(row(n + 1, n)), at(partial, {k: n - 1})
    assert accepts([n >= 1], equals(row(n + 1, n), 0), *hints)
    assert not accepts([n >= 0], equals(row(n + 1, n), 0), *hints)
    assert accepts([], equals(row(0, n), 0), unfold(row(0, n)))
    assert not accepts([], equals(row(-1, n), 0), unfold(row(-1, n)))


@pytest.mark.parametrize("outside", [7 - k, k / 2, x, 1 / k, 0 * (1 / k)])
def test_substitution_stays_within_the_domain(outside):
    lemma = show("", every([n >= 0], n + 1 > 0))
    assert accepts([k >= 0], 2 * k + 1 > 0, at(lemma, {n: 2 * k}))
    assert not accepts([k >= 0], ONE > 0, at(lemma, {n: outside}))


def test_a_bound_variable_captures_nothing():
    small = show("", every([], tends(x / n, n, 0)), limit(lambda r: x * r, [reciprocal(n)], 1))
    assert record(rules.specialise(small, {x: y})).statement == tends(y / n, n, 0)
    with pytest.raises(Refused, match="capture"):
        rules.specialise(small, {x: n})


def truth(statement):
    return rules.algebra(statement)


def for_large_n(start, relation):
    return rules.generalise(rules.algebra(relation, rules.assume(n >= start)), [n], [n >= start])


def step_of(claim, variable=n, start=0):
    following = rules.algebra(
        rules.substitute(claim, {variable: variable + 1}), rules.assume(claim)
    )
    return rules.generalise(following, [variable], [variable >= start, claim])


ZERO = number(0)
MISUSES = {
    "a float": lambda: x + 0.5,
    "a bool": lambda: x + True,
    "a sympy float": lambda: read(lambda p: 1.0 * p, x),
    "a float limit": lambda: tends(1 / n, n, 0.0),
    "a foreign symbol": lambda: read(lambda p: p + sympy.Symbol("x", positive=True), x),
    "a foreign function": lambda: read(sympy.sin, x),
    "a pole that sympy would cancel": lambda: truth(equals(read(lambda p: p / p, x), 1)),
    "a number as a statement": lambda: rules.assume(x),
    "a statement as a number": lambda: (x < 1) + 1,
    "a tuple as a statement": lambda: rules.assume(("<", x, x)),
    "a definition with a stray variable": lambda: define("f", [x], x + y),
    "a repeated parameter": lambda: define("f", [x, x], x),
    "a recursion on the reals": lambda: recursive("f", [x], 0, previous() + 1),
    "a limit that moves": lambda: tends(n, n, n),
    "generalising a fixed variable": lambda: rules.generalise(rules.assume(x > 0), [x], []),
    "an unmet hypothesis": lambda: rules.specialise(
        rules.generalise(rules.assume(tends(n, n, 0)), [], [tends(n, n, 0)]), {}
    ),
    "a part that is not there": lambda: rules.part(rules.both(truth(ONE > 0)), ONE < 0),
    "cases that disagree": lambda: rules.cases(x, ZERO, *map(truth, [ONE > 0, ONE > 0, ONE >= 0])),
    "induction with no base": lambda: rules.induction(
        n, ZERO, n > 0, truth(ONE > 0), step_of(n > 0)
    ),
    "induction with no step": lambda: rules.induction(
        n, ZERO, n < 1, truth(ZERO < 1), step_of(n > -1)
    ),
    "induction on the reals": lambda: rules.induction(
        x, ZERO, x > -1, truth(ZERO > -1), step_of(x > -1, x)
    ),
    "induction from a fraction": lambda: induct("", n, every([n >= HALF], n > 0)),
    "a limit through a jump": lambda: rules.continuity(sgn(x), {x: reciprocal(n)}),
    "a limit into a pole": lambda: rules.continuity(x / x, {x: reciprocal(n)}),
    "a growing constant": lambda: rules.continuity(n * x, {x: reciprocal(n)}),
    "limits in two variables": lambda: rules.continuity(
        x * y, {x: reciprocal(n), y: reciprocal(k)}
    ),
    "the wrong limit": lambda: show("", tends(1 / n, n, 1), limit(lambda r: r, [reciprocal(n)], 1)),
    "a squeeze with no bounds": lambda: rules.squeeze(
        tends(n, n, 0), reciprocal(n), reciprocal(n), for_large_n(1, n > 0)
    ),
    "a bound that never starts": lambda: rules.limit_sign(
        rules.continuity(x - 1, {x: rules.vanishing(n)}), for_large_n(n + 1, 1 / sqrt(n) - 1 >= 0)
    ),
    "induction from a start that moves": lambda: rules.induction(
        n, n, n > 0, rules.assume(n > 0), step_of(n > 0, start=n)
    ),
    "the mean value across a pole": lambda: rules.mean_value(define("f", [x], 1 / (x - 1))),
    "the mean value of no variable": lambda: rules.mean_value(define("f", [], 1)),
    "an axiom that is not listed": lambda: rules.axiom("Fermat's last theorem"),
    "the mean value across a jump": lambda: rules.mean_value(define("f", [x], floor(x))),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_misused_rule_refuses(misuse):
    with pytest.raises(Refused):
        MISUSES[misuse]()


def test_a_case_that_was_left_out_stays_a_hypothesis():
    positive = rules.algebra(x**2 > 0, rules.assume(x > 0))
    assert record(rules.cases(x, ZERO, positive, positive, positive)).given == {x > 0}


def test_axioms_are_inherited():
    doubled = rules.continuity(2 * x, {x: rules.axiom(WALLIS)})
    assert [name for name, _ in record(rules.noted(doubled, "")).axioms] == [WALLIS]
    assert record(reciprocal(n)).axioms == frozenset()


def test_a_theorem_cannot_be_forged_or_changed():
    real = truth(ONE > 0)
    forgeries = [
        lambda: Theorem(ONE < 0),
        lambda: type("Forged", (Theorem,), {})(),
        lambda: object.__new__(Theorem),
        lambda: copy.copy(real),
        lambda: pickle.loads(pickle.dumps(real)),
        lambda: record(real)._replace(statement=ONE < 0),
    ]
    for forge in forgeries:
        with pytest.raises(Refused):
            rules.algebra(ONE > 0, forge())
    for target in (real, record(real), record(real).statement):
        with pytest.raises(AttributeError):
            object.__setattr__(target, "statement", ONE < 0)
    with pytest.raises(TypeError):
        type("Lying", (Term,), {})
    with pytest.raises(TypeError, match="two conditions"):
        every([0 < x < 1], x > 0)


# Hypothesis looks for a statement that the kernel accepts and plain arithmetic refutes.

POINTS = [
    dict(zip((n, k, x), map(Fraction, values), strict=True))
    for values in itertools.product(range(-1, 4), (-1, 0, 2), (-2, -1, "-1/2", 0, "1/2", 1, 2))
]
leaves = st.sampled_from([n, k, x, n, x, *map(number, (-1, 0, 1, 2)), HALF])
indices = st.sampled_from([n, k, n + 1, n - 1, 2 * n, n + k, -n, *map(number, (-1, 0, 2, 3))])
terms = st.recursive(
    leaves | st.builds(factorial, indices) | st.builds(binomial, indices, indices),
    lambda inner: (
        st.builds(apply, st.sampled_from("+-*/"), inner, inner)
        | st.builds(apply, st.sampled_from(["sqrt", "sgn", "floor"]), inner)
        | st.builds(apply, st.just("^"), inner, indices)
    ),
    max_leaves=3,
)
relations = st.sampled_from(["=", "<", "<="])
domains = st.lists(st.builds(apply, relations, leaves, leaves | terms), max_size=3)
NEARLY_TRUE = [
    lambda a, b: equals(a * b / b, a),
    lambda a, b: equals(sqrt(a * a), a),
    lambda a, b: equals(sqrt(a) * sqrt(b), sqrt(a * b)),
    lambda a, b: equals(a**n * b**n, (a * b) ** n),
    lambda a, b: equals(a ** (n + k), a**n * a**k),
    lambda a, b: equals(sgn(a) * sgn(a), 1),
    lambda a, b: equals(floor(a + b), floor(a) + b),
    lambda a, b: equals(a - a, 0),
    lambda a, b: a * a > 0,
    lambda a, b: a * b >= 0,
    lambda a, b: a > 0,
    lambda a, b: a < b,
    lambda a, b: a <= b,
    lambda a, b: equals(a, b),
]


@many
@given(domains, terms, terms)
def test_whatever_is_accepted_is_defined_and_true(domain, a, b):
    inside = []
    for point in POINTS:
        with suppress(Undefined):
            inside += [point] * all(is_true(condition, point) for condition in domain)
    for conclusion in (shape(a, b) for shape in NEARLY_TRUE):
        if accepts(domain, conclusion):
            assert all(is_true(conclusion, point) for point in inside), conclusion


def holding(term, relation, point):
    """A fact about the term that is true at the point, as an equation wherever it can be."""
    size = value(term, point)
    if relation == "=" and isinstance(size, Fraction):
        return equals(term, number(size))
    return term > math.ceil(size) - 1 if relation == "<" else term <= math.ceil(size)


@many
@given(st.sampled_from(POINTS), st.lists(st.tuples(terms, relations), min_size=2, max_size=6))
def test_facts_that_hold_at_a_point_give_nothing_that_fails_there(point, drawn):
    facts = []
    for term, relation in drawn:
        with suppress(Undefined):
            facts.append(holding(term, relation, point))
    (a, _), (b, _), *_ = drawn
    for conclusion in [ONE < 0, *(shape(a, b) for shape in NEARLY_TRUE)]:
        assert not accepts(facts, conclusion) or is_true(conclusion, point), conclusion


@given(
    st.fractions(0, 1, max_denominator=10**6).filter(lambda centre: 0 < centre < 1),
    st.integers(3, 30).map(lambda digits: Fraction(1, 10**digits)),
)
def test_no_bump_or_pole_hides_between_sample_points(centre, width):
    t, half = x - number(centre), number(width)
    flaws = [
        sgn(t + half) - sgn(t - half),
        (t + half) / sqrt((t + half) ** 2) - (t - half) / sqrt((t - half) ** 2),
        1 - sgn(t) ** 2,
        t / t - 1,
        half / (1 + t**2),
    ]
    assert accepts([x > 0, x < 1], t**2 + half**2 > 0, t**2 >= 0)
    assert not accepts([x > 0, x < 1], t**2 - half**2 > 0, t**2 >= 0)
    assert not any(accepts([x > 0, x < 1], equals(x + flaw, x)) for flaw in flaws)


@given(st.integers(0, 10**6), st.integers(0, 5))
def test_no_single_whole_number_is_overlooked(place, start):
    spike = 1 - sgn(n - start - place) ** 2
    assert accepts([n > start + place], equals(spike, 0))
    assert not accepts([n >= start], equals(spike, 0))
    with pytest.raises(Refused):
        induct("", n, for_all([n], [n >= start], equals(spike, 0)), step=[hypothesis()])
