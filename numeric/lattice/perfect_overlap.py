"""Averages at R = 1, in closed form. There a student's Υ is its nearest level less φ."""

import math
from fractions import Fraction
from itertools import pairwise

import gmpy2
import mpmath

from numeric.arithmetic import Number, fast_arithmetic, wide_arithmetic
from numeric.lattice.level_weights import log_binomial, log_label_probability
from numeric.lattice.posterior import ROUNDING_BITS
from numeric.lattice.product import Product
from numeric.limits import refuse_if_slow
from numeric.precision import as_mpf, size_in_bits


def sawtooth_average(product: Product, bits: int) -> tuple[Number, Number]:
    """For the sphere: the average, and a scale such that the error is below scale · 2^(−bits).

    φ has the half-normal density P. Between two steps, where the nearest levels are a and b,

        ∫ (a − φ)(b − φ) P(φ) dφ = (a + b − φ) P(φ) + (ab + 1) erf(φ/√2).
    """
    m1, m2 = product.first.squared_norm, (product.second or product.first).squared_norm
    # Steps are held as φ², which is exact. Past the last, P is below 2^(−precision).
    precision = bits + ROUNDING_BITS
    last = Fraction(3 * precision, 2)
    steps = {min(Fraction(even**2, m), last) for m in (m1, m2) for even in range(0, m, 2)} | {last}
    refuse_if_slow(len(steps) * 1e-3 * (precision / 1000) ** 2.5)
    with fast_arithmetic(precision + ROUNDING_BITS) as ar:
        points = []
        for square in sorted(steps):
            phi, exponent = ar.sqrt(ar.number(square)), ar.number(square / 2)
            density = ar.exp(-exponent) * ar.sqrt(2 / ar.pi)
            points.append((square, phi, density, gmpy2.erf(ar.sqrt(exponent))))
        total = ar.number(0)
        for (square, *start), (_, *end) in pairwise(points):
            a, b = (min(math.isqrt(int(square * m)) | 1, m) / ar.sqrt(m) for m in (m1, m2))
            low, high = (
                (a + b - phi) * density + (a * b + 1) * mass for phi, density, mass in (start, end)
            )
            total += high - low
        return total if product.second else -total, 1 / ar.sqrt(m1 * m2)


def leak(product: Product, bits: int) -> mpmath.mpf:
    """For a noisy majority: the part D of −drift that the wrong labels cause.

    They bring negative levels, which the student takes for its lowest. If it would otherwise learn
    the teacher, D is all there is, and near R = 1 the drift is what it was less D.
    """
    teacher, student = product.teacher, product.first
    m = teacher.squared_norm
    sizes = {n: log_binomial(m, n) + log_label_probability(teacher, n) for n in range(-m, 0, 2)}
    least = max(sizes.values()) - (bits + ROUNDING_BITS) * math.log(2)
    with wide_arithmetic(bits + ROUNDING_BITS + size_in_bits(least)) as ar:
        lowest = 0 if student.spherical else student.margins[0] / ar.sqrt(student.squared_norm)
        return as_mpf(
            sum(
                teacher.level_weight(ar, n) * (lowest - n / ar.sqrt(m)) ** 2
                for n, size in sizes.items()
                if size >= least
            ),
            bits,
        )
