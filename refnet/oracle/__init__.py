"""The oracle: it puts cases to another implementation, and says which rule of docs/spec.md broke.

adapter   the code between an implementation and the protocol: a request in, a reply out
profile   what an adapter declares in the handshake
draft     a case before it is fitted to a profile, which makes it a request
finding   what a judge has against one reply
failure   all the cases that fail for one cause, and the smallest of them

Read in this order: runner, profile, cases, fitting, expected, judges, shrinking, report.
"""

from refnet.oracle.report import Report
from refnet.oracle.runner import check

__all__ = ["Report", "check"]
