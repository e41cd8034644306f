"""Writing results so that a failure or an interruption loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from symbolic.inputs.errors import InputError

_STAGING = ".twoteachers-writing-"


def require_writable(name: str, folder: Path) -> None:
    """Refuse before the work starts, and create nothing."""
    with _writing(name, folder):
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=existing).close()


def write_together(name: str, folder: Path, files: Mapping[str, bytes]) -> None:
    """`replace_together`, for a folder that the user gave as the argument `name`."""
    with _writing(name, folder):
        replace_together(folder, files)


def replace_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace `files` under `folder` only once all are on disk; leave other files alone."""
    for path in files:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=_STAGING) as staging:
        moves = {Path(staging, str(index)): path for index, path in enumerate(files)}
        for staged, path in moves.items():
            with staged.open("wb") as stream:
                stream.write(files[path])
                stream.flush()
                os.fsync(stream.fileno())
        try:
            _move(moves, folder)
        except KeyboardInterrupt:  # half of the files are new, so the rest must follow
            _move(moves, folder)
            raise


def remove_staged(folder: Path) -> None:
    """Delete the half-written files of a process that was killed."""
    for staging in folder.glob(f"{_STAGING}*"):
        shutil.rmtree(staging, ignore_errors=True)


def _move(moves: Mapping[Path, str], folder: Path) -> None:
    for staged, path in moves.items():
        if staged.exists():
            os.replace(staged, folder / path)


@contextmanager
def _writing(name: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        raise InputError(
            f"{name} cannot be written in {str(folder)!r} ({failure.strerror}); "
            "choose a folder that you can write to"
        ) from None
