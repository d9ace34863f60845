"""A language model reading a sentence, one word at a time."""

from statistics import geometric_mean

from nlpeval import data
from nlpeval.canvas import Canvas, rounded, text_width
from nlpeval.data import NextWords
from nlpeval.explorer import Explorer, choice, slider
from nlpeval.pictures.outcomes import WIDTH

BARS_LEFT, BARS_WIDTH = 150, 310
UNPRINTABLE = {"\n": "(new line)", "\ufffd": "(part of a sign)"}


def _label(token: str, place: int) -> str:
    """After the first word, a leading space marks a new word, and its absence a word ending."""
    if token in UNPRINTABLE:
        return UNPRINTABLE[token]
    if place == 0:
        return token.replace(" ", "(space) ")
    return f"-{token}" if token[0].isalnum() else token.strip()


def _chance(probability: float) -> str:
    return (
        rounded(probability, 3) if probability >= 0.001 else f"1 in {rounded(1 / probability, 0)}"
    )


def _draw_sentence(canvas: Canvas, words: list[str], place: int) -> None:
    left = 16.0
    for index, word in enumerate(words[: place + 1]):
        width = text_width(word, 17) + 16
        if index == place:
            canvas.rect(left, 30, width, 34, "blue-soft", stroke="blue", weight=2.5)
            canvas.text(left + width / 2, 16, "gold", "muted", size=13, anchor="middle")
        else:
            canvas.rect(left, 30, width, 34, "panel")
        canvas.text(left + width / 2, 47, word, size=17, anchor="middle", bold=index == place)
        left += width + 5
    if place:
        canvas.text(16, 16, "history", "muted", size=13)


def _draw_distribution(canvas: Canvas, sentence: NextWords, place: int) -> None:
    gold, top = sentence.words[place], sentence.top[place]
    bars = [(_label(token, place), chance, _label(token, place) == gold) for token, chance in top]
    if not any(is_gold for _, _, is_gold in bars):
        bars.append((gold, sentence.probabilities[place], True))
    bars.append(("all the rest", 1 - sum(chance for _, chance, _ in bars), False))
    canvas.text(BARS_LEFT, 92, "p(word | history), from distilgpt2", "muted", size=13)
    for row, (label, chance, is_gold) in enumerate(bars):
        y, length = 120 + 28 * row, max(BARS_WIDTH * chance, 1)
        canvas.text(BARS_LEFT - 10, y, label, anchor="end", bold=is_gold)
        fill = "blue" if is_gold else "grey" if row < len(top) else "line"
        canvas.rect(BARS_LEFT, y - 10, length, 20, fill, radius=2)
        reading = _chance(chance) + ("  ← gold" if is_gold else "")
        canvas.text(BARS_LEFT + length + 8, y, reading, size=14, bold=is_gold)


def next_word_explorer() -> Explorer:
    """Step through a sentence and see what the model expected at each word."""
    sentences = {" ".join(sentence.words): sentence for sentence in data.next_words()}
    first = next(iter(sentences.values()))
    menu = choice("sentence", sentences)
    position = slider("word", len(first.words), 1, len(first.words))

    def draw(sentence: NextWords, word: int) -> Canvas:
        place = min(word, len(sentence.words)) - 1
        gold, chance = sentence.words[place], sentence.probabilities[place]
        so_far = 1 / geometric_mean(sentence.probabilities[: place + 1])
        canvas = Canvas(
            WIDTH,
            310,
            f'After "{" ".join(sentence.words[:place])}" the likeliest token is '
            f'"{_label(sentence.top[place][0][0], place)}". The gold word "{gold}" gets '
            f"{_chance(chance)}. Perplexity so far {rounded(so_far, 0)}.",
        )
        _draw_sentence(canvas, sentence.words, place)
        _draw_distribution(canvas, sentence, place)
        for y, name, value in [
            (108, "surprise, 1 / p", 1 / chance),
            (200, "perplexity so far", so_far),
        ]:
            canvas.rect(584, y, 140, 80, "panel")
            canvas.text(654, y + 20, name, "muted", size=14, anchor="middle")
            figure = rounded(value, 1 if value < 10 else 0)
            canvas.text(654, y + 52, figure, size=24, anchor="middle", bold=True)
        return canvas

    def go_to_last_word(_change: object) -> None:
        position.max = len(menu.value.words)
        position.value = position.max

    menu.observe(go_to_last_word, "value")
    return Explorer(draw, sentence=menu, word=position)
