"""Watching a network's inputs, and measuring where they usually lie."""

import math
from unittest.mock import Mock

import pytest
from pytest import approx

import refnet
from refnet.rng import Rng
from refnet.search.scales import Probe, measure_scale, measure_scales
from tests.search.samples import line


@pytest.mark.parametrize(
    "values, expected",
    [
        ([2, 4, 4, 4, 5, 5, 7, 9], (5, 2)),
        ([1e-9, 3e-9], (2e-9, 1e-9)),
        ([0] * 9 + [10], (1, 3)),  # A rare signal is no outlier.
    ],
)
def test_a_scale_is_the_mean_and_the_standard_deviation(values, expected):
    assert measure_scale(values) == approx(expected, rel=1e-9, abs=0)


def test_a_huge_center_does_not_change_the_width():
    values = [1e9 + value for value in (0.1, 0.2, 0.6)]
    assert measure_scale(values).width == approx(math.sqrt(0.14 / 3), rel=1e-5)


def test_a_value_beyond_ten_typical_distances_from_the_median_is_left_out():
    usual = [3, 3, 5, 7, 7]  # The median is 5, and the typical distance is 2.
    assert measure_scale([*usual, 5, 25]).center == approx(55 / 7)
    assert measure_scale([*usual, 5, 25.1]).center == 5
    assert measure_scale([*usual, 5, -99]).center == 5


@pytest.mark.parametrize("value, width", [(300, 300), (-300, 300), (0.5, 1), (0, 1)])
def test_a_constant_input_is_as_wide_as_it_is_large_and_at_least_1(value, width):
    assert measure_scale([value, value]) == (value, width)


def test_differences_from_rounding_count_as_constant():
    assert measure_scale([300, 300, 300 + 1e-10]) == (300, 300)
    assert measure_scale([300, 300, 300 + 1e-9]).width < 1e-9


def test_a_width_is_never_0_even_if_the_squares_underflow():
    assert measure_scale([1e-200, 3e-200]).width == 1


@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 1e150])
def test_a_value_that_is_too_large_to_square_is_left_out(value):
    assert measure_scale([value]) == (0, 1)
    assert measure_scale([value, 1, 5]) == (3, 2)


def test_each_input_has_its_own_scale():
    assert measure_scales([[1, 10], [5, 30]], 2) == [(3, 2), (20, 10)]


def test_with_no_rows_the_inputs_count_as_standardized():
    assert measure_scales([], 2) == [(0, 1), (0, 1)]


def make_probe(rows):
    """A probe that has been given the inputs 0, 1, 2, ..."""
    probe = Probe(refnet.decode(line(2.0, bias=1.0)), Rng(1))
    for step in range(rows):
        probe.activate([step])
    return probe


def test_a_probe_answers_as_its_network_does():
    assert make_probe(0).activate([3]) == [7]


def test_a_probe_keeps_its_first_32_rows():
    assert make_probe(32).rows == [[step] for step in range(32)]


@pytest.mark.parametrize("place", [0, 31, 32])
def test_the_33rd_row_takes_one_of_33_places_of_which_32_are_kept(place):
    probe = make_probe(32)
    probe.rng = Mock(choice=Mock(return_value=place))
    probe.activate([-1])
    probe.rng.choice.assert_called_once_with(range(33))
    assert probe.rows == [[-1 if step == place else step] for step in range(32)]


def test_each_probe_has_a_generator_of_its_own():
    rng = Rng(1)
    probes = [Probe(refnet.decode(line()), rng) for _ in range(100)]
    assert all(probe.rng is not rng for probe in probes)
    assert len({probe.rng.random() for probe in probes}) == 100


def test_a_probe_samples_the_whole_episode():
    """The numbers from 0 to 999 have a mean of 500 and a deviation of 290."""
    rows = make_probe(1000).rows
    assert len(rows) == 32
    assert measure_scales(rows, 1)[0] == approx((500, 290), rel=0.25)
