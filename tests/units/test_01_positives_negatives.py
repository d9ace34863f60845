import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from nlpeval.pictures.cats import cats_explorer
from nlpeval.pictures.labels import counting_explorer, practice_explorer, tagger_explorer
from nlpeval.pictures.rare import rare_class_explorer
from nlpeval.pictures.search import search_explorer
from oracles import lesson_text, solutions_of

UNIT = "01-positives-negatives"
solution = solutions_of(UNIT)
pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1)


@given(pairs)
def test_solutions_agree_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    (tn, fp), (fn, tp) = metrics.multilabel_confusion_matrix(gold, predicted, labels=["a"])[0]
    counts = solution.contingency_table(gold, predicted, "a")
    assert counts == {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    assert [solution.outcome(g, p, "a") for g, p in pairs].count("FN") == fn
    rest = [[label != "a" for label in labels] for labels in (gold, predicted)]
    assert solution.other_target(counts) == solution.contingency_table(*rest, True)
    assert solution.accuracy(gold, predicted) == metrics.accuracy_score(gold, predicted)
    items = [[0]] * len(gold)
    assert solution.majority_accuracy(gold) == DummyClassifier().fit(items, gold).score(items, gold)


@pytest.mark.parametrize(
    ("target", "table"), [("N", "TP 6, FP 1, FN 3, TN 1"), ("V", "TP 1, FP 3, FN 1, TN 6")]
)
def test_tagger_tables_in_the_prose_are_the_explorers(target, table):
    explorer = tagger_explorer(["accuracy"])
    explorer.controls["target"].value = target
    assert f"{table}; accuracy 7/11 = 0.64" in explorer.picture.alt
    assert (
        f"With target {target} {'the table is' if target == 'N' else 'it is'} {table}"
        in lesson_text(UNIT)
    )


def test_ringing_cat_7_mends_a_miss():
    explorer = cats_explorer([1, 3, 4, 5])
    assert "TP 3, FP 1, FN 2, TN 4" in explorer.picture.alt
    explorer.controls["rings"][6].value = True
    assert "TP 4, FP 1, FN 1, TN 4" in explorer.picture.alt


def test_six_items_end_as_the_prose_says():
    explorer = counting_explorer(list("shshsh"), list("sshhss"), "s")
    explorer.controls["counted"].value = 6
    assert "TP 2, FP 2, FN 1, TN 1" in explorer.picture.alt


def test_one_keyword_gives_every_outcome():
    assert "TP 1, FP 1, FN 2, TN 2" in search_explorer().picture.alt


def test_doing_nothing_scores_99_percent():
    explorer = rare_class_explorer()
    explorer.controls["threats"].value = 1
    assert "TP 0, FP 0, FN 1, TN 99; accuracy 99/100 = 0.99" in explorer.picture.alt


def test_practice_marks_each_count_and_deals_afresh():
    explorer = practice_explorer()
    gold, predicted = (part.split()[1:] for part in explorer.picture.alt.split(".")[0].split(";"))
    target = explorer.picture.alt.split("class is ")[1].split(".")[0]
    counts = solution.contingency_table(gold, predicted, target)
    for box, count in zip(explorer.controls["answers"], counts.values(), strict=True):
        box.value = str(count)
    explorer.controls["answers"][1].value = "nine"
    assert "TP ✓, FP ✗, FN ✓, TN ✓" in explorer.picture.alt
    explorer.children[0].children[-1].click()
    assert "TP ?, FP ?, FN ?, TN ?" in explorer.picture.alt
    assert explorer.controls["seed"].value != 1
