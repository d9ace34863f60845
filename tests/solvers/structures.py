"""Units 07 to 10."""

import re
from collections import Counter
from random import Random

import jiwer
import nltk
import numpy as np
from sacrebleu.metrics import BLEU
from scipy.stats import gmean
from seqeval.metrics import f1_score as entity_f1
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2, Entities
from sklearn import metrics

from solvers import best, binary, exactly, moves, numbers, only


def set_score(name, gold, predicted):
    return {"precision": nltk.precision, "recall": nltk.recall}[name](set(gold), set(predicted))


def job_with_this_scope(p):
    clues = {
        "whole document": "language|children|topics",
        "seen alone": "stem|word list",
        "neighbours": "part of speech|sense",
        "flat phrase": "^Mark",
        "tree": "Parse|syntax|treebank",
    }
    clue = only(clues[scope] for scope in clues if scope in p.bold[0])
    return only(each for each in p.choices if re.search(clue, each))


def task_or_application(p):
    labelling = ("Marking", "Labelling", "Giving", "Filling", "Cutting", "Choosing", "Parsing")
    return only(each for each in p.choices if each.startswith(labelling) == each.endswith("task"))


def count_the_entities(p):
    tags = p.code.split()
    return len(Entities([tags], IOB2).entities[0] if "strict" in p.bold else get_entities(tags))


def score_it_again_strictly(p):
    gold, predicted, right, _, stray = p.numbers[:5]
    lost = 0 if "none of" in p else p.numbers[5]
    truth = set(range(gold))
    lenient = set(range(right - predicted, right))
    strict = lenient - set(range(lost - stray, lost))
    return moves(*((nltk.precision(truth, s), nltk.recall(truth, s)) for s in (lenient, strict)))


def entity_f1_from_an_error_list(p):
    whole = ["B-X", "I-X"]
    kinds = [
        (whole, whole),
        (whole, ["B-X", "O"]),
        (whole, ["B-Y", "I-Y"]),
        (whole, ["O", "O"]),
        (["O", "O"], whole),
    ]
    assert p.numbers[0] == sum(p.numbers[1:5])
    pairs = [pair for pair, count in zip(kinds, p.numbers[1:], strict=True) for _ in range(count)]
    return entity_f1(*map(list, zip(*pairs, strict=True)))


def tokens_against_entities(p):
    gold, *answers = (
        row[1:] + ["O", "B-PER", "O", said]
        for row, said in zip(p.rows, ["B-PER", "O", "O"], strict=True)
    )

    def token_f1(tags):
        types = [[tag[2:] for tag in each] for each in (gold, tags)]
        return metrics.f1_score(*types, labels=["PER", "ORG"], average="micro")

    return moves(*((entity_f1([gold], [tags]), token_f1(tags)) for tags in answers))


def tagger_for_the_job(p):
    unit = "entity" if "whole and exact" in p else "token"
    side = "recall" if "is a leak" in p or "is lost" in p else "precision"
    return best({name: row[p.header.index(f"{unit} {side}") - 1] for name, row in p.table.items()})


def score_the_records(p):
    return set_score(p.bold[1], *(filter(None, column) for column in zip(*p.rows, strict=True)))


def parses(grammar, sentence):
    return len(list(nltk.ChartParser(nltk.CFG.fromstring(grammar)).parse(sentence.split())))


def sentence_of_the_grammar(p):
    return only(each for each in p.choices if parses(p.code, each))


def count_the_trees(p):
    verb, sentence = p.find(r"\*(\w+)\* is a V"), p.find(r"give to \*(.+)\*")
    parts = {"the": "Det", "near": "P", verb: "V"}
    lexicon = "\n".join(f"{parts.get(word, 'N')} -> '{word}'" for word in set(sentence.split()))
    return exactly(parses(p.code + lexicon, sentence))


def score_the_brackets(p):
    def brackets(line):
        tree = nltk.Tree.fromstring(line, brackets="[]")
        for place, leaf in enumerate(tree.treepositions("leaves")):
            tree[leaf] = place
        return [(each.label(), *each.leaves()) for each in tree.subtrees()]

    return set_score(p.bold[0].split()[-1], *map(brackets, p.code.splitlines()[1::2]))


def diagnose_the_parser(p):
    (precision, recall), (unlabelled, _) = p.table.values()
    if abs(precision - recall) > 0.15:
        return "too flat" if precision > recall else "adds many"
    return "wrong label" if unlabelled > precision + 0.15 else "wrong place"


def name_the_role(p):
    asked = p.bold[0]
    before = p.find(rf"(\w*),? ?{asked}").lower()
    if before in ("for", "from", "to"):
        return {"for": "Beneficiary", "from": "Source", "to": "Destination"}[before]
    return "Agent" if asked.istitle() else "Patient" if asked.startswith("the ") else "Instrument"


def cheapest_kind_of_role_mistake(p):
    gold, scores = {(n // 2, n % 2, "span") for n in range(p.numbers[0])}, {}
    for name, fault in p.rows:
        (times,) = numbers(fault)
        spoilt = sorted(gold)[: times * (1 + ("swaps" in fault))]
        kept = gold if "adds" in fault else gold - set(spoilt)
        wrong = set() if "leaves out" in fault else {(*each, "wrong") for each in spoilt}
        scores[name] = nltk.f_measure(gold, kept | wrong)
    return best(scores)


def choose_the_resource(p):
    if "named roles" in p or "situation" in p:
        return "FrameNet"
    if "numbered" in p or "Arg" in p:
        return "NomBank" if "'s " in p else "PropBank"
    return "TimeBank"


def perplexity_of_four_words(p):
    return 1 / gmean(p.table["probability"])


def compare_two_perplexities(p):
    _, texts, tokens, _ = (len(set(row[1:])) for row in p.rows)
    if texts > 1 or tokens > 1:
        return only(["test texts differ"] * (texts - 1) + ["tokens differ"] * (tokens - 1))
    return p.header[1 + np.argmin(p.table["perplexity per token"])]


def quoted(p):
    return [each.split("*")[1] for each in p.bullets]


def word_error_rate(p):
    return jiwer.wer(*quoted(p))


def corpus_score_or_mean(p):
    references, scores = ["a " * size for size, *_ in p.table.values()], []
    for column in (1, 2):
        outputs = ["b " * row[column] + "a " * (row[0] - row[column]) for row in p.table.values()]
        scores.append(
            [jiwer.wer(references, outputs), np.mean(list(map(jiwer.wer, references, outputs)))]
        )
    return moves(*scores)


def unigram_scores(reference, output):
    counts = BLEU(tokenize="none", max_ngram_order=1).corpus_score([output], [[reference]])
    return counts.counts[0] / counts.sys_len, counts.counts[0] / counts.ref_len


def clipped_precision(p):
    return unigram_scores(*quoted(p))[0]


def edit_the_summary(p):
    size, hits, length, k = p.numbers[:4]
    reference = [f"r{n}" for n in range(length)]
    old = reference[:hits] + [f"x{n}" for n in range(size - hits)]
    edits = {
        "gains \\d+ words that are not": old + ["y"] * k,
        "that it lacked": old + reference[-k:],
        "loses \\d+ words that are not": old[:-k],
        "loses \\d+ words that are in": old[k:],
        "shuffled": old[::-1],
        "repeats": old + old[:k],
    }
    new = only(edits[each] for each in edits if re.search(each, p.text))
    return moves(*(unigram_scores(" ".join(reference), " ".join(each)) for each in (old, new)))


def what_token_f1_prefers(p):
    reference, sign = p.find(r"is \*(.+?)\*"), 1 if "highest" in p else -1
    scores = {each: unigram_scores(reference, each) for each in p.choices}
    return exactly(best({each: sign * a * b / (a + b) for each, (a, b) in scores.items()}))


def score_the_lookup_table(p):
    def tokens(start):
        counts = {
            (w, tag): row[start + n] for w, row in p.table.items() for n, tag in enumerate("NV")
        }
        return [list(Counter(counts).elements())]

    return nltk.UnigramTagger(tokens(0), backoff=nltk.DefaultTagger("N")).accuracy(tokens(2))


def where_to_spend_the_week(p):
    sizes, scores = np.array(list(p.table.values())).T
    mended = [np.where(np.arange(4) == n, (1 + scores) / 2, scores) for n in range(4)]
    overall = [np.average(each, weights=sizes) for each in mended]
    return best(dict(zip(p.table, overall, strict=True))).capitalize()


def check_a_published_row(p):
    gold, predicted, correct = map(int, p.rows[0])
    return metrics.f1_score(*binary(correct, predicted - correct, gold - correct))


def why_the_numbers_differ(p):
    gold, predicted, _ = np.sign(np.subtract(p.table["you"], p.table["the paper"]))
    return {(0, -1): "strictly", (0, 0): "types", (1, 1): "tokens", (-1, -1): "skips"}[
        gold, predicted
    ]


def read_the_leaderboard(p):
    return ["None", "One", "Two", "Three", "All"][
        sum(low > 0 for _, low, _ in p.plotted().values())
    ]


def review_the_bootstrap(p):
    """Runs the printed loop once, and looks at what each system was scored on."""
    seen, size = [], p.numbers[0]
    names = dict.fromkeys(re.findall(r"f1\((\w+)", p.code))
    names |= {"rng": Random(0), "sentences": range(size), "leads": [], "range": lambda _: [0]}
    exec(p.code, names | {"f1": lambda _, picks: seen.append(picks) or 0})
    faults = {
        "not paired": seen[0] != seen[1],
        "too small": len(seen[0]) < size,
        "no width": len(set(seen[0])) == size,
    }
    return only([name for name in faults if faults[name]] or ["sound"])


def diagnose_the_file(p):
    gold, predicted = map(numbers, p.bullets)
    change = len(predicted) - len(gold), sum(predicted) < sum(gold)
    faults = {
        (0, True): "a token",
        (-1, False): "blank line has been dropped",
        (1, False): "added",
        (-1, True): "whole",
    }
    return faults[change]
