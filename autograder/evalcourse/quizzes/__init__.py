"""LMS quizzes: a pool of unseen variants for each question, in a file that the LMS imports."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.questions import bank
from evalcourse.questions.drawing import unseen_variants
from evalcourse.questions.variant import Kind
from evalcourse.quizzes import canvas, moodle
from evalcourse.quizzes.content import Pool, Quiz
from nlpeval.text import counted

MOST_VARIANTS = 200


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[Quiz, Path], None]
    next_steps: str


FORMATS = {
    "moodle": Format(".xml", moodle.write, moodle.NEXT_STEPS),
    "canvas": Format(".zip", canvas.write, canvas.NEXT_STEPS),
}


def draw_quiz(root: Path, units: Sequence[str], variants: int, seed: str) -> Quiz:
    if variants > MOST_VARIANTS:
        raise CourseError(f"--variants can be {MOST_VARIANTS} at most.")
    pools: list[Pool] = []
    for unit in dict.fromkeys(units):
        if not (questions := bank.load(root, [unit])):
            raise CourseError(
                f"{unit} has no questions in {bank.QUESTIONS}/. "
                "Write some, or fetch the course's own with `evalcourse upgrade`."
            )
        # The prefix keeps a quiz from giving away an exam that was set with the same seed.
        pools += [Pool(unseen_variants(each, f"quiz:{seed}", variants)) for each in questions]
    return Quiz(pools)


def write_quiz(
    root: Path, units: Sequence[str], lms: str, variants: int, seed: str | None, out: Path
) -> list[str]:
    """Returns what to tell the instructor."""
    form = FORMATS[lms]
    if out.suffix.lower() != form.suffix or out.is_dir():
        raise CourseError(f"--out must name a {form.suffix} file for {lms.title()}, not {out}.")
    seed = secrets.token_hex(8) if seed is None else seed
    quiz = draw_quiz(root, units, variants, seed)
    form.write(quiz, out)
    lines = [
        f"Wrote {out}: {counted(len(quiz.pools), 'question')}, {counted(quiz.points, 'point')}, "
        f"about {quiz.minutes:.0f} minutes, {counted(variants, 'variant')} of each.",
        f"Keep the file private, and its seed too: {seed}",
    ]
    if written := [pool.about.id for pool in quiz.pools if pool.kind is Kind.WRITTEN]:
        lines.append(f"A person must mark these written answers: {', '.join(written)}.")
    return [*lines, form.next_steps]
