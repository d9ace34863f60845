import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from seqeval.metrics.sequence_labeling import get_entities, precision_recall_fscore_support
from seqeval.scheme import IOB2
from sklearn import metrics

import nlpeval
from nlpeval import data
from nlpeval.pictures.entities import boundary_explorer, errors_explorer, stray_tag_explorer
from nlpeval.pictures.records import records_explorer
from oracles import lesson_text, solutions_of

UNIT = "07-tasks-and-spans"
solution = solutions_of(UNIT)
tag = st.sampled_from(["O", "B-PER", "I-PER", "B-DATE", "I-DATE"])
sentence = st.lists(st.tuples(tag, tag), min_size=1, max_size=8)
records = st.lists(st.tuples(*[st.sampled_from("aAb")] * 3), max_size=6)


def sides(pairs):
    return [g for g, _ in pairs], [p for _, p in pairs]


def shown(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.picture.alt


@given(st.lists(sentence, min_size=1, max_size=3))
def test_spans_and_entity_scores_agree_with_seqeval(sentences):
    gold, predicted = sides([sides(pairs) for pairs in sentences])
    spans = [[solution.bio_to_spans(tags) for tags in side] for side in (gold, predicted)]
    assert spans[0][0] == [(kind, start, last + 1) for kind, start, last in get_entities(gold[0])]
    expected = precision_recall_fscore_support(gold, predicted, average="micro", zero_division=0)
    assert list(solution.entity_scores(*spans).values()) == pytest.approx(expected[:3])


@given(sentence)
def test_token_level_f1_agrees_with_scikit_learn(pairs):
    types = [[tag[2:] for tag in tags] for tags in sides(pairs)]
    expected = metrics.f1_score(*types, labels=["PER", "DATE"], average="micro", zero_division=0)
    assert solution.token_level_f1(*sides(pairs)) == pytest.approx(expected)


@given(records, records)
def test_record_counts_agree_with_scikit_learn(gold, predicted):
    every = ["".join(record) for record in itertools.product("ab", repeat=3)]
    texts = [["".join(record).lower() for record in side] for side in (gold, predicted)]
    held = [[record in side for record in every] for side in texts]
    (_, fp), (fn, tp) = metrics.confusion_matrix(*held, labels=[False, True])
    assert solution.record_counts(gold, predicted) == {"tp": tp, "fp": fp, "fn": fn}


def test_answers_by_hand_follow_from_the_tables():
    gold = ["B-PER", "I-PER", "O", "B-ORG", "I-ORG", "O", "O", "B-GPE", "O", "B-GPE", "O", "O"]
    model = ["B-PER", "I-PER", "O", "B-ORG", "O", "O", "O", "B-ORG", "O", "B-GPE", "O", "B-PER"]
    wanted, found = set(get_entities(gold)), set(get_entities(model))
    counts = [len(wanted & found), len(found - wanted), len(wanted - found)]
    assert list(solution.flight_counts().values()) == counts

    gold = ["B-PER", "I-PER", "O", "B-ORG", "I-ORG", "I-ORG", "O", "B-ORG", "O", "B-PER"]
    a = ["B-PER", "O", "O", "B-ORG", "I-ORG", "O", "O", "B-ORG", "O", "B-PER"]
    b = ["B-PER", "I-PER", "O", "O", "O", "O", "O", "I-ORG", "O", "B-PER"]
    assert [round(solution.token_level_f1(gold, tags), 2) for tags in (a, b)] == [0.83, 0.73]
    strict = f1_score([gold], [b], mode="strict", scheme=IOB2)
    expected = {"a": f1_score([gold], [a]), "b_lenient": f1_score([gold], [b]), "b_strict": strict}
    assert solution.judge_taggers() == pytest.approx(expected)


def test_silence_beats_a_near_miss():
    explorer = boundary_explorer()
    assert "9/10 = 0.90; token-level F1 8/9 = 0.89; entity F1 2/4 = 0.50" in shown(explorer)
    assert "entity F1 2/3 = 0.67" in shown(explorer, end=4)
    assert "(wrong label). TP 1, FP 1, FN 1" in shown(explorer, end=8, kind="LOC")
    assert "rises from 0.50 to 0.67" in lesson_text(UNIT)


def test_stray_tags_are_read_as_seqeval_reads_them():
    explorer, gold = stray_tag_explorer(), [["B-PER", "O", "O", "B-LOC", "I-LOC", "O"]]
    options = explorer.controls["lake"].options
    for lake, malawi, strict in itertools.product(options, options, [False, True]):
        mode = {"mode": "strict", "scheme": IOB2} if strict else {}
        expected = f1_score(gold, [["B-PER", "O", "O", lake, malawi, "O"]], **mode)
        assert shown(explorer, lake=lake, malawi=malawi, strict=strict).endswith(f"{expected:.2f}.")
    assert shown(explorer, lake="I-LOC", malawi="I-LOC", strict=True).endswith("0.67.")


def test_a_lone_stray_entity_scores_one_or_nothing():
    tags = [["O", "B-LOC", "I-LOC"]], [["O", "I-LOC", "I-LOC"]]
    assert solution.bio_to_spans(tags[1][0]) == [("LOC", 1, 3)]
    assert [nlpeval.score(*tags, strict=strict).micro.f1 for strict in (False, True)] == [1, 0]


def test_two_people_merged_under_end_tags_score_nothing():
    gold, merged = "B-PER E-PER B-PER E-PER", "B-PER I-PER I-PER E-PER"
    assert gold in lesson_text(UNIT) and merged in lesson_text(UNIT)
    assert nlpeval.score([gold.split()], [merged.split()]).micro.f1 == 0


def test_the_real_mistakes_named_in_the_prose_are_there():
    tagged = data.entities()
    explorer = errors_explorer(tagged)
    every = [shown(explorer, number=number) for _, number in explorer.controls["number"].options]
    for fault in ["'priya' (missed)", "'peru' (missed)", "'dan' (missed)", "'Flour' (spurious)"]:
        assert any(fault in alt for alt in every)
    assert "'Lena Marsh Omar Haddad' (wrong boundary). TP 0, FP 1, FN 2" in " ".join(every)
    lenient, strict = (nlpeval.score(*tagged[1:], strict=strict) for strict in (False, True))
    assert (strict.correct, strict.predicted) == (lenient.correct, lenient.predicted - 2)


def test_a_repeated_record_changes_nothing():
    explorer = records_explorer()
    before = shown(explorer)
    explorer.controls["returned"][1].value = True
    assert shown(explorer) == before
    assert "TP 1, FP 1, FN 2; precision 1/2 = 0.50" in before
