"""Data as pandas, NumPy and PyTorch hold and save it."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics import f1_score

from nlpeval.scoring import InputError, compare, score

IDS = [70, 12, 55, 31, 98, 44, 23, 86, 67, 19]
GOLD = pd.DataFrame({"label": list("abcabcabca")})
PREDICTED = pd.DataFrame({"pred": list("abcabcaaab")})  # 7 of 10
ORDER = [3, 9, 0, 7, 1, 8, 2, 6, 4, 5]
TEXTS = [f"Review {number}, in full." for number in IDS]


def shuffled(table):
    return table.iloc[ORDER].reset_index(drop=True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"doc": IDS}, {"item": IDS}),
        ({"doc": IDS}, {"item": np.array(IDS, dtype=float)}),
        ({"source": ["x", "y"] * 5, "body": TEXTS}, {"model": "svm", "prompt": TEXTS}),
        ({"text": TEXTS}, {"text": [text.lower().replace(",", " ,") for text in TEXTS]}),
    ],
)
def test_columns_pair_rows_by_their_values_under_any_names(write, ours, theirs):
    gold = write("gold.csv", GOLD.assign(**ours).to_csv())
    predicted = write("run.csv", shuffled(PREDICTED.assign(**theirs)).to_csv())
    assert score(gold, predicted).accuracy == 0.7


@pytest.mark.parametrize("name", ["doc", "item"])
def test_a_doubled_id_under_an_odd_name_is_refused(write, name):
    gold = write("gold.csv", GOLD.assign(doc=IDS).to_csv())
    predicted = shuffled(PREDICTED.assign(**{name: [12, *IDS[1:]]}))
    with pytest.raises(InputError, match="the id '70' has no row"):
        score(gold, write("run.csv", predicted.to_csv()))


def test_a_row_for_each_label_is_reported(write):
    gold = write("gold.csv", "id,label\n1,a\n1,b\n2,a\n")
    report = score(gold, write("run.csv", "id,label\n1,b\n1,a\n2,a\n"))
    assert "gold.csv repeats the id '1'" in report.warnings[0]


@pytest.mark.parametrize("index", [pd.Index(IDS, name="id"), pd.Index([f"x{n}" for n in IDS])])
def test_an_index_of_ids_pairs_a_series(write, index):
    gold, predicted = GOLD.label.set_axis(index), PREDICTED.pred.set_axis(index).iloc[ORDER]
    for source in gold, write("gold.csv", gold.to_csv(index_label="id")):
        report = score(source, predicted)
        assert report.accuracy == 0.7
        assert not any("by position" in warning for warning in report.warnings)


def test_a_mistakes_index_finds_its_row():
    gold = GOLD.label.set_axis(IDS)  # as after train_test_split
    mistakes = score(gold, list(PREDICTED.pred)).mistakes()
    assert list(mistakes["index"]) == IDS[-3:]


@pytest.mark.parametrize("name", [None, "sarcasm"])
def test_a_series_saved_with_its_index(write, name):
    gold, predicted = pd.Series([0, 1, 1, 0], name=name), pd.Series([0, 1, 0, 0], name=name)
    report = score(write("gold.csv", gold.to_csv()), write("run.csv", predicted[::-1].to_csv()))
    assert (report.n, report.accuracy) == (4, 0.75)


def test_a_series_saved_with_neither_name_nor_index(write):
    text = pd.Series([0, 1, 1, 0]).to_csv(index=False)
    bare = write("gold.csv", text), write("run.csv", text)
    assert "--header" in score(*bare).warnings[0]
    assert score(*bare, header=True).n == 4
    assert not score(*bare, no_header=True).warnings


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_json_in_another_layout_names_the_right_one(write, orient):
    path = write("run.json", GOLD.join(PREDICTED).to_json(orient=orient))
    with pytest.raises(InputError, match="orient='records'"):
        score(path)


@pytest.mark.parametrize(
    ("zero", "one"),
    [(False, True), ("LABEL_0", "LABEL_1"), ("tensor(0)", "tensor(1, device='cuda:0')"), (0, "+1")],
)
def test_a_classs_number_as_libraries_write_it(zero, one):
    report = score([0, 1, 1, 0], [zero, one, zero, zero])
    assert (list(report.per_class), report.accuracy) == (["0", "1"], 0.75)
    assert "--exact-labels" in report.warnings[0]


def test_padding_is_reported():
    assert "padding" in score([-100, 0, 1], [0, 0, 1]).warnings[0]


def test_gold_among_the_systems_is_reported():
    table = GOLD.join(PREDICTED)
    assert "label makes no mistake. Is it the gold?" in compare(table.label, table).warnings


IN_GOLD = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 0]])
IN_PREDICTED = np.array([[1, 0, 0], [0, 1, 1], [0, 1, 0], [0, 0, 1]])


@pytest.mark.parametrize("how", [None, {}, {"fmt": "%d"}, {"fmt": "%.1f", "delimiter": ","}])
def test_rows_of_0_and_1_sparse_or_saved_by_numpy(tmp_path, how):
    sources = [csr_matrix(IN_GOLD), csr_matrix(IN_PREDICTED)]
    if how is not None:
        sources = [tmp_path / "gold.txt", tmp_path / "run.txt"]
        np.savetxt(sources[0], IN_GOLD, **how)
        np.savetxt(sources[1], IN_PREDICTED, **how)
    report = score(*sources, task="multilabel")
    assert report.macro.f1 == pytest.approx(f1_score(IN_GOLD, IN_PREDICTED, average="macro"))


def test_rows_of_0_and_1_on_one_side_are_refused():
    with pytest.raises(InputError, match="same form"):
        score(pd.DataFrame(IN_GOLD, columns=list("abc")), IN_PREDICTED, task="multilabel")


SENTENCES = pd.DataFrame(
    {
        "token": [["a", "b", "a"], ["c", "c"]],
        "gold": [["O", "O", "B-PER"], ["B-PER", "O"]],
        "pred": [["O", "O", "B-PER"], ["I-PER", "O"]],
    }
)
TOKENS = SENTENCES.explode(list(SENTENCES))


def test_a_cell_of_tags_is_not_taken_for_a_header(write):
    report = score(write("run.csv", SENTENCES[::-1].to_csv()))
    assert report.micro.f1 == 1 and not any("header" in warning for warning in report.warnings)


@pytest.mark.parametrize("name", [None, "tweet_id", "sentence_id"])
def test_an_entity_ends_with_its_sentences_id(write, name):
    table = TOKENS.rename_axis(name)
    records = table.reset_index().to_json(orient="records", lines=True)
    for path in write("run.csv", table.to_csv()), write("run.jsonl", records):
        assert score(path).micro.f1 == 1


def test_sentences_that_repeat_a_word_are_paired_by_id(write):
    table = TOKENS.rename_axis("sentence_id")
    gold = write("gold.csv", table.drop(columns="pred").to_csv())
    predicted = write("run.csv", table.loc[[1, 0]].drop(columns="gold").to_csv())
    assert score(gold, predicted).micro.f1 == 1
