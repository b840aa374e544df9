"""`make test-all`: one seed gives the same bits on every interpreter to be found."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import refnet
from refnet.files import to_document
from refnet.functions import ACTIVATIONS
from refnet.rng import Rng
from refnet.tables.splits import stratified_split
from refnet.tasks import poles, tictactoe, xor

ROOT = Path(__file__).parent.parent


def noisy_xor(network, seed):
    return xor.fitness(network) + Rng(seed).within(0.3)


def results():
    varied = {
        "activations": list(ACTIVATIONS),
        "activation_rate": 0.2,
        "delete_node_rate": 0.1,
    }
    for name, settings in {
        "default": "default",
        "paper": "paper",
        "varied": varied,
    }.items():
        run = refnet.evolve(
            xor.fitness, 2, 1, generations=12, seed=1, settings=settings
        )
        yield f"xor, {name}", run.population
    run = refnet.evolve(
        poles.damping_fitness, 3, 1, recurrent=True, generations=4, seed=1
    )
    yield "poles", run.population
    run = refnet.evolve(noisy_xor, 2, 1, seeded=True, generations=12, seed=1)
    yield "noise", run.population
    network = refnet.layered([2, 3, 1], seed=1)
    refnet.tune(network, xor.fitness, 500, seed=1)
    yield "tune", network
    rows = tictactoe.make_samples(tictactoe.list_endgames(), "signed")
    rows = stratified_split(rows, [targets[0] for _, targets in rows], 400, seed=1)[0]
    adam = {"optimizer": "adam", "batch": 16, "decay": 0.01, "loss": "cross_entropy"}
    for name, options in {
        "online": {},
        "momentum": {"momentum": 0.9},
        "adam": adam,
    }.items():
        network = refnet.layered([9, 30, 1], seed=1)
        refnet.train(network, rows, epochs=3, seed=1, **options)
        yield f"backprop, {name}", network


def digests():
    for name, thing in results():
        yield name, hashlib.sha256(json.dumps(to_document(thing)).encode()).hexdigest()


def interpreters():
    """Those on the PATH and those that pyenv keeps, by version."""
    names = [*(f"python3.{minor}" for minor in range(9, 20)), "pypy3"]
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = {}
    for path in [
        sys.executable,
        *map(shutil.which, names),
        *pyenv.glob("versions/*/bin/python3"),
    ]:
        ask = "import sys; assert sys.version_info >= (3, 9); "
        ask += "print(sys.implementation.name, '%d.%d' % sys.version_info[:2])"
        answer = path and subprocess.run(
            [path, "-c", ask], capture_output=True, text=True
        )
        if answer and answer.returncode == 0:
            found.setdefault(answer.stdout.strip(), path)
    return found


def main():
    expected, found, failed = dict(digests()), interpreters(), 0
    for version, path in found.items():
        command = [path, "-m", "tests.same_bits", "--print"]
        theirs = json.loads(subprocess.check_output(command, cwd=ROOT))
        differing = [name for name in expected if theirs[name] != expected[name]]
        verdict = f"differs in {'; '.join(differing)}" if differing else "same bits"
        print(f"{version}: {verdict}")
        failed += bool(differing)
    print(f"{len(found) - failed} passed, {failed} failed")
    if len(found) < 2:
        sys.exit("There is no second interpreter to compare with: install pypy3.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    print(json.dumps(dict(digests()))) if "--print" in sys.argv else main()
