"""Listing and writing files, for every stage."""

import math
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

MOST_FILES = 2000
CATALOGUE = "autograder/catalogue"  # within a course folder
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
    """Real files only: a link could point at the master. It stops once it has over `most`."""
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
def replacing(path: Path) -> Iterator[Path]:
    """Where to write, so that a reader, or a run that is killed, never meets half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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
