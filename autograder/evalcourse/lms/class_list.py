"""The students in a class list, and an account of every tab, row and column that gave none."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.lms.sheets import heading, open_table, spare_id_in, tables_in
from evalcourse.lms.systems import PLAIN, SYSTEMS, System
from evalcourse.lms.templates import NOT_PEOPLE
from evalcourse.marks.roster import PARTICIPANT, Member
from nlpeval.tables import SetAside, Table, Why, notes_on
from nlpeval.tables.table import text_of

_ABOUT_A_PERSON = re.compile(r"name|mail|^student$")


@dataclass
class ClassList:
    system: System
    members: list[Member] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    incomplete: bool = False  # something that was set aside may be a student


def read_class_list(path: Path) -> ClassList:
    """Every tab with the headings is read, since a list may have one for each section."""
    file = open_table(path)
    for system in (*SYSTEMS.values(), PLAIN):
        tables, set_aside = tables_in(file, system.is_header)
        listed = [system.members([table.header[:], *table.rows]) for table in tables]
        if any(listed):
            break
    else:
        raise CourseError(
            f"{path.name} lists no students, or is not a class list: an export from Canvas, "
            "Moodle, Blackboard or Brightspace, or a table with the columns id and name."
        )
    seen: dict[str, tuple[Member, Table, int]] = {}
    for table, found in zip(tables, listed, strict=True):
        member_in = {id(row): member for member, row in found}
        for number, row in enumerate(table.rows):
            if not (member := member_in.get(id(row))):
                set_aside.append(
                    SetAside(_why_no_student(table, row), table.place(number), text_of(row))
                )
            elif member.key not in seen:
                seen[member.key] = member, table, number
            else:
                first, its_table, its_number = seen[member.key]
                if its_table is table or not _merge_if_consistent(first, member):
                    raise CourseError(
                        f"{path.name} has two rows for the id {member.key}: "
                        f"{its_table.place(its_number)} and {table.place(number)}."
                    )
        set_aside += _unused_columns(table, [member for member, _ in found])
    members = [member for member, *_ in seen.values()]
    texts = (text for each in members for text in (each.name, each.group, each.key))
    notes = notes_on(file.name, set_aside) + file.encoding_note(*texts)
    return ClassList(system, members, notes, any(each.may_be_data for each in set_aside))


def _merge_if_consistent(first: Member, again: Member) -> bool:
    """Adds what another tab says of a student, unless the two tabs disagree."""
    pairs = [(first.name, again.name), (first.group, again.group)]
    pairs += [(value, again.ids.get(kind, "")) for kind, value in first.ids.items()]
    if first.timing != again.timing or any(one and two and one != two for one, two in pairs):
        return False
    first.name, first.group = first.name or again.name, first.group or again.group
    first.ids |= again.ids
    return True


def _why_no_student(table: Table, row: list[str]) -> Why:
    cells = zip(map(heading, table.header), map(heading, row), strict=True)
    names = [cell for title, cell in cells if _ABOUT_A_PERSON.search(title)]
    is_named = any(map(str.isalpha, "".join(names))) and not set(names) & set(NOT_PEOPLE)
    return Why.NO_ID if is_named else Why.NOBODY


def _unused_columns(table: Table, members: list[Member]) -> list[SetAside]:
    """Those that gave no id, name or group. A worksheet's other columns hold times."""
    if not members or PARTICIPANT in members[0].ids:
        return []
    given = set()
    for each in members:
        given |= {*each.ids.values(), each.group, each.name, *each.name.split(", ")}
    tab = f"tab {table.grid.tab!r}, " if table.grid.tab else ""
    ids = {value for each in members for value in each.ids.values()}
    unused, id_headings = [], set()
    for title, cells in zip(table.header, table.columns, strict=True):
        filled = {cell.strip().lstrip("#'") for cell in cells} - {""}
        as_ids = set(map(spare_id_in, filled)) - {""}
        place, kind = f"{tab}column {title.strip()!r}", heading(title).rstrip(" .0123456789")
        if kind in id_headings and as_ids - ids:
            unused.append(SetAside(Why.BESIDE, place, text_of(cells)))
        elif filled and given.isdisjoint(filled | as_ids):
            unused.append(SetAside(Why.UNUSED, place))
        elif as_ids & ids:
            id_headings.add(kind)
    return unused
