"""Whose file is it? Read that from the way Canvas, Moodle or a person named it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePath
from statistics import median

Parts = tuple[str, ...]

_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_|$)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:(?P<file>\d+)_)?.")
_CANVAS_IDS = re.compile(r"(?=(?:^|_)([1-9]\d*)_([1-9]\d*)_.)")
_COPY_NUMBER = re.compile(r"(?: ?\((\d{1,2})\)|-([1-9]))$")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\[\]\ud800-\udfff]')


@dataclass(frozen=True)
class Owner:
    student: str
    name: str = ""
    late: bool = False
    version: int = 0  # Canvas's attachment id, which grows with each upload


def safe_name(text: str) -> str:
    """Any script is fine in a folder name; separators and nbgrader's wildcards are not."""
    cleaned = _UNSAFE.sub("_", unicodedata.normalize("NFC", text)).strip(" .")
    return cleaned.encode()[:200].decode(errors="ignore")


def copy_number(file_name: str) -> int:
    """2 for "x (2).ipynb" and "x-2.ipynb"."""
    found = _COPY_NUMBER.search(PurePath(file_name).stem)
    return int(found[1] or found[2]) if found else 0


def _moodle(parts: Parts) -> Owner | None:
    found = next(filter(None, map(_MOODLE.match, parts)), None)
    return Owner(found["id"], unicodedata.normalize("NFC", found["name"])) if found else None


def _canvas_readings(file_name: str) -> list[Owner]:
    """NAME and FILENAME may hold numbers too, so a name can have several readings."""
    if found := _ANONYMOUS.match(file_name):
        return [Owner(found["id"], "", bool(found["late"]), int(found["file"] or 0))]
    readings = []
    for found in _CANVAS_IDS.finditer(file_name[:255]):
        name = file_name[: found.start()]
        late = name == "LATE" or name.endswith("_LATE")
        name = name.removesuffix("LATE").removesuffix("_") if late else name
        if name == name.lower() and not re.search(r"[ .-]", name):
            readings.append(
                Owner(found[1], unicodedata.normalize("NFC", name), late, int(found[2]))
            )
    return [each for each in readings if each.late] or readings


def _canvas(paths: list[Parts]) -> list[Owner | None]:
    readings = [_canvas_readings(parts[0]) if len(parts) == 1 else [] for parts in paths]
    sure = [each[0] for each in readings if len(each) == 1]
    known = {(owner.name, owner.student) for owner in sure}

    def digits(owner: Owner) -> tuple[int, int]:
        return len(owner.student), len(str(owner.version))

    usual = [median(column) for column in zip(*map(digits, sure), strict=True)]

    def oddness(owner: Owner) -> tuple[bool, float]:
        """Ids in one download are about equally long; failing that, ids are the longer numbers."""
        gaps = [abs(mine - theirs) for mine, theirs in zip(digits(owner), usual, strict=False)]
        return (owner.name, owner.student) not in known, sum(gaps) if gaps else -min(digits(owner))

    def likeliest(candidates: list[Owner]) -> Owner | None:
        ranked = sorted(candidates, key=oddness)
        tied = len(ranked) > 1 and oddness(ranked[0]) == oddness(ranked[1])
        return ranked[0] if ranked and not tied else None

    return [likeliest(candidates) for candidates in readings]


def _plain(parts: Parts, unit: str) -> Owner | None:
    name = parts[0]
    if len(parts) == 1:
        if PurePath(name).suffix.lower() not in (".ipynb", ".zip"):
            return None
        name = re.sub(r" ?\(\d{1,2}\)$", "", PurePath(name).stem)
        name = re.sub(rf"(?i){re.escape(unit)}(-\d$)?", "", name).strip(" _-")
    return Owner(safe_name(name), unicodedata.normalize("NFC", name)) if safe_name(name) else None


def _unwrapped(paths: list[Parts], unit: str) -> list[Parts]:
    """Without the folders that hold everything, unless such a folder is the only name there is."""
    while paths and all(len(parts) > 1 and parts[0] == paths[0][0] for parts in paths):
        inner = [parts[1:] for parts in paths]
        owners = [
            _plain(parts, unit) for parts in inner if parts[-1].lower().endswith((".ipynb", ".zip"))
        ]
        if not any(owner and owner.student != unit for owner in owners):
            break
        paths = inner
    return paths


def owners_of(paths: list[Parts], unit: str) -> tuple[str, list[Owner | None]]:
    """The kind of download, and each file's owner where its name tells."""
    if any(moodle := [_moodle(parts) for parts in paths]):
        return "Moodle", moodle
    paths = _unwrapped(paths, unit)
    plain = [_plain(parts, unit) for parts in paths]
    like_canvas = [len(parts) == 1 and bool(_canvas_readings(parts[0])) for parts in paths]
    only_plain = [bool(owner) and not like for owner, like in zip(plain, like_canvas, strict=True)]
    if any(like_canvas) and sum(like_canvas) >= sum(only_plain):
        return "Canvas", _canvas(paths)
    return "plain", plain
