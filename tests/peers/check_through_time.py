"""refnet's gradient through time agrees with PyTorch's."""

import json
import subprocess

import pytest

import refnet
from refnet import Link, Network, Unit
from refnet.rng import Rng
from tests.helpers import ROOT
from tests.peers.environments import torch

INPUTS, HIDDEN, OUTPUTS, STEPS = 2, 5, 3, 100


def make_elman_network(activation, softmax):
    """A hidden layer that reads the inputs and itself, and outputs that read it."""
    rng = Rng(1)

    def unit(id, sources, activation):
        links = [Link(source, rng.within(0.6)) for source in sources]
        return Unit(id, rng.within(0.6), links, activation)

    end = INPUTS + HIDDEN
    units = [unit(OUTPUTS + i, range(end), activation) for i in range(HIDDEN)]
    units += [unit(i, range(INPUTS, end), "identity") for i in range(OUTPUTS)]
    return Network(INPUTS, units, list(range(end, end + OUTPUTS)), True, softmax)


@pytest.mark.parametrize("truncate", [None, 7])
@pytest.mark.parametrize("loss", ["squared", "cross_entropy"])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_the_loss_and_the_gradient_agree(activation, loss, truncate):
    network = make_elman_network(activation, softmax=loss == "cross_entropy")
    rng = Rng(2)
    rows = [rng.normals(INPUTS) for _ in range(STEPS)]
    targets = [rng.choice([None, [1.0, 0.0, 0.0], [0.0, 0.3, 0.7]]) for _ in rows]
    units = [[u.bias, *(link.weight for link in u.links)] for u in network.units]
    request = {
        "hidden": units[:HIDDEN],
        "output": units[HIDDEN:],
        "activation": activation,
        "rows": rows,
        "targets": targets,
        "loss": loss,
        "truncate": truncate,
    }
    command = [torch(), ROOT / "tests/peers/adapters/torch_sequences.py"]
    reply = subprocess.check_output(command, input=json.dumps(request), text=True)
    theirs = json.loads(reply)
    samples = [(rows, targets)]
    ours = refnet.gradient(network, samples, loss, truncate=truncate)
    assert ours == pytest.approx(theirs["gradient"], rel=1e-10, abs=1e-14)
    assert refnet.mean_loss(network, samples, loss) == pytest.approx(theirs["loss"])
