"""An answer that is wrong on inputs like the hidden ones fails its visible check."""

import pytest

from evalcourse.authoring.case_traits import Span, Trait, spanning
from evalcourse.authoring.draws import Draw, Draws
from nlpeval.checks.explained import judge
from nlpeval.checks.judging.calls import Outcome
from nlpeval.checks.judging.verdicts import State
from nlpeval.checks.keys.exercises import key_for
from nlpeval.checks.tables import Table

PR_CURVE = """
def plot_pr_curve(curve, table, target):
    fig, ax = plt.subplots()
    ax.plot(curve["recall"], curve["precision"])
    ax.axhline((table["gold"] == target).mean())
    ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1))
    return ax"""
SYSTEMS = """
def plot_systems(scores):
    fig, ax = plt.subplots()
    for place, row in scores.iterrows():
        ax.bar(row["system"], row["accuracy"], color="red")
        ax.vlines(row["system"], row["low"], row["high"])
    ax.set(ylabel="accuracy", ylim=(0, 1))
    return ax"""
UNSEEN = """
def unseen_items(test, training):
    ours, theirs = (each["text"].str.lower().str.strip(" .!?") for each in (test, training))
    return test[~ours.isin(theirs)]"""
MISTAKES = """
def confident_mistakes(table, n):
    table["confidence"] = [max(score, 1 - score) for score in table["score"]]
    return table.query("gold != predicted").nlargest(n, "confidence")"""
DECLINING = """
def declining_scores(correct, confidences, threshold):
    kept = [correct[i] for i, c in enumerate(confidences) if c >= threshold]
    return {"coverage": len(kept) / max(1, len(correct)), "accuracy": sum(kept) / max(1, len(kept))}
"""
CALIBRATION = """
def calibration_error(correct, confidences, bins):
    gaps = [0] * bins
    for i, c in enumerate(confidences):
        gaps[min(int(c * bins), bins - 1)] += correct[i] - c
    return sum(map(abs, gaps)) / max(1, len(correct))"""
ONE_VS_REST = """
def one_vs_rest(matrix, place):
    tp = matrix[place][place]
    fn = sum(count for i, count in enumerate(matrix[place]) if i != place)
    fp = sum(row[place] for row in matrix) - tp
    return {"tp": tp, "fp": fp, "fn": fn, "tn": sum(map(sum, matrix)) - tp - fp - fn}"""
THRESHOLD = """
def best_threshold(gold, scores, target, candidates):
    def f1(threshold):
        chosen = [gold[i] for i, score in enumerate(scores) if score >= threshold]
        return 2 * chosen.count(target) / max(1, len(chosen) + gold.count(target))
    return max(sorted(candidates), key=f1)"""
WER = """
def corpus_wer(alignments):
    steps = "".join(alignments)
    return (len(steps) - steps.count("=")) / max(1, len(steps) - steps.count("I"))"""
PASS_AT_K = """
def pass_at_k(tasks, k):
    chances = [1 - comb(task.count(False), k) / comb(len(task), k) for task in tasks]
    return sum(chances) / max(1, len(chances))"""
# name: (a right answer, a part of it, what a student writes there)
SLIPS = {
    "baseline-to-2-places": (PR_CURVE, ".mean()", ".mean().round(2)"),
    "three-colours": (SYSTEMS, '"red"', '["red", "green", "blue"][place]'),
    "inner-spaces-removed": (UNSEEN, ".str.lower()", '.str.lower().str.replace(" ", "")'),
    "inner-spaces-merged": (UNSEEN, ".str.lower()", '.str.lower().str.split().str.join(" ")'),
    "confidence-rounded": (MISTAKES, "max(score, 1 - score)", "round(max(score, 1 - score), 2)"),
    "declining-by-index": (DECLINING, "correct[i]", "correct[confidences.index(c)]"),
    "calibration-by-index": (CALIBRATION, "correct[i]", "correct[confidences.index(c)]"),
    "diagonal-by-value": (ONE_VS_REST, "i != place", "count != tp"),
    "gold-by-index": (THRESHOLD, "gold[i]", "gold[scores.index(score)]"),
    "alignments-as-a-set": (WER, "join(alignments)", "join(set(alignments))"),
    "tasks-as-a-set": (PASS_AT_K, "in tasks", "in set(map(tuple, tasks))"),
}


def passes_its_checks(source):
    name, names = source.split()[1].partition("(")[0], {}
    exec(f"import matplotlib.pyplot as plt\nfrom math import comb\n{source}", names)
    key = key_for(name)
    return [judge(key, names[name], edge, explain=False).state is State.RIGHT for edge in (0, 1)]


@pytest.mark.parametrize("slip", SLIPS)
def test_the_slip_fails_a_check_that_the_answer_without_it_passes(slip):
    right, part, written = SLIPS[slip]
    assert all(passes_its_checks(right))
    assert not all(passes_its_checks(right.replace(part, written)))


def test_the_unit_11_slips_fail_the_check_of_the_main_case_whose_marks_they_lose():
    for right, part, written in (SLIPS["baseline-to-2-places"], SLIPS["three-colours"]):
        assert not passes_its_checks(right.replace(part, written))[0]


def draw(*case, result=1):
    return Draw(case, Outcome(result), (0, 0))


@pytest.mark.parametrize(
    ("hidden", "trait"),
    [
        (draw([1, 2, 3]), ("x", "a length of 3 or more")),
        (draw([]), ("x", "a length of 0 or less")),
        (draw([2, 2]), ("x", "a number twice")),
        (draw([1, None]), ("x", "a missing value")),
        (draw([1, -2]), ("x", "a negative number")),
        (draw([1, "a b"]), ("x", "a space inside a text")),
        (draw(Table(["Two words"], [[1], [2], [3]])), ("x", "a length of 3 or more")),
        (draw([1, 2], result=float("nan")), ("the result", "a missing value")),
    ],
)
def test_what_only_a_hidden_case_has_is_named(hidden, trait):
    assert Span([hidden], ["x"]).beyond(Span([draw([1, 2])], ["x"])) == {Trait(*trait)}


def test_few_small_cases_are_added_and_the_reserve_is_read_only_as_far_as_needed():
    small, large, negative = draw([0, 1, 2]), draw([0, 1, 2, 3]), draw([-1])
    reserve = iter([draw([1]), negative, large])
    draws = Draws([draw([-1, 0, 1])], [draw([1, 2, 3]), large, small], reserve)
    assert spanning(draws, [draw([1])], ["x"], lambda _: True) == [small, negative]
    assert list(reserve) == [large]
