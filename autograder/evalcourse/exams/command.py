"""The three ways to call `evalcourse exam`, and what each prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalcourse.course.folder import Course, number_of
from evalcourse.display import print_table, say
from evalcourse.errors import CourseError
from evalcourse.exams import setting
from evalcourse.exams.blank_sheet import SHEET
from evalcourse.exams.exam import Exam
from evalcourse.questions.bank import questions_of
from evalcourse.questions.drawing import draw
from evalcourse.questions.variant import Skill, Variant
from nlpeval.text import counted


def _print_questions(questions: Sequence[Variant], numbered: bool) -> None:
    rows = [["", "question", "objective", "kind", "skill", "points", "minutes"]]
    for number, each in enumerate(questions, 1):
        about = each.about
        objective = f"{number_of(about.unit)}.{about.objective}"
        rows.append([f"Q{number}", about.id, objective, each.kind, about.skill])
        rows[-1] += [str(about.points), f"{about.minutes:g}"]
    headings, *rows = (row if numbered else row[1:] for row in rows)
    print_table(headings, rows)


def _write(course: Course, name: str, drawn: setting.Drawn, out: Path) -> None:
    exam = drawn.exam
    written = [file for file in setting.write_exam(course, name, exam, out) if ".pdf" in file]
    judged = sum(q.about.points for q in exam.questions if q.about.skill is Skill.JUDGEMENT)
    _print_questions(exam.questions, numbered=True)
    lines = [
        f"The exam is named {name}. It has {counted(len(exam.versions), 'version')} of "
        f"{counted(exam.points, 'point')}, {judged} of them for judgement.",
        *drawn.notices,
        f"Wrote {', '.join(written)} to {out}." if written else f"{out} has every PDF already.",
        f"Keep that folder private. After the exam, fill in {SHEET} and run: "
        f"evalcourse marks {name} {out / SHEET}",
    ]
    say(*lines)


def run(
    course: Course,
    units: list[str],
    out: Path | None,
    list_only: bool,
    reprint: str | None,
    add_versions: int | None,
    name: str | None,
    **choices: Any,
) -> None:
    """`choices` are those of a new exam."""
    if not (units or reprint):
        raise CourseError("Name the exam's units, or `all`.")
    if list_only and not reprint:
        _print_questions([draw(q, 0) for q in questions_of(course, units)], numbered=False)
    elif not out:
        raise CourseError("Name a folder for the papers with --out.")
    elif reprint:
        if units or name or list_only or any(choices.values()):
            raise CourseError("--reprint takes only --add-versions and --out: the rest is frozen.")
        name = course.exam(reprint)
        drawn = setting.Drawn(Exam.read(course.exam_path(name)))
        if add_versions:
            drawn = setting.with_more_versions(course, drawn.exam, add_versions)
        _write(course, name, drawn, out)
    elif add_versions:
        raise CourseError("--add-versions needs --reprint EXAM, in place of the units.")
    elif not (choices["versions"] and choices["minutes"]):
        raise CourseError("A new exam needs --versions and --minutes.")
    else:
        drawn = setting.new_exam(questions_of(course, units), **choices)
        setting.refuse_a_used_folder(out)
        _write(course, setting.name_for(course, drawn.exam, out, name), drawn, out)
