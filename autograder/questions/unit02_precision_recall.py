"""Questions on precision and recall."""

from itertools import product
from random import Random

from evalcourse.questions import (
    Change,
    Mistake,
    Option,
    Variant,
    arithmetic,
    choice,
    code,
    judgement,
    number,
    require,
    shown,
    table,
    what_happens,
)

RARE = [("posts", "abusive"), ("reviews", "fake"), ("emails", "fraudulent"), ("letters", "forged")]
PAIRS = [("spam", "ham"), ("verse", "prose"), ("fact", "opinion"), ("formal", "casual")]
SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
DIVIDES_BY = {
    "precision": "Precision divides the hits by all that the model selected.",
    "recall": "Recall divides the hits by all the targets in the gold.",
}


@arithmetic(objective=1, section="Same top, different bottom", points=1, minutes=1.5)
def score_from_a_table(rng: Random) -> Variant:
    labels = rng.choice(PAIRS)
    target, rest = rng.sample(labels, 2)
    tp, fp, fn, tn = (rng.randint(*span) for span in [(12, 48), (4, 40), (4, 40), (40, 95)])
    cells = {(target, target): tp, (rest, target): fp, (target, rest): fn, (rest, rest): tn}
    rows, columns = rng.sample(["gold", "model"], 2)
    counts = table(
        ["", *(f"{columns}: {label}" for label in labels)],
        *(
            [f"{rows}: {a}", *(cells[(a, b) if rows == "gold" else (b, a)] for b in labels)]
            for a in labels
        ),
    )
    asked, other = rng.sample(["precision", "recall"], 2)
    errors = {"precision": fp, "recall": fn}
    answer, total = tp / (tp + errors[asked]), tp + fp + fn + tn
    return number(
        f"""
        A model labels each text as {labels[0]} or {labels[1]}.

        {counts}

        What is its **{asked}** for the target class **{target}**?
        """,
        answer=answer,
        solution=f"""
        The {rows} is in the rows. For {target}, TP is {tp}, FP is {fp} and FN is {fn}.
        {DIVIDES_BY[asked]} That is {tp} / ({tp} + {errors[asked]}) = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "swapped precision and recall",
                tp / (tp + errors[other]),
                f"That is the {other}. {DIVIDES_BY[asked]} Check which side the gold is on.",
            ),
            Mistake(
                "scored the other class",
                tn / (tn + errors[other]),
                f"That is the {asked} for {rest}. The target is {target}.",
            ),
            Mistake("divided by all the items", tp / total, DIVIDES_BY[asked]),
            Mistake(
                "gave the accuracy",
                (tp + tn) / total,
                f"That is accuracy. TN plays no part in {asked}.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=1, section="All and only", points=1, minutes=1.5)
def score_from_two_sets(rng: Random) -> Variant:
    size, hits = rng.randrange(40, 91, 10), rng.randint(2, 5)
    extra, missed = rng.sample(range(1, 7), 2)
    documents = rng.sample(range(1, size + 1), hits + extra + missed)
    returned, relevant = sorted(documents[: hits + extra]), sorted(documents[extra:])
    asked, other = rng.sample(["precision", "recall"], 2)
    bottom = {"precision": len(returned), "recall": len(relevant)}
    return number(
        f"""
        An archive holds {size} documents, numbered from 1. A historian searches it.

        - The search returns documents {", ".join(map(str, returned))}.
        - The relevant documents are {", ".join(map(str, relevant))}.

        What is the **{asked}** of the search?
        """,
        answer=hits / bottom[asked],
        solution=f"""
        The hits are in both lists: {", ".join(str(d) for d in returned if d in relevant)}.
        {DIVIDES_BY[asked]} That is {hits} / {bottom[asked]} = {shown(hits / bottom[asked])}.
        """,
        mistakes=[
            Mistake(
                "swapped precision and recall",
                hits / bottom[other],
                f"That is the {other}. {DIVIDES_BY[asked]}",
            ),
            Mistake("divided by all the items", hits / size, DIVIDES_BY[asked]),
            Mistake(
                "divided by both sets together",
                hits / len(documents),
                f"You counted both the false alarms and the misses. {DIVIDES_BY[asked]}",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=1, section="Same top, different bottom", points=2, minutes=2.5)
def false_alarms_from_the_scores(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    precision, recall = rng.sample([20, 25, 30, 40, 60, 75, 80, 90], 2)
    targets = rng.randrange(60, 601, 20)
    hits = targets * recall // 100
    require(hits * 100 % precision == 0)
    flagged = hits * 100 // precision
    return number(
        f"""
        A test set holds {targets} {target} {items} among many others. For the target *{target}*, a
        model has a precision of exactly {shown(precision / 100)} and a recall of exactly
        {shown(recall / 100)}.

        How many **false positives** does it have?
        """,
        answer=flagged - hits,
        places=0,
        solution=f"""
        Recall gives the hits: {shown(recall / 100)} × {targets} = {hits}. They are
        {shown(precision / 100)} of what was flagged, so the model flagged {hits} /
        {shown(precision / 100)} = {flagged}. The rest are false positives: {flagged} − {hits} =
        {flagged - hits}.
        """,
        mistakes=[
            Mistake("counted the misses", targets - hits, "Those are the false negatives."),
            Mistake(
                "counted all that was flagged", flagged, "That includes the hits. Take them away."
            ),
            Mistake(
                "took precision as a share of the gold",
                targets * (100 - precision) / 100,
                "Precision is a share of what the model flagged, so find that number first.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="Scores belong to a target", points=2, minutes=2)
def what_the_function_computes(rng: Random) -> Variant:
    labels = rng.choice(PAIRS)
    named, unnamed = rng.sample(labels, 2)
    side, test = rng.choice("gp"), rng.choice(["==", "!="])
    metric = "recall" if side == "g" else "precision"
    target = named if test == "==" else unnamed
    body = rng.choice(
        [
            f"""
            kept = [(g, p) for g, p in zip(gold, predicted)
                    if {side} {test} "{named}"]
            return sum(g == p for g, p in kept) / len(kept)
            """,
            f"""
            top = bottom = 0
            for g, p in zip(gold, predicted):
                if {side} {test} "{named}":
                    bottom += 1
                    if g == p:
                        top += 1
            return top / bottom
            """,
            f"""
            wrong = [g != p for g, p in zip(gold, predicted)
                     if {side} {test} "{named}"]
            return 1 - sum(wrong) / len(wrong)
            """,
            f"""
            marks = []
            for g, p in zip(gold, predicted):
                if {side} {test} "{named}":
                    marks.append(1 if g == p else 0)
            return sum(marks) / len(marks)
            """,
        ]
    )
    whose = {"recall": "whose gold label is", "precision": "that the model labels"}
    return choice(
        f"""
        The lists `gold` and `predicted` hold one label for each item. Every label is
        `"{labels[0]}"` or `"{labels[1]}"`, and both labels occur in both lists.

        {code("        def score(gold, predicted):" + body)}

        What does this function compute?
        """,
        options=[
            Option(
                f"The {name} for {label}",
                (name, label) == (metric, target),
                "scored the other class" if name == metric else "swapped precision and recall",
                f"The {name} for {label} looks only at the items {whose[name]} {label}.",
            )
            for name, label in product(["precision", "recall"], labels)
        ],
        solution=f"""
        The test `{side} {test} "{named}"` keeps the items {whose[metric]} {target}. The function
        returns the share of those that are right, which is the {metric} for {target}.
        """,
    )


@judgement(objective=2, section="The trade-off", points=2, minutes=2)
def meet_the_requirement(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    limited, free = rng.sample(["precision", "recall"], 2)
    floor, last_good = rng.randrange(65, 81, 5), rng.randrange(4)
    above = sorted(rng.sample(range(floor + 2, 98), last_good + 1), reverse=True)
    below = sorted(rng.sample(range(40, floor - 1), 3 - last_good), reverse=True)
    scores = {limited: above + below, free: sorted(rng.sample(range(42, 97, 3), 4))}
    ranks = dict(zip(SYSTEMS, rng.sample(range(4), 4), strict=True))
    best = next(name for name in SYSTEMS if ranks[name] == last_good)
    share = {
        "precision": "of its flags that are false alarms",
        "recall": f"of the {target} {items} that it misses",
    }
    results = table(
        ["system", "precision", "recall"],
        *([name, *(shown(scores[m][ranks[name]] / 100) for m in DIVIDES_BY)] for name in SYSTEMS),
    )
    return choice(
        f"""
        A client wants a system to flag {target} {items}. The share {share[limited]} must be at most
        {100 - floor}%. Within that limit, the share {share[free]} should be as small as possible.

        {results}

        Which system should the client take?
        """,
        options=[
            Option(
                name,
                name == best,
                "broke the limit"
                if rank > last_good
                else "kept the limit but did not take the best",
                f"Its {limited} is {'below' if rank > last_good else 'above'} the "
                f"{shown(floor / 100)} that the limit demands."
                + (f" But another such system has a higher {free}." if rank < last_good else ""),
            )
            for name, rank in ranks.items()
        ],
        solution=f"""
        The share {share[limited]} is 1 − {limited}, so the {limited} must be at least
        {shown(floor / 100)}. Of the systems that reach it, {best} has the highest {free}.
        """,
    )


@judgement(objective=2, section="Same top, different bottom", points=2, minutes=1.5)
def predict_the_change(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, fp, fn = rng.randint(30, 80), rng.randint(15, 40), rng.randint(15, 40)
    k = rng.randint(4, 12)
    gains, are, are_not = (
        f"The test set gains {k} {items}",
        f"that are {target}",
        f"that are not {target}",
    )
    event, more_tp, more_fp, more_fn = rng.choice(
        [
            (f"The model now also flags {k} {items} {are}.", k, 0, -k),
            (f"The model now also flags {k} {items} {are_not}.", 0, k, 0),
            (f"The model stops flagging {k} {items} {are}.", -k, 0, k),
            (f"The model stops flagging {k} {items} {are_not}.", 0, -k, 0),
            (f"{gains} {are}, and the model flags none of them.", 0, 0, k),
            (f"{gains} {are_not}, and the model flags none of them.", 0, 0, 0),
            (f"The test set loses {k} {items} {are}, none of which was flagged.", 0, 0, -k),
        ]
    )
    hits, flags, targets = tp + more_tp, tp + fp + more_tp + more_fp, tp + fn + more_tp + more_fn
    precision, recall = (
        Change(
            name,
            tp / old,
            hits / new,
            f"{DIVIDES_BY[name]} It was {tp}/{old}, and is now {hits}/{new}.",
        )
        for name, old, new in [("precision", tp + fp, flags), ("recall", tp + fn, targets)]
    )
    return choice(
        f"""
        A model flags {target} {items}. On a test set it has TP {tp}, FP {fp} and FN {fn}. {event}
        Nothing else changes.

        What happens to its scores?
        """,
        options=what_happens(rng, precision, recall),
        solution=f"{precision.reason} {recall.reason}",
    )


@judgement(objective=2, section="What gives 0, and what gives 1", points=2, minutes=2)
def scores_of_a_useless_model(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    total, targets = rng.choice([125, 200, 250, 400, 500]), rng.choice([10, 20, 25, 50])
    share, percent = targets / total, rng.choice([50, 60, 70, 80])
    tricks = {
        f"flags all {total} {items}": (
            share,
            1,
            "It misses nothing, and its flags are the whole test set.",
        ),
        f"flags just one of the {items}, which is {target}": (
            1,
            1 / targets,
            "Its only flag is right.",
        ),
        f"flags {percent}% of the {items}, picked at random": (
            share,
            percent / 100,
            f"Its flags are a fair sample of the test set, and hold about {percent}% of the "
            "targets.",
        ),
    }
    trick = rng.choice(list(tricks))
    spare = rng.choice([each for each in tricks if each != trick])
    scores = {each: (shown(p, 3), shown(r, 3)) for each, (p, r, _) in tricks.items()}
    # A second pair with its mirror image, so that the mirror does not point to the answer.
    options = [
        Option(
            f"Precision {scores[each][p]} and recall {scores[each][1 - p]}",
            each == trick and not p,
            "swapped precision and recall" if each == trick else "took it for another trick",
            ("With the two scores swapped, that" if p else "That") + f" is a model that {each}.",
        )
        for each, p in product([trick, spare], (0, 1))
    ]
    require(len({option.text for option in options}) == 4)
    precision, recall, why = tricks[trick]
    return choice(
        f"""
        Of {total} {items}, {targets} are {target}. A model that is meant to find them {trick}.

        What scores should you expect for the target *{target}*?
        """,
        options=options,
        shuffle=rng,
        solution=f"""
        {why} The targets' share of the test set is {targets} / {total}. So precision is
        {shown(precision, 3)} and recall is {shown(recall, 3)}.
        """,
    )


@judgement(objective=3, section="Zero denominators", points=2, minutes=1.5)
def real_zero_or_convention(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    total = rng.randrange(120, 481, 20)
    flagged, targets = (rng.choice([0, rng.randint(3, 19)]) for _ in range(2))
    findings = {
        (False, False): "Both are real zeros",
        (True, False): "Precision is undefined, and recall is a real zero",
        (False, True): "Recall is undefined, and precision is a real zero",
        (True, True): "Both are undefined",
    }
    working = (
        f"Precision is hits / flagged = 0/{flagged}, and recall is hits / targets = 0/{targets}."
    )
    return choice(
        f"""
        In one batch of {total} {items}, the gold calls {targets or "none"} {target}, and a model
        flags {flagged or "none"} as {target}. There are no true positives. The scoring program
        prints 0.0 for both precision and recall, but it also prints 0.0 for any score that is
        undefined.

        What lies behind the two printed zeros?
        """,
        options=[
            Option(
                text,
                undefined == (not flagged, not targets),
                "swapped the denominators"
                if undefined == (not targets, not flagged)
                else "confused 0/0 with a real zero",
                f"That needs {'no' if undefined[0] else 'some'} flags and "
                f"{'no' if undefined[1] else 'some'} targets in the gold.",
            )
            for undefined, text in findings.items()
        ],
        solution=f"{working} Only 0/0 is undefined: no hits out of something is a real zero.",
    )
