"""LMS quizzes: a pool of unseen variants for each question, in a file that the LMS imports."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.questions.bank import Question
from evalcourse.questions.drawing import SAFE_SEED, unseen_variants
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


def draw_quiz(questions: Sequence[Question], variants: int, seed: str) -> Quiz:
    if variants > MOST_VARIANTS:
        raise CourseError(f"--variants can be {MOST_VARIANTS} at most.")
    # The prefix keeps a quiz from giving away an exam that was set with the same seed.
    return Quiz([Pool(unseen_variants(each, f"quiz:{seed}", variants)) for each in questions])


def write_quiz(
    questions: Sequence[Question], lms: str, variants: int, seed: str | None, out: Path
) -> list[str]:
    """Returns what to tell the instructor."""
    form = FORMATS[lms]
    if out.suffix.lower() != form.suffix or out.is_dir():
        raise CourseError(f"--out must name a {form.suffix} file for {lms.title()}, not {out}.")
    seed = secrets.token_hex(8) if seed is None else seed
    quiz = draw_quiz(questions, variants, seed)
    form.write(quiz, out)
    lines = [
        f"Wrote {out}: {counted(len(quiz.pools), 'question')}, {counted(quiz.points, 'point')}, "
        f"about {quiz.minutes:.0f} minutes, {counted(variants, 'variant')} of each.",
        f"Keep the file private, and its seed too: {seed}",
    ]
    if len(seed) < SAFE_SEED:
        lines.append("Anyone with the questions could guess so short a seed. Leave --seed out.")
    if written := [pool.about.id for pool in quiz.pools if pool.kind is Kind.WRITTEN]:
        lines.append(f"A person must mark these written answers: {', '.join(written)}.")
    return [*lines, form.next_steps]
