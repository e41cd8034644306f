"""Every proof needs each of its steps, and what the steps say is true by plain arithmetic."""

import dis
import itertools
import math
import sys
from fractions import Fraction
from functools import cache

import pytest
from sympy import Rational, acos, pi, sqrt

import symbolic
from symbolic import proofs
from symbolic.proofs import argument
from symbolic.proofs.argument import Argument
from symbolic.proofs.kernel import rules
from symbolic.proofs.kernel.algebra import Algebra
from symbolic.proofs.kernel.axioms import ARCCOS_OF_ONE, ARCSINE, AXIOMS, WALLIS
from symbolic.proofs.kernel.rules import record
from symbolic.proofs.kernel.terms import Refused, free, parts
from symbolic.proofs.language import equals, every, number
from symbolic.proofs.tactics import show
from symbolic.proofs.theorems import counting, notation
from tests.symbolic.evaluating import is_true, mp, value
from verification import catalogue
from verification.printed.series import eq_31, eq_32, proved_rate
from verification.report import markup

CLAIMS = {claim.id: claim for claim in catalogue.claims() if claim.proof}
DISTINCT = {claim.proof: claim for claim in CLAIMS.values()}.values()
each_claim = pytest.mark.parametrize("claim", DISTINCT, ids=lambda claim: claim.id)


def candidate(claim):
    return claim.correction.candidate if claim.correction else claim.printed


def steps(claim):
    return [record(step) for step in argument.noted_steps(claim.proof.theorem(candidate(claim)))]


def forget_theorems():
    for name, module in list(sys.modules.items()):
        if name.startswith("symbolic.proofs.theorems."):
            for member in vars(module).values():
                cached = member.derive if isinstance(member, Argument) else member
                if hasattr(cached, "cache_clear") and cached is not notation.series:
                    cached.cache_clear()


class RememberedAlgebra:
    """The kernel's own answers, remembered, as each proof is run again for each of its steps."""

    def __init__(self, facts):
        self.facts = tuple(facts)

    def __getattr__(self, question):
        def ask(*terms):
            if refusal := self.refusal(self.facts, question, terms):
                raise Refused(*refusal)

        return ask

    @staticmethod
    @cache
    def refusal(facts, question, terms):
        try:
            getattr(Algebra(facts), question)(*terms)
        except Refused as refusal:
            return refusal.args
        return None


SABOTAGE = {
    "trivialised": lambda statement: rules.algebra(equals(1, 1)),
    "deleted": lambda statement: rules.both(),
    "asserted without proof": rules.assume,
}


@each_claim
def test_deleting_or_trivialising_any_step_breaks_the_proof(claim, monkeypatch, request):
    request.addfinalizer(forget_theorems)
    noted = rules.noted
    monkeypatch.setattr(rules, "Algebra", RememberedAlgebra)
    for step, (how, replace) in itertools.product(steps(claim), SABOTAGE.items()):

        def sabotaged(theorem, note, step=step, replace=replace):
            hit = (rules.statement(theorem), note) == (step.statement, step.note)
            return noted(replace(step.statement) if hit else theorem, note)

        monkeypatch.setattr(rules, "noted", sabotaged)
        forget_theorems()
        assert not claim.proof(candidate(claim)).holds, f"{how}: {step.note}"
    monkeypatch.setattr(rules, "noted", noted)
    forget_theorems()
    assert claim.proof(candidate(claim)).holds


def is_finite(term):
    """It has no limit, derivative or unknown function, so that one point settles it."""
    inner = term[3:] if term[0] in ("explicit", "recursive") else parts(term)
    return term[0] not in ("tends", "slope", "unknown") and all(map(is_finite, inner))


@cache
def holds_at_small_values(statement):
    """At up to 12 points of its domain, spread evenly. There has to be one."""
    _, variables, conditions, conclusion = statement
    ranges = {"whole": [0, 1, 4, 2, -1], "real": ["1/3", 0, 1, "-1/2", "5/2"]}
    axes = [map(Fraction, ranges[variable[0]]) for variable in parts(variables)]
    points = (dict(zip(parts(variables), each, strict=True)) for each in itertools.product(*axes))
    inside = [point for point in points if is_true(conditions, point)]
    return bool(inside) and all(
        is_true(conclusion, point) for point in inside[:: math.ceil(len(inside) / 12)]
    )


@each_claim
def test_each_step_has_a_domain_that_is_not_empty_and_is_true_there(claim):
    for step in steps(claim):
        if step.statement[0] == "all" and is_finite(step.statement):
            assert holds_at_small_values(step.statement), step.note


@each_claim
def test_each_step_is_typeset(claim):
    proof = claim.proof(candidate(claim))
    for text in [*(step.text for step in proof.steps), *proof.trusted]:
        assert "<merror" not in markup.html(text)
        assert "\\" not in markup.plain(text)


def test_the_axioms_are_computed():
    named = {
        id: {text.partition(".")[0] for text in claim.proof(candidate(claim)).trusted}
        for id, claim in CLAIMS.items()
    }
    assert named["eq-31"] == named["eq-14"] == named["ordering"] == set()
    assert named["weights-limit"] == {WALLIS}
    assert named["sensitivity-limit"] == {WALLIS, ARCSINE, ARCCOS_OF_ONE}
    assert named["hebb"] == {"The mean value theorem"}


def test_the_axioms_agree_with_arithmetic():
    def distance(statement, index, point):
        _, (_, variable), moving, limit = statement
        return abs(value(moving - limit, point | {variable: Fraction(index)}))

    assert distance(AXIOMS[WALLIS], 1000, {}) == pytest.approx(1 / 4000, rel=1e-3)
    _, (_, x), _, series = AXIOMS[ARCSINE]
    assert distance(series, 60, {x: Fraction(-1, 2)}) < 1e-36
    assert distance(series, 100, {x: Fraction(1)}) == pytest.approx(
        1 / mp.sqrt(100 * mp.pi), rel=1e-2
    )
    assert is_true(AXIOMS[ARCCOS_OF_ONE], {})


@pytest.mark.parametrize(("m", "size"), [(1, 1), (1, 4), (3, 3), (3, 6), (5, 6)])
def test_the_proofs_sum_is_the_definition_of_eq_1(m, size):
    def label(entries):
        return sum(entries[:m]) > 0

    inputs = list(itertools.product((-1, 1), repeat=size))
    changes = [
        sum(a != b for a, b in zip(first, second, strict=True))
        for first, second in itertools.product(inputs, repeat=2)
        if label(first) != label(second)
    ]
    for flips in range(size + 1):
        point = {notation.M: m // 2, counting.N: size, counting.P: flips}
        share = value(counting.EQ_1, {name: Fraction(each) for name, each in point.items()})
        assert share == Fraction(changes.count(flips), 2**size * math.comb(size, flips))


def test_the_theorems_about_the_series_speak_of_the_one_that_eq_1_tends_to():
    d = notation.series(eq_32).d
    assert d == notation.series(*eq_31).d
    assert value(d(7, number(Fraction(1, 5))), {}) == symbolic.sensitivity(7, "1/5")


def arccosine(p):
    return acos(1 - 2 * p) / pi


def bumped(p):
    left, right = p - Rational(42, 100), p - Rational(48, 100)
    return arccosine(p) + 50 * (left / sqrt(left**2) - right / sqrt(right**2))


def right_at_small_dilutions(m, n):
    return eq_32(m, n) * (1 - (m - 1) * (m - 3) * (m - 5) * (m - 7) * (m - 9) * (m - 11))


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("arccos_limit", (eq_32, bumped, proved_rate)),
        ("arccos_limit", (eq_32, lambda p: arccosine(p) * (3 * p - 1) / (3 * p - 1), proved_rate)),
        ("arccos_limit", (eq_32, lambda p: 1.0 * arccosine(p), proved_rate)),
        ("arccos_limit", (eq_32, arccosine, lambda m: -proved_rate(m))),
        ("sensitivity_series", right_at_small_dilutions),
        ("positivity", right_at_small_dilutions),
        ("normalisation", (right_at_small_dilutions, 1)),
        ("concavity", (eq_32, Fraction(501, 1000))),
        ("ordering", (eq_32, Fraction(501, 1000))),
        ("resonance", lambda q: 2 * q + 3),
        ("resonance", lambda q: -(2 * q + 1)),
        ("concavity", (eq_32, -1)),
        ("ordering", (eq_32, 0)),
    ],
)
def test_a_false_candidate_is_refused_at_a_step_that_is_shown(name, wrong):
    proof = getattr(proofs, name)(wrong)
    assert not proof.holds
    assert "The kernel refuses" in markup.plain(proof.steps[-1].text)


def branching_code(proof, formula):
    """The functions of a candidate that compare or branch, which `read` would not see."""
    ran = set()

    def watch(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith(("verification", "tests")):
            ran.add(frame.f_code)

    notation.series.cache_clear()
    members, earlier = formula if isinstance(formula, tuple) else (formula,), sys.getprofile()
    sys.setprofile(watch)
    try:
        proof.states(*members)
    finally:
        sys.setprofile(earlier)
    assert ran
    choices = "POP_JUMP_IF", "COMPARE_OP", "CONTAINS_OP", "IS_OP"
    return [
        code.co_name
        for code in ran
        if any(each.opname.startswith(choices) for each in dis.get_instructions(code))
    ]


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_a_proved_candidate_is_one_formula_for_all_arguments(claim):
    assert branching_code(claim.proof, candidate(claim)) == []


def test_an_exception_written_in_python_is_noticed():
    assert branching_code(proofs.resonance, lambda q: 7 if q == 500 else 2 * q + 1)


def test_a_true_theorem_about_something_else_proves_nothing():
    x = notation.x
    other = Argument(lambda c: every([], x + c > x), lambda goal, c: show("", equals(1, 1)))
    assumed = Argument(other.states, lambda goal, c: rules.assume(goal))
    honest = Argument(other.states, lambda goal, c: show("Add.", goal))
    assert [each(1).holds for each in (other, assumed, honest)] == [False, False, True]
    assert not free(record(honest.theorem(1)).statement)
