"""Names that are nearly an exercise's: in a call to `hint`, or on a `def` line."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:200]).casefold()


def meant(given: Any, names: Iterable[str]) -> str:
    """The one name that this function or text stands for, whatever its capitals and spaces."""
    text = given if isinstance(given, str) else getattr(given, "__name__", "")
    fitting = [name for name in names if _bare(name) == _bare(text)]
    return fitting[0] if len(fitting) == 1 else text


def nearest(name: str, others: Iterable[str]) -> str:
    spellings = {_bare(other): other for other in others if other != name}
    return next((spellings[each] for each in get_close_matches(_bare(name), spellings, 1, 0.8)), "")


def misnamed(name: str, defined: Iterable[str]) -> str:
    """What to say if one of these functions is the answer under a misspelt name."""
    if other := nearest(name, defined):
        return f"You defined {other}, but the name must be {name}. Rename it on its `def` line."
    return ""
