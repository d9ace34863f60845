"""Systems that get several tries: sampled sentences, and ranked search results."""

import re
from textwrap import shorten

import numpy as np

from nlpeval import data
from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.data import prompted
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import WIDTH, draw_badge, draw_meters, readings

TEMPERATURES = {0.3: ("cautious", "blue"), 1.0: ("adventurous", "orange")}
TASKS_SHOWN = 10
RESULTS_SHOWN = 8


def _passes(task: prompted.Samples) -> list[bool]:
    return [set(task.words) <= set(re.findall("[a-z]+", each.lower())) for each in task.sentences]


def pass_explorer() -> Explorer:
    from scipy.stats import hypergeom

    rows, ks = prompted.samples(), np.arange(1, 11)
    tasks = {heat: [row for row in rows if row.temperature == heat] for heat in TEMPERATURES}
    # One row a task, and one column for each k.
    chances = {
        heat: np.array([hypergeom.sf(0, 10, sum(_passes(task)), ks) for task in tasks[heat]])
        for heat in TEMPERATURES
    }

    def draw(k: int, temperature: float) -> Canvas:
        canvas = Canvas(WIDTH, 310, f"Mean pass@{k} over {len(tasks[temperature])} tasks:")
        name, colour = TEMPERATURES[temperature]
        canvas.text(16, 18, "the first ten tasks", "muted", size=13)
        canvas.text(252, 18, f"{name} (● passes)", size=14, bold=True, anchor="middle")
        canvas.text(402, 18, f"pass@{k}", size=14, bold=True, anchor="end")
        for row, task in enumerate(tasks[temperature][:TASKS_SHOWN]):
            y = 46 + 26 * row
            canvas.text(16, y, ", ".join(task.words), size=14)
            for place, passed in enumerate(_passes(task)):
                canvas.circle(180 + 16 * place, y, 5.5, colour if passed else "none", stroke=colour)
            canvas.text(402, y, rounded(chances[temperature][row, k - 1]), size=14, anchor="end")
        axes = Axes(canvas, (484, 14, 236, 250), "k", "mean pass@k", x_ticks=range(1, 11))
        for row, (heat, (name, colour)) in enumerate(TEMPERATURES.items()):
            means, dashed = chances[heat].mean(axis=0), row == 1
            # The curves stop at the slider, or they would answer the lesson's question.
            axes.plot(zip(ks[:k], means[:k], strict=True), colour, dashed=dashed)
            axes.mark(k, means[k - 1], colour)
            y, score = 214 + 26 * row, f"{name} {rounded(means[k - 1])}"
            canvas.line([(540, y), (568, y)], colour, weight=2.5, dashed=dashed)
            canvas.text(576, y, score, bold=True)
            canvas.alt += f" {score}."
        return canvas

    styles = {f"{name} ({heat})": heat for heat, (name, _) in TEMPERATURES.items()}
    return Explorer(draw, k=slider("k", 1, 1, 10), temperature=choice("Show samples", styles))


def retrieval_explorer() -> Explorer:
    texts = data.news().texts
    searches = {row.query: row for row in prompted.searches() if row.system == "MiniLM"}

    def draw(k: int, query: str) -> Canvas:
        search = searches[query]
        canvas = Canvas(WIDTH, 310)
        for rank, item in enumerate(search.ranking[:RESULTS_SHOWN], 1):
            y, relevant = 28 * rank - 8, item in search.relevant
            if rank <= k:
                canvas.rect(10, y - 13, 720, 26, "blue-soft" if relevant else "orange-soft")
                draw_badge(canvas, 708, y, "TP" if relevant else "FP")
            else:
                draw_badge(canvas, 708, y, "FN" if relevant else "TN")
            canvas.text(18, y, rank, bold=True)
            canvas.text(38, y, shorten(texts[item], 98, placeholder=" …"), size=14)
        canvas.line([(4, 28 * k + 6), (736, 28 * k + 6)], "ink", weight=2)
        found = len(search.relevant & set(search.ranking[:k]))
        unseen = len(search.relevant - set(search.ranking[:RESULTS_SHOWN]))
        rest = f"Relevant items further down: {unseen} of {len(search.relevant)}."
        canvas.text(38, 245, rest, "muted", size=14)
        meters = [(f"precision@{k}", found, k), (f"recall@{k}", found, len(search.relevant))]
        for place, meter in enumerate(meters):
            draw_meters(canvas, 16 + 368 * place, 266, [meter])
        canvas.alt = f'The top {k} results for "{query}": {readings(meters)}.'
        return canvas

    return Explorer(draw, k=slider("k", 3, 1, RESULTS_SHOWN), query=choice("Query", list(searches)))
