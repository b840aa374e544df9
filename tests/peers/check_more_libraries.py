"""The oracle on brain.js and goNEAT. docs/peers.md lists these findings.

goNEAT is built from the folder that GONEAT names.
"""

import json
import os
import subprocess

import pytest

from refnet.oracle import check
from tests.peers import environments
from tests.peers.check_oracle import (
    ADAPTERS,
    check_peer,
    find_source,
    list_operations,
    read_percent,
)


def check_brain_js(*only):
    package = environments.npm_package("brain.js", "1.6.1")
    return check_peer("node", "brain_adapter.js", package, only=list(only))


def test_brain_js():
    report, found = check_brain_js()
    assert set(found) == {"E2", "L1", "U5", "U6"}
    assert found["E2"]["detail"] == "lelu"
    [[expected]] = found["E2"]["expected"]
    assert found["E2"]["actual"] == [[pytest.approx(0.005 * expected)]]
    for rule in ("U5", "U6"):
        bias, weight = found[rule]["expected"]
        assert found[rule]["actual"][0] != pytest.approx(bias, abs=1e-3)
        assert found[rule]["actual"][1] == pytest.approx(weight)
    assert report["passed"] > 50


def test_brain_js_reports_another_loss_than_it_descends():
    _, found = check_brain_js("loss/one-unit", "train/one-unit")
    assert set(found) == {"L1"}
    assert list_operations(found["L1"]) == {"loss"}
    assert found["L1"]["actual"] == pytest.approx(2 * found["L1"]["expected"])


@pytest.fixture(scope="module")
def goneat(tmp_path_factory):
    """Build the adapter. An overlay adds its files, so the source stays unchanged."""
    folder = find_source("GONEAT")
    places = {
        "adapter/main.go": "main.go",
        "neat/genetics/protocol.go": "protocol.go",
        "neat/genetics/operations.go": "operations.go",
    }
    files = {place: str(ADAPTERS / "goneat" / name) for place, name in places.items()}
    overlay = tmp_path_factory.mktemp("goneat") / "overlay.json"
    overlay.write_text(json.dumps({"Replace": files}))
    program = overlay.with_name("adapter")
    build = ["go", "build", "-overlay", overlay, "-o", program, "./adapter"]
    subprocess.run(
        build, cwd=folder, env={**os.environ, "CGO_ENABLED": "0"}, check=True
    )
    return str(program)


@pytest.mark.parametrize("method, more", [("linear", {"D2"}), ("fast", set())])
def test_goneat(goneat, method, more):
    report = check([goneat, method], timeout=60).to_json()
    found = {failure["rule"]: failure for failure in report["failures"]}
    assert set(found) == {"E5", "X3", "M5", "R5", "R12", "R17"} | more
    assert read_percent(found["X3"]) == 100
    assert not report["warnings"]
    assert report["passed"] > 350
