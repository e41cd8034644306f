"""The commands, and how their failures become one line and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated
lazy from importlib import metadata

import typer

from symbolic.inputs.errors import AccuracyError, InputError
from verification.cli.curve import curve
from verification.cli.output import command_line
from verification.cli.ref import ref
from verification.cli.simulate import simulate
from verification.cli.verify import errata, explain, verify

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
for command in (verify, explain, errata, curve, simulate):
    app.command()(command)
app.add_typer(ref, name="ref")


def _print_version(asked: bool) -> None:
    if asked:
        print("twoteachers", metadata.version("twoteachers"))
        raise typer.Exit


@app.callback()
def twoteachers(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check Neirotti's 'Can a student learn optimally from two different teachers?'."""


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    command = typer.main.get_command(app)
    command_line.set(arguments)
    try:
        try:
            status: int | None = command.main(arguments, "twoteachers", standalone_mode=False)
        finally:
            sys.stdout.flush()  # a full disk may show only now
    except typer.TyperException as misuse:
        print(misuse.format_message(), file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        return 1
    except (InputError, AccuracyError, OSError) as failure:
        print(f"twoteachers: {failure}", file=sys.stderr)
        return 2 if isinstance(failure, InputError) else 1
    return status or 0


def main() -> None:
    # We draw only to files, and matplotlib will not load if the backend named here is missing.
    os.environ["MPLBACKEND"] = "agg"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Υ in an ASCII terminal
    status = run(sys.argv[1:])
    with suppress(OSError):  # `run` has reported it, and Python would do so again at exit
        sys.stdout.close()
    sys.exit(status)
