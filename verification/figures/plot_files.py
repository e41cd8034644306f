"""Writing one plot to a file that the user names."""

from pathlib import Path

from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.outputs.files import require_writable, write_together
from verification.exhibits import Plot
lazy from verification.figures.drawing import picture


def check_plot_file(path: Path | None) -> None:
    """Call before computing, so that a bad name costs nothing."""
    if path is None:
        return
    if path.suffix.lower() not in {".png", ".pdf", ".svg"}:
        raise InputError(f"plot must be a .png, .pdf or .svg file; got {shown(path)}")
    if path.is_dir():
        raise InputError(f"plot must be a file, but {shown(path)} is a folder")
    require_writable("plot", path.parent)


def save_plot(plot: Plot, path: Path) -> None:
    (contents,) = picture(plot, path.suffix[1:].lower()).values()
    write_together("plot", path.parent, {path.name: contents})
