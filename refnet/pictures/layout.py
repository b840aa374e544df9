"""Where the nodes go, and which way the links run between them.

After Sugiyama's method: a link that passes a column gets a slot of its own there, just as a node
does, so no link can hide behind a node. Each slot then moves towards its neighbours.
"""

from __future__ import annotations

from refnet.pictures.graph import Edge
from refnet.pictures.markup import Point
from refnet.pictures.sketch import Sketch

Curve = tuple[Point, Point, Point, Point]  # a cubic Bézier: start, two handles, end
SWEEPS = 6


class Slot:
    """Room in a column, for a node or a passing link."""

    def __init__(self, above: float, below: float) -> None:
        self.above, self.below = above, below
        self.x = self.y = 0.0
        self.home: float | None = None  # Inputs and outputs keep their order and spacing.
        self.neighbours: list[Slot] = []

    def wish(self) -> float:
        if self.home is not None:
            return self.home
        heights = [slot.y for slot in self.neighbours] or [self.y]
        return round(sum(heights) / len(heights), 3)  # Rounded, so that equals stay in order.


class Layout:
    """The first column is at x = 0, and the top at y = 0."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        tallest = max(map(len, sketch.columns))
        self.radius = 18.0 if sketch.roomy else 8.0 if tallest <= 24 else 6.0
        self.columns: list[list[Slot]] = [[] for _ in sketch.columns]
        self.slots = {id: self.add_node(id, at) for id, at in sketch.column_of.items()}
        for column in self.columns:
            settle(column, [0.0] * len(column))
        for slot in self.columns[0] + self.columns[-1]:
            slot.home = slot.y
        passing = sum(abs(sketch.span(edge) - 1) for edge in sketch.edges) / len(self.columns)
        self.lane = 24.0 if sketch.numbered else min(9.0, 120 / (passing + 1))
        self.routes = [self.add_route(edge) for edge in sketch.edges]

        for _ in range(SWEEPS):
            for column in self.columns[1:] + self.columns[:0:-1]:
                column.sort(key=Slot.wish)
                settle(column, [slot.wish() for slot in column])

        everything = [slot for column in self.columns for slot in column]
        top = min(slot.y - slot.above for slot in everything)
        self.height = max(slot.y + slot.below for slot in everything) - top
        steps = len(self.columns) - 1
        narrowest, widest = 132 if sketch.numbered else 84, 240 if sketch.roomy else 320
        step = min(max(680 / steps, narrowest), widest)
        self.width = step * steps
        for at, column in enumerate(self.columns):
            for slot in column:
                slot.x, slot.y = at * step, slot.y - top

    def add_node(self, id: int, at: int) -> Slot:
        node = self.sketch.nodes[id]
        half = 14.0 if node.role == "gap" else self.radius + 2
        if self.sketch.roomy:
            half = self.radius + (16 if node.role == "input" else 6)
        self.columns[at].append(Slot(half, half + 13 * len(self.sketch.captions(node))))
        return self.columns[at][-1]

    def add_route(self, edge: Edge) -> list[Slot]:
        """The slots along an edge. One that runs back passes through its own two columns too."""
        start, end = self.sketch.column_of[edge.source], self.sketch.column_of[edge.target]
        source, target = self.slots[edge.source], self.slots[edge.target]
        passed = range(start + 1, end) if start < end else range(start, end - 1, -1)
        route = [source]
        for count, at in enumerate(passed, 1):
            slot = Slot(self.lane / 2, self.lane / 2)
            slot.y = source.y + (target.y - source.y) * count / (len(passed) + 1)
            self.columns[at].insert(0, slot)  # First among equals: a loop goes above its unit.
            route.append(slot)
        route.append(target)
        for one, other in zip(route, route[1:]):
            # A node ignores the turns of its own links, which would only chase it up the page.
            if start < end or one is not source:
                one.neighbours.append(other)
            if start < end or other is not target:
                other.neighbours.append(one)
        return route

    def curves(self, route: list[Slot]) -> list[Curve]:
        """A curve from each slot to the next. Links leave on the right and arrive on the left."""
        forward = route[0].x < route[-1].x
        sides = [1, *[1 if forward else -1] * (len(route) - 2), 1]  # The heading at each slot.
        curves: list[Curve] = []
        for one, leaving, other, arriving in zip(route, sides, route[1:], sides[1:]):
            x0, x1 = one.x + leaving * self.radius, other.x - arriving * self.radius
            turn = min(8 + abs(one.y - other.y) * 0.4, 40)
            reach = abs(x1 - x0) * 0.4 if leaving == arriving else turn
            handles = (x0 + leaving * reach, one.y), (x1 - arriving * reach, other.y)
            curves.append(((x0, one.y), *handles, (x1, other.y)))
        return curves


def settle(column: list[Slot], wishes: list[float]) -> None:
    """Put the slots, in their order and without overlap, as near as can be to their wishes.

    Slots that would overlap join in a block, which moves to the mean of what its members wish.
    """
    offsets, used = [], 0.0  # Where each would be if all were packed tight from 0.
    for slot in column:
        offsets.append(used + slot.above)
        used += slot.above + slot.below
    blocks: list[tuple[float, int]] = []  # how far down from there, and how many slots
    for wish, offset in zip(wishes, offsets):
        shift, count = wish - offset, 1
        while blocks and blocks[-1][0] > shift:
            other, more = blocks.pop()
            shift, count = (shift * count + other * more) / (count + more), count + more
        blocks.append((shift, count))
    shifts = [shift for shift, count in blocks for _ in range(count)]
    for slot, offset, shift in zip(column, offsets, shifts):
        slot.y = offset + shift


def along(curve: Curve, t: float) -> Point:
    """The point at t, from 0 to 1."""
    shares = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    x, y = (sum(share * point[axis] for share, point in zip(shares, curve)) for axis in (0, 1))
    return x, y
