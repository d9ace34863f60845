"""What the checks say to mistakes that no catalogue holds."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from courses import ROOT
from nlpeval.checks import _hints_given, check, hint
from nlpeval.checks.explained import judge
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.values import size_of

AUC = """def pairwise_auc(gold, scores, target):
    pos = [s for g, s in zip(gold, scores) if g == target]
    neg = [s for g, s in zip(gold, scores) if g != target]
    if not pos or not neg:
        return None
    wins = 0
    for a in pos:
        for b in neg:
            if a > b:
                wins += 1
            elif a == b:
                wins += 0.5
    return wins / (len(pos) * len(neg))"""
WEIGHTED = """def weighted_f1(tables):
    weighted = total = 0
    for c in tables.values():
        support = c["tp"] + c["fn"]
        if support:
            weighted += support * 2 * c["tp"] / (2 * c["tp"] + c["fp"] + c["fn"])
            total += support
    return weighted / total if total else 0.0"""
TABLE = """def contingency_table(gold, predicted, target):
    if len(gold) != len(predicted):
        raise ValueError
    tp = fp = fn = tn = 0
    for g, p in zip(gold, predicted):
        if g == target and p == target:
            tp += 1
        elif p == target:
            fp += 1
        elif g == target:
            fn += 1
        else:
            tn += 1
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}"""
MCC = """def mcc(tp, fp, fn, tn):
    bottom = ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** (1 / 2)
    return (tp * tn - fp * fn) / bottom if bottom else 0.0"""
BLEU = """import math

def bleu_from_parts(precisions, reference_length, output_length):
    if not output_length:
        return 0.0
    penalty = min(1, math.exp(1 - reference_length / output_length))
    return penalty * math.prod(precisions) ** 0.25"""
SETS = """def retrieval_scores(relevant, retrieved):
    hits = len(relevant & retrieved)
    p = hits / len(retrieved) if hits else 0.0
    r = hits / len(relevant) if hits else 0.0
    return {"precision": p, "recall": r}"""
ENTITIES = """def entity_scores(gold, predicted):
    if len(gold) != len(predicted):
        raise ValueError
    tp = sum(len(set(g) & set(p)) for g, p in zip(gold, predicted))
    p = tp / sum(map(len, predicted)) if tp else 0.0
    r = tp / sum(map(len, gold)) if tp else 0.0
    return {"precision": p, "recall": r, "f1": 2 * p * r / (p + r) if tp else 0.0}"""
TAGS = """def most_frequent_tags(training):
    seen = {}
    for word, tag in training:
        seen.setdefault(word, []).append(tag)
    return {word: max(set(tags), key=tags.count) for word, tags in seen.items()}"""


def name_of(source):
    return source.partition("def ")[2].partition("(")[0]


@pytest.fixture
def with_slip(told):
    def run(source, *changes):
        for right, wrong in zip(changes[::2], changes[1::2], strict=True):
            assert right in source
            source = source.replace(right, wrong, 1)
        return told(name_of(source), source)

    return run


@pytest.mark.parametrize("source", [AUC, WEIGHTED, TABLE, MCC, BLEU, SETS, ENTITIES], ids=name_of)
def test_the_answers_that_slips_are_put_into_are_right(told, source):
    assert "✓" in (said := told(name_of(source), source)) and not {"✗", "!"} & set(said)


def test_a_known_mistake_that_fits_a_few_cases_by_chance_is_not_named(with_slip):
    said = with_slip(AUC, "len(pos) * len(neg)", "len(pos) + len(neg)")
    assert "cut at 0.5" not in said and "Line 13," in said and "the operator `+`" in said


def test_nor_is_one_that_fits_one_part_only(with_slip):
    said = with_slip(WEIGHTED, "weighted / total if total", "weighted / support if support")
    assert "number of classes" not in said and "ine 8," in said


def test_a_penalty_that_is_written_is_not_called_missing(with_slip):
    said = with_slip(BLEU, "min(1", "max(1")
    assert "never below 1" in said and "no brevity penalty" not in said


@pytest.mark.parametrize(
    ("source", "right", "wrong", "line", "words"),
    [
        (TABLE, "tn += 1", "tn = 1", 13, "the `=`"),
        (SETS, "len(relevant) if", "sum(relevant) if", 4, "`sum`"),
        (MCC, "** (1 / 2)", "** 1 / 2", 2, "the brackets"),
        (AUC, "    return wins /", "        return wins /", 13, "indented"),
        (TABLE, "elif g == target", "elif g is target", 10, "`is`"),
        (SETS, "len(relevant) if", "len(retreived) if", 4, "spelling"),
    ],
)
def test_a_slip_in_one_line_is_pointed_to_and_not_corrected(
    with_slip, source, right, wrong, line, words
):
    said = with_slip(source, right, wrong)
    assert f"ine {line}," in said and words in said
    assert source.splitlines()[line - 1].strip() not in said or wrong.strip() == right.strip()


def test_a_wrong_formula_is_traced_to_its_variable(told):
    source = """def fleiss_kappa(items):
    shares = []
    for labels in items:
        shares.append(max(map(labels.count, labels)) / len(labels))
    observed = sum(shares) / len(shares)
    pool = sum(items, [])
    chance = sum((pool.count(x) / len(pool)) ** 2 for x in set(pool))
    return None if chance == 1 else (observed - chance) / (1 - chance)"""
    said = told("fleiss_kappa", source)
    assert "`observed` gets a wrong value. It is worked out on lines 3 to 5." in said


def test_one_wrong_entry_is_traced_to_its_line(with_slip):
    assert "The value for 'f1' comes from line 7," in with_slip(
        ENTITIES, "2 * p * r / (p + r)", "(p + r) / 2"
    )


def test_the_arithmetic_mean_from_counts(told):
    source = """def f1_from_counts(c):
    if not c["tp"]:
        return 0.0
    return (c["tp"] / (c["tp"] + c["fp"]) + c["tp"] / (c["tp"] + c["fn"])) / 2"""
    assert "is the arithmetic mean" in told("f1_from_counts", source)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "words"),
    [
        (TABLE, '"fp": fp', '"fp": {fp}', "value for 'fp' should be a number, not a set"),
        (SETS, '"recall": r', '"recall": f"{hits}/{len(relevant)}"', "a number, not a string"),
        (ENTITIES, '{"precision"', '{"tp": tp, "precision"', "was not asked for: 'tp'"),
        (SETS, '"recall"', '"Recall"', "has 'Recall' where it needs 'recall'"),
    ],
)
def test_containers_are_compared_entry_by_entry(with_slip, source, right, wrong, words):
    assert words in with_slip(source, right, wrong)


def test_two_slips_on_two_lines_are_both_pointed_to(with_slip):
    said = with_slip(TABLE, "tp += 1", "tp = 1", "fn += 1", "fn -= 1")
    assert "'tp' comes from line 7," in said and "'fn' comes from line 11," in said


def test_a_slip_in_each_part_is_named_in_that_part(with_slip):
    said = with_slip(TABLE, '"fp": fp, "fn": fn', '"fp": fn, "fn": fp', "raise ValueError", "pass")
    main, _, edge = said.partition("(edge cases)")
    assert "swapped" in main and "ValueError" not in main and "ValueError" in edge


def by_hand(told, name, answer):
    return told(name, f"def {name}():\n    return {answer!r}")


def test_two_slips_by_hand(told):
    said = by_hand(told, "judge_filter", {"accuracy": 92, "baseline": 96, "missed": 35})
    assert "percentage" in said and "false alarms" in said


def test_by_hand_one_count_that_fits_is_not_certain():
    assert not judge(
        key_for("judge_filter"), lambda: {"accuracy": 0.92, "baseline": 0.96, "missed": 35}
    ).certain
    assert judge(key_for("sarcasm_scores"), lambda: {"precision": 0.4, "recall": 2 / 3}).certain


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"precision": "2/3", "recall": 0.4}, "without the quotes"),
        ({"precision": 2 / 3, "recall": 0.4, "f1": 0.5}, "does not ask for 'f1'"),
        ({"precision": 2 / 3}, "no key 'recall'"),
        ((2 / 3, 0.4), "a dict, not a tuple"),
        ({"precision": 2 / 3, "recall": (0.4,)}, "one value"),
        ({"precision": 2 / 3, "recall": 0.123}, "The value for 'recall' comes from line 2"),
    ],
)
def test_by_hand_answers_are_compared_key_by_key(told, answer, words):
    assert words in by_hand(told, "sarcasm_scores", answer)


def test_relying_on_the_order_of_keys_fails_the_check_itself(told):
    source = """def precision(counts):
    tp, fp, fn, tn = counts.values()
    return tp / (tp + fp) if tp + fp else 0.0"""
    said = told("precision", source)
    assert "✗ precision:" in said and "line 2," in said and "order of the keys" in said


def test_comparing_the_numbers_of_sentences_first_fails_the_check_itself(told):
    source = """def first_misaligned(gold, predicted):
    if len(gold) != len(predicted):
        return min(len(gold), len(predicted))
    for place in range(len(gold)):
        if len(gold[place]) != len(predicted[place]):
            return place"""
    said = told("first_misaligned", source)
    assert "✗" in said and "An earlier sentence" in said


@pytest.mark.slow
def test_the_verdict_is_the_same_for_every_hash_seed():
    program = f"from nlpeval.checks import check\n{TAGS}\ncheck('most_frequent_tags', True)"
    for seed in range(8):
        said = subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=ROOT / "source" / "10-field-study",
            env=os.environ | {"PYTHONHASHSEED": str(seed), "PYTHONIOENCODING": "utf-8"},
        )
        assert b"not yet" in said, seed


def test_a_set_that_breaks_ties_is_pointed_to(told):
    assert "Line 5," in told("most_frequent_tags", TAGS)


@pytest.mark.parametrize("result", ["counts", "dict(counts)"])
def test_an_argument_that_must_be_kept_is(told, result):
    source = f"""def other_target(counts):
    counts["tp"], counts["tn"] = counts["tn"], counts["tp"]
    counts["fp"], counts["fn"] = counts["fn"], counts["fp"]
    return {result}"""
    assert "changes what it was given" in told("other_target", source)


def test_state_that_outlives_a_call(told):
    source = """right = []
def accuracy(gold, predicted):
    right.extend(g == p for g, p in zip(gold, predicted))
    return sum(right) / len(right)"""
    assert "It changes `right`" in told("accuracy", source)


def test_a_raise_left_under_the_answer_is_not_called_unattempted(told):
    source = "def f1(p, r):\n    score = 2 * p * r / (p + r or 1)\n    raise NotImplementedError()"
    assert "It reaches line 3" in (said := told("f1", source)) and "not attempted" not in said


def test_the_input_shown_is_the_smallest_that_fails():
    key = key_for("accuracy")
    smallest = min((key.wide.cases[n] for n in key.wide.part(False)), key=size_of)
    assert f"gold={smallest[0]}, predicted={smallest[1]}" in judge(key, lambda *_: -1.0).evidence


def test_a_misspelt_name(told):
    said = told("f_beta", "def fbeta(precision, recall, beta):\n    return 0.0")
    assert "You defined fbeta, but the name must be f_beta" in said


def precision(counts):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("call", "given", "words"),
    [
        (hint, precision, "Hint 1 of"),
        (hint, "Precision", "Hint 1 of"),
        (hint, "F beta()", "Hint 1 of"),
        (hint, "precison", 'Did you mean hint("precision")?'),
        (hint, 0.75, "in quotes"),
        (hint, "zebra", "in quotes"),
        (check, precision, "precision: not attempted"),
        (check, "Precison", 'Did you mean check("precision")?'),
    ],
)
def test_a_mistyped_call(capsys, call, given, words):
    _hints_given.clear()
    call(given)
    assert words in capsys.readouterr().out


PARTS = 50


@pytest.mark.slow
@pytest.mark.parametrize(
    "part", [0, *(pytest.param(n, marks=pytest.mark.exhaustive) for n in range(1, PARTS))]
)
def test_the_regression_sets(benchmark, part):
    """A model wrote the answers, and a model read the messages. `expect` is the gist of each."""
    files = sorted(Path(__file__).parent.glob("*.jsonl"))
    answers, faults = [answer for file in files for answer in benchmark["read"](file)], []
    for answer in map(benchmark["checked"], answers[part::PARTS]):
        said = " ".join(answer["message"].split())
        surprise = answer["passed"] and answer["loses_marks"]
        if surprise or (answer["right"] and not answer["passed"]) or answer["expect"] not in said:
            faults.append((answer["exercise"], answer["cause"], said))
    assert faults == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('return table.groupby("nowhere").size()', "no such key or column"),
        ("return table.group_by(by)", "it has `groupby`"),
        ('return 1 if table["gold"] == table["predicted"] else 0', "a whole column"),
        ("print(*range(50), sep='\\n')", "It printed: 0 1 2 3 4 5 ... It prints, but returns"),
    ],
)
def test_the_usual_stumbles_with_a_table_are_put_into_words(told, body, words):
    assert words in told("slice_scores", f"def slice_scores(table, by):\n    {body}")
