"""One test, asked in six ways."""

from collections import Counter, defaultdict
from functools import cache
from textwrap import wrap

from nlpeval.canvas import Canvas, rounded
from nlpeval.data import prompted
from nlpeval.data.files import read_toml
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.outcomes import WIDTH

MODELS = ["flan-t5-base", "flan-t5-small"]
Setting = tuple[str, str, str]


def runs_by_setting() -> dict[Setting, list[prompted.Choice]]:
    """The answers of each (model, wording, order)."""
    runs = defaultdict(list)
    for row in prompted.choices():
        runs[row.model, row.wording, row.order].append(row)
    return dict(runs)


@cache
def wilson_interval(accuracy: float, items: int) -> tuple[float, float]:
    """Wilson's 95% interval. The bootstrap's has no width when a few answers are all right."""
    from scipy.stats import binomtest

    return binomtest(round(accuracy * items), items).proportion_ci(method="wilson")


def _across(accuracy: float) -> float:
    return 130 + 580 * accuracy


def prompt_explorer() -> Explorer:
    prompts, runs = read_toml("prompts"), runs_by_setting()
    scores = {
        setting: sum(row.predicted == row.gold for row in rows) / len(rows)
        for setting, rows in runs.items()
    }

    def draw_model(canvas: Canvas, y: float, setting: Setting) -> None:
        model, score, rows = setting[0], scores[setting], runs[setting]
        canvas.text(16, y, model, bold=True)
        canvas.line([(_across(0), y), (_across(1), y)])
        for other in scores:
            if other[0] == model:
                canvas.circle(_across(scores[other]), y, 5, stroke="muted")
        low, high = wilson_interval(score, len(rows))
        canvas.line([(_across(low), y), (_across(high), y)], "blue", weight=4)
        canvas.circle(_across(score), y, 7, "blue")
        canvas.text(_across(score), y - 20, rounded(score), "blue", bold=True, anchor="middle")
        topic, count = Counter(row.predicted for row in rows).most_common(1)[0]
        habit = f"says {topic} most: {count} times in {len(rows)}"
        canvas.text(_across(0), y + 20, habit, "muted", size=13)
        canvas.alt += f" {model}: accuracy {rounded(score)}; {habit}."

    def draw(wording: str, order: str) -> Canvas:
        *others, last = prompts["orders"][order]
        prompt = prompts["wordings"][wording].format(
            text="[the news item]", options=f"{', '.join(others)} or {last}"
        )
        canvas = Canvas(WIDTH, 290, f"The {wording} wording, with the topics listed {order}.")
        canvas.rect(16, 8, 708, 76, "panel")
        parts = prompt.split("\n\n")
        for place, line in enumerate(line for part in parts for line in wrap(part, 80)):
            canvas.text(26, 24 + 22 * place, line, size=14, mono=True)
        for place, model in enumerate(MODELS):
            draw_model(canvas, 126 + 70 * place, (model, wording, order))
        for tick in [0, 0.25, 0.5, 0.75, 1]:
            canvas.text(_across(tick), 246, f"{tick:g}", "muted", size=13, anchor="middle")
        key = "accuracy (dot: this prompt, with its 95% interval; rings: the other five)"
        canvas.text(_across(0.5), 270, key, size=14, anchor="middle")
        return canvas

    return Explorer(
        draw,
        wording=choice("Wording", list(prompts["wordings"])),
        order=choice("Topics listed", list(prompts["orders"])),
    )
