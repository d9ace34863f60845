"""The wanted columns of a table: delimited text, or a workbook's tab."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from nlpeval.scoring import names
from nlpeval.scoring.column import COMMENT, Column, InputError, columns_at
from nlpeval.scoring.headers import HINT, Wanted, by_position, choose, header_row
from nlpeval.scoring.readings import Ambiguous
from nlpeval.tables import Grid, Table, TableFile, Why, notes_on
from nlpeval.tables.table import table_in
from nlpeval.text import counted, quoted

_REMARK = re.compile(rf"{COMMENT.pattern}|#( |$)")


def read_headed(file: TableFile, wanted: Sequence[Wanted]) -> list[Column] | None:
    """None if no row is a header that names the wanted columns."""
    tables, other_tabs = file.tables(lambda top: header_row(top, wanted), _REMARK)
    tab = _chosen_tab(file, [table.grid for table in tables], wanted[0].sheet)
    for table in (table for table in tables if table.grid is tab):
        table.set_aside += other_tabs
        return _columns(file, table, choose(file.name, table.header, wanted), wanted)
    return None


def read_unheaded(file: TableFile, wanted: Sequence[Wanted]) -> list[Column]:
    if file.is_workbook:
        filled = [tab for tab in file.grids if any(map(any, tab.top))]
        grid = _chosen_tab(file, filled, wanted[0].sheet)
    else:
        grid = max(file.grids[:-1], key=lambda grid: file.text.count(grid.separator, 0, 100_000))
    widths = [sum(map(bool, row)) for row in grid.top] if grid else []
    if not grid or not any(widths):
        raise InputError(f"{file.name} is empty.")
    start = widths.index(max(widths))  # narrower rows above are titles
    first = grid.top[start]
    width = max(at + 1 for at, cell in enumerate(first) if cell)
    if not all(column.number for column in wanted):
        has_an_id = len(wanted) == 1 and width == 2 and re.fullmatch(r"\S*\d", first[0].strip())
        needs_header = width > len(wanted) and not has_an_id and not wanted[0].no_header
        if needs_header or any(column.choice for column in wanted):
            table = table_in(file.name, grid, start, True, _REMARK)
            return _columns(file, table, choose(file.name, first, wanted), wanted)
        if start:
            raise InputError(
                f"{file.name}: found no gold or predicted header in {quoted(first)}. {HINT}"
            )
    table = table_in(file.name, grid, start, False, _REMARK)
    return _columns(file, table, by_position(file.name, width, wanted), wanted)


def _chosen_tab(file: TableFile, usable: list[Grid], sheet: str | None) -> Grid | None:
    for grid in file.grids if file.is_workbook and sheet else []:
        if grid.tab == sheet:
            return grid
    if len(usable) > 1 and sheet:
        raise InputError(f"{file.name} has no tab {sheet!r}, but {quoted(g.tab for g in usable)}.")
    if len(usable) > 1:
        readings = {f"tab {grid.tab!r}": {"sheet": grid.tab} for grid in usable}
        raise Ambiguous(f"Which tab of {file.name} is to be scored?", readings)
    return usable[0] if usable else None


def _columns(
    file: TableFile, table: Table, positions: list[int], wanted: Sequence[Wanted]
) -> list[Column]:
    table.drop_footer()
    cells, warnings = table.columns, []
    for at in range(len(cells)) if wanted[0].own_file else positions:  # the others are only shown
        cells[at] = list(map(str.strip, cells[at]))
    left, right = cells[positions[0]], cells[positions[-1]]
    if "" in left and "" in right:  # such as a total; but an item may have an empty set of labels
        no_items = table.short if wanted[0].may_be_empty else range(len(left))
        if unlabelled := {row for row in no_items if not left[row] and not right[row]}:
            warnings.append(
                f"{file.name}: left out {counted(len(unlabelled), 'row')} with no label, "
                f"starting at {table.place(min(unlabelled))}."
            )
            table.drop_rows(unlabelled)
    cells, breaks = table.columns, table.after_gaps
    if wanted[0].may_be_empty and len(cells) == len(wanted) == 2 and breaks:
        warnings.append(f"{file.name}: left out its empty rows. If they are items, give them ids.")
    if (n := names.sentence_column(table.header)) is not None and any(cells[n]):
        # Some tables name a sentence only on its first token.
        ids = cells[n] = list(accumulate(cells[n], lambda last, cell: str(cell or last)))
        breaks = [row for row, name in enumerate(ids) if not row or name != ids[row - 1]]

    columns = columns_at(file.name, table.header, cells, positions, table.lines, breaks)
    labels = {label for column in columns for label in column.labels[:2000]}
    for each in table.set_aside:
        held = sum(cell.strip() in labels for cell in re.split("[,;|\t\n]", each.text))
        if each.why is Why.BEYOND and not file.is_workbook:
            raise InputError(
                f"{file.name}, {each.place} has more cells than the table's "
                f"{len(cells)}. Put quotation marks round text that holds the separator."
            )
        if each.why is Why.QUOTED and held >= 2 * len(wanted):
            raise InputError(
                f"{file.name}: quotation marks join {each.place} into one row. Save the table "
                "with quoting, or with tabs between its columns."
            )
        if each.may_be_data and held and len(warnings) < 5:
            warnings += notes_on(file.name, [each])
    notes = notes_on(file.name, table.set_aside) + file.encoding_note(*sorted(labels))
    columns[0].warnings, columns[0].set_aside = warnings, notes
    return [replace(column, line_word=table.grid.line_word) for column in columns]
