"""The students of whom a unit has no work."""

from evalcourse.course.folder import Course
from evalcourse.marks.matching import ONE_UNIT_ID, Matcher
from evalcourse.marks.records import Record
from evalcourse.marks.standing import Standing, Status


def absentees(
    course: Course, present: list[Standing], matcher: Matcher, in_gradebook: dict[str, str]
) -> list[Standing]:
    """While any work is anonymous, nobody is known to be missing."""
    if any(each.match.anonymous for each in present):
        return []
    index, submitted = matcher.index, course.directory("submitted")
    accounted = {p.id for each in present for p in each.match.people + each.match.candidates}
    absent = [Standing.without_work(p) for p in index.people.values() if p.id not in accounted]
    for each in absent:
        if (line := matcher.lines.get(each.student)) and line.timing.has_work:
            each.status = Status.UNCOLLECTED
            each.remark("Moodle has their work, but it has not been collected")

    def is_a_student(name: str) -> bool:
        """As opposed to a group, or an id that one download gave to somebody."""
        return not (submitted / name / ("" if index.people else ONE_UNIT_ID)).exists()

    others = set(filter(is_a_student, in_gradebook)) - {each.student for each in present}
    return absent + [
        Standing(each, in_gradebook[each], Status.MISSING, Record())
        for each in others
        if not index.known_as(each)
    ]
