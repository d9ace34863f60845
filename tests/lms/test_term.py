"""Two units on each of four systems, from the class list to the term's grades."""

import nbformat
import pytest
from openpyxl import load_workbook

from courses import OTHER_UNIT, UNIT
from evalcourse.simulation.damage import saved
from lms_models import CLASS, LATE, Attempt, Blackboard, Brightspace, Canvas, Moodle, records

ANA, BO, ZOE, LI, ABSENT = CLASS
SETTINGS = """timezone = "America/New_York"
[due]
01 = 2027-02-12 17:00:00
03 = 2027-02-12 17:00:00
[late]
percent_per_day = 10
"""
MARKS = {"alpha": 2, "bravo": 1.5, "delta": 1, "echo": 0.5, "blue": 2, "red": 0}
# Out of 20: the code, plus the written answer, less 2 for being late. Then whose page they get.
EXPECTED = {
    UNIT: {ANA: (20, "alpha"), BO: (17.5, "bravo"), ZOE: (16, "delta"), LI: (18.5, "echo")},
    OTHER_UNIT: {ANA: (20, "blue"), BO: (16, "red"), ZOE: (20, "blue"), LI: (16, "red")},
}


def mark_by_keyword(path):
    book = load_workbook(path)
    for _, _, answer, mark, _, comment, _ in book["Marks"].iter_rows(min_row=2):
        keyword = answer.value.split()[-1]
        mark.value, comment.value = MARKS[keyword], f"On {keyword}: P < R."
    book.save(path)
    return book["Marks"].max_row - 1


@pytest.mark.slow
@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_a_term(office, system):
    lms, kind = system(group_unit=OTHER_UNIT), system.__name__.lower()
    office.file("course.toml", SETTINGS)

    def work(keyword, unit=UNIT, **answers):
        return saved(office.unit(unit).notebook(written=f"I say {keyword}", **answers))

    def run(*arguments, status=0):
        assert office.run(*arguments) == status, office.said

    def collect(unit):
        run("roster", office.file("list.xls", lms.class_list(unit)))
        run("collect", unit, lms.write_download(unit, office.root / "download.zip"))

    lms.attempts[UNIT] = [
        Attempt(ANA, work("alpha")),
        Attempt(BO, work("draft", accuracy="")),
        Attempt(ZOE, work("delta", accuracy="def accuracy(*arguments):\n    return 7")),
        Attempt(LI, work("echo")),
    ]
    collect(UNIT)
    lms.attempts[UNIT].append(Attempt(BO, work("bravo"), LATE, "hw-1.ipynb"))
    lms.attempts[OTHER_UNIT] = [
        Attempt(ZOE, work("blue", OTHER_UNIT)),
        Attempt(BO, work("red", OTHER_UNIT), LATE),
    ]

    for unit, expected in EXPECTED.items():
        if unit == OTHER_UNIT and lms.group_list():
            run("roster", office.file("groups.csv", lms.group_list()))
        collect(unit)
        run("grade", unit, "--jobs", 1)
        run("marking", unit, "--out", "marking", "--markers", 2)
        sheets = sorted(office.root.glob(f"marking/{unit}*"))
        assert list(map(mark_by_keyword, sheets)) == ([2, 2] if unit == UNIT else [1, 1])
        run("marks", unit, *sheets)

        ids_collide = system is Moodle and unit == OTHER_UNIT
        run("feedback", unit, "--zip", "back.zip", status=int(ids_collide))
        received = list(lms.upload_feedback(unit, office.root / "back.zip"))
        assert sorted(login for login, *_ in received) == sorted(each.login for each in expected)
        for login, file_name, page in received:
            (keyword,) = [word for each, (_, word) in expected.items() if each.login == login]
            assert [word for word in [*MARKS, "draft"] if f"I say {word}" in page] == [keyword]
            if file_name.endswith(".ipynb"):
                nbformat.validate(nbformat.reads(page, 4))
            else:
                assert (file_name.endswith(".html"), page[:9]) == (True, "<!doctype")

        template = office.file("fresh.xls", lms.class_list(unit))
        run("export", unit, "--format", kind, "--template", template, "--out", "import.csv")
        assert lms.import_grades(unit, office.root / "import.csv") == {ABSENT.login: ("", "")} | {
            each.login: (f"{5 * score:g}", f"On {word}: P &lt; R." if lms.has_comments else "")
            for each, (score, word) in expected.items()
        }

    run("export", "all", "--out", "term.csv")
    rows = records(office.root / "term.csv")
    assert len(rows) == len(CLASS)
    for student in CLASS:
        (row,) = [each for each in rows if student.last in each["name"]]
        scores = [theirs[student][0] for theirs in EXPECTED.values() if student in theirs]
        cells = [f"{each:g}" for each in (*scores, sum(scores))] if scores else ["", "", ""]
        assert [row[UNIT], row[OTHER_UNIT], row["total"]] == cells
    with office.course.gradebook() as book:
        assert len(book.students) == len(CLASS) + 2  # and the two groups
