from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Counts = dict[str, int]
Scores = dict[str, float]


def table(tp: int, fp: int, fn: int, tn: int) -> tuple[Counts]:
    return ({"tp": tp, "fp": fp, "fn": fn, "tn": tn},)


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def both_scores(hits: int, selected: int, targets: int) -> Scores:
    return {"precision": share(hits, selected), "recall": share(hits, targets)}


def label_scores(gold: Labels, predicted: Labels, target: str) -> Scores:
    hits = list(zip(gold, predicted, strict=True)).count((target, target))
    return both_scores(hits, predicted.count(target), gold.count(target))


def search_report(scores: list[float]) -> Scores:
    names = ["narrow_precision", "narrow_recall", "broad_precision", "broad_recall"]
    return dict(zip([*names, "baseline_precision"], scores, strict=True))


sarcasm_scores = Exercise(
    "sarcasm_scores",
    objective=1,
    section="Same top, different bottom",
    hints=[
        "Count the hits: the columns in which both rows say S.",
        "Precision compares the hits with the S labels in the model's row, and recall with "
        "those in the gold's row.",
    ],
)


@sarcasm_scores.wrong(
    "precision-recall-swapped",
    "The two are swapped. Precision divides by what the model selected, recall by what "
    "the gold holds.",
)
def _() -> Scores:
    return {"precision": 2 / 5, "recall": 2 / 3}


@sarcasm_scores.wrong(
    "wrong-target",
    "These are the scores for target L. Here a positive is an S.",
    section="Scores belong to a target",
)
def _() -> Scores:
    return {"precision": 4 / 7, "recall": 4 / 5}


@sarcasm_scores.wrong(
    "truncated",
    "Nearly: you cut the decimals short. Round them, or give the fraction.",
    section="Scores belong to a target",
)
def _() -> Scores:
    return {"precision": 0.66, "recall": 0.4}


@sarcasm_scores.right
def _() -> Scores:
    return dict(recall=0.4, precision=0.67)


@sarcasm_scores.right
def _() -> Scores:
    return label_scores(list("SLSSLLSLSL"), list("SLLSSLLLLL"), "S")


precision = Exercise(
    "precision",
    objective=1,
    section="Precision",
    hints=[
        "Which two cells hold the items that the model selected? Both are positives.",
        "Add those two first. If the sum is 0, return 0.0; otherwise ask what share of it is hits.",
    ],
    cases=[table(6, 1, 3, 1), table(1, 3, 2, 5)],
    edge_cases=[
        table(0, 0, 3, 5),
        table(0, 2, 0, 1),
        table(1, 0, 4, 0),
        table(1, 2, 0, 2),
        table(0, 0, 0, 0),
    ],
)


@precision.wrong(
    "precision-recall-swapped",
    "{got} is the recall. Precision divides by what the model selected, so it counts "
    "false alarms, not misses.",
    section="Same top, different bottom",
)
def _(counts: Counts) -> Any:
    return share(counts["tp"], counts["tp"] + counts["fn"])


@precision.wrong(
    "divided-by-all-items",
    "This divides by every item. Precision looks only at the items that the model selected.",
)
def _(counts: Counts) -> Any:
    return share(counts["tp"], sum(counts.values()))


@precision.wrong(
    "missing-brackets", "Python divides before it adds. Put brackets round the whole denominator."
)
def _(counts: Counts) -> Any:
    return counts["tp"] / counts["tp"] + counts["fp"] if counts["tp"] else 0.0


@precision.wrong("percent", "{got} is a percentage. Scores in this course run from 0 to 1.")
def _(counts: Counts) -> Any:
    return 100 * share(counts["tp"], counts["tp"] + counts["fp"])


@precision.wrong(
    "zero-division",
    "The model selected nothing, so precision is 0/0. Test for that first, and return 0.0.",
    section="Zero denominators",
)
def _(counts: Counts) -> Any:
    return counts["tp"] / (counts["tp"] + counts["fp"])


@precision.wrong(
    "other-convention",
    "Some tools do give 1.0 for selecting nothing. This course's convention is 0.0, so "
    "that doing nothing earns nothing.",
    section="Why 0.0 is a convention",
)
def _(counts: Counts) -> Any:
    selected = counts["tp"] + counts["fp"]
    return counts["tp"] / selected if selected else 1.0


@precision.wrong(
    "wrong-guard",
    "With hits and no false alarms, precision is 1. Test the whole denominator for 0, not FP "
    "alone.",
    section="Zero denominators",
)
def _(counts: Counts) -> Any:
    return counts["tp"] / (counts["tp"] + counts["fp"]) if counts["fp"] else 0.0


@precision.right
def _(counts: Counts) -> Any:
    try:
        return Fraction(counts["tp"], counts["tp"] + counts["fp"])
    except ZeroDivisionError:
        return 0


@precision.right
def _(counts: Counts) -> Any:
    return counts["tp"] / max(1, counts["fp"] + counts["tp"])


recall = Exercise(
    "recall",
    objective=1,
    section="Recall",
    hints=[
        "A target in the gold is either found or missed. Which two cells are those?",
        "Add those two first. If the sum is 0, return 0.0; otherwise ask what share of it was "
        "found.",
    ],
    cases=[table(6, 1, 3, 1), table(1, 2, 4, 5)],
    edge_cases=[
        table(0, 3, 0, 5),
        table(0, 0, 2, 1),
        table(1, 4, 0, 0),
        table(1, 0, 2, 2),
        table(0, 0, 0, 0),
    ],
)


@recall.wrong(
    "precision-recall-swapped",
    "{got} is the precision. Recall divides by the targets in the gold: the hits and the misses.",
    section="Same top, different bottom",
)
def _(counts: Counts) -> Any:
    return share(counts["tp"], counts["tp"] + counts["fp"])


@recall.wrong("accuracy-instead", "{got} is the accuracy. True negatives play no part in recall.")
def _(counts: Counts) -> Any:
    return share(counts["tp"] + counts["tn"], sum(counts.values()))


@recall.wrong("rounded", "{got} is rounded. Return the exact value, and round only when you print.")
def _(counts: Counts) -> Any:
    return round(share(counts["tp"], counts["tp"] + counts["fn"]), 2)


@recall.wrong(
    "nan",
    "nan is a fair way to say undefined, but it spoils any average. This course's "
    "convention is 0.0.",
    section="Why 0.0 is a convention",
)
def _(counts: Counts) -> Any:
    targets = counts["tp"] + counts["fn"]
    return counts["tp"] / targets if targets else np.nan


@recall.wrong(
    "wrong-guard",
    "The test for zero looks at the wrong cells. Recall is 0/0 when the gold holds no "
    "target, whatever the model selected.",
    section="Zero denominators",
)
def _(counts: Counts) -> Any:
    if counts["tp"] + counts["fp"] == 0:
        return 0.0
    return counts["tp"] / (counts["tp"] + counts["fn"])


@recall.wrong(
    "prints-instead", "Nothing comes back to the caller. Printing only shows a value; use return."
)
def _(counts: Counts) -> Any:
    print(share(counts["tp"], counts["tp"] + counts["fn"]))


@recall.wrong(
    "any-zero-refused",
    "A count of 0 is no trouble in itself. Return 0.0 early only if the whole denominator is 0.",
    section="Zero denominators",
)
def _(counts: Counts) -> Any:
    return 0.0 if 0 in counts.values() else counts["tp"] / (counts["tp"] + counts["fn"])


@recall.right
def _(counts: Counts) -> Any:
    if counts["tp"] == 0:
        return 0
    return 1 - counts["fn"] / (counts["tp"] + counts["fn"])


@recall.right
def _(counts: Counts) -> Any:
    found = [1] * counts["tp"] + [0] * counts["fn"]
    return np.mean(found) if found else 0.0


precision_and_recall = Exercise(
    "precision_and_recall",
    objective=1,
    section="Same top, different bottom",
    hints=[
        "Check the lengths first. Then you need three counts: the hits, the targets in "
        "predicted and the targets in gold.",
        "A hit needs both labels to equal target, not just each other.",
        "Each score has its own denominator, so each needs its own test for 0.",
    ],
    cases=[
        (["N", "N", "V"], ["N", "V", "V"], "N"),
        (["a", "b", "c", "a"], ["b", "b", "c", "b"], "b"),
        (["N", "V"], ["N", "V"], "V"),
    ],
    edge_cases=[
        (["N", "V"], ["V", "V"], "N"),
        (["V", "V"], ["N", "V"], "N"),
        ([], [], "N"),
        (["N", "V"], ["N"], "N"),
        ([], ["N"], "N"),
    ],
)


@precision_and_recall.wrong(
    "gold-predicted-swapped",
    "The scores are swapped. Precision divides by the targets in predicted, recall by "
    "those in gold.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    return label_scores(predicted, gold, target)


@precision_and_recall.wrong(
    "hard-coded-target",
    'This always scores "N". Compare with the argument target.',
    section="Scores belong to a target",
)
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    return label_scores(gold, predicted, "N")


@precision_and_recall.wrong(
    "every-match-a-hit",
    "This counts every right label as a hit. In a hit, both labels are the target.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    hits = sum(g == p for g, p in zip(gold, predicted, strict=True))
    if target not in gold or target not in predicted:
        hits = 0
    return both_scores(hits, predicted.count(target), gold.count(target))


@precision_and_recall.wrong(
    "lengths-unchecked",
    "Lists of different lengths got a result. They must raise ValueError.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    return label_scores(gold[: len(predicted)], predicted[: len(gold)], target)


@precision_and_recall.wrong(
    "zero-division",
    "The target is missing from a list, so one score is 0/0. Test each denominator.",
    section="Zero denominators",
)
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    hits = sum(g == p == target for g, p in zip(gold, predicted, strict=True))
    return {"precision": hits / predicted.count(target), "recall": hits / gold.count(target)}


@precision_and_recall.right
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    cells = Counter((g == target, p == target) for g, p in zip(gold, predicted, strict=True))
    tp, fp, fn = cells[True, True], cells[False, True], cells[True, False]
    return {"recall": tp / (tp + fn or 1), "precision": tp / (tp + fp or 1)}


@precision_and_recall.right
def _(gold: Labels, predicted: Labels, target: str) -> Scores:
    if len(gold) != len(predicted):
        raise ValueError
    right = [gold[i] == target for i in range(len(gold)) if predicted[i] == target]
    found = [predicted[i] == target for i in range(len(gold)) if gold[i] == target]
    return {"precision": share(sum(right), len(right)), "recall": share(sum(found), len(found))}


retrieval_scores = Exercise(
    "retrieval_scores",
    objective=1,
    section="All and only",
    hints=[
        "The hits are the documents in both sets.",
        "retrieved is what the model selected, and relevant is what the gold holds. Each is "
        "the denominator of one score.",
    ],
    cases=[({"d1", "d2", "d3"}, {"d1", "d4"}), ({"d2"}, {"d1", "d2"})],
    edge_cases=[
        ({"d1"}, set()),
        (set(), {"d1"}),
        (set(), set()),
        ({"d1"}, {"d2"}),
        ({"d1"}, {"d1"}),
    ],
)


@retrieval_scores.wrong(
    "precision-recall-swapped",
    "The scores are swapped. Precision is a share of what was retrieved, recall a share "
    "of what is relevant.",
    section="Same top, different bottom",
)
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    return both_scores(len(relevant & retrieved), len(relevant), len(retrieved))


@retrieval_scores.wrong(
    "divided-by-union",
    "This divides by the documents in either set. Each score divides by one set alone.",
)
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    either = len(relevant | retrieved)
    return both_scores(len(relevant & retrieved), either, either)


@retrieval_scores.wrong(
    "and-for-overlap", "One of the two sets counts as hits, whole. The items in both are `a & b`."
)
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    return both_scores(len(relevant and retrieved), len(retrieved), len(relevant))


@retrieval_scores.wrong(
    "zero-division",
    "An empty set makes one score 0/0. Test each set before you divide by its size.",
    section="Zero denominators",
)
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    hits = len(relevant & retrieved)
    return {"precision": hits / len(retrieved), "recall": hits / len(relevant)}


@retrieval_scores.right
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    hits = sum(document in relevant for document in retrieved)
    if not hits:
        return {"precision": 0, "recall": 0}
    return {"precision": hits / len(retrieved), "recall": hits / len(relevant)}


@retrieval_scores.right
def _(relevant: set[str], retrieved: set[str]) -> Scores:
    fp, fn = len(retrieved - relevant), len(relevant - retrieved)
    tp = len(retrieved) - fp
    return both_scores(tp, tp + fp, tp + fn)


undefined_scores = Exercise(
    "undefined_scores",
    objective=3,
    section="Zero denominators",
    hints=[
        "A score is undefined when its denominator is 0. The hits do not matter.",
        "Each denominator counts the target in one of the two lists. Which list goes with "
        "which score?",
    ],
    cases=[
        (["N", "V"], ["V", "V"], "N"),
        (["N", "N"], ["V", "N"], "V"),
        (["N", "V"], ["V", "N"], "N"),
        (["V"], ["V"], "N"),
        (["V"], ["V"], "V"),
    ],
)


@undefined_scores.wrong(
    "precision-recall-swapped",
    "The two are swapped. Precision is 0/0 when the model never says the target.",
)
def _(gold: Labels, predicted: Labels, target: str) -> dict[str, bool]:
    return {"precision": target not in gold, "recall": target not in predicted}


@undefined_scores.wrong(
    "zero-read-as-undefined",
    "A score of 0 need not be undefined. No hits in 4 tries is 0/4, a real 0. Look at the "
    "denominator.",
)
def _(gold: Labels, predicted: Labels, target: str) -> dict[str, bool]:
    return {name: score == 0 for name, score in label_scores(gold, predicted, target).items()}


@undefined_scores.wrong(
    "defined-for-undefined",
    "This is True where a score is defined. The docstring asks for True where it is 0/0.",
)
def _(gold: Labels, predicted: Labels, target: str) -> dict[str, bool]:
    return {"precision": target in predicted, "recall": target in gold}


@undefined_scores.right
def _(gold: Labels, predicted: Labels, target: str) -> dict[str, bool]:
    return {"precision": predicted.count(target) == 0, "recall": gold.count(target) == 0}


@undefined_scores.right
def _(gold: Labels, predicted: Labels, target: str) -> dict[str, bool]:
    lists = {"recall": gold, "precision": predicted}
    return {name: all(label != target for label in labels) for name, labels in lists.items()}


judge_searches = Exercise(
    "judge_searches",
    objective=2,
    section="The trade-off",
    hints=[
        "The last column holds the hits. The gold holds 40 targets, whichever search you use.",
        "The baseline retrieves all 400 letters. How many of those are hits?",
    ],
)


@judge_searches.wrong(
    "precision-recall-swapped",
    "Precision and recall are swapped. Precision is a share of the letters retrieved.",
    section="Same top, different bottom",
)
def _() -> Scores:
    return search_report([0.45, 0.9, 0.9, 0.4, 0.1])


@judge_searches.wrong(
    "baseline-recall",
    "Retrieving everything makes recall 1, not precision. Most of those letters are false alarms.",
)
def _() -> Scores:
    return search_report([0.9, 0.45, 0.4, 0.9, 1.0])


@judge_searches.wrong(
    "divided-by-all-items",
    "Recall divides by the letters about the flood, not by the whole archive.",
    section="Recall",
)
def _() -> Scores:
    return search_report([0.9, 18 / 400, 0.4, 36 / 400, 0.1])


@judge_searches.right
def _() -> Scores:
    return search_report([0.9, 0.45, 0.4, 0.9, 0.1])


@judge_searches.right
def _() -> Scores:
    narrow, broad = both_scores(18, 20, 40), both_scores(36, 90, 40)
    return search_report([*narrow.values(), *broad.values(), 1 / 10])
