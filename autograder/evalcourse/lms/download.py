"""List the files of a zip or a folder, refusing what is unsafe before anything is unpacked."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.files import is_litter
from nlpeval.notebook.reading import LARGEST_FILE

MOST_BYTES = 4 * 2**30  # unpacked
MOST_ENTRIES = 100_000


class BadArchive(CourseError):
    pass


@dataclass
class Upload:
    parts: tuple[str, ...]
    size: int
    _read: Callable[[], bytes]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise BadArchive("it is over 100 MB")
        try:
            return self._read()
        except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
            raise BadArchive("it is damaged, or locked with a password") from None


def _is_litter(name: str) -> bool:
    if re.search(r"\.checks[ (\d)-]*\.json$", name):  # the unit's key, handed back
        return True
    # Moodle users who have only one name often enter a full stop as the other.
    return is_litter(name) and not re.match(r"\. .*_assignsubmission_", name)


def _within_limits(uploads: list[Upload]) -> list[Upload]:
    if len(uploads) > MOST_ENTRIES or sum(each.size for each in uploads) > MOST_BYTES:
        raise BadArchive(f"it unpacks to over 4 GB or {MOST_ENTRIES:,} files")
    return uploads


def in_zip(source: Path | bytes, names: str | None = None) -> list[Upload]:
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        archive = zipfile.ZipFile(file, metadata_encoding=names)
    except UnicodeDecodeError:
        raise BadArchive("its file names are not UTF-8; unzip it and collect the folder") from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadArchive("it is not a zip file, or it is cut short") from None

    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size)  # read() would first unpack past a false size

    uploads = []
    for entry in archive.infolist():
        parts = re.split(r"[/\\]", entry.filename)
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", entry.filename):
            raise BadArchive(f"the path {entry.filename!r} climbs out of the archive")
        named = tuple(part for part in parts if part not in ("", "."))
        if any(map(_is_litter, named)):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BadArchive(f"{entry.filename!r} is a link")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadArchive("it uses an unusual compression; unzip it and collect the folder")
        if named and parts[-1]:
            uploads.append(Upload(named, entry.file_size, partial(read, entry)))
    return _within_limits(uploads)


def _in_folder(root: Path) -> list[Upload]:
    uploads: list[Upload] = []
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        names = sorted(name for name in names if not _is_litter(name))
        for path in (Path(parent, name) for name in folders + names):
            inside = path.relative_to(root)
            if path.is_symlink():
                raise BadArchive(f"{str(inside)!r} is a link")
            if path.is_file():
                uploads.append(Upload(inside.parts, path.stat().st_size, path.read_bytes))
        if len(uploads) > MOST_ENTRIES:
            break
    return _within_limits(uploads)


def uploads_in(source: Path) -> list[Upload]:
    if source.is_dir():
        return _in_folder(source)
    if source.suffix.lower() == ".ipynb":
        return [Upload((source.name,), source.stat().st_size, source.read_bytes)]
    return in_zip(source, "utf-8")  # many zips hold UTF-8 names without saying so
