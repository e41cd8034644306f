"""Trying one mutant: against the claims that run its line, and then against the tests that do."""

import signal
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest

from tests.mutation import jobs, sandbox
from tests.mutation.recording import is_compiled, witnesses

SLOWDOWN = 5
SPARE_SECONDS = 60
"""A check hangs if it takes `SLOWDOWN` times its usual time, and this much more to compile."""

TEST_SECONDS = 30
"""The tests tried on one mutant usually take this long together. The rest are left out."""


@dataclass
class Result:
    caught_by: str = ""
    """'verify', 'tests', or nothing for a survivor."""
    check: str = ""
    problem: str = ""
    claims: int = 0
    tests: int = 0
    """How many passed."""
    changed: dict[str, list[str]] = field(default_factory=dict)
    """For each claim that passed but printed something else: the text before, and after."""


def attempt(mutant, root, claims, tests):
    """`claims` and `tests` are the recordings of the unmutated code in `root`."""
    compiled = is_compiled((root / mutant.file).read_text("utf-8"))
    claims = witnesses(mutant, claims, compiled)
    tests = _affordable(witnesses(mutant, tests, compiled))
    result = Result()
    with sandbox.scratch_copy(root) as copy:
        mutant.apply(copy)
        passed, failure = _try(copy, jobs.try_claims, claims)
        result.claims = len(passed)
        if failure:
            result.caught_by, (result.check, result.problem) = "verify", failure
            return result
        result.changed = changes(claims, passed)
        passed, failure = _try(copy, jobs.try_tests, tests)
        result.tests = len(passed)
        if failure:
            result.caught_by, (result.check, result.problem) = "tests", failure
    return result


def changes(before, after):
    """The first difference in what each claim prints."""
    printed = {claim["id"]: claim["printed"] for claim in before}
    return {
        claim["id"]: next([old, new] for old, new in pairs if old != new)
        for claim in after
        if claim["printed"] != printed[claim["id"]]
        for pairs in [zip_longest(printed[claim["id"]], claim["printed"], fillvalue="")]
    }


def failure_in(notes, status):
    """The check that failed, and how. An error of this tool is raised, and never counted."""
    for note in notes:
        if note.get("problem"):
            return note["id"], note["problem"]
    if status > 0 or (status and not notes):
        raise RuntimeError(f"the trial itself failed, with status {status}")
    if status:
        hung = status == -signal.SIGPROF
        how = "It ran out of time." if hung else f"It crashed: {signal.Signals(-status).name}"
        return [note["started"] for note in notes if "started" in note][-1], how
    return None


def _try(root, job, checks):
    if not checks:
        return [], None
    limits = {check["id"]: SLOWDOWN * check["seconds"] + SPARE_SECONDS for check in checks}
    notes, status = sandbox.run(root, job, limits)
    return [note for note in notes if note.get("problem") == ""], failure_in(notes, status)


def _affordable(tests):
    spent = accumulate((test["seconds"] for test in tests), initial=0)
    return [test for test, before in zip(tests, spent, strict=False) if before < TEST_SECONDS]
