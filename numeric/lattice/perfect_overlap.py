"""Averages at R = 1 for a teacher from the sphere, in closed form.

There φ has the half-normal density P, the teacher's Υ is 0, and a diluted student's is a sawtooth:
its nearest level less φ. Between two steps, where those levels are a and b,

    ∫ (a − φ)(b − φ) P(φ) dφ = (a + b − φ) P(φ) + (ab + 1) erf(φ/√2).
"""

import math
from fractions import Fraction
from itertools import pairwise

import gmpy2

from numeric.arithmetic import Number, fast_arithmetic
from numeric.lattice.posterior import ROUNDING_BITS
from numeric.lattice.product import Product
from numeric.limits import refuse_if_slow


def sawtooth_average(product: Product, bits: int) -> tuple[Number, Number]:
    """The average of `product`, and a scale such that the error is below scale · 2^(−bits)."""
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
