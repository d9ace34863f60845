import math
import statistics
from fractions import Fraction
from typing import Any

from evalcourse.catalogue import Exercise

Counts = dict[str, int]
Scores = dict[str, float]
Models = dict[str, tuple[float, float]]


def table(tp: int, fp: int, fn: int, tn: int) -> tuple[Counts]:
    return ({"tp": tp, "fp": fp, "fn": fn, "tn": tn},)


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def weighted_harmonic(precision: float, recall: float, weight: float) -> float:
    return share((1 + weight) * precision * recall, weight * precision + recall)


def helpline_report(scores: list[float]) -> Scores:
    return dict(zip(["f1_a", "f1_b", "f2_a", "f2_b", "f1_baseline"], scores, strict=True))


idiom_means = Exercise(
    "idiom_means",
    objective=1,
    section="The harmonic mean",
    hints=[
        "The gold is in the rows. The model selected 5 phrases, and the gold holds 10 idioms.",
        "The mean is halfway between P and R. F1 should come out a little nearer the smaller.",
    ],
)


@idiom_means.wrong(
    "factor-2-dropped",
    "Your F1 is below both P and R, which cannot be. The top of the fraction needs its 2.",
)
def _() -> Scores:
    return {"mean": 0.6, "f1": 0.32 / 1.2}


@idiom_means.wrong(
    "means-swapped",
    "The two are swapped. F1 is never above the arithmetic mean.",
    section="The F1 surface",
)
def _() -> Scores:
    return {"mean": 8 / 15, "f1": 0.6}


@idiom_means.wrong(
    "missing-brackets",
    "A mean lies between its two scores. Python divides before it adds, so put the sum in "
    "brackets.",
    section="The ordinary average fails",
)
def _() -> Scores:
    return {"mean": 0.8 + 0.4 / 2, "f1": 8 / 15}


@idiom_means.right
def _() -> Scores:
    return dict(f1=0.53, mean=0.6)


@idiom_means.right
def _() -> Scores:
    scores = [4 / 5, 4 / 10]
    return {"mean": statistics.mean(scores), "f1": statistics.harmonic_mean(scores)}


f1 = Exercise(
    "f1",
    objective=1,
    section="The harmonic mean",
    hints=[
        "F1 is a fraction with the product of the scores on top and their sum below, and one "
        "constant.",
        "Equal scores should give that same score back. Does yours?",
        "The sum is 0 when both scores are. Deal with that before you divide.",
    ],
    cases=[(0.9, 0.1), (0.5, 1.0), (0.6, 0.6)],
    edge_cases=[(0.0, 0.0), (0.0, 0.8), (0.8, 0.0), (1.0, 1.0), (0.001, 0.001)],
)


@f1.wrong(
    "arithmetic-mean",
    "{got} is the arithmetic mean. Should a system that finds one item in ten get half marks?",
)
def _(precision: float, recall: float) -> float:
    return (precision + recall) / 2


@f1.wrong(
    "geometric-mean",
    "The square root of the product is the geometric mean. F1 is the harmonic mean, which "
    "stays nearer the smaller score.",
)
def _(precision: float, recall: float) -> float:
    return math.sqrt(precision * recall)


@f1.wrong(
    "factor-2-dropped",
    "{got} is half of F1. Two perfect scores should give 1, so the top needs a factor of 2.",
)
def _(precision: float, recall: float) -> float:
    return share(precision * recall, precision + recall)


@f1.wrong(
    "missing-brackets", "Python divides before it adds. Put brackets round the whole denominator."
)
def _(precision: float, recall: float) -> float:
    return 2 * precision * recall / precision + recall if precision else 0.0


@f1.wrong(
    "zero-division",
    "Both scores are 0, so the formula is 0/0. Test for that first, and return 0.0.",
)
def _(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


@f1.wrong(
    "not-turned-back",
    "{got} is the average of the upside-down scores. One step is left: turn it back.",
)
def _(precision: float, recall: float) -> float:
    return (1 / precision + 1 / recall) / 2 if precision and recall else 0.0


@f1.wrong(
    "or-without-comparison",
    "`precision or recall == 0` is true for any precision but 0. Each score needs its own `== 0`.",
)
def _(precision: float, recall: float) -> float:
    if precision or recall == 0:
        return 0.0
    return 2 * precision * recall / (precision + recall)


@f1.right
def _(precision: float, recall: float) -> float:
    if precision == 0 or recall == 0:
        return 0
    return 2 / (1 / precision + 1 / recall)


@f1.right
def _(precision: float, recall: float) -> float:
    try:
        return precision * recall / ((precision + recall) / 2)
    except ZeroDivisionError:
        return 0.0


f1_from_counts = Exercise(
    "f1_from_counts",
    objective=2,
    section="F1 from counts",
    hints=[
        "You need three of the four cells. A true negative is in neither set.",
        "A hit is in both sets, so it counts twice, above the line and below it. Each mistake "
        "counts once.",
    ],
    cases=[table(6, 1, 3, 1), table(1, 3, 1, 6)],
    edge_cases=[
        table(0, 0, 0, 5),
        table(0, 0, 2, 3),
        table(0, 2, 0, 3),
        table(0, 1, 1, 0),
        table(2, 0, 0, 0),
        table(1, 0, 2, 4),
    ],
)


@f1_from_counts.wrong(
    "hits-counted-once",
    "A hit is in the gold set and in the predicted set. Count it twice, on top and below.",
)
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return share(tp, tp + fp + fn)


@f1_from_counts.wrong(
    "hits-doubled-on-top-only", "This can go above 1. The hits count twice in the denominator too."
)
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return share(2 * tp, tp + fp + fn)


@f1_from_counts.wrong(
    "tn-counted",
    "True negatives have crept into the denominator. F1 ignores them.",
    section="Why TN never enters",
)
def _(counts: Counts) -> Any:
    return share(2 * counts["tp"], counts["tp"] + sum(counts.values()))


@f1_from_counts.wrong(
    "zero-division", "Both sets are empty, so the formula is 0/0. Return 0.0 then."
)
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return 2 * tp / (2 * tp + fp + fn)


@f1_from_counts.wrong(
    "undefined-on-the-way",
    "With no hits, precision, recall or their sum can be a division by 0. Deal with that "
    "case first.",
)
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return 2 * precision * recall / (precision + recall)


@f1_from_counts.wrong(
    "arithmetic-mean",
    "{got} is the arithmetic mean of precision and recall. F1 is their harmonic mean.",
    section="The harmonic mean",
)
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return (share(tp, tp + fp) + share(tp, tp + fn)) / 2


@f1_from_counts.right
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return weighted_harmonic(share(tp, tp + fp), share(tp, tp + fn), 1)


@f1_from_counts.right
def _(counts: Counts) -> Any:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return tp / (tp + Fraction(fp + fn, 2)) if tp else 0


f_beta = Exercise(
    "f_beta",
    objective=3,
    section="F-beta",
    hints=[
        "Work out beta squared once. It appears twice in the formula.",
        "Below the line it multiplies precision, not recall. Check: a large beta should give "
        "nearly the recall.",
        "Test the denominator for 0 before you divide.",
    ],
    cases=[(0.9, 0.1, 3), (0.5, 1.0, 2), (0.5, 1.0, 0.5), (0.2, 0.6, 1)],
    edge_cases=[(0.0, 0.0, 2), (0.0, 0.8, 2), (0.8, 0.0, 0.5), (1.0, 1.0, 3)],
)


@f_beta.wrong(
    "beta-inverted",
    "This favours the wrong score. Below the line, beta squared multiplies precision; "
    "that is what pulls the result towards recall.",
)
def _(precision: float, recall: float, beta: float) -> float:
    return weighted_harmonic(recall, precision, beta**2)


@f_beta.wrong("beta-not-squared", "Beta must be squared, both above and below the line.")
def _(precision: float, recall: float, beta: float) -> float:
    return weighted_harmonic(precision, recall, beta)


@f_beta.wrong("beta-doubled", "beta * 2 doubles beta. To square it, write beta**2.")
def _(precision: float, recall: float, beta: float) -> float:
    return weighted_harmonic(precision, recall, beta * 2)


@f_beta.wrong("whole-sum-squared", "On top, square beta alone and then add 1. You squared the sum.")
def _(precision: float, recall: float, beta: float) -> float:
    return share((1 + beta) ** 2 * precision * recall, beta**2 * precision + recall)


@f_beta.wrong(
    "whole-denominator-weighted",
    "Below the line, beta squared multiplies precision alone, not the sum of both scores.",
)
def _(precision: float, recall: float, beta: float) -> float:
    return share((1 + beta**2) * precision * recall, beta**2 * (precision + recall))


@f_beta.wrong(
    "zero-division",
    "Both scores are 0, so the formula is 0/0. Test for that first, and return 0.0.",
)
def _(precision: float, recall: float, beta: float) -> float:
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


@f_beta.wrong(
    "missing-brackets", "Python multiplies before it adds. Put brackets round 1 + beta**2."
)
def _(precision: float, recall: float, beta: float) -> float:
    below = beta**2 * precision + recall
    return 1 + beta**2 * precision * recall / below if below else 0.0


@f_beta.right
def _(precision: float, recall: float, beta: float) -> float:
    if min(precision, recall) == 0:
        return 0.0
    weight = 1 / (1 + beta * beta)
    return 1 / (weight / precision + (1 - weight) / recall)


@f_beta.right
def _(precision: float, recall: float, beta: float) -> float:
    return weighted_harmonic(precision, recall, pow(beta, 2))


select_everything_f1 = Exercise(
    "select_everything_f1",
    objective=4,
    section="The F1 to beat",
    hints=[
        "Picture the baseline's table. It selects everything, so two of its cells are 0.",
        "Every target is a hit and every other item a false alarm. Put those counts into F1.",
    ],
    cases=[(["spam", "ham", "ham"], "spam"), (["a", "b", "c", "b", "b"], "b")],
    edge_cases=[([], "spam"), (["ham"], "spam"), (["spam", "spam"], "spam"), (["a"] * 11, "b")],
)


@select_everything_f1.wrong(
    "precision-only",
    "{got} equals the baseline's precision. Its F1 is higher, because it misses nothing.",
)
def _(gold: list[str], target: str) -> float:
    return share(gold.count(target), len(gold))


@select_everything_f1.wrong(
    "arithmetic-mean",
    "{got} is the arithmetic mean of the baseline's precision and recall. F1 is the harmonic mean.",
    section="The harmonic mean",
)
def _(gold: list[str], target: str) -> float:
    return (gold.count(target) / len(gold) + 1) / 2 if target in gold else 0.0


@select_everything_f1.wrong(
    "commonest-label",
    "This scores the commonest label. The baseline says the target, however rare it is.",
)
def _(gold: list[str], target: str) -> float:
    hits = max(map(gold.count, gold), default=0)
    return share(2 * hits, hits + len(gold))


@select_everything_f1.wrong(
    "zero-division", "An empty list leaves nothing to divide by. Return 0.0 then."
)
def _(gold: list[str], target: str) -> float:
    precision = gold.count(target) / len(gold)
    return 2 * precision / (precision + 1)


@select_everything_f1.right
def _(gold: list[str], target: str) -> float:
    return weighted_harmonic(share(gold.count(target), len(gold)), 1, 1)


@select_everything_f1.right
def _(gold: list[str], target: str) -> float:
    hits = sum(label == target for label in gold)
    return 2 * hits / (hits + len(gold)) if hits else 0


best_by_f_beta = Exercise(
    "best_by_f_beta",
    objective=3,
    section="Beta picks the winner",
    hints=[
        "Work out F-beta for each model in turn.",
        "Keep the best score so far and the name that goes with it. Return the name.",
    ],
    cases=[
        ({"timid": (1.0, 0.1), "steady": (0.5, 0.5)}, 1),
        ({"careful": (0.9, 0.5), "eager": (0.4, 0.9)}, 2),
        ({"eager": (0.5, 1.0), "even": (0.8, 0.8)}, 2),
        ({"careful": (0.9, 0.5), "eager": (0.6, 0.9)}, 0.5),
        ({"careful": (0.9, 0.5), "eager": (0.6, 0.9)}, 3),
        ({"alone": (0.2, 0.1)}, 1),
    ],
)


@best_by_f_beta.wrong(
    "arithmetic-mean",
    "That model has the best arithmetic mean. Rank by F-beta.",
    section="The ordinary average fails",
)
def _(models: Models, beta: float) -> Any:
    return max(models, key=lambda name: sum(models[name]))


@best_by_f_beta.wrong(
    "beta-ignored", "That model has the best F1. The winner should depend on beta."
)
def _(models: Models, beta: float) -> Any:
    return max(models, key=lambda name: weighted_harmonic(*models[name], 1))


@best_by_f_beta.wrong(
    "beta-inverted",
    "This favours the wrong score. A beta above 1 should favour recall, the second of each pair.",
    section="F-beta",
)
def _(models: Models, beta: float) -> Any:
    return max(models, key=lambda name: weighted_harmonic(*models[name], 1 / beta**2))


@best_by_f_beta.wrong(
    "beta-not-squared", "Beta pulls too weakly here. Square it.", section="F-beta"
)
def _(models: Models, beta: float) -> Any:
    return max(models, key=lambda name: weighted_harmonic(*models[name], beta))


@best_by_f_beta.wrong(
    "score-for-name", "{got} is the best score. Return the name of the model that has it."
)
def _(models: Models, beta: float) -> Any:
    return max(weighted_harmonic(p, r, beta**2) for p, r in models.values())


@best_by_f_beta.wrong(
    "last-model",
    "This always names the last model. When a model is the best so far, keep its score and "
    "its name.",
)
def _(models: Models, beta: float) -> Any:
    return list(models)[-1]


@best_by_f_beta.right
def _(models: Models, beta: float) -> Any:
    best, winner = 0.0, ""
    for name, (p, r) in models.items():
        score = (1 + beta**2) * p * r / (beta**2 * p + r)
        if score > best:
            best, winner = score, name
    return winner


@best_by_f_beta.right
def _(models: Models, beta: float) -> Any:
    return sorted((1 / p + beta**2 / r, name) for name, (p, r) in models.items())[0][1]


judge_helpline = Exercise(
    "judge_helpline",
    objective=4,
    section="Gaming each metric",
    hints=[
        "Work out P and R for each model first. TN is not needed.",
        "For F2, beta squared is 4. The baseline has 20 hits and no misses: how many false alarms?",
    ],
)


@judge_helpline.wrong(
    "beta-inverted",
    "Those are the F0.5 scores. F2 should favour the model with the higher recall.",
    section="F-beta",
)
def _() -> Scores:
    return helpline_report([24 / 35, 36 / 56, 0.75, 45 / 82, 40 / 220])


@judge_helpline.wrong(
    "beta-not-squared",
    "For F2 the weight is beta squared, which is 4. You used 2.",
    section="F-beta",
)
def _() -> Scores:
    return helpline_report([24 / 35, 36 / 56, 36 / 55, 54 / 76, 40 / 220])


@judge_helpline.wrong(
    "precision-only",
    "0.1 is the baseline's precision. Its recall is 1, and F1 combines the two.",
    section="The F1 to beat",
)
def _() -> Scores:
    return helpline_report([24 / 35, 36 / 56, 60 / 95, 90 / 116, 0.1])


@judge_helpline.right
def _() -> Scores:
    return helpline_report([0.69, 0.64, 0.63, 0.78, 0.18])


@judge_helpline.right
def _() -> Scores:
    models = [(0.8, 0.6), (0.5, 0.9)]
    scores = [weighted_harmonic(p, r, weight) for weight in (1, 4) for p, r in models]
    return helpline_report([*scores, weighted_harmonic(0.1, 1, 1)])
