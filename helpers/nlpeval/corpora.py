"""Public corpora: where they come from, where they are kept, and readers for the lessons.

Only `download` touches the network.
"""

import os
from dataclasses import dataclass
from pathlib import Path

PUBLISHER = "https://raw.githubusercontent.com"
HANDOUT_FOLDER = Path(__file__).resolve().parents[1] / "corpora"


class CorpusError(Exception):
    """A corpus is absent or could not be fetched. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback


@dataclass(frozen=True)
class Corpus:
    repository: str
    commit: str
    licence: str
    credit: str
    files: dict[str, str]  # path in the repository -> SHA-256


CORPORA = {
    "wnut17": Corpus(
        repository="leondz/emerging_entities_17",
        commit="e52a2d2a71ac1a051ca2d532eef28653c5c02603",
        licence="CC BY 4.0",
        credit="Derczynski, Nichols, van Erp and Limsopatham (2017), Results of the WNUT2017 "
        "Shared Task on Novel and Emerging Entity Recognition",
        files={
            "emerging.test.annotated": (
                "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0"
            ),
            "submissions/arcada": (
                "d9289938419aa472c35ebb531ccced91c9031b6f01ff712bc0329531df8b0b33"
            ),
            "submissions/drexel_cci": (
                "8aa39196d3dd3ba907243d4084ee52406fac195f292999579ac25faedf5394cc"
            ),
            "submissions/flytxt": (
                "97ccbcaa389f71eee65861c20bb4f125ef488693fabec495b6982701c2a08978"
            ),
            "submissions/mic-cis.txt": (
                "fe368ea408f3227298805a8e1be85fb94f9dd1279cf81554b564d64b064e249e"
            ),
            "submissions/sjtu_adapt.txt": (
                "6b7fb7d91e80a181ec9f7af2913a1ea458a695e31e2fd09dbfeb2cc76688e104"
            ),
            "submissions/spinningbytes.txt": (
                "d369a10530893ee5ca6681793e7797100121876dbd9e65c65cad3b4710b102d0"
            ),
            "submissions/uh_ritual": (
                "733d6fa0fd7b3929854100042e0338accceb35254677d27e1b1b17dd80b9893d"
            ),
            "wnut17train.conll": (
                "731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5"
            ),
        },
    ),
    "ud-ewt": Corpus(
        repository="UniversalDependencies/UD_English-EWT",
        commit="15d613d8447b3478787d4c278730a1e48a945efb",
        licence="CC BY-SA 4.0 (annotations)",
        credit="Universal Dependencies English Web Treebank v2.16, "
        "Stanford University and its contributors",
        files={
            "en_ewt-ud-dev.conllu": (
                "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6"
            ),
            "en_ewt-ud-test.conllu": (
                "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd"
            ),
        },
    ),
}


def data_folder() -> Path:
    """Where downloads go: the folder that NLPEVAL_DATA names, or else the user's cache."""
    if named := os.environ.get("NLPEVAL_DATA"):
        return Path(named).expanduser()
    import pooch

    return Path(pooch.os_cache("nlpeval"))


def find(name: str) -> Path | None:
    """The folder that holds every file of a corpus, or None."""
    files = _corpus(name).files
    for folder in (data_folder() / name, HANDOUT_FOLDER / name):
        if all((folder / file).is_file() for file in files):
            return folder
    return None


def require(name: str) -> Path:
    """Like `find`, but an absent corpus is an error that names the command to run."""
    folder = find(name)
    if folder is None:
        raise CorpusError(
            f"The {name} corpus is not in {data_folder()}. To fetch it, run this in a terminal:\n"
            f"    python -m nlpeval download {name}"
        )
    return folder


def download(name: str) -> Path:
    """Fetch whichever files of a corpus are absent or damaged, and return its folder."""
    import pooch
    import requests

    corpus = _corpus(name)
    folder = data_folder() / name
    pooch.get_logger().setLevel("WARNING")
    for file, checksum in corpus.files.items():
        url = f"{PUBLISHER}/{corpus.repository}/{corpus.commit}/{file}"
        target = folder / file
        try:
            pooch.retrieve(url, checksum, target.name, target.parent, progressbar=True)
        except requests.HTTPError as error:
            raise CorpusError(f"The publisher did not send {file}: {error}") from None
        except requests.RequestException:
            raise CorpusError(
                f"Could not fetch {url}\nAre you offline? Run the command again once you are "
                f"connected, or set NLPEVAL_DATA to a folder that holds a copy of {name}/."
            ) from None
        except ValueError:
            raise CorpusError(
                f"The download of {file} does not match its checksum, so it was not kept. "
                "A Wi-Fi sign-in page or a proxy may have replaced it; try again."
            ) from None
        except OSError as error:
            raise CorpusError(
                f"Could not write to {folder} ({error.strerror or error}). "
                "Set NLPEVAL_DATA to a folder that you can write to."
            ) from None
    return folder


def wnut17_gold_path() -> Path:
    return require("wnut17") / "emerging.test.annotated"


def wnut17_system_paths() -> dict[str, Path]:
    """Each system's name and the file that its team submitted."""
    folder = require("wnut17")
    submissions = (file for file in CORPORA["wnut17"].files if file.startswith("submissions/"))
    return {Path(file).stem: folder / file for file in submissions}


def wnut17_gold() -> list[list[str]]:
    """The test set's gold tags, a list for each sentence."""
    return _column_by_sentence(wnut17_gold_path(), -1)


def wnut17_tokens() -> list[list[str]]:
    """The test set's tokens, a list for each sentence."""
    return _column_by_sentence(wnut17_gold_path(), 0)


def wnut17_systems() -> dict[str, list[list[str]]]:
    """Each system's name and its tags as submitted, a list for each sentence."""
    return {name: _column_by_sentence(path, -1) for name, path in wnut17_system_paths().items()}


def ud_ewt_path(split: str) -> Path:
    if split not in ("dev", "test"):
        raise CorpusError(f"The splits of ud-ewt are 'dev' and 'test', not {split!r}.")
    return require("ud-ewt") / f"en_ewt-ud-{split}.conllu"


def ud_ewt(split: str) -> list[list[tuple[str, str]]]:
    """The "dev" or "test" sentences as (word, UPOS) pairs, without ranges and empty nodes."""
    import conllu

    text = ud_ewt_path(split).read_text(encoding="utf-8")
    return [
        [(word["form"], word["upos"]) for word in sentence if isinstance(word["id"], int)]
        for sentence in conllu.parse(text, fields=["id", "form", "lemma", "upos"])
    ]


def _corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise CorpusError(f"There is no corpus called {name!r}. Choose {' or '.join(CORPORA)}.")
    return CORPORA[name]


def _column_by_sentence(path: Path, index: int) -> list[list[str]]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split()[index] for line in block.split("\n")] for block in blocks]
