"""The command line. A command is a file here, with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import errno
import io
import os
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from refnet import __version__
from refnet.cli.options import progress
from refnet.errors import RefnetError
from refnet.evolution.signals import treat_signals_as_interrupts

COMMANDS = {
    "xor": "evolve a network for XOR, by NEAT and an evolution strategy",
    "tictactoe": "learn tic-tac-toe endgames by backprop",
    "poles": "evolve a controller that balances two poles",
    "maze": "escape a maze by novelty search",
    "boxes": "find the larger box with HyperNEAT",
    "train": "fit a table by backprop",
    "evolve": "grow and prune a small network for a table, and print its formulas",
    "predict": "apply a saved model to a table",
    "show": "describe, draw or step through a saved network",
    "export": "write a network or a model as C, JavaScript or Python",
    "audit": "check a log of a run of your own NEAT or backprop",
    "check": "check your own NEAT or backprop, through an adapter",
    "serve": "run refnet itself behind the adapter protocol",
    "examples": "copy the tour, the docs, the examples and the vectors to a folder",
}
NEGATIVE = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Status 0 is done, 1 a missed goal or failed check, 2 bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale may lack a label's letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    args = parse_arguments(words)
    try:
        if sys.stdout is None:
            raise RefnetError("standard output is closed")
        with treat_signals_as_interrupts():
            status: int = args.run(args)
        sys.stdout.flush()
        return status
    except RefnetError as error:
        message, status = str(error), 2
    except KeyboardInterrupt:
        message, status = "interrupted", 1
    except MemoryError:
        message, status = "out of memory", 2
    except OSError as error:
        discard_output()
        if error.errno == errno.EPIPE:  # as after `| head`
            return 1
        message, status = f"{error.filename or 'standard output'}: {error.strerror}", 2
    progress(f"refnet {words[0]}: {message}")
    return status


def parse_arguments(words: list[str]) -> argparse.Namespace:
    description = "NEAT and backpropagation in plain Python."
    parser = Parser(prog="refnet", description=description)
    parser.add_argument("--version", action="version", version=f"refnet {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if words[:1] == [name]:  # Import only the command in use, to start quickly.
            module = import_module(f"refnet.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            typed = shlex.join(["python", "-m", "refnet", *words])
            command.set_defaults(run=module.run, typed=typed)
    args, unknown = parser.parse_known_args(attach_negative_values(words) or ["--help"])
    if unknown:
        at_fault = commands.choices.get(words[0], parser)
        at_fault.error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


def discard_output() -> None:
    """Drop unwritten output. Python would try to write it at exit, and fail again."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def attach_negative_values(words: list[str]) -> list[str]:
    """Make `--input -1,0.5` one word, or argparse would take -1,0.5 for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--input"] and NEGATIVE.match(word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
