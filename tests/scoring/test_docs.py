import inspect
import re
from pathlib import Path

import pytest

from nlpeval import corpora, data, plots, scoring
from nlpeval.data import prompted

PAGE = (Path(__file__).parents[2] / "docs/reference/scoring.md").read_text("utf-8")


@pytest.mark.parametrize("module", [scoring, plots, data, prompted, corpora])
def test_one_page_lists_every_public_function(module):
    listed = set(re.findall(r"(\w+)\(", PAGE))
    public = {
        name
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if not name.startswith("_")
        and (function.__module__ == module.__name__ or name in getattr(module, "__all__", []))
    }
    assert public and public <= listed


def test_the_guides_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"(?s)```python\n(.*?)```", PAGE)
    exec(example, {})
    assert "macro avg,0.5,0.5,0.5,4" in (tmp_path / "scores.csv").read_text()
    assert (tmp_path / "confusions.pdf").read_bytes().startswith(b"%PDF")
