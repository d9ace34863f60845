"""Questions on confusion matrices, averages over classes, and sets of labels."""

from itertools import product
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

TASKS = [
    ("messages", ["billing", "delivery", "returns", "safety"]),
    ("news items", ["sport", "politics", "health", "travel"]),
    ("posts", ["Dutch", "German", "Danish", "Swedish"]),
    ("manuscripts", ["law", "medicine", "poetry", "religion"]),
]
SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
Matrix = dict[str, dict[str, int]]  # gold label, then the model's


def matrix_of(rng: Random, labels: list[str], right: list[int], most_wrong: int) -> Matrix:
    return {
        gold: {said: hits if said == gold else rng.randint(1, most_wrong) for said in labels}
        for gold, hits in zip(labels, right, strict=True)
    }


def printed(matrix: Matrix, gold_in_rows: bool) -> str:
    rows, columns = ("gold", "model") if gold_in_rows else ("model", "gold")
    return table(
        ["", *(f"{columns}: {label}" for label in matrix)],
        *(
            [f"{rows}: {a}", *(matrix[a][b] if gold_in_rows else matrix[b][a] for b in matrix)]
            for a in matrix
        ),
    )


def totals(matrix: Matrix) -> tuple[dict[str, int], dict[str, int]]:
    """How often each label is in the gold, and how often the model gives it."""
    support = {label: sum(matrix[label].values()) for label in matrix}
    return support, {label: sum(row[label] for row in matrix.values()) for label in matrix}


@arithmetic(objective=1, section="One class against the rest", points=1, minutes=1.5)
def fold_the_matrix(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    labels = rng.sample(labels, 3)
    matrix, target = matrix_of(rng, labels, rng.sample(range(20, 60), 3), 12), rng.choice(labels)
    others = [label for label in labels if label != target]
    cells = {
        "false positives": [matrix[gold][target] for gold in others],
        "false negatives": [matrix[target][said] for said in others],
        "true negatives": [matrix[gold][said] for gold, said in product(others, others)],
    }
    meaning = {
        "false positives": f"the model says {target} and the gold does not",
        "false negatives": f"the gold says {target} and the model does not",
        "true negatives": f"neither the gold nor the model says {target}",
    }
    asked = rng.choice(list(cells))
    answer = sum(cells[asked])
    mistakes = [
        Mistake(f"counted the {each}", sum(cells[each]), f"Those are the {each}: {meaning[each]}.")
        for each in cells
        if each != asked
    ]
    if asked == "true negatives":
        diagonal = sum(matrix[label][label] for label in others)
        why = f"A mix-up between {others[0]} and {others[1]} is also a true negative for {target}."
        mistakes.append(Mistake("kept to the diagonal", diagonal, why))
    else:
        whole = answer + matrix[target][target]
        mistakes.append(
            Mistake("included the hits", whole, "The diagonal cell holds the true positives.")
        )
    return number(
        f"""
        A model gives one label to each of some {items}. This is its confusion matrix.

        {printed(matrix, rng.random() < 0.5)}

        With **{target}** as the target class, against the rest, how many **{asked}** are there?
        """,
        answer=answer,
        places=0,
        solution=f"Add the cells in which {meaning[asked]}: {' + '.join(map(str, cells[asked]))} "
        f"= {answer}.",
        mistakes=mistakes,
        redraw_if_close=True,
    )


@judgement(objective=1, section="Real mistakes", points=2, minutes=2.5)
def trace_the_complaint(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    matrix = matrix_of(rng, labels, [rng.randint(18, 45) for _ in labels], 4)
    overlooked, overused = rng.sample(labels, 2)
    matrix[overlooked][overused] += rng.randint(18, 30)
    support, said = totals(matrix)
    metric = rng.choice(["precision", "recall"])
    bottom, right, mirror = (
        (said, overused, overlooked) if metric == "precision" else (support, overlooked, overused)
    )
    score = {label: matrix[label][label] / bottom[label] for label in labels}
    require(all(score[label] > score[right] + 0.08 for label in labels if label != right))
    complaint = {
        "precision": (
            f"When I open the folder for one label, far too many of the {items} in it do not "
            "belong there."
        ),
        "recall": (
            f"For one label, far too many of the {items} that belong in its folder end up "
            "elsewhere."
        ),
    }
    return choice(
        f"""
        A model files {items} in four folders, one for each label.

        {printed(matrix, rng.random() < 0.5)}

        A user complains: "{complaint[metric]}" Which label fits the complaint best?
        """,
        options=[
            Option(
                label,
                label == right,
                "read the matrix the wrong way round"
                if label == mirror
                else "missed the largest confusion",
                f"The {metric} for {label} is {matrix[label][label]}/{bottom[label]} = "
                f"{shown(score[label])}.",
            )
            for label in labels
        ],
        solution=f"""
        The complaint is of low {metric}. The largest confusion is {matrix[overlooked][overused]}
        {items} whose gold is {overlooked} and which the model calls {overused}. It lowers the
        recall for {overlooked} and the precision for {overused}. So the label is {right}, with a
        {metric} of {shown(score[right])}.
        """,
    )


@arithmetic(objective=2, section="Macro and weighted averages", points=2, minutes=2)
def average_the_classes(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    labels = rng.sample(labels, 3)
    large, middle, small = rng.sample(labels, 3)
    hits = {large: rng.randint(70, 110), middle: rng.randint(15, 30), small: rng.randint(3, 9)}
    matrix = matrix_of(rng, labels, [hits[label] for label in labels], 3)
    matrix[middle][large] += rng.randint(8, 20)
    matrix[small][large] += rng.randint(8, 20)
    support, said = totals(matrix)
    f1 = {label: round(2 * hits[label] / (support[label] + said[label]), 2) for label in labels}
    total = sum(support.values())
    value = {
        "macro": sum(f1.values()) / 3,
        "weighted": sum(f1[label] * support[label] for label in labels) / total,
    }
    working = {
        "macro": (
            f"Macro F1 gives every class the same weight: ({' + '.join(map(shown, f1.values()))}) "
            "/ 3"
        ),
        "weighted": "Weighted F1 weighs each class by its gold items: "
        f"({' + '.join(f'{support[label]} × {shown(f1[label])}' for label in labels)}) / {total}",
    }
    asked, other = rng.sample(list(value), 2)
    results = table(
        ["label", "in the gold", "given by the model", "F1"],
        *([label, support[label], said[label], shown(f1[label])] for label in labels),
    )
    return number(
        f"""
        A model gives one label to each of {total} {items}.

        {results}

        From the F1 scores in the table, what is its **{asked} F1**?
        """,
        answer=value[asked],
        solution=f"{working[asked]} = {shown(value[asked])}.",
        mistakes=[
            Mistake(
                "swapped macro and weighted",
                value[other],
                f"That is the {other} F1. {working[other]}.",
            ),
            Mistake(
                "weighted by the model's counts",
                sum(f1[label] * said[label] for label in labels) / total,
                "You weighted each class by how often the model gave it. Neither average does "
                "that.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=2, section="The micro average", points=1, minutes=2)
def micro_f1_from_the_matrix(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    labels = rng.sample(labels, 3)
    hits = rng.sample([rng.randint(50, 90), rng.randint(12, 25), rng.randint(3, 9)], 3)
    matrix = matrix_of(rng, labels, hits, 9)
    support, said = totals(matrix)
    right, total = sum(hits), sum(support.values())
    wrong = total - right
    return number(
        f"""
        A model gives exactly one label to each of {total} {items}.

        {printed(matrix, gold_in_rows=True)}

        What is its **micro F1** over all three classes?
        """,
        answer=right / total,
        solution=f"""
        The pooled TP is the diagonal, {right}. Each of the {wrong} mistakes is one class's FP and
        another's FN. So micro F1 is {2 * right} / ({2 * right} + {wrong} + {wrong}) =
        {shown(right / total)}, which is the accuracy.
        """,
        mistakes=[
            Mistake(
                "gave the macro F1",
                sum(2 * matrix[c][c] / (support[c] + said[c]) for c in labels) / 3,
                "That is the mean of the classes' F1s. Micro F1 pools the counts first.",
            ),
            Mistake(
                "counted each mistake once",
                2 * right / (2 * right + wrong),
                "Every mistake is both an FP for one class and an FN for another.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Macro and weighted averages", points=2, minutes=2)
def the_averages_after_an_update(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    labels = rng.sample(labels, 3)
    large, middle, small = rng.sample(labels, 3)
    support = {
        large: rng.randrange(600, 901, 50),
        middle: rng.randrange(150, 251, 50),
        small: rng.randrange(40, 71, 10),
    }
    old = {large: rng.randint(82, 90), middle: rng.randint(62, 75), small: rng.randint(35, 55)}
    sign, step = rng.choice([1, -1]), rng.randint(2, 4)
    moves = {
        large: sign * step,
        middle: 0,
        small: -sign * rng.choice([1, step, step + 6, step + 11]),
    }
    plain, weighted = sum(moves.values()), sum(moves[c] * support[c] for c in labels)
    macro_f1 = Change(
        "macro F1",
        0,
        plain,
        f"Macro F1 counts each class alike, and the changes add up to {shown(plain / 100)}.",
    )
    weighted_f1 = Change(
        "weighted F1",
        0,
        weighted,
        "Weighted F1 multiplies each change by the class's support: "
        f"{shown(support[large] * moves[large] / 100, 1)} for {large}, against "
        f"{shown(support[small] * moves[small] / 100, 1)} for {small}.",
    )
    results = table(
        ["label", "support", "F1 before", "F1 after"],
        *([c, support[c], shown(old[c] / 100), shown((old[c] + moves[c]) / 100)] for c in labels),
    )
    return choice(
        f"""
        A model that labels {items} is updated, and scored again on the same test set.

        {results}

        Going by the F1 scores in the table, what happens to the two averages?
        """,
        options=what_happens(rng, macro_f1, weighted_f1),
        solution=f"{macro_f1.reason} {weighted_f1.reason}",
    )


@judgement(objective=2, section="The micro average", points=2, minutes=1.5)
def choose_by_the_right_score(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    rare = rng.choice(labels)
    wishes = {
        "micro F1": (
            f"as many {items} as possible must get the right label, whichever label that is"
        ),
        "macro F1": (
            "doing well on a rare label matters exactly as much as doing well on a common one"
        ),
        f"precision for {rare}": (
            f"what is labelled {rare} must really be {rare}; nothing else matters"
        ),
        f"recall for {rare}": (
            f"what is really {rare} must be labelled {rare}; nothing else matters"
        ),
    }
    lows = dict(zip(wishes, [80, 62, 50, 50], strict=True))
    best_at = dict(zip(SYSTEMS, rng.sample(list(wishes), 4), strict=True))
    asked = rng.choice(list(wishes))
    results = table(
        ["system", *wishes],
        *(
            [name, *(shown((lows[m] + rng.randint(0, 4) + 8 * (m == best)) / 100) for m in wishes)]
            for name, best in best_at.items()
        ),
    )
    return choice(
        f"""
        Four systems give each of some {items} one of four labels, of which *{rare}* is the rarest.

        {results}

        The client says that {wishes[asked]}. Which system suits the client best?
        """,
        options=[
            Option(
                name,
                best == asked,
                f"went by {best.removesuffix(f' for {rare}')}",
                f"It has the best {best}, which is the score to use when {wishes[best]}.",
            )
            for name, best in best_at.items()
        ],
        solution=f"""
        The score for this wish is {asked}, and {next(n for n in SYSTEMS if best_at[n] == asked)}
        has the highest. Micro F1 values every item alike, and macro F1 every class. Precision asks
        whether a label can be trusted, and recall whether its items are found.
        """,
    )


@arithmetic(objective=3, section="Several labels at once", points=2, minutes=2.5)
def micro_f1_for_sets_of_labels(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    gold = [set(rng.sample(labels, size)) for size in rng.sample([1, 2, 2, 3], 4)]
    predicted = [each ^ set(rng.sample(labels, rng.choice([0, 1, 1, 2]))) for each in gold]
    require(all(predicted))
    pairs = list(zip(gold, predicted, strict=True))
    tp = sum(len(g & p) for g, p in pairs)
    fp, fn = sum(map(len, predicted)) - tp, sum(map(len, gold)) - tp
    require(fp and fn)
    answer = 2 * tp / (2 * tp + fp + fn)
    rows = [[n, ", ".join(sorted(g)), ", ".join(sorted(p))] for n, (g, p) in enumerate(pairs, 1)]
    return number(
        f"""
        Each of four {items} can have several labels.

        {table(["item", "gold labels", "the model's labels"], *rows)}

        What is the model's **micro F1**?
        """,
        answer=answer,
        solution=f"""
        Compare the two sets for each item, and pool the counts. There are {tp} labels in both, {fp}
        only in the model's, and {fn} only in the gold. Micro F1 is {2 * tp} / ({2 * tp} + {fp} +
        {fn}) = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "gave the exact set match",
                sum(g == p for g, p in pairs) / 4,
                "That is the share of wholly right items. Micro F1 gives credit for each label.",
            ),
            Mistake(
                "gave the precision",
                tp / (tp + fp),
                "That is micro precision, which ignores the missed labels.",
            ),
            Mistake(
                "gave the recall",
                tp / (tp + fn),
                "That is micro recall, which ignores the extra labels.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="Several labels at once", points=2, minutes=1.5)
def part_marks_or_none(rng: Random) -> Variant:
    items, labels = rng.choice(TASKS)
    a, b, c, d = rng.sample(labels, 4)
    gold = {a, b, c}
    guesses = [gold, gold, {a, b}, {a}, {a, b, d}, {a, b, c, d}]
    old, new = rng.sample(guesses, 2)
    require(len(old ^ new) == 1)
    (label,) = old ^ new
    outcome = {
        (True, True): "turns a false negative into a true positive",
        (True, False): "adds a false positive",
        (False, True): "turns a true positive into a false negative",
        (False, False): "takes away a false positive",
    }[label in new, label in gold]
    micro = Change(
        "micro F1", -len(old ^ gold), -len(new ^ gold), f"For micro F1, the change {outcome}."
    )
    exact = Change(
        "exact set match",
        old == gold,
        new == gold,
        f"For exact set match, the item was {'right' if old == gold else 'wrong'} and is now "
        f"{'right' if new == gold else 'wrong'}: there are no part marks.",
    )
    return choice(
        f"""
        In a test set of {items}, each can have several labels. A model gets many labels right, but
        not all. For one item, and no other, its answer changes.

        - The gold labels: {", ".join(sorted(gold))}
        - The model's old labels: {", ".join(sorted(old))}
        - The model's new labels: {", ".join(sorted(new))}

        What happens to its scores on the test set, before any rounding?
        """,
        options=what_happens(rng, micro, exact),
        solution=f"{micro.reason} {exact.reason}",
    )
