"""Searches for a hint: a declaration that would make a failure go away."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from refnet.oracle.adapters import Channel, NoReply
from refnet.oracle.catalog import (
    CONVENTIONS,
    GUESSES,
    is_warning,
    judge_reply,
    list_tested_rules,
)
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.report import Failure
from refnet.oracle.requests import Unsupported
from refnet.oracle.section import Case
from refnet.oracle.suite import make_request, require_stable

# At most this many failed cases, and this many passed cases, are run again to test a
# hint.
MAX_RERUNS = 40
# This many replies are cached. Most hints change how a reply is judged and leave the
# request the same.
CACHED_REPLIES = 4


def list_hints(rule: str, finding: Finding, profile: Profile) -> Iterator[Json]:
    """Yield the declarations that may explain a failure, the most likely first."""

    # A letter alone means all the rules with that letter.
    def affects_rule(rules: str) -> bool:
        return rule in rules.split() or rule[0] in rules.split()

    for name, (values, explains) in CONVENTIONS.items():
        for choice in str(values).split() if affects_rule(explains) else []:
            if not profile.follows(name, choice):
                yield {"conventions": {name: choice}}
    if finding.advice:
        yield finding.advice
    yield from (declaration for rules, declaration in GUESSES if affects_rule(rules))


def is_departure(hint: Json | None, profile: Profile) -> bool:
    """Whether a hint names a choice that the implementation is free to make.

    Ignoring a setting, or contradicting a declaration, is a fault instead.
    """
    if not hint or hint.keys() & {"settings", "activations"}:
        return False
    defaults = {name: str(c.values).split()[0] for name, c in CONVENTIONS.items()}
    return all(
        profile.follows(name, defaults[name]) for name in hint.get("conventions", {})
    )


class Asker:
    """Sends the adapter the extra requests that shrinking and hints need."""

    def __init__(self, channel: Channel) -> None:
        self.ask = lru_cache(CACHED_REPLIES)(lambda text: channel.ask(json.loads(text)))
        # After a request gets no reply, send no more, because each could take a whole
        # timeout.
        self.is_lost = False

    def send_case(
        self,
        case: Case,
        profile: Profile,
        stable: bool = False,
        settings: Json | None = None,
    ) -> tuple[Json, Evidence]:
        """Send a case, and return its request and the evidence from the reply.

        Raises Unsupported if the case cannot be sent. If `settings` are given, the
        adapter receives them, but the reply is still judged by the profile's settings.
        """
        if self.is_lost or case.draft["op"] not in profile.operations:
            raise Unsupported("the adapter cannot answer this case")
        request = make_request(case, profile)
        if stable:
            require_stable(request, profile)
        asked = request | {"settings": settings} if settings else request
        try:
            reply = self.ask(json.dumps(asked))
        except NoReply:
            self.is_lost = True
            raise Unsupported("the adapter did not reply") from None
        return request, judge_reply(request, reply, profile)

    def find_hint(
        self,
        failure: Failure,
        failed: Sequence[Case],
        passed: Sequence[Case],
        declared: Profile,
    ) -> Json | None:
        """Find a hint that fixes the failed cases and breaks no related passed case."""

        def fixes_case(hint: Json, case: Case) -> bool | None:
            """Whether a hint fixes a case.

            None means that it only turns the test off.
            """
            profile = declared.with_declaration(hint)
            try:
                answers = [self.send_case(case, profile)]
                # A hint that changes the settings must hold for the original ones too.
                original = make_request(case, declared).get("settings")
                if original != answers[0][0].get("settings"):
                    answers.append(self.send_case(case, profile, settings=original))
            except Unsupported:
                return False if self.is_lost else None
            if any(
                f.rule in (None, failure.rule) for _, e in answers for f in e.findings
            ):
                return False
            return failure.rule in list_tested_rules(*answers[0], profile) or None

        def breaks_case(hint: Json, case: Case) -> bool:
            with suppress(Unsupported):
                _, evidence = self.send_case(case, declared.with_declaration(hint))
                return not all(is_warning(each.rule) for each in evidence.findings)
            return False

        def is_right_hint(hint: Json) -> bool:
            verdicts = set()
            for case in failed[:MAX_RERUNS]:
                verdicts.add(fixes_case(hint, case))
                if False in verdicts:
                    return False
            # The sample includes cases of every operation in the family.
            sample = passed[:: 1 + len(passed) // MAX_RERUNS]
            if True not in verdicts:
                return False
            broken = next((case for case in sample if breaks_case(hint, case)), None)
            op = broken and broken.draft["op"]
            if op and op != failed[0].draft["op"] and not failure.finding.note:
                failure.finding.note = (
                    f"these answers fit {json.dumps(hint)}, but the answers to {op} "
                    "do not"
                )
            return not broken

        hints = list(list_hints(failure.rule, failure.finding, declared))
        # The first case may need one convention, and other cases may need a second as
        # well.
        starts = (
            h["conventions"]
            for h in hints
            if "conventions" in h and fixes_case(h, failed[0])
        )
        pairs = (
            {"conventions": first | more}
            for first in starts
            for more in list_related(first)
        )
        return next(filter(is_right_hint, chain(hints, pairs)), None)


def list_related(choice: Json) -> Iterator[Json]:
    """Yield the choices of other conventions that affect one of the same rules."""
    [own] = choice
    rules = set(CONVENTIONS[own].explains.split())
    for name, (values, explains) in CONVENTIONS.items():
        if name != own and rules & set(explains.split()):
            yield from ({name: value} for value in str(values).split()[1:])
