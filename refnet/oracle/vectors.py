"""Writes the deterministic cases and their answers, for use without refnet."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from pathlib import Path

from refnet.disk import write_text
from refnet.oracle.catalog import OPERATIONS
from refnet.oracle.handshake import read_profile
from refnet.oracle.profile import PROTOCOL, TOLERANCES, Json, Profile
from refnet.oracle.reference import hello
from refnet.oracle.requests import GENOME_OUTPUTS, Unsupported, graph_of, needs
from refnet.oracle.rules.evaluation import find_flaw, hangs_on_order
from refnet.oracle.showing import strict
from refnet.oracle.suite import list_suite

VERSION = 1
ANSWERS = {op: o.answer for op, o in OPERATIONS.items() if o.answer and op != "decode"}
# The number of random cases, by the suffix of their names.
DRAWN = {"": 30, "-small": 15}


def profiles(op: str) -> dict[str, Profile]:
    """Return a profile with nearly every feature, and one for the smallest libraries.

    The keys are the suffixes of the cases' names.
    """
    small = {
        "protocol": PROTOCOL,
        "operations": [op],
        "activations": {"logistic": 4.9 if op in GENOME_OUTPUTS else 1},
        "conventions": {"bias": "input"},
    }
    everything = hello()
    # Few libraries could use such cases.
    everything["features"].remove("unsorted_genes")
    everything["features"].remove("through_time")
    full = {"": read_profile(everything)}
    if op in ("distance", "speciate", "ends_split"):
        return full
    return full | {"-small": read_profile(small)}


def tags(request: Json) -> set[str]:
    """List what a case needs.

    The files have no handshake, so this includes gains and biases.
    """
    if "rows" not in request:
        return needs(request)
    graph = graph_of(request)
    gains = {f"gain:{node['gain']:g}" for node in graph.free_nodes()}
    biased = "genome" in request and any(node["bias"] for node in graph.nodes)
    return needs(request) | gains | ({"bias"} if biased else set())


def vectors(op: str) -> list[Json]:
    cases = []
    for suffix, profile in profiles(op).items():
        for name, prepare in list_suite(op, profile, seed=0, cases=DRAWN[suffix]):
            with suppress(Unsupported):
                case, request = prepare()
                if op == "forward" and hangs_on_order(request):
                    continue  # This case has more than one right answer.
                if op == "forward" and (flaw := find_flaw(request)):
                    reply = {"refused": flaw}
                else:
                    reply = strict(ANSWERS[op](request, profile))
                vector = {
                    "name": name + suffix,
                    "needs": sorted(tags(request) | set(case.about)),
                    "request": request,
                    "reply": reply,
                }
                cases.append(vector)
    return cases


def file_text(op: str) -> str:
    """Format a file with one case on each line, so that a change gives a small diff."""
    head = {
        "format": "refnet-vectors",
        "version": VERSION,
        "op": op,
        "tolerance": TOLERANCES,
    }
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in vectors(op))
    return f'{json.dumps(head)[:-1]}, "cases": [\n{lines}\n]}}\n'


if __name__ == "__main__":
    for operation in ANSWERS:
        write_text(Path(sys.argv[1], f"{operation}.json"), file_text(operation))
