"""Mark an answer page against its version. The result is what grading a notebook gives."""

import re

from evalcourse.course.exam_master import cell_of
from evalcourse.exams.answer_page import BLANK, VERSION, AnswerPage, comment_on
from evalcourse.exams.boxes import Box, judge_box
from evalcourse.exams.exam import CODE, Exam
from evalcourse.grading.result import Check, Result
from evalcourse.questions.judging import Outcome
from evalcourse.questions.variant import Kind, Variant
from evalcourse.written_answers.typed_marks import NotAMark, mark_in

CHECKED = "checked"
_VERSION = re.compile(rf"(?:VERSION )?([A-Z])(?:[-– ]?({CODE.pattern}))?[ ,]*({CHECKED.upper()})?")
# Evidence that a page is of some version. A number is seldom matched by luck, and a letter often.
RIGHT_NUMBER, KNOWN_MISTAKE, RIGHT_LETTER = 3, 2, 1
# Another version fits far better if it leads by this much, and has this share of all the evidence.
FAR_BETTER, GOOD_FIT = 3, 0.3


def version_of(exam: Exam, page: AnswerPage) -> str:
    """Empty unless it is one of this exam's."""
    found = _VERSION.fullmatch(" ".join(page.typed.get(VERSION, "").upper().split()))
    return found[1] if found and found[1] in exam.versions and found[2] in (None, exam.code) else ""


def boxes_of(exam: Exam, page: AnswerPage, version: str) -> dict[str, tuple[Variant, Box]]:
    """The numbers and choices that have been typed in, by grade id."""
    questions = {cell_of(number): each for number, each in enumerate(exam.versions[version], 1)}
    return {
        cell: (question, judge_box(question, page.typed[cell]))
        for cell, question in questions.items()
        if cell in page.typed and question.kind is not Kind.WRITTEN
    }


def _evidence(question: Variant, box: Box) -> int:
    is_number = question.kind is Kind.NUMBER
    if box.verdict.outcome is Outcome.RIGHT:
        return RIGHT_NUMBER if is_number else RIGHT_LETTER
    return KNOWN_MISTAKE if is_number and box.verdict.mistake else 0


def better_version(exam: Exam, page: AnswerPage, stated: str) -> str:
    """The version, if any, that the answers fit far better than the stated one."""
    marked = {version: boxes_of(exam, page, version).values() for version in exam.versions}
    fits = {version: sum(_evidence(*each) for each in marked[version]) for version in marked}
    best = max(fits, key=fits.__getitem__)
    answered = [question for question, box in marked[best] if box.text]
    most = sum(RIGHT_NUMBER if each.kind is Kind.NUMBER else RIGHT_LETTER for each in answered)
    far_better = fits[best] >= max(fits.get(stated, 0) + FAR_BETTER, GOOD_FIT * most)
    return best if far_better else ""


def _no_version(exam: Exam, page: AnswerPage) -> str:
    typed, codes = page.typed.get(VERSION), ", ".join(map(exam.code_of, exam.versions))
    fault = f"the version {typed[:20]!r} is none of {codes}" if typed else "it has no version"
    likely = better_version(exam, page, "")
    return f"{fault}; its answers fit {likely}" if likely else fault


def _mark_written(result: Result, cell: str, question: Variant, page: AnswerPage) -> None:
    typed = page.typed[cell]
    try:
        result.scores[cell] = 0 if typed == BLANK else mark_in(typed, question.about.points)
        result.checks[cell] = Check(f"A marker typed {typed} in {page.sheets.get(cell)}.")
    except NotAMark as why:
        result.holds[cell] = f"{cell}: {why}"


def _mark_box(result: Result, cell: str, question: Variant, box: Box, version: str) -> None:
    verdict = box.verdict
    if verdict.outcome is Outcome.UNREADABLE:
        result.holds[cell] = f"{cell}: {box.text[:40]!r} cannot be read. {verdict.message[:-1]}"
        return
    if box.was_a_date:
        result.repairs.append(f"{cell}: a spreadsheet's date was read as {box.text}")
    right = verdict.outcome is Outcome.RIGHT
    result.scores[cell] = question.about.points if right else 0
    result.checks[cell] = Check(
        f"{box.text or 'Nothing'} was written; key {version} has {question.key}.",
        verdict.mistake,
        "" if right else verdict.message,
        question.about.section,
        attempted=bool(box.text),
    )


def mark(exam: Exam, page: AnswerPage) -> Result:
    if not (version := version_of(exam, page)):
        return Result(failure=_no_version(exam, page))
    result, boxes = Result(), boxes_of(exam, page, version)
    for number, question in enumerate(exam.versions[version], 1):
        cell = cell_of(number)
        result.scores[cell] = None
        if cell in boxes:
            _mark_box(result, cell, *boxes[cell], version)
        elif cell in page.typed:
            _mark_written(result, cell, question, page)
        elif question.kind is not Kind.WRITTEN:
            result.holds[cell] = f"some answers are not typed in; for an empty box, type {BLANK}"
    result.blank = [cell for cell in result.scores if page.typed.get(cell) == BLANK]
    is_checked = page.typed[VERSION].lower().endswith(CHECKED)
    if not is_checked and (other := better_version(exam, page, version)):
        why = (
            f"the answers fit version {other} far better than {version}. Look at the page, and "
            f"type {other}, or else `{version} {CHECKED}`"
        )
        result.holds |= dict.fromkeys(boxes, why)
        result.scores |= dict.fromkeys(boxes)
    for cell in result.scores:
        if not {cell, comment_on(cell), VERSION}.isdisjoint(page.dropped):
            result.scores[cell] = None
            result.holds[cell] = "something that was typed in is no longer in its sheet"
    return result
