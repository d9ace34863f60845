"""What nbgrader's gradebook has no column for, kept in small files beside each submission."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from nbgrader.utils import parse_utc

from evalcourse.course.digests import digest_of
from evalcourse.files import files_in, write_atomically
from evalcourse.grading.result import Check

ORIGIN, RECORD, TIMESTAMP = "lms.json", "grading.json", "timestamp.txt"
# nbgrader's exchange needs these beside the feedback in order to return it.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")
# Version 0.1 stored this among a record's problems. The history decides it instead.
_OLD_PROBLEM = "changed after it was marked by hand"


@dataclass
class Origin:
    """In submitted/: what the LMS said of the submission."""

    name: str = ""
    late: bool = False
    version: int = 0
    kind: str = field(default="", compare=False)  # of the account's id
    account: str = field(default="", compare=False)  # the id in the download
    time: str = field(default="", compare=False)  # ISO, on the course's own clock
    reply_to: str = field(default="", compare=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            data = json.loads((folder / ORIGIN).read_bytes())
            later = [str(data.get(name, "")) for name in ("kind", "account", "time", "reply_to")]
            return cls(str(data["name"]), bool(data["late"]), int(data["version"]), *later)
        except (OSError, ValueError, KeyError, TypeError, RecursionError, OverflowError):
            return cls()  # not collected from an LMS, or a student's own file of that name

    def write(self, folder: Path) -> None:
        write_atomically(folder / ORIGIN, json.dumps(asdict(self), ensure_ascii=False))


@dataclass
class Record:
    """In autograded/: how grading went, and of what."""

    submission: str = ""  # digests of what was graded
    master: str = ""
    failure: str = ""
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    checks: dict[str, Check] = field(default_factory=dict)
    timed_out_at: float | None = None
    notebook: str = ""  # a digest of the autograded notebook
    holds: dict[str, str] = field(default_factory=dict)  # grade id -> why it was held
    answers: dict[str, str] = field(default_factory=dict)  # grade id -> a digest of its answer
    points: dict[str, float] = field(default_factory=dict)  # grade id -> what it was worth
    scores: dict[str, float | None] = field(default_factory=dict)  # grade id -> its automatic mark

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            data = json.loads((folder / RECORD).read_bytes())
            data["problems"] = [p for p in data["problems"] if not p.startswith(_OLD_PROBLEM)]
            return cls(**data | {"checks": {k: Check(**v) for k, v in data["checks"].items()}})
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return None

    def write(self, folder: Path) -> None:
        write_atomically(folder / RECORD, json.dumps(vars(self), default=vars))


def submitted_files(folder: Path) -> dict[str, Path]:
    """By name, without the records that we or the exchange keep among them."""
    paths = [path for path in files_in(folder) if path.name not in (ORIGIN, *RECEIPTS)]
    return {path.relative_to(folder).as_posix(): path for path in paths}


def submission_digest(folder: Path) -> str:
    return digest_of(submitted_files(folder))


def timestamp_in(folder: Path) -> datetime | None:
    """When the submission was made, in UTC. Raises ValueError if timestamp.txt is not a time."""
    path = folder / TIMESTAMP
    text = path.read_text("utf-8-sig", errors="replace")[:200].strip() if path.is_file() else ""
    try:
        # nbgrader's parser reads " +0100" as 100 seconds, and "+0100" rightly.
        return parse_utc(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", text)) if text else None
    except (OverflowError, TypeError) as error:
        raise ValueError(text) from error


def copy_receipts(source: Path, destination: Path) -> None:
    for name in RECEIPTS:
        if (path := source / name).is_file() and not path.is_symlink():
            write_atomically(destination / name, path.read_text("utf-8", errors="replace")[:200])
