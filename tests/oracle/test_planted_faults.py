"""Each planted fault is caught, under its own rule and no other."""

import random

import pytest

from refnet.oracle import check
from refnet.oracle.catalog import RULES
from refnet.oracle.reference import answer_request
from tests.oracle.elman import Elman
from tests.oracle.library import Library
from tests.oracle.tampering import list_failed_rules, redirect, tamper
from tests.oracle.test_javascript import FAULTS as JAVASCRIPT

EVALUATION = "forward trace"
BACKPROP = "predict loss gradient train"
IN_LIBRARY = [
    ("no bias", EVALUATION, "E1"),
    ("response scales bias", EVALUATION, "E1"),
    ("no gain", EVALUATION, "E2"),
    ("steep tanh", EVALUATION, "E2"),
    ("max by size", EVALUATION, "E3"),
    ("disabled links count", "trace", "E4"),
    ("skips units without source", EVALUATION, "E5"),
    (
        "evaluates by id",
        "forward/hidden-unit forward/1 forward/2 forward/long-chain",
        "E6",
    ),
    ("keeps values", EVALUATION, "E7"),
    ("sequential", EVALUATION, "E8"),
    ("no softmax", "predict", "E9"),
    ("naive logistic", EVALUATION, "E10"),
    ("naive softmax", BACKPROP, "E10"),
    ("clamp hides NaN", EVALUATION, "E11"),
    ("sums as listed", EVALUATION, "E12"),
    ("cycle gives 0", EVALUATION, "E13"),
    ("cycle overflows", "forward/cycle", "E13"),
    ("two buffers", "advance", "E14"),
    ("moves in turn", "advance", "E14"),
    ("one time constant", "advance", "E14"),
    ("times the time constant", "advance", "E14"),
    ("skips units without source", "advance", "E5"),
    ("summed weights", "distance speciate", "D1"),
    ("one coefficient", "distance speciate", "D2"),
    ("divides by shorter", "distance speciate", "D3"),
    ("distance skips disabled", "distance speciate", "D4"),
    ("loose threshold", "speciate", "S1"),
    ("nearest", "speciate", "S2"),
    ("founders do not represent", "speciate", "S3"),
    ("whole", BACKPROP, "L1"),
    ("half a cross-entropy", BACKPROP, "L2"),
    ("bits", BACKPROP, "L3"),
    ("mean over outputs", BACKPROP, "L4"),
    ("sum over rows", BACKPROP, "L5"),
    ("downhill gradient", BACKPROP, "B1"),
    ("logistic derivative", BACKPROP, "B2"),
    ("derivative without response", BACKPROP, "B2"),
    ("unweighted", BACKPROP, "B3"),
    ("last error only", BACKPROP, "B4"),
    ("last error only", "train", "B4"),
    ("never zeroed", BACKPROP, "B5"),
    ("half steps", BACKPROP, "U1"),
    ("frozen biases", BACKPROP, "U2"),
    ("updates early", BACKPROP, "U3"),
    ("one epoch", BACKPROP, "U4"),
    ("damped momentum", BACKPROP, "U5"),
    ("uncorrected", BACKPROP, "U6"),
    ("no decay", BACKPROP, "U7"),
]


def edit_children(change):
    def edit(request, reply):
        parents = request.get("genomes") or [request["genome"]]
        for child in reply["genomes"]:
            change(child, *parents[:2])

    return tamper(edit)


def edit_generations(change, key="generations"):
    return tamper(lambda request, reply: [change(each, request) for each in reply[key]])


def count_offspring_by(shares):
    def edit(request, reply):
        earned = [[share] for share in shares(request["fitnesses"])]
        reply.update(answer_request({**request, "fitnesses": earned}))

    return tamper(edit)


def mean(numbers):
    return sum(numbers) / len(numbers)


def make_disabling_fault(decide):
    """Crossover in which `decide(own, chance)` may enable a disabled gene."""
    draw = random.Random(1).random

    def change(child, *parents):
        flags = [
            {g["innovation"]: g["enabled"] for g in parent["links"]}
            for parent in parents
        ]
        for link in child["links"]:
            own = [each.get(link["innovation"], True) for each in flags]
            link["enabled"] = all(own) or decide(own[draw() < 0.5], draw())

    return edit_children(change)


def list_new_links(child, parent):
    return child["links"][len(parent["links"]) :]


def swap_split_weights(child, parent):
    links = list_new_links(child, parent)
    for link, weight in zip(links, [link["weight"] for link in reversed(links)]):
        link["weight"] = weight


def enable_all(genome, *_):
    for link in genome["links"]:
        link["enabled"] = True
    return genome


def split_any_link(request):
    if request["op"] == "hello":
        return answer_request(request)
    parent = request["genome"]
    on = {**parent, "links": [{**link, "enabled": True} for link in parent["links"]]}
    reply = answer_request({**request, "genome": on})
    for child in reply["genomes"]:
        for link, old in zip(child["links"], parent["links"]):
            link["enabled"] &= old["enabled"]
    return reply


def separate_records(offset):
    """Give each genome its own innovation records, which start `offset` apart."""

    def edit(request, reply):
        for index, genome in enumerate(request["genomes"]):
            counters = {
                key: request[key] + offset * index for key in ("next_node", "next_link")
            }
            alone = {**request, **counters, "genomes": [genome], "seed": index}
            reply["genomes"][index] = answer_request(alone)["genomes"][0]

    return tamper(edit)


def renumber_hidden(request, reply):
    for index, genome in enumerate(reply["genomes"] if request["hidden"] else []):
        genome.update(nodes=[{"id": 0}, {"id": 1 + index}], links=[])


def merge_parents(child, a, b):
    have = {link["innovation"] for link in child["links"]}
    child["links"] += [
        link for link in a["links"] + b["links"] if link["innovation"] not in have
    ]
    child["nodes"] = list(
        {node["id"]: node for node in a["nodes"] + b["nodes"]}.values()
    )


def leave_out_sourceless(request, reply):
    reply["network"]["units"] = [
        unit for unit in reply["network"]["units"] if unit["links"]
    ]


def forget_earlier_best(request, reply):
    for each, fitnesses in zip(reply["generations"], request["fitnesses"]):
        each["best_fitness"] = max(fitnesses)


def drift_after_pause(pause, drift):
    def edit(request, reply):
        if request["pause"] == pause:
            drift(request, reply["second"])

    return tamper(edit)


def reseed(request, run):
    other = answer_request({**request, "seed": request["seed"] + 1})["first"]
    start = 0 if request["pause"] == "none" else request["after"] + 1
    run[start:] = other[start:]


def skip_an_id(request, run):
    run[-1]["genomes"][0]["nodes"].append({"id": 1000})


def edit_splits(change):
    return tamper(
        lambda request, reply: [change(split, request) for split in reply["splits"]]
    )


def train_on_first_rows(split, request):
    rows = sorted(split["train"] + split["test"])
    split.update(train=rows[: len(split["train"])], test=rows[len(split["train"]) :])


def set_gene_values(key, **values):
    return edit_children(lambda child, *_: [gene.update(values) for gene in child[key]])


def keep_links(child, parent):
    child["links"] = parent["links"]


def let_nan_win(request):
    if request["op"] == "hello":
        return answer_request(request)
    rows = [
        [99.0 if fitness == "NaN" else fitness for fitness in row]
        for row in request["fitnesses"]
    ]
    return answer_request({**request, "fitnesses": rows})


ONE_DISABLED = "crossover/disabled-in-fitter"
AROUND_REFNET = {
    "export leaves units out": (tamper(leave_out_sourceless), "decode", "G4"),
    "every species gets two": (
        tamper(
            lambda _, reply: reply.update(counts=[max(2, n) for n in reply["counts"]])
        ),
        "offspring/many-species",
        "O1",
    ),
    "divided by size twice": (
        count_offspring_by(
            lambda groups: [mean(group) / len(group) for group in groups]
        ),
        "offspring/sizes-differ offspring/twice-as-fit",
        "O2",
    ),
    "not divided by size": (
        count_offspring_by(lambda g: map(sum, g)),
        "offspring/sizes-differ",
        "O2",
    ),
    "offspring by rank": (
        count_offspring_by(
            lambda groups: [sum(mean(h) <= mean(g) for h in groups) for g in groups]
        ),
        "offspring/far-ahead",
        "O2",
    ),
    "negative fitness splits evenly": (
        count_offspring_by(lambda groups: [max(mean(group), 0) for group in groups]),
        "offspring",
        "O3",
    ),
    "less fit parent leads": (
        redirect(lambda r: {**r, "fitnesses": r["fitnesses"][::-1]}),
        "crossover/first-is-fitter crossover/second-is-fitter",
        "X1",
    ),
    "genes of both parents": (
        edit_children(merge_parents),
        "crossover/first-is-fitter",
        "X1",
    ),
    "weights always from the fitter": (
        set_gene_values("links", weight=-1.0),
        ONE_DISABLED,
        "X2",
    ),
    "50% rule": (make_disabling_fault(lambda own, chance: own), ONE_DISABLED, "X3"),
    "88% rule": (
        make_disabling_fault(lambda own, chance: own and chance > 0.75),
        ONE_DISABLED,
        "X3",
    ),
    "80% rule": (tamper(settings={"stay_disabled_rate": 0.8}), ONE_DISABLED, "X3"),
    "enabled genes get disabled": (
        set_gene_values("links", enabled=False),
        "crossover/tie",
        "X4",
    ),
    "a tie loses genes": (
        edit_children(lambda c, *_: c.update(links=[])),
        "crossover/tie",
        "X5",
    ),
    "a tie closes a cycle": (
        edit_children(merge_parents),
        "crossover/tie-could-close-a-cycle",
        "G3",
    ),
    "a new link resets biases": (
        set_gene_values("nodes", bias=0.125),
        "add_link",
        "M1",
    ),
    "steps too large": (tamper(settings={"step": 2.0}), "mutate_weights/chain", "M2"),
    "replaces too often": (
        tamper(settings={"replace_rate": 0.15}),
        "mutate_weights/rates",
        "M3",
    ),
    "cycles with recurrence off": (
        redirect(lambda r: {**r, "genome": {**r["genome"], "recurrent": True}}),
        "add_link",
        "G3",
    ),
    "links twice": (
        edit_children(
            lambda child, parent: child["links"].extend(list_new_links(child, parent))
        ),
        "add_link",
        "G2",
    ),
    "new links start disabled": (
        edit_children(
            lambda c, p: [link.update(enabled=False) for link in list_new_links(c, p)]
        ),
        "add_link",
        "M4",
    ),
    "split link stays enabled": (edit_children(enable_all), "add_node", "M5"),
    "split weights swapped": (edit_children(swap_split_weights), "add_node", "M6"),
    "split revives a link": (split_any_link, "add_node", "M7"),
    "enables every link": (edit_children(enable_all), "enable_link", "M8"),
    "deletes every link": (
        edit_children(lambda c, _: c.update(links=[])),
        "delete_link",
        "M9",
    ),
    "deleted node leaves its links": (edit_children(keep_links), "delete_node", "G1"),
    "never deletes a node": (
        edit_children(lambda c, p: c.update(p)),
        "delete_node",
        "M10",
    ),
    "activation not allowed": (
        set_gene_values("nodes", activation="sin"),
        "mutate_activation",
        "M11",
    ),
    "node rate doubled": (
        tamper(settings={"add_node_rate": 0.8}),
        "mutate/high-rates",
        "M12",
    ),
    "never adds a link": (edit_children(keep_links), "add_link", "M13"),
    "one split, different ids": (separate_records(10), "innovation", "I1"),
    "different splits, one id": (
        separate_records(0),
        "innovation/different-splits",
        "I2",
    ),
    "first hidden nodes differ": (tamper(renumber_hidden), "start", "I3"),
    "population grows": (
        edit_generations(lambda each, _: each["genomes"].append(each["best"])),
        "run/many-species",
        "R1",
    ),
    "run dies of many species": (
        tamper(lambda _, reply: 1 / (len(reply["generations"][-1]["species"]) < 4)),
        "run/many-species",
        "R1",
    ),
    "genome in two species": (
        edit_generations(lambda each, _: each["species"].append([0])),
        "run/rising-fitness",
        "R2",
    ),
    "best is lost": (tamper(forget_earlier_best), "run/falling-fitness", "R3"),
    "best is overwritten": (
        edit_generations(lambda each, _: each["best"]["nodes"][0].update(bias=9.0)),
        "run/rising-fitness",
        "R3",
    ),
    "minimizing returns the highest": (
        redirect(lambda r: {**r, "minimize": False}),
        "run/minimize",
        "R3 R5 R6",  # The highest are also chosen as parents.
    ),
    "NaN fitness wins": (let_nan_win, "run/nan-fitness", "R4"),
    "no champion": (tamper(settings={"champion_size": 1000}), "run/growth", "R5"),
    "anyone breeds": (
        tamper(settings={"parent_share": 1.0}),
        "run/no-mutation",
        "R6",
    ),
    "seed ignored": (drift_after_pause("none", reseed), "replay", "R7"),
    "saving uses up an id": (
        drift_after_pause("save", skip_an_id),
        "replay/save",
        "R8",
    ),
    "resuming reseeds": (drift_after_pause("resume", reseed), "replay/resume", "R9"),
    "resuming repeats a generation": (
        drift_after_pause(
            "resume", lambda r, run: run.insert(r["after"], run[r["after"] - 1])
        ),
        "replay/resume",
        "R9",
    ),
    "step is 3 times the loss's gradient": (
        Library(
            "mean over outputs", "gradient sums", conventions={"over_outputs": "mean"}
        ),
        BACKPROP,
        "L4",
    ),
    "test rows leak": (
        edit_splits(lambda split, _: split["test"].append(split["train"][0])),
        "k_fold stratified_split",
        "T1",
    ),
    "never shuffles": (
        edit_splits(train_on_first_rows),
        "random_split/chances-of-one",
        "T2",
    ),
    "start only": (
        tamper(lambda request, reply: train_on_first_rows(reply, request)),
        "ends_split",
        "T3",
    ),
    "not stratified": (edit_splits(train_on_first_rows), "stratified_split", "T4"),
    "a group is cut in two": (edit_splits(train_on_first_rows), "group_split", "T6"),
    "rows of one time are parted": (
        tamper(lambda request, reply: train_on_first_rows(reply, request)),
        "ordered_split",
        "T7",
    ),
    "no error goes back in time": (Elman("not passed"), "gradient", "B6"),
    "only the last step counts": (Elman("last step only"), "gradient", "B7"),
    "a sequence starts where the last ended": (Elman("not reset"), "gradient", "B8"),
    "same fold each time": (edit_splits(train_on_first_rows), "k_fold", "T5"),
}
FAULTS = AROUND_REFNET | {
    f"{quirk} in {only[:8]}": (Library(quirk), only, rule)
    for quirk, only, rule in IN_LIBRARY
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.usefixtures("no_hints")
def test_the_fault_is_caught_under_its_rule(name):
    adapter, only, rule = FAULTS[name]
    report = check(adapter, only=only.split(), cases=4)
    assert set(list_failed_rules(report)) == set(rule.split()), report
    assert not report.ok


def test_every_rule_of_the_spec_has_a_planted_fault():
    planted = {rule for _, _, each in FAULTS.values() for rule in each.split()}
    planted |= {rule for rule, *_ in JAVASCRIPT.values()}
    assert planted == set(RULES) - {"P1", "P2", "P3"}


@pytest.mark.parametrize(
    ("quirk", "title"),
    [
        ("two buffers", "E14 (lagging)"),
        ("one time constant", "E14 (time constants)"),
        ("moves in turn", "E14"),
    ],
)
def test_faults_in_continuous_time_are_told_apart(quirk, title):
    report = check(Library(quirk), only=["advance"], cases=4)
    assert [failure.title() for failure in report.failures] == [title]


def test_two_faults_are_told_apart():
    report = check(
        Library("skips units without source", "steep tanh"), only=["forward", "trace"]
    )
    assert [failure.title() for failure in report.failures] == ["E5", "E2 (tanh)"]


@pytest.mark.parametrize(
    ("quirk", "nodes", "links", "rows"),
    [
        ("no bias", 1, 1, 1),
        ("steep tanh", 1, 1, 1),
        ("keeps values", 1, 1, 2),
        ("evaluates by id", 2, 2, 1),
    ],
)
def test_a_drawn_case_is_shrunk_to_the_least_that_shows_the_fault(
    quirk, nodes, links, rows
):
    shrunk = 0
    for number in range(1, 7):
        for failure in check(Library(quirk), only=[f"forward/{number}"]).failures:
            genome = failure.request["genome"]
            assert len(genome["nodes"]) <= nodes and len(genome["links"]) <= links
            assert (genome["inputs"], len(failure.request["rows"])) == (1, rows)
            shrunk += 1
    assert shrunk


@pytest.mark.parametrize("op", ["loss", "train"])
def test_a_shrunk_network_is_still_dense_for_a_library_without_graphs(op):
    library, seen = Library("whole", features=["softmax", "batch", "adam"]), []
    for number in range(1, 5):
        [failure] = check(
            lambda r: seen.append(r) or library(r), only=[f"{op}/{number}"]
        ).failures
        assert (failure.rule, failure.request["layers"]) == (
            "L1" if op == "loss" else "U1",
            [1, 1],
        )
    for request in seen:
        if request["op"] == op:
            outputs = request["network"]["units"][-request["layers"][-1] :]
            assert len({unit["activation"] for unit in outputs}) == 1
