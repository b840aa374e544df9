"""The JavaScript example passes, and each fault that is planted in it is found."""

import json
from pathlib import Path

import pytest

from refnet.oracle import audit, check
from tests.oracle.javascript import (
    EXAMPLE,
    make_command,
    needs_node,
    plant_fault,
    write_log,
)
from tests.oracle.tampering import list_all_rules, list_failed_rules

pytestmark = [needs_node, pytest.mark.slow]

NEAT = "neat.js"
BACKPROP = "backprop.js"
EARLY_UPDATE = (
    "errorsBelow[i] += delta * (weight - (this.rate ?? 0) * delta * below[i]);"
)
FIRST_WEIGHT = "this.history.gene(from, to, within(config.weightRange))"
# Each fault has its rule, the cases that show it, the length of a log that shows it
# (None if no log does), and the edits that plant it.
FAULTS = {
    "no child is mutated": (
        "R10",
        "run/mutation-rates",
        3,
        [(NEAT, "child.mutate(this.history, config);", "")],
    ),
    "no child is mated": (
        "R11",
        "run/mating-rate",
        15,
        [(NEAT, "chance(config.crossoverRate) ?", "false ?")],
    ),
    "species ignore the threshold": (
        "R12",
        "run/many-species",
        8,
        [
            (
                NEAT,
                "this.genomes, this.config);",
                "this.genomes, { ...this.config, threshold: 1e9 });",
            )
        ],
    ),
    "offspring go to the wrong species": (
        "R13",
        "run/shared-fitness",
        35,
        [(NEAT, "range(counts[i])", "range(counts[counts.length - 1 - i])")],
    ),
    "no species stagnates": (
        "R14",
        "run/some-stagnate",
        35,
        [(NEAT, "s.idle < this.config.stagnation", "true")],
    ),
    "the stagnation count never resets": (
        "R15",
        "run/some-stagnate",
        20,
        [(NEAT, "this.record ? 0 :", "this.record ? this.idle + 1 :")],
    ),
    "a clone shares its parent's genes": (
        "R16",
        "run/mutated-copies",
        5,
        [
            (
                NEAT,
                ": new Genome(mother);",
                ": Object.assign(new Genome(mother), { genes: [...mother.genes] });",
            )
        ],
    ),
    "the less fit parent leads": (
        "X1",
        "crossover/first-is-fitter",
        25,
        [(NEAT, "a.fitness >= b.fitness", "a.fitness <= b.fitness")],
    ),
    "a disabled gene seldom stays so": (
        "X3",
        "crossover/disabled-in-fitter",
        55,
        [(NEAT, "!chance(stayDisabledRate)", "chance(0.9)")],
    ),
    "one split gets different ids": (
        "I1",
        "innovation/same-split",
        10,
        [(NEAT, "if (!this.splits.has(innovation)) ", "")],
    ),
    "a split has other weights": (
        "M6",
        "add_node/one-link",
        8,
        [(NEAT, "old.from, node, 1)", "old.from, node, old.weight)")],
    ),
    "no new link leads into a hidden node": (
        "W1",
        "add_link/every-pair",
        55,
        [
            (
                NEAT,
                "this.neurons.flatMap((to)",
                "range(this.outputs, this.sensors).flatMap((to)",
            )
        ],
    ),
    "the last candidate is never drawn": (
        "W1",
        "add_link/every-pair",
        None,
        [(NEAT, "Math.random() * list.length", "Math.random() * (list.length - 1)")],
    ),
    "new weights are never negative": (
        "W2",
        "add_link/every-pair",
        50,
        [
            (
                NEAT,
                "pick(free), within(weightRange)",
                "pick(free), Math.abs(within(weightRange))",
            )
        ],
    ),
    "the first genomes are all the same": (
        "W3",
        "start/variety",
        2,
        [(NEAT, FIRST_WEIGHT, "this.history.gene(from, to, 0.5 - from / 4)")],
    ),
    "each first genome has one weight": (
        "W3",
        "start/variety",
        2,
        [
            (
                NEAT,
                "range(size).map(() => {",
                "range(size).map(() => {\nconst w = within(1);",
            ),
            (NEAT, FIRST_WEIGHT, "this.history.gene(from, to, w)"),
        ],
    ),
    "a representative is never renewed": (
        "R12",
        "run/drift",
        None,
        [(NEAT, "s.representative = pick(s.members);", "")],
    ),
    "the scored network lacks the newest link": (
        "R17",
        "run/growth",
        None,
        [
            (
                "adapter.js",
                "Network(genome).activate",
                "Network(new neat.Genome({ ...genome, genes:"
                " genome.genes.slice(0, 5) })).activate",
            )
        ],
    ),
    "a distance goes wrong beyond 20 genes": (
        "D3",
        "distance",
        None,
        [(NEAT, "smallGenome ? 1 : longer", "smallGenome ? 1 : Math.min(longer, 24)")],
    ),
    "innovation numbers are compared as text": (
        "D2",
        "distance",
        None,
        [(NEAT, "n > lastShared", "String(n) > String(lastShared)")],
    ),
    "the sigmoid is approximate": (
        "E2",
        "forward train",
        None,
        [(NEAT, "Math.exp(-GAIN * x)", "Math.exp(-Math.round(GAIN * x * 64) / 64)")],
    ),
    "a wide sum has a wrong index": (
        "E1",
        "predict",
        4,
        [(BACKPROP, "x * b[i]", "x * b[i % 8]")],
    ),
    "the first of several layers never learns": (
        "B3",
        "gradient/deep-chain gradient/many-layers",
        4,
        [(BACKPROP, "l >= 0; l--", "l >= Math.max(0, this.layers.length - 2); l--")],
    ),
    "large errors are clipped": (
        "B1",
        "gradient",
        None,
        [
            (
                BACKPROP,
                "(y - targets[i]) /",
                "Math.max(-5, Math.min(5, y - targets[i])) /",
            )
        ],
    ),
    "errors go back through updated weights": (
        "U3",
        "train",
        4,
        [
            (BACKPROP, "errorsBelow[i] += delta * weight;", EARLY_UPDATE),
            (BACKPROP, "const neurons =", "this.rate = rate;\nconst neurons ="),
        ],
    ),
    "a short last batch is divided by the full size": (
        "U4",
        "train",
        None,
        [
            (BACKPROP, "targets[i]) / examples.length", "targets[i]) / this.batch"),
            (BACKPROP, "const neurons =", "this.batch = batch;\nconst neurons ="),
        ],
    ),
    "biases never train": (
        "U2",
        "train",
        4,
        [(BACKPROP, "weights[i] -= rate", "if (i) weights[i] -= rate")],
    ),
}
# These edits give more species, nodes and traced children, so that a short log shows
# a fault.
BUSY = [
    (NEAT, "smallGenome: 20, threshold: 3", "smallGenome: 1000, threshold: 4"),
    (NEAT, "weightRate: 0.8, addNodeRate: 0.03", "weightRate: 0.4, addNodeRate: 0.06"),
    (NEAT, "stagnation: 15", "stagnation: 5"),
]
# A log shows a step and not the outputs, so a wrong output is a wrong step there.
IN_A_LOG = {"E1": "U1"}
# Models wrote these from the example's source, without seeing the oracle or spec.
BLIND = json.loads(Path(__file__).with_name("blind_faults.json").read_text())


def test_the_example_passes_without_a_warning():
    report = check(make_command(EXAMPLE))
    assert report.ok and not report.warnings, report
    assert {"R10", "R11", "R12", "R13", "R14", "R15", "R16"}.isdisjoint(
        report.unchecked
    )


@pytest.mark.parametrize("kind", ["neat", "backprop"])
def test_its_logs_pass_without_a_warning(kind, tmp_path):
    report = audit(write_log(EXAMPLE, kind, 25, tmp_path / "log"))
    assert report.ok and not report.warnings, report


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.usefixtures("no_shrinking", "no_hints")
def test_check_names_the_fault(name, tmp_path):
    rule, only, _, edits = FAULTS[name]
    report = check(
        make_command(plant_fault(tmp_path, *edits)), only=only.split(), cases=0
    )
    assert list_all_rules(report)[:1] == [rule], report
    assert report.ok == rule.startswith("W")


@pytest.mark.parametrize("name", [name for name in FAULTS if FAULTS[name][2]])
@pytest.mark.usefixtures("no_hints")
def test_audit_names_the_fault(name, tmp_path):
    rule, _, length, edits = FAULTS[name]
    kind = "neat" if edits[0][0] == NEAT else "backprop"
    report = audit(
        write_log(plant_fault(tmp_path, *edits, *BUSY), kind, length, tmp_path / "log")
    )
    assert IN_A_LOG.get(rule, rule) in list_all_rules(report), report


@pytest.mark.parametrize("fault", BLIND, ids=lambda fault: fault["name"])
@pytest.mark.usefixtures("no_shrinking", "no_hints")
def test_check_names_a_fault_that_was_written_blind(fault, tmp_path):
    report = check(
        make_command(plant_fault(tmp_path, fault["edit"])), only=[fault["case"]]
    )
    assert fault["rule"] in list_all_rules(report), report


@pytest.mark.parametrize(
    "old, new",
    [
        ("this.hidden = [...hidden];", "this.hidden = hidden;"),
        ("genes.map((gene) => ({ ...gene }))", "genes"),
        ("genes.map((gene) => ({ ...gene }))", "[...genes]"),
        (": new Genome(mother);", ": mother;"),
    ],
)
@pytest.mark.usefixtures("no_shrinking", "no_hints")
def test_shared_state_is_reported_before_its_symptoms(old, new, tmp_path):
    only = ["crossover/disabled-in-fitter", "run/rising-fitness", "run/mutated-copies"]
    assert (
        list_failed_rules(
            check(make_command(plant_fault(tmp_path, (NEAT, old, new))), only=only)
        )[0]
        == "R16"
    )


@pytest.mark.parametrize(
    "old, new",
    [
        ("this.members.sort((a, b) => b.fitness - a.fitness)", "this.members"),
        (
            "fertile) : home).parent(config)",
            "fertile) : home).parent({ parentShare: 1 })",
        ),
    ],
)
@pytest.mark.usefixtures("no_shrinking")
def test_a_plain_bug_is_a_fault_and_gets_no_hint(old, new, tmp_path):
    only = ["run/mating-rate", "run/smallest-with-a-champion"]
    report = check(make_command(plant_fault(tmp_path, (NEAT, old, new))), only=only)
    assert {(each.verdict, each.hint) for each in report.failures} == {("fault", None)}


@pytest.mark.usefixtures("no_shrinking", "no_hints")
def test_the_link_that_a_scored_network_lacks_is_named(tmp_path):
    edits = FAULTS["the scored network lacks the newest link"][3]
    edit = [text.replace("slice(0, 5)", "slice(1)") for text in edits[0]]
    [failure] = check(
        make_command(plant_fault(tmp_path, edit)), only=["run/growth"]
    ).failures
    assert (
        failure.finding.note
        == "the outputs would be right if the link -1 -> 0 did not exist"
    )


def test_an_excused_approximation_hides_no_other_fault(tmp_path):
    approximate = FAULTS["the sigmoid is approximate"][3]
    bias_sign = (BACKPROP, "weights[i] -= rate", "weights[i] -= (i ? 1 : -1) * rate")
    known = tmp_path / "known.json"
    known.write_text('[{"rule": "E2", "reason": "a table"}]')

    def verdict(name, *edits):
        command = make_command(plant_fault(tmp_path / name, *edits))
        return check(command, only=["predict", "train"], cases=3, known=known)

    assert verdict("sound", *approximate).ok
    assert list_failed_rules(verdict("broken", *approximate, bias_sign))[:1] == ["U2"]


def test_an_approximation_passes_with_the_tolerance_that_is_suggested(tmp_path):
    approximate = FAULTS["the sigmoid is approximate"][3]
    only = ["forward", "trace", "predict", "loss", "gradient", "train"]
    report = check(
        make_command(plant_fault(tmp_path / "a", *approximate)), only=only, cases=5
    )
    [failure] = report.to_json()["failures"]
    # z is rounded by up to 1/128, where the logistic's derivative is up to 1/4.
    assert 1 / 512 <= failure["declare"]["tolerance"] <= 4 / 512
    words = f"tolerance: {failure['declare']['tolerance']}, precision: 32"
    declared = plant_fault(
        tmp_path, *approximate, ("adapter.js", "precision: 32", words)
    )
    assert check(make_command(declared), only=only, cases=5).ok
