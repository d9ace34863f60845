import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import f_measure
from sklearn import metrics

from nlpeval import data
from nlpeval.pictures.averages import averages_explorer, multilabel_explorer
from nlpeval.pictures.folding import fold_explorer, layouts_picture, news_explorer, words_picture
from nlpeval.pictures.labels import TAGGER_GOLD, TAGGER_MODEL
from oracles import ROOT, lesson_rows, lesson_text, solutions_of

UNIT = "04-multi-class"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
cells = json.loads((ROOT / "notebooks" / f"{UNIT}.ipynb").read_bytes())["cells"]
printed = "".join("".join(o.get("text", "")) for cell in cells for o in cell.get("outputs", []))
LABELS = list("cadb")
label = st.sampled_from(LABELS)


def f1(gold, predicted, average):
    return metrics.f1_score(gold, predicted, average=average, zero_division=0)


def tables_of(gold, predicted, labels):
    matrix = solution.confusion_matrix(gold, predicted, labels)
    return {name: solution.one_vs_rest(matrix, place) for place, name in enumerate(labels)}


@settings(max_examples=40)
@given(st.lists(st.tuples(label, label), min_size=1))
def test_solutions_agree_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    matrix = metrics.confusion_matrix(gold, predicted, labels=LABELS).tolist()
    assert solution.confusion_matrix(gold, predicted, LABELS) == matrix
    tables = tables_of(gold, predicted, LABELS)
    folded = metrics.multilabel_confusion_matrix(gold, predicted, labels=LABELS).tolist()
    assert [[[t["tn"], t["fp"]], [t["fn"], t["tp"]]] for t in tables.values()] == folded
    assert solution.macro_f1(gold, predicted) == pytest.approx(f1(gold, predicted, "macro"))
    assert solution.weighted_f1(tables) == pytest.approx(f1(gold, predicted, "weighted"))
    singletons = [[{name} for name in side] for side in (gold, predicted)]
    accuracy = metrics.accuracy_score(gold, predicted)
    assert solution.multilabel_f1(*singletons) == pytest.approx(accuracy)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sets(label), st.sets(label)), min_size=1))
def test_multilabel_f1_agrees_with_scikit_learn(pairs):
    sides = list(map(list, zip(*pairs, strict=True)))
    indicators = [[[name in item for name in LABELS] for item in side] for side in sides]
    assert solution.multilabel_f1(*sides) == pytest.approx(f1(*indicators, "micro"))


def test_answers_by_hand_follow_from_the_printed_matrices():
    assert solution.dutch_counts() == solution.one_vs_rest([[20, 1, 2], [3, 8, 4], [1, 2, 9]], 1)
    gold = [0] * 80 + [1] * 15 + [2] * 5
    billing = [0] * 3 + [1] * 12
    models = {
        "a": [0] * 80 + billing + [0] * 5,
        "b": [0] * 70 + [1] * 4 + [2] * 6 + billing + [0] + [2] * 4,
    }
    assert solution.judge_help_desk() == pytest.approx(
        {f"{a}_{name}": f1(gold, models[name], a) for name in models for a in ("micro", "macro")}
    )


def test_own_code_the_libraries_and_the_prose_agree_on_the_tagger():
    assert round(solution.macro_f1(TAGGER_GOLD, TAGGER_MODEL), 4) == 0.5417
    assert (
        round(solution.weighted_f1(tables_of(TAGGER_GOLD, TAGGER_MODEL, ["N", "V"])), 4) == 0.6742
    )
    assert "= 0.5417" in prose and "= 0.6742" in prose
    assert "macro avg     0.5536    0.5833    0.5417" in printed
    assert "weighted avg     0.7468    0.6364    0.6742" in printed
    assert "macro 0.5417, weighted 0.6742" in printed


@pytest.mark.skipif(not find_spec("evaluate"), reason="needs the hub extra: pip install evaluate")
def test_the_evaluate_cell_agrees_offline_and_prints_nothing(tmp_path):
    (cell,) = [c for c in cells if "needs-evaluate" in c["metadata"].get("tags", [])]
    before = f"from sklearn.metrics import f1_score\ngold, predicted = {TAGGER_GOLD, TAGGER_MODEL}"
    code = "\n".join([before, "".join(cell["source"]), "print(round(result['macro'], 4))"])
    offline = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    run = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "0.5417\n", "")
    assert cell["outputs"] == []


def test_two_things_called_macro_f1():
    gold, predicted = list("aaab"), list("abbb")
    p, r, _, _ = metrics.precision_recall_fscore_support(gold, predicted, average="macro")
    assert solution.macro_f1(gold, predicted) == 0.5
    assert [p, r, 2 * p * r / (p + r)] == pytest.approx([2 / 3] * 3)
    assert "The mean of the F1s is 0.5. The F1 of the means is 2/3" in prose


def test_a_misspelt_label_is_a_third_class():
    macro = solution.macro_f1(["pos", "pos", "neg", "neg"], ["pos", "Pos", "neg", "neg"])
    assert macro == pytest.approx(5 / 9)
    assert ["neg, pos, Pos", f"{macro:.2f}"] in lesson_rows(UNIT)


def test_twelve_words_fold_as_the_prose_says():
    assert "12 words, 4 wrong" in words_picture().alt
    assert "Gold in rows: [[5, 1, 0], [2, 2, 0], [1, 0, 1]]" in layouts_picture().alt
    explorer = fold_explorer()
    for target, before, after in [
        ("NOUN", "TP 5, FP 3, FN 1, TN 3", "TP 5, FP 2, FN 1, TN 4"),
        ("VERB", "TP 2, FP 1, FN 2, TN 7", "TP 2, FP 1, FN 2, TN 7"),
        ("ADJ", "TP 1, FP 0, FN 1, TN 10", "TP 2, FP 0, FN 0, TN 10"),
    ]:
        explorer.controls["target"].value = target
        for mended, table in [("", before), ("long", after)]:
            explorer.controls["mended"].value = mended
            assert table in explorer.picture.alt


def test_news_explorer_folds_every_matrix_as_the_solutions_do():
    news, explorer = data.news(), news_explorer()
    assert "recall 96/100 = 0.96" in explorer.picture.alt
    for system, predicted in news.predictions.items():
        explorer.controls["system"].value = system
        for topic, table in tables_of(news.gold, predicted, sorted(set(news.gold))).items():
            explorer.controls["target"].value = topic
            assert "TP {tp}, FP {fp}, FN {fn}, TN {tn};".format(**table) in explorer.picture.alt


def test_claims_about_the_real_systems():
    news = data.news()
    bayes, logistic = news.predictions["naive_bayes"], news.predictions["logistic"]
    assert f1(news.gold, logistic, "micro") > f1(news.gold, bayes, "micro")
    assert f1(news.gold, logistic, "macro") < f1(news.gold, bayes, "macro")
    tables = tables_of(news.gold, logistic, sorted(set(news.gold)))
    assert min(tables, key=lambda t: tables[t]["tp"] / news.gold.count(t)) == "health"
    assert f"finds {tables['health']['tp']} of {news.gold.count('health')}" in prose
    tags = [tag for sentence in data.tagged_text().gold for tag in sentence]
    assert (tags.count("INTJ"), len(set(tags))) == (1, 15)


@pytest.mark.parametrize(
    ("sports", "health", "macro", "weighted"), [(5, 0, "0.92", "0.90"), (0, 5, "0.64", "0.85")]
)
def test_five_mistakes_moved_to_the_rare_class(sports, health, macro, weighted):
    explorer = averages_explorer()
    explorer.controls["sports"].value, explorer.controls["health"].value = sports, health
    gold = "s" * 30 + "t" * 15 + "h" * 5
    predicted = "s" * (30 - sports) + "t" * (15 + sports) + "h" * (5 - health) + "s" * health
    for average, expected in {"macro": macro, "weighted": weighted, "micro": "0.90"}.items():
        assert f"{f1(list(gold), list(predicted), average):.2f}" == expected
        assert f"{average} F1 {expected}" in explorer.picture.alt
        assert expected in prose


def test_exact_set_match_waits_for_the_whole_set():
    explorer = multilabel_explorer()
    ticks = {tick.description: tick for tick in explorer.controls["ticked"]}
    assert "micro F1 6/10 = 0.60; exact set match 1/3" in explorer.picture.alt
    ticks["tech"].value = True
    assert "micro F1 8/11 = 0.73; exact set match 1/3" in explorer.picture.alt
    ticks["health"].value = True
    assert "exact set match 2/3" in explorer.picture.alt


def test_nltk_gives_none_for_an_empty_set():
    assert f_measure(set(), {1}) is None and f_measure({1}, set()) is None
    assert "`f_measure` returns `None`" in prose
