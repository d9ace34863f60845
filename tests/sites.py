"""The course's lessons, and ways to read the site that is built from them."""

import io
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from PIL import Image, ImageStat

from evalcourse.course.lessons import lesson_paths, read_lesson
from evalcourse.questions import bank

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
TOOLS = Path(__file__).parents[1] / ".tools"  # what `make tools` fetches
COMMITTED = {path.stem: read_lesson(path) for path in lesson_paths(NOTEBOOKS)}
UNITS = list(COMMITTED)

# Each slide's faults, with no option open and with each one open in turn.
MISFITS = """() => Reveal.getSlides().flatMap((slide, index) => {
    Reveal.slide(index);
    const content = slide.querySelector(".content"), faults = new Set();
    for (const option of [null, ...slide.querySelectorAll("details")]) {
        if (option) option.open = true;
        const room = content.getBoundingClientRect();
        if (room.bottom > innerHeight || room.right > innerWidth) faults.add("is off screen");
        for (const element of content.querySelectorAll("*")) {
            if (!element.checkVisibility()) continue;
            const box = element.getBoundingClientRect();
            if (!box.width && !box.height) continue;
            const over = Math.max(
                room.top - box.top, box.bottom - room.bottom,
                room.left + 20 - box.left, box.right - room.right + 20);
            // In Firefox the box of bold words stands a little outside their line.
            const allowed = element.matches("strong") ? 2 : 1;
            if (over > allowed) faults.add(`overflows by ${Math.round(over)} px`);
            const lost = element.matches("img") ? element.naturalHeight - box.height : 0;
            if (lost > 1) faults.add(`shrinks a picture by ${Math.round(lost)} px`);
            if (!element.closest("math") && parseFloat(getComputedStyle(element).fontSize) < 20)
                faults.add("has text under 20 px");
        }
    }
    return faults.size ? [`slide ${index + 1} ${[...faults][0]}`] : [];
})"""

MOVE_AND_RETURN = """() => Promise.all([
    ...document.querySelectorAll(".explorer-controls"),
].map(async row => {
    const control = row.querySelector("input, select");
    const picture = row.parentElement.querySelector("img[data-explorer]");
    const svg = async () => (await picture.decode(), (await fetch(picture.src)).text());
    const set = (property, value) => {
        control[property] = value;
        control.dispatchEvent(new Event("input", { bubbles: true }));
        return svg();
    };
    const property = { checkbox: "checked", range: "value" }[control.type] ?? "selectedIndex";
    const start = Number(control[property]), still = await svg();
    const moved = await set(property, start ? start - 1 : 1) !== still;
    return { moved, back: await set(property, start) === still, alt: picture.alt };
}))"""


def questions():
    return bank.load(NOTEBOOKS.parent, UNITS)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Its address on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def no_faults(context):
    """Any console error or request beyond the disk fails the test."""
    faults = []
    listeners = {
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "weberror": lambda error: faults.append(str(error.error)),
        "request": lambda sent: sent.url.startswith("file:") or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert not faults, faults


@contextmanager
def offline_page(browser, **options):
    with browser.new_context(offline=True, **options) as context, no_faults(context):
        yield context.new_page()


def visit(page, path, query=""):
    page.goto(path.as_uri() + query)
    page.wait_for_function("window.Reveal?.isReady() ?? true")
    page.evaluate("Promise.all([...document.fonts].map(font => font.load()))")


def serious_findings(page):
    # To preload, axe would fetch the style sheets, and file:// forbids that.
    options = {"preload": False, "resultTypes": ["violations"]}
    return [
        (finding["id"], [node["html"][:120] for node in finding["nodes"][:3]])
        for finding in Axe().run(page, options=options).response["violations"]
        if finding["impact"] in ("serious", "critical")
    ]


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def brightness(picture):
    """From 0 to 255, as it is on the screen."""
    return ImageStat.Stat(Image.open(io.BytesIO(picture.screenshot())).convert("L")).mean[0]
