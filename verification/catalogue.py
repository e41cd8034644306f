"""Every claim, in the paper's order: by section, by the name of its module, by its place there."""

import difflib
import importlib
import pkgutil
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import resources

import verification.claims
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from verification.claim import Claim, Section


def claims_of(module: str) -> list[Claim]:
    members = vars(importlib.import_module(module)).values()
    section = _section(module)
    ours = section in (Section.FINITE_SIZE, Section.BEYOND)
    return [
        replace(member, section=section, ours=ours or member.ours)
        for member in members
        if isinstance(member, Claim)
    ]


@cache
def modules() -> dict[str, list[Claim]]:
    """The claims by module. Those of one module run in one process, and so share its caches."""
    return {name: claims for name in _module_names() if (claims := claims_of(name))}


def claim(id: str) -> Claim:
    """One claim. Importing them all is slow, so the modules that spell out its id come first."""
    for module in _module_names():
        if f'id="{id}"' in _source(module):
            for candidate in claims_of(module):
                if candidate.id == id:
                    return candidate
    return claims([id])[0]


def claims(ids: Iterable[str] = ()) -> list[Claim]:
    """The claims with these ids, or all of them."""
    everything = [*claims for claims in modules().values()]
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


def _module_names() -> list[str]:
    found = pkgutil.walk_packages(verification.claims.__path__, "verification.claims.")
    names = sorted(module.name for module in found if not module.ispkg)
    return sorted(names, key=lambda name: list(Section).index(_section(name)))


def _source(module: str) -> str:
    package, _, name = module.rpartition(".")
    return resources.read_text(package, f"{name}.py")


def _section(module: str) -> Section:
    """The section that a module's folder is named for. Any other claim is one of our own."""
    folder = module.split(".")[2]
    return Section.__members__.get(folder.upper(), Section.BEYOND)
