"""Time `nlpeval.score` against pandas and scikit-learn's classification_report.

    python benchmarks/scoring.py [--labels N] [--repeats N]

Both read the same CSV file in this process, in turn, with their imports already done.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from sklearn.metrics import classification_report

from nlpeval.scoring import score

CLASSES = {
    "words": ["politics", "sport", "business", "science", "culture", "weather"],
    "integers": ["0", "1", "2", "3", "4", "5"],
}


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


def timed(scorer: Callable[[Path], float], path: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and the macro F1."""
    wall, cpu = time.perf_counter(), time.process_time()
    f1 = scorer(path)
    return time.perf_counter() - wall, time.process_time() - cpu, f1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    always_faster = True
    print(f"{args.labels:,} labels, best of {args.repeats}")
    for name, classes in CLASSES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "predictions.csv"
            write_table(path, classes, 100)
            ours(path), peer(path)  # lazy imports
            write_table(path, classes, args.labels)
            runs = [(timed(ours, path), timed(peer, path)) for _ in range(args.repeats)]
        if any(abs(a[2] - b[2]) > 1e-9 for a, b in runs):
            sys.exit("The two scorers disagree.")
        for index, clock in enumerate(["wall", "CPU"]):
            a, b = (min(run[side][index] for run in runs) for side in (0, 1))
            print(f"{name:9} {clock:5} nlpeval {a:5.2f} s   peer {b:5.2f} s   {b / a:4.1f} times")
            always_faster &= a < b
    return 0 if always_faster else 1


if __name__ == "__main__":
    sys.exit(main())
