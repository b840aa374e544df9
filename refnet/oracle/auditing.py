"""Runs one audit: reads a log line by line, and judges each line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Callable, Union

from refnet.disk import ENCODING_ADVICE, PathLike, read_text
from refnet.errors import RefnetError, require_choice
from refnet.files.fields import Fields, parse_json
from refnet.oracle.catalog import RULES
from refnet.oracle.handshake import OPTIONAL, read_profile
from refnet.oracle.hints import is_departure, list_hints
from refnet.oracle.known import MAX_BYTES, locate_errors, read_known
from refnet.oracle.profile import PROTOCOL, SETTINGS, Json, Profile
from refnet.oracle.report import CaseResult, Failure, Report
from refnet.oracle.rules.runs import RUN, RunJudge
from refnet.oracle.section import Rule
from refnet.oracle.steps import TRAINING, StepJudge

# Characters, which is about a million genes in one generation.
MAX_LINE = 100_000_000
DECLARABLE = [*OPTIONAL, *RUN, *TRAINING]
STEP_DATA = {"rows", "targets", "before", "after"}
DATA = STEP_DATA | {"genomes", "fitnesses", "species"}
# A hint is tried on twice as many lines as the failure needed, plus this many.
EXTRA_LINES = 30
LogJudge = Union[RunJudge, StepJudge]


def audit(
    path: PathLike,
    *,
    declare: PathLike | None = None,
    known: PathLike | None = None,
    encoding: str = "utf-8",
    watch: Callable[[str], object] | None = None,
) -> Report:
    """Test a logged run of NEAT or backprop against the specification.

    An audit needs no adapter. It judges the rules that have a star in docs/spec.md, and
    measures some rates, such as how often weights are mutated. docs/oracle.md describes
    the log's format.

    Args:
        path: The path of the log, which has one line of JSON for each generation or
            each training step. A NEAT log needs at least two generations. The log may
            be a pipe, but the report then has no hints.
        declare: The path of a JSON file of settings and conventions. They override
            those in the log.
        known: The path of a JSON file of known deviations, which do not fail the audit.
        encoding: The text encoding of the log.
        watch: A function that is called with a line of progress after each generation
            or step.

    Returns:
        A `Report`, which is true if the audit succeeded. It counts rules, not cases.
    """
    deviations = read_known(known)
    log = Log(path, encoding, read_declaration(declare))
    # For each finding, the generation or step that showed it.
    found_at: list[int] = []
    for number, judge in enumerate(log.judge_lines(), 1):
        found_at += [number] * (len(judge.evidence.findings) - len(found_at))
        if watch:
            watch(f"{judge.kind} {number:,}")
    evidence = judge.evidence
    if isinstance(judge, RunJudge) and number < 2:
        raise RefnetError(
            f"{path}: has only one generation, but an audit needs at least two"
        )

    failures: dict[str, list[Failure]] = {}  # by rule
    for finding, last in zip(evidence.findings, found_at):
        assert finding.rule is not None
        failure = Failure(finding.rule, finding.detail, "", None, finding)
        failures.setdefault(failure.rule, []).append(failure)
        if os.path.isfile(path):  # A pipe cannot be read again.
            # A log has only one value of each setting. So it cannot show that the
            # implementation has fixed the setting, and such hints are left out.
            hints = list_hints(failure.rule, finding, log.profile)
            choices = (hint for hint in hints if "settings" not in hint)
            failure.hint = next(
                (h for h in choices if log.is_fixed_by(h, failure, last)), None
            )
            failure.is_departure = is_departure(failure.hint, log.profile)
    op = "run" if isinstance(judge, RunJudge) else "train"
    stopped = op == "train" and bool(failures)
    gaps = {
        number: explain_log_gap(rule, log.profile, stopped)
        for number, rule in RULES.items()
        if rule.in_logs and (number[0] in "ELBU") == (op == "train")
    }
    results = [
        CaseResult(f"{op}/{rule}", failures.get(rule, []), held=frozenset([rule]))
        for rule in gaps
        if rule in failures or rule in evidence.held
    ]
    facts = {"kind": judge.kind, "lines": number, "measured": judge.list_rates()}
    return Report(log.profile.name, facts, results, gaps, deviations)


def explain_log_gap(rule: Rule, profile: Profile, stopped: bool) -> str:
    """Say why a log left a rule unchecked."""
    if stopped:
        return "the audit stops at the first wrong step"
    if any(f"`{name}`" in rule.text for name in SETTINGS.keys() - profile.settings):
        return "the settings of these rules are not declared"
    return "the log has too little evidence"


def read_declaration(path: PathLike | None) -> Json:
    if path is None:
        return {}
    text = read_text(path, MAX_BYTES)
    with locate_errors(str(path)):
        declaration = parse_object(text).data
        read_log_profile(declaration, strict=True)
        return declaration


def parse_object(text: str) -> Fields:
    data = parse_json(text)
    if not isinstance(data, dict):
        raise RefnetError("must be a JSON object, in braces")
    return Fields(data)


def read_log_profile(declaration: Json, strict: bool) -> Profile:
    """Read a declaration.

    If `strict` is false, other keys are ignored, as in a line of data.
    """
    for key in declaration if strict else []:
        require_choice("key", key, DECLARABLE)
    hello = {key: declaration[key] for key in OPTIONAL if key in declaration}
    return read_profile({"protocol": PROTOCOL, "operations": []} | hello)


def read_lines(path: PathLike, encoding: str) -> Iterator[tuple[str, str]]:
    """Yield each line that is not empty, with its file and line number for messages."""
    try:
        with open(path, encoding=encoding) as file:
            lines = iter(lambda: file.readline(MAX_LINE), "")
            for number, line in enumerate(lines, 1):
                place = f"{path}, line {number}"
                if len(line) == MAX_LINE:
                    limit = f"{MAX_LINE:,} characters"
                    raise RefnetError(
                        f"{place}: the line is longer than the limit of {limit}"
                    )
                if not line.isspace():
                    yield place, line.removeprefix("\ufeff")
    except OSError as error:
        raise RefnetError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeError:
        fault = f"not {encoding.upper()} text; {ENCODING_ADVICE}"
        raise RefnetError(f"{path}: {fault}") from None
    except LookupError:
        raise RefnetError(f"unknown encoding {encoding!r}; {ENCODING_ADVICE}") from None


class Log:
    """A log file, which is read again for each hint that is tried."""

    def __init__(self, path: PathLike, encoding: str, declared: Json) -> None:
        self.path = path
        self.encoding = encoding
        self.declared = declared
        # The default, until the log has been read.
        self.profile = read_log_profile({}, strict=True)

    def judge_lines(self, hint: Json | None = None) -> Iterator[LogJudge]:
        """Read from the start, and yield the judge after each generation or step."""
        declaration: Json = {"name": os.path.basename(self.path)}
        judge: LogJudge | None = None
        number = 0
        for place, line in read_lines(self.path, self.encoding):
            with locate_errors(place):
                entry = parse_object(line.rstrip())
                if judge is None:
                    is_data = not entry.data.keys().isdisjoint(DATA)
                    read_log_profile(entry.data, strict=not is_data)
                    declaration |= entry.data
                    if not is_data:
                        continue
                    judge = self.make_judge(declaration, hint or {})
                number += 1
                judge.read(entry, number)
            yield judge
        if judge is None:
            raise RefnetError(f"{self.path}: has no generation and no step")

    def make_judge(self, first: Json, hint: Json) -> LogJudge:
        declaration = {key: first[key] for key in DECLARABLE if key in first}
        for key, value in self.declared.items():
            is_table = key in ("settings", "conventions")
            declaration[key] = first.get(key, {}) | value if is_table else value
        self.profile = read_log_profile(declaration, strict=True)
        kind = StepJudge if first.keys() & STEP_DATA else RunJudge
        return kind(declaration, self.profile.with_declaration(hint))

    def is_fixed_by(self, hint: Json, failure: Failure, found_at: int) -> bool:
        """Whether, with a hint, the failure disappears and its rule is seen to hold."""
        for number, judge in enumerate(self.judge_lines(hint), 1):
            rules = {finding.rule for finding in judge.evidence.findings}
            if failure.rule in rules or (rules and isinstance(judge, StepJudge)):
                return False
            if number >= 2 * found_at + EXTRA_LINES:
                break
        return failure.rule in judge.evidence.held
