"""A model as judge, scored as a classifier against VADER's human raters."""

from collections import Counter

from nlpeval.canvas import Canvas
from nlpeval.data import prompted
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.outcomes import (
    OUTCOME,
    WIDTH,
    describe,
    draw_labelled_table,
    draw_meters,
    meters_of,
)
from nlpeval.pictures.prompts import MODELS

PAIRS_SHOWN = [3, 18, 7]  # flan-t5-base gets these right twice, once and never
# Whether the people's word stands first.
PLACES = {"first": {True}, "second": {False}, "in both places": {True, False}}


def _outcome(row: prompted.Verdict) -> str:
    return OUTCOME[row.people == row.first, row.judge == row.first]


def judge_explorer() -> Explorer:
    verdicts = prompted.verdicts()

    def draw(place: str, model: str) -> Canvas:
        rows = [
            row
            for row in verdicts
            if row.model == model and (row.people == row.first) in PLACES[place]
        ]
        canvas = Canvas(WIDTH, 300)
        for column, pair in enumerate(PAIRS_SHOWN):
            for line, row in enumerate(row for row in rows if row.pair == pair):
                x, y, agrees = 16 + 238 * column, 8 + 54 * line, row.judge == row.people
                canvas.rect(x, y, 232, 50, "blue-soft" if agrees else "orange-soft")
                canvas.text(x + 10, y + 15, f"{row.first} or {row.second}?", bold=True)
                verdict = f"judge: {row.judge} ({'right' if agrees else 'wrong'})"
                canvas.text(x + 10, y + 35, verdict, size=14)
        counts, places = Counter(map(_outcome, rows)), ["first", "second"]
        draw_labelled_table(
            canvas, 16, 128, counts, ("people prefer the", places), ("the judge picks the", places)
        )
        meters = meters_of(counts, ["accuracy"])
        meters.append(("picks the first", counts["TP"] + counts["FP"], counts.total()))
        draw_meters(canvas, 384, 190, meters)
        canvas.alt = f"{model}, with the people's word shown {place}: {describe(counts, meters)}"
        return canvas

    return Explorer(
        draw, place=choice("Show the people's word", list(PLACES)), model=choice("Judge", MODELS)
    )
