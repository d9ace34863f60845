"""Score your own files or lists with `score`, and rank several systems with `compare`."""

from nlpeval.scoring.api import score
from nlpeval.scoring.column import InputError
from nlpeval.scoring.comparison import Comparison, compare
from nlpeval.scoring.report import Report, Scores

__all__ = ["Comparison", "InputError", "Report", "Scores", "compare", "score"]
