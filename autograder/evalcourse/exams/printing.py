"""A version's paper and its worked key, as Typst source and as PDF."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

import typst

from evalcourse.course.folder import number_of
from evalcourse.errors import CourseError
from evalcourse.exams.exam import Exam
from evalcourse.exams.typst_markup import blocks, escaped, inline, quoted
from evalcourse.questions.markup import shown
from evalcourse.questions.variant import Kind, Variant
from nlpeval.text import counted

STYLE = "style.typ"
POINTS_PER_PIXEL = 0.7  # which sets a picture's labels about as large as a table's text
LETTERS_A_LINE, POINTS_A_LINE, SHORTEST_PAGE = 80, 18, 660
ROOM_FOR_BOXES, ROOM_TO_WRITE = 150, 45  # millimetres, for all and for each written answer
# What the answer page says: always, and if it has a question of that kind.
FOR_STUDENTS = {
    None: "*Only the boxes below are marked.* You may use a basic calculator. No points are taken "
    "off for a wrong answer. To change an answer, cross it out and put the new one beside it.",
    Kind.NUMBER: "In a small empty box, write one number, rounded as the question asks.",
    Kind.CHOICE: "In a box with letters, ring one letter.",
    Kind.WRITTEN: "In a box with ruled lines, answer in sentences.",
}
FOR_MARKERS = {
    None: "*Mark nothing by eye.* Type the version and what the student wrote into answers.xlsx, "
    "and `evalcourse marks` does the rest.",
    Kind.WRITTEN: "For a written answer, type its mark. Its rubric is with its worked solution.",
}


def _picture_path(version: str, number: int) -> str:
    return f"pictures/{version}-{number}.svg"


def _size_of(svg: str, side: str) -> float:
    """In points."""
    found = re.search(rf'<svg[^>]*\s{side}="(\d+)', svg)
    return POINTS_PER_PIXEL * int(found[1] if found else 392)


def _is_long(question: Variant, source: str) -> bool:
    """A generous guess from its source. For Typst to measure it would double the time."""
    lines = sum(1 + len(line) // LETTERS_A_LINE for line in source.splitlines())
    height = _size_of(question.picture.svg, "height") if question.picture else 0
    return height + POINTS_A_LINE * lines > SHORTEST_PAGE


def _key_of(question: Variant) -> str:
    return question.key.replace("-", "−")


def _answer_page(exam: Exam, version: str, key: bool) -> Iterator[str]:
    questions = exam.versions[version]
    counts = {"minute": exam.minutes, "question": len(questions), "point": exam.points}
    facts = " · ".join(counted(count, noun) for noun, count in counts.items())
    kinds = {None, *(each.kind for each in questions)}
    advice = [text for on, text in (FOR_MARKERS if key else FOR_STUDENTS).items() if on in kinds]
    yield "\n".join(
        [
            f"#front(..this, facts: [{facts}], key: {str(key).lower()})[",
            *(f"  - {text}" for text in advice),
            "]",
        ]
    )
    boxes, written = [], []
    for number, each in enumerate(questions, 1):
        letters = "".join(choice.letter for choice in each.choices)
        if each.kind is Kind.WRITTEN:
            written.append(f"({number}, {each.about.points})")
        else:
            answer = f", answer: {quoted(_key_of(each))}" if key else ""
            boxes.append(f"  box-for({number}, letters: {quoted(letters)}{answer}),\n")
    if boxes:
        room = ROOM_FOR_BOXES - ROOM_TO_WRITE * len(written)
        yield f"#boxes(\n  room: {room}mm,\n{''.join(boxes)})"
    if written and not key:
        yield f"#written-boxes({', '.join(written)})"
    yield "#pagebreak()" if key else "#end-of-answers()"


def _question_parts(question: Variant, version: str, number: int) -> Iterator[str]:
    """A picture stands before the closing question, as a table does."""
    setting, _, closing = question.text.rpartition("\n\n")
    if not (setting and closing.endswith("?")):
        setting, closing = question.text, ""
    yield blocks(setting)
    if picture := question.picture:
        path = quoted(_picture_path(version, number))
        yield f"#picture({path}, {_size_of(picture.svg, 'width'):g}pt, {quoted(picture.alt)})"
    if closing:
        yield blocks(closing)
    if question.choices:
        yield "#choices(\n" + "".join(f"  [{inline(c.text)}],\n" for c in question.choices) + ")"


def _solution_parts(question: Variant) -> Iterator[str]:
    heading = f"Answer: {_key_of(question)}" if question.key else "A model answer"
    if question.answer is not None and question.tolerance:
        ends = (question.answer + side * question.tolerance for side in (-1, 1))
        low, high = (shown(end, question.places + 2) for end in ends)
        heading += f" #remark[Anything from {low} to {high} is right.]"
    yield f"#worked([{heading}])[\n{blocks(question.solution)}\n]"
    wrong = [(shown(m.value, question.places), m.name, m.message) for m in question.mistakes]
    wrong += [(c.letter, c.mistake, c.reason) for c in question.choices if not c.right]
    rows = [(given, f"#emph[{escaped(name)}:] {inline(why)}") for given, name, why in wrong]
    rows += [(counted(each.points, "point"), inline(each.text)) for each in question.rubric]
    if rows:
        title = "Rubric" if question.rubric else "Known mistakes"
        lines = "".join(f"  ({quoted(label)}, [{text}]),\n" for label, text in rows)
        yield f"#notes(\n  [{title}],\n{lines})"
    about = question.about
    objective = f"objective {number_of(about.unit)}.{about.objective}"
    yield f"#origin[{escaped(f'{about.id} · {objective} · lesson section: {about.section}')}]"


def _question(question: Variant, version: str, number: int, key: bool) -> str:
    how = f"#how-to-answer({number})[{question.how_to_answer}]"
    try:
        parts = [
            *_question_parts(question, version, number),
            *(_solution_parts(question) if key else [how]),
        ]
    except CourseError as error:
        raise CourseError(f"{question.about.id}: {error}") from None
    body = "\n\n".join(parts)
    options = ", room-to-work: true" * (question.kind is Kind.NUMBER and not key)
    options += ", long: true" * _is_long(question, body)
    return f"#question({number}, {question.about.points}{options})[\n{body}\n]"


def source_of(exam: Exam, version: str, key: bool) -> str:
    this = {"title": exam.title, "version": version, "code": exam.code_of(version)}
    paper = {"a4": "a4", "letter": "us-letter"}[exam.paper]
    parts = [
        f'#import "{STYLE}": *\n'
        f"#let this = ({', '.join(f'{name}: {quoted(text)}' for name, text in this.items())})\n"
        f'#show: exam.with(..this, paper: "{paper}", key: {str(key).lower()})',
        *_answer_page(exam, version, key),
    ]
    for number, question in enumerate(exam.versions[version], 1):
        parts.append(_question(question, version, number, key))
    return "\n\n".join(parts if key else [*parts, "#the-end()"]) + "\n"


@cache
def _fonts() -> typst.Fonts:
    """The system's fonts serve pictures, and scripts that Typst's own lack."""
    return typst.Fonts()


def print_exam(exam: Exam, folder: Path) -> None:
    (folder / STYLE).write_bytes(files(__package__).joinpath(STYLE).read_bytes())
    compiler = typst.Compiler(root=folder, font_paths=_fonts())
    for version, questions in exam.versions.items():
        for number, question in enumerate(questions, 1):
            if question.picture:
                (folder / "pictures").mkdir(exist_ok=True)
                (folder / _picture_path(version, number)).write_text(question.picture.svg, "utf-8")
        for kind in ("paper", "key"):
            source = folder / f"{kind}-{version}.typ"
            source.write_text(source_of(exam, version, key=kind == "key"), "utf-8")
            try:
                pdf = compiler.compile(source)
            except typst.TypstError as error:
                raise CourseError(f"{source.stem} cannot be set: {error.diagnostic}") from None
            source.with_suffix(".pdf").write_bytes(pdf)  # type: ignore[arg-type]
