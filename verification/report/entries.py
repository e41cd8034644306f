"""What the report says about one claim, whatever the format."""

import re
from dataclasses import dataclass

from verification.claim import Claim, Evidence, Outcome, Settings, Verdict
from verification.judging import Finding
from verification.resolving import resolution

VERDICT_MEANINGS = {
    Verdict.HOLDS: "true as printed",
    Verdict.MISPRINT: "wrong as printed, right after a small correction",
    Verdict.GAP: "true, but the printed argument does not show it",
    Verdict.APPROXIMATE: "an approximation, whose error is measured",
    Verdict.FALSE: "refuted by a counter-example, and replaced",
    Verdict.DEFINITION: "nothing to judge; our implementation matches it",
    Verdict.UNDECIDED: "the check crashed or could not tell; never counts as passed",
}
EVIDENCE_MEANINGS = {
    Evidence.PROVED: "for all parameters, by a small proof kernel, from the axioms shown",
    Evidence.CERTIFIED: "by rigorous enclosures, at the stated points",
    Evidence.EXACT: "in exact arithmetic, over the stated finite range",
    Evidence.NUMERICAL: "at the stated precision and points",
    Evidence.STATISTICAL: "by simulation, with the stated test and false-alarm rate",
}
REMEDY_LABELS = {
    Verdict.MISPRINT: "Write instead",
    Verdict.FALSE: "What is true",
    Verdict.GAP: "The missing step",
    Verdict.APPROXIMATE: "Where to trust it",
}


def remedy(claim: Claim) -> str:
    """The correction, the missing step, or the region of validity."""
    amendment = claim.correction or claim.caveat
    return amendment.text if amendment else ""


def equation(claim: Claim) -> int | None:
    """The paper's number for the equation that the claim is, or is a line of."""
    match = re.match(r"eq-(\d+)", claim.id)
    return int(match[1]) if match else None


def place(claim: Claim) -> str:
    """Where a reader finds it in the paper, such as 'Eq. (12)' or 'Appendix C'."""
    if number := equation(claim):
        return f"Eq. ({number})"
    part = claim.section.partition(".")[0]
    return part if part.startswith("Appendix") else f"Section {part}"


@dataclass(frozen=True)
class Entry:
    claim: Claim
    finding: Finding
    settings: Settings

    @property
    def is_ours(self) -> bool:
        """Our own results are never counted among the paper's claims."""
        return self.claim.ours

    @property
    def alarm(self) -> str:
        if self.finding.passed:
            return ""
        return self.finding.problem or (
            f"This run found '{self.finding.verdict}'; the verdict on record is "
            f"'{self.claim.verdict}'."
        )

    @property
    def conclusions(self) -> list[tuple[str, str]]:
        """Labelled prose. What the record says is withheld unless this run confirmed it."""
        claim, finding = self.claim, self.finding
        if not finding.passed:
            return [("Measured", _detail(finding.printed))] if finding.printed else []
        return _present(
            ("Counter-example" if finding.corrected else "Found", _detail(finding.printed)),
            (REMEDY_LABELS.get(finding.verdict, ""), remedy(claim)),
            ("Confirmed", _detail(finding.corrected or finding.caveat)),
            ("Consequence", claim.consequence),
        )

    @property
    def measured(self) -> str:
        """What earned the verdict: the size of an error, the hole in an argument, or agreement."""
        return _detail(self.finding.caveat or self.finding.printed)

    @property
    def trusted(self) -> str:
        """The axioms that its proof rests on, with their statements."""
        axioms = self.finding.proof.trusted if self.finding.proof else ()
        return "\n\n".join(axioms) or "None beyond the kernel's rules."

    @property
    def conditions(self) -> list[tuple[str, str]]:
        function = self.claim.implemented_by
        return _present(
            ("Assumptions", self.claim.assumptions),
            ("Range and tolerance", self.claim.scope),
            ("Near misses", resolution(self.finding.near_misses)),
            ("Our function", function and f"`{function}`"),
        )

    @property
    def command(self) -> str:
        """Its own folder, so that a rerun does not replace the whole report."""
        seed = f" --seed {self.settings.seed}" if self.settings.seed else ""
        full = " --full" if self.settings.full else ""
        return f"twoteachers verify {self.claim.id}{seed}{full} --out report/{self.claim.id}"


def _detail(outcome: Outcome | None) -> str:
    return outcome.detail if outcome else ""


def _present(*labelled: tuple[str, str]) -> list[tuple[str, str]]:
    return [(label, text) for label, text in labelled if text]
