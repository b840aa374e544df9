"""Print the share of mutants that the tests killed, for `make mutants`.

The standard input is what `mutmut results --all true` prints: a line such as
"refnet.neat.genome.x_express__mutmut_3: killed" for each mutant.
"""

import sys

# A mutant that makes a test run forever has been noticed too. Every other mutant counts
# against the score, even if it is equivalent to the original or no test reaches it.
KILLED = ("killed", "timeout")


def describe_score(title, statuses):
    killed = sum(status in KILLED for status in statuses)
    line = f"{title}: {killed:,} of {len(statuses):,} killed"
    if statuses:
        line += f" ({killed / len(statuses):.1%})"
    if "timeout" in statuses:
        line += f", {statuses.count('timeout')} of them by a timeout"
    if "not checked" in statuses:
        line += f"; {statuses.count('not checked'):,} have not been run"
    return line


def main():
    statuses_by_part = {}
    for line in sys.stdin:
        name, _, status = line.strip().partition(": ")
        if name.startswith("refnet."):
            statuses_by_part.setdefault(name.split(".")[1], []).append(status)
    if not statuses_by_part:
        sys.exit("mutmut has no results; run `mutmut run` first")

    oracle = statuses_by_part.pop("oracle", [])
    outside = []
    for part, statuses in sorted(statuses_by_part.items()):
        print(describe_score(f"  {part}", statuses))
        outside += statuses
    print(describe_score("Outside the oracle", outside))
    print(describe_score("The oracle", oracle))


if __name__ == "__main__":
    main()
