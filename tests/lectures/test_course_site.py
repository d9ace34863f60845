"""The real course, run once, published, and read in Chromium from file://."""

import base64
import io
import json
import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from evalcourse.course.lessons import anchor
from evalcourse.lectures import frames, publish
from evalcourse.lectures.lesson import Lesson, is_explorer
from evalcourse.lectures.slides import cut
from nlpeval.notebook.cells import is_code, text_of
from sites import (
    COMMITTED,
    MISFITS,
    MOVE_AND_RETURN,
    UNITS,
    questions,
    serious_findings,
    soup,
    visit,
)

pytestmark = pytest.mark.xdist_group("course-site")

LESSONS = [Lesson(unit, COMMITTED[unit].cells) for unit in UNITS]
DECKS = {deck: lesson for lesson in LESSONS for deck in lesson.decks}


def numbers(cell):
    """Every number in a cell's outputs, the coordinates in its pictures included."""
    shown = [
        output.get("text") or {**output.get("data", {}), frames.FRAMES: None}
        for output in cell.get("outputs", [])
    ]
    text = re.sub(
        r"svg\+xml;base64,([\w+/=]+)",
        lambda found: base64.b64decode(found[1]).decode(),
        json.dumps(shown, sort_keys=True, ensure_ascii=False),
    )
    return re.findall(r"-?\d+(?:\.\d+)?", text)


@pytest.mark.parametrize("unit", UNITS)
def test_committed_outputs_have_the_numbers_of_a_fresh_run(fresh, unit):
    lessons, notices = fresh
    for notice in notices:
        if notice.startswith(unit):
            pytest.skip(notice)
    for saved, rerun in zip(COMMITTED[unit].cells, lessons[unit].cells, strict=True):
        assert numbers(saved) == numbers(rerun), f"Stale output; rerun the lesson:\n{saved.source}"


def test_a_bar_that_moved_in_a_picture_counts_as_a_changed_number():
    def picture(width):
        svg = base64.b64encode(f'<svg><rect width="{width}"/></svg>'.encode()).decode()
        return {
            "outputs": [{"data": {"text/html": f'<img src="data:image/svg+xml;base64,{svg}">'}}]
        }

    assert numbers(picture(41.5)) == ["41.5"]


def test_builds_from_two_runs_are_the_same_byte_for_byte(site, tmp_path):
    def files(folder):
        # Recordings are not committed; test_building.py holds them equal between runs.
        paths = set(folder.rglob("*")) - set(folder.glob("frames/*"))
        return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}

    publish(COMMITTED, tmp_path, None, questions())
    first, second = files(site), files(tmp_path)
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_every_link_leads_to_a_page_and_a_place_on_it(site):
    pages = {path: soup(path) for path in site.rglob("*.html")}
    practised = {question.about.unit for question in questions()}
    # Also the index, glossary, formulas, search and mixed practice.
    assert len(pages) == len(UNITS) + len(DECKS) + len(practised) + 5
    ids = {path: {tag["id"] for tag in html.select("[id]")} for path, html in pages.items()}
    for path, html in pages.items():
        for tag in html.select("[href], [src]"):
            link = urlsplit(tag.get("href", tag.get("src")))
            if link.scheme:
                assert link.scheme == "data" or tag.name == "a", (path.name, link)
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file(), (path.name, link)
            assert not link.fragment or unquote(link.fragment) in ids[target], (path.name, link)


@pytest.mark.parametrize("unit", UNITS)
def test_a_lesson_is_whole_on_the_site(site, unit):
    lesson, html = Lesson(unit, COMMITTED[unit].cells), soup(site / f"{unit}.html")
    prose = "\n".join(text_of(cell) for cell in lesson.cells if not is_code(cell))
    for heading in re.findall(r"^#+ (.+)$", prose, re.MULTILINE):
        assert html.find(id=anchor(heading)), heading
    explorers = [o for cell in lesson.cells for o in cell.get("outputs", []) if is_explorer(o)]
    assert len(html.select("img + .still")) == len(explorers) >= 2
    assert all(len(picture["alt"]) > 20 for picture in html.select("article img"))
    assert lesson.objectives and lesson.terms
    for deck in lesson.decks:
        for linking in (soup(site / "index.html"), html):
            assert linking.select(f'a[href="slides/{deck}.html"]')
    assert len(soup(site / "glossary.html").select(f'dt a[href^="{unit}.html#"]')) == len(
        lesson.terms
    )
    assert soup(site / "formulas.html").select(f'tbody:has(a[href="{unit}.html"]) td')


def test_no_glossary_term_leads_to_a_recap_or_the_top_of_a_page(site):
    pages = {f"{unit}.html": soup(site / f"{unit}.html") for unit in UNITS}
    for link in soup(site / "glossary.html").select("dt a"):
        name, _, place = link["href"].partition("#")
        heading = pages[name].find(id=place).find_parent("section").find(["h1", "h2", "h3"])
        assert heading.name != "h1" and not heading.text.startswith("Recap"), link.text


@pytest.mark.parametrize("name", ["11-error-analysis.html", "slides/11-error-analysis.html"])
def test_a_table_of_sentences_is_aligned_left_and_one_of_numbers_right(site, page, name):
    visit(page, site / name)
    for text, side in [("text", "left"), ("The wine was corked", "left"), ("0.805", "right")]:
        cell = page.locator(".dataframe :is(th, td)", has_text=text).first
        assert cell.evaluate("cell => getComputedStyle(cell).textAlign") == side


def test_no_latex_is_left_undrawn(site):
    for path in site.rglob("*.html"):
        html = soup(path)
        for tag in html.select("pre, script, style"):
            tag.decompose()
        assert re.findall(r"\\[a-z]{2,}|\$[A-Za-z\\]\S*", html.get_text(" ")) == [], path.name
        for pair in html.select("mfrac, msub, msup, mover, munder"):
            assert len(pair.find_all(recursive=False)) == 2, path.name


@pytest.mark.sampled
@pytest.mark.parametrize("name", ["index", "glossary", "formulas", "search", *UNITS])
def test_a_page_is_accessible_and_fits_the_window(site, page, name):
    visit(page, site / f"{name}.html")
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_the_dark_theme_is_accessible(site, page):
    page.emulate_media(color_scheme="dark")
    visit(page, site / f"{UNITS[0]}.html")
    assert serious_findings(page) == []


def sheets(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_the_formula_sheet_prints_on_one_page(site, page):
    visit(page, site / "formulas.html")
    assert [sheets(page.pdf(format=paper)) for paper in ("A4", "Letter")] == [1, 1]


def test_a_lesson_prints_on_several_sheets_with_nothing_over_them(site, page):
    visit(page, site / f"{UNITS[0]}.html")
    printed = PdfReader(io.BytesIO(page.pdf(page_ranges="1-3"))).pages
    assert len(printed) == 3
    assert all(sheet.extract_text() for sheet in printed)
    assert not any("Skip to content" in sheet.extract_text() for sheet in printed)


def test_a_deck_prints_a_whole_slide_to_a_page(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    slides = page.evaluate("Reveal.getTotalSlides()")
    assert sheets(page.pdf(prefer_css_page_size=True)) == slides
    assert page.locator(".content").count() == slides  # the printer's copies are gone


@pytest.mark.parametrize("unit", ["02-precision-recall", "05-scores-thresholds"])
def test_on_a_square_projector_the_pictures_fill_the_width(site, page, unit):
    visit(page, site / "slides" / f"{unit}.html")
    page.set_viewport_size({"width": 1024, "height": 768})
    page.wait_for_function("Reveal.getConfig().height === 960")
    assert page.evaluate(MISFITS) == []
    scales = """() => Reveal.getSlides().flatMap((slide, index) => {
        Reveal.slide(index);
        return [...slide.querySelectorAll("img[data-explorer]")].map(picture => {
            const box = picture.getBoundingClientRect();
            return Math.min(box.width / picture.naturalWidth, box.height / picture.naturalHeight);
        });
    })"""
    assert min(page.evaluate(scales)) > 1.2  # a 12 px label is then over 14 px


def test_a_slide_asks_the_room_to_change_only_code_that_it_shows():
    slides = [slide for deck, lesson in DECKS.items() for slide in cut(lesson, deck)]
    assert {'class="code"' in slide.html for slide in slides if "Try it." in slide.html} == {True}
    assert any("Try it." in slide.notes for slide in slides)


def test_search_finds_a_term(site, page):
    visit(page, site / "index.html")
    page.get_by_placeholder("Search").fill("contingency")
    page.keyboard.press("Enter")
    page.locator(f'#search-results a[href^="{UNITS[0]}.html"]').first.click()
    page.wait_for_url(f"**/{UNITS[0]}.html*")
    assert page.get_by_role("heading", name="The contingency table").is_visible()


def assert_explorers_move_and_come_back(page, fresh, unit):
    if any(notice.startswith(unit) for notice in fresh[1]):
        pytest.skip("a lesson that was not run has only stills; run `nlpeval download`")
    outcomes = page.evaluate(MOVE_AND_RETURN)
    assert len(outcomes) >= 2
    assert [outcome for outcome in outcomes if not (outcome["moved"] and outcome["back"])] == []


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_and_its_explorers_move(site, page, fresh, deck):
    visit(page, site / "slides" / f"{deck}.html")
    assert page.evaluate(MISFITS) == []
    assert_explorers_move_and_come_back(page, fresh, deck)


def test_a_pages_explorers_move(site, page, fresh):
    visit(page, site / f"{UNITS[0]}.html")
    assert_explorers_move_and_come_back(page, fresh, UNITS[0])


@pytest.mark.sampled
@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_is_accessible(site, page, deck):
    # axe ignores hidden slides, and this view shows them all.
    visit(page, site / "slides" / f"{deck}.html", "?print-pdf")
    page.locator(".pdf-page").first.wait_for()
    assert serious_findings(page) == []


def test_keys_move_a_control_and_a_remote_still_turns_the_page(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    slide = page.evaluate(
        "Reveal.getSlides().findIndex(slide => slide.querySelector('[type=range]'))"
    )
    page.evaluate("slide => Reveal.slide(slide)", slide)
    page.locator(".present [type=range]").focus()
    page.keyboard.press("End")
    assert "TP 2, FP 2, FN 1, TN 1" in page.locator(".present img").get_attribute("alt")
    assert page.evaluate("Reveal.getIndices().h") == slide
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == slide + 1


def test_z_enlarges_a_picture_and_a_click_restores_it(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    page.evaluate("Reveal.slide(Reveal.getSlides().findLastIndex(s => s.querySelector('select')))")
    picture = page.locator(".present img")
    height = picture.bounding_box()["height"]
    page.keyboard.press("z")
    assert picture.bounding_box()["height"] > height
    picture.click()
    assert picture.bounding_box()["height"] == height


def test_a_slide_that_is_too_full_is_noticed(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    page.evaluate("document.querySelector('details').append('and so on '.repeat(300))")
    assert "overflows" in page.evaluate(MISFITS)[0]


@pytest.mark.parametrize("deck", DECKS)
def test_notes_fill_45_minutes_and_ask_the_room(deck):
    slides = cut(DECKS[deck], deck)
    assert slides[0].start == 0
    assert all(slide.minutes and slide.notes for slide in slides)
    assert sum(slide.minutes for slide in slides) == 45
    assert sum("?" in slide.notes for slide in slides) >= len(slides) / 3


def test_the_speaker_view_follows_the_deck_offline(site, page):
    visit(page, site / "slides" / f"{UNITS[0]}.html")
    page.keyboard.press("ArrowRight")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    first, second = cut(Lesson(UNITS[0], COMMITTED[UNITS[0]].cells))[1:3]
    notes.get_by_text(f"from minute {first.start} to").wait_for()
    page.keyboard.press("ArrowRight")
    notes.get_by_text(f"from minute {second.start} to").wait_for()
    assert page.evaluate("Reveal.getIndices().h") == 2
    assert BeautifulSoup(second.notes, "html.parser").p.text in notes.inner_text()
