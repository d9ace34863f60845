import math
from itertools import product
from statistics import mean

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.lm import Laplace
from nltk.translate.bleu_score import modified_precision
from sacrebleu import BLEU, corpus_bleu, sentence_chrf

from nlpeval import data
from nlpeval.pictures.next_word import next_word_explorer
from nlpeval.pictures.ngrams import bleu_explorer, clipping_explorer
from nlpeval.pictures.overlap import (
    ARTICLES,
    REWORDINGS,
    VERDICT,
    answer_explorer,
    meaning_explorer,
    summary_explorer,
    tokens_of,
)
from nlpeval.pictures.word_errors import alignment_explorer, averaging_explorer
from oracles import lesson_text, solutions_of

UNIT = "09-generation"
solution = solutions_of(UNIT)
prose = lesson_text(UNIT)
tokens = st.lists(st.sampled_from("abc"), min_size=1, max_size=14)


def shown(explorer, **labels):
    """The alt text after choosing the options that hold these words."""
    for name, words in labels.items():
        menu = explorer.controls[name]
        menu.label = next(label for label in menu._options_labels if words in label)
    return explorer.picture.alt


def edits_of(chunks):
    letters = {"equal": "=", "substitute": "S", "delete": "D", "insert": "I"}
    return "".join(
        letters[c.type] * max(c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx)
        for c in chunks
    )


@given(tokens, tokens)
def test_perplexity_agrees_with_nltk(training, text):
    model = Laplace(1)
    model.fit([[(word,) for word in training]], training)
    expected = model.perplexity([(word,) for word in text])
    assert solution.perplexity([model.score(word) for word in text]) == pytest.approx(expected)


@given(tokens, tokens)
def test_token_f1_agrees_with_nltk(reference, output):
    p = modified_precision([reference], output, 1)
    r = modified_precision([output], reference, 1)
    p, r = float(p), float(r)
    assert solution.answer_f1(reference, output) == pytest.approx(p and 2 * p * r / (p + r))


@given(st.lists(st.tuples(tokens, tokens), min_size=1, max_size=4))
def test_corpus_wer_agrees_with_jiwer(pairs):
    result = jiwer.process_words(*([" ".join(pair[side]) for pair in pairs] for side in (0, 1)))
    assert solution.corpus_wer(list(map(edits_of, result.alignments))) == pytest.approx(result.wer)


@given(tokens, tokens, tokens)
def test_bleu_agrees_with_nltk_and_sacrebleu(shared, before, after):
    reference, output = before + shared, shared + after
    precisions = [solution.clipped_precision(reference, output, n) for n in range(1, 5)]
    expected = [float(modified_precision([reference], output, n)) for n in range(1, 5)]
    assert precisions == pytest.approx(expected)
    scorer = BLEU(tokenize="none", smooth_method="none")
    score = scorer.corpus_score([" ".join(output)], [[" ".join(reference)]]).score / 100
    ours = solution.bleu_from_parts(precisions, len(reference), len(output))
    assert ours == pytest.approx(score)


def test_answers_worked_by_hand_agree_with_the_libraries():
    result = jiwer.process_words(
        "could you please send the blue folder to my office",
        "could send the blue boulder to my old office",
    )
    counts = {"s": result.substitutions, "d": result.deletions, "i": result.insertions}
    assert solution.folder_errors() == counts | {"wer": result.wer}
    reference = "the council will keep the library open after the protest"
    summaries = {
        "rouge_a": "the council will not keep the library open",
        "rouge_b": "protest saves town library",
    }
    for name, summary in summaries.items():
        recall = float(modified_precision([summary.split()], reference.split(), 1))
        assert solution.judge_summaries()[name] == recall


def test_wer_is_pooled_not_averaged():
    assert solution.corpus_wer(["S", "====="]) == 1 / 6
    explorer = averaging_explorer()
    assert "WERs 0.50; corpus WER 1/6" in shown(explorer, where="short")
    assert "WERs 0.10; corpus WER 1/6" in shown(explorer, where="long")
    assert "from 0.50 to 0.10" in prose


def test_perplexities_in_the_prose():
    explorer = next_word_explorer()
    assert 'likeliest token is "tea"' in explorer.picture.alt
    for words, figure in [("of coffee", "82"), ("gravel", "393"), ("Coffee of", "10,752")]:
        assert f"so far {figure}." in shown(explorer, sentence=words)
    assert "from 82 to 393, and scrambling lifts it to 10,752" in prose
    assert solution.perplexity([1 / 2, 1 / 8]) == pytest.approx(4)
    assert solution.perplexity([1 / 50_000] * 500) == pytest.approx(50_000)


def test_the_gold_bar_shows_the_probability_that_perplexity_uses():
    draw = next_word_explorer().draw
    for sentence in data.next_words():
        for word, probability in enumerate(sentence.probabilities, 1):
            (label,) = (s.text for s in draw(sentence, word).shapes if "← gold" in s.text)
            assert label.startswith(f"{probability:.3f}" if probability >= 0.001 else "1 in")


def test_question_scores_in_the_prose():
    def normalised(text):
        return [token for token in tokens_of(text) if token not in ARTICLES]

    def best(score, field):
        return mean(
            max(score(normalised(gold), normalised(getattr(item, field))) for gold in item.gold)
            for item in data.questions()
        )

    figures = [
        best(score, field)
        for field in ["predicted", "context"]
        for score in [list.__eq__, solution.answer_f1]
    ]
    sentence = (
        "On our {}, DistilBERT has exact match {:.2f} and token F1 {:.2f}. "
        "The baseline, copying the whole passage, has {:.2f} and {:.2f}."
    )
    assert sentence.format(len(data.questions()), *figures) in prose
    explorer = answer_explorer()
    assert "F1 2/4 = 0.50" in shown(explorer, item="match")
    assert "precision 1/1 = 1.00; recall 1/2" in shown(explorer, item="loaf")
    assert "F1 2/5 = 0.40" in shown(explorer, item="Jonas")


def test_normalising_mends_a_perfect_transcript():
    explorer = alignment_explorer()
    assert "1 substituted; 1 deleted; 0 inserted" in explorer.picture.alt
    assert "rate 0/3" in shown(explorer, item="call me")
    explorer.controls["normalise"].value = False
    assert "rate 2/3" in explorer.picture.alt
    assert jiwer.wer("stop", "stop it now") == 2


@pytest.mark.parametrize("make", [alignment_explorer, averaging_explorer])
def test_error_rates_are_not_drawn_as_scores_to_raise(make):
    svg = make().picture.svg(themed=True)
    assert "lower is better" in svg and "green" not in svg


def test_each_cheat_on_clipped_precision():
    explorer = clipping_explorer()
    assert "1-gram precision 3/8" in shown(explorer, output="the the")
    assert "8/8 = 1.00; 2-gram precision 0/7" in shown(explorer, output="park the")
    explorer.controls["output"].value = "the dog chased the"
    assert explorer.picture.alt.count("= 1.00") == 4
    assert f"has BP {math.exp(-1):.2f}" in prose


def test_bleu_prefers_the_cake_to_the_window():
    explorer = bleu_explorer()
    assert "BLEU 0.51" in explorer.picture.alt and "the cake scores 0.51" in prose
    assert "4-gram precision 0/3 = 0.00. brevity penalty 1.00; BLEU 0.00" in shown(
        explorer, item="window"
    )
    assert "brevity penalty 0.85" in shown(explorer, item="bicycle", system="flan")


def test_summary_scores_in_the_prose():
    explorer = summary_explorer()
    assert "= 0.47; F1 16/40 = 0.40" in explorer.picture.alt
    assert "= 0.71; F1 24/85 = 0.28" in shown(explorer, system="whole")
    assert "from 0.47 to 0.71" in prose and "from 0.40 to 0.28" in prose
    lead, model = (
        mean(
            solution.answer_f1(tokens_of(item.reference), tokens_of(output(item)))
            for item in data.summaries()
        )
        for output in [lambda item: item.article.partition(". ")[0], lambda item: item.predicted]
    )
    assert f"mean F1 is {lead:.2f}, which beats t5-small's {model:.2f}" in prose


def test_constructed_outputs_score_as_the_prose_says():
    reference = tokens_of("The train to Leeds leaves at 9:15 from platform 4.")
    for output in [
        "The train to Leeds leaves at 9:50 from platform 4.",
        "Platform 4 for the 9:15 Leeds service.",
    ]:
        assert f"| {output} | {solution.answer_f1(reference, tokens_of(output)):.2f} |" in prose
    explorer = meaning_explorer()
    for words, f1 in [("driver found", "1.00"), ("not guilty", "0.95"), ("jurors", "0.25")]:
        assert shown(explorer, output=words).endswith(f"= {f1}.")
        assert f"scores {f1}" in prose


@pytest.mark.parametrize(
    "make",
    [answer_explorer, alignment_explorer, bleu_explorer, clipping_explorer, summary_explorer],
)
def test_every_control_position_fits_the_picture(make):
    explorer = make()
    positions = []
    for name, control in explorer.controls.items():
        fixed = {"n": [1, 4], "normalise": [True, False]}
        positions.append(fixed.get(name) or control._options_values)
    for values in product(*positions):
        canvas = explorer.draw(*values)
        assert canvas.height <= 400
        for box in (shape.attributes for shape in canvas.shapes if shape.tag == "rect"):
            assert box["x"] + box["width"] <= canvas.width
            assert box["y"] + box["height"] <= canvas.height


def test_the_shape_of_sacrebleus_references_and_its_smoothing():
    items = data.translations()
    outputs = [item.outputs["t5-small"] for item in items]
    by_sentence = [item.references for item in items]
    firsts, seconds = zip(*by_sentence, strict=True)
    for references, shape in [
        ([firsts], "1 list of 16"),
        ([firsts, seconds], "2 lists of 16"),
        (by_sentence, "16 lists of 2: **wrong**"),
    ]:
        assert f"| {shape} | {corpus_bleu(outputs, references).score:.1f} |" in prose
    assert corpus_bleu(["a b x c d"], [["a b y c d"]]).score > 0
    assert corpus_bleu(["good morning"], [["good morning"]]).score == 0


def test_chrf_in_the_prose_is_sacrebleus():
    endings = sentence_chrf("the cats sleep", ["the cat sleeps"]).score
    negated = sentence_chrf(next(iter(REWORDINGS)), [VERDICT]).score
    assert f"gives it {endings:.0f} of 100" in prose and f"sentence gets {negated:.0f}." in prose


def test_bertscore_in_the_prose_is_the_packages():
    reason = "needs `pip install bert-score`, and downloads distilbert-base-uncased"
    score = pytest.importorskip("bert_score", reason=reason).score
    *_, f1 = score(list(REWORDINGS), [VERDICT] * 3, model_type="distilbert-base-uncased")
    assert f"from 0.25 to {f1[2]:.2f}" in prose and f"*not guilty* gets {f1[0]:.2f}" in prose
