"""What a quiz holds, and the HTML that every LMS shows for it."""

import re
from dataclasses import dataclass
from hashlib import sha256
from html import escape

from evalcourse.course.folder import number_of
from evalcourse.questions import markup
from evalcourse.questions.variant import About, Choice, Kind, Mistake, Variant

# An LMS drops style sheets and leaves tables bare, but it keeps an element's own style.
_CELL = "border: 1px solid #999; padding: 4px 12px"
_STYLES = {
    "table": "border-collapse: collapse; margin-bottom: 16px",
    "th": _CELL,
    "td": _CELL,
    "pre": "padding: 8px; border: 1px solid #999; overflow: auto",
}


@dataclass(frozen=True)
class Pool:
    """One question's variants. Each student gets one of them."""

    variants: list[Variant]

    @property
    def about(self) -> About:
        return self.variants[0].about

    @property
    def kind(self) -> Kind:
        return self.variants[0].kind


@dataclass(frozen=True)
class Quiz:
    pools: list[Pool]

    @property
    def points(self) -> int:
        return sum(pool.about.points for pool in self.pools)

    @property
    def minutes(self) -> float:
        return sum(pool.about.minutes for pool in self.pools)

    @property
    def code(self) -> str:
        """Differs between draws, so that a second import neither replaces nor joins the first."""
        prints = " ".join(each.fingerprint for pool in self.pools for each in pool.variants)
        return sha256(prints.encode()).hexdigest()[:8]

    @property
    def title(self) -> str:
        units = list(dict.fromkeys(number_of(pool.about.unit) for pool in self.pools))
        return f"Quiz on unit{'s' if units[1:] else ''} {', '.join(units)} ({self.code})"


def html(markdown: str) -> str:
    def styled(tag: re.Match[str]) -> str:
        return f'<{tag[1]} style="{_STYLES[tag[1]]}; {tag[2] or ""}">'

    return re.sub(rf'<({"|".join(_STYLES)})(?: style="(.*?)")?>', styled, markup.html(markdown))


def picture_name(variant: Variant) -> str:
    return f"{variant.fingerprint}.svg"


def question_html(variant: Variant, pictures: str) -> str:
    """`pictures` is the folder in which the LMS will look for the picture."""
    text = html(variant.text)
    if variant.picture:
        source, alt = f"{pictures}/{picture_name(variant)}", escape(variant.picture.alt)
        text += f'<p><img src="{source}" alt="{alt}" style="max-width: 100%"></p>'
    how = variant.how_to_answer
    if variant.kind is Kind.NUMBER:
        # An LMS reads 2/3 as 2 and 67% as 67, and takes a comma for a thousands separator.
        how += (
            " Type it with a decimal point, not as a fraction or a percentage."
            if variant.places
            else " Type it in digits, with no separators."
        )
    return text if variant.kind is Kind.CHOICE else f"{text}<p><em>{how}</em></p>"


def solution_html(variant: Variant) -> str:
    heading = "A model answer" if variant.kind is Kind.WRITTEN else "Worked solution"
    section = escape(f"“{variant.about.section}” in lesson {number_of(variant.about.unit)}")
    return f"<p><strong>{heading}</strong></p>{html(variant.solution)}<p>See {section}.</p>"


def rubric_html(variant: Variant) -> str:
    items = (f"<li>[{each.points}] {markup.inline_html(each.text)}</li>" for each in variant.rubric)
    return f"<p><strong>Points</strong></p><ul>{''.join(items)}</ul>"


def _named(mistake: str, message: str) -> str:
    name = f"<strong>Likely mistake: {markup.inline_html(mistake)}.</strong> " if mistake else ""
    return name + markup.inline_html(message)


def mistake_html(mistake: Mistake) -> str:
    return _named(mistake.name, mistake.message)


def reason_html(choice: Choice) -> str:
    return _named(choice.mistake, choice.reason)


def decimal(value: float) -> str:
    """Without the exponent that Python gives a small number."""
    return f"{value + 0.0:.10f}".rstrip("0").rstrip(".")
