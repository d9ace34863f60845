"""`evalcourse export all`: one row a student, and a column a unit."""

from pathlib import Path

from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.display import figure
from evalcourse.errors import CourseError
from evalcourse.lms.export import Exported
from evalcourse.lms.sheets import write_sheet
from evalcourse.marks.changes import note_export
from evalcourse.marks.roster import PARTICIPANT, Roster
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing, Status, by_person
from nlpeval.text import counted


def _row_key(standing: Standing, roster: Roster) -> tuple[str, str]:
    """Work whose owner is not known keeps a row of its own, even if its id is someone's."""
    nobodys = standing.handed_in and not standing.match.people
    if nobodys and (roster.people or standing.account.kind == PARTICIPANT):
        return standing.student, standing.account.key
    return standing.student, ""


def _former_units(course: Course) -> list[str]:
    """Those that have work, but have since been renamed or removed in source/."""
    with course.gradebook() as book:
        names = {assignment.name for assignment in book.assignments}
    return sorted(filter(course.students, names.difference(course.assignments())))


def export_term(course: Course, out: Path) -> Exported:
    roster, done = Roster.read(course.root), Exported()
    done.warnings = [
        f"{unit} has work but is no longer in source/, so it is not counted. Put it back under "
        "that name to count it."
        for unit in _former_units(course)
    ]
    maxima: dict[str, float] = {}  # of the units that count: those that anyone has handed in
    absent: dict[str, Status] = {}  # of a student who has no row in the unit
    students: dict[tuple[str, str], dict[str, Standing]] = {}
    by_unit: dict[str, list[Standing]] = {}
    for unit in filter(course.students, course.assignments()):
        blueprint = blueprint_of(course, unit)
        maxima[unit], everyone = blueprint.max_score, standings(course, blueprint, roster)
        by_unit[unit] = everyone
        done.doubts += [(e.student, f"{unit}: {e.match.doubt}") for e in everyone if e.match.doubt]
        done.warnings += [f"{unit}, {e.student}: {said}." for e in everyone for said in e.remarks]
        is_anonymous = any(each.match.anonymous for each in everyone)
        absent[unit] = Status.UNMATCHED if is_anonymous else Status.MISSING
        for each in by_person(everyone):
            students.setdefault(_row_key(each, roster), {})[unit] = each
    if not maxima:
        raise CourseError(" ".join(done.warnings) or "Nothing has been handed in yet.")
    done.warnings += [
        f"{unit} is anonymous. Collect it again once names are shown."
        for unit, status in absent.items()
        if status == Status.UNMATCHED
    ]
    if not roster.people and len(maxima) > 1 and any(account for _, account in students):
        why = "Moodle numbers them afresh for each unit; run `evalcourse roster` to join their rows"
        done.doubts.append(("all", why))

    units = list(maxima)
    rows = [["student", "name", *units, "total", "max_total", "earned_so_far", "out_of", "note"]]
    for (student, _), theirs in sorted(students.items()):
        scores = {unit: each.score for unit, each in theirs.items() if each.score is not None}
        lacking = {
            u: theirs[u].status if u in theirs else absent[u] for u in maxima if u not in scores
        }
        earned = sum(round(score, 2) for score in scores.values())  # as the columns add up
        name = next(filter(None, (each.name for each in theirs.values())), "")
        row = [student, name, *(figure(scores.get(unit)) for unit in units)]
        row += ["" if lacking else figure(earned), figure(sum(maxima.values()))]
        row += [figure(earned if scores else None), figure(sum(maxima[unit] for unit in scores))]
        rows.append([*row, "; ".join(f"{unit}: {status}" for unit, status in lacking.items())])
        done.written += len(scores)
        done.left_blank.update(lacking.values())
    write_sheet(out, rows)
    done.changes = {unit: note_export(everyone, out.name) for unit, everyone in by_unit.items()}
    done.notice = f"It has {counted(len(rows) - 1, 'student')} and counts {', '.join(maxima)}."
    return done
