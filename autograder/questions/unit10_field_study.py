"""Questions on baselines, published scores, leaderboards and real files."""

from random import Random

from evalcourse.questions import (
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
)
from evalcourse.questions.pictures import intervals

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan", "Aspen"]
# Words that can be a noun or a verb.
WORDS = ["book", "light", "plan", "watch", "train", "park", "fish", "paint"]


@arithmetic(objective=1, section="How far does a lookup table get?", points=2, minutes=2.5)
def score_the_lookup_table(rng: Random) -> Variant:
    words = rng.sample(WORDS, 4)
    training = {word: rng.sample(range(2, 20), 2) for word in words[:3]}
    test = {word: rng.sample(range(1, 10), 2) for word in words}
    tag = {word: int(verbs > nouns) for word, (nouns, verbs) in training.items()}
    require(len(set(tag.values())) == 2)
    unseen = words[3]
    seen_right = sum(test[word][tag[word]] for word in training)
    right, total = seen_right + test[unseen][0], sum(map(sum, test.values()))
    counts = table(
        ["word", "training: NOUN", "training: VERB", "test: NOUN", "test: VERB"],
        *([word, *training.get(word, (0, 0)), *test[word]] for word in sorted(words)),
    )
    guesses = [
        f"*{word}* {'VERB' if tag.get(word) else 'NOUN'} ({test[word][tag.get(word, 0)]} right)"
        for word in sorted(words)
    ]
    return number(
        f"""
        The table counts each word's gold tags in the training data and in a test set of {total}
        tokens.

        {counts}

        What is the test accuracy of the **most-frequent-tag baseline**, if it tags any unseen word
        as a NOUN?
        """,
        answer=right / total,
        solution=f"""
        The baseline takes each word's commonest tag in training, and *{unseen}* is unseen. So it
        tags {", ".join(guesses)}. That is {right} / {total} = {shown(right / total)}.
        """,
        mistakes=[
            Mistake(
                "chose the tags from the test set",
                sum(map(max, test.values())) / total,
                "The baseline learns from the training data only.",
            ),
            Mistake(
                "counted unseen words as wrong",
                seen_right / total,
                f"*{unseen}* is tagged NOUN, which is sometimes right.",
            ),
            Mistake(
                "gave the majority baseline",
                sum(nouns for nouns, _ in test.values()) / total,
                "That is always saying NOUN. This baseline has a tag for each word.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="Mend the biggest fault", points=2, minutes=2)
def where_to_spend_the_week(rng: Random) -> Variant:
    kinds = ["hashtags", "numbers", "names", "other words"]
    sizes = [
        rng.randrange(100, 301, 50),
        *rng.sample(range(600, 2501, 100), 2),
        rng.randrange(8000, 15001, 1000),
    ]
    accuracies = [rng.randrange(20, 46, 5), *rng.sample(range(55, 91, 5), 2), rng.randint(94, 98)]
    groups = dict(
        zip([*rng.sample(kinds[:3], 3), kinds[3]], zip(sizes, accuracies, strict=True), strict=True)
    )
    wrong = {kind: size * (100 - accuracy) / 100 for kind, (size, accuracy) in groups.items()}
    best, second = sorted(kinds, key=lambda kind: -wrong[kind])[:2]
    require(wrong[best] > 1.15 * wrong[second])
    weakest = next(iter(groups))
    lures = {weakest: "went by the lowest accuracy", "other words": "went by the largest group"}
    results = table(
        ["group", "tokens", "accuracy"],
        *([k, groups[k][0], shown(groups[k][1] / 100)] for k in kinds),
    )
    return choice(
        f"""
        Every token of a tagger's dev set is in one of four groups.

        {results}

        You have time to halve the mistakes in one group. Which choice raises the overall accuracy
        most?
        """,
        options=[
            Option(
                kind.capitalize(),
                kind == best,
                lures.get(kind, "miscounted the mistakes"),
                f"That group holds about {wrong[kind]:.0f} mistakes.",
            )
            for kind in kinds
        ],
        shuffle=rng,
        solution=f"""
        Count each group's mistakes, as tokens × (1 − accuracy):
        {", ".join(f"{kind} {wrong[kind]:.0f}" for kind in kinds)}. Halving the largest number gains
        most: {best}.
        """,
    )


@arithmetic(objective=2, section="Reproduce the table", points=1, minutes=1.5)
def check_a_published_row(rng: Random) -> Variant:
    gold, predicted = rng.randint(900, 1400), rng.randint(420, 700)
    correct = round(predicted * rng.uniform(0.5, 0.8))
    answer = 2 * correct / (gold + predicted)
    return number(
        f"""
        A shared task publishes these counts of entities for the system {rng.choice(SYSTEMS)}.

        {table(["in the gold", "predicted", "correct"], [gold, predicted, correct])}

        What is its **entity F1**, on a scale from 0 to 1?
        """,
        answer=answer,
        solution=f"""
        Correct is TP, predicted is TP + FP, and the gold is TP + FN. So F1 = 2 × {correct} /
        ({predicted} + {gold}) = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "dropped the factor 2",
                answer / 2,
                "A correct entity is in both sets, so it counts twice.",
            ),
            Mistake("gave the precision", correct / predicted, "That is the precision."),
            Mistake("gave the recall", correct / gold, "That is the recall."),
            Mistake(
                "took the arithmetic mean",
                (correct / predicted + correct / gold) / 2,
                "That is the ordinary average of precision and recall.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Strict or lenient?", points=2, minutes=2)
def why_the_numbers_differ(rng: Random) -> Variant:
    paper = [rng.randint(950, 1300), rng.randint(700, 900), rng.randint(380, 520)]
    few, share, length = rng.randint(25, 60), rng.uniform(0.85, 0.93), rng.uniform(1.5, 1.8)
    causes = {
        "Your scorer reads stray tags strictly": (
            [paper[0], paper[1] - few, paper[2] - rng.randint(1, 5)],
            "drops some predicted entities, and leaves the gold alone",
        ),
        "Your scorer ignores the entities' types": (
            [paper[0], paper[1], paper[2] + 2 * few],
            "finds more matches among the same entities",
        ),
        "Your scorer counts tokens, not entities": (
            [round(count * (length + 0.05 * place)) for place, count in enumerate(paper)],
            "raises all three counts, as many entities have several tokens",
        ),
        "Your scorer skips part of the test set": (
            [round(count * share) + rng.randint(-5, 5) for count in paper],
            "lowers all three counts, the gold's included",
        ),
    }
    cause = rng.choice(list(causes))
    results = table(
        ["", "in the gold", "predicted", "correct"],
        ["the paper", *paper],
        ["you", *causes[cause][0]],
    )
    return choice(
        f"""
        You score a team's own output file again, and do not get the paper's counts. The paper
        scored whole typed entities, leniently, on the whole test set. The gold has no stray tags.

        {results}

        Which one cause would explain your counts?
        """,
        options=[
            Option(
                text,
                text == cause,
                f"blamed a scorer that {text.removeprefix('Your scorer ')}",
                f"Such a scorer {effect}.",
            )
            for text, (_, effect) in causes.items()
        ],
        shuffle=rng,
        solution=f"See which of the three counts have moved, and which way. {cause}: such a "
        f"scorer {causes[cause][1]}.",
    )


@judgement(objective=3, section="How far down is the lead clear?", points=2, minutes=1.5)
def read_the_leaderboard(rng: Random) -> Variant:
    winner, *rivals = rng.sample(SYSTEMS, 5)
    leads = sorted(rng.sample(range(15, 46, 3), 4))
    clear = rng.sample(rivals, rng.randint(0, 4))
    reach = {
        name: lead - rng.randint(5, 9) if name in clear else lead + rng.randint(5, 10)
        for name, lead in zip(rivals, leads, strict=True)
    }
    rows = {
        name: ((lead - reach[name]) / 10, lead / 10, (lead + reach[name]) / 10)
        for name, lead in zip(rivals, leads, strict=True)
    }
    return choice(
        f"""
        {winner} has won a shared task. The plot shows its lead in F1 over each rival, with a 95%
        interval from a paired bootstrap.

        Taking each comparison by itself, over how many rivals is its lead statistically
        significant?
        """,
        picture=intervals(f"{winner}'s lead, in points of F1", range(-2, 11, 2), rows),
        options=[
            Option(
                words,
                count == len(clear),
                "trusted a lead whose interval holds 0"
                if count > len(clear)
                else "doubted a lead whose interval leaves out 0",
                "Count the lines that lie wholly to the right of 0. Neither the dots nor the "
                "overlap of the lines decides it.",
            )
            for count, words in enumerate(["None", "One", "Two", "Three", "All four"])
        ],
        solution=f"""
        A lead is significant when its interval leaves out 0. That is so for
        {", ".join(name for name in rivals if name in clear) or "no rival"}. Where the interval
        holds 0, this test set cannot separate the two systems, which does not make them equal.
        """,
    )


@judgement(objective=3, section="Does first really beat second?", points=2, minutes=2)
def review_the_bootstrap(rng: Random) -> Variant:
    first, second = rng.sample(SYSTEMS, 2)
    size, repeats = rng.randrange(800, 2001, 100), rng.choice([1000, 2000, 5000])
    flaw = rng.choice(["", "unpaired", "only shuffled", "too small"])
    method = "sample" if flaw == "only shuffled" else "choices"
    draw = f"rng.{method}(sentences, k={size // 10 if flaw == 'too small' else size})"
    lines = [
        f"for _ in range({repeats}):",
        f"    picks = {draw}",
        f"    a = f1({first.lower()}, picks)",
    ]
    if flaw == "unpaired":
        lines.append(f"    picks = {draw}")
    lines += [f"    b = f1({second.lower()}, picks)", "    leads.append(a - b)"]
    findings = {
        "": (
            "It is sound, and gives the usual interval",
            "A sound resample is as large as the test set, drawn with replacement, and the same "
            "for both systems.",
        ),
        "unpaired": (
            "It is too wide, as the two are not paired",
            "That happens when each system is scored on its own resample.",
        ),
        "too small": (
            "It is too wide, as resamples are too small",
            "That happens when a resample has fewer sentences than the test set.",
        ),
        "only shuffled": (
            "It has no width, as all resamples are alike",
            "That happens when all the sentences are drawn without replacement, which only "
            "shuffles them.",
        ),
    }
    source = "\n".join(lines)
    return choice(
        f"""
        A student wants a bootstrap interval for {first}'s lead over {second} on a test set of
        {size} `sentences`. `rng.choices` draws `k` of them with replacement, and `rng.sample`
        without. `f1` scores a system on the sentences that it is given.

        {code(source)}

        The student reports the middle 95% of `leads`. What is true of that interval?
        """,
        options=[
            Option(
                text,
                name == flaw,
                f"thought that the resamples were {name}" if name else "missed the fault",
                reason,
            )
            for name, (text, reason) in findings.items()
        ],
        shuffle=rng,
        solution=findings[""][1]
        + (f" {findings[flaw][0]}. {findings[flaw][1]}" if flaw else " This one is all three."),
    )


@judgement(objective=4, section="What the files were really like", points=2, minutes=1.5)
def diagnose_the_file(rng: Random) -> Variant:
    gold = rng.sample(range(7, 25), 6)
    place, cut = rng.randint(1, 3), rng.randint(2, 5)
    before, here, after = gold[:place], gold[place], gold[place + 1 :]
    faults = {
        "A line with a token has been dropped": (
            [*before, here - 1, *after],
            "makes one sentence a token shorter, and changes no other",
        ),
        "A blank line has been dropped": (
            [*before, here + after[0], *after[1:]],
            "joins two sentences into one, and keeps every token",
        ),
        "A blank line has been added": (
            [*before, cut, here - cut, *after],
            "splits one sentence in two, and keeps every token",
        ),
        "A whole sentence has been dropped": (
            [*before, *after],
            "moves the later sentences up one place, and loses tokens",
        ),
    }
    fault = rng.choice(list(faults))
    return choice(
        f"""
        Two CoNLL files should hold the same text. Before scoring, you list the number of tokens in
        each of their sentences, in order.

        - The gold file: {", ".join(map(str, gold))}
        - The predictions: {", ".join(map(str, faults[fault][0]))}

        One thing has gone wrong in the predictions' file. What?
        """,
        options=[
            Option(text, text == fault, f"thought that {text.lower()}", f"That {effect}.")
            for text, (_, effect) in faults.items()
        ],
        shuffle=rng,
        solution=f"""
        The lists first differ at sentence {place + 1}. The gold has {sum(gold)} tokens in all, and
        the predictions {sum(faults[fault][0])}. {fault}: that {faults[fault][1]}.
        """,
    )
