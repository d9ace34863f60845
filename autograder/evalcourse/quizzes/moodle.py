"""Moodle XML: a category for each question, holding its variants."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path
from xml.dom.minidom import Element

from evalcourse.files import write_atomically
from evalcourse.questions.markup import inline_html
from evalcourse.questions.variant import Kind, Variant
from evalcourse.quizzes import content
from evalcourse.quizzes.content import Pool, Quiz, decimal
from evalcourse.quizzes.elements import document, element, verbatim
from nlpeval.text import counted

NEXT_STEPS = (
    "In Moodle, import it into the question bank as Moodle XML. Then add to a quiz one random "
    "question from each category. Moodle makes each worth 1, so type in the points that its "
    "category's name gives."
)


def write(quiz: Quiz, out: Path) -> None:
    questions = [each for pool in quiz.pools for each in _pool(quiz, pool)]
    write_atomically(out, document(element("quiz", *questions)))


def _plain(tag: str, text: str) -> Element:
    return element(tag, element("text", text))


def _rich(tag: str, html: str, *more: Element, **attributes: str) -> Element:
    # `nolink` keeps Moodle's filters off the words: they would turn len(y) into an emoticon.
    unfiltered = re.sub(r">([^<]*[^<\s][^<]*)<", r'><span class="nolink">\1</span><', html)
    # Outside CDATA, Moodle drops a space that stands between two tags.
    return element(tag, element("text", verbatim(unfiltered)), *more, format="html", **attributes)


def _pool(quiz: Quiz, pool: Pool) -> Iterator[Element]:
    name = f"{pool.about.id} ({counted(pool.about.points, 'point')})"
    path = f"$course$/top/{quiz.title.replace('/', '//')}/{name}"
    yield element("question", _plain("category", path), type="category")
    kind, answers = _KINDS[pool.kind]
    for number, variant in enumerate(pool.variants, 1):
        yield element(
            "question",
            _plain("name", f"{pool.about.id}, variant {number}"),
            _rich(
                "questiontext", content.question_html(variant, "@@PLUGINFILE@@"), *_files(variant)
            ),
            _rich("generalfeedback", content.solution_html(variant)),
            element("defaultgrade", str(pool.about.points)),
            *answers(variant),
            type=kind,
        )


def _files(variant: Variant) -> Iterator[Element]:
    """A picture is attached, since a site that cleans HTML strips one that is written inline."""
    if variant.picture:
        data = base64.b64encode(variant.picture.svg.encode()).decode()
        yield element("file", data, name=content.picture_name(variant), path="/", encoding="base64")


def _number(variant: Variant) -> Iterator[Element]:
    def answer(value: str, tolerance: float, percent: int, feedback: str = "") -> Element:
        parts = [_rich("feedback", feedback), element("tolerance", decimal(tolerance))]
        return element("answer", element("text", value), *parts, fraction=str(percent))

    assert variant.answer is not None
    yield answer(variant.key, 0, 100)  # Moodle shows the first right answer as the key
    if variant.tolerance:
        yield answer(decimal(variant.answer), variant.tolerance, 100)
    for each in variant.mistakes:
        yield answer(
            decimal(each.value), variant.tolerance, 0, f"<p>{content.mistake_html(each)}</p>"
        )
    # With no units, Moodle warns of 2/3 and 67% before the attempt is submitted.
    yield element("showunits", "3")


def _choice(variant: Variant) -> Iterator[Element]:
    yield element("single", "true")
    yield element("shuffleanswers", "false")
    yield element("answernumbering", "ABCD")
    for each in variant.choices:
        feedback = _rich("feedback", f"<p>{content.reason_html(each)}</p>")
        text = f"<p>{inline_html(each.text)}</p>"
        yield _rich("answer", text, feedback, fraction="100" if each.right else "0")


def _written(variant: Variant) -> Iterator[Element]:
    yield element("responseformat", "plain")
    yield element("responsefieldlines", "5")
    yield _rich("graderinfo", content.rubric_html(variant))


_KINDS = {
    Kind.NUMBER: ("numerical", _number),
    Kind.CHOICE: ("multichoice", _choice),
    Kind.WRITTEN: ("essay", _written),
}
