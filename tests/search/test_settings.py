"""The settings of the default search, and the two presets."""

import dataclasses
import math

import pytest

from refnet import PRESETS, RefnetError, Settings
from refnet.search.settings import as_settings


def test_the_paper_preset_has_the_papers_values():
    published = {
        "size": 150,
        "c1": 1,
        "c2": 1,
        "c3": 0.4,
        "threshold": 3,
        "small_genome": 20,
        "stagnation": 15,
        "champion_size": 6,
        "weight_rate": 0.8,
        "replace_rate": 0.1,
        "stay_disabled_rate": 0.75,
        "crossover_rate": 0.75,
        "interspecies_rate": 0.001,
        "add_node_rate": 0.03,
        "add_link_rate": 0.05,
        "logistic_gain": 4.9,
    }
    assert published.items() <= dataclasses.asdict(PRESETS["paper"]).items()


@pytest.mark.parametrize(
    "addition",
    [
        "tuning",
        "finalists",
        "add_side_node_rate",
        "growth",
        "round_size",
        "species_target",
    ],
)
def test_neat_is_plain_only_if_every_addition_is_off(addition):
    assert PRESETS["paper"].changed(size=9).is_plain_neat()
    assert not PRESETS["paper"].changed(**{addition: 1}).is_plain_neat()


def test_settings_are_values():
    assert {Settings(activations=["tanh"])} == {
        Settings().changed(activations=("tanh",))
    }


def test_settings_may_be_given_as_a_name_as_changes_or_as_they_are():
    own = Settings(size=9)
    assert as_settings("paper") is PRESETS["paper"]
    assert as_settings("default") == Settings()
    assert as_settings({"size": 9}) == own
    assert as_settings(own) is own


def test_a_wrong_name_is_explained_by_the_constructor_too():
    with pytest.raises(RefnetError, match=r"pop_size.*\bsize"):
        Settings(pop_size=10)


@pytest.mark.parametrize(
    "settings, message",
    [
        ("papers", "unknown preset 'papers'"),
        ({"add_nod_rate": 0.1}, "'add_nod_rate'; did you mean 'add_node_rate'"),
        ({"num_hidden": 2}, "num_hidden.*start_hidden"),
        ({"add_node_rate": 1.1}, "add_node_rate must be .* from 0 to 1, not 1.1"),
        ({"parent_share": 1.1}, "parent_share"),
        ({"start_density": -0.1}, "start_density"),
        ({"size": 1}, "size must be a whole number from 2 to 1,000,000"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"start_random": True}, "needs a start_hidden"),
        ({"step": 1e7}, "step .* from 0 to 1,000,000"),
        ({"threshold": math.nan}, "threshold"),
        ({"minimize": "yes"}, "minimize must be True or False"),
        ({"activations": "tanh"}, "activations must be a list"),
        ({"activations": []}, "activations must be a list"),
        ({"activations": ["tan"]}, "activations: 'tan'; did you mean 'tanh'"),
        ({"output_activation": "x"}, "unknown output_activation"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(RefnetError, match=message):
        as_settings(settings)
