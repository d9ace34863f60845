import json

import numpy as np
import pandas as pd
import pytest
from seqeval.metrics import f1_score as entity_f1
from sklearn.metrics import f1_score

from nlpeval import compare, corpora
from nlpeval.cli import main
from nlpeval.scoring import InputError, bootstrap

RNG = np.random.default_rng(1)


def noisy(gold, share_right, choices):
    return np.where(RNG.random(gold.shape) < share_right, gold, RNG.choice(choices, gold.shape))


GOLD = RNG.choice(list("abcd"), 60, p=[0.6, 0.3, 0.07, 0.03])
SYSTEMS = {"weak": noisy(GOLD, 0.2, list("abcde")), "strong": noisy(GOLD, 0.9, list("abcd"))}
PICKS = np.random.default_rng(0).integers(60, size=(100, 60))


def assert_as_a_loop(comparison, gold, systems, measure):
    leads = [
        measure(gold[picks], systems["strong"][picks])
        - measure(gold[picks], systems["weak"][picks])
        for picks in PICKS
    ]
    [lead] = comparison.leads
    assert (lead.system, lead.over, lead.clear) == ("strong", "weak", True)
    assert lead.lead == pytest.approx(
        measure(gold, systems["strong"]) - measure(gold, systems["weak"])
    )
    assert lead.interval == pytest.approx(np.percentile(leads, [2.5, 97.5]))


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_labels_agree_with_a_loop_over_scikit_learn(average):
    comparison = compare(GOLD, SYSTEMS, metric=f"{average}-f1", resamples=100)
    assert_as_a_loop(comparison, GOLD, SYSTEMS, lambda *pair: f1_score(*pair, average=average))


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_spans_agree_with_a_loop_over_seqeval(average):
    tags = ["O", "B-X", "I-X", "B-Y"]
    gold = RNG.choice(tags, (60, 4))
    systems = {"weak": noisy(gold, 0.3, tags), "strong": noisy(gold, 0.9, tags)}
    comparison = compare(gold, systems, metric=f"{average}-f1", resamples=100)
    assert "60 sentences" in comparison.conventions[0]
    assert_as_a_loop(
        comparison, gold, systems, lambda a, b: entity_f1(a.tolist(), b.tolist(), average=average)
    )


@pytest.mark.parametrize("metric", ["accuracy", "macro-f1"])
def test_grouping_like_items_gives_the_same_intervals(monkeypatch, metric):
    gold, systems = np.tile(GOLD, 10), {name: np.tile(each, 10) for name, each in SYSTEMS.items()}
    one_by_one = compare(gold, systems, metric=metric, resamples=5000).table()
    monkeypatch.setattr(bootstrap, "FEWEST_UNITS_TO_GROUP", 0)
    grouped = compare(gold, systems, metric=metric, resamples=5000).table()
    assert not grouped.equals(one_by_one)
    pd.testing.assert_frame_equal(grouped, one_by_one, atol=0.006)


def test_equal_systems_have_no_lead():
    sets = [{"a", "b"}, {"a"}, set()]
    comparison = compare(sets, sets[::-1], sets[::-1])
    [lead] = comparison.leads
    assert (lead.over, lead.interval, lead.clear) == ("system 2", (0, 0), False)
    assert "only 3 items" in comparison.warnings[-1]


def test_files_columns_and_tables_give_one_result(write, tmp_path, capsys):
    table = pd.DataFrame({"gold": GOLD} | SYSTEMS).rename_axis("id")
    expected = compare(table.gold, table[list(SYSTEMS)]).as_dict()
    paths = [write("gold.csv", table.gold.to_csv())]
    for name in SYSTEMS:
        (tmp_path / name).mkdir()
        paths.append(write(f"{name}/out.csv", table[name][::-1].rename("pred").to_csv()))
    columns = [write("all.csv", table.to_csv()), "--pred-column=weak", "--pred-column=strong"]
    for arguments in (paths, columns):
        assert main(["compare", *map(str, arguments), "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == expected
    assert compare(paths[0], paths[1:]).as_dict() == expected


def test_a_stray_empty_line_does_not_make_sentences(write):
    path = write("labels.txt", "a\nb\n\na\nb\n")
    assert "4 items" in compare(path, {"x": path, "y": path}).conventions[0]


def test_table_plot_and_notebook():
    comparison = compare(GOLD, {"<b>$x$": SYSTEMS["strong"], "weak": SYSTEMS["weak"]})
    table, [lead] = comparison.table(), comparison.leads
    assert list(table.index) == ["<b>$x$", "weak"]
    assert tuple(table.loc["weak", ["lead low", "lead high"]]) == lead.interval
    assert tuple(comparison.plot().axes[0].lines[0].get_xdata()) == lead.interval
    assert "<b>$x$" not in comparison._repr_html_()


@pytest.mark.parametrize(
    ("sides", "options", "message"),
    [
        ([["a", "b"], ["a", "b"]], {}, "two or more systems"),
        ([["a", "b"], ["a", "b"], ["a"]], {}, "System 'system 2': .* has 1 predicted"),
        ([["B-X", "O"]] * 3, {}, "only one sentence"),
        ([[["B-X"], ["O"]]] * 3, {"metric": "accuracy"}, "Accuracy is for labels"),
        (
            [["B-X", "O"], ["B-X", "O"], ["B-X", "oops"]],
            {},
            "System 'system 2': .*'oops' is not a span",
        ),
        ([[["a"], ["b"]], [["a"], ["b"]], [["a"], []]], {}, "as labels and as multilabel"),
        ([["a", "b"]] * 3, {"resamples": 10**9}, "100,000 resamples"),
        (["gold.txt", "run.txt", "run.txt"], {}, "given twice"),
    ],
)
def test_what_cannot_be_compared(sides, options, message):
    with pytest.raises(InputError, match=message):
        compare(*sides, **options)


def test_the_command_ranks_nine_systems_and_names_the_tenth(write, capsys):
    gold = write("gold.txt", "\n".join(GOLD))
    systems = [write(f"s{n}.txt", "\n".join(np.roll(GOLD, n)[n == 9 :])) for n in range(10)]
    assert main(["compare", *map(str, [gold, *systems]), "--json", "--resamples=100"]) == 1
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert (len(result["systems"]), list(result["left_out"])) == (9, ["s9"])
    assert "System 's9' is not ranked: gold.txt has 60 gold labels" in err
    assert main(["compare", *map(str, [gold, *systems[-2:]])]) == 2
    with pytest.raises(InputError, match="System 's9'"):
        compare(gold, *systems)


@pytest.mark.slow
def test_wnut17(public_corpus):
    public_corpus("wnut17")
    comparison = compare(corpora.wnut17_gold_path(), *corpora.wnut17_system_paths().values())
    second = comparison.leads[0]
    assert (second.system, second.over) == ("uh_ritual", "spinningbytes")
    assert [round(end, 3) for end in second.interval] == [-0.021, 0.042]
    assert [lead.clear for lead in comparison.leads] == [False] * 3 + [True] * 3
