"""A whole run: the recordings, the trials and their summary. All are kept in `build/mutation`."""

import hashlib
import json
import time
import tomllib
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from tests.mutation import jobs, sandbox
from tests.mutation.mutants import LAYERS
from tests.mutation.trials import attempt
lazy from symbolic.outputs.files import replace_together

ROOT = Path(__file__).parents[2]
STORE = ROOT / "build" / "mutation"
EXPLANATIONS = Path(__file__).with_name("explanations.toml")

CLAIM_FILES = ("verification/claims/**/*.py",)
TEST_FILES = [*(f"tests/{layer}/**/test_*.py", f"{layer}/**/*.py") for layer in LAYERS]
"""The layers' own tests, and the examples in their docstrings."""


def recording(name, job, patterns):
    """The checks in these files, with their costs and lines. Only changed files are run again."""
    digests = {
        path.relative_to(ROOT).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for pattern in patterns
        for path in sorted(ROOT.glob(pattern))
    }
    files = {file: kept for file, kept in _load(name).items() if digests.get(file) == kept["hash"]}
    if stale := [file for file in digests if file not in files]:
        print(f"Recording the {name} in {len(stale)} files", flush=True)
        notes, status = sandbox.run(ROOT, job, stale)
        if status:
            raise SystemExit(f"The recording ended with status {status}.")
        files |= {file: {"hash": digests[file], "checks": [], **notes[0]} for file in stale}
        for check in notes[1:]:
            files[check["file"]]["checks"].append(check)
        _save(name, files)
    checks = [
        check | {"imported": file["imported"]}
        for file in files.values()
        for check in file["checks"]
    ]
    for check in checks:
        if check["problem"]:
            print(f"Left out, since it fails unmutated: {check['id']}: {check['problem']}")
    return [check for check in checks if not check["problem"]]


def try_all(mutants, retry):
    """Each mutant's results, the first pass first. Only the names in `retry` are tried twice."""
    tests = recording("tests", jobs.record_tests, TEST_FILES)
    claims = recording("claims", jobs.record_claims, CLAIM_FILES)
    results = _load("results")
    for number, mutant in enumerate(mutants, 1):
        if mutant.name in results and not any(text in mutant.name for text in retry):
            continue
        began = time.monotonic()
        result = attempt(mutant, ROOT, claims, tests)
        results.setdefault(mutant.name, []).append(asdict(result))
        _save("results", results)
        outcome = f"{result.caught_by} ({result.check})" if result.caught_by else "SURVIVED"
        print(
            f"{number} {mutant.name}\n    {outcome}, {time.monotonic() - began:.0f} s", flush=True
        )
    return {mutant: results[mutant.name] for mutant in mutants}


def summary(results):
    """A survivor counts as one even if it is explained."""
    lines = []
    for title, which in ("First pass", 0), ("With the checks added since", -1):
        lines += _table(title, {mutant: passes[which] for mutant, passes in results.items()})
        if all(len(passes) == 1 for passes in results.values()):
            break
    explained = tomllib.loads(EXPLANATIONS.read_text("utf-8"))
    for mutant, (*_, result) in results.items():
        if result["caught_by"] and not result["changed"]:
            continue
        fate = "Caught by the tests only" if result["caught_by"] else "Survived"
        lines += [
            "",
            f"{fate}, past {result['claims']} claims and {result['tests']} tests: "
            f"{mutant.file}:{mutant.line}",
            f"  - {mutant.before.strip()}",
            f"  + {mutant.after.strip()}",
            *(
                f"  Changed the report unnoticed, in {id}:\n    - {old}\n    + {new}"
                for id, (old, new) in result["changed"].items()
            ),
            "  " + explained.get(mutant.file, {}).get(mutant.after.strip(), "NOT EXPLAINED"),
        ]
    return "\n".join(lines)


def _table(title, results):
    lines = ["", title, f"{'':12}mutants  verify  tests only  survived  caught"]
    for layer in *LAYERS, "all":
        count = Counter(
            result["caught_by"]
            for mutant, result in results.items()
            if layer in (mutant.layer, "all")
        )
        if total := count.total():
            lines.append(
                f"{layer:12}{total:7}{count['verify']:8}{count['tests']:12}{count['']:10}"
                f"{1 - count[''] / total:8.1%}"
            )
    changed = sum(bool(result["changed"]) for result in results.values())
    return [*lines, f"Changed the report while verify passed: {changed}"]


def _load(name):
    path = STORE / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def _save(name, value):
    STORE.mkdir(parents=True, exist_ok=True)
    replace_together(STORE, {f"{name}.json": json.dumps(value).encode()})
