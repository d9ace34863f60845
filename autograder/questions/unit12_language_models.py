"""Questions on free-text replies, confidence, several tries and model judges."""

from itertools import accumulate, product
from math import comb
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

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
TOPICS = ["sport", "politics", "health", "travel"]


@arithmetic(objective=1, section="From a reply to a label", points=2, minutes=2)
def apply_the_extraction_rule(rng: Random) -> Variant:
    # Each reply, and what it comes to by the first topic named and by the only topic named.
    kinds = [
        ("{gold}", "right", "right"),
        ("It is about {gold}.", "right", "right"),
        ("I would say {gold}.", "right", "right"),
        ("Surely {gold}, not {other}.", "right", "unparseable"),
        ("Mainly {gold}, with some {other}.", "right", "unparseable"),
        ("Not {other} but {gold}.", "wrong", "unparseable"),
        ("It is about {other}.", "wrong", "wrong"),
        ("It is hard to say.", "unparseable", "unparseable"),
        ("This is a news item.", "unparseable", "unparseable"),
    ]
    replies = rng.sample(kinds, rng.randint(6, 8))
    rules = [
        "the first topic that the reply names",
        "the topic that the reply names, if it names exactly one",
    ]
    outcomes = [[first for _, first, _ in replies], [only for _, _, only in replies]]
    rule, rows = rng.randrange(2), []
    for reply, _, _ in replies:
        gold, other = rng.sample(TOPICS, 2)
        rows.append([gold, reply.format(gold=gold, other=other)])
    size, right, lost = (
        len(replies),
        outcomes[rule].count("right"),
        outcomes[rule].count("unparseable"),
    )
    return number(
        f"""
        A model is asked for the topic of {size} news items: {", ".join(TOPICS[:3])} or {TOPICS[3]}.
        A program takes as the label **{rules[rule]}**. Where that gives no label, the reply counts
        as wrong.

        {table(["gold", "reply"], *rows)}

        What accuracy does the program report?
        """,
        answer=right / size,
        solution=f"""
        Follow the rule, not the sense. In order, the replies are {", ".join(outcomes[rule])}. That
        is {right} / {size} = {shown(right / size)}.
        """,
        mistakes=[
            Mistake(
                "left out the unparseable replies",
                right / (size - lost),
                "A reply with no label stays in the denominator.",
            ),
            Mistake(
                "read the replies as a person would",
                sum("{gold}" in reply for reply, _, _ in replies) / size,
                "The program does not understand a reply that names two topics. It only follows "
                "its rule.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="Unparseable replies", points=2, minutes=2)
def a_change_of_rule(rng: Random) -> Variant:
    tenths, parsed = rng.randint(6, 8), rng.randrange(120, 161, 10)
    right, gained = parsed * tenths // 10, rng.choice([10, 20, 30])
    more_right = gained * rng.choice([0, 0, 3, tenths, 9, 10]) // 10
    old, new = rng.sample([(right, parsed), (right + more_right, parsed + gained)], 2)
    require(200 - old[1] != gained)  # or the two groups of replies could be taken for one
    overall = Change(
        "accuracy on all replies",
        old[0] / 200,
        new[0] / 200,
        f"On all replies, accuracy goes from {old[0]}/200 to {new[0]}/200.",
    )
    on_parsed = Change(
        "accuracy on parsed ones",
        old[0] / old[1],
        new[0] / new[1],
        f"On the parsed replies, it goes from {old[0]}/{old[1]} = {shown(old[0] / old[1], 3)} to "
        f"{new[0]}/{new[1]} = {shown(new[0] / new[1], 3)}.",
    )
    event = (
        f"A kinder rule also finds labels in {gained} of the unparseable replies"
        if new[1] > old[1]
        else f"A stricter rule finds no label in {gained} of the replies that had one"
    )
    how_many = {0: "none", gained: "all"}.get(more_right, more_right)
    return choice(
        f"""
        Of a model's 200 replies, an extraction rule finds {old[0]} right, {old[1] - old[0]} wrong
        and {200 - old[1]} unparseable. {event}. Of those {gained} labels, {how_many} are
        right. The other replies are read as before.

        One report scores all the replies, and counts the unparseable as wrong. Another scores only
        the parsed ones. What does the new rule do?
        """,
        options=what_happens(rng, overall, on_parsed),
        solution=f"{overall.reason} {on_parsed.reason} The model itself has not changed.",
    )


@judgement(objective=1, section="Report the spread", points=2, minutes=2)
def choose_across_prompts(rng: Random) -> Variant:
    base = rng.randint(62, 72)
    shapes = {
        "lowest": (4, 5, 6, 7),
        "mean": (-2, 12, 13, 14),
        "highest": (-12, -4, 3, 20),
        "": (-6, 4, 9, 10),
    }
    strength = dict(zip(SYSTEMS, rng.sample(list(shapes), 4), strict=True))
    scores = {
        name: [base + off + rng.randint(-1, 1) for off in rng.sample(shapes[best], 4)]
        for name, best in strength.items()
    }
    uses = {
        "lowest": (
            "Each customer will stick to one of these prompts, and you cannot know which. You "
            "want to promise all of them as high an accuracy as you can."
        ),
        "mean": (
            "Your users will use these four prompts equally often. You want as many right "
            "answers in all as you can get."
        ),
        "highest": (
            "Your program will always use one of these prompts, and you may choose which. You "
            "want as many right answers as you can get."
        ),
    }
    asked = rng.choice(list(uses))
    figure = {
        name: {"lowest": min(row), "mean": sum(row) / 4, "highest": max(row)}[asked] / 100
        for name, row in scores.items()
    }
    results = table(
        ["model", *(f"prompt {n}" for n in range(1, 5))],
        *([name, *(shown(each / 100) for each in row)] for name, row in scores.items()),
    )
    return choice(
        f"""
        The table gives four models' accuracy under four prompts, on a dev set so large that luck
        plays no part.

        {results}

        {uses[asked]} Which model should you take?
        """,
        options=[
            Option(
                name,
                best == asked,
                f"went by the {best} score" if best else "misread the table",
                f"What matters here is a model's {asked} score, and its own is "
                f"{shown(figure[name])}.",
            )
            for name, best in strength.items()
        ],
        solution=f"""
        One prompt's score is not *the* score. This use depends on each model's {asked} score:
        {", ".join(f"{name} {shown(figure[name])}" for name in SYSTEMS)}.
        """,
    )


@arithmetic(objective=2, section="Expected calibration error", points=2, minutes=2.5)
def calibration_error_from_bins(rng: Random) -> Variant:
    sizes = [rng.choice([20, 40]), rng.choice([40, 60])]
    sizes.append(200 - sum(sizes))
    confidence = [rng.randrange(30, 46, 5), rng.randrange(60, 76, 5), rng.choice([90, 95])]
    gaps = [rng.randrange(5, 21, 5), rng.choice([-10, -5, 5, 10]), -rng.randrange(10, 31, 5)]
    accuracy = [said + gap for said, gap in zip(confidence, gaps, strict=True)]
    answer = sum(size * abs(gap) for size, gap in zip(sizes, gaps, strict=True)) / 20000
    rows = [
        [n, shown(said / 100), shown(right / 100)]
        for n, said, right in zip(sizes, confidence, accuracy, strict=True)
    ]
    terms = " + ".join(
        f"{size}/200 × {shown(abs(gap) / 100)}" for size, gap in zip(sizes, gaps, strict=True)
    )
    return number(
        f"""
        A model's 200 answers are sorted into three bins by their confidence.

        {table(["answers in the bin", "mean confidence", "accuracy"], *rows)}

        What is its **expected calibration error** (ECE) with these bins?
        """,
        answer=answer,
        places=3,
        solution=f"Take each bin's gap without its sign, and weigh it by the bin's share: {terms} "
        f"= {shown(answer, 3)}.",
        mistakes=[
            Mistake(
                "did not weigh the bins",
                sum(map(abs, gaps)) / 300,
                "A bin counts by its share of the answers.",
            ),
            Mistake(
                "let the gaps cancel",
                abs(sum(size * gap for size, gap in zip(sizes, gaps, strict=True))) / 20000,
                "Too sure in one bin does not make up for too unsure in another. Drop each gap's "
                "sign first.",
            ),
            Mistake(
                "added up the gaps",
                sum(map(abs, gaps)) / 100,
                "ECE is a weighted mean of the gaps, not their sum.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="A reliability diagram", points=2, minutes=1.5)
def read_the_reliability_diagram(rng: Random) -> Variant:
    low_side, high_side = rng.choice([1, -1]), rng.choice([1, -1])
    low, high = (
        rng.choice([(25, 35), (25, 40), (30, 40)]),
        rng.choice([(70, 80), (70, 85), (75, 85)]),
    )
    points = [(said, said + low_side * rng.randint(10, 16)) for said in low]
    points += [(said, said + high_side * rng.randint(10, 14)) for said in high]
    word = {1: "underconfident", -1: "overconfident"}
    side = {1: "above", -1: "below"}
    system = rng.choice(SYSTEMS)
    return choice(
        f"""
        This is the reliability diagram of the model {system}. Each of its four dots is
        a bin of several thousand answers.

        What does it show?
        """,
        picture=plot(
            "mean confidence",
            "accuracy",
            curves={system: [(x / 100, y / 100) for x, y in points]},
            diagonal=True,
        ),
        options=[
            Option(
                f"It is {word[a]} in the two left bins, and {word[b]} in the two right ones",
                (a, b) == (low_side, high_side),
                "swapped overconfident and underconfident"
                if (-a, -b) == (low_side, high_side)
                else "misread half of the diagram",
                f"That needs the left dots {side[a]} the diagonal, and the right dots {side[b]} "
                "it.",
            )
            for a, b in product(word, repeat=2)
        ],
        solution=f"""
        Below the diagonal, a model is right less often than it claims: it is overconfident. Above
        it, it is underconfident. The left dots are {side[low_side]} it, and the right dots
        {side[high_side]} it.
        """,
    )


@judgement(objective=2, section="Declining to answer", points=2, minutes=3)
def coverage_for_a_promise(rng: Random) -> Variant:
    floors = [0.9, 0.8, 0.7, 0.6, 0.5]
    sizes = rng.sample([40, 60, 80, 100, 120], 5)
    percents = [95, *sorted(rng.sample(range(40, 91, 5), 4), reverse=True)]
    rights = [size * percent // 100 for size, percent in zip(sizes, percents, strict=True)]
    answered, right = list(accumulate(sizes)), list(accumulate(rights))
    accuracy = [a / b for a, b in zip(right, answered, strict=True)]
    promise = rng.choice([75, 80, 85])
    kept = sum(each >= promise / 100 for each in accuracy)
    require(kept < 5 and all(abs(each - promise / 100) > 0.005 for each in accuracy))
    good_bins = sum(percent >= promise for percent in percents)
    bins = [f"{floor:g} to {floor + 0.1:.1f}" for floor in floors]
    running = [
        [floor, f"{a}/{b} = {shown(a / b, 3)}"]
        for floor, a, b in zip(floors, right, answered, strict=True)
    ]
    return number(
        f"""
        A model's answers to 400 dev questions are sorted by their confidence.

        {table(["confidence", "answers", "right"], *zip(bins, sizes, rights, strict=True))}

        It is to decline every question below a threshold, which must be at the lower edge of one of
        these bins. At least {promise}% of all the answers that it then gives must be right. What is
        the highest **coverage** that it can have on these questions?
        """,
        answer=answered[kept - 1] / 400,
        solution=f"""
        Lower the threshold bin by bin, and score all the answers above it together.

        {table(["threshold", "accuracy on the answered"], *running)}

        The lowest threshold that keeps the promise is {floors[kept - 1]}. It answers
        {answered[kept - 1]} of the 400, a coverage of {shown(answered[kept - 1] / 400)}.
        """,
        mistakes=[
            Mistake(
                "held each bin to the promise",
                answered[good_bins - 1] / 400,
                "The promise is about all the given answers together, so a good bin can carry a "
                "weaker one.",
            ),
            Mistake(
                "counted only the right answers",
                right[kept - 1] / 400,
                "Coverage is the share that is answered, rightly or not.",
            ),
            Mistake(
                "gave the accuracy",
                accuracy[kept - 1],
                "That is the accuracy on the answered questions. Coverage is the share that is "
                "answered.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="pass@k", points=2, minutes=2)
def pass_at_k(rng: Random) -> Variant:
    job = rng.choice(
        ["a sorting function", "a database query", "a regular expression", "a date parser"]
    )
    n, c, k = rng.randint(7, 16), rng.randint(2, 5), rng.randint(2, 3)
    require(c < n / 2)
    answer = 1 - comb(n - c, k) / comb(n, k)
    return number(
        f"""
        A model is asked {n} times to write {job}, and {c} of its {n} samples pass the tests.

        What is **pass@{k}** for this task, by the standard (unbiased) estimate from all {n}
        samples?
        """,
        answer=answer,
        places=3,
        solution=f"""
        You lose only if all {k} picks are among the {n - c} failures. There are C({n}, {k}) =
        {comb(n, k)} ways to pick, and C({n - c}, {k}) = {comb(n - c, k)} hold only failures. So
        pass@{k} = 1 − {comb(n - c, k)}/{comb(n, k)} = {shown(answer, 3)}.
        """,
        mistakes=[
            Mistake(
                "let a sample be picked twice",
                1 - (1 - c / n) ** k,
                "The short cut 1 − (1 − c/n) to the power k can pick one sample twice, and comes "
                "out too low.",
            ),
            Mistake("gave pass@1", c / n, "That is the chance with one try."),
            Mistake(
                "gave the chance of failing",
                1 - answer,
                "That is the chance that every pick fails. Take it from 1.",
            ),
            Mistake(
                "added up the tries' chances",
                k * c / n,
                "Adding counts twice the picks in which several samples pass.",
            ),
        ],
        redraw_if_close=True,
    )


@arithmetic(objective=3, section="Scores for a ranking", points=1, minutes=1.5)
def mean_reciprocal_rank(rng: Random) -> Variant:
    found = [sorted(rng.sample(range(1, 9), size)) for size in (1, 2, 2)]
    queries = rng.sample([*found, []], 4)
    firsts = [ranks[0] for ranks in found]
    total = sum(1 / rank for rank in firsts)
    rows = [
        [n, ", ".join(map(str, ranks)) or "none is returned"] for n, ranks in enumerate(queries, 1)
    ]
    return number(
        f"""
        A search engine is tried on four queries. The best rank is 1.

        {table(["query", "ranks of its relevant results"], *rows)}

        What is its **mean reciprocal rank** (MRR) over all four queries?
        """,
        answer=total / 4,
        solution=f"""
        Take 1 over the rank of each query's first relevant result, or 0 if it has none:
        ({" + ".join(f"1/{ranks[0]}" if ranks else "0" for ranks in queries)}) / 4 =
        {shown(total / 4)}.
        """,
        mistakes=[
            Mistake(
                "left out the query with no result",
                total / 3,
                "That query scores 0, and still counts.",
            ),
            Mistake(
                "counted every relevant result",
                sum(1 / rank for ranks in found for rank in ranks) / 4,
                "Only a query's first relevant result counts.",
            ),
            Mistake(
                "averaged the ranks first",
                3 / sum(firsts),
                "Turn each rank upside down first, and then average.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=4, section="Order bias", points=2, minutes=2)
def what_the_judge_prefers(rng: Random) -> Variant:
    ours, theirs = rng.sample(SYSTEMS, 2)
    size = rng.choice([200, 300, 400])
    # Each finding: does our system win most verdicts when it is shown first, and when second?
    findings = {
        f"It favours {ours}'s answers, in either place": (True, True),
        f"It favours {theirs}'s answers, in either place": (False, False),
        "It favours the answer that is shown first": (True, False),
        "It favours the answer that is shown second": (False, True),
    }
    finding = rng.choice(list(findings))
    wins = [
        size * (rng.randint(68, 78) if most else rng.randint(22, 32)) // 100
        for most in findings[finding]
    ]
    verdicts = table(
        ["order shown", f"{ours} wins", f"{theirs} wins"],
        [f"{ours}, then {theirs}", wins[0], size - wins[0]],
        [f"{theirs}, then {ours}", wins[1], size - wins[1]],
    )
    if rng.random() < 0.5:
        verdicts = table(
            ["order shown", "the first wins", "the second wins"],
            [f"{ours}, then {theirs}", wins[0], size - wins[0]],
            [f"{theirs}, then {ours}", size - wins[1], wins[1]],
        )
    return choice(
        f"""
        A model judge compares two chatbots' answers to {size} questions. It sees every pair in both
        orders.

        {verdicts}

        What is the main pattern in its verdicts?
        """,
        options=[
            Option(
                text,
                text == finding,
                "confused a place with a system"
                if (first == second) != (len(set(findings[finding])) == 1)
                else "read the table the wrong way round",
                f"Then {ours} would mostly {'win' if first else 'lose'} when shown first, and "
                f"mostly {'win' if second else 'lose'} when shown second.",
            )
            for text, (first, second) in findings.items()
        ],
        solution=f"""
        Follow one system through both orders. {ours} wins {wins[0]} of {size} when it is shown
        first, and {wins[1]} when it is shown second. {finding}.
        """,
    )


@judgement(objective=4, section="Has it seen the test?", points=2, minutes=1.5)
def who_has_seen_the_test(rng: Random) -> Variant:
    suspect, usual = rng.choice(SYSTEMS), rng.randint(4, 8)
    level = dict(zip(SYSTEMS, rng.sample(range(54, 87, 4), 4), strict=True))
    drop = {
        name: usual + (rng.randint(11, 15) if name == suspect else rng.randint(-2, 2))
        for name in SYSTEMS
    }
    public = {name: level[name] + drop[name] // 2 for name in SYSTEMS}
    fresh = {name: public[name] - drop[name] for name in SYSTEMS}
    lures = {
        min(SYSTEMS, key=lambda name: fresh[name]): "suspected the weakest on the new items",
        max(SYSTEMS, key=lambda name: public[name]): "suspected the highest score",
    }
    rows = [[name, shown(public[name] / 100), shown(fresh[name] / 100)] for name in SYSTEMS]
    return choice(
        f"""
        Four models take a test that has been on the web for years, and one of the same kind that
        was written after they were trained. Each test has {rng.randrange(2000, 5001, 500)} items.

        {table(["model", "accuracy on the old test", "accuracy on the new test"], *rows)}

        Which model shows the strongest sign of contamination?
        """,
        options=[
            Option(
                name,
                name == suspect,
                lures.get(name, "took any drop for a sign"),
                f"It drops by {shown(drop[name] / 100)} on the new test.",
            )
            for name in SYSTEMS
        ],
        solution=f"""
        Every model drops, so the new test may just be a little harder. But {suspect} drops by
        {shown(drop[suspect] / 100)}, far more than the rest, as it would if it had met the old
        items in training. A high score alone is no sign.
        """,
    )
