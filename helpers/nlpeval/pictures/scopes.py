"""One sentence, annotated at different scopes."""

from nlpeval.canvas import Canvas
from nlpeval.pictures.spans import Span, layers_picture


def _one_each(labels: str) -> list[Span]:
    return [(label, place, place + 1) for place, label in enumerate(labels.split())]


def scopes_picture() -> Canvas:
    return layers_picture(
        "Ada Thorne painted the bridge in Leeds",
        [
            ("1. document", [("topic: arts", 0, 7)]),
            ("2. token alone", _one_each("ada thorne paint the bridge in leeds")),
            ("3. token sequence", _one_each("name name verb article noun prep. name")),
            ("4. phrases", [("person", 0, 2), ("place", 6, 7)]),
            ("5. syntax", [("sentence", 0, 7)]),
            ("", [("noun phrase", 0, 2), ("verb phrase", 2, 7)]),
            ("", [("noun phrase", 3, 5), ("prep. phrase", 5, 7)]),
            ("6. semantics", [("who", 0, 2), ("action", 2, 3), ("to what", 3, 5), ("where", 5, 7)]),
            ("7. generation", [("the words so far", 0, 6), ("next word", 6, 7)]),
        ],
    )


def phrases_picture() -> Canvas:
    return layers_picture(
        "The new mayor of Leeds spilled the beans on Friday",
        [
            ("entities", [("GPE", 4, 5), ("DATE", 9, 10)]),
            ("noun chunks", [("NP", 0, 3), ("NP", 4, 5), ("NP", 6, 8), ("NP", 9, 10)]),
            ("idioms", [("IDIOM", 5, 8)]),
        ],
    )
