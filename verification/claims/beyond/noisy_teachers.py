"""Whether the paper's findings survive noise and ties."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

import numeric
from numeric.students import StudentLike
from symbolic import SPHERE, Teacher
from verification.claim import Evidence, Outcome, Settings, claim
from verification.comparing import Formula, all_of, close, grid
from verification.exhibits import Table
from verification.figures.noise import cost_of_guesses, residual_against_flips
from verification.routes.noisy_labels import METHOD, matches_runs, window


def _square_root_law(teacher: int, student: int, flip: float, mirrored: int = 1) -> float:
    m = teacher
    mismatch = sum(
        math.comb(m, (m - n) // 2) / 2 ** (m - 1) * (student**-0.5 + mirrored * n / m**0.5) ** 2
        for n in range(1, m + 1, 2)
    )
    return math.asin(math.sqrt(flip * mismatch)) / math.pi


def _first_root(teacher: Teacher, student: StudentLike) -> float:
    return float(numeric.fixed_point(teacher, student, digits=8).error)


@claim(
    id="noise-ends-resonances",
    title="The resonances do not survive noise",
    ours=True,
    statement=r"""No share $f > 0$ of flipped labels lets rule (6) reach $R = 1$. A flipped example
    has the aligned field $-\mu_k$, which the student takes for its own lowest level $1/\sqrt m$. At
    a resonance (14) the drift near $R = 1$ is therefore $1 - R^2 - D$, and for small $f$
    $$e_g^\star = \frac{\arcsin\sqrt D}{\pi},$$
    $$D = f \sum_k w_k \left(\frac{1}{\sqrt m} + \mu_k\right)^2.$$
    So the advantage of a resonance fades as $\sqrt f$, and is lost at once when the noise closes
    the bottleneck on the way there.""",
    scope=r"""Against the first root of (10), found by quadrature, for five resonant pairs at
    $f = 10^{-5}$, to a relative $10^{-6}$.""",
    rests_on=("eq-8", "eq-14"),
    printed=_square_root_law,
    wrong={
        "the resonance survives": lambda teacher, student, flip: 0.0,
        "the level is not mirrored": partial(_square_root_law, mirrored=-1),
    },
    exhibits=lambda settings: [residual_against_flips(_square_root_law)],
)
def noise_ends_resonances(error: Formula, settings: Settings) -> Outcome:
    pairs = (1, 1), (1, 9), (1, 25), (3, 3), (3, 27)
    points = [{"teacher": m_b, "student": m, "flip": 1e-5} for m_b, m in pairs]

    def root(teacher: int, student: int, flip: float) -> float:
        return _first_root(Teacher(teacher, flip=flip), student)

    return close(error, root, points, relative=1e-6, of="the error", by="the root of (10)")


NOISY = Teacher(3, flip=0.05)
GUESSED_FLIPS, GUESSED_DILUTIONS = [0.05, 0.01, 0.2, 0.0001, 0], [3, 1, 5, 7]
GUESSES = [
    *(Teacher(3, flip=flip) for flip in GUESSED_FLIPS),
    *(Teacher(m, flip=NOISY.flip) for m in GUESSED_DILUTIONS[1:]),
]
LATE = 30


def _late_error(teacher: Teacher, student: StudentLike) -> float:
    return float(10 ** numeric.curve(teacher, student, window(LATE)).log10_error.mean())


def _guess_table(settings: Settings) -> Table:
    alpha = np.arange(0.1, 60, 0.1)

    def time(guess: Teacher) -> float | None:
        reached = alpha[numeric.curve(NOISY, guess, alpha).error < 1e-3]
        return float(reached[0]) if reached.size else None

    rows = [
        {
            "guessed $m$": guess.dilution,
            "guessed flip rate": float(guess.flip),
            "residual error": _first_root(NOISY, guess),
            r"$\alpha$ to an error of $10^{-3}$": time(guess),
        }
        for guess in GUESSES
    ]
    return Table("The teacher is a majority of 3 inputs, with 5% of its labels flipped.", rows)


@claim(
    id="wrong-guess-of-noise",
    title="A wrong guess of the noise costs time, and one of m costs the goal",
    ours=True,
    statement=r"""Make rule (6) for a guessed dilution and a guessed flip rate. With the right $m$,
    a guess from $10^{-4}$ to 0.2 of a true rate of 0.05 still learns the teacher exactly, since the
    student has the negative levels that it needs; it only arrives later. With the right rate and a
    wrong $m$ off the resonances, or with the guess that there is no noise, a residual error stays.
    The learning curves are those of the ODE (8) for the guessed $\Upsilon$.""",
    evidence=Evidence.STATISTICAL,
    scope=rf"""For $m_B = 3$ and {len(GUESSES)} guesses, from $\alpha$ = {LATE // 2} to {LATE}.
    {METHOD} Whether the error ends at 0 is read from the roots of (10).""",
    rests_on=("eq-8",),
    printed=_late_error,
    wrong={
        "the guessed rate does not matter": lambda teacher, student: _late_error(
            teacher, Teacher(student.dilution, flip=teacher.flip)
        ),
        "the true rate is 0.06": lambda teacher, student: _late_error(
            Teacher(3, flip=0.06), student
        ),
    },
    exhibits=lambda settings: [
        cost_of_guesses(NOISY, GUESSED_FLIPS, GUESSED_DILUTIONS),
        _guess_table(settings),
    ],
)
def wrong_guess_of_noise(error: Formula, settings: Settings) -> Outcome:
    learners = {guess for guess in GUESSES if not _first_root(NOISY, guess)}
    return all_of(
        matches_runs(error, settings, grid(teacher=[NOISY], student=GUESSES), LATE),
        Outcome(
            learners == {guess for guess in GUESSES if guess.dilution == 3 and guess.flip},
            f"The drift has no root below R = 1 for {len(learners)} of the guesses.",
        ),
    )


UNLEARNED = [
    Teacher(2),
    Teacher(4),
    Teacher(1, flip=0.001),
    Teacher(3, flip=0.05),
    Teacher(3, noise=0.3),
    Teacher(SPHERE.label, flip=0.05),
]


def _scaled(factor: float) -> Callable[[Teacher, StudentLike], float]:
    return lambda teacher, student: factor * _first_root(teacher, student)


@claim(
    id="inf-rule-and-noise",
    title="The m → ∞ rule does not learn every teacher",
    ours=True,
    statement=r"""The limit $m \to \infty$ of (6) learns every teacher of the paper. It does not
    learn one with flipped labels, with noise in its field, or with an even dilution: it stops at a
    root of (10) below $R = 1$. It takes every label for true, and a wrong one moves it by a step
    that does not shrink as $R \to 1$. A tie is milder, and adds a drift of order $-(1 - R^2)^2$;
    but that outlasts what the other examples teach, which vanishes exponentially.""",
    evidence=Evidence.STATISTICAL,
    scope=rf"""For {len(UNLEARNED)} teachers, on runs that start at $R = 0.97$, from $\alpha$ = 100
    to 200. {METHOD}""",
    rests_on=("eq-8", "inf-zero-residual"),
    printed=_first_root,
    wrong={"it learns them": _scaled(0), "an error larger by a tenth": _scaled(1.1)},
    exhibits=lambda settings: [
        Table(
            r"The residual error of the $m \to \infty$ rule, of Hebb's and of the matched one.",
            [
                {
                    "teacher": str(teacher),
                    r"$m \to \infty$": _first_root(teacher, SPHERE),
                    "Hebb": _first_root(teacher, "hebb"),
                    "matched": _first_root(teacher, "matched"),
                }
                for teacher in UNLEARNED
            ],
        )
    ],
)
def inf_rule_and_noise(error: Formula, settings: Settings) -> Outcome:
    return matches_runs(error, settings, grid(teacher=UNLEARNED, student=[SPHERE]), 200, start=0.97)
