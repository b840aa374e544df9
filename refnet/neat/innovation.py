"""Historical markings: numbers that show which genes share an origin (section 3.2)."""

from __future__ import annotations

from collections.abc import Container


class Innovations:
    """Numbers the new genes of one generation.

    Within the generation, the same mutation always gets the same numbers.

    Args:
        next_node: The lowest node id that no genome has used.
        next_link: The lowest innovation number that no genome has used.
    """

    def __init__(self, next_node: int, next_link: int) -> None:
        self.next_node = next_node
        self.next_link = next_link
        self.splits: dict[tuple[int, int], int] = {}
        self.links: dict[tuple[int, int], int] = {}

    def new_node(self) -> int:
        """Return an id that no node has had."""
        self.next_node += 1
        return self.next_node - 1

    def split(self, source: int, target: int, taken: Container[int]) -> int:
        """Return the id of the node that splits this link.

        A genome that has split the link before already has that id, so it gets a new
        id.
        """
        ends = source, target
        if ends not in self.splits or self.splits[ends] in taken:
            self.splits[ends] = self.new_node()
        return self.splits[ends]

    def link(self, source: int, target: int) -> int:
        """Return the innovation number of the link between these two nodes."""
        ends = source, target
        if ends not in self.links:
            self.links[ends] = self.next_link
            self.next_link += 1
        return self.links[ends]
