"""The scores, as numbers, tables and a plot."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from nlpeval.plots import with_alt_text
from nlpeval.scoring import display, figures
from nlpeval.scoring.decisions import NO_ENTITY, NO_ENTITY_SHOWN, Decisions
from nlpeval.text import counted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_PLOTTED_CLASSES = 20
_HEADINGS = ["", "precision", "recall", "F1", "support"]


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True, repr=False)
class Report:
    task: str
    n: int  # items, which for spans are tokens
    per_class: dict[str, Scores]
    micro: Scores
    macro: Scores
    weighted: Scores
    correct: int  # items or entities
    predicted: int
    confusions: dict[tuple[str, str], int]  # (gold, predicted) -> count
    conventions: list[str]
    warnings: list[str]
    decisions: Decisions | None = field(default=None, compare=False)
    columns_guessed: bool = False  # a file had several columns, and nothing named them
    set_aside: list[str] = field(default_factory=list)  # a table's titles, other tabs and so on

    @property
    def accuracy(self) -> float | None:
        return self.micro.recall if self.task == "labels" else None

    @property
    def exact_match(self) -> float | None:
        """For multi-label items, the share whose whole set is right."""
        if self.task != "multilabel":
            return None
        decisions = self.kept_decisions()
        return 1 - len({decisions.starts[n] for n in decisions.wrong()}) / self.n

    def kept_decisions(self) -> Decisions:
        if self.decisions is None:
            raise ValueError("This report was made from counts alone. Use `score` to make one.")
        return self.decisions

    def table(self) -> pd.DataFrame:
        """Precision, recall, F1 and support: a row for each class, then the three averages."""
        import pandas as pd

        averages = [(f"{name} avg", scores) for name, scores in self._averages().items()]
        labels, scores = zip(*self.per_class.items(), *averages, strict=True)
        return pd.DataFrame(map(asdict, scores), index=pd.Index(labels, name="class"))

    def mistakes(self) -> pd.DataFrame:
        """A row for each wrong item, entity or label, with its place and the gold's other cells."""
        return self.kept_decisions().mistakes()

    def plot(self) -> Figure:
        """The confusion matrix or, for multi-label items, each label's precision and recall."""
        labels = self._plotted_classes()
        if self.task == "multilabel":
            scores = {display.shown(label): self.per_class[label] for label in labels}
            return figures.precision_recall_figure(
                {label: (each.precision, each.recall) for label, each in scores.items()}
            )
        if self.task == "spans":
            labels.append(NO_ENTITY)
        matrix = [[self.confusions.get((row, column), 0) for column in labels] for row in labels]
        shown = [display.shown(label) or NO_ENTITY_SHOWN for label in labels]
        return figures.confusion_figure(shown, matrix)

    def as_dict(self) -> dict[str, Any]:
        """What `nlpeval score --json` prints."""
        return {
            "task": self.task,
            "n": self.n,
            "per_class": {label: asdict(scores) for label, scores in self.per_class.items()},
            **{name: asdict(scores) for name, scores in self._averages().items()},
            **({"accuracy": self.accuracy} if self.task == "labels" else {}),
        }

    def as_text(self) -> str:
        """The table and the conventions, without the warnings."""
        return display.text(self._headline(), self._cells(), self.conventions)

    def __repr__(self) -> str:
        return display.with_warnings(self.warnings, self.as_text())

    def _repr_html_(self) -> str:
        notes = []
        if len(self.per_class) > MAX_PLOTTED_CLASSES:
            notes.append(f"The {MAX_PLOTTED_CLASSES} commonest of {len(self.per_class):,} classes.")
        if self.task == "spans":
            notes.append("(none): the other side has no entity with this start and end.")
        picture = with_alt_text(self.plot(), self._alt_text())._repr_html_()
        plot = f"{picture}<br><small>{' '.join(notes)}</small>"
        return display.html(self._headline(), self.warnings, self._cells(), plot, self.conventions)

    def _plotted_classes(self) -> list[str]:
        commonest = sorted(self.per_class, key=lambda label: -self.per_class[label].support)
        return sorted(commonest[:MAX_PLOTTED_CLASSES], key=_natural)

    def _alt_text(self) -> str:
        if self.task == "multilabel":
            return "The precision and recall of each label, as in the table."
        alt = "Confusion matrix, with the gold in rows."
        wrong = [(count, *pair) for pair, count in self.confusions.items() if pair[0] != pair[1]]
        if wrong:
            count, *labels = max(wrong)
            gold, predicted = (display.shown(label) or NO_ENTITY_SHOWN for label in labels)
            alt += f" Commonest mistake: {gold} labelled as {predicted}, {counted(count, 'time')}."
        return alt

    def _cells(self) -> display.Cells:
        return display.Cells(_HEADINGS, _rows(self.per_class), _rows(self._averages()))

    def _averages(self) -> dict[str, Scores]:
        return {"micro": self.micro, "macro": self.macro, "weighted": self.weighted}

    def _headline(self) -> str:
        if self.task == "labels":
            return (
                f"Accuracy {self.accuracy:.4f}: {self.correct:,} of "
                f"{counted(self.n, 'item')} correct"
            )
        if self.task == "multilabel":
            return (
                f"Micro F1 {self.micro.f1:.4f} and exact set match {self.exact_match:.4f}, "
                f"on {counted(self.n, 'item')}"
            )
        return (
            f"Entity F1 {self.micro.f1:.4f}: {self.correct:,} correct, {self.predicted:,} "
            f"predicted and {self.micro.support:,} gold, in {counted(self.n, 'token')}"
        )


def summarise(
    task: str, n: int, pairs: Counter[tuple[str, str]], conventions: list[str], warnings: list[str]
) -> Report:
    """Give scikit-learn each distinct (gold, predicted) pair once, weighted by its count."""
    from sklearn.metrics import precision_recall_fscore_support

    classes = sorted({label for pair in pairs for label in pair} - {NO_ENTITY}, key=_natural)
    code = {label: i for i, label in enumerate([*classes, NO_ENTITY])}
    in_gold = sum(count for (gold, _), count in pairs.items() if gold != NO_ENTITY)

    def measure(average: str | None) -> Any:
        return precision_recall_fscore_support(
            [code[gold] for gold, _ in pairs],
            [code[predicted] for _, predicted in pairs],
            labels=list(range(len(classes))),
            sample_weight=list(pairs.values()),
            average=average,
            zero_division=0,
        )

    def averaged(average: str) -> Scores:
        precision, recall, f1 = map(float, measure(average)[:3] if in_gold else (0, 0, 0))
        return Scores(precision, recall, f1, in_gold)

    by_class = zip(classes, *measure(None), strict=True) if classes else ()
    return Report(
        task=task,
        n=n,
        per_class={
            label: Scores(float(precision), float(recall), float(f1), int(support))
            for label, precision, recall, f1, support in by_class
        },
        micro=averaged("micro"),
        macro=averaged("macro"),
        weighted=averaged("weighted"),
        correct=sum(pairs[label, label] for label in classes),
        predicted=sum(count for (_, label), count in pairs.items() if label != NO_ENTITY),
        confusions=dict(pairs),
        conventions=conventions,
        warnings=warnings,
    )


def _natural(label: str) -> tuple[str, str]:
    """Sort 2 before 10, and ignore case."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), label.casefold()), label


def _rows(scores: dict[str, Scores]) -> list[list[str]]:
    return [
        [
            display.shown(label),
            *(f"{share:.4f}" for share in (each.precision, each.recall, each.f1)),
            f"{each.support:,}",
        ]
        for label, each in scores.items()
    ]
