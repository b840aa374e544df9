"""Checks that each species gets the offspring it has earned, until it stagnates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import Callable, NamedTuple

from refnet.oracle.drafts import (
    COPIES,
    ONE_SPECIES,
    OWN_SPECIES,
    make_run,
    shuffle_fitnesses,
)
from refnet.oracle.findings import Finding, RateFinding
from refnet.oracle.lineage import Child, ScoredGeneration
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules.offspring import compute_rounding_room, list_quotas
from refnet.oracle.section import Cases, Convention
from refnet.oracle.tallies import MISREAD, Tallies, Tally
from refnet.rng import Rng

RULES = """
R5* paper 4.1: If a species has `champion_size` or more members and has offspring, its
    champion (its fittest member) is copied unchanged. Other genomes may be copied too.
    Convention: `champions`.
R13* paper 3.3: Each species gets the number of offspring that its shared fitness earns
    under O2. This holds until the species has not improved for `stagnation`
    generations.
R14* paper 4.1: A species whose best fitness has not risen for `stagnation` generations
    has no offspring. Two such species may be exempt, so that a run never dies out;
    refnet exempts the species that has the generation's best genome. Conventions:
    `progress`, `stagnant`, `spared_species`, `stagnation_slack`.
R15* paper 4.1: Whenever the best fitness of a species rises, its count towards
    `stagnation` restarts, and the species continues to breed. If the whole population
    has stopped improving, two species may get all the offspring (the paper's footnote
    2).
"""
CONVENTIONS = {
    "champions": Convention("by_size by_offspring", explains="R5"),
    "progress": Convention("best mean", explains="R14 R15"),
    "stagnant": Convention("barren penalized"),
    "spared_species": Convention(2.0),
    "stagnation_slack": Convention(0.0),
}
# The number of species in the cases that follow each species through a run. Each such
# species, or line, consists of copies of one genome.
LINES = 8
LINE_SIZE = 16  # twice the room for rounding
SHORT_STAGNATION = 4
LONGEST_RUN = 61  # generations
SURE_QUOTA = 3  # A smaller quota may be rounded down to no offspring.
# The paper's footnote 2: if the population has not improved for REFOCUS generations,
# only the TOP_SPECIES best species breed.
REFOCUS = 20
TOP_SPECIES = 2
# This many children show that a species has bred. A single child may belong to another
# species and resemble its father.
SURE_BROOD = 2
# A species loses this many children on average if every quota is rounded down.
ROUNDED_OFF = 0.5
# In any one species, the share of traced children is assumed to be at least this many
# times the share in the whole population.
SAFETY = 0.9


def make_line_run(
    generations: int, fitness: Callable[[int, int], float], **more: float
) -> Json:
    """Make the draft of a run with a few species, each of copies of one genome.

    Most implementations list their children species by species, so
    `fitness(generation, line)` goes mostly to one species. Each generation has one
    fitness of 0, so it does not matter whether fitness is measured from 0 or from the
    lowest.
    """
    places = range(LINES * LINE_SIZE)
    rows = [[8.0 if place % LINE_SIZE == 0 else 0.0 for place in places]]
    for number in range(1, generations):
        rows.append([fitness(number, place // LINE_SIZE) for place in places])
        rows[-1][rows[-1].index(max(rows[-1]))] = 0.0
    return make_run(rows, 2, threshold=OWN_SPECIES, **COPIES, **more) | {"outputs": 2}


def list_runs(rng: Rng, profile: Profile) -> Cases:
    fitnesses = shuffle_fitnesses(rng, 6, 3, 1.0)
    limit = int(profile.settings.get("stagnation", SHORT_STAGNATION))
    generations = min(2 * limit + 1, LONGEST_RUN)

    def alternate(number: int, line: int) -> float:
        """Reverse the ranking in each generation, so that small species become fit."""
        return 8.0 * number + 8.0 * number * (line if number % 2 else LINES - line)

    def rise_in_time(number: int) -> float:
        """Rise just often enough to avoid stagnation."""
        return 8.0 + number // max(1, limit - 1) / 16

    def stay_level(number: int, line: int) -> float:
        """Keep the fitness of five species constant."""
        return rise_in_time(number) if line < 3 else 8.0

    def recover(number: int, line: int) -> float:
        """Let five species rise in each generation, but never to their old record."""
        return rise_in_time(number) if line >= LINES - 3 else 7.0 + number / 64

    return {
        "smallest-with-a-champion": make_run(
            fitnesses, threshold=ONE_SPECIES, weight_rate=1.0
        ),
        "shared-fitness": make_line_run(5, alternate),
        "some-stagnate": make_line_run(generations, stay_level, stagnation=limit),
        "some-recover": make_line_run(generations, recover, stagnation=limit),
    }


class Standing(NamedTuple):
    """The progress of a species, or of the whole population."""

    record: float
    idle: int  # generations since the record was set
    age: int  # generations
    # If this is false, the species' past is unknown and the other fields are upper
    # bounds.
    sure: bool


NEWBORN = Standing(-math.inf, 0, 0, True)


class OffspringJudge:
    """Follows the species through a run, and judges R5 and R13 to R15."""

    def __init__(self, settings: Json, profile: Profile, tallies: Tallies) -> None:
        self.settings = settings
        self.profile = profile
        self.tallies = tallies
        self.whole = NEWBORN  # the standing of the whole population
        # One for each species of the last generation.
        self.standings: list[Standing] = []
        # Identify those species across generations.
        self.keys: list[Hashable] = []
        # If the setting is not declared, only a species that has just improved is
        # certain to breed.
        self.limit = settings.get("stagnation", 1)
        self.slack = profile.conventions["stagnation_slack"]

    def update_standings(self, new: ScoredGeneration) -> None:
        """Bring each species' standing up to date."""
        before = dict(zip(self.keys, self.standings))
        self.keys = new.species_ids or list_clone_keys(new)
        newcomer = NEWBORN
        if new.number > 1 and not new.species_ids:
            age = new.number - 1
            newcomer = Standing(self.whole.record, age - 1, age, sure=False)
        measure = max if self.profile.follows("progress", "best") else fmean
        self.standings = []
        for place, members in enumerate(new.species):
            standing = before.get(self.keys[place], newcomer) if self.keys else newcomer
            score = measure([new.scores[index] for index in members])
            self.standings.append(update_standing(standing, score))
        self.whole = update_standing(self.whole, max(new.scores))

    def judge(
        self, old: ScoredGeneration, new: ScoredGeneration, children: Sequence[Child]
    ) -> None:
        """Judge how many children each species had.

        Call this before updating the standings.
        """
        declared = "stagnation" in self.settings
        if declared and self.profile.follows("stagnant", "barren"):
            self.judge_stagnant(old, children)
        bred = [child for child in children if not child.maybe_elite]
        breeding = {child.get_sure_species() for child in bred} - {None}
        if self.whole.idle >= min(REFOCUS, self.limit) and len(breeding) <= TOP_SPECIES:
            return
        tables = self.list_quota_tables(old)
        earned = {place: min(each[place] for each in tables) for place in tables[0]}
        if declared and min(old.scores) >= 0 and self.is_tracing_fair():
            self.judge_broods(old, children, earned)
            self.judge_groups(old, children, tables)
        if "champion_size" in self.settings:
            self.judge_champions(old, new, children, earned)

    def list_quota_tables(self, old: ScoredGeneration) -> list[dict[int, float]]:
        """For each likely baseline, give the quota of each species that must breed."""
        groups = [[old.scores[index] for index in members] for members in old.species]
        limit = max(1, self.limit - self.slack)
        fertile = [i for i, each in enumerate(self.standings) if each.idle < limit]
        lowest = min(old.scores)
        lowest_fertile = min([min(groups[i]) for i in fertile], default=lowest)
        floors = min(lowest, 0.0), lowest, lowest_fertile
        tables = list_quotas(groups, floors, self.profile)
        return [{place: exact[place] for place in fertile} for exact in tables]

    def compute_room(self, old: ScoredGeneration) -> float:
        elites: float = self.profile.conventions["elites"]
        return compute_rounding_room(len(old.species), self.profile) + elites

    def is_tracing_fair(self) -> bool:
        """Whether the children of every species are equally likely to be traced."""
        unmutated = self.settings.get("weight_rate") == 0
        unmated = self.settings.get("crossover_rate") == 0
        whole = unmutated or self.profile.follows("weights_changed", "all")
        return whole and (unmated or self.profile.follows("inheritance", "either"))

    def judge_champions(
        self,
        old: ScoredGeneration,
        new: ScoredGeneration,
        children: Sequence[Child],
        earned: dict[int, float],
    ) -> None:
        """Judge R5, for the species that can be seen to have had offspring."""
        bred = {child.get_sure_species() for child in children}
        is_alone = len(old.species) == 1
        for place, quota in earned.items():
            members = old.species[place]
            size: float = len(members)
            if self.profile.follows("champions", "by_offspring"):
                size = quota if is_alone else quota - self.compute_room(old)
            if (
                size >= self.settings["champion_size"]
                and quota >= SURE_QUOTA
                and (is_alone or place in bred)
            ):
                self.tallies.held.add("R5")
                champions = old.find_champions(members)
                if not any(old.genomes[index] in new.genomes for index in champions):
                    message = (
                        f"genome {champions[0]} of generation {old.number} was the "
                        f"champion of a species of {len(members)}, but is not in the "
                        "next generation"
                    )
                    text = old.genomes[champions[0]].describe()
                    self.tallies.add(Finding("R5", message, text))

    def judge_stagnant(self, old: ScoredGeneration, children: Sequence[Child]) -> None:
        """Judge R14."""
        stagnant = [
            place
            for place, standing in enumerate(self.standings)
            if standing.sure and standing.idle >= self.limit + self.slack
        ]
        spared = self.profile.conventions["spared_species"]
        if len(stagnant) <= spared:
            return
        if self.profile.conventions["elites"]:
            children = [child for child in children if not child.maybe_elite]
        broods = Counter(child.get_sure_species() for child in children)
        breeding = [place for place in stagnant if broods[place] >= SURE_BROOD]
        self.tallies.held.add("R14")
        if len(breeding) > spared:
            idle = min(self.standings[place].idle for place in breeding)
            message = (
                f"in generation {old.number}, too many species had offspring although "
                f"they had not improved for {idle} generations"
            )
            self.tallies.add(
                RateFinding("R14", message, f"at most {spared:g}", len(breeding))
            )

    def judge_broods(
        self, old: ScoredGeneration, children: Sequence[Child], earned: dict[int, float]
    ) -> None:
        """Require that no species has too few children in this generation.

        Only traced children can be assigned to a species, so they serve as a sample.
        """
        bred = [
            child for child in children if child.has_evidence and not child.maybe_elite
        ]
        if not bred:
            return
        sampled = sum(child.traced for child in bred) / len(bred)
        if sampled < 1:
            sampled *= SAFETY
        without_evidence = sum(not child.has_evidence for child in children)
        scale = min(1.0, len(children) / len(old.genomes))
        origins = Counter(frozenset(child.possible_species) for child in children)

        for place, quota in earned.items():
            least = (
                math.floor(scale * quota - self.compute_room(old)) - without_evidence
            )
            if least <= 0:
                continue
            seen = sum(count for origin, count in origins.items() if place in origin)
            own = Tally(seen, least, sampled * least)
            standing = self.standings[place]
            is_old = self.is_old(place)
            if is_old and own.rules_out(0):
                self.tallies.held.add("R15")
            if seen < own.expected and own.rules_out(seen):
                rule = "R15" if is_old and not seen else "R13"
                message = (
                    f"too few children can be traced to species {place} of generation "
                    f"{old.number}, which last improved in generation "
                    f"{old.number - standing.idle}"
                )
                expected = f"at least {own.expected:.0f}"
                self.tallies.add(RateFinding(rule, message, expected, seen))

    def is_old(self, place: int) -> bool:
        """Whether a species would be stagnant by now if it had never improved."""
        return bool(self.standings[place].age >= self.limit - self.slack)

    def judge_groups(
        self,
        old: ScoredGeneration,
        children: Sequence[Child],
        tables: list[dict[int, float]],
    ) -> None:
        """Judge the share of children that groups of similar species get over the run.

        One generation gives too small a sample to detect a moderate error.
        """
        fertile = list(tables[0])
        elites = self.profile.conventions["elites"]
        # These are traced at any mutation rate.
        copies: Counter[int | None] = Counter()
        origins = []
        for child in children:
            if child.is_champion or (elites and child.maybe_elite):
                copies[child.get_sure_species()] += 1
            elif not child.possible_species.isdisjoint(tables[0]):
                origins.append(child.possible_species)
        minimums = len(old.species) * self.profile.conventions["min_offspring"]

        def compute_least_share(places: list[int]) -> float:
            """Return the least share of the children that these species should get.

            The stagnant species may or may not take their own quotas.
            """
            parts = []
            for table in tables:
                total = math.fsum(table.values())
                for scale in (1.0, len(children) / total if total else 1.0):
                    own = math.fsum(scale * table[i] - copies[i] for i in places)
                    every = scale * total - sum(copies[i] for i in fertile)
                    lost = ROUNDED_OFF * len(places) + minimums + elites
                    parts.append((own - lost) / every if every > 0 else 0.0)
            return min(1.0, *parts)

        by_score = sorted(fertile, key=lambda place: tables[0][place])
        by_size = sorted(fertile, key=lambda place: len(old.species[place]))
        half = len(fertile) // 2
        for rule, kind, places in [
            ("R15", "old but improving", list(filter(self.is_old, fertile))),
            ("R13", "fittest", by_score[half + half // 2 :]),
            ("R13", "fitter", by_score[half:]),
            ("R13", "less fit", by_score[:half]),
            ("R13", "larger", by_size[half:]),
            ("R13", "smaller", by_size[:half]),
        ]:
            if 0 < len(places) < len(fertile):
                outcomes = [not origin.isdisjoint(places) for origin in origins]
                what = f"traced children that come from the {kind} species"
                # If offspring go to the wrong species, each species gets about the same
                # number.
                even_share = len(places) / len(fertile) if rule == "R13" else None
                self.tallies.require_at_least(
                    rule,
                    what,
                    outcomes,
                    compute_least_share(places) - MISREAD,
                    even_share,
                )


def update_standing(standing: Standing, score: float) -> Standing:
    if score > standing.record:
        return Standing(score, 0, standing.age + 1, True)
    return standing._replace(idle=standing.idle + 1, age=standing.age + 1)


def list_clone_keys(generation: ScoredGeneration) -> list[Hashable]:
    """If each species is made of copies of one genome, return those genomes."""
    keys = []
    for members in generation.species:
        first = generation.genomes[members[0]]
        if any(generation.genomes[index] != first for index in members):
            return []
        keys.append(first.freeze())
    return keys
