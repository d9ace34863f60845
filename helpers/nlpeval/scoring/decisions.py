"""Each decision that was scored, kept for the table of mistakes and for resampling."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nlpeval.scoring import names
from nlpeval.scoring.column import Column

if TYPE_CHECKING:
    import pandas as pd

NO_ENTITY = ""  # never a label: empty labels are refused
NO_ENTITY_SHOWN = "(none)"


@dataclass(frozen=True)
class Decisions:
    """A gold and a predicted label for each item, each entity, or each label in an item's sets.

    For entities and sets, the side that lacks the label has NO_ENTITY.
    """

    task: str
    source: Column  # the gold, which says where each item is and what it reads
    gold: Sequence[str]
    predicted: Sequence[str]
    starts: Sequence[int]  # the item, or the entity's first token
    ends: Sequence[int] = ()  # the token after the entity
    sentence_starts: Sequence[int] = ()  # empty unless the items are tokens

    @property
    def items(self) -> int:
        return len(self.source.row_lines if self.task == "multilabel" else self.source.labels)

    def pairs(self) -> Counter[tuple[str, str]]:
        return Counter(zip(self.gold, self.predicted, strict=True))

    def wrong(self) -> list[int]:
        return [n for n, label in enumerate(self.gold) if label != self.predicted[n]]

    def mistakes(self) -> pd.DataFrame:
        import pandas as pd

        source, wrong = self.source, self.wrong()
        starts = [self.starts[n] for n in wrong]
        rows = starts
        if source.nested and self.task != "multilabel":
            rows = [bisect_right(source.breaks, item) - 1 for item in starts]
        place = {source.line_word: [source.row_lines[row] for row in rows]}
        verdict: dict[str, list] = {}
        if self.task == "spans":
            verdict = self._entities(wrong)
        elif self.sentence_starts:
            verdict["position"] = [item - self._sentence_start(item) for item in starts]
        if self.task == "labels" and (tokens := _tokens(source)):
            verdict["token" if self.sentence_starts else "item"] = [tokens[n] for n in starts]
        for side, labels in (("gold", self.gold), ("predicted", self.predicted)):
            verdict[side] = [labels[n] or NO_ENTITY_SHOWN for n in wrong]
        if self.task != "labels":
            verdict["mistake"] = self._kinds(wrong)

        fields = {
            f"{name} (in the file)" if name in place | verdict else name: [values[r] for r in rows]
            for name, values in source.fields.items()
            if source.nested
            or not (names.is_token(name) or (source.tokens and names.is_unnamed(name)))
        }
        return pd.DataFrame(place | fields | verdict)

    def _sentence_start(self, item: int) -> int:
        return self.sentence_starts[bisect_right(self.sentence_starts, item) - 1]

    def _entities(self, wrong: list[int]) -> dict[str, list]:
        extents = [(self.starts[n], self.ends[n]) for n in wrong]
        columns: dict[str, list] = {
            "start": [start - self._sentence_start(start) for start, _ in extents],
            "end": [end - self._sentence_start(start) for start, end in extents],
        }
        if tokens := _tokens(self.source):
            columns["entity"] = [" ".join(tokens[start:end]) for start, end in extents]
        return columns

    def _kinds(self, wrong: list[int]) -> list[str]:
        def tokens_of(n: int) -> range:
            return range(self.starts[n], self.ends[n]) if self.ends else range(0)

        in_gold = {token for n in wrong if self.gold[n] for token in tokens_of(n)}
        in_predicted = {token for n in wrong if self.predicted[n] for token in tokens_of(n)}
        kinds = []
        for n in wrong:
            other_side = in_predicted if self.gold[n] else in_gold
            if self.gold[n] and self.predicted[n]:
                kinds.append("wrong label")
            elif not other_side.isdisjoint(tokens_of(n)):
                kinds.append("wrong boundary")
            else:
                kinds.append("missed" if self.gold[n] else "spurious")
        return kinds


def _tokens(column: Column) -> list[str] | None:
    """Each item's token, if the gold gives them."""
    if column.tokens:
        return column.tokens
    for name, texts in column.fields.items():
        if not column.nested and names.is_token(name):
            return texts
        if column.nested and names.is_text(name):
            sentences = [text.split() for text in texts]
            if list(map(len, sentences)) == list(map(len, column.labels_by_row())):
                return [token for sentence in sentences for token in sentence]
    return None
