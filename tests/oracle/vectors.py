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
from refnet.oracle.reference import make_handshake
from refnet.oracle.requests import (
    GENOME_OPERATIONS,
    Unsupported,
    list_needs,
    read_graph,
)
from refnet.oracle.rules.evaluation import depends_on_order, find_flaw
from refnet.oracle.showing import make_strict
from refnet.oracle.suite import list_suite

VERSION = 1
ANSWERS = {op: o.answer for op, o in OPERATIONS.items() if o.answer and op != "decode"}
# The number of random cases, by the suffix of their names.
DRAWN = {"": 30, "-small": 15}


def make_profiles(op: str) -> dict[str, Profile]:
    """Return a profile with nearly every feature, and one for the smallest libraries.

    The keys are the suffixes of the cases' names.
    """
    small = {
        "protocol": PROTOCOL,
        "operations": [op],
        "activations": {"logistic": 4.9 if op in GENOME_OPERATIONS else 1},
        "conventions": {"bias": "input"},
    }
    everything = make_handshake()
    # Few libraries could use such cases.
    everything["features"].remove("unsorted_genes")
    everything["features"].remove("through_time")
    full = {"": read_profile(everything)}
    if op in ("distance", "speciate", "ends_split"):
        return full
    return full | {"-small": read_profile(small)}


def list_tags(request: Json) -> set[str]:
    """List what a case needs.

    The files have no handshake, so this includes gains and biases.
    """
    if "rows" not in request:
        return list_needs(request)
    graph = read_graph(request)
    gains = {f"gain:{node['gain']:g}" for node in graph.list_free_nodes()}
    biased = "genome" in request and any(node["bias"] for node in graph.nodes)
    return list_needs(request) | gains | ({"bias"} if biased else set())


def list_vectors(op: str) -> list[Json]:
    cases = []
    for suffix, profile in make_profiles(op).items():
        for name, prepare in list_suite(op, profile, seed=0, cases=DRAWN[suffix]):
            with suppress(Unsupported):
                case, request = prepare()
                if op == "forward" and depends_on_order(request):
                    continue  # This case has more than one right answer.
                if op == "forward" and (flaw := find_flaw(request)):
                    reply = {"refused": flaw}
                else:
                    reply = make_strict(ANSWERS[op](request, profile))
                vector = {
                    "name": name + suffix,
                    "needs": sorted(list_tags(request) | set(case.about)),
                    "request": request,
                    "reply": reply,
                }
                cases.append(vector)
    return cases


def format_file(op: str) -> str:
    """Format a file with one case on each line, so that a change gives a small diff."""
    head = {
        "format": "refnet-vectors",
        "version": VERSION,
        "op": op,
        "tolerance": TOLERANCES,
    }
    lines = ",\n".join(
        json.dumps(case, separators=(",", ":")) for case in list_vectors(op)
    )
    return f'{json.dumps(head)[:-1]}, "cases": [\n{lines}\n]}}\n'


if __name__ == "__main__":
    for operation in ANSWERS:
        write_text(Path(sys.argv[1], f"{operation}.json"), format_file(operation))
