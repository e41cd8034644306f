"""The errata, grouped by the slip from which they follow."""

from collections.abc import Iterable
from dataclasses import dataclass

from verification import catalogue
from verification.claim import ERRATA, Claim, ErrorSize


@dataclass(frozen=True)
class Cause:
    """One slip of the paper, and the statements that it spoils."""

    origin: Claim
    """The claim where the error starts."""
    claims: list[Claim]
    """Its errata: the origin first, if it was asked for, and then the others in order."""

    @property
    def harmless(self) -> bool:
        return all(claim.harmless for claim in self.claims)

    @property
    def size(self) -> ErrorSize | None:
        """Measured afresh. A gap in an argument, or a slip of notation, has none."""
        return self.origin.error_size() if self.origin.error_size else None


def by_cause(claims: Iterable[Claim] | None = None) -> list[Cause]:
    """The paper's errata among these claims, or among all, with the worst cause first.

    A cause is worse if it changes a result, then if its verdict is graver, then if it spreads
    further.

    >>> [claim.id for claim in by_cause()[0].claims]
    ['eq-43', 'eq-22', 'app-c-inside']
    """
    known = {claim.id: claim for claim in catalogue.claims()}
    groups: dict[str, list[Claim]] = {}
    for claim in known.values() if claims is None else claims:
        if claim.cause and not claim.ours:
            groups.setdefault(claim.cause, []).append(claim)
    causes = [
        Cause(known[origin], sorted(group, key=lambda claim: claim.id != origin))
        for origin, group in groups.items()
    ]
    return sorted(causes, key=_mildness)


def _mildness(cause: Cause) -> tuple[bool, int, int]:
    gravest = min(ERRATA.index(claim.verdict) for claim in cause.claims)
    return cause.harmless, gravest, -len(cause.claims)
