"""The site as a reader uses it: on a phone, with Back, through the search and the glossary."""

import pytest
from playwright.sync_api import expect

from sites import UNITS, brightness, serious_findings, visit

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("course-site")]

DEFINITION = "p:is(:target, :has(> :target))"
# What a phone cuts off with no sign, or draws too small to read.
UNREADABLE = """() => [...document.querySelectorAll("article :is(img, math, table, label)")]
    .filter(element => element.checkVisibility())
    .flatMap(element => {
        const box = element.getBoundingClientRect(), name = element.alt ?? element.textContent;
        if (box.width < 0.94 * Math.min(element.naturalWidth, 740)) return [`small: ${name}`];
        const sign = element.closest(".sideways")?.previousElementSibling.checkVisibility();
        const cut = box.right > innerWidth || element.scrollWidth > element.clientWidth + 2;
        return cut && !sign ? [`cut off: ${name}`] : [];
    })"""


@pytest.mark.sampled
@pytest.mark.parametrize("name", ["formulas", *UNITS])
def test_a_page_reads_on_a_phone(site, phone, name):
    visit(phone, site / f"{name}.html")
    phone.locator(".sideways-sign:visible").first.wait_for()
    phone.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert phone.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [390, 390]
    assert phone.evaluate(UNREADABLE) == []


def test_what_scrolls_sideways_is_in_a_keyboards_reach_and_has_a_sign_only_then(site, page):
    visit(page, site / "03-f1.html")
    expect(page.locator(".sideways-sign:visible")).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 844})
    page.locator(".sideways-sign:visible").first.wait_for()
    assert serious_findings(page) == []


def test_pictures_follow_the_sites_theme_and_stay_light_on_slides(site, page):
    page.emulate_media(color_scheme="dark")
    visit(page, site / f"{UNITS[0]}.html")
    picture = page.locator("article img").first
    assert brightness(picture) < 100
    page.evaluate("document.body.dataset.theme = 'light'")
    assert brightness(picture) > 150
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('img')))")
    assert brightness(page.locator(".present img")) > 150


def test_after_back_a_list_and_its_picture_agree(site, page):
    visit(page, site / "07-tasks-and-spans.html")
    result = page.locator(".result:has(option:text-matches('^strict'))").first
    menu = result.locator("select:has(option:text-matches('^strict'))")
    shown = {menu.input_value(): result.locator("img").get_attribute("alt")}
    menu.select_option(index=1)
    shown[menu.input_value()] = result.locator("img").get_attribute("alt")
    assert len(set(shown.values())) == 2
    page.get_by_role("link", name="Glossary").first.click()
    page.wait_for_url("**/glossary.html")
    page.go_back()
    page.wait_for_timeout(300)  # a browser restores fields just after the page has loaded
    assert result.locator("img").get_attribute("alt") == shown[menu.input_value()]


@pytest.mark.parametrize(
    "query, unit, definition",
    [
        ("NER", "07", "Named entity recognition"),
        ("harmonic mean", "03", "That is the harmonic mean"),
        ("false positive", "01", "false positive (FP)"),
        ("MRR", "12", "mean reciprocal rank"),
    ],
)
def test_search_puts_the_definition_first(site, page, query, unit, definition):
    visit(page, site / "search.html", f"?q={query}")
    first = page.locator("#search-results li a").first
    assert first.get_attribute("href").startswith(unit)
    first.click()
    expect(page.locator(DEFINITION)).to_contain_text(definition)


def test_a_glossary_term_leads_to_its_definition(site, page):
    visit(page, site / "glossary.html")
    page.get_by_role("link", name="named entity", exact=True).click()
    expect(page.locator(DEFINITION)).to_contain_text("A named entity is a phrase")
    expect(page.locator(DEFINITION)).to_be_in_viewport()


def test_the_word_slider_ends_where_the_sentence_does(site, page):
    visit(page, site / "09-generation.html")
    result = page.locator(".result:has(img[alt*='Perplexity so far'])")
    menu, slider = result.locator("select"), result.locator("[type=range]")
    sentences = menu.locator("option").all_inner_texts()
    assert len({len(sentence.split()) for sentence in sentences}) > 1
    for sentence in reversed(sentences):
        menu.select_option(sentence)
        slider.press("End")
        assert slider.get_attribute("aria-valuetext") == str(len(sentence.split()))
        assert f'gold word "{sentence.split()[-1]}"' in result.locator("img").get_attribute("alt")
