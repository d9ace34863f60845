"""An LMS's own list of the class: who is in it, and where the grades go."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from evalcourse.errors import CourseError
from evalcourse.lms.sheets import (
    Rows,
    as_text,
    column_named,
    heading,
    id_in,
    number_in,
    spare_id_in,
)
from evalcourse.marks.roster import Member

_WHOLE_NAME = ("full name", "name", "student")
_FIRST_NAME = ("first name", "firstname", "given name")
_LAST_NAME = ("last name", "lastname", "surname", "family name")
_TOTAL = re.compile(r"(totals?|sum|count|average|mean)\W*")
NOT_PEOPLE = ("points possible", "student, test")  # Canvas's own rows
GROUP_HEADINGS = ("group", "group name", "groups", "team", "group code")


@dataclass
class Sheet:
    rows: Rows
    column: int
    separator: str = ","
    students: dict[str, tuple[list[str], float]] = field(default_factory=dict)  # row, maximum
    notice: str = ""
    members: list[Member] = field(default_factory=list)
    comment_column: int | None = None

    def add(self, student: str, row: list[str], maximum: float) -> None:
        if student in self.students:
            raise CourseError(f"The template has two rows for the id {student}.")
        self.students[student] = row, maximum

    def add_row(self, student: str, row: list[str], maximum: float) -> None:
        self.rows.append(row)
        self.add(student, row, maximum)

    def add_members(self, members: Iterable[tuple[Member, list[str]]], maximum: float) -> None:
        for member, row in members:
            self.add(member.key, row, maximum)
            self.members.append(member)
        self.notice = f"They are in {self.rows[0][self.column]!r}, out of {maximum:g}."

    def names_without_id(self) -> list[str]:
        """Rows that can get no grade."""
        theirs = {id(row) for row, _ in self.students.values()}
        column = column_named(self.rows[0], *_WHOLE_NAME, *_LAST_NAME)
        rows = [row for row in self.rows[1:] if id(row) not in theirs]
        names = [] if column is None else [row[column].strip() for row in rows]
        return [name for name in names if name and heading(name) not in NOT_PEOPLE]

    def keep_students_text_as_text(self) -> None:
        """Only in columns that no LMS imports: anywhere else, the apostrophe would be imported."""
        theirs = (*_WHOLE_NAME, *_FIRST_NAME, *_LAST_NAME, "online text")
        for column in (n for n, cell in enumerate(self.rows[0]) if heading(cell) in theirs):
            for row in self.rows[1:]:
                row[column] = as_text(row[column])


def respelt(header: list[str], spellings: Iterable[str]) -> list[str]:
    """Importers need their own headings spelt exactly so."""
    right = {heading(name): name for name in spellings}
    return [right.get(heading(cell), cell) for cell in header]


def maximum_in(cell: str, name: str) -> float:
    maximum = number_in(cell)
    if not maximum or maximum < 0:
        raise CourseError(f"{name} is {cell!r}. It must be a plain number above 0, such as 100.")
    return maximum


def _words(text: str) -> set[str]:
    return {word.lstrip("0") for word in re.findall(r"[^\W_]+", text.casefold())}


def mentions(title: str, name: str) -> bool:
    """Does the title have every word of the name? "Week 3: F1" mentions 03-f1."""
    return _words(name) <= _words(title)


def _names_of(unit: str) -> tuple[str, str]:
    """With its number, and without."""
    return unit, unit.partition("-")[2] or unit


def refuse_another_units_column(title: str, unit: str, units: Iterable[str]) -> None:
    """An old export may have no column for this unit yet, and only an earlier unit's."""

    def words_in_title(each: str) -> int:
        return max((len(_words(n)) for n in _names_of(each) if mentions(title, n)), default=0)

    if (likeliest := max([unit, *units], key=words_in_title)) != unit:
        raise CourseError(
            f"The column {title!r} looks like {likeliest}'s, not {unit}'s. Download a template "
            f"that has a column for {unit}, or name this one with --column."
        )


def grade_column(header: list[str], titles: dict[int, str], unit: str, wanted: str | None) -> int:
    """Which of these assignments is the unit? A doubt stops the export."""
    if wanted:
        matches = [n for n in titles if heading(wanted) in map(heading, (header[n], titles[n]))]
    else:
        named = ([n for n in titles if mentions(titles[n], name)] for name in _names_of(unit))
        matches = next(filter(None, named), list(titles))
    if len(matches) != 1:
        listed = ", ".join(repr(header[n]) for n in titles) or "none"
        raise CourseError(
            f"Name the column for {unit} with --column. The template's assignments: {listed}."
        )
    return matches[0]


def _is_a_footer(member: Member) -> bool:
    """A note or a total under the list, which starts in the column of the ids."""
    key = heading(member.key)
    return not any(map(str.isalpha, member.name)) and bool(" " in key or _TOTAL.fullmatch(key))


def members_in(
    rows: Rows, id_columns: dict[str, int | None], group_column: int | None = None
) -> list[tuple[Member, list[str]]]:
    """Each row that has an id. `id_columns` starts with the kind that the LMS's import goes by."""
    header = rows[0]
    whole = column_named(header, *_WHOLE_NAME)
    first = column_named(header, *_FIRST_NAME)
    last = column_named(header, *_LAST_NAME)
    if group_column is None:
        group_column = column_named(header, *GROUP_HEADINGS)
    columns = {kind: column for kind, column in id_columns.items() if column is not None}
    members = []
    for row in rows[1:]:
        ids: dict[str, str] = {}
        for kind, column in columns.items():
            cell = row[column].strip().removeprefix("#")
            if value := spare_id_in(cell) if ids else id_in(cell):
                ids[kind] = value
        names = [row[n].strip() for n in (last, first) if n is not None and row[n].strip()]
        name = ", ".join(names) or ("" if whole is None else row[whole].strip())
        group = "" if group_column is None else row[group_column].strip()
        if ids:
            members.append((Member(ids, name, group), row))
    if any(member.name for member, _ in members):
        members = [(member, row) for member, row in members if not _is_a_footer(member)]
    return members
