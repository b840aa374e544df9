"""`poles --study`: tables 1 to 3 of the NEAT paper, with ours beside them."""

from __future__ import annotations

import argparse

from refnet.cli.options import check_outputs
from refnet.cli.studying import Laboratory, present_study
from refnet.errors import RefnetError, require_number
from refnet.files.fields import Fields
from refnet.tasks.poles_study import (
    Ending,
    estimate_work,
    make_tables,
    plan_attempts,
    run_attempt,
)

MAX_RUNS = 1000  # of each setup: hours of CPU, and a file that is rewritten after each


def run(args: argparse.Namespace, keep: str) -> int:
    for name in ("no-velocities", "out", "checkpoint", "resume"):
        if getattr(args, name.replace("-", "_")):
            raise RefnetError(
                f"--{name} cannot be used with --study, which makes many runs"
            )
    if args.preset not in (None, "paper"):
        raise RefnetError(
            f"--preset {args.preset} cannot be used with --study, "
            "which repeats the paper"
        )
    if args.runs:
        require_number("--runs", args.runs, 1, MAX_RUNS, whole=True)
    check_outputs([keep, args.report])
    first_seed = 1 if args.seed is None else args.seed
    changes = dict(sorted(dict(args.set).items()))  # In any order, the same runs.
    attempts = plan_attempts(first_seed, args.runs, args.generations, changes)
    laboratory = Laboratory(
        "refnet-poles-study", run_attempt, read_ending, estimate_work
    )
    endings = list(zip(attempts, laboratory.records(attempts, keep, args.workers)))
    changed = "".join(f", {name}={value}" for name, value in changes.items())
    title = (
        f"The paper's algorithm{changed}: means of the runs solved within "
        f"{args.generations:,} generations, on seeds from {first_seed}"
    )
    runs = [
        {"setup": attempt.setup, "seed": attempt.seed} | ending._asdict()
        for attempt, ending in endings
    ]
    present_study(args, title, make_tables(endings), runs)
    return 0


def read_ending(runs: Fields, name: str) -> Ending:
    row = runs.array(name)
    return Ending(
        solved=row.flag(0),
        generations=row.whole(1),
        evaluations=row.whole(2),
        species=row.whole(3),
        hidden=row.whole(4),
        starts_held=None if row.data.get(5) is None else row.whole(5),
    )
