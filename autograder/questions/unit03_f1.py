"""Questions on F1 and F-beta."""

from itertools import product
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
from evalcourse.questions.pictures import plot

RARE = [("posts", "abusive"), ("reviews", "fake"), ("emails", "fraudulent"), ("letters", "forged")]
SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]


def f_score(precision: float, recall: float, beta: float = 1) -> float:
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


@arithmetic(objective=1, section="The harmonic mean", points=1, minutes=1)
def f1_from_two_scores(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    p, r = rng.sample([rng.randint(15, 42) / 100, rng.randint(70, 98) / 100], 2)
    return number(
        f"""
        A model that finds {target} {items} has a precision of {shown(p)} and a recall of
        {shown(r)}.

        What is its **F1**?
        """,
        answer=f_score(p, r),
        solution=f"""
        F1 = 2 × P × R / (P + R) = {shown(2 * p * r, 4)} / {shown(p + r)} = {shown(f_score(p, r))}.
        It lies between the two scores, nearer the smaller.
        """,
        mistakes=[
            Mistake(
                "took the arithmetic mean",
                (p + r) / 2,
                "That is the ordinary average. F1 stays nearer the smaller score.",
            ),
            Mistake(
                "took the geometric mean",
                sqrt(p * r),
                "That is the square root of P × R. F1 is the harmonic mean.",
            ),
            Mistake(
                "dropped the factor 2",
                p * r / (p + r),
                "That is half of F1, which is never below the smaller score.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="The F1 surface", points=2, minutes=2)
def highest_f1_on_the_plot(rng: Random) -> Variant:
    low, middle = range(1, 6), range(3, 8)
    tenths = [
        (rng.choice(low), rng.randint(8, 10)),
        (rng.randint(8, 10), rng.choice(low)),
        (rng.choice(middle), rng.choice(middle)),
        (rng.choice(middle), rng.choice(middle)),
    ]
    require(len(set(tenths)) == 4)
    dots = {
        name: (r / 10, p / 10) for name, (r, p) in zip(SYSTEMS, rng.sample(tenths, 4), strict=True)
    }
    f1 = {name: f_score(*dot) for name, dot in dots.items()}
    best, second = sorted(SYSTEMS, key=lambda name: -f1[name])[:2]
    highest_mean = max(SYSTEMS, key=lambda name: sum(dots[name]))
    require(f1[best] - f1[second] > 0.03 and sum(dots[highest_mean]) > sum(dots[best]) - 0.01)
    require(highest_mean != best or rng.random() < 0.1)
    # A neighbour's name would be printed over the dot.
    require(
        not any(0 <= q - p <= 1 and 0 < s - r < 3 for (r, p), (s, q) in product(tenths, repeat=2))
    )
    return choice(
        """
        The plot shows four systems, scored on one test set. Every dot lies on a crossing of the
        grid.

        Which system has the highest **F1**?
        """,
        picture=plot("recall", "precision", dots=dots),
        options=[
            Option(
                name,
                name == best,
                "took the arithmetic mean"
                if name == highest_mean
                else "overlooked the weaker score",
                f"With precision {p:g} and recall {r:g}, its F1 is {shown(f1[name])}.",
            )
            for name, (r, p) in dots.items()
        ],
        solution=f"""
        F1 stays near the weaker score, so look first at the dots whose weaker score is high.
        2 × P × R / (P + R) gives {", ".join(f"{name} {shown(f1[name])}" for name in SYSTEMS)}.
        {best} is highest.
        """,
    )


@arithmetic(objective=2, section="F1 from counts", points=1, minutes=1.5)
def f1_from_a_table(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    tp, tn = rng.randint(14, 48), rng.randint(150, 400)
    fp, fn = rng.sample([rng.randint(3, 12), rng.randint(30, 70)], 2)
    answer = 2 * tp / (2 * tp + fp + fn)
    counts = table(
        ["", f"model: {target}", "model: other"],
        [f"gold: {target}", tp, fn],
        ["gold: other", fp, tn],
    )
    return number(
        f"""
        A model looks for {target} {items}.

        {counts}

        What is its **F1** for the target class *{target}*?
        """,
        answer=answer,
        solution=f"""
        F1 = 2 × TP / (2 × TP + FP + FN) = {2 * tp} / ({2 * tp} + {fp} + {fn}) = {shown(answer)}.
        The {tn} true negatives play no part.
        """,
        mistakes=[
            Mistake(
                "counted each hit once",
                tp / (tp + fp + fn),
                "A hit is in both the gold set and the predicted set, so it counts twice.",
            ),
            Mistake(
                "gave the accuracy",
                (tp + tn) / (tp + fp + fn + tn),
                "That is accuracy. True negatives never enter F1.",
            ),
            Mistake(
                "took the arithmetic mean",
                (tp / (tp + fp) + tp / (tp + fn)) / 2,
                "That is the ordinary average of precision and recall. F1 is their harmonic mean.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Why TN never enters", points=2, minutes=2)
def f1_and_accuracy_part_ways(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    old = tp, fp, fn, tn = (
        rng.randint(25, 50),
        rng.randint(22, 40),
        rng.randint(10, 20),
        rng.randint(150, 300),
    )
    k = rng.randint(11, 20)
    event, new = rng.choice(
        [
            (
                f"{5 * k} {items} that are not {target} are added, and the model flags none of "
                "them.",
                (tp, fp, fn, tn + 5 * k),
            ),
            (
                f"{5 * k} {items} that the model rightly left alone are removed.",
                (tp, fp, fn, tn - 5 * k),
            ),
            (
                f"{k} {target} {items} are added, and the model flags them all.",
                (tp + k, fp, fn, tn),
            ),
            (
                f"{k} {target} {items} are added, and the model flags none of them.",
                (tp, fp, fn + k, tn),
            ),
            (f"the same labels are scored with *not {target}* as the target.", (tn, fn, fp, tp)),
            (
                "the gold and the predictions are given to the scorer the wrong way round.",
                (tp, fn, fp, tn),
            ),
            (
                f"the model stops flagging {2 * k} {items}, of which {k} are {target}.",
                (tp - k, fp - k, fn + k, tn + k),
            ),
        ]
    )
    (was, was_of), (now, now_of) = ((2 * c[0], 2 * c[0] + c[1] + c[2]) for c in (old, new))
    f1 = Change(
        "F1",
        was / was_of,
        now / now_of,
        f"F1 is 2 × TP / (2 × TP + FP + FN): first {was}/{was_of}, then {now}/{now_of}.",
    )
    accuracy = Change(
        "accuracy",
        (tp + tn) / sum(old),
        (new[0] + new[3]) / sum(new),
        f"Accuracy is (TP + TN) / all items: first {tp + tn}/{sum(old)}, then "
        f"{new[0] + new[3]}/{sum(new)}.",
    )
    return choice(
        f"""
        A model flags {target} {items}. On a test set, with the target *{target}*, it has TP {tp},
        FP {fp}, FN {fn} and TN {tn}. Then {event}

        What happens to the scores?
        """,
        options=what_happens(rng, f1, accuracy),
        solution=f"""
        The new counts are TP {new[0]}, FP {new[1]}, FN {new[2]} and TN {new[3]}. {f1.reason}
        {accuracy.reason}
        """,
    )


@judgement(objective=3, section="Beta picks the winner", points=2, minutes=1.5)
def choose_beta_and_the_winner(rng: Random) -> Variant:
    job, beta = rng.choice(
        [
            (
                "flags helpline messages for a counsellor to read at once. A needless reading "
                "takes a minute, but an overlooked crisis may cost a life",
                2,
            ),
            (
                "flags documents for a lawyer to check. An extra page is soon read, but an "
                "overlooked one may lose the case",
                2,
            ),
            (
                "flags studies for a medical review. Irrelevant ones are easily set aside, but "
                "the review must not leave any out",
                2,
            ),
            (
                "flags emails to be deleted unseen. An advert that gets through is a nuisance, "
                "but a lost job offer is a disaster",
                0.5,
            ),
            (
                "flags accounts to be closed with no appeal. Closing an honest one does far more "
                "harm than leaving a bot running",
                0.5,
            ),
            (
                "flags words to be corrected without asking. Writers forgive a typo that is "
                "left, but not a good word that is spoilt",
                0.5,
            ),
        ]
    )
    names = sorted(rng.sample(SYSTEMS, 2))
    careful, eager = rng.sample(names, 2)
    high, low = ([rng.randint(*span) / 100 for _ in names] for span in [(82, 95), (45, 60)])
    scores = {careful: (high[0], low[0]), eager: (low[1], high[1])}
    winner, favoured = (eager, "recall") if beta > 1 else (careful, "precision")
    rows = [[name, *map(shown, scores[name])] for name in names]
    results = " and ".join(f"{name} {shown(f_score(*scores[name], beta))}" for name in names)
    return choice(
        f"""
        A system {job}.

        {table(["system", "precision", "recall"], *rows)}

        Which F-beta suits this job, and which system scores higher on it?
        """,
        options=[
            Option(
                f"β = {each:g}, on which {name} scores higher",
                (each, name) == (beta, winner),
                "misjudged the winner"
                if each == beta
                else "inverted beta"
                if name == winner
                else "feared the wrong mistake",
                f"β = {each:g} favours {'recall' if each > 1 else 'precision'}, and on it {name} "
                f"scores {shown(f_score(*scores[name], each))}. This job needs {favoured}.",
            )
            for each, name in product([0.5, 2], names)
        ],
        solution=f"""
        Here a {"miss" if beta > 1 else "false alarm"} is the worse mistake, so {favoured} matters
        more. A β above 1 favours recall, and one below 1 favours precision. With β = {beta:g}, the
        scores are
        {results}.
        """,
    )


@arithmetic(objective=3, section="F-beta", points=2, minutes=2)
def f_beta_from_two_scores(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    p, r = rng.sample([rng.randrange(20, 51, 2) / 100, rng.randrange(70, 97, 2) / 100], 2)
    beta = rng.choice([0.5, 2])
    answer = f_score(p, r, beta)
    return number(
        f"""
        A model that finds {target} {items} has a precision of {shown(p)} and a recall of
        {shown(r)}.

        What is its **F-beta** with β = {beta:g}?
        """,
        answer=answer,
        solution=f"""
        F-beta = (1 + β²) × P × R / (β² × P + R). With β² = {beta**2:g}, that is
        {shown((1 + beta**2) * p * r, 4)} / {shown(beta**2 * p + r, 3)} = {shown(answer)}. Compared
        with F1, it has moved towards the {"recall" if beta > 1 else "precision"}.
        """,
        mistakes=[
            Mistake(
                "inverted beta",
                f_score(r, p, beta),
                "In the denominator, β² multiplies precision, not recall.",
            ),
            Mistake(
                "did not square beta",
                f_score(p, r, sqrt(beta)),
                "β is squared, both above and below the line.",
            ),
            Mistake("gave F1", f_score(p, r), "That is F1, for which β is 1."),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=4, section="The F1 to beat", points=1, minutes=1.5)
def f1_of_flagging_everything(rng: Random) -> Variant:
    items, target = rng.choice(RARE)
    total = rng.randrange(200, 901, 100)
    targets = total * rng.randint(12, 70) // 100
    share = targets / total
    return number(
        f"""
        Of {total} {items}, {targets} are {target}. A model flags every one of the {total} as
        {target}.

        What is its **F1** for the target *{target}*?
        """,
        answer=f_score(share, 1),
        solution=f"""
        It misses nothing, so recall is 1. Precision is the target's share, {targets} / {total} =
        {shown(share)}. F1 = 2 × {shown(share)} × 1 / ({shown(share)} + 1) =
        {shown(f_score(share, 1))}.
        """,
        mistakes=[
            Mistake(
                "gave the precision",
                share,
                "That is its precision, and its accuracy. Combine it with the recall.",
            ),
            Mistake(
                "took the arithmetic mean",
                (share + 1) / 2,
                "That is the ordinary average of its precision and recall.",
            ),
            Mistake("gave the recall", 1, "That is its recall. Its false alarms lower its F1."),
            Mistake(
                "thought a useless model scores 0", 0, "Every target is a hit, so F1 is above 0."
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=4, section="The F1 to beat", points=2, minutes=3)
def which_f1_is_no_achievement(rng: Random) -> Variant:
    targets = rng.sample(["polite", "urgent", "ironic", "formal", "angry", "vague"], 4)
    percents = [rng.randint(*span) for span in [(3, 10), (18, 30), (38, 50), (58, 72)]]
    shares = dict(zip(targets, (each / 100 for each in rng.sample(percents, 4)), strict=True))
    weak = rng.choice([each for each in targets if shares[each] > 0.1])
    baseline = {each: f_score(share, 1) for each, share in shares.items()}
    f1 = {
        each: baseline[each] + rng.uniform(0.05, min(0.3, 0.97 - baseline[each]))
        for each in targets
    }
    f1[weak] = baseline[weak] - rng.uniform(0.03, 0.07)
    lowest = min(targets, key=lambda each: f1[each])
    results = table(
        ["target", "its share of the messages", "the detector's F1"],
        *([each, shown(shares[each]), shown(f1[each])] for each in targets),
    )
    return choice(
        f"""
        Four separate detectors each look for one kind of message.

        {results}

        A baseline flags every message. Which detector has a lower F1 than that baseline has for the
        same target?
        """,
        options=[
            Option(
                f"The one for *{each}*",
                each == weak,
                "took the lowest F1 for the worst" if each == lowest else "misjudged the baseline",
                f"Flagging everything as {each} scores {shown(baseline[each])}, against its "
                f"{shown(f1[each])}.",
            )
            for each in targets
        ],
        solution=f"""
        Flagging everything has recall 1, and its precision is the target's share, s. So its F1 is
        2 × s / (s + 1): {", ".join(f"{shown(baseline[each])} for {each}" for each in targets)}.
        Only the detector for {weak} is below its baseline.
        """,
    )
