"""Every claim, in the paper's order."""

import difflib
import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache

import verification.claims
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from verification.claim import Claim, Section


def claims_of(module: str) -> list[Claim]:
    members = vars(importlib.import_module(module)).values()
    return [member for member in members if isinstance(member, Claim)]


@cache
def modules() -> dict[str, list[Claim]]:
    """The claims by module. Those of one module run in one process, and so share its caches."""
    found = pkgutil.walk_packages(verification.claims.__path__, "verification.claims.")
    return {module.name: claims for module in found if (claims := claims_of(module.name))}


def claims(ids: Iterable[str] = ()) -> list[Claim]:
    """The claims with these ids, or all of them."""
    everything = [claim for claims in modules().values() for claim in claims]
    everything.sort(key=lambda claim: (list(Section).index(claim.section), claim.position))
    known = [claim.id for claim in everything]
    wanted = [text.strip().lower() for text in ids]
    for text in wanted:
        if text not in known:
            guesses = "".join(
                f"did you mean {guess}? " for guess in difflib.get_close_matches(text, known, 1)
            )
            raise InputError(
                f"id {shown(text)} is unknown; {guesses}`twoteachers explain` lists the ids"
            )
    return [claim for claim in everything if claim.id in wanted or not wanted]
