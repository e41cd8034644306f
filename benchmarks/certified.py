"""What certifying costs, and how near the estimate of that cost comes. Both by processor time.

A lookup is refused by its estimate, so the estimate must be near the truth.
"""

import math
import random
import statistics
import sys
import time
from fractions import Fraction
from unittest import mock

import numeric
from numeric import certified
from numeric.lattice.drift_profile import drift_profile

LONGEST = 4
"""Cases estimated at more seconds than this are skipped."""


class Skipped(Exception):
    pass


def estimate_over_time(teacher, student, overlap, digits):
    estimates = []

    def note(seconds):
        if not LONGEST / 100 < seconds < LONGEST:
            raise Skipped
        estimates.append(seconds)

    start = time.process_time()
    with mock.patch.object(certified, "refuse_if_slow", note):
        certified.drift(teacher, student, overlap, digits=digits)
    return estimates[0] / (time.process_time() - start)


def seconds_for_small_students(lookup):
    drift_profile.cache_clear()
    start = time.process_time()
    for student in range(1, 52, 2):
        lookup(1, student)
    return time.process_time() - start


def compare_roots(repeats=3):
    lookups = numeric.fixed_point, certified.fixed_point
    rounds = [[*map(seconds_for_small_students, lookups)] for _ in range(repeats)]
    plain, proved = map(min, zip(*rounds, strict=True))
    print(
        f"30-digit roots for m = 1 to 51: {plain:.2f} s, and {proved:.2f} s with the proof that "
        f"none is missing: {proved / plain:.1f} times as long\n"
    )


def compare_estimates(cases):
    draw, ratios = random.Random(0), []

    def dilution(largest):
        return "inf" if draw.random() < 0.2 else int(largest ** draw.random()) | 1

    while len(ratios) < cases:
        overlap = 1 - Fraction(1, round(10 ** draw.uniform(0.2, 7)))
        case = dilution(1001), dilution(10_001), overlap, round(10 ** draw.uniform(0.7, 2.6))
        try:
            ratios.append(estimate_over_time(*case))
        except Skipped:
            continue
        print(*case, f"{ratios[-1]:.2f}", flush=True)
    within = sum(abs(math.log(ratio)) < math.log(3) for ratio in ratios)
    print(
        f"estimate/time: median {statistics.median(ratios):.2f}, from {min(ratios):.2f} to "
        f"{max(ratios):.2f}; {within} of {cases} within a factor of 3"
    )


if __name__ == "__main__":
    compare_roots()
    compare_estimates(int(sys.argv[1]) if sys.argv[1:] else 50)
