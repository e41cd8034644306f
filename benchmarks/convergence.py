"""How often `converged` keeps its promise: each such verdict against 100 times the examples.

Run as `python benchmarks/convergence.py [SEED]`. It takes about three minutes of one core, and
exits with 1 if the promise is broken more often than sampling noise explains.
"""

import sys
from collections import Counter

from scipy.stats import binom

from simulation import simulate
from simulation.statistics.convergence import HORIZON, SAMPLING_RISK, TOLERANCE

STUDENTS = range(1, 52, 2)
CASES = [
    # teacher, size, examples, runs
    *((1, size, 16_000, 48) for size in (41, 51, 71, 101)),
    *((teacher, size, 16_000, 48) for teacher in (3, 7) for size in (41, 101)),
    *((teacher, 61, 4000, 48) for teacher in (1, 3, 5)),
    (1, 41, 100_000, 24),
]


def main(seed):
    statuses, gaps = Counter(), []
    for teacher, size, examples, runs in CASES:
        for student in STUDENTS:
            pair = {"teacher": teacher, "student": student, "size": size, "runs": runs}
            options = {"threads": 1, "test_inputs": 0, "ode": False}
            short = simulate(**pair, examples=examples, seed=seed, **options)
            statuses[short.status.item()] += 1
            if short.converged and short.tail_mean > 1e-9:
                long = simulate(**pair, examples=HORIZON * examples, seed=seed + 1, **options)
                gaps.append(gap := abs(float(short.tail_mean / long.tail_mean) - 1))
                if gap > TOLERANCE:
                    print(f"off by {gap:.1%}: {pair}, {examples} examples", flush=True)
    broken = sum(gap > TOLERANCE for gap in gaps)
    print(*(f"{count:4} {status}" for status, count in statuses.most_common()), sep="\n")
    print(f"{broken} of {len(gaps)} nonzero verdicts broken; the largest gap is {max(gaps):.2%}")
    return broken > binom.isf(1e-3, len(gaps), SAMPLING_RISK)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 0))
