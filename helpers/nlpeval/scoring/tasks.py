"""Decide what kind of labels these are, and make each task's decisions."""

import re
from collections import Counter

from nlpeval.scoring import label_sets, names, tags
from nlpeval.scoring.alignment import align
from nlpeval.scoring.column import TAG, Column, InputError, quoted
from nlpeval.scoring.decisions import NO_ENTITY, Decisions
from nlpeval.scoring.entities import entity_decisions, look_like_tags
from nlpeval.scoring.spellings import merge_spellings

MAX_CLASSES = 10_000
LONGEST_MEAN_SENTENCE = 100  # tokens; rarer empty lines than that are strays
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*(e-\d+)?")
# Chinese, Japanese and Thai put no spaces between words; three letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{1,3}|\S+")
_FOR_TEXTS = "For translations use sacrebleu, and for transcripts jiwer."


def decide(
    gold: Column,
    predicted: Column,
    task: str | None,
    strict: bool,
    exact_labels: bool,
    warnings: list[str],
) -> Decisions:
    """The decisions of two columns whose rows are paired. With no `task`, it is guessed."""
    if task != "multilabel":
        for column in filter(label_sets.are_indicators, (gold, predicted)):
            raise InputError(
                f"{column.source} looks like one-hot or multi-label rows. Give one label for "
                "each item, or use --task multilabel."
            )
    if task == "multilabel" or (not task and label_sets.lists_are_sets(gold, predicted, warnings)):
        return _set_decisions(gold, predicted, exact_labels, warnings)

    counts = Counter(gold.labels), Counter(predicted.labels)
    if not task and _are_texts(counts[0]):
        raise InputError(
            f"The values in {gold.source} look like sentences, not labels. {_FOR_TEXTS} "
            "To count exact matches, use --task labels."
        )
    labels = _distinct_labels(gold, predicted, *counts)
    if task == "spans" or (not task and {"O", "o"}.intersection(labels)):
        gold, predicted = tags.in_bio([gold, predicted], task == "spans", warnings)
        tag_set = set(gold.labels) | set(predicted.labels)
    else:
        tag_set = set(labels)
    if not task:
        task = "spans" if look_like_tags(tag_set) else "labels"
        warnings += _doubts_about_task(task, labels)
    predicted = align(gold, predicted, task == "spans", warnings)
    if task == "spans":
        return entity_decisions(gold, predicted, strict, exact_labels, warnings)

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


def _are_texts(counts: Counter[str]) -> bool:
    """Whether the values are more varied and longer than labels are."""
    if len(counts) <= 0.3 * counts.total():
        return False
    mean_words = sum(len(_WORD.findall(value)) for value in counts) / len(counts)
    return mean_words > (2.5 if len(counts) > 0.8 * counts.total() else 6)


def _distinct_labels(
    gold: Column, predicted: Column, in_gold: Counter[str], in_predicted: Counter[str]
) -> list[str]:
    """The gold labels, commonest first, then those that are only predicted."""
    for role, column, counts in (("gold", gold, in_gold), ("predicted", predicted, in_predicted)):
        if not counts:
            raise InputError(f"There are no labels in {column.source}.")
        if "" in counts:
            raise InputError(
                f"{column.place(column.labels.index(''))}: the {role} label is missing "
                f"({counts['']:,} missing in all). Fill it in, or remove the item."
            )
    _refuse_other_than_labels(gold, predicted, in_gold, in_predicted)
    ranked = in_gold.most_common() + in_predicted.most_common()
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


def _doubts_about_task(task: str, labels: list[str]) -> list[str]:
    if task == "spans":
        if tags.UNTYPED.issuperset(labels):
            return [
                f"Read {quoted(labels)} as span tags without a type. "
                "If they are classes, use --task labels."
            ]
        return []
    if any(label.startswith(("B-", "I-")) for label in labels):
        others = [label for label in labels if not TAG.fullmatch(label)]
        return [
            f"Scored each token, not whole entities, because these are not span tags: "
            f"{quoted(others)}. --task spans shows where the first one is."
        ]
    if "O" in labels:
        return ["Scored O as a class. If it marks tokens outside entities, use --task spans."]
    spaced = [label for label in labels if " " in label]
    if len({frozenset(label.split()) for label in spaced}) < len(spaced):
        return [
            "Some values hold the same words in another order, and each was read as one class. "
            "If they hold several labels, use --task multilabel."
        ]
    return []
