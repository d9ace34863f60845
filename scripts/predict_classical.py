"""Remake the news and part-of-speech predictions by cross-validation."""

import nltk
import sklearn
from prediction_file import DECIMALS, Run, save
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from nlpeval.data.files import read_table, read_tagged


def news() -> dict[str, Run]:
    rows = read_table("news")
    texts, gold = [row["text"] for row in rows], [row["gold"] for row in rows]
    topics = sorted(set(gold))
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    systems = {
        "majority": (CountVectorizer(), DummyClassifier(strategy="most_frequent")),
        "naive_bayes": (CountVectorizer(stop_words="english"), MultinomialNB(alpha=0.1)),
        # The tight tolerance keeps the scores the same from one machine to the next.
        "logistic": (
            TfidfVectorizer(stop_words="english"),
            LogisticRegression(C=100, solver="newton-cg", tol=1e-10),
        ),
    }
    runs = {}
    for name, steps in systems.items():
        table = cross_val_predict(
            make_pipeline(*steps), texts, gold, cv=folds, method="predict_proba"
        )
        outputs = [
            {
                "label": topics[row.argmax()],
                "scores": dict(zip(topics, row.round(DECIMALS).tolist(), strict=True)),
            }
            for row in table
        ]
        model = " + ".join(map(repr, steps))
        runs[name] = Run(model, f"scikit-learn {sklearn.__version__}", outputs)
    return runs


def tagged_text() -> dict[str, Run]:
    sentences, gold = read_tagged("tagged_text")
    tagged = [
        [(word.lower(), tag) for word, tag in zip(words, tags, strict=True)]
        for words, tags in zip(sentences, gold, strict=True)
    ]
    outputs = []
    for held_out, sentence in enumerate(tagged):
        training = tagged[:held_out] + tagged[held_out + 1 :]
        endings = nltk.AffixTagger(training, affix_length=-2, backoff=nltk.DefaultTagger("NOUN"))
        tagger = nltk.UnigramTagger(training, backoff=endings)
        outputs.append([tag for _, tag in tagger.tag([word for word, _ in sentence])])
    model = "UnigramTagger, then AffixTagger(affix_length=-2), then DefaultTagger('NOUN')"
    return {"backoff": Run(model, f"nltk {nltk.__version__}", outputs)}


if __name__ == "__main__":
    save("news", news())
    save("tagged_text", tagged_text())
