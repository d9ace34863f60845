"""Find the student whom the instructor means."""

from difflib import get_close_matches

from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.marks.roster import Index, Roster
from evalcourse.marks.scores import standings
from evalcourse.marks.standing import Standing, Status, by_person


def standing_of(course: Course, blueprint: Blueprint, student: str) -> Standing:
    """`student` is any id in the class list, or a folder in submitted/."""
    roster, student = Roster.read(course.root), student.strip()
    found = standings(course, blueprint, roster, only=[student])
    if len(found) > 1:
        folders = " or ".join(each.student for each in found)
        raise CourseError(f"{student} could mean the work in {folders}. Name one of those.")
    if found:
        return found[0]
    everyone = by_person(standings(course, blueprint, roster))
    ids = {student, *(person.id for person in Index(roster.people).known_as(student))}
    if absent := next((each for each in everyone if each.student in ids), None):
        if absent.status == Status.MISSING:
            absent.problems = absent.problems or ["nothing was handed in"]
        return absent
    names = {text.lower(): each for each in everyone for text in (each.name, each.student) if text}
    near = [names[each] for each in get_close_matches(student.lower(), names, 1)]
    hint = "".join(f" Did you mean {each.student} ({each.name or 'no name'})?" for each in near)
    raise CourseError(f"There is no student {student!r} in {blueprint.unit}.{hint}")
