"""`twoteachers verify`, `explain` and `errata`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import verification
from verification.cli.progress import progress
lazy from verification.judging import judge
lazy from verification.report import folder, terminal
lazy from verification.report.entries import Entry
lazy from verification.runner import settings_for

Full = Annotated[bool, Option("--full", help="Wider ranges and larger networks; takes minutes.")]
Seed = Annotated[str, Option(metavar="S", help="Seed of the statistical checks.")]


def verify(
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Claims; by default, all.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the report goes.")] = Path("report"),
    full: Full = False,
    seed: Seed = "0",
) -> None:
    """Check the paper's claims and write the report.

    The exit status is 0 if every verdict is the one on record, although the paper has errors.

    \b
    Example:
      twoteachers verify eq-12 eq-33 --out two-claims
    """
    folder.check_report_folder(out)
    wanted = " ".join(ids or []).replace(",", " ").split()
    with progress("verify", len(verification.catalogue.claims(wanted))) as advance:
        audit = verification.verify(wanted, full=full, seed=seed, progress=advance)
    try:
        front_page = verification.write_report(audit, out)
    finally:  # the verdicts are worth having even if the report cannot be written
        terminal.summarise(audit)
    print(f"Report: {front_page}")
    raise Exit(0 if audit.passed else 1)


def explain(
    id: Annotated[str | None, Argument(metavar="[ID]", help="A claim; omit for the list.")] = None,
    full: Full = False,
    seed: Seed = "0",
) -> None:
    """Check one claim and show what was found, or list the claims.

    \b
    Example:
      twoteachers explain eq-12
    """
    if id is None:
        terminal.list_claims(verification.catalogue.claims())
        return
    settings = settings_for(seed, full)
    with progress("explain", 1):
        claim = verification.catalogue.claim(id)
        finding = judge(claim, settings, draw=False)
    terminal.explain(Entry(claim, finding, settings))
    raise Exit(0 if finding.passed else 1)


def errata(
    format: Annotated[
        Literal["markdown", "latex"],
        Option("--format", case_sensitive=False, help="A page, or the Comment's table."),
    ] = "markdown",
) -> None:
    """Print the errata on record, by cause.

    \b
    Example:
      twoteachers errata --format latex
    """
    print(verification.errata(format))
