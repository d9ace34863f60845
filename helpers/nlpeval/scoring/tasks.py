"""Decide what kind of labels these are, and make each task's decisions."""

import re
from collections import Counter

from nlpeval.scoring import label_sets, names, tags
from nlpeval.scoring.alignment import align
from nlpeval.scoring.column import Column, InputError
from nlpeval.scoring.decisions import NO_ENTITY, Decisions
from nlpeval.scoring.entities import entity_decisions
from nlpeval.scoring.readings import Ambiguous
from nlpeval.scoring.spellings import merge_spellings
from nlpeval.text import quoted

TASKS = {
    "labels": "a class for each item or token, in order",
    "spans": "tags that mark entities",
    "multilabel": "a set of labels for each item",
}
MAX_CLASSES = 10_000
LONGEST_MEAN_SENTENCE = 100  # tokens; rarer empty lines than that are strays
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*(e-\d+)?")
# Chinese, Japanese and Thai put no spaces between words; three letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{1,3}|\S+")
_FOR_TEXTS = "For translations use sacrebleu, and for transcripts jiwer."


def one_task(plausible: list[str], gold: Column) -> str | None:
    if len(plausible) > 1:
        example = max(gold.labels_by_row()[:100], key=lambda row: len("".join(row)))
        raise Ambiguous(
            f"What are values such as {quoted([', '.join(example)])} in {gold.source}?",
            {TASKS[task]: {"task": task} for task in plausible},
        )
    return plausible[0] if plausible else None


def decide(
    gold: Column,
    predicted: Column,
    task: str | None,
    strict: bool,
    exact_labels: bool,
    warnings: list[str],
) -> Decisions:
    """The decisions of two columns whose rows are paired. With no `task`, the labels settle it."""
    task = task or one_task(label_sets.tasks_for_lists(gold, predicted), gold)
    if task == "multilabel":
        return _set_decisions(gold, predicted, exact_labels, warnings)

    if not task and are_texts(gold.counts):
        raise InputError(
            f"The values in {gold.source} look like sentences, not labels. {_FOR_TEXTS} "
            "To count exact matches, use --task labels."
        )
    labels = _distinct_labels(gold, predicted)
    if (task or one_task(tags.plausible_tasks(gold.counts + predicted.counts), gold)) == "spans":
        gold, predicted = (tags.in_bio(column, labels, warnings) for column in (gold, predicted))
        predicted = align(gold, predicted, True, warnings)
        return entity_decisions(gold, predicted, strict, exact_labels, warnings)

    predicted = align(gold, predicted, False, warnings)
    spelling = merge_spellings(labels, exact_labels, warnings)
    sides = [gold.labels, predicted.labels]
    if len(set(spelling.values())) < len(spelling):
        sides = [[spelling[label] for label in side] for side in sides]
    items = range(len(gold.labels))
    return Decisions("labels", gold, sides[0], sides[1], items, (), _sentences_of_labels(gold))


def _sentences_of_labels(gold: Column) -> list[int]:
    """Where the sentences start, if the labels are tokens' and not whole texts'."""
    starts = gold.sentence_starts()
    numbered = names.sentence_column(list(gold.fields)) is not None
    has_tokens = gold.tokens or numbered or any(map(names.is_token, gold.fields))
    plausible = len(starts) > 1 and len(gold.labels) / len(starts) <= LONGEST_MEAN_SENTENCE
    are_tokens = gold.nested or (has_tokens and plausible)
    return starts if are_tokens and len(starts) < len(gold.labels) else []


def _set_decisions(
    gold: Column, predicted: Column, exact_labels: bool, warnings: list[str]
) -> Decisions:
    sides = label_sets.read_sets(gold, predicted, warnings)
    if not sides[0]:
        raise InputError(f"There are no labels in {gold.source}.")
    counts = [Counter(label for row in side for label in row) for side in sides]
    _refuse_other_than_labels(gold, predicted, *counts)
    spelling = merge_spellings([*counts[0], *counts[1]], exact_labels, warnings)
    items, in_gold, in_predicted = [], [], []
    for item, rows in enumerate(zip(*sides, strict=True)):
        ours, theirs = ({spelling[label] for label in row} for row in rows)
        for label in sorted(ours | theirs):
            items.append(item)
            in_gold.append(label if label in ours else NO_ENTITY)
            in_predicted.append(label if label in theirs else NO_ENTITY)
    return Decisions("multilabel", gold, in_gold, in_predicted, items)


def are_texts(counts: Counter[str]) -> bool:
    """Whether the values are more varied and longer than labels are."""
    if len(counts) <= 0.3 * counts.total():
        return False
    mean_words = sum(len(_WORD.findall(value)) for value in counts) / len(counts)
    return mean_words > (2.5 if len(counts) > 0.8 * counts.total() else 6)


def _distinct_labels(gold: Column, predicted: Column) -> list[str]:
    """The gold labels, commonest first, then those that are only predicted."""
    for role, column in (("gold", gold), ("predicted", predicted)):
        if not (counts := column.counts):
            raise InputError(f"There are no labels in {column.source}.")
        if "" in counts:
            raise InputError(
                f"{column.place(column.labels.index(''))}: the {role} label is missing "
                f"({counts['']:,} missing in all). Fill it in, or remove the item."
            )
    _refuse_other_than_labels(gold, predicted, gold.counts, predicted.counts)
    ranked = gold.counts.most_common() + predicted.counts.most_common()
    return list(dict.fromkeys(label for label, _ in ranked))


def _refuse_other_than_labels(
    gold: Column, predicted: Column, in_gold: Counter[str], in_predicted: Counter[str]
) -> None:
    for column, counts in ((gold, in_gold), (predicted, in_predicted)):
        if len(counts) > MAX_CLASSES:
            raise InputError(
                f"Found {len(counts):,} different labels in {column.described()}; the limit is "
                f"{MAX_CLASSES:,}. Is that a column of texts, ids or probabilities?"
            )
    fractions = [label for label in in_predicted if _FRACTION.fullmatch(label)]
    if fractions and not any(map(_FRACTION.fullmatch, in_gold)):
        first = next(item for item, label in enumerate(predicted.labels) if fractions[0] in label)
        raise InputError(
            f"{predicted.place(first)}: the predictions look like probabilities "
            f"({quoted(fractions, 3)}). Turn them into labels first."
        )
