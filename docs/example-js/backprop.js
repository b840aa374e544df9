// Backpropagation through dense layers, in 32-bit floats. Marks such as U3 are rules of ../spec.md.
//
// A neuron is a Float32Array of weights, the first of them for a bias input that is always 1.
// A layer is a list of neurons, and an example is { inputs, targets }.
"use strict";

const { GAIN, sigmoid } = require("./neat.js");

const f32 = Math.fround;
const dot = (a, b) => a.reduce((total, x, i) => f32(total + x * b[i]), 0);
const withBias = (values) => Float32Array.of(1, ...values);

class Perceptron {
  /** `sizes` is such as [2, 3, 1], the inputs first. */
  constructor(sizes) {
    const neuron = (fanIn) => Float32Array.from({ length: 1 + fanIn }, () => Math.random() - 0.5);
    this.layers = sizes.slice(1).map((length, l) => Array.from({ length }, () => neuron(sizes[l])));
  }

  /** The values of every layer, the inputs first. */
  forward(inputs) {
    const values = [inputs];
    for (const layer of this.layers) {
      const below = withBias(values.at(-1));
      values.push(layer.map((weights) => sigmoid(dot(weights, below))));
    }
    return values;
  }

  predict(inputs) {
    return this.forward(inputs).at(-1);
  }

  /** Half the squared error, summed over the outputs and averaged over the examples. */
  loss(examples) {
    let total = 0;
    for (const { inputs, targets } of examples) {
      const errors = this.predict(inputs).map((y, i) => y - targets[i]);
      total += dot(errors, errors) / 2;
    }
    return f32(total / examples.length);
  }

  /** The derivative of the loss by each weight, in the shape of `layers`. */
  gradient(examples) {
    const gradient = this.zeros();
    for (const { inputs, targets } of examples) {
      const values = this.forward(inputs);
      let errors = values.at(-1).map((y, i) => (y - targets[i]) / examples.length);
      for (let l = this.layers.length - 1; l >= 0; l--) {
        const below = withBias(values[l]);
        const errorsBelow = new Float32Array(below.length);
        this.layers[l].forEach((weights, n) => {
          const y = values[l + 1][n];
          const delta = f32(errors[n] * GAIN * y * (1 - y));
          weights.forEach((weight, i) => {
            gradient[l][n][i] += delta * below[i];
            errorsBelow[i] += delta * weight;
          });
        });
        errors = errorsBelow.subarray(1);
      }
    }
    return gradient;
  }

  /** Gradient descent, taking the examples in order. */
  train(examples, { rate, epochs, batch = 1, momentum = 0 }) {
    const neurons = this.layers.flat();
    const velocity = this.zeros().flat();
    for (let epoch = 0; epoch < epochs; epoch++) {
      for (let first = 0; first < examples.length; first += batch) {
        const gradient = this.gradient(examples.slice(first, first + batch)).flat(); // U3
        neurons.forEach((weights, n) => weights.forEach((_, i) => {
          velocity[n][i] = momentum * velocity[n][i] + gradient[n][i];
          weights[i] -= rate * velocity[n][i];
        }));
      }
    }
  }

  zeros() {
    return this.layers.map((layer) => layer.map((weights) => new Float32Array(weights.length)));
  }
}

module.exports = { Perceptron };
