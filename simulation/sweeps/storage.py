"""A sweep's folder: `sweep.json` says what is asked, and `parts/*.npz` hold what is finished.

Every file appears whole or not at all, and the manifest names a run before any part holds it. So
a folder can be read at any moment, and only writing needs the lock.
"""

import errno
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

lazy import filelock

from numeric.students import Student
from simulation.sweeps import file_format
from simulation.sweeps.combinations import Grid, Measurements
from simulation.sweeps.results import Part, Results
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.outputs.files import remove_staged, replace_together

MANIFEST, PARTS, LOCK = "sweep.json", "parts", "sweep.lock"


def stored_grid(out: Path) -> Grid | None:
    """Everything that has been asked of this folder; None if it holds no sweep."""
    with _using(out / MANIFEST):
        try:
            return file_format.read_manifest(out / MANIFEST)
        except FileNotFoundError:
            return None


def read(out: Path) -> Results:
    """The folder as it stands, even while a sweep works in it."""
    if not out.is_dir():
        raise InputError(f"out must be the folder of a sweep; {shown(out)} is no folder")
    files = _part_files(out)  # first, since the manifest may grow meanwhile
    if not (stored := stored_grid(out)):
        raise InputError(f"out must be the folder of a sweep; there is no {out / MANIFEST}")
    results = Results(stored)
    _read_parts(files, stored, results)
    return results


@contextmanager
def resumed(out: Path, grid: Grid) -> Iterator[Results]:
    """The runs of `grid` that `out` holds. The folder is locked, and ready for the others."""
    with _locked(out):
        files, stored, results = _part_files(out), stored_grid(out), Results(grid)
        if files and not stored:
            raise InputError(f"out holds parts but no {MANIFEST}; choose another folder than {out}")
        extended = _extended(out, stored, grid) if stored else grid
        outdated = _read_parts(files, stored, results) if stored else {}
        for student, its_files in outdated.items():
            experiments = [each for each in grid if each.student.description == student.description]
            if any(map(results.gaps, experiments)):
                _set_aside(out, student, its_files)
                for experiment in experiments:
                    results.forget(experiment)
        if not results.finished.all():
            _write(out / MANIFEST, file_format.manifest_bytes(extended))
        for folder in (out, out / PARTS):
            remove_staged(folder)
        yield results


def write_part(out: Path, part: Part, measured: Measurements) -> None:
    _write(out / PARTS / file_format.part_name(part), file_format.part_bytes(part, measured))


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """The operating system holds the lock, and releases it however the process ends."""
    lock = filelock.FileLock(out / LOCK, blocking=False)
    with ExitStack() as stack:
        with _using(out / LOCK):
            try:
                stack.enter_context(lock)
            except filelock.Timeout:
                raise InputError(
                    f"out is in use by another sweep, {out}; wait for it to end, or choose "
                    "another folder"
                ) from None
            except OSError as failure:  # a folder that we cannot write can still be read
                if failure.errno not in (errno.EACCES, errno.EROFS):
                    raise
        yield


def _extended(out: Path, stored: Grid, asked: Grid) -> Grid:
    theirs, ours = stored.conditions.described, asked.conditions.described
    if differences := [
        f"{name} {shown(theirs[name])}, not {shown(value)}"
        for name, value in ours.items()
        if theirs[name] != value
    ]:
        raise InputError(
            f"out holds a sweep with other parameters ({'; '.join(differences)}); "
            f"repeat those in {out / MANIFEST}, or choose another folder"
        )
    try:
        return stored.extended(asked)
    except InputError as refusal:
        raise InputError(f"out holds a sweep that this one cannot extend: {refusal}") from None


def _part_files(out: Path) -> list[Path]:
    return sorted(out.glob(f"{PARTS}/*.npz"))


def _read_parts(files: list[Path], stored: Grid, results: Results) -> dict[Student, list[Path]]:
    """Add the parts to `results`. Return those that this version would compute differently."""
    experiments = {experiment.place: experiment for experiment in stored}
    algorithms: dict[Student, int] = {}
    outdated = defaultdict(list)
    for file in files:
        part, measured, algorithm = file_format.read_part(file, stored, experiments)
        student = part.experiment.student
        if algorithms.setdefault(student, algorithm) != algorithm:
            raise file_format.bad_part("a part of another version than its neighbours", file)
        if algorithm != file_format.algorithm(student):
            outdated[student].append(file)
        results.add(part, measured)
    return outdated


def _set_aside(out: Path, student: Student, files: list[Path]) -> None:
    """Move the parts to a folder of their own, which `load` opens like any other."""
    archive = out / f"before-algorithm-{file_format.algorithm(student)}"
    warnings.warn(
        f"student {student} has changed since its stored runs were made, so they are computed "
        f"again; the old ones are kept in {archive}",
        stacklevel=1,
    )
    with _using(archive):
        replace_together(archive, {MANIFEST: (out / MANIFEST).read_bytes()})
        (archive / PARTS).mkdir(exist_ok=True)
        for file in files:
            file.move_into(archive / PARTS)


def _write(file: Path, content: bytes) -> None:
    with _using(file):
        replace_together(file.parent, {file.name: content})


@contextmanager
def _using(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        raise InputError(
            f"out must be a writable folder with free space ({failure.strerror}: {file}); "
            "put that right and run the same sweep again, which keeps what is finished"
        ) from None
