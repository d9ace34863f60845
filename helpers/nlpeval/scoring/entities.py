"""Pair the entities of two tag columns by their extent.

No span library is used because none covers the ground: seqscore cannot repair BIOES tags and
nervaluate reads only B- and I-. The tests hold this against seqeval on random tags.
"""

from nlpeval.scoring.column import TAG, Column, InputError
from nlpeval.scoring.decisions import NO_ENTITY, Decisions
from nlpeval.scoring.spellings import merge_spellings
from nlpeval.scoring.tags import UNTYPED
from nlpeval.text import counted, quoted

_TO_BIOES = str.maketrans("LUM", "ESI")  # from BILOU and BMES


def entity_decisions(
    gold: Column, predicted: Column, strict: bool, exact_labels: bool, warnings: list[str]
) -> Decisions:
    """A decision for each extent at which either side has an entity."""
    import numpy as np

    parts = _tag_parts(gold) | _tag_parts(predicted)
    spelling = merge_spellings((kind for _, kind in parts.values()), exact_labels, warnings)
    kinds = list(dict.fromkeys(spelling.values()))
    kind_code = {kind: code for code, kind in enumerate(kinds)}
    tag_code = {tag: code for code, tag in enumerate(parts)}
    prefix_of = np.array([prefix for prefix, _ in parts.values()])
    kind_of = np.array([kind_code[spelling[kind]] for _, kind in parts.values()])
    sentence_starts = sorted({*gold.sentence_starts(), *predicted.sentence_starts()})

    sides = []
    needs_ending = False
    for column in (gold, predicted):
        codes = np.array([tag_code[tag] for tag in column.labels])
        prefix, kind = prefix_of[codes], kind_of[codes]
        inside, closes = prefix != "O", np.isin(prefix, ["E", "S"])
        joined = np.isin(prefix, ["I", "E"])  # to the token before it
        joined[1:] &= inside[:-1] & ~closes[:-1] & (kind[1:] == kind[:-1])
        joined[sentence_starts] = False
        first = np.flatnonzero(inside & ~joined)
        last = np.flatnonzero(inside & ~np.append(joined[1:], False))

        needs_ending |= bool(closes.any())  # BIOES gold sets the scheme for both sides
        well_formed = np.isin(prefix[first], ["B", "S"]) & (closes[last] | (not needs_ending))
        if not well_formed.all():
            warnings.append(_ill_formed(column, first[~well_formed].tolist(), strict))
        if strict:
            first, last = first[well_formed], last[well_formed]
        extents = zip(first.tolist(), (last + 1).tolist(), strict=True)
        sides.append(dict(zip(extents, (kinds[code] for code in kind[first]), strict=True)))
    either = sorted(sides[0] | sides[1])
    in_gold, in_predicted = ([side.get(extent, NO_ENTITY) for extent in either] for side in sides)
    starts, ends = [start for start, _ in either], [end for _, end in either]
    return Decisions("spans", gold, in_gold, in_predicted, starts, ends, sentence_starts)


def _tag_parts(column: Column) -> dict[str, tuple[str, str]]:
    parts = {}
    for tag in dict.fromkeys(column.labels):
        if match := TAG.fullmatch(tag):
            prefix, kind = match[1] or "O", match[2] or NO_ENTITY
        elif tag in UNTYPED:
            prefix, kind = tag, "entity"
        else:
            raise InputError(
                f"{column.place(column.labels.index(tag))}: {quoted([tag])} is not a span tag "
                "such as O, B-PER or I-PER. Mend it, or score each token with --task labels."
            )
        parts[tag] = prefix.upper().translate(_TO_BIOES), kind
    return parts


def _ill_formed(column: Column, items: list[int], strict: bool) -> str:
    what = counted(len(items), "ill-formed entity", "ill-formed entities")
    where = f"first at {column.place(items[0])} ({quoted([column.labels[items[0]]])})"
    if strict:
        return f"Dropped {what}, {where}."
    return f"Repaired {what}, {where}. With --strict they are dropped."
