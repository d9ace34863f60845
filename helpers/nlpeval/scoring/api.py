"""`score`: read, pair, decide and summarise."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nlpeval.scoring import doubts, label_sets
from nlpeval.scoring.alignment import unpack_sentences, with_sentences
from nlpeval.scoring.column import Column, InputError, quoted
from nlpeval.scoring.decisions import NO_ENTITY
from nlpeval.scoring.pairing import pair_rows
from nlpeval.scoring.report import Report, summarise
from nlpeval.scoring.sources import Source, load_wanted, wanted_columns
from nlpeval.scoring.tasks import MAX_CLASSES as MAX_CLASSES
from nlpeval.scoring.tasks import decide

TASKS = ("labels", "spans", "multilabel")
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_PADDING = "-100"  # the label that PyTorch's losses skip
_SEVERAL_FIELDS = re.compile(r"[ ,;|\t]")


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
    no_header: the first line is an item, whatever it looks like.

    Raises InputError, with the place and the cause, for input that cannot be scored.
    """
    if task not in (None, *TASKS):
        raise InputError(f"The task is one of {quoted(TASKS)}, not {task!r}.")
    if strict and task not in (None, "spans"):
        raise InputError(f"--strict applies to spans, so it cannot go with --task {task}.")
    if isinstance(pred_column, list | tuple):
        raise InputError("`score` takes one column of predictions. For several, use `compare`.")
    task = "spans" if strict else task
    gold = list(gold) if isinstance(gold, Iterator) else gold
    predicted = list(predicted) if isinstance(predicted, Iterator) else predicted

    wanted = wanted_columns(_text(gold_column), _text(pred_column), predicted, no_header=no_header)
    warnings: list[str] = []
    about_the_files: list[str] = []
    if task != "multilabel":
        truth, guess = load_wanted(gold, predicted, wanted)
        if not task and label_sets.cells_hold_sets(truth, guess, warnings):
            task = "multilabel"
    if task == "multilabel":  # here an empty cell is an answer, so its row must be read too
        wanted = [replace(column, may_be_empty=True) for column in wanted]
        truth, guess = load_wanted(gold, predicted, wanted)
    warnings = [*truth.warnings, *guess.warnings, *warnings]

    if predicted is not None:
        if task == "multilabel":
            truth, guess = label_sets.with_empty_lines([truth, guess])
        if not no_header:
            truth, guess = doubts.without_unknown_headers(truth, guess, about_the_files)
        guess = pair_rows(truth, guess, _text(id_column), warnings)
    doubts.check_columns(truth, guess, wanted, about_the_files)
    by_position = any(map(doubts.was_taken_by_position, (truth, guess), wanted))
    truth, guess = (_unpacked(column, task) for column in (truth, guess))
    if task != "multilabel":
        truth = with_sentences(truth, guess, about_the_files)

    decisions = decide(truth, guess, task, strict, exact_labels, warnings)
    pairs = decisions.pairs()
    warnings += about_the_files + _odd_classes(pairs)
    origins = f"Gold: {truth.described()}. Predicted: {guess.described()}."
    conventions = [origins, *_rules(decisions.task, strict)]
    report = summarise(decisions.task, decisions.items, pairs, conventions, warnings)
    return replace(report, decisions=decisions, columns_guessed=by_position)


def _text(choice: str | int | None) -> str | None:
    return None if choice is None else str(choice)


def _unpacked(column: Column, task: str | None) -> Column:
    unpacked = unpack_sentences(column)
    # Sets have separators of their own; only rows of 0 and 1 are unpacked as sentences are.
    return column if task == "multilabel" and not label_sets.are_indicators(unpacked) else unpacked


def _rules(task: str, strict: bool) -> list[str]:
    rules = []
    if task == "spans":
        rules += [
            "An entity is correct only if its type, start and end all match. O is not a class.",
            "Strict: an ill-formed entity, such as one that opens with I-, is dropped."
            if strict
            else "A stray I- tag opens an entity, as in conlleval.",
        ]
    if task == "multilabel":
        rules.append("Each item has a set of labels. A label is correct if it is in both sets.")
    return [
        *rules,
        "Macro F1 is the mean of the F1s of every class that is in the gold or the predictions.",
        "Weighted averages weigh by support, the gold count. A zero denominator gives 0.",
    ]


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
    if len(in_gold) > 0.8 * pairs.total() and any(map(_SEVERAL_FIELDS.search, in_gold)):
        warnings.append(
            "Nearly every gold label is different, and some hold several words. Each line or "
            "cell was read as one label. For generated text, use sacrebleu or jiwer."
        )
    return warnings
