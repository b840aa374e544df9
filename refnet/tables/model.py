"""A table model: a network, with the way from a table's cells to it and back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from refnet.errors import RefnetError
from refnet.network import Network
from refnet.tables.cells import LARGEST
from refnet.tables.columns import Categories, Numbers
from refnet.tables.layout import Layout, Values
from refnet.tables.sources import Source


@dataclass
class Model:
    """With two classes the network has one output: the probability of the second."""

    network: Network
    layout: Layout = field(repr=False)

    @property
    def input_names(self) -> list[str]:
        return self.layout.input_names()

    @property
    def output_names(self) -> list[str]:
        return self.layout.output_names()

    def predict(self, row: Iterable[object]) -> str | float:
        """The label or number for a row: a dict or Series, or the cells in order."""
        return self.answer(self.values_of(row))

    def probabilities(self, row: Iterable[object]) -> dict[str, float]:
        """The probability of each class, for one row."""
        return self.class_probabilities(self.values_of(row))

    def predict_table(
        self, source: Source, header: bool | None = None, encoding: str = "utf-8"
    ) -> list[str | float]:
        """A prediction for each row of a file, a data frame or a list of rows."""
        table = self.layout.table(source, header, encoding=encoding)
        # A dict's keys come in any order, so they can be matched only by name.
        by_name = isinstance(source, list) and isinstance(source[0], Mapping)
        return [self.answer(values) for values in self.layout.read(table, by_name)]

    def values_of(self, row: Iterable[object]) -> Values:
        if isinstance(row, str) or hasattr(row, "columns"):
            raise RefnetError(
                "a row must be a list or a dict; for a file or a data frame, "
                "use predict_table"
            )
        table = self.layout.table([row], header=False)
        return self.layout.read(table, by_name=isinstance(row, Mapping))[0]

    def outputs(self, values: Values) -> list[float]:
        outputs = self.network.activate(self.layout.encode(values))
        if not all(abs(output) <= LARGEST for output in outputs):
            raise RefnetError(
                "the model's network gives a NaN, or a number that is too large"
            )
        return outputs

    def class_probabilities(self, values: Values) -> dict[str, float]:
        if not isinstance(self.layout.target, Categories):
            raise RefnetError(
                "this model predicts a number, so it has no probabilities"
            )
        outputs = self.outputs(values)
        if len(outputs) == 1:
            outputs = [1.0 - outputs[0], outputs[0]]
        return dict(zip(self.layout.target.categories, outputs))

    def answer(self, values: Values) -> str | float:
        target = self.layout.target
        if isinstance(target, Numbers):
            return target.mean + target.standard_deviation * self.outputs(values)[0]
        probabilities = self.class_probabilities(values)
        return max(probabilities, key=probabilities.__getitem__)
