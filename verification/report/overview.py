"""What a whole run shows, ranked: the matter of the first screen, the errata and the Comment."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from verification import catalogue
from verification.causes import Cause, by_cause
from verification.claim import Section, Verdict
from verification.judging import Picture
from verification.report.entries import Entry, equation
from verification.runner import Audit

CONCLUSION = "mismatch-residual"
"""The claim that is the paper's main conclusion."""
_STANDING = (Verdict.HOLDS, Verdict.GAP)


@dataclass(frozen=True)
class Overview:
    audit: Audit

    @cached_property
    def entries(self) -> list[Entry]:
        audit = self.audit
        return [Entry(claim, audit.findings[claim.id], audit.settings) for claim in audit.claims]

    @cached_property
    def confirmed(self) -> dict[str, Entry]:
        """By id, the claims whose verdict is the one on record. Only they are summarised."""
        return {entry.claim.id: entry for entry in self.entries if entry.finding.passed}

    @property
    def is_partial(self) -> bool:
        return len(self.entries) < len(catalogue.claims())

    @property
    def sections(self) -> dict[Section, list[Entry]]:
        groups = groupby(self.entries, lambda entry: entry.claim.section)
        return {section: list(group) for section, group in groups}

    @property
    def equations(self) -> dict[int, Entry]:
        """By the paper's number, the claim that is each equation."""
        by_id = {entry.claim.id: entry for entry in self.entries}
        numbers = sorted({*filter(None, map(equation, self.audit.claims))})
        return {number: by_id[f"eq-{number}"] for number in numbers if f"eq-{number}" in by_id}

    @property
    def counts(self) -> dict[Verdict, int]:
        """The paper's claims by computed verdict."""
        tally = Counter(entry.finding.verdict for entry in self.entries if not entry.is_ours)
        return {verdict: tally[verdict] for verdict in Verdict if tally[verdict]}

    @property
    def ours(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_ours]

    @cached_property
    def causes(self) -> list[Cause]:
        return by_cause(entry.claim for entry in self.confirmed.values())

    @property
    def conclusion(self) -> Entry | None:
        """The paper's main conclusion, if this run found that it stands."""
        entry = self.confirmed.get(CONCLUSION)
        return entry if entry and entry.finding.verdict in _STANDING else None

    @property
    def concerns(self) -> list[Entry]:
        """Main results that do not stand as printed. They matter more than any slip on the way."""
        return [entry for entry in self._headlines if entry.finding.verdict not in _STANDING]

    @property
    def standing(self) -> list[Entry]:
        others = (entry for entry in self._headlines if entry is not self.conclusion)
        return [entry for entry in others if entry.finding.verdict in _STANDING]

    @property
    def additions(self) -> list[Entry]:
        return [entry for entry in self.ours if entry.finding.passed and entry.claim.headline]

    @property
    def pictures(self) -> dict[str, Picture]:
        exhibits = [*entry.finding.exhibits for entry in self.entries]
        return {exhibit.name: exhibit for exhibit in exhibits if isinstance(exhibit, Picture)}

    @property
    def _headlines(self) -> list[Entry]:
        return [e for e in self.confirmed.values() if e.claim.headline and not e.is_ours]
