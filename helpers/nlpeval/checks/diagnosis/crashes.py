"""What Python's errors mean, for someone who is new to them."""

import re

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.steps import ENDLESS
from nlpeval.checks.values import Other

# A pattern for "the error's name: its message", the name of the mistake, and the advice.
CRASHES = {
    "ZeroDivisionError": ("zero-division", "A denominator is 0 there."),
    "NameError": (
        "unknown-name",
        "Check that name's spelling, and that it is defined or imported.",
    ),
    "UnboundLocalError": (
        "no-starting-value",
        "That variable has no value yet. Give it one before the loop or `if`.",
    ),
    ENDLESS: (
        "endless-loop",
        "A loop never ends. Does something change on every turn, and bring its end nearer?",
    ),
    "RecursionError": (
        "endless-recursion",
        "The function calls itself without end. Each call needs a smaller problem, or must stop.",
    ),
    "KeyError": ("missing-key", "There is no such key or column at that point."),
    "IndexError": (
        "past-the-end",
        "No item is at that position. The last is at len(...) - 1, and an empty list has none.",
    ),
    r"\w+: .*NoneType": (
        "uses-none",
        "A value there is None, which is what a function gives back if it returns nothing.",
    ),
    "TypeError: .*is not callable": (
        "not-a-function",
        "Round brackets after a value call it. Is a * missing, should the brackets be square, "
        "or has a variable taken a function's name?",
    ),
    r"\w+: .*'(builtin_function_or_method|method|function)'": (
        "not-called",
        "A function is named there but not called. A call needs round brackets.",
    ),
    "TypeError: .*unhashable": (
        "unhashable",
        "A list, set or dict cannot be a member of a set, or a key of a dict. A tuple can.",
    ),
    "ValueError: .*(empty sequence|is empty)": (
        "empty-input",
        "There is nothing to choose from here.",
    ),
    "ValueError: (math domain|expected a positive)": (
        "outside-the-domain",
        "0 has no logarithm, and a negative number no root.",
    ),
    "ValueError: .*values to unpack": (
        "unpacking",
        "The number of names on the left is not the number of values that they are given.",
    ),
    "ValueError: The truth value of": (
        "many-truth-values",
        "`if`, `and`, `or` and `not` need one True or False, and were given a whole column of "
        "them. Combine columns with &, | and ~, or reduce one with .any() or .all().",
    ),
    r"TypeError: .* for \^": ("caret", "In Python, ^ is not a power. Write ** for that."),
    "TypeError: list indices .* tuple": ("two-indexes", "A list of lists takes [row][column]."),
    "TypeError: cannot unpack .* (Axes|Figure)": (
        "not-a-pair",
        "That call gives one thing. plt.subplots(), with an s, gives a figure and an Axes.",
    ),
    "ValueError: Can only compare identically": (
        "compared-row-by-row",
        "A comparison of two columns goes row by row, so both need the same rows.",
    ),
    "ValueError: Length of values": (
        "column-length",
        "A new column needs one value for each row of the table that gets it.",
    ),
    "TypeError: string indices": ("text-indexed", "What stands before the brackets is text."),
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
