import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import binary_distance, interval_distance
from nltk.metrics.agreement import AnnotationTask
from scipy import stats
from sklearn import metrics
from statsmodels.stats import inter_rater

from nlpeval import data
from nlpeval.pictures.agreement import ten_raters_explorer, two_raters_explorer
from nlpeval.pictures.bootstrap import bootstrap_explorer, paired_explorer
from nlpeval.pictures.costs import cost_explorer
from nlpeval.pictures.prevalence import MODELS, prevalence_explorer
from oracles import lesson_text, solutions_of

UNIT = "06-choosing-metrics"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
label = st.sampled_from("abc")
quick = settings(max_examples=40, deadline=None, derandomize=True)


def alt_at(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.picture.alt


def statsmodels_kappa(items):
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(items)[0])


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@quick
@given(st.lists(st.tuples(label, label), max_size=20), label, label)
def test_solutions_agree_with_scikit_learn(pairs, first, second):
    gold, predicted = map(list, zip(*pairs, ("a", first), ("b", second), strict=True))
    balanced = metrics.balanced_accuracy_score(gold, predicted)
    assert solution.balanced_accuracy(gold, predicted) == pytest.approx(balanced)
    kappa = metrics.cohen_kappa_score(gold, predicted)
    assert solution.cohen_kappa(gold, predicted) == pytest.approx(kappa)
    binary = np.equal(gold, "a"), np.equal(predicted, "a")
    (tn, fp), (fn, tp) = metrics.confusion_matrix(*binary)
    assert solution.mcc(tp, fp, fn, tn) == pytest.approx(metrics.matthews_corrcoef(*binary))


@quick
@given(st.lists(st.lists(label, min_size=4, max_size=4)))
def test_fleiss_kappa_agrees_with_statsmodels(items):
    items = [*items, list("aabc")]
    assert solution.fleiss_kappa(items) == pytest.approx(statsmodels_kappa(items))


def test_kappa_is_undefined_when_everyone_uses_one_label():
    assert solution.cohen_kappa(["fine"] * 3, ["fine"] * 3) is None
    assert solution.fleiss_kappa([["fine"] * 3] * 2) is None


@pytest.mark.parametrize("seed", range(3))
def test_bootstrap_solutions_agree_with_scipy_on_its_own_resamples(seed):
    gold, first, second = np.random.default_rng(seed).integers(2, size=(3, 30))
    drawn = []

    def accuracy_and_lead(positions):
        drawn.append(positions.tolist())
        mine, theirs = ((gold == labels)[positions].mean() for labels in (first, second))
        return mine, mine - theirs

    # With 201 resamples, the 2.5th percentile is exactly the sixth score.
    result = stats.bootstrap(
        [np.arange(30)], accuracy_and_lead, n_resamples=201, method="percentile", random_state=seed
    )
    interval = [end[0] for end in result.confidence_interval]
    assert solution.accuracy_interval(gold, first, drawn[:201], 5) == pytest.approx(interval)
    ahead = np.mean(result.bootstrap_distribution[1] > 0)
    assert solution.share_ahead(gold, first, second, drawn[:201]) == pytest.approx(ahead)


def test_the_price_of_a_miss_changes_the_winner():
    explorer = cost_explorer()
    assert "logistic 15, naive Bayes 20" in explorer.picture.alt
    assert "logistic 75, naive Bayes 60" in alt_at(explorer, miss=5)
    winners = [alt_at(explorer, miss=miss).split("Cheapest: ")[1] for miss in (1, 2, 3, 28, 29)]
    assert winners == [
        "logistic.",
        "logistic and naive Bayes.",
        "naive Bayes.",
        "naive Bayes and flag everything.",
        "flag everything.",
    ]
    assert "15 to 20" in prose and "60 to 75. Above 28" in prose


def test_prevalence_figures_in_the_prose():
    explorer = prevalence_explorer(with_baselines=True)
    assert "= 0.81; precision 720/730 = 0.99; recall 720/900 = 0.80" in explorer.picture.alt
    assert "F1 1440/1630 = 0.88" in explorer.picture.alt
    assert "precision 400/450 = 0.89" in alt_at(explorer, percent=50)
    assert "precision 8/107 = 0.07; recall 8/10 = 0.80" in alt_at(explorer, percent=1)
    assert "F1 1800/1900 = 0.95" in alt_at(explorer, percent=90, model="flag everything")
    assert "from 0.89 to 0.07" in prose and "(0.95 to 0.88)" in prose


def test_worked_examples_in_the_prose():
    assert "TP 400, FP 50, FN 100, TN 450" in prevalence_explorer().picture.alt
    assert rf"\approx {solution.mcc(400, 50, 100, 450):.2f}$$" in prose
    # The raters call 20 and 10 posts abusive, and agree on 90.
    kappa = inter_rater.cohens_kappa([[10, 10], [0, 80]]).kappa
    assert f"0.16 / 0.26 = {kappa:.2f}" in prose


@pytest.mark.parametrize("model", MODELS)
def test_the_prevalence_picture_agrees_with_scikit_learn(model):
    explorer = prevalence_explorer(with_baselines=True)
    for percent in (1, 37, 99):
        table = alt_at(explorer, percent=percent, model=model).split(": ")[1].split(";")[0]
        counts = [int(cell.split()[1]) for cell in table.split(", ")]
        labels = np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)
        balanced, mcc = metrics.balanced_accuracy_score(*labels), metrics.matthews_corrcoef(*labels)
        assert f"balanced accuracy {balanced:.2f}; MCC {mcc:.2f}" in explorer.picture.alt


def test_bootstrap_intervals_in_the_prose():
    explorer = bootstrap_explorer()
    assert "40 items with accuracy 0.775" in explorer.picture.alt
    for resamples in (1000, 200):
        assert alt_at(explorer, resamples=resamples).split("interval: ")[1] in prose
    assert "interval" not in alt_at(explorer, resamples=1)


def test_the_lead_is_significant_only_when_paired_and_on_more_items():
    news = data.news()
    first, second = (np.equal(news.gold, news.predictions[n]) for n in ("logistic", "naive_bayes"))
    assert f"accuracy {first.mean():.3f} and naive Bayes {second.mean():.3f}" in prose
    assert f"*lead* of {first.mean() - second.mean():.3f}" in prose
    assert (sum(first & ~second), sum(second & ~first)) == (24, 17)
    explorer = paired_explorer()
    for items, paired, significant in [
        (320, True, False),
        (1280, True, True),
        (1280, False, False),
    ]:
        ends = alt_at(explorer, items=items, paired=paired).split("interval: ")[1][:-1]
        low, high = map(float, ends.split(" to "))
        assert (low > 0) == significant
        variance = np.var(1 * first - second) if paired else first.var() + second.var()
        assert high - low == pytest.approx(2 * 1.96 * np.sqrt(variance / items), rel=0.05)


@pytest.mark.parametrize(("both", "kappa"), [(45, "0.80"), (0, "-0.05")])
def test_two_raters_kappa(both, kappa):
    assert f"{inter_rater.cohens_kappa([[both, 5], [5, 90 - both]]).kappa:.2f}" == kappa
    assert alt_at(two_raters_explorer(), both=both).endswith(f"= {kappa}.")
    assert "from 0.80 to -0.05" in prose


def test_ten_real_raters():
    ratings = np.array([ten for _, ten in data.vader_ratings()])
    assert ratings.sum(axis=1).all()
    nine, three = statsmodels_kappa(ratings), statsmodels_kappa(np.sign(ratings))
    assert solution.fleiss_kappa(ratings.tolist()) == pytest.approx(nine)
    explorer = ten_raters_explorer()
    assert explorer.picture.alt.endswith(f"= {nine:.2f}.")
    assert alt_at(explorer, scale="three labels").endswith(f"= {three:.2f}.")
    assert f"Kappa is {nine:.2f} with nine labels and {three:.2f} with three" in prose
    assert solution.fleiss_kappa([["yes", "yes", "no"], ["no"] * 3]) == pytest.approx(0.25)


def test_krippendorffs_alpha_in_the_prose_is_nltks():
    ratings = [(rater, essay, essay + rater) for rater in (0, 1) for essay in (1, 2, 3, 4)]
    near, plain = (AnnotationTask(ratings, each) for each in (interval_distance, binary_distance))
    assert f"Cohen's kappa is {plain.kappa():.2f}" in prose
    assert f"alpha is {near.alpha():.2f}" in prose and f"alpha of {plain.alpha():.2f}" in prose
