"""The density, Υ and the amplitude."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import flint
import gmpy2
import mpmath
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import numeric
from numeric.precision import to_digits
from symbolic import AccuracyError, InputError
from tests.numeric import plain_formulas as plain
from tests.numeric.drawing import (
    assert_digits,
    assert_encloses,
    dilutions,
    dilutions_or_sphere,
    overlaps,
    stabilities,
)

NEARLY_ONE = 1 - Fraction(1, 10**30)


@pytest.mark.parametrize("function", ["density", "upsilon", "amplitude"])
@given(dilutions_or_sphere(100_001), overlaps(60), stabilities(40), st.integers(1, 200))
def test_two_precisions_agree(function, m, overlap, phi, digits):
    lookup = getattr(numeric, function)
    finer = lookup(m, overlap, phi, digits=digits + 25)
    assert_digits(lookup(m, overlap, phi, digits=digits), finer, digits)


@given(dilutions_or_sphere(301), overlaps(35), stabilities(10))
def test_against_the_plain_formulas(m, overlap, phi):
    with mpmath.workdps(200):
        density, upsilon = plain.density_and_upsilon(m, plain.number(overlap), plain.number(phi))
        amplitude = upsilon / plain.number(overlap)
    assert_digits(numeric.density(m, overlap, phi), density, 30)
    assert_digits(numeric.upsilon(m, overlap, phi), upsilon, 30)
    assert_digits(numeric.amplitude(m, overlap, phi), amplitude, 30)


@given(
    dilutions_or_sphere(5001),
    overlaps(60) | st.sampled_from([0, 1]),
    stabilities(40),
    st.integers(1, 100),
)
@example("inf", 1 - Fraction(1, 10**14), Fraction(-1), 30)
@example("inf", Fraction(1, 2), Fraction(-(10**40)), 30)
@example("inf", 1 - Fraction(1, 10**60), Fraction(10**40), 30)
def test_against_arb(m, overlap, phi, digits):
    value = numeric.upsilon(m, overlap, phi, digits=digits + 10)
    assert_encloses(numeric.certified.upsilon(m, overlap, phi, digits=digits), value, digits)


@given(dilutions_or_sphere(100_001), st.fractions("1/10", "999/1000"), st.fractions(-3, 3))
@example("inf", Fraction(99, 100), Fraction(3))
def test_upsilon_is_the_slope_of_the_log_density(m, overlap, phi):
    """Tweedie's formula: RΥ = v (φ + d ln P/dφ)."""
    value, step = numeric.upsilon(m, overlap, phi, digits=20), Fraction(1, 10**30)
    assume(abs(value) > mpmath.mpf(10) ** -900)
    digits = 70 + max(0, int(-mpmath.log10(abs(value))))  # the sum cancels down to the value
    above, below = (numeric.density(m, overlap, phi + h, digits=digits) for h in (step, -step))
    with mpmath.workdps(digits):
        slope = mpmath.log(above / below) / (2 * plain.number(step))
        expected = plain.number((1 - overlap**2) / overlap) * (plain.number(phi) + slope)
    assert_digits(value, expected, 20)


@pytest.mark.parametrize(
    ("m", "overlap", "phi", "digits"),
    [
        (9, "0.99", "0.5", 1000),
        ("inf", "0.99", "-3", 1000),
        ("inf", NEARLY_ONE, "1/3", 40),
        (9, NEARLY_ONE, "2/3", 40),  # on a step
        (9, NEARLY_ONE, 1 / NEARLY_ONE, 40),  # on a level: only exp(−10²⁹) is left
        (9, "1e-9999", "1e9999", 20),
        (100_001, "0.5", "0.1", 15),
    ],
)
def test_extremes_against_arb(m, overlap, phi, digits):
    bounds = numeric.certified.upsilon(m, overlap, phi, digits=min(digits + 5, 1000))
    assert_digits(numeric.upsilon(m, overlap, phi, digits=digits), bounds.lower, digits)


def test_precision_rises_next_to_a_zero():
    with mpmath.workdps(300):
        overlap = mpmath.mpf(99) / 100
        zero = mpmath.findroot(lambda phi: plain.density_and_upsilon(9, overlap, phi)[1], 1)
        phi = Fraction(mpmath.nstr(zero, 150))
        expected = plain.density_and_upsilon(9, overlap, plain.number(phi))[1]
    assert 0 < abs(expected) < 1e-145
    assert_digits(numeric.upsilon(9, "0.99", phi), expected, 30)


@pytest.mark.parametrize(
    "arguments", [(1, "0.4", "2.5"), (9, 1, "1/3"), (9, 1, 3), (1, 1, 1), ("inf", 1, 0)]
)
def test_exact_zeros(arguments):
    assert numeric.upsilon(*arguments) == numeric.amplitude(*arguments) == 0
    assert numeric.certified.upsilon(*arguments) == (0, 0)


@given(dilutions(1001), stabilities(5))
def test_at_overlap_zero_upsilon_is_the_mean_level(m, phi):
    with mpmath.workdps(50):
        assert_digits(numeric.upsilon(m, 0, phi), mpmath.fdot(plain.levels(m)), 30)
        assert_digits(numeric.density(m, 0, phi), mpmath.npdf(plain.number(phi)), 30)


@pytest.mark.parametrize("m", [3, 9, 25, "inf"])
@pytest.mark.parametrize("phi", ["-1", "2/3", "2/5", "4/5", "0.7", "11"])
def test_overlap_one_is_the_limit(m, phi):
    """2/3, 2/5 and 4/5 lie midway between two levels."""
    with mpmath.workdps(150):
        overlap, rounded = 1 - mpmath.mpf(10) ** -50, plain.number(Fraction(phi))
        density, upsilon = plain.density_and_upsilon(m, overlap, rounded)
        assert abs(numeric.upsilon(m, 1, phi) - upsilon) < 1e-30
        assert abs(numeric.density(m, 1, phi) - density) < 1e-30
        assert abs(numeric.certified.upsilon(m, 1, phi).lower - upsilon) < 1e-29


def test_every_kind_of_number_is_read_exactly():
    expected = numeric.upsilon(9, "3/4", "-1/2")
    for kind in (float, Fraction, Decimal, mpmath.mpf, gmpy2.mpfr):
        assert numeric.upsilon(kind(9), kind(0.75), kind(-0.5)) == expected
    assert numeric.upsilon(9, 0.99, 0.5) != numeric.upsilon(9, "0.99", 0.5)


def every_lookup():
    return (
        numeric.upsilon(9, "0.99", "0.5"),
        numeric.density("inf", "0.9", "-1"),
        numeric.drift(3, 5, "0.9"),
        numeric.drift(1, "inf", "0.9999999"),
        numeric.drift("inf", "hebb", "0.3"),
        numeric.disagreement(3, "0.9"),
        numeric.disagreement(3, NEARLY_ONE),
        numeric.estimated_error(1, 3),
        numeric.fixed_point(1, 3),
        numeric.certified.drift(1, 3, "0.9", digits=10),
    )


@pytest.mark.parametrize("bits", [8, 500])
def test_the_callers_precision_is_neither_used_nor_changed(bits):
    expected = every_lookup()
    with (
        mpmath.workprec(bits),
        gmpy2.context(precision=bits, round=gmpy2.RoundUp, trap_inexact=True),
        flint.ctx.workprec(bits),
    ):
        assert every_lookup() == expected
        assert mpmath.mp.prec == gmpy2.get_context().precision == flint.ctx.prec == bits


def test_threads_do_not_share_a_precision():
    def lookups(digits):
        return (
            numeric.upsilon(1001, "0.5", 1, digits=digits),
            numeric.drift(1, 3, "0.9", digits=digits),
            numeric.certified.drift(1, 3, "0.9", digits=digits),
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lookups, [5, 60, 10, 40])) == list(map(lookups, [5, 60, 10, 40]))


def test_a_value_that_cannot_be_told_from_zero_is_an_error():
    with pytest.raises(AccuracyError, match="told from zero"):
        to_digits(10, lambda bits: (mpmath.ldexp(1, -bits), mpmath.mpf(1)))


def test_a_simple_lookup_loads_no_heavy_library():
    script = (
        "import sys, numeric; numeric.upsilon(9, '0.99', '0.5'); numeric.drift(1, 3, '0.9');"
        "print(*{'sympy', 'scipy', 'numba', 'matplotlib', 'numpy', 'flint'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.parametrize(
    ("function", "arguments", "options", "words"),
    [
        ("upsilon", (4, 0.5, 0), {}, "m must be an odd"),
        ("upsilon", (100_003, 0.5, 0), {}, "m must be an odd"),
        ("upsilon", (3, 1.5, 0), {}, "overlap must lie"),
        ("upsilon", (3, 0.5, float("nan")), {}, "phi must be a finite"),
        ("upsilon", (3, 0.5, "1e999999999"), {}, "phi is too large"),
        ("upsilon", (3, 0.5, 0), {"digits": 1001}, "digits must"),
        ("amplitude", (3, 0, 1), {}, "overlap must be above 0"),
        ("density", (9, 1, "1/3"), {}, "delta function"),
    ],
)
def test_bad_input(function, arguments, options, words):
    with pytest.raises(InputError, match=words):
        getattr(numeric, function)(*arguments, **options)
