"""Remake the three systems' scores on the review site's test set and on its behavioural tests.

Needs `pip install ".[models]"`. A score is the system's probability that a review is negative.
"""

from collections.abc import Callable
from typing import Any

import sklearn
import torch
import transformers
from predict_pretrained import FLAN, SENTIMENT, load, run_of
from prediction_file import DECIMALS, Run, remake
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from nlpeval.data.files import read_table

PROMPT = "Review: {}\nIs this review positive or negative?"
Scorer = Callable[[str], float]


def logistic() -> Scorer:
    rows = read_table("site_training")
    # The tight tolerance keeps the scores the same from one machine to the next.
    classifier = LogisticRegression(C=100, solver="newton-cg", tol=1e-10)
    model = make_pipeline(TfidfVectorizer(), classifier)
    model.fit([row["text"] for row in rows], [row["gold"] == "negative" for row in rows])
    return lambda text: model.predict_proba([text])[0, 1]


def distilbert() -> Scorer:
    tokeniser, model = load(SENTIMENT, transformers.AutoModelForSequenceClassification)

    def score(text: str) -> float:
        logits = model(**tokeniser(text, return_tensors="pt")).logits[0]
        return logits.softmax(-1)[model.config.label2id["NEGATIVE"]].item()

    return score


def flan() -> Scorer:
    """The model's first word may be only "negative" or "positive"."""
    tokeniser, model = load(FLAN, transformers.AutoModelForSeq2SeqLM)
    answers = [tokeniser(word).input_ids[0] for word in ("negative", "positive")]
    start = torch.tensor([[model.config.decoder_start_token_id]])

    def score(text: str) -> float:
        prompt = tokeniser(PROMPT.format(text), return_tensors="pt")
        return model(**prompt, decoder_input_ids=start).logits[0, 0, answers].softmax(-1)[0].item()

    return score


def runs(outputs_of: Callable[[Scorer], list[Any]]) -> dict[str, Run]:
    classical = "TfidfVectorizer + LogisticRegression", f"scikit-learn {sklearn.__version__}"
    return {
        "logistic": Run(*classical, outputs_of(logistic())),
        "distilbert": run_of(SENTIMENT, outputs_of(distilbert())),
        "flan": run_of(FLAN, outputs_of(flan())),
    }


def site_reviews() -> dict[str, Run]:
    texts = [row["text"] for row in read_table("site_reviews")]
    return runs(lambda score: [round(score(text), DECIMALS) for text in texts])


def site_probes() -> dict[str, Run]:
    pairs = [(row["before"], row["after"]) for row in read_table("site_probes")]
    return runs(lambda score: [[round(score(text), DECIMALS) for text in pair] for pair in pairs])


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    remake([site_reviews, site_probes], __doc__)
