"""An instructor's week on a simulated class, by the same commands that an instructor types."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path

from evalcourse.authoring.master import blueprint_of
from evalcourse.authoring.scaffold import init
from evalcourse.course.folder import Course
from evalcourse.display import figure, print_table
from evalcourse.marks.standings import standings
from evalcourse.simulation.canvas import CLASS_SIZE, write_canvas_files

UNIT = "03-f1"
LEFT_UNMARKED = 2


def _mark_written_answers(course: Course, held: set[str]) -> None:
    with course.gradebook() as book:
        submissions = sorted(
            book.notebook_submissions(UNIT, UNIT), key=lambda each: each.student.id
        )
        waiting = [
            grade
            for each in submissions
            if each.student.id not in held
            for grade in each.grades
            if grade.needs_manual_grade
        ]
        for grade in waiting[:-LEFT_UNMARKED]:
            grade.manual_score, grade.needs_manual_grade = grade.max_score - 1, False
            comment = book.find_comment(grade.name, UNIT, UNIT, grade.student.id)
            comment.manual_comment = "A simulated comment: a fair start. Now use the numbers."
        book.db.commit()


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

    statuses = [step("collect 03 submissions.zip"), step("grade 03 --timeout 3")]
    print(
        f"\n(A simulated grader marks all but {LEFT_UNMARKED} written answers, and no held work.)"
    )
    _mark_written_answers(
        course, {each.student for each in standings(course, blueprint) if each.holds}
    )
    statuses += [
        step("feedback 03"),
        step("export 03 --format canvas --template canvas-export.csv --out grades.csv"),
        step("report 03"),
    ]
    print()
    print_table(
        ["student", "name", "status", f"score of {figure(blueprint.max_score)}"],
        [(s.student, s.name, s.status, figure(s.score)) for s in standings(course, blueprint)],
    )
    print(f"\nTo import into Canvas:  {folder / 'grades.csv'}")
    print(f"A student's feedback:   {folder / 'feedback' / '1001' / UNIT / UNIT}.html")
    print(f"The class report:       {folder / 'reports' / UNIT}.html")
    # One simulated file is cut short on purpose, so "needs attention" is the expected ending.
    return 2 if 2 in statuses else 0
