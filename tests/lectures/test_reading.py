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


def test_a_control_reached_by_keyboard_shows_its_picture(site, page):
    visit(page, site / f"{UNITS[0]}.html")
    result = page.locator(".result:has(.explorer-controls [type=checkbox])").first
    result.evaluate(
        "result => scrollTo({top: result.offsetTop - innerHeight, behavior: 'instant'})"
    )
    result.locator("input").first.focus()
    page.keyboard.press("Tab")
    expect(result.locator("img")).to_be_in_viewport(ratio=0.99)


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


@pytest.mark.parametrize(
    "query, unit, words",
    [
        ("precision@k", "12", "precision@k"),
        ("precision at k", "12", "precision@k"),
        ("macro-F1", "04", "macro F1"),
        ("kappa", "06", "Cohen's kappa"),
        ("κ", "06", "Cohen's kappa"),
        ("true positive rate", "02", "true positive rate"),
        ("sensitivity", "02", "recall"),
        ("confusion_matrix", "04", "confusion matrix"),
    ],
)
def test_search_leads_to_a_place_and_shows_an_excerpt(site, page, query, unit, words):
    visit(page, site / "search.html", f"?q={query}")
    first = page.locator("#search-results li").first
    assert first.locator("a").get_attribute("href").startswith(unit)
    assert words in first.inner_text() and len(first.locator("p").inner_text()) > 20


def test_search_leaves_formulas_whole_and_says_when_it_finds_nothing(site, page):
    visit(page, site / "search.html", "?q=<b>zzz</b>")
    expect(page.get_by_role("status")).to_have_text("No places found for “<b>zzz</b>”.")
    visit(page, site / "search.html", "?q=pass@k")
    assert serious_findings(page) == []
    page.locator("#search-results a").first.click()
    page.wait_for_url("**/12-*#term-pass-k")
    page.wait_for_timeout(200)  # Sphinx would highlight just after the page has loaded
    assert page.locator("math").count() and not page.locator("math span").count()


def test_on_a_phone_a_report_keeps_its_rows_and_the_contents_close(site, phone):
    visit(phone, site / "04-multi-class.html")
    report = phone.locator(".sideways pre.printed", has_text="macro avg").first
    assert report.evaluate("pre => getComputedStyle(pre).whiteSpace") == "pre"
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.locator(".toc-header-icon").tap()
    link = phone.locator(".toc-tree a:visible").nth(2)
    link.tap()
    expect(link).not_to_be_in_viewport()


def test_from_disk_a_link_to_run_a_lesson_says_what_to_do(site, page, tmp_path):
    lesson = tmp_path / "lesson.html"
    script = (site / "_static" / "site.js").as_uri()
    link = '<a href="lab/lab/index.html?path=01.ipynb">Run this lesson</a>'
    lesson.write_text(f'<p class="ways">{link}</p><script src="{script}"></script>')
    visit(page, lesson)
    page.get_by_role("link").click()
    expect(page.get_by_role("alert")).to_contain_text("python -m http.server")
    assert page.url == lesson.as_uri()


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
