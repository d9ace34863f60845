"""Turn whatever an answer returns into plain data, which is safe to compare and to send."""

import numbers
import sys
from collections import Counter
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

from nlpeval.checks.values import SCALARS, Compound, OneOf, Other

DEEPEST = 60


def compounds() -> dict[str, type[Compound]]:
    from nlpeval.checks.plots import Plot
    from nlpeval.checks.tables import Table

    return {"OneOf": OneOf, "Plot": Plot, "Table": Table}


def drawing_in(value: Any) -> Any:
    """The Axes or figure in a result: alone, as (fig, ax), as pyplot or with alt text."""
    if "matplotlib.figure" not in sys.modules:
        return None
    if value is not None and value is sys.modules.get("matplotlib.pyplot"):
        return sys.modules["matplotlib.pyplot"].gcf()
    if type(value).__module__ == "nlpeval.plots":
        return value.figure
    kinds = sys.modules["matplotlib.axes"].Axes, sys.modules["matplotlib.figure"].FigureBase
    last = value[-1] if type(value) is tuple and len(value) == 2 else value
    return last if isinstance(last, kinds) else None


def plain(value: Any, depth: int = 0) -> Any:
    """The value in built-in types only: NumPy, pandas and Fraction results are welcome."""
    if type(value) in SCALARS:
        return value
    if depth > DEEPEST:
        return Other("value nested too deeply")
    if isinstance(value, Compound):
        kind = compounds().get(type(value).__name__)
        return kind(**plain(vars(value), depth + 1)) if kind else Other(type(value).__name__)
    if (drawing := drawing_in(value)) is not None:
        from nlpeval.checks.plots.artists import plot_of

        return plain(plot_of(drawing), depth + 1)
    if isinstance(value, list | tuple):
        items = [plain(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, Mapping):
        pairs = {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
        return Counter(pairs) if isinstance(value, Counter) else pairs
    if isinstance(value, Set):
        members = {plain(item, depth + 1) for item in value}
        return frozenset(members) if isinstance(value, frozenset) else members
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    library = type(value).__module__.partition(".")[0]
    if library == "pandas" and getattr(value, "ndim", 0) == 1 and hasattr(value, "index"):
        positional = list(value.index) == list(range(len(value)))
        return plain(value.tolist() if positional else value.to_dict(), depth + 1)
    if library == "pandas" and getattr(value, "ndim", 0) == 2:
        from nlpeval.checks.tables import Table

        return plain(Table.of(value), depth + 1)
    if library == "pandas" and hasattr(value, "to_numpy"):
        return plain(value.to_numpy(), depth + 1)
    if library == "numpy" and hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    return value if isinstance(value, Other) else Other(type(value).__name__)
