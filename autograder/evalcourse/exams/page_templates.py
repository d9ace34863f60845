"""The templates of an exam's feedback and report, which extend those of a unit's pages."""

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from evalcourse.pages import render
from evalcourse.questions import markup

templates = render.templates.overlay(
    loader=ChoiceLoader([PackageLoader("evalcourse.exams"), PackageLoader("evalcourse.pages")])
)
templates.filters = templates.filters | {
    "blocks": lambda text: Markup(markup.html(text)),
    "inline": lambda text: Markup(markup.inline_html(text)),
    "percent": lambda share: "–" if share is None else f"{share:.0%}",
}
