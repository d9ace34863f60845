"""Questions on joins, slices, leakage, behavioural tests and plots."""

from itertools import product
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
from evalcourse.questions.pictures import bars, intervals

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
# The items, an easy slice of them and a hard one.
SLICES = [
    ("reviews", "plain", "sarcastic"),
    ("letters", "typed", "handwritten"),
    ("posts", "formal", "slangy"),
    ("calls", "quiet", "noisy"),
]


@arithmetic(objective=1, section="Joining by id", points=1, minutes=1.5)
def rows_after_the_join(rng: Random) -> Variant:
    size = rng.randrange(200, 901, 50)
    missing, twice, strangers = rng.sample(range(3, 30), 3)
    how = rng.choice(["inner", "left", "outer"])
    rows = {
        "inner": size - missing + twice,
        "left": size + twice,
        "outer": size + twice + strangers,
    }
    keeps = {
        "inner": "keeps only the ids that are in both tables",
        "left": "keeps every id of the gold, and no other",
        "outer": "keeps every id of either table",
    }
    sums = {
        "inner": f"{size} − {missing} + {twice}",
        "left": f"{size} + {twice}",
        "outer": f"{size} + {twice} + {strangers}",
    }
    return number(
        f"""
        The pandas table `gold` has {size} rows, each with its own id. In the table `predictions`,
        {missing} of those ids are absent, {twice} appear twice, and the rest appear once. It also
        has {strangers} rows whose ids are not in `gold`.

        How many rows has `gold.merge(predictions, on="id", how="{how}")`?
        """,
        answer=rows[how],
        places=0,
        solution=f"The {how} join {keeps[how]}. An id that is predicted twice gets two rows. "
        f"{sums[how]} = {rows[how]}.",
        mistakes=[
            Mistake(
                "forgot the repeated ids",
                rows[how] - twice,
                "An id that is predicted twice gets two rows, with no warning.",
            ),
            *(
                Mistake(
                    f"took it for the {other} join",
                    rows[other],
                    f"That is the {other} join, which {keeps[other]}.",
                )
                for other in rows
                if other != how
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="What a join loses", points=2, minutes=2.5)
def the_lead_that_a_join_made(rng: Random) -> Variant:
    size = rng.randrange(400, 1001, 200)
    answered = [size * share // 20 for share in (20, *rng.sample(range(15, 20), 3))]
    reported = [rng.randint(72, 82), *rng.sample(range(80, 97), 3)]
    results = dict(
        zip(SYSTEMS, rng.sample(list(zip(answered, reported, strict=True)), 4), strict=True)
    )
    honest = {name: rows * percent / 100 / size for name, (rows, percent) in results.items()}
    best, second = sorted(SYSTEMS, key=lambda name: -honest[name])[:2]
    flattered = max(SYSTEMS, key=lambda name: results[name][1])
    require(honest[best] - honest[second] > 0.015 and best != flattered)
    rows = [[name, rows, shown(percent / 100)] for name, (rows, percent) in results.items()]
    return choice(
        f"""
        The gold has {size} items. Some systems crashed on some of them, and wrote no row. A script
        joined each system's rows to the gold by id, kept the rows that matched, and scored those.

        {table(["system", "rows that matched", "accuracy by the script"], *rows)}

        A user needs a label for every item. Which system gets the largest number of the {size}
        items right?
        """,
        options=[
            Option(
                name,
                name == best,
                "trusted the script"
                if name == flattered
                else "went by the number of rows"
                if results[name][0] == size
                else "miscounted the right answers",
                f"It is right on about {honest[name] * size:.0f} of the {size}, or "
                f"{shown(honest[name])}.",
            )
            for name in SYSTEMS
        ],
        solution=f"""
        A missing answer is wrong, so multiply each accuracy by its rows:
        {", ".join(f"{name} about {honest[name] * size:.0f}" for name in SYSTEMS)}. {best} is right
        most often.
        """,
    )


@arithmetic(objective=2, section="The mix decides the winner", points=2, minutes=2)
def forecast_for_a_client(rng: Random) -> Variant:
    items, easy, hard = rng.choice(SLICES)
    easy_size, hard_size = rng.randrange(400, 901, 100), rng.choice([100, 200])
    on_easy, on_hard = rng.randint(86, 97), rng.randint(35, 62)
    easy_right, hard_right = easy_size * on_easy // 100, hard_size * on_hard // 100
    share = rng.choice([35, 40, 60, 65, 70, 75]) / 100
    answer = ((1 - share) * on_easy + share * on_hard) / 100
    results = table(
        ["slice", items, "right"], [easy, easy_size, easy_right], [hard, hard_size, hard_right]
    )
    return number(
        f"""
        A model is scored on two slices of a test set.

        {results}

        Of a client's {items}, {share:.0%} are {hard} and the rest {easy}. Slice by slice, they are
        as hard as the test set's. What accuracy should the client expect?
        """,
        answer=answer,
        solution=f"""
        The slices' accuracies are {shown(on_easy / 100)} and {shown(on_hard / 100)}. Weigh them by
        the client's shares: {shown(1 - share)} × {shown(on_easy / 100)} + {shown(share)} ×
        {shown(on_hard / 100)} = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "kept the test set's mix",
                (easy_right + hard_right) / (easy_size + hard_size),
                "That is the accuracy on the test set, whose mix is not the client's.",
            ),
            Mistake(
                "averaged the slices equally",
                (on_easy + on_hard) / 200,
                "Weigh each slice by its share of the client's items.",
            ),
            Mistake(
                "swapped the shares",
                (share * on_easy + (1 - share) * on_hard) / 100,
                f"The {share:.0%} belongs to the {hard} {items}.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Simpson's paradox", points=2, minutes=2.5)
def two_vendors_two_test_sets(rng: Random) -> Variant:
    items, easy, hard = rng.choice(SLICES)
    names = sorted(rng.sample(SYSTEMS, 2))
    strong, weak = rng.sample(names, 2)
    everywhere = rng.random() < 0.5
    on_easy, on_hard, gap = rng.randint(82, 88), rng.randint(35, 50), rng.randint(5, 9)
    percent = {
        weak: (on_easy, on_hard),
        strong: (on_easy + (gap if everywhere else -gap), on_hard + rng.randint(8, 14)),
    }
    easier, harder = (rng.choice([800, 900]), rng.choice([300, 400]))
    plain = {weak: easier, strong: harder} if rng.random() < 0.8 else {weak: harder, strong: easier}
    rows = []
    for name in names:
        sizes = plain[name], 1000 - plain[name]
        right = [size * each // 100 for size, each in zip(sizes, percent[name], strict=True)]
        rows.append(
            [
                name,
                *(f"{a} of {b}" for a, b in zip(right, sizes, strict=True)),
                shown(sum(right) / 1000),
            ]
        )
    accuracies = "; ".join(
        f"{name} has {shown(percent[name][0] / 100)} on {easy} and "
        f"{shown(percent[name][1] / 100)} on {hard} {items}"
        for name in names
    )
    return choice(
        f"""
        Two vendors each report on a test set of their own. Suppose that their accuracy on each
        slice will hold for your {items} too.

        {table(["system", f"right on {easy}", f"right on {hard}", "overall"], *rows)}

        Which system will be more accurate on your {items}?
        """,
        options=[
            Option(
                f"{name}, whatever your mix of {easy} and {hard}"
                if always
                else f"{name}, but only if enough of yours are {hard}",
                (name, always) == (strong, everywhere),
                "misjudged what the mix does"
                if name == strong
                else "did not compare slice by slice",
                f"That needs {name} to be ahead on "
                + ("both slices." if always else f"the {hard} slice and behind on the {easy} one."),
            )
            for name, always in product(names, [True, False])
        ],
        solution=f"""
        The overall scores come from different mixes, so compare slice by slice: {accuracies}.
        {strong} is ahead on
        {"both, and so for any mix" if everywhere else f"the {hard} ones only, so the mix decides"}.
        """,
    )


@judgement(objective=2, section="How sure is a slice?", points=2, minutes=1.5)
def which_slice_falls_short(rng: Random) -> Variant:
    topics = rng.sample(["hotels", "books", "phones", "films", "cafés", "shoes"], 4)
    promise = rng.choice([70, 80])
    short = rng.randint(7, 10)
    vague, nearly = short + rng.choice([-3, 3, 4, 5]), rng.randint(2, 4)
    # Each slice's distance from the promise, and its interval's half-width.
    shapes = [
        (-short, short - 3),
        (-vague, vague + 4),
        (-nearly, nearly + 4),
        (rng.randint(3, 8), rng.randint(4, 10)),
    ]
    rows = {
        topic: ((promise + off - half) / 100, (promise + off) / 100, (promise + off + half) / 100)
        for topic, (off, half) in zip(topics, shapes, strict=True)
    }
    lowest = min(topics, key=lambda topic: rows[topic][1])
    return choice(
        f"""
        A vendor promises an accuracy of at least {promise / 100:g} on reviews of every topic. The
        plot shows the accuracy on four slices that were chosen beforehand, each with its 95%
        interval.

        Which slice gives the strongest evidence that the promise is broken?
        """,
        picture=intervals("accuracy", [n / 10 for n in range(3, 11)], dict(sorted(rows.items()))),
        options=[
            Option(
                topic.capitalize(),
                topic == topics[0],
                "went by the lowest dot" if topic == lowest else "misread the interval",
                f"Its interval runs from {shown(rows[topic][0])} to {shown(rows[topic][2])}.",
            )
            for topic in sorted(topics)
        ],
        solution=f"""
        Only the interval for {topics[0]} lies wholly below {promise / 100:g}. A low dot on a long
        line comes from few items, and may be luck.
        """,
    )


@arithmetic(objective=3, section="Leakage", points=2, minutes=2)
def accuracy_without_the_leak(rng: Random) -> Variant:
    items, _, _ = rng.choice(SLICES)
    size = rng.randrange(400, 1001, 100)
    leaked, percent = size * rng.randrange(20, 41, 5) // 100, rng.randint(72, 86)
    right, leaked_right = size * percent // 100, leaked - rng.randint(2, 9)
    answer = (right - leaked_right) / (size - leaked)
    return number(
        f"""
        A model has an accuracy of exactly {shown(percent / 100)} on a test set of {size} {items}.
        You find that {leaked} of them are also in its training data, and that it gets
        {leaked_right} of those right.

        What is its accuracy on the test items that it has not seen?
        """,
        answer=answer,
        solution=f"""
        It gets {shown(percent / 100)} × {size} = {right} right in all. Take the leaked items out of
        both the top and the bottom: ({right} − {leaked_right}) / ({size} − {leaked}) =
        {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "counted the leaked items as wrong",
                (right - leaked_right) / size,
                "Take the leaked items out of the denominator too.",
            ),
            Mistake(
                "kept the leaked right answers",
                right / (size - leaked),
                "Take the leaked right answers out of the top too.",
            ),
            Mistake(
                "kept the reported accuracy",
                percent / 100,
                "That includes the leaked items, on which it does better.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="Behavioural tests", points=2, minutes=1.5)
def the_behavioural_test_that_fails(rng: Random) -> Variant:
    harmless = [
        "Change the waiter's name",
        "Change the name of the town",
        "Change the day of the visit",
        "Add a booking number at the end",
    ]
    decisive = [
        "Negate the verdict: *was good* to *was not good*",
        "Reverse the verdict: *loved* to *hated*",
        "Reverse the verdict: *the best* to *the worst*",
    ]
    edits = rng.sample(rng.sample(harmless, 2) + rng.sample(decisive, 2), 4)
    size, worst = rng.choice([100, 200]), rng.choice(edits)
    percent = {edit: rng.randint(2, 24) for edit in edits}
    percent[worst] = rng.randint(35, 45 if worst in harmless else 95)
    failed = {edit: size * percent[edit] // 100 for edit in edits}
    changed = {edit: failed[edit] if edit in harmless else size - failed[edit] for edit in edits}
    return choice(
        f"""
        A model labels short restaurant reviews, each with one verdict, as praise or complaint. Each
        edit below is made to {size} reviews that it had labelled rightly.

        {table(["edit", "labels that changed"], *changed.items())}

        On which of these tests does the model fail most often?
        """,
        options=[
            Option(
                edit,
                edit == worst,
                "took every change for a failure"
                if edit in decisive
                else "took every unchanged label for a failure",
                f"This edit must {'not ' if edit in harmless else ''}change the label, so the "
                f"model fails {failed[edit]} times.",
            )
            for edit in edits
        ],
        solution=f"""
        Where the edit leaves the verdict alone, a changed label is a failure. Where it turns the
        verdict round, an unchanged label is.

        {table(["edit", "failures"], *failed.items())}
        """,
    )


@judgement(objective=4, section="A misleading plot", points=2, minutes=1.5)
def see_through_the_bars(rng: Random) -> Variant:
    ahead, behind = rng.sample(SYSTEMS, 2)
    start, size = rng.randrange(70, 91, 2), rng.randrange(200, 901, 100)
    short = rng.randint(1, 2)
    times = rng.randint(2, 5 // short)
    low, high = start + short, start + short * times
    answer = size * (high - low) // 100
    claim = "twice" if times == 2 else f"{times} times"
    return number(
        f"""
        A slide shows two systems' accuracy on the same {size} items. Each bar ends on a grid line.
        The speaker says: "{ahead} is {claim} as good."

        How many more of the {size} items does {ahead} get right than {behind}?
        """,
        picture=bars(
            "accuracy",
            [(start + n) / 100 for n in range(7)],
            dict(sorted({ahead: high / 100, behind: low / 100}.items())),
        ),
        answer=answer,
        places=0,
        solution=f"""
        The axis starts at {shown(start / 100)}, so the bars' lengths mean nothing. Read their ends:
        {shown(high / 100)} and {shown(low / 100)}. The lead is {shown((high - low) / 100)} × {size}
        = {answer} items.
        """,
        mistakes=[
            Mistake(
                "gave the lead in points",
                high - low,
                f"That is the lead for every 100 items, and there are {size}.",
            ),
            Mistake(
                "believed the bars' lengths",
                (times - 1) * size * low // 100,
                "The axis does not start at 0, so read the numbers at the bars' ends.",
            ),
            Mistake(
                "gave the winner's right answers",
                size * high // 100,
                f"Take away those that {behind} gets right.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=4, section="The report", points=3, minutes=5)
def write_the_recommendation(rng: Random) -> Variant:
    items, easy, hard = rng.choice(SLICES)
    overall, robust = rng.sample(SYSTEMS, 2)
    size, share = rng.choice([50, 60, 80]), rng.choice([60, 70, 80])
    on_easy, on_hard, gap = rng.randint(90, 95), rng.randrange(40, 51, 10), 20
    rows = [
        [
            overall,
            shown(on_easy / 100),
            shown(on_hard / 100),
            shown((9 * on_easy + on_hard) / 1000),
        ],
        [
            robust,
            shown((on_easy - 6) / 100),
            shown((on_hard + gap) / 100),
            shown((9 * (on_easy - 6) + on_hard + gap) / 1000),
        ],
    ]
    results = table(
        ["accuracy", f"{9 * size} {easy} {items}", f"{size} {hard} {items}", "overall"],
        *sorted(rows),
    )
    return written(
        f"""
        Two systems are scored on the same test set.

        {results}

        Of your client's {items}, {share}% are {hard}. Recommend a system, with your reason. Say how
        sure you can be, and warn the client of where it will go wrong.
        """,
        solution=f"""
        Use {robust}: most of the client's {items} are {hard}, where it scores {rows[1][2]} against
        {rows[0][2]}, and {overall}'s overall lead comes from a mix that is not the client's. That
        rests on only {size} {items}, so the size of the lead is uncertain, and it should be tested
        on more of the client's own. Even {robust} gets about {100 - on_hard - gap}% of {hard}
        {items} wrong, so a person should check those.
        """,
        rubric=[
            Criterion(1, f"Recommends {robust}, because of the {hard} slice and the client's mix."),
            Criterion(
                1,
                f"Notes that the slice has only {size} items, or asks for an interval or more "
                "such items.",
            ),
            Criterion(1, f"Warns that {robust} too is often wrong on {hard} {items}."),
        ],
    )
