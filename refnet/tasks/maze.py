"""The two mazes and the robot of Lehman and Stanley (2011).

The direct way to the goal leads into a dead end, so the distance to the goal is a
misleading fitness.

heading   the direction that the robot faces, in degrees from the x axis to the y axis
cos, sin  the cosine and the sine of the heading, or of a range finder's direction
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from refnet.functions.long_tail import clamp
from refnet.network import Network

Point = tuple[float, float]

STEPS = 400
RADIUS = 8.0  # of the robot
SENSOR_RANGE = 100.0  # how far a range finder sees
MAX_SPEED = 3.0  # in units per step. It also limits turning, in degrees per step.
GOAL_RADIUS = 5.0  # A robot that is closer than this has reached the goal.
NEUTRAL_OUTPUT = 0.5  # A higher output accelerates the robot, and a lower one brakes.

INPUTS = [
    "wall at -90°",
    "wall at -45°",
    "wall ahead",
    "wall at 45°",
    "wall at 90°",
    "wall behind",
    "goal ahead",
    "goal at 90°",
    "goal behind",
    "goal at -90°",
]
OUTPUTS = ["turn", "speed up"]


class Wall:
    """The points (x, y) + share * (dx, dy), for a share from 0 to 1."""

    __slots__ = ("x", "y", "dx", "dy")

    def __init__(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.x = float(x1)
        self.y = float(y1)
        self.dx = float(x2 - x1)
        self.dy = float(y2 - y1)


class Maze(NamedTuple):
    """A maze with a robot that a network steers.

    The network has ten inputs: six range finders, and four sensors for the direction of
    the goal. Its two outputs change the robot's turning rate and its speed.

    Args:
        name: The name of the maze.
        start, goal: The points `(x, y)` where the robot starts and should arrive.
        walls: A list of `Wall`.
    """

    name: str
    start: Point
    goal: Point
    walls: list[Wall]

    def path(self, network: Network) -> list[Point]:
        """Drive the robot until it reaches the goal, or for 400 steps.

        Args:
            network: The `Network` that steers the robot. It is reset first.

        Returns:
            A list with the starting point, and the robot's position after each step.
        """
        network.reset()
        x, y = self.start
        heading = speed = turning = 0.0
        places = [self.start]
        for _ in range(STEPS):
            cos = math.cos(math.radians(heading))
            sin = math.sin(math.radians(heading))
            sensors = self.read_range_finders(x, y, cos, sin) + self.read_goal_sensors(
                x, y, cos, sin
            )
            turn, speed_up = network.activate(sensors)
            turning = clamp(turning + turn - NEUTRAL_OUTPUT, MAX_SPEED)
            speed = clamp(speed + speed_up - NEUTRAL_OUTPUT, MAX_SPEED)
            heading += turning
            if self.has_room(x + speed * cos, y + speed * sin):
                x += speed * cos
                y += speed * sin
            places.append((x, y))
            if self.is_goal((x, y)):
                break
        return places

    def end(self, network: Network) -> Point:
        """Drive the robot, and return its behaviour for novelty search.

        Args:
            network: The `Network` that steers the robot. It is reset first.

        Returns:
            The robot's last position `(x, y)`.
        """
        return self.path(network)[-1]

    def distance(self, place: Sequence[float]) -> float:
        """Return the distance from a point to the goal, ignoring the walls."""
        dx = place[0] - self.goal[0]
        dy = place[1] - self.goal[1]
        return math.sqrt(dx * dx + dy * dy)

    def is_goal(self, place: Sequence[float]) -> bool:
        """Test whether a robot has reached the goal.

        Args:
            place: The robot's position `(x, y)`.

        Returns:
            True if the position is less than 5 units from the goal.
        """
        return self.distance(place) < GOAL_RADIUS

    def read_range_finders(
        self, x: float, y: float, cos: float, sin: float
    ) -> list[float]:
        """Return the readings of the six range finders, each from 0 to 1."""
        half = math.sqrt(0.5)  # the sine and the cosine of 45 degrees
        ahead, behind = self.measure_ranges(x, y, cos, sin)
        plus_90, minus_90 = self.measure_ranges(x, y, -sin, cos)
        plus_45, _ = self.measure_ranges(x, y, half * (cos - sin), half * (sin + cos))
        minus_45, _ = self.measure_ranges(x, y, half * (cos + sin), half * (sin - cos))
        return [minus_90, minus_45, ahead, plus_45, plus_90, behind]

    def measure_ranges(
        self, x: float, y: float, cos: float, sin: float
    ) -> tuple[float, float]:
        """Return the readings for one direction and for the opposite direction."""
        forwards = backwards = SENSOR_RANGE
        for wall in self.walls:
            # Cramer's rule solves (x, y) + distance * (cos, sin) = a point of the wall.
            determinant = cos * wall.dy - sin * wall.dx
            if determinant == 0.0:  # The ray is parallel to the wall.
                continue
            to_x = wall.x - x
            to_y = wall.y - y
            share = (to_x * sin - to_y * cos) / determinant
            if 0.0 <= share <= 1.0:
                distance = (to_x * wall.dy - to_y * wall.dx) / determinant
                if 0.0 < distance < forwards:
                    forwards = distance
                elif 0.0 < -distance < backwards:
                    backwards = -distance
        return forwards / SENSOR_RANGE, backwards / SENSOR_RANGE

    def read_goal_sensors(
        self, x: float, y: float, cos: float, sin: float
    ) -> list[float]:
        """Return 1 for the sensor whose quadrant holds the goal, and 0 for the rest."""
        to_x = self.goal[0] - x
        to_y = self.goal[1] - y
        ahead = to_x * cos + to_y * sin
        aside = to_y * cos - to_x * sin
        if abs(ahead) >= abs(aside):
            return [1.0, 0.0, 0.0, 0.0] if ahead > 0.0 else [0.0, 0.0, 1.0, 0.0]
        return [0.0, 1.0, 0.0, 0.0] if aside > 0.0 else [0.0, 0.0, 0.0, 1.0]

    def has_room(self, x: float, y: float) -> bool:
        """Whether a robot at (x, y) would touch no wall."""
        for wall in self.walls:
            from_x = x - wall.x
            from_y = y - wall.y
            squared_length = wall.dx * wall.dx + wall.dy * wall.dy
            share = (from_x * wall.dx + from_y * wall.dy) / squared_length
            if share > 1.0:  # The nearest point of the wall is its second end.
                from_x -= wall.dx
                from_y -= wall.dy
            elif share > 0.0:  # The nearest point is between the two ends.
                from_x -= share * wall.dx
                from_y -= share * wall.dy
            if from_x * from_x + from_y * from_y < RADIUS * RADIUS:
                return False
        return True


def make_outer_walls(
    left: float, top: float, right: float, bottom: float
) -> list[Wall]:
    return [
        Wall(left, top, right, top),
        Wall(right, top, right, bottom),
        Wall(right, bottom, left, bottom),
        Wall(left, bottom, left, top),
    ]


MEDIUM = Maze(
    name="medium",
    start=(30.0, 22.0),
    goal=(270.0, 100.0),
    walls=[
        *make_outer_walls(5, 5, 295, 135),
        Wall(241, 135, 58, 65),
        Wall(114, 5, 73, 42),
        Wall(130, 91, 107, 46),
        Wall(196, 5, 139, 51),
        Wall(219, 125, 182, 63),
        Wall(267, 5, 214, 63),
        Wall(271, 135, 237, 88),
    ],
)
HARD = Maze(
    name="hard",
    start=(36.0, 184.0),
    goal=(31.0, 20.0),
    walls=[
        *make_outer_walls(5, 5, 200, 200),
        Wall(5, 49, 57, 53),
        Wall(56, 54, 56, 157),
        Wall(57, 106, 158, 162),
        Wall(77, 200, 108, 164),
        Wall(5, 80, 33, 121),
        Wall(200, 146, 87, 91),
        Wall(56, 55, 133, 30),
    ],
)
