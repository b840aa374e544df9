"""`make evaluations`: what the default search is worth, in calls of the fitness.

Arguments pick sections, which print Markdown. `tasks` needs neat-python on the path.

A variant is some changes to the search. A lower-case name is a setting, and an
upper-case name is a constant in refnet/search or refnet/evolution. To tune, give `try`
and some variants. They run on other seeds than the tables do:

    pypy3 -m tests.bench.evaluations try "" "growth=2 LOOSE=0.5"
"""

import ast
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import fmean, geometric_mean
from unittest.mock import patch

import refnet
from refnet.search.strategy import get_rates
from refnet.tasks import xor
from tests.bench import control, neat_jobs
from tests.bench.tasks import HARD_TASKS, MORE_TASKS, NEW_TASKS, ROUGH_TASKS, TASKS

FIRST_SEED = 7000  # Tuning uses the seeds from 0.
CAP = 15_000  # calls. A run that needs more has failed, and counts as this many.
BLIND = "poles, no velocities"
BLIND_CAP = 30_000
ELEVEN = [name for name in TASKS if name != BLIND]
QUICK = [name for name in ELEVEN if name not in ("poles", "mountain car")]
CLOSE = ["contrast", "curve"]
EVERY_TASK = TASKS | ROUGH_TASKS | MORE_TASKS | HARD_TASKS | NEW_TASKS

# Each of these turns one rule of the search off.
RULES = {
    "nothing": "",
    "fits": "tuning=0",
    "side nodes": "add_side_node_rate=0",
    "several side nodes at once": "SIDE_NODES=1",
    "the moving threshold": "species_target=0",
    "small rounds": "round_size=0",
    "small first weights": "LOOSE=1e9",
    "bold steps": "HIDDEN_WIDTHS={'refining':1,'bold':1,'cautious':1}",
    "cautious fits": "TURNS=('bold','bold','refining')",
    "refining fits": "TURNS=('bold','cautious')",
    "faster learning of the matrix": "HASTE=1",
    "the longer stride": "STRIDE=1",
    "orthogonal draws": "GROUP=1",
    "the last three together": "HASTE=1 STRIDE=1 GROUP=1",
    "large blocks": "ENTRIES=0",
}
BLIND_RULES = {
    "nothing": "",
    "cautious scales": "LEAST_WIDTH=0",
    "small fits": "TEST_TURNS=('bold','cautious')",
    "haste before a test": "TEST_HASTE=1",
}
NOISE_RULES = {
    "nothing": "",
    "finalists": "finalists=0",
    "the price of size": "SIZE_PRICE=0",
    "the limit on growth": "growth=0",
    "the allowance for luck": "LUCK=0",
    "unclear rounds": "CLEAR=0",
    "the longer wait in unclear rounds": "UNCLEAR_WINDOW=1",
    "wider steps after an unclear round": "WIDER=1",
    "a long wait after a long climb": "WINDOW_SHARE=0",
    "the turns for noise": "NOISY_TURNS=('bold','cautious')",
    "fresh scales": "NOISY_PROBING=1e9",
    "the short stride": "NOISY_STRIDE=1.5",
    "the limit on the step": "NOISY_SIGMA=1e9",
}


@contextmanager
def apply_variant(variant):
    """Change the variant's constants in this process, and give its settings."""
    settings = {}
    for name, value in (word.split("=") for word in variant.split()):
        if name.islower():
            settings[name] = ast.literal_eval(value)
            continue
        for path, module in sys.modules.items():
            ours = path.startswith(("refnet.search.", "refnet.evolution."))
            if ours and hasattr(module, name):
                patch.object(module, name, ast.literal_eval(value)).start()
    get_rates.cache_clear()
    yield settings
    patch.stopall()


def make_options(task, seed, changes, preset="default"):
    settings = refnet.PRESETS[preset].changed(output_activation=task.output, **changes)
    shape = {"inputs": task.inputs, "outputs": task.outputs}
    return {**shape, "recurrent": task.recurrent, "seed": seed, "settings": settings}


def by_evolve(task, seed, changes, cap, deterministic=True, preset="default"):
    options = make_options(task, seed, changes, preset)
    options.update(goal=task.goal, evaluations=cap, deterministic=deterministic)
    result = refnet.evolve(task.fitness, **options)
    return result.evaluations, result.solved


def by_own_loop(task, seed, changes, cap):
    population = refnet.Population(**make_options(task, seed, changes))
    while True:
        generation = population.tell(map(task.fitness, population.ask()))
        if generation.best >= task.goal or generation.evaluations >= cap:
            return generation.evaluations, generation.best >= task.goal


def by_neat_python(task, seed, changes, cap):
    def fitness(network):
        network.inputs = task.inputs  # The poles need these two.
        network.reset = getattr(network, "reset", lambda: None)
        return task.fitness(network)

    run = task.inputs, task.outputs, 150, cap // 150, seed, task.goal, task.recurrent
    return neat_jobs.evolve("neat-python", fitness, *run)[:2]


def run_once(job):
    method, name, seed, variant = job
    cap = BLIND_CAP if name == BLIND else CAP
    with apply_variant(variant) as changes:
        evaluations, solved = method(EVERY_TASK[name], seed, changes, cap)
    return (evaluations, True) if solved and evaluations <= cap else (cap, False)


def run_seeds(each, method, name, count, variant="", first=FIRST_SEED):
    jobs = [(method, name, first + i, variant) for i in range(count)]
    return list(each(run_once, jobs))


def cell(*groups):
    """The geometric mean of each task's mean."""
    means = [fmean(evaluations for evaluations, _ in group) for group in groups]
    failed = sum(not solved for group in groups for _, solved in group)
    figure = f"{round(geometric_mean(means), -1):,.0f}"
    return f"{figure} ({failed} failed)" if failed else figure


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*names):
    print()
    row(*names)
    print("|" + "---|" * len(names))


def compare(each, names, methods):
    header("Task", *methods)
    table = []
    for name in names:
        table.append([run_seeds(each, how, name, 10) for how in methods.values()])
        row(name, *map(cell, table[-1]))
    row("**geometric mean**", *(cell(*column) for column in zip(*table)))


def tasks(each):
    methods = {
        "`evolve`": by_evolve,
        "without the promise": partial(by_evolve, deterministic=False),
        "Own loop": by_own_loop,
    }
    for names in (ELEVEN, ROUGH_TASKS, MORE_TASKS, HARD_TASKS, NEW_TASKS):
        compare(each, names, methods)


def neat(each):
    paper = partial(by_evolve, preset="paper")
    compare(each, ELEVEN, {"`paper` preset": paper, "neat-python": by_neat_python})


def measure_variant(each, variant, first):
    """A cell for each group of tasks."""
    return [
        cell(*(run_seeds(each, by_evolve, name, 10, variant, first) for name in names))
        for names in (QUICK, ROUGH_TASKS, CLOSE)
    ]


def rules(each):
    header("Turned off", "Usual", "Flat stretches", "Close fits")
    for rule, variant in RULES.items():
        row(rule, *measure_variant(each, variant, FIRST_SEED))


def blind(each):
    header("Turned off", "Poles, no velocities")
    for rule, variant in BLIND_RULES.items():
        row(rule, cell(run_seeds(each, by_evolve, BLIND, 20, variant)))


def run_with_noise(job):
    """What the winners of noisy XOR and of the pendulum are like."""
    variant, seed = job
    noise = random.Random(seed)

    def fitness(network):
        return xor.fitness(network) + noise.gauss(0, 0.2)

    with apply_variant(variant) as settings:
        options = {"seed": seed, "settings": settings}
        result = refnet.evolve(fitness, 2, 1, **options)
        options.update(seeded=True, evaluations=CAP)
        swinger = refnet.evolve(control.pendulum, 3, 1, **options).network
    earned = xor.fitness(result.network)
    reward = fmean(control.pendulum(swinger, 2**31 + i) for i in range(50))
    return earned, result.fitness - earned, result.network.size()[1], reward


def noise(each):
    header("Turned off", "XOR: earned", "overclaim", "links", "Pendulum")
    for rule, variant in NOISE_RULES.items():
        jobs = [(variant, FIRST_SEED + i) for i in range(10)]
        earned, gap, links, reward = map(fmean, zip(*each(run_with_noise, jobs)))
        row(rule, f"{earned:.3f}", f"{gap:.2f}", f"{links:.0f}", f"{reward:.0f}")


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        if sys.argv[1:2] == ["try"]:
            header("Variant", "Usual", "Flat stretches", "Close fits")
            for variant in sys.argv[2:]:
                row(variant, *measure_variant(pool.map, variant, first=0))
        for section in (tasks, neat, rules, blind, noise):
            if section.__name__ in sys.argv or len(sys.argv) == 1:
                section(pool.map)
