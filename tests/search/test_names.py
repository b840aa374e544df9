"""What a user is told about a name that is not a setting."""

import pytest

from refnet import RefnetError
from refnet.search.names import require_setting

SETTINGS = ["size", "add_node_rate"]


@pytest.mark.parametrize(
    "name, message",
    [
        ("recurrent", "recurrent.* argument"),
        ("pop_size", r"pop_size.* neat-python.*\bsize"),
        ("survival_threshold", "survival_threshold.* neat-python.*parent_share"),
        ("weight_init_stdev", "weight_init_stdev.* neat-python.*start_range"),
        ("response_init_mean", "response_init_mean.* neat-python"),
        ("add_nod_rate", "'add_nod_rate'.*did you mean 'add_node_rate'"),
        ("colour", "'colour'.*size, add_node_rate"),
    ],
)
def test_the_error_says_what_was_probably_meant(name, message):
    with pytest.raises(RefnetError, match=message):
        require_setting(name, SETTINGS)


def test_a_real_setting_is_accepted_whatever_else_has_its_name():
    assert require_setting("elitism", ["elitism"]) is None
