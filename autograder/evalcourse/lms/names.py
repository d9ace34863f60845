"""What a file's name in a download says of its owner."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

Parts = tuple[str, ...]

COPY_MARK = r" ?\((\d{1,2})\)|-Copy(\d{1,2})"  # as browsers and Jupyter number copies
_ANY_COPY_MARK = re.compile(rf"(?:{COPY_MARK}|-([1-9]\d?))$")  # and as Canvas does


@dataclass(frozen=True)
class Owner:
    student: str
    name: str = ""
    late: bool = False
    version: int = 0  # grows with each upload: Canvas's attachment id, or the time as digits
    lasting: bool = True  # is the id the same for every assignment?
    time: datetime | None = None  # on the course's own clock
    file: Parts = ()  # what the student called the file; nothing for the LMS's own receipt
    reply_to: str = ""  # the name under which the LMS takes feedback back


def composed(text: str) -> str:
    """macOS spells é as two characters."""
    return unicodedata.normalize("NFC", text)


def version_at(time: datetime | None) -> int:
    return int(f"{time:%Y%m%d%H%M%S}") if time else 0


def title_and_copy(file_name: str, owner: Owner) -> tuple[str, int]:
    """What the student called the file, and 2 for "x (2).ipynb" or "x-2.ipynb"."""
    stem = PurePath(file_name).stem.split(f"_{owner.version}_", 1)[-1]
    found = _ANY_COPY_MARK.search(stem)
    return (stem[: found.start()], int(found[found.lastindex or 0])) if found else (stem, 0)


def is_work(parts: Parts) -> bool:
    """A notebook, also under the extension that a browser added, or a zip that may hold one."""
    return bool(parts) and parts[-1].lower().endswith(
        (".ipynb", ".ipynb.json", ".ipynb.txt", ".zip")
    )


def most_work_has_an_owner(owners: list[Owner | None], paths: list[Parts]) -> bool:
    """If so, the download is from the system whose rules found these owners."""
    of_work = [owner for owner, parts in zip(owners, paths, strict=True) if is_work(parts)]
    return any(of_work or owners) and of_work.count(None) <= len(of_work) / 2
