"""Units 11 to 13."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from solvers import best, moves, numbers, only


def rows_after_the_join(p):
    size, absent, twice, strangers = p.numbers
    ids = [*range(absent, size + strangers), *range(absent, absent + twice)]
    gold, predictions = pd.DataFrame({"id": range(size)}), pd.DataFrame({"id": ids})
    return len(eval(p.find("`(gold.merge.*)`"), {"gold": gold, "predictions": predictions}))


def the_lead_that_a_join_made(p):
    return best({name: np.prod(row) for name, row in p.table.items()})


def forecast_for_a_client(p):
    share = p.numbers[0]
    return np.average(
        [right / size for size, right in p.table.values()], weights=[100 - share, share]
    )


def two_vendors_two_test_sets(p):
    def winner(hard):
        return best(
            {n: (1 - hard) * a / b + hard * c / d for n, (a, b, c, d, _) in p.table.items()}
        )

    return f"{winner(1)}, {'whatever' if winner(0) == winner(1) else 'but only'}"


def which_slice_falls_short(p):
    return only(
        name for name, (_, _, high) in p.plotted().items() if high < p.numbers[0]
    ).capitalize()


def accuracy_without_the_leak(p):
    accuracy, size, leaked, leaked_right = p.numbers
    right = np.arange(size) < round(accuracy * size)
    return right[leaked_right : size - (leaked - leaked_right)].mean()


def the_behavioural_test_that_fails(p):
    return best({e: p.numbers[0] - n if "verdict" in e else n for e, (n,) in p.table.items()})


def see_through_the_bars(p):
    ahead, behind = p.find(r"does (\w+) get right than (\w+)")
    return (p.plotted()[ahead][0] - p.plotted()[behind][0]) * p.numbers[0]


def apply_the_extraction_rule(p):
    named = [re.findall("sport|politics|health|travel", reply) for _, reply in p.rows]
    labels = ["".join(each[:1] if "first" in p.bold[0] else each) for each in named]
    return metrics.accuracy_score([gold for gold, _ in p.rows], labels)


def a_change_of_rule(p):
    total, right, wrong, lost, moved = p.numbers[:5]
    assert total == right + wrong + lost
    moved_right = 0 if "none are" in p else moved if "all are" in p else p.numbers[6]
    sign = 1 if "kinder" in p else -1
    new = right + sign * moved_right, wrong + sign * (moved - moved_right)
    return moves(*((a / total, a / (a + b)) for a, b in [(right, wrong), new]))


def choose_across_prompts(p):
    summary = min if "cannot know" in p else np.mean if "equally often" in p else max
    return best({name: summary(scores) for name, scores in p.table.items()})


def calibration_error_from_bins(p):
    sizes, confidence, accuracy = np.array(p.rows, float).T
    return metrics.mean_absolute_error(accuracy, confidence, sample_weight=sizes)


def read_the_reliability_diagram(p):
    points = np.reshape(p.plotted()[p.find(r"the model (\w+)")], (4, 2))
    words = ["overconfident" if said > right else "underconfident" for said, right in points]
    assert words[0] == words[1] and words[2] == words[3]
    return f"is {words[0]} in the two left bins, and {words[2]}"


def coverage_for_a_promise(p):
    bins = list(p.table.values())
    right = np.concatenate([np.arange(size) < hits for size, hits in bins])
    confidence = np.repeat([numbers(name)[0] for name in p.table], [size for size, _ in bins])
    precision, _, thresholds = metrics.precision_recall_curve(right, confidence)
    return np.mean(confidence >= min(thresholds[precision[:-1] >= p.numbers[1] / 100]))


def pass_at_k(p):
    (samples, passing, *_), k = p.numbers, int(p.bold[0][-1])
    return np.mean([min(picks) < passing for picks in combinations(range(samples), k)])


def mean_reciprocal_rank(p):
    return np.mean([1 / min(ranks, default=np.inf) for ranks in p.table.values()])


def what_the_judge_prefers(p):
    wins = dict.fromkeys(["shown first", "shown second", *p.rows[0][0].split(", then ")], 0)
    for order, counts in p.table.items():
        names = order.split(", then ")
        for column, count in zip(p.header[1:], counts, strict=True):
            place = (
                int("second" in column)
                if column.startswith("the ")
                else names.index(column.split()[0])
            )
            wins[names[place]] += count
            wins[["shown first", "shown second"][place]] += count
    return best(wins)


def who_has_seen_the_test(p):
    return best({name: old - new for name, (old, new) in p.table.items()})


def the_most_convincing_lead(p):
    values = {
        name: mcnemar([[0, wins], [losses, 0]]).pvalue for name, (wins, losses) in p.table.items()
    }
    smallest, second = sorted(values.values())[:2]
    assert second > 2 * smallest
    return min(values, key=values.get)


def p_value_from_the_shuffles(p):
    leads = np.repeat(numbers(" ".join(p.header)), p.table["shuffles"])
    assert len(leads) == p.numbers[1]
    return np.mean(np.abs([*leads, p.numbers[0]]) >= p.numbers[0])


def mcnemar_from_a_table(p):
    return mcnemar(list(p.table.values()), exact=True).pvalue


def what_the_p_value_says(p):
    percent = round(100 * p.numbers[0])
    truths = [
        f"would show a gap at least this big about {percent}%",
        f"would show a smaller gap about {100 - percent}%",
        "is significant" if percent <= 5 else "is not significant",
    ]
    return only(each for each in p.choices if any(truth in each for truth in truths))


def real_and_large_enough(p):
    needed, _, _, low, high = p.numbers
    if low > 0:
        return "big enough" if low >= needed else "too small" if high < needed else "unclear"
    return "may yet" if high >= needed else "at best not"


def the_fair_lead_over_seeds(p):
    ours, rival = p.find(r"says that (\w+) beats (\w+)")
    return np.mean(p.table[ours]) - np.mean(p.table[rival])


def chance_of_a_false_alarm(p):
    return stats.binom.sf(0, *p.numbers[:2])


def count_by_holm(p):
    return sum(multipletests(p.numbers[1:-1], method="holm")[0])


def items_for_another_lead(p):
    size, _, old, new = p.numbers
    disagreements = size * old**2 / 8
    return 8 * disagreements / new**2


def review_the_claim(p):
    signs = {
        "for each method|left out of|strict score": "rules differed",
        "the best for|default settings": "more chances",
        "differ most|smallest p-value": "picked",
        "give the final score|final score was highest": "tuning",
        "every copy|all the parts": "among the training",
        "corrected the output|got wrong": "gold favours",
    }
    return only(objection for sign, objection in signs.items() if re.search(sign, p.text))
