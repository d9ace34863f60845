"""What a column's header says about it."""

import re
from collections.abc import Sequence

NOUN = "(label|tag|nertag|class|category)(s|es)?"
# The likeliest first.
GOLD = (
    "gold|goldstandard|true|ytrue|ytest|truth|groundtruth|actual|reference|ref|expected",
    f"{NOUN}|target|y",
)
PREDICTED = (
    "preds?|predict|predicted|predictions?|ypred|yhat|hypothesis|hyp",
    "system|systemoutput|model|modeloutput|output|guess",
)
# Headers that say what is labelled, but not by whom.
SUBJECTS = (
    "sentiment|polarity|topic|intent|emotion|stance|genre|rating|relation|language|annotation|"
    "answer|result|outcome"
)
PANDAS_INDEX = "Unnamed: 0"  # as pandas itself calls a first column with an empty header

_ID = re.compile(
    r"(item|row|doc|document|tweet|post|phrase|sent|sentence|token|word|pair|question|example|"
    r"sample|instance|text|review|comment|message|utt|utterance|[qsu]|[gu]u)?(id|idx|index)"
    r"|file(name)?|key"
)
_ID_AS_A_WORD = re.compile(r"[a-z](Id|ID)$|(?i:[\W_](id|idx)$|^id[\W_])")
_TEXT = re.compile(r"(text|sentence|phrase|tweet|review|utterance|document|input|headline)s?")
_TOKEN = re.compile(r"(token|word|form)s?")
_SCORE = re.compile(r".*(scores?|probs?|proba|probability|probabilities|conf|confidence|logits?)")
_SENTENCE = ("sentenceid", "sentid", "sentence", "sent")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def is_among(name: str, patterns: Sequence[str]) -> bool:
    return bool(re.fullmatch(f"({NOUN})?({'|'.join(patterns)})({NOUN})?", plain(name)))


def known_in(row: Sequence[str]) -> list[int]:
    usual = (*GOLD, *PREDICTED, SUBJECTS)
    return [
        at for at, name in enumerate(row) if is_among(name, usual) or is_id(name) or is_text(name)
    ]


def may_be_a_class(name: str, below: set[str]) -> bool:
    """Such as y above n, or answer above nothing but question."""
    is_a_plain_word = not re.search(f"{NOUN}|pred|_", name)
    return is_a_plain_word and (len(below) == 1 or {"y": "n", "true": "false"}.get(name) in below)


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column \d+", name))


def is_id(name: str) -> bool:
    if re.search(f"{NOUN}|pred|gold", plain(name)):  # label_id numbers the classes, not the items
        return False
    return name == PANDAS_INDEX or bool(_ID.fullmatch(plain(name)) or _ID_AS_A_WORD.search(name))


def is_token(name: str) -> bool:
    return bool(_TOKEN.fullmatch(plain(name)))


def is_text(name: str) -> bool:
    return is_token(name) or bool(_TEXT.fullmatch(plain(name)))


def is_score(name: str) -> bool:
    return bool(_SCORE.fullmatch(plain(name)))


def may_hold_labels(name: str) -> bool:
    return bool(name.strip()) and not (is_id(name) or is_text(name) or is_score(name))


def sentence_column(names: list[str]) -> int | None:
    """The position of the column that says which sentence a token belongs to."""
    spelt = [plain(name) for name in names]
    return next((spelt.index(name) for name in _SENTENCE if name in spelt), None)
