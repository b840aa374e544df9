"""Each fault that is planted in refnet's own generation fails a check of `serve`."""

import shutil
import sys

import pytest

from refnet.oracle import check
from tests.helpers import ROOT
from tests.oracle.tampering import list_failed_rules

MUTATED = "mutate(child, settings, rng, innovations)"
# This mutates a child in place, in genes that it shares with its parent and siblings.
IN_PLACE = f"""[
    child["links"][number].update(link)
    for number, link in {MUTATED}["links"].items()
    if number in child["links"]
] and child"""
BREAKS = [
    ("R10", "mutation-rates", "generation", MUTATED, "child"),
    ("R11", "mating-rate", "generation", "if other != fitter:", "if False:"),
    (
        "R12",
        "many-species",
        "generation",
        "speciate(offspring, representatives, settings)",
        "speciate(offspring, representatives, NeatSettings(threshold=1e6))",
    ),
    (
        "R13",
        "shared-fitness",
        "generation",
        "for own, count in zip(species, counts):",
        "for own, count in zip(species, counts[::-1]):",
    ),
    ("R14", "some-stagnate", "reproduction", "< settings.stagnation", ">= 0"),
    ("R15", "some-stagnate", "species", "stagnant=0", "stagnant=species.stagnant + 1"),
    ("R16", "mutated-copies", "generation", MUTATED, IN_PLACE),
]


@pytest.mark.parametrize(
    ("rule", "case", "module", "old", "new"), BREAKS, ids=[each[0] for each in BREAKS]
)
@pytest.mark.usefixtures("no_shrinking", "no_hints")
def test_a_broken_generation_fails(rule, case, module, old, new, tmp_path, monkeypatch):
    package = shutil.copytree(ROOT / "refnet", tmp_path / "refnet")
    path = package / "neat" / f"{module}.py"
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))
    monkeypatch.chdir(tmp_path)
    report = check([sys.executable, "-m", "refnet", "serve"], only=[f"run/{case}"])
    assert rule in list_failed_rules(report), report
