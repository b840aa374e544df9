"""The oracle: it says which rule of docs/spec.md another implementation breaks.

adapter   the code between an implementation and the protocol: a request in, a reply out
profile   what an implementation declares, in its handshake or its log
draft     a case before it is tailored to a profile, which makes it a request
finding   what a judge has against one reply, or one run
failure   all the cases that fail for one cause, and the smallest of them
verdict   a fault, a departure, or a warning

Each module in rules/ holds one section of the specification: see section.py. The
pipeline of `check` is in runner.py: suite.py generates the cases, adapters.py asks,
catalog.py judges, and explaining.py shrinks and explains. `audit` is in auditing.py.
"""

from refnet.oracle.auditing import audit
from refnet.oracle.logs import generation_line, step_line
from refnet.oracle.report import Report
from refnet.oracle.runner import check

__all__ = ["Report", "audit", "check", "generation_line", "step_line"]
