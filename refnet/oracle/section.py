"""What a section of the specification is made of. Its module defines some of these:

RULES           each rule as "NUMBER source: text". A star after the number means that
                `audit` judges it too. Reports show the text's first sentence
CONVENTIONS     the honest choices that bear on those rules
GUESSES         for some rules, a declaration that often explains a failure
OPERATIONS      the requests that test the rules, with their cases and their judges
list_traits     for requests with a network: which rules a wrong number may break
list_runs       cases for the operation `run`
judge_breeding  judges how one generation was bred from the one before

A judge raises a Finding, or gives the Evidence: the rules that held, and any findings
that need not hide the rest.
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
# Shrinking strips a case of the traits that its failure can do without. Of those that
# are left, the one of the lowest rank takes the blame.
Trait = tuple[str, str]
Candidate = tuple[int, str, str, object]  # a rank, a trait, and whether the case has it
EXTREME, OPTION, SHAPE, FUNCTION, DEPTH, BASIC = range(6)


class Rule(NamedTuple):
    section: str
    source: str
    text: str
    in_logs: bool

    def summarize(self) -> str:
        return self.text.partition(". ")[0].rstrip(".") + "."


def read_rules(text: str, section: str) -> dict[str, Rule]:
    return {
        number: Rule(section, source, " ".join(words.split()), bool(star))
        for number, star, source, words in RULE.findall(text)
    }


class Convention(NamedTuple):
    values: str | float  # the choices, of which refnet's is first; or a default number
    # The rules whose failure it may explain, if it has a formula of its own. One that
    # only has less judged would excuse a plain bug too, so no report suggests it.
    explains: str = ""


class Case(NamedTuple):
    name: str
    draft: Json
    about: tuple[str, ...] = ()  # features without which the case has no point


class Operation(NamedTuple):
    list_cases: Callable[[str, Profile], Iterator[Case]]
    draw_case: Callable[[str, Profile, Rng], Json]
    judge: Callable[[Json, Fields, Profile], Evidence]
    rule: str  # the one that an implementation breaks by giving no answer
    family: str = ""  # Operations that share code: a fault in one shows in the next.
    answer: Callable[[Json, Profile], Json] | None = None  # if only one is right
    tailor: Callable[[Json, Profile], None] | None = None  # fits it to the conventions
    traits: Callable[[Json, Profile], list[Candidate]] | None = None
    passes: Callable[[Json, Profile], Iterator[Network]] = run_rows
    cost: int = 1  # A drawn case counts as this many.
