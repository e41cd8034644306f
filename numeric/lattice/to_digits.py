"""An average to a number of digits, at any overlap up to R = 1."""

from fractions import Fraction

import mpmath

from numeric.arithmetic import Number
from numeric.lattice.averages import planned
from numeric.lattice.perfect_overlap import leak, sawtooth_average
from numeric.lattice.product import Product
from numeric.lattice.zero_overlap import hears_half_its_signal
from numeric.precision import as_mpf, bits_for, to_digits
from symbolic.teachers import SPHERE


def average(product: Product, overlap: Fraction, digits: int) -> mpmath.mpf:
    """The average of `product` over the teacher's stabilities."""
    if overlap == 1 and product.vanishes_at_one:
        return mpmath.mpf(0)
    if overlap == 1 and product.leaks:
        return as_mpf(mpmath.fneg(leak(product, bits_for(digits)), exact=True))
    if overlap == 0 and hears_half_its_signal(product):
        return mpmath.mpf(0)

    def evaluate(bits: int) -> tuple[Number, Number]:
        # The average is within O(√v) of its limit, so below the floor R is 1 to all the bits.
        variance, floor_bits = 1 - overlap**2, 2 * bits + 64
        flat = not (product.spherical_factors and product.vanishes_at_one)
        if flat and variance < (floor := Fraction(1, 1 << floor_bits)):
            if product.teacher == SPHERE and all(each.in_the_paper for each in product.students):
                return sawtooth_average(product, bits)
            if product.vanishes_at_one:  # in proportion to v, whose smallness need cost no bits
                with planned(product, floor, bits + floor_bits) as plan:
                    number = plan.ar.number
                    return plan.value() * number(variance / floor), plan.scale * number(variance)
            variance = floor
        with planned(product, variance, bits) as plan:
            return plan.value(), plan.scale

    return to_digits(digits, evaluate, spare_bits=16)
