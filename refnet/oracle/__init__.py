"""The oracle, which says which rules of docs/spec.md another implementation breaks.

These terms are used throughout the package:

adapter   the code that passes a request to an implementation and returns its reply
profile   the features, conventions and settings that an implementation declares
case      one test of an implementation: a request with a name
draft     a case's request before it is tailored (adjusted) to a profile
judge     a function that decides whether a reply or a log follows the rules
finding   one broken rule that a judge has seen in one reply or one log
failure   all the cases that fail for the same cause, with the smallest such case
verdict   the kind of a failure: a fault, a departure or a warning
hint      a declaration that would make a failure go away

Each module in rules/ holds one section of the specification, in the form that
section.py describes. `check` is in runner.py: suite.py generates the cases, adapters.py
sends them, catalog.py judges the replies, and explaining.py shrinks the failing cases
and finds their causes. `audit` is in auditing.py.
"""

from refnet.oracle.auditing import audit
from refnet.oracle.logs import generation_line, step_line
from refnet.oracle.report import Report
from refnet.oracle.runner import check

__all__ = ["Report", "audit", "check", "generation_line", "step_line"]
