"""From scores to labels: argmax, a threshold through ten reviews, and tuning it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from nlpeval import data
from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.explorer import Explorer, slider, tick
from nlpeval.pictures.outcomes import FRACTIONS, OUTCOME, WIDTH, draw_badge, draw_scoreboard

CLASSES = ["praise", "complaint"]
# Picked to be short and spread along VADER's scale; they are no fair sample.
OPENINGS = (
    "Friendly staff",
    "The best part of the show",
    "Sturdy, light",
    "Every recipe",
    "The starters were",
    "The paint peeled",
    "No queues",
    "Our guide seemed",
    "Overpriced",
    "Rude staff",
)


def ten_reviews() -> tuple[list[str], list[bool], list[float]]:
    """The texts, whether each is praise, and VADER's scores, from the highest score down."""
    reviews = data.reviews()
    picked = [place for place, text in enumerate(reviews.texts) if text.startswith(OPENINGS)]
    picked.sort(key=lambda place: -reviews.vader[place])
    return (
        [reviews.texts[place] for place in picked],
        [reviews.gold[place] == "positive" for place in picked],
        [round(reviews.vader[place], 2) for place in picked],
    )


def topic_scores(topic: str, split: str) -> tuple[list[bool], list[float]]:
    """Whether each news item of the split has the topic, and the logistic model's score for it."""
    news = data.news()
    places = [place for place, name in enumerate(news.split) if name == split]
    return (
        [news.gold[place] == topic for place in places],
        [news.scores["logistic"][place][topic] for place in places],
    )


def outcomes_at(threshold: float, gold: Sequence[bool], scores: Sequence[float]) -> list[str]:
    # A slider's steps pick up floating-point dust, which would move an item that sits on the line.
    line = round(threshold, 6)
    return [OUTCOME[wanted, score >= line] for wanted, score in zip(gold, scores, strict=True)]


def label_scores_picture(scores: Mapping[str, float]) -> Canvas:
    highest = max(scores.values())
    listed = ", ".join(f"{label} {score:g}" for label, score in scores.items())
    canvas = Canvas(WIDTH, 16 + 32 * len(scores), f"A bar for each label's score: {listed}.")
    for row, (label, score) in enumerate(scores.items()):
        y, wins = 24 + 32 * row, score == highest
        length = max(2, 420 * score / highest)
        canvas.text(100, y, label, anchor="end", bold=wins)
        canvas.rect(112, y - 11, length, 22, "blue" if wins else "line", radius=2)
        caption = f"{score:g}   ← the argmax" if wins else f"{score:g}"
        canvas.text(120 + length, y, caption, bold=wins)
    return canvas


def _draw_ranking(
    canvas: Canvas, texts: Sequence[str], gold: Sequence[bool], scores: Sequence[float]
) -> None:
    for x, heading in [(24, "score"), (80, "review"), (572, "gold")]:
        canvas.text(x, 11, heading, "muted", size=13)
    for row, (text, praise, score) in enumerate(zip(texts, gold, scores, strict=True)):
        y = 33 + 21 * row
        canvas.rect(16, y - 10.5, WIDTH - 32, 21, "paper" if row % 2 else "panel", radius=0)
        canvas.text(60, y, rounded(score), size=14, anchor="end", bold=True)
        canvas.text(80, y, text, size=14)
        canvas.text(572, y, CLASSES[not praise], size=14, bold=praise)


def ranking_picture() -> Canvas:
    texts, gold, scores = ten_reviews()
    listed = ", ".join(f"{rounded(s)} {CLASSES[not g]}" for g, s in zip(gold, scores, strict=True))
    canvas = Canvas(WIDTH, 240, f"Ten reviews in order of score: {listed}.")
    _draw_ranking(canvas, texts, gold, scores)
    return canvas


def threshold_explorer() -> Explorer:
    texts, gold, scores = ten_reviews()

    def draw(threshold: float) -> Canvas:
        outcomes = outcomes_at(threshold, gold, scores)
        counts = Counter(outcomes)
        canvas = Canvas(WIDTH, 400, f"Ten reviews, cut at a threshold of {rounded(threshold)}.")
        _draw_ranking(canvas, texts, gold, scores)
        for row, outcome in enumerate(outcomes):
            x = 662 if outcome in ("TP", "FP") else 702
            draw_badge(canvas, x, 33 + 21 * row, outcome)
        y = 22.5 + 21 * (counts["TP"] + counts["FP"])
        canvas.line([(8, y), (WIDTH - 8, y)], "ink", weight=3)
        draw_scoreboard(canvas, 236, counts, CLASSES, ["precision", "recall", "F1"])
        return canvas

    return Explorer(draw, threshold=slider("Threshold", 0.5, -1, 1, 0.05))


def tuning_explorer(topic: str) -> Explorer:
    """F1 against the threshold on dev; the test curve stays hidden until it is asked for."""
    steps = [step / 20 for step in range(21)]
    curves = {}
    for split in ["dev", "test"]:
        gold, scores = topic_scores(topic, split)
        parts = [FRACTIONS["F1"](Counter(outcomes_at(step, gold, scores))) for step in steps]
        curves[split] = [top / bottom for top, bottom in parts]

    def draw(threshold: float, reveal: bool) -> Canvas:
        canvas = Canvas(WIDTH, 300, f"F1 for {topic} at each threshold. At {rounded(threshold)}:")
        axes = Axes(canvas, (64, 16, 470, 234), "threshold", "F1", steps[::2])
        canvas.line([axes.at(threshold, 0), axes.at(threshold, 1)], "ink", weight=2)
        for row, (split, colour) in enumerate([("dev", "blue"), ("test", "orange")]):
            y, dashed = 70 + 90 * row, split == "test"
            canvas.line([(566, y), (600, y)], colour, weight=2.5, dashed=dashed)
            canvas.text(608, y, f"F1 on {split}", bold=True)
            if split == "test" and not reveal:
                canvas.text(608, y + 30, "sealed", "muted", size=20)
                continue
            f1 = curves[split][round(threshold * 20)]
            axes.plot(zip(steps, curves[split], strict=True), colour, dashed)
            axes.mark(threshold, f1, colour)
            canvas.text(608, y + 30, rounded(f1), colour, size=28, bold=True)
            canvas.alt += f" {rounded(f1)} on {split}."
        return canvas

    threshold = slider("Threshold", 0.5, 0, 1, 0.05)
    return Explorer(draw, threshold=threshold, reveal=tick("Open the test set"))
