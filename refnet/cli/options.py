"""Options and output that several commands share."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Callable

from refnet.disk import require_writable
from refnet.errors import RefnetError
from refnet.rng import choose_seed
from refnet.watching import progress as progress

LARGEST = 10**18


def parse_whole(low: int, high: int = LARGEST) -> Callable[[str], int]:
    """Make an argparse type that parses a whole number in a range."""
    span = f"of at least {low:,}" if high == LARGEST else f"from {low:,} to {high:,}"

    def convert(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            message = f"must be a whole number {span}, not {text!r}"
            raise argparse.ArgumentTypeError(message)
        return int(text)

    return convert


def add_result_options(
    parser: argparse.ArgumentParser, product: str = "the network"
) -> None:
    """The options of every command that makes a network."""
    parser.add_argument(
        "--seed",
        type=parse_whole(0),
        metavar="N",
        help="the same seed repeats a run (default: a random seed)",
    )
    parser.add_argument("--out", metavar="FILE", help=f"save {product} as JSON")
    parser.add_argument(
        "--report", metavar="FILE", help="write an HTML page about the run"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, nothing else"
    )


def check_outputs(
    outputs: Iterable[str | None], inputs: Iterable[str | None] = ()
) -> None:
    """Refuse, before any work, a file that cannot be written or is already in use."""
    used = {os.path.realpath(path) for path in inputs if path}
    for path in outputs:
        if path is not None:
            require_writable(path)
            if os.path.realpath(path) in used:
                raise RefnetError(
                    f"{path}: this command already uses it; choose another name"
                )
            used.add(os.path.realpath(path))


def fix_seed(args: argparse.Namespace) -> int:
    """Choose a seed if none was given, and add it to the command that reports show."""
    if args.seed is None:
        args.seed = choose_seed(None)
        args.typed += f" --seed {args.seed}"
    return int(args.seed)


def show_status(text: str) -> None:
    """Progress that overwrites itself, only on a terminal. An empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def align_rows(rows: Sequence[Sequence[object]]) -> str:
    """Rows as text: the first column set left and the others right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for first, *others in cells:
        padded = [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def format_duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
