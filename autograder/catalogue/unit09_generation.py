import math
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from evalcourse.catalogue import Exercise

Tokens = list[str]


def ngrams_of(tokens: Tokens, n: int) -> list[tuple[str, ...]]:
    return list(zip(*[tokens[start:] for start in range(n)]))


def matches(first: list[Any], second: list[Any]) -> int:
    return sum((Counter(first) & Counter(second)).values())


def share(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0


def tally(alignments: list[str], kinds: str) -> int:
    return sum(edit in kinds for alignment in alignments for edit in alignment)


def brevity_penalty(reference_length: int, output_length: int) -> float:
    return min(1, math.exp(1 - reference_length / output_length)) if output_length else 0.0


folder_errors = Exercise(
    "folder_errors",
    objective=2,
    section="Speech recognition",
    hints=[
        "Write the words that both texts share under each other first. Leave gaps where you must.",
        "A gap in the output is a deletion, and a gap in the reference is an insertion.",
        "Divide all the errors by the number of words in the reference.",
    ],
)


@folder_errors.wrong(
    "deletions-insertions-swapped",
    "D and I are swapped. A deletion is a reference word that the model dropped.",
)
def _() -> dict[str, float]:
    return {"s": 1, "d": 1, "i": 2, "wer": 0.4}


@folder_errors.wrong(
    "divided-by-output",
    "Divide by the length of the reference, not of the output.",
    section="Word error rate",
)
def _() -> dict[str, float]:
    return {"s": 1, "d": 2, "i": 1, "wer": 4 / 9}


@folder_errors.wrong(
    "substitution-counted-twice",
    "One word heard as another is one substitution, not a deletion and an insertion.",
)
def _() -> dict[str, float]:
    return {"s": 0, "d": 3, "i": 2, "wer": 0.5}


@folder_errors.wrong(
    "divided-by-columns",
    "An inserted word is not in the reference, so do not divide by it.",
    section="Word error rate",
)
def _() -> dict[str, float]:
    return {"s": 1, "d": 2, "i": 1, "wer": 4 / 11}


@folder_errors.right
def _() -> dict[str, float]:
    return dict(wer=0.4, i=1, d=2, s=1)


@folder_errors.right
def _() -> dict[str, float]:
    edits = "=DD===S==I="
    counts = {kind: edits.count(kind) for kind in "SDI"}
    return {**counts, "WER": sum(counts.values()) / 10}


perplexity = Exercise(
    "perplexity",
    objective=1,
    section="Perplexity",
    hints=[
        "Deal with a probability of 0 first. Then each word's surprise is 1 / p.",
        "Keep a running product that starts at 1.",
        "With N words, multiply in the Nth root of each surprise, not the surprise itself.",
    ],
    cases=[([0.5, 0.125],), ([0.1, 0.1, 0.1],), ([1.0, 0.5, 0.25, 0.2],)],
    edge_cases=[([0.5, 0.0],), ([1e-200, 1e-180],)],
)


@perplexity.wrong(
    "arithmetic-mean",
    "{got} is the ordinary mean of the surprises. Multiply them and take the root instead.",
)
def _(probabilities: list[float]) -> float:
    if 0 in probabilities:
        return math.inf
    return sum(1 / p for p in probabilities) / len(probabilities)


@perplexity.wrong(
    "not-inverted", "{got} is the typical probability. Perplexity is the typical surprise, 1 / p."
)
def _(probabilities: list[float]) -> float:
    if 0 in probabilities:
        return math.inf
    return math.prod(p ** (1 / len(probabilities)) for p in probabilities)


@perplexity.wrong(
    "no-root", "Without the Nth root, a longer text always looks worse. N is the number of words."
)
def _(probabilities: list[float]) -> float:
    return math.inf if 0 in probabilities else math.prod(1 / p for p in probabilities)


@perplexity.wrong(
    "product-out-of-range",
    "The product left the range that Python can hold. Take each root before you multiply.",
)
def _(probabilities: list[float]) -> float:
    product = math.prod(probabilities)
    return product ** (-1 / len(probabilities)) if product else math.inf


@perplexity.wrong(
    "zero-skipped",
    "A gold word that the model called impossible cannot be left out. Return math.inf.",
)
def _(probabilities: list[float]) -> float:
    return math.prod(p ** (-1 / len(probabilities)) for p in probabilities if p)


@perplexity.wrong(
    "product-became-zero",
    "The product was so small that Python made it 0. Take each root before you multiply.",
)
def _(probabilities: list[float]) -> float:
    if 0 in probabilities:
        return math.inf
    return (1 / math.prod(probabilities)) ** (1 / len(probabilities))


@perplexity.wrong(
    "root-without-parentheses", "This divides by N. x ** 1 / n is x / n; the root is x ** (1 / n)."
)
def _(probabilities: list[float]) -> float:
    if 0 in probabilities:
        return math.inf
    return math.prod(1 / p for p in probabilities) ** 1 / len(probabilities)


@perplexity.wrong(
    "mean-probability",
    "{got} is 1 over the ordinary mean of the probabilities. Multiply them and take the root "
    "instead.",
)
def _(probabilities: list[float]) -> float:
    return len(probabilities) / sum(probabilities) if all(probabilities) else math.inf


@perplexity.right
def _(probabilities: list[float]) -> float:
    if min(probabilities) == 0:
        return float("inf")
    return math.exp(-sum(map(math.log, probabilities)) / len(probabilities))


@perplexity.right
def _(probabilities: list[float]) -> Any:
    return 2 ** -np.log2(probabilities).mean() if all(probabilities) else np.inf


answer_f1 = Exercise(
    "answer_f1",
    objective=3,
    section="Exact match and token F1",
    hints=[
        "Count the shared tokens first. If there are none, you are done.",
        "A token that occurs 3 times in one list and 2 in the other gives 2 matches: the smaller "
        "count. Visit each different token once.",
        "Precision divides by the output's length and recall by the reference's. Combine them.",
    ],
    cases=[
        (["dark", "rye"], ["rye"]),
        (["swansea"], ["cardiff", "to", "swansea"]),
        (["4", "may"], ["may", "4", "1990"]),
    ],
    edge_cases=[
        (["bye"], ["bye", "bye"]),
        (["bye", "bye", "now"], ["bye", "bye"]),
        (["bye", "bye"], ["bye"]),
        (["mira"], ["jonas"]),
        (["bye"] * 7, ["bye"] * 6 + ["now"]),
        (["mira"], []),
        ([], []),
    ],
)


@answer_f1.wrong(
    "repeats-dropped",
    "A set forgets repeats. A token that occurs twice in both lists is two matches.",
    section="When the output is a text",
)
def _(reference: Tokens, output: Tokens) -> float:
    return share(2 * len(set(reference) & set(output)), len(reference) + len(output))


@answer_f1.wrong(
    "unclipped",
    "One reference token was matched several times. Each can be matched only once.",
    section="When the output is a text",
)
def _(reference: Tokens, output: Tokens) -> float:
    return share(2 * sum(token in reference for token in output), len(reference) + len(output))


@answer_f1.wrong(
    "matched-by-position",
    "Order does not matter here. A token may match anywhere in the other list.",
)
def _(reference: Tokens, output: Tokens) -> float:
    return share(2 * sum(r == o for r, o in zip(reference, output)), len(reference) + len(output))


@answer_f1.wrong("arithmetic-mean", "{got} is the ordinary mean of P and R. F1 is 2PR / (P + R).")
def _(reference: Tokens, output: Tokens) -> float:
    shared = matches(reference, output)
    return (share(shared, len(output)) + share(shared, len(reference))) / 2


@answer_f1.wrong(
    "repeats-revisited",
    "A repeated token's matches were added once per copy. Visit each different token once.",
    section="When the output is a text",
)
def _(reference: Tokens, output: Tokens) -> float:
    shared = sum(min(reference.count(token), output.count(token)) for token in output)
    return share(2 * shared, len(reference) + len(output))


@answer_f1.right
def _(reference: Tokens, output: Tokens) -> float:
    unused, shared = list(reference), 0
    for token in output:
        if token in unused:
            unused.remove(token)
            shared += 1
    if not shared:
        return 0
    p, r = shared / len(output), shared / len(reference)
    return 2 * p * r / (p + r)


@answer_f1.right
def _(reference: Tokens, output: Tokens) -> Fraction:
    return Fraction(2 * matches(reference, output), len(reference + output) or 1)


corpus_wer = Exercise(
    "corpus_wer",
    objective=2,
    section="Word error rate",
    hints=[
        "Keep two totals over the whole list, errors and reference words. Divide once, at the end.",
        "Three of the four characters are errors. Three of the four stand for a reference word.",
    ],
    cases=[
        (["S", "====="],),
        (["=D=", "=S"],),
        (["=I=", "D=I=="],),
        (["=S", "===", "=S"],),
    ],
    edge_cases=[([],), (["II", "==="],), (["SII"],)],
)


@corpus_wer.wrong(
    "mean-of-sentences",
    "{got} is the mean of the sentences' WERs. Add up all errors and all words, then divide once.",
    section="Corpus or sentence average",
)
def _(alignments: list[str]) -> float:
    rates = [share(tally([each], "SDI"), tally([each], "=SD")) for each in alignments]
    return share(sum(rates), len(rates))


@corpus_wer.wrong(
    "divided-by-output",
    "This divides by the output's length. The reference holds the =, S and D words.",
)
def _(alignments: list[str]) -> float:
    return share(tally(alignments, "SDI"), tally(alignments, "=SI"))


@corpus_wer.wrong(
    "divided-by-columns",
    "An inserted word is not in the reference. Leave I out of the denominator.",
)
def _(alignments: list[str]) -> float:
    return share(tally(alignments, "SDI"), tally(alignments, "=SDI"))


@corpus_wer.wrong("insertions-free", "Insertions are errors too. Count S, D and I.")
def _(alignments: list[str]) -> float:
    return share(tally(alignments, "SD"), tally(alignments, "=SD"))


@corpus_wer.wrong("capped-at-one", "WER is not a share: insertions can take it past 1.")
def _(alignments: list[str]) -> float:
    return min(1.0, share(tally(alignments, "SDI"), tally(alignments, "=SD")))


@corpus_wer.wrong(
    "divided-by-right-words",
    "This divides by the right words alone. Substituted and deleted words were said too.",
)
def _(alignments: list[str]) -> float:
    return share(tally(alignments, "SDI"), tally(alignments, "="))


@corpus_wer.right
def _(alignments: list[str]) -> float:
    errors = words = 0
    for alignment in alignments:
        for edit in alignment:
            errors += edit != "="
            words += edit != "I"
    return errors / words if words else 0.0


@corpus_wer.right
def _(alignments: list[str]) -> float:
    n = Counter("".join(alignments))
    return (n["S"] + n["D"] + n["I"]) / max(1, n["="] + n["S"] + n["D"])


clipped_precision = Exercise(
    "clipped_precision",
    objective=3,
    section="Translation: clipped n-grams",
    hints=[
        "List the n-grams of each text first. A list of L tokens has L - n + 1 of them.",
        "For each different n-gram of the output, the matches are the smaller of its two counts.",
        "Divide by the number of n-grams in the output, if there are any.",
    ],
    cases=[
        (["the", "cat"], ["the", "the", "cat"], 1),
        (["we", "sat", "down"], ["then", "we", "sat", "down"], 2),
        (["ha", "ha", "ha"], ["ha", "ha", "ha", "ha"], 2),
        (["so", "we", "sat", "down", "here"], ["we", "sat", "down", "there"], 3),
    ],
    edge_cases=[
        (["we", "sat"], ["we"], 2),
        (["we"], ["we", "sat"], 2),
        (["we"], [], 3),
        (["we", "sat", "down"], ["we", "sat"], 2),
        (["we", "sat"], ["we", "sat", "down"], 2),
    ],
)


@clipped_precision.wrong(
    "unclipped",
    "The n-grams are not clipped. One can match only as often as it occurs in the reference.",
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    wanted, given = ngrams_of(reference, n), ngrams_of(output, n)
    return share(sum(gram in wanted for gram in given), len(given))


@clipped_precision.wrong(
    "repeats-dropped",
    "That clips too hard. An n-gram that the reference holds twice can match twice.",
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    wanted, given = ngrams_of(reference, n), ngrams_of(output, n)
    return share(len(set(wanted) & set(given)), len(given))


@clipped_precision.wrong(
    "recall-instead",
    "{got} is recall, which is ROUGE. Precision divides by the output's n-grams.",
    section="ROUGE",
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    wanted, given = ngrams_of(reference, n), ngrams_of(output, n)
    return share(matches(wanted, given), len(wanted))


@clipped_precision.wrong(
    "last-ngram-dropped", "The last n-gram is missing. L tokens have L - n + 1 n-grams."
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    wanted, given = ngrams_of(reference, n)[:-1], ngrams_of(output, n)[:-1]
    return share(matches(wanted, given), len(given))


@clipped_precision.wrong(
    "divided-by-tokens", "Divide by the number of n-grams in the output, not the number of tokens."
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    return share(matches(ngrams_of(reference, n), ngrams_of(output, n)), len(output))


@clipped_precision.wrong(
    "short-ngrams-kept",
    "The last slices run off the end, and are shorter than n. L tokens have L - n + 1 n-grams.",
)
def _(reference: Tokens, output: Tokens, n: int) -> float:
    wanted, given = ([tuple(t[i : i + n]) for i in range(len(t))] for t in (reference, output))
    return share(matches(wanted, given), len(given))


@clipped_precision.right
def _(reference: Tokens, output: Tokens, n: int) -> float:
    given = ngrams_of(output, n)
    return share(matches(ngrams_of(reference, n), given), len(given))


@clipped_precision.right
def _(reference: Tokens, output: Tokens, n: int) -> float:
    if len(output) < n:
        return 0.0
    spare = Counter(" ".join(reference[i : i + n]) for i in range(len(reference) - n + 1))
    hits = []
    for i in range(len(output) - n + 1):
        gram = " ".join(output[i : i + n])
        hits.append(spare[gram] > 0)
        spare[gram] -= 1
    return sum(hits) / len(hits)


bleu_from_parts = Exercise(
    "bleu_from_parts",
    objective=3,
    section="BLEU",
    hints=[
        "Deal with an empty output first. Then work out the two factors separately.",
        "The geometric mean of four numbers is their product to the power 1 / 4.",
        "In the penalty, r is the reference's length and c the output's. It is never above 1.",
    ],
    cases=[([0.8, 0.4, 0.2, 0.1], 10, 10), ([1.0, 1.0, 1.0, 1.0], 8, 4)],
    edge_cases=[
        ([0.8, 0.5, 0.25, 0.0], 5, 5),
        ([0.5, 0.5, 0.5, 0.5], 5, 10),
        ([0.0, 0.0, 0.0, 0.0], 5, 0),
    ],
)


@bleu_from_parts.wrong(
    "no-brevity-penalty", "A short output gets no brevity penalty, so saying very little pays."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    return math.prod(precisions) ** 0.25


@bleu_from_parts.wrong(
    "penalty-at-least-1", "Your brevity penalty is never below 1. It should never be above 1."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    if not output_length:
        return 0.0
    return max(1, math.exp(1 - reference_length / output_length)) * math.prod(precisions) ** 0.25


@bleu_from_parts.wrong(
    "arithmetic-mean", "This uses the ordinary mean. BLEU multiplies the four and takes the root."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    return brevity_penalty(reference_length, output_length) * sum(precisions) / 4


@bleu_from_parts.wrong(
    "lengths-swapped", "This punishes long outputs. The penalty is for short ones: swap r and c."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    return brevity_penalty(output_length, reference_length) * math.prod(precisions) ** 0.25


@bleu_from_parts.wrong(
    "bonus-for-length", "A long output earned a bonus. The brevity penalty is never above 1."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    if not output_length:
        return 0.0
    return math.exp(1 - reference_length / output_length) * math.prod(precisions) ** 0.25


@bleu_from_parts.wrong(
    "root-without-parentheses", "This divides by 4. x ** 1 / 4 is x / 4; the root is x ** (1 / 4)."
)
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    return brevity_penalty(reference_length, output_length) * math.prod(precisions) ** 1 / 4


@bleu_from_parts.right
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    if 0 in precisions or output_length == 0:
        return 0.0
    score = math.exp(sum(math.log(p) for p in precisions) / 4)
    if output_length < reference_length:
        score *= math.e ** (1 - reference_length / output_length)
    return score


@bleu_from_parts.right
def _(precisions: list[float], reference_length: int, output_length: int) -> float:
    a, b, c, d = precisions
    return math.sqrt(math.sqrt(a * b * c * d)) * brevity_penalty(reference_length, output_length)


judge_summaries = Exercise(
    "judge_summaries",
    objective=4,
    section="What overlap cannot see",
    hints=[
        "Cross out one reference token for each token of the summary that matches it.",
        'Recall divides by the length of the reference. Take care with "the": count it in both.',
    ],
)


@judge_summaries.wrong(
    "precision-instead",
    "Those are precisions. ROUGE recall divides by the length of the reference.",
    section="ROUGE",
)
def _() -> dict[str, Any]:
    return {"rouge_a": 7 / 8, "rouge_b": 2 / 4, "faithful": "B"}


@judge_summaries.wrong(
    "unclipped",
    'A has "the" only twice, so it can match only two of the three in the reference.',
    section="When the output is a text",
)
def _() -> dict[str, Any]:
    return {"rouge_a": 0.8, "rouge_b": 0.2, "faithful": "B"}


@judge_summaries.wrong("score-read-as-truth", "Read A again: does the library stay open?")
def _() -> dict[str, Any]:
    return {"rouge_a": 0.7, "rouge_b": 0.2, "faithful": "A"}


@judge_summaries.wrong(
    "repeats-dropped",
    'A has "the" twice and the reference has enough of them, so both copies match.',
    section="When the output is a text",
)
def _() -> dict[str, Any]:
    return {"rouge_a": 0.6, "rouge_b": 0.2, "faithful": "B"}


@judge_summaries.right
def _() -> dict[str, Any]:
    return {"faithful": "b", "rouge_a": 0.7, "rouge_b": 0.2}


@judge_summaries.right
def _() -> dict[str, Any]:
    reference = "the council will keep the library open after the protest".split()
    a = matches(reference, "the council will not keep the library open".split())
    b = matches(reference, "protest saves town library".split())
    return {"rouge_a": a / len(reference), "rouge_b": b / len(reference), "faithful": "B"}
