"""Every example in the manual and in --help runs, and prints what the manual says it prints."""

import doctest
import os
import pkgutil
import re
import runpy
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import typer

from verification import catalogue
from verification.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    chosen = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def output_of(arguments, folder):
    path = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(
        arguments, cwd=folder, env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{arguments}\n{done.stderr}"
    return done.stdout


@pages_with("python")
def test_scripts(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    output_of([sys.executable, "example.py"], tmp_path)


@pages_with("pycon")
def test_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pages_with("console")
def test_command_lines(page, tmp_path):
    examples = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)
    assert examples[0] == "", "start each command with '$ '"
    for example in examples[1:]:
        command, _, expected = example.partition("\n")
        printed = output_of(["sh", "-c", command], tmp_path)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(expected or "...", printed, flags), printed


def commands(group):
    for command in group.commands.values():
        yield command
        if hasattr(command, "commands"):
            yield from commands(command)


@pytest.mark.parametrize("command", [*commands(typer.main.get_command(app))], ids=lambda c: c.name)
def test_each_command_has_an_example_that_works(command, tmp_path):
    examples = re.findall(r"^ +(twoteachers .*)", command.help, re.M)
    assert examples
    for example in examples:
        assert output_of(shlex.split(example), tmp_path)


def test_the_example_claim_earns_its_verdict(tmp_path):
    from verification.claim import Claim, Settings
    from verification.judging import judge

    script = tmp_path / "example.py"
    script.write_text("\n".join(blocks(ROOT / "docs" / "adding-a-claim.md", "python")), "utf-8")
    (claim,) = [value for value in runpy.run_path(script).values() if isinstance(value, Claim)]
    assert judge(claim, Settings()).passed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_claim_ids_exist(page):
    text = re.sub(r"\$`.*?`\$", "", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https:)([\w./-]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert set(re.findall(r"`((?:eq|fig)-\d[\w-]*)`", text)) <= {c.id for c in catalogue.claims()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_named_functions_exist(page):
    pattern = r"`((?:symbolic|numeric|simulation|verification)(?:\.(?!py\b)\w+)+)[`(]"
    for name in re.findall(pattern, page.read_text("utf-8")):
        assert pkgutil.resolve_name(name) is not None
