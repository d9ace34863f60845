"""The course's bundled texts, their gold answers and real systems' outputs on them.

The texts are fiction, written and labelled by a language model. README.md, beside this file, is
the data card. Every call returns fresh lists, so changing them harms nothing.
"""

from typing import NamedTuple

from nlpeval.data.files import read_predictions, read_table, read_tagged


class News(NamedTuple):
    """Parallel lists with one entry per item; the two dicts are keyed by system name."""

    texts: list[str]
    gold: list[str]
    predictions: dict[str, list[str]]
    scores: dict[str, list[dict[str, float]]]
    split: list[str]


class Tagged(NamedTuple):
    """One list per sentence: its tokens, their gold tags and their predicted tags."""

    sentences: list[list[str]]
    gold: list[list[str]]
    predicted: list[list[str]]


def news() -> News:
    """320 one-sentence news items on politics, sports, tech, movies, finance and health.

    The systems are scikit-learn's, and each item was predicted by a model that never saw it:
    "majority" (DummyClassifier), "naive_bayes" (MultinomialNB on word counts) and "logistic"
    (LogisticRegression on tf-idf). A score is a {topic: probability}; a split is "dev" or "test".
    """
    rows, systems = read_table("news"), read_predictions("news")
    return News(
        texts=[row["text"] for row in rows],
        gold=[row["gold"] for row in rows],
        predictions={name: [item["label"] for item in items] for name, items in systems.items()},
        scores={name: [item["scores"] for item in items] for name, items in systems.items()},
        split=[row["split"] for row in rows],
    )


def tagged_text() -> Tagged:
    """A story of 30 sentences with Universal Dependencies part-of-speech tags (UPOS).

    The predictions come from NLTK's UnigramTagger, backing off to two-letter endings and then to
    NOUN. Each sentence was tagged by a tagger trained on the other 29.
    """
    return Tagged(*read_tagged("tagged_text"), read_predictions("tagged_text")["backoff"])
