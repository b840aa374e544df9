// Translates between refnet's protocol (../protocol.md) and the library. It repairs nothing.
"use strict";

const readline = require("node:readline");
const { Perceptron } = require("./backprop.js");
const neat = require("./neat.js");

// The protocol's inputs are -1, -2, ... and its nodes 0, 1, ... The library counts through both.
const toNode = (id, sensors) => (id < 0 ? -1 - id : id + sensors);
const toId = (node, sensors) => (node < sensors ? -1 - node : node - sensors);

function readGenome({ inputs: sensors, outputs, recurrent, nodes, links }) {
  const hidden = nodes.filter(({ id }) => id >= outputs).map(({ id }) => toNode(id, sensors));
  const genes = links.map(({ innovation, source, target, weight, enabled }) => (
    { innovation, from: toNode(source, sensors), to: toNode(target, sensors), weight, enabled }));
  return new neat.Genome({ sensors, outputs, hidden, genes, recurrent });
}

function writeGenome({ sensors, neurons, genes }) {
  const nodes = neurons.map((node) => ({ id: toId(node, sensors) }));
  const links = genes.map(({ innovation, from, to, weight, enabled }) => (
    { innovation, source: toId(from, sensors), target: toId(to, sensors), weight, enabled }));
  return { nodes, links };
}

/** The request's settings, such as `small_genome`, over the library's, such as `smallGenome`. */
function readConfig({ settings = {} }) {
  const config = { ...neat.DEFAULTS };
  for (const [name, value] of Object.entries(settings)) {
    config[name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())] = value;
  }
  return config;
}

const readHistory = (request, { sensors }) =>
  new neat.History(toNode(request.next_node, sensors), request.next_link);

// The protocol counts the bias input, and puts its 1 in each row. The library adds its own.
const readPopulation = (request) =>
  new neat.Population(request.inputs - 1, request.outputs, request.size, readConfig(request));

function activate({ genome, rows }) {
  const network = new neat.Network(readGenome(genome));
  return { outputs: rows.map((row) => network.activate(row.slice(0, -1))) };
}

function outputsOf(genome, row) {
  try {
    return new neat.Network(genome).activate(row.slice(0, -1));
  } catch (error) {
    if (error instanceof neat.CycleError) return null;
    throw error;
  }
}

const sample = ({ samples }, draw) => ({ genomes: Array.from({ length: samples }, draw).map(writeGenome) });

/** An operation that calls `change` on a fresh copy of the genome for each sample. */
const mutation = (change) => (request) => {
  const config = readConfig(request);
  return sample(request, () => {
    const genome = readGenome(request.genome);
    change(genome, readHistory(request, genome), config);
    return genome;
  });
};

function readPerceptron({ layers, network }) {
  const perceptron = new Perceptron(layers);
  perceptron.layers.flat().forEach((weights, n) => {
    const { bias, links } = network.units[n];
    weights.set([bias, ...links.map((link) => link.weight)]);
  });
  return perceptron;
}

const readExamples = ({ rows, targets }) => rows.map((inputs, i) => ({ inputs, targets: targets[i] }));
const writeParameters = (layers) => layers.flat().flatMap((weights) => [...weights]);

const operations = {
  forward: activate,
  trace: activate,
  mutate_weights: mutation((genome, _, config) => genome.mutateWeights(config)),
  add_link: mutation((genome, history, config) => genome.addLink(history, config)),
  add_node: mutation((genome, history) => genome.addNode(history)),
  mutate: mutation((genome, history, config) => genome.mutate(history, config)),
  offspring: ({ fitnesses, total }) => ({ counts: neat.allot(fitnesses, total) }),
  start: (request) => ({ genomes: readPopulation(request).genomes.map(writeGenome) }),

  decode(request) {
    const { genome, neurons } = new neat.Network(readGenome(request.genome));
    const { sensors, outputs, recurrent } = genome;
    const units = [...neurons].map(([node, incoming]) => ({
      id: toId(node, sensors), bias: 0, activation: "logistic", gain: neat.GAIN,
      links: incoming.map(({ from, weight }) => ({ source: toId(from, sensors), weight })),
    }));
    return { network: { inputs: sensors, outputs: [...Array(outputs).keys()], recurrent, units } };
  },

  distance(request) {
    const [a, b] = request.genomes.map(readGenome);
    return { distance: neat.distance(a, b, readConfig(request)) };
  },

  speciate(request) {
    const species = request.representatives.map((genome) => new neat.Species(readGenome(genome)));
    const genomes = request.genomes.map(readGenome);
    neat.speciate(species, genomes, readConfig(request));
    return { species: genomes.map((genome) => species.findIndex((s) => s.members.includes(genome))) };
  },

  crossover(request) {
    const [a, b] = request.genomes.map(readGenome);
    [a.fitness, b.fitness] = request.fitnesses;
    const config = readConfig(request);
    return sample(request, () => neat.crossover(a, b, config));
  },

  innovation(request) {
    const genomes = request.genomes.map(readGenome);
    const history = readHistory(request, genomes[0]);
    for (const genome of genomes) {
      if (request.mutation === "add_node") genome.addNode(history);
      else genome.addLink(history, neat.DEFAULTS);
    }
    return { genomes: genomes.map(writeGenome) };
  },

  run(request) {
    const population = readPopulation(request);
    const generations = request.fitnesses.map((fitnesses) => {
      const scored = population.genomes;
      scored.forEach((genome, i) => (genome.fitness = fitnesses[i % fitnesses.length]));
      const genomes = scored.map(writeGenome);
      const outputs = scored.map((genome) => outputsOf(genome, request.row));
      population.breed();
      const species = population.species.map((s) => s.members.map((genome) => scored.indexOf(genome)));
      return { genomes, outputs, species, best: writeGenome(population.best), best_fitness: population.best.fitness };
    });
    return { generations };
  },

  predict(request) {
    const perceptron = readPerceptron(request);
    return { outputs: request.rows.map((row) => perceptron.predict(row)) };
  },

  loss: (request) => ({ loss: readPerceptron(request).loss(readExamples(request)) }),

  gradient(request) {
    const perceptron = readPerceptron(request);
    const passes = Array.from({ length: request.passes }, () => perceptron.gradient(readExamples(request)));
    return { gradient: writeParameters(passes.at(-1)) };
  },

  train(request) {
    const perceptron = readPerceptron(request);
    const { rate, epochs, batch, momentum } = request;
    perceptron.train(readExamples(request), { rate, epochs, batch, momentum });
    return { parameters: writeParameters(perceptron.layers) };
  },
};

const HELLO = {
  protocol: 1,
  name: "example-js",
  precision: 32,
  operations: Object.keys(operations),
  activations: { logistic: neat.GAIN },
  features: ["output_links", "unsorted_genes", "batch", "momentum"],
  conventions: { bias: "input" },
};

function answer(request) {
  try {
    return request.op === "hello" ? HELLO : operations[request.op](request);
  } catch (error) {
    return error instanceof neat.CycleError ? { refused: error.message } : { error: error.stack };
  }
}

// JSON.stringify would write NaN and the infinities as null. The protocol wants strings.
const spell = (_, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }, spell));
});
