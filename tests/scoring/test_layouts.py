"""Real layouts that invite a misreading: each gives the right figure or names the cause."""

import json

import pytest

from nlpeval.cli import main
from nlpeval.scoring import InputError, score

GOLD = [(7, "a"), (8, "b"), (9, "c")]
SHUFFLED = [(9, "c"), (7, "a"), (8, "a")]


def lines(header, row, items):
    rows = [row.format(id=id_, label=label, n=n) for n, (id_, label) in enumerate(items)]
    return "\n".join([header, *rows] if header else rows) + "\n"


# The gold's header and row, then the predictions' if they differ.
WITH_IDS = {
    "kaggle.csv": ("PhraseId,Sentiment", "{id},{label}"),
    "capitals.csv": ("PHRASEID;SENTIMENT", "{id};{label}"),
    "any-label.tsv": ("tweet_id\tsarcasm", "{id}\t{label}"),
    "any-id.csv": ("clip,label", "x{id}.wav,{label}"),
    "unknown-headers.tsv": ("clip\tverdict", "{id}\t{label}"),
    "texts.csv": ("text,label", "item {id},{label}"),
    "renamed.csv": ("pairID,label", "{id},{label}", "id,pred", "{id},{label}"),
    "floats.csv": ("id,label", "{id},{label}", "id,label", "{id}.0,{label}"),
    "zeros.csv": ("id,label", "00{id},{label}", "id,label", "{id},{label}"),
    "with-row-numbers.csv": (",id,label", "{n},{id},{label}"),
    "pandas-index.csv": (",label", "{id},{label}"),
    "two-part.csv": ("doc_id,idx,label", "d,{id},{label}"),
    "runs.csv": ("run_id,id,label", "1,{id},{label}", "run_id,id,label", "2,{id},{label}"),
    "no-header.csv": ("", "{id},{label}"),
    "no-header.tsv": ("", "{id}\t{label}"),
    "commas.txt": ("", "{id},{label}"),
    "spaces.txt": ("", "t{id} {label}"),
    "records.jsonl": ("", '{{"idx": {id}, "label": "{label}"}}'),
}


@pytest.mark.parametrize("name", WITH_IDS)
def test_rows_are_paired_by_id(write, name):
    layout = WITH_IDS[name]
    gold = write(f"gold-{name}", lines(*layout[:2], GOLD))
    report = score(gold, write(name, lines(*layout[-2:], SHUFFLED)))
    assert report.confusions == {("a", "a"): 1, ("b", "a"): 1, ("c", "c"): 1}
    assert any("matched them by id" in warning for warning in report.warnings)


@pytest.mark.parametrize("name", WITH_IDS)
def test_other_ids_are_never_paired_in_silence(write, name):
    layout = WITH_IDS[name]
    gold = write(f"gold-{name}", lines(*layout[:2], GOLD))
    predicted = write(name, lines(*layout[-2:], [(5, "c"), *SHUFFLED[1:]]))
    if name == "texts.csv":
        assert "matched by position" in score(gold, predicted).warnings[0]
    else:
        with pytest.raises(InputError, match="the id '[tx]?9(.wav)?' has no row"):
            score(gold, predicted)


SENTENCES = {
    "cells.csv": ("id,tags\n", "1,B-PER O\n", "2,O B-LOC\n"),
    "lists.jsonl": (
        "",
        '{"id": 1, "tags": ["B-PER", "O"]}\n',
        '{"id": 2, "tags": ["O", "B-LOC"]}\n',
    ),
    "tokens.csv": ("sentence_id,tag\n", "1,B-PER\n1,O\n", "2,O\n2,B-LOC\n"),
    "comments.conll": ("", "# id s1 x=y\na B-PER\nb O\n\n", "# id s2 x=y\nb O\na B-LOC\n\n"),
}


@pytest.mark.parametrize("name", SENTENCES)
def test_sentences_are_paired_by_id(write, name):
    header, first, second = SENTENCES[name]
    gold = write(f"gold-{name}", header + first + second)
    report = score(gold, write(name, header + second + first))
    assert (report.task, report.correct, report.micro.f1) == ("spans", 2, 1)


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ("id,label\n1,a\n2,b\n", "id,label\n2,b\n", "2 gold labels .* 1 predicted.* id '1'"),
        ("id,label\n1,a\n2,b\n1,c\n", "id,label\n2,b\n1,c\n1,a\n", "line 3 from line 4"),
        ("id,text,label\n1,x,a\n2,y,b\n", "id,text,label\n1,y,b\n2,x,a\n", "--id-column text"),
    ],
)
def test_ids_that_settle_nothing_are_refused(write, gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score(write("gold.csv", gold), write("predicted.csv", predicted))


def test_the_user_can_say_what_pairs_the_rows(write):
    gold = write("gold.csv", "id,text,label\n1,x,a\n2,y,b\n")
    predicted = write("predicted.csv", "id,text,label\n1,y,b\n2,x,a\n")
    accuracies = [score(gold, predicted, id_column=by).accuracy for by in ("text", "ID", "none")]
    assert accuracies == [1, 0, 0]


def test_columns_chosen_by_number_are_still_paired_by_id(write):
    for header, row, number in [("clip,verdict", "{id},{label}", 2), ("", "{label},{id}", 1)]:
        gold = write("gold.csv", lines(header, row, [(1, "a"), (2, "b"), (3, "c")]))
        predicted = write("run.csv", lines(header, row, [(1, "a"), (3, "c"), (2, "a")]))
        report = score(gold, predicted, gold_column=number, pred_column=number)
        assert (report.n, report.correct) == (3, 2)


def test_ids_may_be_words_under_different_headers(write):
    gold = write("gold.csv", "name,label\nann,a\nbo,b\n")
    assert score(gold, write("run.csv", "author,pred\nbo,b\nann,a\n")).accuracy == 1


def test_a_remark_inside_a_table_is_left_out_and_said(write):
    report = score(write("run.csv", "gold,pred\na,a\n# second half, seed 1, new\nb,a\n"))
    assert report.n == 2 and "line 3" in report.set_aside[0]


def test_row_numbers_are_not_ids(write):
    gold = write("gold.csv", ",label\n17,a\n3,b\n")
    assert score(gold, write("predicted.csv", ",pred\n0,a\n1,b\n")).accuracy == 1


@pytest.mark.parametrize(
    ("header", "labels"),
    [("sentiment", "ab"), ("sarcasm", "01"), ("0", "abab")],
)
@pytest.mark.parametrize("suffix", ["csv", "txt"])
@pytest.mark.parametrize("both", [True, False])
def test_a_header_is_not_an_item(write, header, labels, suffix, both):
    gold = write(f"gold.{suffix}", "\n".join([header, *labels]))
    predicted = write(f"run.{suffix}", "\n".join([header, *labels[::-1]][0 if both else 1 :]))
    report = score(gold, predicted)
    assert (report.n, report.accuracy) == (len(labels), 0)
    assert header in repr(report)
    assert score(gold, gold, no_header=True).n == len(labels) + 1


def test_a_first_line_that_may_be_either_is_scored_and_said(write):
    path = write("labels.txt", "spam\nham\nham\n")
    report = score(path, path)
    assert report.n == 3 and "If it is a header" in report.warnings[0]


def test_a_copy_of_the_gold_is_not_taken_for_predictions(write):
    gold = write("gold.csv", "id,label\n1,a\n2,b\n")
    predicted = write("run.csv", "id,label,bert\n2,b,a\n1,a,a\n")
    with pytest.raises(InputError, match="--pred-column bert"):
        score(gold, predicted)
    assert score(gold, predicted, pred_column="bert").accuracy == 0.5
    assert score(gold, write("perfect.csv", "id,label,prob\n1,a,.9\n2,b,.8\n")).warnings == []


def test_another_column_of_labels_is_named(write):
    [warning] = score(write("runs.csv", "gold,pred,bert\na,a,b\nb,a,b\n")).warnings
    assert "took column 'pred'" in warning and "not 'bert'" in warning


@pytest.mark.parametrize("task", [None, "spans"])
@pytest.mark.parametrize("gap", ["\n", " "])
def test_tags_without_a_prefix_are_entities(write, gap, task):
    sides = ("PER PER O LOC LOC", "PER PER O LOC O")
    paths = [write(f"{n}.txt", side.replace(" ", gap)) for n, side in enumerate(sides)]
    report = score(*paths, task=task)
    assert (report.task, report.micro.f1, list(report.per_class)) == ("spans", 0.5, ["LOC", "PER"])
    assert "without B- or I-" in report.warnings[0]
    assert score(*paths, task="labels").accuracy == 0.8


@pytest.mark.parametrize("gold", ["X-B X-I O O O", "B I O O O", "O B O O O"])
def test_other_ways_to_mark_an_entity(gold):
    report = score(gold.split(), gold.split())
    assert (report.task, report.correct) == ("spans", 1)


def test_o_among_classes_is_a_class():
    assert list(score(list("ABO"), list("ABO")).per_class) == list("ABO")


TWO_LEVELS = """#\thttp://example.org\t[2009-10-17]
1\tBank\tB-ORG\tO\tB-ORG\tO
2\tof\tI-ORG\tO\tI-ORG\tO
3\tPeru\tI-ORG\tB-LOC\tI-ORG\tO
"""


def test_two_levels_of_tags_need_a_choice(write):
    path = write("both.tsv", TWO_LEVELS)
    for paths in ([path], [path, path]):
        with pytest.raises(InputError, match="--gold-column 3 --pred-column"):
            score(*paths)
    assert score(path, gold_column=3, pred_column=5).micro.f1 == 1


def test_chunks_are_no_rival_and_the_columns_are_said(write, capsys):
    path = write("run.conll", "Ada NNP B-NP B-PER B-PER\nran VBD B-VP O O\n")
    assert main(["score", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["micro"]["f1"] == 1
    assert "column 4" in err and "column 5" in err


@pytest.mark.parametrize("rest", [["--pred-column", "a", "--pred-column", "b"], ["x", "y"]])
def test_several_systems_are_sent_to_compare(write, capsys, rest):
    assert main(["score", str(write("runs.csv", "gold,a,b\nx,x,y\n")), *rest]) == 2
    assert "nlpeval compare" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("no\nturn the hall light off\n", "go\nturn the hall light off\n"),
        ("Yes, the cat sat.\nA dog ran off.\n", "Yes, a cat sat.\nThe dog ran off.\n"),
        ("the cat sat down\nthe dog ran off\n", "the cat sat up\nthe dog ran off\n"),
        ("我们今天去公园散步了\n他昨天没有来上课啊\n", "我们今天去公园了\n他昨天没来上课\n"),
    ],
)
def test_sentences_are_sent_elsewhere(write, gold, predicted):
    with pytest.raises(InputError, match="sacrebleu.*jiwer"):
        score(write("gold.txt", gold), write("predicted.txt", predicted))
    assert score(gold.splitlines(), gold.splitlines(), task="labels").accuracy == 1


def test_a_sentence_a_line(write):
    untyped = score(write("gold", "B I O\nO B\n"), write("predicted", "B I O\nO O\n"))
    assert (untyped.task, untyped.correct, untyped.micro.support) == ("spans", 1, 2)
    tagged = score(write("gold", "DET NOUN\nVERB\n"), write("predicted", "NOUN DET\nVERB\n"))
    assert (tagged.task, tagged.n, tagged.correct) == ("labels", 3, 1)


@pytest.mark.parametrize(
    "comment", ["# id 5a domain=en", "# two fields", "#\tsource\t[2009]", "# x"]
)
def test_comments_are_skipped_and_hashtags_are_not(write, comment):
    path = write("tags.conll", f"{comment}\n# O\n#fun B-X\n\n{comment}\nit O\n")
    assert (score(path, path).n, score(path, path).correct) == (3, 1)


def test_fasttext(write):
    gold = write("test.txt", "__label__pos loved it , truly\n__label__neg dull\n")
    for predicted in ("__label__pos\n__label__pos\n", "__label__pos 0.9\n__label__pos 0.6\n"):
        report = score(gold, write("out.txt", predicted))
        assert (report.confusions, report.warnings) == ({("pos", "pos"): 1, ("neg", "pos"): 1}, [])
    assert list(report.mistakes()["text"]) == ["dull"]


@pytest.mark.parametrize(("row", "number"), [("1\t{word}\t{tag}\t-\tann", 3), ("{tag} {word}", 1)])
def test_tags_that_are_not_last_are_not_passed_over(write, row, number):
    x, y, z, wrong = (
        row.format(word=word, tag=tag)
        for word, tag in [("x", "B-X"), ("y", "O"), ("z", "B-X"), ("z", "O")]
    )
    gold, predicted = (
        write("gold.txt", f"{x}\n{y}\n\n{z}"),
        write("run.txt", f"{x}\n{y}\n\n{wrong}"),
    )
    with pytest.raises(InputError, match=f"--gold-column {number} --pred-column {number}"):
        score(gold, predicted)
    assert score(gold, predicted, gold_column=number, pred_column=number).micro.recall == 0.5
