"""What the studies share: many runs on all cores, kept in a file as they finish.

job     what one run is to do: a named tuple
record  what is kept of a finished run: anything that JSON can hold
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, as_completed
from dataclasses import dataclass
from typing import Any, Callable, Generic, NamedTuple, TypeVar

from refnet.cli.options import align_rows, format_duration, print_json, progress
from refnet.disk import read_text, write_text
from refnet.errors import RefnetError
from refnet.evolution.workers import process_pool
from refnet.files.fields import Fields, parse_json
from refnet.pictures import report
from refnet.tasks.summary import Summary

Job = TypeVar("Job", bound=NamedTuple)
Record = TypeVar("Record")

VERSION = 1
MAX_BYTES = 100_000_000  # A run takes under 1,000.


@dataclass
class Laboratory(Generic[Job, Record]):
    """How one study's runs are made, kept and timed."""

    format: str  # the name in its file
    perform: Callable[[Job], Record]
    read: Callable[[Fields, str], Record]  # from the file's runs, by a key
    work: Callable[[Job], int]  # roughly how long a job takes, in any unit
    seconds_per_work: Callable[[Job], float] | None = None  # if it can be predicted

    def records(
        self, jobs: Sequence[Job], path: str, workers: int | None
    ) -> list[Record]:
        """A record for each job. Only those that the file lacks are run."""
        kept = self.read_kept(path) if os.path.exists(path) else {}
        lacking = [job for job in jobs if make_key(job) not in kept]
        if lacking:
            workers = min(workers or os.cpu_count() or 1, len(lacking))
            try:
                self.announce(lacking, workers)
                self.complete(lacking, kept, path, workers)
            except KeyboardInterrupt:
                progress(f"any finished runs are in {path}; the same command resumes")
                raise
            except BrokenExecutor:
                message = f"a worker died; finished runs are in {path}"
                raise RefnetError(message) from None
        return [kept[make_key(job)] for job in jobs]

    def announce(self, jobs: list[Job], workers: int) -> None:
        line = f"{len(jobs)} runs to do, {workers} at a time"
        if self.seconds_per_work:
            seconds = sum(map(self.work, jobs)) * self.seconds_per_work(jobs[0])
            line += f": about {format_duration(seconds / workers)}"
        progress(line)
        if platform.python_implementation() != "PyPy":
            progress("PyPy is many times faster: run the same command with pypy3")

    def complete(
        self, jobs: list[Job], kept: dict[str, Record], path: str, workers: int
    ) -> None:
        """Run the jobs, and save the file after each."""
        document = {"format": self.format, "version": VERSION, "runs": kept}
        total = sum(map(self.work, jobs))
        done = 0
        began = time.monotonic()
        with process_pool(workers) as pool:
            futures = {pool.submit(self.perform, job): job for job in jobs}
            for count, future in enumerate(as_completed(futures), 1):
                job = futures[future]
                kept[make_key(job)] = future.result()
                write_text(path, json.dumps(document) + "\n")
                done += self.work(job)
                left = (time.monotonic() - began) * (total - done) / max(done, 1)
                progress(
                    f"{count} of {len(jobs)} done, about {format_duration(left)} left"
                )

    def read_kept(self, path: str) -> dict[str, Record]:
        text = read_text(path, MAX_BYTES)
        try:
            document = Fields(parse_json(text))
            if document.data.get("format") != self.format:
                raise RefnetError("not a file of this study")
            if document.data.get("version") != VERSION:
                raise RefnetError("not a version that this refnet can resume")
            runs = document.object("runs")
            return {name: self.read(runs, name) for name in runs.data}
        except RefnetError as error:
            message = f"{path}: {error}; name another file with --keep"
            raise RefnetError(message) from None


def make_key(job: NamedTuple) -> str:
    return " ".join(f"{name}={value}" for name, value in job._asdict().items())


def present_study(
    args: argparse.Namespace,
    title: str,
    summaries: list[Summary],
    runs: list[dict[str, Any]],
    charts: Sequence[str] = (),
) -> None:
    """Print the tables, or JSON with every run too, and write any report."""
    if args.report:
        parts = [*charts, *(report.table(*summary) for summary in summaries)]
        write_text(args.report, report.page(title, args.typed, parts))
    if args.json:
        tables = [summary._asdict() for summary in summaries]
        print_json({"tables": tables, "runs": runs})
    else:
        print(title)
        for summary in summaries:
            print(f"\n{summary.title}\n{align_rows([summary.header, *summary.rows])}")
