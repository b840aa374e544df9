"""Convert a saved population from an earlier format version to the current version."""

from __future__ import annotations

import math
from typing import Any

from refnet.errors import RefnetError, require_number
from refnet.files.fields import Fields, number_to_json, numbers_to_json
from refnet.files.gene_tables import genomes_from_json, genomes_to_json
from refnet.files.networks import form_from_json, form_to_json, genome_from_json
from refnet.search.settings import ADDITIONS, PRESETS
from refnet.search.strategy import Strategy

Json = dict[str, Any]

# The settings that were removed after format version 1, and after version 2.
ONLY_IN_1 = (
    "bias_rate",
    "difference_rate",
    "max_weight",
    "recenter",
    "scale_rate",
    "share_spread",
    "side_sources",
    "stay_home",
    "step_spread",
)
ONLY_UP_TO_2 = ("leader_share", "patience")
ADDITIONS_IN_1 = ("add_side_node_rate", "species_target", *ONLY_UP_TO_2)
# The `found_by` of a genome whose file did not record it.
UNKNOWN = "an earlier version"


def migrate_population(fields: Fields) -> Fields:
    version = fields.whole("version")
    if version <= 1:
        fields = migrate_from_1(fields)
    if version <= 2:
        fields = migrate_from_2(fields)
    return fields


def migrate_from_1(old: Fields) -> Fields:
    genomes = list(map(genome_from_json, old.objects("genomes")))
    history = list(map(migrate_generation_from_1, old.objects("history")))
    best = [genome_from_json(old.object("best"))] if history else []
    forms = list(map(form_to_json, genomes + best))
    if not forms or forms.count(forms[0]) != len(forms):
        raise RefnetError("the genomes must agree in inputs, outputs and recurrent")

    settings = old.object("settings")
    fitness = old.number("best_fitness")
    score = number_to_json(-fitness if settings.flag("minimize", False) else fitness)
    changes = {
        "settings": migrate_settings_from_1(settings),
        "task": None,
        "spare": 0,
        "finalists": {
            "scores": [[score]] * len(best),
            "seeds": [0] * len(best),
            **genomes_to_json(best),
        },
        "winner": None,
        "champions": {
            "generations": [len(history)] * len(best),
            **genomes_to_json(best),
        },
        "tested": genomes_to_json([]),
        "tuned": None,
        "history": history,
        "genomes": genomes_to_json(genomes),
    }
    return Fields({**old.data, **forms[0], **changes})


def migrate_settings_from_1(old: Fields) -> Json:
    settings = {
        name: value for name, value in old.data.items() if name not in ONLY_IN_1
    }
    # In version 1, each child divided its step by a random factor from 1 to
    # step_spread. Use the geometric middle of that range.
    spread = require_number("step_spread", old.number("step_spread"), 1)
    settings["step"] = old.number("step") / math.sqrt(spread)
    # A run of the paper's algorithm must not gain the later additions.
    if not any(settings.get(name) for name in ADDITIONS_IN_1):
        settings.update({name: getattr(PRESETS["paper"], name) for name in ADDITIONS})
    return settings


def migrate_generation_from_1(old: Fields) -> Json:
    species = old.objects("species")
    ids = [entry.whole("id") for entry in species]
    sizes = [entry.whole("size") for entry in species]
    return {**old.data, "species": ids, "sizes": sizes}


def migrate_from_2(old: Fields) -> Fields:
    settings = old.object("settings")
    kept = {k: v for k, v in settings.data.items() if k not in ONLY_UP_TO_2}
    if not settings.flag("tuning", True):
        # Turn the fits off, so that the run continues with the paper's algorithm.
        kept["round_size"] = 0
    choose_best = min if settings.flag("minimize", False) else max
    history = []
    bests: list[float] = []
    for entry in old.objects("history"):
        bests = [choose_best([*bests, entry.number("best")])]
        new = {"best_so_far": number_to_json(bests[0]), "found_by": UNKNOWN}
        history.append(entry.data | new)
    evaluations = old.objects("history")[-1].whole("evaluations") if history else 0
    nobody = migrate_finalists(
        Fields({"scores": [], "seeds": [], **genomes_to_json([])})
    )
    winner = migrate_finalists(old.object("winner")) if old.has("winner") else nobody
    changes = {
        "settings": kept,
        "rounds": len(history),
        "evaluations": evaluations,
        "allowance": evaluations + old.whole("spare"),
        "target": None,
        "deterministic": False,
        "failed_claims": 0,
        "finalists": migrate_finalists(old.object("finalists")),
        "contenders": winner,
        "winner": winner,
        "returned": nobody,
        "history": history,
        "scores": [],
        "turn": 0,
        "rows": [],
        "fits": [],
    }
    if old.has("tuned"):
        changes |= migrate_fit(old, old.object("tuned"))
    return Fields(old.data | changes)


def migrate_finalists(old: Fields) -> Json:
    """Add the score for which each finalist was picked, which version 2 lacks."""
    lists = old.array("scores")
    scores = [lists.numbers(index) for index in lists.data]
    picked = numbers_to_json([(each or [-math.inf])[0] for each in scores])
    return old.data | {"picked": picked, "found_by": [UNKNOWN] * len(scores)}


def migrate_fit(old: Fields, tuned: Fields) -> Json:
    """Convert version 2's single fit, with its diagonal covariance and input scales."""
    genomes = genomes_from_json(old.object("genomes"), form_from_json(old))
    genome = genomes[tuned.whole("place", 0, len(genomes) - 1)]
    variances = tuned.numbers("c")
    if not variances or not all(0 < variance < math.inf for variance in variances):
        tuned.refuse("c", "positive numbers")
    diagonal = Strategy(variances, 1.0, list(map(math.sqrt, variances)))
    fit = tuned.data | genomes_to_json([genome])
    fit["kind"] = "refining"
    fit["path"] = numbers_to_json(tuned.numbers("sigma_path"))
    fit["matrix"] = [x for block in diagonal.blocks for row in block for x in row]
    fit["unclear"] = 0
    # The current version saves rows of inputs instead of their scales. These two rows
    # give exactly the saved scales.
    scales = list(zip(tuned.numbers("centers"), tuned.numbers("widths")))
    rows = [[center + sign * width for center, width in scales] for sign in (-1, 1)]
    return {"fits": [fit], "rows": list(map(numbers_to_json, rows))}
