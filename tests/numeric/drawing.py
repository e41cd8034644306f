"""Arguments across all magnitudes, and the one comparison that the reference tests use."""

import math
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from symbolic import Teacher


def dilutions(top):
    """Odd m up to `top`, spread evenly in log m."""
    return st.floats(0, 1).map(lambda share: int(top**share) | 1)


def dilutions_or_sphere(top):
    return dilutions(top) | dilutions(top) | dilutions(top) | st.just("inf")


def teachers_beyond(top, least_noise=1e-12):
    """Majorities of up to `top` inputs, and the sphere, with ties, flips or field noise."""

    def level(least, most):
        sizes = magnitudes(math.log10(least), math.log10(most)) | st.floats(max(least, 0.02), most)
        return st.just(0) | sizes.map(lambda size: max(float(f"{size:.2g}"), least))

    used = st.floats(0, 1).map(lambda share: round(top**share))
    return st.builds(
        Teacher, used | used | st.just("inf"), flip=level(1e-12, 0.45), noise=level(least_noise, 3)
    ).filter(lambda teacher: not teacher.in_the_paper)


def magnitudes(low, high):
    """Floats from 10^low to 10^high, spread evenly in the exponent."""
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


def scaled(lowest, highest):
    """Positive fractions from about 10^lowest to 10^highest."""
    return st.builds(
        lambda mantissa, power: Fraction(mantissa, 1000) * Fraction(10) ** power,
        st.integers(100, 999),
        st.integers(lowest + 1, highest),
    )


def overlaps(closest):
    """Overlaps strictly between 0 and 1, up to within 10^−closest of 1."""
    return scaled(-1, 0) | scaled(-closest, 0).map(lambda gap: 1 - gap) | scaled(-30, 0)


def stabilities(largest):
    sizes = scaled(-1, 1) | scaled(-largest, largest)
    return sizes | sizes.map(lambda size: -size) | st.just(Fraction(0))


def assert_digits(value, reference, digits):
    """`value` is within a tenth of a unit of the last of `digits` digits. NaN fails."""
    with mpmath.workdps(digits + 30):
        reference = mpmath.mpf(reference)
        assert abs(value - reference) <= abs(reference) * mpmath.mpf(10) ** -(digits + 1), (
            f"{mpmath.nstr(value, digits + 5)} is not {mpmath.nstr(reference, digits + 5)}"
        )


def assert_encloses(enclosure, value, digits):
    """The bounds agree to `digits` digits, and hold `value`, which has ten more."""
    with mpmath.workdps(digits + 30):
        unit = abs(value) * mpmath.mpf(10) ** -digits
        assert 0 <= enclosure.upper - enclosure.lower <= unit
        assert enclosure.lower - unit / 10**10 <= value <= enclosure.upper + unit / 10**10
