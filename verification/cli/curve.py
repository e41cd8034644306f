"""`twoteachers curve`."""

from typing import Annotated

from typer import Option

import numeric
from verification.cli.lists import combinations, members
from verification.cli.options import Format, FormatOption, PlotOption, Student, Teacher
from verification.cli.output import show
from verification.cli.plotting import check_plot_file, line_plot, save_plot
from verification.cli.progress import progress


def curve(
    teacher: Teacher,
    student: Student,
    alpha: Annotated[str, Option(metavar="LIST", help="Examples per weight.")],
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
) -> None:
    """The learning curve at infinite N, from the equation of motion (3).

    \b
    Example:
      twoteachers curve --teacher 1 --student 9 --alpha 1,4,16
    """
    check_plot_file(plot)
    pairs = combinations(
        {
            "teacher": members("teacher", teacher, odd=True),
            "student": members("student", student, odd=True),
        }
    )
    rows = []
    with progress("curve", len(pairs)) as advance:
        for pair in pairs:
            columns = vars(numeric.curve(**pair, alpha=members("alpha", alpha)))
            for values in zip(*columns.values(), strict=True):
                rows.append(pair | dict(zip(columns, map(float, values), strict=True)))
            advance(1)
    if plot:
        save_plot(line_plot(rows, "alpha", "error", by=["teacher", "student"], log=True), plot)
    show(rows, format, {"teacher": teacher, "student": student, "alpha": alpha})
