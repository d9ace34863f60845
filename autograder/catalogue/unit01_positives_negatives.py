from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Counts = dict[str, int]


def count_outcomes(gold: Labels, predicted: Labels, target: str) -> Counts:
    names = {(True, True): "tp", (False, True): "fp", (True, False): "fn", (False, False): "tn"}
    found = [names[g == target, p == target] for g, p in zip(gold, predicted, strict=True)]
    return {name: found.count(name) for name in names.values()}


def share_right(gold: Labels, predicted: Labels) -> float:
    right = [g == p for g, p in zip(gold, predicted, strict=True)]
    return sum(right) / len(right) if right else 0.0


question_counts = Exercise(
    "question_counts",
    objective=2,
    section="The contingency table",
    hints=[
        "Go one column at a time. If the model said Q, the outcome is a positive.",
        "Then ask whether the gold agrees: true or false. Your four counts should add up to 10.",
    ],
)


@question_counts.wrong(
    "fp-fn-swapped",
    "FP and FN are swapped. A false positive is a sentence that the model called Q by mistake.",
    section="The four outcomes",
)
def _() -> Counts:
    return {"tp": 2, "fp": 1, "fn": 3, "tn": 4}


@question_counts.wrong(
    "wrong-target", "This is the table for target S. Here a positive is a Q.", "Changing the target"
)
def _() -> Counts:
    return {"tp": 4, "fp": 1, "fn": 3, "tn": 2}


@question_counts.right
def _() -> Counts:
    return dict(tn=4, fn=1, fp=3, tp=2)


@question_counts.right
def _() -> Counts:
    return count_outcomes(list("QSSQSSSQSS"), list("QSQSSQSQQS"), "Q")


outcome = Exercise(
    "outcome",
    objective=1,
    section="The four outcomes",
    hints=[
        "The second letter depends only on whether predicted equals target.",
        "Split on that first. In each branch, ask whether gold equals target.",
    ],
    cases=[
        ("spam", "spam", "spam"),
        ("ham", "spam", "spam"),
        ("spam", "ham", "spam"),
        ("ham", "ham", "spam"),
        ("V", "V", "V"),
    ],
    edge_cases=[("cat", "dog", "bird"), ("cat", "bird", "bird"), ("bird", "dog", "bird")],
)


@outcome.wrong(
    "fp-fn-swapped",
    "FP and FN are swapped. Positive is what the model said, not what the gold says.",
)
def _(gold: str, predicted: str, target: str) -> str:
    if gold == target:
        return "TP" if predicted == target else "FP"
    return "FN" if predicted == target else "TN"


@outcome.wrong(
    "positive-read-as-correct",
    "Positive does not mean correct. It means that the model said the target.",
)
def _(gold: str, predicted: str, target: str) -> str:
    if gold == predicted:
        return "TP"
    return "FP" if predicted == target else "FN"


@outcome.wrong(
    "hard-coded-target",
    'This works only when the target is "spam". Compare with the argument target.',
    section="Changing the target",
)
def _(gold: str, predicted: str, target: str) -> str:
    if predicted == "spam":
        return "TP" if gold == "spam" else "FP"
    return "FN" if gold == "spam" else "TN"


@outcome.wrong(
    "two-labels-assumed",
    "Neither label is the target, so no target was missed: that is a true negative.",
    section="Changing the target",
)
def _(gold: str, predicted: str, target: str) -> str:
    return ("T" if gold == predicted else "F") + ("P" if predicted == target else "N")


@outcome.wrong(
    "and-without-comparison",
    "The results are those of `gold and predicted == target`, which compares only predicted. "
    "Each label needs its own `== target`.",
)
def _(gold: str, predicted: str, target: str) -> str:
    if gold and predicted == target:
        return "TP"
    return "FN" if gold == target else "TN"


@outcome.wrong("lower-case", "The outcome is right, but the docstring asks for capital letters.")
def _(gold: str, predicted: str, target: str) -> str:
    return [["tn", "fp"], ["fn", "tp"]][gold == target][predicted == target]


@outcome.right
def _(gold: str, predicted: str, target: str) -> str:
    return [["TN", "FP"], ["FN", "TP"]][gold == target][predicted == target]


@outcome.right
def _(gold: str, predicted: str, target: str) -> str:
    selected = predicted == target
    return ("T" if selected == (gold == target) else "F") + ("P" if selected else "N")


contingency_table = Exercise(
    "contingency_table",
    objective=2,
    section="The contingency table",
    hints=[
        "Check the two lengths first. Then start a dict with four zeros.",
        "For each pair, compare each label with target (not with the other label), and add 1 "
        "to one count.",
    ],
    cases=[
        (["N", "V", "V"], ["N", "N", "V"], "N"),
        (["N", "N", "V", "N"], ["V", "N", "V", "N"], "V"),
        (["N", "V"], ["N", "V"], "V"),
    ],
    edge_cases=[
        ([], [], "N"),
        (["N", "V"], ["N"], "N"),
        (["N"], ["N", "V"], "N"),
        (["cat", "dog"], ["dog", "dog"], "bird"),
        (["bird", "cat"], ["cat", "cat"], "bird"),
    ],
)


@contingency_table.wrong(
    "fp-fn-swapped",
    "FP and FN are swapped. In a false positive, the predicted label is the target.",
    section="The four outcomes",
)
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    return count_outcomes(predicted, gold, target)


@contingency_table.wrong(
    "hard-coded-target",
    'This always counts for "N". Compare with the argument target.',
    section="Changing the target",
)
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    return count_outcomes(gold, predicted, "N")


@contingency_table.wrong(
    "lengths-unchecked",
    "Lists of different lengths got a result. They must raise ValueError.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    return count_outcomes(gold[: len(predicted)], predicted[: len(gold)], target)


@contingency_table.wrong(
    "two-labels-assumed",
    "An item is a false negative only if its gold label is the target.",
    section="Changing the target",
)
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    counts = {"tp": 0, "fp": 0, "fn": 0, "tn": 0}
    for g, p in zip(gold, predicted, strict=True):
        counts[("t" if g == p else "f") + ("p" if p == target else "n")] += 1
    return counts


@contingency_table.wrong(
    "return-inside-loop",
    "Only the first item was counted. Every item must add to the counts.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Any:
    if len(gold) != len(predicted):
        raise ValueError
    return count_outcomes(gold[:1], predicted[:1], target) if gold else None


@contingency_table.wrong(
    "zero-counts-left-out",
    "An outcome that never occurs still needs its entry. Start with all four counts at 0.",
)
def _(gold: Labels, predicted: Labels, target: str) -> Any:
    return {name: n for name, n in count_outcomes(gold, predicted, target).items() if n}


@contingency_table.right
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    names = [["tn", "fp"], ["fn", "tp"]]
    return Counter(names[g == target][p == target] for g, p in zip(gold, predicted, strict=True))


@contingency_table.right
def _(gold: Labels, predicted: Labels, target: str) -> Counts:
    if len(gold) != len(predicted):
        raise ValueError
    wanted = {place for place, label in enumerate(gold) if label == target}
    selected = {place for place, label in enumerate(predicted) if label == target}
    return {
        "tp": len(wanted & selected),
        "fp": len(selected - wanted),
        "fn": len(wanted - selected),
        "tn": len(gold) - len(wanted | selected),
    }


other_target = Exercise(
    "other_target",
    keeps_arguments=True,
    objective=2,
    section="Changing the target",
    hints=[
        "Take one true negative. Both labels are the other class. What is it once that class is "
        "the target?",
        "Right answers stay true and wrong ones stay false. Only the second word changes.",
    ],
    cases=[({"tp": 6, "fp": 1, "fn": 3, "tn": 2},), ({"tp": 0, "fp": 4, "fn": 5, "tn": 9},)],
)


@other_target.wrong(
    "errors-not-swapped",
    "The mistakes change names too: a false alarm for one class is a miss for the other.",
)
def _(counts: Counts) -> Counts:
    return counts | {"tp": counts["tn"], "tn": counts["tp"]}


@other_target.wrong(
    "true-and-false-swapped",
    "A right answer stays right. Swap positive with negative, not true with false.",
)
def _(counts: Counts) -> Counts:
    return {"tp": counts["fp"], "fp": counts["tp"], "fn": counts["tn"], "tn": counts["fn"]}


@other_target.wrong(
    "overwritten-in-place", "A count was overwritten before it was read. Build a new dict instead."
)
def _(counts: Counts) -> Counts:
    counts["tp"] = counts["tn"]
    counts["fp"] = counts["fn"]
    counts["fn"] = counts["fp"]
    counts["tn"] = counts["tp"]
    return counts


@other_target.right
def _(counts: Counts) -> Counts:
    return {name[0] + {"p": "n", "n": "p"}[name[1]]: count for name, count in counts.items()}


@other_target.right
def _(counts: Counts) -> Counts:
    new = dict(counts)
    new["tp"], new["tn"] = new["tn"], new["tp"]
    new["fp"], new["fn"] = new["fn"], new["fp"]
    return new


accuracy = Exercise(
    "accuracy",
    objective=3,
    section="Accuracy",
    hints=[
        "Deal with the two edge cases first, lengths before emptiness.",
        "Count the places where the two labels are equal, and divide by the number of items.",
    ],
    cases=[(["N", "V", "N"], ["N", "N", "N"]), (["a", "b", "c", "a"], ["b", "a", "c", "c"])],
    edge_cases=[([], []), (["N", "V"], ["N"]), ([], ["N"]), (["N"], ["V"])],
)


@accuracy.wrong(
    "error-rate", "{got} is the share of mistakes. Accuracy is the share of right labels."
)
def _(gold: Labels, predicted: Labels) -> float:
    right = share_right(gold, predicted)
    return 1 - right if gold else 0.0


@accuracy.wrong(
    "count-not-share", "{got} is the number of right labels. Divide by the number of items."
)
def _(gold: Labels, predicted: Labels) -> float:
    return sum(g == p for g, p in zip(gold, predicted, strict=True))


@accuracy.wrong("percent", "{got} is a percentage. Scores in this course run from 0 to 1.")
def _(gold: Labels, predicted: Labels) -> float:
    return 100 * share_right(gold, predicted)


@accuracy.wrong("zero-division", "With no items there is nothing to divide by. Return 0.0 then.")
def _(gold: Labels, predicted: Labels) -> float:
    return sum(g == p for g, p in zip(gold, predicted, strict=True)) / len(gold)


@accuracy.wrong(
    "lengths-unchecked", "Lists of different lengths got a result. They must raise ValueError."
)
def _(gold: Labels, predicted: Labels) -> float:
    return sum(g == p for g, p in zip(gold, predicted)) / len(gold) if gold else 0.0


@accuracy.wrong(
    "emptiness-before-lengths",
    "One list is empty and the other is not. Compare the lengths before you test for emptiness.",
)
def _(gold: Labels, predicted: Labels) -> float:
    return share_right(gold, predicted) if gold else 0.0


@accuracy.right
def _(gold: Labels, predicted: Labels) -> Any:
    if len(gold) != len(predicted):
        raise ValueError("different lengths")
    return np.mean(np.array(gold) == np.array(predicted)) if gold else 0


@accuracy.right
def _(gold: Labels, predicted: Labels) -> Fraction:
    right = [g for g, p in zip(gold, predicted, strict=True) if g == p]
    return Fraction(len(right), len(gold) or 1)


majority_accuracy = Exercise(
    "majority_accuracy",
    objective=3,
    section="The score to beat",
    hints=[
        "The baseline is right on exactly the items that have the commonest label.",
        "gold.count(label) counts one label. You need the largest such count, as a share.",
    ],
    cases=[(["spam", "ham", "ham"],), (["a", "b", "c", "b", "d"],)],
    edge_cases=[([],), (["a", "b", "b", "a"],), (["a"],)],
)


@majority_accuracy.wrong(
    "chance-level",
    "{got} is what guessing at random scores. The baseline always gives the commonest label.",
)
def _(gold: Labels) -> float:
    return 1 / len(set(gold)) if gold else 0.0


@majority_accuracy.wrong(
    "last-in-alphabet",
    "That is the share of the label that comes last in the alphabet, which is the one that max "
    "picks. You need the commonest.",
)
def _(gold: Labels) -> float:
    return gold.count(max(gold)) / len(gold) if gold else 0.0


@majority_accuracy.wrong(
    "empty-gold", "An empty list has no commonest label. Return 0.0 for it first."
)
def _(gold: Labels) -> float:
    return max(Counter(gold).values()) / len(gold)


@majority_accuracy.wrong(
    "two-labels-assumed",
    "This takes every label but the first for one class. There may be more than two labels.",
)
def _(gold: Labels) -> float:
    first = gold.count(gold[0]) / len(gold) if gold else 0.0
    return max(first, 1 - first) if gold else 0.0


@majority_accuracy.right
def _(gold: Labels) -> float:
    return Counter(gold).most_common(1)[0][1] / len(gold) if gold else 0.0


@majority_accuracy.right
def _(gold: Labels) -> float:
    return max((share_right(gold, [label] * len(gold)) for label in set(gold)), default=0.0)


judge_filter = Exercise(
    "judge_filter",
    objective=3,
    section="The score to beat",
    hints=[
        "Label the four cells first. The gold is in the rows.",
        'The baseline says "fine" every time, so it is right on the whole of one row.',
    ],
)


@judge_filter.wrong(
    "baseline-from-tn", "The baseline is also right on the 35 fine posts that the filter flagged."
)
def _() -> dict[str, float]:
    return {"accuracy": 0.92, "baseline": 445 / 500, "missed": 5}


@judge_filter.wrong(
    "fp-fn-swapped",
    "Those are the false alarms. A missed post is abusive, but the model says fine.",
    section="The four outcomes",
)
def _() -> dict[str, float]:
    return {"accuracy": 0.92, "baseline": 0.96, "missed": 35}


@judge_filter.wrong(
    "baseline-from-predictions",
    "0.9 is how often the filter says fine. The baseline's accuracy depends on the gold alone.",
    section="The score to beat",
)
def _() -> dict[str, float]:
    return {"accuracy": 0.92, "baseline": 450 / 500, "missed": 5}


@judge_filter.wrong(
    "share-not-count",
    "That is the share of the abusive posts that get through. The docstring asks how many.",
    section="The contingency table",
)
def _() -> dict[str, float]:
    return {"accuracy": 0.92, "baseline": 0.96, "missed": 5 / 20}


@judge_filter.right
def _() -> dict[str, float]:
    return {"missed": 5, "baseline": 0.96, "accuracy": 0.92}


@judge_filter.right
def _() -> dict[str, float]:
    tp, fn, fp = 15, 5, 35
    return {"accuracy": 1 - (fp + fn) / 500, "baseline": 1 - (tp + fn) / 500, "missed": fn}
