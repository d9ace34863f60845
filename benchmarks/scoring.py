"""Time `nlpeval.score` and `nlpeval.compare` against pandas and scikit-learn.

    python benchmarks/scoring.py [--only score|compare] [--labels N] [--items N] [--resamples N]

Each pair reads the same CSV file in this process, in turn, with its imports already done.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, classification_report, f1_score

from nlpeval.scoring import compare, score

CLASSES = {
    "words": ["politics", "sport", "business", "science", "culture", "weather"],
    "integers": ["0", "1", "2", "3", "4", "5"],
}
SYSTEMS = {"a": 0.80, "b": 0.795, "c": 0.79, "d": 0.75, "e": 0.70}  # how often each copies the gold
METRICS: dict[str, Callable[..., float]] = {
    "accuracy": accuracy_score,
    "macro-f1": partial(f1_score, average="macro"),
}
TIMES_FASTER_TO_COMPARE = 10


def write_table(path: Path, classes: list[str], size: int) -> None:
    rng = random.Random(0)
    gold = rng.choices(classes, weights=range(len(classes), 0, -1), k=size)
    rows = (f"{g},{g if rng.random() < 0.8 else rng.choice(classes)}\n" for g in gold)
    path.write_text("gold,predicted\n" + "".join(rows))


def ours(path: Path) -> float:
    return score(path).macro.f1


def peer(path: Path) -> float:
    table = pd.read_csv(path)
    report = classification_report(table["gold"], table["predicted"], output_dict=True)
    return report["macro avg"]["f1-score"]


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[float, float, Any]:
    """Wall seconds, CPU seconds and the result."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = job(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def least_ratio(name: str, runs: list[tuple[Any, Any]]) -> float:
    """Print the best times by both clocks, and return the less flattering ratio."""
    ratios = []
    for index, clock in enumerate(["wall", "CPU"]):
        a, b = (min(run[side][index] for run in runs) for side in (0, 1))
        print(f"{name:9} {clock:5} nlpeval {a:5.2f} s   peer {b:6.2f} s   {b / a:4.1f} times")
        ratios.append(b / a)
    return min(ratios)


def time_scoring(path: Path, labels: int, repeats: int) -> bool:
    print(f"score: {labels:,} labels, best of {repeats}")
    always_faster = True
    for name, classes in CLASSES.items():
        write_table(path, classes, 100)
        ours(path), peer(path)  # lazy imports
        write_table(path, classes, labels)
        runs = [(timed(ours, path), timed(peer, path)) for _ in range(repeats)]
        if any(abs(a[2] - b[2]) > 1e-9 for a, b in runs):
            sys.exit("The two scorers disagree.")
        always_faster &= least_ratio(name, runs) > 1
    return always_faster


def write_systems(path: Path, items: int) -> None:
    """The labels are integers, which scikit-learn scores far faster than words."""
    rng = np.random.default_rng(0)
    gold = rng.choice(6, items, p=np.arange(6, 0, -1) / 21)
    columns = {
        name: np.where(rng.random(items) < share, gold, rng.integers(6, size=items))
        for name, share in SYSTEMS.items()
    }
    pd.DataFrame({"gold": gold, **columns}).to_csv(path, index=False)


def our_intervals(path: Path, metric: str, resamples: int) -> dict[str, Any]:
    comparison = compare(path, pred_column=list(SYSTEMS), metric=metric, resamples=resamples)
    return {lead.over: lead.interval for lead in comparison.leads}


def peer_intervals(path: Path, metric: str, resamples: int) -> dict[str, Any]:
    table, measure, rng = pd.read_csv(path), METRICS[metric], np.random.default_rng(0)
    gold, systems = table["gold"].to_numpy(), {name: table[name].to_numpy() for name in SYSTEMS}
    best, *rivals = sorted(systems, key=lambda name: -measure(gold, systems[name]))
    rows = []
    for _ in range(resamples):
        picks = rng.integers(len(gold), size=len(gold))
        drawn = gold[picks]
        rows.append({name: measure(drawn, labels[picks]) for name, labels in systems.items()})
    scores = pd.DataFrame(rows)
    return {name: np.percentile(scores[best] - scores[name], [2.5, 97.5]) for name in rivals}


def time_comparing(path: Path, items: int, resamples: int) -> bool:
    print(f"compare: {len(SYSTEMS)} systems, {items:,} items, {resamples:,} resamples, one run")
    write_systems(path, 100)
    our_intervals(path, "accuracy", 100)  # lazy imports
    write_systems(path, items)
    fast_enough = True
    for metric in METRICS:
        a, b = (timed(job, path, metric, resamples) for job in (our_intervals, peer_intervals))
        for rival, (low, high) in b[2].items():
            # The two draw different resamples, so they agree only as far as sampling allows.
            if not np.allclose(a[2][rival], (low, high), 0, 4 * (high - low) / resamples**0.5):
                sys.exit("The two bootstraps disagree.")
        fast_enough &= least_ratio(metric, [(a, b)]) >= TIMES_FASTER_TO_COMPARE
    return fast_enough


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["score", "compare"])
    parser.add_argument("--labels", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--resamples", type=int, default=2000)
    args = parser.parse_args()

    passed = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "predictions.csv"
        if args.only != "compare":
            passed &= time_scoring(path, args.labels, args.repeats)
        if args.only != "score":
            passed &= time_comparing(path, args.items, args.resamples)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
