"""`make noise`: what the winners of Gymnasium's tasks claim, and what they earn.

Arguments pick tasks. Each run reads the raw observations, one episode to a call.
"""

import math
import random
import struct
import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median, stdev

import gymnasium

import refnet
from tests.bench.evaluations import FIRST_SEED, header, row

# The inputs, the outputs, the episodes in a run, and the runs
TASKS = {
    "Pendulum-v1": (3, 1, 15_000, 10),
    "MountainCarContinuous-v0": (2, 1, 3000, 5),
    "Acrobot-v1": (6, 3, 15_000, 5),
    "LunarLander-v3": (8, 4, 15_000, 5),
}
FRESH = range(2**31, 2**31 + 50)  # seeds that no run can draw


def episode(environment, network, seed):
    """Each step's observation and reward."""
    observation, _ = environment.reset(seed=seed)
    for _ in range(environment.spec.max_episode_steps):
        inputs = observation.tolist()
        outputs = network.activate(inputs)
        if len(outputs) > 1:
            action = largest(outputs)
        else:
            action = environment.action_space.high * (2 * outputs[0] - 1)
        observation, reward, ended, _, _ = environment.unwrapped.step(action)
        yield inputs, float(reward)
        if ended:
            return


def largest(outputs):
    return outputs.index(max(outputs))


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def outputs_in_32_bits(network, inputs):
    values = list(inputs)
    for unit in network.units:
        total = single(unit.bias)
        for link in unit.links:
            total = single(total + single(single(link.weight) * values[link.source]))
        z = single(unit.gain * total)
        values.append(single(1 / single(1 + single(math.exp(min(-z, 80))))))
    return [values[position] for position in network.outputs]


def one_run(job):
    name, seeded, seed = job
    environment = gymnasium.make(name)
    own_seeds = random.Random(seed)

    def fitness(network, start=None):
        start = own_seeds.randrange(2**31) if start is None else start
        return sum(reward for _, reward in episode(environment, network, start))

    inputs, outputs, evaluations, _ = TASKS[name]
    result = refnet.evolve(
        fitness, inputs, outputs, seeded=seeded, evaluations=evaluations, seed=seed
    )
    network = result.network
    episodes = [list(episode(environment, network, start)) for start in FRESH]
    rewards = [sum(reward for _, reward in steps) for steps in episodes]
    agreed = fmean(
        largest(network.activate(inputs))
        == largest(outputs_in_32_bits(network, inputs))
        for steps in episodes
        for inputs, _ in steps
    )
    error = stdev(rewards) * (1 / len(FRESH) + 1 / 40) ** 0.5  # of the two means' gap
    return fmean(rewards), result.fitness, error, agreed


if __name__ == "__main__":
    header(
        "Task", "`seeded`", "Median", "Earned (claimed)", "Largest gap", "In 32 bits"
    )
    with ProcessPoolExecutor() as pool:
        for name in sys.argv[1:] or TASKS:
            _, outputs, _, runs = TASKS[name]
            for seeded in (True, False):
                jobs = [(name, seeded, FIRST_SEED + i) for i in range(runs)]
                results = sorted(pool.map(one_run, jobs))
                gap = max(abs(a - b) / error for a, b, error, _ in results)
                agreed = min(result[3] for result in results)
                row(
                    name,
                    "yes" if seeded else "no",
                    f"{median(result[0] for result in results):.0f}",
                    ", ".join(f"{a:.0f} ({b:.0f})" for a, b, _, _ in results),
                    f"{gap:.1f}",
                    f"{agreed:.1%}" if outputs > 1 else "",
                )
