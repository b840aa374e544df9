"""The deterministic cases with their answers, as files for use without refnet."""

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
DRAWN = {"": 30, "-small": 15}  # cases, by the suffix of their names


def profiles(op: str) -> dict[str, Profile]:
    """By suffix: everything, and what the smallest libraries have."""
    small = {
        "protocol": PROTOCOL,
        "operations": [op],
        "activations": {"logistic": 4.9 if op in GENOME_OUTPUTS else 1},
        "conventions": {"bias": "input"},
    }
    everything = hello()
    everything["features"].remove("unsorted_genes")  # Few readers could use those.
    everything["features"].remove("through_time")
    full = {"": read_profile(everything)}
    if op in ("distance", "speciate", "ends_split"):
        return full
    return full | {"-small": read_profile(small)}


def tags(request: Json) -> set[str]:
    """A reader of the files has no handshake, so gains and biases are tagged too."""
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
                    continue  # It has no one right answer.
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
    """One case a line, so that a change shows as a small diff."""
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
