"""An evolution strategy: MA-ES (Beyer and Sendhoff 2017), a simpler form of CMA-ES.

The strategy samples points from a normal distribution. It moves the distribution
towards the best points, and stretches it along the directions that improved the score.
docs/search.md lists the departures from the published method.

z     a draw of n standard normal numbers
d     that draw, rotated and stretched by the matrix: d = M z
x     a point. Each draw gives a mirrored pair: mean + sigma * d, and mean - sigma * d
path  a decaying sum of the latest moves, in terms of z
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

from refnet.functions.basic import add_scaled, add_up, dot
from refnet.rng import Rng

Vector = list[float]
Matrix = list[Vector]

# M is kept as square blocks along its diagonal, so that a sample's cost stays linear.
ENTRIES = 500  # The blocks have about this many entries. Up to n = 22, M is one block.
LEAST_BLOCK = 4  # A block has at least this many rows.
GROUP = 6  # Up to this many draws are made orthogonal. Larger groups would be slow.
HASTE = 2.5  # M learns this many times as fast as in the published method.
STRIDE = 1.5  # The mean moves this many times as far, since mirroring aims it better.
NOISY_STRIDE = 0.5  # Under noise the mean moves less, so that the noise averages out.


class Rates:
    """The usual constants of CMA-ES, given n and the number of samples in a round."""

    def __init__(self, n: int, samples: int) -> None:
        # A weight for each rank. The better half adds up to 1, and the worse to -1.
        middle = (samples + 1) / 2
        logs = [math.log(middle / rank) for rank in range(1, samples + 1)]
        better = add_up([log for log in logs if log > 0])
        worse = -add_up([log for log in logs if log < 0])
        self.weights = [log / (better if log > 0 else worse) for log in logs]
        # The effective number of selected samples, which the papers call mu_eff
        self.mu = mu = 1 / add_up([w * w for w in self.weights if w > 0])

        self.path = (mu + 2) / (n + mu + 5)
        surplus = max(0.0, math.sqrt((mu - 1) / (n + 1)) - 1)
        self.sigma = self.path / (1 + 2 * surplus + self.path)
        self.usual_length = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))  # of z

        width = measure_block(n)  # The fewer entries M has, the faster they can learn.
        self.rank_one = HASTE * 2 / ((n + 1.3) * (width + 1.3) + mu)
        rank_mu = HASTE * 2 * (mu - 2 + 1 / mu) / ((n + 2) * (width + 2) + mu)
        self.rank_mu = min(rank_mu, 0.5)


get_rates = lru_cache(maxsize=32)(Rates)


class Strategy:
    """`ask` for some points, and `tell` their scores."""

    def __init__(self, mean: Vector, sigma: float, widths: Sequence[float]) -> None:
        """M starts as a diagonal matrix of the `widths`."""
        self.mean = mean
        self.sigma = sigma  # the step size
        self.path = [0.0] * len(mean)
        self.blocks: list[Matrix] = []
        size = measure_block(len(mean))
        for start in range(0, len(mean), size):
            part = widths[start : start + size]
            places = range(len(part))
            self.blocks.append([[part[i] * (i == j) for j in places] for i in places])
        self.draws: list[Vector] = []  # each z of the round that is being scored,
        self.steps: list[Vector] = []  # and each d

    def ask(self, count: int, rng: Rng) -> list[Vector]:
        self.draws = draw_orthogonal(len(self.mean), (count + 1) // 2, rng)
        self.steps = list(map(self.apply_matrix, self.draws))
        points = []
        for d in self.steps:
            points.append(add_scaled(self.mean, self.sigma, d))
            points.append(add_scaled(self.mean, -self.sigma, d))
        return points[:count]

    def tell(self, scores: Sequence[float], is_clear: bool = True) -> None:
        """Move the mean. If the ranking is clear, learn sigma and the matrix too."""
        rates = get_rates(len(self.mean), len(scores))
        order = sorted(range(len(scores)), key=lambda index: -scores[index])
        pulls = [0.0] * len(self.draws)  # how far the better half lies along each draw
        merits = [0.0] * len(self.draws)  # how well each pair did, on either side
        for index, weight in zip(order, rates.weights):
            pair, is_mirrored = divmod(index, 2)
            pulls[pair] += max(weight, 0.0) * (-1 if is_mirrored else 1)
            merits[pair] += weight
        step = add_weighted(pulls, self.steps)
        stride = STRIDE if is_clear else NOISY_STRIDE
        self.mean = add_scaled(self.mean, stride * self.sigma, step)
        if is_clear:
            self.adapt_sigma(add_weighted(pulls, self.draws), rates)
            self.adapt_matrix(merits, rates)

    def adapt_sigma(self, move: Vector, rates: Rates) -> None:
        """Raise sigma if the path is longer than random moves would make it."""
        gain = math.sqrt(rates.path * (2 - rates.path) * rates.mu)
        self.path = add_scaled(scale(1 - rates.path, self.path), gain, move)
        length = math.sqrt(dot(self.path, self.path))
        self.sigma *= math.exp(rates.sigma * min(length / rates.usual_length - 1, 5))

    def adapt_matrix(self, merits: Vector, rates: Rates) -> None:
        """Widen along the path and the good draws, and narrow along the bad draws.

        M = M (I + c1/2 (path path' - I) + cmu/2 sum(merit z z')), and M z z' is d z'.
        """
        factors = [rates.rank_one / 2] + [rates.rank_mu / 2 * merit for merit in merits]
        ds = [self.apply_matrix(self.path), *self.steps]
        zs = [self.path, *self.draws]
        # Entry (i, j) gains the sum, over all the terms, of factor * d[i] * z[j].
        lefts = list(zip(*map(scale, factors, ds)))
        rights = list(zip(*zs))
        kept = 1 - rates.rank_one / 2
        start = 0
        for block in self.blocks:
            for i, row in enumerate(block, start):
                for j, entry in enumerate(row):
                    row[j] = kept * entry + dot(lefts[i], rights[start + j])
            start += len(block)

    def apply_matrix(self, z: Vector) -> Vector:
        d: Vector = []
        for block in self.blocks:
            part = z[len(d) : len(d) + len(block)]
            d += [dot(row, part) for row in block]
        return d


def measure_block(n: int) -> int:
    """Return the number of rows in a block of M."""
    return min(n, max(ENTRIES // n, LEAST_BLOCK))


def count_usual_samples(n: int) -> int:
    """How many samples a round of CMA-ES has, rounded up to whole pairs."""
    samples = 4 + int(3 * math.log(n))
    return samples + samples % 2


def draw_orthogonal(n: int, count: int, rng: Rng) -> list[Vector]:
    """Draw normal vectors, and make them orthogonal by Gram-Schmidt.

    Orthogonal draws explore more directions than independent draws do.
    """
    draws = []
    directions: list[Vector] = []  # of length 1
    for _ in range(count):
        if len(directions) == min(n, GROUP):
            directions = []
        z = rng.normals(n)
        length = math.sqrt(dot(z, z))
        for direction in directions:
            z = add_scaled(z, -dot(z, direction), direction)
        directions.append(scale(1 / math.sqrt(dot(z, z)), z))
        draws.append(scale(length, directions[-1]))
    return draws


def scale(factor: float, vector: Vector) -> Vector:
    return [factor * number for number in vector]


def add_weighted(weights: Vector, vectors: list[Vector]) -> Vector:
    return [dot(weights, numbers) for numbers in zip(*vectors)]
