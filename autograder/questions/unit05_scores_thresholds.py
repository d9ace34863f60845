"""Questions on scores, thresholds, curves and tuning."""

from random import Random

from evalcourse.questions import (
    Mistake,
    Option,
    Variant,
    arithmetic,
    choice,
    judgement,
    number,
    require,
    shown,
    table,
)
from evalcourse.questions.pictures import plot

RARE = [("posts", "abusive"), ("reviews", "fake"), ("emails", "fraudulent"), ("letters", "forged")]
TOPICS = ["sport", "politics", "health", "travel", "science", "music"]
SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]


def listed(hundredths: list[int]) -> str:
    return ", ".join(shown(each / 100) for each in hundredths)


@arithmetic(objective=1, section="Argmax", points=1, minutes=1.5)
def labels_from_scores(rng: Random) -> Variant:
    labels = rng.sample(TOPICS, 3)
    column = rng.randrange(3)
    rows = [rng.sample(range(5, rng.choice([48, 96]), 3), 3) for _ in range(6)]
    wins = [n for n, row in enumerate(rows, 1) if row[column] == max(row)]
    passes = [n for n, row in enumerate(rows, 1) if row[column] >= 50]
    both = set(wins) & set(passes)
    require(both)
    rules = {
        "argmax": (
            "Each item gets one label, by argmax.",
            wins,
            "has the highest score in its row",
        ),
        "threshold": (
            "Each item gets every label whose score is at or above the threshold 0.50.",
            passes,
            "scores 0.50 or more",
        ),
    }
    asked, other = rng.sample(list(rules), 2)
    rule, chosen, test = rules[asked]
    scores = table(
        ["item", *labels], *([n, *(shown(s / 100) for s in row)] for n, row in enumerate(rows, 1))
    )
    return number(
        f"""
        A model gives each news item a score for each of three labels.

        {scores}

        {rule} How many items get the label **{labels[column]}**?
        """,
        answer=len(chosen),
        places=0,
        solution=f"""
        Count the items where {labels[column]} {test}. Their numbers are
        {", ".join(map(str, chosen))}, so the count is {len(chosen)}.
        """,
        mistakes=[
            Mistake(
                "swapped argmax and threshold",
                len(rules[other][1]),
                f"That counts the items where it {rules[other][2]}.",
            ),
            Mistake("applied both rules", len(both), f"It is enough that the label {test}."),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=2, section="Two curves", points=1, minutes=2)
def point_at_a_threshold(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    scores = rng.sample(range(10, 96, 5), 12)
    targets, others = sorted(scores[:5], reverse=True), sorted(scores[5:], reverse=True)
    require(sum(targets) / 5 > sum(others) / 7)
    asked = rng.choice(["precision", "recall", "false positive rate"])
    threshold = rng.choice((others if asked == "false positive rate" else targets)[1:4])

    def fractions(lowest: int) -> dict[str, tuple[int, int]]:
        tp, fp = (sum(score >= lowest for score in each) for each in (targets, others))
        return {"precision": (tp, tp + fp), "recall": (tp, 5), "false positive rate": (fp, 7)}

    at = fractions(threshold)
    (top, bottom), (strict_top, strict_bottom) = at[asked], fractions(threshold + 1)[asked]
    return number(
        f"""
        A model scores 12 {items}, and flags those **at or above** the threshold
        {shown(threshold / 100)}.

        - The 5 that are {target} (the target) score {listed(targets)}.
        - The 7 others score {listed(others)}.

        What is its **{asked}** at this threshold?
        """,
        answer=top / bottom,
        solution=f"""
        It flags {at["recall"][0]} of the 5 targets and {at["false positive rate"][0]} of the 7
        others, counting the one that is exactly at the threshold. So the {asked} is {top} /
        {bottom} = {shown(top / bottom)}.
        """,
        mistakes=[
            Mistake(
                "left out the score at the threshold",
                strict_top / strict_bottom,
                "A score that equals the threshold is flagged too.",
            ),
            *(
                Mistake(f"gave the {name}", a / b, f"{a} / {b} is the {name}.")
                for name, (a, b) in at.items()
                if name != asked
            ),
            Mistake(
                "divided by all the items", top / 12, f"The {asked} is not a share of all 12 items."
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Two curves", points=2, minutes=1.5)
def choose_from_crossing_curves(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    names = sorted(rng.sample(SYSTEMS, 3))
    rates = [0.1, rng.choice([0.3, 0.4]), rng.choice([0.6, 0.7])]
    heights = [(0.2, 0.3, 0.4), (0.5, 0.6, 0.7), (0.8, 0.9, 1.0)]
    turn = dict(zip(names, rng.sample(range(3), 3), strict=True))
    recall = {name: [heights[i][(i + turn[name]) % 3] for i in range(3)] for name in names}
    place = rng.randrange(3)
    best = max(names, key=lambda name: recall[name][place])
    others = rng.randrange(200, 901, 100)
    allowed = round(others * rates[place])
    return choice(
        f"""
        The plot shows the ROC curves of three systems that flag {target} {items}. The test set has
        {others // 5} {items} that are {target} and {others} that are not. You may set any
        threshold, but may raise at most {allowed} false alarms on this test set.

        Which system can then find the most {target} {items}?
        """,
        picture=plot(
            "false positive rate",
            "recall",
            curves={
                name: [(0, 0), *zip(rates, recall[name], strict=True), (1, 1)] for name in names
            },
        ),
        options=[
            Option(
                name,
                name == best,
                "read the curves at the wrong rate",
                f"At a false positive rate of {rates[place]:g}, its recall is "
                f"{recall[name][place]:g}.",
            )
            for name in names
        ],
        solution=f"""
        The limit is a false positive rate of {allowed} / {others} = {rates[place]:g}. There,
        {best}'s curve is highest, with a recall of {recall[best][place]:g}. The curves cross, so no
        system is best everywhere.
        """,
    )


@judgement(objective=2, section="When the target is rare", points=2, minutes=2.5)
def what_a_roc_point_hides(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    targets, others = rng.randrange(40, 121, 10), rng.randrange(600, 2001, 100)
    rate, recall = rng.randint(1, 2) / 10, rng.randint(6, 9) / 10
    tp, fp = round(targets * recall), round(others * rate)
    return number(
        f"""
        A test set has {targets} {items} that are {target} and {others} that are not. The plot shows
        a detector's ROC curve. It is run at the threshold of the point marked T, which lies on a
        crossing of the grid, and a person reads everything that it flags.

        What share of the {items} that the person reads are really {target}? Give a number from 0 to
        1.
        """,
        picture=plot(
            "false positive rate",
            "recall",
            curves={"detector": [(0, 0), (rate, recall), (0.8, recall + 0.1), (1, 1)]},
            dots={"T": (rate, recall)},
        ),
        answer=tp / (tp + fp),
        solution=f"""
        At T, recall is {recall:g} and the false positive rate is {rate:g}. That is {recall:g} ×
        {targets} = {tp} hits and {rate:g} × {others} = {fp} false alarms. The share asked for is
        precision: {tp} / {tp + fp} = {shown(tp / (tp + fp))}. A small rate of many items is still
        many false alarms.
        """,
        mistakes=[
            Mistake(
                "gave the recall", recall, "That is the share of the targets that are flagged."
            ),
            Mistake(
                "took 1 − FPR for precision",
                1 - rate,
                "That is the share of the non-targets that are left alone.",
            ),
            Mistake(
                "ignored the sizes of the classes",
                recall / (recall + rate),
                "The two rates are shares of different totals. Turn each into a count first.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="What AUC means", points=2, minutes=2.5)
def auc_by_counting(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    scores = rng.sample(range(10, 96, 5), 6)
    targets, others = sorted(scores[:3], reverse=True), sorted(scores[2:], reverse=True)
    wins = [sum(mine > other for other in others) for mine in targets]
    answer = (sum(wins) + 0.5) / 12
    require(answer > 0.5)
    return number(
        f"""
        A model scores seven {items}. A higher score means more likely {target}.

        - The 3 that are {target} (the target) score {listed(targets)}.
        - The 4 others score {listed(others)}.

        What is its **AUC**, the area under its ROC curve? A tie gets half credit.
        """,
        answer=answer,
        solution=f"""
        There are 3 × 4 = 12 pairs of a target and another item. The target scores higher in
        {" + ".join(map(str, wins))} = {sum(wins)} of them, and one pair ties. AUC = ({sum(wins)} +
        0.5) / 12 = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "counted the tie as wrong",
                sum(wins) / 12,
                f"The pair that ties at {shown(scores[2] / 100)} earns a half.",
            ),
            Mistake(
                "counted the tie as right",
                (sum(wins) + 1) / 12,
                f"The pair that ties at {shown(scores[2] / 100)} earns only a half.",
            ),
            Mistake(
                "counted the pairs in the wrong order",
                1 - answer,
                "Count the pairs in which the target scores higher.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="Average precision", points=2, minutes=2)
def average_precision_of_a_ranking(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    size = rng.randint(7, 9)
    ranks = sorted(rng.sample(range(1, size), 3))
    precisions = [found / rank for found, rank in enumerate(ranks, 1)]
    every_rank = range(1, size + 1)
    ranking = table(
        ["rank", *every_rank], [f"{target}?", *("yes" if n in ranks else "no" for n in every_rank)]
    )
    return number(
        f"""
        A model ranks all {size} {items} of a test set, with the highest score at rank 1 and no
        ties. The target is *{target}*, and the table gives the gold.

        {ranking}

        What is the **average precision** (AP), with no smoothing of the curve?
        """,
        answer=sum(precisions) / 3,
        solution=f"""
        Stop at each target, and take the precision down to there. Then average:
        ({" + ".join(f"{found}/{rank}" for found, rank in enumerate(ranks, 1))}) / 3 =
        {shown(sum(precisions) / 3)}.
        """,
        mistakes=[
            Mistake(
                "averaged over every rank",
                sum(sum(rank <= n for rank in ranks) / n for n in every_rank) / size,
                "Take the precision only at the ranks that hold a target.",
            ),
            Mistake(
                "divided by all the items",
                sum(precisions) / size,
                "Divide by the number of targets, 3.",
            ),
            Mistake(
                "averaged 1 / rank",
                sum(1 / rank for rank in ranks) / 3,
                "The precision at a target counts the targets above it too.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="AUC", points=2, minutes=1.5)
def auc_after_a_change(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    auc, level = rng.randint(71, 94) / 100, shown(rng.randint(2, 8) / 10)
    same, flipped, chance, unknown = (
        shown(auc),
        shown(1 - auc),
        "0.50",
        "It cannot be known from this",
    )
    events = {
        same: [
            f"Every score is multiplied by {level}.",
            f"The number {level} is subtracted from every score.",
            "Every score is squared.",
        ],
        flipped: [
            "Every score s is replaced by 1 − s.",
            f"Every score is multiplied by −{level}.",
            "The other class is made the target, and the same scores are used as scores for it.",
        ],
        chance: [
            f"Every score is replaced by {level}.",
            "Every score is replaced by the mean of all the scores.",
        ],
        unknown: [
            f"Every score at or above {level} is replaced by 1, and every other by 0.",
            f"The number {level} is added to the scores of the longest {items} only.",
        ],
    }
    reasons = {
        same: (
            "thought that the order survives",
            "AUC stays the same when every pair keeps its order.",
        ),
        flipped: (
            "thought that the order is reversed",
            "AUC becomes 1 − AUC when every pair's order is reversed.",
        ),
        chance: ("thought that all order is lost", "AUC is 0.50 when every pair ties."),
        unknown: (
            "thought that the single scores are needed",
            "The single scores are needed when some pairs may change their order, or come to "
            "tie, and others not.",
        ),
    }
    right = rng.choice(list(events))
    return choice(
        f"""
        A model gives {items} scores between 0 and 1. With *{target}* as the target, its AUC is
        {same}. {rng.choice(events[right])}

        What is the AUC now?
        """,
        options=[
            Option(each, each == right, *reasons[each]) for each in (flipped, chance, same, unknown)
        ],
        solution="AUC depends only on the order within each pair of a target and another item. "
        f"{reasons[right][1]} That is the case here.",
    )


@judgement(objective=4, section="Tune on dev, report on test", points=2, minutes=1.5)
def the_score_to_report(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    thresholds = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    chosen, lucky = rng.sample([0, 1, 2, 4, 5], 2)
    require(abs(chosen - lucky) <= 3)
    top = rng.randint(72, 88)
    dev = [(top - 4 * abs(n - chosen) - rng.randint(0, 1)) / 100 for n in range(6)]
    test = [(top - 4 - 4 * abs(n - lucky) - rng.randint(0, 1)) / 100 for n in range(6)]
    results = table(
        ["threshold", *thresholds],
        ["F1 on dev", *map(shown, dev)],
        ["F1 on test", *map(shown, test)],
    )
    return number(
        f"""
        You are tuning the threshold of a model that flags {target} {items}, to get the best F1. A
        colleague has run every threshold on both the development set and the test set.

        {results}

        Which F1 from the table should you report as the tuned model's result?
        """,
        answer=test[chosen],
        solution=f"""
        Choose on dev, where the threshold {thresholds[chosen]} is best. Then report what that
        threshold gives on the test set: {shown(test[chosen])}. The peak of either row owes
        something to luck, which will not come along to new data.
        """,
        mistakes=[
            Mistake(
                "tuned on the test set",
                test[lucky],
                "That threshold was chosen by looking at the test set's gold.",
            ),
            Mistake(
                "reported the dev score",
                dev[chosen],
                "Dev chose the threshold, so its score there is flattered.",
            ),
            Mistake(
                "kept the threshold at 0.5",
                test[3],
                "0.5 is only a habit. Dev is there to choose a better one.",
            ),
        ],
        redraw_if_close=True,
    )
