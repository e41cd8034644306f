"""Every command and public function family, at three sizes a factor of ten apart.

Run as `python benchmarks/interfaces.py [WORD ...]`; words select cases. Times are wall seconds.

  command  the whole command line, in a new process, and its peak memory
  cold     the Python call in a new process, imports included
  warm     the Python call after one at a smaller size, so that it is not a remembered answer
  growth   warm, over warm at the size before
"""

import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

PROGRAM = Path(sysconfig.get_path("scripts"), "twoteachers")
DILUTIONS, WIDE, DIGITS = (87, 873, 8731), (873, 8731, 87313), (9, 90, 900)
LONG = (10**4, 10**5, 10**6)


def ref(command, function, **arguments):
    """The same lookup, as a command line and as a Python call."""
    options = " ".join(f"--{name} '{value}'" for name, value in arguments.items())
    keywords = ", ".join(f"{name}='{value}'" for name, value in arguments.items())
    return f"{command} {options}", f"{function}({keywords})"


def simulate(**changes):
    usual = {"teacher": 3, "student": 17, "size": 73, "examples": 10**4, "runs": 48, "seed": 1}
    return ref("simulate", "simulation.simulate", **usual | changes)


POINT = {"overlap": "0.937", "phi": "0.41"}
PAIR = {"teacher": 5, "student": 19}
TRIPLE = {"teacher": 5, "m1": "{}", "m2": 19, "overlap": "0.937"}
CASES = {
    "coefficient, m": (WIDE, *ref("ref coefficient", "symbolic.coefficient", m="{}", n=1)),
    "all coefficients, m": (DILUTIONS, *ref("ref coefficient", "symbolic.coefficients", m="{}")),
    "polynomial, m": (
        DILUTIONS,
        *ref("ref sensitivity", "symbolic.sensitivity_coefficients", m="{}"),
    ),
    "sensitivity, m": (WIDE, *ref("ref sensitivity", "symbolic.sensitivity", m="{}", p="3/7")),
    "finite sensitivity, m": (
        WIDE,
        *ref("ref sensitivity", "symbolic.finite_sensitivity", m="{}", size=123457, flips=999),
    ),
    "density, m": (WIDE, *ref("ref density", "numeric.density", m="{}", **POINT)),
    "amplitude, m": (WIDE, *ref("ref amplitude", "numeric.amplitude", m="{}", **POINT)),
    "upsilon, m": (WIDE, *ref("ref upsilon", "numeric.upsilon", m="{}", **POINT)),
    "upsilon, digits": (DIGITS, *ref("ref upsilon", "numeric.upsilon", m=87, **POINT, digits="{}")),
    "certified upsilon, m": (
        WIDE,
        *ref("ref upsilon --certify", "numeric.certified.upsilon", m="{}", **POINT),
    ),
    "disagreement, teacher": (
        WIDE,
        *ref("ref disagreement", "numeric.disagreement", teacher="{}", overlap="0.937"),
    ),
    "integral, m": (DILUTIONS, *ref("ref integral", "numeric.integral", **TRIPLE)),
    "certified integral, m": (
        DILUTIONS,
        *ref("ref integral --certify", "numeric.certified.integral", **TRIPLE),
    ),
    "drift, digits": (
        DIGITS,
        *ref("ref drift", "numeric.drift", **PAIR, overlap="0.937", digits="{}"),
    ),
    "fixed point, m": (
        DILUTIONS,
        *ref("ref fixed-point", "numeric.fixed_point", teacher=5, student="{}"),
    ),
    "fixed point, teacher": (
        (7, 87, 873),
        *ref("ref fixed-point", "numeric.fixed_point", teacher="{}", student=19),
    ),
    "fixed point, digits": (
        DIGITS,
        *ref("ref fixed-point", "numeric.fixed_point", **PAIR, digits="{}"),
    ),
    "certified fixed point, m": (
        DILUTIONS,
        *ref("ref fixed-point --certify", "numeric.certified.fixed_point", teacher=5, student="{}"),
    ),
    "noisy fixed point, teacher": (
        (8, 87, 873),
        *ref(
            "ref fixed-point", "numeric.fixed_point", teacher="{} flip=0.03 noise=0.2", student=19
        ),
    ),
    "roots, m": (DILUTIONS, *ref("ref roots", "numeric.roots", teacher=5, student="{}")),
    "estimates, m": (
        DILUTIONS,
        *ref("ref estimates", "numeric.estimates", teacher=5, student="{}"),
    ),
    "collapsed state, digits": (
        (9, 90, 300),
        *ref("ref collapsed-state", "numeric.collapsed_state", teacher=1, student=19, digits="{}"),
    ),
    "matched curve, teacher": (
        (8, 87, 873),
        *ref("curve", "numeric.curve", teacher="{} flip=0.03", student="matched", alpha=1000),
    ),
    "weighted curve, alpha": (
        (10, 100, 1000),
        *ref("curve", "numeric.curve", teacher="weights=7,5,4,3,3,1,1", student=19, alpha="{}"),
    ),
    "curve, m": (DILUTIONS, *ref("curve", "numeric.curve", teacher=5, student="{}", alpha=1000)),
    "curve of a rule, alpha": (
        (10, 100, 1000),
        *ref("curve", "numeric.curve", teacher=5, student="adatron", alpha="{}"),
    ),
    "array upsilon, points": (LONG, None, "numeric.arrays.upsilon(87, 0.937, grid({}))"),
    "array density, points": (LONG, None, "numeric.arrays.density(87, 0.937, grid({}))"),
    "array sensitivity, points": (LONG, None, "numeric.arrays.sensitivity(87, grid({}))"),
    "array drift, points": ((100, 1000, 10**4), None, "numeric.arrays.drift(5, 19, grid({}))"),
    "simulate, m": (DILUTIONS, *simulate(student="{}")),
    "simulate, N": ((73, 731, 7313), *simulate(size="{}")),
    "simulate, examples": (LONG, *simulate(examples="{}")),
    "simulate, runs": ((48, 480, 4800), *simulate(runs="{}")),
    "simulate noisy, examples": (LONG, *simulate(teacher="4 flip=0.03 noise=0.2", examples="{}")),
    "simulate gaussian, N": ((10**7, 10**8, 10**9), *simulate(size="{}", background="gaussian")),
    "simulate a rule, examples": (LONG, *simulate(student="adatron", examples="{}")),
    "simulate adaptive, N": (
        (73, 731, 7313),
        *simulate(student="adaptive", size="{}", examples=200, runs=8),
    ),
    "probe, samples": (LONG, None, "simulation.sample_drift(3, 17, 73, 0.9, {}, seed=1)"),
    "cross-check, N": (
        (73, 731, 7313),
        None,
        "verification.cross_check('adatron', 3, size={}, alpha=5, runs=24, seed=1)",
    ),
}
SCRIPT = """
import time
import numeric, simulation, symbolic, verification
def grid(points):
    import numpy
    return numpy.linspace(0.001, 0.999, points)
{warm_up}
began = time.perf_counter()
{call}
print(time.perf_counter() - began)
"""


def process(arguments, **environment):
    """Wall seconds, the peak megabytes of its largest process, and the end of its output."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        child = subprocess.Popen(
            arguments, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        output.seek(max(0, output.tell() - 500))
        ending = output.read().decode(errors="replace")
    if status:
        raise SystemExit(f"{arguments} failed:\n{ending}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), ending


def python(call, warm_up=""):
    return process([sys.executable, "-c", SCRIPT.format(call=call, warm_up=warm_up)])


def time_case(name, sizes, command, call):
    before, smaller = None, sizes[0] * 3 // 5 | 1
    for size in sizes:
        cold, memory, _ = python(call.format(size))
        warm = float(python(call.format(size), warm_up=call.format(smaller))[2])
        line = "-"
        if command:
            seconds, memory, _ = process([PROGRAM, *shlex.split(command.format(size))])
            line = f"{seconds:.2f}"
        growth = f"{warm / before:.1f}" if before else ""
        print(f"{name:27}{size:9}{line:>9}{memory:6.0f}{cold:7.2f}{warm:9.4f}{growth:>8}")
        before = warm


def time_whole_commands():
    def show(name, arguments, **environment):
        seconds, memory, _ = process(arguments, **environment)
        print(f"{name:36}{seconds:9.2f}{memory:6.0f}")

    floor = "import mpmath, typer\ndef main(m: str = ''): pass\ntyper.run(main)"
    show("mpmath and an empty Typer command", [sys.executable, "-c", floor])
    show("import sympy", [sys.executable, "-c", "import sympy"])
    for line in ("--help", "explain", "explain eq-12", "explain eq-33", "errata"):
        show(line, [PROGRAM, *line.split()])
    for line in (simulate()[0], "verify"):
        with tempfile.TemporaryDirectory() as cache:
            for state in ("compiling", "compiled"):
                show(
                    f"{line.split()[0]}, {state}",
                    [PROGRAM, *shlex.split(line)],
                    NUMBA_CACHE_DIR=cache,
                )


def main():
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    print(f"{'':27}{'size':>9}{'command':>9}{'MB':>6}{'cold':>7}{'warm':>9}{'growth':>8}")
    words = sys.argv[1:]
    if not words or "commands" in words:
        time_whole_commands()
    for name, case in CASES.items():
        if not words or any(word in name for word in words):
            time_case(name, *case)


if __name__ == "__main__":
    main()
