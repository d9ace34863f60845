"""Draw each question many times, and say what would be unfair to a student."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from xml.etree import ElementTree

from evalcourse.authors_code import located
from evalcourse.catalogue import files_of_no_unit
from evalcourse.course.folder import Course
from evalcourse.course.lessons import headings_of, objectives_of
from evalcourse.errors import CourseError
from evalcourse.files import QUESTIONS
from evalcourse.questions.bank import Question, load
from evalcourse.questions.drawing import PRACTICE_VARIANTS, flaws, unchecked_draw
from evalcourse.questions.markup import unsupported
from evalcourse.questions.variant import Kind, Skill, Variant

DRAWS = 1000
FEWEST_DIFFERENT = 100
# Parsing costs more than drawing, and markup seldom depends on the numbers.
DRAWS_PARSED = 10
# How much better than chance a student may do by a rule that needs no understanding.
GUESSING_MARGIN = 0.2


@dataclass
class BankProof:
    questions: int = 0
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _markup_faults(variant: Variant) -> Iterator[str]:
    texts = [variant.text, variant.solution, *(each.message for each in variant.mistakes)]
    texts += [text for each in variant.choices for text in (each.text, each.reason)]
    texts += [each.text for each in variant.rubric]
    for name in sorted({name for text in texts for name in unsupported(text)}):
        yield f"its Markdown holds a {name.replace('_', ' ')}, which not every format can show"
    if variant.picture:
        try:
            ElementTree.fromstring(variant.picture.svg)
        except ElementTree.ParseError as error:
            yield f"its picture is not well-formed SVG: {error}"


def _rules_that_win(variant: Variant) -> Iterator[str]:
    yield f"always answering {variant.key}"
    lengths = [len(each.text) for each in variant.choices]
    for choice in variant.choices:
        if choice.right:
            yield f'always choosing "{choice.text}"'
            if lengths.count(len(choice.text)) == 1 and len(choice.text) == max(lengths):
                yield "choosing the longest option"
            if lengths.count(len(choice.text)) == 1 and len(choice.text) == min(lengths):
                yield "choosing the shortest option"


def _guessable(variants: list[Variant]) -> Iterator[str]:
    wins = Counter(rule for each in variants for rule in _rules_that_win(each))
    # A number is held to the standard of a choice among three.
    chance = 1 / (len(variants[0].choices) or 3)
    for rule, count in wins.most_common(1):
        if count > (chance + GUESSING_MARGIN) * len(variants):
            yield f"it can be guessed: {rule} is right in {count} of {len(variants)} draws"


def faults_of(question: Question, draws: int = DRAWS) -> list[str]:
    rng, variants = Random(question.about.id), []
    found: Counter[str] = Counter()
    for _ in range(draws):
        try:
            variant = unchecked_draw(question, rng)
        except Exception as error:  # it is the instructor's Python
            return [located(error, question.path, QUESTIONS)]
        found.update(flaws(variant))
        variants.append(variant)
    faults = [f"{flaw}, in {count} of {draws} draws" for flaw, count in found.items()]
    faults += sorted({fault for each in variants[:DRAWS_PARSED] for fault in _markup_faults(each)})
    if len({each.kind for each in variants}) > 1:
        faults.append("its draws are not all of one kind")
    elif not found and variants[0].kind is not Kind.WRITTEN:
        faults += _guessable(variants)
    if (different := len({each.fingerprint for each in variants})) < FEWEST_DIFFERENT:
        faults.append(
            f"only {different} of {draws} draws differ. It needs {FEWEST_DIFFERENT}, since "
            f"practice shows {PRACTICE_VARIANTS} and exams must use others"
        )
    return faults


def _gaps(questions: list[Question], objectives: dict[int, str]) -> Iterator[str]:
    for number in sorted(objectives.keys() - {each.about.objective for each in questions}):
        yield f"no question assesses objective {number}"
    points = sum(each.about.points for each in questions)
    judged = sum(each.about.points for each in questions if each.about.skill is Skill.JUDGEMENT)
    if 2 * judged < points:
        yield f"only {judged} of its questions' {points} points are for judgement"


def prove(course: Course, unit: str, draws: int = DRAWS) -> BankProof:
    lesson = course.lesson_path(unit)
    try:
        questions = load(course.root, [unit])
        if not questions:
            return BankProof()
        headings, objectives = headings_of(lesson), objectives_of(lesson)
    except CourseError as error:
        return BankProof(faults=[str(error)])
    proof = BankProof(len(questions), notes=list(_gaps(questions, objectives)))
    for question in questions:
        about, faults = question.about, faults_of(question, draws)
        if about.section and about.section not in headings:
            faults.append(f'notebooks/{lesson.name} has no heading "{about.section}"')
        if objectives and about.objective not in objectives:
            faults.append(f"notebooks/{lesson.name} has no objective {about.objective}")
        proof.faults += [f"question {about.id}: {fault}" for fault in faults]
    return proof


def stray_question_files(course: Course) -> list[str]:
    return [
        f"{QUESTIONS}/{path.name} is named after no unit, so its questions are never set. "
        "The file for 03-f1 is unit03_f1.py."
        for path in files_of_no_unit(course.root / QUESTIONS, course.units())
    ]
