"""Released names that the product no longer uses. moved.py leads their old paths here."""

import json
from pathlib import Path

from evalcourse.authoring.key_process import entries_of
from evalcourse.course.blueprint import Blueprint
from evalcourse.files import BUNDLED, CATALOGUE
from evalcourse.lms.download import Upload
from evalcourse.lms.names import Owner, Parts
from evalcourse.lms.sheets import read_template
from evalcourse.lms.systems import Canvas, Moodle, recognise
from evalcourse.lms.systems.moodle_worksheet import Worksheet
from evalcourse.lms.templates import Sheet
from evalcourse.marks.holds import MARKED
from evalcourse.marks.roster import CANVAS, LOGIN, NUMBER
from nlpeval.notebook.cells import Notebook

MARKS_PREDATE = f"changed {MARKED}"


def key_text(unit: str, master: Notebook, folder: Path = BUNDLED / CATALOGUE) -> str:
    return json.dumps(entries_of(unit, master, folder), indent=1, ensure_ascii=False) + "\n"


def owners_of(paths: list[Parts], unit: str) -> tuple[str, list[Owner | None]]:
    """The LMS's name and each file's owner, from the files' names alone."""
    system, owners = recognise([Upload(parts, 0, bytes) for parts in paths], unit)
    return system.name, owners


def canvas_sheet(path: Path, blueprint: Blueprint, title: str | None, ids: set[str]) -> Sheet:
    """The sheet, with its students under whichever kind of id `ids` are."""
    sheet = Canvas().read_sheet(path, blueprint, title)
    for kind in (CANVAS, LOGIN, NUMBER):
        rows = {m.ids[kind]: sheet.students[m.key] for m in sheet.members if kind in m.ids}
        if not ids.isdisjoint(rows):
            sheet.students = rows
            break
    return sheet


def moodle_sheet(path: Path, max_score: float) -> Sheet:
    rows, separator = read_template(path, Moodle().is_header, Moodle.list_name)
    sheet = Worksheet(rows).sheet(rows, max_score)
    sheet.separator = separator
    return sheet
