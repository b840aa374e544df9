"""Resuming an earlier run, whose settings or fitness may have changed since."""

from __future__ import annotations

from collections.abc import Mapping

from refnet.errors import RefnetError
from refnet.evolution.scoring import Scorer
from refnet.search.ancestors import count_first_genes, require_room
from refnet.search.population import Population
from refnet.search.search import Search
from refnet.search.settings import Settings, SettingsLike, as_settings

FIXED = ("minimize", "softmax", "output_activation", "logistic_gain")


def settle_settings(
    population: Population, settings: SettingsLike | None, **given: object
) -> Settings:
    """Return the run's new settings. Refuse a change that the run cannot make."""
    if not isinstance(population, Population):
        wanted = "only a population, as from refnet.load, can be resumed"
        raise RefnetError(f"{wanted}: {population!r:.40}")
    old = population.settings
    if isinstance(settings, Mapping):
        new = old.changed(**settings)
    else:
        new = old if settings is None else as_settings(settings)
    genome = population.genomes[0]
    given.update({name: getattr(new, name) for name in FIXED})
    require_unchanged({**genome, **vars(old), "seed": population.seed}, given)
    if new.size > old.size:
        require_room(count_first_genes(genome, new), new)
    return new


def require_unchanged(own: Mapping[str, object], given: Mapping[str, object]) -> None:
    """Refuse an argument that differs from the run's value. None means not given."""
    for name, value in given.items():
        if value is not None and value != own[name]:
            has = f"this run has {name}={own[name]!r}"
            raise RefnetError(f"{has}, which cannot change to {value!r}")


def check_old_scores(search: Search, scorer: Scorer) -> None:
    """Repeat each finalist's last call. If a score differs, drop all the old scores.

    These calls are not counted, so that a resumed run gives the same results.
    """
    finalists = search.finalists.queue
    jobs = [(finalist.make_network(), finalist.seed) for finalist in finalists]
    scores = scorer.score_jobs(jobs)
    search.winner = None  # An earlier winner must reach the goal again.
    # Under noise, a fit's newcomer is the mean of its samples, and has no score yet.
    veterans = [pair for pair in zip(finalists, scores) if pair[0].scores]
    pairs = veterans or zip(finalists, scores)
    if any(score != (each.scores or [each.picked])[-1] for each, score in pairs):
        search.forget_scores(scores)
