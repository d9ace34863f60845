"""`evalcourse exam`: set a new exam, or print a kept one again, perhaps with more versions."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from evalcourse.course.folder import EXAM, Course, number_of
from evalcourse.errors import CourseError
from evalcourse.exams.blank_sheet import SHEET, write_sheet
from evalcourse.exams.choosing import MOST_QUESTIONS, choose, minutes_of, named, objective_of
from evalcourse.exams.exam import LETTERS, Exam
from evalcourse.exams.printing import print_exam
from evalcourse.files import contents, together, write_atomically
from evalcourse.marks.roster import Roster
from evalcourse.questions import bank
from evalcourse.questions.bank import Question
from evalcourse.questions.drawing import SAFE_SEED, unseen_variants
from evalcourse.questions.variant import Variant

TITLE = "Exam: evaluating NLP systems"
LONGEST_TITLE, LONGEST_NAME = 120, 60  # characters


@dataclass
class Drawn:
    exam: Exam
    notices: list[str] = field(default_factory=list)


def _versions(
    questions: list[Question], seed: str, more: int, earlier: dict[str, list[Variant]]
) -> dict[str, list[Variant]]:
    if len(earlier) + more > len(LETTERS):
        raise CourseError(f"An exam has at most {len(LETTERS)} versions.")
    taken = [variant for each in earlier.values() for variant in each]
    draws = [unseen_variants(each, f"exam:{seed}", more, avoid=taken) for each in questions]
    letters = LETTERS[len(earlier) :][:more]
    return earlier | {letter: [each[n] for each in draws] for n, letter in enumerate(letters)}


def new_exam(
    questions: list[Question],
    versions: int,
    minutes: int,
    seed: str | None = None,
    title: str | None = None,
    paper: str | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> Drawn:
    title = " ".join((title or "").split()) or TITLE
    if len(title) > LONGEST_TITLE or not title.isprintable():
        raise CourseError(f"A title has at most {LONGEST_TITLE} characters, all printable.")
    wanted, unwanted = named(questions, include), named(questions, exclude)
    if both := [each.about.id for each in wanted if each in unwanted]:
        raise CourseError(f"{both[0]} is both included and excluded.")
    if not (allowed := [each for each in questions if each not in unwanted]):
        raise CourseError("Every question is excluded.")
    seed = seed or secrets.token_hex(16)
    chosen = choose(allowed, minutes, seed, wanted)
    drawn = Drawn(Exam(title, minutes, paper or "a4", seed, _versions(chosen, seed, versions, {})))
    if missed := sorted({*map(objective_of, questions)} - {*map(objective_of, chosen)}):
        numbers = ", ".join(f"{number_of(unit)}.{objective}" for unit, objective in missed)
        drawn.notices.append(f"Objectives with no question on this paper: {numbers}.")
    if minutes_of(chosen) < 0.85 * minutes:
        full = len(chosen) == MOST_QUESTIONS
        why = f"a paper has at most {MOST_QUESTIONS}" if full else "these units have no more to fit"
        drawn.notices.append(
            f"The questions take about {minutes_of(chosen):g} of the {minutes} minutes: {why}."
        )
    if len(seed) < SAFE_SEED:
        drawn.notices.append(
            "Anyone who guesses so short a seed can print this exam. For a real one, give no seed."
        )
    return drawn


def with_more_versions(course: Course, exam: Exam, more: int) -> Drawn:
    """New numbers need the bank, so a question that it has lost or reweighted stops this."""
    units = dict.fromkeys(each.about.unit for each in exam.questions)
    by_id = {each.about.id: each for each in bank.load(course.root, units)}
    changed = []
    for frozen in exam.questions:
        name = frozen.about.id
        now = unseen_variants(by_id[name], f"exam:{exam.seed}", 1)[0] if name in by_id else None
        if not now or (now.kind, now.about.points) != (frozen.kind, frozen.about.points):
            raise CourseError(
                f"The bank has lost {name}, or changed its kind or points, so a new version would "
                "not match the others. Put the question back as it was."
            )
        if (now.fingerprint, now.key) != (frozen.fingerprint, frozen.key):
            changed.append(name)
    questions = [by_id[each.about.id] for each in exam.questions]
    drawn = Drawn(replace(exam, versions=_versions(questions, exam.seed, more, exam.versions)))
    if changed:
        drawn.notices.append(
            f"Edited since the exam was set; see that they are no harder: {', '.join(changed)}."
        )
    return drawn


def name_for(course: Course, exam: Exam, out: Path, typed: str | None) -> str:
    """The typed name, or else that of the folder, with a number if another exam has it."""
    units = {each.casefold() for unit in course.units() for each in (unit, number_of(unit))}
    kept = {name.casefold(): name for name in course.exams()}

    def is_free(name: str) -> bool:
        if {name.casefold(), name.zfill(2)} & {*units, "all"}:
            return False
        if name.casefold() in kept:
            return name in kept.values() and Exam.read(course.exam_path(name)) == exam
        return not course.students(name)

    if typed is None:
        stem = re.sub(r"[^\w-]+", "-", out.resolve().name).strip("-")[:LONGEST_NAME] or "exam"
        return next(filter(is_free, (f"{stem}-{n}" if n > 1 else stem for n in count(1))))
    if not re.fullmatch(rf"\w[\w-]{{0,{LONGEST_NAME}}}", typed):
        raise CourseError("An exam's name is a few letters, digits and hyphens, such as midterm-2.")
    if not is_free(typed):
        raise CourseError(f"The name {typed} is taken. Give another with --name.")
    return typed


def refuse_a_used_folder(out: Path) -> None:
    if (out / EXAM).exists():
        raise CourseError(
            f"{out} holds an exam, which is never overwritten. Name a new folder with --out, or "
            "print that exam again with --reprint."
        )


def write_exam(course: Course, name: str, exam: Exam, out: Path) -> list[str]:
    """Returns the files written. One that is there may hold edits or answers, and so it stays."""
    earlier = Exam.read(out / EXAM) if (out / EXAM).is_file() else None
    refusal = "Nothing is overwritten: name a new folder with --out."
    if earlier and not exam.includes(earlier):
        raise CourseError(f"{out} holds another exam. {refusal}")
    if out.resolve() == course.root:
        raise CourseError("The papers need a folder of their own, such as --out midterm.")
    with together(out) as scratch:
        print_exam(exam, scratch)
        write_sheet(exam, Roster.read(course.root).people, scratch / SHEET)
        for file in contents(scratch):
            if (out / file).exists():
                if not earlier:
                    raise CourseError(f"{out / file} is there already. {refusal}")
                (scratch / file).unlink()
        written = list(contents(scratch))
        (scratch / EXAM).write_text(exam.to_json(), "utf-8")
        if not out.exists():  # the course's repository may be public
            (scratch / ".gitignore").write_text("*\n", "utf-8")
        write_atomically(course.exam_path(name).with_name(".gitignore"), "*\n")
        write_atomically(course.exam_path(name), exam.to_json())
    return written
