"""refnet's own adapter, which translates requests into calls of refnet."""

from __future__ import annotations

import json
from typing import Callable

from refnet import __version__
from refnet.backprop.training import gradient, mean_loss, train
from refnet.errors import RefnetError, require_choice
from refnet.files import from_document, to_document
from refnet.files.fields import Fields, number_to_json
from refnet.files.networks import genome_from_json, genome_to_json, network_to_json
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.neat import mutation
from refnet.neat.crossover import crossover
from refnet.neat.genome import Genome
from refnet.neat.innovation import Innovations
from refnet.neat.reproduction import offspring_counts
from refnet.neat.species import distance, speciate
from refnet.oracle.handshake import FEATURES
from refnet.oracle.profile import PROTOCOL, SETTINGS, Json
from refnet.oracle.requests import build_network, list_samples, read_rows
from refnet.oracle.rules.continuous import advance_rows, read_time_constants
from refnet.parameters import parameters
from refnet.rng import Rng
from refnet.search.population import Population
from refnet.search.settings import PRESETS, Settings
from refnet.tables import splits
from refnet.variants.continuous import Continuous

# These settings override the paper's preset, unless a request gives other values.
BASE: Json = {
    **SETTINGS,
    "activations": ("identity",),
    "output_activation": "identity",
    "enable_rate": 0.0,
}


def answer_request(request: Json) -> Json:
    """Return refnet's reply to one request."""
    try:
        require_choice("op", request.get("op"), ["hello", *ANSWERERS])
        if request["op"] == "hello":
            return make_handshake()
        return ANSWERERS[request["op"]](request)
    except RefnetError as error:
        return {"refused": str(error)}


def make_handshake() -> Json:
    return {
        "protocol": PROTOCOL,
        "name": f"refnet {__version__}",
        "precision": 64,
        "operations": list(ANSWERERS),
        "features": list(FEATURES),
        "activations": dict.fromkeys(ACTIVATIONS, "any"),
        "aggregations": list(AGGREGATIONS),
    }


def read_settings(request: Json) -> Settings:
    values = BASE | request.get("settings", {})
    for key in ("size", "minimize", "activations"):
        if key in request:
            values[key] = request[key]
    return PRESETS["paper"].changed(start_hidden=request.get("hidden", 0), **values)


def genomes_to_json(genomes: list[Genome]) -> Json:
    return {"genomes": [genome_to_json(genome) for genome in genomes]}


def read_genomes(request: Json, key: str = "genomes") -> list[Genome]:
    return [genome_from_json(entry) for entry in Fields(request).objects(key)]


def answer_outputs(request: Json) -> Json:
    rows = map(build_network(request).activate, read_rows(request))
    return {"outputs": [[number_to_json(number) for number in row] for row in rows]}


def answer_advance(request: Json) -> Json:
    continuous = Continuous(build_network(request), read_time_constants(request))
    return advance_rows(continuous, request)


def answer_speciate(request: Json) -> Json:
    representatives = read_genomes(request, "representatives")
    groups = speciate(read_genomes(request), representatives, read_settings(request))
    placed = {index: n for n, members in enumerate(groups) for index in members}
    return {"species": [placed[index] for index in sorted(placed)]}


def answer_distance(request: Json) -> Json:
    a, b = read_genomes(request)
    return {"distance": distance(a, b, read_settings(request))}


def answer_crossover(request: Json) -> Json:
    fitter, other = read_genomes(request)
    if request["fitnesses"][1] > request["fitnesses"][0]:
        fitter, other = other, fitter
    settings = read_settings(request)
    rng = Rng(request["seed"])
    samples = range(request["samples"])
    return genomes_to_json([crossover(fitter, other, settings, rng) for _ in samples])


def make_mutation(name: str, request: Json) -> Callable[[Genome], Genome]:
    """Make a mutation function whose calls all belong to one generation."""
    settings = read_settings(request)
    rng = Rng(request["seed"])
    records = Innovations(request.get("next_node", 0), request.get("next_link", 0))
    mutations: dict[str, Callable[[Genome], Genome]] = {
        "mutate_weights": lambda g: mutation.mutate_weights(g, settings, rng),
        "add_link": lambda g: mutation.add_link(g, settings, rng, records),
        "add_node": lambda g: mutation.add_node(g, settings, rng, records),
        "enable_link": lambda g: mutation.enable_link(g, rng),
        "delete_link": lambda g: mutation.delete_link(g, rng),
        "delete_node": lambda g: mutation.delete_node(g, rng),
        "mutate_activation": lambda g: mutation.mutate_activation(g, settings, rng),
        "mutate": lambda g: mutation.mutate(g, settings, rng, records),
    }
    return mutations[name]


def answer_mutation(request: Json) -> Json:
    genome = genome_from_json(Fields(request["genome"]))
    mutate = make_mutation(request["op"], request)
    return genomes_to_json([mutate(genome) for _ in range(request["samples"])])


def answer_innovation(request: Json) -> Json:
    require_choice("mutation", request["mutation"], ["add_node", "add_link"])
    mutate = make_mutation(request["mutation"], request)
    return genomes_to_json([mutate(genome) for genome in read_genomes(request)])


def make_population(request: Json) -> Population:
    return Population(
        request["inputs"],
        request["outputs"],
        settings=read_settings(request),
        seed=request["seed"],
    )


def run_generations(request: Json, pause: str = "none") -> list[Json]:
    population = make_population(request)
    records = []
    for number, fitnesses in enumerate(request["fitnesses"]):
        if pause != "none" and number == request["after"]:
            saved = json.dumps(to_document(population))
            if pause == "resume":
                population = from_document(json.loads(saved))
        record = genomes_to_json(population.genomes)
        record["species"] = [each.members for each in population.species]
        if request["op"] == "run" and "row" in request:
            record["outputs"] = [n.activate(request["row"]) for n in population.ask()]
        population.tell(map(float, fitnesses))
        assert population.best is not None
        record["best"] = genome_to_json(population.best)
        record["best_fitness"] = population.best_fitness
        records.append(record)
    return records


def answer_gradient(request: Json) -> Json:
    network = build_network(request)
    for _ in range(request["passes"]):
        result = gradient(network, list_samples(request), request["loss"])
    return {"gradient": result}


def answer_train(request: Json) -> Json:
    network = build_network(request)
    names = ["epochs", "rate", "loss", "optimizer", "batch", "momentum", "decay"]
    options = {name: request[name] for name in names}
    train(network, list_samples(request), shuffle=False, **options)
    return {"parameters": parameters(network)}


def answer_fixed_split(request: Json) -> Json:
    times = request.get("times", [])
    if times:
        train, test = splits.ordered_split(range(len(times)), times, request["size"])
    else:
        train, test = splits.ends_split(range(request["count"]), request["size"])
    return {"train": train, "test": test}


def answer_random_splits(request: Json) -> Json:
    marks = request.get("labels") or request.get("groups", [])
    rows = range(request.get("count", len(marks)))
    seeds = range(request["seed"], request["seed"] + request.get("samples", 0))
    if request["op"] == "k_fold":
        parts = splits.k_fold(rows, request["k"], request["seed"])
    else:
        split = getattr(splits, request["op"])
        arguments = [rows, marks] if marks else [rows]
        parts = [split(*arguments, request["size"], seed) for seed in seeds]
    return {"splits": [{"train": train, "test": test} for train, test in parts]}


ANSWERERS: dict[str, Callable[[Json], Json]] = {
    "forward": answer_outputs,
    "trace": answer_outputs,
    "advance": answer_advance,
    "decode": lambda r: {"network": network_to_json(build_network(r))},
    "distance": answer_distance,
    "speciate": answer_speciate,
    "offspring": lambda r: {"counts": offspring_counts(r["fitnesses"], r["total"])},
    "crossover": answer_crossover,
    **dict.fromkeys(
        ["mutate_weights", "add_link", "add_node", "enable_link"], answer_mutation
    ),
    **dict.fromkeys(
        ["delete_link", "delete_node", "mutate_activation", "mutate"], answer_mutation
    ),
    "innovation": answer_innovation,
    "start": lambda r: genomes_to_json(make_population(r).genomes),
    "run": lambda r: {"generations": run_generations(r)},
    "replay": lambda r: {
        "first": run_generations(r),
        "second": run_generations(r, r["pause"]),
    },
    "predict": answer_outputs,
    "loss": lambda r: {"loss": mean_loss(build_network(r), list_samples(r), r["loss"])},
    "gradient": answer_gradient,
    "train": answer_train,
    **dict.fromkeys(["ends_split", "ordered_split"], answer_fixed_split),
    **dict.fromkeys(
        ["random_split", "stratified_split", "group_split", "k_fold"],
        answer_random_splits,
    ),
}
