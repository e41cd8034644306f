import contextlib
import io
import json
import shlex
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from verification.cli.main import run


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return json.loads(self.out)["rows"]

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert (self.status, self.out) == (2, "")
        (line,) = self.err.splitlines()
        return line


@pytest.fixture(scope="session")
def twoteachers():
    """Run a command line in this process; further arguments are passed as they are."""

    def call(line, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run([*shlex.split(line), *map(str, arguments)])
        return Reply(status, out.getvalue(), err.getvalue())

    return call


@pytest.fixture(scope="session")
def program():
    """The installed command."""
    return Path(sysconfig.get_path("scripts"), "twoteachers")


@pytest.fixture(scope="session")
def report(program, tmp_path_factory):
    """The folder of one whole `verify`. Its users share the xdist group 'report'."""
    out = tmp_path_factory.mktemp("whole") / "report"
    done = subprocess.run([program, "verify", "--out", out], capture_output=True, text=True)
    assert (out / "report.json").exists(), done.stderr
    assert "verify: " in done.stderr, "no progress was shown"
    return out


@pytest.fixture(scope="session")
def recorded(report):
    """The claims of report.json, by id."""
    claims = json.loads((report / "report.json").read_bytes())["claims"]
    return {claim["id"]: claim for claim in claims}
