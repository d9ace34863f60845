"""What Python's errors mean, for someone who is new to them."""

import re

from nlpeval.checks.diagnosis.findings import Finding
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.steps import STILL_RUNNING
from nlpeval.checks.values import Other

# A pattern for "the error's name: its message", the name of the mistake, and the advice.
CRASHES = {
    "ZeroDivisionError": (
        "zero-division",
        "A denominator is 0 here. See what the docstring asks for then.",
    ),
    "NameError": (
        "unknown-name",
        "Check that name's spelling, and that it is defined or imported.",
    ),
    "UnboundLocalError": (
        "no-starting-value",
        "That variable has no value yet. Give it one before the loop or `if`.",
    ),
    f"RuntimeError: {STILL_RUNNING}": (
        "endless-loop",
        "A loop never ends. Does something change on every turn, and bring its end nearer?",
    ),
    "RecursionError": (
        "endless-recursion",
        "The function calls itself without end. Each call needs a smaller problem, or must stop.",
    ),
    "KeyError": (
        "missing-key",
        "There is no such key or column. Is it spelt alike, and has it been put there yet?",
    ),
    "IndexError": (
        "past-the-end",
        "No item is at that position. The last is at len(...) - 1, and an empty list has none.",
    ),
    r"\w+: .*NoneType": (
        "uses-none",
        "A value there is None. That is what .sort() and .append() give back, and so does a "
        "function that ends without a return.",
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
    "TypeError: .*positional argument": (
        "wrong-arguments",
        "The call and the `def` disagree on the arguments. Keep the `def` line as it was given.",
    ),
    "ValueError: .*(empty sequence|is empty)": (
        "empty-input",
        "There is nothing to choose from here. See what the docstring asks for then.",
    ),
    "ValueError: (math domain|expected a positive)": (
        "outside-the-domain",
        "0 has no logarithm, and a negative number no root. See what the docstring asks for then.",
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
    "AttributeError": (
        "",
        "The name after the dot is not one that this value has. Check the name, and the value's "
        "type.",
    ),
    "TypeError": ("", "A value there is of another type than the code assumes."),
}


def explained(got: Outcome, want: Outcome, line: str) -> Finding:
    """For a case on which one of the two outcomes is an error."""
    if not got.error:
        if isinstance(got.value, Other) and got.value.kind == want.error:
            return Finding("returns-the-error", f"Write `raise {want.error}(...)`, not `return`.")
        advice = f"The docstring asks for a {want.error} for such input, and none was raised."
        if got.printed.strip():
            advice += " Printing a message does not raise one."
        return Finding("error-not-raised", advice)
    where = f"It stopped at {line}. " if line else ""
    if want.error:
        advice = f"The docstring asks for a {want.error} for such input. Test for it first."
        return Finding("another-error", where + advice)
    if "`raise " in line:
        return Finding("refuses-good-input", f"{where}The docstring asks for a result here.")
    text = f"{got.error}: {got.detail}"
    meanings = (meaning for pattern, meaning in CRASHES.items() if re.match(pattern, text))
    name, advice = next(meanings, ("", ""))
    return Finding(name, (where + advice).strip())
