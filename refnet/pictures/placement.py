"""The positions of the vertices, and the routes of the links between them.

This follows Sugiyama's method. Each vertex has a slot in its column. A link also gets a
slot in each column that it crosses, so no link can run behind a vertex. Each slot is
then moved towards the slots that it is linked to.
"""

from __future__ import annotations

from statistics import fmean
from typing import NamedTuple

from refnet.pictures.markup import Point
from refnet.pictures.sketch import Sketch
from refnet.pictures.wiring import Edge

Curve = tuple[Point, Point, Point, Point]  # cubic Bézier: start, two handles, end


class Spacing(NamedTuple):
    radius: float  # of a vertex
    padding: float  # above and below a vertex
    column: float  # the smallest distance between two columns
    lane: float  # the largest height of the slot of a link
    row: float  # the smallest distance between two inputs, or two outputs


WITH_WEIGHTS = Spacing(radius=18, padding=10, column=132, lane=26, row=84)
WITH_SYMBOLS = Spacing(radius=18, padding=10, column=92, lane=10, row=0)
BARE = Spacing(radius=7, padding=2, column=48, lane=10, row=0)

USUAL_WIDTH = 680  # Columns move apart until they fill this width.
WIDEST_COLUMN = 240  # the largest distance between two columns
WIDEST_ROW = 110  # the largest distance between two inputs, or two outputs
ALL_LANES = 160  # If many links cross the average column, they share this height.
REMARK_HEIGHT = 13
LOOP_LABEL_HEIGHT = 10
MAX_SLOPE = 0.5  # A link that crossed a column more steeply could touch a vertex.
# The length of a Bézier handle, as a share of the distance to the next column. Longer
# handles make a link curve more.
HANDLE = 0.35
SWEEPS = 6  # More sweeps than this hardly move the slots.


class Slot:
    """The space in a column for one vertex, or for one link that crosses the column."""

    def __init__(self, above: float, below: float) -> None:
        self.above = above
        self.below = below
        self.x = 0.0
        self.y = 0.0
        self.fixed_at: float | None = None  # Inputs and outputs keep their places.
        self.owner: Slot | None = None  # A self-loop stays just above its unit.
        self.neighbours: list[Slot] = []

    def find_wanted_y(self) -> float:
        """Return the best y for this slot, if no other slot were in the way."""
        if self.owner is not None:
            return self.owner.find_wanted_y() - 1e-6
        if self.fixed_at is not None:
            return self.fixed_at
        heights = [slot.y for slot in self.neighbours] or [self.y]
        # Without rounding, tiny errors would reorder slots that want the same y.
        return round(fmean(heights), 3)


class Placement:
    """The layout of a sketch. The first column is at x = 0, and the top at y = 0."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.spacing = choose_spacing(sketch)
        self.radius = self.spacing.radius
        self.lane = self.spacing.lane
        if not sketch.shows_weights:
            crossings = sum(map(sketch.count_columns_passed, sketch.edges))
            per_column = crossings / len(sketch.columns)
            self.lane = min(self.lane, ALL_LANES / (per_column + 1))

        self.columns: list[list[Slot]] = [[] for _ in sketch.columns]
        self.slots = {id: self.add_vertex(id) for id in sketch.column_of}
        inputs = list(self.columns[0])
        outputs = list(self.columns[-1])
        self.routes = [self.add_route(edge) for edge in sketch.edges]
        self.spread_evenly(inputs)
        self.spread_evenly(outputs)
        self.sweep_columns()

        steps = len(self.columns) - 1
        step = min(max(USUAL_WIDTH / steps, self.spacing.column), WIDEST_COLUMN)
        top = min(column[0].y - column[0].above for column in self.columns)
        for index, column in enumerate(self.columns):
            for slot in column:
                slot.x = index * step
                slot.y -= top
        self.width = step * steps
        self.height = max(column[-1].y + column[-1].below for column in self.columns)

    def add_vertex(self, id: int) -> Slot:
        remarks = self.sketch.list_remarks(self.sketch.vertices[id])
        half = self.radius + self.spacing.padding
        slot = Slot(half, half + REMARK_HEIGHT * len(remarks))
        self.columns[self.sketch.column_of[id]].append(slot)
        return slot

    def add_route(self, edge: Edge) -> list[Slot]:
        """Add a slot to each column that an edge crosses, and return its route.

        A backward link also crosses the columns of its own source and target.
        """
        start = self.sketch.column_of[edge.source]
        end = self.sketch.column_of[edge.target]
        forward = start < end
        source = self.slots[edge.source]
        target = self.slots[edge.target]
        route = [source]
        for index in range(start + 1, end) if forward else range(start, end - 1, -1):
            slot = Slot(self.lane / 2, self.lane / 2)
            if start == end and self.sketch.shows_weights:
                slot.above += LOOP_LABEL_HEIGHT
            if source is target:
                slot.owner = source
                slot.below = 0.0
            route.append(slot)
            self.columns[index].append(slot)
        route.append(target)
        for one, other in zip(route, route[1:]):
            # A vertex ignores the slots where its own backward links turn round. These
            # slots follow the vertex, so both would drift up the page together.
            if forward or one is not source:
                one.neighbours.append(other)
            if forward or other is not target:
                other.neighbours.append(one)
        return route

    def spread_evenly(self, slots: list[Slot]) -> None:
        """Give the inputs, or the outputs, fixed positions at equal distances."""
        tallest = max(map(measure_packed_height, self.columns))
        step = min(max(tallest / (len(slots) + 1), self.spacing.row), WIDEST_ROW)
        middle = (len(slots) - 1) / 2
        place_slots(slots, [step * (row - middle) for row in range(len(slots))])
        for slot in slots:
            slot.fixed_at = slot.y

    def sweep_columns(self) -> None:
        """Visit the columns in both directions, and move each slot to its wanted y."""
        for _ in range(SWEEPS):
            for column in self.columns + self.columns[::-1]:
                column.sort(key=Slot.find_wanted_y)
                place_slots(column, [slot.find_wanted_y() for slot in column])

    def make_curves(self, route: list[Slot]) -> list[Curve]:
        """Join the slots of a route by curves. A link starts and ends going right."""
        if route[0].x < route[-1].x:
            triples = zip(route, route[1:], route[2:])
            passing = [(1.0, compute_slope(*triple)) for triple in triples]
        else:
            passing = [(-1.0, 0.0)] * (len(route) - 2)
        headings = [(1.0, 0.0), *passing, (1.0, 0.0)]

        def move_along(index: int, distance: float) -> Point:
            across, down = headings[index]
            return route[index].x + across * distance, route[index].y + down * distance

        curves: list[Curve] = []
        for index, (one, other) in enumerate(zip(route, route[1:])):
            handle = self.radius + self.choose_handle_length(one, other)
            start = move_along(index, self.radius)
            end = move_along(index + 1, -self.radius)
            curves.append(
                (start, move_along(index, handle), move_along(index + 1, -handle), end)
            )
        return curves

    def choose_handle_length(self, one: Slot, other: Slot) -> float:
        if one.x == other.x:  # The link turns round.
            wanted = self.radius / 2 + HANDLE * abs(one.y - other.y)
            return min(wanted, 2 * self.radius)
        return HANDLE * (abs(other.x - one.x) - 2 * self.radius)


def choose_spacing(sketch: Sketch) -> Spacing:
    if sketch.shows_weights:
        return WITH_WEIGHTS
    return WITH_SYMBOLS if sketch.shows_symbols else BARE


def measure_packed_height(column: list[Slot]) -> float:
    return sum(slot.above + slot.below for slot in column)


def compute_slope(before: Slot, slot: Slot, after: Slot) -> float:
    """Return the slope at which a link crosses the column of `slot`.

    The slope is 0 at a peak or a valley. Elsewhere it lies between the slopes on the
    two sides.
    """
    into = (slot.y - before.y) / (slot.x - before.x)
    out = (after.y - slot.y) / (after.x - slot.x)
    if into * out <= 0:
        return 0.0
    harmonic_mean = 2 * into * out / (into + out)
    return max(-MAX_SLOPE, min(harmonic_mean, MAX_SLOPE))


def place_slots(column: list[Slot], wanted_ys: list[float]) -> None:
    """Put each slot as near as possible to its wanted y, in order and without overlap.

    Slots that would overlap are joined into a block. A block is shifted by the mean of
    the shifts that its slots want.
    """
    offsets = []  # the y of each slot if all were packed tightly, starting at 0
    used = 0.0
    for slot in column:
        offsets.append(used + slot.above)
        used += slot.above + slot.below
    blocks: list[tuple[float, int]] = []  # the shift and slot count of each block
    for wanted_y, offset in zip(wanted_ys, offsets):
        shift = wanted_y - offset
        count = 1
        while blocks and blocks[-1][0] > shift:
            other, more = blocks.pop()
            shift = (shift * count + other * more) / (count + more)
            count += more
        blocks.append((shift, count))
    shifts = [shift for shift, count in blocks for _ in range(count)]
    for slot, offset, shift in zip(column, offsets, shifts):
        slot.y = offset + shift
