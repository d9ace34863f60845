"""A unit's grades, as plain CSV or as an LMS's import. Only a final score is written."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.display import figure
from evalcourse.errors import CourseError
from evalcourse.lms.comments import with_comments
from evalcourse.lms.enrolling import update_roster
from evalcourse.lms.sheets import Rows, heading, number_in, write_sheet
from evalcourse.lms.systems import SYSTEMS, System
from evalcourse.lms.templates import Sheet, refuse_another_units_column
from evalcourse.marks.changes import Change, changes_between, note_export
from evalcourse.marks.history import Commented
from evalcourse.marks.matching import Matcher
from evalcourse.marks.roster import ANONYMOUS, PARTICIPANT, Member, Person, Roster, listing_of
from evalcourse.marks.saving import saved_standings
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing, Status, by_person
from nlpeval.text import counted

PLAIN = "student name status score max_score marked_so_far late late_penalty comments note"


@dataclass
class Exported:
    written: int = 0
    left_blank: Counter[str] = field(default_factory=Counter)
    not_in_template: list[str] = field(default_factory=list)
    notice: str = ""
    doubts: list[tuple[str, str]] = field(default_factory=list)  # (folder, why)
    warnings: list[str] = field(default_factory=list)
    changes: dict[str, list[Change]] = field(default_factory=dict)  # by unit, since its last export


def _plain_rows(everyone: list[Standing], blueprint: Blueprint, by_exercise: bool) -> Rows:
    exercises = blueprint.exercises if by_exercise else {}
    columns = [*PLAIN.split(), "group"]
    rows = [columns + [f"{name} (exercise)" if name in columns else name for name in exercises]]
    for each in everyone:
        entry = each.entry
        row = [each.student, each.name, each.status, figure(each.score)]
        row += [figure(blueprint.max_score), figure(each.so_far), "yes" if each.late else ""]
        row += [figure(entry.penalty if entry else None), "\n".join(each.comments)]
        row += ["; ".join(each.problems), each.match.group]
        row += [figure(entry.earned(cells) if entry else None) for cells in exercises.values()]
        rows.append(row)
    return rows


def _uses_decimal_commas(sheet: Sheet) -> bool:
    decimals = r"\d+,00" if sheet.separator == "," else r"\d+,\d\d?"
    return any(re.fullmatch(decimals, cell.strip()) for row in sheet.rows for cell in row)


def _with_template(roster: Roster, members: list[Member], unit: str) -> tuple[Roster, list[str]]:
    """A copy of the roster that also knows what a template says, and each row's person."""
    roster = deepcopy(roster)
    people = roster.enrol(members).people
    if listing := listing_of("the template", members, people):
        listing.units = [unit]
        if listing.is_worksheet or not roster.listing(unit):
            roster.add_listing(listing)
    return roster, [person.id for person in people]


def _from_template(
    everyone: list[Standing], sheet: Sheet, roster: Roster, unit: str, done: Exported
) -> dict[str, Standing]:
    """Each row's standing, by the row's id."""
    roster, people = _with_template(roster, sheet.members, unit)
    rows = {person: member.key for person, member in zip(people, sheet.members, strict=True)}
    handed_in = {each.student: each for each in everyone if each.handed_in}
    matches = Matcher(roster, unit).all({name: each.account for name, each in handed_in.items()})
    # In a worksheet, a row may have no name, but it has its participant's number.
    is_worksheet = any(PARTICIPANT in each.ids for each in sheet.members[:1])
    found: dict[str, Standing] = {}
    for folder, match in matches.items():
        theirs = [rows[person.id] for person in match.people if person.id in rows]
        if is_worksheet:
            theirs = [n.participant for n in match.lines if n.participant in sheet.students]
        found |= dict.fromkeys(theirs, handed_in[folder])
        if match.doubt and (theirs or match.candidates):
            done.doubts.append((folder, match.doubt))
        elif not theirs and (match.people or not match.settled):
            done.not_in_template.append(folder)
    if handed_in and not found:
        cause = f" {done.doubts[0][0]}: {done.doubts[0][1]}." if done.doubts else ""
        if any(each.account.kind == ANONYMOUS for each in handed_in.values()):
            cause = " The work is anonymous: collect it again once names are shown."
        raise CourseError(
            f"No student who handed in is in the template. Is it for this assignment?{cause}"
        )
    for match in matches.values():
        for person in (each for each in match.candidates if each.id in rows):
            found.setdefault(rows[person.id], Standing.without_work(person, Status.UNMATCHED))
    for member in sheet.members:
        if member.timing.has_work and member.key not in found:
            found[member.key] = Standing.without_work(Person(member.key), Status.UNCOLLECTED)
    return found


def _without_template(
    everyone: list[Standing], system: System, max_score: float, title: str, done: Exported
) -> tuple[Sheet, dict[str, Standing]]:
    """Rows only for those with a score: a blank would clear a grade that the LMS has."""
    members, found = [], {}
    for each in by_person(everyone):
        if each.score is None:
            done.left_blank[each.status] += 1
            continue
        # The first id is only the row's key. The LMS's own follow, where they are known.
        ids = {"": each.student} | dict(each.match.people[0].ids if each.match.people else [])
        if not each.match.people and each.account.kind:
            ids[each.account.kind] = each.account.id
        members.append(Member(ids, each.name))
        found[each.student] = each
    sheet = system.new_sheet(members, max_score, title)
    done.not_in_template = [student for student in found if student not in sheet.students]
    return sheet, found


def _fill(
    sheet: Sheet, found: dict[str, Standing], system: System, max_score: float, done: Exported
) -> bool:
    """Returns whether the numbers have decimal commas."""
    commas, excused, rose, fell = _uses_decimal_commas(sheet), [], list[str](), list[str]()
    for student, (row, maximum) in sheet.students.items():
        standing, comments, earlier = found.get(student), list[str](), list[str]()
        if heading(row[sheet.column]) in system.excused:
            excused.append(student)
        elif not standing or standing.score is None:
            done.left_blank[standing.status if standing else Status.MISSING] += 1
        else:
            share = standing.score / (max_score or 1)
            grade = figure(maximum * (share if system.takes_extra_credit else min(share, 1)))
            if (had := number_in(row[sheet.column])) is not None and had != float(grade):
                (fell if had > float(grade) else rose).append(student)
            row[sheet.column] = grade.replace(".", ",") if commas else grade
            comments = standing.comments
            events = standing.ledger.events if standing.ledger else []
            earlier = [each.text for each in events if isinstance(each, Commented)]
            done.written += 1
        if (place := sheet.comment_column) is not None:
            row[place] = with_comments(row[place], comments, system, earlier)
    if rose or fell:
        changed = counted(len(rose + fell), "grade")
        named = f" ({', '.join(fell)})" if fell else ""
        sheet.notice += (
            f" This changes {changed} that the template already had: "
            f"{len(rose)} rose, {len(fell)} fell{named}."
        )
    if excused:
        sheet.notice += f" Kept as excused: {', '.join(excused)}."
    return commas


def export(
    everyone: list[Standing],
    blueprint: Blueprint,
    out: Path,
    kind: str = "csv",
    template: Path | None = None,
    column: str | None = None,
    roster: Roster | None = None,
    by_exercise: bool = False,
    units: Sequence[str] = (),
) -> Exported:
    done = Exported()
    if kind == "csv":
        if template:
            raise CourseError(f"--template goes with --format {', '.join(sorted(SYSTEMS))}.")
        people = by_person(everyone)
        write_sheet(out, _plain_rows(people, blueprint, by_exercise))
        done.left_blank.update(each.status for each in people if each.score is None)
        done.written = len(people) - done.left_blank.total()
    elif by_exercise:
        raise CourseError("--by-exercise goes with --format csv.")
    elif template and template.resolve() == out.resolve():
        raise CourseError("--out would overwrite the template. Name another file.")
    else:
        system, title = SYSTEMS[kind], column or blueprint.unit
        if template:
            sheet = system.read_sheet(template, blueprint, column)
            if not column:
                refuse_another_units_column(sheet.rows[0][sheet.column], blueprint.unit, units)
            sheet.keep_students_text_as_text()
            found = _from_template(everyone, sheet, roster or Roster(), blueprint.unit, done)
        else:
            sheet, found = _without_template(everyone, system, blueprint.max_score, title, done)
        system.save(sheet, out, _fill(sheet, found, system, blueprint.max_score, done))
        done.notice = sheet.notice
    done.warnings += [f"{each.student}: {said}." for each in everyone for said in each.remarks]
    if not template:
        done.doubts = [(each.student, each.match.doubt) for each in everyone if each.match.doubt]
    return done


def _store_worksheet(course: Course, blueprint: Blueprint, template: Path, sheet: Sheet) -> str:
    """Its times are stored as `roster` stores them, so that every output has the same scores."""
    unit, roster = blueprint.unit, Roster.read(course.root)
    before = standings(course, blueprint, roster)
    _from_template(before, sheet, roster, unit, Exported())  # or it is refused
    if this := _with_template(roster, sheet.members, unit)[0].listing(unit):
        for other in roster.listings:
            if other.units and unit not in other.units and this.is_download_of(other):
                raise CourseError(f"{template.name} is the worksheet of {other.units[0]}.")
    read = update_roster(course, template, unit, [])
    changes = changes_between(before, saved_standings(course, blueprint))
    advice = f"run `evalcourse feedback {unit}` again before you return any page"
    changed = counted(len(changes), "score")
    said = [f"The worksheet's times changed {changed}: {advice}."] if changes else []
    said += [f"{name or student}: {why}." for _, student, name, why in read.row_doubts]
    return "".join(f" {each}" for each in said)


def export_unit(
    course: Course,
    blueprint: Blueprint,
    out: Path,
    kind: str,
    template: Path | None,
    column: str | None,
    by_exercise: bool,
) -> Exported:
    notice = ""
    if template and kind in SYSTEMS and SYSTEMS[kind].id_kind == PARTICIPANT:
        sheet = SYSTEMS[kind].read_sheet(template, blueprint, column)
        notice = _store_worksheet(course, blueprint, template, sheet)
    roster = Roster.read(course.root)
    everyone = standings(course, blueprint, roster)
    done = export(
        everyone, blueprint, out, kind, template, column, roster, by_exercise, course.assignments()
    )
    done.changes[blueprint.unit] = note_export(everyone, out.name)
    done.notice += notice + (f" {SYSTEMS[kind].how_to_import}" if kind in SYSTEMS else "")
    return done
