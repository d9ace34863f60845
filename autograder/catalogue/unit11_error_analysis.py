from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from evalcourse.catalogue import Exercise
from nlpeval.checks.tables import Table

Frame: TypeAlias = pd.DataFrame
Named = dict[str, float]


def table_of(**columns: Any) -> Table:
    return Table(list(columns), [list(row) for row in zip(*columns.values())])


careless_join = Exercise(
    "careless_join",
    objective=1,
    section="Joining by id",
    hints=[
        "Write out the merged table: one row for each prediction whose id is in the gold.",
        "For the honest accuracy, go through the eight reviews. Which have a right answer?",
    ],
)


@careless_join.wrong(
    "repeat-merged-once",
    "merge does not notice a repeated id. Review 4 gets a row for each of its predictions.",
)
def _() -> Named:
    return {"rows": 5, "merged accuracy": 4 / 5, "honest accuracy": 4 / 8}


@careless_join.wrong(
    "unanswered-rows-kept", "A plain merge keeps only the ids that are in both tables."
)
def _() -> Named:
    return {"rows": 9, "merged accuracy": 5 / 9, "honest accuracy": 4 / 8}


@careless_join.wrong(
    "repeat-counted-twice", "In the honest accuracy, review 4 counts once, like any other."
)
def _() -> Named:
    return {"rows": 6, "merged accuracy": 5 / 6, "honest accuracy": 5 / 8}


@careless_join.wrong(
    "unanswered-left-out", "The honest accuracy is out of all eight reviews, answered or not."
)
def _() -> Named:
    return {"rows": 6, "merged accuracy": 5 / 6, "honest accuracy": 4 / 5}


@careless_join.right
def _() -> Named:
    return {"honest accuracy": 0.5, "merged accuracy": 0.83, "rows": 6}


@careless_join.right
def _() -> Named:
    gold = pd.DataFrame({"id": range(1, 9), "gold": list("pnnpnppn")})
    merged = gold.merge(pd.DataFrame({"id": [6, 1, 4, 4, 2, 7], "predicted": "p"}), on="id")
    right = merged[merged["gold"] == merged["predicted"]]
    return {
        "rows": len(merged),
        "merged accuracy": len(right) / len(merged),
        "honest accuracy": right["id"].nunique() / len(gold),
    }


GOLD = table_of(id=["b", "c", "a"], gold=["pos", "neg", "neg"])
join_predictions = Exercise(
    "join_predictions",
    objective=1,
    section="Joining by id",
    hints=[
        "gold.merge(...) keeps the order of gold. Its argument how= says whose rows must survive.",
        "After the merge, an item without a prediction holds NaN. Fill those in.",
        "Look for a repeated id before you merge, or let merge's argument validate= do it.",
    ],
    cases=[
        (GOLD, table_of(id=["a", "b", "c"], predicted=["neg", "pos", "pos"])),
        (GOLD, table_of(id=["b", "c", "a"], predicted=["neg", "neg", "pos"])),
    ],
    edge_cases=[
        (GOLD, table_of(id=["a", "b"], predicted=["neg", "pos"])),
        (GOLD, table_of(id=["b", "c", "a", "z"], predicted=["pos", "pos", "neg", "neg"])),
        (GOLD, table_of(id=["b", "c", "a", "a"], predicted=["pos", "pos", "neg", "neg"])),
        (GOLD, table_of(id=["b", "a", "a"], predicted=["pos", "pos", "neg"])),
    ],
)


def merged(gold: Frame, predictions: Frame, how: Any) -> Frame:
    return gold.merge(predictions, on="id", how=how, validate="one_to_one")


@join_predictions.wrong(
    "paired-by-position", "This pairs the rows by their position. Match them by id, with merge."
)
def _(gold: Frame, predictions: Frame) -> Frame:
    if predictions["id"].duplicated().any():
        raise ValueError("an id occurs twice")
    return gold.assign(predicted=predictions["predicted"]).fillna("no answer")


@join_predictions.wrong(
    "unanswered-dropped",
    "An item that has no prediction was dropped, which flatters the system. Every row of gold "
    "must stay.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions, "inner").fillna("no answer")


@join_predictions.wrong("sorted-by-id", "The rows come out sorted by id. Keep gold's order.")
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions, "left").fillna("no answer").sort_values("id")


@join_predictions.wrong(
    "outer-join",
    "The rows are sorted by id, and ids that gold lacks are kept, as in an outer join. Keep "
    "gold's rows, in gold's order.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions, "outer").fillna({"predicted": "no answer"})


@join_predictions.wrong(
    "follows-the-predictions",
    "The rows are those of predictions. The gold says which items there are, and in what order.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions, "right").fillna({"predicted": "no answer"})


@join_predictions.wrong(
    "gap-not-filled",
    'An item without a prediction still holds NaN. It needs the label "no answer".',
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions, "left")


@join_predictions.wrong(
    "repeat-counted-twice",
    "A repeated id in predictions went unnoticed, and gave its item two rows. Raise ValueError "
    "instead.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return gold.merge(predictions, on="id", how="left").fillna("no answer")


@join_predictions.wrong(
    "repeat-dropped",
    "This picks one of two answers in silence, and they may disagree. Raise ValueError instead.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    return merged(gold, predictions.drop_duplicates("id"), "left").fillna("no answer")


@join_predictions.wrong(
    "only-identical-repeats",
    "This notices only a row that is repeated whole. Look for repeats in the column id alone.",
)
def _(gold: Frame, predictions: Frame) -> Frame:
    if predictions.duplicated().any():
        raise ValueError("a row occurs twice")
    return gold.merge(predictions, on="id", how="left").fillna("no answer")


@join_predictions.right
def _(gold: Frame, predictions: Frame) -> Frame:
    answers = dict(zip(predictions["id"], predictions["predicted"]))
    if len(answers) < len(predictions):
        raise ValueError("an id occurs twice")
    gold["predicted"] = [answers.get(each, "no answer") for each in gold["id"]]
    return gold


@join_predictions.right
def _(gold: Frame, predictions: Frame) -> Frame:
    if not predictions["id"].is_unique:
        raise ValueError("an id occurs twice")
    return gold.set_index("id").join(predictions.set_index("id")).fillna("no answer")


SLICED = table_of(
    topic=["hotel", "film", "hotel", "film", "hotel"],
    style=["formal", "formal", "formal", "casual", "formal"],
    gold=["pos", "pos", "neg", "neg", "neg"],
    predicted=["pos", "neg", "neg", "neg", "pos"],
)
slice_scores = Exercise(
    "slice_scores",
    objective=2,
    section="Slices",
    hints=[
        "First make a column that is True where predicted equals gold. Its mean is the accuracy.",
        "Group that column by the slice. You need each group's size and its mean, under new names.",
        "Fill in the missing values of the column `by` before you group.",
    ],
    cases=[(SLICED, "topic"), (SLICED, "style")],
    edge_cases=[
        (
            table_of(
                style=["young", None, "casual", None],
                gold=["pos", "pos", "neg", "neg"],
                predicted=["neg", "neg", "neg", "neg"],
            ),
            "style",
        )
    ],
)


def groups_of(table: Frame, by: str) -> Any:
    return (table["predicted"] == table["gold"]).groupby(table[by].fillna("unknown"))


@slice_scores.wrong(
    "missing-slice-dropped",
    'The rows whose slice is missing were dropped. They must be called "unknown" before they '
    "are grouped.",
)
def _(table: Frame, by: str) -> Frame:
    right = table["predicted"] == table["gold"]
    return right.groupby(table[by]).agg(support="size", accuracy="mean")


@slice_scores.wrong(
    "unknown-put-last", 'Sort "unknown" like any other name: fill it in before you group.'
)
def _(table: Frame, by: str) -> Frame:
    groups = (table["predicted"] == table["gold"]).groupby(table[by], dropna=False)
    return groups.agg(support="size", accuracy="mean").reset_index().fillna("unknown")


@slice_scores.wrong(
    "support-counts-hits", "That support counts the right answers. Count all of the slice's rows."
)
def _(table: Frame, by: str) -> Frame:
    return groups_of(table, by).agg(support="sum", accuracy="mean")


@slice_scores.wrong(
    "divided-by-all", "This divides by the rows of the whole table. Divide by the slice's own."
)
def _(table: Frame, by: str) -> Frame:
    groups = groups_of(table, by)
    return pd.DataFrame({"support": groups.size(), "accuracy": groups.sum() / len(table)})


@slice_scores.wrong(
    "overall-accuracy", "Every slice got the whole table's accuracy. Use only the slice's rows."
)
def _(table: Frame, by: str) -> Frame:
    overall = (table["predicted"] == table["gold"]).mean()
    return pd.DataFrame({"support": groups_of(table, by).size(), "accuracy": overall})


@slice_scores.wrong(
    "error-rate", "That is the share of wrong answers. Accuracy is the share of right ones."
)
def _(table: Frame, by: str) -> Frame:
    groups = groups_of(table, by)
    return pd.DataFrame({"support": groups.size(), "accuracy": 1 - groups.mean()})


@slice_scores.wrong(
    "slices-not-sorted", "The slices are in the order in which they first occur. Sort them by name."
)
def _(table: Frame, by: str) -> Frame:
    scores = groups_of(table, by).agg(support="size", accuracy="mean")
    return scores.loc[table[by].fillna("unknown").unique()]


@slice_scores.right
def _(table: Frame, by: str) -> Frame:
    table[by] = table[by].fillna("unknown")
    rows = []
    for name in sorted(set(table[by])):
        part = table[table[by] == name]
        rows.append([name, len(part), sum(part["gold"] == part["predicted"]) / len(part)])
    return pd.DataFrame(rows, columns=[by, "support", "accuracy"])


@slice_scores.right
def _(table: Frame, by: str) -> Frame:
    marked = table.fillna({by: "unknown"}).assign(right=table["gold"] == table["predicted"])
    return marked.groupby(by).agg(accuracy=("right", "mean"), support=("right", "count"))


SCORED = table_of(
    gold=["positive", "negative", "negative", "positive", "negative"],
    predicted=["negative", "positive", "negative", "negative", "positive"],
    score=[0.7, 0.1, 0.99, 0.95, 0.4],
)
confident_mistakes = Exercise(
    "confident_mistakes",
    objective=3,
    section="Reading the mistakes",
    hints=[
        "Take four steps: add the confidence, keep the wrong rows, sort, and take the first n.",
        "table[condition] keeps the rows where the condition holds. sort_values puts the lowest "
        "first, unless you say ascending=False.",
    ],
    cases=[
        (SCORED, 2),
        (table_of(id=["a"], gold=["negative"], predicted=["positive"], score=[0.25]), 1),
        (table_of(gold=["negative"], predicted=["positive"], score=[0.1234]), 1),
    ],
    edge_cases=[
        (SCORED, 6),
        (table_of(id=["a"], gold=["negative"], predicted=["negative"], score=[0.8]), 1),
    ],
)


def with_confidence(table: Frame) -> Frame:
    said_negative = table["predicted"] == "negative"
    return table.assign(confidence=np.where(said_negative, table["score"], 1 - table["score"]))


def wrong_rows(table: Frame) -> Frame:
    return table[table["gold"] != table["predicted"]]


@confident_mistakes.wrong(
    "score-as-confidence",
    'The confidence equals the score in every row. But a score of 0.1 is a confident "positive".',
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(table.assign(confidence=table["score"])).nlargest(n, "confidence")


@confident_mistakes.wrong(
    "confidence-in-the-gold",
    "Each confidence is 1 minus what it should be. It is the score itself where predicted is "
    '"negative".',
)
def _(table: Frame, n: int) -> Frame:
    table = with_confidence(table)
    return wrong_rows(table.assign(confidence=1 - table["confidence"])).nlargest(n, "confidence")


@confident_mistakes.wrong(
    "least-confident-first",
    "The least confident mistakes come first. You want the highest confidence first.",
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table)).sort_values("confidence").head(n)


@confident_mistakes.wrong(
    "right-answers-kept",
    "Some of these rows are right. Keep only those where the two labels differ.",
)
def _(table: Frame, n: int) -> Frame:
    return with_confidence(table).nlargest(n, "confidence")


@confident_mistakes.wrong(
    "cut-before-filtering",
    "This takes the n most confident rows, and then drops the right ones. Drop them first.",
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table).nlargest(n, "confidence"))


@confident_mistakes.wrong(
    "not-sorted",
    "The mistakes are still in the table's order, and not sorted by confidence.",
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table)).head(n)


@confident_mistakes.wrong(
    "sorted-by-score", 'The rows are sorted by score, which puts a confident "positive" last.'
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table)).nlargest(n, "score")


@confident_mistakes.wrong(
    "if-on-a-column",
    "`if` and `and` want one True or False, but a column has one for each row. To choose row by "
    "row, use column.where(condition, other); to join two conditions, use &.",
)
def _(table: Frame, n: int) -> Frame:
    confidence = table["score"] if table["predicted"] == "negative" else 1 - table["score"]
    return wrong_rows(table.assign(confidence=confidence)).nlargest(n, "confidence")


@confident_mistakes.wrong(
    "cut-before-sorting",
    "These are the table's first n mistakes, and not its n most confident. Sort before you cut.",
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table)).head(n).nlargest(n, "confidence")


@confident_mistakes.wrong(
    "always-one-minus-score",
    'The confidence is 1 - score in every row. That is right only where predicted is "positive".',
)
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(table.assign(confidence=1 - table["score"])).nlargest(n, "confidence")


@confident_mistakes.right
def _(table: Frame, n: int) -> Frame:
    return wrong_rows(with_confidence(table)).nlargest(n, "confidence").reset_index(drop=True)


@confident_mistakes.right
def _(table: Frame, n: int) -> Frame:
    table["confidence"] = [max(score, 1 - score) for score in table["score"]]
    return table.query("gold != predicted").sort_values("confidence")[::-1][:n]


unseen_items = Exercise(
    "unseen_items",
    objective=3,
    section="Leakage",
    hints=[
        "Tidy the texts of both tables in the same way, but keep the tidy ones out of the tables.",
        "one.isin(other) is True for each value of one column that occurs in another.",
    ],
    cases=[
        (
            table_of(id=["a", "b", "c"], text=["Too loud.", "Great value!", "Lovely"]),
            table_of(text=["Dull", "Great value"]),
        ),
        (
            table_of(text=["AVOID", "Cosy", " why? ", "so good"]),
            table_of(text=["avoid", "why", "So good !"]),
        ),
    ],
    edge_cases=[
        (table_of(text=["Fine", "Bad", "Fine", "Bad"]), table_of(text=["Bad", "Bad"])),
        (
            table_of(text=["good", "not bad", "no. thanks"]),
            table_of(text=["not good", "bad", "no thanks"]),
        ),
        (table_of(text=["Bad"]), table_of(text=["Bad"])),
        (table_of(text=["no table", "so  good"]), table_of(text=["notable", "so good"])),
    ],
)


def tidy(table: Frame) -> Any:
    return table["text"].str.lower().str.strip(" .!?")


@unseen_items.wrong(
    "exact-match", "This finds only exact copies. Ignore letter case, and the marks at the ends."
)
def _(test: Frame, training: Frame) -> Frame:
    return test[~test["text"].isin(training["text"])]


@unseen_items.wrong(
    "case-counts", '"AVOID" and "avoid" are the same text. Put both tables\' texts in lower case.'
)
def _(test: Frame, training: Frame) -> Frame:
    return test[~test["text"].str.strip(" .!?").isin(training["text"].str.strip(" .!?"))]


@unseen_items.wrong(
    "one-side-tidied", "Only the test texts were tidied. Tidy the training texts in the same way."
)
def _(test: Frame, training: Frame) -> Frame:
    return test[~tidy(test).isin(training["text"])]


@unseen_items.wrong(
    "seen-items-kept", "These are the rows that are in the training data. Return the others."
)
def _(test: Frame, training: Frame) -> Frame:
    return test[tidy(test).isin(tidy(training))]


@unseen_items.wrong(
    "texts-changed", "The right rows, but their texts were tidied. Tidy a copy, only to compare."
)
def _(test: Frame, training: Frame) -> Frame:
    test["text"] = tidy(test)
    return test[~test["text"].isin(tidy(training))]


@unseen_items.wrong(
    "in-searches-the-index",
    "No text is ever found among the training texts, so every row is kept.",
)
def _(test: Frame, training: Frame) -> Frame:
    return test[[text not in tidy(training) for text in tidy(test)]]


@unseen_items.wrong(
    "inner-marks-ignored", "This also ignores marks inside a text. Remove only those at its ends."
)
def _(test: Frame, training: Frame) -> Frame:
    ours, theirs = (tidy(each).str.replace("[.!?]", "", regex=True) for each in (test, training))
    return test[~ours.isin(theirs)]


@unseen_items.wrong(
    "inner-spaces-ignored",
    'This also ignores spaces inside a text, but "no table" is not "notable". Remove only those '
    "at its ends.",
)
def _(test: Frame, training: Frame) -> Frame:
    ours, theirs = (tidy(each).str.replace(" ", "") for each in (test, training))
    return test[~ours.isin(theirs)]


@unseen_items.wrong(
    "marks-count",
    "Texts that differ only in the marks . ! ? at their ends were taken for different texts.",
)
def _(test: Frame, training: Frame) -> Frame:
    ours, theirs = (each["text"].str.lower().str.strip() for each in (test, training))
    return test[~ours.isin(theirs)]


@unseen_items.wrong(
    "end-spaces-count",
    "Texts that differ only in the spaces at their ends were taken for different texts. A space "
    "can stand on either side of a mark.",
)
def _(test: Frame, training: Frame) -> Frame:
    ours, theirs = (each["text"].str.lower().str.strip(".!?") for each in (test, training))
    return test[~ours.isin(theirs)]


@unseen_items.wrong(
    "test-side-untidied",
    "Only the training texts were tidied. Tidy the test texts in the same way.",
)
def _(test: Frame, training: Frame) -> Frame:
    return test[~test["text"].isin(tidy(training))]


@unseen_items.wrong(
    "part-of-a-text",
    "A text that is only part of a training text was taken as seen. Compare whole texts.",
)
def _(test: Frame, training: Frame) -> Frame:
    return test[[not any(text in seen for seen in tidy(training)) for text in tidy(test)]]


@unseen_items.wrong(
    "repeats-dropped",
    "A text that occurs twice in test was kept only once. Only the training texts count as seen.",
)
def _(test: Frame, training: Frame) -> Frame:
    return test[~tidy(test).isin(tidy(training)) & ~tidy(test).duplicated()]


@unseen_items.right
def _(test: Frame, training: Frame) -> Frame:
    seen = {text.strip(".!? ").casefold() for text in training["text"]}
    return test[[text.strip(".!? ").casefold() not in seen for text in test["text"]]]


@unseen_items.right
def _(test: Frame, training: Frame) -> Frame:
    return test.drop(test.index[tidy(test).isin(tidy(training))]).reset_index(drop=True)


CURVE = table_of(threshold=[0.75, 0.4, 0.1], precision=[0.9, 0.6, 0.5], recall=[0.3, 0.7, 0.8])
plot_pr_curve = Exercise(
    "plot_pr_curve",
    objective=4,
    section="A PR curve with its baseline",
    hints=[
        "ax.plot(across, up) takes two columns. Which of them goes across?",
        "The mean of a column of True and False is the share that are True.",
        "ax.set takes xlabel, ylabel, xlim and ylim. A limit is a pair: (low, high).",
    ],
    cases=[
        (CURVE, table_of(gold=["neg", "pos", "pos", "pos"], predicted=["neg"] * 4), "neg"),
        (CURVE, table_of(gold=["yes", "yes", "no", "yes", "no"]), "yes"),
    ],
    edge_cases=[
        (CURVE, table_of(gold=["pos", "pos"]), "neg"),
        (CURVE, table_of(gold=["neg", "neg"]), "neg"),
    ],
)


def pr_axes(across: Any, up: Any, baseline: Any) -> Any:
    fig, ax = plt.subplots()
    ax.plot(across, up)
    if baseline is not None:
        ax.axhline(baseline)
    ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1))
    return ax


@plot_pr_curve.wrong(
    "axes-swapped", "Precision is drawn across and recall up. ax.plot takes what goes across first."
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["precision"], curve["recall"], (table["gold"] == target).mean())


@plot_pr_curve.wrong(
    "threshold-across", "The threshold is drawn across. A PR curve has recall there."
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["threshold"], curve["precision"], (table["gold"] == target).mean())


@plot_pr_curve.wrong(
    "diagonal-baseline",
    "The diagonal is the baseline of a ROC curve. That of a PR curve is a level line.",
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    ax = pr_axes(curve["recall"], curve["precision"], None)
    ax.plot([0, 1], [0, 1])
    return ax


@plot_pr_curve.wrong(
    "no-baseline", "There is no level line. Without its baseline, nobody can judge a PR curve."
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["recall"], curve["precision"], None)


@plot_pr_curve.wrong(
    "curve-on-another-figure",
    "This Axes has the baseline but no curve. Draw both on the Axes that you return.",
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes([], [], (table["gold"] == target).mean())


@plot_pr_curve.wrong(
    "baseline-counts-rows", "That line is at the number of the target's rows. Draw their share."
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["recall"], curve["precision"], (table["gold"] == target).sum())


@plot_pr_curve.wrong(
    "baseline-at-half",
    "Random scores get an AUC of 0.5, but their precision is the target's share of the gold.",
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["recall"], curve["precision"], 0.5)


@plot_pr_curve.wrong(
    "absent-target",
    "It fails when the target is the gold of no row. Its share is then 0.",
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    share = table["gold"].value_counts(normalize=True)[target]
    return pr_axes(curve["recall"], curve["precision"], share)


@plot_pr_curve.wrong(
    "baseline-of-the-others", "That line is the share of the rows whose gold is not the target."
)
def _(curve: Frame, table: Frame, target: str) -> Any:
    return pr_axes(curve["recall"], curve["precision"], (table["gold"] != target).mean())


@plot_pr_curve.right
def _(curve: Frame, table: Frame, target: str) -> Any:
    ax = curve.plot(x="recall", y="precision", marker="o", drawstyle="steps-pre", title="PR curve")
    ax.hlines(list(table["gold"]).count(target) / len(table), 0, 1, label="random scores")
    ax.set(ylabel="Precision", xlim=(-0.02, 1.02), ylim=(0, 1.05))
    ax.legend()
    return ax


@plot_pr_curve.right
def _(curve: Frame, table: Frame, target: str) -> Any:
    share = np.mean(table["gold"] == target)
    plt.scatter(curve["recall"], curve["precision"])
    plt.plot([0, 1], [share, share], "k:")
    plt.xlabel("Recall (share of targets found)")
    plt.ylabel("Precision")
    plt.axis((0, 1, 0, 1))
    plt.show()
    return plt.gcf()


plot_systems = Exercise(
    "plot_systems",
    objective=4,
    section="Systems with intervals",
    hints=[
        "matplotlib takes names as positions: give it the column of systems as x.",
        "Draw the accuracies first, then the intervals, and then set the label and the limits.",
        "For yerr, the distance below is accuracy - low. The one above is high - accuracy.",
    ],
    cases=[
        (
            table_of(
                system=["old", "new", "big"],
                accuracy=[0.6, 0.7, 0.65],
                low=[0.5, 0.55, 0.6],
                high=[0.65, 0.75, 0.67],
            ),
        ),
        (
            table_of(
                system=["old", "new"],
                accuracy=[0.6234, 0.6234],
                low=[0.5156, 0.55],
                high=[0.7, 0.6844],
            ),
        ),
    ],
    edge_cases=[
        (table_of(system=["only"], accuracy=[0.6], low=[0.5], high=[0.6]),),
        (table_of(system=["old", "new"], accuracy=[0.5, 0.7], low=[0.5, 0.6], high=[0.6, 0.7]),),
        (
            table_of(
                system=["old", "new", "big"],
                accuracy=[0.5, 0.7, 0.6],
                low=[0.5, 0.6, 0.6],
                high=[0.6, 0.7, 0.65],
            ),
        ),
    ],
)


def bars_of(scores: Frame, errors: Any) -> Any:
    fig, ax = plt.subplots()
    ax.bar(scores["system"], scores["accuracy"], yerr=errors)
    ax.set(ylabel="accuracy", ylim=(0, 1))
    return ax


def distances(scores: Frame) -> list[Any]:
    return [scores["accuracy"] - scores["low"], scores["high"] - scores["accuracy"]]


@plot_systems.wrong(
    "no-intervals", "No interval is drawn, so a reader cannot tell a real gap from luck."
)
def _(scores: Frame) -> Any:
    return bars_of(scores, None)


@plot_systems.wrong(
    "ends-as-distances",
    "yerr was given the intervals' ends. It wants their distances from the accuracy.",
)
def _(scores: Frame) -> Any:
    return bars_of(scores, [scores["low"], scores["high"]])


@plot_systems.wrong(
    "interval-centred",
    "This puts the accuracy in the middle of its interval. Give yerr two lists: below and above.",
)
def _(scores: Frame) -> Any:
    return bars_of(scores, (scores["high"] - scores["low"]) / 2)


@plot_systems.wrong(
    "distances-swapped", "The intervals are upside down. yerr takes the distances below first."
)
def _(scores: Frame) -> Any:
    return bars_of(scores, distances(scores)[::-1])


@plot_systems.wrong(
    "axis-not-from-0-to-1",
    "The accuracy axis does not run from 0 to 1. On a shorter axis, small gaps can look large.",
    section="A misleading plot",
)
def _(scores: Frame) -> Any:
    fig, ax = plt.subplots()
    ax.errorbar(scores["system"], scores["accuracy"], distances(scores), fmt="o")
    ax.set_ylabel("accuracy")
    return ax


@plot_systems.right
def _(scores: Frame) -> Any:
    return bars_of(scores, distances(scores))


@plot_systems.right
def _(scores: Frame) -> Any:
    ranked = scores.sort_values("accuracy")
    fig, ax = plt.subplots()
    places = range(len(ranked))
    ax.errorbar(ranked["accuracy"], places, xerr=distances(ranked), fmt="s", capsize=4)
    ax.set_yticks(places, ranked["system"].str.title())
    ax.axvline(0.5, linestyle=":")
    ax.set(xlabel="Accuracy, with its 95% interval", xlim=(0, 1))
    return fig, ax


inbox_forecast = Exercise(
    "inbox_forecast",
    objective=2,
    section="The mix decides the winner",
    hints=[
        "Find each system's accuracy on the complaints, and on the praise.",
        "Multiply each by that slice's share of the chain's inbox, and add.",
        "The baseline is wrong on every complaint, and right on all the rest.",
    ],
)


@inbox_forecast.wrong(
    "test-set-mix",
    "Those are the accuracies on our test set. Weight the slices as in the chain's inbox.",
)
def _() -> Named:
    return {"distilbert": 101 / 132, "flan": 104 / 132, "baseline": 0.9}


@inbox_forecast.wrong(
    "shares-swapped", "The shares are swapped. In the inbox, the complaints are the small slice."
)
def _() -> Named:
    return {
        "distilbert": 0.9 * 45 / 59 + 0.1 * 56 / 73,
        "flan": 0.9 * 51 / 59 + 0.1 * 53 / 73,
        "baseline": 0.9,
    }


@inbox_forecast.wrong(
    "baseline-on-the-test-set",
    "That is the baseline's accuracy on our test set. How much of the inbox is praise?",
)
def _() -> Named:
    return {
        "distilbert": 0.1 * 45 / 59 + 0.9 * 56 / 73,
        "flan": 0.1 * 51 / 59 + 0.9 * 53 / 73,
        "baseline": 73 / 132,
    }


@inbox_forecast.right
def _() -> Named:
    return {"baseline": 0.9, "flan": 0.74, "distilbert": 0.77}


@inbox_forecast.right
def _() -> Any:
    right = pd.DataFrame({"distilbert": [45, 56], "flan": [51, 53], "baseline": [0, 73]})
    return right.div([59, 73], axis=0).mul([0.1, 0.9], axis=0).sum()
