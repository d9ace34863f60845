"""Pictures, checks, data and file scoring for students. Holds no exercise's answer."""

from typing import Any

from nlpeval.moved import MOVED, OldPaths

OldPaths(MOVED).install()


def __getattr__(name: str) -> Any:
    # Scoring needs NumPy and scikit-learn, which an assignment should not have to wait for.
    if name in ("score", "compare"):
        from nlpeval import scoring

        return getattr(scoring, name)
    raise AttributeError(f"module 'nlpeval' has no attribute {name!r}")
