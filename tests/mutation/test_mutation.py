"""The logic of `make mutate`, on a project of a few lines."""

import ast
import signal

import pytest

from tests.mutation import campaign, jobs, sandbox
from tests.mutation.mutants import Mutant, mutants_of, sample
from tests.mutation.recording import witnesses
from tests.mutation.trials import Result, attempt, changes, failure_in

SOURCE = """\
lazy import math
LIMIT = 2 * 5

@cache
def area(r: "1 + 1", n=1 + 1):
    if r < 0:
        raise ValueError(1 + r)
    bits = n + 10
    print(f"{r + 1}", work(digits - 1), work(precision=n + 1))
    return (
        "π" and -r ** 2
    )

def expected_seconds(n):
    return 3 * n
"""


def test_only_formulas_are_mutated():
    mutants = mutants_of("numeric/area.py", SOURCE)
    assert {mutant.after.strip() for mutant in mutants} == {
        '"π" and +r ** 2',
        '"π" and -r * 2',
        '"π" and -r ** 3',
    }
    assert {(mutant.line, mutant.statement.strip()) for mutant in mutants} == {(11, "return (")}


def test_every_mutant_of_a_real_file_is_another_program():
    source = (campaign.ROOT / "numeric/hebb.py").read_text("utf-8")
    mutants = mutants_of("numeric/hebb.py", source)
    programs = {ast.dump(ast.parse(source))}
    for mutant in mutants:
        lines = source.split("\n")
        lines[mutant.line - 1] = mutant.after
        programs.add(ast.dump(ast.parse("\n".join(lines))))
    assert len(programs) == len(mutants) + 1 > 10


def test_a_larger_sample_extends_a_smaller_one():
    mutants = [Mutant("numeric/a.py", n, "", f"x + {n}", "") for n in range(50)]
    assert sample(mutants, 20, 0)[:5] == sample(mutants[::-1], 5, 0) != sample(mutants, 5, 1)


def test_witnesses_are_the_nearest_and_then_the_cheapest():
    def check(id, seconds, lines, imported=frozendict()):
        return {"id": id, "seconds": seconds, "lines": lines, "imported": imported}

    mutant = Mutant("simulation/kernel/a.py", 1, "  x + 1", "  x - 1", "  x + 1")
    line = {mutant.file: ["x + 1"]}
    checks = [
        check("on import", 0, {}, line),
        check("same folder", 0, {"simulation/kernel/b.py": ["y"]}),
        check("slow", 2, line),
        check("quick", 1, line),
        check("elsewhere", 0, {"numeric/a.py": ["x + 1"]}),
    ]
    ids = [[each["id"] for each in witnesses(mutant, checks, compiled)] for compiled in (0, 1)]
    assert ids == [["quick", "slow", "on import"], ["quick", "slow", "same folder", "on import"]]


def test_a_changed_number_is_seen():
    before = [{"id": "a", "printed": ["x", "0.5"]}, {"id": "b", "printed": ["1"]}]
    after = [{"id": "b", "printed": ["1"]}, {"id": "a", "printed": ["x", "0.6"]}]
    assert changes(before, after) == {"a": ["0.5", "0.6"]}


def test_an_error_of_the_tool_is_not_a_catch():
    notes = [{"started": "a"}, {"id": "a", "problem": ""}, {"started": "b"}]
    assert failure_in(notes[:2], 0) is None
    assert failure_in(notes, -signal.SIGPROF) == ("b", "It ran out of time.")
    with pytest.raises(RuntimeError):
        failure_in(notes, 1)


def test_an_explained_survivor_is_a_survivor(tmp_path, monkeypatch):
    monkeypatch.setattr(campaign, "EXPLANATIONS", tmp_path / "explanations.toml")
    campaign.EXPLANATIONS.write_text('"numeric/a.py"."x0" = "It is the same."')
    fates = [""], ["", "tests"], ["verify"], [""]
    text = campaign.summary(
        {
            Mutant("numeric/a.py", n, "x", f"x{n}", "x"): [vars(Result(by)) for by in passes]
            for n, passes in enumerate(fates)
        }
    )
    totals = [line.split()[1:] for line in text.splitlines() if line.startswith("all")]
    assert totals == [["4", "1", "0", "3", "25.0%"], ["4", "1", "1", "2", "50.0%"]]
    assert text.count("It is the same.") == text.count("NOT EXPLAINED") == 1


TINY = {
    "numeric/__init__.py": "",
    "numeric/square.py": (
        "import functools\n@functools.cache\ndef square(x):\n    return x * x + 0\n"
    ),
    "test_square.py": (
        "from numeric.square import square\n"
        "def test_weakly(): assert square(1) > 0\n"
        "def test_the_same_again(): assert square(1) == 1\n"
    ),
}


def test_mutants_are_tried_in_a_copy(tmp_path):
    for file, source in TINY.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(source)
    (imported, *tests), status = sandbox.run(tmp_path, jobs.record_tests, ["test_square.py"])
    assert status == 0
    tests = [test | imported for test in tests]
    mutants = mutants_of("numeric/square.py", TINY["numeric/square.py"])
    found = {each.after.strip(): attempt(each, tmp_path, [], tests).check for each in mutants}
    assert found == {
        "return x * x - 0": "",
        "return x / x + 0": "",
        "return x * x + 1": "test_square.py::test_the_same_again",  # although it is cached
    }
    assert (tmp_path / "numeric/square.py").read_text() == TINY["numeric/square.py"]
