from collections import Counter
from fractions import Fraction
from typing import Any

from evalcourse.catalogue import Exercise

Tree = tuple[Any, ...]
Brackets = list[tuple[str, int, int]]
Frames = dict[str, dict[str, tuple[int, int]]]
Counts = dict[str, int]
Scores = dict[str, float]


def words_of(tree: Tree) -> list[str]:
    if isinstance(tree[1], str):
        return [tree[1]]
    return [word for child in tree[1:] for word in words_of(child)]


def nodes_of(tree: Tree, start: int, with_tags: bool = False) -> Brackets:
    own = [(tree[0], start, start + len(words_of(tree)))]
    if isinstance(tree[1], str):
        return own if with_tags else []
    for child in tree[1:]:
        own += nodes_of(child, start, with_tags)
        start += len(words_of(child))
    return own


def nodes_by_fixed_steps(tree: Tree, start: int, step: int) -> Brackets:
    if isinstance(tree[1], str):
        return []
    own = [(tree[0], start, start + len(words_of(tree)))]
    for place, child in enumerate(tree[1:]):
        own += nodes_by_fixed_steps(child, start + place * step, step)
    return own


def from_counts(tp: int, in_gold: int, selected: int) -> Scores:
    p, r = tp / (selected or 1), tp / (in_gold or 1)
    return {"precision": p, "recall": r, "f1": 2 * p * r / (p + r) if tp else 0.0}


def bag_scores(gold: list[Any], predicted: list[Any]) -> Scores:
    return from_counts((Counter(gold) & Counter(predicted)).total(), len(gold), len(predicted))


def triples_of(frames: Frames) -> list[tuple[str, str, tuple[int, int]]]:
    return [(verb, role, span) for verb in frames for role, span in frames[verb].items()]


def parcel_answer() -> dict[str, str]:
    keys = "parcel Cork Oslo Mira bicycle Hugh noun order shared"
    values = "patient source destination agent instrument beneficiary NomBank TimeBank FrameNet"
    return dict(zip(keys.split(), values.split()))


tree_counts = Exercise(
    "tree_counts",
    objective=1,
    section="Parsing and ambiguity",
    hints=[
        "In b, ask who is old. In c, ask which rule could join two verb phrases.",
        "In d, count the trees of the subject and of the object. Any one goes with any other.",
    ],
)


@tree_counts.wrong(
    "english-not-grammar",
    'Sentence c is good English, but these rules let "and" join only noun phrases.',
    section="Context-free grammars",
)
def _() -> Counts:
    return {"a": 1, "b": 2, "c": 1, "d": 4}


@tree_counts.wrong(
    "ambiguity-missed", 'In "old cats and dogs", are the dogs old? Each reading has its own tree.'
)
def _() -> Counts:
    return {"a": 1, "b": 1, "c": 0, "d": 1}


@tree_counts.wrong(
    "one-ambiguity-only", "In d, both noun phrases are ambiguous. How many ways can you pair them?"
)
def _() -> Counts:
    return {"a": 1, "b": 2, "c": 0, "d": 2}


@tree_counts.right
def _() -> Counts:
    return dict(zip("abcd", [1, 2, 0, 4]))


@tree_counts.right
def _() -> Counts:
    readings = 2
    return dict(c=0, a=1, b=readings, d=readings * readings)


mice_counts = Exercise(
    "mice_counts",
    objective=2,
    section="Scoring brackets",
    hints=[
        "Number the gaps from 0 to 5. Write (label, start, end) for every S, NP, VP and PP.",
        "A phrase of one word is still a bracket. A wrong label leaves both brackets unmatched.",
    ],
)


@mice_counts.wrong(
    "tags-counted",
    "The five part-of-speech nodes were counted. Only phrases are brackets.",
    section="From trees to brackets",
)
def _() -> Counts:
    return {"tp": 8, "fp": 1, "fn": 2}


@mice_counts.wrong("labels-ignored", 'Look at the labels over "the mice". They must match too.')
def _() -> Counts:
    return {"tp": 4, "fp": 0, "fn": 1}


@mice_counts.wrong(
    "one-word-phrase-skipped",
    'The gold has an NP over "cats" alone. It is a phrase, so it is a bracket.',
    section="From trees to brackets",
)
def _() -> Counts:
    return {"tp": 3, "fp": 1, "fn": 1}


@mice_counts.right
def _() -> Counts:
    return dict(fn=5 - 3, fp=4 - 3, tp=3)


@mice_counts.right
def _() -> Counts:
    return Counter({"S": "tp", "NP": "tp", "VP": "tp", "PP": "fp"}.values()) + Counter(fn=2)


tree_brackets = Exercise(
    "tree_brackets",
    objective=2,
    section="From trees to brackets",
    hints=[
        "The simplest case is a part-of-speech node. It has no brackets.",
        "Any other node has its own bracket, which ends count_words(tree) after its start, and "
        "all its children's brackets.",
        "Call tree_brackets on each child with that child's start. The first child starts where "
        "its parent does; move on by each child's number of words.",
    ],
    cases=[
        (("NP", ("Det", "a"), ("N", "dog")),),
        (("S", ("NP", ("N", "cats")), ("VP", ("V", "sleep"))),),
        (("S", ("NP", ("Det", "a"), ("N", "dog")), ("VP", ("V", "saw"), ("NP", ("N", "us")))),),
        (("NP", ("N", "cats")), 3),
    ],
    edge_cases=[(("N", "cats"),), (("NP", ("NP", ("N", "cats"))),)],
)


@tree_brackets.wrong(
    "tags-counted", "Part-of-speech nodes are not brackets. Return an empty list for them."
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted(nodes_of(tree, start, True))


@tree_brackets.wrong(
    "start-not-advanced",
    "Every child starts where its parent does. Move on by the words of the children before it.",
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted(nodes_by_fixed_steps(tree, start, 0))


@tree_brackets.wrong(
    "end-included", "Each end is one too small. As in a slice, it is one past the last word."
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted((label, first, end - 1) for label, first, end in nodes_of(tree, start))


@tree_brackets.wrong("unsorted", "These are the right brackets. Return them through sorted().")
def _(tree: Tree, start: int = 0) -> Brackets:
    return nodes_of(tree, start)


@tree_brackets.wrong("repeats-dropped", "A set loses a repeated bracket. Collect them in a list.")
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted(set(nodes_of(tree, start)))


@tree_brackets.wrong(
    "length-as-end", "The end is the phrase's length. That is right only at 0: add its start."
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted((label, first, end - first) for label, first, end in nodes_of(tree, start))


@tree_brackets.wrong(
    "children-dropped",
    "Only the top bracket is here. Each child's call returns a list: add that to your own.",
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return nodes_of(tree, start)[:1]


@tree_brackets.wrong(
    "one-word-a-child", "A child can hold several words. Move on by its count_words, not by 1."
)
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted(nodes_by_fixed_steps(tree, start, 1))


@tree_brackets.right
def _(tree: Tree, start: int = 0) -> Brackets:
    return sorted(nodes_of(tree, start))


@tree_brackets.right
def _(tree: Tree, start: int = 0) -> Brackets:
    found, position = [], start
    waiting: list[Any] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node[1], int):
            found.append((node[0], node[1], position))
        elif isinstance(node[1], str):
            position += 1
        else:
            waiting += [(node[0], position), *reversed(node[1:])]
    return sorted(found)


bracket_scores = Exercise(
    "bracket_scores",
    objective=2,
    section="Scoring brackets",
    hints=[
        "Count the matches first. If there are none, all three scores are 0.0.",
        "For each different bracket, the number of matches is the smaller of its two counts.",
        "The denominators are the lengths of the lists, repeats included.",
    ],
    cases=[
        ([("S", 0, 2), ("NP", 0, 1)], [("S", 0, 2)]),
        ([("S", 0, 3), ("NP", 1, 3)], [("VP", 1, 3), ("S", 0, 3), ("NP", 1, 2)]),
    ],
    edge_cases=[
        ([("NP", 0, 1)], [("NP", 0, 1), ("NP", 0, 1)]),
        ([("NP", 0, 1), ("NP", 0, 1)], [("NP", 0, 1)]),
        ([("NP", 0, 1), ("NP", 0, 1)], [("NP", 0, 1), ("NP", 0, 1)]),
        ([("S", 0, 2)], []),
        ([], [("S", 0, 2)]),
        ([("S", 0, 2)], [("NP", 0, 1)]),
    ],
)


@bracket_scores.wrong(
    "precision-recall-swapped",
    "Precision and recall are swapped. Precision divides by the number of predicted brackets.",
)
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return bag_scores(predicted, gold)


@bracket_scores.wrong("labels-ignored", "That is the unlabelled score. The label must match too.")
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return bag_scores([each[1:] for each in gold], [each[1:] for each in predicted])


@bracket_scores.wrong(
    "matched-twice",
    "One gold bracket matched two predicted ones. Each copy can be matched only once.",
    section="A bracket that occurs twice",
)
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return from_counts(sum(each in gold for each in predicted), len(gold), len(predicted))


@bracket_scores.wrong(
    "repeats-dropped",
    "Sets hide a repeated bracket. The spare copy is an FP or an FN.",
    section="A bracket that occurs twice",
)
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return bag_scores(list(set(gold)), list(set(predicted)))


@bracket_scores.wrong(
    "repeats-matched-once",
    "A bracket that is in both lists twice is two matches, but sets find only one.",
    section="A bracket that occurs twice",
)
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return from_counts(len(set(gold) & set(predicted)), len(gold), len(predicted))


@bracket_scores.wrong(
    "repeats-revisited",
    "A repeated bracket's matches were added once per copy. Visit each different bracket once.",
    section="A bracket that occurs twice",
)
def _(gold: Brackets, predicted: Brackets) -> Scores:
    tp = sum(min(gold.count(each), predicted.count(each)) for each in gold)
    return from_counts(tp, len(gold), len(predicted))


@bracket_scores.right
def _(gold: Brackets, predicted: Brackets) -> Scores:
    return bag_scores(gold, predicted)


@bracket_scores.right
def _(gold: Brackets, predicted: Brackets) -> dict[str, Fraction]:
    unmatched = list(gold)
    for bracket in predicted:
        if bracket in unmatched:
            unmatched.remove(bracket)
    tp = len(gold) - len(unmatched)
    sizes = {"precision": 2 * len(predicted), "recall": 2 * len(gold), "f1": len(gold + predicted)}
    return {name: Fraction(2 * tp, size or 1) for name, size in sizes.items()}


parcel_roles = Exercise(
    "parcel_roles",
    objective=4,
    section="Where the gold comes from",
    hints=[
        'Reword the sentence so that it begins "Mira carried". The roles do not change.',
        "Two resources number their roles, one for verbs and one for nouns. One names them.",
    ],
)


@parcel_roles.wrong(
    "subject-as-agent",
    "The parcel is the subject, but it does nothing. Who does the carrying?",
    section="Semantic roles",
)
def _() -> dict[str, str]:
    return parcel_answer() | {"parcel": "agent", "Mira": "patient"}


@parcel_roles.wrong(
    "propbank-for-frames",
    "PropBank numbers the roles of each verb separately. Which resource groups words by situation?",
)
def _() -> dict[str, str]:
    return parcel_answer() | {"shared": "PropBank"}


@parcel_roles.wrong(
    "role-not-listed",
    "Many linguists would say theme. Here, use the nearest of the six roles in the question.",
    section="Semantic roles",
)
def _() -> dict[str, str]:
    return parcel_answer() | {"parcel": "theme"}


@parcel_roles.wrong("propbank-for-nouns", "PropBank began with verbs. Which resource took nouns?")
def _() -> dict[str, str]:
    return parcel_answer() | {"noun": "PropBank"}


@parcel_roles.right
def _() -> dict[str, str]:
    return parcel_answer()


@parcel_roles.right
def _() -> dict[str, str]:
    return {key.lower(): value.capitalize() for key, value in sorted(parcel_answer().items())}


role_f1 = Exercise(
    "role_f1",
    objective=3,
    section="Scoring roles",
    hints=[
        "Turn each side into a set of (predicate, role, span) tuples, with a loop inside a loop.",
        "F1 is twice the number of shared triples, over the two sets' sizes added together.",
    ],
    cases=[
        ({"ran": {"agent": (0, 1), "source": (2, 4)}}, {"ran": {"agent": (0, 1)}}),
        (
            {"fed": {"agent": (0, 1), "patient": (2, 4)}},
            {"fed": {"agent": (0, 1), "source": (2, 4)}},
        ),
        (
            {"fed": {"agent": (0, 1), "patient": (2, 4)}, "left": {"agent": (0, 1)}},
            {"fed": {"agent": (0, 1), "patient": (3, 4)}, "left": {"agent": (0, 1)}},
        ),
    ],
    edge_cases=[
        ({"ran": {"agent": (0, 1)}}, {"ran": {"agent": (0, 1)}, "hid": {"agent": (0, 1)}}),
        ({"ran": {"agent": (0, 1)}, "hid": {"agent": (0, 1)}}, {"ran": {"agent": (0, 1)}}),
        ({"rained": {}}, {"rained": {}}),
        ({}, {}),
    ],
)


@role_f1.wrong(
    "predicate-ignored",
    "The agent of one verb is not the agent of another. Keep the predicate in each triple.",
)
def _(gold: Frames, predicted: Frames) -> float:
    sides = [list({triple[1:] for triple in triples_of(side)}) for side in (gold, predicted)]
    return bag_scores(*sides)["f1"]


@role_f1.wrong("role-ignored", "The right words with the wrong role are no match.")
def _(gold: Frames, predicted: Frames) -> float:
    sides = [[(verb, span) for verb, _, span in triples_of(side)] for side in (gold, predicted)]
    return bag_scores(*sides)["f1"]


@role_f1.wrong("span-ignored", "The right role on the wrong words is no match. Compare spans too.")
def _(gold: Frames, predicted: Frames) -> float:
    sides = [[triple[:2] for triple in triples_of(side)] for side in (gold, predicted)]
    return bag_scores(*sides)["f1"]


@role_f1.wrong(
    "extra-predicate-skipped", "The roles of a predicate that only the model has are FPs."
)
def _(gold: Frames, predicted: Frames) -> float:
    known = [triple for triple in triples_of(predicted) if triple[0] in gold]
    return bag_scores(triples_of(gold), known)["f1"]


@role_f1.wrong(
    "same-predicates-assumed",
    "The two sides need not have the same predicates. Collect each side's triples on its own.",
)
def _(gold: Frames, predicted: Frames) -> float:
    return bag_scores(triples_of(gold), triples_of({verb: predicted[verb] for verb in gold}))["f1"]


@role_f1.right
def _(gold: Frames, predicted: Frames) -> float:
    return bag_scores(triples_of(gold), triples_of(predicted))["f1"]


@role_f1.right
def _(gold: Frames, predicted: Frames) -> float:
    tp = sum(len(roles.items() & predicted.get(verb, {}).items()) for verb, roles in gold.items())
    total = sum(map(len, [*gold.values(), *predicted.values()]))
    return tp and 2 * tp / total


judge_parsers = Exercise(
    "judge_parsers",
    objective=2,
    section="Scoring brackets",
    hints=[
        "Precision divides the matches by the predicted brackets, and recall by the gold's.",
        "The majority baseline attaches every PP in the way that is commonest in the gold.",
    ],
)


@judge_parsers.wrong(
    "precision-recall-swapped", "That is B's recall. Precision divides by what B predicted."
)
def _() -> Scores:
    return {"f1_a": 0.9, "precision_b": 0.72, "f1_b": 0.82, "pp_baseline": 0.6}


@judge_parsers.wrong(
    "arithmetic-mean", "B's F1 is the harmonic mean of its precision and recall, not the plain one."
)
def _() -> Scores:
    return {"f1_a": 0.9, "precision_b": 0.96, "f1_b": 0.84, "pp_baseline": 0.6}


@judge_parsers.wrong(
    "chance-level", "Tossing a coin scores 0.5. The baseline always gives the commoner attachment."
)
def _() -> Scores:
    return {"f1_a": 0.9, "precision_b": 0.96, "f1_b": 0.82, "pp_baseline": 0.5}


@judge_parsers.right
def _() -> Scores:
    return {"pp_baseline": 0.6, "f1_b": 0.82, "precision_b": 0.96, "f1_a": 0.9}


@judge_parsers.right
def _() -> Scores:
    a, b = from_counts(900, 1000, 1000), from_counts(720, 1000, 750)
    return dict(f1_a=a["f1"], precision_b=b["precision"], f1_b=b["f1"], pp_baseline=60 / 100)
