"""`score`: read, align, pair and summarise."""

import re
from collections import Counter

from nlpeval.scoring.alignment import align, unpack_sentences
from nlpeval.scoring.column import TAG, Column, InputError, quoted
from nlpeval.scoring.entities import look_like_tags, pair_entities
from nlpeval.scoring.report import NO_ENTITY, Report, summarise
from nlpeval.scoring.sources import Source, load
from nlpeval.scoring.spellings import merge_spellings

MAX_CLASSES = 10_000
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*(e-\d+)?")


def score(
    gold: Source,
    predicted: Source | None = None,
    *,
    task: str | None = None,
    strict: bool = False,
    gold_column: str | int | None = None,
    pred_column: str | int | None = None,
    exact_labels: bool = False,
) -> Report:
    """Score predictions against gold labels. A notebook shows the result as a table and a plot.

    gold, predicted: each a path, a list of labels, or a list of sentences' tag lists. Leave
        out `predicted` when one file holds both.
    task: "labels" scores each item, "spans" whole entities. By default it is "spans" when
        every label is a tag such as O or B-PER.
    strict: drop an ill-formed entity, such as one that opens with I-, and do not repair it.
    gold_column, pred_column: a header, or a number counting from 1.
    exact_labels: keep "pos" and "Pos", or "1" and "1.0", apart.

    Raises InputError, with the place and the cause, for input that cannot be scored.
    """
    if task not in (None, "labels", "spans"):
        raise InputError(f"The task is 'labels' or 'spans', not {task!r}.")
    if strict and task == "labels":
        raise InputError("--strict applies to spans, so it cannot go with --task labels.")
    choices = [None if choice is None else str(choice) for choice in (gold_column, pred_column)]
    columns = [unpack_sentences(column) for column in load(gold, predicted, *choices)]
    warnings = [warning for column in columns for warning in column.warnings]
    labels = _distinct_labels(*columns)
    if task is None:
        task = "spans" if strict or look_like_tags(labels) else "labels"
        if task == "labels":
            warnings += _almost_tags(labels)
    truth = columns[0]
    guess = align(truth, columns[1], task == "spans", warnings)

    conventions = [f"Gold: {_origin(truth)}. Predicted: {_origin(guess)}."]
    if task == "spans":
        pairs = pair_entities(truth, guess, strict, exact_labels, warnings)
        conventions += [
            "An entity is correct only if its type, start and end all match. O is not a class.",
            "Strict: an ill-formed entity, such as one that opens with I-, is dropped."
            if strict
            else "A stray I- tag opens an entity, as in conlleval.",
        ]
    else:
        spelling = merge_spellings(labels, exact_labels, warnings)
        pairs = Counter()
        for (a, b), count in Counter(zip(truth.labels, guess.labels, strict=True)).items():
            pairs[spelling[a], spelling[b]] += count
    conventions += [
        "Macro F1 is the mean of the F1s of every class that is in the gold or the predictions.",
        "Weighted averages weigh by support, the gold count. A zero denominator gives 0.",
    ]
    warnings += _odd_classes(pairs)
    return summarise(task, len(truth.labels), pairs, conventions, warnings)


def _distinct_labels(gold: Column, predicted: Column) -> list[str]:
    """The gold labels, commonest first, then those that are only predicted."""
    labels: list[str] = []
    for role, column in (("gold", gold), ("predicted", predicted)):
        counts = Counter(column.labels)
        if not counts:
            raise InputError(f"There are no labels in {column.source}.")
        if "" in counts:
            raise InputError(
                f"{column.place(column.labels.index(''))}: the {role} label is missing "
                f"({counts['']:,} missing in all). Fill it in, or remove the item."
            )
        if len(counts) > MAX_CLASSES:
            raise InputError(
                f"Found {len(counts):,} different labels in {_origin(column)}; the limit is "
                f"{MAX_CLASSES:,}. Is that a column of texts, ids or probabilities?"
            )
        fractions = [label for label in counts if _FRACTION.fullmatch(label)]
        if role == "predicted" and fractions and not any(map(_FRACTION.fullmatch, labels)):
            raise InputError(
                f"{column.place(column.labels.index(fractions[0]))}: the predictions look like "
                f"probabilities ({quoted(fractions, 3)}). Turn them into labels first."
            )
        labels += [label for label, _ in counts.most_common()]
    return list(dict.fromkeys(labels))


def _almost_tags(labels: list[str]) -> list[str]:
    if not any(label.startswith(("B-", "I-")) for label in labels):
        return []
    others = [label for label in labels if not TAG.fullmatch(label)]
    return [
        f"Scored each token, not whole entities, because these are not span tags: "
        f"{quoted(others)}. --task spans shows where the first one is."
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
    if len(in_gold) > 0.8 * pairs.total() and any(label.count(" ") > 1 for label in in_gold):
        warnings.append(
            "Nearly every gold label is different, and some hold several words. "
            "Each line or cell was read as one label."
        )
    return warnings


def _origin(column: Column) -> str:
    return f"{column.source}, {column.origin}" if column.origin else column.source
