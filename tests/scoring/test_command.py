"""`nlpeval score` in a terminal, and its report in a notebook."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from nlpeval.cli import main
from nlpeval.scoring import score


def test_json_goes_to_stdout_and_warnings_to_stderr(write):
    path = write("run.csv", "gold,pred\na,a\na,B\na,b\nb,b\n")
    command = [sys.executable, "-m", "nlpeval", "score", path, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    assert set(result) == {"task", "n", "per_class", "micro", "macro", "weighted", "accuracy"}
    assert (result["task"], result["n"], result["accuracy"]) == ("labels", 4, 0.5)
    assert result["per_class"]["a"] == pytest.approx(
        {"precision": 1, "recall": 1 / 3, "f1": 0.5, "support": 3}
    )
    assert done.stderr.startswith("warning: Counted 'b', 'B' as 'b'")


def test_spans_have_no_accuracy(write, capsys):
    path = write("run.conll", "in O O\nOslo B-LOC I-LOC\n")
    assert main(["score", str(path), "--task", "spans", "--strict", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert set(result) == {"task", "n", "per_class", "micro", "macro", "weighted"}
    assert result["micro"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}


def test_the_table_states_its_conventions(write, capsys):
    path = write("run.csv", "human,bert\na,a\na,b\nb,b\n")
    assert main(["score", str(path), "--gold-column", "human", "--pred-column", "bert"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"^a +1.0000 +0.5000 +0.6667 +2$", out, re.M)
    assert "column 'human'" in out and "Macro F1 is the mean of the F1s" in out


@pytest.mark.parametrize(
    ("options", "message"), [([], "Cannot open"), (["--strict", "--task", "labels"], "--strict")]
)
def test_unusable_input_exits_with_2(tmp_path, capsys, options, message):
    assert main(["score", str(tmp_path / "absent.csv"), *options]) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.startswith(f"error: {message}")


def plotted_text(html):
    svg = ElementTree.fromstring(b64decode(re.search(r"base64,([^\"]+)", html)[1]))
    return [text for text in svg.itertext() if text.strip()]


def test_a_notebook_shows_table_plot_and_warnings():
    html = score(["B-X", "O", "B-Y"], ["I-X", "B-Y", "O"])._repr_html_()
    assert "<td>0.5000</td>" in html and "strict=True" in html and "as in conlleval" in html
    assert {"X", "Y", "(none)"} <= set(plotted_text(html))


def test_labels_stay_text():
    labels = ["<script>x</script>", '"><b', "\x1b[2J"]
    report = score(labels, labels[::-1])
    html = report._repr_html_()
    assert "<script>" not in html and '"><b"' not in html and "&lt;script&gt;" in html
    assert "<script>x</script>" in plotted_text(html)
    assert "\x1b" not in report.as_text()


def test_the_plot_keeps_to_the_commonest_classes():
    labels = [f"c{n}" for n in range(50)] + ["c49"]
    html = score(labels, labels)._repr_html_()
    assert "The 20 commonest of 50 classes" in html
    assert "c49" in plotted_text(html) and "c48" not in plotted_text(html)
