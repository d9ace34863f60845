"""Practice: each unit's public variants, as a script for the page that static/ draws."""

import json
from collections.abc import Sequence

from evalcourse.course.lessons import anchor
from evalcourse.questions.bank import Question
from evalcourse.questions.drawing import practice_variants
from evalcourse.questions.markup import html, inline_html
from evalcourse.questions.variant import Kind, Variant


def script(unit: str, title: str, objectives: Sequence[str], questions: Sequence[Question]) -> str:
    """A page that is opened from disk may load a script, but may not fetch JSON."""
    data = {
        "name": unit,
        "title": title,
        "objectives": {str(n): _as_its_own_sentence(text) for n, text in enumerate(objectives, 1)},
        "questions": [_question(question) for question in questions],
    }
    return f"(window.PRACTICE ??= []).push({json.dumps(data, separators=(',', ':'))});"


def _as_its_own_sentence(objective: str) -> str:
    """A lesson lists its objectives as parts of one sentence."""
    return inline_html(objective[:1].upper() + objective[1:].rstrip(";."))


def _question(question: Question) -> dict[str, object]:
    about = question.about
    return {
        "id": about.id,
        "objective": about.objective,
        "section": about.section,
        "anchor": anchor(about.section),
        "variants": [for_page(variant) for variant in practice_variants(question)],
    }


def for_page(variant: Variant) -> dict[str, object]:
    """The variant with its Markdown turned into HTML."""
    data: dict[str, object] = {
        "kind": variant.kind,
        "text": html(variant.text),
        "howToAnswer": variant.how_to_answer,
        "key": variant.key,
        "solution": html(variant.solution),
    }
    if variant.picture:
        data["picture"] = {"src": variant.picture.address, "alt": variant.picture.alt}
    if variant.kind is Kind.NUMBER:
        data |= {"answer": variant.answer, "places": variant.places, "tolerance": variant.tolerance}
        data["mistakes"] = [
            {"value": m.value, "mistake": inline_html(m.name), "message": inline_html(m.message)}
            for m in variant.mistakes
        ]
    elif variant.kind is Kind.CHOICE:
        data["choices"] = [
            {
                "letter": each.letter,
                "text": inline_html(each.text),
                "outcome": "right" if each.right else "wrong",
                "mistake": inline_html(each.mistake),
                "message": inline_html(each.reason),
            }
            for each in variant.choices
        ]
    else:
        data["rubric"] = [inline_html(each.text) for each in variant.rubric]
    return data
