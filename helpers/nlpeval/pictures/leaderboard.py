"""A shared task's ranking, and how much of it survives another convention or another sample."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nlpeval.canvas import Axes, Canvas, rounded
from nlpeval.explorer import Explorer, choice, tick
from nlpeval.pictures.outcomes import WIDTH
from nlpeval.scoring.report import Report

MEASURES = {
    "entity F1": lambda report: report.micro.f1,
    "precision": lambda report: report.micro.precision,
    "recall": lambda report: report.micro.recall,
    "macro F1": lambda report: report.macro.f1,
}
BIN = 0.004


def sentence_counts(gold: Sequence[list[str]], predicted: Sequence[list[str]]) -> NDArray[np.int_]:
    """A row of entity TP, FP and FN for each sentence of BIO tags, read leniently by NLTK."""
    from nltk.chunk import ChunkScore, conlltags2tree

    rows = []
    for sides in zip(gold, predicted, strict=True):
        scorer = ChunkScore()
        scorer.score(*(conlltags2tree([("", "", tag) for tag in tags]) for tags in sides))
        fp, fn = len(scorer.incorrect()), len(scorer.missed())
        rows.append((len(scorer.correct()) - fn, fp, fn))
    return np.array(rows)


def ranking_explorer(lenient: Mapping[str, Report], strict: Mapping[str, Report]) -> Explorer:
    """Rank the systems by another measure or convention, and see who moves."""
    official = sorted(lenient, key=lambda name: -lenient[name].micro.f1)

    def draw(measure: str, strictly: bool) -> Canvas:
        reports = strict if strictly else lenient
        scores = {name: MEASURES[measure](reports[name]) for name in official}
        ranked = sorted(official, key=lambda name: -scores[name])
        title = f"{measure}, {'strict' if strictly else 'lenient'}"
        alt = (
            f"Ranked by {title}: " + ", ".join(f"{n} {rounded(scores[n], 4)}" for n in ranked) + "."
        )
        canvas = Canvas(WIDTH, 44 + 38 * len(ranked), alt)
        canvas.text(180, 20, "moved", bold=True, size=14, anchor="middle")
        for place, heading in enumerate(["TP", "FP", "FN"]):
            canvas.text(250 + 50 * place, 20, heading, bold=True, size=14, anchor="end")
        canvas.text(376, 20, title, bold=True, size=14)
        for row, name in enumerate(ranked):
            y, report, rise = 56 + 38 * row, reports[name], official.index(name) - row
            canvas.rect(10, y - 17, 720, 34, "panel")
            canvas.text(20, y, f"{row + 1}. {name}")
            arrow, colour = ("▲", "blue") if rise > 0 else ("▼", "orange")
            moved = (f"{arrow} {abs(rise)}", colour) if rise else ("no", "muted")
            canvas.text(180, y, *moved, bold=bool(rise), anchor="middle")
            tp = report.correct
            for place, count in enumerate([tp, report.predicted - tp, report.micro.support - tp]):
                canvas.text(250 + 50 * place, y, count, anchor="end")
            canvas.rect(376, y - 6, 280, 12, "grey-soft", radius=6)
            canvas.rect(376, y - 6, 280 * scores[name], 12, "green", radius=6)
            canvas.text(720, y, rounded(scores[name], 4), bold=True, anchor="end")
        return canvas

    return Explorer(draw, measure=choice("Rank by", list(MEASURES)), strictly=tick("Strict"))


def lead_explorer(resampled: Mapping[str, NDArray[np.float64]]) -> Explorer:
    """The first system's lead over a rival, given each one's F1 on the same resamples."""
    first, *rivals = resampled

    def draw(rival: str) -> Canvas:
        leads = resampled[first] - resampled[rival]
        low, high = np.percentile(leads, [2.5, 97.5])
        verdict = "includes 0" if low <= 0 <= high else "leaves out 0"
        interval = f"95% interval {rounded(low, 3)} to {rounded(high, 3)}: it {verdict}."
        tally = f"{first} is ahead of {rival} in {(leads > 0).sum():,} of {len(leads):,} resamples."
        canvas = Canvas(WIDTH, 340, f"{tally} {interval}")
        canvas.text(70, 18, tally)
        canvas.text(70, 42, interval, bold=True)
        axes = Axes(
            canvas,
            (70, 66, 640, 222),
            f"lead of {first} in entity F1",
            "share of resamples",
            [-0.1, -0.05, 0, 0.05, 0.1, 0.15, 0.2, 0.25],
            [0, 0.05, 0.1, 0.15, 0.2],
        )
        for place, count in zip(*np.unique(leads // BIN, return_counts=True), strict=True):
            left, top = axes.at(place * BIN, count / len(leads))
            right, bottom = axes.at((place + 1) * BIN, 0)
            colour = "orange" if place < 0 else "blue"
            canvas.rect(left, top, right - left - 1, bottom - top, colour, radius=0)
        axes.plot([(0, 0), (0, 0.2)], "ink", dashed=True)
        canvas.text(*axes.at(-0.005, 0.185), "◀ the rival is ahead", size=14, anchor="end")
        axes.plot([(low, 0.155), (low, 0.165), (high, 0.165), (high, 0.155)], "ink")
        canvas.text(*axes.at(high + 0.004, 0.163), "95%", size=14)
        return canvas

    return Explorer(draw, rival=choice("Rival", rivals))
