"""Runs one check: the handshake, then each case, and then the report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, Callable

from refnet.disk import PathLike
from refnet.errors import RefnetError, require_choice, require_number
from refnet.oracle.adapters import (
    HELLO,
    Channel,
    FunctionChannel,
    NoReply,
    ProcessChannel,
    TimedOut,
)
from refnet.oracle.catalog import (
    MAX_QUOTED,
    OPERATIONS,
    RULES,
    SECTIONS,
    get_family,
    judge_reply,
    list_tested_rules,
)
from refnet.oracle.explaining import Explainer
from refnet.oracle.findings import Finding
from refnet.oracle.handshake import OPTIONAL, read_profile
from refnet.oracle.known import KnownDeviation, read_known
from refnet.oracle.profile import Json, Profile
from refnet.oracle.report import CaseResult, Failure, Report
from refnet.oracle.requests import Unsupported, list_needs
from refnet.oracle.section import Rule
from refnet.oracle.suite import Prepared, list_suite

CASES = 30
MAX_CASES = 100_000
TIMEOUT = 10.0
TIMEOUT_RANGE = (0.01, 86_400)
# These limits count requests in a row that got no reply. With the default timeout, a
# check of an adapter that always hangs ends after 50 seconds, and a single broken
# operation does not end the check.
UNANSWERED_TO_END_OPERATION = 5
HANGS_TO_END_OPERATION = 3
HANGS_TO_END_CHECK = 5


def check(
    adapter: Callable[[Json], Any] | Sequence[str],
    *,
    seed: int = 0,
    cases: int = CASES,
    only: Iterable[str] = (),
    known: PathLike | None = None,
    timeout: float = TIMEOUT,
    watch: Callable[[str], object] | None = None,
) -> Report:
    """Test another implementation of NEAT or backprop against the specification.

    The oracle sends small cases to the adapter and judges each reply. It shrinks the
    failing cases, and groups them by their cause. docs/protocol.md describes the
    requests and the replies.

    Args:
        adapter: Either a function that takes a request and returns a reply, both as
            dicts, or a command that starts an adapter process, as a list of words such
            as `["node", "adapter.js"]`.
        seed: The seed of the random cases. It also decides the `seed` in requests whose
            answer is random.
        cases: How many random cases to run for each operation, from 0 to 100,000, in
            addition to the named cases. The expensive operations `start`, `run` and
            `replay` get fewer.
        only: The operations or cases to run, such as `["crossover", "forward/cycle"]`.
            By default all are run.
        known: The path of a JSON file of known deviations, which do not fail the check.
        timeout: How many seconds an adapter process may take for each reply. A function
            has no time limit.
        watch: A function that is called with a line of progress before each case.

    Returns:
        A `Report`, which is true if the check succeeded.
    """
    require_number("seed", seed, whole=True)
    require_number("cases", cases, 0, MAX_CASES, whole=True)
    require_number("timeout", timeout, *TIMEOUT_RANGE)
    if isinstance(adapter, str) or not adapter:
        raise RefnetError("the adapter must be a function, or a command as a list")
    chosen = [only] if isinstance(only, str) else list(only)
    for name in chosen:
        require_choice("operation", name.partition("/")[0], OPERATIONS)
    deviations = read_known(known)

    channel = (
        FunctionChannel(adapter)
        if callable(adapter)
        else ProcessChannel(adapter, timeout)
    )
    results = []
    with closing(channel):
        profile = shake_hands(channel)
        runner = Runner(channel, profile, deviations)
        plan = make_plan(profile, seed, cases, chosen)
        for number, (name, prepare) in enumerate(plan.items(), 1):
            if watch:
                watch(f"case {number:,} of {len(plan):,}: {name}")
            results.append(runner.try_case(name, prepare))
        runner.explainer.find_hints()
    if channel.stray is not None:
        message = (
            "the adapter printed a line that is not a reply; print it to standard "
            "error instead"
        )
        finding = Finding("P2", message, actual=channel.stray)
        failure = Failure("P2", "", results[0].name, None, finding)
        results.append(CaseResult("protocol/stray-line", [failure]))

    facts = {"seed": seed, "cases": cases}
    failed = any(result.failures for result in results)
    gaps = {rule: explain_gap(RULES[rule], profile, chosen, failed) for rule in RULES}
    # An adapter that names no activation or aggregation has not declared these two.
    has_default = profile.gains == OPTIONAL["activations"]
    implied = {"aggregation:sum", "activation:logistic" if has_default else ""}
    features = sorted(profile.features - implied)
    declared = [] if chosen else [*profile.operations, *features]
    report = Report(profile.name, facts, results, gaps, deviations, declared)
    report.rerun = lambda case: f"check(adapter, {seed=}, {cases=}, only=[{case!r}])"
    return report


def shake_hands(channel: Channel) -> Profile:
    try:
        reply = channel.ask(HELLO)
        if "error" in reply:
            raise RefnetError(f"the adapter failed: {reply['error']!s:.{MAX_QUOTED}}")
        return read_profile(reply)
    except (NoReply, RefnetError) as error:
        raise RefnetError(f"in the handshake: {error}") from None


def make_plan(
    profile: Profile, seed: int, cases: int, chosen: list[str]
) -> dict[str, Callable[[], Prepared]]:
    """Map the name of each case to run to the function that prepares the case."""
    plan: dict[str, Callable[[], Prepared]] = {}
    for op in OPERATIONS:
        if not chosen or op in chosen:
            plan.update(list_suite(op, profile, seed, cases))
        elif wanted := [name for name in chosen if name.startswith(f"{op}/")]:
            own = dict(list_suite(op, profile, seed, cases))
            for name in wanted:
                require_choice("case", name, own)
            plan.update((name, own[name]) for name in own if name in wanted)
    return plan


class Runner:
    """Sends the cases to the adapter, and gives up if the adapter keeps failing."""

    def __init__(
        self, channel: Channel, profile: Profile, deviations: list[KnownDeviation]
    ):
        self.channel = channel
        self.profile = profile
        self.explainer = Explainer(channel, profile, deviations)
        # The latest requests in a row that got no reply, each with its operation.
        self.unanswered: list[tuple[str, NoReply, Failure]] = []

    def try_case(self, name: str, prepare: Callable[[], Prepared]) -> CaseResult:
        op = name.partition("/")[0]
        about = frozenset[str]()
        try:
            if op not in self.profile.operations:
                raise Unsupported("the operation is not declared")
            case, request = prepare()
            about = frozenset({op, *list_needs(request), *case.about})
            if self.has_given_up(op):
                _, _, failure = self.unanswered[-1]
                return CaseResult(name, [failure], "the adapter kept failing")
            reply = self.channel.ask(request)
            self.unanswered = []
            evidence = judge_reply(request, reply, self.profile)
        except Unsupported as unsupported:
            return CaseResult(name, [], str(unsupported), about=about)
        except NoReply as no_reply:
            finding = Finding(no_reply.rule, str(no_reply))
            failure = self.explainer.record((no_reply.rule, op), name, request, finding)
            failure.is_degenerate = False
            self.unanswered.append((op, no_reply, failure))
            return CaseResult(name, [failure], about=about)
        failures = self.explainer.explain(name, case, request, evidence.findings)
        held = frozenset(list_tested_rules(request, evidence, self.profile))
        return CaseResult(name, failures, held=held, about=about)

    def has_given_up(self, op: str) -> bool:
        unanswered = [no_reply for where, no_reply, _ in self.unanswered if where == op]
        hangs = [
            where
            for where, no_reply, _ in self.unanswered
            if isinstance(no_reply, TimedOut)
        ]
        return (
            len(unanswered) >= UNANSWERED_TO_END_OPERATION
            or hangs.count(op) >= HANGS_TO_END_OPERATION
            or len(hangs) >= HANGS_TO_END_CHECK
        )


def explain_gap(rule: Rule, profile: Profile, chosen: list[str], failed: bool) -> str:
    """Say why a rule was not checked. A section without operations needs `run`."""
    if chosen:
        return "only some cases were asked for"
    [section] = [
        each for each in SECTIONS if each.__name__.endswith(f".{rule.section}")
    ]
    # The operations of a family test each other's rules, as `train` tests gradients.
    families = set(map(get_family, getattr(section, "OPERATIONS", ["run"])))
    if families.isdisjoint(map(get_family, profile.operations)):
        return "the adapter declares no operation for these rules"
    why = "these rules need another operation or feature, or more evidence"
    return f"{why}, or are hidden by a failure" if failed else why
