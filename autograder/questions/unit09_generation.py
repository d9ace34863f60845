"""Questions on perplexity, word error rate and overlap with a reference."""

from collections import Counter
from math import prod, sqrt
from random import Random

from evalcourse.questions import (
    Change,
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
    what_happens,
    written,
)

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
# Ten words each, and none of them twice.
SPOKEN = [
    "please send my blue folder to our office by noon",
    "we left two heavy boxes near your gate last night",
    "her train from York will reach platform six quite soon",
    "put some fresh bread and cheese on that small table",
]
MISHEARD = ["wide", "lend", "tree", "late", "moon", "fix", "knees"]
PEOPLE = ["farmer", "baker", "tailor", "doctor", "porter", "judge"]


def shared_tokens(reference: list[str], output: list[str]) -> int:
    return (Counter(reference) & Counter(output)).total()


@arithmetic(objective=1, section="Perplexity", points=2, minutes=2)
def perplexity_of_four_words(rng: Random) -> Variant:
    words = rng.choice(["the tide came in", "we shut the door", "her bus was late"]).split()
    surprises = rng.sample([2, 4, 5, 8, 10, 20, 25, 40, 50], 4)
    chances = [1 / each for each in surprises]
    answer = prod(surprises) ** 0.25
    return number(
        f"""
        A language model reads a test text of four words. The table gives the probability that it
        gave to each word, after the words before it.

        {table(["word", *words], ["probability", *(f"{p:g}" for p in chances)])}

        What is its **perplexity** on these four words? (For a fourth root, press √ twice.)
        """,
        answer=answer,
        places=1,
        solution=f"""
        Take 1/p for each word, and then their geometric mean. {" × ".join(map(str, surprises))} =
        {prod(surprises)}, and its fourth root is {shown(answer, 1)}.
        """,
        mistakes=[
            Mistake(
                "took the arithmetic mean",
                sum(surprises) / 4,
                "Multiply the four values of 1/p, and take the fourth root.",
            ),
            Mistake(
                "averaged the probabilities",
                4 / sum(chances),
                "Turn each probability upside down first, then take the geometric mean.",
            ),
            Mistake(
                "took a square root only",
                sqrt(prod(surprises)),
                "With four words, the root is the fourth.",
            ),
            Mistake(
                "did not take 1/p",
                1 / answer,
                "That is the typical probability. Perplexity is 1 over it, and never below 1.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=1, section="Perplexity", points=2, minutes=1.5)
def compare_two_perplexities(rng: Random) -> Variant:
    names = sorted(rng.sample(SYSTEMS, 2))
    values = rng.sample([rng.randint(18, 40), rng.randint(55, 120)], 2)
    differs = rng.choice(["", "", "text", "tokens"])
    texts = rng.sample(["recipes", "poems", "court reports"], 2)
    tokens = rng.sample(["whole words", "pieces of words"], 2)
    training = rng.sample(["web pages", "books", "newspapers"], 2)
    results = table(
        ["", *names],
        ["trained on", *training],
        ["tested on", texts[0], texts[differs == "text"]],
        ["its tokens", tokens[0], tokens[differs == "tokens"]],
        ["perplexity per token", *values],
    )
    lower = names[values.index(min(values))]
    unfair = {
        "text": (
            "Some texts are easier to predict than others, so perplexities on different test "
            "texts cannot be compared."
        ),
        "tokens": (
            "A piece of a word is easier to predict than a whole word, so perplexities over "
            "different tokens cannot be compared."
        ),
    }
    fair = "Lower is better, provided that the test text and the tokens are the same."
    return choice(
        f"""
        Two language models are tested. Neither has seen its test text. Where a row of the table
        says the same for both, they are identical in that respect.

        {results}

        Which model is shown to be better at predicting text of the kind tested?
        """,
        options=[
            *(
                Option(
                    f"{name}, as its perplexity is {'lower' if name == lower else 'higher'}",
                    not differs and name == lower,
                    "compared what cannot be compared"
                    if name == lower
                    else "thought that higher is better",
                    fair,
                )
                for name in names
            ),
            Option(
                "Neither, as the test texts differ",
                differs == "text",
                "thought that the test texts differ",
                f"{unfair['text']} See the row *tested on*.",
            ),
            Option(
                "Neither, as the tokens differ",
                differs == "tokens",
                "thought that the tokens differ",
                f"{unfair['tokens']} See the row *its tokens*.",
            ),
            Option(
                "Neither, as the training texts differ",
                False,
                "thought that the training must match",
                "Its training is part of a model. Only the test must be the same.",
            ),
        ],
        solution=f"{fair} "
        + unfair.get(differs, f"Here they are, so {lower} is better, whatever it was trained on."),
    )


@arithmetic(objective=2, section="Word error rate", points=2, minutes=2)
def word_error_rate(rng: Random) -> Variant:
    ending = rng.choice(["", "thanks", "I think", "as you know"])
    reference = f"{rng.choice(SPOKEN)} {ending}".split()
    size = len(reference)
    edits = rng.choice(["DD", "II", "SDD", "SII", "DDI", "DII", "SDDI", "SDII", "SSDD", "SSII"])
    output, wrong = list(reference), iter(rng.sample(MISHEARD, 4))
    # Two right words between edits leave only one cheapest alignment.
    places = sorted(rng.sample([0, 3, 6, 9], len(edits)), reverse=True)
    for place, edit in zip(places, rng.sample(edits, len(edits)), strict=True):
        word = next(wrong)
        output[place : place + 1] = {"S": [word], "D": [], "I": [reference[place], word]}[edit]
    s, d, i = map(edits.count, "SDI")
    mistakes = [
        Mistake(
            "divided by the output's length",
            len(edits) / len(output),
            "Divide by the number of words in the reference.",
        ),
        Mistake(
            "gave the share that is right",
            1 - len(edits) / size,
            "WER counts the errors, so lower is better.",
        ),
    ]
    if i:
        mistakes.append(
            Mistake("left out the insertions", (s + d) / size, "An extra word is an error too.")
        )
    return number(
        f"""
        A speech recogniser transcribes one sentence.

        - Reference: *{" ".join(reference)}*
        - Output: *{" ".join(output)}*

        What is its **word error rate**?
        """,
        answer=len(edits) / size,
        solution=f"""
        Line the words up with the fewest edits: S = {s} substituted, D = {d} deleted and I = {i}
        inserted. The reference has {size} words, so WER = ({s} + {d} + {i}) / {size} =
        {shown(len(edits) / size)}.
        """,
        mistakes=mistakes,
        redraw_if_close=True,
    )


@judgement(objective=2, section="Corpus or sentence average", points=2, minutes=2)
def corpus_score_or_mean(rng: Random) -> Variant:
    short, long = rng.choice([4, 5, 8]), rng.randrange(40, 81, 10)
    step = rng.randint(1, 2)
    errors = rng.randint(0, 1), rng.randint(8, 14)
    shifted = errors[0] + step, errors[1] - step - rng.choice([-1, 0, 0, 2, 3, 4])
    old, new = rng.sample([errors, shifted], 2)
    require(errors[1] != shifted[1])
    corpus = Change(
        "corpus WER",
        sum(old),
        sum(new),
        f"Corpus WER pools the errors: {sum(old)}/{short + long} before, and "
        f"{sum(new)}/{short + long} after.",
    )
    was, now = ((a / short + b / long) / 2 for a, b in (old, new))
    mean = Change(
        "the mean WER",
        was,
        now,
        f"The mean gives the short recording as much weight as the long one: {shown(was, 3)} "
        f"before, and {shown(now, 3)} after.",
    )
    results = table(
        ["recording", "words in the reference", "errors before", "errors after"],
        ["first", short, old[0], new[0]],
        ["second", long, old[1], new[1]],
    )
    return choice(
        f"""
        A speech recogniser is updated. Its test set has two recordings.

        {results}

        What happens to the corpus WER, and to the mean of the two recordings' own WERs?
        """,
        options=what_happens(rng, corpus, mean),
        solution=f"{corpus.reason} {mean.reason}",
    )


@arithmetic(objective=3, section="Translation: clipped n-grams", points=2, minutes=2)
def clipped_precision(rng: Random) -> Variant:
    first, second, third = rng.sample(PEOPLE, 3)
    verb, other_verb = rng.sample(["met", "thanked", "called", "helped"], 2)
    ending = rng.choice(["on Monday", "at home last week", "after lunch today"])
    reference = f"the {first} {verb} the {second} {ending}".split()
    output = rng.choice(
        [
            f"the {first} {verb} the {first} and the {second}",
            f"the {first} {other_verb} the {second} and the {second}",
            f"the {first} and the {third} {verb} the {first} again {ending}",
            f"the {second} {verb} the {third} and {verb} the {third}",
            f"the {first} the {first} {other_verb} the {third} {ending}",
        ]
    ).split()
    hits, size = shared_tokens(reference, output), len(output)
    return number(
        f"""
        A translation is compared with one reference. Each word is a token.

        - Reference: *{" ".join(reference)}*
        - Output: *{" ".join(output)}*

        What is the **clipped precision** for single tokens (n = 1), as BLEU uses it?
        """,
        answer=hits / size,
        solution=f"""
        Each token of the reference can be matched once, so *the* counts twice at most. The matches
        are *{" ".join((Counter(output) & Counter(reference)).elements())}*: {hits} of the output's
        {size} tokens, or {shown(hits / size)}.
        """,
        mistakes=[
            Mistake(
                "did not clip",
                sum(word in reference for word in output) / size,
                "A word can match only as often as the reference holds it.",
            ),
            Mistake(
                "divided by the reference",
                hits / len(reference),
                "That is recall, as in ROUGE. Precision divides by the output.",
            ),
            Mistake(
                "matched each word once only",
                (hits - 1) / size,
                "The reference holds *the* twice, so it can match twice.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="Summaries", points=2, minutes=2)
def edit_the_summary(rng: Random) -> Variant:
    reference, output, hits, k = (
        rng.randint(36, 50),
        rng.randint(26, 35),
        rng.randint(12, 19),
        rng.randint(3, 6),
    )
    event, more_hits, more_tokens = rng.choice(
        [
            (f"gains {k} words that are not in the reference", 0, k),
            (f"gains {k} different words of the reference that it lacked", k, k),
            (f"loses {k} words that are not in the reference", 0, -k),
            (f"loses {k} words that are in the reference", -k, -k),
            ("has its words shuffled into nonsense", 0, 0),
            (f"repeats {k} of its matching words at the end", 0, k),
        ]
    )
    new_hits = hits + more_hits
    precision = Change(
        "precision",
        hits / output,
        new_hits / (output + more_tokens),
        f"Precision is matches over the summary's tokens: first {hits}/{output}, then "
        f"{new_hits}/{output + more_tokens}.",
    )
    recall = Change(
        "recall",
        hits / reference,
        new_hits / reference,
        f"Recall is matches over the reference's tokens: first {hits}/{reference}, then "
        f"{new_hits}/{reference}.",
    )
    return choice(
        f"""
        A summary of {output} words shares {hits} with a reference of {reference} words. So far,
        neither text has any word twice. Then the summary {event}.

        What happens to its ROUGE-1 precision and recall?
        """,
        options=what_happens(rng, precision, recall),
        solution=f"""
        ROUGE-1 matches single words in any order, and each word of the reference only once.
        {precision.reason} {recall.reason}
        """,
    )


@judgement(objective=4, section="What overlap cannot see", points=2, minutes=3)
def what_token_f1_prefers(rng: Random) -> Variant:
    payer, payee = rng.sample(PEOPLE, 2)
    amount, wrong = rng.sample(["six", "nine", "ten", "forty"], 2)
    day, wrong_day = rng.sample(["Monday", "Friday", "Sunday"], 2)
    reference = f"the {payer} paid the {payee} {amount} pounds on {day}"
    false = [
        f"the {payee} paid the {payer} {amount} pounds on {day}",
        f"the {payer} never paid the {payee} {amount} pounds on {day}",
        f"the {payer} paid the {payee} {wrong} pounds on {day}",
        f"on {wrong_day} the {payer} paid the {payee} {wrong} pounds",
        f"on {wrong_day} the {payee} stole {wrong} horses from a {payer}",
    ]
    faithful = [
        f"on {day} the {payer} paid {amount} pounds to the {payee}",
        f"the {payee} was paid {amount} pounds by the {payer} on {day}",
        f"the {payee} got {amount} pounds from the {payer} on {day}",
        f"{day} saw a payment of {amount} quid from {payer} to {payee}",
    ]
    outputs = rng.sample(false, 2) + rng.sample(faithful, 2)
    hits = {each: shared_tokens(reference.split(), each.split()) for each in outputs}
    f1 = {each: 2 * hits[each] / (9 + len(each.split())) for each in outputs}
    asked = rng.choice(["highest", "highest", "lowest"])
    right, second = sorted(outputs, key=lambda each: f1[each], reverse=asked == "highest")[:2]
    require(abs(f1[right] - f1[second]) > 0.04)
    sums = {
        each: f"2 × {hits[each]} / (9 + {len(each.split())}) = {shown(f1[each])}"
        for each in outputs
    }
    return choice(
        f"""
        The reference is *{reference}*. Every word is a token, and none is dropped.

        Which output has the **{asked} token F1** against it?
        """,
        options=[
            Option(
                each,
                each == right,
                "went by the meaning"
                if (each in faithful) == (asked == "highest") != (right in faithful)
                else "miscounted the shared tokens",
                f"It shares {hits[each]} tokens, so its F1 is {sums[each]}.",
            )
            for each in outputs
        ],
        shuffle=rng,
        solution=f"""
        Token F1 counts shared words, and sees neither their order nor their meaning.

        {table(["output", "token F1"], *sums.items())}
        """,
    )


@judgement(objective=4, section="ROUGE", points=2, minutes=4)
def answer_the_rouge_claim(rng: Random) -> Variant:
    wordy, brief = rng.sample(SYSTEMS, 2)
    length, low = rng.randrange(30, 51, 5), rng.randint(36, 46)
    rows = [
        [wordy, shown((low + rng.randint(9, 18)) / 100), length * rng.randint(3, 5)],
        [brief, shown(low / 100), length + rng.randint(-3, 3)],
    ]
    return written(
        f"""
        Two systems summarise the same {rng.randrange(2000, 5001, 500)} articles. The references
        average {length} words.

        {table(["system", "ROUGE-1 recall", "mean words in a summary"], *sorted(rows))}

        A report concludes: "{wordy}'s summaries are better, and have fewer false statements." Say
        why the table does not show that they are better, and what you would do to check for false
        statements.
        """,
        solution=f"""
        {wordy} writes {rows[0][2]} words to {brief}'s {rows[1][2]}, and adding words can never
        lower recall, so its lead may be length alone. No overlap score can see whether a statement
        is true. I would have people check the facts in a random sample of each system's summaries
        against the articles.
        """,
        rubric=[
            Criterion(
                1, f"Says that {wordy}'s summaries are far longer, and that recall rewards length."
            ),
            Criterion(
                1,
                "Has the summaries' facts checked against the articles, by people or by a judge "
                "that has itself been checked. Another overlap score earns nothing.",
            ),
        ],
    )
