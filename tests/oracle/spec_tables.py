"""`make docs`: write the rules' texts from refnet/oracle/rules into the docs."""

import re

from refnet.oracle.catalog import RULES
from tests.helpers import ROOT

PAGES = [ROOT / "docs" / "spec.md", ROOT / "docs" / "protocol.md"]
TABLE = re.compile(r"<!-- rules: (.*) -->\n\n(\|.*\n)*")


def write_table(found):
    lines = [f"<!-- rules: {found[1]} -->", "", "| rule | from | |", "|---|---|---|"]
    for number, rule in RULES.items():
        if rule.section in found[1].split():
            lines.append(
                f"| {number}{'*' * rule.in_logs} | {rule.source} | {rule.text} |"
            )
    return "\n".join(lines) + "\n"


def fill_tables(text):
    """Each table stands below a comment that names its sections."""
    return TABLE.sub(write_table, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(fill_tables(page.read_text()))
