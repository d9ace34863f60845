"""Small language models' real outputs, as rows: `pandas.DataFrame(replies())` is a table.

An `item` is a position in `nlpeval.data.news()`, unless its loader says otherwise. README.md,
beside this file, is the data card.
"""

from statistics import fmean
from typing import NamedTuple

from nlpeval.data import vader_ratings
from nlpeval.data.files import read_lines, read_predictions, read_table


class Reply(NamedTuple):
    model: str
    item: int
    gold: str
    reply: str


class Choice(NamedTuple):
    model: str
    wording: str
    order: str
    item: int
    gold: str
    predicted: str
    confidence: float


class Samples(NamedTuple):
    temperature: float
    words: list[str]
    sentences: list[str]


class Search(NamedTuple):
    system: str
    query: str
    relevant: set[int]
    ranking: list[int]


class Verdict(NamedTuple):
    """`people` is whichever of the two words has the higher mean rating; `gap` is by how much."""

    model: str
    pair: int
    first: str
    second: str
    judge: str
    people: str
    gap: float


class Grading(NamedTuple):
    """`right` is model-labelled: the reply names the item's gold topic, and no other."""

    shown: str
    item: int
    reply: str
    right: bool
    passed: bool


class Leak(NamedTuple):
    item: int
    gold: str
    leaked: bool
    before: str
    after: str


def replies() -> list[Reply]:
    """What two models wrote when asked for the topic of the first 100 news items."""
    news = read_table("news")
    return [
        Reply(model, item, news[item]["gold"], reply)
        for model, outputs in read_predictions("replies").items()
        for item, reply in enumerate(outputs)
    ]


def choices() -> list[Choice]:
    """Two models' topics for all 320 news items, under three wordings and two orders of options.

    The prediction is the likeliest first word among the six topics. The confidence is its share
    of the probability that those six words have together.
    """
    news, rows = read_table("news"), []
    for run, outputs in read_predictions("choices").items():
        model, wording, order = run.split()
        for item, (predicted, confidence) in enumerate(outputs):
            gold = news[item]["gold"]
            rows.append(Choice(model, wording, order, item, gold, predicted, confidence))
    return rows


def samples() -> list[Samples]:
    """For 20 tasks at two temperatures, flan-t5-base's ten tries at using three given words."""
    return [
        Samples(float(temperature), line.split(), sentences)
        for temperature, outputs in read_predictions("samples").items()
        for line, sentences in zip(read_lines("samples"), outputs, strict=True)
    ]


def searches() -> list[Search]:
    """12 queries on the news, with up to ten results from an embedding model and from keywords."""
    return [
        Search(system, row["query"], {int(item) for item in row["relevant"].split()}, ranking)
        for system, outputs in read_predictions("searches").items()
        for row, ranking in zip(read_table("searches"), outputs, strict=True)
    ]


def verdicts() -> list[Verdict]:
    """Which of two words is more positive, by two models and by VADER's human raters.

    Each model sees each of 200 pairs twice, once in each order.
    """
    ratings, rows = dict(vader_ratings()), []
    for model, outputs in read_predictions("verdicts").items():
        for pair, output in enumerate(outputs):
            words = output["pair"]
            means = {word: fmean(ratings[word]) for word in words}
            low, high = sorted(words, key=means.__getitem__)
            gap = round(means[high] - means[low], 1)
            for (first, second), judge in zip([words, words[::-1]], output["picks"], strict=True):
                rows.append(Verdict(model, pair, first, second, judge, high, gap))
    return rows


def gradings() -> list[Grading]:
    """Whether flan-t5-base passes each of SmolLM2's replies, shown "alone" or "with_gold"."""
    written = read_predictions("replies")["SmolLM2"]
    wrong = set(map(int, read_lines("wrong_replies")))
    return [
        Grading(shown, item, written[item], item not in wrong, mark == "yes")
        for shown, marks in read_predictions("gradings").items()
        for item, mark in enumerate(marks)
    ]


def leak() -> list[Leak]:
    """flan-t5-small's topics before and after it was trained on half of the news, on purpose."""
    before = read_predictions("choices")["flan-t5-small question forwards"]
    after = read_predictions("leak")["flan-t5-small"]
    return [
        Leak(item, row["gold"], row["split"] == "dev", before[item][0], after[item])
        for item, row in enumerate(read_table("news"))
    ]


def review_leak() -> list[Leak]:
    """The same trial on a harder task. An `item` is a position in `site_reviews()`."""
    labels, rows = read_predictions("review_leak"), read_table("site_reviews")
    return [
        Leak(
            item, row["gold"], item < len(rows) // 2, labels["before"][item], labels["after"][item]
        )
        for item, row in enumerate(rows)
    ]
