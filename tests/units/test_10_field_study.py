import contextlib
import io
import json
import re
from types import SimpleNamespace

import conllu
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tag import UnigramTagger
from seqeval.metrics import f1_score
from sklearn import metrics

from nlpeval import corpora
from nlpeval.explorer import Explorer
from nlpeval.pictures.leaderboard import sentence_counts
from nlpeval.scoring import score
from oracles import ROOT, lesson_rows, lesson_text, solutions_of

UNIT = "10-field-study"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
lesson = json.loads((ROOT / "notebooks" / f"{UNIT}.ipynb").read_bytes())
code_cells = [cell for cell in lesson["cells"] if cell["cell_type"] == "code"]
outputs = [output for cell in code_cells for output in cell["outputs"]]
committed = "".join("".join(output.get("text", "")) for output in outputs)

# Entity F1 in Table 2 of Derczynski et al. (2017); strict IOB2 F1; correct; predicted.
WNUT17 = {
    "uh_ritual": ("41.86", "41.86", "355", "617"),
    "spinningbytes": ("40.78", "41.31", "388", "824"),
    "sjtu_adapt": ("40.42", "40.42", "365", "727"),
    "arcada": ("39.98", "39.98", "373", "787"),
    "flytxt": ("38.35", "38.35", "345", "720"),
    "mic-cis": ("37.06", "37.30", "365", "891"),
    "drexel_cci": ("26.30", "26.30", "192", "381"),
}
tag = st.sampled_from(["O", "B-X", "I-X", "B-Y", "I-Y"])
tagged = st.lists(st.lists(tag, min_size=1, max_size=3), min_size=1, max_size=4)


def run_cells():
    """The lesson's variables, what it printed and what it displayed."""
    names, shown, printed = {}, [], io.StringIO()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(printed):
        patch.setattr("IPython.display.display", shown.append)
        for cell in code_cells:
            exec("".join(cell["source"]), names)
    explorers = [each for each in shown if isinstance(each, Explorer)]
    return SimpleNamespace(**names, printed=printed.getvalue(), shown=shown, explorers=explorers)


@pytest.fixture(scope="module")
def fresh():
    for name in corpora.CORPORA:
        if not corpora.find(name):
            pytest.skip(f"needs `nlpeval download {name}`")
    return run_cells()


def test_committed_outputs_hold_the_published_figures():
    rows = lesson_rows(UNIT)
    for name, (f1, strict, correct, predicted) in WNUT17.items():
        assert [name, f1, f1, correct, predicted] in rows
        assert [name, f1, strict] in [row[:3] for row in rows if len(row) == 4]
    assert ["lookup", "0.8115", "0.7468", "0.8079"] in rows
    assert "25,147 words to learn from, 25,094 to test on" in committed
    assert "1,079 entities in 23,394 tokens" in committed


def test_a_fresh_run_prints_the_committed_figures(fresh):
    assert fresh.printed == committed


def test_outputs_quote_no_corpus_text(fresh):
    shown = " ".join(["".join(o["data"]["text/plain"]) for o in outputs if "data" in o])
    shown = f"{committed} {shown}".split()
    phrases = set(zip(shown, shown[1:], shown[2:], shown[3:], strict=False))
    for tokens in (fresh.words, [token for each in corpora.wnut17_tokens() for token in each]):
        assert phrases.isdisjoint(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))


def test_without_the_corpora_the_lesson_ends_and_names_the_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("NLPEVAL_DATA", str(tmp_path))
    monkeypatch.setattr(corpora, "HANDOUT_FOLDER", tmp_path)
    run = run_cells()
    for name in corpora.CORPORA:
        assert f'    corpora.download("{name}")\n' in run.printed
    assert (len(run.printed.splitlines()), run.shown) == (4, [])
    assert score(run.my_file).correct == 5


def test_one_corpus_is_enough_for_its_half(fresh, monkeypatch):
    find = corpora.find
    monkeypatch.setattr(corpora, "find", lambda name: find(name) if name == "ud-ewt" else None)
    run = run_cells()
    assert "0.8115" in str(run.shown[0]) and 'download("wnut17")' in run.printed
    assert 'download("ud-ewt")' not in run.printed


def test_the_loading_cell_is_tagged():
    (cell,) = [c for c in code_cells if "needs-corpora" in c["metadata"].get("tags", [])]
    assert "corpora.find" in "".join(cell["source"])


def test_error_analysis_is_as_the_prose_says(fresh):
    unseen, rules = fresh.explorers[:2]
    assert "4,731 mistakes" in unseen.draw("all").alt
    assert re.search(r"18% .* = 0\.34\. .* 2,959 mistakes", unseen.draw("unseen").alt)
    assert re.search(r"= 0\.91\. .* mistakes: ADP as PART", unseen.draw("seen").alt)
    assert f"2,959 of the 4,731 mistakes, or {2959 / 4731:.0%}" in prose

    def right(*ticked):
        return int(
            re.search(r"Accuracy (\d+)/", rules.draw([n in ticked for n in range(4)]).alt)[1]
        )

    assert right(1) > max(right(0), right(2)) > right() > right(3)
    assert f"from {right() / 25_094:.2f} to {right(0, 1, 2) / 25_094:.2f}" in prose


def test_rankings_move_as_the_prose_says(fresh):
    def ranked(measure):
        alt = fresh.explorers[2].draw(measure, False).alt
        return re.findall(r"(\S+) 0\.\d{4}", alt)

    assert ranked("entity F1") == list(WNUT17)
    assert (ranked("recall")[0], ranked("recall")[4]) == ("spinningbytes", "uh_ritual")
    assert ranked("macro F1")[4] == "spinningbytes"
    dropped, right = (
        sum(getattr(fresh.lenient[n], count) - getattr(fresh.strict[n], count) for n in WNUT17)
        for count in ("predicted", "correct")
    )
    assert f"of the {dropped} entities dropped, only {right} were right" in prose
    gaps = [
        r["uh_ritual"].micro.f1 - r["spinningbytes"].micro.f1 for r in (fresh.lenient, fresh.strict)
    ]
    assert "from {:.1f} points to {:.1f}".format(*100 * np.array(gaps)) in prose


def test_only_fifth_place_and_below_are_clearly_behind(fresh):
    clear = ["leaves out 0" in fresh.explorers[3].draw(rival).alt for rival in list(WNUT17)[1:]]
    assert clear == [False] * 3 + [True] * 3
    winner = fresh.resampled["uh_ritual"]
    assert np.mean(winner < fresh.resampled["spinningbytes"]) == pytest.approx(0.25, abs=0.02)
    assert np.percentile(winner, 2.5) < np.percentile(fresh.resampled["flytxt"], 97.5)


def test_compare_gives_the_intervals_that_the_lesson_works_out(fresh):
    for rival in list(WNUT17)[1:]:
        by_hand = np.percentile(fresh.resampled["uh_ritual"] - fresh.resampled[rival], [2.5, 97.5])
        assert list(fresh.ranking.loc[rival, ["lead low", "lead high"]]) == pytest.approx(by_hand)


def test_solutions_work_on_the_real_files(fresh):
    for name, path in fresh.files.items():
        tags = solution.read_conll(path.read_bytes().decode())
        assert tags == fresh.systems[name]
        assert solution.first_misaligned(fresh.sentences, tags) is None
    table = solution.most_frequent_tags(fresh.training)
    assert [table.get(word, "NOUN") for word in fresh.words] == fresh.predicted
    assert solution.top_confusions(fresh.gold, fresh.predicted, 1) == [("PROPN", "NOUN", 1344)]


@settings(max_examples=30)
@given(tagged, st.sampled_from(["\t", "  "]), st.sampled_from(["\n", "\r\n"]), st.integers(0, 3))
def test_read_conll_agrees_with_conllu(sentences, gap, ending, last):
    blocks = [ending.join(f"w{gap}{each}" for each in tags) for tags in sentences]
    text = (2 * ending).join(blocks) + last * ending
    expected = [[word["tag"] for word in each] for each in conllu.parse(text, ["form", "tag"])]
    assert solution.read_conll(text) == expected == sentences


@settings(max_examples=30)
@given(tagged, tagged)
def test_first_misaligned_agrees_with_seqeval(gold, predicted):
    place = solution.first_misaligned(gold, predicted)
    assert list(map(len, gold[:place])) == list(map(len, predicted[:place]))
    if place is not None:
        with pytest.raises(ValueError, match="inconsistent"):
            f1_score(gold[: place + 1], predicted[: place + 1])


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("aAb"), st.sampled_from("aAb")), min_size=1))
def test_table_and_confusions_agree_with_the_libraries(pairs):
    first, second = map(list, zip(*pairs, strict=True))
    assert solution.most_frequent_tags(pairs) == dict(UnigramTagger([sorted(pairs)]).tag(first))
    matrix = metrics.confusion_matrix(first, second, labels=list("Aab"))
    np.fill_diagonal(matrix, 0)
    places = np.argsort(-matrix, axis=None, kind="stable")[:3]
    expected = [("Aab"[n // 3], "Aab"[n % 3], matrix.flat[n]) for n in places if matrix.flat[n]]
    assert solution.top_confusions(first, second, 3) == expected


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(tag, tag, tag), min_size=1), min_size=1), st.randoms())
def test_resampled_lead_agrees_with_seqeval(sentences, rng):
    gold, *systems = ([[token[n] for token in each] for each in sentences] for n in range(3))
    picks = rng.choices(range(len(gold)), k=len(gold))
    first, second = (
        f1_score([gold[n] for n in picks], [tags[n] for n in picks], zero_division=0)
        for tags in systems
    )
    counts = [sentence_counts(gold, tags).tolist() for tags in systems]
    assert solution.resampled_lead(*counts, picks) == pytest.approx(first - second)
