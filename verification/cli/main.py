"""The commands, and how their failures become one line and an exit status."""

import io
import sys
from collections.abc import Sequence

import typer

from symbolic.inputs.errors import AccuracyError, InputError
from verification.cli.curve import curve
from verification.cli.ref import ref
from verification.cli.simulate import simulate
from verification.cli.verify import errata, explain, verify

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
for command in (verify, explain, errata, curve, simulate):
    app.command()(command)
app.add_typer(ref, name="ref")


@app.callback()
def twoteachers() -> None:
    """Check Neirotti's 'Can a student learn optimally from two different teachers?'."""


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    command = typer.main.get_command(app)
    try:
        status: int | None = command.main(arguments, "twoteachers", standalone_mode=False)
    except typer.TyperException as misuse:
        print(misuse.format_message(), file=sys.stderr)
        return 2
    except (InputError, AccuracyError) as refusal:
        print(f"twoteachers: {refusal}", file=sys.stderr)
        return 2 if isinstance(refusal, InputError) else 1
    return status or 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Υ in an ASCII terminal
    sys.exit(run(sys.argv[1:]))
