"""The drift at R = 0, in closed form: c (2⟨x⟩ − c), where c is the ⟨x⟩ that the student expects."""

from numeric.arithmetic import wide_arithmetic
from numeric.lattice.product import Product
from numeric.mean_field import mean_field, squared_mean_field

_BITS = 256
"""Enough to leave a float64 where 2⟨x⟩ and c agree to 60 digits."""


def initial_drift(product: Product) -> float:
    """The drift at R = 0, to the relative accuracy of float64."""
    if hears_half_its_signal(product):
        return 0.0
    with wide_arithmetic(_BITS) as ar:
        expected = mean_field(ar, product.first)
        return float(expected * (2 * mean_field(ar, product.teacher) - expected))


def hears_half_its_signal(product: Product) -> bool:
    """Whether it is a drift with 2⟨x⟩ = c exactly."""
    if product.second or not product.teacher.noisy:
        return False
    square, unit = squared_mean_field(product.teacher)
    return (4 * square, unit) == squared_mean_field(product.first)
