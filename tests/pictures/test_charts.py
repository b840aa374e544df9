import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from refnet.pictures.charts import draw_bands, lines
from tests.pictures.shapes import awkward, find, parse, points, words


def read_axis(chart, anchor, coordinate):
    """Convert pixels to numbers, using the first and the last label of an axis."""
    texts = [t for t in find(chart, "text") if t.get("font-size") == "11"]
    ticks = [t for t in texts if t.get("text-anchor") == anchor]
    (a, low), (b, high) = (
        (float(t.get(coordinate)), float(t.text.replace(",", "")))
        for t in (ticks[0], ticks[-1])
    )
    # A label's baseline is this far below its tick.
    baseline = 3.85 if coordinate == "y" else 0
    return lambda pixel: low + (pixel + baseline - a) / (b - a) * (high - low)


def read(chart, shape):
    x, y = read_axis(chart, "middle", "x"), read_axis(chart, "end", "y")
    return [
        [(x(a), y(b)) for a, b in points(line.get("points"))]
        for line in find(chart, shape)
    ]


@pytest.mark.parametrize("unit", [1, 1e-300, 1e300, -0.003])
def test_points_can_be_read_back_off_the_axes(unit):
    data = [(10, 3.0), (20, -1.5), (45, 8.25)]
    chart = lines("t", "x", "y", {"a": [(x, y * unit) for x, y in data]})
    for (x, y), expected in zip(read(chart, "polyline")[0], data):
        assert (x, y / unit) == pytest.approx(expected, abs=0.02)


@given(st.lists(st.lists(st.tuples(st.floats(), st.floats()), max_size=4), max_size=3))
@example([[(-1.7e308, 1.7e308), (1.7e308, -1.7e308)]])
@example([[(1.0, 0.0), (1.0000000000000002, 5e-324)]])
@example([[(5e-324, 1e300)]])
@example([[(0, 0), (1, 0)]])
def test_any_floats_give_a_chart_with_each_finite_point_inside(series):
    chart = lines("t", "x", "y", {str(i): data for i, data in enumerate(series)})
    finite = [
        p
        for data in series
        for p in data
        if math.isfinite(p[0]) and math.isfinite(p[1])
    ]
    dots, size = find(chart, "circle"), parse(chart).attrib
    assert len(dots) == len(finite)
    assert all(0 < float(dot.get("cx")) < int(size["width"]) for dot in dots)
    assert all(0 < float(dot.get("cy")) < int(size["height"]) for dot in dots)
    assert ("at infinity or NaN" in chart) == (len(finite) < sum(map(len, series)))
    assert ("no points" in chart) == (not finite)


def test_whole_numbers_get_whole_ticks():
    chart = lines("t", "x", "y", {"a": [(1, 0), (2, 1)]})
    assert sorted(word for word in words(chart) if word[0].isdigit()) == [
        "0",
        "1",
        "1",
        "2",
    ]


def test_a_long_series_is_thinned_but_keeps_its_spikes_and_ends():
    data = [(i, math.sin(i)) for i in range(50_000)]
    data[12_345], data[33_333] = (12_345, 9), (33_333, -7)
    chart = lines("t", "x", "y", {"a": data})
    xs, ys = zip(*read(chart, "polyline")[0])
    assert len(chart) < 15_000
    assert (min(ys), max(ys)) == pytest.approx((-7, 9), abs=0.02)
    assert (xs[0], xs[-1]) == pytest.approx((0, 49_999), abs=20)


@given(awkward)
def test_labels_are_escaped(label):
    text, shown = label
    found = words(lines("t" + text, "x" + text, "y" + text, {"s" + text: [(0, 1)]}))
    assert {start + shown for start in "txys"} <= set(found)


def test_bands_stack_and_start_at_size_0():
    chart = draw_bands(
        "t", "x", "y", "species", [(1, {0: 10}), (2, {0: 6, 1: 4}), (3, {1: 10})]
    )
    first, second = (
        [(round(x), round(y)) for x, y in band] for band in read(chart, "polygon")
    )
    assert first == [(1, 0), (2, 0), (3, 0), (3, 0), (2, 6), (1, 10)]
    assert second == [(1, 10), (2, 6), (3, 0), (3, 10), (2, 10), (1, 10)]


def test_bands_of_a_long_run_stay_small():
    sizes = [(x, dict.fromkeys(range(x // 10, x // 10 + 15), 10)) for x in range(5000)]
    chart = draw_bands("t", "generation", "y", "species", sizes)
    assert len(chart) < 150_000
    assert "514 in all, and at most 15 at a time" in chart
    assert "Only one generation in every 25 is drawn." in chart
