"""What runs inside the sandbox: the claims or the tests, to record them or to try a mutant.

A trial notes `started` before each check, so that a process which dies has named the check.
"""

import contextlib
import importlib
import io
import pkgutil
import time
from dataclasses import replace

import pytest
lazy import hypothesis

from tests.mutation.mutants import LAYERS
from tests.mutation.recording import Tracer
from tests.mutation.sandbox import allow

# These must stay lazy: they are to come from the scratch copy.
lazy from verification import catalogue
lazy from verification.claim import Settings
lazy from verification.exhibits import Table
lazy from verification.judging import judge

PACKAGES = (*LAYERS, "verification", "tests")
IMPORT_SECONDS = 60


def record_claims(note, files):
    tracer = Tracer(LAYERS)
    _import_everything()
    tracer.find_caches(PACKAGES)
    note(imported=tracer.take())
    for file in files:
        for claim in catalogue.claims_of(file.removesuffix(".py").replace("/", ".")):
            began = time.process_time()
            problem, printed = _judged(claim)
            cost = {"seconds": time.process_time() - began, "lines": tracer.take()}
            note(id=claim.id, file=file, problem=problem, printed=printed, **cost)


def try_claims(note, limits):
    for id, seconds in limits.items():
        note(started=id)
        allow(seconds)
        try:
            problem, printed = _judged(catalogue.claim(id))
        except Exception as crash:  # on import, or while the report is written
            problem, printed = f"It crashed: {crash!r}", []
        note(id=id, problem=problem, printed=printed)
        if problem:
            return


def record_tests(note, files):
    _pytest(files, _Recorder(note))


def try_tests(note, limits):
    note(started="collection")
    allow(IMPORT_SECONDS)
    files = dict.fromkeys(id.partition("::")[0] for id in limits)
    _pytest([*files, "--exitfirst"], _Trial(note, limits))


def _judged(claim):
    """Why the claim fails, if it does, and all that the report prints of what was computed."""

    def tables(settings):  # a plot's data count as a table, and are not drawn
        return [Table(shown.caption, shown.rows) for shown in claim.exhibits(settings)]

    finding = judge(replace(claim, exhibits=claim.exhibits and tables), Settings())
    if not finding.passed:
        return finding.problem or f"The verdict became {finding.verdict}.", []
    outcomes = finding.printed, finding.corrected, finding.caveat, *finding.wrong.values()
    return "", [
        *(claim.statement, claim.scope, claim.consequence, claim.headline),
        *(amendment.text for amendment in (claim.correction, claim.caveat) if amendment),
        *(outcome.detail for outcome in outcomes if outcome),
        *(table.caption for table in finding.exhibits),
        *(" | ".join(row) for table in finding.exhibits for row in table.cells),
        str(claim.error_size()) if claim.error_size else "",
        repr(finding.proof),
    ]


def _import_everything():
    """Otherwise what a lazy import runs would be credited to the first check that needs it."""
    for package in (*LAYERS, "verification"):
        for module in pkgutil.walk_packages([package], f"{package}."):
            importlib.import_module(module.name)


def _pytest(arguments, plugin):
    with contextlib.redirect_stdout(io.StringIO()) as log:
        status = pytest.main([*arguments, "--tb=line", "-p", "no:cacheprovider"], [plugin])
    if status > pytest.ExitCode.TESTS_FAILED and not plugin.problem:
        raise RuntimeError(log.getvalue())


class _Plugin:
    problem = ""

    def pytest_sessionstart(self):
        phases = hypothesis.Phase.explicit, hypothesis.Phase.generate  # no shrinking
        hypothesis.settings.register_profile("mutation", hypothesis.settings(), phases=phases)
        hypothesis.settings.load_profile("mutation")

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.problem = report.longreprtext.strip()[-300:] or "It failed."


class _Recorder(_Plugin):
    def __init__(self, note):
        self.note, self.tracer = note, Tracer(LAYERS)

    def pytest_collection_finish(self):
        _import_everything()
        self.tracer.find_caches(PACKAGES)
        self.note(imported=self.tracer.take())

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.problem, began = "", time.process_time()
        result = yield
        cost = {"seconds": time.process_time() - began, "lines": self.tracer.take()}
        self.note(id=item.nodeid, file=item.nodeid.partition("::")[0], problem=self.problem, **cost)
        return result


class _Trial(_Plugin):
    def __init__(self, note, limits):
        self.note, self.limits = note, limits

    def pytest_collectreport(self, report):
        if report.failed:
            self.pytest_runtest_logreport(report)
            self.note(id=report.nodeid, problem=self.problem)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        found = {item.nodeid: item for item in items}
        items[:] = [found[id] for id in self.limits if id in found]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.note(started=item.nodeid)
        allow(self.limits[item.nodeid])
        result = yield
        self.note(id=item.nodeid, problem=self.problem)
        return result
