"""`twoteachers ref`: reference values."""

from typer import Typer

from verification.cli.ref import at_an_overlap, collapse, exact, roots

ref = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Look up exact and high-precision reference values.

    A LIST is a value, a list (1,3,5) or a range (1..51, or with a step 0..1:0.05).
    Numbers are read exactly, as 0.99, 99/100 or 9.9e-1.

    \b
    Example:
      twoteachers ref upsilon --m 9 --overlap 0.99 --phi 0.5
    """,
)

for command in (
    exact.coefficient,
    exact.sensitivity,
    at_an_overlap.density,
    at_an_overlap.upsilon,
    at_an_overlap.amplitude,
    at_an_overlap.integral,
    at_an_overlap.drift,
    at_an_overlap.disagreement,
    roots.fixed_point,
    roots.roots,
    roots.estimates,
    collapse.collapsed_state,
):
    ref.command()(command)
