"""The quantity that (3) averages, and what follows from it at each stability φ."""

from symbolic.proofs.argument import proves
from symbolic.proofs.kernel.rules import Theorem
from symbolic.proofs.language import (
    Formula,
    Term,
    define,
    equals,
    every,
    read,
    reals,
    sgn,
    slope,
    sqrt,
)
from symbolic.proofs.tactics import show, weighted_square
from symbolic.proofs.theorems.notation import dilution, k, level

F, Q, R, b, phi = reals(r"F Q R b \phi")
_student, _teacher, _t = reals(r"\Upsilon_m \Upsilon_B t")

rate = define("r(<0>)", [F, b, Q, R, phi], F / sqrt(Q) * (b - R * phi) - R * F**2 / (2 * Q))
"""The bracket of (3). b is the mean of |b| at this φ."""

_after_a_step = define(
    "R(<0>)",
    [_t, F, b, Q, R, phi],
    (R * sqrt(Q) + _t * F * b) / sqrt(Q + _t * (2 * F * sqrt(Q) * phi + F**2)),
)


@proves(
    lambda bracket: every(
        [Q > 0], equals(slope(_after_a_step, 0, F, b, Q, R, phi), read(bracket, F, b, Q, R, phi))
    )
)
def first_order(goal: Term, bracket: Formula) -> Theorem:
    return show(
        r"$R(t)$ is the overlap after one step (2), with $t = 1/N$ and $b$ for $|b|$, as "
        r"$\mathbf S\cdot\mathbf S = N$. Differentiate it.",
        goal,
    )


def _is_the_only_maximum(best: Formula) -> Term:
    optimum = define(r"F_{\mathrm{op}}", [b, Q, R, phi], read(best, b, Q, R, phi))(b, Q, R, phi)
    at_best, other = (rate(each, b, Q, R, phi) for each in (optimum, F))
    return every(
        [Q > 0, R > 0],
        equals(at_best - other, R / (2 * Q) * (F - optimum) ** 2),
        other <= at_best,
        equals(at_best, (b - R * phi) ** 2 / (2 * R)),
    )


@proves(_is_the_only_maximum)
def optimal_amplitude(goal: Term, best: Formula) -> Theorem:
    return show(
        r"$r$ is what (3) averages, with $b$ for $\langle|b|\rangle_{b|\phi}$. Any other amplitude "
        "falls short by a square, and the best rate is free of $Q$.",
        goal,
        weighted_square(R / (2 * Q), F - read(best, b, Q, R, phi)),
    )


@proves(
    lambda integrand: every(
        [Q > 0, R > 0],
        equals(
            rate(sqrt(Q) * _student / R, _teacher + R * phi, Q, R, phi),
            read(integrand, _student, _teacher, R),
        ),
    )
)
def mismatched_motion(goal: Term, integrand: Formula) -> Theorem:
    return show(
        r"In what (3) averages, put the student's amplitude and the teacher's "
        r"$\langle|b|\rangle_{b|\phi}$, both from (7).",
        goal,
    )


@proves(
    lambda integrand: every(
        [], equals(2 * _student * _teacher - _student**2, read(integrand, _student, _teacher))
    )
)
def completed_square(goal: Term, integrand: Formula) -> Theorem:
    return show(r"The quantities that (8) and (9) average agree at every $\phi$.", goal)


def _distance(candidate: Formula) -> Term:
    difference = level(k, dilution) - level(k + 1, dilution)
    size = R * difference * sgn(difference)
    return every([dilution > 0], equals(size, read(candidate, dilution, R)))


@proves(_distance)
def separation(goal: Term, candidate: Formula) -> Theorem:
    return show("Subtract neighbouring means of (4).", goal)
