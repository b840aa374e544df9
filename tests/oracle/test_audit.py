"""Logs of refnet's own runs pass in any form, and an error names the bad line."""

import json
import math
from functools import cache
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import genome_from_json
from refnet.oracle import audit, generation_line, step_line
from refnet.parameters import parameters
from tests.helpers import cli
from tests.oracle.tampering import ANY, list_failed_rules, spoil

XOR = [([0, 0], [0]), ([0, 1], [1]), ([1, 0], [1]), ([1, 1], [0])]


@cache
def run_neat(generations, size, **changes):
    settings = refnet.PRESETS["paper"].changed(size=size, **changes)
    population = refnet.Population(2, 1, settings=settings, seed=1)
    lines = []
    for _ in range(generations):
        fitnesses = [
            4 - sum(abs(network.activate(row)[0] - target) for row, [target] in XOR)
            for network in population.ask()
        ]
        lines.append(generation_line(population, fitnesses))
        population.tell(fitnesses)
    return lines


def make_neat_lines(generations=20, size=150, **changes):
    return [json.loads(line) for line in run_neat(generations, size, **changes)]


def make_backprop_lines(**options):
    """Each call of `train` takes one step, so an optimizer keeps no state."""
    network = refnet.layered([2, 3, 1], seed=1)
    lines = []
    for _ in range(5):
        before = parameters(network)
        refnet.train(network, XOR[:3], epochs=1, batch=3, **options)
        lines.append(json.loads(step_line(network, before, XOR[:3], **options)))
    return lines


@pytest.fixture
def log(tmp_path):
    def write(lines):
        path = tmp_path / "run.jsonl"
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return path

    return write


def strip_line(line):
    """Remove the settings, nodes and innovation numbers, and add 100 to each id."""
    genomes = [
        {
            "links": [
                {
                    "source": link["source"] + 100,
                    "target": link["target"] + 100,
                    "weight": link["weight"],
                    "enabled": int(link["enabled"]),
                }
                for link in genome["links"]
            ]
        }
        for genome in line["genomes"]
    ]
    species = [f"s{id}" for id in line["species"]]
    return {"genomes": genomes, "fitnesses": line["fitnesses"], "species": species}


def test_refnets_own_run_passes(log, tmp_path):
    junit = tmp_path / "results.xml"
    status, out, err = cli("audit", log(make_neat_lines()), "--json", "--junit", junit)
    result = json.loads(out)
    assert (status, err, result["failures"], result["warnings"]) == (0, "", [], [])
    assert {"R5", "R6", "R10", "R11", "R12", "R16"}.isdisjoint(result["unchecked"])
    assert ElementTree.parse(junit).getroot().get("tests") == str(result["passed"])


def test_without_settings_the_rates_are_measured(log):
    report = audit(log(map(strip_line, make_neat_lines())))
    assert report.ok and not report.warnings, report
    assert {"R5", "R6", "R12", "R13"} <= set(report.unchecked)
    measured = report.to_json()["measured"]
    assert measured["weight_rate"] == pytest.approx(0.8, abs=0.04)
    assert measured["add_node_rate"] == pytest.approx(0.03, abs=0.012)
    assert "crossover_rate" not in measured
    assert f"measured weight_rate: {measured['weight_rate']}" in str(report)


def test_a_declared_file_overrules_the_log_and_a_wrong_rate_is_a_fault(log, tmp_path):
    declared = tmp_path / "declared.json"
    declared.write_text('{"settings": {"weight_rate": 0.5}}')
    status, out, _ = cli(
        "audit", log(make_neat_lines(6)), "--declare", declared, "--json"
    )
    [failure] = json.loads(out)["failures"]
    assert (status, failure["rule"], failure["verdict"]) == (1, "R10", "fault")
    assert failure["declare"] is None
    assert json.loads(out)["measured"]["weight_rate"] == pytest.approx(0.8, abs=0.05)


@pytest.mark.usefixtures("no_hints")
def test_a_rate_that_cannot_be_traced_is_not_given(log):
    def renumber(genome):  # Each genome numbers its own hidden nodes from 1.
        ids = {node["id"]: place for place, node in enumerate(genome["nodes"])}
        ends = [
            [ids.get(e[k], e[k]) for k in ("source", "target")] for e in genome["links"]
        ]
        pairs = zip(ends, genome["links"])
        return {
            "links": [
                {
                    "source": a,
                    "target": b,
                    "weight": e["weight"],
                    "enabled": e["enabled"],
                }
                for (a, b), e in pairs
            ]
        }

    lines = [
        strip_line(line) | {"genomes": list(map(renumber, line["genomes"]))}
        for line in make_neat_lines(30, add_node_rate=0.3)
    ]
    measured = audit(log(lines)).to_json()["measured"]
    assert "weight_rate" in measured and "add_node_rate" not in measured


def test_weak_evidence_leaves_a_rule_unchecked(log):
    report = audit(log(make_neat_lines(4, 40)))
    assert "R13" in report.unchecked
    assert "because the log has too little evidence" in str(report)


def test_a_network_that_does_not_match_its_genome_is_caught(log):
    lines = make_neat_lines(3, 40)
    for line in lines:
        networks = [refnet.decode(genome_from_json(Fields(g))) for g in line["genomes"]]
        line |= {"row": [1, 0.5], "outputs": [n.activate([1, 0.5]) for n in networks]}
    declared = {"activations": {"logistic": 4.9}}
    assert "R17" not in audit(log([declared, *lines])).unchecked
    assert audit(log([declared, *lines])).ok
    lines[2]["outputs"][7][0] += 0.002
    [failure] = audit(log([declared, *lines])).failures
    assert (
        failure.rule == "R17" and "genome 7 of generation 3" in failure.finding.message
    )


def test_a_log_in_another_encoding_is_read_when_that_is_named(log):
    path = log(make_neat_lines(4, 40))
    plain = cli("audit", path)
    path.write_bytes(path.read_text().encode("utf-16"))
    assert cli("audit", path, "--encoding", "utf-16") == plain
    assert "unknown encoding 'utf-17'" in cli("audit", path, "--encoding", "utf-17").err


def test_a_log_from_windows_gives_the_same_verdict(log):
    path = log(make_neat_lines(4, 40))
    plain = audit(path).to_json()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert audit(path).to_json() == plain


def change_first_link(line, **changes):
    line["genomes"][0]["links"][0].update(changes)


def add_genome(line):
    for key in ("genomes", "fitnesses", "species"):
        line[key].append(line[key][0])


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("G1", lambda line: change_first_link(line, target=99)),
        ("G2", lambda line: change_first_link(line, innovation=1)),
        ("G3", lambda line: change_first_link(line, source=0, enabled=True)),
        ("I2", lambda line: change_first_link(line, source=-7)),
        ("R1", add_genome),
        ("R2", lambda line: line.update(species=[[0], [0]])),
        ("R3", lambda line: line.update(best_fitness=0.5)),
        ("R4", lambda line: line.update(best_fitness="NaN", fitnesses=["NaN"] * 40)),
    ],
)
def test_a_fault_in_one_line_is_found(log, rule, change, tmp_path):
    lines = make_neat_lines(4, 40)
    change(lines[2])
    assert list_failed_rules(audit(log(lines))) == [rule]
    known = tmp_path / "known.json"
    known.write_text(json.dumps([{"rule": rule, "reason": "on our list"}]))
    assert audit(log(lines), known=known).ok


def test_the_highest_is_not_the_best_when_minimizing(log):
    lines = [strip_line(line) for line in make_neat_lines(2, 40)]
    lines[0]["best_fitness"] = max(lines[0]["fitnesses"])
    assert audit(log(lines)).ok
    assert list_failed_rules(audit(log([{"minimize": True}, *lines]))) == ["R3"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda line: line.pop("species"), "species is missing"),
        (lambda line: line["fitnesses"].pop(), "fitnesses must have 40 items, not 39"),
        (
            lambda line: change_first_link(line, weight=None),
            "genomes[0].links[0].weight must",
        ),
        (lambda line: line.update(genomes=[]), "one or more genomes"),
    ],
)
def test_a_malformed_line_is_named(log, change, words):
    lines = make_neat_lines(4, 40)
    change(lines[2])
    status, out, err = cli("audit", log(lines))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "run.jsonl, line 3: " in err and words in err


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "has no generation and no step"),
        (b'{"name": "x"}\n\n{"genomes": [{"li', "line 3: not JSON, or cut short"),
        (b"[1]", "line 1: must be a JSON object"),
        (b'{"setings": {}}', "line 1: .*did you mean 'settings'"),
        (b'{"before": [], "after": []}', 'line 1: a step needs "layers"'),
        ("{}".encode("utf-16"), "not UTF-8 text; give --encoding"),
    ],
)
def test_a_file_that_is_not_a_log_is_refused(tmp_path, data, words):
    (tmp_path / "log").write_bytes(data)
    with pytest.raises(RefnetError, match=words):
        audit(tmp_path / "log")


@pytest.mark.parametrize(
    "options", [{"rate": 0.5}, {"rate": 0.25, "loss": "cross_entropy", "decay": 0.125}]
)
def test_refnets_own_steps_pass(log, options):
    report = audit(log(make_backprop_lines(**options)))
    assert report.ok and "U3" not in report.unchecked, report


@pytest.mark.parametrize("hidden", ["tanh", "relu"])
@pytest.mark.parametrize("output", ["identity", "softmax"])
def test_a_log_need_not_declare_its_activations(log, hidden, output):
    network = refnet.layered([2, 3, 2], activation=hidden, output=output, seed=1)
    batch = [([0.5, 1], [0, 1])]
    before = parameters(network)
    refnet.train(network, batch, epochs=1, rate=0.5)
    line = json.loads(step_line(network, before, batch, rate=0.5, batch=1))
    assert audit(log([line])).ok
    assert not audit(log([line | {"rate": 0.25}])).ok


def test_without_a_rate_it_is_measured(log):
    report = audit(log(line | {"rate": None} for line in make_backprop_lines(rate=0.5)))
    assert report.ok and report.to_json()["measured"] == {"rate": pytest.approx(0.5)}


def train_one_unit(steps, momentum=0.0, factor=1.0):
    """Train a logistic unit, without refnet, to give 1 for the input 2."""
    numbers = [0.25, -0.5]
    velocity = [0.0, 0.0]
    for _ in range(steps):
        y = 1 / (1 + math.exp(-numbers[0] - 2 * numbers[1]))
        term = factor * (y - 1) * y * (1 - y)
        velocity = [momentum * v + term * x for v, x in zip(velocity, [1, 2])]
        after = [w - 0.5 * v for w, v in zip(numbers, velocity)]
        yield {"rows": [[2]], "targets": [[1]], "before": numbers, "after": after}
        numbers = after


def test_momentum_is_followed_from_step_to_step(log):
    def verdict(**declared):
        return audit(
            log([{"layers": [1, 1]} | declared, *train_one_unit(5, momentum=0.5)])
        )

    assert verdict(momentum=0.5).ok
    assert list_failed_rules(verdict(momentum=0.9)) == ["U5"]
    assert "or there is momentum, write that in the log" in str(verdict())


def test_steps_that_fit_a_convention_or_go_uphill(log):
    doubled = audit(
        log([{"layers": [1, 1], "rate": 0.5}, *train_one_unit(3, factor=2)])
    )
    assert '{"conventions": {"squared_error": "whole"}}' in str(doubled)
    assert list_failed_rules(
        audit(log([{"layers": [1, 1]}, *train_one_unit(3, factor=-1)]))
    ) == ["B1"]


def make_linear_step(rows, target, error=lambda e: e, divisor=1):
    """A linear unit with bias 0 and weight 1 takes one step, at rate 0.125."""
    errors = [error(x - target) / divisor for x in rows]
    gradient = [sum(errors), sum(e * x for e, x in zip(errors, rows))]
    return {
        "layers": [1, 1],
        "output_activation": "identity",
        "rate": 0.125,
        "rows": [[x] for x in rows],
        "targets": [[target]] * len(rows),
        "before": [0, 1],
        "after": [w - 0.125 * g for w, g in zip([0, 1], gradient)],
    }


def test_a_step_of_adam_is_judged_however_small_its_gradient(log):
    step = make_linear_step([2], 2.00001) | {"optimizer": "adam"}
    step["after"] = [0.125 * 1000 / 1001, 1 + 0.125 * 2000 / 2001]  # g / (|g| + 1e-8)
    assert audit(log([step])).ok
    assert list_failed_rules(audit(log([step | {"after": [0.25, 1.25]}]))) == ["U6"]


def test_a_rate_is_measured_from_a_step_in_which_only_a_bias_moves(log):
    report = audit(log([make_linear_step([0], 4) | {"rate": None}]))
    assert report.ok and report.to_json()["measured"] == {"rate": 0.125}


def test_a_clipped_error_shows_once_a_target_is_far(log):
    def clipped(error):
        return max(-5, min(error, 5))

    assert audit(log([make_linear_step([2], 4, clipped)])).ok
    assert list_failed_rules(audit(log([make_linear_step([2], 40, clipped)]))) == ["U1"]


def test_a_short_batch_that_is_divided_by_the_full_size_is_named(log):
    assert audit(log([make_linear_step([1, 2], 4, divisor=2) | {"batch": 3}])).ok
    wrong = make_linear_step([1, 2], 4, divisor=3) | {"batch": 3}
    assert [each.title() for each in audit(log([wrong])).failures] == [
        "U4 (short batch)"
    ]


def test_a_report_says_that_the_audit_stopped_at_a_wrong_step(log):
    report = audit(log([{"layers": [1, 1], "rate": 0.5}, *train_one_unit(3, factor=2)]))
    assert "because the audit stops at the first wrong step" in str(report)


def test_steps_that_change_nothing_do_not_pass(log):
    assert not audit(log([{"layers": [1, 1]}, *train_one_unit(3, factor=0)])).ok


@given(st.booleans(), st.integers(0, 2), st.lists(st.integers(0, 9), max_size=7), ANY)
def test_any_log_gets_a_verdict_or_a_refusal(log, is_neat, place, path, junk):
    lines = make_neat_lines(3, 8) if is_neat else make_backprop_lines(rate=0.5)
    lines[place] = spoil(lines[place], path, junk)
    status, out, err = cli("audit", log(lines), "--json")
    if status == 2:
        assert "run.jsonl" in err
    else:
        assert json.loads(out)["ok"] == (status == 0)
