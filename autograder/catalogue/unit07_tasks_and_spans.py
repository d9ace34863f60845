import re
from collections import Counter
from fractions import Fraction
from itertools import groupby
from typing import Any

from evalcourse.catalogue import Exercise

Tags = list[str]
Span = tuple[str, int, int]
Sentences = list[list[Span]]
Records = list[tuple[str, str, str]]
Counts = dict[str, int]
Scores = dict[str, float]


def read_spans(tags: Tags) -> list[Span]:
    spans = []
    for start, tag in enumerate(tags):
        continues = tag[0] == "I" and start > 0 and tags[start - 1][2:] == tag[2:]
        if tag != "O" and not continues:
            end = start + 1
            while end < len(tags) and tags[end] == "I-" + tag[2:]:
                end += 1
            spans.append((tag[2:], start, end))
    return spans


def overlap(gold: set[Any], predicted: set[Any]) -> Counts:
    return {"tp": len(gold & predicted), "fp": len(predicted - gold), "fn": len(gold - predicted)}


def set_scores(gold: set[Any], predicted: set[Any]) -> Scores:
    shared = len(gold & predicted)
    p, r = shared / (len(predicted) or 1), shared / (len(gold) or 1)
    return {"precision": p, "recall": r, "f1": 2 * p * r / (p + r) if shared else 0.0}


def numbered(sentences: Sentences) -> set[tuple[int, str, int, int]]:
    return {(number, *span) for number, spans in enumerate(sentences) for span in spans}


def require_same_length(gold: list[Any], predicted: list[Any]) -> None:
    if len(gold) != len(predicted):
        raise ValueError("different lengths")


def typed_tokens(tags: Tags) -> set[tuple[int, str]]:
    return {(place, tag[2:]) for place, tag in enumerate(tags) if tag != "O"}


def lowered(records: Records) -> list[tuple[str, str, str]]:
    return [(name.lower(), title.lower(), body.lower()) for name, title, body in records]


job_scopes = Exercise(
    "job_scopes",
    objective=1,
    section="Seven scopes",
    hints=[
        "For each job, ask what gets one label: the whole text, a word, a stretch of words?",
        "If a word's label depends on its neighbours, the token is not alone. If a job chains "
        "several tasks, it is an application.",
    ],
)


@job_scopes.wrong(
    "context-ignored",
    "Whether a word is used as a verb depends on its neighbours, so the token is not alone.",
)
def _() -> Counts:
    return {"ships": 4, "language": 1, "headline": 7, "helpdesk": 0, "verbs": 2, "payer": 6}


@job_scopes.wrong(
    "application-as-task",
    "Replying is only one of the helpdesk's steps. What do we call a chain of tasks?",
    section="Task and application",
)
def _() -> Counts:
    return {"ships": 4, "language": 1, "headline": 7, "helpdesk": 7, "verbs": 3, "payer": 6}


@job_scopes.right
def _() -> Counts:
    return dict(helpdesk=0, language=1, verbs=3, ships=4, payer=6, headline=7)


@job_scopes.right
def _() -> Counts:
    jobs = ["helpdesk", "language", "", "verbs", "ships", "", "payer", "headline"]
    return {job: scope for scope, job in enumerate(jobs) if job}


flight_counts = Exercise(
    "flight_counts",
    objective=3,
    section="Scoring entities",
    hints=[
        "List each side's spans as (type, start, end). Only identical spans match.",
        "TP + FN must be the number of gold spans, and TP + FP the number of predicted ones.",
    ],
)


@flight_counts.wrong(
    "token-credit",
    "These count tokens. Mira Solano is one entity, and half a name is no match.",
    section="Token scores against entity scores",
)
def _() -> Counts:
    return {"tp": 4, "fp": 2, "fn": 2}


@flight_counts.wrong(
    "near-miss-counted-once",
    "A span with the wrong boundary or type is an FP, and it leaves the gold span unfound too.",
    section="A boundary error counts twice",
)
def _() -> Counts:
    return {"tp": 2, "fp": 3, "fn": 0}


@flight_counts.wrong(
    "type-ignored", "One hit too many. The type has to match, and so do all the words."
)
def _() -> Counts:
    return {"tp": 3, "fp": 2, "fn": 1}


@flight_counts.wrong(
    "near-miss-only-missed",
    "A span with the wrong boundary or type is not only a miss. The model predicted it, and the "
    "gold lacks it.",
    section="A boundary error counts twice",
)
def _() -> Counts:
    return {"tp": 2, "fp": 1, "fn": 2}


@flight_counts.right
def _() -> Counts:
    return dict(fn=4 - 2, fp=5 - 2, tp=2)


@flight_counts.right
def _() -> Counts:
    gold = "B-PER I-PER O B-ORG I-ORG O O B-GPE O B-GPE O O".split()
    model = "B-PER I-PER O B-ORG O O O B-ORG O B-GPE O B-PER".split()
    return overlap(set(read_spans(gold)), set(read_spans(model)))


bio_to_spans = Exercise(
    "bio_to_spans",
    objective=2,
    section="From BIO tags to spans",
    hints=[
        "As you walk along the tags, remember the type and start of the entity that is open.",
        "A tag continues that entity only if it is I- with the same type. Any other tag closes "
        "it, and any other tag but O opens a new one.",
        "When the loop ends, an entity may still be open.",
    ],
    cases=[
        (["O", "B-PER", "I-PER", "O"],),
        (["B-PER", "B-PER", "I-PER", "I-PER", "O"],),
        (["B-ORG", "O", "B-DATE", "I-DATE"],),
    ],
    edge_cases=[
        ([],),
        (["O", "O"],),
        (["O", "I-LOC", "I-LOC"],),
        (["I-PER", "O", "I-PER"],),
        (["B-PER", "I-ORG", "O"],),
    ],
)


@bio_to_spans.wrong(
    "adjacent-merged", "Two entities that touch were merged. Every B- tag begins a new entity."
)
def _(tags: Tags) -> list[Span]:
    return read_spans([tag.replace("B-", "I-") for tag in tags])


@bio_to_spans.wrong(
    "last-span-dropped", "An entity that runs to the last tag is lost. Close it after the loop."
)
def _(tags: Tags) -> list[Span]:
    return [span for span in read_spans(tags) if span[2] < len(tags)]


@bio_to_spans.wrong(
    "end-included", "Each end is one too small. As in a slice, it is one past the last token."
)
def _(tags: Tags) -> list[Span]:
    return [(kind, start, end - 1) for kind, start, end in read_spans(tags)]


@bio_to_spans.wrong(
    "stray-dropped",
    "That is the strict reading. Here a stray I- tag begins an entity.",
    section="Stray tags: lenient or strict",
)
def _(tags: Tags) -> list[Span]:
    return [span for span in read_spans(tags) if tags[span[1]][0] == "B"]


@bio_to_spans.wrong(
    "type-change-ignored",
    "An I- tag continues an entity only if their types are the same.",
    section="Stray tags: lenient or strict",
)
def _(tags: Tags) -> list[Span]:
    runs = re.finditer("[BI]I*", "".join(tag[0] for tag in tags))
    return [(tags[run.start()][2:], run.start(), run.end()) for run in runs]


@bio_to_spans.wrong(
    "last-end-short",
    "An entity that runs to the last tag ends one too soon. Its end is the number of tags.",
)
def _(tags: Tags) -> list[Span]:
    return [(kind, start, min(end, len(tags) - 1)) for kind, start, end in read_spans(tags)]


@bio_to_spans.wrong(
    "open-span-overwritten",
    "When two entities touch, the first is lost. Save the open one before you begin the next.",
)
def _(tags: Tags) -> list[Span]:
    return [span for span in read_spans(tags) if [*tags, "O"][span[2]] == "O"]


@bio_to_spans.wrong(
    "joined-across-o",
    "An entity has no gaps. After an O, an I- tag begins a new one, even of the same type.",
    section="Stray tags: lenient or strict",
)
def _(tags: Tags) -> list[Span]:
    spans: list[Span] = []
    for kind, start, end in read_spans(tags):
        joins = tags[start][0] == "I" and spans and spans[-1][0] == kind
        spans.append((kind, spans.pop()[1] if joins else start, end))
    return spans


@bio_to_spans.right
def _(tags: Tags) -> list[Span]:
    return read_spans(tags)


@bio_to_spans.right
def _(tags: Tags) -> list[list[Any]]:
    begun = [sum(tag[0] == "B" for tag in tags[: place + 1]) for place in range(len(tags))]
    runs = groupby(range(len(tags)), lambda place: (tags[place][2:], begun[place]))
    places = [(kind, list(run)) for (kind, _), run in runs if kind]
    return [[kind, run[0], run[-1] + 1] for kind, run in places]


entity_scores = Exercise(
    "entity_scores",
    objective=3,
    section="Scoring entities",
    hints=[
        "Keep three totals: matching spans, gold spans and predicted spans.",
        "Walk the sentences in pairs and add to the totals. Divide only after the loop.",
        "If nothing matches, all three scores are 0.0, and you need not divide at all.",
    ],
    cases=[
        ([[("PER", 0, 2)]], [[("PER", 0, 2), ("ORG", 3, 4)]]),
        ([[("PER", 0, 1), ("ORG", 2, 5)]], [[("PER", 0, 1), ("ORG", 2, 4)]]),
        ([[("PER", 0, 1), ("ORG", 2, 3)]], [[("PER", 0, 1), ("LOC", 2, 3)]]),
        ([[("PER", 0, 1)], [("ORG", 2, 3)]], [[("PER", 0, 1), ("ORG", 2, 3)], []]),
    ],
    edge_cases=[
        ([[("PER", 0, 1)]], [[]]),
        ([[]], [[("PER", 0, 1)]]),
        ([[("PER", 0, 1)]], [[("ORG", 2, 3)]]),
        ([], []),
        ([[], []], [[]]),
        ([[]], [[], []]),
    ],
)


@entity_scores.wrong(
    "precision-recall-swapped",
    "Precision and recall are swapped. Precision divides by the number of predicted spans.",
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    return set_scores(numbered(predicted), numbered(gold))


@entity_scores.wrong("type-ignored", "A span with the right words but the wrong type is no match.")
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    sides = [{(n, start, end) for n, _, start, end in numbered(s)} for s in (gold, predicted)]
    return set_scores(*sides)


@entity_scores.wrong(
    "token-credit",
    "This gives marks for each token. An entity matches whole or not at all.",
    section="Token scores against entity scores",
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    sides = [
        {(n, kind, place) for n, kind, start, end in numbered(side) for place in range(start, end)}
        for side in (gold, predicted)
    ]
    return set_scores(*sides)


@entity_scores.wrong(
    "sentences-mixed",
    "A span was matched with one from another sentence. Compare one sentence at a time.",
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    return set_scores(set(sum(gold, [])), set(sum(predicted, [])))


@entity_scores.wrong(
    "mean-of-sentences", "This averages the sentences' scores. Add up the counts, then divide once."
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    each = [set_scores(set(g), set(p)) for g, p in zip(gold, predicted, strict=True)]
    names = ["precision", "recall", "f1"]
    return {name: sum(scores[name] for scores in each) / (len(each) or 1) for name in names}


@entity_scores.wrong(
    "lengths-unchecked", "A sentence has no partner. Compare the two lengths before you count."
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    return set_scores(numbered(gold), numbered(predicted))


@entity_scores.wrong(
    "sentences-in-a-set",
    "gold and predicted are lists of lists. Loop over the sentences, and make sets of their spans.",
)
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    return set_scores(set(gold), set(predicted))


@entity_scores.right
def _(gold: Sentences, predicted: Sentences) -> Scores:
    require_same_length(gold, predicted)
    return set_scores(numbered(gold), numbered(predicted))


@entity_scores.right
def _(gold: Sentences, predicted: Sentences) -> dict[str, Fraction]:
    n: Counter[str] = Counter()
    for wanted, found in zip(gold, predicted, strict=True):
        n.update("tp" if span in wanted else "fp" for span in found)
        n.update("fn" for span in wanted if span not in found)
    return {
        "f1": Fraction(2 * n["tp"], 2 * n["tp"] + n["fp"] + n["fn"] or 1),
        "recall": Fraction(n["tp"], n["tp"] + n["fn"] or 1),
        "precision": Fraction(n["tp"], n["tp"] + n["fp"] or 1),
    }


token_level_f1 = Exercise(
    "token_level_f1",
    objective=3,
    section="Token scores against entity scores",
    hints=[
        'tag[2:] is the type. For "O" it is the empty string.',
        "Skip a token that is O on both sides. If the types differ, test for FP and for FN "
        "separately: two ifs, not if and elif.",
        "From counts, F1 is 2TP / (2TP + FP + FN).",
    ],
    cases=[
        (["B-PER", "I-PER", "O"], ["B-PER", "O", "O"]),
        (["B-ORG", "I-ORG", "O"], ["O", "B-ORG", "I-ORG"]),
        (["B-PER", "B-ORG", "O"], ["B-PER", "B-LOC", "O"]),
        (["B-PER", "B-LOC"], ["B-PER", "B-LOC"]),
    ],
    edge_cases=[(["O", "O"], ["O", "O"]), ([], []), (["O"], ["O", "O"]), (["O", "O"], ["O"])],
)


@token_level_f1.wrong(
    "o-counted", "{got} counts O as a class, which makes it accuracy. O against O earns nothing."
)
def _(gold: Tags, predicted: Tags) -> float:
    return sum(g[2:] == p[2:] for g, p in zip(gold, predicted, strict=True)) / (len(gold) or 1)


@token_level_f1.wrong(
    "prefix-compared", "B-ORG and I-ORG have the same type. Compare what follows the hyphen."
)
def _(gold: Tags, predicted: Tags) -> float:
    require_same_length(gold, predicted)
    sides = [{pair for pair in enumerate(tags) if pair[1] != "O"} for tags in (gold, predicted)]
    return set_scores(*sides)["f1"]


@token_level_f1.wrong(
    "wrong-type-counted-once",
    "A token with the wrong type is an FP for the model's type and an FN for the gold's.",
)
def _(gold: Tags, predicted: Tags) -> float:
    right = [g[2:] == p[2:] for g, p in zip(gold, predicted, strict=True) if (g, p) != ("O", "O")]
    return 2 * sum(right) / (sum(right) + len(right)) if right else 0.0


@token_level_f1.wrong("zero-division", "With no entity on either side, return 0.0.")
def _(gold: Tags, predicted: Tags) -> float:
    require_same_length(gold, predicted)
    wanted, found = typed_tokens(gold), typed_tokens(predicted)
    return 2 * len(wanted & found) / (len(wanted) + len(found))


@token_level_f1.right
def _(gold: Tags, predicted: Tags) -> float:
    require_same_length(gold, predicted)
    return set_scores(typed_tokens(gold), typed_tokens(predicted))["f1"]


@token_level_f1.right
def _(gold: Tags, predicted: Tags) -> float:
    tp = errors = 0
    for g, p in zip(gold, predicted, strict=True):
        if g.split("-")[-1] != p.split("-")[-1]:
            errors += (g != "O") + (p != "O")
        elif g != "O":
            tp += 1
    return tp / (tp + errors / 2) if tp else 0


record_counts = Exercise(
    "record_counts",
    objective=4,
    section="Extracting records",
    hints=[
        "Build two sets of records, with every field in lower case.",
        "Each count is the size of a set: what both share, or what only one of them holds.",
    ],
    cases=[
        ([("Li", "chair", "Avon")], [("Li", "editor", "Avon")]),
        ([("Li", "chair", "Avon")], [("Jo", "head", "Elm"), ("Li", "chair", "Avon")]),
        ([("Li", "chair", "Avon"), ("Li", "chair", "Elm")], [("Li", "chair", "Elm")]),
    ],
    edge_cases=[
        ([("Li", "chair", "Avon")], [("LI", "Chair", "avon")]),
        ([("Li", "chair", "Avon")], [("Li", "chair", "Avon"), ("Li", "chair", "Avon")]),
        ([("Li", "chair", "Avon"), ("Li", "Chair", "Avon")], []),
        ([], []),
    ],
)


@record_counts.wrong(
    "fp-fn-swapped", "FP and FN are swapped. An FP is a predicted record that the gold lacks."
)
def _(gold: Records, predicted: Records) -> Counts:
    return overlap(set(lowered(predicted)), set(lowered(gold)))


@record_counts.wrong("name-only", "The name is not enough. All three fields have to match.")
def _(gold: Records, predicted: Records) -> Counts:
    return overlap({r[0] for r in lowered(gold)}, {r[0] for r in lowered(predicted)})


@record_counts.wrong("repeats-counted", "A repeated record was counted again. Use sets.")
def _(gold: Records, predicted: Records) -> Counts:
    tp = sum(record in lowered(gold) for record in lowered(predicted))
    fn = sum(record not in lowered(predicted) for record in lowered(gold))
    return {"tp": tp, "fp": len(predicted) - tp, "fn": fn}


@record_counts.wrong(
    "case-kept", "Chair and chair should match. Put both sides in lower case before you compare."
)
def _(gold: Records, predicted: Records) -> Counts:
    return overlap(set(gold), set(predicted))


@record_counts.right
def _(gold: Records, predicted: Records) -> Counts:
    return overlap(set(lowered(gold)), set(lowered(predicted)))


@record_counts.right
def _(gold: Records, predicted: Records) -> Counts:
    wanted, found = (["\t".join(r).upper() for r in side] for side in (gold, predicted))
    return Counter(
        "fp" if line not in wanted else "tp" if line in found else "fn"
        for line in set(wanted + found)
    )


judge_taggers = Exercise(
    "judge_taggers",
    objective=2,
    section="Stray tags: lenient or strict",
    hints=[
        "The gold holds four entities. List each tagger's spans, and count the exact matches.",
        "B has one stray tag. Leniently it is an entity; strictly it is as if it were O.",
    ],
)


@judge_taggers.wrong(
    "near-miss-counted-once",
    "Each of A's cut-off names is an FP as well as an FN.",
    section="A boundary error counts twice",
)
def _() -> Scores:
    return {"a": 2 / 3, "b_lenient": 6 / 7, "b_strict": 2 / 3}


@judge_taggers.wrong(
    "stray-as-false-positive",
    "A strict scorer drops the stray entity. It is no longer predicted, so it cannot be an FP.",
)
def _() -> Scores:
    return {"a": 0.5, "b_lenient": 6 / 7, "b_strict": 4 / 7}


@judge_taggers.right
def _() -> Scores:
    return {"b_strict": 0.67, "b_lenient": 0.86, "a": 0.5}


@judge_taggers.right
def _() -> Scores:
    pairs = {"a": (0.5, 0.5), "b_lenient": (1, 0.75), "b_strict": (1, 0.5)}
    return {name: 2 * p * r / (p + r) for name, (p, r) in pairs.items()}
