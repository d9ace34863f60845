"""Questions on costs, prevalence, intervals and agreement."""

from math import sqrt
from random import Random

from evalcourse.questions import (
    Change,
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
    what_happens,
)

RARE = [("posts", "abusive"), ("reviews", "fake"), ("emails", "fraudulent"), ("letters", "forged")]
SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]


def contingency_table(target: str, tp: int, fp: int, fn: int, tn: int) -> str:
    header = ["", f"model: {target}", "model: other"]
    return table(header, [f"gold: {target}", tp, fn], ["gold: other", fp, tn])


@judgement(objective=1, section="Putting a price on mistakes", points=2, minutes=2.5)
def cheapest_policy(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    total, targets = rng.randrange(300, 501, 50), rng.randrange(40, 61, 5)
    careful, eager = rng.sample(SYSTEMS, 2)
    counts = {
        careful: (rng.randint(4, 9), rng.randint(22, 30)),
        eager: (rng.randint(40, 70), rng.randint(8, 13)),
    }
    rows = [[name, *counts[name]] for name in sorted(counts)]
    errors = {f"Use {name}": counts[name] for name in sorted(counts)}
    errors |= {"Flag nothing": (0, targets), "Flag everything": (total - targets, 0)}
    alarm, miss = rng.choice(
        [
            (rng.choice([10, 12, 15]), 1),
            (rng.choice([3, 4]), 2),
            (1, rng.randint(6, 12)),
            (1, rng.choice([50, 60, 80])),
        ]
    )
    cost = {name: alarm * fp + miss * fn for name, (fp, fn) in errors.items()}
    best, second = sorted(cost, key=lambda name: cost[name])[:2]
    require(cost[best] < cost[second])
    lures = {
        min(
            errors, key=lambda name: miss * errors[name][0] + alarm * errors[name][1]
        ): "swapped the prices",
        min(
            errors, key=lambda name: sum(errors[name])
        ): "counted the mistakes without their prices",
    }
    sums = {
        name: f"{fp} × {alarm} + {fn} × {miss} = {cost[name]}" for name, (fp, fn) in errors.items()
    }
    return choice(
        f"""
        Of {total} {items}, {targets} are {target}. Flagging one that is not {target} costs
        £{alarm}, and missing one that is {target} costs £{miss}. Nothing else has a cost. Two
        systems were tried on them.

        {table(["system", "false positives", "false negatives"], *rows)}

        Which policy costs least on these {items}?
        """,
        options=[
            Option(
                name,
                name == best,
                lures.get(name, "missed a cheaper policy"),
                f"That costs {sums[name]}.",
            )
            for name in errors
        ],
        solution=f"""
        Price each policy's false alarms and misses. Flagging nothing misses all {targets} targets,
        and flagging everything raises {total - targets} false alarms.

        {table(["policy", "cost in £"], *sums.items())}

        The cheapest costs £{cost[best]}.
        """,
    )


@judgement(objective=2, section="Prevalence", points=2, minutes=2)
def move_to_another_prevalence(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    found, false_rate = rng.randrange(60, 96, 5), rng.randrange(5, 31, 5)
    old, new = rng.sample([rng.randint(2, 8), rng.randrange(30, 51, 5)], 2)

    def scores(share: int) -> dict[str, float]:
        tp, fp, tn = share * found, (100 - share) * false_rate, (100 - share) * (100 - false_rate)
        return {
            "precision": tp / (tp + fp),
            "F1": 2 * tp / (tp + fp + 100 * share),
            "accuracy": (tp + tn) / 10000,
            "recall": found / 100,
            "balanced accuracy": (found + 100 - false_rate) / 200,
        }

    reasons = {
        "precision": (
            "Precision sets the hits against the false alarms, and their numbers follow the "
            "classes' sizes"
        ),
        "F1": "F1 follows precision, which depends on the classes' sizes",
        "accuracy": (
            f"Accuracy mixes {found}% right on the targets with {100 - false_rate}% right on the "
            "rest, by the classes' sizes"
        ),
        "recall": "Recall looks only at the targets",
        "balanced accuracy": "Balanced accuracy scores each class apart, whatever its size",
    }
    before, after = scores(old), scores(new)
    first, second = (
        Change(
            name,
            before[name],
            after[name],
            f"{reasons[name]}: {shown(before[name], 3)} before, and {shown(after[name], 3)} after.",
        )
        for name in rng.sample(list(reasons), 2)
    )
    return choice(
        f"""
        Wherever it is used, a filter flags {found}% of the {target} {items} (the target) and
        {false_rate}% of the others. It moves from a site where {old}% of {items} are {target} to
        one where {new}% are.

        What happens to its scores?
        """,
        options=what_happens(rng, first, second),
        solution=f"{first.reason} {second.reason}",
    )


@arithmetic(objective=2, section="Balanced accuracy", points=1, minutes=1.5)
def balanced_accuracy_from_a_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, fp, fn, tn = (rng.randint(*span) for span in [(10, 40), (15, 70), (10, 35), (250, 450)])
    answer = (tp / (tp + fn) + tn / (tn + fp)) / 2
    return number(
        f"""
        A model looks for {target} {items}.

        {contingency_table(target, tp, fp, fn, tn)}

        What is its **balanced accuracy**?
        """,
        answer=answer,
        solution=f"""
        Take the recall of each class in the gold, and average: ({tp}/{tp + fn} + {tn}/{tn + fp}) /
        2 = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "gave the accuracy",
                (tp + tn) / (tp + fp + fn + tn),
                "That is plain accuracy, in which the large class drowns the small.",
            ),
            Mistake(
                "averaged the precisions",
                (tp / (tp + fp) + tn / (tn + fn)) / 2,
                "Divide by each class's total in the gold, not by the model's.",
            ),
            Mistake(
                "averaged precision and recall",
                (tp / (tp + fp) + tp / (tp + fn)) / 2,
                "The two parts are the recalls of the two classes.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=2, section="MCC", points=1, minutes=2)
def mcc_from_a_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, fp, fn, tn = (rng.randint(*span) for span in [(8, 20), (4, 14), (4, 12), (25, 50)])
    bottom = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    answer = (tp * tn - fp * fn) / sqrt(bottom)
    return number(
        f"""
        A model looks for {target} {items}.

        {contingency_table(target, tp, fp, fn, tn)}

        MCC = (TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN)).

        What is its **MCC**?
        """,
        answer=answer,
        solution=f"""
        The top is {tp} × {tn} − {fp} × {fn} = {tp * tn - fp * fn}. The bottom is
        √({tp + fp} × {tp + fn} × {tn + fp} × {tn + fn}) = {shown(sqrt(bottom), 1)}. So MCC is
        {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "left out the root",
                answer / sqrt(bottom),
                "Take the square root of the product of the four totals.",
            ),
            Mistake(
                "added the two products",
                (tp * tn + fp * fn) / sqrt(bottom),
                "The product of the mistakes is subtracted.",
            ),
            Mistake("swapped true and false", -answer, "The right answers' product comes first."),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="One resample at a time", points=2, minutes=1.5)
def width_of_the_next_interval(rng: Random) -> Variant:
    accuracy = rng.randint(78, 80) / 100  # the widths below hold only for these
    size, width = rng.choice([(400, 0.08), (1600, 0.04), (176, 0.12), (64, 0.2)])
    resamples, more_resamples = rng.choice([1000, 2000]), rng.choice([4, 16])
    more_items = rng.choice([0.25, 1, 4, 16])
    new_size, factor = round(size * more_items), 1 / sqrt(more_items)
    needs = {0.25: "16 times as many", 0.5: "4 times as many", 1: "as many", 2: "a quarter as many"}
    return choice(
        f"""
        A model has an accuracy of {shown(accuracy)} on {size} test items. With {resamples}
        resamples, its 95% bootstrap interval is about {shown(width)} wide. It is then scored on a
        separate test set of {new_size} items of the same kind, with {resamples * more_resamples}
        resamples, and its accuracy is much the same.

        About how wide will the interval for that second set be?
        """,
        options=[
            Option(
                shown(width * each),
                each == factor,
                "expected the width to shrink in step with the items"
                if each == 1 / more_items
                else "thought that more resamples narrow it"
                if each < factor
                else "misjudged what the number of items does",
                f"That width needs about {words} test items as before. More resamples only steady "
                "the ends.",
            )
            for each, words in needs.items()
        ],
        solution=f"""
        Only the number of test items matters, and it takes four times as many to halve the width.
        There are {needs[factor]} as before, so the width is about {shown(width * factor)}.
        """,
    )


@judgement(objective=3, section="A paired test", points=2, minutes=1.5)
def read_the_paired_test(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    sign, clear = rng.choice([(1, True), (-1, True), (rng.choice([1, -1]), False)])
    reach = rng.randint(18, 26)
    lead = sign * (reach + rng.randint(5, 12) if clear else reach - rng.randint(4, 9))
    score = rng.randint(740, 820)

    def row(name: str, middle: int, half: int) -> list[str]:
        low, high = (shown(end / 1000, 3) for end in (middle - half, middle + half))
        return [name, shown(middle / 1000, 3), f"{low} to {high}"]

    lead_row = row(f"{first} minus {second}", lead, reach)
    rows = [
        row(first, score + lead, rng.randint(30, 34)),
        row(second, score, rng.randint(30, 34)),
        lead_row,
    ]
    winner = first if lead > 0 else second
    verdict = f"{winner} is significantly better" if clear else "we cannot tell which is better"
    return choice(
        f"""
        Two systems are scored on one test set, and a bootstrap scores both on the same resamples.

        {table(["accuracy of", "on the test set", "95% interval"], *rows)}

        What should the report say?
        """,
        options=[
            *(
                Option(
                    f"{name} is significantly more accurate",
                    clear and name == winner,
                    "read the lead the wrong way round"
                    if name != winner
                    else "trusted a lead whose interval holds 0",
                    f"That needs the interval of {first} minus {second} to lie wholly {side} 0.",
                )
                for name, side in [(first, "above"), (second, "below")]
            ),
            Option(
                "This test cannot tell which is better",
                not clear,
                "went by the overlap of the two intervals",
                "That is so when the interval of the lead holds 0. Whether their own intervals "
                "overlap does not settle it.",
            ),
            Option(
                "The two are shown to be equally accurate",
                False,
                "took not significant for equal",
                "No interval shows that two systems are equal. At most it fails to tell them "
                "apart.",
            ),
        ],
        solution=f"""
        The systems' own intervals overlap, but that does not settle it. The interval of the lead is
        {lead_row[2]}, which {"leaves out" if clear else "holds"} 0.
        So {verdict}.
        """,
    )


@arithmetic(objective=4, section="How good is the gold?", points=2, minutes=3)
def kappa_from_a_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    both, only_first, only_second = rng.randint(8, 24), rng.randint(3, 14), rng.randint(3, 14)
    neither = 100 - both - only_first - only_second
    first, second = (both + only_first) / 100, (both + only_second) / 100
    observed, chance = (both + neither) / 100, first * second + (1 - first) * (1 - second)
    answer = (observed - chance) / (1 - chance)
    counts = table(
        ["", f"Ben: {target}", "Ben: other"],
        [f"Ana: {target}", both, only_first],
        ["Ana: other", only_second, neither],
    )
    return number(
        f"""
        Two raters, Ana and Ben, label the same 100 {items}.

        {counts}

        What is **Cohen's kappa**?
        """,
        answer=answer,
        solution=f"""
        Observed agreement is ({both} + {neither}) / 100 = {shown(observed)}. Ana calls
        {shown(first)} of them {target}, and Ben {shown(second)}, so chance agreement is
        {shown(first)} × {shown(second)} + {shown(1 - first)} × {shown(1 - second)} =
        {shown(chance, 4)}. Kappa is ({shown(observed)} − {shown(chance, 4)}) / (1 −
        {shown(chance, 4)}) = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "gave the observed agreement",
                observed,
                "Some of that agreement is chance. Kappa takes it out.",
            ),
            Mistake(
                "did not divide",
                observed - chance,
                "Divide by what chance left to gain: 1 − chance agreement.",
            ),
            Mistake(
                "took chance to be a half",
                2 * observed - 1,
                "Chance agreement comes from how often each rater uses each label.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=4, section="Agreement beyond chance", points=2, minutes=2.5)
def agreement_that_is_only_chance(rng: Random) -> Variant:
    labels = rng.sample(["polite", "urgent", "ironic", "formal", "angry", "vague"], 4)
    share = dict(zip(labels, [*rng.sample([0.05, 0.1, 0.15, 0.2], 3), 0.5], strict=True))
    rng.shuffle(labels)
    chance = {label: p**2 + (1 - p) ** 2 for label, p in share.items()}
    weak = rng.choice([label for label in labels if share[label] < 0.3])
    kappa = {label: rng.uniform(0.55, 0.8) if share[label] < 0.5 else 0.46 for label in labels}
    observed = {label: chance[label] + kappa[label] * (1 - chance[label]) for label in labels}
    observed[weak] = chance[weak]
    observed = {label: float(shown(value)) for label, value in observed.items()}
    lowest = min(labels, key=lambda label: observed[label])
    results = table(
        ["question", "each rater says yes to", "the two agree on"],
        *([f"Is it {label}?", f"{share[label]:.0%}", f"{observed[label]:.0%}"] for label in labels),
    )
    return choice(
        f"""
        Two raters answer four yes-or-no questions about each of 2000 messages.

        {results}

        On which question do they agree only about as often as they would without reading the
        messages, if each kept to the same share of yeses?
        """,
        options=[
            Option(
                f"Is it {label}?",
                label == weak,
                "went by the observed agreement"
                if label == lowest
                else "misjudged chance agreement",
                f"By chance they would agree on {chance[label]:.1%}, and they do on "
                f"{observed[label]:.0%}.",
            )
            for label in labels
        ],
        solution=f"""
        By chance, both say yes or both say no. For *{weak}* that is {share[weak]:g} ×
        {share[weak]:g} + {1 - share[weak]:g} × {1 - share[weak]:g} = {shown(chance[weak], 3)},
        which is about what they reach: kappa is near 0. On each other question they are well above
        chance.
        """,
    )
