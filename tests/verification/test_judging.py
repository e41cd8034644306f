"""The verdict follows from what the check accepts, and a check that cannot fail earns none."""

import math
from dataclasses import replace

import mpmath
import pytest

from simulation.statistics.student_t import t_quantile
from symbolic import proofs
from symbolic.proof import Proof, Step
from verification.claim import Caveat, Claim, Correction, Evidence, Outcome, Settings
from verification.claim import Verdict as V
from verification.comparing import classified, close, equal, grid, proved
from verification.judging import judge

GAUSS = Claim(
    id="gauss",
    title="A sum",
    statement="The sum of $1$ to $n$.",
    verdict=V.HOLDS,
    evidence=Evidence.EXACT,
    scope="n below 9",
    check=lambda formula, _: equal(formula, lambda n: sum(range(n + 1)), grid(n=range(9))),
    printed=lambda n: n * (n + 1) // 2,
    wrong={"off by one": lambda n: n * (n - 1) // 2},
)


def square(n):
    return n * n


def judged(**changes):
    return judge(replace(GAUSS, **changes), Settings())


@pytest.mark.parametrize(
    ("changes", "verdict", "passed"),
    [
        ({}, V.HOLDS, True),
        ({"correction": Correction(V.FALSE, "", square)}, V.HOLDS, False),
        ({"printed": square, "correction": Correction(V.FALSE, "", GAUSS.printed)}, V.FALSE, True),
        ({"caveat": Caveat(V.GAP, "", lambda _: Outcome(True, ""))}, V.GAP, True),
        ({"caveat": Caveat(V.GAP, "", lambda _: Outcome(False, ""))}, V.HOLDS, False),
    ],
)
def test_the_verdict_is_computed_and_compared_with_the_record(changes, verdict, passed):
    finding = judged(**changes)
    assert (finding.verdict, finding.passed) == (verdict, passed)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"printed": square}, "At n = 2 it gives 4; the check finds 3"),
        ({"printed": square, "correction": Correction(V.FALSE, "", square)}, "correction fails"),
        ({"check": lambda *_: Outcome(True, "")}, "accepts a wrong variant: off by one"),
        ({"wrong": {}}, "No wrong variant"),
        ({"wrong": {"crashes": lambda n: 1 / 0}}, "ZeroDivisionError"),
        ({"evidence": Evidence.PROVED}, "no proof"),
        ({"implemented_by": "numeric.nothing"}, "AttributeError"),
        ({"verdict": V.UNDECIDED, "printed": square}, "no correction"),
    ],
)
def test_undecided_never_passes(changes, problem):
    finding = judged(**changes)
    assert (finding.verdict, finding.passed) == (V.UNDECIDED, False)
    assert problem in finding.problem


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_non_finite_values_never_agree(value):
    for candidate, reference in [(value, 1.0), (1.0, value), (value, value)]:
        sides = [lambda x, y=y: y if x else 0.0 for y in (candidate, reference)]
        assert not close(*sides, grid(x=[0, 1, 0]), relative=1, absolute=1).agrees


def test_a_comparison_names_its_first_failure_or_its_worst_point_and_needs_a_point():
    assert "At n = 2 " in close(square, lambda n: n, grid(n=[1, 2, 3]), absolute=1).detail
    assert "at n = 3" in close(square, lambda n: n, grid(n=[2, 3, 1]), absolute=9).detail
    with pytest.raises(ValueError, match="no points"):
        equal(square, square, [])


def test_values_below_the_range_of_float64_are_still_told_apart():
    sides = [lambda factor=factor: factor * mpmath.mpf("1e-500") for factor in (1, 2)]
    assert not close(*sides, [{}], relative=1e-3).agrees


def ratio(q):
    return 2 * q + 1


def proving(**changes):
    fields = {
        "evidence": Evidence.PROVED,
        "proof": proofs.vanishing_offsets,
        "check": lambda candidate, _: proved(proofs.vanishing_offsets, candidate),
        "printed": ratio,
        "wrong": {"every other one": lambda q: 4 * q + 1},
    }
    return judged(**fields | changes)


def by_fiat(proof):
    return lambda candidate, _: Outcome(candidate is not rejected, "", proof)


def rejected(q):
    return q + q + 1


def test_a_proof_counts_only_if_the_kernel_gives_it_for_the_claims_own_candidate():
    assert proving().passed
    real, made_up = proofs.vanishing_offsets(ratio), Proof((Step("$1 = 1$", "algebra", True),), ())
    fooled = [
        proving(check=by_fiat(made_up), wrong={"": rejected}),
        proving(check=by_fiat(proofs.no_ties(ratio)), wrong={"": rejected}),
        proving(check=by_fiat(real), printed=square, wrong={"": rejected}),
    ]
    assert all("claim's own candidate" in finding.problem for finding in fooled)
    assert "proves a wrong variant" in proving(check=by_fiat(real), wrong={"": rejected}).problem


def test_predicates_are_compared_in_words():
    words = {"yes": "it is odd", "no": "it is even", "by": "division"}
    outcome = classified(lambda n: n > 0, lambda n: n % 2, grid(n=range(3)), **words)
    assert outcome == Outcome(False, "At n = 2 it says that it is odd; by division, it is even.")
    assert classified(lambda n: n > 0, lambda n: n % 2, grid(n=range(2)), **words).agrees


def test_the_t_quantile_is_that_of_the_tables():
    assert t_quantile(11, 0.05) == pytest.approx(2.228, abs=1e-3)
    assert t_quantile(11, 0.05, tests=5) == pytest.approx(3.169, abs=1e-3)
