"""Judge a run of NEAT or backprop that another implementation has logged.

docs/oracle.md describes the log's format.
"""

from __future__ import annotations

import argparse

from refnet.cli.options import check_outputs, print_json, show_status
from refnet.disk import write_text
from refnet.oracle.auditing import audit
from refnet.oracle.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "log",
        metavar="LOG",
        help="a file with one line of JSON for each generation or training step",
    )
    add(
        "--declare",
        metavar="FILE",
        help="a JSON file of settings and conventions, which override those in the log",
    )
    add(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="the log's text encoding, such as utf-16 (default: %(default)s)",
    )
    add_report_options(parser)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--known",
        metavar="FILE",
        help="a JSON file of known deviations, which do not count as failures",
    )
    add(
        "--junit",
        metavar="FILE",
        help="also write the results to this file as JUnit XML",
    )
    add("--json", action="store_true", help="print one JSON object and nothing else")


def run(args: argparse.Namespace) -> int:
    check_outputs([args.junit], [args.log, args.declare, args.known])
    try:
        report = audit(
            args.log,
            declare=args.declare,
            known=args.known,
            encoding=args.encoding,
            watch=show_status,
        )
    finally:
        show_status("")
    return write_report(report, args)


def write_report(report: Report, args: argparse.Namespace) -> int:
    """Write the report in the requested forms, and return the exit status."""
    if args.junit:
        write_text(args.junit, report.to_junit())
    if args.json:
        print_json(report.to_json())
    else:
        print(report)
    return 0 if report.ok else 1
