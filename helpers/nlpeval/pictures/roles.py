"""Semantic roles: a predicate's frame, its scoring, and how the annotated corpora label one."""

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, choice, tick
from nlpeval.pictures.outcomes import WIDTH
from nlpeval.pictures.spans import Span, draw_comparison, draw_set_scores, layers_picture

MOVE = "Amara moved the piano from Leeds to York by van for Omar"
MOVE_ROLES = [
    ("agent", 0, 1),
    ("patient", 2, 4),
    ("source", 4, 6),
    ("destination", 6, 8),
    ("instrument", 8, 10),
    ("beneficiary", 10, 12),
]
QUESTIONS = ["who did it?", "to what?", "from where?", "to where?", "using what?", "for whom?"]
# Each mistake replaces some roles' spans; None leaves the role out.
MISTAKES: dict[str, dict[str, tuple[int, int] | None]] = {
    "swap the two places": {"source": (6, 8), "destination": (4, 6)},
    "drop 'the'": {"patient": (3, 4)},
    "miss the van": {"instrument": None},
}
TIME = [("event", 1, 2), ("signal", 6, 7), ("time", 7, 8)]
WORDINGS: dict[str, list[tuple[str, list[Span]]]] = {
    "Amara bought a bike from Omar on Monday": [
        ("PropBank", [("Arg0", 0, 1), ("buy.01", 1, 2), ("Arg1", 2, 4), ("Arg2", 4, 6)]),
        ("FrameNet", [("Buyer", 0, 1), ("evokes", 1, 2), ("Goods", 2, 4), ("Seller", 4, 6)]),
    ],
    "Omar sold a bike to Amara on Monday": [
        ("PropBank", [("Arg0", 0, 1), ("sell.01", 1, 2), ("Arg1", 2, 4), ("Arg2", 4, 6)]),
        ("FrameNet", [("Seller", 0, 1), ("evokes", 1, 2), ("Goods", 2, 4), ("Buyer", 4, 6)]),
    ],
    "Amara's purchase of bikes from Omar on Monday": [
        ("NomBank", [("Arg0", 0, 1), ("purchase.01", 1, 2), ("Arg1", 2, 4), ("Arg2", 4, 6)]),
        ("FrameNet", [("Buyer", 0, 1), ("evokes", 1, 2), ("Goods", 2, 4), ("Seller", 4, 6)]),
    ],
}


def frame_picture() -> Canvas:
    """The predicate in the middle, and a card for each role round it."""
    words = MOVE.split()
    canvas = Canvas(WIDTH, 290, f"{MOVE}. The predicate is 'moved'.")
    canvas.text(WIDTH / 2, 20, MOVE, size=19, anchor="middle")
    for place, (role, start, end) in enumerate(MOVE_ROLES):
        side, row = divmod(place, 3)
        left, y, filler = 30 + 460 * side, 88 + 80 * row, " ".join(words[start:end])
        canvas.line([(WIDTH / 2, 168), (left + 220 * (1 - side), y)], "grey")
        canvas.rect(left, y - 32, 220, 64, "green-soft", stroke="green")
        canvas.text(left + 12, y - 14, role, bold=True)
        canvas.text(left + 208, y - 14, QUESTIONS[place], size=14, anchor="end")
        canvas.text(left + 110, y + 13, filler, size=19, anchor="middle")
        canvas.alt += f" {role}: {filler}."
    canvas.rect(WIDTH / 2 - 56, 136, 112, 64, "panel", radius=32, stroke="ink")
    canvas.text(WIDTH / 2, 154, "predicate", size=14, anchor="middle", bold=True)
    canvas.text(WIDTH / 2, 178, "moved", size=19, anchor="middle")
    return canvas


def roles_explorer() -> Explorer:
    """Tick the mistakes that a constructed role labeller makes."""

    def draw(made: list[bool]) -> Canvas:
        places: dict[str, tuple[int, int] | None] = {role: (a, b) for role, a, b in MOVE_ROLES}
        for changes, on in zip(MISTAKES.values(), made, strict=True):
            places |= changes if on else {}
        predicted = [(role, *place) for role, place in places.items() if place]
        canvas = Canvas(WIDTH, 334)
        draw_set_scores(
            canvas, 200, draw_comparison(canvas, 2, MOVE.split(), MOVE_ROLES, predicted)
        )
        return canvas

    return Explorer(draw, made=[tick(name, place == 0) for place, name in enumerate(MISTAKES)])


def corpora_explorer() -> Explorer:
    """One sale in three wordings, labelled in the manner of each corpus."""

    def draw(sentence: str) -> Canvas:
        (bank, numbered), (net, named) = WORDINGS[sentence]
        frame = "Commerce_sell" if "sold" in sentence else "Commerce_buy"
        return layers_picture(
            sentence,
            [
                (bank, [*numbered, ("ArgM-TMP (when)", 6, 8)]),
                (net, [*named, ("Time", 6, 8)]),
                ("", [(f"frame: {frame}", 0, 8)]),
                ("TimeBank", TIME),
                ("", [("link: the event falls within the time", 1, 8)]),
            ],
        )

    return Explorer(draw, sentence=choice("Wording", list(WORDINGS)))
