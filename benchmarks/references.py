"""The reference lookups against their baselines, side by side in one run, in CPU seconds.

Usage: python benchmarks/references.py [--quick]
"""

import math
import runpy
import statistics
import sys
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

import flint
import mpmath
import numpy as np

import numeric
from numeric import arrays, certified
from numeric.certified.balls import average_ball
from numeric.lattice.drift_profile import drift_profile
from numeric.lattice.float_posterior import levels
from numeric.lattice.product import Product
from symbolic.teachers import read_teacher

DIGITS = 50
PAIRS = [(1, 3), (1, 13), (3, 11), (1, 27), (7, 27), (1, 45), (3, 51)]
NOISY_PAIRS = [("1 flip=0.05", 13), ("3 flip=0.01", 27), ("5 noise=0.5", 5), ("3 noise=0.2", 11)]
BASELINE = runpy.run_path(str(Path(__file__).parent / "baselines" / "fixed_point.py"))


def timed(function, repeats=1):
    """The least CPU time of `repeats` calls, each with nothing cached, and the result."""
    seconds = math.inf
    for _ in range(repeats):
        drift_profile.cache_clear()
        levels.cache_clear()
        began = time.process_time()
        result = function()
        seconds = min(seconds, time.process_time() - began)
    return seconds, result


def table_of(teacher):
    """The baseline's weights and levels. Noise moves some weight to each level's mirror image."""
    table = BASELINE["levels"](teacher.dilution)
    if not teacher.noisy:
        return table
    flip, noise = (mpmath.mpf(x.numerator) / x.denominator for x in (teacher.flip, teacher.noise))
    mirrored = [(weight, sign * level) for weight, level in table for sign in (1, -1)]
    return [
        (weight * (flip + (1 - 2 * flip) * (mpmath.ncdf(x / noise) if noise else x > 0)), x)
        for weight, x in mirrored
    ]


def plain_mpmath(teacher, student, start):
    """What baselines/fixed_point.py does."""
    with mpmath.workdps(DIGITS + 5):
        tables = table_of(teacher), table_of(student)
        start = mpmath.mpf(start)
        return mpmath.findroot(lambda r: BASELINE["drift"](r, *tables), (start, start + 1e-4))


def arb_secant(teacher, student, start):
    """The secant method on acb.integral, with the certified route's tuned integrand."""

    def drift(overlap):
        exact = Fraction(int(mpmath.ldexp(overlap, 200)), 2**200)
        ball = average_ball(Product(teacher, student), exact, flint.arb(10) ** -(DIGITS + 3))
        return mpmath.mpf(tuple(map(int, ball.mid().man_exp())))

    with mpmath.workdps(DIGITS + 5), flint.ctx.workdps(DIGITS + 10):
        old, new = mpmath.mpf(start), mpmath.mpf(start) + 1e-4
        before, previous_step = drift(old), 1
        while abs((new - old) * previous_step) > mpmath.mpf(10) ** -(DIGITS + 2):
            now, previous_step = drift(new), new - old
            old, new, before = new, new - now * (new - old) / (now - before), now
        return new


def compare_fixed_points(pairs):
    print(f"{DIGITS}-digit fixed points. The baselines start from the root's first four digits.")
    print("     teacher student     ours   mpmath  ratio digits      Arb  ratio digits")
    ratios = []
    for given in pairs:
        pair = [read_teacher(each, 99) for each in given]
        ours, point = timed(partial(numeric.fixed_point, *pair, digits=DIGITS), repeats=3)
        line, start = f"{pair[0]!s:>12} {pair[1]!s:>7} {ours:8.3f}", round(float(point.overlap), 4)
        ratios.append([])
        for baseline in (plain_mpmath, arb_secant):
            seconds, root = timed(partial(baseline, *pair, start))
            agreed = int(min(DIGITS, -mpmath.log10(abs(root - point.overlap))))
            ratios[-1].append(seconds / ours)
            line += f" {seconds:8.2f} {seconds / ours:6.0f} {agreed:6}"
        print(line, flush=True)
    plain, arb = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"Geometric means: {plain:.0f} times plain mpmath, {arb:.1f} times the Arb secant.\n")


def time_lookups(quick):
    phi, overlaps = np.linspace(-3, 4, 100_000), np.linspace(0, 1, 1000)
    alphas = np.geomspace(1e-2, 1e9, 200)
    small = [
        (numeric.upsilon, (9, "0.99", "0.5"), 30),
        (numeric.upsilon, (100_001, "0.5", "1"), 30),
        (numeric.drift, (1, 13, "0.97"), 30),
        (numeric.drift, ("inf", "inf", "0.9"), 30),
        (numeric.fixed_point, (1, 13), 10),
        (numeric.fixed_point, (7, 151), 10),
        (numeric.fixed_point, (1, 10_001), 30),
        (certified.fixed_point, (1, 13), 30),
        (numeric.curve, (1, 13, alphas), None),
        (numeric.curve, (1, 9801, alphas), None),
        (arrays.upsilon, (9, 0.99, phi), None),
        (arrays.drift, (1, 13, overlaps), None),
    ]
    large = [
        (numeric.upsilon, (100_001, "0.5", "1"), 1000),
        (numeric.disagreement, (100_001, "0.7"), 1000),
        (numeric.drift, (1, 13, "0.97"), 1000),
        (numeric.fixed_point, (1, 3), 1000),
        (numeric.fixed_point, (1001, 10_001), 30),
        (numeric.curve, (1001, 10_001, alphas), None),
        (arrays.upsilon, (100_001, 0.5, phi), None),
    ]
    for function, arguments, digits in small if quick else small + large:
        options = {"digits": digits} if digits else {}
        seconds, _ = timed(partial(function, *arguments, **options))
        words = [f"[{a.size:,}]" if isinstance(a, np.ndarray) else str(a) for a in arguments]
        name = f"{function.__module__.removeprefix('numeric.')}.{function.__name__}"
        call = f"{name}({', '.join(words)})"
        print(
            f"{call:55} {f'{digits} digits' if digits else 'float64':>12} {seconds:9.4f}",
            flush=True,
        )


if __name__ == "__main__":
    quick = "--quick" in sys.argv
    compare_fixed_points(PAIRS[:2] if quick else PAIRS)
    compare_fixed_points(NOISY_PAIRS[:1] if quick else NOISY_PAIRS)
    time_lookups(quick)
