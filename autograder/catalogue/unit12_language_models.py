import math
import re
from collections import defaultdict
from fractions import Fraction
from statistics import mean, median
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Runs = dict[str, Labels]
Scores = dict[str, float]
Bin = list[tuple[bool, float]]
Tasks = list[list[bool]]
Relevant = list[set[str]]
Rankings = list[list[str]]


def share(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0


def average(values: list[float]) -> float:
    return share(sum(values), len(values))


def words_of(text: str) -> list[str]:
    return re.findall("[a-z]+", text)


def only(named: Labels) -> str:
    return named[0] if len(named) == 1 else "unparseable"


def hits(gold: Labels, predicted: Labels) -> int:
    return sum(g == p for g, p in zip(gold, predicted))


def summary(scores: list[Any]) -> Scores:
    return {"mean": average(scores), "lowest": min(scores), "highest": max(scores)}


def binned(correct: list[bool], confidences: list[float], bins: int) -> list[Bin]:
    groups = defaultdict(list)
    for right, confidence in zip(correct, confidences):
        groups[min(int(confidence * bins), bins - 1)].append((right, confidence))
    return list(groups.values())


def excess(answers: Bin) -> float:
    return sum(confidence - right for right, confidence in answers)


def answered(correct: list[bool], confidences: list[float], threshold: float) -> list[bool]:
    return [right for right, confidence in zip(correct, confidences) if confidence >= threshold]


def all_fail(n: int, c: int, k: int) -> float:
    return math.comb(n - c, k) / math.comb(n, k)


def ranks_of(wanted: set[str], ranking: list[str]) -> list[int]:
    return [rank for rank, document in enumerate(ranking, 1) if document in wanted]


hotel_replies = Exercise(
    "hotel_replies",
    objective=1,
    section="From a reply to a label",
    hints=[
        "Beside each reply, write the different labels that it names. Ignore what it means.",
        "No label, or two different ones, makes a reply unparseable. One label said twice is fine.",
        "Both accuracies have the same top: the replies whose label equals the gold.",
    ],
)


@hotel_replies.wrong(
    "accuracies-swapped",
    'The accuracies are swapped. "accuracy" divides by all eight replies.',
    section="Unparseable replies",
)
def _() -> Scores:
    return {"unparseable": 3, "accuracy": 4 / 5, "parsed_accuracy": 4 / 8}


@hotel_replies.wrong(
    "repeat-unparseable",
    '"The room. A cold room!" names only one label, although it does so twice.',
)
def _() -> Scores:
    return {"unparseable": 4, "accuracy": 3 / 8, "parsed_accuracy": 3 / 4}


@hotel_replies.wrong(
    "negation-understood",
    'The rule cannot read "not". A reply that names only the bill gets that label, right or wrong.',
)
def _() -> Scores:
    return {"unparseable": 4, "accuracy": 4 / 8, "parsed_accuracy": 4 / 4}


@hotel_replies.wrong(
    "meaning-read",
    "You gave a label to a reply that a person can follow but the rule cannot. "
    "It needs exactly one of the three words.",
)
def _() -> Scores:
    return {"unparseable": 2, "accuracy": 5 / 8, "parsed_accuracy": 5 / 6}


@hotel_replies.wrong("share-for-count", '"unparseable" asks how many replies, not what share.')
def _() -> Scores:
    return {"unparseable": 3 / 8, "accuracy": 4 / 8, "parsed_accuracy": 4 / 5}


@hotel_replies.right
def _() -> Scores:
    return dict(parsed_accuracy=0.8, accuracy=0.5, unparseable=3)


@hotel_replies.right
def _() -> Scores:
    marks = "RR?RW?R?"
    right, lost = marks.count("R"), marks.count("?")
    return {"unparseable": lost, "accuracy": right / 8, "parsed_accuracy": right / (8 - lost)}


extract_label = Exercise(
    "extract_label",
    objective=1,
    section="From a reply to a label",
    hints=[
        "Put the reply in lower case first, and then split it into words.",
        "Go through the labels, and keep each one that is in the list of words.",
        "Decide only after the loop, by how many labels you kept.",
    ],
    cases=[
        ("food", ["room", "food"]),
        ("The Room is cold", ["room", "food"]),
        ("I think **bill**.", ["room", "food", "bill"]),
        ("the food or the room", ["room", "food"]),
        ("room, food, bill", ["room", "food", "bill"]),
        ("no idea", ["room", "food"]),
    ],
    edge_cases=[
        ("the bathroom", ["room", "food"]),
        ("a billion for food", ["bill", "food"]),
        ("food glorious food", ["room", "food"]),
        ("", ["room", "food"]),
    ],
)


@extract_label.wrong(
    "first-label-wins",
    "It picks one label where the reply names several. Such a reply is unparseable.",
)
def _(reply: str, labels: Labels) -> str:
    return next((label for label in labels if label in words_of(reply.lower())), "unparseable")


@extract_label.wrong(
    "first-word-wins", "It takes the first label in the reply. Naming several is unparseable."
)
def _(reply: str, labels: Labels) -> str:
    return next((word for word in words_of(reply.lower()) if word in labels), "unparseable")


@extract_label.wrong(
    "substring", "It finds a label inside a longer word. Search a list of the reply's words."
)
def _(reply: str, labels: Labels) -> str:
    return only([label for label in labels if label in reply.lower()])


@extract_label.wrong(
    "capitals-missed", "A capital hides the label. Put the reply in lower case first."
)
def _(reply: str, labels: Labels) -> str:
    return only([label for label in labels if label in words_of(reply)])


@extract_label.wrong(
    "punctuation-kept",
    "Punctuation next to a label hides it. re.findall can pick out the words alone.",
)
def _(reply: str, labels: Labels) -> str:
    return only([label for label in labels if label in reply.lower().split()])


@extract_label.wrong(
    "repeat-counted-twice", "One label named twice was taken for two. Count each label once."
)
def _(reply: str, labels: Labels) -> str:
    return only([word for word in words_of(reply.lower()) if word in labels])


@extract_label.wrong(
    "exact-only", "It accepts only a one-word reply. The label may be inside a sentence."
)
def _(reply: str, labels: Labels) -> str:
    return reply.lower() if reply.lower() in labels else "unparseable"


@extract_label.wrong(
    "last-label-wins",
    "It gives the last of the labels that the reply names. Naming several is unparseable.",
)
def _(reply: str, labels: Labels) -> str:
    return ["unparseable", *(label for label in labels if label in words_of(reply.lower()))][-1]


@extract_label.wrong(
    "last-word-wins", "It takes the last label in the reply. Naming several is unparseable."
)
def _(reply: str, labels: Labels) -> str:
    return ["unparseable", *(word for word in words_of(reply.lower()) if word in labels)][-1]


@extract_label.right
def _(reply: str, labels: Labels) -> str:
    named = set(labels) & set(re.split(r"\W+", reply.lower()))
    return named.pop() if len(named) == 1 else "unparseable"


@extract_label.right
def _(reply: str, labels: Labels) -> str:
    return only([label for label in labels if re.search(rf"\b{label}\b", reply, re.IGNORECASE)])


prompt_spread = Exercise(
    "prompt_spread",
    objective=1,
    section="The prompt is part of the system",
    hints=[
        "Make a list with one accuracy for each prompt. Start counting from 0 for each.",
        'Divide by the length of the gold. "unparseable" never equals a gold label.',
        "min, max, sum and len of that list give you all three entries.",
    ],
    cases=[
        (["a", "b"], {"short": ["a", "b"], "long": ["a", "a"]}),
        (list("abba"), {"short": list("abbb"), "long": list("baab"), "polite": list("abba")}),
        (["a", "b", "b"], {"short": ["a", "a", "b"]}),
    ],
    edge_cases=[
        (["a", "b", "a"], {"short": ["a", "unparseable", "b"], "long": ["a", "b", "unparseable"]}),
        (["a", "b"], {"short": ["a", "a"], "long": ["a", "b"], "polite": ["b", "b"]}),
        (["a"], {"short": ["unparseable"]}),
    ],
)


@prompt_spread.wrong(
    "unparseable-dropped",
    "The unparseable replies were left out, which flatters the model. They count as wrong.",
    section="Unparseable replies",
)
def _(gold: Labels, runs: Runs) -> Scores:
    return summary(
        [share(hits(gold, run), len(run) - run.count("unparseable")) for run in runs.values()]
    )


@prompt_spread.wrong("counts", "Those are numbers of right answers. Divide by the number of items.")
def _(gold: Labels, runs: Runs) -> Scores:
    return summary([hits(gold, run) for run in runs.values()])


@prompt_spread.wrong(
    "midpoint", "That mean is halfway between the lowest and the highest. Use every prompt's score."
)
def _(gold: Labels, runs: Runs) -> Scores:
    scores = [hits(gold, run) / len(gold) for run in runs.values()]
    return summary([min(scores), max(scores)])


@prompt_spread.wrong("median", "That is the middle score. For the mean, add them up and divide.")
def _(gold: Labels, runs: Runs) -> Scores:
    scores = [hits(gold, run) / len(gold) for run in runs.values()]
    return summary(scores) | {"mean": median(scores)}


@prompt_spread.wrong(
    "count-not-reset", "One prompt's right answers carry over to the next. Start each from 0."
)
def _(gold: Labels, runs: Runs) -> Scores:
    right, scores = 0, []
    for run in runs.values():
        right += hits(gold, run)
        scores.append(right / len(gold))
    return summary(scores)


@prompt_spread.wrong(
    "ties-merged",
    "Two prompts with the same score were counted once. Each prompt counts in the mean.",
)
def _(gold: Labels, runs: Runs) -> Scores:
    return summary(list({hits(gold, run) / len(gold) for run in runs.values()}))


@prompt_spread.right
def _(gold: Labels, runs: Runs) -> Scores:
    scores = sorted(hits(gold, runs[name]) / len(gold) for name in runs)
    return {"lowest": scores[0], "highest": scores[-1], "mean": mean(scores)}


@prompt_spread.right
def _(gold: Labels, runs: Runs) -> dict[str, Any]:
    scores = (np.array(list(runs.values())) == np.array(gold)).mean(axis=1)
    return {"mean": scores.mean(), "lowest": scores.min(), "highest": scores.max()}


calibration_error = Exercise(
    "calibration_error",
    objective=2,
    section="Expected calibration error",
    hints=[
        "Find each answer's bin first. A confidence of 1.0 would land one past the last bin.",
        "For each bin that holds any answers, work out its accuracy and its mean confidence.",
        "Add up abs(accuracy - mean confidence), each times the bin's share of all the answers.",
    ],
    cases=[
        ([True, False], [0.9, 0.7], 2),
        ([True, False, True, True], [0.9, 0.8, 0.6, 0.2], 2),
        ([True, False, True, False, True], [0.95, 0.85, 0.7, 0.1, 0.3], 5),
        ([True, False, True], [0.2, 0.9, 0.4], 1),
        ([True, False, False], [0.8, 0.8, 0.3], 2),
    ],
    edge_cases=[
        ([False, True], [1.0, 0.8], 2),
        ([True, False], [0.5, 0.9], 2),
        ([True, False, True], [0.25, 0.2, 0.0], 4),
        ([], [], 2),
    ],
)


@calibration_error.wrong(
    "bins-unweighted",
    "{got} gives each bin the same say. Weight a bin by its share of the answers.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return average([abs(excess(each)) / len(each) for each in binned(correct, confidences, bins)])


@calibration_error.wrong(
    "divided-by-bins",
    "{got} gives each bin the same say, empty or not. Weight a bin by its share of the answers.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return sum(abs(excess(each)) / len(each) for each in binned(correct, confidences, bins)) / bins


@calibration_error.wrong(
    "gaps-cancel",
    "{got} is one gap for all the answers together, so too sure in one bin cancels too unsure "
    "in another. Each bin needs its own gap, without its sign.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return share(abs(sum(confidences) - sum(correct)), len(correct))


@calibration_error.wrong(
    "signed-gaps", "The gaps kept their signs. Take abs of each bin's gap before you add it."
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return share(sum(correct) - sum(confidences), len(correct))


@calibration_error.wrong(
    "gap-per-answer",
    "This takes a gap for each answer. Average within a bin first, and then take one gap.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return average([abs(right - confidence) for right, confidence in zip(correct, confidences)])


@calibration_error.wrong(
    "bin-centre", "This uses the middle of each bin. Use the mean confidence of the answers in it."
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    centres = [(min(int(each * bins), bins - 1) + 0.5) / bins for each in confidences]
    return share(sum(abs(excess(each)) for each in binned(correct, centres, bins)), len(correct))


@calibration_error.wrong(
    "certain-answers-lost", "A confidence of 1.0 fell in no bin. It belongs to the last one."
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    groups = binned(correct, confidences, bins)
    kept = [[answer for answer in each if answer[1] < 1] for each in groups]
    return share(sum(abs(excess(each)) for each in kept), len(correct))


@calibration_error.wrong(
    "extra-bin", "A confidence of 1.0 was not counted with the last bin, which is number bins - 1."
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    gaps: dict[int, float] = defaultdict(float)
    for right, confidence in zip(correct, confidences):
        gaps[int(confidence * bins)] += confidence - right
    return share(sum(map(abs, gaps.values())), len(correct))


@calibration_error.wrong(
    "line-goes-down", "A confidence on the line between two bins belongs to the upper one."
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    gaps: dict[int, float] = defaultdict(float)
    for right, confidence in zip(correct, confidences):
        gaps[max(math.ceil(confidence * bins), 1)] += confidence - right
    return share(sum(map(abs, gaps.values())), len(correct))


@calibration_error.wrong(
    "gaps-added",
    "{got} adds up the bins' gaps as they are. Weight a bin by its share of the answers.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    return sum(abs(excess(each)) / len(each) for each in binned(correct, confidences, bins))


@calibration_error.wrong(
    "largest-gap",
    "{got} is the largest of the bins' gaps. ECE is their mean, weighted by the bins' sizes.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    groups = binned(correct, confidences, bins)
    return max((abs(excess(each)) / len(each) for each in groups), default=0.0)


@calibration_error.wrong(
    "overall-accuracy",
    "Each bin's confidence was compared with the accuracy of all the answers. Use the bin's own.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    accuracies: list[Any] = [share(sum(correct), len(correct))] * len(correct)
    return share(sum(map(abs, map(excess, binned(accuracies, confidences, bins)))), len(correct))


@calibration_error.wrong(
    "line-in-both-bins",
    "A confidence on the line between two bins was counted in both. It belongs to the upper one.",
)
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    answers = list(zip(correct, confidences))
    groups = [[a for a in answers if n / bins <= a[1] <= (n + 1) / bins] for n in range(bins)]
    return share(sum(abs(excess(each)) for each in groups), len(correct))


@calibration_error.right
def _(correct: list[bool], confidences: list[float], bins: int) -> float:
    groups = binned(correct, confidences, bins)
    return share(sum(abs(excess(each)) for each in groups), len(correct))


@calibration_error.right
def _(correct: list[bool], confidences: list[float], bins: int) -> Any:
    gaps = np.subtract(confidences, correct)
    totals, _ = np.histogram(confidences, bins, range=(0, 1), weights=gaps)
    return np.abs(totals).sum() / max(len(correct), 1)


declining_scores = Exercise(
    "declining_scores",
    objective=2,
    section="Declining to answer",
    hints=[
        "Make a list of the entries of correct whose confidence is at least the threshold.",
        "If that list is empty, you are done. Otherwise its length is in both scores.",
        "Coverage divides by all the items. Accuracy divides by the answered ones.",
    ],
    cases=[
        ([True, False], [0.9, 0.4], 0.5),
        ([True, False, True, True, True], [0.9, 0.8, 0.3, 0.7, 0.55], 0.6),
        ([True, False, True], [0.8, 0.8, 0.499], 0.5),
    ],
    edge_cases=[([True, False, True], [0.5, 0.9, 0.2], 0.5), ([True], [0.4], 0.9), ([], [], 0.5)],
)


@declining_scores.wrong(
    "declined-counted-wrong", "This accuracy divides by all the items. Divide by the answered ones."
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = answered(correct, confidences, threshold)
    return {"coverage": share(len(kept), len(correct)), "accuracy": share(sum(kept), len(correct))}


@declining_scores.wrong(
    "declined-counted-right", "Right answers were counted even where the model declined."
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = answered(correct, confidences, threshold)
    return {"coverage": share(len(kept), len(correct)), "accuracy": share(sum(correct), len(kept))}


@declining_scores.wrong(
    "strictly-above", "A confidence equal to the threshold is answered: use >=."
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = [right for right, confidence in zip(correct, confidences) if confidence > threshold]
    return {"coverage": share(len(kept), len(correct)), "accuracy": share(sum(kept), len(kept))}


@declining_scores.wrong(
    "coverage-of-right", "Coverage counts every answered item, whether it is right or wrong."
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = answered(correct, confidences, threshold)
    return {"coverage": share(sum(kept), len(correct)), "accuracy": share(sum(kept), len(kept))}


@declining_scores.wrong(
    "unsure-answered", "This answers the unsure items. The model answers when it is confident."
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = [right for right, confidence in zip(correct, confidences) if confidence < threshold]
    return {"coverage": share(len(kept), len(correct)), "accuracy": share(sum(kept), len(kept))}


@declining_scores.wrong(
    "found-by-confidence",
    "Items with the same confidence were all taken for the first of them, which is the one that "
    ".index finds. Go through the two lists together, with zip.",
)
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    kept = [correct[confidences.index(each)] for each in confidences if each >= threshold]
    return {"coverage": share(len(kept), len(correct)), "accuracy": share(sum(kept), len(kept))}


@declining_scores.right
def _(correct: list[bool], confidences: list[float], threshold: float) -> Scores:
    given = right = 0
    for was_right, confidence in zip(correct, confidences):
        if not confidence < threshold:
            given += 1
            right += was_right
    return {"accuracy": share(right, given), "coverage": share(given, len(correct))}


@declining_scores.right
def _(correct: list[bool], confidences: list[float], threshold: float) -> dict[str, Any]:
    sure = np.array(confidences) >= threshold
    if not sure.any():
        return {"coverage": 0, "accuracy": 0}
    return {"coverage": sure.mean(), "accuracy": np.array(correct)[sure].mean()}


pass_at_k = Exercise(
    "pass_at_k",
    objective=3,
    section="pass@k",
    hints=[
        "For one task, n is the length of its list, and n - c is how many samples failed.",
        "C(n - c, k) / C(n, k) is the chance that all k picks fail. You want the opposite.",
        "Work out each task's score with its own n, and then take the mean.",
    ],
    cases=[
        ([[False, True, False, False]], 2),
        ([[True, False, False], [False, True, True]], 1),
        ([[False, False, False, False, True], [True, False, True, False, False]], 3),
        ([[True, False, False], [True, True, False], [True, False, False]], 1),
    ],
    edge_cases=[
        ([[False, False], [True, True]], 2),
        ([[False, True], [False, False, False, True]], 2),
        ([], 1),
    ],
)


@pass_at_k.wrong(
    "with-replacement",
    "{got} comes from 1 - (1 - c/n)^k, which can pick one sample twice. Use math.comb.",
)
def _(tasks: Tasks, k: int) -> float:
    return average([1 - (1 - sum(samples) / len(samples)) ** k for samples in tasks])


@pass_at_k.wrong(
    "first-k-only", "This looks at only the first k samples. The formula uses every way to pick k."
)
def _(tasks: Tasks, k: int) -> float:
    return average([any(samples[:k]) for samples in tasks])


@pass_at_k.wrong("all-fail", "{got} is the chance that all k picks fail. Take it away from 1.")
def _(tasks: Tasks, k: int) -> float:
    return average([all_fail(len(samples), sum(samples), k) for samples in tasks])


@pass_at_k.wrong(
    "passes-for-failures", "The top of the fraction picks from the samples that failed: n - c."
)
def _(tasks: Tasks, k: int) -> float:
    return average([1 - all_fail(len(samples), samples.count(False), k) for samples in tasks])


@pass_at_k.wrong(
    "tasks-pooled", "One task's pass cannot rescue another. Score each task, then take the mean."
)
def _(tasks: Tasks, k: int) -> float:
    return 1 - all_fail(sum(map(len, tasks)), sum(map(sum, tasks)), k) if tasks else 0.0


@pass_at_k.wrong("k-ignored", "{got} is the share of samples that pass, which is only pass@1.")
def _(tasks: Tasks, k: int) -> float:
    return average([sum(samples) / len(samples) for samples in tasks])


@pass_at_k.wrong("not-averaged", "This adds up the tasks' scores. Divide by the number of tasks.")
def _(tasks: Tasks, k: int) -> float:
    return sum(1 - all_fail(len(samples), sum(samples), k) for samples in tasks)


@pass_at_k.wrong(
    "all-pass", "{got} is the chance that all k picks pass. One pass among them is enough."
)
def _(tasks: Tasks, k: int) -> float:
    return average([all_fail(len(samples), samples.count(False), k) for samples in tasks])


@pass_at_k.wrong(
    "any-sample",
    "{got} is the share of tasks with any pass at all. Only k of a task's samples are picked.",
)
def _(tasks: Tasks, k: int) -> float:
    return average([any(samples) for samples in tasks])


@pass_at_k.wrong(
    "unsolved-dropped", "A task with no pass was left out, which flatters the model. It scores 0."
)
def _(tasks: Tasks, k: int) -> float:
    return average([1 - all_fail(len(each), sum(each), k) for each in tasks if any(each)])


@pass_at_k.right
def _(tasks: Tasks, k: int) -> float:
    scores = []
    for samples in tasks:
        n, failed = len(samples), samples.count(False)
        scores.append(1 - math.prod((failed - i) / (n - i) for i in range(k)))
    return average(scores)


@pass_at_k.right
def _(tasks: Tasks, k: int) -> Any:
    misses = [Fraction(math.perm(len(s) - sum(s), k), math.perm(len(s), k)) for s in tasks]
    return 1 - mean(misses) if tasks else 0


mean_reciprocal_rank = Exercise(
    "mean_reciprocal_rank",
    objective=3,
    section="Scores for a ranking",
    hints=[
        "Walk down one ranking at a time. enumerate(ranking, start=1) counts the ranks for you.",
        "At the first relevant result, add 1 / rank to a total, and leave that ranking with break.",
        "Divide by the number of queries, including those that found nothing.",
    ],
    cases=[
        ([{"b", "c"}], [["a", "b", "c"]]),
        ([{"a"}, {"d", "z"}], [["a", "b"], ["c", "a", "b", "d"]]),
        ([{"c"}, {"a", "b"}, {"b"}], [["a", "b", "c"], ["b", "a"], ["c", "b"]]),
    ],
    edge_cases=[
        ([{"b"}, {"z"}], [["a", "b"], ["a", "b"]]),
        ([{"a"}, {"a"}], [[], ["a"]]),
        ([{"z"}], [["a"]]),
        ([], []),
    ],
)


@mean_reciprocal_rank.wrong(
    "every-hit-counted",
    "Only the first relevant result counts. Leave the ranking when you find it.",
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    return average([sum(1 / r for r in ranks) for ranks in map(ranks_of, relevant, rankings)])


@mean_reciprocal_rank.wrong(
    "last-hit-counted", "This scores the last relevant result. Stop at the first."
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    return average([1 / ranks[-1] if ranks else 0 for ranks in map(ranks_of, relevant, rankings)])


@mean_reciprocal_rank.wrong(
    "failed-queries-dropped",
    "A query that found nothing was left out, which flatters the search. It scores 0.",
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    return average([1 / ranks[0] for ranks in map(ranks_of, relevant, rankings) if ranks])


@mean_reciprocal_rank.wrong(
    "ranks-from-zero", "The top result has rank 1, not 0. Add 1 to Python's position."
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    found = map(ranks_of, relevant, rankings)
    return average([1 / (ranks[0] - 1) if ranks else 0 for ranks in found])


@mean_reciprocal_rank.wrong("mean-rank", "{got} is the mean rank. Take 1 / rank for each query.")
def _(relevant: Relevant, rankings: Rankings) -> float:
    return average([ranks[0] if ranks else 0 for ranks in map(ranks_of, relevant, rankings)])


@mean_reciprocal_rank.wrong(
    "reciprocal-of-mean", "This is 1 over the mean rank. Take each 1 / rank first, then the mean."
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    return share(1, average([ranks[0] for ranks in map(ranks_of, relevant, rankings) if ranks]))


@mean_reciprocal_rank.wrong(
    "one-query-only",
    "{got} is the score of one query alone, the first that finds anything. Take the mean of all.",
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    return next((1 / ranks[0] for ranks in map(ranks_of, relevant, rankings) if ranks), 0.0)


@mean_reciprocal_rank.wrong(
    "hits-averaged",
    "This averages over all of a query's relevant results. Only the first one counts.",
)
def _(relevant: Relevant, rankings: Rankings) -> float:
    found = map(ranks_of, relevant, rankings)
    return average([average([1 / rank for rank in ranks]) for ranks in found])


@mean_reciprocal_rank.right
def _(relevant: Relevant, rankings: Rankings) -> float:
    found = map(ranks_of, relevant, rankings)
    return average([1 / min(ranks, default=math.inf) for ranks in found])


@mean_reciprocal_rank.right
def _(relevant: Relevant, rankings: Rankings) -> float:
    scores = []
    for i in range(len(rankings)):
        good = [document in relevant[i] for document in rankings[i]]
        scores.append(1 / (good.index(True) + 1) if True in good else 0.0)
    return mean(scores) if scores else 0.0


judge_the_judge = Exercise(
    "judge_the_judge",
    objective=4,
    section="Order bias",
    hints=[
        "Each pair gives two verdicts, one in each column. So the first row holds 18 verdicts.",
        "The answer shown first won wherever the left column says New or the middle one says Old.",
        "A pair is consistent if both columns name the same chatbot. Divide by the pairs.",
    ],
)


@judge_the_judge.wrong(
    "one-order-only",
    "0.7 is the company's figure, from one order. Count both columns.",
)
def _() -> Scores:
    return {"new_wins": 0.7, "first_wins": 0.74, "consistency": 0.44}


@judge_the_judge.wrong(
    "same-place-called-consistent",
    "A consistent judge picks the same chatbot in both orders, not the same position.",
)
def _() -> Scores:
    return {"new_wins": 0.46, "first_wins": 0.74, "consistency": 0.56}


@judge_the_judge.wrong(
    "consistent-pairs-left-out",
    "A chatbot that wins in both orders is shown first in one of them. Count those verdicts too.",
)
def _() -> Scores:
    return {"new_wins": 0.46, "first_wins": 0.52, "consistency": 0.44}


@judge_the_judge.wrong(
    "pairs-over-verdicts", "Consistency is a share of the 50 pairs, not of the 100 verdicts."
)
def _() -> Scores:
    return {"new_wins": 0.46, "first_wins": 0.74, "consistency": 0.22}


@judge_the_judge.right
def _() -> Scores:
    return dict(consistency=0.44, first_wins=0.74, new_wins=0.46)


@judge_the_judge.right
def _() -> Scores:
    new, first, second, old = 9, 26, 2, 13
    return {
        "new_wins": (2 * new + first + second) / 100,
        "first_wins": (2 * first + new + old) / 100,
        "consistency": (new + old) / 50,
    }
