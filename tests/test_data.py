"""The bundled data has the promised shape, is varied, and matches its scripts and its card."""

import copy
import importlib
import math
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import accuracy_score, f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from nlpeval import data
from nlpeval.data import files

SCRIPTS = Path(__file__).parents[1] / "scripts"
CARD = (files.TEXTS.parent / "README.md").read_text(encoding="utf-8")
TOPICS = {"politics": 100, "sports": 75, "tech": 55, "movies": 42, "finance": 30, "health": 18}
UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
SIZES = {
    "news": 320,
    "tagged_text": 30,
    "reviews": 80,
    "site_reviews": 600,
    "entities": 40,
    "next_words": 8,
    "questions": 20,
    "translations": 16,
    "summaries": 6,
    "transcripts": 12,
}


def words(text):
    return re.findall(r"[\w']+", text.lower())


def flat(sentences):
    return [item for sentence in sentences for item in sentence]


def spans(tags):
    return set(get_entities(tags))


@pytest.fixture
def classical(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return importlib.import_module("predict_classical")


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_texts_predictions_and_card_agree_on_size(name, size):
    loaded = getattr(data, name)()
    columns = [loaded] if isinstance(loaded, list) else [c for c in loaded if isinstance(c, list)]
    assert {len(column) for column in columns} == {size}
    assert {len(outputs) for outputs in files.read_predictions(name).values()} == {size}
    assert f"| `{name}()` | {size} " in CARD


@pytest.mark.parametrize("name", SIZES)
def test_changing_loaded_data_does_not_change_the_next_load(name):
    load = getattr(data, name)
    first = load()
    untouched = copy.deepcopy(first)
    (first if isinstance(first, list) else first.gold).clear()
    assert load() == untouched != first


def test_loading_needs_only_the_standard_library():
    code = (
        f"import sys; sys.path.insert(0, {str(files.TEXTS.parents[2])!r});"
        f"from nlpeval import data; print(len([getattr(data, name)() for name in {list(SIZES)}]))"
    )
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], text=True)
    assert int(loaded) == len(SIZES)


def test_news_is_short_unbalanced_and_shuffled():
    news = data.news()
    assert Counter(news.gold) == TOPICS
    assert set(news.gold[:60]) == set(TOPICS)
    assert all(12 <= len(text.split()) <= 25 for text in news.texts)


@pytest.mark.parametrize("load", [data.news, data.reviews])
def test_texts_are_neither_repeated_nor_filled_templates(load):
    texts = [words(text) for text in load().texts]
    assert max(len(a & b) / len(a | b) for a, b in combinations(map(set, texts), 2)) < 0.5
    phrases = Counter(tuple(text[i : i + 4]) for text in texts for i in range(len(text) - 3))
    assert max(phrases.values()) <= 5


@pytest.mark.parametrize("load", [data.news, data.reviews])
def test_the_split_halves_every_class(load):
    loaded = load()
    counts = Counter(zip(loaded.gold, loaded.split, strict=True))
    assert set(loaded.split) == {"dev", "test"}
    assert all(abs(counts[label, "dev"] - counts[label, "test"]) <= 1 for label in loaded.gold)


def test_a_news_prediction_is_the_likeliest_topic():
    news = data.news()
    assert list(news.predictions) == ["majority", "naive_bayes", "logistic"]
    for system, labels in news.predictions.items():
        for label, scores in zip(labels, news.scores[system], strict=True):
            assert set(scores) == set(TOPICS)
            assert sum(scores.values()) == pytest.approx(1, abs=1e-5)
            assert scores[label] == max(scores.values())


def test_accuracy_and_macro_f1_pick_different_winners_as_the_card_says():
    news = data.news()
    accuracy, macro = {}, {}
    for system, labels in news.predictions.items():
        accuracy[system] = accuracy_score(news.gold, labels)
        macro[system] = f1_score(news.gold, labels, average="macro")
        assert re.search(rf"`{system}` .* {accuracy[system]:.3f} \| {macro[system]:.3f} ", CARD)
    assert max(accuracy, key=accuracy.get) == "logistic"
    assert max(macro, key=macro.get) == "naive_bayes"


def test_news_predictions_equal_a_fresh_run(classical):
    news, runs = data.news(), classical.news()
    assert list(runs) == list(news.predictions)
    for system, run in runs.items():
        assert [output["label"] for output in run.outputs] == news.predictions[system]
        for output, scores in zip(run.outputs, news.scores[system], strict=True):
            assert output["scores"] == pytest.approx(scores, abs=1e-5)


def test_predicted_tags_equal_a_fresh_run(classical):
    assert classical.tagged_text()["backoff"].outputs == data.tagged_text().predicted


@pytest.mark.parametrize("load", [data.tagged_text, data.entities])
def test_every_token_has_a_gold_and_a_predicted_tag(load):
    tagged = load()
    assert len(set(map(tuple, tagged.sentences))) == len(tagged.sentences)
    for tokens, gold, predicted in zip(*tagged, strict=True):
        assert len(tokens) == len(gold) == len(predicted) > 0


def test_the_story_uses_universal_tags():
    gold = flat(data.tagged_text().gold)
    assert set(gold) == set(UPOS.split()) - {"SYM", "X"}
    assert f"{len(gold)} tokens" in CARD


def test_gold_entities_are_valid_bio():
    gold = data.entities().gold
    for tags in gold:
        for before, tag in pairwise(["O", *tags]):
            assert re.fullmatch("O|[BI]-(PER|ORG|LOC|MISC)", tag)
            assert not tag.startswith("I-") or before[2:] == tag[2:]
    assert f"{sum(len(spans(tags)) for tags in gold)} entities" in CARD


def test_predicted_entities_show_every_kind_of_error():
    def overlapping(span, others):
        return [other for other in others if other[1] <= span[2] and span[1] <= other[2]]

    tagged, kinds = data.entities(), set()
    for gold, predicted in zip(map(spans, tagged.gold), map(spans, tagged.predicted), strict=True):
        kinds |= {"missed" for span in gold if not overlapping(span, predicted)}
        for span in predicted - gold:
            near = overlapping(span, gold)
            kinds |= {"type" if other[1:] == span[1:] else "boundary" for other in near}
            if not near:
                kinds.add("spurious")
    assert kinds == {"missed", "spurious", "type", "boundary"}


def test_review_scores_are_in_range_and_often_but_not_always_right():
    reviews, vader = data.reviews(), SentimentIntensityAnalyzer()
    assert Counter(reviews.gold) == {"positive": 40, "negative": 40}
    assert all(0 <= score <= 1 for score in reviews.scores)
    labels = ["positive" if score >= 0.5 else "negative" for score in reviews.scores]
    assert 0.7 < accuracy_score(reviews.gold, labels) < 0.9
    assert reviews.vader == [vader.polarity_scores(text)["compound"] for text in reviews.texts]


def test_word_probabilities_agree_with_the_top_five():
    compared = 0
    for sentence in data.next_words():
        for word, probability, top in zip(*sentence[:3], strict=True):
            chances = [chance for _, chance in top]
            assert len(top) == 5 and chances == sorted(chances, reverse=True) and sum(chances) <= 1
            assert 0 < probability <= chances[0]
            if f" {word}" in dict(top) and word != sentence.words[0]:
                assert dict(top)[f" {word}"] == probability
                compared += 1
    assert compared > 10


def test_scrambling_a_sentence_makes_it_less_likely():
    ordinary, _, scrambled, *_ = data.next_words()
    assert (ordinary.kind, scrambled.kind) == ("ordinary", "scrambled")
    assert sorted(map(str.lower, ordinary.words)) == sorted(map(str.lower, scrambled.words))
    assert math.prod(scrambled.probabilities) < math.prod(ordinary.probabilities)


def test_answers_are_stretches_of_their_passage():
    for item in data.questions():
        assert item.gold
        assert all(answer and answer in item.context for answer in [*item.gold, item.predicted])


def test_translations_have_two_references_and_two_systems():
    for item in data.translations():
        assert len(set(item.references)) == 2
        assert list(item.outputs) == ["t5-small", "flan-t5-small"]
        assert len(item.gloss.split()) == len(item.references[0].split())


def test_summaries_are_shorter_than_their_articles():
    for article, reference, predicted in data.summaries():
        assert 0 < len(reference) < len(article) / 2
        assert 0 < len(predicted) < len(article) / 2


def test_transcripts_differ_in_length_and_only_some_are_right():
    pairs = [(words(said), words(heard)) for said, heard in data.transcripts()]
    assert len({len(said) for said, _ in pairs}) >= 6
    assert {said == heard for said, heard in pairs} == {True, False}
