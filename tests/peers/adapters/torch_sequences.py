"""PyTorch's loss and gradient for a sequence, through its own `RNN` layer.

It reads a request on standard input. The layer reads each input at once and its own
values one step later, as refnet's units do. The outputs read the layer one step later.
"""

import json
import sys

import torch
from torch.nn import functional

torch.set_default_dtype(torch.float64)
request = json.load(sys.stdin)
rows = torch.tensor(request["rows"])
hidden = torch.tensor(request["hidden"], requires_grad=True)  # a row for each unit
output = torch.tensor(request["output"], requires_grad=True)
inputs = rows.shape[1]

layer = torch.nn.RNN(inputs, len(hidden), nonlinearity=request["activation"])
weights = {
    "bias_ih_l0": hidden[:, 0],
    "bias_hh_l0": torch.zeros(len(hidden)),
    "weight_ih_l0": hidden[:, 1 : 1 + inputs],
    "weight_hh_l0": hidden[:, 1 + inputs :],
}
state = torch.zeros(1, len(hidden))
read = []
for piece in rows.split(request["truncate"] or len(rows)):
    before = state.detach()
    values, state = torch.func.functional_call(layer, weights, (piece, before))
    read += [before, values[:-1]]
scores = output[:, 0] + torch.cat(read) @ output[:, 1:].T

scored = [step for step, row in enumerate(request["targets"]) if row is not None]
targets = torch.tensor([request["targets"][step] for step in scored])
if request["loss"] == "squared":
    loss = functional.mse_loss(scores[scored], targets) * len(output) / 2
else:
    loss = functional.cross_entropy(scores[scored], targets)
loss.backward()
gradient = torch.cat([hidden.grad.flatten(), output.grad.flatten()])
json.dump({"loss": loss.item(), "gradient": gradient.tolist()}, sys.stdout)
