import itertools
import random
from collections import Counter
from statistics import NormalDist

import pytest

from refnet import RefnetError
from refnet.rng import Rng, choose_seed


def test_a_seed_and_a_stream_name_one_stable_sequence():
    assert (
        Rng(0).random() == 0.8444218515250481
    )  # Python's documented generator, seeded with 0
    assert Rng(3, stream=5).random() == random.Random(3 * 4294967296 + 5).random()


def test_without_a_seed_each_run_differs_and_global_state_is_untouched():
    state = random.getstate()
    seeds = {choose_seed(None) for _ in range(20)}
    assert (
        len(seeds) > 15 and all(0 <= seed < 1e9 for seed in seeds) and max(seeds) > 1e8
    )
    assert random.getstate() == state


@pytest.mark.parametrize("seed", [-1, 1.5, "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(RefnetError, match="seed must be a whole number of at least 0"):
        Rng(seed)


def test_draws_are_uniform():
    rng, n = Rng(1), 12_000
    assert sum(rng.chance(0.3) for _ in range(n)) / n == pytest.approx(0.3, abs=0.015)
    quarters = Counter(rng.within(2.0) // 1 for _ in range(n))
    assert quarters == pytest.approx(dict.fromkeys([-2, -1, 0, 1], n / 4), rel=0.06)
    choices = Counter(rng.choice("abc") for _ in range(n))
    assert choices == pytest.approx(dict.fromkeys("abc", n / 3), rel=0.06)
    orders = Counter(tuple(rng.shuffled("abc")) for _ in range(n))
    assert orders == pytest.approx(
        dict.fromkeys(itertools.permutations("abc"), n / 6), rel=0.08
    )


def test_normal_numbers_follow_the_bell_curve():
    numbers = Rng(1).normals(12_001)
    assert len(numbers) == 12_001
    for x in (-2, -1, 0, 0.5, 2):
        share = sum(number < x for number in numbers) / len(numbers)
        assert share == pytest.approx(NormalDist().cdf(x), abs=0.012)


def test_a_sample_has_each_item_with_the_given_probability():
    chosen = Rng(1).sample(range(4000), 0.3)
    assert chosen == sorted(set(chosen))
    assert len(chosen) == pytest.approx(1200, abs=90)


def test_an_even_number_of_normal_numbers_wastes_no_draw():
    rng = Rng(1)
    assert rng.normals(2) + rng.normals(2) == Rng(1).normals(4)


def test_a_chance_of_0_never_comes_even_if_the_draw_is_0():
    rng = Rng(1)
    rng.random = lambda: 0.0
    assert not rng.chance(0)
    assert rng.sample("abc", 0) == []
