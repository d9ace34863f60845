"""The `nlpeval` command."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from nlpeval import corpora
from nlpeval.scoring import InputError, score


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # labels may be in any script
    try:
        return args.run(args) or 0
    except (InputError, corpora.CorpusError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _score(args: argparse.Namespace) -> None:
    report = score(
        args.gold,
        args.predicted,
        task=args.task,
        strict=args.strict,
        gold_column=args.gold_column,
        pred_column=args.pred_column,
        exact_labels=args.exact_labels,
    )
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(json.dumps(report.as_dict(), indent=2) if args.json else report.as_text())


def _download(args: argparse.Namespace) -> None:
    folder = corpora.download(args.name)
    corpus = corpora.CORPORA[args.name]
    print(f"{args.name} is in {folder}\nLicence: {corpus.licence}\nCredit: {corpus.credit}")


def _check(args: argparse.Namespace) -> int:
    from nlpeval.checks.saved import CannotCheck, check_saved

    try:
        return 0 if check_saved(args.notebook) else 1
    except CannotCheck as error:
        raise InputError(str(error)) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nlpeval", description="Evaluate NLP systems.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    scoring = commands.add_parser(
        "score",
        help="score your own predictions",
        description="Score predictions against gold labels. Reads CSV, TSV, xlsx, JSON Lines, "
        "a label a line, CoNLL columns and CoNLL-U.",
    )
    scoring.set_defaults(run=_score)
    option = scoring.add_argument
    option("gold", metavar="GOLD", help="the gold file, or one file that holds both columns")
    option("predicted", metavar="PRED", nargs="?", help="the predictions, in the same order")
    option("--task", choices=["labels", "spans"], help="default: spans if all labels are BIO tags")
    option("--strict", action="store_true", help="drop ill-formed entities, do not repair them")
    option("--json", action="store_true", help="print the scores as JSON")
    option("--gold-column", metavar="COLUMN", help="its header, or its number counting from 1")
    option("--pred-column", metavar="COLUMN", help="its header, or its number counting from 1")
    option("--exact-labels", action="store_true", help="keep pos and Pos, or 1 and 1.0, apart")

    fetching = commands.add_parser("download", help="fetch a public corpus")
    fetching.set_defaults(run=_download)
    fetching.add_argument("name", choices=list(corpora.CORPORA))

    checking = commands.add_parser("check", help="run your saved assignment from the top")
    checking.set_defaults(run=_check)
    checking.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    return parser
