"""The pages in Chromium: no script, no request, real maths, no barrier to a screen reader."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from courses import UNIT
from jupyterlab import chromium

pytestmark = pytest.mark.browser

PAGES = [f"feedback/{student}/{UNIT}/{UNIT}.html" for student in ("rude", "wrong", "broken")]
REPORT = f"reports/{UNIT}.html"
ACTIVE = "script, iframe, object, embed, link, [onerror], [href^=javascript], img:not([src^=data])"


@pytest.fixture(scope="module")
def page():
    with chromium(380, 800) as page:
        yield page


@pytest.mark.parametrize("name", [*PAGES, REPORT])
def test_a_page_is_inert_even_without_its_security_policy(graded, page, tmp_path, name):
    html, removed = re.subn("<meta http-equiv[^>]*>", "", (graded.root / name).read_text("utf-8"))
    assert removed == 1
    path = tmp_path / "page.html"
    path.write_text(html, "utf-8")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert (page.locator(ACTIVE).count(), page.locator("style").count()) == (0, 1)
    assert page.title().endswith("Positives and negatives")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == []


def test_markup_reads_as_typed_and_maths_is_drawn(graded, page):
    page.goto((graded.root / PAGES[0]).as_uri())
    places = ["header", "#task-2 pre", ".printed", "#task-5 .note", "#task-8 .note", ".comment"]
    for place in places:
        assert "<script>document.title=" in page.locator(place).first.inner_text()
    for place in places[-2:]:
        above, below = (row.bounding_box() for row in page.locator(f"{place} mfrac > *").all()[:2])
        assert above["y"] + above["height"] <= below["y"]
