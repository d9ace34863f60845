"""The files that come with the package, and a folder's record of the versions that it was given."""

import json
import re
import tomllib
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from evalcourse.catalogue import belongs_to
from evalcourse.course.digests import as_authored
from evalcourse.course.folder import CONFIG
from evalcourse.errors import CourseError
from evalcourse.files import BUNDLED, CATALOGUE, QUESTIONS, contents, write_atomically
from nlpeval.notebook.reading import Unreadable, load
from nlpeval.text import decoded

RECORD = ".evalcourse-files.json"
# What the first release, which left no record, gave to every folder.
FIRST_RECORD = Path(__file__).with_name("first_release.json")
VERSION = version("evalcourse")
_DATED = ("due", "extensions")


class File(NamedTuple):
    name: str  # its path within a course folder
    content: bytes
    unit: str = ""

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.name, self.content)


def without_dates(settings: str) -> str:
    """Due dates and extensions belong to the folder that they were set in.

    So may a comment among them, unless it is one that every course.toml comes with.
    """
    stock = set(decoded((BUNDLED / "course.toml").read_bytes()).splitlines()) | {"", "[due]"}
    lines, table = [], ""
    for line in settings.splitlines():
        if heading := re.match(r"""\s*\[[\s"']*(\w+)""", line):
            table = heading[1]
        dotted = re.match(r"""[\s"']*(\w*)""", line)
        is_plain = line in stock and not re.match(r"\s*[^#\s]", line.replace("[due]", ""))
        if is_plain or (table or (dotted[1] if dotted else "")).lower() not in _DATED:
            lines.append(f"{line}\n")
    with suppress(tomllib.TOMLDecodeError):
        left = tomllib.loads("".join(lines))
        if not any(left[name] for name in left if name.lower() in _DATED):
            return "".join(lines)
    raise CourseError(
        "Take the due dates and extensions out of course.toml by hand, and try again."
    )


def shipped_files() -> list[File]:
    """The masters come last, since it is a master that makes a unit exist."""
    settings = without_dates(decoded((BUNDLED / "course.toml").read_bytes()))
    files = [File(CONFIG, (BUNDLED / CONFIG).read_bytes()), File("course.toml", settings.encode())]
    sources = contents(BUNDLED / "source")
    units = sorted({name.partition("/")[0] for name in sources})
    for name, content in contents(BUNDLED / "notebooks").items():
        unit = Path(name).stem
        files.append(File(f"notebooks/{name}", content, unit if unit in units else ""))
    for folder in (CATALOGUE, QUESTIONS):
        for name, content in contents(BUNDLED / folder).items():
            unit = next((unit for unit in units if belongs_to(Path(name), unit)), "")
            files.append(File(f"{folder}/{name}", content, unit))
    for name in sorted(sources, key=lambda name: name.endswith(".ipynb")):
        files.append(File(f"source/{name}", sources[name], name.partition("/")[0]))
    return files


def fingerprint(name: str, content: bytes) -> str:
    """What the instructor could have edited. Running a notebook or saving it is no edit."""
    if name.endswith(".ipynb"):
        # A damaged notebook is not what was shipped, and its bytes will show that.
        with suppress(Unreadable, KeyError, TypeError, AttributeError):
            cells = as_authored(load(content), settings=("tags", "slideshow"))
            content = json.dumps(cells, sort_keys=True).encode()
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:24]


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]


def read_record(root: Path) -> dict[str, str]:
    """Name -> the fingerprint of the version that this folder was last given."""
    path = root / RECORD
    try:
        record = json.loads((path if path.exists() else FIRST_RECORD).read_bytes())
        given, newer = dict(record["files"]), _numbers(record["version"]) > _numbers(VERSION)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CourseError(
            f"{RECORD} is damaged. Delete it and run this again: any file that may hold your "
            "edits is then kept."
        ) from None
    if newer:
        raise CourseError(
            f"This folder is from evalcourse {record['version']}, and {VERSION} is installed. "
            "Install the newer one."
        )
    return given


def record_of(given: dict[str, str]) -> bytes:
    record = {"version": VERSION, "files": dict(sorted(given.items()))}
    return f"{json.dumps(record, indent=1)}\n".encode()


def write_record(root: Path, given: dict[str, str]) -> None:
    write_atomically(root / RECORD, record_of(given))
