"""An instructor's week on a simulated class, by the same commands that an instructor types."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path

from openpyxl import load_workbook

from evalcourse.authoring.scaffold import init
from evalcourse.course.master import blueprint_of
from evalcourse.display import figure, print_table
from evalcourse.marks.scores import standings
from evalcourse.simulation.canvas import ALIKE, CLASS_SIZE, write_canvas_files, written_answer
from evalcourse.written_answers.sheets import COLUMNS

UNIT = "03-f1"
LEFT_UNMARKED = len(ALIKE)


def _fill_in(sheet: Path) -> None:
    """As a marker would, but for held work and the answer that two students share."""
    book = load_workbook(sheet)
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in book["Marks"].iter_rows(min_row=2)]
    for row in rows:
        if row["guide"].value.startswith("HELD") or row["answer"].value == written_answer(ALIKE[0]):
            continue
        row["mark"].value = row["out of"].value - 1
        row["comment"].value = "A simulated comment: a fair start. Now use the numbers."
    book.save(sheet)


def demo(folder: Path, run: Callable[[Sequence[str]], int]) -> int:
    print(f"Making a scratch course with unit {UNIT} and a simulated class of {CLASS_SIZE}.")
    course = init(folder, [UNIT])
    blueprint = blueprint_of(course, UNIT)
    write_canvas_files(
        blueprint, course.root / "submissions.zip", course.root / "canvas-export.csv"
    )
    (course.root / "course.toml").write_text("[late]\npercent_per_day = 10\n", encoding="utf-8")

    def step(command: str) -> int:
        print(f"\n$ evalcourse {command}", flush=True)
        with chdir(course.root):
            return run(shlex.split(command))

    statuses = [
        step("roster canvas-export.csv"),
        step("collect 03 submissions.zip"),
        step("grade 03 --timeout 3"),
        step("marking 03 --out marking --markers 2"),
    ]
    print(f"\n(Simulated markers mark all but {LEFT_UNMARKED} written answers, and no held work.)")
    for sheet in (course.root / "marking").glob("*.xlsx"):
        _fill_in(sheet)
    statuses += [
        step("marks 03 marking"),
        step("export 03 --format canvas --template canvas-export.csv --out grades.csv"),
        step("report 03"),
        step("feedback 03 --zip feedback.zip"),
    ]
    print()
    print_table(
        ["student", "name", "status", f"score of {figure(blueprint.max_score)}"],
        [(s.student, s.name, s.status, figure(s.score)) for s in standings(course, blueprint)],
    )
    print(f"\nTo import into Canvas:  {folder / 'grades.csv'}")
    print(f"A student's feedback:   {folder / 'feedback' / '1001' / UNIT / UNIT}.html")
    print(f"The class report:       {folder / 'reports' / UNIT}.html")
    print(f"A marker's sheet:       {folder / 'marking' / UNIT}-marker-1.xlsx")
    print(f"Feedback, for Canvas:   {folder / 'feedback.zip'}")
    # One simulated file is cut short on purpose, so "needs attention" is the expected ending.
    return 2 if 2 in statuses else 0
