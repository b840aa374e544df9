"""Tables 1 to 3 of the NEAT paper: the runs that repeat them, and both sets of results.

setup    one of the paper's experiments on the poles
attempt  one run of a setup, from one seed
"""

from __future__ import annotations

from statistics import fmean, stdev
from typing import Any, NamedTuple

from refnet.evolution.evolve import evolve
from refnet.search.settings import PRESETS, Settings
from refnet.tasks import poles
from refnet.tasks.summary import Summary


class Setup(NamedTuple):
    changes: dict[str, Any]  # to the paper's settings
    runs: int  # This field and the next two are the paper's figures.
    evaluations: int  # the mean of the runs that did not fail
    failure_rate: float = 0.0


FULL = "full NEAT"
NO_VELOCITIES = "no velocities"
NO_GROWTH = {"start_hidden": 10, "add_node_rate": 0.0, "add_link_rate": 0.0}  # 5.3
RANDOM_START = {"start_hidden": 10, "start_random": True}  # 5.4
ONE_SPECIES = {"c1": 0.0, "c2": 0.0, "c3": 0.0}  # 5.5: every distance is 0.
NO_MATING = {"crossover_rate": 0.0}  # 5.6
LARGE_POPULATION = {"size": 1000, "c3": 3.0, "threshold": 4.0, "add_link_rate": 0.3}

TABLE_3 = {
    "no growth": Setup(NO_GROWTH, 20, 30_239, 0.8),
    "no species": Setup(RANDOM_START | ONE_SPECIES, 20, 25_600, 0.25),
    "random start": Setup(RANDOM_START, 20, 23_033, 0.05),
    "no mating": Setup(NO_MATING, 120, 5_557),
    FULL: Setup({}, 120, 3_600),
}
SETUPS = TABLE_3 | {NO_VELOCITIES: Setup(LARGE_POPULATION, 20, 33_184)}

TABLE_1 = Summary(
    "Table 1: two poles with velocities",
    ["method", "evaluations", "standard deviation", "generations", "networks", "runs"],
    [
        ["evolutionary programming", "307,200", "-", "150", "2,048", "50"],
        ["conventional neuroevolution", "80,000", "-", "800", "100", "50"],
        ["SANE", "12,600", "-", "63", "200", "50"],
        ["ESP", "3,800", "-", "19", "200", "50"],
        ["NEAT", "3,600", "2,704", "24", "150", "120"],
    ],
)
TABLE_2 = Summary(
    "Table 2: two poles without velocities",
    ["method", "evaluations", "standard deviation", "starts held", "networks", "runs"],
    [
        ["cellular encoding", "840,000", "-", "300", "16,384", "20"],
        ["ESP", "169,466", "-", "289", "1,000", "20"],
        ["NEAT", "33,184", "21,790", "286", "1,000", "20"],
    ],
)


class Attempt(NamedTuple):
    setup: str
    seed: int
    generations: int  # The attempt has failed after this many.
    changes: dict[str, Any]  # the user's settings; the setup's changes override them
    # The original NEAT steps all units together, with or without velocities. This
    # field is part of the key of a kept run, so feed-forward runs are never reused.
    recurrent: bool = True


class Ending(NamedTuple):
    """How an attempt ended."""

    solved: bool
    generations: int
    evaluations: int
    species: int  # in the last generation
    hidden: int  # units, in the winner
    starts_held: int | None  # by the winner; counted only without velocities


Endings = list[tuple[Attempt, Ending]]


def plan_attempts(
    first_seed: int, runs: int | None, generations: int, changes: dict[str, Any]
) -> list[Attempt]:
    """Plan `runs` attempts at each setup, or by default as many as the paper made."""
    attempts = []
    for name, setup in SETUPS.items():
        first = Attempt(name, first_seed, generations, changes)
        make_settings(first)  # Refuse a bad setting before any work.
        for seed in range(first_seed, first_seed + (runs or setup.runs)):
            attempts.append(first._replace(seed=seed))
    # Mixing the setups lets the first runs tell how long the rest will take.
    return sorted(attempts, key=lambda attempt: attempt.seed)


def make_settings(attempt: Attempt) -> Settings:
    changes = attempt.changes | SETUPS[attempt.setup].changes
    return PRESETS["paper"].changed(**changes)


def estimate_work(attempt: Attempt) -> int:
    """The evaluations that an attempt should take, by the paper's figures."""
    setup = SETUPS[attempt.setup]
    most = attempt.generations * make_settings(attempt).size
    if_solved = min(setup.evaluations, most)
    return round(setup.failure_rate * most + (1 - setup.failure_rate) * if_solved)


def run_attempt(attempt: Attempt) -> Ending:
    velocities = attempt.setup != NO_VELOCITIES
    result = evolve(
        poles.steps_balanced if velocities else poles.damping_fitness,
        inputs=6 if velocities else 3,
        outputs=1,
        recurrent=attempt.recurrent,
        goal=poles.GOAL if velocities else poles.generalizes,
        generations=attempt.generations,
        seed=attempt.seed,
        settings=make_settings(attempt),
    )
    hidden, _ = result.network.size()
    return Ending(
        solved=result.solved,
        generations=len(result.history),
        evaluations=result.evaluations,
        species=len(result.history[-1].species),
        hidden=hidden,
        starts_held=None if velocities else poles.count_starts_held(result.network),
    )


def make_tables(endings: Endings) -> list[Summary]:
    """The three tables. As in the paper, a mean leaves out the runs that failed."""
    return [
        add_our_row(TABLE_1, endings, FULL, "generations"),
        add_our_row(TABLE_2, endings, NO_VELOCITIES, "starts_held"),
        tabulate_ablations(endings),
    ]


def add_our_row(
    published: Summary, endings: Endings, setup: str, column: str
) -> Summary:
    attempts = [attempt for attempt, _ in endings if attempt.setup == setup]
    solved = list_solutions(endings, setup)
    evaluations = [ending.evaluations for ending in solved]
    row = [
        "refnet",
        format_mean(evaluations),
        format_deviation(evaluations),
        format_mean([getattr(ending, column) for ending in solved]),
        f"{make_settings(attempts[0]).size:,}",
        f"{len(solved)} of {len(attempts)}",
    ]
    return published._replace(rows=[*published.rows, row])


def tabulate_ablations(endings: Endings) -> Summary:
    header = [
        "setup",
        "evaluations",
        "standard deviation",
        "failed",
        "species",
        "hidden",
        "paper: evaluations",
        "paper: failed",
    ]
    rows = []
    for name, setup in TABLE_3.items():
        runs = sum(attempt.setup == name for attempt, _ in endings)
        solved = list_solutions(endings, name)
        evaluations = [ending.evaluations for ending in solved]
        row = [
            name,
            format_mean(evaluations),
            format_deviation(evaluations),
            f"{runs - len(solved)} of {runs}",
            format_mean([ending.species for ending in solved], digits=1),
            format_mean([ending.hidden for ending in solved], digits=1),
            f"{setup.evaluations:,}",
            f"{round(setup.failure_rate * setup.runs)} of {setup.runs}",
        ]
        rows.append(row)
    return Summary("Table 3: ablations, with velocities", header, rows)


def list_solutions(endings: Endings, setup: str) -> list[Ending]:
    """The endings of a setup's runs that did not fail."""
    own = [ending for attempt, ending in endings if attempt.setup == setup]
    return [ending for ending in own if ending.solved]


def format_mean(numbers: list[int], digits: int = 0) -> str:
    return f"{fmean(numbers):,.{digits}f}" if numbers else "-"


def format_deviation(numbers: list[int]) -> str:
    return f"{stdev(numbers):,.0f}" if len(numbers) > 1 else "-"
