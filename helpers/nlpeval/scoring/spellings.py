"""One class for labels that are spelt in slightly different ways."""

import re
import unicodedata
from collections.abc import Iterable

from nlpeval.text import quoted

# As pandas, NumPy and spreadsheets write a whole number. Not 1.000, which may be a thousand.
_DECIMAL = re.compile(r"-?\d{1,9}([.,]00?|\.\d+e\+\d\d?|e\+\d\d?)")

# As transformers, PyTorch and LIBSVM write a class's number.
_WRAPPED_NUMBER = re.compile(r"label_(\d+)|tensor\((\d+)\.?(?:, device='[\w:]+')?\)|\+(\d+)")
_BINARY = {"0": "0", "false": "0", "1": "1", "true": "1"}


def merge_spellings(labels: Iterable[str], exact: bool, warnings: list[str]) -> dict[str, str]:
    """Map each label to the first of the spellings that mean the same."""
    keys = {label: label if exact else _key(label) for label in labels}
    if not exact and _BINARY.keys() >= set(keys.values()):
        keys = {label: _BINARY[key] for label, key in keys.items()}
    groups: dict[str, list[str]] = {}
    for label, key in keys.items():
        groups.setdefault(key, []).append(label)
    merged = [f"{quoted(group)} as {quoted(group[:1])}" for group in groups.values() if group[1:]]
    if merged:
        more = f"; and {len(merged) - 5:,} more" if len(merged) > 5 else ""
        warnings.append(
            f"Counted {'; '.join(merged[:5])}{more}. To keep them apart, use --exact-labels."
        )
    return {label: group[0] for group in groups.values() for label in group}


def _key(label: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    text = text.removeprefix("__label__")
    if _DECIMAL.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    if wrapped := _WRAPPED_NUMBER.fullmatch(text):
        return wrapped[1] or wrapped[2] or wrapped[3]
    return re.sub(r"(?<=\w)\.$", "", text)
