"""Questions on grammars, brackets, semantic roles and their resources."""

from itertools import product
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

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
NAMES = ["Ines", "Omar", "Mei", "Tom", "Lucia", "Yusuf"]
NOUNS = ["fox", "hen", "boy", "van", "hut", "owl", "cow"]
VERBS = ["saw", "drew", "found"]


@judgement(objective=1, section="Generating", points=1, minutes=1.5)
def sentence_of_the_grammar(rng: Random) -> Variant:
    subject, thing = rng.sample(NOUNS, 2)
    adjective, verb = rng.choice(["old", "big", "red"]), rng.choice(VERBS)
    adjective_first, verb_first = rng.random() < 0.5, rng.random() < 0.5

    def sentence(adjective_first: bool, verb_first: bool) -> str:
        phrase = f"the {adjective} {thing}" if adjective_first else f"the {thing} {adjective}"
        return f"the {subject} " + (f"{verb} {phrase}" if verb_first else f"{phrase} {verb}")

    noun_rule, verb_rule = (
        "Det Adj N" if adjective_first else "Det N Adj",
        "V NP" if verb_first else "NP V",
    )
    grammar = f"""
        S -> NP VP
        NP -> Det N | {noun_rule}
        VP -> {verb_rule}
        Det -> 'the'
        Adj -> '{adjective}'
        N -> '{subject}' | '{thing}'
        V -> '{verb}'
        """
    return choice(
        f"""
        This grammar need not be that of English. Its start symbol is S, and `|` means "or".

        {code(grammar)}

        Which of these sentences does it generate?
        """,
        options=[
            Option(
                sentence(a, v),
                (a, v) == (adjective_first, verb_first),
                "went by English" if a and v else "misread the order in a rule",
                f"That needs `NP -> {'Det Adj N' if a else 'Det N Adj'}` and `VP -> "
                f"{'V NP' if v else 'NP V'}`.",
            )
            for a, v in product([True, False], repeat=2)
        ],
        shuffle=rng,
        solution=f"""
        A rule fixes the order of its parts. `VP -> {verb_rule}` puts the verb
        {"before" if verb_first else "after"} its object, and `NP -> {noun_rule}` puts the adjective
        {"before" if adjective_first else "after"} its noun:
        *{sentence(adjective_first, verb_first)}*.
        """,
    )


@judgement(objective=1, section="Parsing and ambiguity", points=2, minutes=2.5)
def count_the_trees(rng: Random) -> Variant:
    noun_rule, verb_rule = "NP -> NP PP", "VP -> VP PP"
    nested = (
        "the second PP can describe the noun just before it, or the whole phrase that holds the "
        "first PP"
    )
    # The rules for a PP, how many PPs follow the subject and the object, and the trees that result.
    rules, early, late, trees, why = rng.choice(
        [
            (
                [verb_rule],
                1,
                1,
                0,
                "The PP after the subject has no rule to attach it, so there is no tree.",
            ),
            ([verb_rule], 0, 2, 1, "Each PP can only attach to the verb phrase before it."),
            ([noun_rule], 1, 1, 1, "Each PP can only attach to the noun phrase just before it."),
            ([noun_rule], 0, 2, 2, f"Both PPs must be inside the object, where {nested}."),
            (
                [noun_rule, verb_rule],
                1,
                1,
                2,
                "The first PP can only attach to the subject. The second can attach to the "
                "object or to the verb phrase.",
            ),
            (
                [noun_rule],
                2,
                2,
                4,
                f"In the subject, {nested}. The object has the same two readings: 2 × 2.",
            ),
            (
                [noun_rule, verb_rule],
                0,
                2,
                5,
                "If the first PP attaches to the verb phrase, the second has 2 places: the verb "
                "phrase or the last noun. If it attaches to the object, the second has 3: those "
                "two and the object.",
            ),
        ]
    )
    nouns = rng.sample(NOUNS, 2 + early + late)
    phrases, verb = [f"the {noun}" for noun in nouns], rng.choice(VERBS)
    sentence = f"{' near '.join(phrases[: early + 1])} {verb} {' near '.join(phrases[early + 1 :])}"
    grammar = "\n".join(["S -> NP VP", "NP -> Det N", "VP -> V NP", "PP -> P NP", *rules])
    return choice(
        f"""
        In this grammar the start symbol is S. The word *the* is a Det, *near* is a P and *{verb}*
        is a V. Every other word is an N.

        {code(grammar)}

        How many parse trees does it give to *{sentence}*?
        """,
        options=[
            Option(
                str(count),
                count == trees,
                "missed an attachment"
                if count < trees
                else "used an attachment that the grammar lacks",
                f"Here a PP can attach only by {' or '.join(f'`{rule}`' for rule in rules)}. Try "
                "each PP in every such place.",
            )
            for count in (0, 1, 2, 4, 5)
        ],
        solution=f"{why} The number of trees is {trees}.",
    )


@arithmetic(objective=2, section="Scoring brackets", points=2, minutes=3)
def score_the_brackets(rng: Random) -> Variant:
    thing, place = rng.sample(NOUNS, 2)
    words = f"{rng.choice(NAMES)} {rng.choice(VERBS)} the {thing} near the {place}".split()
    shared = {(0, 7): "S", (0, 1): "NP", (1, 7): "VP", (2, 4): "NP", (4, 7): "PP", (5, 7): "NP"}
    gold, parsed = rng.sample([shared | {(2, 7): "NP"}, shared | {(1, 4): "VP"}], 2)
    renamed, *dropped = rng.sample([(0, 1), (2, 4), (4, 7), (5, 7)], rng.randint(2, 3))
    parsed[renamed] = "NP" if parsed[renamed] == "PP" else "PP"
    parsed = {span: label for span, label in parsed.items() if span not in dropped}
    if rng.random() < 0.5:
        parsed |= {span: gold[span] for span in dropped}
        gold = {span: label for span, label in gold.items() if span not in dropped[:1]}
        require(dropped[0] == (5, 7))  # some treebanks leave a PP flat

    def written_out(tree: dict[tuple[int, int], str]) -> str:
        widest_first = sorted(tree, reverse=True)
        return " ".join(
            "".join(f"[{tree[span]} " for span in widest_first if span[0] == n)
            + word
            + "]" * sum(end == n + 1 for _, end in tree)
            for n, word in enumerate(words)
        )

    matches = sorted(gold.items() & parsed.items())
    asked, other = rng.sample(["precision", "recall"], 2)
    hits, bottom = len(matches), {"precision": len(parsed), "recall": len(gold)}
    trees = f"gold:\n{written_out(gold)}\nparser:\n{written_out(parsed)}"
    return number(
        f"""
        Here are a gold tree and a parser's tree, without their parts of speech. Every bracket that
        is shown counts, the outermost included. Take the gold as it is, even if you would bracket
        it differently.

        {code(trees)}

        What is the parser's **labelled bracket {asked}**?
        """,
        answer=hits / bottom[asked],
        solution=f"""
        The gold has {len(gold)} brackets and the parser {len(parsed)}. Label, start and end all
        match in {hits}:
        {", ".join(f"{label} *{' '.join(words[start:end])}*" for (start, end), label in matches)}.
        The {asked} is {hits} / {bottom[asked]} = {shown(hits / bottom[asked])}.
        """,
        mistakes=[
            Mistake("swapped precision and recall", hits / bottom[other], f"That is the {other}."),
            Mistake(
                "ignored the labels",
                (hits + 1) / bottom[asked],
                "One bracket has the right words but the wrong label, and is no match.",
            ),
            Mistake(
                "left out the outermost bracket",
                (hits - 1) / (bottom[asked] - 1),
                "The S counts too, though it is an easy mark.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Which brackets match?", points=2, minutes=1.5)
def diagnose_the_parser(rng: Random) -> Variant:
    # Each fault: which of labelled P, labelled R, unlabelled P and unlabelled R it lowers.
    faults = {
        "It leaves out many phrases, so its trees are too flat": (
            (0, 1, 0, 1),
            "lowers recall only, with or without labels",
        ),
        "It adds many phrases that the gold does not have": (
            (1, 0, 1, 0),
            "lowers precision only, with or without labels",
        ),
        "It gives the wrong label to many phrases that it finds": (
            (1, 1, 0, 0),
            "lowers both labelled scores, and neither unlabelled one",
        ),
        "It ends many of its phrases in the wrong place": (
            (1, 1, 1, 1),
            "lowers all four scores",
        ),
    }
    fault = rng.choice(list(faults))
    high, low = rng.randint(90, 95), rng.randint(52, 68)
    tilt, unlabelled_gain = rng.choice([-1, 1]), 2
    nudges = [0, tilt, unlabelled_gain, unlabelled_gain + tilt]
    scores = [
        shown(((low if lowered else high) + nudge) / 100)
        for lowered, nudge in zip(faults[fault][0], nudges, strict=True)
    ]
    results = table(
        ["brackets", "precision", "recall"], ["labelled", *scores[:2]], ["unlabelled", *scores[2:]]
    )
    return choice(
        f"""
        A parser is scored against a treebank, first with the brackets' labels and then without.

        {results}

        What is its main fault?
        """,
        options=[
            Option(
                text,
                text == fault,
                f"thought that {text.partition(',')[0].lower()}",
                f"That fault {effect}.",
            )
            for text, (_, effect) in faults.items()
        ],
        shuffle=rng,
        solution=f"""
        Low precision means brackets that the gold lacks, and low recall means gold brackets not
        found. If ignoring the labels mends a score, the labels were the trouble. Here the fault
        {faults[fault][1]}. {fault}.
        """,
    )


@judgement(objective=3, section="Semantic roles", points=1, minutes=1)
def name_the_role(rng: Random) -> Variant:
    agent, friend = rng.sample(NAMES, 2)
    thing = rng.choice(["the crate", "the statue", "the engine", "the harp"])
    start, end = rng.sample(["the barn", "the quay", "the yard", "the depot"], 2)
    means, verb = (
        rng.choice(["lorry", "cart", "tractor"]),
        rng.choice(["hauled", "carried", "taken"]),
    )
    route = " ".join(rng.sample([f"from {start}", f"to {end}"], 2))
    sentence = rng.choice(
        [
            f"For {friend}, {thing} was {verb} by {means} {route} by {agent}.",
            f"For {friend}, {thing} was {verb} by {agent} {route} by {means}.",
            f"By {means}, {agent} has {verb} {thing} {route} for {friend}.",
        ]
    )
    roles = {
        "agent": (agent, "who acts"),
        "patient (or theme)": (thing, "what is acted on or moved"),
        "source": (start, "where the motion starts"),
        "destination": (end, "where the motion ends"),
        "instrument": (means, "the means"),
        "beneficiary": (friend, "who it is done for"),
    }
    asked = rng.choice(
        [
            "agent",
            "patient (or theme)",
            "instrument",
            "beneficiary",
            rng.choice(["source", "destination"]),
        ]
    )
    left_out = rng.choice([role for role in ("source", "destination") if role != asked])
    return choice(
        f"""
        *{sentence}*

        For the predicate *{verb}*, what is the semantic role of **{roles[asked][0]}**?
        """,
        options=[
            Option(
                role.capitalize(),
                role == asked,
                f"took it for the {role}",
                f"The {role} is {meaning}: here, {words}.",
            )
            for role, (words, meaning) in roles.items()
            if role != left_out
        ],
        solution=f"""
        Go by the part that it plays in the event, not by its place in the sentence or the little
        word before it. Here {roles[asked][0]} is {roles[asked][1]}: the {asked}.
        """,
    )


@judgement(objective=3, section="What does each mistake cost?", points=2, minutes=3)
def cheapest_kind_of_role_mistake(rng: Random) -> Variant:
    gold = rng.randrange(30, 61, 10)
    # What a system does, and the hits that it loses and the false triples that it adds each time.
    habits = [
        ("leaves out {} of the triples", 1, 0, rng.randint(5, 12)),
        ("adds {} triples that are not in the gold", 0, 1, rng.randint(6, 14)),
        ("drops the word *the* from the span in {} triples", 1, 1, rng.randint(3, 7)),
        ("swaps the agent and the patient of {} predicates", 2, 2, rng.randint(2, 3)),
    ]
    rows, counts = [], {}
    for name, (habit, lost, added, times) in zip(SYSTEMS, rng.sample(habits, 4), strict=True):
        rows.append([name, habit.format(times)])
        counts[name] = gold - lost * times, added * times, lost * times, times
    f1 = {name: 2 * tp / (2 * tp + fp + fn) for name, (tp, fp, fn, _) in counts.items()}
    best, second = sorted(SYSTEMS, key=lambda name: -f1[name])[:2]
    require(f1[best] - f1[second] > 0.01)
    fewest = min(SYSTEMS, key=lambda name: counts[name][3])
    results = table(
        ["system", "TP", "FP", "FN", "F1"], *([n, *counts[n][:3], shown(f1[n], 3)] for n in SYSTEMS)
    )
    return choice(
        f"""
        The gold has {gold} (predicate, role, span) triples, and a triple matches only if all three
        parts do. Each system gives exactly the gold, but for one fault.

        {table(["system", "its fault"], *rows)}

        Which system has the highest **role F1**?
        """,
        options=[
            Option(
                name,
                name == best,
                "counted each slip once" if name == fewest else "misjudged what a slip costs",
                f"It has TP {tp}, FP {fp} and FN {fn}, so its F1 is {shown(f1[name], 3)}.",
            )
            for name, (tp, fp, fn, _) in counts.items()
        ],
        solution=f"""
        A wrong span or role is both an FP and an FN, however harmless, and a swap spoils two
        triples.

        {results}

        {best} is highest.
        """,
    )


@judgement(objective=4, section="Where the gold comes from", points=1, minutes=1)
def choose_the_resource(rng: Random) -> Variant:
    agent, verb, relative, noun, patient = rng.choice(
        [
            ("the police", "arrested", "detained", "arrest", "the thief"),
            ("the army", "destroyed", "demolished", "destruction", "the bridge"),
            ("the widow", "donated", "gave", "donation", "the painting"),
            ("the board", "appointed", "hired", "appointment", "the editor"),
            ("the mayor", "announced", "declared", "announcement", "the result"),
            ("the monk", "invented", "devised", "invention", "the alphabet"),
            ("the museum", "acquired", "obtained", "acquisition", "the map"),
            ("the council", "investigated", "probed", "investigation", "the fraud"),
        ]
    )
    clause, phrase = f"*{agent} {verb} {patient}*", f"*{agent}'s {noun} of {patient}*"
    # The same jobs for a verb and for a noun, so that only the predicate tells the two apart.
    needs = {
        resource: [
            f"give numbered roles to the participants of *{predicate}*, as in {example}",
            f"find the Arg0 of *{predicate}* in {example}",
            f"label *{patient}* as Arg1 in {example}",
            f"choose the sense of *{predicate}* in {example}, and fill its numbered roles",
        ]
        for resource, predicate, example in [("PropBank", verb, clause), ("NomBank", noun, phrase)]
    }
    needs["FrameNet"] = [
        f"give the participants of *{verb}*, *{relative}* and *the {noun}* one shared set of "
        "named roles",
        f"see that *{verb}* and *{relative}* describe one kind of situation, and name its roles",
        f"say which kind of situation {clause} evokes, and fill its named roles",
        f"list the other words that evoke the same kind of situation as *{noun}* in {phrase}",
    ]
    needs["TimeBank"] = [
        f"say whether {phrase} came before or after the other events in a story",
        f"link {clause} to the date on which it happened",
        f"put {clause} and the other events of a news article in order",
        f"say whether {phrase} took place during a strike that the same article reports",
    ]
    annotates = {
        "PropBank": "verbs, with numbered roles for each sense",
        "NomBank": "nouns, with numbered roles",
        "FrameNet": "words that evoke a frame, with named roles that all of them share",
        "TimeBank": "events and times, with links such as *before*",
    }
    right = rng.choice(list(needs))
    return choice(
        f"""
        {rng.choice(NAMES)} has built a model to {rng.choice(needs[right])}.

        Which resource has the gold annotation that fits this job best?
        """,
        options=[
            Option(name, name == right, f"chose {name}", f"{name} annotates {what}.")
            for name, what in annotates.items()
        ],
        solution=f"The job needs gold for {annotates[right]}. That is {right}.",
    )
