"""Historical markings (section 3.2)."""

from __future__ import annotations

from collections.abc import Container


class Innovations:
    """One generation's new genes. The same mutation, in any genome, gets the same numbers."""

    def __init__(self, next_node: int, next_link: int) -> None:
        self.next_node = next_node
        self.next_link = next_link
        self.nodes: dict[tuple[int, int, str], int] = {}
        self.links: dict[tuple[int, int], int] = {}

    def node(self, source: int, target: int, how: str, taken: Container[int]) -> int:
        """The id for a node between these ends. A genome that has it already gets another."""
        key = (source, target, how)
        if key not in self.nodes or self.nodes[key] in taken:
            self.nodes[key] = self.next_node
            self.next_node += 1
        return self.nodes[key]

    def link(self, source: int, target: int) -> int:
        """The innovation number for a link between these ends."""
        if (source, target) not in self.links:
            self.links[source, target] = self.next_link
            self.next_link += 1
        return self.links[source, target]
