import math
import random
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from statistics import mean
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise
from nlpeval.checks import OneOf

Labels = list[str]
Scores = list[int]
Runs = list[float]
PValues = dict[str, float]
Verdicts = dict[str, bool]
Report = dict[str, Any]


def wins_of(gold: Labels, ours: Labels, theirs: Labels) -> int:
    return sum(a == g and b != g for g, a, b in zip(gold, ours, theirs))


def sides(gold: Labels, first: Labels, second: Labels) -> list[int]:
    return sorted([wins_of(gold, first, second), wins_of(gold, second, first)])


def at_most(k: int, n: int) -> float:
    return sum(math.comb(n, i) for i in range(k + 1)) / 2**n


def lead_of(first: Scores, second: Scores) -> int:
    return sum(first) - sum(second)


def shuffled_leads(first: Scores, second: Scores, shuffles: int, seed: int) -> Any:
    signs = np.random.default_rng(seed).choice([-1, 1], size=(shuffles, len(first)))
    return signs @ np.subtract(first, second)


def estimate(far: Any) -> float:
    return (int(np.sum(far)) + 1) / (len(far) + 1)


def drawn_runs(scores: Runs, n: int, trials: int, seed: int) -> Any:
    return np.random.default_rng(seed).choice(scores, size=(trials, n))


def ranked(p_values: PValues) -> list[str]:
    return sorted(p_values, key=lambda name: p_values[name])


def until_one_fails(names: list[str], passes: list[bool]) -> Verdicts:
    return {name: all(passes[: place + 1]) for place, name in enumerate(names)}


def with_divisors(p_values: PValues, names: list[str]) -> Iterator[tuple[float, int]]:
    return ((p_values[name], len(names) - place) for place, name in enumerate(names))


mcnemar_p = Exercise(
    "mcnemar_p",
    objective=1,
    section="McNemar's test",
    hints=[
        "Count the items that only first gets right, and those that only second gets right.",
        "n is the sum of those two counts, and k is the smaller. The sum of ways includes k.",
        "Try a tie, such as 1 against 1, by hand. What does the formula give?",
    ],
    cases=[
        (list("aaa"), list("aaa"), list("bcb")),
        (list("abcabc"), list("bcaabc"), list("abcbbc")),
        (list("aabb"), list("aabc"), list("bbaa")),
    ],
    edge_cases=[
        (list("ab"), list("aa"), list("bb")),
        (list("ab"), list("ab"), list("ab")),
        ([], [], []),
    ],
)


@mcnemar_p.wrong("one-sided", "{got} counts only one side. The other system could have led too.")
def _(gold: Labels, first: Labels, second: Labels) -> float:
    few, many = sides(gold, first, second)
    return at_most(few, few + many)


@mcnemar_p.wrong(
    "exactly-k", "This counts only the split that happened. More lopsided ones count as well."
)
def _(gold: Labels, first: Labels, second: Labels) -> float:
    few, many = sides(gold, first, second)
    return min(1, 2 * math.comb(few + many, few) / 2 ** (few + many))


@mcnemar_p.wrong("k-left-out", "The sum stops one short. The split that happened counts too.")
def _(gold: Labels, first: Labels, second: Labels) -> float:
    few, many = sides(gold, first, second)
    return min(1, 2 * at_most(few - 1, few + many))


@mcnemar_p.wrong(
    "all-items-tossed",
    "This tosses a coin for every item. n is only the number of disagreements.",
    section="Only the disagreements count",
)
def _(gold: Labels, first: Labels, second: Labels) -> float:
    return min(1, 2 * at_most(sides(gold, first, second)[0], len(gold)))


@mcnemar_p.wrong(
    "different-labels-counted",
    "Two different wrong labels favour neither system. Exactly one must be right.",
    section="Only the disagreements count",
)
def _(gold: Labels, first: Labels, second: Labels) -> float:
    differing = sum(a != b for a, b in zip(first, second))
    return min(1, 2 * at_most(sides(gold, first, second)[0], differing))


@mcnemar_p.wrong("first-assumed-ahead", "This takes second to be the one that trails. Either may.")
def _(gold: Labels, first: Labels, second: Labels) -> float:
    return min(1, 2 * at_most(wins_of(gold, second, first), sum(sides(gold, first, second))))


@mcnemar_p.wrong("second-assumed-ahead", "This takes first to be the one that trails. Either may.")
def _(gold: Labels, first: Labels, second: Labels) -> float:
    return min(1, 2 * at_most(wins_of(gold, first, second), sum(sides(gold, first, second))))


@mcnemar_p.wrong("above-one", "{got} is no chance. In a tie the two sides overlap, so stop at 1.0.")
def _(gold: Labels, first: Labels, second: Labels) -> float:
    few, many = sides(gold, first, second)
    return 2 * at_most(few, few + many)


@mcnemar_p.wrong(
    "no-disagreement-is-zero",
    "A p-value of 0 would be proof of a difference. With no disagreements, it is 1.0.",
)
def _(gold: Labels, first: Labels, second: Labels) -> float:
    few, many = sides(gold, first, second)
    return min(1, 2 * at_most(few, few + many)) if many else 0.0


@mcnemar_p.right
def _(gold: Labels, first: Labels, second: Labels) -> Fraction:
    few, many = sides(gold, first, second)
    n = few + many
    return Fraction(sum(math.comb(n, i) for i in range(n + 1) if not few < i < many), 2**n)


@mcnemar_p.right
def _(gold: Labels, first: Labels, second: Labels) -> float:
    gains = [int(a == g) - int(b == g) for g, a, b in zip(gold, first, second)]
    n, k = len(gains) - gains.count(0), min(gains.count(1), gains.count(-1))
    return 1.0 if 2 * k == n else 2 * at_most(k, n)


shuffle_test = Exercise(
    "shuffle_test",
    objective=1,
    section="The p-value",
    hints=[
        "Swapping an item's two scores just changes the sign of their difference.",
        "In each shuffle, toss a new coin for every item, and drop the sign of the total.",
        "Seed once, before the loop. Seeding inside it makes every shuffle the same.",
    ],
    cases=[([1, 2, 5, 6, 4, 7, 9], [2, 3, 4, 5, 2, 5, 6], 2000, 0)],
    edge_cases=[([1, 3], [3, 1], 9, 0), ([2] * 30, [1] * 30, 4, 0)],
    within=0.05,
)


@shuffle_test.wrong(
    "one-sided", "This counts only the leader's side. A gap as big for the other system counts too."
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    return estimate(shuffled_leads(first, second, shuffles, seed) >= abs(lead_of(first, second)))


@shuffle_test.wrong(
    "signs-kept", "The leads kept their signs. A gap is a distance, whichever system is ahead."
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    return estimate(shuffled_leads(first, second, shuffles, seed) >= lead_of(first, second))


@shuffle_test.wrong(
    "real-gap-signed", "When second is ahead, the real gap comes out negative. Drop its sign too."
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    return estimate(abs(shuffled_leads(first, second, shuffles, seed)) >= lead_of(first, second))


@shuffle_test.wrong("strictly-bigger", "A shuffle whose gap equals the real one counts too.")
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    gaps = abs(shuffled_leads(first, second, shuffles, seed))
    return estimate(gaps > abs(lead_of(first, second)))


@shuffle_test.wrong(
    "unpaired",
    "This mixes the scores of different items. Swap only the two scores of the same item.",
    section="Luck alone",
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    pools = np.random.default_rng(seed).permuted(np.tile(first + second, (shuffles, 1)), axis=1)
    gaps = abs(pools[:, : len(first)].sum(axis=1) - pools[:, len(first) :].sum(axis=1))
    return estimate(gaps >= abs(lead_of(first, second)))


@shuffle_test.wrong(
    "every-shuffle-counted",
    "Every shuffle was counted, as if each had a gap as big as the real one.",
    section="Luck alone",
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    return estimate([True] * shuffles)


@shuffle_test.wrong(
    "real-result-left-out", "The real result counts as one more shuffle: add 1 above and below."
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    gaps = abs(shuffled_leads(first, second, shuffles, seed))
    return np.mean(gaps >= abs(lead_of(first, second)))


@shuffle_test.wrong(
    "seeded-in-the-loop",
    "Each result counts all of the shuffles or none, as if they were all the same. "
    "Do you seed inside the loop? Seed once, before it.",
    gives=lambda first, second, shuffles, seed: OneOf([1 / (shuffles + 1), 1.0]),
)
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    gap = abs(shuffled_leads(first, second, 1, seed)[0])
    return estimate([gap >= abs(lead_of(first, second))] * shuffles)


@shuffle_test.right
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    gaps = abs(shuffled_leads(first, second, shuffles, seed))
    return estimate(gaps >= abs(lead_of(first, second)))


@shuffle_test.right
def _(first: Scores, second: Scores, shuffles: int, seed: int) -> float:
    random.seed(seed)
    real, count = abs(sum(first) / len(first) - sum(second) / len(first)), 1
    for _ in range(shuffles):
        ours, theirs = list(first), list(second)
        for i in range(len(ours)):
            if random.getrandbits(1):
                ours[i], theirs[i] = theirs[i], ours[i]
        count += abs(sum(ours) / len(ours) - sum(theirs) / len(ours)) >= real
    return count / (shuffles + 1)


lucky_win = Exercise(
    "lucky_win",
    objective=2,
    section="Best of n",
    hints=[
        "One trial is n draws from the whole list, so the same score can come twice.",
        "A trial is a win if the highest of its draws is above the rival.",
        "Seed once, before the loop. Seeding inside it makes every trial the same.",
    ],
    cases=[([0.70, 0.72, 0.76], 0.75, 3, 3000, 0)],
    edge_cases=[([0.8, 0.8], 0.8, 2, 50, 0), ([0.8], 0.7, 2, 50, 0)],
    within=0.05,
)


@lucky_win.wrong("one-run", "{got} is the chance for a single run. A trial keeps the best of n.")
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return np.mean(drawn_runs(scores, 1, trials, seed) > rival)


@lucky_win.wrong("mean-of-n", "This takes a trial's mean. The team reports only its best run.")
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return np.mean(drawn_runs(scores, n, trials, seed).mean(axis=1) > rival + 1e-9)


@lucky_win.wrong(
    "not-put-back", "This never draws a score twice in a trial. Put each back before the next draw."
)
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    rng = random.Random(seed)
    return sum(max(rng.sample(scores, n)) > rival for _ in range(trials)) / trials


@lucky_win.wrong(
    "best-of-all", "This keeps the best of all the scores. Each trial has only its own n draws."
)
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return float(max(scores) > rival)


@lucky_win.wrong("tie-wins", "A score equal to the rival's does not beat it.")
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return np.mean(drawn_runs(scores, n, trials, seed).max(axis=1) >= rival)


@lucky_win.wrong(
    "seeded-in-the-loop",
    "Each result is 0 or 1, as if all the trials were the same. "
    "Do you seed inside the loop? Seed once, before it.",
    gives=lambda scores, rival, *_: OneOf(sorted({float(score > rival) for score in scores})),
)
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return float(drawn_runs(scores, n, 1, seed).max() > rival)


@lucky_win.right
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    return np.mean(drawn_runs(scores, n, trials, seed).max(axis=1) > rival)


@lucky_win.right
def _(scores: Runs, rival: float, n: int, trials: int, seed: int) -> float:
    random.seed(seed)
    draws = random.choices(scores, k=n * trials)
    bests = [max(draws[start : start + n]) for start in range(0, len(draws), n)]
    return mean(best > rival for best in bests)


holm_correction = Exercise(
    "holm_correction",
    objective=3,
    section="Holm's correction",
    hints=[
        "Sort the names by their p-values, so that each p-value keeps its name.",
        "The divisor starts at the number of comparisons, and goes down by one each time.",
        "Remember whether any earlier one has failed. The result needs every name.",
    ],
    cases=[
        ({"news": 0.2, "chat": 0.01}, 0.05),
        ({"news": 0.04, "chat": 0.01}, 0.05),
        ({"news": 0.03, "chat": 0.04}, 0.05),
        ({"news": 0.04, "chat": 0.08}, 0.1),
    ],
    edge_cases=[
        ({"news": 0.025, "chat": 0.5}, 0.05),
        ({"news": 0.02, "chat": 0.02, "blog": 0.5}, 0.05),
        ({"news": 0.03, "chat": 0.03}, 0.05),
        ({}, 0.05),
    ],
)


@holm_correction.wrong(
    "uncorrected",
    "Every p-value was held against alpha itself. The first bar is alpha / m.",
    section="Many comparisons",
)
def _(p_values: PValues, alpha: float) -> Verdicts:
    return {name: p <= alpha for name, p in p_values.items()}


@holm_correction.wrong(
    "bonferroni", "One bar for all is Bonferroni's correction. Holm's bar rises after each pass."
)
def _(p_values: PValues, alpha: float) -> Verdicts:
    return {name: p <= alpha / len(p_values) for name, p in p_values.items()}


@holm_correction.wrong(
    "never-stops", "A larger p-value passed after a smaller one had failed. Stop at the first."
)
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = ranked(p_values)
    return dict(zip(names, [p <= alpha / m for p, m in with_divisors(p_values, names)]))


@holm_correction.wrong("unsorted", "This takes them in the dict's order. Start with the smallest.")
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = list(p_values)
    return until_one_fails(names, [p <= alpha / m for p, m in with_divisors(p_values, names)])


@holm_correction.wrong(
    "bars-reversed", "The bars are in the wrong order. The smallest p-value has the strictest."
)
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = ranked(p_values)
    return until_one_fails(names, [p_values[n] <= alpha / m for m, n in enumerate(names, 1)])


@holm_correction.wrong("alpha-ignored", "This always uses 0.05. Use the alpha that it is given.")
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = ranked(p_values)
    return until_one_fails(names, [p <= 0.05 / m for p, m in with_divisors(p_values, names)])


@holm_correction.wrong("strictly-below", "A p-value equal to its bar passes it.")
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = ranked(p_values)
    return until_one_fails(names, [p < alpha / m for p, m in with_divisors(p_values, names)])


@holm_correction.right
def _(p_values: PValues, alpha: float) -> Verdicts:
    names = ranked(p_values)
    return until_one_fails(names, [p * m <= alpha for p, m in with_divisors(p_values, names)])


@holm_correction.right
def _(p_values: PValues, alpha: float) -> Verdicts:
    values = sorted(p_values.values())
    failing = [p for p in values if p > alpha / (len(values) - bisect_left(values, p))]
    return {name: p < min(failing, default=2) for name, p in p_values.items()}


keep_or_switch = Exercise(
    "keep_or_switch",
    objective=3,
    section="Holm's correction",
    hints=[
        "Make six lists of 320 topics, one for each wording and order of flan-t5-small.",
        "Test each list against logistic, and correct the six p-values together.",
        "A p-value does not say who is ahead. For each significant prompt, compare the accuracies.",
    ],
)


@keep_or_switch.wrong(
    "uncorrected",
    "The best prompt was picked from six. Its p-value must pass Holm's bar, not 0.05.",
    section="Many comparisons",
)
def _() -> Report:
    return {"wins": 54, "p": 0.031418, "better": 1, "worse": 3, "decision": "switch"}


@keep_or_switch.wrong(
    "direction-ignored",
    "A significant difference can be a loss. See which system is ahead in each.",
    section="The p-value",
)
def _() -> Report:
    return {"wins": 54, "p": 0.031418, "better": 3, "worse": 0, "decision": "switch"}


@keep_or_switch.wrong(
    "one-sided", "That p-value counts only one side. Double it.", section="McNemar's test"
)
def _() -> Report:
    return {"wins": 54, "p": 0.015709, "better": 1, "worse": 3, "decision": "switch"}


@keep_or_switch.wrong(
    "losses-for-wins",
    '"wins" counts the items that only logistic gets right. Count the other side.',
    section="Only the disagreements count",
)
def _() -> Report:
    return {"wins": 33, "p": 0.031418, "better": 0, "worse": 3, "decision": "keep"}


@keep_or_switch.right
def _() -> Report:
    return dict(decision="keep", worse=3, better=0, p=0.0314, wins=54)


@keep_or_switch.right
def _() -> Report:
    return {"wins": 54, "p": 2 * at_most(33, 87), "better": 0, "worse": 3, "decision": "Keep"}


audit_seeds = Exercise(
    "audit_seeds",
    objective=2,
    section="Best of n",
    hints=[
        "First make two lists of 20 scores. Each score adds up five of the dicts.",
        "The report took the highest of medium's list, and just one of wide's.",
        "Pair each of medium's scores with every one of wide's, not only with the same seed.",
    ],
)


@audit_seeds.wrong("best-against-best", "The report ran wide only once, with seed 0.")
def _() -> Report:
    return {"reported_lead": -4, "mean_lead": -4.25, "ahead": 0.1, "decision": "wide"}


@audit_seeds.wrong("ties-counted", 'A tie is not higher, so it does not count towards "ahead".')
def _() -> Report:
    return {"reported_lead": 2, "mean_lead": -4.25, "ahead": 0.1625, "decision": "wide"}


@audit_seeds.wrong(
    "same-seeds-only", "That pairs each seed only with its namesake. There are 400 pairings."
)
def _() -> Report:
    return {"reported_lead": 2, "mean_lead": -4.25, "ahead": 0.05, "decision": "wide"}


@audit_seeds.wrong(
    "mean-of-folds",
    "That is the mean lead on one fold. A seed's score adds up its five folds.",
    section="Seeds and folds",
)
def _() -> Report:
    return {"reported_lead": 2, "mean_lead": -0.85, "ahead": 0.1, "decision": "wide"}


@audit_seeds.wrong("best-run-trusted", "A new seed is a typical run, not the best one of twenty.")
def _() -> Report:
    return {"reported_lead": 2, "mean_lead": -4.25, "ahead": 0.1, "decision": "medium"}


@audit_seeds.right
def _() -> Report:
    return dict(decision="wide", ahead=40 / 400, mean_lead=239.4 - 243.65, reported_lead=245 - 243)


@audit_seeds.right
def _() -> Report:
    return {"reported_lead": 2.0, "mean_lead": np.float64(-4.25), "ahead": 0.1, "decision": "Wide"}


plan_test_set = Exercise(
    "plan_test_set",
    objective=4,
    section="How many items?",
    hints=[
        "For each prompt, list which of the 320 items it gets right. Compare the two lists.",
        "The rule wants the share of disagreements, not their number.",
        "The lead in the rule is the one that would matter, not the one in the trial.",
    ],
)


@plan_test_set.wrong(
    "different-labels-counted",
    "Two different wrong topics favour neither prompt. Exactly one must be right.",
    section="Only the disagreements count",
)
def _() -> Report:
    return {"disagreements": 28, "items": 1750, "decision": "too few"}


@plan_test_set.wrong(
    "trial-lead-used", "That plans for the trial's own lead. Plan for the lead that would matter."
)
def _() -> Report:
    return {"disagreements": 27, "items": 1411, "decision": "enough"}


@plan_test_set.wrong("lead-not-squared", "The rule divides by the square of the lead.")
def _() -> Report:
    return {"disagreements": 27, "items": 34, "decision": "enough"}


@plan_test_set.wrong("rounded-down", "Round the number of items up.")
def _() -> Report:
    return {"disagreements": 27, "items": 1687, "decision": "too few"}


@plan_test_set.right
def _() -> Report:
    return dict(decision="too few", items=1688, disagreements=17 + 10)


@plan_test_set.right
def _() -> Report:
    return {"disagreements": 27, "items": np.ceil(8 * 27 / 320 / 0.0004), "decision": "Too few"}
