"""The course's own questions: their keys, and what the course promises of them."""

import json
import re

import pytest

from courses import ROOT
from evalcourse.course.folder import Course
from evalcourse.questions.bank import load
from evalcourse.questions.drawing import practice_variants
from evalcourse.questions.judging import Outcome, judge
from evalcourse.questions.markup import unsupported
from evalcourse.questions.proof import prove
from evalcourse.questions.variant import Kind, Variant, rounded
from solvers import Printed, classifying, reporting, structures

COURSE = Course.at(ROOT)
BANK = load(ROOT, COURSE.units())
SOLVERS = vars(classifying) | vars(structures) | vars(reporting)
SOLVED_DRAWS = 20
each_question = pytest.mark.parametrize("question", BANK, ids=lambda each: each.about.id)


def solved(question, variant):
    """The key that the question's second solution gives."""
    found = SOLVERS[question.function.__name__](Printed(variant))
    if variant.kind is Kind.NUMBER:
        return found
    fits = found.fullmatch if isinstance(found, re.Pattern) else lambda text: found in text
    return "".join(each.letter for each in variant.choices if fits(each.text))


@each_question
def test_the_key_is_what_the_printed_question_leads_to(question):
    for variant in practice_variants(question)[:SOLVED_DRAWS]:
        if variant.kind is Kind.WRITTEN:
            assert sum(each.points for each in variant.rubric) == question.about.points
        else:
            key = variant.key if variant.choices else pytest.approx(variant.answer, abs=1e-8)
            assert solved(question, variant) == key, variant.text


@each_question
def test_a_stored_variant_marks_its_key_and_names_each_mistake(question):
    for drawn in practice_variants(question):
        variant = Variant.from_json(json.loads(json.dumps(drawn.to_json())))
        assert variant == drawn and variant.solution
        if variant.kind is Kind.WRITTEN:
            continue
        assert judge(variant, variant.key).outcome is Outcome.RIGHT
        wrong = {each.letter: each.mistake for each in variant.choices if not each.right}
        for mistake in variant.mistakes:
            wrong[rounded(mistake.value, variant.places or 9)] = mistake.name
        assert len(wrong) >= 2 and all(wrong.values())
        for typed, name in wrong.items():
            verdict = judge(variant, typed)
            assert (verdict.outcome, verdict.mistake) == (Outcome.WRONG, name) and verdict.message


@each_question
def test_a_variant_is_fit_to_print(question):
    for variant in practice_variants(question):
        texts = [variant.text, variant.solution, *(each.message for each in variant.mistakes)]
        texts += [text for each in variant.choices for text in (each.text, each.reason)]
        # An unfilled field, or a float such as 0.30000000000000004.
        assert not re.search(r"[{}]|\.\d{6}", " ".join(texts))
        assert all(len(line) <= 70 for line in Printed(variant).code.splitlines())
        if variant.kind is Kind.NUMBER:
            assert variant.key.replace("-", "−") in variant.solution
    assert not unsupported("\n\n".join(texts))


@pytest.mark.parametrize("unit", COURSE.units())
def test_a_unit_has_six_questions_on_all_its_objectives_and_half_for_judgement(unit):
    proof = prove(COURSE, unit, draws=1)  # test_release.py has `verify` make the 1,000 draws
    assert proof.questions >= 6 and proof.notes == []


def test_written_answers_are_few():
    assert 0 < sum(practice_variants(each)[0].kind is Kind.WRITTEN for each in BANK) <= 4
