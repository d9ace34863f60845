"""What Python's errors mean, for someone who is new to them."""

import re

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.steps import ENDLESS
from nlpeval.checks.values import Other

# A pattern for "the error's name: its message", the name of the mistake, and the advice.
CRASHES = {
    "ZeroDivisionError": ("zero-division", "It divides by 0."),
    "NameError": ("unknown-name", "No name with that spelling has a value at that point."),
    "UnboundLocalError": ("no-starting-value", "No line has given that variable a value yet."),
    ENDLESS: ("endless-loop", "A loop never ends."),
    "RecursionError": ("endless-recursion", "The function calls itself without end."),
    "KeyError": ("missing-key", "There is no such key or column at that point."),
    "IndexError": ("past-the-end", "No item is at that position. The last is at len(...) - 1."),
    r"\w+: .*NoneType": ("uses-none", "It uses None as if it were a value."),
    "TypeError: .*is not callable": ("not-a-function", "Round brackets after a value call it."),
    "TypeError: .*unhashable": ("unhashable", "Keys and set members must be fixed, as tuples are."),
    "ValueError: .*(empty sequence|is empty)": ("empty-input", "It has nothing to choose from."),
    "ValueError: (math domain|expected a positive)": (
        "outside-the-domain",
        "0 has no logarithm, and a negative number no root.",
    ),
    "ValueError: .*values to unpack": ("unpacking", "The names and the values differ in number."),
    "ValueError: The truth value of": (
        "many-truth-values",
        "`if`, `and`, `or` and `not` need one True or False, and were given a whole column of "
        "them. Combine columns with &, | and ~, or reduce one with .any() or .all().",
    ),
    "TypeError: list indices .* tuple": ("two-indexes", "A list of lists takes [row][column]."),
    "TypeError: cannot unpack .* (Axes|Figure)": (
        "not-a-pair",
        "That call gives one thing. plt.subplots(), with an s, gives a figure and an Axes.",
    ),
    "ValueError: Can only compare identically": (
        "compared-row-by-row",
        "A comparison of two columns goes row by row, so both need the same rows.",
    ),
    "ValueError: Length of values": ("column-length", "A new column needs a value for each row."),
}


def unraised(got: Outcome, want: Outcome) -> Finding:
    if isinstance(got.value, Other) and got.value.kind == want.error:
        return Finding("returns-the-error", f"Write `raise {want.error}(...)`, not `return`.")
    advice = f"The docstring asks for a {want.error} for such input, and none was raised."
    if got.printed.strip():
        advice += " Printing a message does not raise one."
    return Finding("error-not-raised", advice)


def meaning(got: Outcome) -> Finding:
    text = f"{got.error}: {got.detail}"
    meanings = (meaning for pattern, meaning in CRASHES.items() if re.match(pattern, text))
    return Finding(*next(meanings, ("", "")))
