"""Searching headlines for dogs with a keyword rule."""

from collections import Counter
from collections.abc import Sequence

from nlpeval.canvas import Canvas
from nlpeval.explorer import Explorer, tick
from nlpeval.pictures.outcomes import OUTCOME, WIDTH, draw_badge, draw_scoreboard

# headline: is it about dogs?
HEADLINES = {
    "Lost dog walks ten miles home": True,
    "Hot dog prices rise at the stadium": False,
    "How to house-train a puppy": True,
    "Beagle sniffs out smuggled cheese": True,
    "Bark beetles threaten the old forest": False,
    "Council opens a new library": False,
}


def search_explorer(metrics: Sequence[str] = ()) -> Explorer:
    """Tick the keywords that make the rule retrieve a headline."""
    keywords = ["dog", "puppy", "beagle", "bark"]

    def draw(ticked: list[bool]) -> Canvas:
        chosen = [word for word, used in zip(keywords, ticked, strict=True) if used]
        canvas = Canvas(
            WIDTH, 370, f"Six headlines searched for: {', '.join(chosen) or 'nothing'}."
        )
        for x, heading in [(24, "headline"), (400, "gold"), (520, "model"), (640, "outcome")]:
            canvas.text(x, 14, heading, "muted", size=13)
        counts: Counter[str] = Counter()
        for row, (headline, about_dogs) in enumerate(HEADLINES.items()):
            y = 41 + 27 * row
            retrieved = any(word in chosen for word in headline.lower().split())
            outcome = OUTCOME[about_dogs, retrieved]
            counts[outcome] += 1
            canvas.rect(16, y - 13, WIDTH - 32, 26, "paper" if row % 2 else "panel")
            canvas.text(24, y, headline, bold=retrieved)
            canvas.text(400, y, "dogs" if about_dogs else "other")
            canvas.text(520, y, "dogs" if retrieved else "other")
            draw_badge(canvas, 664, y, outcome)
        draw_scoreboard(canvas, 200, counts, ["dogs", "other"], metrics)
        return canvas

    return Explorer(draw, ticked=[tick(f'"{word}"', word == "dog", 100) for word in keywords])
