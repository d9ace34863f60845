import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from nlpeval import data
from nlpeval.checks.explained import judge
from nlpeval.checks.keys.exercises import key_for
from nlpeval.pictures import f_scores
from nlpeval.pictures.detectors import gaming_explorer, padding_explorer, rivals_picture
from nlpeval.pictures.labels import TAGGER_GOLD, tagger_explorer
from oracles import lesson_text, solutions_of

UNIT = "03-f1"
solution = solutions_of(UNIT)
pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1)
betas = st.floats(0.1, 5)


def library_scores(gold, predicted, target, beta=1):
    scores = metrics.precision_recall_fscore_support(
        gold, predicted, labels=[target], beta=beta, zero_division=0.0
    )
    return [score[0] for score in scores[:3]]


def table_scores(tp, fp, fn, beta=1):
    return library_scores([1] * (tp + fn) + [0] * fp, [0] * fn + [1] * (tp + fp), 1, beta)


def alt_after(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.picture.alt


@settings(max_examples=40)
@given(pairs, betas)
def test_solutions_agree_with_scikit_learn(pairs, beta):
    gold, predicted = map(list, zip(*pairs, strict=True))
    precision, recall, f1 = library_scores(gold, predicted, "a")
    cells = metrics.multilabel_confusion_matrix(gold, predicted, labels=["a"]).ravel()
    counts = dict(zip(["tn", "fp", "fn", "tp"], cells, strict=True))
    assert solution.f1(precision, recall) == approx(f1)
    assert solution.f1_from_counts(counts) == approx(f1)
    f_beta = library_scores(gold, predicted, "a", beta)[2]
    assert solution.f_beta(precision, recall, beta) == approx(f_beta)
    baseline = library_scores(gold, ["a"] * len(gold), "a")[2]
    assert solution.select_everything_f1(gold, "a") == approx(baseline)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(1, 9)] * 3), min_size=1, max_size=4), betas)
def test_the_winner_has_scikit_learns_best_score(tables, beta):
    scores = {str(table): table_scores(*table, beta) for table in tables}
    winner = solution.best_by_f_beta({name: row[:2] for name, row in scores.items()}, beta)
    assert scores[winner][2] == approx(max(row[2] for row in scores.values()))


def test_answers_by_hand_agree_with_scikit_learn():
    precision, recall, f1 = table_scores(4, 1, 6)
    assert solution.idiom_means() == approx({"mean": (precision + recall) / 2, "f1": f1})
    expected = {
        f"f{beta}_{model}": table_scores(*table, beta)[2]
        for beta in (1, 2)
        for model, table in [("a", (12, 3, 8)), ("b", (18, 18, 2))]
    }
    expected["f1_baseline"] = table_scores(20, 180, 0)[2]
    assert solution.judge_helpline() == approx(expected)


def test_the_arithmetic_mean_is_named():
    verdict = judge(key_for("f1"), lambda precision, recall: (precision + recall) / 2)
    assert verdict.mistake == "arithmetic-mean"
    assert str(verdict).splitlines()[:3] == [
        "✗ f1: not yet",
        "  f1(precision=0.9, recall=0.1) returned 0.5; expected 0.18.",
        "  0.5 is the arithmetic mean. Should a system that finds one item in ten get half marks?",
    ]


@pytest.mark.parametrize("level", f_scores.LEVELS)
def test_contours_lie_at_their_level_and_reach_both_edges(level):
    curve, line = f_scores.f1_contour(level), f_scores.mean_contour(level)
    assert [solution.f1(*point) for point in curve] == approx([level] * len(curve))
    assert [sum(point) / 2 for point in line] == approx([level] * len(line))
    assert curve[0][1] == curve[-1][0] == 1


@pytest.mark.parametrize(
    ("rival", "hits", "false_alarms"), [("Timid", 1, 0), ("Steady", 5, 5), ("Reckless", 10, 90)]
)
def test_the_rivals_score_alike_in_prose_picture_and_surface(rival, hits, false_alarms):
    precision, recall, f1 = table_scores(hits, false_alarms, 10 - hits)
    mean = (precision + recall) / 2
    assert f"| {rival} | {precision} | {recall} | {mean:.2f} |" in lesson_text(UNIT)
    assert f"{rival}: precision {hits}/{hits + false_alarms}" in rivals_picture().alt
    alt = alt_after(f_scores.surface_explorer(), hits=hits, false_alarms=false_alarms)
    assert f"TP {hits}, FP {false_alarms}, FN {10 - hits}" in alt
    assert alt.endswith(f"arithmetic mean {mean:.2f}; F1 {f1:.2f}.")


def test_flagging_nothing_sits_at_the_foot_of_both_surfaces():
    alt = alt_after(f_scores.surface_explorer(), hits=0)
    assert alt.endswith("undefined; recall 0/10 = 0.00; arithmetic mean 0.00; F1 0.00.")


def test_worked_figures_in_the_prose():
    f1, f_beta = solution.f1, solution.f_beta
    baselines = " | ".join(f"{f1(share, 1):.2f}" for share in (0.01, 0.1, 0.5, 0.9))
    for phrase in [
        *(f"| {p} | {r} | {f1(p, r):.2f} |" for p, r in [(0.9, 0.3), (1.0, 0.3), (0.9, 0.4)]),
        f"| F1 of selecting everything | {baselines} |",
        f"Timid and Reckless now score {f1(1, 0.1):.2f}",
        f"F1 is 6/9, or {table_scores(3, 1, 2)[2]:.2f}",
        f"Always saying N has an F1 of {solution.select_everything_f1(TAGGER_GOLD, 'N')},",
        f"F0.5 is {f_beta(1, 0.6, 0.5):.2f} and F2 is {f_beta(1, 0.6, 2):.2f}",
        f"A. {f1(0.8, 0.2):.2f}</summary>Right",
    ]:
        assert phrase in lesson_text(UNIT)


@pytest.mark.parametrize(("target", "f1"), [("N", "12/16 = 0.75"), ("V", "2/6 = 0.33")])
def test_the_taggers_f1(target, f1):
    assert f"F1 {f1}" in tagger_explorer(["F1"], target).picture.alt


@pytest.mark.parametrize(("added", "accuracy"), [(8, "0.60"), (88, "0.92")])
def test_true_negatives_move_only_accuracy(added, accuracy):
    assert alt_after(padding_explorer(), added=added).endswith(
        f"= {accuracy}; precision 4/6 = 0.67; recall 4/10 = 0.40; F1 8/16 = 0.50."
    )


@pytest.mark.parametrize(
    ("trick", "threats", "gamed", "f1"),
    [
        ("nothing", 10, "accuracy 90/100", "0.00"),
        ("one sure threat", 10, "precision 1/1", "0.18"),
        ("everything", 10, "recall 10/10", "0.18"),
        ("everything", 90, "recall 90/90", "0.95"),
    ],
)
def test_each_trick_games_its_metric(trick, threats, gamed, f1):
    alt = alt_after(gaming_explorer(), trick=trick, threats=threats)
    assert gamed in alt
    assert alt.endswith(f"= {f1}.")


@pytest.mark.parametrize(
    ("beta", "winner"), [(0, "Careful"), (0.5, "Careful"), (1, "Balanced"), (2, "Eager")]
)
def test_beta_picks_the_winner(beta, winner):
    alt = alt_after(f_scores.beta_explorer(), beta=beta)
    assert f"{winner} wins" in alt
    for name, counts in f_scores.CONTENDERS.items():
        score = table_scores(counts["TP"], counts["FP"], counts["FN"], beta)[2]
        assert f"{name} {score:.2f}" in alt


def test_the_classifiers_tie_on_finance_but_behave_differently():
    news = data.news()
    logistic, bayes = (
        library_scores(news.gold, news.predictions[name], "finance")
        for name in ("logistic", "naive_bayes")
    )
    assert logistic == approx([1, 0.5, bayes[2]])
    assert solution.f_beta(*bayes[:2], 2) > solution.f_beta(*logistic[:2], 2)


@pytest.mark.parametrize(("beta", "false_alarms"), [(2, 4), (5**0.5, 5), (3, 9)])
def test_a_miss_weighs_beta_squared_false_alarms(beta, false_alarms):
    one_miss = metrics.fbeta_score([1, 1, 1], [1, 1, 0], beta=beta)
    alarms = metrics.fbeta_score([1, 1] + [0] * false_alarms, [1] * (2 + false_alarms), beta=beta)
    assert one_miss == pytest.approx(alarms)
