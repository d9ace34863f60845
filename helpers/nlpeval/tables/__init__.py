"""The one reader of users' tables: class lists, templates, markers' sheets and files to score.

Every line, tab and column of a file is either in a `Table` or in a `SetAside` that says why not.
"""

from nlpeval.tables.file import TableFile
from nlpeval.tables.grids import Grid, Rows, TableError
from nlpeval.tables.table import SetAside, Table, Why, notes_on

__all__ = ["Grid", "Rows", "SetAside", "Table", "TableError", "TableFile", "Why", "notes_on"]
