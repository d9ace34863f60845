"""Sphinx's configuration for the course site."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from evalcourse.course.lessons import anchor
from evalcourse.pages.markup import mathml, maths_in_html

project = html_title = "Evaluating NLP systems"
extensions = [
    "myst_parser",
    "evalcourse.lectures.terms",
    "evalcourse.lectures.search",
    "IPython.sphinxext.ipython_console_highlighting",
]
myst_enable_extensions = ["deflist", "dollarmath"]
myst_dmath_allow_space = myst_dmath_allow_labels = False
myst_heading_anchors = 4
myst_heading_slug_func = "evalcourse.course.lessons.anchor"
smartquotes = False  # a lesson reads here as it does in Jupyter

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static", "../practice/static"]
html_css_files = ["fonts.css", "maths.css", "explorers.css", "site.css"]
html_js_files = ["site.js"]
html_math_renderer = "mathml"
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
pygments_style, pygments_dark_style = "xcode", "a11y-dark"
html_theme_options = {
    f"{mode}_css_variables": {
        "font-stack": "'Source Sans Pro', sans-serif",
        "color-brand-primary": blue,
        "color-brand-content": blue,
        "color-brand-visited": blue,
        "color-foreground-muted": muted,
    }
    for mode, blue, muted in [("light", "#0b66b0", "#57606a"), ("dark", "#6cb6ff", "#aab3bf")]
}


def _write_maths(translator: HTML5Translator, node: nodes.Element) -> None:
    translator.body.append(mathml(node.astext(), display=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def _finish_page(app: Sphinx, page: nodes.document) -> None:
    taken: set[str] = set()
    for section in page.findall(nodes.section):
        # Feedback pages link to headings by `anchor`, which is not always docutils' choice.
        wanted = anchor(section[0].astext())
        if wanted and wanted not in taken and wanted not in section["ids"]:
            section["ids"].append(wanted)
        taken.update(section["ids"])
    for raw in page.findall(nodes.raw):
        if raw.astext().startswith("<details"):
            raw[:] = [nodes.Text(maths_in_html(raw.astext()))]


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("doctree-read", _finish_page)
