"""The cases that all mutations share, and how a child differs from its parent."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from refnet.files.fields import Fields
from refnet.oracle.drafts import (
    FEW_SAMPLES,
    draw_genome,
    draw_large_genome,
    make_genome,
    make_node,
    make_settings,
)
from refnet.oracle.findings import MANY_SAMPLES, Finding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules.genomes import (
    Ends,
    Genes,
    find_bias_input,
    format_ends,
    read_genomes,
    read_request_genes,
)
from refnet.oracle.section import Cases
from refnet.rng import Rng

EVERY_PLACE = 1000  # enough samples for each legal place to be chosen
CHAIN = [(-1, 1, 0.5), (1, 2, -0.75), (2, 0, 1.5)]
MUTATION_SETTINGS = {  # the settings that these operations need
    "mutate_weights": ("replace_rate", "step", "weight_range"),
    "mutate": ("weight_rate", "add_node_rate", "add_link_rate"),
}


def make_mutation(
    op: str,
    profile: Profile,
    genome: Json,
    samples: int = FEW_SAMPLES,
    **changes: float,
) -> Json:
    draft = {"genome": genome, "samples": samples}
    if op == "mutate_activation":
        draft["activations"] = list(profile.gains)[:3]
    if op in MUTATION_SETTINGS:
        draft["settings"] = make_settings(*MUTATION_SETTINGS[op], **changes)
    return draft


def list_mutation_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_mutation, op, profile)
    cases = {
        "one-link": draft(make_genome([(-1, 0, 0.5)])),
        "no-links": draft(make_genome([])),
        "only-link-disabled": draft(make_genome([(-1, 0, 0.5, False)])),
        "chain": draft(make_genome(CHAIN), 5 * FEW_SAMPLES),
        "lone-hidden-node": draft(make_genome([(-1, 0, 0.5)], make_node(1))),
    }
    if "trace" in profile.operations:
        cases["self-loop"] = draft(make_genome([(0, 0, 0.5)], recurrent=True))
    choices = make_genome(
        [*CHAIN, (-1, 0, 0.25, False), (-1, 2, -1.0, False)], inputs=3
    )
    return cases | {
        "many-choices": draft(choices, 2 * MANY_SAMPLES),
        "hundred-genes": draft(draw_large_genome(Rng(1))),
    }


def draw_mutation(op: str, profile: Profile, rng: Rng) -> Json:
    recurrent = "trace" in profile.operations and rng.chance(0.3)
    genome = draw_genome(rng, profile, recurrent, most=3)
    return make_mutation(op, profile, genome, FEW_SAMPLES // 2)


class Change(NamedTuple):
    """How a mutated child differs from its parent."""

    parent: Genes
    child: Genes
    request: Json
    new_nodes: list[int]
    lost_nodes: list[int]
    new_links: list[Ends]
    lost_links: list[Ends]
    switched: list[Ends]  # links that were enabled or disabled
    reactivated: list[int]  # nodes whose activation changed

    def count_kinds(self) -> dict[str, int]:
        """Count each kind of change that happened."""
        fields = self._asdict().items()
        return {name: len(v) for name, v in fields if isinstance(v, list) and v}

    def require(self, legal: object, rule: str, message: str) -> None:
        if not legal:
            raise Finding(rule, message, actual=self.child.describe())


def read_changes(request: Json, reply: Fields, profile: Profile) -> list[Change]:
    parent = read_request_genes(request["genome"], profile)
    children = read_genomes(reply, request["samples"], request["genome"], profile)
    return [find_change(parent, child, request, profile) for child in children]


def find_change(parent: Genes, child: Genes, request: Json, profile: Profile) -> Change:
    nodes = child.nodes
    links = child.links
    new_nodes = [id for id in nodes if id not in parent.nodes]
    new_links = [ends for ends in links if ends not in parent.links]
    # The bias link counts as part of the new node.
    if profile.follows("split", "bias_link"):
        for id in new_nodes:
            incoming = [ends for ends in new_links if ends[1] == id]
            extra = [e for e in incoming if e[0] == find_bias_input(request, profile)]
            if extra and len(incoming) > 1:
                new_links.remove(extra[0])
    kept_nodes = [id for id in parent.nodes if id in nodes]
    kept_links = [ends for ends in parent.links if ends in links]
    return Change(
        parent,
        child,
        request,
        new_nodes,
        [id for id in parent.nodes if id not in nodes],
        new_links,
        [ends for ends in parent.links if ends not in links],
        [e for e in kept_links if links[e].enabled != parent.links[e].enabled],
        [n for n in kept_nodes if nodes[n].activation != parent.nodes[n].activation],
    )


def require_kept(change: Change, weights: bool) -> None:
    """Require that old genes keep their numbers, and optionally weights and biases."""
    parent = change.parent
    child = change.child
    for ends, old in parent.links.items():
        new = child.links.get(ends, old)
        if new.number != old.number or (weights and new.weight != old.weight):
            message = f"the link {format_ends(ends)} has changed"
            raise Finding("M1", message, parent.describe(), child.describe())
    for id, gene in parent.nodes.items():
        if weights and child.nodes.get(id, gene).bias != gene.bias:
            message = f"the bias of node {id} has changed"
            raise Finding("M1", message, parent.describe(), child.describe())
