"""The simulator against `baselines/simulate.c`, in CPU time per example on one core.

    python benchmarks/simulator.py

Each figure is the best of several tries, ours and the baseline's taking turns. Ours is a whole call
of `simulation.learn`, set-up included. The last table is in wall time, so it needs idle cores.
"""

import subprocess
import tempfile
import time
from itertools import product, starmap
from pathlib import Path

import sympy
from rich.console import Console
from rich.table import Table

from numeric import PHI, Q, R, Rule, V
from simulation import learn
from simulation.threads import read_threads
from symbolic import Teacher

SOURCE = Path(__file__).parent / "baselines" / "simulate.c"
TRIES = 4
RUNS = 50
SIZES = [51, 77, 101, 201, 467, 1001, 2719, 6007, 10_001, 31_337, 100_001]
STUDENTS = [1, 3, 9, 13, 27, 51, 201, 1001, "inf", "hebb"]

OTHER_TEACHERS = [
    Teacher(3, flip=0.05),
    Teacher(3, noise=0.3),
    Teacher(4),
    Teacher(weights=[2, 1, 1, 1]),
]

_X = R * PHI / sympy.sqrt(2 * V)
_LIMIT = sympy.sqrt(2 * Q * V / sympy.pi) / R * sympy.exp(-(_X**2)) / sympy.erfc(-_X)
RULES = [
    ("perceptron", "hebb"),
    ("adatron", "hebb"),
    (Rule(sympy.sqrt(Q) / R * (1 - R * PHI), name="m = 1, written out"), 1),
    (Rule(_LIMIT, name="m = ∞, written out"), "inf"),
    (Rule(sympy.sqrt(Q) / (1 + sympy.exp(4 * PHI)), name="logistic"), 13),
    (Rule(sympy.sqrt(Q) * (1 - sympy.tanh(2 * PHI)), name="tanh"), 13),
    (Rule(sympy.sqrt(Q) * sympy.log(1 + sympy.exp(-4 * PHI)) / 4, name="softplus"), 13),
    (Rule(sympy.sqrt(Q) * (1 - sympy.erf(PHI)) * V**0.3, name="erf and a power"), 13),
    (Rule(sympy.sqrt(Q) * (sympy.pi / 2 - sympy.atan(4 * PHI)), name="atan"), 13),
    (Rule(sympy.sqrt(Q) * (1 - sympy.sin(PHI)), name="sin"), 13),
]


def run_length(size):
    """Examples in a run: the paper's at N = 51, and fewer where each costs more."""
    return min(16_000, max(500, 5_000_000 // size))


def ours(student, size, runs, *, teacher=1, length=1, clock=time.process_time, **options):
    """Nanoseconds per example."""
    examples = length * run_length(size)
    start = clock()
    learn(teacher, student, size, [examples], range(runs), 0, **{"threads": 1} | options)
    return 1e9 * (clock() - start) / examples / runs


def baseline(program, student, size):
    """Nanoseconds per example. Its runs follow one another, so a few are as good as fifty."""
    m = student if isinstance(student, int) else 13
    arguments = (size, m, 1, run_length(size), 4 if size < 1000 else 1)
    return float(subprocess.check_output([program, *map(str, arguments)]).split()[0])


def best(*timers):
    return map(min, zip(*([timer() for timer in timers] for _ in range(TRIES)), strict=True))


def against_baseline(program, student, size):
    c, many, one = best(
        lambda: baseline(program, student, size),
        lambda: ours(student, size, RUNS),
        lambda: ours(student, size, 1, length=4),
    )
    return size, student, c, many, c / many, one, c / one


def against_built_in(rule, built_in):
    written, built = best(lambda: ours(rule, 51, RUNS), lambda: ours(built_in, 51, RUNS))
    return rule, built_in, written, built, written / built


def sphere_teacher(size):
    sphere, diluted = best(
        lambda: ours("inf", size, RUNS, teacher="inf"), lambda: ours("inf", size, RUNS)
    )
    return size, sphere, diluted, sphere / diluted


def other_teacher(teacher, student, size):
    """Against the majority of three inputs without noise."""
    other, clean = best(
        lambda: ours(student, size, RUNS, teacher=teacher),
        lambda: ours(student, size, RUNS, teacher=3),
    )
    return teacher, student, size, other, clean, other / clean


def gaussian_background(program, size):
    c, gaussian = best(
        lambda: baseline(program, 13, size),
        lambda: ours(13, size, RUNS, length=40, background="gaussian"),
    )
    return size, c, gaussian, c / gaussian


def thread_scaling(size, runs, threads):
    one, many = best(
        lambda: ours(13, size, runs, length=4, clock=time.perf_counter),
        lambda: ours(13, size, runs, length=4, clock=time.perf_counter, threads=threads),
    )
    return size, runs, threads, one, many, one / many


def show(title, columns, rows):
    table = Table(*columns, title=title)
    for row in rows:
        table.add_row(*(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    Console().print(table)


def main():
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder) / "simulate")
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run(["cc", *flags, SOURCE, "-o", program, "-lm"], check=True)
        cases = [(student, 51) for student in STUDENTS]
        cases += [(student, size) for size in SIZES[1:] for student in (1, 13)]
        show(
            "Against C (ns per example)",
            ["size", "student", "C", f"{RUNS} runs", "speed-up", "1 run", "speed-up"],
            (against_baseline(program, *case) for case in cases),
        )
        show(
            "A Gaussian background against C (ns per example)",
            ["size", "C", "ours", "speed-up"],
            [gaussian_background(program, 100_001)],
        )
    show(
        "Teachers beyond the paper (ns per example)",
        ["teacher", "student", "size", "its time", "clean", "ratio"],
        starmap(other_teacher, product(OTHER_TEACHERS, (13, "matched"), (51, 1001))),
    )
    show(
        "A user's rule at N = 51 (ns per example)",
        ["rule", "built-in", "rule's time", "built-in's time", "ratio"],
        (against_built_in(*pair) for pair in RULES),
    )
    show(
        "The teacher from the sphere (ns per example)",
        ["size", "sphere", "m_B = 1", "ratio"],
        map(sphere_teacher, (51, 1001)),
    )
    cores = sorted({2, read_threads(None)} - {1})
    show(
        "Threads (ns of wall time per example)",
        ["size", "runs", "threads", "one", "all", "speed-up"],
        starmap(thread_scaling, product((51, 1001), (RUNS, 200), cores)),
    )


if __name__ == "__main__":
    main()
