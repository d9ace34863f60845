"""Questions on tasks, BIO tags, entities and records."""

from itertools import zip_longest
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

SYSTEMS = ["Hazel", "Larch", "Maple", "Rowan"]
PEOPLE = ["Ines Varga", "Omar Reed", "Mei Sandhu", "Tom Okafor", "Lucia Brandt", "Yusuf Lind"]
TEXTS = ["court report", "travel blog", "news story", "diary entry"]
# What one label covers, and jobs of that scope.
SCOPES = {
    "a whole document": [
        "Say which language a {} is written in",
        "Say whether a {} is meant for children",
        "Give a {} one of six topics",
    ],
    "one token, seen alone": [
        "Cut each word of a {} down to its stem",
        "Say which words of a {} are in a word list",
    ],
    "one token, seen among its neighbours": [
        "Give each word of a {} its part of speech",
        "Say which sense each *bank* in a {} has",
    ],
    "a flat phrase, whose ends the model must find": [
        "Mark the names of companies in a {}",
        "Mark the dates in a {}",
        "Mark the idioms in a {}",
    ],
    "a tree of nested phrases": [
        "Parse each sentence of a {}",
        "Work out the syntax of a {}",
        "Bracket a {} as a treebank does",
    ],
}
# Both lists have one grammatical form, so that only the meaning tells them apart.
TASKS = [
    "Marking each place name in a sentence",
    "Labelling a hotel guest's review as praise or complaint",
    "Giving each word of a sentence its part of speech",
    "Labelling a customer's message with its language",
    "Filling a (name, title, organisation) record from a paragraph",
    "Marking the noun phrases in a sentence",
    "Giving each story in a newspaper's archive one of six topics",
    "Marking the dates in a request for a restaurant table",
    "Cutting each word of a search query down to its stem",
    "Choosing the sense of *bank* in a sentence",
    "Parsing each sentence of a pupil's essay",
    "Marking the drug names in a doctor's note",
]
APPLICATIONS = [
    "Letting readers search and browse a newspaper's archive",
    "Booking restaurant tables for people who phone in",
    "Keeping a hotel's manager up to date on guests' opinions",
    "Serving customers in a help desk's chat window",
    "Coaching writers as they type in a word processor",
    "Guiding tourists round a museum on their phones",
    "Teaching Spanish through conversations with a learner",
    "Running a lawyer's inbox and diary",
    "Taking a family's spoken orders for the week's shopping",
    "Walking a taxpayer through the year's tax return",
    "Briefing a doctor on a patient's history before a visit",
    "Chatting with a traveller to plan a holiday",
]


def f1(matches: int, gold: int, predicted: int) -> float:
    return 2 * matches / (gold + predicted)


@judgement(objective=1, section="Seven scopes", points=1, minutes=1)
def job_with_this_scope(rng: Random) -> Variant:
    scopes, text = rng.sample(list(SCOPES), 4), rng.choice(TEXTS)
    asked = rng.choice(scopes)
    jobs = {scope: rng.choice(SCOPES[scope]).format(text) for scope in scopes}
    return choice(
        f"""
        A job's *scope* is how much text one label covers. Go by what the job asks for, not by how a
        model might encode it.

        Which job has the scope **{asked}**?
        """,
        options=[
            Option(
                job,
                scope == asked,
                f"chose the scope of {scope.partition(', whose')[0]}",
                f"There, one label covers {scope}.",
            )
            for scope, job in jobs.items()
        ],
        solution=f"""
        Ask what gets a label, and what the model must see to give it.

        {table(["job", "one label covers"], *((job, scope) for scope, job in jobs.items()))}
        """,
    )


@judgement(objective=1, section="Task and application", points=1, minutes=1)
def task_or_application(rng: Random) -> Variant:
    kinds = {"a task": TASKS, "an application": APPLICATIONS}
    why = {
        "a task": "It has a defined input and output, so it can be scored against a gold standard.",
        "an application": (
            "It is something that people use. It chains several tasks, and is tested with its "
            "users."
        ),
    }
    opposite = dict(zip(kinds, reversed(kinds), strict=True))
    # With three of one kind, two options say "task" and two "application": none stands out.
    usual = rng.choice(list(kinds))
    things = [(thing, usual) for thing in rng.sample(kinds[usual], 3)]
    things.append((rng.choice(kinds[opposite[usual]]), opposite[usual]))
    right, _ = things[0]
    return choice(
        "In this course, a *task* is not the same as an *application*. Which statement is true?",
        options=[
            Option(
                f"{thing} is {kind if thing == right else opposite[kind]}",
                thing == right,
                f"took {kind} for {opposite[kind]}",
                f"It is {kind}. {why[kind]}",
            )
            for thing, kind in things
        ],
        shuffle=rng,
        solution=f"{right} is {dict(things)[right]}. {why[dict(things)[right]]}",
    )


@arithmetic(objective=2, section="Stray tags: lenient or strict", points=1, minutes=1.5)
def count_the_entities(rng: Random) -> Variant:
    a, b = rng.sample(["PER", "ORG", "LOC"], 2)
    # Each run of tags, with the number of entities that a lenient scorer finds in it.
    runs = rng.sample(
        [
            ([f"B-{a}", f"I-{a}"], 1),
            ([f"B-{b}"], 1),
            ([f"I-{b}", f"I-{b}"], 1),
            ([f"B-{a}", f"B-{a}", f"I-{a}"], 2),
            ([f"B-{b}", f"B-{b}"], 2),
            ([f"B-{b}", f"I-{a}"], 2),
            ([f"I-{a}", f"B-{a}"], 2),
            ([f"B-{a}", f"B-{b}", f"I-{b}"], 2),
        ],
        4,
    )
    tags = " O ".join(" ".join(run) for run, _ in runs)
    count = {"lenient": sum(found for _, found in runs), "strict": tags.count("B-")}
    asked, other = rng.sample(list(count), 2)
    stray = count["lenient"] - count["strict"]
    return number(
        f"""
        A model gives a sentence these BIO tags.

        {code(tags)}

        An `I-` tag is *stray* if it continues no entity of its own type. A lenient scorer lets it
        begin an entity, and a strict one drops that entity. How many entities does a **{asked}**
        scorer find?
        """,
        answer=count[asked],
        places=0,
        solution=f"""
        Every `B-` begins an entity, even straight after another: that makes {count["strict"]}.
        Stray tags would begin {stray} more, which a lenient scorer keeps and a strict one drops. So
        the {asked} count is {count[asked]}.
        """,
        mistakes=[
            Mistake(
                "swapped lenient and strict",
                count[other],
                "A lenient scorer lets a stray tag begin an entity. A strict one drops that "
                "entity.",
            ),
            Mistake(
                "merged entities that touch", len(runs), "Two entities need no `O` between them."
            ),
            Mistake("counted the tokens", tags.count("-"), "An entity can be several tokens long."),
        ],
        redraw_if_close=True,
    )


@judgement(objective=2, section="Stray tags: lenient or strict", points=2, minutes=2)
def score_it_again_strictly(rng: Random) -> Variant:
    tenths, predicted = rng.choice([6, 7, 8]), rng.randrange(150, 301, 10)
    right = predicted * tenths // 10
    gold, stray = right + rng.randint(40, 90), rng.choice([10, 20, 30])
    lost = stray * rng.choice([0, 0, 2, tenths, 9, 10]) // 10
    new_right, new_predicted = right - lost, predicted - stray
    precision = Change(
        "precision",
        right / predicted,
        new_right / new_predicted,
        f"Precision goes from {right}/{predicted} = {shown(right / predicted, 3)} to "
        f"{new_right}/{new_predicted} = {shown(new_right / new_predicted, 3)}.",
    )
    recall = Change(
        "recall",
        right / gold,
        new_right / gold,
        f"Recall goes from {right}/{gold} to {new_right}/{gold}.",
    )
    return choice(
        f"""
        A test set has {gold} gold entities, all with well-formed BIO tags. Scored leniently, a
        model predicts {predicted} entities, of which {right} are right. Of the {predicted}, {stray}
        begin with a stray `I-` tag, and {lost or "none"} of those {stray} are right.

        A strict scorer drops every entity that begins with a stray tag. What happens when it scores
        the same tags?
        """,
        options=what_happens(rng, precision, recall),
        solution=f"Strict scoring drops those {stray} entities, right or wrong. "
        f"{precision.reason} {recall.reason}",
    )


@arithmetic(objective=3, section="A boundary error counts twice", points=2, minutes=2.5)
def entity_f1_from_an_error_list(rng: Random) -> Variant:
    exact, boundary, mistyped = rng.randint(25, 50), rng.randint(7, 16), rng.randint(3, 9)
    missed, invented = rng.sample(range(2, 13), 2)
    near = boundary + mistyped
    gold, predicted = exact + near + missed, exact + near + invented
    answer = f1(exact, gold, predicted)
    return number(
        f"""
        A test set has {gold} gold entities. A model:

        - finds {exact} of them exactly;
        - marks {boundary} with the right type, but one word short;
        - marks {mistyped} with the right words, but the wrong type;
        - marks nothing at all for the other {missed};
        - and marks {invented} more entities where the gold has none.

        What is its **entity F1**, for which type, start and end must all match?
        """,
        answer=answer,
        solution=f"""
        TP is {exact}. Each of the {near} near misses is both an FP and an FN, so FP is {near} +
        {invented} = {near + invented} and FN is {near} + {missed} = {near + missed}. F1 =
        {2 * exact} / ({2 * exact} + {near + invented} + {near + missed}) = {shown(answer)}.
        """,
        mistakes=[
            Mistake(
                "counted a near miss once",
                f1(exact, gold, predicted - near),
                "A near miss is two mistakes: a span that is not in the gold, and a gold span "
                "not found.",
            ),
            Mistake(
                "gave credit for every near miss",
                f1(exact + near, gold, predicted),
                "A span counts only if type, start and end all match.",
            ),
            Mistake(
                "ignored the type",
                f1(exact + mistyped, gold, predicted),
                "The right words with the wrong type are no match.",
            ),
        ],
        redraw_if_close=True,
    )


@judgement(objective=3, section="Token scores against entity scores", points=2, minutes=2)
def tokens_against_entities(rng: Random) -> Variant:
    first, second = rng.sample(PEOPLE, 2)
    company = (
        f"{rng.choice(['North', 'Royal', 'United'])} {rng.choice(['Sea', 'Coast', 'Valley'])} "
        "Ferries"
    )
    pair, name = f"showed {first} {second}", f"joined {company} today"
    # Each way to tag the words, with its (TP, FP) in entities and in tokens.
    parted, merged = (
        ("O B-PER I-PER B-PER I-PER", (2, 0), (4, 0)),
        ("O B-PER I-PER I-PER I-PER", (0, 1), (4, 0)),
    )
    whole, most = ("O B-ORG I-ORG I-ORG O", (1, 0), (3, 0)), ("O B-ORG I-ORG O O", (0, 1), (2, 0))
    least, nothing = ("O B-ORG O O O", (0, 1), (1, 0)), ("O O O O O", (0, 0), (0, 0))
    words, gold, taggings = rng.choice(
        [
            (pair, parted, [parted, merged]),
            (name, whole, [whole, most]),
            (name, whole, [most, least]),
            (name, whole, [rng.choice([most, least]), nothing]),
        ]
    )
    old, new = rng.sample(taggings, 2)

    def change(score: str, unit: str, before: tuple[int, int], after: tuple[int, int]) -> Change:
        # Any other sentences with some hits and some mistakes would give the same direction.
        was, now = (f1(50 + tp, 80, 70 + tp + fp) for tp, fp in (before, after))
        counts = [f"TP {tp} and FP {fp}" for tp, fp in (before, after)]
        return Change(
            score,
            was,
            now,
            f"Counting {unit}, these words had {counts[0]}, and now have {counts[1]}.",
        )

    entity = change("entity F1", "whole entities", old[1], new[1])
    token = change("token-level F1", "tokens", old[2], new[2])
    rows = [
        [label, *tags.split()]
        for label, (tags, _, _) in [("gold", gold), ("old", old), ("new", new)]
    ]
    return choice(
        f"""
        A tagger gets many entities of a test set right, but not all. An update changes its tags on
        these five words, and nowhere else.

        {table(["", *words.split()], *rows)}

        Entity F1 needs whole spans to match. Token-level F1 compares each token's type, ignoring
        `B-` and `I-`, and `O` is not a class. What happens to the two scores on the test set,
        before any rounding?
        """,
        options=what_happens(rng, entity, token),
        solution=f"{entity.reason} {token.reason} The gold is the same, so a score rises with "
        "more TP or fewer FP.",
    )


@judgement(objective=3, section="Token scores against entity scores", points=2, minutes=1.5)
def tagger_for_the_job(rng: Random) -> Variant:
    jobs = {
        "token recall": (
            "black out names. Every word of a name that stays visible is a leak, while blacking "
            "out too much does no harm"
        ),
        "token precision": (
            "put the words of names in bold. Every other word in bold is a blemish, while a name "
            "that is partly or wholly left plain does no harm"
        ),
        "entity recall": (
            "suggest entries for an index. An editor easily deletes bad ones, but any name that "
            "is not suggested whole and exact is lost"
        ),
        "entity precision": (
            "add names to a public register, unchecked. Every entry must be a whole and exact "
            "name, while leaving names out does no harm"
        ),
    }
    scores = sorted(jobs)
    best_at = dict(zip(SYSTEMS, rng.sample(scores, 4), strict=True))
    asked = rng.choice(scores)
    floor = {score: 82 if score.startswith("token") else 66 for score in scores}
    results = table(
        ["tagger", *scores],
        *(
            [name, *(shown((floor[s] + rng.randint(0, 4) + 8 * (s == best)) / 100) for s in scores)]
            for name, best in best_at.items()
        ),
    )
    unit, side = asked.split()
    return choice(
        f"""
        A client needs a tagger to {jobs[asked]}.

        {results}

        Which tagger suits the client best?
        """,
        options=[
            Option(
                name,
                best == asked,
                f"went by {best}",
                f"It has the best {best}, and this job calls for {asked}.",
            )
            for name, best in best_at.items()
        ],
        solution=f"""
        {"Each word counts by itself" if unit == "token" else "Only whole names count"}, and the
        harm is done by {"misses" if side == "recall" else "false alarms"}. So the score is {asked},
        on which {next(name for name in SYSTEMS if best_at[name] == asked)} is best.
        """,
    )


@arithmetic(objective=4, section="Extracting records", points=2, minutes=2)
def score_the_records(rng: Random) -> Variant:
    titles, firms = (
        ["chair", "editor", "founder", "treasurer"],
        ["Altra", "Borel", "Corvo", "Dunmar"],
    )
    size = rng.randint(4, 5)
    gold = [(name, rng.choice(titles), rng.choice(firms)) for name in rng.sample(PEOPLE, size)]
    hits, slips = rng.randint(1, 3), rng.randint(1, 2)
    require(hits + slips < size)
    predicted = gold[:hits] + [
        (name, title, rng.choice([each for each in firms if each != firm]))
        for name, title, firm in gold[hits : hits + slips]
    ]
    different = len(predicted)
    predicted.append(gold[0])
    asked, other = rng.sample(["precision", "recall"], 2)
    bottom = {"precision": different, "recall": size}
    columns = [
        [", ".join(record) for record in rng.sample(each, len(each))] for each in (gold, predicted)
    ]
    return number(
        f"""
        A model extracts (name, title, organisation) records from a text. The gold and the model's
        output are each scored as a **set** of records. The two columns are in no particular order.

        {table(["gold", "the model's output"], *zip_longest(*columns, fillvalue=""))}

        What is the model's **{asked}**?
        """,
        answer=hits / bottom[asked],
        solution=f"""
        A set holds the repeated record once, so the model has {different} records, and the gold
        {size}. A record matches only if every field does, which is so for {hits}. The {asked} is
        {hits} / {bottom[asked]} = {shown(hits / bottom[asked])}.
        """,
        mistakes=[
            Mistake("swapped precision and recall", hits / bottom[other], f"That is the {other}."),
            Mistake(
                "counted a repeated record twice",
                (hits + 1) / (bottom[asked] + (asked == "precision")),
                "A set holds each record once, however often it is found.",
            ),
            Mistake(
                "matched on the name alone",
                different / bottom[asked],
                "A record matches only if every field does.",
            ),
        ],
        redraw_if_close=True,
    )
