"""The gradient through time, in a check and in a log."""

import copy
import json

import pytest

import refnet
from refnet.files.networks import network_to_json
from refnet.oracle import audit, check, step_line
from tests.oracle.elman import Elman

SAME_STEP = {"conventions": {"readout": "same_step"}}
MISTAKES = [
    ("not passed", "B6 (not passed)"),
    ("last step only", "B7 (last step)"),
    ("not reset", "B8 (not reset)"),
]
SEQUENCE = [[0.5], [-1.0], [0.25]], [[1.0], [0.0], [1.0]]


def list_titles(report):
    return [failure.title() for failure in report.failures]


def make_loop():
    hidden = refnet.Unit(1, 0.25, [refnet.Link(0, 0.75), refnet.Link(1, -1.5)])
    output = refnet.Unit(0, -0.5, [refnet.Link(1, 2.0)])
    return refnet.Network(1, [hidden, output], [2], recurrent=True)


def test_either_readout_passes_once_it_is_declared():
    assert check(Elman(), cases=0).ok
    assert check(Elman("same step", **SAME_STEP), cases=0).ok
    for failure in check(Elman("same step"), cases=0).failures or [None]:
        assert (failure.hint, failure.verdict) == (SAME_STEP, "departure")


@pytest.mark.parametrize("op", ["gradient", "train"])
@pytest.mark.parametrize("quirk, title", MISTAKES)
def test_check_names_a_classic_mistake(op, quirk, title):
    assert list_titles(check(Elman(quirk), only=[op], cases=0)) == [title]
    elman = Elman(quirk, "same step", **SAME_STEP)
    assert list_titles(check(elman, only=[op], cases=0)) == [title]


@pytest.mark.parametrize("quirk, title", MISTAKES)
def test_audit_names_a_classic_mistake(quirk, title, tmp_path):
    line = {"network": network_to_json(make_loop()), "rate": 0.5}
    line["rows"], line["targets"] = SEQUENCE
    request = copy.deepcopy(line)
    elman = Elman(quirk)
    line["after"] = refnet.parameters(make_loop())
    with open(tmp_path / "log", "w") as log:
        for _ in range(3):
            line |= {"before": line["after"], "after": elman.step(request)}
            print(json.dumps(line), file=log)
    assert list_titles(audit(tmp_path / "log")) == [title]


def test_refnets_own_steps_through_time_pass(tmp_path):
    network = make_loop()
    with open(tmp_path / "log", "w") as log:
        for _ in range(3):
            before = refnet.parameters(network)
            refnet.train(network, [SEQUENCE], epochs=1, rate=0.5)
            print(step_line(network, before, [SEQUENCE], rate=0.5), file=log)
    report = audit(tmp_path / "log")
    assert report.ok and {"B6", "B7", "B8"}.isdisjoint(report.unchecked)
