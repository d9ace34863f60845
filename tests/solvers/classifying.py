"""Units 01 to 06."""

import re
from collections import Counter

import numpy as np
from scipy.stats import hmean
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from solvers import best, binary, harmonic, moves, numbers, only

OUTCOMES = ["true negative", "false positive", "false negative", "true positive"]


def outcomes(gold, predicted):
    counts = metrics.confusion_matrix(gold, predicted, labels=[False, True]).ravel()
    return dict(zip(OUTCOMES, counts, strict=True))


def scored(gold, predicted, target=1):
    scores = metrics.precision_recall_fscore_support(gold, predicted, labels=[target])
    return dict(zip(["precision", "recall", "F1"], np.ravel(scores), strict=False))


def name_the_outcome(p):
    said, gold = p.find(r"\*(\w+)\*, and its gold label is \*(\w+)\*")
    return best(outcomes([gold == p.bold[0]], [said == p.bold[0]]))


def count_the_dots(p):
    dots = p.alt.partition(": ")[2].split(", ")
    return outcomes([p.bold[0] in d for d in dots], ["box" in d for d in dots])[p.bold[1][:-1]]


def true_negatives_from_a_report(p):
    total, targets, flags, hits = p.numbers
    flagged = range(targets - hits, targets - hits + flags)
    return len(set(range(total)) - set(range(targets)) - set(flagged))


def what_moves_in_the_table(p):
    old, new, fixed = (
        "not" not in each for each in p.find(r"from \*(.+?)\* to \*(.+?)\*.*\*(.+?)\*")
    )
    pairs = [([fixed], [each]) if "retrained" in p else ([each], [fixed]) for each in (old, new)]
    return "From {} to {}".format(*(best(outcomes(*pair)) for pair in pairs))


def accuracy_from_a_table(p):
    return metrics.accuracy_score(*p.labels())


def beats_the_baseline(p):
    counts = only(p.table.values())
    assert sum(counts) == p.numbers[0]
    return ["None", "One", "Two", "All"][sum(s > max(counts) / sum(counts) for s in p.numbers[1:])]


def score_from_a_table(p):
    return scored(*p.labels(), p.bold[1])[p.bold[0]]


def score_from_two_sets(p):
    returned, relevant = (np.isin(range(100), numbers(each)) for each in p.bullets)
    return scored(relevant, returned)[p.bold[0]]


def false_alarms_from_the_scores(p):
    targets, precision, recall = p.numbers
    hits = round(targets * recall)
    return only(fp for fp in range(3000) if abs(hits / (hits + fp) - precision) < 1e-9)


def what_the_function_computes(p):
    labels, names = p.find(r'is `"(\w+)"` or `"(\w+)"`'), {}
    exec(p.code, names)
    gold, predicted = (np.take(labels, each) for each in binary(2, 3, 5, 7))
    return only(
        f"{metric} for {label}"
        for label in labels
        for metric, value in scored(gold, predicted, label).items()
        if np.isclose(value, names["score"](gold, predicted))
    )


def meet_the_requirement(p):
    limited = int("false alarms must be" not in p)
    allowed = {n: s for n, s in p.table.items() if 1 - s[limited] <= p.numbers[0] / 100}
    return max(allowed, key=lambda name: allowed[name][1 - limited])


def predict_the_change(p):
    tp, fp, fn, k = p.numbers
    items = Counter({(1, 1): tp, (0, 1): fp, (1, 0): fn})
    before, gold = np.array(list(items.elements())).T, int("that are not" not in p)
    items[gold, 1] += k * (("also flags" in p) - ("stops" in p))
    items[gold, 0] += k * (1 if "stops" in p or "gains" in p else -1)
    after = np.array(list(items.elements())).T
    return moves(*(list(scored(*each).values())[:2] for each in (before, after)))


def scores_of_a_useless_model(p):
    total, targets, *rest = p.numbers
    # At random, 100 copies of the test set give exactly the expected shares.
    percent = rest[0] if "random" in p else 100
    counts = targets * percent, (total - targets) * percent, targets * (100 - percent)
    scores = scored(*(binary(1, 0, targets - 1) if "just one" in p else binary(*counts)))
    expected = [scores["precision"], scores["recall"]]
    return only(each for each in p.choices if np.allclose(numbers(each), expected, atol=6e-4))


def real_zero_or_convention(p):
    labels = binary(0, int("flags none" not in p), int("calls none" not in p), 5)
    scores = metrics.precision_recall_fscore_support(*labels, labels=[1], zero_division=np.nan)
    findings = [
        "Both are real",
        "Recall is undefined",
        "Precision is undefined",
        "Both are undefined",
    ]
    return findings[2 * np.isnan(scores[0][0]) + np.isnan(scores[1][0])]


def f1_from_two_scores(p):
    return hmean(p.numbers)


def highest_f1_on_the_plot(p):
    return best({name: hmean(dot) for name, dot in p.plotted().items()})


def f1_from_a_table(p):
    return scored(*p.labels(), p.target())["F1"]


def f1_and_accuracy_part_ways(p):
    tp, fp, fn, tn, *k = p.numbers
    old = gold, predicted = binary(tp, fp, fn, tn)
    if "wrong way round" in p:
        new = predicted, gold
    elif "same labels" in p:
        new = 1 - gold, 1 - predicted
    elif "removed" in p:
        new = gold[: -k[0]], predicted[: -k[0]]
    elif "added" in p:
        more = ["that are not" not in p] * k[0], ["flags them all" in p] * k[0]
        new = np.append(gold, more[0]), np.append(predicted, more[1])
    else:
        new = gold, predicted.copy()
        new[1][tp - k[1] : tp - k[1] + k[0]] = 0
    return moves(*((metrics.f1_score(*each), np.mean(each[0] == each[1])) for each in (old, new)))


def choose_beta_and_the_winner(p):
    beta = 2 if re.search("overlooked|leave any out", p.text) else 0.5
    return f"β = {beta}, on which {best({n: harmonic(*s, beta) for n, s in p.table.items()})}"


def f_beta_from_two_scores(p):
    precision, recall = (round(100 * each) for each in p.numbers[:2])
    hits = precision * recall
    weights = [hits, 100 * recall - hits, 100 * precision - hits]
    return metrics.fbeta_score([1, 0, 1], [1, 1, 0], beta=p.numbers[2], sample_weight=weights)


def f1_of_flagging_everything(p):
    total, targets, _ = p.numbers
    return metrics.f1_score(*binary(targets, total - targets, 0))


def which_f1_is_no_achievement(p):
    return only(name for name, (share, f1) in p.table.items() if f1 < hmean([share, 1]))


def fold_the_matrix(p):
    return outcomes(*(each == p.bold[0] for each in p.labels()))[p.bold[1][:-1]]


def trace_the_complaint(p):
    metric, labels = (
        metrics.precision_score if "do not belong" in p else metrics.recall_score,
        p.choices,
    )
    scores = metric(*p.labels(), labels=labels, average=None)
    return best(dict(zip(labels, -scores, strict=True)))


def average_the_classes(p):
    support, _, f1 = np.array(list(p.table.values())).T
    return np.average(f1, weights=support if p.bold[0] == "weighted F1" else None)


def micro_f1_from_the_matrix(p):
    return metrics.f1_score(*p.labels(), average="micro")


def the_averages_after_an_update(p):
    support, *scores = np.array(list(p.table.values())).T
    return moves(*((each.mean(), np.average(each, weights=support)) for each in scores))


def choose_by_the_right_score(p):
    wishes = ["as possible", "exactly as much", "must really be", "must be labelled"]
    column = only(n for n, wish in enumerate(wishes) if wish in p)
    return best({name: scores[column] for name, scores in p.table.items()})


def as_columns(gold, predicted):
    both = MultiLabelBinarizer().fit_transform(each.split(", ") for each in [*gold, *predicted])
    return both[: len(gold)], both[len(gold) :]


def micro_f1_for_sets_of_labels(p):
    _, gold, predicted = zip(*p.rows, strict=True)
    return metrics.f1_score(*as_columns(gold, predicted), average="micro")


def part_marks_or_none(p):
    gold, *answers = (each.partition(": ")[2] for each in p.bullets)
    tests = [as_columns([gold, "x", "y"], [each, "x", "x"]) for each in answers]
    return moves(
        *((metrics.f1_score(*t, average="micro"), metrics.accuracy_score(*t)) for t in tests)
    )


def labels_from_scores(p):
    scores, column = np.array(list(p.table.values())), p.header.index(p.bold[0]) - 1
    return sum(scores.argmax(axis=1) == column if "argmax" in p else scores[:, column] >= 0.5)


def listed_scores(p):
    targets, others = (numbers(each)[1:] for each in p.bullets)
    return [1] * len(targets) + [0] * len(others), np.array(targets + others)


def point_at_a_threshold(p):
    gold, scores = listed_scores(p)
    flags = scores >= p.numbers[1]
    rates = scored(gold, flags) | {"false positive rate": 1 - scored(gold, flags, 0)["recall"]}
    return rates[p.bold[1]]


def choose_from_crossing_curves(p):
    targets, others, allowed = p.numbers
    found = np.array([curve[1::2] for curve in p.plotted().values()]) * targets
    assert np.allclose(found, found.round(), atol=0.1), "no recall needs half an item"
    return best({n: np.interp(allowed / others, c[::2], c[1::2]) for n, c in p.plotted().items()})


def what_a_roc_point_hides(p):
    (targets, others, *_), (rate, recall) = p.numbers, p.plotted()["T"]
    return scored(*binary(round(targets * recall), round(others * rate), 1))["precision"]


def auc_by_counting(p):
    return metrics.roc_auc_score(*listed_scores(p))


def average_precision_of_a_ranking(p):
    gold = [each == "yes" for each in p.rows[0][1:]]
    return metrics.average_precision_score(gold, -np.arange(len(gold)))


def auc_after_a_change(p):
    auc, level = p.numbers[2], p.numbers[3] if p.numbers[3:] else 0
    changes = {
        "multiplied": lambda s: s * level,
        "subtracted": lambda s: s - level,
        "squared": lambda s: s**2,
        "by 1 − s": lambda s: 1 - s,
        "score is replaced by": lambda s: 0 * s,
        "at or above": lambda s: s >= level,
        "longest": lambda s: s + level * (np.arange(40) % 3 == 0),
        "other class": lambda s: s,
    }
    change, gold = changes[only(each for each in changes if each in p)], np.arange(40) % 2
    scores = np.random.default_rng(0).random(40) * 0.7 + 0.3 * gold
    old = metrics.roc_auc_score(gold, scores)
    new = metrics.roc_auc_score(1 - gold if "other class" in p else gold, change(scores))
    results = [(old, auc), (1 - old, 1 - auc), (0.5, 0.5)]
    return next((f"{said:.2f}" for got, said in results if np.isclose(got, new)), "cannot")


def the_score_to_report(p):
    return p.table["F1 on test"][np.argmax(p.table["F1 on dev"])]


def cheapest_policy(p):
    total, targets, *prices = p.numbers
    errors = p.table | {"nothing": (0, targets), "everything": (total - targets, 0)}
    return best({name: -np.dot(prices, counts) for name, counts in errors.items()})


def move_to_another_prevalence(p):
    found, rate, *shares = p.numbers
    scorers = {
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "f1": metrics.f1_score,
        "accuracy": metrics.accuracy_score,
        "balanced accuracy": metrics.balanced_accuracy_score,
    }
    names = re.sub(" (rises|falls|is unchanged)", "", p.choices[0].lower()).split(", and ")
    weights = [
        [s * found, (100 - s) * rate, s * (100 - found), (100 - s) * (100 - rate)] for s in shares
    ]
    return moves(
        *([scorers[n](*binary(1, 1, 1, 1), sample_weight=w) for n in names] for w in weights)
    )


def balanced_accuracy_from_a_table(p):
    return metrics.balanced_accuracy_score(*p.labels())


def mcc_from_a_table(p):
    return metrics.matthews_corrcoef(*p.labels())


def width_of_the_next_interval(p):
    accuracy, size, _, _, stated, new_size, _ = p.numbers

    def width(items):
        scores = np.random.default_rng(0).binomial(items, accuracy, 4000) / items
        return np.ptp(np.percentile(scores, [2.5, 97.5]))

    assert stated == round(2 * 1.96 * np.sqrt(accuracy * (1 - accuracy) / size), 2)
    return best({each: -abs(np.log(float(each) / width(new_size))) for each in p.choices})


def read_the_paired_test(p):
    (first, (a, *_)), (second, (b, *_)), (_, (lead, low, high)) = p.table.items()
    assert np.isclose(a - b, lead)
    return first if low > 0 else second if high < 0 else "cannot tell"


def kappa_from_a_table(p):
    return metrics.cohen_kappa_score(*p.labels())


def agreement_that_is_only_chance(p):
    kappas = {}
    for question, (yes, agreed) in p.table.items():
        differ = (100 - agreed) * 10
        labels = binary(20 * yes - differ, differ, differ, 20 * (100 - yes) - differ)
        kappas[question] = metrics.cohen_kappa_score(*labels)
    assert sorted(kappas.values())[1] > 0.4
    return only(question for question, kappa in kappas.items() if abs(kappa) < 0.1)
