"""What was said, lined up with what a speech recogniser heard."""

from collections import Counter
from textwrap import shorten
from typing import NamedTuple

from nlpeval import data
from nlpeval.canvas import Canvas, text_width
from nlpeval.data import Transcript
from nlpeval.explorer import Explorer, choice, tick
from nlpeval.pictures.outcomes import WIDTH, Meter, draw_meters, reading, readings
from nlpeval.pictures.overlap import LEFT, tokens_of

EDIT_OF = {"equal": "=", "substitute": "S", "delete": "D", "insert": "I"}
# edit: (colour, name). A wrong word has the colour of a false alarm, a lost one of a miss.
ERRORS = {"S": ("orange", "substituted"), "D": ("purple", "deleted"), "I": ("orange", "inserted")}
BAND = 88
COMMANDS = ["no", "turn the hall light off"]
MISHEARD = {
    "the short sentence": ["go", COMMANDS[1]],
    "the long sentence": [COMMANDS[0], "turn the tall light off"],
}


class Column(NamedTuple):
    said: str
    heard: str
    edit: str


def _align(reference: str, output: str) -> list[Column]:
    import jiwer

    result = jiwer.process_words(reference, output)
    columns = []
    for chunk in result.alignments[0]:
        said = result.references[0][chunk.ref_start_idx : chunk.ref_end_idx]
        heard = result.hypotheses[0][chunk.hyp_start_idx : chunk.hyp_end_idx]
        pairs = zip(said or ["–"] * len(heard), heard or ["–"] * len(said), strict=True)
        columns += [Column(*pair, EDIT_OF[chunk.type]) for pair in pairs]
    return columns


def _draw_alignment(canvas: Canvas, y: float, columns: list[Column]) -> float:
    """Draw wrapped bands of columns from y, and return the y below them."""
    left: float = LEFT
    for column in columns:
        width = max(text_width(text, 14) for text in column) + 14
        if left + width > WIDTH - 10:
            left, y = LEFT, y + BAND
        if left == LEFT:
            for row, name in enumerate(["reference", "output", "edit"]):
                canvas.text(LEFT - 10, y + 15 + 24 * row, name, "muted", size=13, anchor="end")
        error = column.edit in ERRORS
        if error:
            colour = ERRORS[column.edit][0]
            canvas.rect(left, y, width, 78, f"{colour}-soft", stroke=colour, dashed=True)
        else:
            canvas.rect(left, y, width, 78, "panel")
        for row, text in enumerate(column):
            canvas.text(left + width / 2, y + 15 + 24 * row, text, anchor="middle", bold=error)
        left += width + 4
    return y + BAND


def alignment_explorer() -> Explorer:
    """A real recogniser's transcripts, with and without normalising."""
    items = {shorten(item.reference, 56, placeholder=" …"): item for item in data.transcripts()}

    def draw(item: Transcript, normalise: bool) -> Canvas:
        output = " ".join(tokens_of(item.hypothesis)) if normalise else item.hypothesis
        columns = _align(item.reference, output)
        canvas = Canvas(WIDTH, 0, f'Reference "{item.reference}", output "{output}".')
        y = _draw_alignment(canvas, 12, columns) + 6
        edits = Counter(column.edit for column in columns)
        for place, (edit, (colour, name)) in enumerate(ERRORS.items()):
            x = LEFT + 96 * place
            canvas.rect(x, y, 88, 58, f"{colour}-soft", stroke=colour, dashed=True)
            canvas.text(
                x + 44, y + 21, f"{edit} {edits[edit]}", size=20, anchor="middle", bold=True
            )
            canvas.text(x + 44, y + 44, name, size=13, anchor="middle")
            canvas.alt += f" {edits[edit]} {name};"
        meters: list[Meter] = [
            ("error rate", len(columns) - edits["="], len(item.reference.split()))
        ]
        draw_meters(canvas, 404, y + 12, meters, 320, lower_is_better=True)
        canvas.alt += f" {readings(meters)}."
        canvas.height = y + 70
        return canvas

    return Explorer(
        draw,
        item=choice("said", items, items["their flour is kept over there"]),
        normalise=tick("normalise", True),
    )


def averaging_explorer() -> Explorer:
    """One misheard word, in a short sentence or in a long one."""

    def draw(where: str) -> Canvas:
        canvas = Canvas(WIDTH, 280, f"Two sentences, with one word misheard in {where}.")
        rates = []
        for row, (said, heard) in enumerate(zip(COMMANDS, MISHEARD[where], strict=True)):
            _draw_alignment(canvas, 12 + BAND * row, _align(said, heard))
            errors, words = int(said != heard), len(said.split())
            canvas.text(724, 51 + BAND * row, f"WER {reading(errors, words)}", anchor="end")
            rates.append(errors / words)
        meters: list[Meter] = [
            ("mean of the two WERs", sum(rates) / 2, 1.0),
            ("corpus WER", 1, len(" ".join(COMMANDS).split())),
        ]
        draw_meters(canvas, LEFT, 194, meters, 724 - LEFT, lower_is_better=True)
        canvas.alt += f" {readings(meters)}."
        return canvas

    return Explorer(draw, where=choice("the error is in", list(MISHEARD)))
