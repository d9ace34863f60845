"""Whose file is it? Read that from the way Canvas, Moodle or a person named it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePath
from statistics import median

Parts = tuple[str, ...]

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d{1,20})_assignsubmission_[a-z]+(?:_|$)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:(?P<file>\d{1,20})_)?.")
_CANVAS_IDS = re.compile(r"(?=(?:^|_)([1-9]\d*)_([1-9]\d*)_.)")
# A space, full stop or hyphen is not in a Canvas NAME, and two long numbers in a row are the ids.
_PAST_THE_NAME = re.compile(r"[ .-]|\d{3}_\d{3}")
_COPY = r" ?\((\d{1,2})\)|-Copy(\d{1,2})"  # as browsers and Jupyter number copies
_ANY_COPY = re.compile(rf"(?:{_COPY}|-([1-9]\d?))$")  # and as Canvas does
_WRAPPER = re.compile(r"(?i)submi|download|assignment|homework|notebooks|(week|unit|hw)[ _-]?\d")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\[\]\ud800-\udfff]')


@dataclass(frozen=True)
class Owner:
    student: str
    name: str = ""
    late: bool = False
    version: int = 0  # Canvas's attachment id, which grows with each upload
    lasting: bool = True  # is the id the same for every assignment?


def _composed(text: str) -> str:
    """macOS spells é as two characters."""
    return unicodedata.normalize("NFC", text)


def safe_name(text: str) -> str:
    """Any script is fine in a folder name; separators and nbgrader's wildcards are not."""
    return _UNSAFE.sub("_", _composed(text)).encode()[:200].decode(errors="ignore").strip(" .")


def title_and_copy(file_name: str, owner: Owner) -> tuple[str, int]:
    """What the student called the file, and 2 for "x (2).ipynb" or "x-2.ipynb"."""
    stem = PurePath(file_name).stem.split(f"_{owner.version}_", 1)[-1]
    found = _ANY_COPY.search(stem)
    return (stem[: found.start()], int(found[found.lastindex or 0])) if found else (stem, 0)


def _moodle(parts: Parts) -> Owner | None:
    found = next(filter(None, map(_MOODLE.match, parts)), None)
    return Owner(found["id"], _composed(found["name"]), lasting=False) if found else None


def _canvas_readings(parts: Parts) -> list[Owner]:
    """NAME and FILENAME may hold numbers too, so a name can have several readings."""
    file_name = parts[0][:255] if len(parts) == 1 else ""
    if found := _ANONYMOUS.match(file_name):
        return [Owner(found["id"], "", bool(found["late"]), int(found["file"] or 0), False)]
    readings = []
    for found in _CANVAS_IDS.finditer(file_name):
        name, late = re.subn(r"(^LATE|_LATE|_late)$", "", file_name[: found.start()])
        if name == name.lower() and not _PAST_THE_NAME.search(name):
            readings.append(Owner(found[1], _composed(name), bool(late), int(found[2])))
    return [each for each in readings if each.late] or readings


def _canvas(paths: list[Parts]) -> list[Owner | None]:
    readings = [_canvas_readings(parts) for parts in paths]
    sure = [each[0] for each in readings if len(each) == 1]
    names = {owner.student: owner.name for owner in sure}

    def digits(owner: Owner) -> tuple[int, int]:
        return len(owner.student), len(str(owner.version))

    usual = [median(column) for column in zip(*map(digits, sure), strict=True)]

    def oddness(owner: Owner) -> tuple[bool, bool, float, bool]:
        """Ids in one download are about equally long; failing that, ids are the longer numbers."""
        gaps = [abs(mine - theirs) for mine, theirs in zip(digits(owner), usual, strict=False)]
        stranger = names.get(owner.student) != owner.name
        taken = stranger and owner.student in names
        gap = sum(gaps) if gaps else -min(digits(owner))
        return stranger, taken, gap, owner.version < int(owner.student)  # files outnumber users

    def likeliest(candidates: list[Owner]) -> Owner | None:
        ranked = sorted(candidates, key=oddness) if len(candidates) > 1 else candidates
        tied = len(ranked) > 1 and oddness(ranked[0]) == oddness(ranked[1])
        return ranked[0] if ranked and not tied else None

    return [likeliest(candidates) for candidates in readings]


def _is_work(parts: Parts) -> bool:
    return bool(parts) and parts[-1].lower().endswith((".ipynb", ".zip"))


def _plain(parts: Parts, unit: str) -> Owner | None:
    name = parts[0] if len(parts) > 1 else ""
    if len(parts) == 1 and _is_work(parts):
        name = re.sub(rf"({_COPY})$", "", PurePath(parts[0]).stem)
        name = re.sub(rf"(?i){re.escape(unit)}(-\d$)?|^lesson$", "", name).strip(" _-")
    return Owner(safe_name(name), _composed(name)) if safe_name(name) else None


def _is_wrapper(folder: str, inner: list[Parts], unit: str) -> bool:
    """Does a folder that holds all the work hold the class, or is it the only student's?"""
    if folder == unit or _WRAPPER.search(folder) or any(map(_canvas_readings, inner)):
        return True
    if any(parts[0] == unit and not _plain(parts[1:], unit) for parts in inner):
        return False  # STUDENT/UNIT/UNIT.ipynb
    owners = {_plain(parts, unit) for parts in inner} - {None}
    return len(owners) > 1 or any(len(parts) > 1 for parts in inner)


def _unwrapped(paths: list[Parts], unit: str) -> list[Parts]:
    """Without the folders around the class. A file outside them is left with no parts."""
    work = list(filter(_is_work, paths))
    while work and all(len(parts) > 1 and parts[0] == work[0][0] for parts in work):
        folder, work = work[0][0], [parts[1:] for parts in work]
        if not _is_wrapper(folder, work, unit):
            break
        paths = [parts[1:] if parts[:1] == (folder,) else () for parts in paths]
    return paths


def owners_of(paths: list[Parts], unit: str) -> tuple[str, list[Owner | None]]:
    """The kind of download that fits most notebooks, and each file's owner if its name tells."""

    def explains(owners: list[Owner | None]) -> bool:
        work = [owner for owner, parts in zip(owners, paths, strict=True) if _is_work(parts)]
        return any(work or owners) and work.count(None) <= len(work) / 2

    if explains(moodle := [_moodle(parts) for parts in paths]):
        return "Moodle", moodle
    paths = _unwrapped(paths, unit)
    canvas = _canvas(paths)
    people = {(owner.student, owner.name) for owner in canvas if owner}
    # In ann_2027_12_x and bob_2027_12_x the numbers are a date: Canvas gives an id one name.
    if explains([next(iter(_canvas_readings(parts)), None) for parts in paths]) and (
        len(dict(people)) >= 0.75 * len(people)
    ):
        return "Canvas", canvas
    return "plain", [_plain(parts, unit) for parts in paths]
