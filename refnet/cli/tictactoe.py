"""Learn from a final tic-tac-toe board whether X has won. The defaults are those of a
student's study: online backprop at rate 0.1 for 5,000 epochs, which takes about a
minute on CPython and seconds on PyPy."""

from __future__ import annotations

import argparse
import time
from statistics import median

from refnet.backprop.training import RATES, Epoch
from refnet.cli import options
from refnet.cli.options import (
    align_rows,
    format_duration,
    parse_whole,
    print_json,
    progress,
    show_status,
)
from refnet.cli.trial_summary import (
    about_unseen,
    confusion_table,
    errors_table,
    final_errors,
    report_parts,
    run_to_json,
    title,
)
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.files import save
from refnet.functions import ACTIVATIONS
from refnet.pictures import report
from refnet.tasks.study import COLUMNS, STOPS, cells
from refnet.tasks.tictactoe import ENCODINGS
from refnet.tasks.trial import STUDY_EPOCHS, Errors, Run, Trial

BOARDS = 958
MAX_RUNS = 1000
MAX_WORKERS = 1024
STATUS_SECONDS = 0.2  # between updates of the progress line
CHART_POINTS = 200  # A chart needs more than the table has.


def layer_sizes(text: str) -> tuple[int, ...]:
    return tuple(parse_whole(1)(size.strip()) for size in text.split(","))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task_options(parser)
    options.add_result_options(parser)
    add_training_options(parser)
    add_study_options(parser)


def add_task_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--hidden",
        type=layer_sizes,
        metavar="N,N",
        help="hidden layers' sizes (default: 30)",
    )
    add(
        "--train",
        type=parse_whole(1, BOARDS - 1),
        metavar="N",
        help=f"training rows of {BOARDS} (default: 400)",
    )
    add(
        "--split", choices=["random", "ends"], help="which rows train (default: random)"
    )
    add(
        "--encoding",
        choices=ENCODINGS,
        help="x, o, blank as 1/0/0 (default), 1/-1/0 or one-hot",
    )
    add(
        "--epochs",
        type=parse_whole(0),
        metavar="N",
        help="at most this many (default: 5000)",
    )
    add(
        "--stop",
        choices=STOPS,
        help="when no training row is wrong, or after all (default)",
    )
    add(
        "--runs",
        type=parse_whole(1, MAX_RUNS),
        metavar="N",
        help="sum up N seeds, from --seed on",
    )


def add_training_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("other ways to train").add_argument
    add(
        "--activation",
        choices=ACTIVATIONS,
        metavar="NAME",
        help="hidden (default: logistic)",
    )
    add(
        "--weight-range",
        type=float,
        metavar="X",
        help="weights start within ±X (default: 1)",
    )
    add("--loss", choices=["squared", "cross_entropy"], help="(default: squared)")
    add("--optimizer", choices=RATES, help="(default: descent)")
    add("--rate", type=float, metavar="X", help="(default: 0.1, or 0.001 for adam)")
    add(
        "--batch",
        type=parse_whole(1),
        metavar="N",
        help="rows for each step (default: 1)",
    )
    add("--momentum", type=float, metavar="X", help="(default: 0)")
    add("--decay", type=float, metavar="X", help="weight decay (default: 0)")


def add_study_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the whole study").add_argument
    add(
        "--study",
        action="store_true",
        help="its tables beside ours, by default for seeds 1 to 5",
    )
    add(
        "--full",
        action="store_true",
        help="--study with every size, split and rule, to 3 layers",
    )
    add(
        "--workers",
        type=parse_whole(1, MAX_WORKERS),
        metavar="N",
        help="processes (default: all cores)",
    )
    add(
        "--keep",
        default="refnet-study.json",
        metavar="FILE",
        help="where finished runs are kept (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if args.study or args.full:
        for name in ("hidden", "train", "split", "stop", "out"):
            if getattr(args, name) is not None:
                raise RefnetError(
                    f"--{name} does not go with --study, which trains many networks"
                )
        options.check_outputs([args.keep, args.report])
        from refnet.cli import study  # Only now: multiprocessing is slow to import.

        return study.run(args, trial_from(args))
    if args.workers:
        raise RefnetError("--workers goes with --study: one network trains on one core")
    if args.runs and (args.out or args.report):
        raise RefnetError(
            "--out and --report are for one run, and do not go with --runs"
        )
    options.check_outputs([args.out, args.report])
    options.fix_seed(args)
    if args.runs:
        return many_runs(args, trial_from(args))
    return one_run(args, trial_from(args))


def trial_from(args: argparse.Namespace) -> Trial:
    given = {name: getattr(args, name) for name in Trial._fields}
    chosen = {name: value for name, value in given.items() if value is not None}
    return Trial(**chosen)


def trained(trial: Trial, marks: tuple[int, ...] = STUDY_EPOCHS) -> tuple[Run, bool]:
    """A run, and whether Ctrl-C cut it short."""
    run = Run(trial)
    began = time.monotonic()
    shown = began

    def watch(epoch: Epoch) -> None:
        nonlocal shown
        if time.monotonic() - shown > STATUS_SECONDS:
            shown = time.monotonic()
            left = format_duration((shown - began) * (trial.epochs / epoch.number - 1))
            where = f"epoch {epoch.number}/{trial.epochs}"
            show_status(f"{where}  loss {epoch.loss:.5f}  {left} left")

    try:
        run.go(marks, watch)
    except KeyboardInterrupt:
        if not run.curve:
            raise
        return run, True
    finally:
        show_status("")
    return run, False


def one_run(args: argparse.Namespace, trial: Trial) -> int:
    marks: tuple[int, ...] = STUDY_EPOCHS
    if args.report:
        marks += tuple(range(0, trial.epochs, max(1, trial.epochs // CHART_POINTS)))
    run, interrupted = trained(trial, marks)
    if interrupted:
        progress(f"interrupted after epoch {run.epoch}")
    if args.out:
        save(run.network, args.out)
    if args.report:
        write_text(args.report, report.page(title(run), args.typed, report_parts(run)))
    if args.json:
        print_json({**run_to_json(run), "interrupted": interrupted})
    else:
        tables = [align_rows(errors_table(run)), align_rows(confusion_table(run))]
        print(title(run), *tables, about_unseen(run), sep="\n\n")
    return int(interrupted)


def many_runs(args: argparse.Namespace, trial: Trial) -> int:
    ends: dict[int, Errors] = {}
    for seed in range(trial.seed, trial.seed + args.runs):
        run, interrupted = trained(trial._replace(seed=seed))
        if interrupted:
            if not ends:
                raise KeyboardInterrupt
            progress(f"interrupted after {len(ends)} runs")
            break
        ends[seed] = run.curve[-1]
        progress(f"seed {seed}: test error {ends[seed].test:.2%}")
    if args.json:
        middle = Errors(*map(median, zip(*ends.values())))
        runs = [{"seed": seed, **final_errors(end)} for seed, end in ends.items()]
        print_json({**trial._asdict(), **final_errors(middle), "runs": runs})
    else:
        print(f"Error in percent: median (range) of seeds {min(ends)} to {max(ends)}")
        print(align_rows(list(zip(COLUMNS, cells(list(ends.values()))))))
    return int(len(ends) < args.runs)
