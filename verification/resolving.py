"""Measuring what a check can resolve, by handing it near misses of the formula that it accepts."""

import random
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from verification.claim import Claim, Evidence, Preset, Settings
from verification.near_misses import Edit, Kind, edits

TRIED = Preset(2, 1000)
"""The most near misses of each kind, for one claim."""
PERCENTS = (1, 3, 10, 30)
"""A constant that passes when it is 1% too large is raised further, until the check notices."""


@dataclass(frozen=True)
class NearMiss:
    kind: Kind
    place: str
    """The part of the formula that was changed, as Python."""
    rejected: bool
    resolved_percent: int | None = None
    """For a constant: the least of PERCENTS at which the check rejects it, if there is one."""


def try_near_misses(claim: Claim, accepted: Any, settings: Settings) -> list[NearMiss]:
    """Some near misses of each kind. The choice is the same in every run."""
    is_exact = claim.evidence in (Evidence.EXACT, Evidence.PROVED)

    def rejects(edit: Edit, percent: int) -> bool:
        factor = Fraction(100 + percent, 100)
        return not claim.check(edit.apply(factor if is_exact else float(factor)), settings).agrees

    def sample(generated: list[Edit]) -> list[NearMiss]:
        random.Random(claim.id).shuffle(generated)
        by_kind = ([edit for edit in generated if edit.kind == kind] for kind in Kind)
        return [*islice(_judged(alike, rejects), TRIED[settings]) for alike in by_kind]

    with warnings.catch_warnings(action="ignore"):  # a spoilt formula may overflow
        return sample(edits(accepted)) or sample(edits(accepted, whole=True))


def resolution(misses: list[NearMiss]) -> str:
    """What they show, in words.

    >>> resolution([NearMiss(Kind.SIGN, "a - b", True), NearMiss(Kind.CONSTANT, "2", False, 10)])
    'Rejects 1 of 2. It notices the constant `2` only when that is off by 10%.'
    """
    if not misses:
        return ""
    sentences = [f"Rejects {sum(miss.rejected for miss in misses)} of {len(misses)}."]
    passed = [miss for miss in misses if not miss.rejected]
    sentences += (
        f"It notices the constant `{miss.place}` only when that is off by {miss.resolved_percent}%."
        for miss in passed
        if miss.resolved_percent
    )
    if unseen := [f"the {m.kind} `{m.place}`" for m in passed if not m.resolved_percent]:
        sentences.append(
            f"It does not notice a change to {' or to '.join(unseen)}. Either the statement stays "
            "true, or these points cannot tell."
        )
    return " ".join(sentences)


def _judged(generated: list[Edit], rejects: Callable[[Edit, int], bool]) -> Iterator[NearMiss]:
    for edit in generated:
        is_constant = edit.kind == Kind.CONSTANT
        try:
            tried = PERCENTS if is_constant else PERCENTS[:1]
            least = next((percent for percent in tried if rejects(edit, percent)), None)
        except Exception:  # such as a binomial of 2.02: no formula, so nothing for the check to see
            continue
        yield NearMiss(edit.kind, edit.place, least == PERCENTS[0], least if is_constant else None)
