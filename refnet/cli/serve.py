"""Run refnet's own adapter, which answers the oracle's requests.

It reads one JSON request from each line of input, and prints one JSON reply for each.
"""

from __future__ import annotations

import argparse
import json
import sys

from refnet.files.fields import parse_json
from refnet.oracle.reference import answer_request


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has no arguments."""


def run(args: argparse.Namespace) -> int:
    for line in filter(bytes.strip, sys.stdin.buffer):
        id = None
        try:
            request = parse_json(line.decode())
            id = request.get("id")
            reply = answer_request(request)
        except Exception as error:  # A bad request must not stop the adapter.
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({"id": id, **reply}), flush=True)
    return 0
