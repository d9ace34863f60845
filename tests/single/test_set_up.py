"""What the set-up cell says when it has had to install the pictures' controls."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from nlpeval import carried


@pytest.mark.parametrize("was_there, advice", [(True, "run the next cell"), (False, "reload this")])
def test_new_controls_need_a_reloaded_page(tmp_path, monkeypatch, capsys, was_there, advice):
    (tmp_path / "libraries.json").write_text(json.dumps({"requirements": {}, "at_once": []}))
    before_and_after = iter([was_there, True])
    monkeypatch.setattr(carried, "FOLDER", tmp_path)
    monkeypatch.setattr(carried, "find_spec", lambda _: next(before_and_after))
    shell = SimpleNamespace(events=SimpleNamespace(callbacks={"pre_run_cell": []}))
    asyncio.run(carried.start({"get_ipython": lambda: shell}))
    assert advice in capsys.readouterr().out
