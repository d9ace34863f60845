"""Whom the extensions in course.toml are for. A mistyped id must not cost a student marks."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from evalcourse.course.folder import Course
from evalcourse.errors import CourseError
from evalcourse.marks.matching import described
from evalcourse.marks.roster import LASTING, Index
from evalcourse.marks.standing import Standing, Status


def _nearest(typed: str, ids: Iterable[str]) -> str:
    by_case = {each.casefold(): each for each in ids}
    return next((by_case[e] for e in get_close_matches(typed.casefold(), by_case, 1, 0)), "")


class Extensions:
    """An extension names a student by any of their ids, or work by its folder."""

    def __init__(self, course: Course, unit: str, index: Index, known: Collection[str]) -> None:
        self.days: dict[str, float] = {}
        self.unknown_ids: list[str] = []
        for name, days in course.settings.extensions.get(unit, {}).items():
            people = index.known_as(name)
            if len(people) > 1 and name not in known:
                raise CourseError(
                    f"course.toml: the extension for {name!r} in {unit} fits {described(people)}."
                )
            ids = [people[0].id] if len(people) == 1 else [name] if name in known else []
            for each in ids:
                self.days[each] = max(days, self.days.get(each, 0))
            if not ids and index.people:
                raise CourseError(
                    f"course.toml gives {name!r} an extension in {unit}, but the class list has "
                    f"no such id. The nearest is {_nearest_person(name, index)}."
                )
            if not ids:
                self.unknown_ids.append(name)

    def of(self, standing: Standing) -> float | None:
        """One member's extension is the whole group's."""
        ids = {standing.student, *(person.id for person in standing.match.people)}
        return max((self.days[each] for each in ids if each in self.days), default=None)

    def remark_on(self, everyone: list[Standing]) -> None:
        """With no class list, an unknown id may be a student who has yet to hand anything in."""
        late = {each.student: each for each in everyone if each.late}
        for name in self.unknown_ids if late else []:
            late[_nearest(name, late)].remark(
                f"it is late, and course.toml has an extension for the unknown id {name!r}"
            )
        for each in everyone:
            if each.status == Status.MISSING and self.of(each) is not None:
                each.problems = ["has an extension in course.toml, but handed nothing in"]


def _nearest_person(typed: str, index: Index) -> str:
    owners = {
        value: person
        for person in index.people.values()
        for value in (person.name, person.id, *(v for kind, v in person.ids if kind in LASTING))
    }
    return described([owners[_nearest(typed, owners)]])
