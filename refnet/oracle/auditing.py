"""One audit from start to end: a log is read a line at a time, and judged."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable, Union

from refnet.disk import ENCODING_ADVICE, PathLike, read_text
from refnet.errors import RefnetError, require_choice
from refnet.files.fields import Fields, parse
from refnet.oracle.catalog import RULES
from refnet.oracle.handshake import OPTIONAL, read_profile
from refnet.oracle.hints import is_departure, list_hints
from refnet.oracle.known import MAX_BYTES, read_known
from refnet.oracle.profile import PROTOCOL, SETTINGS, Json, Profile
from refnet.oracle.report import CaseResult, Failure, Report
from refnet.oracle.rules.runs import RUN, RunJudge
from refnet.oracle.section import Rule
from refnet.oracle.steps import TRAINING, StepJudge

MAX_LINE = 100_000_000  # characters: about a million genes in one generation
DECLARABLE = [*OPTIONAL, *RUN, *TRAINING]
STEP_DATA = {"rows", "targets", "before", "after"}
DATA = STEP_DATA | {"genomes", "fitnesses", "species"}
RETRIED = 30  # A hint must hold twice as long as the failure took, and so many lines.
LogJudge = Union[RunJudge, StepJudge]


def audit(
    path: PathLike,
    *,
    declare: PathLike | None = None,
    known: PathLike | None = None,
    encoding: str = "utf-8",
    watch: Callable[[str], object] | None = None,
) -> Report:
    """Judge a logged run of NEAT or of backprop.

    `declare` is a JSON file of settings and conventions, which overrule those in
    the log. `known` is a file of known deviations. `encoding` is that of the log.
    `watch` is given lines of progress.
    """
    excuses = read_known(known)
    log = Log(path, encoding, read_declaration(declare))
    found_at: list[int] = []  # the number of the entry that showed each finding
    for number, judge in enumerate(log.judged(), 1):
        found_at += [number] * (len(judge.evidence.findings) - len(found_at))
        if watch:
            watch(f"{judge.kind} {number:,}")
    evidence = judge.evidence
    if isinstance(judge, RunJudge) and number < 2:
        raise RefnetError(f"{path}: has one generation, so it shows no breeding")

    failures: dict[str, list[Failure]] = {}  # by rule
    for finding, last in zip(evidence.findings, found_at):
        assert finding.rule is not None
        failure = Failure(finding.rule, finding.detail, "", None, finding)
        failures.setdefault(failure.rule, []).append(failure)
        if os.path.isfile(path):  # A pipe cannot be read again.
            # A log has one value of each setting, so it cannot show that it is fixed.
            hints = list_hints(failure.rule, finding, log.profile)
            choices = (hint for hint in hints if "settings" not in hint)
            failure.hint = next(
                (h for h in choices if log.helps(h, failure, last)), None
            )
            failure.is_departure = is_departure(failure.hint, log.profile)
    op = "run" if isinstance(judge, RunJudge) else "train"
    gaps = {
        number: explain_silence(rule, log.profile)
        for number, rule in RULES.items()
        if rule.in_logs and (number[0] in "ELBU") == (op == "train")
    }
    results = [
        CaseResult(f"{op}/{rule}", failures.get(rule, []), held=frozenset([rule]))
        for rule in gaps
        if rule in failures or rule in evidence.held
    ]
    facts = {"kind": judge.kind, "lines": number, "measured": judge.list_rates()}
    return Report(log.profile.name, facts, results, gaps, excuses)


def explain_silence(rule: Rule, profile: Profile) -> str:
    """Why a log would leave a rule unchecked."""
    if any(f"`{name}`" in rule.text for name in SETTINGS.keys() - profile.settings):
        return "their settings are not declared"
    return "the log has too little evidence"


def read_declaration(path: PathLike | None) -> Json:
    if path is None:
        return {}
    text = read_text(path, MAX_BYTES)
    with named(str(path)):
        declaration = object_of(text).data
        profile_of(declaration, strict=True)
        return declaration


@contextmanager
def named(place: str) -> Iterator[None]:
    """Put the place before the message of any bad input."""
    try:
        yield
    except RefnetError as error:
        raise RefnetError(f"{place}: {error}") from None
    except OverflowError:
        raise RefnetError(f"{place}: a number is too large to work with") from None


def object_of(text: str) -> Fields:
    data = parse(text)
    if not isinstance(data, dict):
        raise RefnetError("must be a JSON object, in braces")
    return Fields(data)


def profile_of(declaration: Json, strict: bool) -> Profile:
    """A line of data may have keys of its own. A declaration by itself may not."""
    for key in declaration if strict else []:
        require_choice("key", key, DECLARABLE)
    hello = {key: declaration[key] for key in OPTIONAL if key in declaration}
    return read_profile({"protocol": PROTOCOL, "operations": []} | hello)


def lines_of(path: PathLike, encoding: str) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, after the words for its place."""
    try:
        with open(path, encoding=encoding) as file:
            lines = iter(lambda: file.readline(MAX_LINE), "")
            for number, line in enumerate(lines, 1):
                place = f"{path}, line {number}"
                if len(line) == MAX_LINE:
                    limit = f"{MAX_LINE:,} characters"
                    raise RefnetError(f"{place}: longer than the limit of {limit}")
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
    def __init__(self, path: PathLike, encoding: str, declared: Json) -> None:
        self.path = path
        self.encoding = encoding
        self.declared = declared
        self.profile = profile_of({}, strict=True)  # until the log has been read

    def judged(self, hint: Json | None = None) -> Iterator[LogJudge]:
        """Read from the start, and give the judge after each generation or step."""
        declaration: Json = {"name": os.path.basename(self.path)}
        judge: LogJudge | None = None
        number = 0
        for place, line in lines_of(self.path, self.encoding):
            with named(place):
                entry = object_of(line.rstrip())
                if judge is None:
                    is_data = not entry.data.keys().isdisjoint(DATA)
                    profile_of(entry.data, strict=not is_data)
                    declaration |= entry.data
                    if not is_data:
                        continue
                    judge = self.judge_for(declaration, hint or {})
                number += 1
                judge.read(entry, number)
            yield judge
        if judge is None:
            raise RefnetError(f"{self.path}: has no generation and no step")

    def judge_for(self, first: Json, hint: Json) -> LogJudge:
        declaration = {key: first[key] for key in DECLARABLE if key in first}
        for key, value in self.declared.items():
            is_table = key in ("settings", "conventions")
            declaration[key] = first.get(key, {}) | value if is_table else value
        self.profile = profile_of(declaration, strict=True)
        kind = StepJudge if first.keys() & STEP_DATA else RunJudge
        return kind(declaration, self.profile.declaring(hint))

    def helps(self, hint: Json, failure: Failure, found_at: int) -> bool:
        """Whether the failure gives way to evidence for its rule, given the hint."""
        for number, judge in enumerate(self.judged(hint), 1):
            rules = {finding.rule for finding in judge.evidence.findings}
            if failure.rule in rules or (rules and isinstance(judge, StepJudge)):
                return False
            if number >= 2 * found_at + RETRIED:
                break
        return failure.rule in judge.evidence.held
