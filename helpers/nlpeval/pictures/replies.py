"""Free-text replies, and what each rule for reading them does to the score."""

import re
from collections import Counter
from collections.abc import Callable

from nlpeval.canvas import Canvas
from nlpeval.data import prompted
from nlpeval.explorer import Explorer, choice, tick
from nlpeval.pictures.outcomes import WIDTH, reading

TOPICS = {topic: topic for topic in ["politics", "sports", "tech", "movies", "finance", "health"]}
SYNONYMS = {"technology": "tech", "film": "movies"}
SHOWN = [2, 0, 4, 1]
FILLS = {"right": "blue", "wrong": "orange", "unparseable": "grey"}


def _named(reply: str, names: dict[str, str]) -> list[str]:
    words = re.findall("[a-z]+", reply.lower())
    return list(dict.fromkeys(names[word] for word in words if word in names))


# Each rule lists the topics that it finds. A reply gets a label only if there is just one.
RULES: dict[str, Callable[[str], list[str]]] = {
    "the whole reply is a topic": lambda reply: [topic for topic in TOPICS if topic == reply],
    "it names just one topic": lambda reply: _named(reply, TOPICS),
    "just one, allowing synonyms": lambda reply: _named(reply, TOPICS | SYNONYMS),
    "the first topic that it names": lambda reply: _named(reply, TOPICS)[:1],
}


def _marked(row: prompted.Reply, rule: str) -> tuple[str, str]:
    """The reply's label, and whether it is right, wrong or unparseable."""
    found = RULES[rule](row.reply)
    if len(found) != 1:
        return "none", "unparseable"
    return found[0], "right" if found[0] == row.gold else "wrong"


def _draw_tally(canvas: Canvas, y: float, model: str, marks: Counter[str], drop: bool) -> None:
    scored = marks.total() - marks["unparseable"] if drop else marks.total()
    accuracy = f"accuracy {reading(marks['right'], scored)}"
    tally = ", ".join(f"{marks[mark]} {mark}" for mark in FILLS)
    canvas.text(16, y, model, bold=True)
    canvas.text(130, y, tally)
    canvas.text(724, y, accuracy, bold=True, anchor="end")
    canvas.alt += f" {model}: {tally}; {accuracy}."
    left = 16.0
    for mark, colour in FILLS.items():
        width = 708 * marks[mark] / marks.total()
        if width:
            fill = "none" if drop and mark == "unparseable" else f"{colour}-soft"
            canvas.rect(left, y + 14, width, 22, fill, stroke=colour, dashed=mark != "right")
        if width > 9 * len(mark):
            canvas.text(left + width / 2, y + 25, mark, size=13, anchor="middle")
        left += width


def reply_explorer() -> Explorer:
    rows = prompted.replies()
    examples = {row.item: row for row in rows if row.model == "SmolLM2"}

    def draw(rule: str, drop: bool) -> Canvas:
        canvas = Canvas(WIDTH, 290, f"The rule: {rule}.")
        for x, heading in [(24, "four of SmolLM2's replies"), (492, "gold"), (562, "label")]:
            canvas.text(x, 16, heading, "muted", size=13)
        for place, item in enumerate(SHOWN):
            y, row = 44 + 30 * place, examples[item]
            label, mark = _marked(row, rule)
            canvas.rect(16, y - 14, 708, 28, f"{FILLS[mark]}-soft")
            for x, text in [(24, row.reply), (492, row.gold), (562, label)]:
                canvas.text(x, y, text)
            canvas.text(718, y, mark, size=14, bold=True, anchor="end")
        for place, model in enumerate(["SmolLM2", "flan-t5-base"]):
            marks = Counter(_marked(row, rule)[1] for row in rows if row.model == model)
            _draw_tally(canvas, 178 + 62 * place, model, marks, drop)
        return canvas

    return Explorer(draw, rule=choice("Rule", list(RULES)), drop=tick("Leave out the unparseable"))
