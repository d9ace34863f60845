"""A student practises on a phone, from disk. The `phone` fails a test if any request leaves."""

import json
from dataclasses import asdict
from itertools import product
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from bank.test_judging import TYPED
from evalcourse import practice
from evalcourse.questions.drawing import practice_variants
from evalcourse.questions.judging import judge
from evalcourse.questions.markup import inline_html
from evalcourse.questions.variant import Kind
from sites import UNITS, questions, serious_findings, soup, visit

pytestmark = pytest.mark.xdist_group("practice")

UNIT = UNITS[0]
STORAGE = "evalcourse-practice"
WORDS = "html => Object.assign(document.createElement('p'), {innerHTML: html}).textContent"


def of_unit(unit=UNIT):
    return sorted((q for q in questions() if q.about.unit == unit), key=lambda q: q.about.objective)


def first(wanted):
    return next(q for q in of_unit() if wanted(practice_variants(q)[0]))


def decimal_question():
    return first(lambda variant: variant.places and variant.mistakes)


def press(page, name):
    page.get_by_role("button", name=name).click()


def skip_to(page, site, question):
    visit(page, site / "practice" / f"{UNIT}.html")
    for _ in range(of_unit().index(question)):
        press(page, "Skip")
    return practice_variants(question)[0]


def answer(page, typed):
    page.locator("#practice-answer input").fill(typed)
    page.keyboard.press("Enter")
    return page.get_by_role("status").inner_text()


def shows(page, variant):
    words = page.evaluate(WORDS, practice.for_page(variant)["text"])
    shown = page.locator("#practice-text").text_content()
    return shown.replace("Scroll sideways for the rest →", "") == words


def standing(page, question):
    return page.locator("#practice-objectives .standing").nth(question.about.objective - 1)


def test_a_mistake_is_named_then_the_solution_the_lesson_and_new_numbers_follow(site, phone):
    question = decimal_question()
    variant = skip_to(phone, site, question)
    assert shows(phone, variant)
    for mistake in variant.mistakes:
        told = answer(phone, f"{mistake.value:.2f}".replace(".", ","))
        assert f"Likely mistake: {mistake.name}." in told
        assert phone.evaluate(WORDS, inline_html(mistake.message)) in told
        expect(phone.get_by_role("status")).to_be_in_viewport()
    assert "none of the usual mistakes" in answer(phone, "-5")
    assert "Right" in answer(phone, f"{variant.answer:.0%}")
    press(phone, "Worked solution")
    expect(phone.get_by_role("heading", name=f"Answer: {variant.key}")).to_be_focused()
    assert serious_findings(phone) == []
    with phone.context.expect_page() as opened:
        phone.get_by_role("link", name=question.about.section).click()
    expect(opened.value.locator(":target")).to_contain_text(question.about.section)
    press(phone, "Again, with new numbers")
    assert shows(phone, practice_variants(question)[1])
    expect(phone.get_by_role("status")).to_be_empty()


def test_a_shaky_objective_comes_first_after_a_reload_until_it_is_mended(site, phone):
    question = decimal_question()
    variants = practice_variants(question)
    skip_to(phone, site, question)
    assert "Not counted" in answer(phone, "about half")
    assert "Type an answer" in answer(phone, " ")
    expect(standing(phone, question)).to_have_text("Not tried")
    answer(phone, "-5")
    answer(phone, variants[0].key)  # a second try does not count
    for page, variant in [(f"{UNIT}.html", variants[1]), ("index.html", variants[2])]:
        visit(phone, site / "practice" / page)
        assert shows(phone, variant)
        expect(phone.locator("#practice-heading")).to_contain_text("Shaky objective")
        answer(phone, variant.key)
    visit(phone, site / "practice" / f"{UNIT}.html")
    expect(standing(phone, question)).to_have_text("Started")
    expect(phone.locator("#practice-heading")).not_to_contain_text("Shaky")


def test_stored_results_put_a_missed_question_then_its_objective_first(site, phone):
    """This is the stored format, which later releases must go on reading."""
    missed = of_unit()[-1]
    record = {"drawn": 31, "tries": "01", "at": 1798500000000}
    stored = json.dumps({"questions": {missed.about.id: record}, "leftOut": UNITS[1:]})
    phone.add_init_script(f"localStorage['{STORAGE}'] ??= {stored!r}")
    visit(phone, site / "practice" / "index.html")
    assert shows(phone, practice_variants(missed)[1])
    press(phone, "Skip")
    siblings = [q for q in of_unit() if q.about.objective == missed.about.objective]
    assert any(shows(phone, practice_variants(q)[0]) for q in siblings)
    assert phone.locator("#practice-units :checked").count() == 1
    phone.on("dialog", lambda dialog: dialog.accept())
    press(phone, "Forget my results")
    expect(phone.locator("#practice-tally")).to_contain_text("0 shaky")


@pytest.mark.parametrize(
    "damage",
    [
        f"localStorage['{STORAGE}'] ??= '{{cut off'",
        f"""localStorage['{STORAGE}'] ??= '{{"questions": 3, "leftOut": 4}}'""",
        "Storage.prototype.setItem = () => { throw new DOMException('full') }",
    ],
)
def test_practice_goes_on_with_damaged_or_full_storage(site, phone, damage):
    phone.add_init_script(damage)
    visit(phone, site / "practice" / "index.html")
    while phone.locator("#practice-reveal").is_hidden():  # a written question has no such button
        press(phone, "Skip")
    press(phone, "Worked solution")
    expect(phone.locator("#practice-tally")).to_contain_text("1 shaky")
    assert phone.locator("#practice-not-kept").is_visible() == ("full" in damage)


def test_a_choice_by_keyboard_alone_in_the_dark(site, phone):
    phone.emulate_media(color_scheme="dark")
    variant = skip_to(phone, site, first(lambda variant: variant.kind is Kind.CHOICE))
    phone.locator("#practice-heading").focus()
    for key in ("Tab", "Space"):
        phone.keyboard.press(key)
    for choice in variant.choices:
        phone.keyboard.press("Enter")
        expect(phone.get_by_role("status")).to_contain_text(choice.mistake or "Right")
        if choice.right:
            break
        phone.keyboard.press("ArrowDown")
        expect(phone.get_by_role("status")).to_be_empty()
    assert serious_findings(phone) == []
    expect(phone.get_by_role("button", name="Next question")).to_be_focused()
    phone.keyboard.press("Enter")
    expect(phone.locator("#practice-heading")).to_be_focused()


def test_a_student_marks_their_written_answer_and_the_round_ends(site, phone):
    question = first(lambda variant: variant.kind is Kind.WRITTEN)
    variant = skip_to(phone, site, question)
    phone.locator("textarea").fill("<b>Because</b>")
    press(phone, "Compare with a model answer")
    phone.get_by_role("checkbox").first.check()
    press(phone, "Record my marks")
    expect(phone.get_by_role("status")).to_contain_text(f"1 of {len(variant.rubric)}")
    expect(standing(phone, question)).to_have_text("Shaky")
    for _ in of_unit()[of_unit().index(question) :]:
        phone.locator("#practice-next").click()
    expect(phone.locator("#practice-score")).to_have_text(
        f"Right at the first try: 0 of 1. Skipped: {len(of_unit()) - 1}."
    )
    press(phone, "Start another round")
    assert shows(phone, practice_variants(question)[1])


def test_the_mixed_page_asks_only_of_ticked_units_and_remembers_them(site, phone):
    visit(phone, site / "practice" / "index.html")
    phone.get_by_text("Units to revise").click()
    assert serious_findings(phone) == []
    phone.evaluate("document.querySelectorAll('#practice-units input').forEach(box => box.click())")
    phone.reload()
    expect(phone.locator("#practice-heading")).to_have_text("No unit is ticked")
    phone.get_by_text("Units to revise").click()
    phone.locator("#practice-units input").first.check()
    assert phone.locator("#practice-lesson").get_attribute("href").startswith(f"../{UNIT}.html#")


ANSWER_A_ROUND = """async keys => {
    const part = name => document.getElementById(`practice-${name}`), faults = [];
    for (const [id, key] of keys) {
        const radio = part("answer").querySelector(`[value="${key}"]`);
        if (radio) radio.click();
        else part("answer").querySelector("input, textarea").value = key;
        part("check").click();
        if (key && part("verdict").className !== "right") faults.push(`${id} refuses its key`);
        if (key) part("reveal").click();
        await Promise.all([...part("text").querySelectorAll("img")].map(img => img.decode()));
        if (document.documentElement.scrollWidth > 390) faults.push(`${id} is too wide`);
        part("next").click();
    }
    return faults;
}"""


def test_every_question_fits_a_phone_takes_its_key_and_leads_to_its_lesson(site, phone):
    for unit in dict.fromkeys(question.about.unit for question in questions()):
        visit(phone, site / "practice" / f"{unit}.html")
        keys = [[q.about.id, practice_variants(q)[0].key] for q in of_unit(unit)]
        assert phone.evaluate(ANSWER_A_ROUND, keys) == []
        lesson = soup(site / f"{unit}.html")
        assert lesson.select(f'.ways a[href="practice/{unit}.html"]')
        loaded = "PRACTICE[0].questions.map(each => [each.anchor, each.variants.length])"
        for anchor, variants in phone.evaluate(loaded):
            assert lesson.find(id=anchor) and variants >= 30


def typed_answers():
    """The bank's own table, characters that the languages class differently, and random pieces."""
    yield from (typed for *_, answers in TYPED for typed in answers.split("|"))
    yield from ["2÷3", "٠.٦٧", "\ufeff0.67", "0.67\x85", "0.67\x1f", "1" * 61, "😀" * 40]
    rng, pieces = Random(0), [*"0123,./%-−+ ½²２", "67", "24", "000", "0.", "\u00a0"]
    for _ in range(1000):
        yield "".join(rng.choices(pieces, k=rng.randint(1, 4)))


def test_the_page_reads_a_typed_number_as_the_exam_does(browser):
    variants = list(dict.fromkeys(each for each, *_ in TYPED if each.kind is Kind.NUMBER))
    cases = list(product(range(len(variants)), typed_answers()))
    page = browser.new_page()
    page.add_script_tag(path=Path(practice.__file__).parent / "static" / "judge.js")
    # As text, since Playwright is slow to carry many small objects.
    verdicts = page.evaluate(
        """given => {
            const [variants, cases] = JSON.parse(given);
            return JSON.stringify(cases.map(([n, typed]) => judgeNumber(variants[n], typed)));
        }""",
        json.dumps([[practice.for_page(variant) for variant in variants], cases]),
    )
    for (place, typed), verdict in zip(cases, json.loads(verdicts), strict=True):
        assert verdict == asdict(judge(variants[place], typed)), typed
    assert {v["outcome"] for v in json.loads(verdicts)} == {"right", "wrong", "blank", "unreadable"}
