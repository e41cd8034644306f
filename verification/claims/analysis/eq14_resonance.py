"""The students (14) that can learn a teacher without error, and the roots of (10) otherwise."""

from fractions import Fraction
from functools import partial

import symbolic
from symbolic import proofs
from verification.claim import Caveat, Correction, Evidence, Outcome, Settings, Verdict, claim
from verification.comparing import Formula, all_of, classified, equal, grid, proved
from verification.figures import figure_2
from verification.printed import sawtooth
from verification.routes import motion, survey
from verification.routes.survey import RANGE, root

DILUTIONS = {"teacher": (1, 3, 5, 9), "student": range(1, 83, 2)}
DILUTIONS_SCOPE = r"$m_B = 1, 3, 5, 9$ and odd $m \le 81$"


def _lowest_level_condition(teacher: int, student: int, rise: int = 1, first: int = 1) -> bool:
    """Both sides are positive, so they and the arguments of Θ are compared by their squares."""
    square = Fraction(student, teacher)
    steps = sum(square > (2 * k) ** 2 for k in range(first, student // 2 + 1))
    return square == (1 + rise * steps) ** 2


def _display(rise: str) -> str:
    return rf"""$$\sqrt{{\frac{{m}}{{m_B}}}} = 1 + {rise} \sum_{{k=1}}^{{(m-1)/2}}
\Theta\left(\sqrt{{\frac{{m}}{{m_B}}}} - 2k\right).$$"""


@claim(
    id="lowest-level-condition",
    title="The condition at the teacher's lowest level",
    statement=r"The student's $\Upsilon$ vanishes at the teacher's level $k = 0$ when"
    + _display(""),
    evidence=Evidence.EXACT,
    scope=f"""Whether the equation is satisfied, against whether the student's nearest level
(`symbolic.offsets`) coincides with the teacher's lowest, for {DILUTIONS_SCOPE}.""",
    rests_on=("eq-13",),
    cause="eq-12",
    correction=Correction(
        Verdict.MISPRINT,
        "It inherits the missing factor 2 of (13):" + _display("2"),
        partial(_lowest_level_condition, rise=2),
    ),
    consequence=r"""As printed, only $m = m_B$ would satisfy it. The paper's next line,
(14), is what the corrected form gives.""",
    harmless=True,
    printed=_lowest_level_condition,
    wrong={"the sum starting at k = 0": partial(_lowest_level_condition, rise=2, first=0)},
)
def lowest_level(condition: Formula, settings: Settings) -> Outcome:
    return classified(
        condition,
        lambda **pair: symbolic.offsets(**pair, capped=True)[0] == 0,
        grid(**DILUTIONS),
        yes="Υ(μ₀) = 0",
        no="Υ(μ₀) ≠ 0",
        by="the exact offsets",
    )


def is_among(ratio: Formula, teacher: int, student: int) -> bool:
    return any(ratio(q) ** 2 * teacher == student for q in range(student))


def _the_printed_condition_excludes_a_resonance(settings: Settings) -> Outcome:
    return Outcome(
        symbolic.is_resonant(1, 9) and not _lowest_level_condition(1, 9),
        "The pair m_B = 1, m = 9 obeys (14), but not the printed equation that (14) is drawn from.",
    )


@claim(
    id="eq-14",
    title="Perfect learning needs a resonance",
    headline=(
        "Perfect learning is a fixed point exactly at the resonances $m = (2q+1)^2 m_B$. "
        "Proved here in both directions."
    ),
    statement=r"""$R = 1$ solves (10) exactly when, for some whole number $q \ge 0$,
$$\sqrt{\frac{m}{m_B}} = 2q + 1.$$ Otherwise a solution of (10) has $R < 1$.""",
    evidence=Evidence.PROVED,
    proof=proofs.resonance,
    assumptions="""At $R = 1$, (10) is read with (11) and the corrected (13). The proof starts from
them. That $R = 1$ is a fixed point does not show that learning reaches it.""",
    scope=rf"""Both directions, for all odd $m$ and $m_B$. Also against the sign of
the drift (8), by quadrature at $R = 1 - 10^{{-9}}$, for {DILUTIONS_SCOPE}.""",
    rests_on=("eq-10", "eq-11", "eq-13", "lowest-level-condition"),
    implemented_by="symbolic.is_resonant",
    cause="eq-12",
    caveat=Caveat(
        Verdict.GAP,
        r"""The argument needs the factor 2 that (13) lacks. It also treats only the level $k = 0$,
which makes (14) necessary. It is sufficient because the teacher's level $k$ is then the student's
level $\ell$, where $$2\ell + 1 = (2q+1)(2k+1) \le m.$$""",
        _the_printed_condition_excludes_a_resonance,
    ),
    consequence="None: the condition is right, in both directions.",
    harmless=True,
    printed=lambda q: 2 * q + 1,
    wrong={
        "only the matched student": lambda q: 1,
        "only the ratios 1, 5, 9, …": lambda q: 4 * q + 1,
    },
)
def resonance(ratio: Formula, settings: Settings) -> Outcome:
    return all_of(
        proved(proofs.resonance, ratio),
        equal(partial(is_among, ratio), symbolic.is_resonant, grid(**DILUTIONS), by="our function"),
        classified(
            partial(is_among, ratio),
            motion.rises_to_one,
            grid(**DILUTIONS),
            yes="R = 1 is a fixed point",
            no="R = 1 is not a fixed point",
            by="the drift",
        ),
    )


def stops_short_where(predicate: Formula, settings: Settings) -> Outcome:
    compare = partial(
        classified,
        predicate,
        points=survey.pairs(settings),
        yes="a residual error is left",
        no="the error vanishes",
    )
    return all_of(
        compare(lambda **pair: not motion.rises_to_one(**pair), by="the drift next to R = 1"),
        compare(lambda **pair: root(**pair) > 0, by="the first root of (10)"),
    )


@claim(
    id="root-below-one",
    title="Without a resonance, learning stops short",
    statement=r"""Unless $m = (2q+1)^2m_B$ for a whole $q$, the solution of (10) lies at
$R^\star < 1$.""",
    scope=f"""Against the sign of the drift at $R = 1 - 10^{{-9}}$ by a plain quadrature, and
against `numeric.fixed_point`, for {RANGE}.""",
    rests_on=("eq-10", "eq-14"),
    printed=lambda teacher, student: not sawtooth.is_resonant(teacher, student),
    wrong={"whenever m differs from m_B": lambda teacher, student: student != teacher},
)
def root_below_one(stops_short: Formula, settings: Settings) -> Outcome:
    return stops_short_where(stops_short, settings)


SEVERAL_ROOTS = ((1, 45), (1, 115), (1, 279), (3, 233))


@claim(
    id="unique-fixed-point",
    title="Equation (10) can have several roots",
    ours=True,
    headline="Equation (10) can have three roots, and learning stops at the first.",
    statement=rf"""Our finding: among the teachers of Figure 2 and $m \le {survey.LARGEST.full}$,
(10) has three roots for $(m_B, m) = {", ".join(map(str, SEVERAL_ROOTS))}$, and one for every other
pair. $R^\star$ is the smallest, since the overlap rises from zero.""",
    assumptions=r"""The paper does not say that the root is unique, and its definition of $R^\star$
as the limit of $R(\alpha)$ picks the right one.""",
    scope=f"""The number of roots that `numeric.fixed_point` finds, for {RANGE}, and for the pairs
named. For those pairs and their neighbours in $m$, also the changes of sign of the drift by a plain
quadrature, at 90 overlaps.""",
    rests_on=("eq-10",),
    consequence="""Such pairs are rare, and lie just below a resonance. For them (23) is near the
last root, which the equation of motion never reaches.""",
    exhibits=lambda _: figure_2.several_roots([survey.residual(*pair) for pair in SEVERAL_ROOTS]),
    printed=lambda teacher, student: 3 if (teacher, student) in SEVERAL_ROOTS else 1,
    wrong={
        "one root for every pair": lambda teacher, student: 1,
        "three roots at m = 45 only": lambda teacher, student: 3 if student == 45 else 1,
    },
)
def unique_fixed_point(count: Formula, settings: Settings) -> Outcome:
    def solved(teacher: int, student: int) -> int:
        return 1 + len(survey.residual(teacher, student).later)

    named = [{"teacher": teacher, "student": m} for teacher, m in SEVERAL_ROOTS]
    beside = [{**pair, "student": pair["student"] + step} for pair in named for step in (-2, 2)]
    surveyed = [pair for pair in survey.pairs(settings) if pair not in named]
    compare = partial(equal, count, of="the number of roots of (10)")
    return all_of(
        compare(motion.count_roots, named + beside, by="a plain scan of the drift"),
        compare(solved, named + surveyed, by="our solver"),
    )
