"""Questions on p-values, seeds, many comparisons and power."""

from math import comb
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

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]


def mcnemar(wins: int, losses: int) -> float:
    ways = sum(comb(wins + losses, i) for i in range(min(wins, losses) + 1))
    return min(1, 2 * ways / 2 ** (wins + losses))


@judgement(objective=1, section="Only the disagreements count", points=2, minutes=2)
def the_most_convincing_lead(rng: Random) -> Variant:
    ratio, fewest, most = rng.choice([(4, 6, 8), (3, 10, 14), (2, 24, 34), (1.6, 55, 75)])
    lost = rng.randint(fewest, most)
    won = round(ratio * lost) + rng.randint(0, 2)
    # Rivals with its lead from more tosses, or its share of wins from fewer. The draw decides how
    # many are of each kind, so the answer is as often a middle row as an extreme one.
    more = [round(lost * (times + rng.random())) for times in (2.5, 4, 5.5)]
    fewer = [round(lost * share) for share in (0.15, 0.3, 0.45)]
    larger = rng.randint(0, 3)
    pairs = [(won, lost)]
    pairs += [(n + won - lost + rng.randint(-1, 3), n) for n in rng.sample(more, larger)]
    pairs += [(round(ratio * n) + rng.randint(0, 1), n) for n in rng.sample(fewer, 3 - larger)]
    require(all(mcnemar(*rival) > 3 * mcnemar(won, lost) for rival in pairs[1:]))
    reasons = {
        "Luck makes much the same lead more easily from more tosses.": larger > 0,
        "Luck makes a high share of wins more easily from fewer tosses.": larger < 3,
    }
    why = " ".join(reason for reason, applies in reasons.items() if applies)
    counts = dict(zip(SYSTEMS, rng.sample(pairs, 4), strict=True))
    best = next(name for name in SYSTEMS if counts[name] == pairs[0])
    lures = {
        max(SYSTEMS, key=lambda name: counts[name][0]): "went by the wins alone",
        min(SYSTEMS, key=lambda name: counts[name][1]): "went by the losses alone",
    }
    results = table(
        ["system", "only it is right", "only the baseline is right"],
        *([name, *pair] for name, pair in counts.items()),
    )
    return choice(
        f"""
        Four systems are each compared with one baseline, on the same
        {rng.randrange(4000, 8001, 500)} items.

        {results}

        Whose lead over the baseline is hardest to put down to luck?
        """,
        options=[
            Option(
                name,
                name == best,
                lures.get(name, "ignored the number of disagreements"),
                f"It leads by {wins - losses} in {wins + losses} disagreements: McNemar's p is "
                f"{shown(mcnemar(wins, losses), 4)}.",
            )
            for name, (wins, losses) in counts.items()
        ],
        solution=f"""
        Think of each disagreement as the toss of a coin. {why} So {best}'s {won} to {lost} is the
        hardest to explain away.
        """,
    )


@arithmetic(objective=1, section="The p-value", points=1, minutes=2)
def p_value_from_the_shuffles(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    spans = {8: (1, 2), 6: (2, 6), 4: (8, 15), 2: (18, 23)}
    times = {sign * gap: rng.randint(*span) for gap, span in spans.items() for sign in (1, -1)}
    times[0] = 99 - sum(times.values())
    require(times[0] >= 18)
    leads, real = sorted(times), rng.choice([4, 6])
    extreme = [times[lead] for lead in leads if abs(lead) >= real]
    count = sum(extreme)
    pile = table(
        ["lead", *(shown(lead, 0) for lead in leads)],
        ["shuffles", *(times[lead] for lead in leads)],
    )
    return number(
        f"""
        {first} gets {real} more test items right than {second}. A paired permutation test shuffles
        their results 99 times, and notes {first}'s lead each time.

        {pile}

        What is the **two-sided p-value**? Count the real result as one more shuffle.
        """,
        answer=(count + 1) / 100,
        places=3,
        solution=f"""
        Count the gaps of {real} or more, either way round: {" + ".join(map(str, extreme))} =
        {count}. With the real result, p = ({count} + 1) / (99 + 1) = {shown((count + 1) / 100, 3)}.
        """,
        mistakes=[
            Mistake(
                "counted one side only",
                (sum(times[n] for n in leads if n >= real) + 1) / 100,
                f"A lead of {real} or more for {second} counts too.",
            ),
            Mistake(
                "left out the equal gaps",
                (count - times[real] - times[-real] + 1) / 100,
                "A gap exactly as big as the real one counts.",
            ),
            Mistake("left out the real result", count / 99, "Add 1 above and below the line."),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=1, section="McNemar's test", points=2, minutes=3)
def mcnemar_from_a_table(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    n, k = rng.randint(6, 10), rng.randint(1, 2)
    wins, losses = rng.sample([n - k, k], 2)
    ways = [comb(n, i) for i in range(k + 1)]
    counts = table(
        ["", f"{second} is right", f"{second} is wrong"],
        [f"{first} is right", rng.randint(60, 140), wins],
        [f"{first} is wrong", losses, rng.randint(12, 30)],
    )
    answer = mcnemar(wins, losses)
    return number(
        f"""
        Two systems label the same items.

        {counts}

        What is the p-value of **McNemar's exact test**, two-sided?
        """,
        answer=answer,
        places=3,
        solution=f"""
        Only the {n} disagreements count, and the side that trails has {k}. Of the {2**n} ways in
        which {n} coins can fall, {" + ".join(map(str, ways))} = {sum(ways)} give one side {k} or
        fewer. For both sides, p = 2 × {sum(ways)} / {2**n} = {shown(answer, 3)}.
        """,
        mistakes=[
            Mistake(
                "counted one side only",
                answer / 2,
                "Double it: the same split the other way round is just as lopsided.",
            ),
            Mistake(
                "counted only this very split",
                2 * ways[-1] / 2**n,
                "Add the splits that are still more lopsided.",
            ),
            Mistake(
                "left out this very split",
                2 * sum(ways[:-1]) / 2**n,
                "A split exactly as lopsided as the real one counts too.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="What a p-value is not", points=2, minutes=1.5)
def what_the_p_value_says(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    percent = rng.choice([rng.randint(1, 4), rng.randint(12, 45)])
    clear = percent < 5
    true = rng.choice(
        [
            f"Equal systems would show a gap at least this big about {percent}% of the time",
            f"Equal systems would show a smaller gap about {100 - percent}% of the time",
            f"The lead is {'' if clear else 'not '}significant at the 0.05 level",
        ]
    )
    supposes = (
        "The test supposes that the systems are equal, so it cannot give the chance that they "
        "are, or are not."
    )
    false = [
        (
            f"Equal systems would show exactly this gap about {percent}% of the time",
            "left out the bigger gaps",
            "The p-value counts every gap at least this big, not this one alone.",
        ),
        (
            f"Equal systems would show no gap at all about {100 - percent}% of the time",
            "took 1 − p for the chance of a tie",
            "That is the chance of any smaller gap, of which a tie is only one.",
        ),
        (
            f"The chance that the two systems are equally good is about {percent}%",
            "took p for the chance of the null hypothesis",
            supposes,
        ),
        (
            f"There is a chance of about {100 - percent}% that {first} is really the better system",
            "took 1 − p for the chance of being better",
            supposes,
        ),
        (
            f"{first} would come out ahead on about {100 - percent}% of new test sets of this size",
            "took 1 − p for the chance of a repeat",
            "That depends on the true lead, which is not known.",
        ),
        (
            f"The lead is {'not ' if clear else ''}significant at the 0.05 level",
            "read the bar the wrong way round",
            "A lead is significant when p is at most 0.05.",
        ),
        (
            "The lead is large enough to matter in practice",
            "took p for the size of the lead",
            "A p-value does not say how big a lead is.",
        )
        if clear
        else (
            "The two systems have been shown to be equally good",
            "took not significant for equal",
            "The test could not tell. A bigger test set might.",
        ),
    ]
    # A statement beside its own denial would narrow the choice to two.
    false = [each for each in false if not ("0.05" in each[0] and "0.05" in true)]
    meaning = (
        "The p-value is the chance of a gap at least this big, either way round, if the systems "
        "are equally good."
    )
    return choice(
        f"""
        {first} is ahead of {second} on a test set. A two-sided paired test gives p =
        {shown(percent / 100)}.

        Which statement follows from that?
        """,
        options=[
            Option(true, True, "", meaning),
            *(Option(text, False, mistake, why) for text, mistake, why in rng.sample(false, 3)),
        ],
        shuffle=rng,
        solution=f"{meaning} Here that chance is {percent}%, which is "
        f"{'below' if clear else 'above'} the customary 5%. {true}.",
    )


@judgement(objective=1, section="Real, or large?", points=2, minutes=1.5)
def real_and_large_enough(rng: Random) -> Variant:
    new, old = rng.sample(SYSTEMS, 2)
    worth = rng.choice([20, 25, 30])
    findings = {
        "It is significant, and big enough to be worth the cost": (
            worth + rng.randint(4, 12),
            worth + rng.randint(24, 40),
            "lies wholly above the gain that is needed",
        ),
        "It is significant, but too small to be worth the cost": (
            rng.randint(2, 5),
            worth - rng.randint(5, 9),
            "lies wholly between 0 and the gain that is needed",
        ),
        "It is not significant, but may yet be worth the cost": (
            -rng.randint(4, 12),
            worth + rng.randint(15, 35),
            "holds both 0 and the gain that is needed",
        ),
        "It is not significant, and at best not worth the cost": (
            -rng.randint(2, 6),
            worth - rng.randint(5, 9),
            "holds 0, and ends below the gain that is needed",
        ),
    }
    finding = rng.choice(list(findings))
    low, high, _ = findings[finding]
    return choice(
        f"""
        Replacing {old} with {new} is worth the cost only if accuracy rises by at least
        {shown(worth / 1000, 3)}. On a test set, {new} leads by {shown((low + high) / 2000, 3)}. A
        paired bootstrap gives that lead a 95% interval of {shown(low / 1000, 3)} to
        {shown(high / 1000, 3)}.

        Going by the interval, what can be said of the lead?
        """,
        options=[
            Option(
                text,
                text == finding,
                "misjudged the size" if (start > 0) == (low > 0) else "misjudged the significance",
                f"That needs an interval that {where}.",
            )
            for text, (start, _, where) in findings.items()
        ],
        solution=f"Hold the interval against 0, and then against {shown(worth / 1000, 3)}. It "
        f"{findings[finding][2]}. {finding}.",
    )


@judgement(objective=2, section="Best of n", points=2, minutes=2.5)
def the_fair_lead_over_seeds(rng: Random) -> Variant:
    ours, rival = rng.sample(SYSTEMS, 2)
    base, lead = rng.randint(700, 850), rng.choice([-12, -9, -6, -4, 4, 6, 9])

    def runs(middle: int, far: int) -> list[int]:
        # Evenly spread, so that the mean and the median agree.
        near = rng.randint(2, far - 2)
        return [middle + off for off in rng.sample([-far, -near, 0, near, far], 5)]

    mine, theirs = runs(base + lead, rng.randint(22, 30)), runs(base, rng.randint(5, 9))
    results = table(
        ["seed", *range(1, 6)],
        *(
            [name, *(shown(each / 10, 1) for each in row)]
            for name, row in [(ours, mine), (rival, theirs)]
        ),
    )
    claimed = (max(mine) - max(theirs)) / 10
    return number(
        f"""
        Two methods are each trained with five seeds. These are their test accuracies, in percent.

        {results}

        A paper says that {ours} beats {rival} by {shown(claimed, 1)} points. Someone will train
        each method once, with a new seed. By how many points should they expect {ours} to lead?
        Give a negative number if it should trail.
        """,
        answer=lead / 10,
        places=1,
        solution=f"""
        The paper set best run against best run, which rewards the method whose runs vary more. A
        new run should be expected to score the mean: {shown((base + lead) / 10, 1)} for {ours} and
        {shown(base / 10, 1)} for {rival}. The lead is {shown(lead / 10, 1)} points, and the spread
        should be reported beside it.
        """,
        mistakes=[
            Mistake(
                "compared the best runs",
                claimed,
                "The best of five runs is partly luck, which a new seed will not share.",
            ),
            Mistake(
                "compared the worst runs",
                (min(mine) - min(theirs)) / 10,
                "The worst runs are no more typical than the best.",
            ),
            Mistake(
                "subtracted the wrong way round",
                -lead / 10,
                f"The lead is {ours}'s mean less {rival}'s.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="Many comparisons", points=1, minutes=1.5)
def chance_of_a_false_alarm(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    tests, level = rng.randint(6, 12), rng.choice([0.05, 0.05, 0.1])
    require(tests * level < 1)
    quiet = (1 - level) ** tests
    return number(
        f"""
        {first} and {second} are in truth equally good. A paper compares them on {tests} unrelated
        data sets, with no correction. Each test has a chance of {level:g} of calling the difference
        significant.

        What is the chance that at least one test does? Give a number from 0 to 1.
        """,
        answer=1 - quiet,
        solution=f"""
        One test stays quiet with a chance of {1 - level:g}. All {tests} do with {1 - level:g} to
        the power {tests}, which is {shown(quiet, 3)}. So the chance of some false alarm is
        {shown(1 - quiet)}.
        """,
        mistakes=[
            Mistake(
                "added up the chances",
                tests * level,
                "Adding counts twice the cases in which several tests raise an alarm.",
            ),
            Mistake(
                "gave the chance of no alarm",
                quiet,
                "That is the chance that every test stays quiet.",
            ),
            Mistake(
                "gave one test's chance", level, f"That holds for each test, and there are {tests}."
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="Holm's correction", points=2, minutes=3)
def count_by_holm(rng: Random) -> Variant:
    size = rng.randint(5, 7)
    passed = rng.randint(2, size - 2)
    bars = [
        500 / (size - place) for place in range(size)
    ]  # in ten-thousandths, as the p-values are
    values = [rng.randint(5, int(bars[0]) - 10) for _ in range(passed - 1)]
    values.append(rng.randint(int(bars[0]) + 3, int(bars[passed - 1]) - 3))
    values += [rng.randint(int(bar) + 10, int(bar) + 60) for bar in bars[passed:-1]]
    values = [*sorted(values), rng.randint(350, 490)]
    steps = [
        [
            shown(p / 10000, 4),
            f"0.05 / {size - n} = {shown(bars[n] / 10000, 4)}",
            "yes" if n < passed else "no, so stop",
        ]
        for n, p in enumerate(values[: passed + 1])
    ]
    return number(
        f"""
        A paper makes {size} comparisons, and no others. Their p-values are
        {", ".join(shown(p / 10000, 4) for p in rng.sample(values, size))}.

        How many are significant after **Holm's correction**, at an overall level of 0.05?
        """,
        answer=passed,
        places=0,
        solution=f"""
        Sort the p-values, and stop at the first that is above its bar.

        {table(["p", "bar", "significant?"], *steps)}

        So {passed} are significant.
        """,
        mistakes=[
            Mistake(
                "used Bonferroni's correction",
                passed - 1,
                f"Only the smallest is held against 0.05 / {size}. Each later bar is kinder.",
            ),
            Mistake(
                "did not stop at the first failure",
                passed + 1,
                "Once one is above its bar, no larger one counts, even if it is under its own.",
            ),
            Mistake(
                "made no correction", size, "Each is under 0.05, but Holm's bars are stricter."
            ),
        ],
    )


@judgement(objective=4, section="How many items?", points=2, minutes=1.5)
def items_for_another_lead(rng: Random) -> Variant:
    old, new = rng.choice([(4, 2), (2, 1), (3, 1), (6, 2), (6, 3), (2, 4), (1, 2), (4, 1)])
    percent, system = rng.choice([12, 18, 24, 30, 36]), rng.choice(SYSTEMS)
    require(800 * percent % old**2 == 0 and 800 * percent % new**2 == 0)
    size, needed = (800 * percent // lead**2 for lead in (old, new))
    return number(
        f"""
        You plan to test {system} against a baseline. By the usual rule of thumb, {size} items give
        a power of 0.8 to find a true lead of {shown(old / 100)} in accuracy. You now decide that
        the lead to be found is {shown(new / 100)}. The systems disagree on the same share of the
        items as before.

        By that rule, how many items give the same power?
        """,
        answer=needed,
        places=0,
        solution=f"""
        The number of items goes with 1 / lead², so half the lead needs four times the items. Here
        {size} × ({shown(old / 100)} / {shown(new / 100)})² = {needed}.
        """,
        mistakes=[
            Mistake(
                "did not square the ratio",
                size * old / new,
                "The number of items goes with the square of the ratio of the leads.",
            ),
            Mistake(
                "thought that a small lead needs fewer items",
                size * new**2 / old**2,
                "The smaller the lead, the harder it is to find.",
            ),
        ],
    )


@judgement(objective=4, section="Reading a results table", points=2, minutes=2)
def review_the_claim(rng: Random) -> Variant:
    ours, rival = rng.sample(SYSTEMS, 2)
    seeds, sets, size = rng.choice([5, 8, 10]), rng.randint(12, 20), rng.randrange(4000, 9001, 500)
    tries = rng.randrange(20, 61, 10)
    # Each objection's lines: how one begins, and how it ends when it is sound and when it is not.
    wordings = {
        "Their test items or scoring rules differed": [
            (
                "The data were split at random",
                f"once, and each method was scored on the {size} test items.",
                f"for each method, and each was scored on its {size} test items.",
            ),
            (
                "Items on which a method crashed were",
                "counted as wrong in that method's score.",
                "left out of that method's score.",
            ),
            (
                f"We scored {ours} leniently, and",
                f"ran the same script on the output of {rival}.",
                f"copied the strict score of {rival} from its paper.",
            ),
        ],
        "One of them was given more chances": [
            (
                f"Each was trained with {seeds} seeds, and we give",
                f"the mean for {ours} and the mean for {rival}.",
                f"the best for {ours} and the first for {rival}.",
            ),
            (
                f"We tried {tries} settings for {ours}, and",
                f"{tries} other settings for {rival}.",
                f"the default settings for {rival}.",
            ),
        ],
        "The data set was picked for its result": [
            (
                f"Of {sets} data sets, we report the one",
                "that we drew by lot at the start.",
                "on which the two differ most.",
            ),
            (
                f"We had {sets} data sets, and report the one with",
                "the most items, which is the only one that we ran.",
                "the smallest p-value, which is the only one that we discuss.",
            ),
        ],
        "The test items were used for tuning": [
            (
                "For both, we kept the settings that did best on",
                "items held out from the training part.",
                "the items that give the final score.",
            ),
            (
                "We set each method's threshold",
                "on the dev items, though another would have given a higher final score.",
                "where its final score was highest, though the dev items favoured another.",
            ),
        ],
        "Test texts were among the training texts": [
            (
                "Many texts occur several times. We kept",
                "one copy of each, and then split the rows at random.",
                "every copy of each, and then split the rows at random.",
            ),
            (
                "The final models were trained on",
                "the training and dev parts together.",
                "all the parts of the data together.",
            ),
        ],
        "The gold favours one of them": [
            (
                "The gold was made by people who",
                f"saw the texts, but not the output of {ours}.",
                f"saw the texts, and corrected the output of {ours}.",
            ),
            (
                "Before scoring, we had the gold checked again on",
                "a random tenth of the items.",
                f"the items that {ours} got wrong.",
            ),
        ],
    }
    lines = {}
    for objection in rng.sample(list(wordings), 4):
        start, *endings = rng.choice(wordings[objection])
        lines[objection] = [f"{start} {ending}" for ending in endings]
    flaw = rng.choice(list(lines))
    account = "\n".join(f"- {pair[objection == flaw]}" for objection, pair in lines.items())
    return choice(
        f"""
        A paper claims that the method {ours} beats the method {rival}. It describes its experiment
        like this.

        {account}

        Which objection does this description support?
        """,
        options=[
            Option(
                text,
                text == flaw,
                f"objected that {text.lower()}",
                f'The paper says: "{pair[text == flaw]}"',
            )
            for text, pair in lines.items()
        ],
        shuffle=rng,
        solution=f'{flaw}: "{lines[flaw][1]}" A sound paper would say: "{lines[flaw][0]}"',
    )
