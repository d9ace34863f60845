"""The course's bundled texts, their gold answers and real systems' outputs on them.

The texts are fiction, written and labelled by a language model; only `vader_ratings` is people's
work. README.md, beside this file, is the data card.
Every call returns fresh lists, so changing them harms nothing.
"""

import json
from importlib import resources
from typing import Any, NamedTuple

from nlpeval.data.files import read_lines, read_predictions, read_questions, read_table, read_tagged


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


class Reviews(NamedTuple):
    """Parallel lists with one entry per review."""

    texts: list[str]
    gold: list[str]
    scores: list[float]
    vader: list[float]
    split: list[str]


class NextWords(NamedTuple):
    """One sentence; `probabilities` and `top` have one entry per word."""

    words: list[str]
    probabilities: list[float]
    top: list[list[tuple[str, float]]]
    kind: str


class Question(NamedTuple):
    """`gold` lists every accepted answer."""

    context: str
    question: str
    gold: list[str]
    predicted: str


class Translation(NamedTuple):
    """`outputs` is keyed by system name; `gloss` is the first reference, word for word."""

    source: str
    references: list[str]
    outputs: dict[str, str]
    gloss: str


class Summary(NamedTuple):
    """An article, a good summary of it and the system's."""

    article: str
    reference: str
    predicted: str


class Transcript(NamedTuple):
    """What was said and what the system heard."""

    reference: str
    hypothesis: str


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


def reviews() -> Reviews:
    """80 one-sentence reviews, "positive" or "negative", many of them negated, mixed or sarcastic.

    `scores` is P(positive) from distilbert/distilbert-base-uncased-finetuned-sst-2-english.
    `vader` is VADER's compound score, from -1 to 1. A split is "dev" or "test".
    """
    rows, systems = read_table("reviews"), read_predictions("reviews")
    return Reviews(
        texts=[row["text"] for row in rows],
        gold=[row["gold"] for row in rows],
        scores=systems["distilbert"],
        vader=systems["vader"],
        split=[row["split"] for row in rows],
    )


def entities() -> Tagged:
    """40 sentences with BIO tags for PER, ORG, LOC and MISC, predicted by dslim/bert-base-NER.

    A word has the tag of its first subword piece. Predicted sequences are not repaired.
    """
    return Tagged(*read_tagged("entities"), read_predictions("entities")["bert"])


def next_words() -> list[NextWords]:
    """8 sentences, of kind "ordinary", "surprising" or "scrambled", read by distilbert/distilgpt2.

    `probabilities[i]` is p(words[i] | words[:i]), the product over the word's subword pieces.
    `top[i]` holds the five likeliest (token, probability) after words[:i]. A token may be part of a
    word or a line break, and keeps the leading space that marks a new word.
    """
    outputs = read_predictions("next_words")["distilgpt2"]
    return [
        NextWords(
            words=row["text"].split(),
            probabilities=output["probabilities"],
            top=[[(token, chance) for token, chance in five] for five in output["top"]],
            kind=row["kind"],
        )
        for row, output in zip(read_table("next_words"), outputs, strict=True)
    ]


def questions() -> list[Question]:
    """20 questions on 5 passages, answered by distilbert/distilbert-base-cased-distilled-squad."""
    answers = read_predictions("questions")["distilbert"]
    return [Question(*item, answer) for item, answer in zip(read_questions(), answers, strict=True)]


def translations() -> list[Translation]:
    """16 English sentences, each with two German references and two systems' translations.

    The systems are "t5-small" (google-t5/t5-small) and "flan-t5-small" (google/flan-t5-small).
    """
    systems = read_predictions("translations")
    return [
        Translation(
            source=row["source"],
            references=[row["first_reference"], row["second_reference"]],
            outputs={name: outputs[index] for name, outputs in systems.items()},
            gloss=row["gloss"],
        )
        for index, row in enumerate(read_table("translations"))
    ]


def summaries() -> list[Summary]:
    """6 short articles, each with a reference summary and one by google-t5/t5-small."""
    outputs = read_predictions("summaries")["t5-small"]
    return [
        Summary(row["article"], row["reference"], output)
        for row, output in zip(read_table("summaries"), outputs, strict=True)
    ]


def transcripts() -> list[Transcript]:
    """12 utterances, spoken by the synthesiser espeak-ng and transcribed by openai/whisper-tiny.

    References are in lower case with no punctuation. Hypotheses keep Whisper's capitals and
    punctuation, so normalise them before counting word errors.
    """
    heard = read_predictions("transcripts")["whisper-tiny"]
    return [Transcript(*pair) for pair in zip(read_lines("transcripts"), heard, strict=True)]


def _site_label(score: float) -> str:
    return "negative" if score >= 0.5 else "positive"


def site_reviews() -> list[dict[str, Any]]:
    """600 reviews with three systems' outputs, a dict for each: ready for `pandas.DataFrame`.

    The keys are id, topic, style, wording, gold and text; each system's label, under "logistic",
    "distilbert" and "flan"; and its probability of "negative", under "logistic_score" and so on.
    """
    systems = read_predictions("site_reviews")
    return [
        row
        | {name: _site_label(scores[place]) for name, scores in systems.items()}
        | {f"{name}_score": scores[place] for name, scores in systems.items()}
        for place, row in enumerate(read_table("site_reviews"))
    ]


def site_training() -> list[dict[str, str]]:
    """The 347 reviews that "logistic" was trained on: id, topic, style, wording, gold and text."""
    return read_table("site_training")


def site_probes() -> list[dict[str, str]]:
    """340 pairs of texts for behavioural tests, once for each system of `site_reviews`.

    The keys are system; test; must, which is "stay" or "change"; the texts before and after; and
    the system's label_before and label_after.
    """
    pairs = read_table("site_probes")
    return [
        {"system": name, **pair, "label_before": _site_label(a), "label_after": _site_label(b)}
        for name, scores in read_predictions("site_probes").items()
        for pair, (a, b) in zip(pairs, scores, strict=True)
    ]


def training_runs() -> list[dict[str, Any]]:
    """Three small neural networks on `news`, each trained with 20 seeds for each of 5 folds.

    The keys are system, which is "narrow", "medium" or "wide"; seed; fold; right, which counts the
    fold's 64 items that got their gold topic; and accuracy. The folds are the same in every run.
    """
    return [
        {"system": name, "seed": seed, "fold": fold, "right": round(64 * score), "accuracy": score}
        for name, seeds in read_predictions("training_runs").items()
        for seed, scores in enumerate(seeds)
        for fold, score in enumerate(scores)
    ]


def vader_ratings() -> list[tuple[str, list[int]]]:
    """Each entry of VADER's lexicon with ten people's ratings, from -4 to 4.

    They are read from the installed vaderSentiment package (Hutto and Gilbert, 2014).
    """
    lexicon = resources.files("vaderSentiment") / "vader_lexicon.txt"
    rows = [line.split("\t") for line in lexicon.read_text(encoding="utf-8").splitlines()]
    return [(word, json.loads(ratings)) for word, _mean, _spread, ratings in rows]
