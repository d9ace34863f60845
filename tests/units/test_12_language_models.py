import gzip
import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    accuracy_score,
    brier_score_loss,
    confusion_matrix,
    label_ranking_average_precision_score,
    ndcg_score,
    precision_score,
)
from statsmodels.stats.proportion import confint_proportions_2indep

from nlpeval import data
from nlpeval.canvas import rounded
from nlpeval.data import files, prompted
from nlpeval.pictures.confidence import SETTINGS, calibration_explorer, declining_explorer
from nlpeval.pictures.judges import judge_explorer
from nlpeval.pictures.prompts import prompt_explorer
from nlpeval.pictures.replies import SYNONYMS, TOPICS, reply_explorer
from nlpeval.pictures.tries import pass_explorer, retrieval_explorer
from oracles import ROOT, lesson_rows, lesson_text, solutions_of

UNIT = "12-language-models"
BASE, SMALL = "flan-t5-base", "flan-t5-small"
SETS = {
    "replies": 200,
    "choices": 3840,
    "samples": 40,
    "searches": 24,
    "verdicts": 800,
    "gradings": 200,
    "leak": 320,
    "review_leak": 600,
}
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
words_of = CountVectorizer(token_pattern="[a-z]+").build_analyzer()
# Never on a bin's edge, where scikit-learn goes down and the exercise goes up.
confidences = st.integers(0, 99).map(lambda percent: (percent + 0.5) / 100)
answers = st.lists(st.tuples(st.booleans(), confidences), min_size=1, max_size=30)


def alt(explorer, **values):
    return explorer.draw(**explorer.values() | values).alt


def interval(values):
    values = np.asarray(values, dtype=float)
    result = bootstrap([values], np.mean, method="percentile", random_state=12)
    return " to ".join(map(rounded, result.confidence_interval))


def columns(pairs):
    return map(list, zip(*pairs, strict=True))


@pytest.fixture(scope="module")
def runs():
    choices = pd.DataFrame(prompted.choices())
    choices["right"] = (choices.predicted == choices.gold).astype(int)
    return {
        key: run.set_index("item") for key, run in choices.groupby(["model", "wording", "order"])
    }


@given(st.lists(st.sampled_from(["room", "Food", "BILL", "bath", "s", " ", " ", ".", "*"])))
def test_extraction_agrees_with_scikit_learns_word_counts(pieces):
    reply, labels = "".join(pieces), ["room", "food", "bill"]
    (named,) = CountVectorizer(vocabulary=labels).transform([reply]).toarray()
    expected = labels[named.argmax()] if np.count_nonzero(named) == 1 else "unparseable"
    assert solution.extract_label(reply, labels) == expected


def test_prompt_spread_agrees_with_scikit_learn(runs):
    gold = data.news().gold
    predictions = {key: list(run.predicted) for key, run in runs.items()}
    scores = [accuracy_score(gold, predicted) for predicted in predictions.values()]
    expected = {"mean": np.mean(scores), "lowest": min(scores), "highest": max(scores)}
    assert solution.prompt_spread(gold, predictions) == pytest.approx(expected)


@given(answers, st.sampled_from([1, 2, 4, 5, 10]))
def test_calibration_error_agrees_with_scikit_learns_curve(pairs, bins):
    correct, confidences = columns(pairs)
    accuracy, confidence = calibration_curve(correct, confidences, n_bins=bins, pos_label=True)
    sizes, _ = np.histogram(confidences, bins, range=(0, 1))
    expected = np.average(abs(accuracy - confidence), weights=sizes[sizes > 0])
    assert solution.calibration_error(correct, confidences, bins) == pytest.approx(expected)


@given(answers, confidences)
def test_accuracy_when_answering_is_scikit_learns_precision(pairs, threshold):
    correct, confidences = columns(pairs)
    answered = np.array(confidences) >= threshold
    precision = precision_score(correct, answered, zero_division=0)
    expected = {"coverage": answered.mean(), "accuracy": precision}
    assert solution.declining_scores(correct, confidences, threshold) == pytest.approx(expected)


def test_pass_at_k_agrees_with_counting_every_pick():
    for n in range(1, 9):
        for c, k in product(range(n + 1), range(1, n + 1)):
            samples = [True] * c + [False] * (n - c)
            expected = np.mean([any(pick) for pick in combinations(samples, k)])
            assert solution.pass_at_k([samples], k) == pytest.approx(expected)
    assert f"1 - 21/252 = {solution.pass_at_k([[True] * 3 + [False] * 7], 5):.4f}" in prose
    assert f"{1 - (1 - 3 / 10) ** 5:.4f} in place of 0.9167" in prose


@given(st.lists(st.permutations("abcde"), min_size=1, max_size=5))
def test_mrr_is_scikit_learns_ranking_precision_when_one_document_is_relevant(rankings):
    scores = [[-ranking.index(document) for document in "abcde"] for ranking in rankings]
    expected = label_ranking_average_precision_score([[1, 0, 0, 0, 0]] * len(scores), scores)
    ours = solution.mean_reciprocal_rank([{"a"}] * len(scores), rankings)
    assert ours == pytest.approx(expected)


def test_answers_worked_by_hand_agree_with_the_tables_in_their_questions():
    master = (ROOT / "source" / UNIT / f"{UNIT}.ipynb").read_text(encoding="utf-8")
    gold, replies = columns(re.findall(r"\| (room|food|bill) \| ([^|]+) (?=\|)", master))
    labels = [solution.extract_label(reply, ["room", "food", "bill"]) for reply in replies]
    right, lost = accuracy_score(gold, labels, normalize=False), labels.count("unparseable")
    assert len(gold) == 8
    expected = {"unparseable": lost, "accuracy": right / 8, "parsed_accuracy": right / (8 - lost)}
    assert solution.hotel_replies() == expected

    rows = re.findall(r"\| (New|Old) \| (New|Old) \| (\d+) \|", master)
    winners = np.array([row[:2] for row in rows for _ in range(int(row[2]))])
    assert winners.shape == (50, 2) and np.mean(winners[:, 0] == "New") == 0.7
    assert solution.judge_the_judge() == {
        "new_wins": np.mean(winners == "New"),
        "first_wins": np.mean(winners == ["New", "Old"]),
        "consistency": np.mean(winners[:, 0] == winners[:, 1]),
    }


def test_the_outputs_are_small_pinned_and_on_the_card():
    card = (files.TEXTS.parent / "README.md").read_text(encoding="utf-8")
    script = (ROOT / "scripts" / "predict_prompted.py").read_text(encoding="utf-8")
    stored = "".join((files.PREDICTIONS / f"{name}.json").read_text("utf-8") for name in SETS)
    assert len(gzip.compress(stored.encode())) < 100_000
    models = set(re.findall(r'"model": "(\S+/\S+)", "revision": "([0-9a-f]{40})"', stored))
    assert len(models) == 4
    for model, revision in models:
        assert model in card and model in script and revision in script
    for name, rows in SETS.items():
        assert len(getattr(prompted, name)()) == rows
        assert f"| `{name}()` | {rows:,} " in card


def test_the_likeliest_topic_is_what_flan_t5_base_wrote_when_free(runs):
    written = [row.reply for row in prompted.replies() if row.model == BASE]
    assert written == list(runs[BASE, "question", "forwards"].predicted[:100])


def test_the_rule_moves_the_score_as_the_prose_says():
    explorer, replies = reply_explorer(), pd.DataFrame(prompted.replies())
    chatty, terse = (replies[replies.model == model] for model in ["SmolLM2", BASE])
    assert f"*{chatty.reply[4]}*" in prose and data.news().texts[4] in prose
    assert set(terse.reply) <= set(TOPICS)
    assert "100 unparseable; accuracy 0/100" in explorer.picture.alt

    rule = "it names just one topic"
    labels = [solution.extract_label(reply, list(TOPICS)) for reply in chatty.reply]
    assert (accuracy_score(chatty.gold, labels), labels.count("unparseable")) == (0.62, 12)
    assert "62 right, 26 wrong, 12 unparseable" in alt(explorer, rule=rule)
    assert "62/88 = 0.70" in alt(explorer, rule=rule, drop=True) and "62/88 = 0.70" in prose

    kind = [solution.extract_label(reply, list(TOPICS | SYNONYMS)) for reply in chatty.reply]
    right = np.equal([SYNONYMS.get(label, label) for label in kind], list(chatty.gold))
    assert f"{right.sum()}/100" in alt(explorer, rule="just one, allowing synonyms")
    assert f"score 0.00, 0.62 or {rounded(right.mean())}" in prose
    lead = right.astype(int) - (terse.reply == terse.gold).to_numpy()
    assert f"leads by {rounded(lead.mean())}," in prose and f"from {interval(lead)}." in prose


def test_the_prompt_moves_the_score_as_the_prose_says(runs):
    explorer, scores = prompt_explorer(), {key: run.right.mean() for key, run in runs.items()}
    for (model, wording, order), score in scores.items():
        assert f"{model}: accuracy {rounded(score)}" in alt(explorer, wording=wording, order=order)
        assert scores[BASE, wording, order] > scores[SMALL, wording, order]
    before, after = (runs[BASE, "question", order].right for order in ["forwards", "backwards"])
    assert f"from {rounded(before.mean())} to {rounded(after.mean())}" in prose
    gain = after - before
    assert f"gained {rounded(gain.mean())} (95% interval {interval(gain)})" in prose
    moves = [abs(score - scores[*key[:2], "forwards"]) for key, score in scores.items()]
    assert max(moves) == pytest.approx(gain.mean()) and "the most of our six reversals" in prose
    assert "says finance most: 120" in explorer.picture.alt and "*finance* 120 times" in prose
    assert scores[BASE, "command", "forwards"] == scores[BASE, "command", "backwards"]
    base, small = ([s for key, s in scores.items() if key[0] == model] for model in [BASE, SMALL])
    assert f"best ({rounded(max(small))})" in prose and f"worst ({rounded(min(base))})" in prose


def test_the_diagram_agrees_with_the_solution_and_scikit_learn(runs):
    explorer = calibration_explorer()
    for (system, setting), bins in product(SETTINGS.items(), [1, 2, 5, 10]):
        right, confidence = list(runs[setting].right), list(runs[setting].confidence)
        error = rounded(solution.calibration_error(right, confidence, bins))
        brier = rounded(brier_score_loss(right, confidence))
        assert f"ECE {error}; Brier score {brier}." in alt(explorer, system=system, bins=bins)
    assert "225 at confidence 0.95 have accuracy 0.79" in explorer.picture.alt
    assert "225 answers. Their mean confidence is 0.95, but their accuracy is only 0.79" in prose
    assert " 3 at confidence" in explorer.picture.alt
    for bins, error in [(1, "0.02"), (10, "0.04")]:
        assert f"ECE {error}" in alt(explorer, system="flan-t5-small, command", bins=bins)
    assert "from 0.02 to 0.04" in prose
    correct = [True] * 64 + [False] * 16 + [True] * 12 + [False] * 8
    assert f"= {solution.calibration_error(correct, [0.9] * 80 + [0.4] * 20, 5):.2f}$" in prose


def test_overconfidence_is_claimed_only_where_it_was_measured(runs):
    excess = {key: run.confidence - run.right for key, run in runs.items()}
    assert sum(abs(each.mean()) < 0.04 for each in excess.values()) == 8
    assert "In eight of the twelve runs, mean confidence is within 0.04" in prose
    worst = excess[BASE, "question", "forwards"]
    assert f"by {rounded(worst.mean())} ({interval(worst)})" in prose
    bad, good = runs[SMALL, "question", "backwards"], runs[SMALL, "command", "forwards"]
    scores, sure = (
        [rounded(run[c].mean()) for run in (bad, good)] for c in ("right", "confidence")
    )
    assert "scores {} as under one that scores {}:".format(*scores) in prose
    assert "mean confidence is {} and {}.".format(*sure) in prose


@pytest.mark.parametrize(
    ("wording", "sentence"),
    [
        ("question", "a coverage of {coverage}, and is right on {accuracy} of those"),
        ("command", "gives coverage {coverage} and accuracy {accuracy}"),
    ],
)
def test_declining_in_the_prose_and_the_picture(runs, wording, sentence):
    run, explorer = runs[BASE, wording, "forwards"], declining_explorer()
    scores = solution.declining_scores(list(run.right), list(run.confidence), 0.9)
    assert sentence.format(**{name: rounded(score) for name, score in scores.items()}) in prose
    for step in range(5, 20):
        tn, fp, fn, tp = confusion_matrix(run.right, run.confidence >= step / 20).ravel()
        shown = alt(explorer, system=f"{BASE}, {wording}", threshold=step * 0.05)
        assert f"TP {tp}, FP {fp}, FN {fn}, TN {tn};" in shown


def test_the_cautious_lead_goes_with_more_tries():
    explorer, tasks, passed = pass_explorer(), {0.3: [], 1.0: []}, {}
    for task in prompted.samples():
        passes = [set(task.words) <= set(words_of(sentence)) for sentence in task.sentences]
        tasks[task.temperature].append(passes)
        passed |= zip(task.sentences, passes, strict=True)
    assert (
        passed["A king of soup in a window."] and not passed["Cats jumping on ladders on a roof."]
    )
    for k in range(1, 11):
        cautious, bold = (rounded(solution.pass_at_k(each, k)) for each in tasks.values())
        assert f"cautious {cautious}. adventurous {bold}." in alt(explorer, k=k)
        assert k not in (1, 10) or f"{cautious} to {bold}" in prose
    lead = np.mean(tasks[0.3], axis=1) - np.mean(tasks[1.0], axis=1)
    assert f"95% interval of {interval(lead)}." in prose


@pytest.mark.parametrize(("system", "row"), [("MiniLM", "MiniLM"), ("keywords", "shared words")])
def test_retrieval_scores_in_the_prose(system, row):
    searches = [search for search in prompted.searches() if search.system == system]
    relevant, rankings = columns((search.relevant, search.ranking) for search in searches)
    found = np.array([len(search.relevant & set(search.ranking[:5])) for search in searches])
    scores = [
        found.mean() / 5,
        np.mean(found / list(map(len, relevant))),
        solution.mean_reciprocal_rank(relevant, rankings),
    ]
    assert f"{row} | {' | '.join(map(rounded, scores))} |" in prose


def test_the_embedding_models_lead_has_its_interval():
    recalls = {"MiniLM": [], "keywords": []}
    for system, _, relevant, ranking in prompted.searches():
        recalls[system].append(len(relevant & set(ranking[:5])) / len(relevant))
    lead = np.subtract(*recalls.values())
    assert f"recall@5 is {rounded(lead.mean())} (95% interval {interval(lead)})" in prose


def test_cricket_is_found_without_its_name():
    assert "precision@6 4/6 = 0.67; recall@6 4/4" in alt(retrieval_explorer(), k=6)
    assert not any("cricket" in text.lower() for text in data.news().texts)


def test_the_judges_gold_is_the_peoples_mean_rating():
    ratings = dict(data.vader_ratings())
    for row in prompted.verdicts():
        (other,) = {row.first, row.second} - {row.people}
        assert np.mean(ratings[row.people]) - np.mean(ratings[other]) == pytest.approx(row.gap)
        assert row.gap > 0 and row.judge in (row.first, row.second)


@pytest.mark.parametrize("model", [BASE, SMALL])
def test_order_bias_in_the_prose_and_the_picture(model):
    rows = pd.DataFrame(prompted.verdicts()).query("model == @model")
    rows = rows.assign(right=rows.judge == rows.people, picks_first=rows.judge == rows["first"])
    pairs = rows.groupby("pair")
    first, right = pairs.picks_first.mean(), pairs.right.mean()
    cells = [
        f"{rounded(first.mean())} ({interval(first)})",
        rounded((pairs.judge.nunique() == 1).mean()),
        f"{rounded(right.mean())} ({interval(right)})",
    ]
    assert f"| {model} | {' | '.join(cells)} |" in prose
    tn, fp, fn, tp = confusion_matrix(rows.people == rows["first"], rows.picks_first).ravel()
    shown = alt(judge_explorer(), model=model, place="in both places")
    assert f"TP {tp}, FP {fp}, FN {fn}, TN {tn};" in shown
    if model == BASE:
        assert f"on {rounded(tp / 200)} of the pairs" in prose
        assert f"falls to {rounded(tn / 200)}" in prose
        worth = 2 * first - 1  # 1 if right only when the people's word is first, -1 if only second
        assert f"worth {rounded((tp - tn) / 200)} (95% interval {interval(worth)})" in prose
        assert rows[
            rows["first"].isin(["blocked", "winning"]) & (rows.pair == 18)
        ].picks_first.all()


def test_the_leaks_in_the_prose():
    rows = pd.DataFrame(prompted.review_leak())
    assert list(rows.gold) == [review["gold"] for review in data.site_reviews()]
    for leaked, half in rows.groupby("leaked"):
        scores = [rounded(accuracy_score(half.gold, half[when])) for when in ["before", "after"]]
        name = "leaked" if leaked else "unseen"
        assert f"| the {len(half)} {name} reviews | {' | '.join(scores)} |" in prose
    rises = ((rows.after == rows.gold) * 1 - (rows.before == rows.gold)).groupby(rows.leaked).mean()
    assert "by only {}, and the leaked half by {}.".format(*map(rounded, rises)) in prose
    unseen, leaked = (rows.after == rows.gold).groupby(rows.leaked).sum()
    low, high = confint_proportions_2indep(leaked, 300, unseen, 300, method="newcomb")
    gap = rounded((leaked - unseen) / 300)
    assert f"by {gap} (95% interval {rounded(low)} to {rounded(high)})" in prose

    news = pd.DataFrame(prompted.leak())
    unseen, leaked = (news.after == news.gold).groupby(news.leaked).mean()
    assert f"gives {rounded(leaked)} against {rounded(unseen)}" in prose


def test_the_judge_of_generated_replies():
    rows, gold = pd.DataFrame(prompted.gradings()), data.news().gold
    named = [solution.extract_label(reply, list(TOPICS | SYNONYMS)) for reply in rows.reply]
    by_rule = [
        SYNONYMS.get(label, label) == gold[i] for label, i in zip(named, rows.item, strict=True)
    ]
    assert list(rows.right) == by_rule
    alone, told = (run for _, run in rows.groupby("shown"))
    assert f"score {rounded(alone.passed.mean())} or {rounded(told.passed.mean())}" in prose
    assert f"fails {sum(alone.right & ~alone.passed)} of the {alone.right.sum()} right" in prose
    assert sum(told.right != told.passed) == 5 and "only five mistakes" in prose
    hedges = told[told.reply.str.contains("politics, sports")]
    assert list(hedges.passed) == [True] * 3 and not hedges.right.any()


def test_the_fair_brier_baseline_claims_the_models_accuracy(runs):
    for wording in ["command", "editor", "question"]:
        run = runs[BASE, wording, "forwards"]
        baseline = brier_score_loss(run.right, [run.right.mean()] * len(run))
        scores = [run.right.mean(), brier_score_loss(run.right, run.confidence), baseline]
        assert [wording, *(f"{score:.3f}" for score in scores)] in lesson_rows(UNIT)
        assert scores[1] < baseline
    assert f"{scores[1]:.3f} only ties the baseline's {baseline:.3f}" in prose


def test_a_confidence_on_any_line_goes_to_the_upper_bin():
    for bins in [10, 20, 25, 50, 100]:
        for line in range(1, bins):
            on, above = line / bins, (line + 0.5) / bins
            together = abs(1 - on - above) / 2
            assert solution.calibration_error([True, False], [on, above], bins) == pytest.approx(
                together
            )


def test_in_papers():
    grades, discounts = np.array([3, 2, 0, 1]), np.log2(np.arange(2, 6))
    ours, best = (sum(each / discounts) for each in (grades, sorted(grades, reverse=True)))
    assert f"{ours:.3f} / {best:.3f} = {ndcg_score([grades], [[4, 3, 2, 1]]):.4f}" in prose
    votes = LogisticRegression(C=1e9, fit_intercept=False).fit([[1]] * 100, [1] * 75 + [0] * 25)
    assert f"= {400 * votes.coef_[0, 0] / np.log(10):.0f}$ Elo points" in prose
    tasks = np.array([[0.9, 0.4], [0.8, 0.6]])
    assert "average, {1:.2f} to {0:.2f}".format(*tasks.mean(axis=1)) in prose
    assert "items, {:.2f} to {:.2f}".format(*np.average(tasks, 1, [1000, 100])) in prose
