"""`twoteachers verify`, `explain` and `errata`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import verification
from verification.cli.progress import progress
lazy from verification.report import folder, pages, terminal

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
    with progress("explain", 1):
        audit = verification.verify([id], full=full, seed=seed)
    terminal.explain(*pages.entries(audit))
    raise Exit(0 if audit.passed else 1)


def errata() -> None:
    """Print the errata on record, as Markdown.

    \b
    Example:
      twoteachers errata
    """
    print(verification.errata())
