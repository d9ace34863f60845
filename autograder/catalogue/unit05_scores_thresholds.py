from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Scores = list[float]
Named = dict[str, float]
Pair = tuple[float, float]


def share(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0


def cells(gold: Labels, scores: Scores, target: str, threshold: float) -> tuple[int, ...]:
    found = [(int(g == target), int(s >= threshold)) for g, s in zip(gold, scores)]
    return tuple(found.count(cell) for cell in [(1, 1), (0, 1), (1, 0), (0, 0)])


def pair_credit(gold: Labels, scores: Scores, target: str, tie: float) -> Any:
    targets = [s for g, s in zip(gold, scores) if g == target]
    others = [s for g, s in zip(gold, scores) if g != target]
    credit = [tie if a == b else a > b for a, b in product(targets, others)]
    return sum(credit) / len(credit) if credit else None


def precisions_at(gold: Labels, scores: Scores, target: str, thresholds: Scores) -> Scores:
    tables = [cells(gold, scores, target, threshold) for threshold in thresholds]
    return [share(tp, tp + fp) for tp, fp, _, _ in tables]


def target_scores(gold: Labels, scores: Scores, target: str) -> Scores:
    return [s for g, s in zip(gold, scores) if g == target]


def f1_at(gold: Labels, scores: Scores, target: str, threshold: float) -> float:
    tp, fp, fn, _ = cells(gold, scores, target, threshold)
    return share(2 * tp, 2 * tp + fp + fn)


urgent_rates = Exercise(
    "urgent_rates",
    objective=2,
    section="Two curves",
    hints=[
        "Mark the messages whose score is 0.6 or more. Then count TP, FP, FN and TN.",
        "The false positive rate is the share of the routine messages that you marked.",
    ],
)


@urgent_rates.wrong(
    "strict-threshold",
    "Message 4 sits on the line. A score at or above the threshold is selected.",
    section="Moving the threshold",
)
def _() -> Named:
    return {"precision": 1 / 3, "recall": 1 / 3, "fpr": 2 / 5}


@urgent_rates.wrong(
    "fpr-over-selected", "FPR divides by all the routine messages, not by the selected ones."
)
def _() -> Named:
    return {"precision": 2 / 4, "recall": 2 / 3, "fpr": 2 / 4}


@urgent_rates.wrong("fpr-over-all", "FPR divides by the routine messages only, not by all eight.")
def _() -> Named:
    return {"precision": 2 / 4, "recall": 2 / 3, "fpr": 2 / 8}


@urgent_rates.wrong("cut-short", "Your recall is cut short. Round it, or give the fraction.")
def _() -> Named:
    return {"precision": 0.5, "recall": 0.66, "fpr": 0.4}


@urgent_rates.right
def _() -> Named:
    return dict(fpr=0.4, recall=0.67, precision=0.5)


@urgent_rates.right
def _() -> Named:
    tp, fp, fn, tn = cells(list("URRURURR"), [9, 8, 7, 6, 5, 4, 2, 1], "U", 6)
    return {"precision": tp / (tp + fp), "recall": tp / (tp + fn), "fpr": fp / (fp + tn)}


argmax_label = Exercise(
    "argmax_label",
    objective=1,
    section="Argmax",
    hints=[
        "Keep the best label so far as you go through the labels in alphabetical order.",
        "Start from the first label, not from a score of 0. Replace it only for a higher score.",
    ],
    cases=[({"tech": 0.39, "movies": 0.48, "finance": 0.05},), ({"ham": 0.2, "spam": 0.8},)],
    edge_cases=[
        ({"tech": 0.4, "movies": 0.4, "finance": 0.2},),
        ({"ham": 0.5, "spam": 0.5},),
        ({"finance": 0.4, "movies": 0.4, "tech": 0.2},),
        ({"ham": -3.0, "spam": -1.5},),
    ],
)


@argmax_label.wrong("max-not-argmax", "{got} is the highest score. Return the label that has it.")
def _(scores: Named) -> float:
    return max(scores.values())


@argmax_label.wrong(
    "last-in-alphabet",
    "That is the label that comes last in the alphabet. Compare the labels' scores, not their "
    "spellings.",
)
def _(scores: Named) -> str:
    return max(scores)


@argmax_label.wrong(
    "tie-by-position", "A tie went to the label that is first in the dict. Sort the labels first."
)
def _(scores: Named) -> str:
    return max(scores, key=lambda label: scores[label])


@argmax_label.wrong(
    "starts-from-zero", "No negative score beats a start of 0. Start from a real label's score."
)
def _(scores: Named) -> str | None:
    best, highest = None, 0.0
    for label in sorted(scores):
        if scores[label] > highest:
            best, highest = label, scores[label]
    return best


@argmax_label.wrong(
    "tie-to-last", "A tie went to the last label. Replace the best so far only for a higher score."
)
def _(scores: Named) -> str:
    return max(scores, key=lambda label: (scores[label], label))


@argmax_label.right
def _(scores: Named) -> str:
    return min(label for label in scores if scores[label] == max(scores.values()))


@argmax_label.right
def _(scores: Named) -> str:
    labels = sorted(scores)
    return labels[np.argmax([scores[label] for label in labels])]


roc_point = Exercise(
    "roc_point",
    objective=2,
    section="Two curves",
    hints=[
        "An item is selected when its score reaches the threshold. Count the four outcomes.",
        "FPR uses only the non-target items, and recall only the target items.",
        "Guard each denominator on its own: one may be zero while the other is not.",
    ],
    cases=[
        (["spam", "ham", "ham", "ham"], [0.9, 0.7, 0.2, 0.1], "spam", 0.5),
        (["V", "N", "V", "N", "V"], [0.8, 0.4, 0.35, 0.2, 0.1], "V", 0.3),
        (["spam", "ham", "ham"], [0.504, 0.499, 0.2], "spam", 0.502),
    ],
    edge_cases=[
        (["spam", "ham", "ham"], [0.4, 0.4, 0.2], "spam", 0.4),
        (["spam", "spam"], [0.9, 0.2], "spam", 0.5),
        (["ham", "ham"], [0.9, 0.2], "spam", 0.5),
        ([], [], "spam", 0.5),
    ],
)


@roc_point.wrong(
    "strict-threshold",
    "A score equal to the threshold is selected: use >=, not >.",
    section="Moving the threshold",
)
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, threshold + 1e-9)
    return share(fp, fp + tn), share(tp, tp + fn)


@roc_point.wrong("axes-swapped", "The two rates are swapped. FPR comes first: it is the x axis.")
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, threshold)
    return share(tp, tp + fn), share(fp, fp + tn)


@roc_point.wrong(
    "fpr-over-selected", "FPR divides by all the non-target items, FP + TN, not by TP + FP."
)
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, threshold)
    return share(fp, fp + tp), share(tp, tp + fn)


@roc_point.wrong(
    "hard-coded-threshold",
    "This always cuts at 0.5. Compare with the argument threshold.",
    section="Moving the threshold",
)
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, 0.5)
    return share(fp, fp + tn), share(tp, tp + fn)


@roc_point.wrong("zero-division", "The gold lacks one class here. That class's rate is 0.0.")
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, threshold)
    return fp / (fp + tn), tp / (tp + fn)


@roc_point.wrong(
    "one-guard-for-both", "Only one denominator is zero here. The other rate still has its value."
)
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Pair:
    tp, fp, fn, tn = cells(gold, scores, target, threshold)
    return (fp / (fp + tn), tp / (tp + fn)) if fp + tn and tp + fn else (0.0, 0.0)


@roc_point.right
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Scores:
    tp, fp, fn, tn = cells(gold, scores, target, threshold)
    return [share(fp, fp + tn), share(tp, tp + fn)]


@roc_point.right
def _(gold: Labels, scores: Scores, target: str, threshold: float) -> Any:
    selected = [g for g, s in zip(gold, scores) if not s < threshold]
    hits, wanted = selected.count(target), gold.count(target)
    return Fraction(len(selected) - hits, len(gold) - wanted or 1), Fraction(hits, wanted or 1)


pairwise_auc = Exercise(
    "pairwise_auc",
    objective=3,
    section="What AUC means",
    hints=[
        "Make two lists: the scores of the target items, and the scores of the others.",
        "Give each pair 1, a half or 0. The number of pairs is the two lengths multiplied.",
    ],
    cases=[
        (["spam", "ham", "spam", "ham"], [0.9, 0.7, 0.6, 0.2], "spam"),
        (["abusive", "abusive", "ok", "ok"], [0.9, 0.8, 0.2, 0.1], "abusive"),
        (["V", "N", "N", "N"], [0.3, 0.4, 0.2, 0.1], "V"),
        (["spam", "ham", "ham"], [0.504, 0.499, 0.7], "spam"),
    ],
    edge_cases=[
        (["spam", "ham", "ham"], [0.4, 0.4, 0.2], "spam"),
        (["b", "a", "b"], [0.4, 0.4, 0.2], "a"),
        (["spam", "spam"], [0.9, 0.2], "spam"),
        (["ham"], [0.9], "spam"),
        ([], [], "spam"),
    ],
)


@pairwise_auc.wrong(
    "auc-from-labels",
    "The scores were cut at 0.5 first, which throws their order away. Compare the scores.",
    section="AUC",
)
def _(gold: Labels, scores: Scores, target: str) -> Any:
    return pair_credit(gold, [score >= 0.5 for score in scores], target, 0.5)


@pairwise_auc.wrong("ties-lose", "A tied pair earned nothing. It counts a half.")
def _(gold: Labels, scores: Scores, target: str) -> Any:
    return pair_credit(gold, scores, target, 0)


@pairwise_auc.wrong(
    "ties-win", "A tied pair earned full credit, so equal scores would be perfect. Give it a half."
)
def _(gold: Labels, scores: Scores, target: str) -> Any:
    return pair_credit(gold, scores, target, 1)


@pairwise_auc.wrong(
    "order-reversed", "{got} is the share in the wrong order. The target item should be higher."
)
def _(gold: Labels, scores: Scores, target: str) -> Any:
    return pair_credit(gold, [-score for score in scores], target, 0.5)


@pairwise_auc.wrong(
    "target-guessed",
    "This takes the last label in the alphabet as the target. Use the argument target.",
    section="Name the target",
)
def _(gold: Labels, scores: Scores, target: str) -> Any:
    return pair_credit(gold, scores, max(gold, default=""), 0.5)


@pairwise_auc.wrong(
    "undefined-as-zero", "0.0 would mean a ranking that is upside down. With no pairs, return None."
)
def _(gold: Labels, scores: Scores, target: str) -> float:
    return pair_credit(gold, scores, target, 0.5) or 0.0


@pairwise_auc.wrong(
    "later-items-only",
    "Each target item met only the items after it in the list. Pair it with every non-target item.",
)
def _(gold: Labels, scores: Scores, target: str) -> float | None:
    pairs = combinations(zip(gold, scores), 2)
    credit = [0.5 if a == b else a > b for (g, a), (h, b) in pairs if g == target != h]
    return sum(credit) / len(credit) if credit else None


@pairwise_auc.wrong(
    "targets-paired-together",
    "Target items were also compared with each other. A pair is one target and one non-target.",
)
def _(gold: Labels, scores: Scores, target: str) -> float | None:
    pairs = permutations(zip(gold, scores), 2)
    credit = [0.5 if a == b else a > b for (g, a), (_, b) in pairs if g == target]
    return sum(credit) / len(credit) if credit else None


@pairwise_auc.wrong(
    "paired-off", "Each target item met only one non-target item. Pair it with every one of them."
)
def _(gold: Labels, scores: Scores, target: str) -> Any:
    ours = [score for label, score in zip(gold, scores) if label == target]
    others = [score for label, score in zip(gold, scores) if label != target]
    wins = [(a > b) + (a == b) / 2 for a, b in zip(ours, others)]
    return sum(wins) / len(wins) if wins else None


@pairwise_auc.right
def _(gold: Labels, scores: Scores, target: str) -> Any:
    wanted = np.array([label == target for label in gold], dtype=bool)
    gaps = np.subtract.outer(np.array(scores)[wanted], np.array(scores)[~wanted])
    return (np.sign(gaps).mean() + 1) / 2 if gaps.size else None


@pairwise_auc.right
def _(gold: Labels, scores: Scores, target: str) -> float | None:
    if gold.count(target) in (0, len(gold)):
        return None
    area = x = y = 0.0
    for threshold in sorted(set(scores), reverse=True):
        tp, fp, fn, tn = cells(gold, scores, target, threshold)
        area += (fp / (fp + tn) - x) * (tp / (tp + fn) + y) / 2
        x, y = fp / (fp + tn), tp / (tp + fn)
    return area


average_precision = Exercise(
    "average_precision",
    objective=3,
    section="Average precision",
    hints=[
        "Loop over the items, and skip those whose gold label is not the target.",
        "For each of the rest, select every item that scores at least as much. What share of "
        "that selection is the target?",
        "Average those shares: there is one for each target item.",
    ],
    cases=[
        (["spam", "ham", "spam"], [0.9, 0.7, 0.2], "spam"),
        (["V", "N", "N", "V"], [0.3, 0.8, 0.1, 0.6], "V"),
        (["spam", "ham", "spam"], [0.504, 0.499, 0.2], "spam"),
    ],
    edge_cases=[
        (["spam", "ham"], [0.5, 0.5], "spam"),
        (["spam", "spam", "ham", "ham", "ham"], [0.2, 0.6, 0.6, 0.2, 0.2], "spam"),
        (["ham"], [0.9], "spam"),
        ([], [], "spam"),
    ],
)


@average_precision.wrong(
    "averaged-over-all-items", "This takes the precision at every item. Stop at target items only."
)
def _(gold: Labels, scores: Scores, target: str) -> float:
    return share(sum(precisions_at(gold, scores, target, scores)), len(gold))


@average_precision.wrong(
    "divided-by-all-items", "The sum is right. Divide it by the number of target items."
)
def _(gold: Labels, scores: Scores, target: str) -> float:
    stops = target_scores(gold, scores, target)
    return share(sum(precisions_at(gold, scores, target, stops)), len(gold))


@average_precision.wrong(
    "ties-by-position",
    "Tied items were taken one at a time, so their order changed the score. Select them together.",
)
def _(gold: Labels, scores: Scores, target: str) -> float:
    ranked = sorted(zip(gold, scores), key=lambda item: -item[1])
    ranks = [rank for rank, (label, _) in enumerate(ranked, 1) if label == target]
    return share(sum(found / rank for found, rank in enumerate(ranks, 1)), len(ranks))


@average_precision.wrong(
    "not-ranked", "This walks the items in the order given. It is their scores that rank them."
)
def _(gold: Labels, scores: Scores, target: str) -> float:
    ranks = [rank for rank, label in enumerate(gold, 1) if label == target]
    return share(sum(found / rank for found, rank in enumerate(ranks, 1)), len(ranks))


@average_precision.right
def _(gold: Labels, scores: Scores, target: str) -> Any:
    stops = target_scores(gold, scores, target)
    return np.mean(precisions_at(gold, scores, target, stops)) if stops else 0


@average_precision.right
def _(gold: Labels, scores: Scores, target: str) -> float:
    area = reached = 0.0
    for threshold in sorted(set(scores), reverse=True):
        tp, fp, fn, _ = cells(gold, scores, target, threshold)
        area += (share(tp, tp + fn) - reached) * tp / (tp + fp)
        reached = share(tp, tp + fn)
    return area


best_threshold = Exercise(
    "best_threshold",
    objective=4,
    section="Tune on dev, report on test",
    hints=[
        "For one candidate, count TP, FP and FN and work out F1. Then put that in a loop.",
        "Go through sorted(candidates), and keep a new one only if its F1 is strictly higher.",
        "Start the best F1 below zero, so that the first candidate is kept even if it scores 0.",
    ],
    cases=[
        (["spam", "ham"], [0.4, 0.2], "spam", [0.1, 0.3, 0.5]),
        (["V", "N", "N", "V", "N"], [0.8, 0.6, 0.5, 0.4, 0.2], "V", [0.9, 0.3, 0.1]),
        (["V", "N", "N", "V", "V"], [0.8, 0.7, 0.6, 0.4, 0.2], "V", [0.75, 0.1]),
        (["N", "V", "N", "N"], [0.8, 0.6, 0.5, 0.4], "V", [0.9, 0.45]),
        (["N", "V", "V", "N"], [0.4, 0.4, 0.8, 0.123], "V", [0.6, 0.125]),
    ],
    edge_cases=[
        (["spam", "ham"], [0.6, 0.2], "spam", [0.1, 0.6]),
        (["spam", "ham"], [0.8, 0.2], "spam", [0.5, 0.3, 0.7]),
        (["ham"], [0.2], "spam", [0.5, 0.1]),
    ],
)


@best_threshold.wrong(
    "f1-not-threshold", "{got} is the best F1. Return the threshold that gave it."
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return max(f1_at(gold, scores, target, line) for line in candidates)


@best_threshold.wrong(
    "tuned-for-accuracy", "This threshold has the best accuracy. F1 leaves out the true negatives."
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return min(sorted(candidates), key=lambda line: sum(cells(gold, scores, target, line)[1:3]))


@best_threshold.wrong(
    "strict-threshold",
    "A score equal to the threshold is selected: use >=, not >.",
    section="Moving the threshold",
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return max(sorted(candidates), key=lambda line: f1_at(gold, scores, target, line + 1e-9))


@best_threshold.wrong(
    "tie-by-position", "A tie went to the first candidate in the list. It should go to the lowest."
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return max(candidates, key=lambda line: f1_at(gold, scores, target, line))


@best_threshold.wrong(
    "starts-from-zero",
    "Every candidate has an F1 of 0 here, so none beats a start of 0. Start below zero.",
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float | None:
    best = max(sorted(candidates), key=lambda line: f1_at(gold, scores, target, line))
    return best if f1_at(gold, scores, target, best) else None


@best_threshold.wrong(
    "tie-to-highest", "A tie went to the highest candidate. It should go to the lowest."
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return max(candidates, key=lambda line: (f1_at(gold, scores, target, line), line))


@best_threshold.wrong(
    "unsorted-from-zero",
    "Go through sorted(candidates), so that a tie goes to the lowest. And start the best F1 below "
    "zero, in case every F1 is 0.",
)
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float | None:
    best = max(candidates, key=lambda line: f1_at(gold, scores, target, line))
    return best if f1_at(gold, scores, target, best) else None


@best_threshold.right
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float:
    return min((-f1_at(gold, scores, target, line), line) for line in candidates)[1]


@best_threshold.right
def _(gold: Labels, scores: Scores, target: str, candidates: Scores) -> float | None:
    best, highest = None, -1.0
    for line in sorted(candidates):
        tp, fp, fn, _ = cells(gold, scores, target, line)
        p, r = share(tp, tp + fp), share(tp, tp + fn)
        if share(2 * p * r, p + r) > highest:
            best, highest = line, share(2 * p * r, p + r)
    return best


fair_report = Exercise(
    "fair_report",
    objective=4,
    section="Choose, then look",
    hints=[
        "Cover the test row while you choose. Then read just one cell of it.",
        "With equal scores every pair is a tie, and all 400 posts are selected together.",
    ],
)


@fair_report.wrong(
    "tuned-on-test", "That threshold was chosen by looking at the test set. Choose it on dev."
)
def _() -> Named:
    return {"threshold": 0.2, "f1": 0.69, "baseline_auc": 0.5, "baseline_ap": 0.15}


@fair_report.wrong(
    "dev-score-reported", "That is the F1 on dev, which includes the luck that made it win."
)
def _() -> Named:
    return {"threshold": 0.3, "f1": 0.71, "baseline_auc": 0.5, "baseline_ap": 0.15}


@fair_report.wrong(
    "ap-baseline-half",
    "AP has no fixed baseline. What is the precision when every post is selected?",
    section="What AP means",
)
def _() -> Named:
    return {"threshold": 0.3, "f1": 0.63, "baseline_auc": 0.5, "baseline_ap": 0.5}


@fair_report.wrong(
    "ap-baseline-over-others",
    "The baseline selects every post, the sarcastic ones too. Divide by all of them.",
    section="What AP means",
)
def _() -> Named:
    return {"threshold": 0.3, "f1": 0.63, "baseline_auc": 0.5, "baseline_ap": 60 / 340}


@fair_report.right
def _() -> Named:
    return dict(baseline_ap=0.15, baseline_auc=1 / 2, f1=0.63, threshold=0.3)


@fair_report.right
def _() -> Named:
    _, threshold, test = max([(0.66, 0.2, 0.69), (0.71, 0.3, 0.63), (0.68, 0.4, 0.61)])
    return {"threshold": threshold, "f1": test, "baseline_auc": 0.5, "baseline_ap": 60 / 400}
