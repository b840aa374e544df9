import pytest

from refnet import RefnetError
from refnet.neat.settings import NeatSettings


@pytest.mark.parametrize(
    "name, value",
    [
        ("add_node_rate", 1.1),
        ("parent_share", 1.1),
        ("start_density", -0.1),
        ("size", 1),
        ("size", 2.5),
        ("minimize", "yes"),
        ("start_random", True),  # with no hidden node to link at random
        ("start_hidden", 10_001),  # more than max_hidden
        ("activations", []),
        ("activations", 7),
        ("activations", ["tan"]),
        ("aggregations", ["avg"]),
        ("output_activation", "tan"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(RefnetError, match=name):
        NeatSettings(**{name: value})
