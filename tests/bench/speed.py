"""`make bench`: refnet beside its peers, as Markdown. Arguments pick sections."""

import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.peers.environments import environment

PEERS = ["neat-python==2.0.0", "scikit-learn==1.10.0", "micrograd==0.1.0"]
PYTHON, PYPY = environment("bench", *PEERS), shutil.which("pypy3")
ROUNDS = 3
# One core for everybody, and NumPy's own choice of kernel.
VARIABLES = {
    name: value for name, value in os.environ.items() if "OPENBLAS" not in name
}
VARIABLES.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def process(*command):
    """Its output, CPU seconds and peak memory in MB."""
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            map(str, command), stdout=subprocess.PIPE, stderr=errors, env=VARIABLES
        )
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return output, usage.ru_utime + usage.ru_stime, megabytes


def job(name, *arguments, python=PYTHON):
    def measure():
        output, _, memory = process(
            python, "-m", "tests.bench.job", name, json.dumps(arguments)
        )
        return float(output), memory

    return measure if python else None


def command(*words, python=PYTHON):
    return (lambda: process(python, *words)[1:]) if python else None


def shown(seconds):
    scale, unit = (
        (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    )
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def header(*names):
    print("\n| " + " | ".join(names) + " |\n|" + "---|" * len(names))


def best_of(measures, rounds=ROUNDS):
    """Take turns, so that a busy moment of the machine hurts nobody in particular."""
    turns = [[measure and measure() for measure in measures] for _ in range(rounds)]
    return [min(results) if results[0] else None for results in zip(*turns)]


def compare(work, peer, ours, on_pypy, rounds=ROUNDS):
    """One row: the peer, then refnet on CPython and PyPy, and how much faster."""
    theirs, *results = best_of([peer, ours, on_pypy], rounds)
    cells = [f"{shown(theirs[0])}, {theirs[1]:.0f} MB" if theirs else ""]
    for result in results:
        ratio = f" (**{theirs[0] / result[0]:.2g}×**)" if theirs and result else ""
        ratio = ratio if "e+" not in ratio else f" (**{theirs[0] / result[0]:,.0f}×**)"
        cells.append(f"{shown(result[0])}{ratio}, {result[1]:.0f} MB" if result else "")
    print(f"| {work} | " + " | ".join(cells) + " |", flush=True)


def three(name, peer, *arguments):
    ours = (job(name, "refnet", *arguments, python=python) for python in (PYTHON, PYPY))
    return job(name, peer, *arguments), *ours


def neat():
    header("Work", "neat-python", "refnet", "refnet on PyPy")
    compare(
        "XOR, to a solution",
        *three("neat_jobs.solve_xor", "peer"),
        rounds=1,
    )
    for work, *arguments in [
        ("XOR", 2, 1),
        ("XOR, 1,500 genomes", 2, 1, 1500),
        ("24 inputs, 4 outputs", 24, 4),
        ("60 inputs", 60, 1),
    ]:
        compare(
            f"`evolve`, per evaluation: {work}",
            *three("neat_jobs.generation", "peer", *arguments),
        )
    for work, *arguments in [("XOR", 2, 1), ("24 inputs, 4 outputs", 24, 4)]:
        measures = three("neat_jobs.own_loop", "peer", *arguments)
        compare(f"own loop, per evaluation: {work}", *measures)
    for inputs, outputs, generations in [
        (2, 1, 8),
        (24, 4, 20),
        (60, 1, 20),
        (600, 1, 3),
    ]:
        measures = three("neat_jobs.activate", "peer", inputs, outputs, generations)
        compare(f"`activate`, {inputs} in, {outputs} out", *measures)
    for size in (150, 1500):
        for action in ("save", "load"):
            measures = three("neat_jobs.checkpoint", "peer", action, size)
            compare(f"{action} {size:,} genomes of 24 by 4", *measures, rounds=1)


def backprop():
    header("Per row, against", "Peer", "refnet", "refnet on PyPy")
    for sizes, batch, peers in [
        ([9, 30, 1], 1, ["scikit-learn", "NumPy", "micrograd"]),
        ([9, 30, 30, 1], 1, ["scikit-learn", "NumPy"]),
        ([9, 300, 1], 1, ["scikit-learn", "NumPy"]),
        ([9, 30, 30, 1], 200, ["NumPy"]),
    ]:
        for peer in peers:
            work = f"{peer}, {'-'.join(map(str, sizes))}, batch {batch}"
            compare(work, *three("backprop_jobs.update", peer, sizes, batch))


def commands():
    def both(*words):
        return (
            command("-m", "refnet", *words, python=python) for python in (PYTHON, PYPY)
        )

    header("Whole command", "scikit-learn", "refnet", "refnet on PyPy")
    compare("`xor --seed 1`", None, *both("xor", "--seed", 1))
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1000, 10_000):
            table, model, draw = (
                Path(folder, "table.csv"),
                Path(folder, "model.json"),
                random.Random(1),
            )
            points = [
                [round(draw.gauss(0, 1), 3) for _ in range(10)] for _ in range(rows)
            ]
            lines = [
                [*"abcdefghij", "y"],
                *([*x, int(x[0] * x[1] + x[2] > 0)] for x in points),
            ]
            table.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
            for action, words in [
                ("train", [table, "--seed", 1, "--out", model]),
                ("predict", [model, table]),
            ]:
                peer = command("-m", "tests.bench.sklearn_table", action, table)
                compare(
                    f"`{action}`, {rows:,} rows", peer, *both(action, *words), rounds=1
                )
    for cases in (30, 300):
        measures = both(
            "check", "--cases", cases, "--", PYTHON, "-m", "refnet", "serve"
        )
        compare(f"`check --cases {cases}` of `serve`", None, *measures, rounds=1)


def scaling():
    header("Change", "Effect")
    for change, name, small, large in [
        ("150 to 1,500 genomes, XOR", "whole_run", (2, 1, 150), (2, 1, 1500)),
        ("the same, 24 by 4", "whole_run", (24, 4, 150), (24, 4, 1500)),
        ("60 to 600 inputs", "whole_run", (60, 1, 150), (600, 1, 150)),
        ("`tune`, 1,000 to 10,000 weights", "tune", (100,), (1000,)),
        ("noisy XOR, generation 25 to 1,000", "noisy_generation", (25,), (1000,)),
    ]:
        jobs = [job(f"neat_jobs.{name}", *arguments) for arguments in (small, large)]
        before, after = best_of(jobs, rounds=1)
        print(f"| {change} | {after[0] / before[0]:.1f} times the time |", flush=True)
    one, two = best_of([job("neat_jobs.workers", count) for count in (1, 2)])
    gain = f"{one[0] / two[0]:.2f} times as fast, by the clock"
    print(f"| 1 to 2 workers, 10 ms fitness | {gain} |")
    growth = f"{job('neat_jobs.memory_growth')()[0]:.0f} bytes a generation"
    print(f"| 1,000 to 5,000 generations | {growth}, history aside |")


if __name__ == "__main__":
    machine = f"{os.cpu_count()} cores, {platform.machine()}"
    print(f"CPython {platform.python_version()}, {machine}")
    for section in (neat, backprop, commands, scaling):
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            section()
