"""The `nlpeval` command."""

import argparse
import io
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from nlpeval import corpora
from nlpeval.scoring import Comparison, InputError, Report, compare, score
from nlpeval.scoring.comparison import METRICS, RESAMPLES
from nlpeval.scoring.tasks import TASKS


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
    columns = args.pred_column or [None]
    if len(args.predicted) > 1 or len(columns) > 1:
        raise InputError(
            "`nlpeval score` takes one system. To score and rank several, give the same "
            "arguments to `nlpeval compare`."
        )
    report = score(args.gold, *args.predicted, pred_column=columns[0], **_reading_options(args))
    _show(report, args.json, [report])


def _compare(args: argparse.Namespace) -> int:
    comparison = compare(
        args.gold,
        *args.predicted,
        metric=args.metric,
        resamples=args.resamples,
        seed=args.seed,
        pred_column=args.pred_column,
        skip_unusable=True,
        **_reading_options(args),
    )
    _show(comparison, args.json, comparison.reports.values())
    for name, why in comparison.left_out.items():
        print(f"error: System {name!r} is not ranked: {why}", file=sys.stderr)
    return int(bool(comparison.left_out))


def _reading_options(args: argparse.Namespace) -> dict[str, Any]:
    plain = ("task", "strict", "exact_labels", "no_header", "header", "sheet")
    options = {name: getattr(args, name) for name in plain}
    for name in ("gold_column", "id_column"):
        options[name], *others = getattr(args, name) or [None]
        if others:
            raise InputError(f"Give --{name.replace('_', '-')} only once.")
    return options


def _show(result: Report | Comparison, as_json: bool, reports: Iterable[Report]) -> None:
    for warning in result.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if as_json or isinstance(result, Comparison):  # neither says where its labels were found
        for report in reports:
            if report.columns_guessed or report.set_aside:
                print(f"note: {report.conventions[0]}", file=sys.stderr)
    print(json.dumps(result.as_dict(), indent=2) if as_json else result.as_text())


def _download(args: argparse.Namespace) -> None:
    folder = corpora.download(args.name)
    corpus = corpora.CORPORA[args.name]
    print(f"{args.name} is in {folder}\nLicence: {corpus.licence}\nCredit: {corpus.credit}")


def _check(args: argparse.Namespace) -> int:
    from nlpeval.checks.hand_in.saved import CannotCheck, check_saved

    try:
        return 0 if check_saved(args.notebook) else 1
    except CannotCheck as error:
        raise InputError(str(error)) from None


def _add_reading_options(command: argparse.ArgumentParser, predictions: str) -> None:
    option = command.add_argument
    column: dict[str, Any] = {"metavar": "COLUMN", "action": "append"}
    option("gold", metavar="GOLD", help="the gold file, or one file with the predictions too")
    option("predicted", metavar="PRED", nargs="*", help=predictions)
    option("--task", choices=TASKS, help="default: judged from the labels")
    option("--strict", action="store_true", help="drop ill-formed entities, do not repair them")
    option("--json", action="store_true", help="print the scores as JSON")
    option("--gold-column", **column, help="its header, or its number counting from 1")
    option("--pred-column", **column, help="its header, or its number counting from 1")
    option("--id-column", **column, help="the ids' header, GOLD=PRED for two headers, or none")
    option("--no-header", action="store_true", help="the first line is an item")
    option("--header", action="store_true", help="the first line is a header")
    option("--sheet", metavar="TAB", help="the tab of a workbook")
    option("--exact-labels", action="store_true", help="keep pos and Pos, or 1 and 1.0, apart")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nlpeval", description="Evaluate NLP systems.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    scoring = commands.add_parser(
        "score",
        help="score your own predictions",
        description="Score predictions against gold labels. Reads CSV, TSV, xlsx, JSON Lines, "
        "a label a line, CoNLL columns, CoNLL-U and fastText. For generated text, use sacrebleu "
        "or jiwer.",
    )
    scoring.set_defaults(run=_score)
    _add_reading_options(scoring, "the predictions")

    comparing = commands.add_parser(
        "compare",
        help="rank several systems, with intervals",
        description="Rank systems on one test set, with a paired-bootstrap interval for the best "
        "one's lead over each of the others. Reads what `score` reads.",
    )
    comparing.set_defaults(run=_compare)
    _add_reading_options(comparing, "a file for each system; or repeat --pred-column")
    option = comparing.add_argument
    option("--metric", choices=METRICS, help="default: accuracy for labels, otherwise micro-f1")
    option("--resamples", type=int, default=RESAMPLES, metavar="N", help="default: %(default)s")
    option("--seed", type=int, default=0, metavar="N", help="default: %(default)s")

    fetching = commands.add_parser("download", help="fetch a public corpus")
    fetching.set_defaults(run=_download)
    fetching.add_argument("name", choices=list(corpora.CORPORA))

    checking = commands.add_parser("check", help="run your saved assignment from the top")
    checking.set_defaults(run=_check)
    checking.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    return parser
