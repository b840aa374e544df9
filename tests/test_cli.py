import json
import subprocess
import sys

import pytest

import refnet
from refnet.cli import COMMANDS
from refnet.tasks import xor
from tests.helpers import ROOT, cli


def test_xor_prints_the_seed_that_repeats_it():
    first = cli("xor")
    seed = first.out.split("(seed ")[1].split(")")[0]
    assert first == cli("xor", "--seed", seed)
    assert first.status == 0 and first.out.startswith("XOR, by the default search: ")
    assert first.err.startswith("XOR, by the default search\ngeneration   1 ")
    header, *table = (line.split() for line in first.out.splitlines()[-5:])
    assert header == ["a", "b", "expected", "actual"]
    assert (
        [round(float(row[3])) for row in table]
        == [int(row[2]) for row in table]
        == [0, 1, 1, 0]
    )


def test_xor_saves_and_reports(tmp_path):
    out, page = tmp_path / "winner.json", tmp_path / "xor.html"
    result = json.loads(
        cli("xor", "--seed", 1, "--json", "--out", out, "--report", page).out
    )
    assert xor.fitness(refnet.load(out)) == result["fitness"] >= 3.9
    for text in ["refnet xor --seed 1", "over the plane", "each time it changed shape"]:
        assert text in page.read_text()


def test_runs_sum_up_consecutive_seeds():
    singles = [json.loads(cli("xor", "--seed", seed, "--json").out) for seed in (4, 5)]
    both = json.loads(cli("xor", "--seed", 4, "--runs", 2, "--json").out)
    assert both["runs"] == singles and both["solved"] == 2
    assert both["evaluations"]["mean"] == sum(run["evaluations"] for run in singles) / 2


def test_a_missed_goal_is_status_1_and_the_papers_figure_stands_beside_ours():
    status, out, _ = cli("xor", "--preset", "paper", "--runs", 2, "--generations", 1)
    assert status == 1 and "0 of 2 solved" in out and "4,755" in out
    assert out.startswith("XOR, by the paper's algorithm: ")


@pytest.mark.parametrize("flags, inputs", [([], 6), (["--no-velocities"], 3)])
def test_poles(tmp_path, flags, inputs):
    out, page = tmp_path / "winner.json", tmp_path / "poles.html"
    words = ["--seed", 1, "--generations", 1, "--out", out, "--report", page]
    assert cli("poles", *flags, *words).status == 1
    assert "animateTransform" in page.read_text() and "<script" not in page.read_text()
    network = refnet.load(out)
    assert (network.inputs, network.recurrent) == (inputs, inputs == 3)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    status, out, _ = cli(command, "--help")
    assert status == 0 and out.startswith(f"usage: refnet {command}")


@pytest.mark.parametrize(
    "words, message",
    [
        ("xr", "invalid choice"),
        ("xor --sed 1", "--sed 1 (see refnet xor --help)"),
        ("xor --seed -1", "--seed: must be a whole number"),
        ("xor --set siz=3", "did you mean 'size'"),
        ("xor --set size", "must look like"),
        ("xor --set add_link_rate=2", "add_link_rate must be"),
        ("xor --runs 2 --out x.json", "--out is for one run"),
        ("xor --out x.json --checkpoint x.json", "already uses it"),
        (f"xor --out {'x' * 300}", "cannot be written: File name too long"),
        ("xor --set pop_size=3", "ours is size"),
        ("xor --resume nothing.json", "nothing.json: cannot be read"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(words, message):
    status, out, err = cli(*words.split())
    assert (status, out) == (2, "") and message in err and err.count("\n") == 1


@pytest.mark.parametrize(
    "redirection, message", [(">/dev/full", "No space left"), (">&-", "is closed")]
)
def test_trouble_with_standard_output_is_one_line(redirection, message):
    line = f"{sys.executable} -m refnet show data/worked-example.json {redirection}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 2
    assert message in done.stderr and done.stderr.count("\n") == 1


def test_running_out_of_memory_is_one_line(monkeypatch):
    monkeypatch.setattr(xor, "fitness", lambda network: bytes(10**18))
    assert cli("xor").err.endswith("\nrefnet xor: out of memory\n")


def test_more_workers_than_windows_allows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    status, _, err = cli("xor", "--workers", 62)
    assert status == 2 and "--workers cannot be 62" in err
