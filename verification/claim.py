"""What a claim is: a statement of the paper, and a check that can judge any version of it.

A check never names a verdict. It takes a *candidate* (a formula, a number, a proposition) and says
whether an independent route agrees with it. `judging` hands it the printed candidate, the corrected
one and the wrong variants, and derives the verdict from its answers.

All text is plain prose with $inline$ and $$displayed$$ LaTeX, `code`, and blank lines between
paragraphs.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from symbolic.proof import Proof
from verification.exhibits import Plot, Table
lazy from symbolic.proofs.argument import Argument


class Verdict(StrEnum):
    HOLDS = "holds"
    MISPRINT = "misprint"
    GAP = "gap"
    APPROXIMATE = "approximate"
    FALSE = "false"
    DEFINITION = "definition"
    UNDECIDED = "undecided"


ERRATA = (Verdict.FALSE, Verdict.MISPRINT, Verdict.GAP)
"""The verdicts that say that the paper needs mending, the gravest first."""


class Evidence(StrEnum):
    PROVED = "proved"
    CERTIFIED = "certified"
    EXACT = "exact"
    NUMERICAL = "numerical"
    STATISTICAL = "statistical"


class Section(StrEnum):
    """The parts of the report, in order. Each has the folder of its name in `claims/`."""

    INTRODUCTION = "I. Introduction"
    ANALYSIS = "II. Analytical results"
    EXPERIMENTS = "III. Numerical results"
    CONCLUSIONS = "IV. Conclusions"
    APPENDIX_A = "Appendix A. Distance sensitivity"
    APPENDIX_B = "Appendix B. Optimal learning algorithm"
    APPENDIX_C = "Appendix C. Derivation of (21)"
    FINITE_SIZE = "Finite size and short runs"
    BEYOND = "Beyond the paper"


@dataclass(frozen=True)
class Settings:
    """What `verify` was asked for. Hashable, so that checks can cache their costly side."""

    seed: int = 0
    full: bool = False

    def seed_for(self, purpose: str) -> int:
        """A seed that does not depend on which other claims run."""
        return self.seed << 32 | zlib.crc32(purpose.encode())


@dataclass(frozen=True)
class Preset[T]:
    """A range or a sample size that `verify --full` widens. `preset[settings]` picks the value.

    >>> f"{Preset(60, 2000)} runs"
    '60 (2,000 with `--full`) runs'
    """

    quick: T
    full: T

    def __getitem__(self, settings: Settings) -> T:
        return self.full if settings.full else self.quick

    def __str__(self) -> str:
        return f"{self.quick:,} ({self.full:,} with `--full`)"


@dataclass(frozen=True)
class Outcome:
    agrees: bool
    detail: str
    """What was measured; on disagreement, the counter-example with its numbers."""
    proof: Proof | None = None


@dataclass(frozen=True)
class Correction:
    """What to write instead. Its verdict applies if the check accepts only this version."""

    verdict: Verdict
    """MISPRINT for a slip, FALSE for a statement that has to be replaced."""
    text: str
    candidate: Any


@dataclass(frozen=True)
class Caveat:
    """Why a statement that passes its check still does not simply hold."""

    verdict: Verdict
    """GAP or APPROXIMATE."""
    text: str
    """The missing step, or where the approximation can be trusted."""
    applies: Callable[[Settings], Outcome]
    """Agrees if it shows the hole in the printed argument, or measures a real error."""


@dataclass(frozen=True)
class ErrorSize:
    """How far a slip moves one quantity, in a simple case."""

    quantity: str
    printed: float
    true: float

    def __str__(self) -> str:
        return f"{self.quantity} is {self.true:.3g}, and comes out as {self.printed:.3g}."


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    title: str
    """A few words, with no LaTeX."""
    section: Section = Section.BEYOND
    """The catalogue sets it, from the folder of the claim's module."""
    ours: bool = False
    """Our own result, which the paper does not assert. It never counts for or against the paper."""
    statement: str
    """What the paper says, in our words, with its formula as printed."""
    verdict: Verdict = Verdict.HOLDS
    """The verdict on record, which a run has to reproduce. A correction or a caveat sets it."""
    evidence: Evidence = Evidence.NUMERICAL
    proof: Argument | None = None
    """For `PROVED`. The judge hands it each candidate, so the theorem is about that candidate."""
    scope: str
    """The independent route, the range and the tolerance (or the test and its false-alarm rate)."""
    check: Callable[[Any, Settings], Outcome]
    printed: Any
    wrong: Mapping[str, Any]
    """Plausible wrong candidates, by description. The check must reject every one."""
    correction: Correction | None = None
    caveat: Caveat | None = None
    cause: str = ""
    """For an erratum: the id of the claim where the error starts. By default its own."""
    error_size: Callable[[], ErrorSize] | None = None
    """For a claim that is a cause, if its error has a size."""
    implemented_by: str = ""
    """The dotted name of our function for it. A definition needs one."""
    assumptions: str = ""
    rests_on: tuple[str, ...] = ()
    consequence: str = ""
    """For anything that does not simply hold: what it does to the paper's conclusions."""
    harmless: bool = False
    """The error changes none of the paper's results."""
    headline: str = ""
    """For the few findings that matter most: a sentence for the report's first screen."""
    exhibits: Callable[[Settings], Iterable[Table | Plot]] | None = None

    def __post_init__(self) -> None:
        if amendment := self.correction or self.caveat:
            object.__setattr__(self, "verdict", amendment.verdict)
        if self.verdict in ERRATA and not self.cause:
            object.__setattr__(self, "cause", self.id)


def claim(**fields: Any) -> Callable[[Callable[[Any, Settings], Outcome]], Claim]:
    """Decorate a check with the other fields of its `Claim`."""
    return lambda check: Claim(check=check, **fields)
