"""Remake the three systems' scores on the review site's test set and on its behavioural tests.

Needs `pip install ".[models]"`. A score is the system's probability that a review is negative.
"""

from collections.abc import Callable

import sklearn
import torch
import transformers
from predict_pretrained import FLAN, REVISIONS, SENTIMENT, load
from prediction_file import DECIMALS, Run, save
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


def main() -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    reviews, probes = {}, {}
    for make, model, revision in [
        (logistic, "TfidfVectorizer + LogisticRegression", f"scikit-learn {sklearn.__version__}"),
        (distilbert, SENTIMENT, REVISIONS[SENTIMENT]),
        (flan, FLAN, REVISIONS[FLAN]),
    ]:
        score = make()
        scores = [round(score(row["text"]), DECIMALS) for row in read_table("site_reviews")]
        pairs = [
            [round(score(row[side]), DECIMALS) for side in ("before", "after")]
            for row in read_table("site_probes")
        ]
        reviews[make.__name__] = Run(model, revision, scores)
        probes[make.__name__] = Run(model, revision, pairs)
    save("site_reviews", reviews)
    save("site_probes", probes)


if __name__ == "__main__":
    main()
