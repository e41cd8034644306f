import pytest
from sympy import I, Rational, acos, asin, binomial, pi, sqrt

from symbolic import proofs


def bracket(m, n):
    half = (m - 1) / 2
    return binomial(2 * n, n) * binomial(m - 1 - 2 * n, half - n) / binomial(half, n)


def eq_32(m, n):
    return binomial(m, 2 * n + 1) * bracket(m, n) ** 2 / 4 ** (m - 1)


def right_at_every_spot(m, n):
    """Wrong, but not at any dilution that a spot check visits."""
    return eq_32(m, n) * (1 - (m - 1) * (m - 3) * (m - 5) * (m - 9) * (m - 21))


def weight(n):
    return 2 * binomial(2 * n, n) / (pi * 4**n * (2 * n + 1))


def arccos(p):
    return acos(1 - 2 * p) / pi


def rate(m):
    return 2 / (pi * sqrt(pi * (2 * m - 1)))


RIGHT = {
    "positivity": [eq_32],
    "decrease": [eq_32],
    "normalisation": [eq_32],
    "concavity": [eq_32],
    "ordering": [eq_32],
    "weights_limit": [eq_32, weight],
    "arccos_limit": [eq_32, arccos, rate],
    "closed_form": [lambda m, n: -I * bracket(m, n) / 2**m],
    "resonance": [lambda q: 2 * q + 1],
    "vanishing_offsets": [lambda q: 2 * q + 1],
    "completed_square": [lambda a, b: b**2 - (b - a) ** 2],
    "hebb_curve": [lambda c, alpha: c * alpha / (1 + c * alpha)],
}

WRONG = [
    ("positivity", [right_at_every_spot]),
    ("decrease", [lambda m, n: m * eq_32(m, n)]),
    ("normalisation", [right_at_every_spot]),
    ("normalisation", [eq_32, 2]),
    ("concavity", [eq_32, Rational(501, 1000)]),
    ("concavity", [lambda m, n: -eq_32(m, n)]),
    ("ordering", [eq_32, Rational(501, 1000)]),
    ("ordering", [right_at_every_spot]),
    ("weights_limit", [eq_32, lambda n: weight(n + 1)]),
    ("arccos_limit", [eq_32, lambda p: asin(1 - 2 * p) / pi, rate]),
    ("arccos_limit", [eq_32, lambda p: arccos(p) + 1, rate]),
    ("arccos_limit", [eq_32, arccos, lambda m: rate(m) / m]),
    ("arccos_limit", [eq_32, arccos, lambda m: -rate(m)]),
    ("closed_form", [lambda m, n: -I * (-1) ** n * bracket(m, n) / 2**m]),
    ("resonance", [lambda q: 4 * q + 1]),
    ("vanishing_offsets", [lambda q: 2 * q + 3]),
    ("completed_square", [lambda a, b: b**2 - (b + a) ** 2]),
    ("hebb_curve", [lambda c, alpha: alpha / (1 + alpha)]),
]


@pytest.mark.parametrize("name", proofs.__all__)
def test_the_true_statement_is_proved_and_spot_checked(name):
    proof = getattr(proofs, name)(*RIGHT[name])
    assert [step.text for step in proof.steps if not step.holds] == []
    assert proof.steps[-1].method == "spot check"
    assert proof.trusted


@pytest.mark.parametrize(("name", "candidate"), WRONG)
def test_a_wrong_statement_fails_before_the_spot_check(name, candidate):
    last = getattr(proofs, name)(*candidate).steps[-1]
    assert not last.holds
    assert last.method != "spot check"


def test_a_spot_check_notices_a_fault_in_the_layer(monkeypatch):
    monkeypatch.setattr("symbolic.fourier_weights.successive_ratio", lambda m, n: (1, 3))
    last = proofs.normalisation(eq_32).steps[-1]
    assert (last.method, last.holds) == ("spot check", False)
