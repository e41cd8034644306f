"""Deriving a claim's verdict from what its check accepts and rejects."""

import pkgutil
import time
from dataclasses import dataclass, field
from typing import Any

from numeric.floats import numpy_defaults
from symbolic.proof import Proof
from verification.claim import Claim, Evidence, Outcome, Settings, Verdict
from verification.exhibits import Plot, Table
from verification.resolving import NearMiss, try_near_misses
lazy from verification.figures import drawing


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    files: dict[str, bytes]
    """Contents by suffix: png, pdf and csv. Empty if it was not drawn."""


@dataclass
class Finding:
    """What one run found about one claim."""

    id: str
    on_record: Verdict
    verdict: Verdict = Verdict.UNDECIDED
    problem: str = ""
    """Why the verdict is undecided."""
    printed: Outcome | None = None
    corrected: Outcome | None = None
    caveat: Outcome | None = None
    wrong: dict[str, Outcome] = field(default_factory=dict)
    near_misses: list[NearMiss] = field(default_factory=list)
    exhibits: list[Table | Picture] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.verdict == self.on_record != Verdict.UNDECIDED

    @property
    def proof(self) -> Proof | None:
        accepted = self.corrected or self.printed
        return accepted.proof if accepted else None


class _Undecided(Exception):
    pass


@numpy_defaults
def judge(claim: Claim, settings: Settings, *, exhibits: bool = True, draw: bool = True) -> Finding:
    """Run the check on every candidate. A crash is a finding, so that other claims still run."""
    finding = Finding(claim.id, claim.verdict)
    began = time.perf_counter()
    try:
        verdict = _verdict(claim, settings, finding)
        _require_rigour(claim, settings, finding)
        finding.near_misses = try_near_misses(claim, _accepted(claim, finding), settings)
        if exhibits and claim.exhibits:
            finding.exhibits = [_shown(exhibit, draw) for exhibit in claim.exhibits(settings)]
        finding.verdict = verdict
    except _Undecided as reason:
        finding.problem = str(reason)
    except Exception as crash:
        finding.problem = f"The check crashed: {type(crash).__name__}: {crash}"
    finding.seconds = time.perf_counter() - began
    return finding


def _verdict(claim: Claim, settings: Settings, finding: Finding) -> Verdict:
    finding.printed = claim.check(claim.printed, settings)
    if not finding.printed.agrees:
        if claim.correction is None:
            raise _Undecided(f"It fails, and no correction is on record. {finding.printed.detail}")
        finding.corrected = claim.check(claim.correction.candidate, settings)
        if not finding.corrected.agrees:
            raise _Undecided(f"The correction fails too. {finding.corrected.detail}")
        return claim.correction.verdict
    if claim.caveat:
        finding.caveat = claim.caveat.applies(settings)
        if finding.caveat.agrees:
            return claim.caveat.verdict
    # Whether a line is a definition is a matter of reading; that we implement it is checked.
    return Verdict.DEFINITION if claim.verdict == Verdict.DEFINITION else Verdict.HOLDS


def _accepted(claim: Claim, finding: Finding) -> Any:
    """The candidate that the check agreed with."""
    return claim.correction.candidate if claim.correction and finding.corrected else claim.printed


def _require_rigour(claim: Claim, settings: Settings, finding: Finding) -> None:
    """Refuse a verdict from a check that cannot fail, or from a proof that is not there."""
    if not claim.wrong:
        raise _Undecided("No wrong variant shows that the check can fail.")
    for description, candidate in claim.wrong.items():
        finding.wrong[description] = claim.check(candidate, settings)
        if finding.wrong[description].agrees:
            raise _Undecided(f"The check accepts a wrong variant: {description}.")
    if claim.evidence == Evidence.PROVED:
        _require_theorem(claim, finding)
    if claim.implemented_by or claim.verdict == Verdict.DEFINITION:
        pkgutil.resolve_name(claim.implemented_by)


def _require_theorem(claim: Claim, finding: Finding) -> None:
    """Ask the kernel directly: a check could return any proof, or a proof of something else."""
    if claim.proof is None:
        raise _Undecided("It is labelled as proved, but has no proof.")
    proof = claim.proof(_accepted(claim, finding))
    if not proof.holds or proof != finding.proof:
        raise _Undecided("The proof shown is not the kernel's proof of the claim's own candidate.")
    for description, candidate in claim.wrong.items():
        if claim.proof(candidate).holds:
            raise _Undecided(f"The same argument proves a wrong variant: {description}.")


def _shown(exhibit: Table | Plot, draw: bool) -> Table | Picture:
    if isinstance(exhibit, Table):
        return exhibit
    if not draw:
        return Picture(exhibit.name, exhibit.caption, {})
    files = drawing.picture(exhibit, "png", "pdf") | {"csv": drawing.plotted_data(exhibit.rows)}
    return Picture(exhibit.name, exhibit.caption, files)
