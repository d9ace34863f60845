import importlib
import json
import random
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest, bootstrap, permutation_test
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from evalcourse.authoring.draws import draws_of
from evalcourse.catalogue import exercises
from nlpeval import data
from nlpeval.canvas import rounded
from nlpeval.checks.explained import judge
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.values import same
from nlpeval.data import files, prompted
from nlpeval.pictures.seeds import seed_explorer
from nlpeval.pictures.shuffling import shuffle_explorer
from nlpeval.pictures.simulated_tests import (
    DISAGREEMENTS,
    comparisons_explorer,
    power_explorer,
)
from oracles import ROOT, lesson_text, solutions_of

UNIT = "13-significance"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
master = json.loads((ROOT / "source" / UNIT / f"{UNIT}.ipynb").read_bytes())
reviews = pd.DataFrame(data.site_reviews())
runs = pd.DataFrame(data.training_runs())
by_seed = runs.pivot_table("accuracy", index="seed", columns="system")


def alt(explorer, **values):
    return explorer.draw(**explorer.values() | values).alt


def exact_p(wins, losses):
    return mcnemar([[0, wins], [losses, 0]], exact=True).pvalue


def our_p(wins, losses):
    first = [1] * wins + [0] * losses
    return solution.mcnemar_p([1] * len(first), first, [1 - each for each in first])


def gains_over(rival, rows=reviews):
    return (rows.flan == rows.gold).astype(int) - (rows[rival] == rows.gold)


def split(gains):
    return int(np.sum(gains == 1)), int(np.sum(gains == -1))


def every_swaps_p(first, second):
    gaps = abs(np.array(list(product([1, -1], repeat=len(first)))) @ np.subtract(first, second))
    return np.mean(gaps >= gaps[0])


def marked_cases(name):
    """All that a check or a hidden test can give the exercise, with what it expects."""
    key, parts = key_for(name), draws_of(name, master, vars(solution))
    hidden = [(draw.case, draw.want) for part in parts for draw in part.hidden]
    visible = zip(key.cases, key.expected, strict=True)
    return [(case, want.value) for case, want in [*visible, *hidden]]


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), max_size=40))
def test_mcnemar_agrees_with_statsmodels(items):
    gold, first, second = ([item[place] for item in items] for place in range(3))
    gains = np.array([(a == g) - (b == g) for g, a, b in items])
    assert solution.mcnemar_p(gold, first, second) == pytest.approx(exact_p(*split(gains)))


@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.1])
def test_holm_agrees_with_statsmodels(alpha):
    values = np.random.default_rng(round(1 / alpha)).uniform(0, alpha**0.25 / 2, 30) ** 4 / 2
    values = [*values, *np.linspace(alpha / 40, alpha, 10)]
    expected = multipletests(values, alpha, method="holm")[0]
    assert 0 < expected.sum() < len(values)
    assert solution.holm_correction(dict(enumerate(values)), alpha) == dict(enumerate(expected))


def test_the_shuffle_agrees_with_scipys_permutation_test():
    def lead(first, second, axis):
        return np.sum(first - second, axis=axis)

    for (first, second, shuffles, seed), _ in marked_cases("shuffle_test"):
        if shuffles >= 100:
            result = permutation_test((first, second), lead, permutation_type="samples")
            assert result.pvalue == pytest.approx(every_swaps_p(first, second))
            ours = solution.shuffle_test(first, second, shuffles, seed)
            assert ours == pytest.approx(result.pvalue, abs=0.03)


def test_fair_draws_fail_an_exercise_less_than_once_in_100_000():
    """A count of far shuffles, or of winning trials, is binomial however it is drawn."""

    def risk(chance, draws, extra, expected):
        counts = np.arange(draws + 1)
        wrong = [
            not same((count + extra) / (draws + extra), expected) for count in range(draws + 1)
        ]
        return binom.pmf(counts[wrong], draws, chance).sum()

    risks = []
    for (first, second, shuffles, _), expected in marked_cases("shuffle_test"):
        leads = np.subtract(first, second)
        sweep = len(set(np.sign(leads))) == 1
        chance = 2 / 2 ** len(first) if sweep else every_swaps_p(first, second)
        risks.append(risk(chance, shuffles, 1, expected))
    for (scores, rival, n, trials, _), expected in marked_cases("lucky_win"):
        chance = binom.sf(0, n, np.mean(np.greater(scores, rival)))
        risks.append(risk(chance, trials, 0, expected))
    assert len(risks) > 60 and sum(risks) < 1e-5


@pytest.mark.parametrize("name", ["shuffle_test", "lucky_win"])
def test_an_answer_that_ignores_its_seed_fails(name):
    seeds = iter(range(1000))
    verdict = judge(key_for(name), lambda *case: getattr(solution, name)(*case[:-1], next(seeds)))
    assert (verdict.state, verdict.mistake) == ("not yet", "seed-ignored")


@pytest.mark.parametrize("name", ["shuffle_test", "lucky_win"])
def test_mistakes_are_named_with_other_draws_than_the_catalogues(name):
    (exercise,) = (each for each in exercises(UNIT) if each.name == name)
    for wrong in exercise.wrong_answers:

        def answer(*case, function=wrong.function):
            return function(*case[:-1], case[-1] + 1000)

        named = [judge(key_for(name), answer, edge).mistake for edge in (False, True)]
        assert next(filter(None, named), "") == wrong.mistake


def test_a_p_value_is_neither_rounded_nor_zero():
    key = key_for("shuffle_test")
    for places in (1, 4):
        verdict = judge(key, lambda *case, n=places: round(solution.shuffle_test(*case), n), True)
        assert verdict.state == "not yet"
    assert not any(same(0.0, want.value) for want in key.expected[key.first_edge_case :])
    assert ", give or take 0.05." in judge(key, lambda *case: 0.5).evidence


def test_a_seed_fixes_the_solutions_draws():
    for function, case in [
        (solution.shuffle_test, ([5, 4, 1], [2, 3, 2], 9)),
        (solution.lucky_win, ([1, 2, 3], 2, 2, 10)),
    ]:
        first, again = ([function(*case, seed) for seed in range(10)] for _ in range(2))
        assert first == again and len(set(first)) > 1


@pytest.mark.parametrize(("disagreements", "least"), [(10, 0.01), (44, 0.04), (200, 0.03)])
def test_mcnemar_raises_a_false_alarm_at_most_once_in_twenty(disagreements, least):
    p = np.array([our_p(wins, disagreements - wins) for wins in range(disagreements + 1)])
    simulated = p[np.random.default_rng(0).binomial(disagreements, 0.5, 100_000)]
    assert least < np.mean(simulated <= 0.05) <= 0.05


def test_the_shuffle_raises_a_false_alarm_about_once_in_twenty():
    rng, trials = random.Random(0), 2000
    alarms = 0
    for seed in range(trials):
        ease = rng.choices(range(100), k=15)  # shared by both systems, as an item's ease is
        first, second = ([each + rng.randrange(50) for each in ease] for _ in range(2))
        alarms += solution.shuffle_test(first, second, 39, seed) <= 0.05
    low, high = binom.interval(0.999, trials, 0.05)
    assert low <= alarms <= high


def test_twenty_comparisons_mislead_as_the_lesson_says_and_holm_mends_it():
    p = np.array([our_p(wins, DISAGREEMENTS - wins) for wins in range(DISAGREEMENTS + 1)])
    papers = p[np.random.default_rng(0).binomial(DISAGREEMENTS, 0.5, (5000, 20))]
    assert np.mean(papers.min(axis=1) <= 0.05) == pytest.approx(0.64, abs=0.025)
    assert f"1 - 0.95^{{20}} = {1 - 0.95**20:.2f}" in prose
    verdicts = [solution.holm_correction(dict(enumerate(paper)), 0.05) for paper in papers.tolist()]
    assert 0.01 < np.mean([any(each.values()) for each in verdicts]) <= 0.05
    explorer = comparisons_explorer()
    assert " 5 of 100" in explorer.picture.alt and "5 papers raise a false alarm" in prose
    assert "62 of 100" in alt(explorer, comparisons=20) and "With twenty, 62 do" in prose
    assert " 4 of 100" in alt(explorer, comparisons=20, corrected=True)


@pytest.mark.parametrize(("lead", "items"), [(0.04, 500), (0.02, 2000), (0.01, 8000)])
def test_the_rule_of_thumb_gives_a_power_of_about_0_8(lead, items):
    assert items == round(8 * 0.1 / lead**2) and f"| {items:,} |" in prose
    shares = [(0.1 + lead) / 2, (0.1 - lead) / 2, 0.9]
    wins, losses, _ = np.random.default_rng(0).multinomial(items, shares, 10_000).T
    assert np.mean(2 * binom.cdf(losses, wins + losses, 0.5) <= 0.05) == pytest.approx(
        0.8, abs=0.03
    )


def test_power_in_the_prose_and_the_picture():
    explorer = power_explorer()
    assert " 7 of 100" in explorer.picture.alt and "only 7 test sets in 100" in prose
    assert "78 of 100" in alt(explorer, items=8000) and "8,000 items to reach 78" in prose
    dots = [shape.attributes for shape in explorer.picture.shapes if shape.tag == "circle"]
    twice_the_truth = 40 + 660 * 0.06 / 0.12
    assert min(dot["cx"] for dot in dots if dot["fill"] == "blue") > twice_the_truth


def test_the_bold_number_and_its_p_value():
    for name in ["logistic", "distilbert", "flan"]:
        right = reviews[name] == reviews.gold
        assert f"| {name} | {right.sum()} | {rounded(right.mean(), 3)} |" in prose.replace("*", "")
    assert split(gains_over("distilbert")) == (35, 24)
    for wins, losses, sentence in [
        (15, 5, "15 wins against 5, $p = {:.4f}$"),
        (35, 24, "35 against 24, $p = {:.4f}$"),
        (4, 1, "(1 + 5) / 32 = {:.3f}$"),
    ]:
        assert sentence.format(exact_p(wins, losses)) in prose
    far = int(re.search(r"more: (\d+) of 5,000", alt(shuffle_explorer(), shuffles=5000))[1])
    assert far / 5000 == pytest.approx(exact_p(35, 24), abs=0.015)


def test_leads_with_their_intervals():
    def row(gains, ends):
        return f"| {rounded(gains.mean(), 3)} | {rounded(ends[0], 3)} to {rounded(ends[1], 3)} |"

    for rival, p in [("logistic", "below 0.001"), ("distilbert", "0.193")]:
        gains = gains_over(rival).to_numpy()
        ends = bootstrap([gains], np.mean, method="percentile", random_state=13).confidence_interval
        assert f"{row(gains, ends)} {p} |" in prose
    assert exact_p(*split(gains_over("logistic"))) < 0.001
    made_up = np.repeat([1, -1, 0], [5150, 4850, 90_000])
    ends = made_up.mean() + np.array([-1.96, 1.96]) * made_up.std() / len(made_up) ** 0.5
    assert f"{row(made_up, ends)} {rounded(exact_p(5150, 4850), 3)} |" in prose


def test_holms_worked_table():
    rows = re.findall(r"\| (0\.\d+) \| 0.05 / \d = [\d.]+ \| (yes|no)", prose)
    passed = multipletests([float(p) for p, _ in rows], method="holm")[0]
    assert list(passed) == [verdict == "yes" for _, verdict in rows] == [True, True, False, False]


def test_seeds_and_folds_in_the_prose_the_picture_and_the_card():
    narrow, wide = by_seed.narrow, by_seed.wide
    assert f"from {rounded(narrow.min(), 3)} to {rounded(narrow.max(), 3)}" in prose
    assert f"mean is {rounded(narrow.mean(), 3)} and wide's is {rounded(wide.mean(), 3)}" in prose
    assert f"{narrow.mean():.3f} ± {narrow.std():.3f}" in prose
    explorer = seed_explorer()
    assert alt(explorer, tries=10).endswith("wide.") and alt(explorer, tries=11).endswith("narrow.")
    assert f"eleventh try: {rounded(narrow[10], 3)} to {rounded(wide[0], 3)}" in prose
    assert "mean of 20: 0.734. wide, mean of 20: 0.761" in alt(explorer, tries=20, fair=True)
    folds = runs.pivot_table("accuracy", index="fold", columns="system")
    assert f"{folds.wide.max():.2f} on one fold and {folds.wide.min():.2f} on another" in prose
    assert folds.wide.max() - folds.wide.min() > wide.mean() - narrow.mean()
    card = (files.TEXTS.parent / "README.md").read_text(encoding="utf-8")
    for _, scores in by_seed.items():
        assert " | ".join(rounded(x, 3) for x in scores.agg(["mean", "min", "max"])) in card


def test_the_script_remakes_the_bundled_runs(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    script = importlib.import_module("train_over_seeds")
    monkeypatch.setattr(script, "SEEDS", 1)
    with pytest.warns(script.ConvergenceWarning):
        (fresh,) = script.training_runs(script.HIDDEN_UNITS["narrow"]).outputs
    # Another machine's arithmetic may move an item.
    assert fresh == pytest.approx(files.read_predictions("training_runs")["narrow"][0], abs=0.02)


def test_the_three_decisions_agree_with_pandas_and_statsmodels():
    choices, news = pd.DataFrame(prompted.choices()), data.news()
    choices["right"] = choices.predicted == choices.gold
    right = choices.pivot(index="item", columns=["model", "wording", "order"], values="right")
    gains = right["flan-t5-small"].astype(int)
    gains = gains.sub(np.equal(news.gold, news.predictions["logistic"]), axis="index")
    p = gains.apply(lambda column: binomtest(split(column)[0], column.abs().sum()).pvalue)
    leads, best = gains.sum()[multipletests(p, method="holm")[0]], gains.sum().idxmax()
    assert p[best] < 0.05  # the editor's claim
    assert solution.keep_or_switch() == {
        "wins": split(gains[best])[0],
        "p": pytest.approx(p[best]),
        "better": sum(leads > 0),
        "worse": sum(leads < 0),
        "decision": "keep",
    }

    medium, wide = ((320 * by_seed[name]).round().to_numpy() for name in ["medium", "wide"])
    assert solution.audit_seeds() == {
        "reported_lead": medium.max() - wide[0],
        "mean_lead": pytest.approx(medium.mean() - wide.mean()),
        "ahead": np.greater.outer(medium, wide).mean(),
        "decision": "wide",
    }

    base = right["flan-t5-base"]
    differ = base["question", "backwards"] != base["command", "forwards"]
    items = np.ceil(8 * differ.mean() / 0.02**2)
    expected = {"disagreements": differ.sum(), "items": items, "decision": "too few"}
    assert solution.plan_test_set() == expected


def test_the_flawed_table_is_possible_and_its_model_answer_counts_right():
    text = "\n".join("".join(cell["source"]) for cell in master["cells"])
    sizes = np.array(re.findall(r"\((\d+)(?: items)?\) \|", text), dtype=int)
    rows = [re.search(rf"\| {name} \|.*", text)[0] for name in ["baseline", "ours"]]
    baseline, ours = (np.array(re.findall(r"0\.\d+", row), dtype=float) * sizes for row in rows)
    assert abs(np.array([baseline, ours]) - np.round([baseline, ours])).max() < 0.1
    assert list(np.round(ours - baseline)) == [2, -1, 2, 1, 15]
    assert round(exact_p(31, 16), 2) == 0.04
