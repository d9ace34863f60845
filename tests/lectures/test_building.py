"""Building and refreshing, on lessons of a few cells."""

import json
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from evalcourse.course.lessons import anchor, read_lesson, refresh, run_lesson
from evalcourse.errors import CourseError
from evalcourse.lectures import build, destination, frames
from evalcourse.lectures.lesson import Lesson
from evalcourse.lectures.slides import cut
from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, choice, slider, tick
from sites import soup

PICTURE = {"text/html": '<img src="data:," alt="Ten cats">'}


def prose(text, slide_type="-", **slideshow):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": slide_type, **slideshow}})


def code(source, printed, **metadata):
    return new_code_cell(source, outputs=[new_output("stream", text=printed)], metadata=metadata)


def save(folder, unit, *cells):
    folder.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), folder / f"{unit}.ipynb")
    return folder / f"{unit}.ipynb"


@pytest.mark.slow
def test_a_build_runs_what_it_can_and_says_what_it_could_not(tmp_path, monkeypatch):
    monkeypatch.setenv("NLPEVAL_DATA", str(tmp_path / "no-data"))
    notebooks, out = tmp_path / "notebooks", tmp_path / "new" / "site"
    headings = ["Cohen's κ", "2 ways to get $F_1$", "`score_files` and *you*"]
    first = save(
        notebooks,
        "01-sums",
        prose("# Sums & <more>\n\nSee [the field](10-field.ipynb) and [nothing](absent.md)."),
        *(prose(f"## {heading}") for heading in headings),
        prose("<details><summary>Half</summary>$\\frac12$</details>"),
        code("print(6 * 7, '<b>```</b>')", "stale"),
    )
    save(notebooks, "10-field", prose("# Field"), code("1 / 0", "0.4186", tags=["needs-corpora"]))
    before = first.read_bytes()

    not_run, broken_link = build(notebooks, out)

    assert "10-field was not run, so its committed outputs are used" in not_run
    assert "nlpeval download wnut17" in not_run
    assert broken_link.startswith("01-sums:") and "absent" in broken_link
    assert "0.4186" in (out / "10-field.html").read_text(encoding="utf-8")
    for name in ("01-sums.html", "slides/01-sums.html"):
        html = BeautifulSoup((out / name).read_text(encoding="utf-8"), "html.parser")
        assert html.select_one(".printed").text == "42 <b>```</b>"
        assert html.select("details mfrac")
    page = BeautifulSoup((out / "01-sums.html").read_text(encoding="utf-8"), "html.parser")
    assert all(page.find(id=anchor(heading)) for heading in headings)
    assert page.select_one('article a[href="10-field.html"]').text == "the field"
    assert first.read_bytes() == before


@pytest.mark.slow
def test_a_lecturers_pictures_and_links_reach_the_site_and_the_slides(tmp_path):
    notebooks, out = tmp_path / "notebooks", tmp_path / "site"
    written = [
        "![File](pic.png)\n*A caption*",
        '![Spaced](<my pics/a (1).svg> "A title") ![Escaped](my%20pics/a%20(1).svg)',
        "<img alt=Sized width=9 src='./pic.png'>",
        "![Named][one]\n\n[one]: pic.png",
        "![Pasted](attachment:image.png) ![Lost](lost.png) `![Code](pic.png)`",
        '[a](02-b.ipynb) [b](./02-b.ipynb#Two-Words) <a href="02-b.ipynb">c</a>',
    ]
    cell = prose("\n\n".join(["# A", *written]))
    cell["attachments"] = {"image.png": {"image/png": "cGFz\ndGVk"}}
    save(notebooks, "01-a", cell)
    save(notebooks, "02-b", prose("# B\n## Two Words"))
    (notebooks / "my pics").mkdir()
    (notebooks / "my pics/a (1).svg").write_bytes(b"svg")
    (notebooks / "pic.png").write_bytes(b"png")

    notices = build(notebooks, out)

    assert notices == ["01-a: the picture lost.png is left out: No such file or directory."]
    png, svg = "data:image/png;base64,cG5n", "data:image/svg+xml;base64,c3Zn"
    for name, up in [("01-a.html", ""), ("slides/01-a.html", "../")]:
        html = soup(out / name).select_one("article, .slides .content")
        assert {picture["alt"]: picture["src"] for picture in html.select("img")} == {
            **dict.fromkeys(["File", "Sized", "Named"], png),
            **dict.fromkeys(["Spaced", "Escaped"], svg),
            "Pasted": "data:image/png;base64,cGFzdGVk",
            "Lost": "lost.png",
        }
        assert (html.em.text, html.code.text) == ("A caption", "![Code](pic.png)")
        links = [link["href"] for link in html.select("a[href*='02-b']")]
        assert links == [f"{up}02-b.html", f"{up}02-b.html#two-words", f"{up}02-b.html"]


def test_a_failing_lesson_is_named_and_nothing_is_saved(tmp_path):
    good = save(tmp_path, "01-good", code("print(1)", "stale"))
    save(tmp_path, "02-bad", prose("# Bad"), code("1 / 0", ""))
    before = good.read_bytes()
    with pytest.raises(CourseError, match="^02-bad.ipynb failed in cell 2: ZeroDivisionError: div"):
        refresh(tmp_path)
    assert good.read_bytes() == before


def test_refresh_saves_new_outputs(tmp_path):
    path = save(tmp_path, "01-sums", code("print(6 * 7)", "stale"))
    assert refresh(tmp_path) == ["01-sums has new outputs."]
    assert read_lesson(path).cells[0].outputs[0].text == "42\n"


@pytest.mark.parametrize("content", [b"", b"<<<<<<< HEAD", b"[]", b"{}", b"\xff\xfe"])
def test_a_damaged_lesson_is_named(tmp_path, content):
    (tmp_path / "01-torn.ipynb").write_bytes(content)
    with pytest.raises(CourseError, match="01-torn.ipynb cannot be read as a notebook"):
        refresh(tmp_path)


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(CourseError, match="There are no lessons"):
        build(tmp_path / "absent", tmp_path / "site")


def test_someone_elses_folder_or_a_file_is_refused(tmp_path):
    thesis = tmp_path / "thesis.tex"
    thesis.write_text("mine")
    with pytest.raises(CourseError, match="no earlier build made"):
        build(tmp_path, tmp_path)
    with pytest.raises(CourseError, match="cannot be used as a folder"):
        build(tmp_path, thesis)
    assert list(tmp_path.iterdir()) == [thesis] and thesis.read_text() == "mine"


def test_a_rebuild_drops_its_own_stale_pages_and_keeps_the_users_files(tmp_path):
    out = tmp_path / "site"
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.html").write_text(name)
    destination.replace(out, tmp_path / "old")
    (out / "timetable.pdf").write_text("mine")
    destination.replace(out, tmp_path / "new")
    assert {path.name for path in out.glob("[!.]*")} == {"new.html", "timetable.pdf"}


def test_slides_follow_the_cell_metadata():
    explorer = new_output("execute_result", PICTURE, metadata={"explorer": True})
    cells = [
        prose("# One", "slide", minutes=2, notes="Ask: is 1 <b> 2?"),
        prose("for readers", "skip"),
        code("shown()", "42"),
        prose("## Two", "slide", minutes=1.5),
        new_code_cell("hidden()", execution_count=2, outputs=[explorer]),
        prose("what to notice", "skip"),
    ]
    one, two = cut(Lesson("01", cells))
    assert [(slide.start, slide.minutes) for slide in (one, two)] == [(0, 2), (2, 1.5)]
    assert "shown" in one.html and "42" in one.html and "for readers" not in one.html + one.notes
    assert "1 &lt;b&gt; 2?" in one.notes
    assert two.html == '<h2>Two</h2>\n<img data-explorer="2.0" src="data:," alt="Ten cats">'
    assert "what to notice" in two.notes


def test_what_explains_a_result_goes_into_the_notes_until_the_subject_changes():
    skipped = {"slideshow": {"slide_type": "skip"}}
    cells = [
        prose("# One", "slide"),
        code("table()", "42"),
        prose("Try it.", "-"),
        prose("what to notice", "skip"),
        prose("## More for readers", "skip"),
        prose("its second paragraph", "skip"),
        prose("## Two", "slide"),
        code("table()", "42"),
        code("unseen()", "43", **skipped),
        prose("about the unseen result", "skip"),
    ]
    notes = [slide.notes.strip() for slide in cut(Lesson("01", cells))]
    assert notes == ["<p>what to notice</p>", ""]


def test_a_recording_has_every_position_in_order_and_is_the_same_each_time():
    def record():
        controls = {
            "level": slider("Level", 0.2, 0.1, 0.3, 0.1),
            "ticks": [tick("a"), tick("b", True)],
            "size": choice("Size", {"small": 1, "big": 9}, 9),
        }
        return frames.record(Explorer(lambda **values: Canvas(9, 9, str(values)), **controls))

    recording = json.loads(record())
    assert [control["start"] for control in recording["controls"]] == [1, 0, 1, 1]
    assert recording["controls"][0]["labels"] == ["0.10", "0.20", "0.30"]
    alts = [recording["pieces"][frame[0]] for frame in recording["frames"]]
    assert len(set(alts)) == 3 * 2 * 2 * 2
    assert alts[-2] == "{'level': 0.3, 'ticks': [True, True], 'size': 1}"
    assert record() == record()


def test_an_explorer_with_too_many_positions_stays_a_still():
    explorer = Explorer(lambda n: Canvas(9, 9), n=slider("n", 0, 0, 10**9))
    assert frames.record(explorer) is None


def test_a_position_that_cannot_be_drawn_fails_the_lesson(tmp_path):
    source = (
        "from nlpeval.explorer import Canvas, Explorer, slider\n"
        "Explorer(lambda n: Canvas(9 / n, 9), n=slider('n', 1, 0, 2))"
    )
    with pytest.raises(CourseError, match="failed in cell 1: ZeroDivisionError"):
        run_lesson(save(tmp_path, "01-zero", code(source, "")), extension=frames.__name__)


def test_minutes_in_quotes_are_explained():
    with pytest.raises(CourseError, match="01, cell 1: slideshow.minutes is '2'"):
        cut(Lesson("01", [prose("# One", "slide", minutes="2")]))


@pytest.mark.parametrize(
    "heading, expected",
    [
        ("Gold, prediction and target", "gold-prediction-and-target"),
        ("The library's version", "the-librarys-version"),
        ("Cohen’s κ?", "cohens-κ"),
    ],
)
def test_anchor(heading, expected):
    assert anchor(heading) == expected


def test_anchor_does_not_import_jupyter():
    check = "import sys, evalcourse.course.lessons; sys.exit('nbformat' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
