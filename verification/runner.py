"""Judging claims on all cores."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

lazy import joblib
lazy from joblib.externals.loky import process_executor

from symbolic.inputs.arguments import Real, whole
from verification import catalogue
from verification.claim import Claim, Settings
from verification.judging import Finding, judge
lazy from symbolic.outputs.provenance import provenance

MAX_SEED = 2**31 - 1
MAX_WORKERS = 4
"""Each worker pays again for imports and compilation, and the slowest module sets the pace."""


@dataclass(frozen=True, repr=False)
class Audit:
    """One run of `verify`: claims in the paper's order, and what was found for each."""

    claims: list[Claim]
    findings: dict[str, Finding]
    settings: Settings
    provenance: dict[str, Any]
    seconds: float

    def __repr__(self) -> str:
        verdicts = Counter(finding.verdict for finding in self.findings.values())
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        return f"<Audit: {counts}; {len(self.failures)} not as on record>"

    @property
    def failures(self) -> list[Finding]:
        """Findings whose verdict is not the one on record."""
        return [finding for finding in self.findings.values() if not finding.passed]

    @property
    def passed(self) -> bool:
        return not self.failures


def verify(
    ids: Iterable[str] = (),
    *,
    full: bool = False,
    seed: Real = 0,
    progress: Callable[[int], None] = lambda claims: None,
) -> Audit:
    """Compute the verdict of the claims with these ids, or of all. `full` widens the ranges.

    >>> verify(["eq-33"]).findings["eq-33"].verdict.value
    'holds'
    """
    began = time.perf_counter()
    settings = settings_for(seed, full)
    ids = [ids] if isinstance(ids, str) else list(ids)
    claims = catalogue.claims(ids)
    wanted = {claim.id for claim in claims}
    modules = [
        module
        for module, members in catalogue.modules().items()
        if any(claim.id in wanted for claim in members)
    ]
    workers = min(len(modules), joblib.cpu_count(), MAX_WORKERS)
    parallel = joblib.Parallel(
        workers, batch_size=1, return_as="generator_unordered", initializer=_let_the_worker_grow
    )
    found: dict[str, Finding] = {}
    for findings in parallel(joblib.delayed(_judge_module)(m, wanted, settings) for m in modules):
        found |= {finding.id: finding for finding in findings}
        progress(len(findings))
    return Audit(
        claims,
        {claim.id: found[claim.id] for claim in claims},
        settings,
        provenance({"ids": ids, "full": full}, settings.seed),
        time.perf_counter() - began,
    )


def settings_for(seed: Real, full: bool) -> Settings:
    return Settings(whole("seed", seed, 0, MAX_SEED), full)


def _let_the_worker_grow() -> None:
    """loky restarts, with a warning, a worker that grows by 300 MB after its first task.

    Ours do so without a leak, by loading numba, sympy and xarray as the claims come to need them.
    A new worker would only load them again. loky has no public setting for this.
    """
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf


def _judge_module(module: str, ids: set[str], settings: Settings) -> list[Finding]:
    return [judge(claim, settings) for claim in catalogue.claims_of(module) if claim.id in ids]
