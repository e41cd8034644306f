"""Baseline: the root of eq. (10) with mpmath's quad and findroot, given a good starting point.

Usage: python fixed_point.py TEACHER STUDENT DIGITS START. Prints CPU seconds, then the overlap.
"""

import sys
import time
from math import comb

from mpmath import mp, mpf

Levels = list[tuple[mpf, mpf]]


def levels(m: int) -> Levels:
    half = (m - 1) // 2
    return [
        (mpf(comb(m, half - k)) / 2 ** (m - 1), (2 * k + 1) / mp.sqrt(m)) for k in range(half + 1)
    ]


def upsilon_and_density(phi: mpf, overlap: mpf, table: Levels) -> tuple[mpf, mpf]:
    variance = 1 - overlap**2
    terms = [w * mp.exp(-((phi - overlap * mu) ** 2) / (2 * variance)) for w, mu in table]
    total = mp.fsum(terms)
    mean = mp.fdot(terms, [mu for _, mu in table]) / total
    return mean - overlap * phi, total / mp.sqrt(2 * mp.pi * variance)


def drift(overlap: mpf, teacher: Levels, student: Levels) -> mpf:
    def integrand(phi: mpf) -> mpf:
        used, _ = upsilon_and_density(phi, overlap, student)
        best, density = upsilon_and_density(phi, overlap, teacher)
        return density * used * (2 * best - used)

    return mp.quad(integrand, [-mp.inf, *(overlap * mu for _, mu in student), mp.inf])


def main() -> None:
    digits = int(sys.argv[3])
    mp.dps = digits + 5
    began = time.process_time()
    teacher, student, start = levels(int(sys.argv[1])), levels(int(sys.argv[2])), mpf(sys.argv[4])
    root = mp.findroot(lambda overlap: drift(overlap, teacher, student), (start, start + 1e-4))
    print(f"{time.process_time() - began:.3f}", mp.nstr(root, digits))


if __name__ == "__main__":
    main()
