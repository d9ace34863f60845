"""Listing and writing files, for every stage."""

import errno
import math
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

MOST_FILES = 2000
CATALOGUE = "autograder/catalogue"  # within a course folder
QUESTIONS = "autograder/questions"
_PACKAGE = Path(__file__).resolve().parent
# The course that `init` copies: inside the package in a wheel, two folders up in a checkout.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in (
        "__macosx",
        "__pycache__",
        "thumbs.db",
        "desktop.ini",
    )


def files_in(folder: Path, most: float = MOST_FILES) -> list[Path]:
    """Links are skipped, as one could point at the master. Stops after over `most` files."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_litter(name)]
        paths = [Path(parent, name) for name in names if not is_litter(name)]
        found += [path for path in paths if path.is_file() and not path.is_symlink()]
        if len(found) > most:
            break
    return sorted(found)


def contents(folder: Path) -> dict[str, bytes]:
    """Every file below the folder, however many: name -> content."""
    paths = files_in(folder, most=math.inf)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def package_files(package: ModuleType) -> dict[str, bytes]:
    folder = Path(package.__path__[0])
    return {f"{folder.name}/{name}": content for name, content in contents(folder).items()}


@contextmanager
def _naming_in_errors(output: Path, scratch: Path) -> Iterator[None]:
    """Make an OSError name the user's output, where it names our scratch copy or nothing."""
    try:
        yield
    except OSError as error:
        if error.errno and Path(str(error.filename or scratch)).is_relative_to(scratch):
            error.filename = str(output)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write, so that a reader, or a run that is killed, never meets half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with _naming_in_errors(path, partial):
            yield partial
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def together(folder: Path) -> Iterator[Path]:
    """A scratch folder, whose files all appear in `folder` once the block ends, or none of them.

    A new folder appears in one step. In one that exists, other files stay, and the new ones are
    only renamed into place, after all of them have been written.
    """
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, "It is a file, not a folder", str(folder))
    is_new = not folder.exists()
    work = folder.with_name(f".{folder.name}.partial") if is_new else folder / ".partial"
    shutil.rmtree(work, ignore_errors=True)  # left by a run that was killed
    try:
        with _naming_in_errors(folder, work):
            (work / "new").mkdir(parents=True)
            yield work / "new"
            if is_new:
                (work / "new").rename(folder)
            else:
                _move_in(work / "new", folder, work / "old")
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _move_in(new: Path, folder: Path, old: Path) -> None:
    """If one file cannot be replaced, as on Windows while it is open, the others are put back."""
    moved: list[tuple[Path, Path]] = []
    try:
        for path in sorted(path for path in new.rglob("*") if path.is_file()):
            name = path.relative_to(new)
            steps = [(folder / name, old / name)] if (folder / name).is_file() else []
            for source, target in [*steps, (path, folder / name)]:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.rename(target)
                moved.append((source, target))
    except BaseException:
        for source, target in reversed(moved):
            target.rename(source)
        raise


def explained(error: OSError) -> str:
    """The error with a path. The system gives none when a disk fills up during a write."""
    place = error.filename
    if not place and error.errno in (errno.ENOSPC, errno.EDQUOT):
        with suppress(OSError):
            disks = (os.getcwd(), tempfile.gettempdir())
            place = min((shutil.disk_usage(each).free, each) for each in disks)[1]
    return ": ".join(str(each) for each in (place, error.strerror or error) if each)


def write_atomically(path: Path, text: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(text if isinstance(text, bytes) else text.encode(errors="replace"))


def write_zip(out: Path, files: dict[str, bytes], programs: tuple[str, ...] = ()) -> None:
    """The same files always give the same zip."""
    with replacing(out) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
