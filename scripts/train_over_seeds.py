"""Remake lesson 13's training runs: small neural networks on the news, over seeds and folds."""

import warnings

import sklearn
from prediction_file import Run, save
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from nlpeval.data.files import read_table

HIDDEN_UNITS = {"narrow": 8, "medium": 12, "wide": 32}
SEEDS = 20
FOLDS = 5


def training_runs(units: int) -> Run:
    """For each seed, the accuracy on each fold. The folds are the same in every run."""
    rows = read_table("news")
    texts, gold = [row["text"] for row in rows], [row["gold"] for row in rows]
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    words = TfidfVectorizer(stop_words="english")
    network = MLPClassifier([units], batch_size=32, learning_rate_init=0.01, max_iter=15)
    model, outputs = f"{words!r} + {' '.join(repr(network).split())}", []
    for seed in range(SEEDS):
        network.set_params(random_state=seed)
        scores = cross_val_score(make_pipeline(words, network), texts, gold, cv=folds)
        outputs.append(scores.tolist())
    return Run(model, f"scikit-learn {sklearn.__version__}", outputs)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # every run gets the same 15 passes
    save("training_runs", {name: training_runs(units) for name, units in HIDDEN_UNITS.items()})
