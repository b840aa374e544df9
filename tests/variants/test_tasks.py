import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refnet import Link, Network, Unit
from refnet.tasks import boxes
from refnet.tasks.maze import HARD, MEDIUM, Maze, make_outer_walls

ROOM = Maze("room", (50.0, 30.0), (60.0, 90.0), make_outer_walls(0, 0, 120, 200))


class Driver:
    """Stands in for a network: it gives fixed outputs, and keeps its inputs."""

    def __init__(self, turn, speed_up):
        self.outputs = [turn, speed_up]

    def reset(self):
        self.seen = []

    def activate(self, inputs):
        self.seen.append(inputs)
        return self.outputs


def test_a_robot_speeds_up_to_3_and_stops_short_of_a_wall():
    path = ROOM.path(Driver(0.5, 1.0))
    assert [x for x, _ in path[:9]] == [50, 50.5, 51.5, 53, 55, 57.5, 60.5, 63.5, 66.5]
    assert len(path) == 401
    assert path[-1] == (111.5, 30)


def test_a_robot_stops_within_5_of_the_goal():
    assert ROOM._replace(goal=(70.0, 30.0)).end(Driver(0.5, 1.0)) == (66.5, 30)


def test_the_sensors_turn_with_the_robot():
    driver = Driver(1.0, 0.5)
    ROOM.path(driver)
    diagonal = math.sqrt(2)
    ranges = [0.3, 0.3 * diagonal, 0.7, 0.7 * diagonal, 1, 0.5]
    assert driver.seen[0] == pytest.approx([*ranges, 0, 1, 0, 0])
    # It has turned 10.5 degrees after 6 steps, and then turns 3 a step.
    for step, heading, quadrant in [(26, 70.5, 0), (56, 160.5, 3), (86, 250.5, 2)]:
        assert driver.seen[step][6:].index(1) == quadrant, heading
    assert driver.seen[26][5] == pytest.approx(0.3 / math.sin(math.radians(70.5)))


def distance_to(wall, place):
    """Find the distance by trying 1,000 points of the wall."""
    shares = [i / 999 for i in range(1000)]
    points = [(wall.x + s * wall.dx, wall.y + s * wall.dy) for s in shares]
    return min(math.dist(place, point) for point in points)


@given(st.sampled_from([MEDIUM, HARD]), st.floats(0, 200), st.floats(0, 135))
def test_the_robot_fits_only_where_every_wall_is_8_units_away(maze, x, y):
    nearest = min(distance_to(wall, (x, y)) for wall in maze.walls)
    if abs(nearest - 8) > 0.01:
        assert maze.has_room(x, y) == (nearest > 8)


def test_a_range_finder_sees_the_nearest_wall_and_past_a_walls_end():
    assert HARD.measure_ranges(36.0, 140.0, 1.0, 0.0) == pytest.approx((0.2, 0.31))
    assert HARD.measure_ranges(36.0, 163.0, 1.0, 0.0) == pytest.approx((1, 0.31))


def test_the_training_placements_are_the_papers():
    assert len(set(boxes.TRAINING)) == 75
    larges = [large for small, large, _ in boxes.TRAINING if small == (5, 7)]
    assert larges == [(9, 7), (5, 1), (9, 1)]
    assert {sum(placement.make_inputs()) for placement in boxes.TRAINING} == {10}


@pytest.mark.parametrize("scale", [1, 3])
def test_unseen_placements_are_new_and_inside_the_field(scale):
    placements = boxes.unseen_placements(scale)
    assert not set(placements) & set(boxes.TRAINING)
    for placement in placements:
        assert sum(placement.make_inputs()) == 10 * scale**2
        assert all(0 <= n < 11 * scale for cell in placement.list_cells() for n in cell)


def test_counting_the_nine_cells_around_finds_the_large_box():
    units = []
    for i in range(121):
        near = [j for j in range(121) if math.dist(divmod(i, 11), divmod(j, 11)) < 2]
        units.append(Unit(i, 0.0, [Link(j, 1.0) for j in near], "identity"))
    network = Network(121, units, list(range(121, 242)))
    assert boxes.error(network) == 0
    assert boxes.mean_distance(network, boxes.unseen_placements(1)) == 0
    units[1].bias = 100.0  # Now it always chooses column 1 of row 0.
    assert boxes.mean_distance(network, [boxes.Placement((9, 9), (4, 4))]) == 5
