"""Questions on the four outcomes, the contingency table and accuracy."""

from random import Random

from evalcourse.questions import (
    Criterion,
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
    written,
)
from evalcourse.questions.pictures import boxed_dots

# The items, and the labels that they can have.
TASKS = [
    ("message", ["complaint", "question", "order", "praise"]),
    ("news item", ["sport", "politics", "health", "travel"]),
    ("word", ["noun", "verb", "adjective", "adverb"]),
    ("post", ["Dutch", "German", "Danish", "Swedish"]),
    ("manuscript", ["letter", "sermon", "recipe", "poem"]),
]
RARE = [("posts", "abusive"), ("reviews", "fake"), ("emails", "fraudulent"), ("letters", "forged")]
# Each outcome: does the gold say the target, and does the model?
OUTCOMES = {
    "true positive": (True, True),
    "false positive": (False, True),
    "false negative": (True, False),
    "true negative": (False, False),
}


def meaning(outcome: str, target: str) -> str:
    gold, model = (target if says else f"anything but {target}" for says in OUTCOMES[outcome])
    return f"In a {outcome}, the model says {model} and the gold says {gold}."


@judgement(objective=1, section="Changing the target", points=1, minutes=1)
def name_the_outcome(rng: Random) -> Variant:
    item, labels = rng.choice(TASKS)
    target, *others = rng.sample(labels, 4)
    outcome = rng.choice(list(OUTCOMES))
    gold, model = (target if OUTCOMES[outcome][side] else others[side] for side in (0, 1))
    return choice(
        f"""
        A model gives each {item} one of four labels: {", ".join(labels)}. The target class is
        **{target}**. The model labels one {item} *{model}*, and its gold label is *{gold}*.

        In the contingency table for the target class, what does this {item} count as?
        """,
        options=[
            Option(f"A {each}", each == outcome, f"took it for a {each}", meaning(each, target))
            for each in OUTCOMES
        ],
        solution=f"""
        Ask only whether each label is the target, {target}. The model said {model}, so the outcome
        is {outcome.split()[1]}. The gold says {gold}, so on that one point the model is
        {"right" if outcome.startswith("true") else "wrong"}: a {outcome}.
        """,
    )


@arithmetic(objective=2, section="The contingency table", points=1, minutes=1.5)
def count_the_dots(rng: Random) -> Variant:
    counts = dict(zip(OUTCOMES, rng.sample(range(2, 8), 4), strict=True))
    require(sum(counts.values()) == 16)
    target = rng.choice(["black", "white"])
    asked = rng.choice(["false positive", "false negative", "true negative"])
    items = [OUTCOMES[outcome] for outcome, count in counts.items() for _ in range(count)]
    rng.shuffle(items)
    dots = {
        outcome: f"{'' if gold else 'non-'}{target} dots {'with' if boxed else 'without'} a box"
        for outcome, (gold, boxed) in OUTCOMES.items()
    }
    return number(
        f"""
        The picture shows each dot in its true colour. The target class is **{target}**. A model has
        drawn a box round every dot that it takes for {target}.

        How many **{asked}s** are there?
        """,
        picture=boxed_dots([(gold == (target == "black"), boxed) for gold, boxed in items]),
        answer=counts[asked],
        places=0,
        solution=f"A box is a positive. The {asked}s are the {dots[asked]}: {counts[asked]}.",
        mistakes=[
            Mistake(f"counted the {each}s", count, f"Those are the {dots[each]}: the {each}s.")
            for each, count in counts.items()
            if each != asked
        ],
    )


@arithmetic(objective=2, section="The contingency table", points=2, minutes=2)
def true_negatives_from_a_report(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, fp, fn = rng.sample(range(11, 49), 3)
    total = rng.randrange(300, 901, 50)
    tn = total - tp - fp - fn
    return number(
        f"""
        A test set has {total} {items}, of which {tp + fn} are {target} according to the gold. A
        model flags {tp + fp} {items} as {target}, and {tp} of its flags are right. The target class
        is *{target}*.

        How many **true negatives** are there?
        """,
        answer=tn,
        places=0,
        solution=f"""
        TP is {tp}. The other flags are false positives: {tp + fp} − {tp} = {fp}. The other {target}
        {items} are false negatives: {tp + fn} − {tp} = {fn}. Every item is in one cell, so
        TN = {total} − {tp} − {fp} − {fn} = {tn}.
        """,
        mistakes=[
            Mistake(
                "took the hits away twice",
                tn - tp,
                f"The {tp} hits are among both the flags and the gold's targets: subtract them "
                "once.",
            ),
            Mistake(
                "counted all that was not flagged",
                tn + fn,
                f"That is every negative. {fn} of them are misses, which are false negatives.",
            ),
            Mistake(
                "counted all the gold's non-targets",
                tn + fp,
                f"The model flagged {fp} of those, which makes them false positives.",
            ),
            Mistake("counted every right answer", tn + tp, "That includes the true positives."),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="The contingency table", points=2, minutes=1.5)
def what_moves_in_the_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    moved = rng.randint(3, 19)
    side, becomes, other_says = (rng.random() < 0.5 for _ in range(3))
    verb = {True: target, False: f"not {target}"}
    names = {cell: name for name, cell in OUTCOMES.items()}
    if side:
        event = f"""The model is retrained. It changes its label for {moved} {items} from
        *{verb[not becomes]}* to *{verb[becomes]}*. The gold calls all of them
        *{verb[other_says]}*."""
        move = names[other_says, not becomes], names[other_says, becomes]
    else:
        event = f"""The gold is checked again. Its label for {moved} {items} is changed from
        *{verb[not becomes]}* to *{verb[becomes]}*. The model calls all of them
        *{verb[other_says]}*."""
        move = names[not becomes, other_says], names[becomes, other_says]
    # The four moves round the table in one direction, so that no option stands out.
    ring = ["true positive", "false positive", "true negative", "false negative"]
    step = ring.index(move[1]) - ring.index(move[0])
    moves = [(ring[place], ring[(place + step) % 4]) for place in range(4)]
    return choice(
        f"""
        A model is scored on a test set of {items}, with the target class *{target}*. {event}
        Nothing else changes.

        How do those {items} move in the contingency table?
        """,
        options=[
            Option(
                f"From {old} to {new}",
                (old, new) == move,
                "changed the model's label for the gold's, or the reverse"
                if (OUTCOMES[old][0] == OUTCOMES[new][0]) != side
                else "started from the wrong cell",
                f"{meaning(old, target)} {meaning(new, target)}",
            )
            for old, new in moves
        ],
        shuffle=rng,
        solution=f"""
        Name the outcome before and after. Before: {meaning(move[0], target)}
        After: {meaning(move[1], target)}
        """,
    )


@arithmetic(objective=3, section="Accuracy", points=1, minutes=1.5)
def accuracy_from_a_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, fp, fn, tn = (rng.randint(*span) for span in [(12, 45), (8, 40), (8, 40), (50, 120)])
    total = tp + fp + fn + tn
    counts = table(
        ["", f"model: {target}", "model: other"],
        [f"gold: {target}", tp, fn],
        ["gold: other", fp, tn],
    )
    return number(
        f"""
        A model looks for {target} {items}.

        {counts}

        What is its **accuracy**?
        """,
        answer=(tp + tn) / total,
        solution=f"""
        The model agrees with the gold on {tp} + {tn} = {tp + tn} of the {total} {items}.
        {tp + tn} / {total} = {shown((tp + tn) / total)}.
        """,
        mistakes=[
            Mistake("left out the true negatives", tp / total, "A true negative is right too."),
            Mistake("gave the error rate", (fp + fn) / total, "That is the share that is wrong."),
            Mistake(
                "read positive as correct",
                (tp + fp) / total,
                "That is the share of positives. The right answers are the two *true* cells.",
            ),
            Mistake(
                "scored the targets only",
                tp / (tp + fn),
                f"That is the share of the {target} {items} found. Accuracy is over all the items.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="The score to beat", points=2, minutes=2)
def beats_the_baseline(rng: Random) -> Variant:
    item, labels = rng.choice(TASKS)
    total, share = rng.randrange(200, 1001, 100), rng.randint(55, 88)
    largest = total * share // 100
    rest = [rng.randint(4, (total - largest) // 3) for _ in range(2)]
    counts = rng.sample([largest, *rest, total - largest - sum(rest)], 4)
    ahead = rng.randrange(4)
    gaps = rng.sample(range(2, 11), 3)
    scores = [share + gap if place < ahead else share - gap for place, gap in enumerate(gaps)]
    first, second, third = (shown(score / 100) for score in rng.sample(scores, 3))
    commonest = labels[counts.index(largest)]
    return choice(
        f"""
        A test set of {total} {item}s has these gold labels.

        {table(["label", *labels], [f"{item}s", *counts])}

        Three models have accuracies of {first}, {second} and {third} on it. How many of them are
        more accurate than the best that can be done by giving every {item} the same label?
        """,
        options=[
            Option(
                words,
                count == ahead,
                "set the baseline too low" if count > ahead else "set the baseline too high",
                f"Always saying {commonest} already scores {shown(share / 100)}.",
            )
            for count, words in enumerate(["None", "One", "Two", "All three"])
        ],
        solution=f"""
        The majority baseline always says {commonest}, and scores {largest} / {total} =
        {shown(share / 100)}, far above the 0.25 of a random guess. Models above it: {ahead}.
        """,
    )


@judgement(objective=3, section="When accuracy flatters", points=2, minutes=4)
def answer_the_advert(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    total, percent = rng.randrange(1000, 5001, 500), rng.randint(2, 6)
    targets, accuracy = total * percent // 100, 100 - percent - rng.randint(0, 2)
    errors = total * (100 - accuracy) // 100
    return written(
        f"""
        An advert says: "Our detector is {accuracy}% accurate, so it finds {accuracy}% of {target}
        {items}." It was tested on {total} {items}, of which {targets} were {target}.

        Work out how many mistakes it made, and use that to show that the conclusion does not
        follow. Then name a count from the test that would tell you what share it really finds.
        """,
        solution=f"""
        It is wrong on {100 - accuracy}% of the {total} {items}, which is {errors} mistakes. Those
        could include all {targets} {target} ones, so it may have found none. I would ask for the
        true positives, and divide them by {targets}.
        """,
        rubric=[
            Criterion(
                1,
                f"Finds {errors} mistakes, and says that they could include all {targets} targets.",
            ),
            Criterion(1, "Asks for the true positives or the false negatives (hits or misses)."),
        ],
    )
