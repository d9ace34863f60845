from collections import Counter
from itertools import groupby, zip_longest
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Labels = list[str]
Sentences = list[list[str]]
Training = list[tuple[str, str]]
Confusions = list[tuple[str, str, int]]
Rows = list[tuple[int, int, int]]


def blocks_of(lines: Labels) -> list[Sentences]:
    rows = [line.split() for line in lines]
    return [list(block) for filled, block in groupby(rows, key=bool) if filled]


def tags_by_word(training: Training) -> dict[str, Labels]:
    return {word: [tag for other, tag in training if other == word] for word, _ in training}


def count_mistakes(gold: Labels, predicted: Labels) -> Confusions:
    counts = Counter((g, p) for g, p in zip(gold, predicted) if g != p)
    return [(g, p, count) for (g, p), count in counts.items()]


def commonest_first(confusions: Confusions) -> Confusions:
    return sorted(sorted(confusions), key=lambda each: -each[2])


def pooled_f1(rows: Rows, picks: Any) -> float:
    tp, fp, fn = (sum(rows[place][part] for place in picks) for part in range(3))
    return 2 * tp / (2 * tp + fp + fn) if tp else 0.0


results_row = Exercise(
    "results_row",
    objective=2,
    section="Reproduce the table",
    hints=[
        "The correct entities are the true positives.",
        "The system's entities are TP + FP, and the gold's are TP + FN.",
    ],
)


@results_row.wrong(
    "fp-fn-swapped", "FP and FN are swapped. The false positives are among the predicted entities."
)
def _() -> dict[str, float]:
    return {"fp": 260, "fn": 110, "f1": 0.43}


@results_row.wrong(
    "percent", "Papers often print percentages, but scores in this course run from 0 to 1."
)
def _() -> dict[str, float]:
    return {"fp": 110, "fn": 260, "f1": 100 * 280 / 650}


@results_row.wrong(
    "totals-as-errors", "Both totals include the correct entities. Take those out of each."
)
def _() -> dict[str, float]:
    return {"fp": 250, "fn": 400, "f1": 280 / 930}


@results_row.wrong(
    "factor-2-dropped", "The correct entities are in both totals, so F1 counts them twice on top."
)
def _() -> dict[str, float]:
    return {"fp": 110, "fn": 260, "f1": 140 / 650}


@results_row.right
def _() -> dict[str, float]:
    return {"f1": 0.43, "fn": 260, "fp": 110}


@results_row.right
def _() -> dict[str, float]:
    p, r = 140 / 250, 140 / 400
    return dict(fp=110, fn=260, f1=2 * p * r / (p + r))


read_conll = Exercise(
    "read_conll",
    objective=4,
    section="What the files were really like",
    hints=[
        "Go line by line, and keep a list of the current sentence's tags.",
        "A line with columns adds its last one to that list. A blank line ends the sentence, "
        "if there is one.",
        "After the loop, a sentence may still be waiting.",
    ],
    cases=[("Ada\tB-PER\nsings\tO\n\nHi\tO\n\n",), ("Ada\tPROPN\tB-PER\n\n",)],
    edge_cases=[
        ("Hi\tO\n\nAda\tB-PER",),
        ("Ada  B-PER\nsings O\n\n",),
        ("Hi\tO\r\n\r\nAda\tB-PER\r\n\r\n",),
        ("Hi\tO\n\t\nAda\tB-PER\n\n",),
        ("Hi\tO\n\n\nAda\tB-PER\n\n",),
        ("#Paris\tB-LOC\nwow\tO\n\n",),
        ("",),
    ],
)


@read_conll.wrong(
    "last-sentence-lost",
    "The text may end without a blank line. After the loop, keep the sentence that is waiting.",
)
def _(text: str) -> Sentences:
    sentences, tags = [], []
    for line in text.splitlines():
        if line.split():
            tags.append(line.split()[-1])
        elif tags:
            sentences.append(tags)
            tags = []
    return sentences


@read_conll.wrong(
    "hashtags-dropped", "A line that starts with # is a token here. Dropping it shifts the tags."
)
def _(text: str) -> Sentences:
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    return [[row[-1] for row in block] for block in blocks_of(lines)]


@read_conll.wrong("second-column", "There may be more than two columns. The tag is in the last.")
def _(text: str) -> Sentences:
    return [[row[1] for row in block] for block in blocks_of(text.splitlines())]


@read_conll.wrong(
    "tabs-only", "Some files use spaces. split() with no argument cuts at spaces and tabs alike."
)
def _(text: str) -> Sentences:
    blocks = groupby(text.splitlines(), key=lambda line: bool(line.strip()))
    return [[line.split("\t")[-1] for line in block] for filled, block in blocks if filled]


@read_conll.wrong(
    "split-on-two-breaks",
    "A blank line that holds a tab or a Windows ending did not end its sentence. Any line of "
    "nothing but white space is blank.",
)
def _(text: str) -> Sentences:
    blocks = [block.splitlines() for block in text.split("\n\n") if block.strip()]
    return [[line.split()[-1] for line in block if line.strip()] for block in blocks]


@read_conll.wrong(
    "every-blank-ends-a-sentence",
    "A sentence may still be waiting after the loop: keep it. And let a blank line end a sentence "
    "only if one has begun.",
)
def _(text: str) -> Sentences:
    sentences, tags = [], []
    for line in text.splitlines():
        if line.split():
            tags.append(line.split()[-1])
        else:
            sentences.append(tags)
            tags = []
    return sentences


@read_conll.wrong(
    "empty-sentence-at-end", "After the loop, add the waiting sentence only if it has tags."
)
def _(text: str) -> Sentences:
    lines = text.splitlines()
    sentences = [[row[-1] for row in block] for block in blocks_of(lines)]
    return sentences if lines and lines[-1].split() else [*sentences, []]


@read_conll.right
def _(text: str) -> Sentences:
    return [[row[-1] for row in block] for block in blocks_of(text.split("\n"))]


@read_conll.right
def _(text: str) -> Sentences:
    sentences: Sentences = [[]]
    for line in text.splitlines():
        if line.strip() == "":
            sentences.append([])
        else:
            sentences[-1].append(line.split().pop())
    return [tags for tags in sentences if tags]


first_misaligned = Exercise(
    "first_misaligned",
    objective=4,
    section="What the files were really like",
    hints=[
        "Walk through the positions that both sides have, and compare the two lengths at each.",
        "If those all agree, one side may still have more sentences. Where is the first extra one?",
    ],
    cases=[
        ([["O"], ["O", "O"]], [["O"], ["O"]]),
        ([["O"], ["B-PER"]], [["O"], ["O"]]),
        ([["O", "O"], ["O"]], [["O"], ["O", "O"]]),
        ([["O"], ["O"], ["O"]], [["O"], ["O"]]),
        ([["O"]], [["O"], ["O"], ["O"]]),
        ([["O", "O"], ["O"]], [["O"]]),
    ],
)


@first_misaligned.wrong(
    "lengths-unchecked",
    "The loop stops with the shorter list, so a missing sentence goes unnoticed.",
)
def _(gold: Sentences, predicted: Sentences) -> int | None:
    return next((n for n, (g, p) in enumerate(zip(gold, predicted)) if len(g) != len(p)), None)


@first_misaligned.wrong(
    "tags-compared", "A wrong tag is the model's mistake, not the file's. Compare only the lengths."
)
def _(gold: Sentences, predicted: Sentences) -> int | None:
    return next((n for n, (g, p) in enumerate(zip_longest(gold, predicted)) if g != p), None)


@first_misaligned.wrong("counted-from-1", "Positions count from 0 here, as they do in a list.")
def _(gold: Sentences, predicted: Sentences) -> int | None:
    sizes = zip_longest(map(len, gold), map(len, predicted))
    return next((n for n, (g, p) in enumerate(sizes, 1) if g != p), None)


@first_misaligned.wrong(
    "past-the-end", "One side has fewer sentences. Look up only the positions that both have."
)
def _(gold: Sentences, predicted: Sentences) -> int | None:
    return next((n for n in range(len(gold)) if len(gold[n]) != len(predicted[n])), None)


@first_misaligned.wrong(
    "returns-too-early", "This stops at the first sentence. Return None only after the loop."
)
def _(gold: Sentences, predicted: Sentences) -> int | None:
    return 0 if len(gold[0]) != len(predicted[0]) else None


@first_misaligned.wrong(
    "counts-compared-first",
    "An earlier sentence is already out of line. Compare the numbers of sentences last.",
)
def _(gold: Sentences, predicted: Sentences) -> int | None:
    shared = min(len(gold), len(predicted))
    if len(gold) != len(predicted):
        return shared
    return next((n for n in range(shared) if len(gold[n]) != len(predicted[n])), None)


@first_misaligned.right
def _(gold: Sentences, predicted: Sentences) -> int | None:
    sizes = zip_longest(map(len, gold), map(len, predicted))
    return next((n for n, (g, p) in enumerate(sizes) if g != p), None)


@first_misaligned.right
def _(gold: Sentences, predicted: Sentences) -> int | None:
    for place in range(max(len(gold), len(predicted))):
        if place in (len(gold), len(predicted)) or len(gold[place]) != len(predicted[place]):
            return place
    return None


most_frequent_tags = Exercise(
    "most_frequent_tags",
    objective=1,
    section="How far does a lookup table get?",
    hints=[
        "Make two passes. The first collects every tag that each word had.",
        "The second picks each word's commonest tag. If the options are sorted, ties look after "
        "themselves.",
    ],
    cases=[
        ([("run", "NOUN"), ("run", "VERB"), ("run", "VERB"), ("a", "DET")],),
        ([("dog", "NOUN"), ("dog", "VERB"), ("dog", "NOUN"), ("dog", "ADJ")],),
    ],
    edge_cases=[
        ([("fast", "ADV"), ("fast", "ADJ"), ("fast", "VERB")],),
        ([("May", "PROPN"), ("may", "AUX")],),
        ([],),
        # So many ties that no order of a set can break them all rightly by luck.
        ([(f"w{n}", f"{tag}{n}") for n in range(12) for tag in "CBDA"],),
    ],
)


@most_frequent_tags.wrong(
    "last-tag-wins", "Each tag overwrites the one before. Count a word's tags before you choose."
)
def _(training: Training) -> dict[str, str]:
    return dict(training)


@most_frequent_tags.wrong(
    "ties-by-order", "A tie went to the tag that was seen first. Sort the tags before you choose."
)
def _(training: Training) -> dict[str, str]:
    return {word: max(tags, key=tags.count) for word, tags in tags_by_word(training).items()}


@most_frequent_tags.wrong(
    "last-in-alphabet",
    "Each word got the tag that comes last in the alphabet. Compare the tags' counts.",
)
def _(training: Training) -> dict[str, str]:
    return {word: max(tags) for word, tags in tags_by_word(training).items()}


@most_frequent_tags.wrong(
    "case-folded", "Keep each word as it is written: a capital is a clue to the tag."
)
def _(training: Training) -> dict[str, str]:
    seen = tags_by_word([(word.lower(), tag) for word, tag in training])
    return {word: max(sorted(tags), key=tags.count) for word, tags in seen.items()}


@most_frequent_tags.right
def _(training: Training) -> dict[str, str]:
    table: dict[str, str] = {}
    for (word, tag), _count in Counter(sorted(training)).most_common():
        table.setdefault(word, tag)
    return table


@most_frequent_tags.right
def _(training: Training) -> dict[str, str]:
    seen = tags_by_word(training)
    return {word: min((-tags.count(tag), tag) for tag in tags)[1] for word, tags in seen.items()}


top_confusions = Exercise(
    "top_confusions",
    objective=1,
    section="Read the confusions",
    hints=[
        "Count each (gold, predicted) pair in a dict, but only where the two labels differ.",
        "Sort the pairs by minus their count and then by the pair itself. [:k] keeps the first k.",
    ],
    cases=[
        (["N", "V", "V", "N"], ["V", "N", "N", "N"], 1),
        (["a", "a", "a", "b", "b", "c"], ["a", "a", "a", "c", "c", "a"], 2),
    ],
    edge_cases=[
        (["b", "a", "a"], ["a", "c", "b"], 3),
        (["a", "b"], ["c", "c"], 2),
        (["a", "b", "b"], ["c", "c", "c"], 5),
        (["a"], ["a"], 2),
        (list("dcbaefghijkl"), list("mmmmmmmmmmmm"), 12),  # as above
        ([], [], 2),
    ],
)


@top_confusions.wrong(
    "diagonal-included", "A pair of equal labels is a right answer. Count only the mistakes."
)
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    counts = Counter(zip(gold, predicted))
    return commonest_first([(g, p, count) for (g, p), count in counts.items()])[:k]


@top_confusions.wrong(
    "gold-predicted-swapped", "The gold label comes first, then the label that the model gave."
)
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    return commonest_first(count_mistakes(predicted, gold))[:k]


@top_confusions.wrong("rarest-first", "The rarest mistakes come first. Sort by minus the count.")
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    return sorted(count_mistakes(gold, predicted), key=lambda each: (each[2], each))[:k]


@top_confusions.wrong(
    "ties-by-order", "Ties are in the order that they were met. Sort by the labels as well."
)
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    return sorted(count_mistakes(gold, predicted), key=lambda each: -each[2])[:k]


@top_confusions.wrong(
    "nested-pair", "Each mistake is one flat tuple of three things: gold, predicted and count."
)
def _(gold: Labels, predicted: Labels, k: int) -> list[Any]:
    return [((g, p), count) for g, p, count in commonest_first(count_mistakes(gold, predicted))[:k]]


@top_confusions.wrong(
    "ties-reversed",
    "Ties are in reverse alphabetical order, as after reverse=True. Sort by minus the count "
    "instead.",
)
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    mistakes = count_mistakes(gold, predicted)
    return sorted(mistakes, key=lambda each: (each[2], each), reverse=True)[:k]


@top_confusions.right
def _(gold: Labels, predicted: Labels, k: int) -> Confusions:
    return commonest_first(count_mistakes(gold, predicted))[:k]


@top_confusions.right
def _(gold: Labels, predicted: Labels, k: int) -> list[Any]:
    mistakes = sorted(pair for pair in zip(gold, predicted) if len(set(pair)) == 2)
    return [[*pair, count] for pair, count in Counter(mistakes).most_common(k)]


resampled_lead = Exercise(
    "resampled_lead",
    objective=3,
    section="Does first really beat second?",
    hints=[
        "Loop over picks, not over the sentences. Each pick says which tuple to take.",
        "Add up one system's TP, FP and FN over the picks, and compute a single F1 from the sums.",
        "Do the same for the other system, with the same picks, and subtract.",
    ],
    cases=[
        ([(1, 0, 0), (0, 0, 1)], [(1, 2, 0), (1, 0, 0)], [0, 0]),
        ([(1, 0, 2), (0, 1, 1), (1, 0, 0)], [(3, 1, 0), (1, 0, 0), (0, 0, 1)], [1, 0, 1]),
    ],
    edge_cases=[
        ([(0, 0, 0), (1, 0, 0)], [(0, 1, 0), (1, 0, 0)], [0, 0]),
        ([(0, 0, 0), (1, 0, 0)], [(0, 1, 0), (1, 0, 0)], [0, 1, 0]),
        ([(1, 0, 0)], [(0, 0, 1)], []),
        ([(1, 1, 0)], [(0, 1, 1)], [0]),
    ],
)


@resampled_lead.wrong(
    "mean-over-sentences",
    "{got} comes from averaging each sentence's F1. Pool the counts first, then compute one F1.",
)
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    leads = [pooled_f1(first, [place]) - pooled_f1(second, [place]) for place in picks]
    return sum(leads) / len(leads) if leads else 0.0


@resampled_lead.wrong(
    "repeats-dropped", "A sentence that is picked twice counts twice. Loop over picks itself."
)
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    return pooled_f1(first, set(picks)) - pooled_f1(second, set(picks))


@resampled_lead.wrong(
    "unpaired", "Only the first system was resampled. Score both on the same picked sentences."
)
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    return pooled_f1(first, picks) - pooled_f1(second, range(len(second)))


@resampled_lead.wrong(
    "lead-reversed", "The sign is wrong. The lead is the first system's F1 minus the second's."
)
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    return pooled_f1(second, picks) - pooled_f1(first, picks)


@resampled_lead.right
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    return pooled_f1(first, picks) - pooled_f1(second, picks)


@resampled_lead.right
def _(first: Rows, second: Rows, picks: list[int]) -> float:
    scores = []
    for system in (first, second):
        tp, fp, fn = np.array(system)[picks].sum(axis=0)
        scores.append(tp / (tp + (fp + fn) / 2) if tp + fp + fn else 0)
    return scores[0] - scores[1]


judge_leaderboard = Exercise(
    "judge_leaderboard",
    objective=3,
    section="How far down is the lead clear?",
    hints=[
        "Only one column of intervals compares two systems on the same sentences. Look for 0.",
        "F1 is twice the correct entities, over the predicted plus the gold ones.",
    ],
)


@judge_leaderboard.wrong(
    "overlap-as-tie",
    "Two systems' own intervals can overlap even when the lead is clear. Use the paired interval.",
)
def _() -> dict[str, Any]:
    return {"clearly_beaten": 1, "strict_winner": "Birch", "strict_f1": 0.5}


@judge_leaderboard.wrong(
    "any-lead-counts", "A higher score is not enough. A lead is clear if its interval leaves out 0."
)
def _() -> dict[str, Any]:
    return {"clearly_beaten": 3, "strict_winner": "Birch", "strict_f1": 0.5}


@judge_leaderboard.wrong(
    "precision-for-f1",
    "Correct over predicted is precision. F1 also needs the number of gold entities.",
    section="Reproduce the table",
)
def _() -> dict[str, Any]:
    return {"clearly_beaten": 2, "strict_winner": "Ash", "strict_f1": 220 / 400}


@judge_leaderboard.wrong(
    "lenient-winner-kept",
    "Ash won under lenient scoring. Work out every system's strict F1 before you choose.",
    section="Strict or lenient?",
)
def _() -> dict[str, Any]:
    return {"clearly_beaten": 2, "strict_winner": "Ash", "strict_f1": 440 / 900}


@judge_leaderboard.right
def _() -> dict[str, Any]:
    return {"strict_winner": "birch", "strict_f1": 0.5, "clearly_beaten": 2}


@judge_leaderboard.right
def _() -> dict[str, Any]:
    counts = {"Ash": (220, 400), "Birch": (232, 430), "Cedar": (200, 385), "Elm": (160, 340)}
    f1, name = max((2 * tp / (said + 500), name) for name, (tp, said) in counts.items())
    beaten = sum(low > 0 for low in [-0.02, 0.01, 0.07])
    return {"clearly_beaten": beaten, "strict_winner": name, "strict_f1": f1}
