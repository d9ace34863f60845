"""Files as people save them give the clean result, or a message that names the cause."""

import contextlib
import json
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nlpeval.scoring import InputError, score, sources
from nlpeval.tables import grids

GOLD = ["très bon", "très bon", "bad", "bad", "NA"]
PREDICTED = ["très bon", "bad", "bad", "bad", "NA"]
PAIRS = list(zip(GOLD, PREDICTED, strict=True))
CONFUSIONS = {
    ("très bon", "très bon"): 1,
    ("très bon", "bad"): 1,
    ("bad", "bad"): 2,
    ("NA", "NA"): 1,
}


def table(header, row="{g},{p}"):
    rows = [row.format(i=i, g=g, p=p) for i, (g, p) in enumerate(PAIRS)]
    return "\n".join([header, *rows] if header else rows) + "\n"


CSV = table("gold,predicted")
RECORDS = [{"label": g, "prediction": p} for g, p in PAIRS]
ONE_FILE = {
    "clean.csv": CSV,
    "other-extension.txt": CSV,
    "semicolons.csv": CSV.replace(",", ";"),
    "bars.csv": CSV.replace(",", " | "),
    "tabs.tsv": CSV.replace(",", "\t"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.csv": CSV.encode("utf-16"),
    "windows.csv": CSV.encode("cp1252"),
    "title.csv": "Run 3: gold and predicted\nby me, today\n,\n" + CSV,
    "title-with-names.csv": "gold vs predicted\n\n" + CSV,
    "excel-hint.csv": "sep=;\n" + CSV.replace(",", ";"),
    "empty-rows.csv": CSV.replace("\n", "\n\n,\n"),
    "trailing-separator.csv": CSV.replace("\n", ",\n"),
    "header-case.csv": table(" Gold Label , PREDICTED_label"),
    "swapped.csv": table("y_pred,y_true", "{p},{g}"),
    "pandas-index.csv": table(",label,pred,pred_prob", "{i},{g},{p},0.5"),
    "gold-beats-label.csv": table("label,gold,pred", "x,{g},{p}"),
    "quoted.csv": table('"text","gold","pred"', '"a, ""b""\nc","{g}","{p}"'),
    "long-text.csv": table("text,gold,pred", "x" * 200_000 + ",{g},{p}"),
    "lone-quote.tsv": table("text\tgold\tpred", '"oh\t{g}\t{p}'),
    "quoted.tsv": table("text\tgold\tpred", '"a\tb"\t"{g}"\t{p}'),
    "repeated-header.csv": CSV.replace("NA,NA", "gold,predicted\nNA,NA"),
    "no-header.csv": table(""),
    "no-header.txt": table(""),
    "no-header.tsv": table("", "{g}\t{p}"),
    "no-header-quoted.tsv": table("", '"{g}"\t"{p}"'),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "key-case.jsonl": "\n".join(map(json.dumps, RECORDS)).replace("label", "Label", 1),
    "array.json": json.dumps(RECORDS, indent=1),
}


@pytest.mark.parametrize("name", ONE_FILE)
def test_one_file(write, name):
    report = score(write(name, ONE_FILE[name]))
    assert (report.confusions, report.warnings) == (CONFUSIONS, [])


TWO_FILES = {
    "lines.txt": ("\n".join(GOLD), "\r\n".join(PREDICTED) + "\r\n\r\n"),
    "headed.txt": (table("label", "{g}"), table("prediction", "{p}")),
    "one-headed.csv": (table("label", "{g}"), table("", "{p}")),
    "tables.csv": (table("id,text,label", "{i},hi,{g}"), table("Run 1\nid;label", "{i};{p}")),
    "text-first.tsv": (table("", "item {i}\t{g}"), table("", "{p}")),
    "records.jsonl": (table("", '{{"label": "{g}"}}'), table("", '"{p}"')),
    "arrays.json": (json.dumps(GOLD), json.dumps(PREDICTED)),
}


@pytest.mark.parametrize("name", TWO_FILES)
def test_two_files(write, name):
    gold, predicted = TWO_FILES[name]
    report = score(write(f"gold-{name}", gold), write(name, predicted))
    assert (report.confusions, report.warnings) == (CONFUSIONS, [])


def test_a_title_above_a_single_column(write):
    texts = "Run 1\n\n" + table("label", "{g}"), "Run 1\n\n" + table("pred", "{p}")
    assert score(write("g.csv", texts[0]), write("p.csv", texts[1])).confusions == CONFUSIONS


@pytest.mark.parametrize("untidy", ["", "Total\n", "so\tO\tO\t\n", "# a remark\n"])
def test_no_row_of_a_tsv_vanishes_between_two_quotation_marks(write, untidy):
    rows = '"\tO\tO\nAda\tB-PER\tO\nBo\tB-PER\tB-PER\n"\tO\tO\n'
    report = score(write("run.tsv", f"token\tgold\tpred\n{rows}{untidy}"))
    assert (report.n, report.micro.recall) == (4 + untidy.startswith("so"), 0.5)


def test_labels_of_two_words_are_not_a_token_and_a_tag(write):
    report = score(write("g", "2 stars\n5 stars\n"), write("p", "3 stars\n5 stars\n"))
    assert report.accuracy == 0.5


@pytest.mark.parametrize("label", ["true", "target", "gold"])
def test_a_first_label_that_could_be_a_header_is_kept(write, label):
    path = write("labels.txt", f"{label}\nother\n{label}\n")
    assert score(path, path).n == 3


def test_tables_are_matched_by_id(write):
    gold = write("gold.csv", "id,label\n1,a\n2,b\n")
    assert score(gold, write("p.csv", "id,pred\n2,b\n1,a\n")).accuracy == 1
    with pytest.raises(InputError, match="line 3: the id '2' has no row"):
        score(gold, write("p.csv", "id,pred\n1,a\n3,b\n"))


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize("columns", [("Human", "bert"), (3, 1), ("human", 1)])
def test_options_name_the_columns(write, name, columns):
    path = write(name, table("bert,text,human", "{p},hi,{g}"))
    assert score(path, gold_column=columns[0], pred_column=columns[1]).confusions == CONFUSIONS


def test_a_row_without_labels_is_reported(write):
    report = score(write("t.csv", table("id,gold,pred", "{i},{g},{p}") + "Total,,\n"))
    assert report.confusions == CONFUSIONS
    assert "left out 1 row with no label, starting at line 7" in report.warnings[0]


def test_suspicious_rows_are_reported(write):
    second_header = score(write("t.csv", table("gold,pred\n(human),(bert)")))
    assert "never in the gold: '(bert)'" in second_header.warnings[0]
    assert "line 1 ('bad, bad')" in score(write("t.csv", "bad,bad\n" + CSV)).warnings[0]
    assert "'#N/A'" in score(write("t.csv", CSV + "#N/A,bad\n")).warnings[0]


def test_reports_name_folders_only_to_tell_files_apart(write, tmp_path):
    (tmp_path / "run").mkdir()
    gold = write("test.txt", "a\nb\n")
    assert str(tmp_path) not in repr(score(gold, write("run/out.txt", "a\nc\n")))
    assert str(tmp_path / "run") in repr(score(gold, write("run/test.txt", "a\nc\n")))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook(tmp_path):
    rows = [["My run"], [], [None, "Gold", "Predicted"], [], *([None, g, p] for g, p in PAIRS)]
    report = score(workbook(tmp_path / "t.xlsx", notes=[["read me"]], run=rows, older=rows))
    assert report.confusions == CONFUSIONS
    assert "tab 'run', row 1 ('My run')" in report.as_text() and "tab 'notes'" in report.as_text()


def test_workbook_numbers_and_missing_cells(tmp_path):
    rows = [["gold", "pred"], [1, "1"], ["01", 1.0]]
    assert score(workbook(tmp_path / "t.xlsx", a=rows)).confusions == {
        ("1", "1"): 1,
        ("01", "1"): 1,
    }
    with pytest.raises(InputError, match="row 4: the predicted label is missing"):
        score(workbook(tmp_path / "t.xlsx", a=[*rows, [1]]))


CONLL = 'Gold O O\n# O O\nAda B-PER B-PER\n\nBo I-PER B-PER\n" O O\nNew B-LOC B-LOC\nYork I-LOC O\n'
TAGS = [
    (["O", "O", "B-PER"], ["O", "O", "B-PER"]),
    (["I-PER", "O", "B-LOC", "I-LOC"], ["B-PER", "O", "B-LOC", "O"]),
]


def assert_entities(report):
    assert (report.n, report.correct, report.predicted, report.micro.support) == (7, 2, 3, 3)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", [" ", "\t", "    ", " \t"])
@pytest.mark.parametrize("top", ["", "-DOCSTART- -X- O\n\n", "# sent_id = 1\n"])
def test_conll_in_one_file_or_two(write, newline, gap, top):
    def saved(name, keep):
        rows = [line.split() for line in CONLL.split("\n")]
        lines = [gap.join(row[i] for i in keep) if row else gap for row in rows]
        return write(name, (top + "\n".join(lines)).replace("\n", newline))

    assert_entities(score(saved("both", [0, 1, 2])))
    assert_entities(score(saved("gold", [0, 0, 1]), saved("predicted", [0, 2])))
    assert_entities(score(saved("gold", [0, 1]), saved("predicted", [2])))


SENTENCE_FILES = {
    "headed.conll": "token gold pred\n" + CONLL,
    "headed.tsv": ("token gold pred\n" + CONLL).replace(" ", "\t"),
    "odd-tokens.conll": CONLL.replace("#", "\xa0").replace("Ada", "a\u2028b"),
    "spaced-token.tsv": CONLL.replace(" ", "\t").replace("Ada", "Ada L"),
    "lists.jsonl": "\n".join(json.dumps({"ner_tags": g, "pred": p}) for g, p in TAGS),
    "lists.csv": "gold,pred\n" + "".join(f'"{g}","{p}"\n' for g, p in TAGS),
    "spaced.csv": "gold,pred\n" + "".join(f"{' '.join(g)},{' '.join(p)}\n" for g, p in TAGS),
    "numbered.csv": "sentence_id,gold,pred\n"
    + "".join(f"{n},{g},{p}\n\n" for n, s in enumerate(TAGS) for g, p in zip(*s, strict=True)),
}


@pytest.mark.parametrize("name", SENTENCE_FILES)
def test_other_ways_to_hold_sentences(write, name):
    assert_entities(score(write(name, SENTENCE_FILES[name])))


def test_a_sentence_of_tags_a_line(write):
    texts = ["\n".join(" ".join(sentence[n]) for sentence in TAGS) for n in (0, 1)]
    assert_entities(score(write("gold", texts[0]), write("predicted", texts[1])))


def conllu(*words):
    rows = [f"{n}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n" for n, form, upos, xpos in words]
    return "# sent_id = 1\n# a remark\n" + "".join(rows) + "\n"


def test_conllu(write):
    words = [("1-2", "can't", "_", "_"), (1, "ca", "AUX", "MD"), (2, "n't", "PART", "RB")]
    gold = write("gold.conllu", conllu(*words, ("2.1", "go", "VERB", "VB")))
    predicted = write("predicted.txt", conllu(words[1], (2, "n't", "ADV", "RB")))
    assert score(gold, predicted).confusions == {("AUX", "AUX"): 1, ("PART", "ADV"): 1}
    assert score(gold, predicted, gold_column="xpos", pred_column="XPOS").accuracy == 1
    assert score(gold, write("tags.txt", "ca AUX\nn't PART\n")).accuracy == 1
    assert score(gold, [["AUX", "PART"]]).accuracy == 1
    with pytest.raises(InputError, match="second file"):
        score(gold)
    with pytest.raises(InputError, match="the LEMMA field is empty"):
        score(gold, predicted, gold_column="lemma")


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ("a\nb\nc\n", "a\nb\n", "3 gold labels .* 2 predicted.*gold, line 3 and the end of"),
        ("a O\nb O\nc B-X\n", "a O\nc B-X\n", "3 gold .* 2 predicted.*gold, line 2 and .*line 2"),
        ("a O\n\nb O\nc O\nd O\n", "A O\n\nb O\nd O\n", "4 gold .* 3 predicted.*gold, line 4 and"),
        ("a O\n\nb O\nc B-X\n", "a O\nb O\n\nc B-X\n", "do not line up.*line 3 and .*line 2"),
        ("a O\nb\nc B-X\n", "a O\nb O\nc B-X\n", "gold, line 2 has 1 column; expected 2"),
    ],
)
def test_files_that_part_are_refused(write, gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score(write("gold", gold), write("predicted", predicted))


UNUSABLE = {
    "empty.csv": (" \n", "is empty"),
    "header-only.csv": ("gold,pred\n", "no labels"),
    "unknown.csv": (table("human,bert"), "looks like a header: 'human', 'bert'.*--gold-column"),
    "unknown.tsv": (table("t\thuman\tbert", "x\t{g}\t{p}"), "looks like a header"),
    "unknown-wide.csv": (table("t,gold,bert", "x,{g},{p}"), "no column of predicted.*'bert'"),
    "two-systems.csv": (
        "gold,pred,prediction\na,a,b\n",
        "(?s)--pred-column pred .*-column prediction",
    ),
    "gap.csv": ("gold,pred\na,a\n\nb,\n", "line 4: the predicted label is missing"),
    "comma.csv": ("text,gold,pred\nhi,a,a\noh, no,a,b\n", "line 3 has more cells"),
    "open-quote.csv": ('text,gold,pred\n"hi,a,a\nho,a,b\n', "line 2: a cell opens with a quot"),
    "unquoted.csv": ('token,gold,pred\n",O,O\nhi,O,O\n",O,O\n', "join lines 2 to 4"),
    "one-column.txt": ("a\nb\n", "second file"),
    "broken.jsonl": ('{"gold": 1, "pred": 1}\n{"gold": 1,', "line 2 is not valid JSON"),
    "absent.jsonl": ('{"gold": 1, "pred": 1}\n{"gold": 1}', "line 2 has no 'pred'"),
    "uneven.jsonl": ('{"gold": [], "pred": ["O"]}\n{"gold": ["O"], "pred": []}', "line 1"),
    "deep.jsonl": ('{"gold": ' + "[" * 100_000, "nested too deeply"),
    "old.xls": (b"\xd0\xcf\x11\xe0\0\0\0\0", "not text or an xlsx"),
    "cut.xlsx": (b"PK\x03\x04 and no more", "cannot be read as an xlsx"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_unusable_files(write, name):
    content, message = UNUSABLE[name]
    with pytest.raises(InputError, match=message):
        score(write(name, content))


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        score(tmp_path / "huge.csv")
    with pytest.raises(InputError, match="limit is 2,000 columns"):
        score(workbook(tmp_path / "wide.xlsx", a=[["x"] * 2001]))

    monkeypatch.setattr(grids, "LARGEST_UNPACKED", 2**20)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    with pytest.raises(InputError, match="unpacks past the limit of 1 MB"):
        score(tmp_path / "bomb.xlsx")


PIECES = ["gold", "pred", "id", "a", "O", "B-X", "1", "#", '{"', "[", "]", *',;\t "\n\n\xa0']
JUMBLE = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(JUMBLE, min_size=1, max_size=2),
    suffix=st.sampled_from(["csv", "txt", "jsonl"]),
    column=st.sampled_from([None, None, 1, "a"]),
)
def test_any_text_is_scored_or_refused(write, texts, suffix, column):
    paths = [write(f"{n}.{suffix}", text) for n, text in enumerate(texts)]
    with contextlib.suppress(InputError):
        assert 0 <= score(*paths, gold_column=column).macro.f1 <= 1
