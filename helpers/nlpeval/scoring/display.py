"""How a report or a comparison is laid out in a terminal and in a notebook."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from nlpeval.scoring.column import for_notebook

Row = Sequence[str]


class Cells(NamedTuple):
    headings: Row
    rows: Sequence[Row]
    totals: Sequence[Row] = ()


def shown(label: str) -> str:
    printable = label if label.isprintable() else repr(label)
    return printable if len(printable) <= 60 else printable[:57] + "..."


def text(headline: str, cells: Cells, conventions: Sequence[str]) -> str:
    table = [cells.headings, *cells.rows, *cells.totals]
    name_width, *widths = (max(map(len, column)) for column in zip(*table, strict=True))

    def line(row: Row) -> str:
        figures = zip(row[1:], widths, strict=True)
        padded = "".join(cell.rjust(max(11, width + 2)) for cell, width in figures)
        return (row[0].ljust(name_width) + padded).rstrip()

    blocks = [[headline], map(line, [cells.headings, *cells.rows]), map(line, cells.totals)]
    return "\n\n".join(filter(None, map("\n".join, [*blocks, conventions])))


def with_warnings(warnings: Sequence[str], body: str) -> str:
    return "\n".join([*(f"Warning: {for_notebook(warning)}" for warning in warnings), body])


def html(
    headline: str, warnings: Sequence[str], cells: Cells, plot: str, conventions: Sequence[str]
) -> str:
    def rows(table: Sequence[Row], style: str) -> str:
        return "".join(
            f'<tr style="{style}"><th scope="row" style="font-weight:inherit">{escape(name)}</th>'
            f"{''.join(f'<td>{figure}</td>' for figure in figures)}</tr>"
            for name, *figures in table
        )

    cautions = "".join(
        '<p style="border-left:4px solid #e69f00;padding-left:.6em">'
        f"<b>Warning:</b> {escape(for_notebook(warning))}</p>"
        for warning in warnings
    )
    headings = "".join(f'<th scope="col">{name or "class"}</th>' for name in cells.headings)
    rules = "".join(f"<li>{escape(line)}</li>" for line in conventions)
    # The two ignore classes stop a label such as $x$ from being typeset as maths.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(headline)}</b></p>{cautions}'
        '<div style="display:flex;flex-wrap:wrap;gap:1em 2.5em;align-items:flex-start">'
        f'<table style="margin:0"><thead><tr>{headings}</tr></thead><tbody>'
        f"{rows(cells.rows, '')}{rows(cells.totals, 'font-weight:bold')}"
        f"</tbody></table><div>{plot}</div></div>"
        f'<ul style="font-size:90%;margin-top:1em">{rules}</ul></div>'
    )
