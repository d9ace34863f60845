"""The values, on inputs that trip other scorers and against outside scorers."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import classification_report as seqeval_report
from seqeval.scheme import IOB2, IOBES
from sklearn.metrics import classification_report

from nlpeval.scoring import InputError, score


@pytest.fixture(params=["lists", "a label a line", "conll", "one conll file", "csv"])
def scored(request, write):
    """Score two strings of labels, given in each of the ways a user can give them."""

    def scored(gold, predicted, **options):
        sides = gold.split(), predicted.split()
        pairs = list(enumerate(zip(*sides, strict=True)))
        match request.param:
            case "lists":
                sources = sides
            case "a label a line":
                sources = [write(f"{n}.txt", "\n".join(side)) for n, side in enumerate(sides)]
            case "conll":
                texts = ["".join(f"w{i} {pair[n]}\n" for i, pair in pairs) for n in (0, 1)]
                sources = [write(f"{n}.conll", text) for n, text in enumerate(texts)]
            case "one conll file":
                sources = [write("both", "".join(f"w{i} {g} {p}\n" for i, (g, p) in pairs))]
            case "csv":
                rows = "".join(f"{g},{p}\n" for _, (g, p) in pairs)
                sources = [write("both.csv", "gold,predicted\n" + rows)]
        return score(*sources, **options)

    return scored


def test_a_stray_inside_tag_is_repaired_and_counted(scored):
    report = scored("O B-LOC I-LOC", "O I-LOC I-LOC")
    assert (report.task, report.micro.f1) == ("spans", 1)
    [warning] = report.warnings
    assert "Repaired 1 ill-formed entity" in warning and "--strict" in warning


def test_strict_drops_a_stray_inside_tag(scored):
    report = scored("O B-LOC I-LOC", "O I-LOC I-LOC", strict=True)
    assert (report.micro.f1, report.predicted) == (0, 0)


def test_parts_of_speech_are_labels(scored):
    report = scored("NN VBD NNS", "NN RBD NNS")
    assert (report.task, report.accuracy) == ("labels", pytest.approx(2 / 3))
    with pytest.raises(InputError, match="'NN' is not a span tag"):
        scored("NN VBD NNS", "NN RBD NNS", task="spans")


def test_a_tag_without_a_prefix_is_refused_with_its_line(write):
    gold = write("gold", "Ada B-PER\n\njoined O\nAcme ORG\n")
    predicted = write("predicted", "Ada B-PER\n\njoined O\nAcme O\n")
    for task in (None, "spans"):
        with pytest.raises(InputError, match="line 4: 'ORG' is not a span tag.*--task labels"):
            score(gold, predicted, task=task)
    assert score(gold, predicted, task="labels").correct == 2


def test_bmes_tags_are_entities(scored):
    report = scored("B-NAME M-NAME E-NAME O S-LOC", "B-NAME E-NAME S-NAME O S-LOC", strict=True)
    assert (report.correct, report.predicted, report.micro.support) == (1, 3, 2)
    report = scored("B-NAME M-NAME E-NAME O", "B-NAME M-NAME E-NAME O")
    assert (report.task, report.correct, report.warnings) == ("spans", 1, [])


def test_an_end_tag_ends_an_entity(scored):
    report = scored("B-X E-X B-X E-X", "B-X I-X I-X E-X")
    assert (report.micro.support, report.predicted, report.micro.f1) == (2, 1, 0)


def test_macro_f1_is_the_mean_of_the_f1s(scored):
    assert scored("a a a b", "a b b b").macro.f1 == pytest.approx(0.5)


def test_letter_case_is_merged_with_a_warning(scored):
    report = scored("pos pos neg neg", "pos Pos neg neg")
    assert report.as_dict() == scored("pos pos neg neg", "pos pos neg neg").as_dict()
    [warning] = report.warnings
    assert "'pos', 'Pos'" in warning and "--exact-labels" in warning
    apart = scored("pos pos neg neg", "pos Pos neg neg", exact_labels=True)
    assert (set(apart.per_class), apart.accuracy) == ({"pos", "Pos", "neg"}, 0.75)


def test_labels_stay_text(scored):
    report = scored("NA None 01 1 nan null true", "NA None 1 1 nan null true")
    assert set(report.per_class) == {"NA", "None", "01", "1", "nan", "null", "true"}
    assert report.correct == 6


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("1 0 1", "1.0 0.0 1.0"),
        ("1 12", "1E+00 1.200000e+01"),
        ("yes no", "Yes. ｎｏ"),
        ("café thé", "cafe\u0301 thé"),
        ("B-PER I-PER O", "b-per I-Per o"),
    ],
)
def test_other_spellings_are_merged_with_a_warning(scored, gold, predicted):
    report = scored(gold, predicted)
    assert report.micro.f1 == 1
    assert "--exact-labels" in report.warnings[0]


@pytest.mark.parametrize("labels", ["A B O", "E-mail S-mail", "O O", "I E"])
def test_labels_that_only_resemble_tags(labels):
    assert score(labels.split(), labels.split()).task == "labels"


def test_bilou_and_untyped_tags():
    assert score(["B-X", "L-X", "U-X"], ["B-X", "E-X", "S-X"], strict=True).correct == 2
    assert score(list("BIOB"), list("BIOO")).micro.recall == 0.5


def test_an_entity_does_not_cross_sentences():
    assert score([["B-X"], ["I-X"]], [["B-X"], ["B-X"]]).correct == 2


@pytest.mark.parametrize("predicted", ["O", "B-X"])
def test_no_gold_entities_scores_zero(predicted):
    report = score(["O"], [predicted], task="spans")
    assert (report.micro.f1, report.macro.f1, report.weighted.f1) == (0, 0, 0)


def test_arrays_series_and_numbers():
    report = score(pd.Series([1, 0, 10, 2], index=[9, 8, 7, 6]), np.array([1.0, 0.0, 10.0, 1.0]))
    assert (list(report.per_class), report.accuracy) == (["0", "1", "2", "10"], 0.75)
    assert score(np.array([[1], [0]]), [1, 0]).accuracy == 1


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (["a", "b"], ["a"], "has 2 gold labels but the predicted list has 1"),
        (["a", "b"], ["a", None], "index 1: the predicted label is missing"),
        (["a", float("nan")], ["a", "b"], "index 1: the gold label is missing"),
        ([], [], "no labels"),
        ({"a", "b"}, ["a", "b"], "not a set"),
        (pd.DataFrame({"a": [1]}), ["a"], "not a DataFrame"),
        (["a"], None, "Give the predictions too"),
        ([[("cat", "NOUN")]], [["NOUN"]], "found a tuple"),
        ([["O"], ["O", "B-X"]], [["O", "O"], ["B-X"]], "do not line up"),
        ([0, 1], np.array([[0.9, 0.1], [0.2, 0.8]]), "probabilities"),
        (np.eye(3), np.eye(3)[::-1], "--task multilabel"),
        ([0, 1, 1], [0.12, 0.93, 0.71], "probabilities"),
        (range(10_001), range(10_001), "the limit is 10,000"),
    ],
)
def test_unusable_lists(gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score(gold, predicted)


def assert_same(report, expected, averages):
    ours = report.per_class | {f"{name} avg": getattr(report, name) for name in averages}
    assert set(ours) == set(expected) - {"accuracy"}
    for name, scores in ours.items():
        theirs = [expected[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [scores.precision, scores.recall, scores.f1, scores.support] == pytest.approx(theirs)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("bcde")), min_size=1))
def test_labels_agree_with_scikit_learn(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    with warnings.catch_warnings(action="ignore"):
        expected = classification_report(gold, predicted, output_dict=True)
    report = score(gold, predicted)
    assert_same(report, expected, ["macro", "weighted"])
    assert report.accuracy == pytest.approx(expected["accuracy"])


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(("prefixes", "scheme"), [("BI", IOB2), ("BIES", IOBES)])
@settings(max_examples=40)
@given(data=st.data())
def test_spans_agree_with_seqeval(prefixes, scheme, strict, data):
    tag = st.sampled_from(["O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in "XY")])
    sentences = data.draw(st.lists(st.lists(st.tuples(tag, tag), min_size=1), max_size=5))
    sentences.append([(f"{'S' if scheme is IOBES else 'B'}-X", "O")])
    gold, predicted = ([[pair[n] for pair in sentence] for sentence in sentences] for n in (0, 1))
    mode = {"mode": "strict", "scheme": scheme} if strict else {}
    expected = seqeval_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    assert_same(score(gold, predicted, strict=strict), expected, ["micro", "macro", "weighted"])
