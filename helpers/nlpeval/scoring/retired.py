"""Released names that scoring no longer uses. moved.py leads their old paths here."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nlpeval.scoring.column import Column
from nlpeval.scoring.entities import entity_decisions
from nlpeval.scoring.headers import Wanted, wanted_columns
from nlpeval.scoring.sources import Source, columns_in, opened
from nlpeval.scoring.tables import read_headed, read_unheaded
from nlpeval.tables import TableFile

SEPARATORS = ("\t", ",", ";", "|", " ")
Row = list[str]
NumberedRows = Iterable[tuple[int, Row]]


def load(
    gold: Source, predicted: Source | None, gold_column: str | None, pred_column: str | None
) -> tuple[Column, Column]:
    """The two columns as they stand in their sources, with their rows not yet paired."""
    wanted = wanted_columns(predicted is not None, gold_column, pred_column)
    truth, guess = columns_in(opened(gold, predicted), wanted)
    return truth, guess


def pair_entities(
    gold: Column, predicted: Column, strict: bool, exact_labels: bool, warnings: list[str]
) -> Counter[tuple[str, str]]:
    """How many extents have each (gold type, predicted type). An unmatched side is NO_ENTITY."""
    return entity_decisions(gold, predicted, strict, exact_labels, warnings).pairs()


def read_delimited(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column] | None:
    return read_headed(TableFile(source, text.encode(), loose=True), wanted)


def read_unnamed_csv(source: str, text: str, wanted: Sequence[Wanted]) -> list[Column]:
    return read_unheaded(TableFile(source, text.encode(), loose=True), wanted)


def read_workbook(source: str, data: bytes, wanted: Sequence[Wanted]) -> list[Column]:
    file = TableFile(source, data)
    return read_headed(file, wanted) or read_unheaded(file, wanted)
