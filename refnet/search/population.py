"""The default search: NEAT's offspring and a few fits, side by side in every round.

NEAT proposes shapes. A fit takes one of those shapes, and looks for its best weights.
When the fit stalls, its result goes back among the genomes, and a new fit starts. With
the `paper` preset there are no fits, and a round is one whole generation of NEAT.

By default, a generation of `evolve` is 6 rounds of 16 networks. Each round has 4 of
NEAT's 24 genomes. The other networks are samples from a fit, except that the first
round also scores the finalists again.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from refnet.errors import RefnetError
from refnet.neat.genome import Genome, list_hidden_nodes
from refnet.neat.species import Species
from refnet.network import Network
from refnet.rng import choose_seed
from refnet.search import ancestors, breeding
from refnet.search.finalists import Finalist, average, put_ties_last
from refnet.search.fit import TURNS
from refnet.search.history import Champions, Generation, add_champion
from refnet.search.neat import start_neat
from refnet.search.search import BREEDING, FITTING, STARTING, Search, check_fitnesses
from refnet.search.settings import Settings, SettingsLike, as_settings

# NEAT gets this share of `size`. It needs few genomes, since it only proposes shapes.
NEAT_SHARE = 0.16
# A generation of small rounds uses at most this share of `size`, which leaves calls
# for confirming the winner.
SEARCH_SHARE = 0.8
FIT_SAMPLES = 20  # A round has one fit for every 20 networks.


class Plan(NamedTuple):
    """How many networks of a round come from NEAT, the finalists and each fit."""

    offspring: int
    finalists: int
    fits: list[int]


class Population(Search):
    """A run of the default search or of the paper's NEAT, for a loop of your own.

    Call `ask` for the networks, score them, and give the fitnesses to `tell`. You need
    only those two methods and the attributes below; the other methods are internal.
    `refnet.save` and `refnet.load` save and restore a population.

    Args:
        inputs, outputs, recurrent, settings, seed, ancestor: As in `evolve`.

    Attributes:
        best: The genome of the best network so far, or None before the first `tell`.
            The default search goes by recent scores, and the `paper` preset by the
            highest score ever told.
        best_fitness: The fitness of that network.
        genomes: NEAT's genomes in the current generation.
        species: The species of those genomes. Each has an `id`, and its `members` are
            indices into `genomes`.
        history: A `Generation` for each generation so far.
        finished: The number of generations that are complete.
        evaluations: The number of fitnesses that have been told.
        settings, seed: The settings and the seed of the run.
    """

    def __init__(
        self,
        inputs: int | None = None,
        outputs: int | None = None,
        *,
        recurrent: bool = False,
        settings: SettingsLike = "default",
        seed: int | None = None,
        ancestor: Genome | Network | None = None,
    ) -> None:
        self.settings = as_settings(settings)
        like = ancestors.make_origin(
            ancestor, inputs, outputs, recurrent, self.settings
        )
        super().__init__(like["inputs"], choose_seed(seed), self.settings.minimize)
        self.turn = 0 if ancestor is None else TURNS.index("refining")
        # NEAT starts with `size` genomes, so it can fill a first round of any size.
        self.neat = start_neat(like, self.settings, self.make_rng(STARTING, 0))
        self.task: str | None = None  # the command that started this run, if any
        self.history: list[Generation] = []  # The last generation may be unfinished.
        self.champions: Champions = []  # the best genome at each change of shape
        self.allowance = 0  # the budget so far: `size` calls for each generation
        # the results of this generation's stalled fits
        self.returned: list[Finalist] = []
        self.plan: Plan | None = None  # of the round that is being scored

    @property
    def genomes(self) -> list[Genome]:
        return self.neat.genomes

    @property
    def species(self) -> list[Species]:
        return self.neat.species

    @property
    def finished(self) -> int:
        """How many generations are complete."""
        return len(self.history) - bool(self.neat.scores)

    @property
    def best(self) -> Genome | None:
        """The genome that reached the goal, or else the best so far."""
        return self.get_leader().genome if self.history else None

    @property
    def best_fitness(self) -> float:
        score = self.get_leader().estimate_score() if self.history else -math.inf
        return self.to_score(score)

    def ask(self, count: int | None = None) -> list[Network]:
        """Hand out the networks to score next. They stay the same until you `tell`.

        Args:
            count: The number of networks. The default is `size`, a whole generation.
                Small rounds, such as 16, need fewer evaluations in all.

        Returns:
            A list of networks.
        """
        self.plan = plan = self.plan_round(count or self.settings.size)
        networks = self.neat.ask(plan.offspring)
        networks += self.finalists.ask(plan.finalists)
        networks += self.ask_fits(plan.fits)
        return self.add_probes(networks) if self.settings.tuning else networks

    def tell(self, fitnesses: Iterable[float]) -> Generation:
        """Take the fitnesses of the networks that `ask` handed out.

        If the fitnesses are refused, the population stays as it was.

        Args:
            fitnesses: One number for each network, in the same order.

        Returns:
            The current generation, as far as it has been scored.
        """
        scores = list(map(self.to_score, check_fitnesses(fitnesses)))
        if self.plan is None:  # The population was saved after `ask`, and loaded.
            self.ask()
        assert self.plan is not None
        offspring, finalists, fits = self.plan
        count = offspring + finalists + sum(fits)
        if len(scores) != count:
            wanted = f"{count} fitnesses, one for each network"
            raise RefnetError(f"expected {wanted}, not {len(scores)}")

        seed = self.draw_seed()
        is_first_round = not self.neat.scores
        self.finalists.tell(scores[offspring : offspring + finalists], seed)
        self.tell_neat(scores[:offspring], seed)
        stalled = self.tell_fits(fits, scores[offspring + finalists :], seed)
        self.returned += [fit.nominate(seed) for fit in stalled]
        self.end_round(count)
        self.plan = None

        self.record_round(max(scores), is_first_round)
        if len(self.neat.scores) >= self.count_genomes() or count >= self.settings.size:
            self.end_generation(seed)
        self.start_fits(count)
        return replace(self.history[-1], leader=self.get_leader())

    def count_places(self) -> int:
        return 0 if self.deterministic else self.settings.finalists

    def count_genomes(self) -> int:
        """How many genomes NEAT has in a generation."""
        size = self.settings.size
        if self.settings.tuning:
            return max(int(NEAT_SHARE * size), 2)
        return max(size - self.count_rescored(size), 2)

    def count_rescored(self, count: int) -> int:
        """How many finalists are scored again, in a round of `count` networks."""
        if not self.count_places():
            return 0
        return min(len(self.finalists.queue), count // 2)

    def get_round_size(self) -> int:
        """How many networks `evolve` asks for at a time."""
        size = self.settings.size
        if not self.settings.tuning or not 0 < self.settings.round_size < size:
            return size
        return self.settings.round_size

    def plan_round(self, count: int) -> Plan:
        """Spread NEAT's genomes over a generation's rounds, and give fits the rest.

        The finalists are scored again only in the first round of a generation.
        """
        told = len(self.neat.scores)
        finalists = 0 if told else self.count_rescored(count)
        genomes = self.count_genomes()
        rounds = max(int(SEARCH_SHARE * self.settings.size) // count, 1)
        offspring = min(math.ceil(genomes / rounds), max(genomes - told, 1))
        room = count - finalists - offspring
        if room < 2 or not self.fits:  # A fit needs a pair of samples.
            return Plan(count - finalists, finalists, [])
        fits = min(max(room // FIT_SAMPLES, 1), len(self.fits))
        return Plan(offspring, finalists, [(room + i) // fits for i in range(fits)])

    def tell_neat(self, scores: list[float], seed: int) -> None:
        """Tell NEAT its scores. The best of these genomes may become a finalist."""
        top = max(scores)
        genome = self.neat.genome_at(len(self.neat.scores) + scores.index(top))
        self.neat.tell(scores)
        if self.finalists.has_place_for(top, self.count_places()):
            newcomer = Finalist(genome, "NEAT", top, seed)
            self.finalists.add_newcomer(newcomer, self.count_places())

    def record_round(self, top: float, is_first_round: bool) -> None:
        """Update the champions, and the last generation in the history."""
        if is_first_round:
            self.allowance += self.settings.size
        else:
            top = max(top, self.to_score(self.history.pop().best))
        leader = self.get_leader()
        hidden, links = leader.size
        generation = Generation(
            number=len(self.history) + 1,
            evaluations=self.evaluations,
            best=self.to_score(top),
            mean=self.to_score(average(self.neat.scores)),
            species=self.neat.count_members(),
            hidden=hidden,
            links=links,
            best_so_far=self.to_score(leader.estimate_score()),
            found_by=leader.found_by,
        )
        self.history.append(generation)
        add_champion(self.champions, generation.number, leader.genome)

    def end_generation(self, seed: int) -> None:
        """Breed the next generation. The results of stalled fits join the offspring."""
        self.neat.keep_scored()
        if self.goal_is_test:
            self.contenders = self.find_contenders(seed)
        # The first genomes are alike, whatever the threshold.
        if len(self.history) > 1:
            self.neat.threshold = breeding.adjust_threshold(
                self.neat.threshold, len(self.species), self.settings
            )
        size = self.count_genomes()
        kept = [finalist.genome for finalist in self.returned][: size // 2]
        hidden = breeding.limit_hidden(self.settings, self.get_leader().genome)
        changes = {"size": size, "max_hidden": hidden, "threshold": self.neat.threshold}
        settings = self.settings.changed(**changes)
        self.neat.breed(settings, kept, self.make_rng(BREEDING, len(self.history) - 1))
        self.returned = []

    def find_contenders(self, seed: int) -> list[Finalist]:
        """List the best network of each species and fit, best first (section 4.3.3)."""
        neat = self.neat
        contenders = [
            Finalist(neat.genomes[place], "NEAT", neat.scores[place], seed)
            for place in neat.find_champions()
        ]
        contenders += self.returned
        contenders += [fit.nominate(seed) for fit in self.fits if fit.progress]
        contenders.sort(key=lambda contender: -contender.picked)
        return put_ties_last(contenders)

    def start_fits(self, count: int) -> None:
        """Start as many fits as rounds of this size have room for."""
        room = count - int(NEAT_SHARE * count)
        while self.settings.tuning and len(self.fits) < max(room // FIT_SAMPLES, 1):
            self.start_fit(self.choose_shape())

    def choose_shape(self) -> Genome:
        """Choose the largest genome within the limit on growth: it has most to gain."""
        genomes = self.make_rng(FITTING, self.turn).shuffled(self.genomes)
        base = self.get_leader().genome
        if self.get_next_kind() == "small":
            genomes += [genome for _, genome in self.champions]
            base = self.champions[0][1]
        limit = breeding.limit_hidden(self.settings, base)
        allowed = [
            genome for genome in genomes if len(list_hidden_nodes(genome)) <= limit
        ]
        return max(allowed or [base], key=lambda genome: len(genome["nodes"]))

    def change_settings(self, settings: Settings) -> None:
        if settings.threshold != self.settings.threshold:
            self.neat.threshold = settings.threshold
        if not settings.tuning:
            self.fits = []
        self.settings = settings

    def forget_scores(self, fresh: Sequence[float]) -> None:
        super().forget_scores(fresh)
        self.neat.species = [Species(each.id, each.members) for each in self.species]
