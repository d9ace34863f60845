"""The class report's figures."""

from bs4 import BeautifulSoup

from courses import OTHER_UNIT, UNIT
from evalcourse.marks.scores import standings


def report(course, unit=UNIT):
    return BeautifulSoup((course.root / "reports" / f"{unit}.html").read_bytes(), "html.parser")


def text(element):
    return " ".join(element.get_text(" ").split())


def test_the_distribution_and_the_median(graded):
    scores = sorted(s.so_far for s in standings(graded.course, graded.blueprint) if s.entry)
    assert len(scores) == 6
    counts = [sum(low <= score < low + 2 for score in scores) for low in range(0, 20, 2)]
    soup = report(graded)
    assert str(counts) in soup.svg["aria-label"]
    assert text(soup.select_one(".figures")).startswith(f"{sum(scores[2:4]) / 2:g} of 20")
    assert text(soup.header).endswith(
        "5 graded · 1 missing · 1 unreadable · 1 awaiting manual grading"
    )


def test_pass_rates_leave_out_the_unreadable_and_the_unmarked(graded):
    rates = report(graded).select("svg")[1]["aria-label"]
    assert "1. Count by hand: 67% (4 of 6)" in rates
    assert "5. Accuracy: 33% (2 of 6)" in rates
    assert "8. In your own words: 0% (0 of 5)" in rates


def test_sections_to_reteach_come_commonest_first_with_their_mistakes(graded):
    soup, answer = report(graded), graded.wrong["accuracy"]
    counts = [int(text(heading.span).split()[0]) for heading in soup.select("h3")]
    assert counts == sorted(counts, reverse=True)
    heading = soup.find("a", string=answer.section).parent
    assert text(heading.span) == "4 students"
    rows = list(map(text, heading.find_next("table").select("tr")))
    assert rows[0].startswith("2 × 5. Accuracy") and answer.message.split("{got}")[-1] in rows[0]
    assert answer.source in heading.find_next("pre").get_text()
    assert "1 × 5. Accuracy Left blank." in rows


def test_who_needs_attention(graded):
    rows = [list(map(text, row.select("td"))) for row in report(graded).select("#attention tr")[1:]]
    assert {student: why for _, student, why in rows} == {
        "absent": "handed nothing in",
        "broken": "the file is cut short or is not a notebook",
        "blank": "earned 0 of 20",
        "rude": "earned 9 of 20",
        "wrong": f"earned {graded.total('wrong'):g} of 20",
    }


def test_a_unit_with_nothing_handed_in(scratch):
    assert scratch.run("report", OTHER_UNIT) == 0
    assert "Nothing has been handed in" in text(report(scratch, OTHER_UNIT))
