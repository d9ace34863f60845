"""A week's homework and an exam for a simulated class, by the commands that an instructor types."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path

from openpyxl import load_workbook

from evalcourse.authoring.scaffold import init
from evalcourse.course.blueprint import Blueprint
from evalcourse.course.folder import Course
from evalcourse.course.master import blueprint_of
from evalcourse.display import figure, print_table
from evalcourse.exams.blank_sheet import SHEET
from evalcourse.exams.exam import Exam
from evalcourse.marks.scores import standings
from evalcourse.simulation.canvas import ALIKE, CLASS_SIZE, write_canvas_files, written_answer
from evalcourse.simulation.sitting import Mishap, fill_in
from evalcourse.written_answers.blank_sheets import COLUMNS

UNIT = "03-f1"
LEFT_UNMARKED = len(ALIKE)
EXAM = "midterm"
ABSENT, FROZE = "1024", "1025"  # at the exam; the second did well in the homework
MISHAPS = {"1005": Mishap.WRONG_VERSION, "1009": Mishap.SMUDGE}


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


def _exam(course: Course, homework: Blueprint, step: Callable[[str], int]) -> list[int]:
    if status := step(f"exam 03 --versions 3 --minutes 15 --seed a-simulated-class --out {EXAM}"):
        return [status]
    print("\n(The simulated class sits it, and simulated markers type the answer pages in.)")
    abilities = {
        each.student: 0.15 + 0.7 * (each.so_far or 10) / homework.max_score
        for each in standings(course, homework)
        if each.student != ABSENT
    }
    exam = Exam.read(course.exam_path(EXAM))
    fill_in(course.root / EXAM / SHEET, exam, abilities | {FROZE: 0.1}, MISHAPS)
    return [
        step(f"marks {EXAM} {EXAM}/{SHEET}"),
        step(f"report {EXAM}"),
        step(f"feedback {EXAM} --show-solutions"),
        step("export all --out term.csv"),
    ]


def _print_scores(course: Course) -> None:
    blueprints = [blueprint_of(course, name) for name in course.assignments()]
    rows: dict[str, list[str]] = {}
    for blueprint in blueprints:
        for each in standings(course, blueprint):
            row = rows.setdefault(each.student, [each.student, each.name])
            row.append(figure(each.score) or each.status)
    titles = [f"{each.unit}, of {figure(each.max_score)}" for each in blueprints]
    print_table(["student", "name", *titles], rows.values())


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
        *_exam(course, blueprint, step),
    ]
    print()
    _print_scores(course)
    print(f"\nThe term's grades:      {folder / 'term.csv'}")
    print(f"An exam paper and key:  {folder / EXAM / 'paper-A.pdf'}, key-A.pdf")
    print(f"The exam's report:      {folder / 'reports' / EXAM}.html")
    print(f"Feedback on the exam:   {folder / 'feedback' / '1001' / EXAM / EXAM}.html")
    print(f"To import into Canvas:  {folder / 'grades.csv'}")
    print(f"A student's feedback:   {folder / 'feedback' / '1001' / UNIT / UNIT}.html")
    print(f"The class report:       {folder / 'reports' / UNIT}.html")
    print(f"A marker's sheet:       {folder / 'marking' / UNIT}-marker-1.xlsx")
    print(f"Feedback, for Canvas:   {folder / 'feedback.zip'}")
    # One simulated file is cut short on purpose, so "needs attention" is the expected ending.
    return 2 if 2 in statuses else 0
