"""Claims in the terminal."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from verification.claim import Claim
from verification.exhibits import Table
from verification.report.entries import EVIDENCE_MEANINGS, VERDICT_MEANINGS, Entry
from verification.report.markup import plain
from verification.runner import Audit
lazy from verification.report.overview import Overview


def list_claims(claims: Iterable[Claim]) -> None:
    listed = list(claims)
    width = max(len(claim.id) for claim in listed)
    for claim in listed:
        print(f"{claim.id:{width}}  {claim.verdict:11}  {claim.evidence:11}  {claim.title}")


def summarise(audit: Audit) -> None:
    run = Overview(audit)
    entries = run.entries
    if run.counts:
        print("The paper:", ", ".join(f"{n} {verdict}" for verdict, n in run.counts.items()))
    if run.causes:
        print("Errata by cause, worst first:")
    for cause in run.causes:
        spoiled = ", ".join(claim.id for claim in cause.claims)
        print(f"  {cause.origin.title}{' (harmless)' * cause.harmless}: {spoiled}")
    for entry in entries:
        if entry.alarm:
            print(f"FAILED {entry.claim.id}: {entry.alarm}")
    failed = len(audit.failures)
    print(f"Verdicts as on record: {len(entries) - failed} of {len(entries)}", end="")
    print(f", in {audit.seconds:.0f} s")


def explain(entry: Entry) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{entry.claim.id}: {entry.claim.title}\n", style="bold")
    if entry.alarm:
        console.print(f"FAILED: {entry.alarm}\n", style="bold red")
    fields = Grid.grid(Column(style="bold"), Column(overflow="fold"), padding=(1, 2))
    for label, text in _fields(entry):
        fields.add_row(label, Text(plain(text)))
    console.print(fields)
    for exhibit in entry.finding.exhibits:
        console.print()
        if isinstance(exhibit, Table):
            console.print(plain(exhibit.caption), _grid(exhibit))
        else:
            console.print(f"In the report, {exhibit.name}: {plain(exhibit.caption)}")
    console.print(f"\nRerun: {entry.command}", soft_wrap=True)


def _fields(entry: Entry) -> Iterator[tuple[str, str]]:
    claim, finding = entry.claim, entry.finding
    yield "Place", claim.section
    yield "Statement", claim.statement
    yield "Verdict", f"{finding.verdict}: {VERDICT_MEANINGS[finding.verdict]}"
    yield "Evidence", f"{claim.evidence}: {EVIDENCE_MEANINGS[claim.evidence]}"
    yield from entry.conclusions
    if proof := finding.proof:
        for number, step in enumerate(proof.steps, 1):
            yield f"Step {number}", f"[{step.method}{'' if step.holds else ', FAILS'}] {step.text}"
        yield "Axioms", entry.trusted
    yield from entry.conditions
    for description, outcome in finding.wrong.items():
        yield "ACCEPTS" if outcome.agrees else "Rejects", f"{description}. {outcome.detail}"
    if claim.cause not in ("", claim.id):
        yield "Follows from", claim.cause
    if claim.rests_on:
        yield "Rests on", ", ".join(claim.rests_on)


def _grid(table: Table) -> RenderableType:
    columns = (Column(plain(heading), overflow="fold") for heading in table.headings)
    grid = Grid(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, show_edge=False)
    for row in table.cells:
        grid.add_row(*map(plain, row))
    return grid
