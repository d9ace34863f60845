"""How numbers and tables are shown to the instructor."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def printable(text: str) -> str:
    """File names come from students, and must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def say(*lines: str) -> None:
    """Print lines that may hold names from students' or an LMS's files."""
    for line in lines:
        print(printable(line))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 100_000  # so that a log keeps each row on a line
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
