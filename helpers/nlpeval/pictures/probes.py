"""Behavioural tests: how often each system fails one, and on what."""

from os.path import commonprefix

from nlpeval import data
from nlpeval.canvas import Canvas, text_width
from nlpeval.explorer import Explorer, choice
from nlpeval.pictures.outcomes import WIDTH
from nlpeval.pictures.slices import SYSTEMS

TESTS = {
    "add a typo": "typo",
    "add an aside": "aside",
    "change the country": "country",
    "negate": "negation",
}
EXAMPLES, SIZE = 3, 14


def _fails(probe: dict[str, str]) -> bool:
    changed = probe["label_before"] != probe["label_after"]
    return changed != (probe["must"] == "change")


def _changed_words(text: str, other: str) -> tuple[int, int]:
    """Where the words that `other` lacks start and end in `text`."""
    ours, theirs = text.split(), other.split()
    first = len(commonprefix([ours, theirs]))
    last = len(ours) - len(commonprefix([ours[first:][::-1], theirs[first:][::-1]]))
    start = sum(len(word) + 1 for word in ours[:first])
    return start, start + len(" ".join(ours[first:last]))


def probe_explorer() -> Explorer:
    probes = data.site_probes()

    def draw(test: str, system: str) -> Canvas:
        tried = [each for each in probes if each["test"] == test and each["system"] == system]
        failed = sorted(filter(_fails, tried), key=lambda each: len(each["after"]))
        rule = "must change" if tried[0]["must"] == "change" else "must not change"
        heading = f"The label {rule}. {system} fails {len(failed)} of {len(tried)} pairs."
        canvas = Canvas(WIDTH, 280, heading)
        canvas.text(20, 18, heading, size=18, bold=True)
        for place in range(len(tried)):
            fill = "orange" if place < len(failed) else "blue-soft"
            canvas.rect(20 + 700 * place / len(tried), 38, 700 / len(tried) - 2, 18, fill, radius=1)
        caption = "the shortest failures" if failed else "no failure to show"
        canvas.text(20, 76, caption, "muted", size=13)
        for row, probe in enumerate(failed[:EXAMPLES]):
            top = 90 + 62 * row
            canvas.rect(20, top, 700, 56, "panel")
            for y, side, other in ((top + 16, "before", "after"), (top + 40, "after", "before")):
                start, end = (
                    text_width(" " * n, SIZE) for n in _changed_words(probe[side], probe[other])
                )
                if end > start:
                    canvas.rect(28 + start, y - 10, end - start + 4, 20, "orange-soft")
                canvas.text(30, y, probe[side], size=SIZE, mono=True)
                canvas.text(710, y, probe[f"label_{side}"], size=SIZE, bold=True, anchor="end")
                canvas.alt += f' "{probe[side]}" is {probe[f"label_{side}"]}.'
        return canvas

    return Explorer(draw, test=choice("Test", TESTS), system=choice("System", SYSTEMS))
