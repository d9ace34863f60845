import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from nlpeval import data
from nlpeval.pictures.cats import cats_picture
from nlpeval.pictures.labels import tagger_explorer
from nlpeval.pictures.muffins import muffins_explorer
from nlpeval.pictures.selection import net_explorer, overlap_explorer
from oracles import lesson_text, solutions_of

UNIT = "02-precision-recall"
solution = solutions_of(UNIT)
pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1)


def library_scores(gold, predicted, target, zero_division=0.0):
    (precision,), (recall,), *_ = metrics.precision_recall_fscore_support(
        list(gold), list(predicted), labels=[target], zero_division=zero_division
    )
    return {"precision": precision, "recall": recall}


@settings(max_examples=50)
@given(pairs)
def test_solutions_agree_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    expected = library_scores(gold, predicted, "a")
    cells = metrics.multilabel_confusion_matrix(gold, predicted, labels=["a"]).ravel()
    counts = dict(zip(["tn", "fp", "fn", "tp"], cells, strict=True))
    assert solution.precision(counts) == expected["precision"]
    assert solution.recall(counts) == expected["recall"]
    assert solution.precision_and_recall(gold, predicted, "a") == expected
    sets = [{n for n, label in enumerate(row) if label == "a"} for row in (gold, predicted)]
    assert solution.retrieval_scores(*sets) == expected
    with_nan = library_scores(gold, predicted, "a", math.nan)
    undefined = {name: math.isnan(score) for name, score in with_nan.items()}
    assert solution.undefined_scores(gold, predicted, "a") == undefined


def test_answers_by_hand_agree_with_scikit_learn():
    assert solution.sarcasm_scores() == library_scores("SLSSLLSLSL", "SLLSSLLLLL", "S")
    answer, gold = solution.judge_searches(), "y" * 40 + "n" * 360
    for search, retrieved, hits in [("narrow", 20, 18), ("broad", 90, 36)]:
        predicted = "y" * hits + "n" * (400 - retrieved) + "y" * (retrieved - hits)
        for name, score in library_scores(gold, predicted, "y").items():
            assert answer[f"{search}_{name}"] == score
    assert answer["baseline_precision"] == library_scores(gold, "y" * 400, "y")["precision"]


@pytest.mark.parametrize("ringed", [[1, 3, 4], [1, 2, 3, 4, 5, 7, 9]])
def test_the_opening_models_tie_on_accuracy(ringed):
    assert "accuracy 8/10 = 0.80" in cats_picture(ringed, ["accuracy"]).alt


@pytest.mark.parametrize(
    ("ringed", "scores"),
    [
        ([1, 3, 4, 7], "precision 4/4 = 1.00; recall 4/5 = 0.80"),
        ([1, 3, 4, 5], "precision 3/4 = 0.75; recall 3/5 = 0.60"),
        ([1, 2, 3, 4, 5], "precision 3/5 = 0.60; recall 3/5 = 0.60"),
        ([1], "precision 1/1 = 1.00; recall 1/5 = 0.20"),
        (range(1, 11), "precision 5/10 = 0.50; recall 5/5 = 1.00"),
        ([2, 5], "precision 0/2 = 0.00; recall 0/5 = 0.00"),
        ([], "precision 0/0, undefined; recall 0/5 = 0.00"),
    ],
)
def test_cats_score_as_the_prose_says(ringed, scores):
    explorer = overlap_explorer([])
    for number in ringed:
        explorer.controls["rings"][number - 1].value = True
    assert scores in explorer.picture.alt


def test_tagger_scores_in_the_prose_are_the_explorers():
    explorer = tagger_explorer(["precision", "recall"])
    assert "precision 6/7 = 0.86; recall 6/9 = 0.67" in explorer.picture.alt
    assert "P is 6/7 and R is 6/9. They round to 0.86 and 0.67" in lesson_text(UNIT)
    explorer.controls["target"].value = "V"
    assert "precision 1/4 = 0.25; recall 1/2 = 0.50" in explorer.picture.alt
    assert "For V, P is 1/4 and R is 1/2" in lesson_text(UNIT)


@pytest.mark.parametrize(("photo", "perfect"), [(2, "precision 1/1"), (4, "recall 2/2")])
def test_one_muffin_change_makes_one_score_perfect(photo, perfect):
    explorer = muffins_explorer()
    assert explorer.picture.alt.endswith(
        "TP 1, FP 1, FN 1, TN 2; accuracy 3/5 = 0.60; precision 1/2 = 0.50; recall 1/2 = 0.50."
    )
    explorer.controls["dogs"][photo - 1].value ^= True
    assert perfect in explorer.picture.alt


@pytest.mark.parametrize(
    ("selected", "scores"),
    [(0, "precision 0/0, undefined; recall 0/8"), (20, "precision 8/20 = 0.40; recall 8/8")],
)
def test_the_net_runs_from_nothing_to_everything(selected, scores):
    explorer = net_explorer()
    explorer.controls["selected"].value = selected
    assert scores in explorer.picture.alt


def test_logistic_is_more_precise_on_only_four_health_items():
    news = data.news()
    logistic, bayes = (
        library_scores(news.gold, news.predictions[name], "health")["precision"]
        for name in ("logistic", "naive_bayes")
    )
    assert logistic == 0.75 > bayes
    assert news.predictions["logistic"].count("health") == 4
