from collections import Counter
from fractions import Fraction
from statistics import harmonic_mean, mean
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Counts = dict[str, int]
Matrix = list[list[int]]
Tables = dict[str, Counts]
LabelSets = list[set[str]]


def share(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0


def count_pairs(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    pairs = Counter(zip(gold, predicted, strict=True))
    return [[pairs[g, p] for p in labels] for g in labels]


def fold(matrix: Matrix, place: int) -> Counts:
    tp, row, column = matrix[place][place], sum(matrix[place]), sum(r[place] for r in matrix)
    total = sum(map(sum, matrix))
    return {"tp": tp, "fp": column - tp, "fn": row - tp, "tn": total - row - column + tp}


def hits(gold: Labels, predicted: Labels, label: str) -> int:
    return sum(g == p == label for g, p in zip(gold, predicted))


def class_f1(gold: Labels, predicted: Labels, label: str) -> float:
    return 2 * hits(gold, predicted, label) / (gold + predicted).count(label)


def table_f1(counts: Counts) -> float:
    return share(2 * counts["tp"], 2 * counts["tp"] + counts["fp"] + counts["fn"])


dutch_counts = Exercise(
    "dutch_counts",
    objective=1,
    section="One class against the rest",
    hints=[
        "Mark the Dutch row and the Dutch column. They cross at TP.",
        "The rest of the row was missed, and the rest of the column is false alarms. "
        "Your four counts should add up to 50.",
    ],
)


@dutch_counts.wrong(
    "fp-fn-swapped",
    "FP and FN are swapped. The rest of the Dutch row is Dutch that the model missed.",
)
def _() -> Counts:
    return {"tp": 8, "fp": 7, "fn": 3, "tn": 32}


@dutch_counts.wrong(
    "tn-from-diagonal",
    "English taken for German is a true negative for Dutch too. TN is every cell outside the "
    "Dutch row and column.",
)
def _() -> Counts:
    return {"tp": 8, "fp": 3, "fn": 7, "tn": 29}


@dutch_counts.right
def _() -> Counts:
    return dict(tn=50 - 18, fn=7, fp=3, tp=8)


@dutch_counts.right
def _() -> Counts:
    return fold([[20, 1, 2], [3, 8, 4], [1, 2, 9]], 1)


confusion_matrix = Exercise(
    "confusion_matrix",
    objective=1,
    section="The confusion matrix",
    hints=[
        "Check the lengths. Then build one row of zeros for each label, in a loop.",
        "Each item adds 1 to one cell. Its gold label picks the row and its predicted label "
        "picks the column.",
    ],
    cases=[
        (["N", "V", "V"], ["N", "N", "V"], ["N", "V"]),
        (["b", "b", "a", "c", "b"], ["a", "a", "a", "b", "c"], ["c", "a", "b"]),
    ],
    edge_cases=[
        (["N"], ["N"], ["N", "V"]),
        (["V", "V"], ["N", "N"], ["V", "A", "N"]),
        ([], [], ["N", "V"]),
        (["N", "V"], ["N"], ["N", "V"]),
        (["N"], ["N", "V"], ["N", "V"]),
    ],
)


@confusion_matrix.wrong(
    "transposed", "Rows and columns are swapped. In this course the gold label picks the row."
)
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    return count_pairs(predicted, gold, labels)


@confusion_matrix.wrong(
    "rows-shared",
    "Every row is the same list, as after [row] * n. Make a new row for each label.",
)
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    matrix = [[0] * len(labels)] * len(labels)
    for g, p in zip(gold, predicted, strict=True):
        matrix[labels.index(g)][labels.index(p)] += 1
    return matrix


@confusion_matrix.wrong(
    "labels-ignored", "Take the rows and columns from labels, all of them and in the order given."
)
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    return count_pairs(gold, predicted, sorted(set(gold + predicted)))


@confusion_matrix.wrong(
    "lengths-unchecked",
    "Lists of different lengths got a result. They must raise ValueError.",
)
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    return count_pairs(gold[: len(predicted)], predicted[: len(gold)], labels)


@confusion_matrix.wrong(
    "set-not-added", "No cell goes above 1. Each item adds to its cell: write += 1, not = 1."
)
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    return [[min(count, 1) for count in row] for row in count_pairs(gold, predicted, labels)]


@confusion_matrix.right
def _(gold: Labels, predicted: Labels, labels: Labels) -> Matrix:
    return count_pairs(gold, predicted, labels)


@confusion_matrix.right
def _(gold: Labels, predicted: Labels, labels: Labels) -> Any:
    if len(gold) != len(predicted):
        raise ValueError
    matrix = np.zeros((len(labels), len(labels)))
    for item in range(len(gold)):
        matrix[labels.index(gold[item]), labels.index(predicted[item])] += 1
    return matrix


one_vs_rest = Exercise(
    "one_vs_rest",
    objective=1,
    section="One class against the rest",
    hints=[
        "TP is the one cell where the target's row and column cross.",
        "The row's total is TP + FN, and the column's total is TP + FP.",
        "TN is whatever is left of the whole matrix.",
    ],
    cases=[
        ([[6, 3], [1, 2]], 0),
        ([[5, 1, 0], [2, 3, 4], [1, 0, 7]], 1),
        ([[5, 1, 0], [2, 3, 4], [1, 0, 7]], 2),
        ([[2, 2, 1], [2, 4, 4], [2, 2, 1]], 0),
    ],
)


@one_vs_rest.wrong(
    "fp-fn-swapped", "FP and FN are swapped. The gold is in rows, so the row holds the misses."
)
def _(matrix: Matrix, place: int) -> Counts:
    return fold([list(column) for column in zip(*matrix)], place)


@one_vs_rest.wrong(
    "tn-from-diagonal",
    "A mix-up between two other classes is a true negative too. TN is every cell outside the "
    "target's row and column.",
)
def _(matrix: Matrix, place: int) -> Counts:
    others = sum(row[other] for other, row in enumerate(matrix) if other != place)
    return fold(matrix, place) | {"tn": others}


@one_vs_rest.wrong(
    "tp-counted-again", "The row and the column both include the TP cell. Take it out of each."
)
def _(matrix: Matrix, place: int) -> Counts:
    tp, fp, fn = matrix[place][place], sum(row[place] for row in matrix), sum(matrix[place])
    return {"tp": tp, "fp": fp, "fn": fn, "tn": sum(map(sum, matrix)) - tp - fp - fn}


@one_vs_rest.right
def _(matrix: Matrix, place: int) -> Counts:
    rest = [other for other in range(len(matrix)) if other != place]
    return {
        "tp": matrix[place][place],
        "fp": sum(matrix[row][place] for row in rest),
        "fn": sum(matrix[place][column] for column in rest),
        "tn": sum(matrix[row][column] for row in rest for column in rest),
    }


@one_vs_rest.right
def _(matrix: Matrix, place: int) -> Counts:
    cells = np.array(matrix)
    tp = cells[place, place]
    fp, fn = cells[:, place].sum() - tp, cells[place].sum() - tp
    return dict(tp=tp, fp=fp, fn=fn, tn=cells.sum() - (tp + fp + fn))


macro_f1 = Exercise(
    "macro_f1",
    objective=2,
    section="Macro and weighted averages",
    hints=[
        "Collect the labels from both lists. Then take each in turn as the target.",
        "Count that target's TP, FP and FN, starting from 0 each time, and keep its F1 in a list.",
        "Return the mean of that list. F1 from counts never divides by 0 for a label that occurs.",
    ],
    cases=[
        (["a", "a", "a", "b"], ["a", "a", "b", "b"]),
        (["a", "a", "a", "b", "c", "c"], ["a", "b", "b", "b", "c", "c"]),
    ],
    edge_cases=[(["a", "a", "b"], ["a", "c", "b"]), (["a", "a", "b"], ["a", "a", "a"]), ([], [])],
)


@macro_f1.wrong(
    "f1-of-the-means",
    "{got} is the F1 of macro P and macro R. Find each class's F1 first, and average those.",
    section="Two things called macro F1",
)
def _(gold: Labels, predicted: Labels) -> float:
    labels = sorted(set(gold + predicted))
    p = sum(share(hits(gold, predicted, label), predicted.count(label)) for label in labels)
    r = sum(share(hits(gold, predicted, label), gold.count(label)) for label in labels)
    return share(2 * p * r, (p + r) * len(labels))


@macro_f1.wrong(
    "predicted-only-dropped",
    "A label that only the model uses is a class too. Take the labels from both lists.",
    section="A label that only the model uses",
)
def _(gold: Labels, predicted: Labels) -> float:
    return mean(class_f1(gold, predicted, label) for label in set(gold)) if gold else 0.0


@macro_f1.wrong(
    "gold-only-dropped",
    "A class that the model never predicts still counts, with an F1 of 0. Use both lists' labels.",
)
def _(gold: Labels, predicted: Labels) -> float:
    return mean(class_f1(gold, predicted, label) for label in set(predicted)) if gold else 0.0


@macro_f1.wrong(
    "weighted-instead",
    "Your results equal weighted F1's. In macro F1 each class counts once, however many items "
    "it has.",
)
def _(gold: Labels, predicted: Labels) -> float:
    return share(sum(class_f1(gold, predicted, label) for label in gold), len(gold))


@macro_f1.wrong(
    "micro-instead",
    "Your results equal micro F1's. Macro F1 finds one F1 for each different class, and takes "
    "their plain mean.",
    section="The micro average",
)
def _(gold: Labels, predicted: Labels) -> float:
    return share(sum(g == p for g, p in zip(gold, predicted)), len(gold))


@macro_f1.wrong(
    "divided-by-items",
    "This divides by the number of items. There is one F1 for each class, so divide by the "
    "number of classes.",
)
def _(gold: Labels, predicted: Labels) -> float:
    scores = [class_f1(gold, predicted, label) for label in set(gold + predicted)]
    return share(sum(scores), len(gold))


@macro_f1.right
def _(gold: Labels, predicted: Labels) -> float:
    return mean([class_f1(gold, predicted, label) for label in {*gold, *predicted}] or [0])


@macro_f1.right
def _(gold: Labels, predicted: Labels) -> float:
    scores = []
    for label in sorted(set(gold + predicted)):
        tp = hits(gold, predicted, label)
        p, r = share(tp, predicted.count(label)), share(tp, gold.count(label))
        scores.append(harmonic_mean([p, r]))
    return share(sum(scores), len(scores))


weighted_f1 = Exercise(
    "weighted_f1",
    objective=2,
    section="Macro and weighted averages",
    hints=[
        "Support is how many items have the class as their gold label: those found and those "
        "missed.",
        "Keep two running totals: support times F1, and support. Skip a class with no support.",
    ],
    cases=[
        ({"N": {"tp": 6, "fp": 1, "fn": 3}, "V": {"tp": 1, "fp": 3, "fn": 1}},),
        ({"a": {"tp": 3, "fp": 0, "fn": 0}, "b": {"tp": 1, "fp": 4, "fn": 1}},),
    ],
    edge_cases=[
        ({"a": {"tp": 1, "fp": 0, "fn": 2}, "b": {"tp": 0, "fp": 2, "fn": 0}},),
        ({"a": {"tp": 2, "fp": 1, "fn": 0}, "b": {"tp": 0, "fp": 0, "fn": 0}},),
        ({"a": {"tp": 0, "fp": 3, "fn": 0}},),
        ({},),
    ],
)


@weighted_f1.wrong(
    "weights-from-predictions",
    "TP + FP is how often the model said the class. Support is how often the gold does.",
)
def _(tables: Tables) -> float:
    weighted = sum((t["tp"] + t["fp"]) * table_f1(t) for t in tables.values())
    return share(weighted, sum(t["tp"] + t["fp"] for t in tables.values()))


@weighted_f1.wrong(
    "macro-instead", "{got} is the plain mean, macro F1. Weigh each class by its support."
)
def _(tables: Tables) -> float:
    return share(sum(map(table_f1, tables.values())), len(tables))


@weighted_f1.wrong(
    "divided-by-classes", "Divide by the total of the supports, not by the number of classes."
)
def _(tables: Tables) -> float:
    return share(sum((t["tp"] + t["fn"]) * table_f1(t) for t in tables.values()), len(tables))


@weighted_f1.wrong(
    "zero-division", "A class with no counts has no F1 to compute, and the total support may be 0."
)
def _(tables: Tables) -> float:
    supports = [t["tp"] + t["fn"] for t in tables.values()]
    scores = [2 * t["tp"] / (2 * t["tp"] + t["fp"] + t["fn"]) for t in tables.values()]
    return sum(n * score for n, score in zip(supports, scores)) / sum(supports)


@weighted_f1.wrong(
    "gives-up-early",
    "One class has no support, but the others still count. Skip that class; do not return yet.",
    section="A label that only the model uses",
)
def _(tables: Tables) -> float:
    supports = [t["tp"] + t["fn"] for t in tables.values()]
    if 0 in supports:
        return 0.0
    return share(sum(n * table_f1(t) for n, t in zip(supports, tables.values())), sum(supports))


@weighted_f1.right
def _(tables: Tables) -> Any:
    supports = [t["tp"] + t["fn"] for t in tables.values()]
    if not any(supports):
        return 0
    return np.average([table_f1(t) for t in tables.values()], weights=supports)


@weighted_f1.right
def _(tables: Tables) -> float:
    total = sum(t["tp"] + t["fn"] for t in tables.values())
    return sum(share(t["tp"] + t["fn"], total) * table_f1(t) for t in tables.values())


multilabel_f1 = Exercise(
    "multilabel_f1",
    objective=3,
    section="Several labels at once",
    hints=[
        "For one item, TP is the labels in both sets. FP and FN are those in only one of them.",
        "Add the three counts up over all the items, and compute a single F1 at the end.",
    ],
    cases=[
        ([{"a", "b"}, {"c"}], [{"a"}, {"c"}]),
        ([{"a", "b", "c"}, {"a"}], [{"a", "b"}, {"b", "c"}]),
    ],
    edge_cases=[
        ([{"a"}, {"a"}], [{"a"}, set()]),
        ([set(), {"a"}, set()], [{"b", "c"}, {"a"}, set()]),
        ([set()], [set()]),
        ([{"a"} for _ in range(9)], [{"a"}] + [set() for _ in range(8)]),
        ([], []),
    ],
)


@multilabel_f1.wrong(
    "exact-match", "{got} is exact set match. Micro F1 gives credit for each right label in a set."
)
def _(gold: LabelSets, predicted: LabelSets) -> float:
    return share(sum(g == p for g, p in zip(gold, predicted)), len(gold))


@multilabel_f1.wrong(
    "mean-over-items",
    "{got} is the mean of each item's F1. Micro pools the counts first, then computes one F1.",
    section="The micro average",
)
def _(gold: LabelSets, predicted: LabelSets) -> float:
    scores = [share(2 * len(g & p), len(g) + len(p)) for g, p in zip(gold, predicted)]
    return share(sum(scores), len(scores))


@multilabel_f1.wrong(
    "items-merged",
    "A label is right only on the item that has it. Compare the sets item by item.",
)
def _(gold: LabelSets, predicted: LabelSets) -> float:
    wanted = {label for labels in gold for label in labels}
    selected = {label for labels in predicted for label in labels}
    return share(2 * len(wanted & selected), len(wanted) + len(selected))


@multilabel_f1.wrong(
    "factor-2-dropped",
    "{got} is TP / (TP + FP + FN). F1 counts TP twice, above and below the line.",
    section="The micro average",
)
def _(gold: LabelSets, predicted: LabelSets) -> float:
    pairs = list(zip(gold, predicted))
    return share(sum(len(g & p) for g, p in pairs), sum(len(g | p) for g, p in pairs))


@multilabel_f1.wrong(
    "last-item-only",
    "{got} scores the last item alone. Add each item's counts to the totals: write +=, not =.",
    section="The micro average",
)
def _(gold: LabelSets, predicted: LabelSets) -> float:
    if not gold:
        return 0.0
    return share(2 * len(gold[-1] & predicted[-1]), len(gold[-1]) + len(predicted[-1]))


@multilabel_f1.right
def _(gold: LabelSets, predicted: LabelSets) -> Fraction:
    tp = sum(label in g for g, p in zip(gold, predicted) for label in p)
    return Fraction(2 * tp, sum(map(len, gold + predicted)) or 1)


@multilabel_f1.right
def _(gold: LabelSets, predicted: LabelSets) -> float:
    tp = sum(len(g.intersection(p)) for g, p in zip(gold, predicted))
    precision, recall = share(tp, sum(map(len, predicted))), share(tp, sum(map(len, gold)))
    return share(2 * precision * recall, precision + recall)


judge_help_desk = Exercise(
    "judge_help_desk",
    objective=2,
    section="The average picks the winner",
    hints=[
        "Each message has one label, so micro F1 equals a simpler score.",
        "A class's F1 is twice its diagonal cell, over its row total plus its column total. "
        "Each model has three classes to average.",
    ],
)


@judge_help_desk.wrong(
    "gold-only-dropped",
    "Model A never says fraud, but fraud is still a class. Its F1 of 0 goes into the mean.",
    section="Macro and weighted averages",
)
def _() -> dict[str, float]:
    return {"micro_a": 0.92, "micro_b": 0.86, "macro_a": 0.92, "macro_b": 0.74}


@judge_help_desk.wrong(
    "mean-recall",
    "Those are the means of the recalls. F1 needs each class's column as well as its row.",
    section="One class against the rest",
)
def _() -> dict[str, float]:
    return {"micro_a": 0.92, "micro_b": 0.86, "macro_a": 0.6, "macro_b": (70 / 80 + 1.6) / 3}


@judge_help_desk.wrong(
    "micro-macro-swapped",
    "Micro and macro are swapped. Micro pools the counts; macro averages the classes' F1s.",
    section="The micro average",
)
def _() -> dict[str, float]:
    return {"micro_a": 0.61, "micro_b": 0.74, "macro_a": 0.92, "macro_b": 0.86}


@judge_help_desk.right
def _() -> dict[str, float]:
    return {"macro_a": 0.61, "macro_b": 0.74, "micro_a": 0.92, "micro_b": 0.86}


@judge_help_desk.right
def _() -> dict[str, float]:
    a, b = [[80, 0, 0], [3, 12, 0], [5, 0, 0]], [[70, 4, 6], [3, 12, 0], [1, 0, 4]]
    scores = {}
    for name, matrix in [("a", a), ("b", b)]:
        scores["micro_" + name] = sum(matrix[place][place] for place in range(3)) / 100
        scores["macro_" + name] = mean(table_f1(fold(matrix, place)) for place in range(3))
    return scores
