"""Remake the pretrained models' predictions: all sets, or those named on the command line.

Needs `pip install ".[models]"`, and the programs espeak-ng and sox for the transcripts.
"""

import math
import subprocess
from importlib.metadata import version
from typing import Any

import torch
import transformers
from prediction_file import DECIMALS, Run, remake
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from nlpeval.data.files import read_lines, read_questions, read_table, read_tagged

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
NER = "dslim/bert-base-NER"
GPT2 = "distilbert/distilgpt2"
SQUAD = "distilbert/distilbert-base-cased-distilled-squad"
T5 = "google-t5/t5-small"
FLAN = "google/flan-t5-small"
WHISPER = "openai/whisper-tiny"
REVISIONS = {
    SENTIMENT: "714eb0fa89d2f80546fda750413ed43d93601a13",
    NER: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    GPT2: "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    SQUAD: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
    T5: "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    FLAN: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    WHISPER: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
}
GREEDY = {"do_sample": False, "num_beams": 1, "max_new_tokens": 80}
SAMPLE_RATE = 16_000


def load(name: str, architecture: Any) -> tuple[Any, Any]:
    """A model's tokeniser (or audio processor) and the model itself."""
    return (
        transformers.AutoProcessor.from_pretrained(name, revision=REVISIONS[name]),
        architecture.from_pretrained(name, revision=REVISIONS[name]),
    )


def run_of(name: str, outputs: list[Any]) -> Run:
    return Run(name, REVISIONS[name], outputs)


def significant(probability: float) -> float:
    """Round by significant figures, since a word's probability must never become zero."""
    return float(f"{probability:.{DECIMALS}g}")


def reviews() -> dict[str, Run]:
    texts = [row["text"] for row in read_table("reviews")]
    tokeniser, model = load(SENTIMENT, transformers.AutoModelForSequenceClassification)
    scores = []
    for text in texts:
        probabilities = model(**tokeniser(text, return_tensors="pt")).logits[0].softmax(-1)
        scores.append(round(probabilities[model.config.label2id["POSITIVE"]].item(), DECIMALS))
    vader = SentimentIntensityAnalyzer()
    compounds = [vader.polarity_scores(text)["compound"] for text in texts]
    return {
        "distilbert": run_of(SENTIMENT, scores),
        "vader": Run("VADER", f"vaderSentiment {version('vaderSentiment')}", compounds),
    }


def entities() -> dict[str, Run]:
    tokeniser, model = load(NER, transformers.AutoModelForTokenClassification)
    outputs = []
    for words in read_tagged("entities")[0]:
        encoded = tokeniser(words, is_split_into_words=True, return_tensors="pt")
        best = model(**encoded).logits[0].argmax(-1).tolist()
        first_pieces = [encoded.word_ids().index(word) for word in range(len(words))]
        outputs.append([model.config.id2label[best[piece]] for piece in first_pieces])
    return {"bert": run_of(NER, outputs)}


def next_words() -> dict[str, Run]:
    tokeniser, model = load(GPT2, transformers.AutoModelForCausalLM)
    outputs = []
    for row in read_table("next_words"):
        history = [tokeniser.bos_token_id]
        probabilities, top = [], []
        for position, word in enumerate(row["text"].split()):
            # GPT-2 keeps the space before a word inside the word's first piece.
            pieces = tokeniser.encode(f" {word}" if position else word)
            logits = model(torch.tensor([history + pieces])).logits[0]
            steps = logits[len(history) - 1 : -1].double().softmax(-1)
            chances = [step[piece].item() for step, piece in zip(steps, pieces, strict=True)]
            probabilities.append(significant(math.prod(chances)))
            top.append(
                [
                    (tokeniser.decode([token]), significant(steps[0, token].item()))
                    for token in steps[0].topk(5).indices.tolist()
                ]
            )
            history += pieces
        outputs.append({"probabilities": probabilities, "top": top})
    return {"distilgpt2": run_of(GPT2, outputs)}


def questions() -> dict[str, Run]:
    tokeniser, model = load(SQUAD, transformers.AutoModelForQuestionAnswering)
    outputs = []
    for context, question, _ in read_questions():
        encoded = tokeniser(question, context, return_tensors="pt")
        result = model(**encoded)
        starts, ends = result.start_logits[0].tolist(), result.end_logits[0].tolist()
        inside = [token for token, part in enumerate(encoded.sequence_ids()) if part == 1]
        _, first, last = max((starts[i] + ends[j], i, j) for i in inside for j in inside if i <= j)
        outputs.append(
            context[encoded.token_to_chars(first).start : encoded.token_to_chars(last).end]
        )
    return {"distilbert": run_of(SQUAD, outputs)}


def generate(name: str, prompts: list[str]) -> Run:
    tokeniser, model = load(name, transformers.AutoModelForSeq2SeqLM)
    outputs = []
    for prompt in prompts:
        tokens = model.generate(**tokeniser(prompt, return_tensors="pt"), **GREEDY)[0]
        outputs.append(tokeniser.decode(tokens, skip_special_tokens=True))
    return run_of(name, outputs)


def translations() -> dict[str, Run]:
    rows = read_table("translations")
    prompts = [f"translate English to German: {row['source']}" for row in rows]
    return {"t5-small": generate(T5, prompts), "flan-t5-small": generate(FLAN, prompts)}


def summaries() -> dict[str, Run]:
    prompts = [f"summarize: {row['article']}" for row in read_table("summaries")]
    return {"t5-small": generate(T5, prompts)}


def speak(text: str) -> torch.Tensor:
    voice = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout"]
    wave = subprocess.check_output(voice, input=text.encode())
    # Without dither, which is random, the same text always gives the same samples.
    resample = f"sox -V1 --no-dither -t wav - -t f32 -r {SAMPLE_RATE} -".split()
    samples = subprocess.check_output(resample, input=wave)
    return torch.frombuffer(bytearray(samples), dtype=torch.float32)


def transcripts() -> dict[str, Run]:
    processor, model = load(WHISPER, transformers.AutoModelForSpeechSeq2Seq)
    outputs = []
    for text in read_lines("transcripts"):
        audio = processor(speak(text).numpy(), sampling_rate=SAMPLE_RATE, return_tensors="pt")
        tokens = model.generate(**audio, language="en", task="transcribe", **GREEDY)[0]
        outputs.append(processor.decode(tokens, skip_special_tokens=True).strip())
    return {"whisper-tiny": run_of(WHISPER, outputs)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    remake(
        [reviews, entities, next_words, questions, translations, summaries, transcripts], __doc__
    )
