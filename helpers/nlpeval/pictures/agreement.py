"""How far raters agree: two made-up moderators, and the ten real raters of VADER's lexicon."""

import numpy as np

from nlpeval import data
from nlpeval.canvas import Canvas, rounded
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.confusion import draw_confusion
from nlpeval.pictures.outcomes import WIDTH, draw_meters

WORDS = ["shy", "proud", "great", "okay", "silly", "terrific"]
SCALES = {
    "nine labels, -4 to 4": [str(rating) for rating in range(-4, 5)],
    "three labels": ["negative"] * 4 + ["neutral"] + ["positive"] * 4,
}


def _draw_kappa(canvas: Canvas, y: float, name: str, observed: float, chance: float) -> None:
    """Kappa is the filled part of the stretch that chance leaves open."""
    kappa = f"{name} = ({rounded(observed, 3)} − {rounded(chance, 3)}) / (1 − {rounded(chance, 3)})"
    kappa += f" = {rounded((observed - chance) / (1 - chance))}"
    canvas.text(WIDTH / 2, y, kappa, size=18, anchor="middle", bold=True)
    canvas.alt += f" {kappa}."
    start, end = 24 + 692 * chance, 24 + 692 * observed
    canvas.rect(24, y + 20, start - 24, 26, "grey-soft", radius=0)
    canvas.text(32, y + 33, "by chance", size=14)
    canvas.rect(start, y + 20, max(0, end - start), 26, "green", radius=0)
    canvas.rect(start, y + 20, 716 - start, 26, stroke="ink", radius=0)
    canvas.polygon([(end, y + 46), (end - 6, y + 56), (end + 6, y + 56)], "ink")
    canvas.text(end, y + 66, "observed", size=13, anchor="middle")
    for x, value in [(24, 0), (716, 1)]:
        canvas.text(x, y + 58, value, "muted", size=13, anchor="middle")


def two_raters_explorer() -> Explorer:
    """The raters always differ on 10 posts in 100; only the mix of the rest changes."""

    def draw(both: int) -> Canvas:
        alt = f"Two raters agree that {both} posts are abusive and {90 - both} are fine."
        canvas = Canvas(WIDTH, 306, alt)
        table = [[both, 5], [5, 90 - both]]
        draw_confusion(
            canvas, 40, 8, ["abusive", "fine"], table, cell=72, axes=("rater A", "rater B")
        )
        share = (both + 5) / 100
        chance = share**2 + (1 - share) ** 2
        canvas.text(376, 62, f"Each rater calls {both + 5} posts abusive.")
        meters = [("observed agreement", 0.9, 1.0), ("chance agreement", chance, 1.0)]
        draw_meters(canvas, 376, 96, meters)
        _draw_kappa(canvas, 226, "kappa", 0.9, chance)
        return canvas

    return Explorer(draw, both=slider("Both say abusive", 45, 0, 45))


def ten_raters_explorer() -> Explorer:
    entries = data.vader_ratings()
    shown = dict(entries)
    ratings = np.array([ten for _, ten in entries])
    agreement = {}
    for scale, labels in SCALES.items():
        codes = np.array([labels.index(label) for label in labels])[ratings + 4]
        first, second = np.triu_indices(10, 1)
        shares = np.bincount(codes.ravel()) / codes.size
        agreement[scale] = np.mean(codes[:, first] == codes[:, second]), shares @ shares

    def draw(scale: str) -> Canvas:
        labels = SCALES[scale]
        canvas = Canvas(WIDTH, 340, f"Ten ratings each of six words, on a scale of {scale}.")
        for label in dict.fromkeys(labels):
            left, width = 100 + 58 * labels.index(label), 58 * labels.count(label)
            canvas.rect(left + 2, 28, width - 4, 204, "panel")
            canvas.text(left + width / 2, 16, label, size=14, anchor="middle", bold=True)
        canvas.text(724, 16, "pairs agree", "muted", size=13, anchor="end")
        for row, word in enumerate(WORDS):
            y = 45 + 34 * row
            canvas.text(90, y, word, anchor="end", bold=True)
            for rating in sorted(set(shown[word])):
                dots = shown[word].count(rating)
                for dot in range(dots):
                    x = 361 + 58 * rating + 10 * (dot % 5 - (min(dots, 5) - 1) / 2)
                    down = 10 * (dot // 5) - 5 if dots > 5 else 0  # two rows of up to five
                    canvas.circle(x, y + down, 4.2, "blue")
            given = [labels[rating + 4] for rating in shown[word]]
            pairs = sum(given[:place].count(label) for place, label in enumerate(given))
            canvas.text(724, y, f"{pairs} of 45", anchor="end")
            canvas.alt += f" {word}: {pairs} of 45 pairs agree."
        _draw_kappa(canvas, 260, f"All {len(entries):,} entries: kappa", *agreement[scale])
        return canvas

    return Explorer(draw, scale=choice("Count the ratings as", list(SCALES)))
