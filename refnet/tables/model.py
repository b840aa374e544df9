"""A table model: a network, and the encoding of its inputs and its target."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from refnet.errors import RefnetError
from refnet.network import Network
from refnet.tables.cells import LARGEST
from refnet.tables.columns import Categories, Numbers
from refnet.tables.layout import Layout, Values
from refnet.tables.sources import Source


@dataclass
class Model:
    """A network that predicts one column of a table from the other columns.

    `tables.train` and `tables.evolve` return a model, and `refnet.load` reads a saved
    model. A model takes cells as they are written in a table, and answers with the
    table's own labels or units.

    Args:
        network: A feed-forward network that takes the encoded inputs.
        layout: The columns of the training table and their encodings, from
            `Problem.layout`.

    Attributes:
        network: The model's network. With two classes it has one output, which is the
            probability of the second class.
        input_names: The name of each input of the network, such as `length` or
            `colour=red`.
        output_names: The name of each output of the network.
    """

    network: Network
    layout: Layout = field(repr=False)

    @property
    def input_names(self) -> list[str]:
        """The name of each input of the network, such as `length` or `colour=red`."""
        return self.layout.list_input_names()

    @property
    def output_names(self) -> list[str]:
        """The name of each output of the network."""
        return self.layout.list_output_names()

    def predict(self, row: Iterable[object]) -> str | float:
        """Predict the target for one row.

        Args:
            row: A dict or a pandas Series with the cells by column name, or a list of
                the cells in the order of the training table. A list may have all the
                columns, all except the target, or only the model's input columns. None
                is a missing value.

        Returns:
            The label of the most probable class, or a number in the target's units.
        """
        return self.compute_prediction(self.read_row(row))

    def probabilities(self, row: Iterable[object]) -> dict[str, float]:
        """Compute the probability of each class for one row.

        A model that predicts a number raises `RefnetError`.

        Args:
            row: One row, in any form that `predict` takes.

        Returns:
            A dict from each class's label to its probability.
        """
        return self.compute_probabilities(self.read_row(row))

    def predict_table(
        self, source: Source, header: bool | None = None, encoding: str = "utf-8"
    ) -> list[str | float]:
        """Predict the target for every row of a table.

        Args:
            source: The path of a file, a list of rows, a list of dicts, a dict of
                columns or a data frame. Columns are matched by name if both this table
                and the training table have names, and otherwise by their order.
            header: Whether the first row has the column names. The default is to guess.
            encoding: The text encoding of a file, such as `"cp1252"`.

        Returns:
            One label or number for each row, in the order of the rows.
        """
        layout = self.narrow_layout()
        table = layout.read_table(source, header, encoding=encoding)
        # The keys of a dict may be in any order, so they are matched only by name.
        by_name = isinstance(source, list) and isinstance(source[0], Mapping)
        return [
            self.compute_prediction(values) for values in layout.read(table, by_name)
        ]

    def read_row(self, row: Iterable[object]) -> Values:
        if isinstance(row, str) or hasattr(row, "columns"):
            raise RefnetError(
                "a row must be a list or a dict; for a file or a data frame, "
                "use predict_table"
            )
        layout = self.narrow_layout()
        table = layout.read_table([row], header=False)
        return layout.read(table, by_name=isinstance(row, Mapping))[0]

    def find_used_inputs(self) -> set[str]:
        sources = {link.source for unit in self.network.units for link in unit.links}
        return {name for i, name in enumerate(self.input_names) if i in sources}

    def narrow_layout(self) -> Layout:
        """Return a layout that needs only the columns that the network reads."""
        used = self.find_used_inputs()
        columns = self.layout.columns
        unused = [c.name for c in columns if used.isdisjoint(c.list_input_names())]
        return replace(self.layout, optional=unused)

    def compute_outputs(self, values: Values) -> list[float]:
        outputs = self.network.activate(self.layout.encode(values))
        if not all(abs(output) <= LARGEST for output in outputs):
            raise RefnetError(
                "the model's network gives a NaN, or a number that is too large"
            )
        return outputs

    def compute_probabilities(self, values: Values) -> dict[str, float]:
        if not isinstance(self.layout.target, Categories):
            raise RefnetError(
                "this model predicts a number, so it has no probabilities"
            )
        outputs = self.compute_outputs(values)
        if len(outputs) == 1:
            outputs = [1.0 - outputs[0], outputs[0]]
        return dict(zip(self.layout.target.categories, outputs))

    def compute_prediction(self, values: Values) -> str | float:
        """Predict the label or number for a row whose values are already read."""
        target = self.layout.target
        if isinstance(target, Numbers):
            return (
                target.mean
                + target.standard_deviation * self.compute_outputs(values)[0]
            )
        probabilities = self.compute_probabilities(values)
        return max(probabilities, key=probabilities.__getitem__)
