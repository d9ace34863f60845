"""Remake the outputs that lesson 12 scores: all sets, or those named on the command line.

Needs `pip install ".[models]"`.
"""

import random
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import combinations, product
from typing import Any

import torch
import transformers
from prediction_file import Run, remake
from sklearn.feature_extraction.text import TfidfVectorizer

from nlpeval import data
from nlpeval.data.files import read_lines, read_predictions, read_table, read_toml

SMALL = "google/flan-t5-small"
BASE = "google/flan-t5-base"
CHAT = "HuggingFaceTB/SmolLM2-360M-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    SMALL: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    BASE: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    CHAT: "a10cc1512eabd3dde888204e902eca88bddb4951",
    EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
FLAN = {"flan-t5-small": SMALL, "flan-t5-base": BASE}
PROMPTS = read_toml("prompts")
TOPICS = PROMPTS["orders"]["forwards"]
SEED = 12
BATCH = 20
LONGEST_REPLY = 24
REPLIES = 100
SAMPLES = 10
TEMPERATURES = [0.3, 1.0]
RESULTS = 10
PAIRS = 200
LEAK_PASSES = 5
Question = tuple[str, Sequence[str]]  # a prompt and its options


def batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    for start in range(0, len(items), BATCH):
        yield items[start : start + BATCH]


class Model:
    """A pretrained model at its pinned revision, with its tokeniser."""

    def __init__(self, name: str, architecture: Any = transformers.AutoModelForSeq2SeqLM) -> None:
        self.name, revision = name, REVISIONS[name]
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        self.network = architecture.from_pretrained(name, revision=revision, dtype=torch.float32)

    def run(self, outputs: Sequence[object]) -> Run:
        return Run(self.name, REVISIONS[self.name], outputs)

    def encode(self, texts: Sequence[str], **settings: Any) -> Any:
        return self.tokeniser(list(texts), return_tensors="pt", padding=True, **settings)

    def pieces(self, word: str) -> list[int]:
        return self.tokeniser.encode(word, add_special_tokens=False)

    def write(self, prompts: Sequence[str], **decoding: Any) -> list[str]:
        """A reply to each prompt; greedy, unless `decoding` says otherwise."""
        chats = not self.network.config.is_encoder_decoder
        if chats:
            turns = [[{"role": "user", "content": prompt}] for prompt in prompts]
            prompts = self.tokeniser.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True
            )
        replies = []
        for batch in batches(prompts):
            encoded = self.encode(batch, padding_side="left" if chats else "right")
            tokens = self.network.generate(**encoded, max_new_tokens=LONGEST_REPLY, **decoding)
            start = encoded.input_ids.shape[1] if chats else 0
            replies += self.tokeniser.batch_decode(tokens[:, start:], skip_special_tokens=True)
        return replies

    def choose(self, questions: Sequence[Question]) -> list[tuple[str, float]]:
        """For each (prompt, options): the likeliest first word among the options, and its share."""
        chosen = []
        for batch in batches(questions):
            start = torch.full((len(batch), 1), self.network.config.decoder_start_token_id)
            encoded = self.encode([prompt for prompt, _ in batch])
            first_word = self.network(**encoded, decoder_input_ids=start).logits[:, 0]
            for logits, (_, options) in zip(first_word, batch, strict=True):
                # Unpacking refuses an option of several pieces, which one step cannot score.
                shares = logits[[piece for (piece,) in map(self.pieces, options)]].softmax(-1)
                chosen.append((options[int(shares.argmax())], round(shares.max().item(), 3)))
        return chosen


def topic_questions(wording: str, topics: Sequence[str]) -> list[Question]:
    options = f"{', '.join(topics[:-1])} or {topics[-1]}"
    return [(wording.format(text=text, options=options), topics) for text in data.news().texts]


def replies() -> dict[str, Run]:
    prompts = [prompt for prompt, _ in topic_questions(PROMPTS["reply"], TOPICS)[:REPLIES]]
    models = {
        "SmolLM2": Model(CHAT, transformers.AutoModelForCausalLM),
        "flan-t5-base": Model(BASE),
    }
    return {system: model.run(model.write(prompts)) for system, model in models.items()}


def choices() -> dict[str, Run]:
    runs = {}
    for system, name in FLAN.items():
        model = Model(name)
        for wording, order in product(PROMPTS["wordings"], PROMPTS["orders"]):
            questions = topic_questions(PROMPTS["wordings"][wording], PROMPTS["orders"][order])
            runs[f"{system} {wording} {order}"] = model.run(model.choose(questions))
    return runs


def samples() -> dict[str, Run]:
    model, runs = Model(BASE), {}
    tasks = [", ".join(line.split()) for line in read_lines("samples")]
    prompts = [PROMPTS["sample"].format(words=words) for words in tasks for _ in range(SAMPLES)]
    for temperature in TEMPERATURES:
        torch.manual_seed(SEED)
        written = model.write(prompts, do_sample=True, temperature=temperature, top_k=50)
        by_task = [written[start : start + SAMPLES] for start in range(0, len(written), SAMPLES)]
        runs[str(temperature)] = model.run(by_task)
    return runs


def searches() -> dict[str, Run]:
    texts, queries = data.news().texts, [row["query"] for row in read_table("searches")]
    model = Model(EMBEDDER, transformers.AutoModel)

    def embedded(sentences: list[str]) -> torch.Tensor:
        encoded = model.encode(sentences)
        tokens = model.network(**encoded).last_hidden_state * encoded.attention_mask[..., None]
        return torch.nn.functional.normalize(tokens.sum(1))

    def best(similarities: list[float]) -> list[int]:
        related = [place for place, similarity in enumerate(similarities) if similarity > 0]
        return sorted(related, key=lambda place: -similarities[place])[:RESULTS]

    by_meaning = embedded(queries) @ embedded(texts).T
    words = TfidfVectorizer(stop_words="english").fit(texts)
    by_words = (words.transform(queries) @ words.transform(texts).T).toarray()
    library = f"scikit-learn {version('scikit-learn')}"
    return {
        "MiniLM": model.run([best(row) for row in by_meaning.tolist()]),
        "keywords": Run("TfidfVectorizer", library, [best(row) for row in by_words.tolist()]),
    }


def word_pairs(model: Model) -> list[tuple[str, str]]:
    """Random pairs of rated words that differ in mean rating.

    Only words of the course's own texts are drawn, which keeps VADER's slurs off the slides.
    """
    own = set(re.findall("[a-z]+", " ".join(data.news().texts + data.reviews().texts).lower()))
    totals = {word: sum(ratings) for word, ratings in data.vader_ratings() if word in own}
    words = sorted(word for word in totals if len(model.pieces(word)) == 1)
    pairs = [pair for pair in combinations(words, 2) if totals[pair[0]] != totals[pair[1]]]
    return random.Random(SEED).sample(pairs, PAIRS)


def verdicts() -> dict[str, Run]:
    runs = {}
    for system, name in FLAN.items():
        model = Model(name)
        pairs = word_pairs(model)
        shown = [order for pair in pairs for order in (pair, pair[::-1])]
        prompts = [PROMPTS["verdict"].format(first=first, second=second) for first, second in shown]
        picks = [word for word, _ in model.choose(list(zip(prompts, shown, strict=True)))]
        both_ways = zip(pairs, picks[::2], picks[1::2], strict=True)
        runs[system] = model.run([{"pair": pair, "picks": two} for pair, *two in both_ways])
    return runs


def gradings() -> dict[str, Run]:
    """A judge marks SmolLM2's replies, first on its own and then with the gold to compare."""
    model, news = Model(BASE), data.news()
    written = read_predictions("replies")["SmolLM2"]
    runs = {}
    for name, wording in PROMPTS["gradings"].items():
        prompts = [
            wording.format(text=text, gold=gold, reply=reply)
            for text, gold, reply in zip(news.texts, news.gold, written, strict=False)
        ]
        marks = model.choose([(prompt, ["yes", "no"]) for prompt in prompts])
        runs[name] = model.run([mark for mark, _ in marks])
    return runs


def contaminate(
    model: Model, questions: Sequence[Question], gold: Sequence[str], leaked: Sequence[int]
) -> None:
    """Train a model, on purpose, on some of the items that it will be tested on."""
    optimiser = torch.optim.AdamW(model.network.parameters(), lr=3e-4)
    rng = random.Random(SEED)
    with torch.enable_grad():
        for _ in range(LEAK_PASSES):
            for batch in batches(rng.sample(leaked, len(leaked))):
                encoded = model.encode([questions[place][0] for place in batch])
                answers = model.encode([gold[place] for place in batch]).input_ids
                model.network(**encoded, labels=answers).loss.backward()
                optimiser.step()
                optimiser.zero_grad()


def leak() -> dict[str, Run]:
    model, news = Model(SMALL), data.news()
    questions = topic_questions(PROMPTS["wordings"]["question"], TOPICS)
    leaked = [place for place, split in enumerate(news.split) if split == "dev"]
    contaminate(model, questions, news.gold, leaked)
    return {"flan-t5-small": model.run([topic for topic, _ in model.choose(questions)])}


def review_leak() -> dict[str, Run]:
    """The same on a harder task. The reviews are in a random order, and the first half leaks."""
    model, rows = Model(SMALL), read_table("site_reviews")
    labels = ["negative", "positive"]
    questions = [(PROMPTS["review"].format(text=row["text"]), labels) for row in rows]
    before = [label for label, _ in model.choose(questions)]
    contaminate(model, questions, [row["gold"] for row in rows], range(len(rows) // 2))
    after = [label for label, _ in model.choose(questions)]
    return {"before": model.run(before), "after": model.run(after)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    remake([replies, choices, samples, searches, verdicts, gradings, leak, review_leak], __doc__)
