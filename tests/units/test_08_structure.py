import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.scores import f_measure, precision, recall

from nlpeval.pictures.embedding import embedding_explorer
from nlpeval.pictures.roles import MOVE_ROLES, corpora_explorer, roles_explorer
from nlpeval.pictures.trees import brackets_explorer, derivation_explorer
from oracles import lesson_text, solutions_of

UNIT = "08-structure"
solution = solutions_of(UNIT)
trees = st.recursive(
    st.just(("N", "word")),
    lambda children: st.builds(
        lambda label, parts: (label, *parts),
        st.sampled_from(["NP", "VP"]),
        st.lists(children, min_size=1, max_size=3),
    ),
    max_leaves=8,
)
span = st.sampled_from([(0, 1), (0, 2), (2, 4)])
frames = st.dictionaries(st.sampled_from("uv"), st.dictionaries(st.sampled_from("ab"), span))


def as_nltk(tree):
    return tree if isinstance(tree, str) else nltk.Tree(tree[0], map(as_nltk, tree[1:]))


def nltk_brackets(tree):
    for number, leaf in enumerate(tree.treepositions("leaves")):
        tree[leaf] = number
    phrases = tree.subtrees(lambda part: part.height() > 2)
    return sorted((part.label(), part.leaves()[0], part.leaves()[-1] + 1) for part in phrases)


def copies_numbered(brackets):
    return {(bracket, brackets[:place].count(bracket)) for place, bracket in enumerate(brackets)}


@given(trees, trees)
def test_brackets_and_their_scores_agree_with_nltk(first, second):
    gold, predicted = solution.tree_brackets(first), solution.tree_brackets(second)
    assert gold == nltk_brackets(as_nltk(first))
    sets = copies_numbered(gold), copies_numbered(predicted)
    expected = [measure(*sets) or 0 for measure in (precision, recall, f_measure)]
    assert list(solution.bracket_scores(gold, predicted).values()) == pytest.approx(expected)


@given(frames, frames)
def test_role_f1_agrees_with_nltk(gold, predicted):
    sets = [{(v, pair) for v in side for pair in side[v].items()} for side in (gold, predicted)]
    assert solution.role_f1(gold, predicted) == pytest.approx(f_measure(*sets) or 0)


def test_answers_by_hand_agree_with_nltk():
    grammar = nltk.CFG.fromstring("""
        S -> NP VP
        NP -> N | 'old' NP | NP 'and' NP
        VP -> V | V NP
        N -> 'cats' | 'dogs' | 'mice'
        V -> 'sleep' | 'chase'
    """)
    sentences = {
        "a": "old cats sleep",
        "b": "old cats and dogs sleep",
        "c": "cats sleep and chase mice",
        "d": "old cats and dogs chase old mice and cats",
    }
    parse = nltk.ChartParser(grammar).parse
    assert solution.tree_counts() == {k: len(list(parse(s.split()))) for k, s in sentences.items()}
    gold, model = (
        set(nltk_brackets(nltk.Tree.fromstring(text)))
        for text in [
            "(S (NP (Adj old) (NP (N cats))) (VP (V chase) (NP (Det the) (N mice))))",
            "(S (NP (Adj old) (N cats)) (VP (V chase) (PP (Det the) (N mice))))",
        ]
    )
    counts = [len(gold & model), len(model - gold), len(gold - model)]
    assert list(solution.mice_counts().values()) == counts


@pytest.mark.parametrize(
    ("parse", "labelled", "reading", "prose"),
    [
        ("gives Ada the stick", True, "F1 12/14 = 0.86", "F1 is 0.86"),
        ("gets one label wrong", True, "TP 6, FP 1, FN 1", "an FP and an FN"),
        ("gets one label wrong", False, "TP 7, FP 0, FN 0", "until you stop comparing labels"),
        ("baseline: one flat phrase", True, "1.00; recall 1/7 = 0.14", "1.00 and recall 0.14"),
        ("baseline: always branch right", True, "F1 6/13 = 0.46", "It scores 0.46"),
        ("baseline: always branch right", False, "F1 10/13 = 0.77", "0.77 unlabelled"),
    ],
)
def test_bracket_scores_in_the_prose_are_the_explorers(parse, labelled, reading, prose):
    explorer = brackets_explorer()
    explorer.controls["parse"].value, explorer.controls["labelled"].value = parse, labelled
    assert reading in explorer.picture.alt
    assert prose in lesson_text(UNIT)


@pytest.mark.parametrize(("mistake", "f1"), [(0, "0.67"), (1, "0.83"), (2, "0.91")])
def test_role_scores_in_the_prose_are_the_explorers(mistake, f1):
    explorer = roles_explorer()
    for place, box in enumerate(explorer.controls["made"]):
        box.value = place == mistake
    assert explorer.picture.alt.endswith(f"{f1}.")
    assert f"gives {f1}" in lesson_text(UNIT)


@pytest.mark.parametrize(("in_gold", "selected"), [(2, 2), (2, 1), (1, 2)])
def test_the_table_of_repeated_brackets_is_the_solutions(in_gold, selected):
    bracket = [("NP", 0, 1)]
    tp = round(in_gold * solution.bracket_scores(bracket * in_gold, bracket * selected)["recall"])
    row = f"| {in_gold} | {selected} | {tp} | {selected - tp} | {in_gold - tp} |"
    assert row in lesson_text(UNIT)


def test_the_role_baseline_scores_a_half():
    assert f_measure(set(MOVE_ROLES), {("agent", 0, 1), ("patient", 2, 4)}) == pytest.approx(0.5)


def test_eight_rules_finish_the_sentence():
    explorer = derivation_explorer()
    assert explorer.controls["applied"].max == 8
    explorer.controls["applied"].value = 8
    assert explorer.picture.alt.endswith("N -> 'dog'.")


def test_verbs_close_their_clauses_from_the_inside_out():
    expected = "the letter the clerk the judge hired typed vanished."
    assert embedding_explorer().picture.alt.startswith(expected)


def test_selling_changes_the_number_but_not_the_buyer():
    explorer = corpora_explorer()
    assert "Arg0 'Amara'" in explorer.picture.alt
    explorer.controls["sentence"].index = 1
    assert "Arg2 'to Amara'" in explorer.picture.alt
    assert "Buyer 'to Amara'" in explorer.picture.alt
