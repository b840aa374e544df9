// Runs the library and prints a log for `refnet audit` (../oracle.md): `node log.js neat 100`
// evolves XOR for 100 generations, and `node log.js backprop 100` trains for 100 steps.
"use strict";

const { Perceptron } = require("./backprop.js");
const neat = require("./neat.js");

const XOR = [[0, 0], [0, 1], [1, 0], [1, 1]].map(([a, b]) => ({ inputs: [a, b], targets: [a ^ b] }));
const print = (line) => console.log(JSON.stringify(line));

function fitness(genome) {
  const network = new neat.Network(genome);
  const errors = XOR.map(({ inputs, targets }) => Math.abs(network.activate(inputs)[0] - targets[0]));
  return (4 - errors.reduce((a, b) => a + b)) ** 2;
}

function evolve(generations) {
  const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const settings = Object.fromEntries(Object.entries(neat.DEFAULTS).map(([name, value]) => [snake(name), value]));
  print({ name: "example-js", settings, recurrent: false });

  const population = new neat.Population(2, 1, 150);
  const ids = new Map(); // a lasting number for each species
  for (let generation = 0; generation < generations; generation++) {
    const scored = population.genomes;
    for (const genome of scored) genome.fitness = fitness(genome);
    // Write the genomes out before breeding, which a fault could let change them.
    const genomes = scored.map(({ genes }) => ({
      links: genes.map(({ innovation, from, to, weight, enabled }) => (
        { innovation, source: from, target: to, weight, enabled })),
    }));
    const fitnesses = scored.map((genome) => genome.fitness);
    population.breed();
    for (const s of population.species) if (!ids.has(s)) ids.set(s, ids.size);
    const species = scored.map((genome) => ids.get(population.species.find((s) => s.members.includes(genome))));
    print({ genomes, fitnesses, species, best_fitness: population.best.fitness });
  }
}

function train(steps) {
  const [layers, rate] = [[2, 8, 4, 1], 0.5];
  print({ name: "example-js", layers, rate, precision: 32, activations: { logistic: neat.GAIN } });

  const perceptron = new Perceptron(layers);
  const parameters = () => perceptron.layers.flat().flatMap((weights) => [...weights]);
  for (let step = 0; step < steps; step++) {
    const { inputs, targets } = XOR[step % XOR.length];
    const before = parameters();
    perceptron.train([{ inputs, targets }], { rate, epochs: 1 });
    print({ rows: [inputs], targets: [targets], before, after: parameters() });
  }
}

const [kind = "neat", count = 100] = process.argv.slice(2);
(kind === "backprop" ? train : evolve)(Number(count));
