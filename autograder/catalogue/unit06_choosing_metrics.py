import math
from collections import Counter
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Resamples = list[list[int]]
Named = dict[str, float]
Pair = tuple[float, float]


def mean(values: list[Any]) -> float:
    return sum(values) / len(values) if values else 0.0


def recall_of(gold: Labels, predicted: Labels, label: str) -> float:
    return mean([p == label for g, p in zip(gold, predicted) if g == label])


def resampled(gold: Labels, predicted: Labels, resamples: Resamples) -> list[float]:
    return [mean([gold[i] == predicted[i] for i in positions]) for positions in resamples]


def beyond_chance(observed: float, chance: float) -> float | None:
    return None if chance == 1 else (observed - chance) / (1 - chance)


def agreement(first: Labels, second: Labels) -> float:
    return mean([a == b for a, b in zip(first, second)])


def chance_of(first: Labels, second: Labels) -> float:
    return mean([a == b for a in first for b in second])


screening_costs = Exercise(
    "screening_costs",
    objective=1,
    section="Putting a price on mistakes",
    hints=[
        "Only FP and FN cost anything. Multiply each by its price, and add.",
        "Flagging nothing raises no false alarm. How many illnesses does it miss?",
    ],
)


@screening_costs.wrong("prices-swapped", "The prices are swapped. A miss is an FN, and costs 10.")
def _() -> Named:
    return {"careful": 74, "eager": 326, "flag nothing": 80}


@screening_costs.wrong(
    "doing-nothing-is-free", "Flagging nothing is not free: every illness becomes a miss."
)
def _() -> Named:
    return {"careful": 130, "eager": 94, "flag nothing": 0}


@screening_costs.wrong(
    "every-note-a-miss", "Only a note that shows an illness can be missed. The rest are TN."
)
def _() -> Named:
    return {"careful": 130, "eager": 94, "flag nothing": 5000}


@screening_costs.right
def _() -> Named:
    return {"flag nothing": 400.0, "eager": 94.0, "careful": 130.0}


@screening_costs.right
def _() -> Named:
    errors = {"careful": (5, 12), "eager": (32, 3), "flag nothing": (0, 40)}
    return {name: 2 * fp + 10 * fn for name, (fp, fn) in errors.items()}


balanced_accuracy = Exercise(
    "balanced_accuracy",
    objective=2,
    section="Balanced accuracy",
    hints=[
        "For one label, look only at the items whose gold is that label. What share were found?",
        "Collect that share for each label in set(gold), and average the shares.",
    ],
    cases=[
        (["spam", "ham", "ham"], ["spam", "spam", "ham"]),
        (["spam", "ham", "ham", "ham"], ["ham", "ham", "ham", "ham"]),
        (["a", "b", "c", "c"], ["a", "b", "c", "b"]),
    ],
    edge_cases=[([], []), (["a", "a", "b"], ["a", "c", "b"])],
)


@balanced_accuracy.wrong(
    "plain-accuracy", "{got} is plain accuracy. Score each class on its own, then average."
)
def _(gold: Labels, predicted: Labels) -> float:
    return agreement(gold, predicted)


@balanced_accuracy.wrong(
    "mean-precision", "This averages precision. Recall divides by the label's count in the gold."
)
def _(gold: Labels, predicted: Labels) -> float:
    return mean([recall_of(predicted, gold, label) for label in set(gold)])


@balanced_accuracy.wrong(
    "two-labels-assumed", "This always divides by 2. Divide by the number of labels in the gold."
)
def _(gold: Labels, predicted: Labels) -> float:
    return sum(recall_of(gold, predicted, label) for label in set(gold)) / 2


@balanced_accuracy.wrong(
    "predicted-only-label-counted", "A label that the gold lacks has no recall. Leave it out."
)
def _(gold: Labels, predicted: Labels) -> float:
    return mean([recall_of(gold, predicted, label) for label in set(gold + predicted)])


@balanced_accuracy.right
def _(gold: Labels, predicted: Labels) -> float:
    sizes = Counter(gold)
    return sum(1 / sizes[g] / len(sizes) for g, p in zip(gold, predicted) if g == p)


@balanced_accuracy.right
def _(gold: Labels, predicted: Labels) -> Any:
    return np.mean([recall_of(gold, predicted, label) for label in set(gold)]) if gold else 0


mcc = Exercise(
    "mcc",
    objective=2,
    section="MCC",
    hints=[
        "Work out the top and the bottom separately. Each total needs its own brackets.",
        "If the product of the four totals is 0, return 0.0. Otherwise divide by its square root.",
    ],
    cases=[(3, 1, 1, 3), (6, 1, 3, 2), (1, 4, 2, 1), (3, 0, 1, 2)],
    edge_cases=[(0, 0, 2, 8), (2, 8, 0, 0), (3, 0, 1, 0), (2, 0, 0, 3), (0, 2, 3, 0)],
)


@mcc.wrong("no-square-root", "The product of the four totals needs its square root.")
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    return (tp * tn - fp * fn) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) or 1)


@mcc.wrong("sign-lost", "MCC can be negative: that is a model worse than guessing. Keep the sign.")
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    return abs(tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) or 1)


@mcc.wrong("zero-division", "One of the four totals is 0 here. Return 0.0 before you divide.")
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


@mcc.wrong(
    "top-not-bracketed", "Python divides before it subtracts. Put the whole top in brackets."
)
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    totals = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return tp * tn - fp * fn / math.sqrt(totals) if totals else 0.0


@mcc.wrong("power-not-bracketed", "Python reads x ** 1/2 as (x ** 1) / 2. Write x ** 0.5.")
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    return (tp * tn - fp * fn) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) or 1) ** 1 / 2


@mcc.wrong(
    "any-zero-cell", "One empty cell does no harm. Return 0.0 only if a row or column total is 0."
)
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    totals = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return 0.0 if 0 in (tp, fp, fn, tn) else (tp * tn - fp * fn) / math.sqrt(totals)


@mcc.right
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    totals = [tp + fp, tp + fn, tn + fp, tn + fn]
    return 0 if 0 in totals else (tp * tn - fp * fn) / math.prod(map(math.sqrt, totals))


@mcc.right
def _(tp: int, fp: int, fn: int, tn: int) -> float:
    size, wanted, selected = tp + fp + fn + tn, tp + fn, tp + fp
    try:
        spread = math.sqrt(wanted * selected * (size - wanted) * (size - selected))
        return (size * tp - wanted * selected) / spread
    except ZeroDivisionError:
        return 0.0


accuracy_interval = Exercise(
    "accuracy_interval",
    objective=3,
    section="The bootstrap",
    hints=[
        "Make a list with one accuracy per resample. An item drawn twice counts twice.",
        "Sort that list. With drop 0 you want its first and last scores; each extra drop moves "
        "both one step inwards.",
    ],
    cases=[
        (
            list("aabb"),
            list("aaba"),
            [[0, 0, 3, 3], [1, 1, 2, 0], [3, 3, 3, 3], [0, 0, 1, 3]],
            1,
        ),
        (list("abc"), list("abb"), [[0, 1, 1], [2, 2, 0], [0, 1, 2]], 1),
    ],
    edge_cases=[
        (list("abc"), list("abb"), [[0, 1, 1], [2, 2, 0]], 0),
        (list("ab"), list("aa"), [[0, 0], [1, 1], [0, 1], [1, 1], [0, 0]], 1),
    ],
)


@accuracy_interval.wrong(
    "not-sorted", "The scores are still in the order drawn. They need to be sorted first."
)
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> Pair:
    scores = resampled(gold, predicted, resamples)
    return scores[drop], scores[-1 - drop]


@accuracy_interval.wrong(
    "repeats-dropped", "An item that is drawn twice counted only once. It must count twice."
)
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> Pair:
    scores = sorted(resampled(gold, predicted, [list(set(each)) for each in resamples]))
    return scores[drop], scores[-1 - drop]


@accuracy_interval.wrong(
    "top-off-by-one", "The high end is one place out. The last score is at -1, not at -0."
)
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> Pair:
    scores = sorted(resampled(gold, predicted, resamples))
    return scores[drop], scores[-drop]


@accuracy_interval.wrong(
    "empty-slice", "With drop 0, the slice [0:-0] is empty. End it at len(scores) - drop."
)
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> Pair:
    kept = sorted(resampled(gold, predicted, resamples))[drop:-drop]
    return kept[0], kept[-1]


@accuracy_interval.right
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> Any:
    right = np.array(gold) == np.array(predicted)
    return np.sort(right[np.array(resamples)].mean(axis=1))[[drop, -1 - drop]]


@accuracy_interval.right
def _(gold: Labels, predicted: Labels, resamples: Resamples, drop: int) -> list[float]:
    scores = resampled(gold, predicted, resamples)
    for _ in range(drop):
        scores.remove(min(scores))
        scores.remove(max(scores))
    return [min(scores), max(scores)]


share_ahead = Exercise(
    "share_ahead",
    objective=3,
    section="A paired test",
    hints=[
        "Use one loop over the resamples. Inside it, count each system's right answers.",
        "Both counts use the same positions. Add 1 when the first count is strictly higher.",
    ],
    cases=[
        (list("abc"), list("aac"), list("bbc"), [[0, 0, 1], [1, 1, 2], [0, 2, 2]]),
        (list("ab"), list("aa"), list("bb"), [[0, 0], [1, 1], [1, 1], [1, 1]]),
        (list("abc"), list("aba"), list("baa"), [[0, 2, 2], [0, 1, 1]]),
    ],
    edge_cases=[
        (list("ab"), list("aa"), list("aa"), [[0, 0], [0, 1]]),
        (list("ab"), list("aa"), list("bb"), [[0, 0], [0, 1], [1, 1], [0, 0]]),
    ],
)


@share_ahead.wrong(
    "unpaired",
    "This compares each resample with every other. Compare the systems on the same resample.",
)
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> float:
    mine, theirs = resampled(gold, first, resamples), resampled(gold, second, resamples)
    return mean([a > b for a in mine for b in theirs])


@share_ahead.wrong(
    "second-not-resampled",
    "second was scored on the whole test set. Score it on the same positions as first.",
)
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> float:
    return mean([a > agreement(gold, second) for a in resampled(gold, first, resamples)])


@share_ahead.wrong("tie-counts-as-ahead", "A tie is not a lead: use >, not >=.")
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> float:
    mine, theirs = resampled(gold, first, resamples), resampled(gold, second, resamples)
    return mean([a >= b for a, b in zip(mine, theirs)])


@share_ahead.wrong("systems-swapped", "{got} is how often second is ahead. Count first's leads.")
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> float:
    mine, theirs = resampled(gold, first, resamples), resampled(gold, second, resamples)
    return mean([a < b for a, b in zip(mine, theirs)])


@share_ahead.wrong("count-not-share", "{got} is a count. Divide it by the number of resamples.")
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> int:
    mine, theirs = resampled(gold, first, resamples), resampled(gold, second, resamples)
    return sum(a > b for a, b in zip(mine, theirs))


@share_ahead.right
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> Any:
    gains = np.array([(g == a) - (g == b) for g, a, b in zip(gold, first, second)])
    return np.mean(gains[np.array(resamples)].sum(axis=1) > 0)


@share_ahead.right
def _(gold: Labels, first: Labels, second: Labels, resamples: Resamples) -> Fraction:
    scores = zip(resampled(gold, first, resamples), resampled(gold, second, resamples))
    return Fraction(len([a for a, b in scores if a > b]), len(resamples))


cohen_kappa = Exercise(
    "cohen_kappa",
    objective=4,
    section="How good is the gold?",
    hints=[
        "Observed agreement is worked out just like accuracy.",
        "For chance agreement, loop over the labels: multiply the two raters' shares, and add.",
        "Test for a chance agreement of 1 before you divide.",
    ],
    cases=[(list("yynn"), list("ynnn")), (list("aabcc"), list("abbcb"))],
    edge_cases=[(list("yy"), list("yy")), (list("yy"), list("nn")), (list("aab"), list("aac"))],
)


@cohen_kappa.wrong("raw-agreement", "{got} is the observed agreement. Now correct it for chance.")
def _(first: Labels, second: Labels) -> float:
    return agreement(first, second)


@cohen_kappa.wrong(
    "uniform-chance", "Chance is not 1 over the number of labels. Use each rater's own shares."
)
def _(first: Labels, second: Labels) -> float | None:
    return beyond_chance(agreement(first, second), 1 / len(set(first + second)))


@cohen_kappa.wrong(
    "pooled-chance",
    "This pools the raters, as Fleiss' kappa does. Cohen's multiplies their separate shares.",
)
def _(first: Labels, second: Labels) -> float | None:
    return beyond_chance(agreement(first, second), chance_of(first + second, first + second))


@cohen_kappa.wrong(
    "undefined-as-perfect",
    "With one label, nothing tested the raters. Kappa is 0/0 here: return None.",
    section="What kappa means",
)
def _(first: Labels, second: Labels) -> float | None:
    if first == second:
        return 1.0
    return beyond_chance(agreement(first, second), chance_of(first, second))


@cohen_kappa.wrong(
    "label-counted-repeatedly",
    "Chance agreement adds a label again each time it occurs. Loop over a set of the labels.",
)
def _(first: Labels, second: Labels) -> float | None:
    chance = sum(first.count(label) * second.count(label) for label in first) / len(first) ** 2
    return beyond_chance(agreement(first, second), chance)


@cohen_kappa.wrong(
    "top-not-bracketed", "Python divides before it subtracts. Put the whole top in brackets."
)
def _(first: Labels, second: Labels) -> float | None:
    chance = chance_of(first, second)
    return None if chance == 1 else agreement(first, second) - chance / (1 - chance)


@cohen_kappa.right
def _(first: Labels, second: Labels) -> float | None:
    return beyond_chance(agreement(first, second), chance_of(first, second))


@cohen_kappa.right
def _(first: Labels, second: Labels) -> Fraction | None:
    if len(set(first + second)) == 1:
        return None
    size, counts = len(first), Counter(second)
    expected = sum(counts[label] for label in first)
    return Fraction(
        size * sum(a == b for a, b in zip(first, second)) - expected, size**2 - expected
    )


fleiss_kappa = Exercise(
    "fleiss_kappa",
    objective=4,
    section="Fleiss' kappa",
    hints=[
        "For each item, count the pairs that agree on each of its labels. Divide by all its pairs.",
        "Observed agreement is the mean of those shares.",
        "For chance, join all the items' labels into one list, and add up its squared shares.",
    ],
    cases=[([list("yyn"), list("nnn")],), ([list("aaab"), list("bbcc"), list("aaaa")],)],
    edge_cases=[([list("yyy"), list("yyy")],), ([list("yyn")],)],
)


@fleiss_kappa.wrong(
    "unanimous-only", "This counts only the items on which everyone agrees. Count agreeing pairs."
)
def _(items: list[Labels]) -> float | None:
    pool = sum(items, [])
    return beyond_chance(mean([len(set(labels)) == 1 for labels in items]), chance_of(pool, pool))


@fleiss_kappa.wrong(
    "paired-with-self", "Each rater was also paired with themselves. Use n * (n - 1), not n * n."
)
def _(items: list[Labels]) -> float | None:
    pool = sum(items, [])
    return beyond_chance(mean([chance_of(each, each) for each in items]), chance_of(pool, pool))


@fleiss_kappa.wrong(
    "uniform-chance", "Chance is not 1 over the number of labels. Square their shares of the pool."
)
def _(items: list[Labels]) -> float | None:
    observed = mean([a == b for labels in items for a, b in combinations(labels, 2)])
    return beyond_chance(observed, 1 / len(set(sum(items, []))))


@fleiss_kappa.wrong(
    "label-counted-repeatedly",
    "A label's pairs are added once for each rater who gave it. Loop over a set of the labels.",
)
def _(items: list[Labels]) -> float | None:
    pool = sum(items, [])
    shares = [mean([(a == b) * each.count(a) for a, b in combinations(each, 2)]) for each in items]
    return beyond_chance(mean(shares), chance_of(pool, pool))


@fleiss_kappa.wrong(
    "summed-not-averaged", "The items' shares of agreeing pairs were added up. Take their mean."
)
def _(items: list[Labels]) -> float | None:
    pool = sum(items, [])
    shares = [mean([a == b for a, b in combinations(labels, 2)]) for labels in items]
    return beyond_chance(sum(shares), chance_of(pool, pool))


@fleiss_kappa.right
def _(items: list[Labels]) -> float | None:
    pool = sum(items, [])
    observed = mean([a == b for labels in items for a, b in combinations(labels, 2)])
    return beyond_chance(observed, chance_of(pool, pool))


@fleiss_kappa.right
def _(items: list[Labels]) -> float | None:
    kinds, raters = sorted(set(sum(items, []))), len(items[0])
    table = np.array([[labels.count(kind) for kind in kinds] for labels in items])
    observed = ((table**2).sum(axis=1) - raters).mean() / (raters * (raters - 1))
    return beyond_chance(observed, ((table.sum(axis=0) / table.sum()) ** 2).sum())


forum_forecast = Exercise(
    "forum_forecast",
    objective=2,
    section="Prevalence",
    hints=[
        "Build the forum's table. How many of its posts are harmless?",
        "The detector flags 9 in 10 abusive posts and 1 in 10 harmless ones. That gives TP and FP.",
    ],
)


@forum_forecast.wrong(
    "precision-carried-over",
    "That is the precision in the lab. The forum has far more harmless posts to flag by mistake.",
)
def _() -> Named:
    return {"precision": 0.9, "recall": 0.9, "balanced accuracy": 0.9}


@forum_forecast.wrong(
    "false-alarms-from-all", "Only harmless posts can be false alarms, and there are not 5,000."
)
def _() -> Named:
    return {"precision": 90 / 590, "recall": 0.9, "balanced accuracy": 0.9}


@forum_forecast.right
def _() -> Named:
    return {"balanced accuracy": 0.9, "recall": 0.9, "precision": 0.16}


@forum_forecast.right
def _() -> Named:
    tp, fp, fn, tn = 90, 490, 10, 4410
    recall, other = tp / (tp + fn), tn / (tn + fp)
    return {
        "precision": tp / (tp + fp),
        "recall": recall,
        "balanced accuracy": (recall + other) / 2,
    }
