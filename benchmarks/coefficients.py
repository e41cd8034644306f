"""Every a_n^m at m = 10,001: `symbolic.coefficients` beside eq. (32) with sympy's binomials.

Run as `python benchmarks/coefficients.py`. Times are CPU seconds; the two lists must be equal.
"""

import os
import time

# sympy at its best: with its default, python-flint, its binomials are many times slower.
os.environ["SYMPY_GROUND_TYPES"] = "gmpy"

import sympy
from gmpy2 import mpq

from symbolic import coefficients

DILUTION = 10_001
TARGET = 20


def eq_32(m):
    choose, half = sympy.binomial, m // 2
    return [
        choose(m, 2 * n + 1)
        * (choose(2 * n, n) * choose(m - 1 - 2 * n, half - n) / choose(half, n)) ** 2
        / 4 ** (m - 1)
        for n in range(half + 1)
    ]


def timed(function):
    began = time.process_time()
    result = function(DILUTION)
    return result, time.process_time() - began


def main():
    ours, our_seconds = timed(coefficients)
    theirs, their_seconds = timed(eq_32)
    if ours != [mpq(value.p, value.q) for value in theirs]:
        raise SystemExit("The two lists differ.")
    print(f"All {len(ours):,} coefficients at m = {DILUTION:,}")
    print(f"  (32) with sympy's binomials  {their_seconds:8.3f} s")
    print(f"  symbolic.coefficients        {our_seconds:8.3f} s")
    print(f"  ratio {their_seconds / our_seconds:.0f} (target {TARGET})")


if __name__ == "__main__":
    main()
