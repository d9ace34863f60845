import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from nlpeval import data
from nlpeval.pictures.curves import pairs_explorer, review_curves_explorer, topic_curves_explorer
from nlpeval.pictures.thresholds import (
    ten_reviews,
    threshold_explorer,
    topic_scores,
    tuning_explorer,
)
from oracles import lesson_text, solutions_of

UNIT = "05-scores-thresholds"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
# Few distinct scores, so that ties are common.
score = st.integers(-4, 4).map(lambda quarter: quarter / 4)
items = st.lists(st.tuples(st.sampled_from("abc"), score), max_size=20)


def alt_at(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.picture.alt


@settings(max_examples=40, deadline=None, derandomize=True)
@given(items, score, score)
def test_solutions_agree_with_scikit_learn(items, first, second):
    gold, scores = map(list, zip(*items, ("a", first), ("b", second), strict=True))
    wanted = [label == "a" for label in gold]
    auc = metrics.roc_auc_score(wanted, scores)
    assert solution.pairwise_auc(gold, scores, "a") == pytest.approx(auc)
    ap = metrics.average_precision_score(wanted, scores)
    assert solution.average_precision(gold, scores, "a") == pytest.approx(ap)
    for fpr, recall, threshold in zip(*metrics.roc_curve(wanted, scores), strict=True):
        assert solution.roc_point(gold, scores, "a", threshold) == pytest.approx((fpr, recall))
    candidates = [-0.5, 0, 0.5]
    f1s = [metrics.f1_score(wanted, np.array(scores) >= line) for line in candidates]
    assert solution.best_threshold(gold, scores, "a", candidates) == candidates[np.argmax(f1s)]


def test_argmax_gives_movies_and_the_classifiers_own_labels():
    topics = ["politics", "movies", "sports", "tech", "health", "finance"]
    scores = dict(zip(topics, [0.002, 0.48, 0.0001, 0.39, 0.0001, 0.05], strict=True))
    assert solution.argmax_label(scores) == "movies"
    news = data.news()
    assert list(map(solution.argmax_label, news.scores["logistic"])) == news.predictions["logistic"]


def test_the_target_of_auc_is_named_not_guessed():
    gold, scores = ["abusive", "abusive", "ok", "ok"], [0.9, 0.8, 0.2, 0.1]
    assert solution.pairwise_auc(gold, scores, "abusive") == 1
    assert metrics.roc_auc_score(gold, scores) == 0


def test_ten_reviews_give_the_average_precision_in_the_prose():
    _, gold, scores = ten_reviews()
    assert [rank for rank, praise in enumerate(gold, 1) if praise] == [1, 3, 4, 7]
    assert len(gold) == 10
    assert " | ".join(str(s) for s, praise in zip(scores, gold, strict=True) if praise) in prose
    assert rf"\approx {metrics.average_precision_score(gold, scores):.2f}$$" in prose


def test_precision_zigzags():
    explorer = threshold_explorer()
    for threshold, precision in [(0.5, "2/3"), (0.4, "3/4"), (0.3, "3/5")]:
        assert f"precision {precision}" in alt_at(explorer, threshold=threshold)
    assert "2/3 at threshold 0.5, 3/4 at 0.4 and 3/5 at 0.3" in prose


def test_a_score_on_the_line_is_selected_despite_slider_dust():
    assert "TP 3, FP 3" in alt_at(threshold_explorer(), threshold=1e-16)


def test_curve_points_in_the_prose():
    assert "recall 2/4 = 0.50; FPR 1/6" in review_curves_explorer().picture.alt
    rare = alt_at(topic_curves_explorer("health"), threshold=0.04)
    assert "precision 8/23 = 0.35; recall 8/9 = 0.89; FPR 15/151 = 0.10" in rare
    assert "recall 0.89, FPR 0.10. Yet precision is 0.35" in prose


def test_the_grid_of_pairs_gives_the_aucs_in_the_prose():
    explorer = pairs_explorer()
    assert "19/24" in explorer.picture.alt
    aucs = [
        alt_at(explorer, rounding=name)[-5:-1] for name in explorer.controls["rounding"].options
    ]
    _, gold, scores = ten_reviews()
    rounded = metrics.roc_auc_score(gold, np.round(np.array(scores) * 2))
    assert aucs == ["0.79", f"{rounded:.2f}", "0.67", "0.50", "0.79"]
    assert "AUC 0.79" in prose and "drops to 0.67" in prose


def test_tuning_figures_and_the_sealed_test_set():
    steps = [step / 20 for step in range(21)]
    for split, best in [("dev", 0.3), ("test", 0.15)]:
        assert solution.best_threshold(*topic_scores("movies", split), True, steps) == best
    explorer = tuning_explorer("movies")
    assert "test" not in explorer.picture.alt
    assert "0.52 on test" in alt_at(explorer, reveal=True)
    assert "0.81 on dev. 0.65 on test" in alt_at(explorer, threshold=0.3)
    assert "0.73 on test" in alt_at(explorer, threshold=0.15)
    assert "0.30, with F1 0.81. On test it gives 0.65" in prose


def test_distilbert_ranks_better_than_vader_and_both_beat_the_baseline():
    reviews = data.reviews()
    assert reviews.gold.count("positive") * 2 == len(reviews.gold) == 80
    for metric in [solution.pairwise_auc, solution.average_precision]:
        neural, vader = (
            metric(reviews.gold, s, "positive") for s in (reviews.scores, reviews.vader)
        )
        assert neural > vader > 0.5
