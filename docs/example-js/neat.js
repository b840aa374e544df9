// NEAT (Stanley and Miikkulainen, 2002) in 32-bit floats. Marks such as X3 are rules of ../spec.md.
//
// Nodes are numbered from 0: the sensors, of which the last is the bias, then the outputs, then
// the hidden nodes. A gene is { innovation, from, to, weight, enabled }.
"use strict";

const f32 = Math.fround;

const GAIN = 4.9;
const sigmoid = (x) => f32(1 / (1 + Math.exp(-GAIN * x)));

const DEFAULTS = {
  c1: 1, c2: 1, c3: 0.4, smallGenome: 20, threshold: 3,
  weightRate: 0.8, addNodeRate: 0.03, addLinkRate: 0.05,
  replaceRate: 0.1, step: 0.5, weightRange: 2,
  crossoverRate: 0.75, interspeciesRate: 0.001, stayDisabledRate: 0.75,
  championSize: 6, parentShare: 0.2, stagnation: 15,
};

const chance = (p) => Math.random() < p;
const within = (limit) => f32((2 * Math.random() - 1) * limit);
const pick = (list) => list[Math.floor(Math.random() * list.length)];
const range = (length, first = 0) => Array.from({ length }, (_, i) => first + i);
const sum = (list) => list.reduce((a, b) => a + b, 0);
const mean = (list) => (list.length ? sum(list) / list.length : 0);

class CycleError extends Error {}

/** Numbers new genes and nodes, so that the same mutation gets the same numbers (I1, I2). */
class History {
  links = new Map();
  splits = new Map();

  constructor(nextNode, nextInnovation = 0) {
    Object.assign(this, { nextNode, nextInnovation });
  }

  gene(from, to, weight) {
    const ends = `${from}>${to}`;
    if (!this.links.has(ends)) this.links.set(ends, this.nextInnovation++);
    return { innovation: this.links.get(ends), from, to, weight, enabled: true };
  }

  node({ innovation }) {
    if (!this.splits.has(innovation)) this.splits.set(innovation, this.nextNode++);
    return this.splits.get(innovation);
  }

  /** A link that is enabled again may be split again, and then needs a node of its own. */
  newGeneration() {
    this.splits.clear();
  }
}

class Genome {
  fitness = 0;

  constructor({ sensors, outputs, hidden = [], genes = [], recurrent = false }) {
    Object.assign(this, { sensors, outputs, recurrent });
    this.hidden = [...hidden];
    this.genes = genes.map((gene) => ({ ...gene }));
  }

  /** The nodes that are computed. */
  get neurons() {
    return [...range(this.outputs, this.sensors), ...this.hidden];
  }

  /** Every node that genes lead to from `start`, and `start` itself. */
  downstream(start) {
    const found = new Set([start]);
    for (const node of found) {
      for (const gene of this.genes) if (gene.from === node) found.add(gene.to);
    }
    return found;
  }

  mutateWeights({ replaceRate, step, weightRange }) {
    for (const gene of this.genes) {
      gene.weight = chance(replaceRate) ? within(weightRange) : f32(gene.weight + within(step));
    }
  }

  /** Disabled genes count towards a cycle, since crossover can enable them (M4). */
  addLink(history, { weightRange }) {
    const nodes = [...range(this.sensors), ...this.neurons];
    const free = this.neurons.flatMap((to) => {
      const barred = this.recurrent ? new Set() : this.downstream(to);
      for (const gene of this.genes) if (gene.to === to) barred.add(gene.from);
      return nodes.filter((from) => !barred.has(from)).map((from) => [from, to]);
    });
    if (free.length) this.genes.push(history.gene(...pick(free), within(weightRange)));
  }

  addNode(history) {
    const old = pick(this.genes.filter((gene) => gene.enabled));
    if (!old) return;
    const node = history.node(old);
    old.enabled = false;
    this.hidden.push(node);
    this.genes.push(history.gene(old.from, node, 1), history.gene(node, old.to, old.weight));
  }

  mutate(history, config) {
    if (chance(config.weightRate)) this.mutateWeights(config);
    if (chance(config.addNodeRate)) this.addNode(history);
    if (chance(config.addLinkRate)) this.addLink(history, config);
  }
}

/** What a genome computes. A recurrent network takes one step for each call of `activate`. */
class Network {
  neurons = new Map(); // each with its enabled incoming genes, in the order of evaluation
  values = new Map();

  constructor(genome) {
    this.genome = genome;
    const started = new Set();
    const visit = (node) => {
      if (node < genome.sensors || this.neurons.has(node)) return;
      if (started.has(node)) throw new CycleError(`node ${node} feeds itself`);
      started.add(node);
      const incoming = genome.genes.filter((gene) => gene.enabled && gene.to === node);
      if (!genome.recurrent) incoming.forEach((gene) => visit(gene.from));
      this.neurons.set(node, incoming);
    };
    genome.neurons.forEach(visit);
  }

  activate(inputs) {
    const { sensors, outputs, recurrent } = this.genome;
    [...inputs, 1].forEach((x, sensor) => this.values.set(sensor, f32(x)));
    const seen = recurrent ? new Map(this.values) : this.values; // E8
    for (const [node, incoming] of this.neurons) {
      let total = 0;
      for (const { from, weight } of incoming) total = f32(total + weight * (seen.get(from) ?? 0));
      this.values.set(node, sigmoid(total));
    }
    return range(outputs, sensors).map((node) => this.values.get(node));
  }
}

const byInnovation = (genome) => new Map(genome.genes.map((gene) => [gene.innovation, gene]));

function distance(a, b, { c1, c2, c3, smallGenome }) {
  const [ours, theirs] = [a, b].map(byInnovation);
  const lastShared = Math.min(Math.max(...ours.keys()), Math.max(...theirs.keys()));
  const differences = [];
  let unmatched = 0;
  for (const n of new Set([...ours.keys(), ...theirs.keys()])) {
    const [x, y] = [ours.get(n), theirs.get(n)];
    if (x && y) differences.push(Math.abs(x.weight - y.weight));
    else unmatched += n > lastShared ? c1 : c2; // excess or disjoint
  }
  const longer = Math.max(ours.size, theirs.size, 1);
  return f32(unmatched / (longer < smallGenome ? 1 : longer) + c3 * mean(differences));
}

function crossover(a, b, { stayDisabledRate }) {
  const [fitter, other] = a.fitness >= b.fitness ? [a, b] : [b, a];
  const child = new Genome(fitter);
  const matches = byInnovation(other);
  for (const gene of child.genes) {
    const match = matches.get(gene.innovation);
    if (!match) continue;
    if (chance(0.5)) gene.weight = match.weight;
    if (!gene.enabled || !match.enabled) gene.enabled = !chance(stayDisabledRate); // X3
  }
  return child;
}

class Species {
  members = [];
  record = -Infinity; // the best fitness that it has had
  idle = 0; // generations since then

  constructor(representative) {
    this.representative = representative;
  }

  /** Sorts the members, the fittest first, and notes any progress. */
  rank() {
    const [champion] = this.members.sort((a, b) => b.fitness - a.fitness);
    this.idle = champion.fitness > this.record ? 0 : this.idle + 1;
    this.record = Math.max(this.record, champion.fitness);
  }

  parent({ parentShare }) {
    return pick(this.members.slice(0, Math.ceil(parentShare * this.members.length)));
  }
}

/** Puts each genome in the first species that is near enough, or adds one to `species`. */
function speciate(species, genomes, config) {
  for (const s of species) s.members = [];
  for (const genome of genomes) {
    let home = species.find((s) => distance(genome, s.representative, config) < config.threshold);
    if (!home) species.push((home = new Species(genome)));
    home.members.push(genome);
  }
}

/** Shares `total` offspring among species, given a list of fitnesses for each (O1 to O3). */
function allot(fitnesses, total) {
  const floor = Math.min(0, ...fitnesses.flat());
  const means = fitnesses.map((list) => mean(list.map((fitness) => fitness - floor)));
  const shares = sum(means) > 0 ? means : means.map(() => 1);
  // Rounding the running total, not each share, makes the counts add up.
  const upTo = (i) => Math.round((total * sum(shares.slice(0, i))) / sum(shares));
  return shares.map((_, i) => upTo(i + 1) - upTo(i));
}

/** Set the `fitness` of each of `genomes`, call `breed`, and repeat. */
class Population {
  species = [];
  best = null;

  constructor(inputs, outputs, size, config = DEFAULTS) {
    const sensors = inputs + 1;
    this.config = config;
    this.history = new History(sensors + outputs);
    this.genomes = range(size).map(() => {
      const genes = range(outputs, sensors).flatMap((to) =>
        range(sensors).map((from) => this.history.gene(from, to, within(config.weightRange))));
      return new Genome({ sensors, outputs, genes });
    });
  }

  breed() {
    const champion = this.genomes.reduce((a, b) => (b.fitness > a.fitness ? b : a));
    if (!this.best || champion.fitness > this.best.fitness) {
      this.best = Object.assign(new Genome(champion), { fitness: champion.fitness });
    }

    speciate(this.species, this.genomes, this.config);
    this.species = this.species.filter((s) => s.members.length);
    for (const s of this.species) {
      s.rank();
      s.representative = pick(s.members);
    }

    const fertile = this.species.filter(
      (s) => s.idle < this.config.stagnation || s.members.includes(champion));
    const counts = allot(fertile.map((s) => s.members.map((g) => g.fitness)), this.genomes.length);
    this.history.newGeneration();
    this.genomes = fertile.flatMap((s, i) => range(counts[i]).map((n) =>
      n === 0 && s.members.length >= this.config.championSize
        ? new Genome(s.members[0]) // R5
        : this.child(s, fertile)));
  }

  child(home, fertile) {
    const { config } = this;
    const mother = home.parent(config);
    const father = (chance(config.interspeciesRate) ? pick(fertile) : home).parent(config);
    const child = chance(config.crossoverRate) ? crossover(mother, father, config) : new Genome(mother);
    child.mutate(this.history, config);
    return child;
  }
}

module.exports = {
  DEFAULTS, GAIN, CycleError, Genome, History, Network, Population, Species,
  allot, crossover, distance, sigmoid, speciate,
};
