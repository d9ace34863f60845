import re
from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from nlpeval import data
from nlpeval.canvas import rounded
from nlpeval.checks.judging.plain import plain
from nlpeval.data import files
from nlpeval.pictures.lost_rows import join_explorer
from nlpeval.pictures.probes import TESTS, probe_explorer
from nlpeval.pictures.slices import (
    SLICERS,
    axis_explorer,
    interval_of,
    mix_explorer,
    slice_explorer,
)
from oracles import ROOT, lesson_text, solutions_of

UNIT = "11-error-analysis"
SYSTEMS = ["logistic", "distilbert", "flan"]
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
master = (ROOT / "source" / UNIT / f"{UNIT}.ipynb").read_text("utf-8")
reviews, training = pd.DataFrame(data.site_reviews()), pd.DataFrame(data.site_training())
right = reviews[SYSTEMS].eq(reviews["gold"], axis=0)


def alt_at(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.picture.alt


def lead_interval(rows):
    leads = right["flan"][rows].astype(int) - right["distilbert"][rows]
    result = stats.bootstrap([leads], np.mean, method="percentile", random_state=0)
    return "{:.2f} to {:.2f}".format(*result.confidence_interval)


def test_the_reviews_are_varied_and_only_stock_phrases_repeat():
    everything = pd.concat([reviews, training])
    assert len(training) == 347 and everything["id"].is_unique
    texts = [tuple(re.findall(r"[\w']+", text.lower())) for text in everything["text"]]
    assert max(len(text) for text, times in Counter(texts).items() if times > 1) <= 4
    longer = [set(text) for text in texts if len(text) > 7]
    assert max(len(a & b) / len(a | b) for a, b in combinations(longer, 2)) < 0.6


def test_the_card_has_the_accuracies_and_the_logistic_scores_equal_a_fresh_run():
    card = (files.TEXTS.parent / "README.md").read_text("utf-8")
    for name in SYSTEMS:
        assert re.search(rf"\| `{name}` \|.*\| {right[name].mean():.3f} \|", card)
    classifier = LogisticRegression(C=100, solver="newton-cg", tol=1e-10)
    model = make_pipeline(TfidfVectorizer(), classifier).fit(training["text"], training["gold"])
    scores = model.predict_proba(reviews["text"])[:, 0]
    assert scores == pytest.approx(reviews["logistic_score"].to_numpy(), abs=1e-5)
    assert not {"canada", "iraq"} & set(model[0].vocabulary_)


@pytest.mark.filterwarnings("error")
def test_the_assignments_own_cells_give_no_warning():
    assert len(solutions_of(UNIT).flan_curve) > 100


def test_slice_scores_agree_with_scikit_learn():
    table = solution.results_of("flan")
    scores = solution.slice_scores(table, "gold")
    _, recall, _, support = metrics.precision_recall_fscore_support(table.gold, table.predicted)
    assert scores["accuracy"].tolist() == pytest.approx(recall)
    assert scores["support"].tolist() == support.tolist()


def test_the_assignments_curve_is_scikit_learns():
    table = solution.results_of("flan")
    plot = plain(solution.plot_pr_curve(solution.flan_curve, table, "negative"))
    solution.plt.close("all")
    precision, recall, _ = metrics.precision_recall_curve(table.gold == "negative", table.score)
    assert np.array(plot.series[0]) == pytest.approx(np.column_stack([recall, precision])[-2::-1])
    assert plot.straights[0][0][1] == pytest.approx(59 / 132)


def test_the_assignments_figures_are_the_datas():
    hotel = reviews["topic"] == "hotel"
    for name, accuracy, *ends in solution.hotel_scores.to_numpy():
        assert accuracy == round(right[name][hotel].mean(), 3)
        expected = stats.binom.ppf([0.025, 0.975], 132, right[name][hotel].mean()) / 132
        assert ends == expected.round(3).tolist()
    counts = right[hotel].groupby(reviews["gold"])
    for slice_, gold in [("complaints", "negative"), ("praise", "positive")]:
        _, distilbert, flan = counts.sum().loc[gold]
        assert f"| {slice_} | {counts.size()[gold]} | {distilbert} | {flan} |" in master
    weights = np.where(reviews["gold"][hotel] == "negative", 0.1 / 59, 0.9 / 73)
    forecast = {name: np.average(right[name][hotel], weights=weights) for name in SYSTEMS[1:]}
    assert solution.inbox_forecast() == pytest.approx(forecast | {"baseline": 0.9})
    assert f"interval of {lead_interval(hotel & (reviews['gold'] == 'negative'))}" in master
    sarcastic = right["flan"][hotel & (reviews["wording"] == "sarcastic")]
    assert f"only {sarcastic.sum()} of the {len(sarcastic)} sarcastic" in master


def test_the_careless_join_is_what_pandas_does():
    gold = pd.DataFrame({"id": range(1, 9), "gold": list("pnnpnppn")})
    said = pd.DataFrame({"id": [6, 1, 4, 4, 2, 7], "predicted": "p"})
    merged, honest = gold.merge(said), solution.join_predictions(gold, said.drop_duplicates())
    accuracies = [(each["gold"] == each["predicted"]).mean() for each in (merged, honest)]
    assert list(solution.careless_join().values()) == pytest.approx([len(merged), *accuracies])


def test_dropping_unanswered_rows_raises_the_score():
    assert "266/300 = 0.89; every row kept, 266/600 = 0.44" in alt_at(join_explorer(), lost=300)
    assert "from 0.82 to 0.89" in prose and "falls to 0.44" in prose


@pytest.mark.parametrize(("hits", "size"), [(6, 27), (494, 600), (0, 5), (5, 5)])
def test_the_pictures_intervals_are_the_binomials(hits, size):
    expected = stats.binom.ppf([0.025, 0.975], size, hits / size) / size
    assert interval_of(hits / size, size) == pytest.approx(expected)


def test_slices_in_the_prose():
    explorer = slice_explorer()
    assert "plain, 398 reviews, 0.93" in explorer.picture.alt
    assert "sarcastic, 27 reviews, 0.22" in explorer.picture.alt
    assert "0.93 on plain reviews and 0.22 on sarcasm" in prose
    lengths = alt_at(explorer, by="length")
    assert "5 words, 130 reviews, 0.95" in lengths and "12 words, 102 reviews, 0.60" in lengths
    assert "0.95 on the shortest reviews and 0.60 on the longest" in prose
    negation = alt_at(explorer, by="negation")
    assert "negation, 75 reviews, 0.76 (0.67 to 0.85). no negation, 525 reviews, 0.83" in negation
    words = reviews["text"][reviews["wording"] == "plain"].str.split().str.len()
    assert f"{sum(words > 12)} are plain; of the 130 shortest, {sum(words <= 5)} are" in prose
    length = reviews["text"].str.split().str.len()
    gaps = [
        right["flan"][rows & (length <= 5)].mean() - right["flan"][rows & (length > 12)].mean()
        for rows in (length > 0, reviews["wording"] == "plain")
    ]
    assert "shrinks from {:.2f} to {:.2f}".format(*gaps) in prose


def test_only_logistic_shows_a_gap_between_styles():
    praise = reviews[reviews["gold"] == "positive"]
    tables = {name: pd.crosstab(praise["style"], praise[name]) for name in SYSTEMS}
    assert [n for n in SYSTEMS if stats.fisher_exact(tables[n]).pvalue < 0.05] == ["logistic"]
    casual, rest = tables["logistic"]["negative"] / tables["logistic"].sum(axis=1)
    assert f"{casual:.2f} of casual praise, against {rest:.2f}" in prose

    def gap(first, second, axis):
        return first.mean(axis) - second.mean(axis)

    for name in SYSTEMS:
        groups = [group[name].to_numpy() == "negative" for _, group in praise.groupby("style")]
        result = stats.bootstrap(groups, gap, method="percentile", random_state=0)
        low, high = result.confidence_interval
        claim = f"gap is {casual - rest:.2f}, with a 95% interval of {low:.2f} to {high:.2f}"
        assert claim in prose if name == "logistic" else low < 0 < high


def test_the_mix_changes_the_winner():
    explorer = mix_explorer()
    assert explorer.picture.alt.startswith("With 17%")
    verdicts = [alt_at(explorer, percent=n).split(". ")[-1] for n in (37, 40, 43)]
    assert verdicts == ["flan is ahead.", "They are level.", "distilbert is ahead."]
    hits = right.groupby(reviews["wording"]).sum().loc[["mixed", "sarcastic"]]
    behind = hits["distilbert"] - hits["flan"]
    assert behind.min() > 0 and f"just {behind.sum()} reviews in 103" in prose


def test_leakage_in_the_prose():
    unseen = solution.unseen_items(reviews, training).index
    assert len(unseen) == 588 and right.drop(unseen).all(axis=None)
    assert reviews["text"].isin(training["text"]).sum() == 1
    assert f"from 0.62 to {right['logistic'][unseen].mean():.2f}" in prose


def test_behavioural_tests_in_the_prose():
    explorer = probe_explorer()
    for test, failures in [("country", [0, 9, 8]), ("negation", [31, 1, 5])]:
        for system, failed in zip(SYSTEMS, failures, strict=True):
            assert f"{system} fails {failed} of" in alt_at(explorer, test=test, system=system)
    changed = pd.DataFrame(data.site_probes()).query("label_before != label_after")
    assert set(changed.query("test == 'country'")["label_after"]) == {"negative"}
    for failed, claim in [
        (8, "8 labels in 100 for flan (95% interval "),
        (9, "9 for distilbert ("),
    ]:
        low, high = stats.binom.interval(0.95, 100, failed / 100)
        assert f"{claim}{low:.0f} to {high:.0f})" in prose
    assert "31 of the 40 negations, where distilbert fails 1 and flan 5" in prose


def test_every_example_of_a_failure_fits_beside_its_label():
    explorer = probe_explorer()
    for test, system in product(TESTS.values(), SYSTEMS):
        texts = re.findall(r'"(.+?)" is', alt_at(explorer, test=test, system=system))
        assert max(map(len, texts), default=0) <= 72, texts


def test_the_cut_axis_in_the_prose():
    explorer = axis_explorer()
    assert "4.67 times" in explorer.picture.alt and "4.67 times" in prose
    assert "1.02 times" in alt_at(explorer, limits=(0, 1))
    assert f"lead of {right['flan'].sum() - right['distilbert'].sum()} reviews in 600" in prose


def test_the_report():
    (tp, fn), (fp, _) = metrics.confusion_matrix(reviews["gold"], reviews["flan"])
    recall, precision = tp / (tp + fn), tp / (tp + fp)
    assert f"{tp} of {tp + fn} complaints (recall {recall:.2f})" in prose
    assert f"at a precision of {precision:.2f}" in prose
    lead = lead_interval(reviews.index)
    assert f"interval is {lead}" in prose and f"interval of {lead}" in prose
    assert f"misses {sum(~right['flan'][reviews['wording'] == 'sarcastic'])} of 27" in prose
    assert f"share of the reviews, {(tp + fn) / 600:.2f}" in prose


@pytest.mark.parametrize(
    ("by", "names", "sentence"),
    [
        ("length", ["1 to 5 words", "over 12 words"], "is {} (95% interval {} to {})"),
        ("negation", ["no negation", "negation"], "cost {}, but that interval, {} to {},"),
    ],
)
def test_slices_are_compared_by_the_interval_of_their_difference(by, names, sentence):
    def gap(one, other, axis=0):
        return one.mean(axis) - other.mean(axis)

    groups = [
        np.array([r["flan"] == r["gold"] for r in data.site_reviews() if SLICERS[by](r) == name])
        for name in names
    ]
    ends = stats.bootstrap(groups, gap, method="percentile", random_state=11).confidence_interval
    assert sentence.format(*map(rounded, [gap(*groups), *ends])) in prose
