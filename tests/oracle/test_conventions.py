"""The JavaScript example, made to follow conventions found in real libraries."""

import json

import pytest

from refnet.oracle import check
from tests.oracle.javascript import make_command, needs_node, plant_fault
from tests.oracle.tampering import has_formula, list_failed_rules, tamper

MUTATE = """if (chance(config.weightRate)) this.mutateWeights(config);
    if (chance(config.addNodeRate)) this.addNode(history);
    if (chance(config.addLinkRate)) this.addLink(history, config);"""
EXCLUSIVE = """if (chance(config.addNodeRate)) this.addNode(history);
    else if (chance(config.addLinkRate)) this.addLink(history, config);
    else if (chance(config.weightRate)) this.mutateWeights(config);"""
BIAS_LINK = """this.hidden.push(node);
    const bias = this.sensors - 1;
    if (old.from !== bias) this.genes.push(history.gene(bias, node, 0));"""
INHERITED_FIRST = "gene.enabled = pick([gene, match]).enabled && !chance("
IN_ORDER = [
    ("if (started.has(node)) throw", "if (started.has(node)) return; if (0) throw"),
    ("if (!genome.recurrent) incoming", "incoming"),
    ("recurrent ? new Map(this.values) : this.values", "this.values"),
]
SINGLE_POINT = [
    (
        "const matches =",
        "let left = Math.random() * child.genes.length;\n  const matches =",
    ),
    (
        "for (const gene of child.genes)",
        "for (const gene of child.genes.sort((x, y) => x.innovation - y.innovation))",
    ),
    ("if (chance(0.5))", "if (left-- < 1)"),
]
BY_RANK = "means.map((m) => means.filter((other) => other <= m).length);"
CHOICES = [
    ({"inheritance": "single_point"}, "crossover run/inheritance", SINGLE_POINT),
    (
        {"offspring": "rank"},
        "offspring run/shared-fitness",
        [("sum(means) > 0 ? means : means.map(() => 1);", BY_RANK)],
    ),
    (
        {"mutations": "exclusive"},
        "mutate/high-rates run/mutation-rates",
        [(MUTATE, EXCLUSIVE)],
    ),
    (
        {"split": "bias_link"},
        "add_node/chain innovation/same-split mutate/high-rates run/inheritance",
        [("this.hidden.push(node);", BIAS_LINK)],
    ),
    (
        {"disabling": "inherited_first"},
        "crossover/disabled-in-fitter crossover/disabled-in-both",
        [("gene.enabled = !chance(", INHERITED_FIRST)],
    ),
    ({"recurrence": "ordered"}, "trace", IN_ORDER),
    (
        {"cycles": "allowed"},
        "add_link/chain run/growth",
        [("this.recurrent ? new Set() : this.downstream(to)", "new Set()")],
    ),
    (
        {"node_ids": "per_genome"},
        "innovation run/growth",
        [("history.node(old)", "Math.max(...this.neurons) + 1")],
    ),
    (
        {"fitness": "non_negative"},
        "offspring",
        [("Math.min(0, ...fitnesses.flat())", "0")],
    ),
    (
        {"champions": "by_offspring"},
        "run/some-stagnate run/narrow-species run/wide-species run/stagnation",
        [("s.members.length >= this", "counts[i] >= this")],
    ),
    (
        {"stagnation_slack": 1},
        "run/some-stagnate",
        [("s.idle < this", "s.idle <= this")],
    ),
    (
        {"stagnant": "penalized"},
        "run/some-stagnate",
        [("s.idle < this.config.stagnation", "true")],
    ),
]


@needs_node
@pytest.mark.slow
@pytest.mark.parametrize(
    ("declared", "only", "edits"), CHOICES, ids=[min(each[0]) for each in CHOICES]
)
@pytest.mark.usefixtures("no_shrinking")
def test_a_choice_fails_until_it_is_declared(declared, only, edits, tmp_path):
    edits = [("neat.js", *edit) for edit in edits]
    options = {"only": only.split(), "cases": 4}
    report = check(
        make_command(plant_fault(tmp_path / "undeclared", *edits)), **options
    )
    hints = [failure["declare"] for failure in report.to_json()["failures"]]
    # A convention that only turns a check off is never suggested.
    assert hints and ({"conventions": declared} in hints) == has_formula(declared), (
        report
    )
    conventions = json.dumps({"bias": "input"} | declared)
    edits.append(("adapter.js", '{ bias: "input" }', conventions))
    report = check(make_command(plant_fault(tmp_path, *edits)), **options)
    assert report.ok, report


def test_a_library_that_always_mates_is_told_what_to_declare():
    always = tamper(settings={"crossover_rate": 1})
    report = check(always, only=["run/no-mutation"])
    [failure] = report.to_json()["failures"]
    assert failure["declare"] == {"settings": {"crossover_rate": 1}}
    assert (failure["rule"], failure["verdict"]) == ("R11", "fault")


def prune(request, reply):
    """Remove the hidden nodes that have no incoming or no outgoing link."""
    for child in reply["genomes"]:
        for _ in list(child["nodes"]):
            links = child["links"]
            ids = {e["source"] for e in links} & {e["target"] for e in links}
            ids |= set(range(-child["inputs"], child["outputs"]))
            child["nodes"] = [node for node in child["nodes"] if node["id"] in ids]
            child["links"] = [e for e in links if {e["source"], e["target"]} <= ids]


def enable_first(request, reply):
    links = [dict(link) for link in request["genome"]["links"]]
    for link in [link for link in links if not link["enabled"]][:1]:
        link["enabled"] = True
    reply["genomes"] = [request["genome"] | {"links": links}] * request["samples"]


def forget_best(request, reply):
    for generation in reply["generations"]:
        del generation["best"], generation["best_fitness"]


@pytest.mark.parametrize(
    ("declared", "edit", "only"),
    [
        ({"deletion": "prunes"}, prune, "delete_link delete_node"),
        ({"enabling": "first"}, enable_first, "enable_link"),
        ({"best": "none"}, forget_best, "run/rising-fitness"),
    ],
    ids=["prunes", "first", "none"],
)
@pytest.mark.usefixtures("no_shrinking")
def test_a_choice_that_the_example_cannot_show(declared, edit, only):
    report = check(tamper(edit), only=only.split(), cases=4)
    hint = {"conventions": declared} if has_formula(declared) else None
    assert report.to_json()["failures"][0]["declare"] == hint
    report = check(tamper(edit, conventions=declared), only=only.split(), cases=4)
    assert report.ok, report


def test_no_cycle_is_sent_to_forward_once_cycles_are_allowed():
    """Such an implementation could loop forever on a cycle."""
    honest = tamper(conventions={"cycles": "allowed"})
    operations = []

    def adapter(request):
        operations.append(request["op"])
        return honest(request)

    report = check(adapter, only=["forward/cycle", "forward/self-loop"])
    assert (operations, report.unsupported) == (["hello"], 2)


def test_pruning_does_not_excuse_deleting_what_is_in_use():
    def delete_more(request, reply):
        for child in reply["genomes"]:
            child["links"] = child["links"][1:]

    pruner = tamper(delete_more, conventions={"deletion": "prunes"})
    assert list_failed_rules(check(pruner, only=["delete_link/hundred-genes"])) == [
        "M9"
    ]
