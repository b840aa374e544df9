"""Checkpoints, and going on from them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

import refnet
from refnet import PRESETS, RefnetError
from refnet.evolution.workers import process_pool
from refnet.files import to_document
from refnet.tasks import xor
from tests.evolution.fitnesses import noisy_xor
from tests.helpers import ROOT, cli

SMALL = {"size": 20}


def noisy_when_good(network, seed):
    """The noise does not show in the first generations."""
    fitness = xor.fitness(network)
    return noisy_xor(network, seed) if fitness > 3.05 else fitness


def run(fitness=xor.fitness, **options):
    return refnet.evolve(fitness, 2, 1, **{"seed": 1, "settings": SMALL, **options})


def stop_after(number):
    return lambda generation: generation.number == number


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("settings", [SMALL, PRESETS["paper"].changed(size=20)])
@pytest.mark.parametrize(
    "fitness, options",
    [
        (xor.fitness, {"goal": 5, "recurrent": True}),
        (xor.fitness, {"goal": lambda network: False}),
        (noisy_xor, {"goal": 4.5, "seeded": True}),
        (noisy_xor, {"goal": 2.0, "seeded": True}),
        (noisy_when_good, {"seeded": True}),
    ],
)
def test_a_run_that_is_stopped_and_resumed_five_times_gives_the_same_results(
    tmp_path, from_file, settings, fitness, options
):
    path = tmp_path / "run.json"
    options = {"generations": 40, "settings": settings, **options}
    straight = run(fitness, **options)
    population = None
    for stop in (1, 2, 3, 5, 17):
        stopping = {"watch": stop_after(stop), "checkpoint": path}
        part = run(fitness, population=population, **stopping, **options)
        population = refnet.load(path) if from_file else part.population
    del options["settings"]
    rest = refnet.evolve(fitness, population=population, **options)
    assert to_document(population) == to_document(straight.population)
    assert (rest.fitness, rest.genome) == (straight.fitness, straight.genome)
    assert (rest.solved, rest.evaluations) == (straight.solved, straight.evaluations)


def test_resuming_in_a_new_process_and_with_two_workers_changes_no_bit(tmp_path):
    whole, half, rest = (tmp_path / name for name in ("whole", "half", "rest"))
    expected = cli("xor", "--seed", 3, "--checkpoint", whole)
    assert cli("xor", "--seed", 3, "--generations", 1, "--checkpoint", half).status == 1
    words = ["xor", "--resume", half, "--checkpoint", rest, "--workers", "2"]
    command = [sys.executable, "-m", "refnet", *words]
    done = subprocess.run(command, capture_output=True, cwd=ROOT)
    assert done.stdout.decode() == expected.out
    assert rest.read_bytes() == whole.read_bytes()


def test_settings_may_change_on_resuming_but_not_the_task():
    population = run(generations=1).population
    changes = {"size": 7, "threshold": 2.0, "species_target": 0, "tuning": False}
    refnet.evolve(xor.fitness, population=population, generations=3, settings=changes)
    assert len(population.ask()) == 7 and population.neat.threshold == 2
    for clash in (
        {"inputs": 3},
        {"seed": 2},
        {"recurrent": True},
        {"settings": {"minimize": True}},
    ):
        with pytest.raises(RefnetError, match="cannot change"):
            refnet.evolve(xor.fitness, population=population, **clash)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("more", [0, 100])
def test_old_scores_are_not_trusted_under_another_fitness(preset, more):
    def opposite(network):  # XNOR, out of 4
        errors = [1 - y - network.activate(x)[0] for x, y in xor.CASES]
        return 4 - sum(error * error for error in errors)

    first = run(goal=3.4, settings=preset)
    generations = len(first.history) + more
    result = refnet.evolve(
        opposite, population=first.population, goal=3.4, generations=generations
    )
    assert first.solved and result.fitness == opposite(result.network)
    assert result.solved == (result.fitness >= 3.4) == bool(more)


def test_a_solved_run_goes_on_to_a_higher_goal():
    population = run(goal=3.5, settings={}).population
    assert refnet.evolve(xor.fitness, population=population, goal=3.99).fitness >= 3.99


def test_a_checkpoint_keeps_the_winner_of_a_test(tmp_path):
    path, out = tmp_path / "run.json", tmp_path / "winner.json"
    words = ["xor", "--preset", "paper", "--json", "--out", out]
    first = cli(*words, "--seed", 1, "--checkpoint", path)
    winner = out.read_bytes()
    again = cli(*words, "--resume", path)
    assert (again.status, again.out) == (0, first.out) and out.read_bytes() == winner
    assert xor.is_all_correct(refnet.load(out))


def test_a_winner_must_pass_a_new_test_anew():
    first = run(goal=lambda network: True)
    result = refnet.evolve(
        xor.fitness, population=first.population, goal=lambda _: False, generations=3
    )
    assert first.solved and not result.solved and len(result.history) == 3


def test_a_checkpoint_of_another_task_is_refused(tmp_path):
    path = tmp_path / "run.json"
    cli("xor", "--generations", 1, "--checkpoint", path, "--set", "logistic_gain=4.9")
    for words in (["poles"], ["xor", "--preset", "paper"]):
        status, _, err = cli(*words, "--resume", path)
        assert status == 2 and "another task, 'xor'" in err


def test_a_run_replaces_only_its_own_checkpoint(tmp_path):
    own, later, other, table = (tmp_path / name for name in "abcd")
    run(generations=2, checkpoint=own)
    run(generations=3, checkpoint=later)
    run(generations=1, checkpoint=other, seed=2)
    table.write_text("a,b\n1,2\n")
    with pytest.raises(RefnetError, match="a new run would replace it"):
        run(generations=1, checkpoint=own)
    for path in (later, other, table):
        before = path.read_bytes()
        with pytest.raises(RefnetError, match="not an earlier checkpoint of this run"):
            run(population=refnet.load(own), checkpoint=path)
        assert path.read_bytes() == before
    run(population=refnet.load(later), generations=4, checkpoint=own)
    assert len(refnet.load(own).history) == 4


def test_a_failed_checkpoint_does_not_cost_the_winner(tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()
    with pytest.warns(RuntimeWarning, match="no checkpoint: .*does not exist"):
        result = run(
            goal=3.9,
            settings={},
            checkpoint=folder / "run.json",
            watch=lambda generation: shutil.rmtree(folder, ignore_errors=True),
        )
    assert result.solved


def ends_soon(group):
    """Python's own helper processes end just after their parent, so wait for them."""
    for _ in range(600):
        try:
            os.killpg(group, 0)
        except ProcessLookupError:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize(
    "send, name",
    [(os.killpg, "SIGINT"), (os.kill, "SIGTERM"), (os.killpg, "SIGHUP")],
)
def test_a_signal_saves_the_run_and_leaves_no_worker(tmp_path, workers, send, name):
    path = tmp_path / "run.json"
    words = ["xor", "--set", "max_hidden=0", "--generations", "9999", "--json"]
    words += ["--checkpoint", path, "--workers", workers]
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "refnet", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=ROOT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while not process.stderr.readline().startswith(b"generation"):
            assert process.poll() is None
        send(process.pid, number)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 1 and b"--resume" in err and b"Traceback" not in err
    assert json.loads(out)["generations"] == len(refnet.load(path).history)
    assert ends_soon(process.pid)


def test_workers_end_with_a_parent_that_is_killed():
    words = ["xor", "--set", "max_hidden=0", "--generations", "9999", "--workers", "2"]
    command = [sys.executable, "-m", "refnet", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=ROOT) as process:
        while not process.stderr.readline().startswith(b"generation"):
            assert process.poll() is None
        process.kill()
        process.communicate(timeout=60)  # A living worker would hold the pipe open.
    assert process.returncode == -signal.SIGKILL


def test_a_program_that_is_told_to_stop_saves_its_run(tmp_path):
    path = tmp_path / "run.json"

    def kill_self(generation):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(60)

    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=path, watch=kill_self)
    assert len(refnet.load(path).history) == 1
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_workers_that_are_stopped_with_jobs_waiting_print_no_traceback(monkeypatch):
    tracebacks = []
    monkeypatch.setattr(threading, "excepthook", tracebacks.append)
    with pytest.raises(KeyboardInterrupt), process_pool(2) as pool:
        jobs = [pool.submit(time.sleep, 60) for _ in range(20)]
        assert jobs[-1].cancel()  # An interrupted `map` cancels its waiting jobs.
        raise KeyboardInterrupt
    assert tracebacks == []


def test_a_run_may_go_on_in_a_checkpoint_from_before_its_first_generation(tmp_path):
    path = tmp_path / "run.json"
    refnet.save(refnet.Population(2, 1, seed=1, settings=SMALL), path)
    run(population=refnet.load(path), generations=1, checkpoint=path)
    assert len(refnet.load(path).history) == 1


def test_with_no_generations_left_the_best_still_takes_the_test():
    population = run(generations=2).population
    assert run(population=population, generations=2, goal=lambda _: True).solved


def test_a_checkpoint_needs_the_preset_that_it_was_made_with(tmp_path):
    path = tmp_path / "run.json"
    cli("poles", "--generations", 1, "--checkpoint", path)
    assert "another task" in cli("poles", "--resume", path, "--preset", "paper").err
    old = ROOT / "tests" / "saved" / "population-1-paper.json"
    assert "give the --preset" in cli("xor", "--resume", old).err
