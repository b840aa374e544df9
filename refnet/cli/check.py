"""Judge another implementation by sending requests to its adapter.

docs/protocol.md describes the requests and the replies.
"""

from __future__ import annotations

import argparse
import shlex

from refnet.cli.audit import add_report_options, write_report
from refnet.cli.options import check_outputs, parse_whole, show_status
from refnet.oracle.runner import CASES, MAX_CASES, TIMEOUT, check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add = parser.add_argument
    add(
        "command",
        nargs="+",
        metavar="COMMAND",
        help="the command that starts the adapter, with its arguments",
    )
    add(
        "--seed",
        type=parse_whole(0),
        default=0,
        metavar="N",
        help="the seed of the random cases (default: 0)",
    )
    add(
        "--cases",
        type=parse_whole(0, MAX_CASES),
        default=CASES,
        metavar="N",
        help="how many random cases to run for each operation (default: %(default)s)",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="NAME",
        help=(
            "run only this operation or case, such as crossover or forward/cycle; "
            "this option may be repeated"
        ),
    )
    add(
        "--timeout",
        type=float,
        default=TIMEOUT,
        metavar="SECONDS",
        help="how long the adapter may take for each reply (default: %(default)g)",
    )
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    check_outputs([args.junit], [args.known, *args.command])
    try:
        report = check(
            args.command,
            seed=args.seed,
            cases=args.cases,
            only=args.only,
            known=args.known,
            timeout=args.timeout,
            watch=show_status,
        )
    finally:
        show_status("")

    words = ["python", "-m", "refnet", "check", "--seed", str(args.seed)]
    if args.cases != CASES:
        words += ["--cases", str(args.cases)]
    if args.timeout != TIMEOUT:
        words += ["--timeout", f"{args.timeout:g}"]
    report.rerun = lambda case: shlex.join(
        [*words, "--only", case, "--", *args.command]
    )
    return write_report(report, args)
