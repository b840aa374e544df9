"""A fit: a run of the evolution strategy on the weights of one shape of network.

There are four kinds of fit, which take turns:

refining  starts from the best network's weights as they are
bold      starts from small weights, with large steps in the hidden units. That suits a
          fitness with flat stretches, such as a count
cautious  starts from small weights, and magnifies no input much. A controller that
          relies on an input that has barely moved would fail once that input does move
small     is like a cautious fit, but takes small steps, in a shape as small as the
          run's first shapes
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.neat.genome import write_back
from refnet.network import Network
from refnet.rng import Rng
from refnet.search.coordinates import Coordinates
from refnet.search.finalists import (
    Entry,
    Finalist,
    average,
    make_network,
    standard_error,
)
from refnet.search.scales import Scale
from refnet.search.strategy import Strategy

TURNS = ("bold", "cautious", "bold", "cautious", "refining")
# A goal test usually asks for a network that generalizes, and small networks do.
TEST_TURNS = ("small",) * 4 + ("refining",) + ("small",) * 3 + ("bold",)
# Under noise a fit is slow, so it pays to refine the best network, and to stay small.
NOISY_TURNS = ("bold", "refining", "small", "bold", "small")
FIRST_SIGMA = 0.7  # the first step size
# The steps of the hidden units start this many times as large, in each kind of fit.
HIDDEN_WIDTHS = {"refining": 1.0, "bold": 9.0, "cautious": 2.5, "small": 1.0}
LEAST_WIDTH = 0.3  # A cautious fit takes each input to vary by at least this much.
LOOSE = 0.25  # Weights this small do not saturate a unit, so their changes show.
LARGEST_SIGMA = 1e30  # A fit ends here, so that an unbounded fitness cannot overflow.

# A round is unclear if its scores differ too little to rank the samples.
CLEAR = 3.0  # The scores' standard deviation must be this many times the noise.
WIDER = 1.1  # After an unclear round, sigma grows by this factor.
NOISY_SIGMA = 1.3  # If there is noise, sigma grows no further than this.
TIGHT = 2.0  # Under noise, larger weights would make several outputs tie at 1.

# A fit has stalled if it gained little in a window of its latest rounds.
WINDOW = 3  # The window has this many rounds,
WINDOW_PER_WEIGHT = 0.3  # plus this many for each weight.
UNCLEAR_WINDOW = 5  # It is this many times as long if every round is unclear.
WINDOW_SHARE = 0.25  # It is at least this share of the fit's rounds so far.
LITTLE = 0.1  # A gain is little if it is below this share of the distance to the goal.
NEAR_TOP = 0.02  # With no goal, that distance is this share of the gain so far.
# With a goal test, that distance is this many times the gain so far. The fitness may
# lead away from the test, so such a fit should give up early.
TEST_HASTE = 4


class Fit:
    def __init__(self, entry: Entry, scales: list[Scale], kind: str) -> None:
        self.entry = entry  # the genome or the network that gives the shape
        self.kind = kind
        self.coordinates = self.make_coordinates(scales)
        network = self.coordinates.shape
        point = self.coordinates.to_point(network)
        if kind != "refining":
            point = self.coordinates.shrink(point, LOOSE, network.units)
        widths = []
        for position, unit in enumerate(network.units, network.inputs):
            width = 1.0 if position in network.outputs else HIDDEN_WIDTHS[kind]
            widths += [width] * (1 + len(unit.links))
        self.strategy = Strategy(point, FIRST_SIGMA, widths)
        self.points: list[list[float]] = []  # of the round that is being scored
        self.best = point  # the best point of the last round
        self.progress: list[float] = []  # each round's highest score
        self.unclear = 0  # the number of unclear rounds

    def make_coordinates(self, scales: list[Scale]) -> Coordinates:
        if self.kind in ("cautious", "small"):
            scales = [
                Scale(center, max(width, LEAST_WIDTH)) for center, width in scales
            ]
        return Coordinates(make_network(self.entry), scales)

    def rescale(self, scales: list[Scale]) -> None:
        """Use new scales. The points are moved, to stand for the same networks."""
        old = self.coordinates
        self.coordinates = new = self.make_coordinates(scales)
        self.strategy.mean = new.to_point(old.to_network(self.strategy.mean))
        self.best = new.to_point(old.to_network(self.best))

    def ask(self, count: int, rng: Rng) -> list[Network]:
        self.points = self.strategy.ask(count, rng)
        return list(map(self.coordinates.to_network, self.points))

    def tell(self, scores: Sequence[float], noise: float) -> None:
        top = max(scores)
        deviation = standard_error(scores) * math.sqrt(len(scores))
        is_clear = deviation > CLEAR * noise or min(scores) == -math.inf < top
        # Noise averages out of the mean, so the mean always moves. But noise would
        # shrink sigma, which hides the differences between the samples even more
        # (Hansen and others 2009).
        self.strategy.tell(scores, is_clear)
        if not is_clear:
            self.strategy.sigma *= WIDER
        if not is_clear and noise:
            self.unclear += 1
            self.stop_drift()
        self.progress.append(top)
        # If luck alone could have made the top score, the mean is the better guess.
        is_lucky = top - average(scores) < CLEAR * noise
        self.best = self.strategy.mean if is_lucky else self.points[scores.index(top)]

    def stop_drift(self) -> None:
        """Limit sigma and the outputs' weights, which would grow at random in noise."""
        strategy = self.strategy
        strategy.sigma = min(strategy.sigma, NOISY_SIGMA)
        rivals = self.coordinates.find_rivals()
        strategy.mean = self.coordinates.shrink(strategy.mean, TIGHT, rivals)

    def nominate(self, seed: int) -> Finalist:
        """Make a finalist from the best point of the last round."""
        network = self.coordinates.to_network(self.best)
        shape = self.entry
        best = network if isinstance(shape, Network) else write_back(shape, network)
        return Finalist(best, "a fit", self.progress[-1], seed)

    def is_stalled(self, target: float | None, record: float) -> bool:
        """Whether the fit is nearing the target, or else the record, too slowly."""
        if not 0 < self.strategy.sigma < LARGEST_SIGMA:
            return True
        progress = self.progress
        least = WINDOW + WINDOW_PER_WEIGHT * len(self.best)
        least *= 1 + (UNCLEAR_WINDOW - 1) * self.unclear / len(progress)
        window = int(max(least, WINDOW_SHARE * len(progress)))
        if len(progress) < 2 * window:
            return False
        now = average(progress[-window:])
        recent_gain = now - average(progress[-2 * window : -window])
        total_gain = now - progress[0]
        # The score may be a negated loss, which cannot rise above 0.
        if target is None:
            lacking = max(record - now, min(NEAR_TOP * total_gain, abs(now)))
        elif target == math.inf:  # The goal is a test.
            lacking = TEST_HASTE * total_gain
        else:  # A goal may be far out of reach.
            lacking = min(target - now, total_gain)
        return not recent_gain > LITTLE * max(lacking, 0.0)
