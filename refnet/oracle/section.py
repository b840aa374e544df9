"""The parts of a section of the specification.

Each module in rules/ defines some of these names:

RULES           the rules, each as "NUMBER source: text". A star after the number means
                that `audit` judges the rule too. A report shows the first sentence.
CONVENTIONS     the points of these rules on which correct implementations differ
GUESSES         pairs of some rules and a declaration that often explains their failure
OPERATIONS      the kinds of request that test the rules, with their cases and judges
list_traits     which rules a wrong number may break, for a request with a network
list_runs       cases for the operation `run`
judge_breeding  a judge of how one generation was bred from the previous generation

A judge either raises a Finding or returns Evidence. Evidence holds the rules that were
tested, and any findings after which the judge could continue.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Callable, NamedTuple

from refnet.files.fields import Fields
from refnet.network import Network
from refnet.oracle.findings import Evidence
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import run_rows
from refnet.rng import Rng

RULE = re.compile(r"^([A-Z]\d+)(\*?) (.*?): (.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL)

# A trait is a rule that a case depends on, with a detail such as an activation's name.
# A wrong number does not show which rule is broken. So shrinking removes every trait
# that the failure does not need, and the remaining trait with the lowest rank is
# reported.
Trait = tuple[str, str]
# A rank, a rule, a detail, and whether the case has this trait.
Candidate = tuple[int, str, str, object]
EXTREME, OPTION, SHAPE, FUNCTION, DEPTH, BASIC = range(6)  # the ranks

# Drafts by the names of their cases. Under the key "about", a draft may list the
# features that it tests. The case is skipped if one of them is not declared.
Cases = dict[str, Json]


class Rule(NamedTuple):
    section: str
    source: str
    text: str
    in_logs: bool  # whether `audit` judges the rule

    def summarize(self) -> str:
        """Return the rule's first sentence."""
        return self.text.partition(". ")[0].rstrip(".") + "."


def read_rules(text: str, section: str) -> dict[str, Rule]:
    return {
        number: Rule(section, source, " ".join(words.split()), bool(star))
        for number, star, source, words in RULE.findall(text)
    }


class Convention(NamedTuple):
    # Either the choices, separated by spaces and with refnet's first, or a default
    # number.
    values: str | float
    # The rules whose failure this convention may explain. This is empty for a
    # convention that only turns a check off. Such a convention would excuse a bug too,
    # so no report suggests it.
    explains: str = ""


class Case(NamedTuple):
    name: str  # without the operation, and empty for a random case
    draft: Json
    about: tuple[str, ...] = ()  # the features that the case tests


class Operation(NamedTuple):
    """One kind of request, with the functions that make its cases and judge it."""

    list_cases: Callable[[str, Profile], Cases]  # the named cases
    draw_case: Callable[[str, Profile, Rng], Json]  # a random draft
    judge: Callable[[Json, Fields, Profile], Evidence]
    rule: str  # the rule to report if the implementation answers with an error
    # The operations of a family usually share code, so one fault shows in all of them.
    family: str = ""
    # The right reply, for an operation that has only one.
    answer: Callable[[Json, Profile], Json] | None = None
    # Adjusts a request to the declared conventions, in place.
    tailor: Callable[[Json, Profile], None] | None = None
    traits: Callable[[Json, Profile], list[Candidate]] | None = None
    # Yields the network after each forward pass that the request needs.
    passes: Callable[[Json, Profile], Iterator[Network]] = run_rows
    cost: int = 1  # The number of random cases is divided by this.
