import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from nlpeval.cli import main
from nlpeval.scoring import InputError, score

GOLD = [["a", "b"], ["b"], [], ["c"], ["a"]]
PREDICTED = [["b", "a"], ["b", "c"], ["a"], [], []]
EXPECTED = score(list(map(set, GOLD)), list(map(set, PREDICTED)))


def test_sets_by_hand():
    assert (EXPECTED.task, EXPECTED.n, EXPECTED.accuracy) == ("multilabel", 5, None)
    assert (EXPECTED.micro.f1, EXPECTED.exact_match) == pytest.approx((0.6, 0.2))


def test_order_does_not_matter(write, capsys):
    path = write("run.jsonl", '{"gold": ["x", "y", "z"], "pred": ["z", "y", "x"]}')
    assert main(["score", str(path), "--json", "--task", "multilabel"]) == 0
    assert json.loads(capsys.readouterr().out)["micro"]["f1"] == 1
    assert score(path, task="labels").accuracy == pytest.approx(1 / 3)


@pytest.mark.parametrize("cell", ["|".join, ", ".join, ";".join, str, json.dumps, " ".join])
@pytest.mark.parametrize("task", [None, "multilabel"])
def test_cells_in_one_file_or_two(write, cell, task):
    table = pd.DataFrame({"gold": map(cell, GOLD), "pred": map(cell, PREDICTED)})
    table = table.rename_axis("id")
    if cell(["a", "b"]) == "a b" and not task:
        with pytest.raises(InputError, match="--task multilabel"):
            score(write("both.csv", table[:2].to_csv()))
        return
    layouts = [
        [write("both.csv", table.to_csv())],
        [write("gold.csv", table.gold.to_csv()), write("pred.csv", table.pred[::-1].to_csv())],
        [write(f"{side}.txt", "\n".join(table[side]) + "\n") for side in table],
    ]
    for paths in layouts:
        assert score(*paths, task=task).as_dict() == EXPECTED.as_dict()


def test_a_remark_below_the_table_is_not_an_item(write):
    report = score(write("run.csv", "id,gold,pred\n1,a|b,b|a\n2,,\nthe end\n"))
    assert report.n == 2 and "left out 1 row" in report.warnings[0]


def test_a_decimal_comma_does_not_make_a_set(write):
    assert score(write("run.csv", "gold;pred\n1;1,0\n0;0,0\n1;0,0\n")).correct == 2
    assert score(["1,5", "2", "2,5", "1"], ["1,5", "2", "2", "1"]).accuracy == 0.75
    with pytest.raises(InputError, match="probabilities"):
        score(write("run.csv", "gold;pred\n1;0,9\n0;0,1\n"))


def test_a_system_that_gives_one_label_is_scored_against_sets():
    assert score([["a"], ["a", "b"]], ["a", "b"]).micro.f1 == pytest.approx(0.8)


def test_a_class_may_hold_a_comma():
    labels = ["arts, culture", "sport", "(0, 5]"]
    assert list(score(labels, labels).per_class) == sorted(labels)


def test_a_list_that_repeats_a_label_is_a_sentence():
    report = score([["n", "v", "n"]], [["v", "n", "n"]])
    assert (report.task, report.correct) == ("labels", 1)


def test_indicator_rows_and_tables():
    binarizer = MultiLabelBinarizer().fit(GOLD)
    rows = [binarizer.transform(side) for side in (GOLD, PREDICTED)]
    assert score(*rows, task="multilabel").macro == EXPECTED.macro
    gold, predicted = (pd.DataFrame(side, columns=binarizer.classes_) for side in rows)
    assert (
        score(gold, predicted[["c", "b", "a"]], task="multilabel").table().equals(EXPECTED.table())
    )
    with pytest.raises(InputError, match="--task multilabel"):
        score(*rows)


def test_fasttext_with_several_labels(write):
    gold = write("gold.txt", "__label__a __label__b some text\n__label__b more\n")
    report = score(gold, write("out.txt", "__label__b\n__label__b\n"))
    assert (report.task, report.micro.f1) == ("multilabel", pytest.approx(0.8))


def test_unequal_numbers_of_items_are_refused():
    with pytest.raises(InputError, match="has 2 items but the predicted list has 1"):
        score([{"a"}, set()], [{"a"}])


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sets(st.sampled_from("abcd"))] * 2), max_size=8))
def test_agrees_with_scikit_learn(pairs):
    gold, predicted = zip(({"a", "b"}, {"a"}), *pairs, strict=True)
    binarizer = MultiLabelBinarizer().fit(gold + predicted)
    rows = binarizer.transform(gold), binarizer.transform(predicted)
    report = score(gold, predicted)
    assert report.exact_match == pytest.approx(accuracy_score(*rows))
    for average in ("micro", "macro", "weighted"):
        ours = getattr(report, average)
        theirs = precision_recall_fscore_support(*rows, average=average, zero_division=0)
        assert (ours.precision, ours.recall, ours.f1) == pytest.approx(theirs[:3])


@pytest.mark.parametrize("task, other", [(None, "[]"), ("labels", "[]"), ("multilabel", "none")])
@pytest.mark.parametrize(
    "gold, wrong",
    [
        ("[('PER', 0, 2)]", "[('PER', 4, 5)]"),
        ("('PER', 0, 2)", "('PER', 4, 5)"),
        ("[('Ada', 'PER'), ('Ely', 'LOC')]", "[('Ada', 'LOC'), ('Ely', 'PER')]"),
        ("[(0, 2), (3, 5)]", "[(0, 5), (3, 2)]"),
        ("{'pos': 1, 'neg': 0}", "{'pos': 0, 'neg': 1}"),
        ('{"pos": true, "neg": false}', '{"pos": false, "neg": true}'),
        ("{0: 1, 1: 0}", "{0: 0, 1: 1}"),
        ("['a', 3]", "['a', 4]"),
    ],
)
def test_a_cell_with_more_than_labels_is_refused(write, gold, wrong, task, other):
    table = pd.DataFrame({"gold": [gold, other, gold], "pred": [wrong, other, wrong]})
    with pytest.raises(InputError, match="line 2: expected a label or a list of labels"):
        score(write("both.csv", table.to_csv(index=False)), task=task)


@pytest.mark.parametrize(
    "cell", ["[np.str_('1'), np.str_('2')]", "['1' '2']", "[u'1', u'2', None]", "[tensor(1), 2]"]
)
def test_lists_as_libraries_print_them(write, cell):
    table = pd.DataFrame({"gold": ["[1, 2]", "[1]"], "pred": [cell, "[]"]})
    report = score(write("both.csv", table.to_csv(index=False)), task="multilabel")
    assert (report.micro.precision, report.micro.recall) == pytest.approx((1, 2 / 3))


@pytest.mark.parametrize("span", [("PER", 0, 2), [0, 2, "PER"]])
def test_a_span_is_not_taken_for_a_set_of_three_labels(span):
    with pytest.raises(InputError, match="index 0: .* looks like a span"):
        score([span, span], [span, span])
