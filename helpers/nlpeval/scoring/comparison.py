"""`compare`: rank several systems, and say which leads the test set can vouch for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlpeval.plots import with_alt_text
from nlpeval.scoring import display
from nlpeval.scoring.api import score
from nlpeval.scoring.column import InputError
from nlpeval.scoring.figures import leads_figure
from nlpeval.scoring.report import Report
from nlpeval.scoring.sources import Source
from nlpeval.text import counted, quoted

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

METRICS = ("accuracy", "micro-f1", "macro-f1")
RESAMPLES = 2000
FEWEST_RESAMPLES, MOST_RESAMPLES = 100, 100_000
FEWEST_UNITS_TO_TRUST = 30

Interval = tuple[float, float]


@dataclass(frozen=True)
class Standing:
    system: str
    score: float
    interval: Interval


@dataclass(frozen=True)
class Lead:
    system: str  # the best one
    over: str
    lead: float
    interval: Interval
    clear: bool  # the interval leaves out 0


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    task: str
    n: int
    metric: str
    systems: list[Standing]  # the best first
    leads: list[Lead]
    reports: dict[str, Report]
    resampled: dict[str, NDArray[np.float64]]  # each system's score on each resample
    conventions: list[str]
    warnings: list[str]
    left_out: dict[str, str] = field(default_factory=dict)  # system -> why it has no score

    def table(self) -> pd.DataFrame:
        """A row for each system: its score, the best one's lead over it, and their intervals."""
        import pandas as pd

        rows = {each.system: [each.score, *each.interval] for each in self.systems}
        for each in self.leads:
            rows[each.over] += [each.lead, *each.interval]
        columns = [self.metric, "low", "high", "lead", "lead low", "lead high"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("system")

    def plot(self) -> Figure:
        """The best system's lead over each rival, with its interval."""
        leads = {display.shown(each.over): (each.lead, *each.interval) for each in self.leads}
        best = display.shown(self.systems[0].system)
        return leads_figure(leads, f"lead of {best} in {self.metric}, with 95% interval")

    def as_dict(self) -> dict[str, Any]:
        """What `nlpeval compare --json` prints."""
        return {
            "task": self.task,
            "n": self.n,
            "metric": self.metric,
            "systems": [asdict(each) | {"interval": list(each.interval)} for each in self.systems],
            "leads": [asdict(each) | {"interval": list(each.interval)} for each in self.leads],
            **({"left_out": self.left_out} if self.left_out else {}),
        }

    def as_text(self) -> str:
        """The table and the conventions, without the warnings."""
        return display.text(self._headline(), self._cells(), self.conventions)

    def __repr__(self) -> str:
        return display.with_warnings(self.warnings, self.as_text())

    def _repr_html_(self) -> str:
        alt = " ".join(
            f"Lead over {each.over}: {each.lead:.3f}, from {_range(each.interval)}."
            for each in self.leads
        )
        plot = with_alt_text(self.plot(), alt)._repr_html_()
        return display.html(self._headline(), self.warnings, self._cells(), plot, self.conventions)

    def _headline(self) -> str:
        clear = sum(each.clear for each in self.leads)
        return (
            f"{display.shown(self.systems[0].system)} is first by {self.metric}, and clearly "
            f"ahead of {clear} of {counted(len(self.leads), 'rival')}"
        )

    def _cells(self) -> display.Cells:
        leads = [["", "", ""]] + [
            [f"{each.lead:.4f}", _range(each.interval), "yes" if each.clear else "no"]
            for each in self.leads
        ]
        rows = [
            [display.shown(each.system), f"{each.score:.4f}", _range(each.interval), *lead]
            for each, lead in zip(self.systems, leads, strict=True)
        ]
        headings = ["system", self.metric, "95% interval", "behind by", "95% interval", "clear"]
        return display.Cells(headings, rows)


def compare(
    gold: Source,
    *predicted: Source | Mapping[str, Source],
    metric: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    pred_column: str | int | Sequence[str | int] | None = None,
    skip_unusable: bool = False,
    **options: Any,
) -> Comparison:
    """Rank systems on one test set, with paired-bootstrap intervals for the best one's leads.

    predicted: two or more paths or lists, or one dict or DataFrame of them by name. Leave them
        out when `gold` is a file that has a column for each system.
    metric: "accuracy", "micro-f1" or "macro-f1". By default it is accuracy for labels, and
        otherwise micro F1.
    pred_column: the column to read in each file, or a list with each system's column.
    skip_unusable: leave out a system that cannot be scored, and name it, if two others can be.
    options: any other argument of `score`.
    """
    import numpy as np

    from nlpeval.scoring.bootstrap import resampled_f1

    if metric not in (None, *METRICS):
        raise InputError(f"The metric is one of {quoted(METRICS)}, not {metric!r}.")
    if not FEWEST_RESAMPLES <= resamples <= MOST_RESAMPLES or seed < 0:
        raise InputError(
            f"Give from {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,} resamples, and no negative seed."
        )
    gold = list(gold) if isinstance(gold, Iterator) else gold
    reports, left_out = {}, {}
    for name, (source, column) in _systems(predicted, pred_column).items():
        try:
            reports[name] = score(gold, source, pred_column=column, **options)
        except InputError as error:
            left_out[name] = error
    if left_out and (len(reports) < 2 or not skip_unusable):
        name, cause = next(iter(left_out.items()))
        refusal = InputError(f"System {quoted([name])}: {cause}")
        refusal.in_notebook = cause.in_notebook and f"System {quoted([name])}: {cause.in_notebook}"
        raise refusal
    first = _scored_alike(reports)
    if metric == "accuracy" and first.task != "labels":
        raise InputError(f"Accuracy is for labels. For {first.task}, use micro-f1 or macro-f1.")

    macro = metric == "macro-f1"
    scores = {name: (each.macro if macro else each.micro).f1 for name, each in reports.items()}
    ranked = sorted(scores, key=lambda name: -scores[name])
    decisions = [reports[name].kept_decisions() for name in ranked]
    sentence_starts = max((each.sentence_starts for each in decisions), key=len)
    unit, starts = ("sentence", sentence_starts) if sentence_starts else ("item", range(first.n))
    if len(starts) < 2:
        raise InputError(
            f"There is only one {unit}, so there is nothing to resample. Tags need an empty line "
            "after each sentence, or a list for each."
        )
    drawn = dict(zip(ranked, resampled_f1(decisions, starts, macro, resamples, seed), strict=True))

    def interval(values: NDArray[np.float64]) -> Interval:
        low, high = np.percentile(values, [2.5, 97.5])
        return float(low), float(high)

    best, leads = ranked[0], []
    for rival in ranked[1:]:
        low, high = interval(drawn[best] - drawn[rival])
        leads.append(Lead(best, rival, scores[best] - scores[rival], (low, high), low > 0))
    warnings = [f"{name}: {warning}" for name in reports for warning in reports[name].warnings]
    warnings += [
        f"{name} makes no mistake. Is it the gold?" for name in ranked if scores[name] == 1
    ]
    if len(starts) < FEWEST_UNITS_TO_TRUST:
        warnings.append(f"With only {counted(len(starts), unit)}, the intervals are too narrow.")
    usual_name = {"labels": "accuracy", "spans": "entity F1", "multilabel": "micro F1"}[first.task]
    return Comparison(
        task=first.task,
        n=first.n,
        metric=metric.replace("-f1", " F1") if metric else usual_name,
        systems=[Standing(name, scores[name], interval(drawn[name])) for name in ranked],
        leads=leads,
        reports={name: reports[name] for name in ranked},
        resampled=drawn,
        conventions=[
            f"Paired bootstrap: {resamples:,} resamples of the {counted(len(starts), unit)}, "
            f"the same for every system, with seed {seed}.",
            "A lead is clear if its interval leaves out 0. With many rivals, one may look clear "
            "by chance.",
            *first.conventions[1:],  # less where its labels were found
            *[f"Not ranked, for want of a score: {quoted(left_out, 100)}."] * bool(left_out),
        ],
        warnings=warnings,
        left_out={name: str(error) for name, error in left_out.items()},
    )


def _systems(
    predicted: Sequence[Any], pred_column: str | int | Sequence[str | int] | None
) -> dict[str, tuple[Source | None, str | int | None]]:
    """Each system's name, with its source and its column there."""
    columns: list[str | int | None] = [None]
    if pred_column is not None:
        columns = [pred_column] if isinstance(pred_column, str | int) else [*pred_column]
    sources: list[Any] = list(predicted)
    labels: list[str] = []
    if len(sources) == 1 and (isinstance(sources[0], Mapping) or hasattr(sources[0], "columns")):
        labels = [str(name) for name, _ in sources[0].items()]
        sources = [source for _, source in sources[0].items()]
    elif len(sources) == 1 and isinstance(sources[0], list) and all(map(_is_a_system, sources[0])):
        sources = sources[0]
    if len(sources) < 2 <= len(columns):
        sources, labels = (sources or [None]) * len(columns), list(map(str, columns))
    if len(sources) < 2:
        raise InputError(
            "Give two or more systems to compare: a file for each, or --pred-column once for "
            "each column."
        )
    if len(columns) == 1:
        columns *= len(sources)
    if len(columns) != len(sources):
        raise InputError("Give --pred-column once for all the systems, or once for each.")
    labels = labels or _names(sources, columns)
    if len(set(labels)) < len(labels):
        raise InputError(f"A system is given twice among {quoted(labels)}.")
    return dict(zip(labels, zip(sources, columns, strict=True), strict=True))


def _is_a_system(value: object) -> bool:
    """Whether this is a system's file or labels, and not one label."""
    if isinstance(value, str):
        return os.path.isfile(value)
    return isinstance(value, os.PathLike | Iterable)


def _names(sources: Sequence[Any], columns: Sequence[str | int | None]) -> list[str]:
    """The shortest names that tell the systems apart."""
    choices = []
    for number, (source, column) in enumerate(zip(sources, columns, strict=True), 1):
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            choices.append([path.stem, path.name, path.parent.name, str(path), f"{path} {column}"])
        else:
            numbered = f"system {number}"
            choices.append([str(getattr(source, "name", None) or numbered), *[numbered] * 4])
    for spelt in zip(*choices, strict=True):
        if all(spelt) and len(set(spelt)) == len(spelt):
            return list(spelt)
    return [each[0] for each in choices]


def _scored_alike(reports: Mapping[str, Report]) -> Report:
    """The first report, once it is sure that all have the same task and the same gold items."""
    (first_name, first), *others = reports.items()
    lines = first.kept_decisions().source.lines
    for name, report in others:
        both = quoted([first_name, name])
        if report.task != first.task:
            raise InputError(
                f"The systems {both} were read as {first.task} and as {report.task}. "
                "Say which it is with --task."
            )
        if list(report.kept_decisions().source.lines) != list(lines):
            raise InputError(f"The systems {both} do not label the same items.")
    return first


def _range(interval: Interval) -> str:
    return "{:.3f} to {:.3f}".format(*interval)
