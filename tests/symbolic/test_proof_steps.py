"""The toolkit must refuse whatever is not so, at the edge of a range above all."""

import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, binomial, factorial

from symbolic.proofs.normal_form import normal_form
from symbolic.proofs.notation import M, k, n, rho, u, x
from symbolic.proofs.steps import (
    identity,
    nonnegative,
    odd,
    positive,
    proof,
    spot_check,
    tends_to,
)

shifts = st.integers(0, 4)


@given(shifts, shifts, shifts, st.sampled_from([2, 6, Rational(-1, 4)]), shifts, shifts)
def test_the_normal_form_keeps_the_value(a, b, c, base, n_, k_):
    def term(n, k):
        return binomial(2 * n + k, n) * factorial(k) * sympy.S(base) ** (2 * n - k)

    ratio = term(n + a, k + b) / term(n + c, k)
    reduced = normal_form(ratio)
    assert reduced.free_symbols <= {n, k}
    assert reduced.subs({n: n_, k: k_}) == ratio.subs({n: n_, k: k_})


def test_an_identity_that_only_fails_away_from_the_samples_is_refused():
    assert not identity("", n * (n - 2), 0).holds


def test_a_factorial_that_may_be_negative_is_refused():
    assert not identity("", factorial(n), n * factorial(n - 1)).holds
    assert identity("", factorial(n), n * factorial(n - 1), {n: k + 1}).holds
    assert not positive("", binomial(M, n)).holds
    assert positive("", binomial(M, n), {M: n + k}).holds


def test_the_samples_catch_a_faulty_normal_form(monkeypatch):
    monkeypatch.setattr("symbolic.proofs.steps.normal_form", lambda _: sympy.S.Zero)
    assert not identity("", u(n + 1), u(n)).holds
    assert not nonnegative("", -u(n)).holds


def test_signs():
    assert nonnegative("", n).holds
    assert not positive("", n).holds
    assert not positive("", 100 - n).holds
    assert not positive("", rho ** (2 * n + 1)).holds
    assert positive("", rho ** (2 * n + 1), {rho: 1 / (1 + x)}).holds
    assert not positive("", (-1) ** n).holds


def test_parity():
    assert odd("", (2 * n + 1) * (2 * k + 1)).holds
    assert not odd("", n + 1).holds
    assert not odd("", 2 * x + 1).holds


def test_limits():
    assert tends_to("", u(n + 1) / u(n), n, 1).holds
    assert not tends_to("", u(n + 1) / u(n), n, 0).holds
    assert not tends_to("", 2**n / n, n, 0).holds
    assert not tends_to("", 1 / (k * n + 1), n, 0).holds  # it is 1 at k = 0


def test_a_spot_check_needs_a_point():
    assert not spot_check("", []).holds
    assert not spot_check("", [True, False]).holds


def test_the_text_shows_what_was_checked():
    step = positive("Clearly", u(M - n), {M: n + k}, so="Done.")
    assert step.text == (
        r"Clearly $$u_{M - n} > 0$$ with $M = k + n$, for all whole $k, n \ge 0$. Done."
    )


def test_a_proof_ends_at_its_first_failure():
    @proof("A rule.")
    def argument():
        yield from (identity("", 1, right) for right in (1, 2, 1))

    assert [step.holds for step in argument().steps] == [True, False]
    assert not argument().holds
    assert argument().trusted == ("A rule.",)


def test_hidden_poles_rounded_numbers_and_moving_limits_are_refused():
    assert not identity("", (n**2 - 25) / (n - 5), n + 5).holds
    assert identity("", (n**2 - 25) / (n + 5), n - 5).holds
    assert not identity("", sympy.Float(1) + sympy.Float("1e-30"), sympy.Float(1)).holds
    assert not tends_to("", n, n, n).holds
