"""The oracle on real libraries. docs/peers.md lists these findings.

The C and C++ libraries are built from the folders that NEAT_CPP and GENANN name.
"""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refnet.oracle import audit, check
from tests.helpers import ROOT
from tests.peers import environments

ADAPTERS = ROOT / "tests" / "peers" / "adapters"
IN_BOTH_VERSIONS = {
    "E5",
    "E11",
    "E13",
    "E14",
    "X3",
    "M7",
    "I1",
    "I3",
    "R3",
    "R4",
}


def check_peer(program, script, *arguments, **options):
    command = [str(word) for word in (program, ADAPTERS / script, *arguments)]
    report = check(command, timeout=60, **options).to_json()
    return report, {failure["rule"]: failure for failure in report["failures"]}


def find_source(variable):
    if variable not in os.environ:
        pytest.skip(f"set {variable} to the folder of the source")
    return Path(os.environ[variable])


def check_neat_python(version, **options):
    return check_peer(
        environments.neat_python(version), "neat_python_adapter.py", **options
    )


def list_operations(failure):
    return {name.partition("/")[0] for name in failure["cases"]}


def read_percent(failure):
    return float(failure["actual"].rstrip("%"))


def test_neat_python_0_92():
    report, found = check_neat_python("0.92")
    assert set(found) == IN_BOTH_VERSIONS | {"O1", "R1"}
    assert {"forward/unit-without-source", "trace/unit-without-source"} <= {
        *found["E5"]["cases"]
    }
    assert read_percent(found["X3"]) == pytest.approx(50, abs=2)
    assert report["passed"] > 500


def test_neat_python_2_0_0():
    report, found = check_neat_python("2.0.0")
    assert set(found) == IN_BOTH_VERSIONS | {"G4", "R8"}
    assert list_operations(found["E5"]) <= {"trace", "advance", "decode"}
    assert "trace/unit-without-source" in found["E5"]["cases"]
    assert found["E5"]["actual"] == [[0.0]]
    assert read_percent(found["X3"]) == pytest.approx(87.5, abs=2)
    assert [warning["rule"] for warning in report["warnings"]] == ["W1"]
    assert "innovation/same-split" in found["I1"]["cases"]
    assert report["passed"] > 500


def test_neat_python_doubles_a_time_constant():
    _, found = check_neat_python("2.0.0", only=["advance/one-time-constant"])
    assert found["E14"]["detail"] == "lagging"
    [[expected]] = found["E14"]["expected"]
    [[actual]] = found["E14"]["actual"]
    assert expected == pytest.approx(1 - math.exp(-1), abs=0.01)
    assert actual == pytest.approx(1 - math.exp(-1 / 2), abs=0.01)


def test_a_run_of_neat_python_is_audited_from_the_lines_in_the_docs(tmp_path):
    python = environments.neat_python("2.0.0")
    script = ADAPTERS / "neat_python_log.py"
    subprocess.run([python, script, "300"], cwd=tmp_path, check=True)
    report = audit(tmp_path / "run.jsonl").to_json()
    assert [failure["rule"] for failure in report["failures"]] == ["I1"]
    assert report["measured"]["add_link_rate"] == pytest.approx(0.5, abs=0.1)


def test_the_original(tmp_path):
    folder = find_source("NEAT_CPP")
    programs = {"experiments.cpp", "neatmain.cpp"}
    files = [path for path in folder.glob("src/*.cpp") if path.name not in programs]
    library = tmp_path / "original.so"
    flags = ["-O1", "-w", "-fpermissive", "-std=gnu++11", "-shared", "-fPIC"]
    files += [ADAPTERS / "original_driver.cpp"]
    build = ["g++", *flags, "-I", folder / "include", *files, "-o", library]
    subprocess.run(build, check=True)
    report, found = check_peer(sys.executable, "original_adapter.py", library)
    assert set(found) == {"E5", "D1", "R12"}
    assert found["D1"]["actual"] == "NaN"
    assert not report["warnings"]


def build_genann(text, folder):
    (folder / "genann.c").write_text(text)
    shutil.copy(find_source("GENANN") / "genann.h", folder)
    build = ["gcc", "-O1", "-shared", "-fPIC", "genann.c", "-lm", "-o", "genann.so"]
    subprocess.run(build, cwd=folder, check=True)
    return folder / "genann.so"


def test_genann_passes_once_its_table_is_declared(tmp_path):
    library = build_genann((find_source("GENANN") / "genann.c").read_text(), tmp_path)
    _, found = check_peer(sys.executable, "genann_adapter.py", library, 0)
    assert set(found) == {"E2"}
    tolerance = found["E2"]["declare"]["tolerance"]
    report, _ = check_peer(sys.executable, "genann_adapter.py", library, tolerance)
    assert report["ok"]


def test_excusing_genanns_table_does_not_hide_a_wrong_bias_update(tmp_path):
    text = (find_source("GENANN") / "genann.c").read_text()
    library = build_genann(text.replace("rate * -1.0", "rate"), tmp_path)
    known = tmp_path / "known.json"
    known.write_text('[{"rule": "E2", "reason": "a table"}]')
    _, found = check_peer(sys.executable, "genann_adapter.py", library, 0, known=known)
    assert found["U2"]["detail"] == "bias sign"


def test_neat_javascript():
    package = environments.npm_package("neat-javascript", "1.1.0")
    report, found = check_peer("node", "neat_javascript_adapter.js", package)
    assert set(found) == {"E5", "D2", "S3", "O1", "O3", "R14"}
    assert not report["warnings"]


def test_neataptic():
    package = environments.npm_package("neataptic", "1.4.7")
    _, found = check_peer("node", "neataptic_adapter.js", package)
    assert set(found) == {"B1", "U3"}


def test_scikit_learn_steps_by_a_multiple_of_its_loss_gradient():
    report, found = check_peer(environments.scikit_learn(), "sklearn_adapter.py")
    assert set(found) == {"L4"}
    assert list_operations(found["L4"]) == {"train"}
    assert "train/three-linear" in found["L4"]["cases"]
    assert report["passed"] > 150


@pytest.mark.parametrize("bits", ["64", "32"])
def test_the_oracle_agrees_with_pytorch(bits):
    """The tolerance is 1e-10 with 64 bits, and 1e-4 with 32 bits."""
    only = ["predict", "loss", "gradient", "train"]
    report, found = check_peer(
        environments.torch(), "torch_adapter.py", bits, cases=200, only=only
    )
    assert not found
    assert not report["unjudged"]
    # check_through_time.py has the gradient through time.
    assert {r for r in report["unchecked"] if r[0] in "LBU"} == {"B6", "B7", "B8"}
    assert report["passed"] > 900
