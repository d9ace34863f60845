"""The lessons' passages of pandas and matplotlib, and the numbers that their prose quotes."""

import contextlib
import json
import re
import sys
from types import SimpleNamespace

import pytest
import sklearn.metrics  # noqa: F401  (loaded before a test hides pandas from it)

from oracles import ROOT, lesson_text

UNITS = {path.stem[:2]: path.stem for path in (ROOT / "notebooks").glob("*.ipynb")}
WITH_PASSAGES = ["01", "02", "03", "04", "05", "06", "07", "10"]
LIBRARIES = ("pandas", "matplotlib")


def sources(number):
    lesson = json.loads((ROOT / "notebooks" / f"{UNITS[number]}.ipynb").read_bytes())
    return [
        "".join(cell["source"])
        for cell in lesson["cells"]
        if cell["cell_type"] == "code" and "needs-evaluate" not in cell["metadata"].get("tags", [])
    ]


def run(number):
    """The lesson's variables. Each of its plots must have both axes labelled."""
    names = {}
    for source in sources(number):
        exec(source, names)
        if "plt.subplots" in source:
            assert names["ax"].get_xlabel() and names["ax"].get_ylabel()
    return SimpleNamespace(**names, prose=lesson_text(UNITS[number]))


@pytest.mark.parametrize("number", WITH_PASSAGES)
def test_a_passage_has_a_prompt_and_each_plot_has_alt_text(number):
    assert "**Try it.**" in lesson_text(UNITS[number])
    assert any("pd.DataFrame" in source for source in sources(number))
    for source in sources(number):
        assert source.count("plt.subplots") == source.count("with_alt_text(fig")


@pytest.mark.parametrize("number", sorted(UNITS.keys() - {"10"}))
def test_explorers_run_without_the_libraries(number, monkeypatch):
    def refuse(name, *_):
        if name in LIBRARIES:
            raise ModuleNotFoundError(name)

    for name in [name for name in sys.modules if name.partition(".")[0] in LIBRARIES]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=refuse), *sys.meta_path])
    names = {}
    for source in sources(number):
        may_fail = () if "_explorer" in source else (ImportError, NameError)
        with contextlib.suppress(*may_fail):
            exec(source, names)
    assert "pd" not in names and "plt" not in names


@pytest.mark.parametrize("number", sorted(UNITS))
def test_no_table_is_printed_with_padded_fields(number):
    padded = re.compile(r"print\(f.*\{[^{}]+:[<>^]?[1-9]")
    assert [source for source in sources(number) if padded.search(source)] == []


def test_11_a_plot_names_the_system_that_it_shows():
    names = {}
    for source in sources("11"):
        exec(source.replace('name = "flan"', 'name = "logistic"'), names)
        if "shares" in names:
            break
    assert names["ax"].get_xlabel() == "logistic's label"
    assert names["found"] == pytest.approx(128 / 282)


def test_01_the_crosstab_is_the_contingency_table():
    lesson = run("01")
    [[tp, fn], [fp, tn]] = lesson.pd.crosstab(lesson.labels["gold"], lesson.labels["model"]).values
    assert f"TP {tp}, FN {fn}, FP {fp} and TN {tn}" in lesson.prose
    assert len(lesson.misses) == fn


def test_02_groups_give_precision_and_recall():
    lesson = run("02")
    assert lesson.by_topic.loc["health"].to_dict() == pytest.approx(
        {name: lesson.rows["logistic"][name] for name in ("precision", "recall")}
    )
    recalls = lesson.recalls
    low, high = (
        f"{recalls.min():.2f} for {recalls.idxmin()}",
        f"{recalls.max():.2f} for {recalls.idxmax()}",
    )
    assert f"from {low} to {high}" in lesson.prose


def test_03_both_classifiers_beat_each_baseline():
    lesson = run("03")
    assert set(lesson.f1s.idxmin(axis="columns")) == {"everything"}
    assert f"scores {lesson.f1s.loc['politics', 'everything']:.2f} on politics" in lesson.prose
    assert f"on health, {lesson.f1s.loc['health', 'logistic']:.2f}" in lesson.prose


def test_04_the_largest_confusion_and_the_macro_average():
    lesson = run("04")
    count, gold, model = max(
        (n, *pair) for pair, n in lesson.matrix.stack().items() if len(set(pair)) > 1
    )
    assert f"{count} items about {gold}, labelled {model}" in lesson.prose
    assert set(lesson.words["model"]) <= set(lesson.tags.index)  # so their mean is macro F1


def test_05_the_surest_mistakes():
    items = run("05").items
    assert items[items["gold"] == "negative"]["score"].nlargest(3).min() > 0.99


def test_06_the_topics_leads_add_up_to_the_whole():
    lesson = run("06")
    table = lesson.by_topic
    assert (table["items"] * table["lead"]).sum() == pytest.approx(lesson.leads.sum())
    assert (table["high"] - table["low"]).idxmax() == table["lead"].idxmin() == "health"
    assert (table.nlargest(3, "items")["lead"] > 0).all()


def test_07_the_mistakes_are_counted_once():
    lesson = run("07")
    report, by_type = lesson.nlpeval.score(*lesson.tagged[1:]), lesson.counts.sum(axis="columns")
    assert by_type.sum() == report.micro.support - report.correct
    assert f"{by_type.sum()} of the {report.micro.support} gold entities wrong" in lesson.prose
    assert f"{by_type['PER']} of those are people" in lesson.prose
    assert lesson.counts.loc["ORG", "missed"] == 0
