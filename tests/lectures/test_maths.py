import pytest
from bs4 import BeautifulSoup

from evalcourse.pages.markup import mathml, to_html


@pytest.mark.parametrize(
    "latex, selector, text",
    [
        (r"\binom{n}{k}", "mfrac[linethickness='0']", "nk"),
        (r"\log p", "mo[rspace]", "log"),
        (r"1{,}000", "mi[mathvariant=normal]", ","),
        (r"\text{a b} + \text{c}", "mi + mo", "+"),
        (r"\hat p", "mover[accent] mo", "ˆ"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "mtr + mtr", "c=d"),
    ],
)
def test_maths_is_written_as_chromium_needs_it(latex, selector, text):
    assert BeautifulSoup(mathml(latex), "html.parser").select_one(selector).text == text


def test_html_around_maths_is_kept_only_in_trusted_text():
    option = "<details><summary>$5 or $6</summary>$a &lt; b$</details>"
    trusted = BeautifulSoup(to_html(option, trusted=True), "html.parser")
    assert trusted.summary.text == "$5 or $6" and trusted.math.text == "a<b"
    assert "<details" not in to_html(option)


def test_text_inside_maths_cannot_become_html():
    html = to_html(r"$\text{<script>x()</script><mo onclick='x()'>a</mo>} \href{javascript:x}{y}$")
    tags = BeautifulSoup(html, "html.parser").find_all()
    assert [t for t in tags if t.name == "script" or {"onclick", "href"} & set(t.attrs)] == []
