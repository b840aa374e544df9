"""Convert the state that all searches share to and from JSON, and a run of `tune`.

The shared state is the finalists, the fits and a sample of the networks' inputs. An
entry is a genome in a population, and a network in a run of `tune`. So the caller
passes the functions that write and read a list of entries.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Callable

from refnet.errors import RefnetError
from refnet.files.fields import Fields, number_to_json, numbers_to_json
from refnet.files.networks import network_from_json, network_to_json
from refnet.network import Network
from refnet.parameters import copy_with_parameters, count_parameters, parameters
from refnet.search.finalists import Entry, Finalist, Finalists
from refnet.search.fit import HIDDEN_WIDTHS, Fit
from refnet.search.scales import measure_scales
from refnet.search.search import Search
from refnet.search.strategy import Vector
from refnet.search.tuning import Round, Tuning

Json = dict[str, Any]
Writer = Callable[[list[Any]], Json]
Reader = Callable[[Fields], Sequence[Entry]]

# Limits on the numbers in a saved evolution strategy. No real run comes close to them,
# and larger numbers could overflow.
LARGEST = 1e100
LONGEST_PATH = 1000


def search_to_json(search: Search, write: Writer) -> Json:
    return {
        "seed": search.seed,
        "rounds": search.rounds,
        "evaluations": search.evaluations,
        "target": None if search.target is None else number_to_json(search.target),
        "deterministic": search.deterministic,
        "failed_claims": search.failed_claims,
        "finalists": finalists_to_json(search.finalists.queue, write),
        "contenders": finalists_to_json(search.contenders, write),
        "winner": finalists_to_json([search.winner] if search.winner else [], write),
        "tested": write(search.tested),
        "rows": list(map(numbers_to_json, search.rows)),
        "turn": search.turn,
        "fits": [fit_to_json(fit, write) for fit in search.fits],
    }


def read_search(search: Search, fields: Fields, read: Reader) -> None:
    """Copy the saved state into a new search."""
    search.rounds = fields.whole("rounds")
    search.evaluations = fields.whole("evaluations")
    search.target = fields.number("target") if fields.has("target") else None
    search.deterministic = fields.flag("deterministic")
    search.failed_claims = fields.whole("failed_claims")
    search.finalists = Finalists(finalists_from_json(fields.object("finalists"), read))
    search.contenders = finalists_from_json(fields.object("contenders"), read)
    search.winner = next(iter(finalists_from_json(fields.object("winner"), read)), None)
    search.tested = list(read(fields.object("tested")))
    search.rows = read_rows(fields, "rows", len(search.scales))
    search.scales = measure_scales(search.rows, len(search.scales))
    search.turn = fields.whole("turn")
    search.fits = [fit_from_json(fit, search, read) for fit in fields.objects("fits")]
    if bool(search.finalists.queue) != bool(search.rounds):
        raise RefnetError(
            "a search must have finalists if it has run any rounds, and none otherwise"
        )


def finalists_to_json(finalists: Sequence[Finalist], write: Writer) -> Json:
    return {
        "found_by": [finalist.found_by for finalist in finalists],
        "picked": numbers_to_json([finalist.picked for finalist in finalists]),
        "seeds": [finalist.seed for finalist in finalists],
        "scores": [numbers_to_json(finalist.scores) for finalist in finalists],
        **write([finalist.entry for finalist in finalists]),
    }


def finalists_from_json(fields: Fields, read: Reader) -> list[Finalist]:
    columns: list[Sequence[Any]] = [
        read(fields),
        fields.texts("found_by"),
        fields.numbers("picked"),
        fields.wholes("seeds"),
        read_rows(fields, "scores"),
    ]
    if len(set(map(len, columns))) != 1:
        raise RefnetError(
            f"each list in {fields.where} must have one item for each finalist"
        )
    return list(map(Finalist, *columns))


def read_rows(fields: Fields, key: str, length: int | None = None) -> list[Vector]:
    lists = fields.array(key)
    rows = [lists.numbers(index) for index in lists.data]
    if length is not None and any(len(row) != length for row in rows):
        fields.refuse(key, f"lists of {length} numbers")
    return rows


def fit_to_json(fit: Fit, write: Writer) -> Json:
    strategy = fit.strategy
    return {
        "kind": fit.kind,
        "mean": numbers_to_json(strategy.mean),
        "sigma": strategy.sigma,
        "path": strategy.path,
        "matrix": [x for block in strategy.blocks for row in block for x in row],
        "best": numbers_to_json(fit.best),
        "progress": numbers_to_json(fit.progress),
        "unclear": fit.unclear,
        **write([fit.entry]),
    }


def fit_from_json(fields: Fields, search: Search, read: Reader) -> Fit:
    def read_vector(key: str, length: int, limit: float = math.inf) -> Vector:
        numbers = fields.numbers(key)
        if len(numbers) != length or not all(abs(x) < limit for x in numbers):
            fields.refuse(key, f"{length} numbers with absolute values below {limit:g}")
        return numbers

    entries = read(fields)
    if len(entries) != 1:
        raise RefnetError(f"{fields.where} must have exactly one genome or network")
    fit = Fit(entries[0], search.scales, fields.choice("kind", HIDDEN_WIDTHS))
    strategy = fit.strategy
    n = len(strategy.mean)
    strategy.mean = read_vector("mean", n)
    strategy.sigma = fields.number("sigma")
    if not 0 <= strategy.sigma < LARGEST:
        fields.refuse("sigma", f"a number from 0 to {LARGEST:g}")
    strategy.path = read_vector("path", n, LONGEST_PATH)
    rows = [row for block in strategy.blocks for row in block]
    numbers = iter(read_vector("matrix", sum(map(len, rows)), LARGEST))
    for row in rows:
        row[:] = [next(numbers) for _ in row]
    fit.best = read_vector("best", n)
    fit.progress = fields.numbers("progress")
    fit.unclear = fields.whole("unclear")
    return fit


def tuning_to_json(tuning: Tuning) -> Json:
    def write(networks: list[Network]) -> Json:
        return {"parameters": [numbers_to_json(parameters(each)) for each in networks]}

    return {
        "network": network_to_json(tuning.network),
        "minimize": tuning.minimize,
        "round_size": tuning.round_size,
        **search_to_json(tuning, write),
        "history": [
            {"evaluations": each.evaluations, "best": number_to_json(each.best)}
            for each in tuning.history
        ],
    }


def tuning_from_json(fields: Fields) -> Tuning:
    network = network_from_json(fields.object("network"))

    def read(table: Fields) -> list[Network]:
        rows = read_rows(table, "parameters", count_parameters(network))
        return [copy_with_parameters(network, row) for row in rows]

    tuning = Tuning(network, fields.whole("seed", 0, math.inf), fields.flag("minimize"))
    tuning.round_size = fields.whole("round_size", 2, 10**6)
    read_search(tuning, fields, read)
    for number, entry in enumerate(fields.objects("history"), 1):
        step = Round(number, entry.whole("evaluations"), entry.number("best"))
        tuning.history.append(step)
    if not 0 < tuning.rounds == len(tuning.history) or len(tuning.fits) != 1:
        raise RefnetError("a tuning must have one fit, and a history of all its rounds")
    return tuning
