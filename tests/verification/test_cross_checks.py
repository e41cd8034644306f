"""`cross_check`. Each case has its false-alarm rate of 1e-4, and its allowance for finite N."""

import pytest
import sympy as sp

from numeric import PHI, Q, R, Rule
from symbolic.inputs.errors import AccuracyError, InputError
from verification import cross_check

MARGIN = Rule(sp.sqrt(Q) * sp.Max(0, 0.5 - PHI), name="margin $")
QUICK = {"size": 400, "runs": 100, "seed": 11}


@pytest.mark.parametrize(
    ("rule", "teacher"),
    [
        (MARGIN, 3),
        ("perceptron", "inf"),
        (sp.Piecewise((1 - sp.sqrt(Q) * PHI, PHI < R), (0, True)), 5),
        (sp.Min(1, sp.exp(-3 * PHI)), "inf"),
        (Rule(-1), 1),
        (7, 3),
    ],
    ids=str,
)
def test_theory_and_simulation_agree(rule, teacher):
    result = cross_check(rule, teacher, **QUICK)
    assert result.verdict == "agrees", result
    assert all(row["lower"] <= row["ode_error"] <= row["upper"] for row in result.rows)


@pytest.mark.parametrize("theory", [1.5 * MARGIN.expression, "adatron", 3], ids=str)
def test_another_rule_is_rejected(theory):
    assert cross_check(MARGIN, 3, theory=theory, **QUICK).verdict == "disagrees"


def test_a_loose_comparison_confirms_nothing():
    assert cross_check(1, 1, size=40, alpha=300, runs=20, seed=0).verdict == "inconclusive"


def test_the_seed_is_recorded_and_the_plot_is_saved(tmp_path):
    result = cross_check(MARGIN, 3, size=40, runs=20)
    assert cross_check(MARGIN, 3, size=40, runs=20, seed=result.seed).rows == result.rows
    result.save_plot(tmp_path / "check.png")
    assert (tmp_path / "check.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="plot must be"):
        result.save_plot(tmp_path / "check.txt")


@pytest.mark.parametrize("option", [{"size": 60}, {"runs": 3}, {"alpha": 0}, {"seed": -1}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=f"^{next(iter(option))} must"):
        cross_check("hebb", 9, **option)


def test_a_rule_that_is_not_real_is_named():
    with pytest.raises(AccuracyError, match=r"sqrt\(phi\) is not a finite real number"):
        cross_check(sp.sqrt(PHI), 1)
