"""What a report gives to pandas and matplotlib."""

import subprocess
import sys

import matplotlib.pyplot as plt

from nlpeval.scoring import score


def test_scores_as_a_table():
    report = score(list("aaab"), list("abbb"))
    table = report.table()
    assert list(table.index) == ["a", "b", "micro avg", "macro avg", "weighted avg"]
    assert table.loc["a"].to_dict() == report.as_dict()["per_class"]["a"]
    assert table.loc["macro avg", "f1"] == 0.5


def test_mistakes_keep_the_golds_other_cells(write):
    gold = write("gold.csv", "id,text,line,label\n1,good,x,pos\n2,not bad,y,pos\n3,dull,z,neg\n")
    report = score(gold, write("run.csv", "id,pred\n3,neg\n2,NEG\n1,pos\n"))
    expected = {"line": 3, "id": "2", "text": "not bad", "line (in the file)": "y"}
    assert report.mistakes().to_dict("records") == [expected | {"gold": "pos", "predicted": "neg"}]
    assert list(score(["a"], ["a"]).mistakes()) == ["index", "gold", "predicted"]


def test_mistaken_entities(write):
    rows = ["Ada B-PER B-ORG", "", "in O B-LOC", "a O O", "New B-LOC B-LOC", "York I-LOC O", ""]
    mistakes = score(write("run.conll", "\n".join([*rows, "Bo B-PER O"]))).mistakes()
    assert list(mistakes) == ["line", "start", "end", "entity", "gold", "predicted", "mistake"]
    assert mistakes.to_numpy().tolist() == [
        [1, 0, 1, "Ada", "PER", "ORG", "wrong label"],
        [3, 0, 1, "in", "(none)", "LOC", "spurious"],
        [5, 2, 3, "New", "(none)", "LOC", "wrong boundary"],
        [5, 2, 4, "New York", "LOC", "(none)", "wrong boundary"],
        [8, 0, 1, "Bo", "PER", "(none)", "missed"],
    ]


def test_mistaken_tokens_and_labels_in_sets():
    tokens = score([["DET"], [], ["DET", "NOUN"]], [["DET"], [], ["DET", "VERB"]]).mistakes()
    assert tokens.to_numpy().tolist() == [[2, 1, "NOUN", "VERB"]]
    sets = score([set(), {"a", "b"}], [set(), {"b", "c"}]).mistakes()
    assert sets.to_numpy().tolist() == [
        [1, "a", "(none)", "missed"],
        [1, "(none)", "c", "spurious"],
    ]


def test_the_plot_is_a_figure_that_holds_its_labels(tmp_path):
    open_before, odd = plt.get_fignums(), r"$\a rather long label$"
    figure = score([odd, odd, "b"], [odd, "b", "b"]).plot()
    [axes] = figure.axes
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("gold", "predicted")
    assert [text.get_text() for text in axes.texts] == ["1", "1", "0", "1"]
    figure.savefig(tmp_path / "plot.png")
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert drawn.x0 >= 0 and drawn.y0 >= 0 and drawn.x1 <= width and drawn.y1 <= height
    assert plt.get_fignums() == open_before


def test_label_sets_are_plotted_as_precision_and_recall():
    [axes] = score([{"a", "b"}, {"b"}], [{"a"}, {"a", "b"}]).plot().axes
    plotted = {line.get_label(): list(line.get_xdata()) for line in axes.lines}
    assert plotted == {"precision": [0.5, 1], "recall": [1, 0.5]}


def test_scoring_loads_no_picture_and_no_heavy_library_until_it_is_needed():
    code = "import sys, nlpeval.scoring; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "nlpeval.scoring" in loaded.split()
    assert not {"nlpeval.pictures", "pandas", "matplotlib", "numpy"} & set(loaded.split())
