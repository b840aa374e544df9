"""The examples that need another library."""

import os
import subprocess

import refnet
from refnet.tasks import xor
from tests.helpers import ROOT
from tests.peers.environments import environment


def run_example(example, package):
    command = [environment(package, package), ROOT / "docs/examples" / example]
    variables = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.check_output(command, env=variables, text=True, timeout=600)


def test_cartpole_is_solved():
    out = run_example("cartpole.py", "gymnasium")
    assert (
        "solved: True" in out and float(out.split()[-1]) >= 475
    )  # Gymnasium's own threshold


def test_a_dask_cluster_gives_the_same_bits():
    alone = refnet.evolve(xor.fitness, 2, 1, goal=3.9, seed=1)
    assert (
        run_example("dask_cluster.py", "distributed")
        == f"{alone.evaluations} {alone.fitness}\n"
    )
