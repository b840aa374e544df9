"""Train a network to tell from a final tic-tac-toe board whether X has won. The
defaults repeat a student's study: backprop with one row in each step, at rate 0.1, for
5,000 epochs. That takes about a minute on CPython and a few seconds on PyPy."""

from __future__ import annotations

import argparse
import time
from statistics import median

from refnet.backprop.training import RATES, Epoch
from refnet.cli.options import (
    add_result_options,
    align_rows,
    check_outputs,
    fix_seed,
    format_duration,
    parse_whole,
    print_json,
    progress,
    show_status,
)
from refnet.cli.trial_summary import (
    describe_unseen_rows,
    errors_to_json,
    make_confusion_table,
    make_errors_table,
    make_report_parts,
    make_title,
    run_to_json,
)
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.files import save
from refnet.functions import ACTIVATIONS
from refnet.pictures import report
from refnet.tasks.study import COLUMNS, STOPS, format_error_cells
from refnet.tasks.tictactoe import ENCODINGS
from refnet.tasks.trial import STUDY_EPOCHS, Errors, Run, Trial

BOARDS = 958
MAX_RUNS = 1000
MAX_WORKERS = 1024
STATUS_SECONDS = 0.2  # The progress line is updated this often.
CHART_POINTS = 200  # The report's chart needs more epochs than the table shows.


def parse_layer_sizes(text: str) -> tuple[int, ...]:
    return tuple(parse_whole(1)(size.strip()) for size in text.split(","))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--hidden",
        type=parse_layer_sizes,
        metavar="N,N",
        help="the number of units in each hidden layer (default: 30)",
    )
    add(
        "--train",
        type=parse_whole(1, BOARDS - 1),
        metavar="N",
        help=f"how many of the {BOARDS} boards are training rows (default: 400)",
    )
    add(
        "--split",
        choices=["random", "ends"],
        help="draw the training rows at random (the default), or take them from "
        "the two ends of the sorted data set",
    )
    add(
        "--encoding",
        choices=ENCODINGS,
        help="the inputs for x, o and blank: binary is 1/0/0 (the default), "
        "signed is 1/-1/0, and one-hot has three inputs for each square",
    )
    add(
        "--epochs",
        type=parse_whole(0),
        metavar="N",
        help="the largest number of epochs (default: 5000)",
    )
    add(
        "--stop",
        choices=STOPS,
        help="perfect stops when no training row is wrong; "
        "epochs runs all the epochs (the default)",
    )
    add(
        "--runs",
        type=parse_whole(1, MAX_RUNS),
        metavar="N",
        help="run N consecutive seeds, starting at --seed, "
        "and print the median and the range",
    )
    add_result_options(parser)
    add_training_options(parser)
    add_study_options(parser)


def add_training_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("other ways to train").add_argument
    add(
        "--activation",
        choices=ACTIVATIONS,
        metavar="NAME",
        help="the activation of the hidden units (default: logistic)",
    )
    add(
        "--weight-range",
        type=float,
        metavar="X",
        help="weights start within ±X (default: 1)",
    )
    add(
        "--loss",
        choices=["squared", "cross_entropy"],
        help="the loss to minimize (default: squared)",
    )
    add("--optimizer", choices=RATES, help="the optimizer (default: descent)")
    add(
        "--rate",
        type=float,
        metavar="X",
        help="the learning rate (default: 0.1, or 0.001 for adam)",
    )
    add(
        "--batch",
        type=parse_whole(1),
        metavar="N",
        help="the number of rows in each step (default: 1)",
    )
    add("--momentum", type=float, metavar="X", help="the momentum (default: 0)")
    add("--decay", type=float, metavar="X", help="the weight decay (default: 0)")


def add_study_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the whole study").add_argument
    add(
        "--study",
        action="store_true",
        help="repeat the study, by default with seeds 1 to 5, "
        "and print its tables beside the new results",
    )
    add(
        "--full",
        action="store_true",
        help="like --study, but combine every size of up to 3 layers "
        "with every split and stopping rule",
    )
    add(
        "--workers",
        type=parse_whole(1, MAX_WORKERS),
        metavar="N",
        help="the number of processes (default: one for each core)",
    )
    add(
        "--keep",
        default="refnet-study.json",
        metavar="FILE",
        help="the file that keeps finished runs, so that the study can resume "
        "(default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if args.study or args.full:
        for name in ("hidden", "train", "split", "stop", "out"):
            if getattr(args, name) is not None:
                raise RefnetError(
                    f"--{name} cannot be used with --study, which trains many networks"
                )
        check_outputs([args.keep, args.report])
        # The import is here because multiprocessing is slow to import.
        from refnet.cli import study

        return study.run(args, read_trial(args))
    if args.workers:
        raise RefnetError("--workers needs --study, because a single run uses one core")
    if args.runs and (args.out or args.report):
        raise RefnetError(
            "--out and --report are for a single run, and cannot be used with --runs"
        )
    check_outputs([args.out, args.report])
    fix_seed(args)
    if args.runs:
        return run_many_seeds(args, read_trial(args))
    return run_one_seed(args, read_trial(args))


def read_trial(args: argparse.Namespace) -> Trial:
    """Options that the user did not give keep the defaults of `Trial`."""
    given = {name: getattr(args, name) for name in Trial._fields}
    chosen = {name: value for name, value in given.items() if value is not None}
    return Trial(**chosen)


def train_with_progress(
    trial: Trial, marks: tuple[int, ...] = STUDY_EPOCHS
) -> tuple[Run, bool]:
    """Return the trained run, and whether Ctrl-C interrupted the training."""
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


def run_one_seed(args: argparse.Namespace, trial: Trial) -> int:
    marks: tuple[int, ...] = STUDY_EPOCHS
    if args.report:
        marks += tuple(range(0, trial.epochs, max(1, trial.epochs // CHART_POINTS)))
    run, interrupted = train_with_progress(trial, marks)
    if interrupted:
        progress(f"interrupted after epoch {run.epoch}")
    if args.out:
        save(run.network, args.out)
    if args.report:
        write_text(
            args.report,
            report.page(make_title(run), args.typed, make_report_parts(run)),
        )
    if args.json:
        print_json({**run_to_json(run), "interrupted": interrupted})
    else:
        tables = [
            align_rows(make_errors_table(run)),
            align_rows(make_confusion_table(run)),
        ]
        print(make_title(run), *tables, describe_unseen_rows(run), sep="\n\n")
    return int(interrupted)


def run_many_seeds(args: argparse.Namespace, trial: Trial) -> int:
    finals: dict[int, Errors] = {}
    for seed in range(trial.seed, trial.seed + args.runs):
        run, interrupted = train_with_progress(trial._replace(seed=seed))
        if interrupted:
            if not finals:
                raise KeyboardInterrupt
            progress(f"interrupted after {len(finals)} runs")
            break
        finals[seed] = run.curve[-1]
        progress(f"seed {seed}: test error {finals[seed].test:.2%}")
    if args.json:
        medians = Errors(*map(median, zip(*finals.values())))
        runs = [
            {"seed": seed, **errors_to_json(errors)} for seed, errors in finals.items()
        ]
        print_json({**trial._asdict(), **errors_to_json(medians), "runs": runs})
    else:
        print(
            f"Error in percent: median (range) of seeds {min(finals)} to {max(finals)}"
        )
        print(align_rows(list(zip(COLUMNS, format_error_cells(list(finals.values()))))))
    return int(len(finals) < args.runs)
