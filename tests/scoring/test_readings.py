"""Two plausible readings are scored if they agree. Otherwise each flag printed gives its own."""

import json
import re
import shlex

import pandas as pd
import pytest
from openpyxl import Workbook

from nlpeval.cli import main
from nlpeval.scoring import InputError, compare, score

IDS = "id,label\n1,a\n2,b\n3,c\n4,d\n"
SWAPPED = '{"gold": ["en", "es"], "pred": ["es", "en"]}\n' * 3
# The files, then (n, micro F1) under each flag.
TWO_READINGS = {
    "ranks.csv": (
        [IDS, "pred,rank\na,2\nb,1\nc,4\nd,3\n"],
        {"--id-column none": (4, 1), "--id-column id=rank": (4, 0)},
    ),
    "ranks-first.csv": (
        [IDS, "rank,pred\n2,a\n1,b\n4,c\n3,d\n"],
        {"--id-column none": (4, 1), "--id-column id=rank": (4, 0)},
    ),
    "row-numbers.csv": (
        [",label\n1,a\n0,b\n", ",pred\n0,a\n1,b\n"],
        {"--id-column none": (2, 1), "--id-column 'Unnamed: 0'": (2, 0)},
    ),
    "id-or-text.csv": (
        ["id,text,label\n1,x,a\n2,y,b\n", "id,text,label\n1,y,b\n2,x,a\n"],
        {"--id-column id": (2, 0), "--id-column text": (2, 1)},
    ),
    "y.txt": (["y\nn\nn\nn\n"] * 2, {"--header": (3, 1), "--no-header": (4, 1)}),
    "y.csv": (["y\nn\nn\nn\n"] * 2, {"--header": (3, 1), "--no-header": (4, 1)}),
    "true.csv": (
        ["true\nfalse\nfalse\n", "true\ntrue\nfalse\n"],
        {"--header": (2, 0.5), "--no-header": (3, 2 / 3)},
    ),
    "true-above-True.txt": (
        ["true\nTrue\nFalse\n", "true\nTrue\nTrue\n"],
        {"--header": (2, 0.5), "--no-header": (3, 2 / 3)},
    ),
    "one-line.txt": (
        ["a,b,c", "c,b,a"],
        {"--task multilabel": (1, 1), "--task labels": (3, 1 / 3)},
    ),
    "rare-first.txt": (["odd\na\nb\na\nb\n"] * 2, {"--header": (4, 1), "--no-header": (5, 1)}),
    "swapped.jsonl": ([SWAPPED], {"--task multilabel": (3, 1), "--task labels": (6, 0)}),
    "commas.tsv": (
        ["gold\tpred\nnews, UK\tnews, US\nsport\tsport\n"],
        {"--task labels": (2, 0.5), "--task multilabel": (2, 2 / 3)},
    ),
    "bare.txt": (
        ["Drug\nDrug\nO\nO\n", "Drug\nO\nO\nO\n"],
        {"--task spans": (4, 0), "--task labels": (4, 0.75)},
    ),
    "segments.txt": (
        ["B\nM\nE\nS\n", "B\nE\nS\nS\n"],
        {"--task spans": (4, 0.4), "--task labels": (4, 0.5)},
    ),
    "two-systems.csv": (
        ["gold,pred,prediction\na,a,b\nb,b,b\n"],
        {"--pred-column pred": (2, 1), "--pred-column prediction": (2, 0.5)},
    ),
    "same-header.csv": (
        ["gold,pred,pred\na,a,b\nb,b,b\n"],
        {"--pred-column column:2": (2, 1), "--pred-column column:3": (2, 0.5)},
    ),
}


def outcomes(capsys, *arguments):
    """Of running again with each flag that the refusal prints."""
    call = ["score", *map(str, arguments), "--json"]
    assert main(call) == 2
    out, err = capsys.readouterr()
    assert out == ""
    found = {}
    for flags in re.findall(r"(?m)^  (--.*?)    \(", err):
        assert (
            main(
                [*call[: len(call) - 3 * ("--pred-column" in call)], *shlex.split(flags), "--json"]
            )
            == 0
        )
        result = json.loads(capsys.readouterr().out)
        found[flags] = result["n"], pytest.approx(result["micro"]["f1"])
    return found


@pytest.mark.parametrize("name", TWO_READINGS)
def test_each_flag_gives_its_reading(write, capsys, name):
    texts, expected = TWO_READINGS[name]
    paths = [write(f"{n}-{name}", text) for n, text in enumerate(texts)]
    assert outcomes(capsys, *paths) == expected


def test_a_number_that_is_also_a_header(write, capsys):
    path = write("runs.csv", "gold,1,2,3\na,b,a,b\nb,a,b,b\n")
    expected = {"--pred-column column:3": (2, 1), "--pred-column column:2": (2, 0)}
    assert outcomes(capsys, path, "--pred-column", 2) == expected
    assert main(["compare", str(path), "--pred-column", "2", "--pred-column", "3"]) == 2
    assert score(path, pred_column=4).accuracy == 0.5
    with pytest.raises(InputError, match="column:3"):
        score(write("gold.csv", "gold\na\nb\n"), path, pred_column=2)


def test_two_tabs_with_the_headers(tmp_path, capsys):
    book = Workbook()
    for title, guess in [("dev", "a"), ("test set", "b")]:
        sheet = book.create_sheet(title)
        sheet.append(["gold", "pred"])
        sheet.append(["a", guess])
    book.save(path := tmp_path / "runs.xlsx")
    assert outcomes(capsys, path) == {"--sheet dev": (1, 1), "--sheet 'test set'": (1, 0)}
    with pytest.raises(InputError, match="no tab 'train'"):
        score(path, sheet="train")


def test_a_notebook_is_told_the_arguments():
    gold = pd.Series(["a", "b"], index=[4, 5])
    for call in (score, lambda *sides: compare(*sides, gold)):
        with pytest.raises(InputError) as refusal:
            call(gold, gold[::-1])
        [shown] = refusal.value._render_traceback_()
        assert "id_column='none'" in shown and "id_column='index'" in shown and "--" not in shown
    assert [score(gold, gold[::-1], id_column=by).accuracy for by in ("none", "index")] == [0, 1]


@pytest.mark.parametrize(
    "texts",
    [
        ["gold,pred,prediction\na,a,a\nb,a,a\n"],
        ["id,label\n1,a\n2,b\n", "pred,rank\na,2\na,1\n"],
        ["gold,pred\n\"['a', 'b']\",\"['a', 'c']\"\n"],
    ],
)
def test_readings_that_agree_are_scored(write, texts):
    assert score(*(write(f"{n}.csv", text) for n, text in enumerate(texts))).micro.f1 == 0.5


def test_a_reading_that_fails_does_not_hand_the_score_to_its_rival(write):
    gold = write("gold.csv", "id,label\n1,a\n2,b\n")
    with pytest.raises(InputError, match="(?s)--pred-column bert .*but .*no label"):
        score(gold, write("run.csv", "id,label,bert\n1,a,\n2,b,a\n"))


def test_the_counts_settle_that_one_file_has_a_header(write):
    gold, predicted = write("gold.txt", "verdict\na\nb\na\nb\n"), write("run.txt", "a\nb\nb\nb\n")
    assert score(gold, predicted).accuracy == score(gold, predicted, header=True).accuracy == 0.75
    with pytest.raises(InputError, match="3 gold labels"):
        score(write("gold.txt", "a\nb\nc\n"), write("run.txt", "b\nc\n"))


GOLD, PREDICTED = (
    ["pos", "neg", "neg", "pos", "neg", "pos"],
    ["pos", "neg", "pos", "pos", "neg", "neg"],
)
PAIRS = "".join(f"{gold},{guess}\n" for gold, guess in zip(GOLD, PREDICTED, strict=True))


@pytest.mark.parametrize("mark", [",", ", ", ";", "|", " ", "\t"])
def test_a_file_of_one_line_has_an_item_for_each_label(write, mark):
    gold = write("gold.txt", mark.join(GOLD))
    for guess in (mark.join(PREDICTED), "\n".join(PREDICTED)):
        report = score(gold, write("run.txt", guess))
        assert (report.n, report.correct, report.warnings) == (6, 4, [])


def test_values_that_repeat_their_labels_are_not_sets(write):
    report = score(write("gold.txt", "a,b,a\nb,b,a\n"), write("run.txt", "a,b,b\nb,a,a\n"))
    assert (report.n, report.correct) == (6, 4)


@pytest.mark.parametrize("heading", ["count", "n", "0", "Freq"])
def test_a_tally_is_not_scored_a_row_an_item(write, heading):
    path = write("run.csv", f"gold,pred,{heading}\na,a,5\na,b,1\nb,b,2\n")
    with pytest.raises(InputError, match=f"'{heading}' seems to count.*--gold-column"):
        score(path)
    assert f"not scored: '{heading}'" in score(path, gold_column="gold").as_text()
    assert score(write("run.csv", f"id,gold,pred,{heading}\n1,a,a,5\n2,a,b,1\n")).n == 2


@pytest.mark.parametrize(
    "footer", ["Total,6", "\nAccuracy,0.67", "\nRichtig,67%", "Precision,0.7\nRecall,0.7\n\n"]
)
def test_a_footer_is_named_and_not_scored(write, footer):
    report = score(write("run.csv", f"gold,pred\n{PAIRS}{footer}"))
    assert (report.n, report.correct) == (6, 4) and "as a footer: line" in report.set_aside[0]


@pytest.mark.parametrize(
    "text",
    [
        "word,gold,pred\nthe,0,1\nsum,1,0\ntotal,1,1\n",
        "gold,pred\ndate,date\nname,date\ntotal,total\n",
        "word,gold,pred\nthe,0,1\ncat,1,0\n\nParis,2,2\n",
    ],
)
def test_a_last_item_is_not_a_footer(write, text):
    assert score(write("run.csv", text)).n == 3


def test_labels_before_their_texts(write, capsys):
    gold = write("gold.txt", "".join(f"{g}\tsome text here {n}\n" for n, g in enumerate(GOLD)))
    run = write("run.txt", "\n".join(PREDICTED))
    assert main(["score", str(gold), str(run)]) == 2
    assert "\n  --gold-column 1    (gold: column 1)" in capsys.readouterr().err
    assert score(gold, run, gold_column=1).correct == 4


def test_a_heading_that_is_a_label_in_both_files_is_said(write):
    path = write("labels.txt", "true\nfalse\ntrue\n")
    assert "--header" in score(path, path).warnings[0]
