"""`score`: read, pair, decide and summarise."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from nlpeval.scoring import headers, label_sets
from nlpeval.scoring.alignment import unpack_sentences, with_sentences
from nlpeval.scoring.column import Column, InputError
from nlpeval.scoring.decisions import NO_ENTITY
from nlpeval.scoring.pairing import pair_rows
from nlpeval.scoring.readings import Options, one_reading
from nlpeval.scoring.report import Report, summarise
from nlpeval.scoring.rivals import check_other_label_columns, refuse_counted_rows
from nlpeval.scoring.sources import Source, columns_in, opened
from nlpeval.scoring.tasks import TASKS, decide, one_task
from nlpeval.text import quoted

_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_PADDING = "-100"  # the label that PyTorch's losses skip
_RULES = {
    "spans": ["An entity is correct only if its type, start and end all match. O is not a class."],
    "multilabel": ["Each item has a set of labels. A label is correct if it is in both sets."],
}
_STRICT = "Strict: an ill-formed entity, such as one that opens with I-, is dropped."
_LENIENT = "A stray I- tag opens an entity, as in conlleval."
_AVERAGES = [
    "Macro F1 is the mean of the F1s of every class that is in the gold or the predictions.",
    "Weighted averages weigh by support, the gold count. A zero denominator gives 0.",
]


def score(
    gold: Source,
    predicted: Source | None = None,
    *,
    task: str | None = None,
    strict: bool = False,
    gold_column: str | int | None = None,
    pred_column: str | int | None = None,
    exact_labels: bool = False,
    id_column: str | int | None = None,
    no_header: bool = False,
    header: bool = False,
    sheet: str | None = None,
) -> Report:
    """Score predictions against gold labels. A notebook shows the result as a table and a plot.

    gold, predicted: each a path, or a list of labels, of sentences' tag lists or of label sets.
        Leave out `predicted` when one file holds both.
    task: "labels" scores each item, "spans" whole entities, and "multilabel" each item's set of
        labels. By default it is judged from the labels.
    strict: drop an ill-formed entity, such as one that opens with I-, and do not repair it.
    gold_column, pred_column: a header, or a number counting from 1.
    exact_labels: keep "pos" and "Pos", or "1" and "1.0", apart.
    id_column: the column that pairs the rows of two files, or "none" to pair them by position.
    no_header, header: the first line is an item, or a header, whatever it looks like.
    sheet: the tab of a workbook.

    Raises InputError, with the place and the cause, for input that cannot be scored or that
    has two plausible readings with different scores.
    """
    if task not in (None, *TASKS):
        raise InputError(f"The task is one of {quoted(TASKS)}, not {task!r}.")
    if strict and task not in (None, "spans"):
        raise InputError(f"--strict applies to spans, so it cannot go with --task {task}.")
    if isinstance(pred_column, list | tuple):
        raise InputError("`score` takes one column of predictions. For several, use `compare`.")
    if header and no_header:
        raise InputError("Give --header or --no-header, not both.")
    choices = {"gold_column": gold_column, "pred_column": pred_column, "id_column": id_column}
    options: Options = {name: None if each is None else str(each) for name, each in choices.items()}
    options |= {"task": "spans" if strict else task, "strict": strict, "exact_labels": exact_labels}
    options |= {"header": header, "no_header": no_header, "sheet": sheet}
    sources = opened(gold, predicted)
    return one_reading(lambda settled: _score(sources, options | settled))


def _score(sources: list[Any], options: Options) -> Report:
    task, own_file = options["task"], len(sources) == 2
    wanted = headers.wanted_columns(own_file, **options)
    truth, guess = columns_in(sources, wanted)
    if not task and one_task(label_sets.tasks_for_cells(truth, guess), truth):
        return _score(sources, options | {"task": "multilabel"})
    warnings, set_aside = truth.warnings + guess.warnings, truth.set_aside + guess.set_aside
    on_layout: list[str] = []

    if own_file and task == "multilabel":
        truth, guess = label_sets.with_empty_lines([truth, guess])
    if options["header"] or (own_file and not options["no_header"]):
        truth, guess = headers.without_headers([truth, guess], options["header"], on_layout)
    if own_file:
        guess = pair_rows(truth, guess, options["id_column"], warnings)
    elif not options["gold_column"]:
        refuse_counted_rows(truth)
    on_layout += check_other_label_columns(truth, guess, wanted)
    by_position = any(c.header is None and len(c.fields) >= 2 * own_file for c in (truth, guess))
    truth, guess = (_unpacked(column, task) for column in (truth, guess))
    if task != "multilabel":
        truth = with_sentences(truth, guess)

    decisions = decide(truth, guess, task, options["strict"], options["exact_labels"], warnings)
    pairs = decisions.pairs()
    warnings += on_layout + _odd_classes(pairs)
    origins = [f"Gold: {truth.described()}. Predicted: {guess.described()}.", *set_aside]
    if others := [name for each in (truth, guess) if each.header for name in each.fields]:
        origins.append(f"Other columns, not scored: {quoted(dict.fromkeys(others), 20)}.")
    repairs = [_STRICT if options["strict"] else _LENIENT] if decisions.task == "spans" else []
    conventions = [" ".join(origins), *_RULES.get(decisions.task, []), *repairs, *_AVERAGES]
    report = summarise(decisions.task, decisions.items, pairs, conventions, warnings)
    return replace(report, decisions=decisions, columns_guessed=by_position, set_aside=set_aside)


def _unpacked(column: Column, task: str | None) -> Column:
    unpacked = unpack_sentences(column)
    # Sets have separators of their own; only rows of 0 and 1 are unpacked as sentences are.
    return column if task == "multilabel" and not label_sets.are_indicators(unpacked) else unpacked


def _odd_classes(pairs: Counter[tuple[str, str]]) -> list[str]:
    warnings = []
    in_gold = {gold for gold, _ in pairs}
    if unknown := sorted({predicted for _, predicted in pairs} - in_gold - {NO_ENTITY}):
        warnings.append(
            f"Predicted but never in the gold: {quoted(unknown)}. Each is a class with F1 0."
        )
    if errors := sorted(filter(_SPREADSHEET_ERROR.fullmatch, in_gold)):
        warnings.append(f"Spreadsheet errors in the gold were scored as classes: {quoted(errors)}.")
    if _PADDING in in_gold:
        warnings.append(f"Scored {_PADDING} as a class. If it marks padding, remove those items.")
    return warnings
