"""Each judge at its boundaries, on replies that are written out in full.

The helpers return the number of the broken rule, or None if the reply passes.
"""

import math
from fractions import Fraction

import pytest

from refnet.oracle.catalog import judge_reply
from refnet.oracle.drafts import DRAWS, make_genome, make_node
from refnet.oracle.findings import is_plausible
from refnet.oracle.handshake import read_profile
from refnet.oracle.profile import SETTINGS
from refnet.oracle.reference import make_handshake
from refnet.oracle.requests import Unsupported
from refnet.oracle.tailoring import tailor_draft

OFF = False


def judge_one(op, request, reply, precision=64, **conventions):
    declared = {**make_handshake(), "precision": precision, "conventions": conventions}
    profile = read_profile(declared)
    findings = judge_reply(
        tailor_draft({"op": op} | request, profile), reply, profile
    ).findings
    found = findings[0] if findings else None
    assert not found or (found.message and "None" not in found.message)
    return found


def find_broken_rule(*arguments, **declared):
    found = judge_one(*arguments, **declared)
    return found and (found.rule or "wrong")


def make_genes(wires, *nodes, **more):
    made = make_genome(wires, *nodes, **more)
    for each in made["nodes"]:
        each["activation"] = each["activation"].replace("plain", "identity")
    return made


def judge_mutation(op, parent, *children, conventions=None, **request):
    request = {"genome": parent, "samples": len(children), **request}
    return find_broken_rule(
        op, request, {"genomes": list(children)}, **conventions or {}
    )


@pytest.mark.parametrize(
    ("precision", "x", "error", "verdict"),
    [
        (64, 0.001, 0.9e-10, None),
        (64, 0.001, 1.1e-10, "wrong"),
        (64, -8, -7.9e-10, None),
        (64, -8, -8.1e-10, "wrong"),
        (32, 0.5, 0.9e-4, None),
        (32, 0.5, -1.1e-4, "wrong"),
        (64, 1, math.inf, "wrong"),
    ],
)
def test_the_tolerance_is_absolute_below_1_and_relative_above(
    precision, x, error, verdict
):
    request = {"genome": make_genes([(-1, 0, 1.0)]), "rows": [[x]]}
    assert (
        find_broken_rule("forward", request, {"outputs": [[x + error]]}, precision)
        == verdict
    )


@pytest.mark.parametrize(
    ("wires", "x", "reply", "verdict"),
    [
        ([(-1, 0, 1)], 1, {"outputs": [[1, 1]]}, "wrong"),
        ([(-1, 0, 1)], 1, {"outputs": []}, "wrong"),
        ([(-1, 0, 1)], 1, {"outputs": [1]}, "P3"),
        ([(-1, 0, 1)], 1, {"outputs": [[1]], "refused": "no"}, "wrong"),
        ([(-1, 0, 1)], "NaN", {"refused": "no"}, None),
        ([(-1, 0, 1)], "NaN", {"error": "no"}, "wrong"),
        ([(-1, 0, 1)], "NaN", {"outputs": [["NaN"]]}, None),
        ([(-1, 0, 1)], "NaN", {"outputs": [[1]]}, "wrong"),
        ([(0, 0, 1)], 1, {"refused": "no"}, None),
        ([(0, 0, 1)], 1, {"error": "stack overflow"}, "E13"),
        ([(-1, 0, 2.0**53)], 1, {"outputs": [[5, 5]]}, None),
        ([(-1, 0, 2.0**53)], 1, {"outputs": [[0, 1]]}, "E12"),
        ([(-1, 0, 2.0**53)], 1, {"outputs": [[0]]}, "P3"),
    ],
)
def test_shapes_refusals_and_nan(wires, x, reply, verdict):
    assert (
        find_broken_rule("forward", {"genome": make_genes(wires), "rows": [[x]]}, reply)
        == verdict
    )


def test_only_a_target_out_of_reach_may_be_refused():
    def verdict(activation, target):
        made = make_genome([(-1, 0, 1.0)], make_node(0, 0.0, activation))
        request = {"genome": made, "rows": [[1.0]], "targets": [[target]]}
        return find_broken_rule(
            "loss", request | {"loss": "squared"}, {"refused": "no"}
        )

    assert verdict("identity", 40.0) == verdict("logistic", 1.0) == "wrong"
    with pytest.raises(Unsupported, match="cannot reach"):
        verdict("logistic", 40.0)


def test_a_declined_case_is_not_judged():
    with pytest.raises(Unsupported, match="the adapter says: later"):
        judge_one("k_fold", {}, {"unsupported": "later"})


@pytest.mark.parametrize(("weight", "verdict"), [(0.5, None), (1, "wrong")])
def test_an_export_must_compute_what_its_genome_does(weight, verdict):
    unit = {
        "id": 7,
        "bias": 0,
        "activation": "identity",
        "links": [{"source": -1, "weight": weight}],
    }
    reply = {"network": {"inputs": 1, "outputs": [7], "units": [unit]}}
    assert (
        find_broken_rule(
            "decode", {"genome": make_genes([(-1, 0, 0.5)]), "rows": [[2]]}, reply
        )
        == verdict
    )


@pytest.mark.parametrize(
    ("species", "verdict"),
    [([1, 0, 2], None), ([9, 0, 4], None), ([0, 1, 2], "wrong"), ([1, 0, 1], "wrong")],
)
def test_new_species_may_have_any_numbers(species, verdict):
    old, *new = (make_genes([(-1, 0, weight)]) for weight in (0, 20, 1, 40))
    values = {"c1": 1, "c2": 1, "c3": 1, "small_genome": 20, "threshold": 3}
    request = {"representatives": [old], "genomes": new, "settings": values}
    assert find_broken_rule("speciate", request, {"species": species}) == verdict


def sum_binomial(draws, rate, counts):
    p = Fraction(rate).limit_denominator(100)
    hit, miss = p.numerator, p.denominator - p.numerator
    ways, total = miss**draws, 0
    for k in range(draws + 1):
        total += ways * (k in counts)
        ways = ways * (draws - k) * hit // ((k + 1) * miss)
    return total / p.denominator**draws


def test_the_rate_test_keeps_its_stated_chances():
    """Against the exact binomial distribution."""
    accepted = {hits for hits in range(DRAWS + 1) if is_plausible(hits, DRAWS, 0.75)}
    assert sum_binomial(DRAWS, 0.75, set(range(DRAWS + 1)) - accepted) < 1e-9
    assert sum_binomial(DRAWS, 0.80, accepted) < 1e-6
    # 2 * 2^-31 is the first chance of all heads or all tails that is below 1e-9.
    assert [is_plausible(n, n, 0.5) for n in (30, 31)] == [True, False]
    assert [is_plausible(0, n, 0.5) for n in (30, 31)] == [True, False]
    assert [is_plausible(hits, 9, 0.0) for hits in (0, 1)] == [True, False]
    assert [is_plausible(hits, 9, 1.0) for hits in (9, 8)] == [True, False]


THREE_TO_ONE = [
    [3.0] * 20,
    [1.0] * 20,
]  # Quotas of 30 and 10, or 40 and 0 from the lowest.
NEGATIVE = [[-1.0] * 20, [-3.0] * 20]


@pytest.mark.parametrize(
    ("fitnesses", "counts", "conventions", "verdict"),
    [
        (THREE_TO_ONE, [32, 8], {}, None),
        (THREE_TO_ONE, [28, 12], {}, None),
        (THREE_TO_ONE, [33, 7], {}, "O2"),
        (THREE_TO_ONE, [27, 13], {}, "O2"),
        (THREE_TO_ONE, [38, 2], {}, None),
        (THREE_TO_ONE, [37, 3], {}, "O2"),
        (THREE_TO_ONE, [40, 0], {}, None),
        (THREE_TO_ONE, [41, -1], {}, "O1"),
        (THREE_TO_ONE, [30, 9], {}, "O1"),
        (THREE_TO_ONE, [30, 11], {}, "O1"),
        (THREE_TO_ONE, [40], {}, "P3"),
        (THREE_TO_ONE, [26, 14], {"min_offspring": 2}, None),
        (THREE_TO_ONE, [25, 15], {"min_offspring": 2}, "O2"),
        (THREE_TO_ONE, [23, 17], {"offspring": "halfway"}, None),
        (THREE_TO_ONE, [22, 18], {"offspring": "halfway"}, "O2"),
        ([[1.0] * 20, [0.0] * 20], [30, 10], {}, "O2"),
        ([[0.75] * 20, [0.25] * 20], [30, 10], {}, None),
        ([[1.0] * 20, [1.0] * 20], [40, 0], {}, None),
        (NEGATIVE, [21, 19], {}, None),
        (NEGATIVE, [20, 20], {}, "O3"),
        ([[-1.0] * 5, [-3.0] * 4], [5, 4], {}, "O3"),
        ([[-1.0] * 4, [-3.0] * 4], [4, 4], {}, None),  # Too few to tell.
        ([[-2.0, 0.0] * 10, [-3.0, 1.0] * 10], [10, 30], {}, None),  # Equal means.
    ],
)
def test_offspring(fitnesses, counts, conventions, verdict):
    assert (
        find_broken_rule(
            "offspring", {"fitnesses": fitnesses}, {"counts": counts}, **conventions
        )
        == verdict
    )


A = {1: (-1, 0, 1.0), 2: (-2, 0, 1.0)}
B = {1: (-1, 0, 2.0), 3: (-3, 0, 2.0)}


def judge_mating(a, b, children, fitnesses=(2, 1), **conventions):
    parents = [
        make_genes(a, make_node(0, 1.0), inputs=3),
        make_genes(b, make_node(0, 2.0), inputs=3),
    ]
    request = {"genomes": parents, "fitnesses": fitnesses, "samples": len(children)}
    request["settings"] = {"stay_disabled_rate": 0.75}
    made = [
        child if "nodes" in child else make_genes(child, make_node(0, 1.0))
        for child in children
    ]
    return find_broken_rule("crossover", request, {"genomes": made}, **conventions)


@pytest.mark.parametrize(
    ("child", "first_fitter", "second_fitter", "tie"),
    [
        (A, None, "X1", None),
        (B, "X1", None, None),
        ({**A, **B}, "X1", "X1", None),
        ({1: A[1]}, "X1", "X1", None),
        ({2: A[2]}, "X1", "X1", "X5"),
        (make_genes(A, make_node(0, 1.0), make_node(1)), "X1", "X1", "X5"),
        ({**A, 1: B[1]}, None, "X1", None),
        ({**A, 1: (-1, 0, 1.5)}, "X2", "X1", "X2"),
        ({**A, 2: (-2, 0, 2.0)}, "X2", "X1", "X2"),
        ({1: A[1], 7: A[2]}, "X2", "X1", "X2"),
        (make_genes(A, make_node(0, 2.0)), None, "X1", None),
        (make_genes(A, make_node(0, 1.5)), "X2", "X1", "X2"),
        ({**A, 2: (-2, 0, 1.0, OFF)}, "X4", "X1", "X4"),
    ],
)
def test_one_child(child, first_fitter, second_fitter, tie):
    verdicts = [
        judge_mating(A, B, [child], fitnesses) for fitnesses in [(2, 1), (1, 2), (1, 1)]
    ]
    assert verdicts == [first_fitter, second_fitter, tie]


def test_a_tie_brings_no_new_link_but_may_bring_a_node_of_either_parent():
    assert judge_mating({1: (-1, 1, 1.0)}, {}, [{1: (-1, 1, 1.0)}], (1, 1)) is None
    assert judge_mating({1: A[1]}, {1: A[1]}, [A], (1, 1)) == "X5"


def test_a_blend_lies_between_the_parents():
    children = [{**A, 1: (-1, 0, weight)} for weight in (0.9, 1, 1.5, 2, 2.1)]
    verdicts = [judge_mating(A, B, [child], inheritance="blend") for child in children]
    assert verdicts == ["X2", None, None, None, "X2"]


def test_chances_in_crossover():
    on, off = {1: (-1, 0, 1.0)}, {1: (-1, 0, 1.0, OFF)}
    always, mostly, never = [off] * 100, [off] * 75 + [on] * 25, [on] * 100

    def verdicts(a, b):
        return [judge_mating(a, b, children) for children in (always, mostly, never)]

    assert verdicts(on, off) == verdicts(off, on) == ["X3", None, "X3"]
    assert verdicts(off, off) == verdicts(off, {}) == [None, None, "X3"]
    assert judge_mating(on, off, never, (1, 1)) is None
    assert judge_mating(A, B, [A] * 40) == "X2"
    assert judge_mating(A, B, [A, {**A, 1: B[1]}] * 40) is None


def make_altered(key, *extra, **first):
    made = make_genes([(-1, 0, 0.5)])
    return {
        **made,
        key: [{**made[key][0], **first}, *[{**made[key][0], **e} for e in extra]],
    }


@pytest.mark.parametrize(
    ("child", "verdict"),
    [
        ({"nodes": [{"id": 0}], "links": make_altered("links")["links"]}, None),
        ({"nodes": [], "links": []}, "G1"),
        (make_altered("links", {"innovation": 1, "source": -2}), None),
        (make_altered("links", {"innovation": 1, "source": -3}), "G1"),
        (make_altered("links", {"innovation": 1, "source": 1}), "G1"),
        (make_altered("links", {"innovation": 1, "target": -2}), "G1"),
        (make_altered("links", {"innovation": 1}), "G2"),
        (make_altered("links", {"source": -2}), "G2"),
        (make_altered("nodes", {}), "G2"),
        (make_altered("links", {"innovation": 1, "source": 0}), "G3"),
        (make_altered("links", {"innovation": 1, "source": 0, "enabled": OFF}), "M4"),
        (
            {
                "nodes": [{"id": 0}],
                "links": [{"innovation": 0, "source": -1, "target": 0, "weight": 0.5}],
            },
            None,
        ),
        (make_altered("links", weight="NaN"), "P3"),
        (make_altered("nodes", bias="Infinity"), "P3"),
        (make_altered("links", weight=0.25), "M1"),
        (make_altered("links", innovation=5), "M1"),
        (make_altered("nodes", bias=0.25), "M1"),
        (make_altered("links", enabled=OFF), "M4"),
        (make_altered("nodes", activation="tanh"), "M4"),
        (make_altered("nodes", {"id": 1}), "M4"),
        (make_genes([]), "M4"),
    ],
)
def test_any_child_is_well_formed_and_keeps_the_rest(child, verdict):
    assert (
        judge_mutation("add_link", make_genes([(-1, 0, 0.5)], inputs=2), child)
        == verdict
    )


LINK, DEAD = (-1, 0, 0.5), (-1, 0, 0.5, OFF)
IN, OUT, OTHER = (-1, 1, 1.0), (1, 0, 0.5), (-2, 0, 2.0)


@pytest.mark.parametrize(
    ("op", "parent", "child", "verdict"),
    [
        ("add_link", [DEAD], [LINK], None),
        ("add_link", {1: OTHER}, [LINK, OTHER], None),
        ("add_link", [IN, OUT], [IN, OUT, (0, 1, 1.0)], "G3"),
        ("add_link", [OUT], [OUT, IN, LINK], "M4"),
        ("add_node", [LINK], [DEAD, IN, OUT], None),
        ("add_node", [DEAD], [DEAD], None),
        ("add_node", [LINK], [LINK], "M5"),
        ("add_node", [LINK], [DEAD], "M5"),
        ("add_node", [LINK], [DEAD, IN], "M5"),
        ("add_node", [LINK], [LINK, IN, OUT], "M5"),
        ("add_node", [LINK], {1: IN, 2: OUT}, "M5"),
        ("add_node", [LINK], [DEAD, (*IN, OFF), OUT], "M5"),
        ("add_node", [LINK], [DEAD, IN, (1, 2, 1.0), (2, 0, 0.5)], "M5"),
        ("add_node", [LINK, OTHER], [LINK, (*OTHER, OFF), IN, OUT], "M5"),
        ("add_node", [LINK, OTHER], {0: DEAD, 2: IN, 3: OUT}, "M5"),
        ("add_node", [LINK], [DEAD, (-1, 1, 0.5), OUT], "M6"),
        ("add_node", [LINK], [DEAD, IN, (1, 0, 1.0)], "M6"),
        ("add_node", [DEAD], [DEAD, IN, OUT], "M7"),
        ("delete_link", [(1, 2, 1.0)], [], None),
        ("enable_link", [DEAD, OTHER], [LINK, OTHER], None),
        ("enable_link", [DEAD, OTHER], [DEAD, (*OTHER, OFF)], "M8"),
        ("enable_link", [DEAD], [DEAD], "M8"),
        ("enable_link", [LINK], [LINK], None),
        ("delete_link", [LINK, OTHER], [LINK], None),
        ("delete_link", [LINK, IN], [LINK], None),
        ("delete_link", make_genes([LINK], make_node(1)), [], "M9"),
        ("delete_link", [LINK], [LINK], "M9"),
        ("delete_link", [], [], None),
        ("delete_node", [LINK, IN, OUT], [LINK], None),
        ("delete_node", [LINK, IN, OUT], [], "M10"),
        ("delete_node", [IN, (1, 2, 1.0)], [], "M10"),
        ("delete_node", [LINK], [LINK], None),
        ("delete_node", [IN], [IN], "M10"),
    ],
)
def test_one_structural_mutation(op, parent, child, verdict):
    parent = parent if "nodes" in parent else make_genes(parent)
    assert judge_mutation(op, parent, make_genes(child)) == verdict


def test_links_from_a_bias_input_may_be_spared_and_recurrent_links_may_loop():
    bias = {"bias": "input"}
    assert (
        judge_mutation(
            "add_node", make_genes([OTHER]), make_genes([OTHER]), conventions=bias
        )
        is None
    )
    assert (
        judge_mutation(
            "add_node", make_genes([LINK]), make_genes([LINK]), conventions=bias
        )
        == "M5"
    )
    assert (
        judge_mutation(
            "add_link",
            make_genes([LINK], recurrent=True),
            make_genes([LINK, (0, 0, 1.0)]),
        )
        is None
    )


def test_activations_and_choices():
    def verdict(*children, names=("identity", "tanh")):
        return judge_mutation(
            "mutate_activation", make_genes([OUT]), *children, activations=names
        )

    same, one = make_genes([OUT]), make_genes([OUT], make_node(1, 0.0, "tanh"))
    assert verdict(one) is verdict(same) is verdict(one, names=["tanh"]) is None
    assert verdict(make_genes([OUT], make_node(1, 0.0, "relu"))) == "M11"
    assert (
        verdict(make_genes([OUT], make_node(0, 0.0, "tanh"), make_node(1, 0.0, "tanh")))
        == "M11"
    )
    assert verdict(*[one] * 200) == "M13"
    assert verdict(*[one] * 199) is verdict(*[one] * 199, same) is None
    assert verdict(*[same] * 200, names=["identity"]) is None
    renamed = [make_genes([DEAD, (-1, id, 1.0), (id, 0, 0.5)]) for id in range(1, 201)]
    assert judge_mutation("add_node", make_genes([LINK]), *renamed) == "M13"


def judge_weights(*news, old=4.0, enabled=True, **conventions):
    children = [make_genes([(-1, 0, new, enabled)]) for new in news]
    values = {"step": 0.25, "weight_range": 0.5, "replace_rate": 0.1}
    parent = make_genes([(-1, 0, old, enabled)])
    return judge_mutation(
        "mutate_weights", parent, *children, settings=values, conventions=conventions
    )


def test_each_new_weight_is_within_reach():
    tried = [-0.51, -0.5, 0.5, 0.51, 3.74, 3.75, 4.25, 4.26]
    assert [new for new in tried if not judge_weights(new)] == [-0.5, 0.5, 3.75, 4.25]
    tried = [4.0, 4.1, 7.9, 8.0]
    assert [
        x for x in tried if not judge_weights(x, old=10, weight_noise="gaussian")
    ] == [
        4.0,
        8.0,
    ]
    assert judge_weights(4.25 + 1e-11, 0.5 + 1e-11) is None
    values = {"step": 1, "weight_range": 1}
    assert (
        judge_mutation(
            "mutate_weights", make_genes([LINK]), make_genes([DEAD]), settings=values
        )
        == "M1"
    )
    assert (
        judge_mutation(
            "mutate_weights", make_genes([LINK]), make_genes({5: LINK}), settings=values
        )
        == "M1"
    )


def test_rates_of_weight_changes():
    fair = [4.1, 3.8, 4.2, 3.9] * 44 + [0.2, -0.4] * 10
    assert judge_weights(*fair, *[4.0] * 4) is None
    assert judge_weights(*fair[1:], *[4.0] * 5) == "M2"
    assert (
        judge_weights(*[4.0] * 199)
        is judge_weights(*[4.0] * 200, enabled=False)
        is None
    )
    assert judge_weights(*[4.0] * 200, weights_changed="some") == "M2"
    assert judge_weights(*[4.0] * 199, 4.1, weights_changed="some") is None
    assert judge_weights(*[4.1, 3.8] * 150) == "M3"  # No weight is replaced.
    assert judge_weights(*[4.1, 4.2] * 90, *[0.2] * 20) == "M3"  # All go up.
    assert judge_weights(*[4.1, 3.9] * 90, *[0.2] * 20) == "M2"  # No step is large.
    # Too near 0 to tell a replacement from a step.
    assert judge_weights(*[0.8, 0.6] * 150, old=0.75) is None


@pytest.mark.parametrize(
    ("name", "rate", "conventions", "verdict"),
    [
        ("weight_rate", 0.25, {}, None),
        ("weight_rate", 0.8, {}, "M12"),
        ("weight_rate", 0.8, {"weights_changed": "some"}, None),
        ("add_node_rate", 0.6, {}, "M12"),
        ("add_link_rate", 0.6, {}, "M12"),
        ("add_link_rate", 0.6, {"link_search": "one_try"}, None),
        ("add_link_rate", 0.05, {"link_search": "one_try"}, "M12"),
    ],
)
def test_rates_of_mutations(name, rate, conventions, verdict):
    kinds = [[LINK], [(-1, 0, 0.75)], [LINK, OTHER], [DEAD, IN, OUT]]
    values = {
        "weight_rate": 0.25,
        "add_node_rate": 0.25,
        "add_link_rate": 0.25,
        name: rate,
    }
    parent, children = (
        make_genes([LINK], inputs=2),
        [make_genes(kind) for kind in kinds] * 50,
    )
    assert (
        judge_mutation(
            "mutate", parent, *children, settings=values, conventions=conventions
        )
        == verdict
    )
    assert judge_mutation("mutate", parent, *children[1:], settings=values) is None
    assert (
        judge_mutation("mutate", parent, make_genes({5: LINK}), settings=values) == "M1"
    )


def test_a_new_link_beside_a_split_counts_and_an_enabled_one_may_stand_in():
    values = {"weight_rate": 0, "add_node_rate": 1, "add_link_rate": 1}
    parent, child = make_genes([LINK], inputs=2), make_genes([DEAD, IN, OUT, OTHER])
    assert judge_mutation("mutate", parent, *[child] * 200, settings=values) is None
    parent, values = make_genes([(*OTHER, OFF)]), {**values, "add_node_rate": 0}
    assert (
        judge_mutation("mutate", parent, *[make_genes([OTHER])] * 200, settings=values)
        is None
    )


def make_split(number, source, id, first):
    wires = {
        number: (source, 0, 0.5, OFF),
        first: (source, id, 1.0),
        first + 1: (id, 0, 0.5),
    }
    return make_genes(wires, inputs=2)


@pytest.mark.parametrize(
    ("second_parent", "second_child", "verdict"),
    [
        ({0: LINK}, make_split(0, -1, 5, 10), None),
        ({0: LINK}, make_split(0, -1, 6, 10), "I1"),
        ({0: LINK}, make_split(0, -1, 5, 20), "I1"),
        ({1: OTHER}, make_split(1, -2, 6, 20), None),
        ({1: OTHER}, make_split(1, -2, 5, 20), "I2"),
        ({1: OTHER}, make_split(1, -2, 6, 11), "I2"),
        ({1: (5, 0, 1.0)}, make_genes({1: (5, 0, 1.0)}), "I2"),
        ({10: OTHER}, make_genes({}), "I2"),
    ],
)
def test_innovation(second_parent, second_child, verdict):
    request = {
        "genomes": [
            make_genes({0: LINK}, inputs=2),
            make_genes(second_parent, inputs=2),
        ]
    }
    assert (
        find_broken_rule(
            "innovation", request, {"genomes": [make_split(0, -1, 5, 10), second_child]}
        )
        == verdict
    )


@pytest.mark.parametrize(
    ("second", "hidden", "verdict"),
    [
        ({0: IN, 1: OUT}, 1, None),
        ({0: IN}, 2, "I3"),
        ({0: IN}, 0, "I3"),
        ({0: (-1, 2, 1.0)}, 1, "I3"),
        ({1: IN}, 1, "I3"),
        ({0: OUT}, 1, "I2"),
    ],
)
def test_a_first_generation(second, hidden, verdict):
    request = {"inputs": 1, "outputs": 1, "hidden": hidden, "size": 2}
    assert (
        find_broken_rule(
            "start", request, {"genomes": [make_genes([IN]), make_genes(second)]}
        )
        == verdict
    )


def make_generation(weights, best, best_fitness, species=None):
    made = [make_genes([(-1, 0, weight)]) for weight in (best, *weights)]
    groups = [list(range(len(weights)))] if species is None else species
    return {
        "genomes": made[1:],
        "species": groups,
        "best": made[0],
        "best_fitness": best_fitness,
    }


SIX = [1, 2, 3, 4, 5, 6]
NEW = [11, 12, 13, 14, 15]
LOOSE = SETTINGS | {"threshold": 100}


def make_run_request(first=SIX, minimize=False, **changes):
    """In the first generation, a genome's fitness is its weight. The next is worse."""
    shape = {"inputs": 2, "outputs": 1, "size": len(first), "minimize": minimize}
    later = [9 if minimize else 0, *[8 if minimize else 0.5] * (len(first) - 1)]
    return {**shape, "fitnesses": [first, later], "settings": LOOSE | changes}


def judge_run(*generations, **changes):
    return find_broken_rule(
        "run", make_run_request(**changes), {"generations": list(generations)}
    )


def test_sizes_species_and_the_best_so_far():
    first, second = make_generation(SIX, 6, 6), make_generation([6, *NEW], 6, 6)
    assert judge_run(first, second) is None
    assert judge_run(first) == judge_run(first, make_generation(NEW, 6, 6)) == "R1"
    for species in (
        [[0, 1, 2, 3, 4]],
        [[0, 1, 2, 3, 4, 5], []],
        [[0, 1, 2], [2, 3, 4, 5]],
    ):
        assert judge_run(make_generation(SIX, 6, 6, species), second) == "R2"
    assert (
        judge_run(make_generation(SIX, 5, 6), second)
        == judge_run(make_generation(SIX, 6, 5), second)
        == "R3"
    )
    assert judge_run(first, make_generation([6, *NEW], 11, 0.5)) == "R3"
    assert (
        judge_run(
            make_generation(SIX, 1, 1), make_generation([1, *NEW], 1, 1), minimize=True
        )
        is None
    )
    assert judge_run(first, second, minimize=True) == "R3"
    spoilt_fitness = ["NaN", 2, 3, 4, 5, 6]
    assert (
        judge_run(first, make_generation([1, *NEW], 6, 6), first=spoilt_fitness) is None
    )
    assert (
        judge_run(make_generation(SIX, 1, "NaN"), second, first=spoilt_fitness) == "R4"
    )
    second["genomes"][1] = make_genes([OTHER])
    assert judge_run(first, second) == "I2"


def test_champions():
    first = make_generation(SIX, 6, 6)
    without_champion = make_generation([10, *NEW], 6, 6)
    assert judge_run(first, without_champion) == "R5"
    assert judge_run(first, without_champion, champion_size=7) is None
    # Only a species that can be seen to have had offspring needs its champion.
    old = make_generation([w + 0.5 for w in SIX], 6.5, 6, [[0, 5], [1, 2, 3, 4]])

    def broken(*copies):
        new = make_generation([*copies, *NEW][:6], 6.5, 6, [[0], [1, 2, 3, 4, 5]])
        request = {"op": "run"} | make_run_request(champion_size=1)
        evidence = judge_reply(
            request, {"generations": [old, new]}, read_profile(make_handshake())
        )
        return [each.rule for each in evidence.findings]

    assert "R5" in broken(6.5, 2.5)
    assert "R5" not in broken(6.5) + broken(6.5, 5.5)


def describe_finding(op, request, reply):
    found = judge_one(op, request, reply)
    return found.message, found.expected, found.actual


def test_a_finding_says_what_and_where():
    first, worse = make_generation(SIX, 6, 6), make_generation([10, *NEW], 6, 6)
    six, five = (f"nodes 0 (bias 0); links #0 -1 -> 0 ({weight})" for weight in (6, 5))

    def of_run(*generations):
        return describe_finding(
            "run", make_run_request(), {"generations": list(generations)}
        )

    assert of_run(first, make_generation(NEW, 6, 6)) == (
        "generation 2 has the wrong number of genomes",
        6,
        5,
    )
    assert of_run(make_generation(SIX, 6, 5), worse) == (
        "the best fitness after generation 1 is wrong",
        6,
        5,
    )
    assert of_run(make_generation(SIX, 5, 6), worse)[2] == five
    assert of_run(first, worse)[0].startswith(
        "genome 5 of generation 1 was the champion of a species of 6"
    )
    folds = {"splits": [make_parts(2, 0)] * 40}
    assert describe_finding(
        "random_split", {"count": 2, "size": 1, "samples": 40}, folds
    ) == (
        "the share of splits that train on row 0 is wrong: 40 of 40",
        "50.0%",
        "100.0%",
    )
    request = {"genome": make_genes([LINK]), "samples": 1}
    actuals = [
        describe_finding("add_link", request, {"genomes": [make_genes(w)]})[2]
        for w in ([], [DEAD])
    ]
    assert actuals == ["nodes 0 (bias 0); links none", f"{six[:-3]}(0.5, disabled)"]
    parents = [make_genes(A, inputs=3), make_genes(B)]
    request = {
        "genomes": parents,
        "fitnesses": [2, 1],
        "samples": 40,
        "settings": SETTINGS,
    }
    assert (
        describe_finding("crossover", request, {"genomes": parents[:1] * 40})[2]
        == "100.0%"
    )


@pytest.mark.parametrize(
    ("pause", "broken"), [("none", "R7"), ("save", "R8"), ("resume", "R9")]
)
def test_replays(pause, broken):
    first, second = make_generation(SIX, 6, 6), make_generation([6, *NEW], 6, 6)

    def verdict(*again):
        request = {**make_run_request(), "pause": pause, "after": 1}
        return find_broken_rule(
            "replay", request, {"first": [first, second], "second": list(again)}
        )

    assert verdict(first, second) is None
    assert verdict(first) == verdict(first, make_generation([7, *NEW], 6, 6)) == broken
    assert verdict(first, make_generation([6, *NEW], 6, 5)) == broken
    assert verdict(first, make_generation([6, *NEW], 5, 6)) == broken
    assert verdict(second, second) == "R7"


def make_parts(count, *train):
    return {
        "train": list(train),
        "test": [row for row in range(count) if row not in train],
    }


@pytest.mark.parametrize(
    ("op", "asked", "splits", "verdict"),
    [
        ("random_split", {"count": 3, "size": 1}, [make_parts(3, 2)], None),
        ("random_split", {"count": 3, "size": 1}, [make_parts(3, 2, 1)], "T1"),
        ("random_split", {"count": 3, "size": 1}, [make_parts(2, 1)], "T1"),
        (
            "random_split",
            {"count": 3, "size": 1},
            [make_parts(3, row) for row in (0, 1, 2)] * 40,
            None,
        ),
        (
            "random_split",
            {"count": 3, "size": 1},
            [make_parts(3, row) for row in (0, 1)] * 40,
            "T2",
        ),
        (
            "stratified_split",
            {"labels": [0] * 4 + [1] * 4, "size": 4},
            [make_parts(8, 0, 1, 2, 7)],
            None,
        ),
        (
            "stratified_split",
            {"labels": [0] * 3 + [1] * 3, "size": 3},
            [make_parts(6, 0, 1, 2)],
            "T4",
        ),
        (
            "stratified_split",
            {"labels": [0, 0, 0, 1, 1, 2], "size": 3},
            [make_parts(6, 3, 4, 5)],
            "T4",
        ),
        ("k_fold", {"count": 3, "k": 2}, [make_parts(3, 1), make_parts(3, 2, 0)], None),
        (
            "k_fold",
            {"count": 4, "k": 2},
            [make_parts(4, 1), make_parts(4, 0, 2, 3)],
            "T5",
        ),
        (
            "k_fold",
            {"count": 4, "k": 2},
            [make_parts(4, 0, 1), make_parts(4, 1, 2)],
            "T5",
        ),
        ("k_fold", {"count": 3, "k": 3}, [make_parts(3, 1), make_parts(3, 2, 0)], "P3"),
    ],
)
def test_splits(op, asked, splits, verdict):
    assert (
        find_broken_rule(op, {**asked, "samples": len(splits)}, {"splits": splits})
        == verdict
    )


def test_ends():
    request = {"count": 5, "size": 3}
    assert find_broken_rule("ends_split", request, make_parts(5, 4, 0, 1)) is None
    assert find_broken_rule("ends_split", request, make_parts(5, 0, 3, 4)) == "T3"


def test_a_finding_shows_what_would_have_been_legal():
    values = {"step": 0.25, "weight_range": 0.5}
    request = {"genome": make_genes([(-1, 0, 4.0)]), "samples": 1, "settings": values}
    legal = describe_finding(
        "mutate_weights", request, {"genomes": [make_genes([(-1, 0, 9.0)])]}
    )[1]
    assert legal == "within 0.25 of 4, or within 0.5 of 0"
    assert describe_finding(
        "offspring", {"fitnesses": [[1] * 50, [2] * 50]}, {"counts": [20, 80]}
    )[1] == [
        33.3,
        66.7,
    ]


def test_genes_that_are_known_by_their_ends_need_no_number():
    child = make_genes([DEAD])
    del child["links"][0]["innovation"]
    request = {"genome": make_genes([LINK]), "samples": 1}
    found = judge_one("add_link", request, {"genomes": [child]}, genes="ends")
    assert found.actual == "nodes 0 (bias 0); links -1 -> 0 (0.5, disabled)"


def test_every_matching_gene_counts_towards_the_parents_shares():
    first, second = ({1: (-1, 0, weight), 2: (-2, 0, weight)} for weight in (1.0, 2.0))
    assert judge_mating(first, second, [first, {**first, 2: second[2]}] * 100) == "X2"
