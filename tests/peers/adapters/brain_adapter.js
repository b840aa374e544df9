// brain.js's NeuralNetwork behind the protocol. The argument is the package's folder.
"use strict";

const { NeuralNetwork } = require(process.argv[2]);
const serve = require("./lines.js");

const ACTIVATIONS = { logistic: "sigmoid", tanh: "tanh", relu: "relu", lelu: "leaky-relu" };
// It refuses a momentum or an error threshold of 0. This is too small to have any effect.
const NOTHING = Number.MIN_VALUE;

function build({ network: { units }, layers, optimizer }) {
  const network = new NeuralNetwork({
    activation: ACTIVATIONS[units[0].activation],
    leakyReluAlpha: 0.005,
    praxis: optimizer === "adam" ? "adam" : null,
  });
  network.sizes = layers;
  network.initialize();
  const places = layers.flatMap((size, layer) => Array.from({ length: size }, (_, node) => [layer, node]))
    .slice(layers[0]);
  places.forEach(([layer, node], i) => {
    network.biases[layer][node] = units[i].bias;
    network.weights[layer][node].set(units[i].links.map((link) => link.weight));
  });
  const parameters = () => places.flatMap(([layer, node]) => (
    [network.biases[layer][node], ...network.weights[layer][node]]));
  return { network, parameters };
}

const readSet = ({ rows, targets }) => rows.map((input, i) => ({ input, output: targets[i] }));

const unlessMixed = (operation) => (request) => {
  const activations = new Set(request.network.units.map((unit) => unit.activation));
  if (activations.size > 1) return { unsupported: "one activation serves all layers" };
  return operation(request, build(request));
};

serve({
  name: "brain.js",
  precision: 32,
  activations: Object.fromEntries(Object.keys(ACTIVATIONS).map((name) => [name, 1])),
  features: ["momentum", "adam"],
  // No convention is declared: its steps follow refnet's loss, though the error that it reports does not.
}, {
  predict: unlessMixed(({ rows }, { network }) => ({ outputs: rows.map((row) => [...network.run(row)]) })),
  loss: unlessMixed((request, { network }) => ({ loss: network.test(readSet(request)).error })),
  train: unlessMixed((request, { network, parameters }) => {
    network.train(readSet(request), {
      learningRate: request.rate,
      momentum: request.momentum || NOTHING,
      iterations: request.epochs,
      errorThresh: NOTHING,
    });
    return { parameters: parameters() };
  }),
});
