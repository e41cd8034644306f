"""Published exponents for a learning-rate schedule and for a noisy teacher, as outside checks.

The exponents are those in the abstracts of the two papers. The constants are derived here.
"""

import math
from functools import partial

lazy import sympy

import numeric
from symbolic.teachers import INFINITE, Teacher
from verification.claim import Claim, Evidence, Outcome, Settings
from verification.claims.beyond.classical_laws import Law, check_law, scope

FLIPPING = Teacher(INFINITE, flip=0.1)

SCHEDULE_ALLOWANCE, FLIPS_ALLOWANCE = 0.06, 0.12
"""In the log error. The largest biases, from 640 runs at N = 96 and α = 100, are 0.04 and 0.10."""


def _check_schedule(law: Law, settings: Settings) -> Outcome:
    rate = 2 * sympy.sqrt(2 * sympy.pi) / (1 + numeric.ALPHA)
    rule = numeric.Rule(sympy.sqrt(numeric.Q) * rate * sympy.Heaviside(-numeric.PHI))
    return check_law(numeric.SPHERE, rule, SCHEDULE_ALLOWANCE, law, settings)


schedule = Claim(
    id="sphere-schedule",
    title="Outside check: the perceptron rule on a schedule has the exponent −1",
    statement=(
        "Not a claim of the paper. Barkai, Seung and Sompolinsky (*On-line learning of "
        "dichotomies*, NIPS 1994, pp. 303–310) find that the perceptron rule's error can fall as "
        r"$1/\alpha$ if its learning rate is lowered on the best schedule. We take that exponent "
        r"from their abstract, and derive the constant. With $F=\sqrt{2\pi Q}\,k\,\Theta(-\phi)/"
        r"(1+\alpha)$ and a teacher from the sphere, a small angle $\theta=\pi e_g$ obeys "
        r"$\theta'=k^2/\alpha^2-k\theta/\alpha$. So $\alpha\theta\to k^2/(k-1)$ for $k>1$, which "
        r"is least at $k=2$: $$e_g\simeq\frac{4}{\pi\alpha}.$$"
    ),
    evidence=Evidence.STATISTICAL,
    scope=scope(SCHEDULE_ALLOWANCE),
    rests_on=("eq-3",),
    implemented_by="numeric.curve",
    check=_check_schedule,
    printed=Law(4 / math.pi, -1),
    wrong={
        "the exponent −1/3 of a fixed rate": Law(4 / math.pi, -1 / 3),
        "the constant for k = 3": Law(4.5 / math.pi, -1),
    },
)

flips = Claim(
    id="sphere-flips",
    title="Outside check: with flipped labels the best rule keeps the exponent −1",
    statement=(
        "Not a claim of the paper. Copelli, Kinouchi and Caticha (Phys. Rev. E 53, 6341, 1996) "
        "relate a tree committee machine to a perceptron with noisy labels, and find that the "
        r"error decays as $1/\alpha$. We take that exponent from their abstract, and derive the "
        r"constant. If a share $\epsilon$ of the labels is flipped, the matched rule has "
        r"$\theta'=-I\theta^2/\sqrt{2\pi}$ at small angles, with $$I=\int\frac{(1-2\epsilon)^2\,"
        r"e^{-x^2}}{\epsilon+(1-2\epsilon)H(x)}\,\frac{dx}{2\pi}.$$ For $\epsilon=0.1$ that gives "
        r"$$e_g\simeq\frac{\sqrt{2/\pi}}{I\alpha}=\frac{1.83364}{\alpha}.$$"
    ),
    evidence=Evidence.STATISTICAL,
    scope=scope(FLIPS_ALLOWANCE),
    rests_on=("eq-3",),
    implemented_by="numeric.curve",
    check=partial(check_law, FLIPPING, "matched", FLIPS_ALLOWANCE),
    printed=Law(1.83364, -1),
    wrong={
        "the constant without noise": Law(0.8834, -1),
        "only the signal shrinks, by 1 − 2ε": Law(0.8834 / 0.8**2, -1),
        "Hebb's exponent −1/2": Law(1.83364, -1 / 2),
    },
)
