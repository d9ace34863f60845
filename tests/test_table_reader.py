"""However a table is saved, no row vanishes without a word."""

import csv
import io
import re
from random import Random

import pytest
from openpyxl import Workbook

from nlpeval.tables import TableError, TableFile, Why, grids, notes_on

HEADER = ["id", "name", "note"]
AWKWARD = ['"', '"so', 'so"', '"a" b', "a,b", "a;b", "a\tb", "a|b", "a\nb", "", "---", "#", "é"]


def header_row(top):
    return next((at for at, row in enumerate(top) if {"id", "name"} <= {*row}), None)


def untidy_rows(random, keys):
    rows = [[key, *random.choices([*AWKWARD, *["word"] * 20], k=2)] for key in keys]
    for row in rows:
        chance = random.random()
        row[:] = row[:2] if chance < 0.05 else [*row, "more"] if chance < 0.1 else row
    for extra in random.sample([[], ["", "", ""], HEADER, ["---"] * 3, ["Total"]], 2):
        rows.insert(random.randint(0, len(rows)), extra)
    rows.insert(random.choice([0, 0, 0, 1, len(rows)]), HEADER)
    return [["", *row] for row in rows] if random.random() < 0.1 else rows


def saved(random, keys):
    if random.random() < 0.1:
        book, content = Workbook(), io.BytesIO()
        for part in (keys[:4], keys[4:]):
            sheet = book.create_sheet()
            for row in untidy_rows(random, part):
                sheet.append(row)
        book.save(content)
        return content.getvalue()
    rows, text = untidy_rows(random, keys), io.StringIO()
    separator, ending = random.choice("\t\t,;|"), random.choice(["\n", "\r\n", "\r"])
    if random.random() < 0.5:
        csv.writer(text, delimiter=separator).writerows(rows)
    else:  # as a script prints it, with no quoting
        text.write(ending.join(map(separator.join, rows)))
    return text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def test_every_row_is_in_a_table_or_in_a_note(monkeypatch):
    monkeypatch.setattr(grids, "ROWS_AT_ONCE", 2)  # so that plain rows take the quick way
    refused = 0
    for seed in range(500):
        keys = [f"key{n}" for n in range(8)]
        file = TableFile("f", saved(Random(seed), keys))
        try:
            tables, set_aside = file.tables(header_row)
        except TableError as error:
            assert re.search(r"line \d", str(error)), seed
            refused += 1
            continue
        cells = [cell for table in tables for row in table.rows for cell in row[:2]]
        set_aside += [each for table in tables for each in table.set_aside]
        named = " ".join(each.text for each in set_aside)
        assert [key for key in keys if cells.count(key) != 1 and key not in named] == [], seed
        notes = " ".join(notes_on("f", set_aside))
        assert all(each.place in notes for each in set_aside if each.may_be_data), seed
    assert refused < 100


def read(text):
    [table], _ = TableFile("f", text.encode()).tables(header_row)
    return table


@pytest.mark.parametrize("untidy", ["", "Total\n", "c\tCy\tx\t\n"])
def test_a_lone_quotation_mark_between_tabs_is_text(untidy):
    table = read(f'id\tname\tnote\na\t"\tx\nb\tBo\tx\nd\t"\tx\n{untidy}')
    assert table.columns[1][:3] == ['"', "Bo", '"']


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("at_once", [1, 2, 200])
def test_a_quoted_cell_keeps_its_lines_and_rows_keep_their_numbers(monkeypatch, separator, at_once):
    monkeypatch.setattr(grids, "ROWS_AT_ONCE", at_once)
    table = read('Class\n\nid,name,note\na,"A\n""B""",x\n\nb,Bo\n'.replace(",", separator))
    assert table.rows == [["a", 'A\n"B"', "x"], ["b", "Bo", ""]]
    assert (table.lines, table.after_gaps, table.short) == ([4, 7], [1], {1})
    assert [(each.why, each.place) for each in table.set_aside] == [
        (Why.TITLE, "line 1"),
        (Why.JOINED, "lines 4 to 5"),
    ]


def test_a_second_header_in_another_order_is_refused():
    with pytest.raises(TableError, match="line 3 has the headings in another order"):
        read("id,name\na,Ann\nname,id\nBo,b\n")


def test_a_long_comment_is_not_mistaken_for_rows():
    table = read('id,name,note\na,"Lee, Ann","Good, clear\nBut P, R, F1, and so on\nare missing"\n')
    assert (len(table.rows), table.set_aside) == (1, [])
