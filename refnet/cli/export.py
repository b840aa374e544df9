"""Write a saved network, genome, population or table model as one source file.

The file does not need refnet. It is C99 that uses no heap, an ES module, or plain
Python. It defines activate(inputs). A recurrent network also has reset(), and a table
model also has predict(row).
"""

from __future__ import annotations

import argparse

from refnet.cli.options import check_outputs, progress
from refnet.cli.show import find_drawable
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.export import LANGUAGES, source_code
from refnet.files import load
from refnet.tables.model import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the saved file to export")
    add(
        "--to",
        choices=LANGUAGES,
        type=str.lower,
        required=True,
        help="the language to write",
    )
    add("--name", help="put NAME_ before each name in the code, as in NAME_predict")
    add(
        "--out",
        metavar="FILE",
        help="write the code to FILE instead of standard output",
    )


def run(args: argparse.Namespace) -> int:
    check_outputs([args.out], [args.file])
    thing = load(args.file)
    if not isinstance(thing, Model):
        thing, _, _ = find_drawable(thing, args.file)
    try:
        code = source_code(thing, args.to, name=args.name)
    except RefnetError as error:
        raise RefnetError(f"{args.file}: {error}") from None
    if args.out is None:
        print(code, end="")
    else:
        write_text(args.out, code)
        progress(f"wrote {args.out}")
    return 0
