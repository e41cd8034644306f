"""The adaptive student: examples to exact recovery against the counting bound, and speed.

Run as `python benchmarks/adaptive.py [SEED]`. Times are CPU time on one thread, before the student
has confirmed a teacher (after that it only checks). It exits with 1 if a target is missed.
"""

import sys
import time
from itertools import product

import numpy as np

from simulation import AdaptiveStudent, counting_bound, learn_adaptive
from symbolic.teachers import Teacher

TARGETS = {
    0: {1: 22, 3: 110, 5: 190, 9: 335, 15: 512},
    0.05: {1: 180, 3: 300, 5: 350, 9: 520, 15: 750},
}
"""By flip rate and dilution, the examples within which 95% of runs must recover the teacher at
N ≤ 500. The clean ones are 1.25 times what a student that may assume clean labels needs."""

CASES = [(size, dilution, 200) for size in (200, 500) for dilution in TARGETS[0]]
CASES += [(5001, dilution, 20) for dilution in (1, 5, 15, 51)]


def recovery_times(teacher, size, runs, seed):
    """For each run, the checkpoint from which it stays recovered. They are 3% apart."""
    bound = counting_bound(teacher.dilution, size)
    counts = np.unique(np.geomspace(bound, 10 * bound, 78).round().astype(int))
    recovered = learn_adaptive(teacher, size, counts, range(runs), seed, threads=1).recovered
    stays = np.minimum.accumulate(recovered[:, ::-1], axis=1)[:, ::-1]
    return np.where(stays, counts, np.inf).min(axis=1)


def nanoseconds_per_weight(size, rng):
    inputs = 2 * rng.integers(2, size=(200, size), dtype=np.int8) - 1
    labels = np.sign(inputs[:, :51].sum(axis=1))
    began = time.process_time()
    AdaptiveStudent(size).update(inputs, labels)
    return 1e9 * (time.process_time() - began) / inputs.size


def main(seed):
    missed = False
    print("flip      N  m_B  runs   bound  median    95%  95%/bound  target  recovered by then")
    for (flip, targets), (size, dilution, runs) in product(TARGETS.items(), CASES):
        times = recovery_times(Teacher(dilution, flip=flip), size, runs, seed)
        bound = counting_bound(dilution, size)
        median, most = np.quantile(times, [0.5, 0.95], method="higher")
        line = f"{flip:4} {size:6} {dilution:4} {runs:5} {bound:7.1f} {median:7.0f} {most:6.0f}"
        line += f" {most / bound:10.1f}"
        if size <= 500:
            line += f" {targets[dilution]:7} {np.mean(times <= targets[dilution]):18.1%}"
            missed |= most > targets[dilution]
        print(line, flush=True)
    rng = np.random.default_rng(seed)
    for size in (500, 5_000, 50_000):
        print(f"N = {size:6,}: {nanoseconds_per_weight(size, rng):.0f} ns per weight and example")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2718))
