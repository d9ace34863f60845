"""The scores, and how they are shown in a terminal, a notebook and JSON."""

import re
from collections import Counter
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

from nlpeval.scoring.column import counted, for_notebook

NO_ENTITY = ""  # never a label: empty labels are refused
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

    @property
    def accuracy(self) -> float | None:
        return self.micro.recall if self.task == "labels" else None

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
        classes, averages = _cells(self.per_class), _cells(self._averages())
        width = max(len(row[0]) for row in classes + averages)
        table = [
            row[0].ljust(width) + "".join(cell.rjust(11) for cell in row[1:]) if row else ""
            for row in [_HEADINGS, *classes, [], *averages]
        ]
        return "\n".join([self._headline(), "", *table, "", *self.conventions])

    def __repr__(self) -> str:
        warnings = [f"Warning: {for_notebook(warning)}" for warning in self.warnings]
        return "\n".join([*warnings, self.as_text()])

    def _repr_html_(self) -> str:
        def rows(scores: dict[str, Scores], style: str) -> str:
            return "".join(
                f'<tr style="{style}"><th scope="row" style="font-weight:inherit">'
                f"{escape(label)}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
                for label, *cells in _cells(scores)
            )

        warnings = "".join(
            '<p style="border-left:4px solid #e69f00;padding-left:.6em">'
            f"<b>Warning:</b> {escape(for_notebook(warning))}</p>"
            for warning in self.warnings
        )
        headings = "".join(f'<th scope="col">{name or "class"}</th>' for name in _HEADINGS)
        conventions = "".join(f"<li>{escape(line)}</li>" for line in self.conventions)
        # The two ignore classes stop a label such as $x$ from being typeset as maths.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{self._headline()}</b></p>{warnings}'
            '<div style="display:flex;flex-wrap:wrap;gap:1em 2.5em;align-items:flex-start">'
            f'<table style="margin:0"><thead><tr>{headings}</tr></thead><tbody>'
            f"{rows(self.per_class, '')}{rows(self._averages(), 'font-weight:bold')}"
            f"</tbody></table>{self._plot()}</div>"
            f'<ul style="font-size:90%;margin-top:1em">{conventions}</ul></div>'
        )

    def _plot(self) -> str:
        from nlpeval.pictures.confusion import confusion_picture

        commonest = sorted(self.per_class, key=lambda label: -self.per_class[label].support)
        labels = sorted(commonest[:MAX_PLOTTED_CLASSES], key=_natural)
        notes = []
        if len(labels) < len(commonest):
            notes.append(f"The {len(labels)} commonest of {len(commonest):,} classes.")
        if self.task == "spans":
            labels.append(NO_ENTITY)
            notes.append("(none): the other side has no entity with this start and end.")
        matrix = [[self.confusions.get((row, column), 0) for column in labels] for row in labels]
        picture = confusion_picture([_shown(label) or "(none)" for label in labels], matrix)
        return f"<div>{picture._repr_html_()}<br><small>{' '.join(notes)}</small></div>"

    def _averages(self) -> dict[str, Scores]:
        return {"micro": self.micro, "macro": self.macro, "weighted": self.weighted}

    def _headline(self) -> str:
        if self.task == "labels":
            return (
                f"Accuracy {self.accuracy:.4f}: {self.correct:,} of "
                f"{counted(self.n, 'item')} correct"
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
        per_class={c: Scores(float(p), float(r), float(f), int(s)) for c, p, r, f, s in by_class},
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


def _cells(scores: dict[str, Scores]) -> list[list[str]]:
    return [
        [_shown(label), f"{s.precision:.4f}", f"{s.recall:.4f}", f"{s.f1:.4f}", f"{s.support:,}"]
        for label, s in scores.items()
    ]


def _shown(label: str) -> str:
    text = label if label.isprintable() else repr(label)
    return text if len(text) <= 60 else text[:57] + "..."
