"""Score your own files or lists: `score(gold, predicted)`."""

from nlpeval.scoring.api import score
from nlpeval.scoring.column import InputError
from nlpeval.scoring.report import Report, Scores

__all__ = ["InputError", "Report", "Scores", "score"]
