"""NEAT work, by refnet and by neat-python. A job gives seconds for one unit of it."""

import gc
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import refnet
from refnet.tasks import xor
from tests.bench.tasks import fit
from tests.bench.timing import seconds_each

# The values of neat-python's own XOR example.
GENE = "init_mean {} init_stdev {} mutate_power {} mutate_rate {} replace_rate {}"
GENES = {
    "bias": GENE.format(0, 1, 0.5, 0.7, 0.1),
    "weight": GENE.format(0, 1, 0.5, 0.8, 0.1),
    "response": GENE.format(1, 0, 0, 0, 0),
    "activation": "default sigmoid options sigmoid mutate_rate 0",
    "aggregation": "default sum options sum mutate_rate 0",
    "enabled": "default True mutate_rate 0.01 rate_to_true_add 0 rate_to_false_add 0",
    "compatibility": "disjoint_coefficient 1 weight_coefficient 0.5",
    "conn": "add_prob 0.5 delete_prob 0.5",
    "node": "add_prob 0.2 delete_prob 0.2",
}


def peer_population(inputs, outputs, size, seed, goal=1e9, recurrent=False):
    import neat

    def lines(text, prefix=""):
        words = text.split()
        return "".join(f"{prefix}{k} = {v}\n" for k, v in zip(words[::2], words[1::2]))

    genome = "".join(lines(text, f"{name}_") for name, text in GENES.items())
    for name in ("bias", "weight", "response"):
        genome += lines("min_value -30 max_value 30 init_type gaussian", f"{name}_")
    sections = {
        "NEAT": lines(
            f"fitness_criterion max fitness_threshold {goal} pop_size {size} "
            "reset_on_extinction False no_fitness_termination False"
        ),
        "DefaultGenome": genome
        + lines(
            f"num_inputs {inputs} num_outputs {outputs} num_hidden 0 "
            f"feed_forward {not recurrent} initial_connection full "
            "single_structural_mutation false structural_mutation_surer default"
        ),
        "DefaultSpeciesSet": lines("compatibility_threshold 3"),
        "DefaultStagnation": lines(
            "species_fitness_func max max_stagnation 20 species_elitism 2"
        ),
        "DefaultReproduction": lines(
            "elitism 2 survival_threshold 0.2 min_species_size 2"
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")
        path.write_text("".join(f"[{name}]\n{text}" for name, text in sections.items()))
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
        config = neat.Config(*kinds, neat.DefaultStagnation, str(path))
    random.seed(seed)
    return neat.Population(config)


def evolve(
    library,
    fitness,
    inputs,
    outputs,
    size,
    generations,
    seed,
    goal=None,
    recurrent=False,
):
    """Gives the evaluations, whether the goal was reached, and the population."""
    if library == "refnet":
        options = {
            "goal": goal,
            "seed": seed,
            "recurrent": recurrent,
            "settings": {"size": size},
        }
        result = refnet.evolve(
            fitness, inputs, outputs, generations=generations, **options
        )
        return result.evaluations, result.solved, result.population
    import neat

    evaluations = 0
    kind = neat.nn.RecurrentNetwork if recurrent else neat.nn.FeedForwardNetwork

    def score(genomes, config):
        nonlocal evaluations
        evaluations += len(genomes)
        for _, genome in genomes:
            genome.fitness = fitness(kind.create(genome, config))

    goal = 1e9 if goal is None else goal
    population = peer_population(inputs, outputs, size, seed, goal, recurrent)
    winner = population.run(score, generations)
    return evaluations, winner.fitness >= goal, population


def four_rows(inputs, outputs):
    if (inputs, outputs) == (2, 1):
        return xor.fitness
    draw = random.Random(0).random
    return fit(
        [
            ([draw() for _ in range(inputs)], [draw() for _ in range(outputs)])
            for _ in "1234"
        ]
    )


def generation(library, inputs, outputs, size=150, generations=30):
    """All the work for one evaluation, from the start of a run."""
    fitness, seeds = four_rows(inputs, outputs), iter(range(1000))
    return seconds_each(
        lambda: evolve(
            library, fitness, inputs, outputs, size, generations, next(seeds)
        )[0]
    )


def solve_xor(library):
    """The time for each solution over 30 runs, failed ones included."""
    began = time.process_time()
    runs = [
        evolve(library, xor.fitness, 2, 1, 150, 300, s, xor.GOAL)[:2] for s in range(30)
    ]
    return (time.process_time() - began) / sum(solved for _, solved in runs)


def own_loop(library, inputs, outputs):
    """The same by ask and tell, a whole generation at a time."""
    if library != "refnet":
        return generation(library, inputs, outputs)
    fitness = four_rows(inputs, outputs)
    seeds = iter(range(1000))

    def run():
        population = refnet.Population(inputs, outputs, seed=next(seeds))
        for _ in range(30):
            last = population.tell(map(fitness, population.ask()))
        return last.evaluations

    return seconds_each(run)


def whole_run(inputs, outputs, size):
    """Seconds for a run of 30 generations."""
    fitness = four_rows(inputs, outputs)
    began = time.process_time()
    for seed in range(3):
        evolve("refnet", fitness, inputs, outputs, size, 30, seed)
    return (time.process_time() - began) / 3


def noisy_generation(number):
    """Seconds for an evaluation in the 40 generations around this one, on noisy XOR."""
    noise = random.Random(1)
    seconds = 0.0
    evaluations = 0
    for seed in range(5):
        marks = []
        refnet.evolve(
            lambda network: xor.fitness(network) + noise.gauss(0, 0.2),
            2,
            1,
            seed=seed,
            generations=number + 20,
            watch=lambda g, marks=marks: marks.append((time.process_time(), g)),
        )
        (began, first), (ended, last) = marks[-41], marks[-1]
        seconds += ended - began
        evaluations += last.evaluations - first.evaluations
    return seconds / evaluations


def tune(inputs):
    """Seconds for one sample of `tune`."""
    network = refnet.layered([inputs, 10, 1], seed=1)
    fitness = four_rows(inputs, 1)
    return seconds_each(lambda: refnet.tune(network, fitness, 300, seed=1).evaluations)


def activate(library, inputs, outputs, generations):
    """One forward pass of the same evolved network."""
    fitness = four_rows(inputs, outputs)
    network = refnet.evolve(
        fitness, inputs, outputs, generations=generations, seed=1
    ).network
    row = [0.5] * inputs
    expected = network.activate(row)
    if library != "refnet":
        import neat

        ids = network.ids()
        functions = (
            neat.activations.sigmoid_activation,
            neat.aggregations.sum_aggregation,
        )
        units = [
            (
                u.id,
                *functions,
                u.bias,
                u.response,
                [(ids[k.source], k.weight) for k in u.links],
            )
            for u in network.units
        ]
        network = neat.nn.FeedForwardNetwork(ids[:inputs], list(range(outputs)), units)
        assert all(abs(a - b) < 1e-12 for a, b in zip(network.activate(row), expected))

    def thousand():
        for _ in range(1000):
            network.activate(row)
        return 1000

    return seconds_each(thousand)


def checkpoint(library, action, size):
    """Saving or loading a population with 24 inputs and 4 outputs."""
    fitness = four_rows(24, 4)
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/run0"
        if library == "refnet":
            # The default search has fewer genomes than `size`, which would be unfair.
            settings = refnet.PRESETS["paper"].changed(size=size)
            options = {"generations": 3, "seed": 1, "settings": settings}
            population = refnet.evolve(fitness, 24, 4, **options).population
            actions = {
                "save": lambda: refnet.save(population, path),
                "load": lambda: refnet.load(path),
            }
        else:
            import neat

            population = evolve(library, fitness, 24, 4, size, 3, seed=1)[2]
            keeper = neat.Checkpointer(1, filename_prefix=f"{folder}/run")
            state = population.config, population.population, population.species, 0
            actions = {
                "save": lambda: keeper.save_checkpoint(*state),
                "load": lambda: keeper.restore_checkpoint(path),
            }
        actions["save"]()
        return seconds_each(lambda: (actions[action](), 1)[1])


def busy_fitness(network):
    """10 ms of work."""
    end = time.process_time() + 0.01
    while time.process_time() < end:
        pass
    return xor.fitness(network)


def workers(count):
    """Wall time for a run of 4 generations, starting the workers included."""
    began = time.perf_counter()
    with ProcessPoolExecutor(count) as pool:
        executor = pool if count > 1 else None
        refnet.evolve(busy_fitness, 2, 1, generations=4, seed=1, executor=executor)
    return time.perf_counter() - began


def memory_growth():
    """Bytes gained in a generation from 1,000 to 5,000, beyond the history's."""
    import tracemalloc  # PyPy has none, and runs the other jobs.

    limits = {"size": 30, "max_hidden": 5, "max_links": 20}
    population, used = refnet.Population(2, 1, seed=1, settings=limits), []
    tracemalloc.start()
    for generations in (1000, 5000):
        refnet.evolve(xor.fitness, generations=generations, population=population)
        population.history[:] = (
            population.history[-1:] * generations
        )  # One list slot each.
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    return (used[1] - used[0]) / 4000 - 8
