"""Published figures, from the publishers' raw files."""

import json
from collections import Counter, defaultdict

import pytest

from nlpeval import corpora
from nlpeval.cli import main
from nlpeval.scoring import score

# Entity F1 in Table 2 of Derczynski et al. (2017); strict IOB2 F1; correct; predicted.
WNUT17 = {
    "uh_ritual": (41.86, 41.86, 355, 617),
    "spinningbytes": (40.78, 41.31, 388, 824),
    "sjtu_adapt": (40.42, 40.42, 365, 727),
    "arcada": (39.98, 39.98, 373, 787),
    "flytxt": (38.35, 38.35, 345, 720),
    "mic-cis": (37.06, 37.30, 365, 891),
    "drexel_cci": (26.30, 26.30, 192, 381),
}


@pytest.mark.parametrize("system", WNUT17)
@pytest.mark.slow
def test_wnut17(public_corpus, capsys, system):
    public_corpus("wnut17")
    f1, strict_f1, correct, predicted = WNUT17[system]
    paths = [str(corpora.wnut17_gold_path()), str(corpora.wnut17_system_paths()[system])]
    report = score(*paths)
    assert round(100 * report.micro.f1, 2) == f1
    assert (report.correct, report.predicted) == (correct, predicted)
    assert (report.n, report.micro.support) == (23_394, 1_079)

    assert main(["score", *paths, "--strict", "--json"]) == 0
    out, err = capsys.readouterr()
    assert round(100 * json.loads(out)["micro"]["f1"], 2) == strict_f1
    assert ("differ in 1,283 tokens" in err) == (system == "mic-cis")


@pytest.mark.slow
def test_wnut17_readers(public_corpus):
    folder = public_corpus("wnut17")
    gold, systems = corpora.wnut17_gold(), corpora.wnut17_systems()
    assert len(gold) == 1_287
    assert list(map(len, corpora.wnut17_tokens())) == list(map(len, gold))
    assert {name: score(gold, tags).correct for name, tags in systems.items()} == {
        name: figures[2] for name, figures in WNUT17.items()
    }
    training = folder / "wnut17train.conll"  # its sentence breaks are mostly a lone tab
    assert score(training, training).micro.f1 == 1


def test_most_frequent_tag_baseline_on_ud_ewt(public_corpus, write):
    public_corpus("ud-ewt")
    seen = defaultdict(Counter)
    for sentence in corpora.ud_ewt("dev"):
        for word, tag in sentence:
            seen[word][tag] += 1
    assert sum(tags.total() for tags in seen.values()) == 25_147
    best = {word: max(sorted(tags), key=tags.get) for word, tags in seen.items()}

    lines = []
    for sentence in corpora.ud_ewt("test"):
        for n, (word, _) in enumerate(sentence, 1):
            lines.append("\t".join([str(n), word, "_", best.get(word, "NOUN"), *"______"]))
        lines.append("")
    report = score(corpora.ud_ewt_path("test"), write("baseline.conllu", "\n".join(lines)))
    figures = [round(x, 4) for x in (report.accuracy, report.macro.f1, report.weighted.f1)]
    assert figures == [0.8115, 0.7468, 0.8079]
    assert (report.n, len(report.per_class), report.warnings) == (25_094, 17, [])
