"""Parse trees: growing one from a grammar, and a gold tree against a predicted one."""

from collections import Counter
from collections.abc import Mapping, Sequence

from nltk import Tree

from nlpeval.canvas import Canvas, text_width
from nlpeval.explorer import Explorer, choice, slider, tick
from nlpeval.pictures.outcomes import COLOUR, WIDTH
from nlpeval.pictures.spans import draw_set_scores, gaps_of

Position = tuple[int, ...]  # a node's path from the root, as in NLTK
Box = tuple[float, float, float, float]  # left, top, width, height

ADA, CHASED, WITH = "(NP (Name Ada))", "(V chased)", "(P with)"
DOG, STICK = "(NP (Det the) (N dog))", "(NP (Det a) (N stick))"
DOG_HAS_STICK = f"(S {ADA} (VP {CHASED} (NP {DOG} (PP {WITH} {STICK}))))"
ADA_HAS_STICK = f"(S {ADA} (VP (VP {CHASED} {DOG}) (PP {WITH} {STICK})))"
PARSES = {
    "gives Ada the stick": ADA_HAS_STICK,
    "gets one label wrong": DOG_HAS_STICK.replace("(PP", "(VP"),
    "is perfect": DOG_HAS_STICK,
    "baseline: one flat phrase": (
        f"(S (Name Ada) {CHASED} (Det the) (N dog) {WITH} (Det a) (N stick))"
    ),
    "baseline: always branch right": (
        f"(S (Name Ada) (NP {CHASED} (NP (Det the) (NP (N dog) (NP {WITH} {STICK})))))"
    ),
}


def _one_line(tree: Tree) -> str:
    return " ".join(str(tree).split())


def _covered(tree: Tree) -> dict[Position, list[int]]:
    """The numbers of the words under each node, parents first."""
    covered: dict[Position, list[int]] = {}
    for number, leaf in enumerate(tree.treepositions("leaves")):
        for depth in range(len(leaf)):
            covered.setdefault(leaf[:depth], []).append(number)
    return covered


def _draw_tree(
    canvas: Canvas,
    box: Box,
    tree: Tree,
    marks: Mapping[Position, tuple[str, str]],
    shown: int | None = None,
) -> None:
    """`marks` gives nodes a (text, colour). With `shown`, only so many rules are applied yet."""
    left, top, width, height = box
    edges = gaps_of(tree.leaves(), left, left + width)
    step = height / (tree.height() - 1)
    at = {
        leaf: ((edges[number] + edges[number + 1]) / 2, top + height)
        for number, leaf in enumerate(tree.treepositions("leaves"))
    }
    nodes = list(_covered(tree))
    for node in reversed(nodes):
        x = (at[*node, 0][0] + at[*node, len(tree[node]) - 1][0]) / 2
        at[node] = x, top + height - step * (tree[node].height() - 1)
    visible: list[Position] = [()]
    for node in nodes[:shown]:
        for number in range(len(tree[node])):
            (x, y), (child_x, child_y) = at[node], at[*node, number]
            canvas.line([(x, y + 10), (child_x, child_y - 10)], "grey", weight=1.2)
            visible.append((*node, number))
    for node in visible:
        (x, y), part = at[node], tree[node]
        if isinstance(part, str):
            canvas.text(x, y, part, anchor="middle")
        elif node in marks:
            text, colour = marks[node]
            half, dashed = text_width(text, 12) / 2 + 6, colour in (COLOUR["FP"], COLOUR["FN"])
            canvas.rect(
                x - half, y - 10, 2 * half, 20, f"{colour}-soft", stroke=colour, dashed=dashed
            )
            canvas.text(x, y, text, size=13, anchor="middle", bold=True)
        elif part.height() > 2:
            canvas.text(x, y, part.label(), anchor="middle", bold=True)
        else:
            canvas.text(x, y, part.label(), "muted", size=13, anchor="middle")


def trees_picture(trees: Sequence[Tree], captions: Sequence[str]) -> Canvas:
    """One or two NLTK trees side by side, each under its caption."""
    told = [f"{text}: {_one_line(tree)}." for tree, text in zip(trees, captions, strict=True)]
    height, width = 36 * (max(tree.height() for tree in trees) - 1), WIDTH / len(trees)
    canvas = Canvas(WIDTH, height + 70, " ".join(told))
    for place, (tree, caption) in enumerate(zip(trees, captions, strict=True)):
        canvas.text(width * (place + 0.5), 18, caption, "green", anchor="middle", bold=True)
        _draw_tree(canvas, (width * place + 16, 50, width - 32, height), tree, {})
    return canvas


def garden_path_picture() -> Canvas:
    tempting = "(NP (Det the) (Adj brave) (N face))"
    right = "(S (NP (Det the) (N brave)) (VP (V face) (NP (Det the) (N storm))))"
    captions = ["after three words", "after all five"]
    return trees_picture([Tree.fromstring(tempting), Tree.fromstring(right)], captions)


def derivation_explorer() -> Explorer:
    """Generate a sentence by rewriting the leftmost symbol, one rule at a time."""
    tree = Tree.fromstring(f"(S {ADA} (VP {CHASED} {DOG}))")
    nodes, rules = list(_covered(tree)), [str(rule) for rule in tree.productions()]

    def draw(applied: int) -> Canvas:
        canvas = Canvas(WIDTH, 270, f"Rules applied to S: {'; '.join(rules[:applied]) or 'none'}.")
        marks = {node: (tree[node].label(), "green") for node in nodes[applied : applied + 1]}
        _draw_tree(canvas, (270, 26, 440, 220), tree, marks, applied)
        canvas.rect(16, 8, 224, 254, "panel")
        canvas.text(30, 26, "rules applied", "muted", size=14)
        for row, rule in enumerate(rules[:applied]):
            canvas.text(30, 54 + 27 * row, rule, mono=True, bold=row == applied - 1)
        return canvas

    return Explorer(draw, applied=slider("Rules applied", 4, 0, len(rules)))


def _phrases(tree: Tree) -> dict[Position, str]:
    """Each node above the parts of speech, written as it is in the pictures."""
    return {
        node: f"{tree[node].label()} {words[0]}–{words[-1] + 1}"
        for node, words in _covered(tree).items()
        if tree[node].height() > 2
    }


def brackets_picture() -> Canvas:
    """A tree with each bracket's start and end, over the numbered gaps between its words."""
    tree = Tree.fromstring(f"(S {ADA} (VP {CHASED} {DOG}))")
    phrases = _phrases(tree)
    canvas = Canvas(WIDTH, 220, f"{_one_line(tree)}. Brackets: {', '.join(phrases.values())}.")
    _draw_tree(
        canvas, (140, 20, 460, 160), tree, {node: (text, "green") for node, text in phrases.items()}
    )
    canvas.text(120, 204, "position", "muted", size=14, anchor="end")
    for position, x in enumerate(gaps_of(tree.leaves(), 140, 600)):
        canvas.line([(x, 168), (x, 194)], weight=1)
        canvas.text(x, 204, position, "muted", size=14, anchor="middle")
    return canvas


def brackets_explorer() -> Explorer:
    """Choose a constructed parse, and see which brackets find no partner."""
    trees = {name: Tree.fromstring(text) for name, text in PARSES.items()}
    gold = Tree.fromstring(DOG_HAS_STICK)

    def draw(parse: str, labelled: bool) -> Canvas:
        canvas = Canvas(WIDTH, 396)
        sides = [
            {node: text if labelled else text.split()[1] for node, text in _phrases(tree).items()}
            for tree in (gold, trees[parse])
        ]
        # No tree here repeats a bracket, even unlabelled, so membership is enough.
        counts = Counter(TP=sum(text in sides[1].values() for text in sides[0].values()))
        views = [("gold", gold, "FN"), ("model", trees[parse], "FP")]
        for place, (name, tree, error) in enumerate(views):
            mine, others = sides[place], sides[1 - place].values()
            marks = {
                node: (text, COLOUR["TP"]) if text in others else (f"✗ {text}", COLOUR[error])
                for node, text in mine.items()
            }
            unmatched = [text for text in mine.values() if text not in others]
            counts[error] = len(unmatched)
            canvas.text(354 + 370 * place, 20, name, anchor="end", bold=True)
            canvas.text(
                354 + 370 * place, 40, f"✗ is an {error}", COLOUR[error], size=13, anchor="end"
            )
            _draw_tree(canvas, (24 + 366 * place, 20, 332, 224), tree, marks)
            canvas.alt += f"Unmatched in the {name}: {', '.join(unmatched) or 'none'}. "
        canvas.line([(WIDTH / 2, 10), (WIDTH / 2, 252)], weight=1)
        canvas.alt = canvas.alt.strip()
        draw_set_scores(canvas, 264, counts)
        return canvas

    return Explorer(
        draw, parse=choice("The parser", list(PARSES)), labelled=tick("Labels must match", True)
    )
