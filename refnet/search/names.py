"""Messages for a name that is not a setting: an argument, or a neat-python key."""

from __future__ import annotations

from collections.abc import Collection

from refnet.errors import RefnetError, require_choice

ARGUMENTS = ("inputs", "outputs", "recurrent", "seed", "seeded", "goal", "generations")

# docs/neat-python.md has the same table.
NEAT_PYTHON = {
    "pop_size": "size",
    "num_inputs": "the argument inputs",
    "num_outputs": "the argument outputs",
    "fitness_threshold": "the argument goal",
    "no_fitness_termination": "the argument goal, left out",
    "feed_forward": "the argument recurrent, its opposite",
    "num_hidden": "start_hidden",
    "initial_connection": "start_density",
    "activation_default": "output_activation",
    "activation_options": "activations",
    "activation_mutate_rate": "activation_rate",
    "aggregation_options": "aggregations",
    "aggregation_mutate_rate": "aggregation_rate",
    "weight_init_stdev": "start_range",
    "bias_init_stdev": "start_range",
    "weight_mutate_rate": "weight_rate",
    "bias_mutate_rate": "weight_rate",
    "weight_mutate_power": "step",
    "bias_mutate_power": "step",
    "weight_replace_rate": "replace_rate",
    "bias_replace_rate": "replace_rate",
    "enabled_mutate_rate": "enable_rate",
    "conn_add_prob": "add_link_rate",
    "conn_delete_prob": "delete_link_rate",
    "node_add_prob": "add_node_rate",
    "node_delete_prob": "delete_node_rate",
    "compatibility_threshold": "threshold",
    "compatibility_disjoint_coefficient": "c1 and c2",
    "compatibility_weight_coefficient": "c3",
    "max_stagnation": "stagnation",
    "survival_threshold": "parent_share",
}
# neat-python's other settings start with these words.
NEAT_PYTHON_ONLY = (
    "aggregation_default",
    "bias_init_",
    "bias_max_value",
    "bias_min_value",
    "elitism",
    "enabled_default",
    "enabled_rate_to_",
    "fitness_criterion",
    "min_species_size",
    "reset_on_extinction",
    "response_",
    "single_structural_mutation",
    "species_elitism",
    "species_fitness_func",
    "structural_mutation_surer",
    "time_constant_",
    "weight_init_",
    "weight_max_value",
    "weight_min_value",
)


def require_setting(name: str, settings: Collection[str]) -> None:
    if name in settings:
        return
    if name in ARGUMENTS:
        raise RefnetError(f"{name} is an argument of its own, not a setting")
    if name in NEAT_PYTHON:
        raise RefnetError(f"{name} is neat-python's name; ours is {NEAT_PYTHON[name]}")
    if str(name).startswith(NEAT_PYTHON_ONLY):
        raise RefnetError(f"{name} is neat-python's setting; refnet has none like it")
    require_choice("setting", name, settings)
