"""One training run on the tic-tac-toe boards, scored as the study scores it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, NamedTuple

from refnet.backprop.gradient import Sample
from refnet.backprop.layers import layered
from refnet.backprop.training import Epoch, train
from refnet.errors import require_number
from refnet.network import Network
from refnet.tables.splits import ends_split, random_split
from refnet.tasks.tictactoe import list_endgames, make_samples

# The epochs at which the published study reports its errors.
STUDY_EPOCHS = (0, 50, 100, 500, 1000, 3000, 5000)
# An output above this threshold counts as a win. Training uses the continuous output.
THRESHOLD = 0.5


class Trial(NamedTuple):
    """The options of one training run. The defaults repeat the published study.

    Args:
        hidden: The number of units in each hidden layer.
        train: The number of training rows, from 1 to 957. The other boards are the
            test rows.
        split: How the training rows are chosen. `"random"` draws them at random.
            `"ends"` takes half from the start of the UCI file and half from its end.
        encoding: The inputs for x, o and blank. `"binary"` gives 1, 0 and 0,
            `"signed"` gives 1, -1 and 0, and `"one-hot"` gives each square three
            inputs.
        stop: `"epochs"` trains for all the epochs. `"perfect"` stops after the first
            epoch that leaves no training row wrong.
        epochs: The largest number of passes over the training rows.
        seed: The seed for the split, the initial weights and the order of the rows.
        activation: The activation of the hidden units. The output is always logistic.
        weight_range: Initial weights and biases are uniform within plus or minus this
            number.
        loss, optimizer: The loss and the optimizer, as in `refnet.train`.
        rate: The learning rate. None means 0.1 for `"descent"` and 0.001 for `"adam"`.
        batch: The number of rows in each step.
        momentum, decay: The momentum and the weight decay, as in `refnet.train`.
    """

    hidden: tuple[int, ...] = (30,)
    train: int = 400
    split: str = "random"
    encoding: str = "binary"
    stop: str = "epochs"
    epochs: int = 5000
    seed: int = 1
    activation: str = "logistic"
    weight_range: float = 1.0
    loss: str = "squared"
    optimizer: str = "descent"
    rate: float | None = None
    batch: int = 1
    momentum: float = 0.0
    decay: float = 0.0


class Errors(NamedTuple):
    """The fractions of the training rows, test rows and all rows that are wrong."""

    epoch: int
    train: float
    test: float
    all: float


class Run:
    """One training run: its rows, its network, and its errors so far.

    Args:
        trial: The options of the run. The constructor splits the boards and builds
            the network, and `go` trains the network.

    Attributes:
        network: The network that is trained.
        training_boards, test_boards: The two parts of the split. A board is a string
            of nine letters, row by row: `x`, `o`, or `b` for a blank square.
        epoch: The number of epochs that are complete.
        curve: The errors that `go` has recorded. Each entry has an `epoch`, and the
            fractions of wrong rows in `train`, `test` and `all`.
    """

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        boards = list_endgames()
        most = len(boards) - 1
        require_number("the number of training rows", trial.train, 1, most, whole=True)
        if trial.split == "ends":
            split = ends_split(boards, trial.train)
        else:
            split = random_split(boards, trial.train, trial.seed)
        self.training_boards, self.test_boards = split
        self.training = make_samples(self.training_boards, trial.encoding)
        self.test = make_samples(self.test_boards, trial.encoding)
        first_inputs, _ = self.training[0]
        self.network = layered(
            [len(first_inputs), *trial.hidden, 1],
            trial.seed,
            activation=trial.activation,
            weight_range=trial.weight_range,
        )
        self.epoch = 0
        self.curve: list[Errors] = []

    def go(
        self,
        marks: Sequence[int] = STUDY_EPOCHS,
        watch: Callable[[Epoch], object] | None = None,
    ) -> None:
        """Train the network, and record its errors in `curve`.

        The errors are always recorded before the first epoch and after the last
        complete epoch, even if Ctrl-C interrupts the training.

        Args:
            marks: The other epochs after which the errors are recorded.
            watch: A function that is called after each epoch with that epoch's record,
                as in `refnet.train`. Its result is ignored.
        """
        trial = self.trial

        def finish_epoch(epoch: Epoch) -> bool:
            """Return True to stop the training."""
            self.epoch = epoch.number
            if epoch.number in marks:
                self.record_errors()
            if watch:
                watch(epoch)
            return trial.stop == "perfect" and self.is_perfect()

        self.record_errors()
        try:
            train(
                self.network,
                self.training,
                epochs=trial.epochs,
                rate=trial.rate,
                seed=trial.seed,
                loss=trial.loss,
                optimizer=trial.optimizer,
                batch=trial.batch,
                momentum=trial.momentum,
                decay=trial.decay,
                watch=finish_epoch,
            )
        finally:
            if self.curve[-1].epoch != self.epoch:
                self.record_errors()

    def is_perfect(self) -> bool:
        return all(is_correct(self.network, row) for row in self.training)

    def record_errors(self) -> None:
        wrong_in_training = count_wrong(self.network, self.training)
        wrong_in_test = count_wrong(self.network, self.test)
        errors = Errors(
            self.epoch,
            train=wrong_in_training / len(self.training),
            test=wrong_in_test / len(self.test),
            all=(wrong_in_training + wrong_in_test)
            / (len(self.training) + len(self.test)),
        )
        self.curve.append(errors)

    def mistakes(self, boards: Sequence[str]) -> list[tuple[str, float]]:
        """Find the boards that the network gets wrong.

        Args:
            boards: The boards to try, such as `test_boards`.

        Returns:
            A pair for each mistake: the board and the network's output. The outputs
            that are furthest from 0.5 come first.
        """
        wrong = [
            (board, self.network.activate(row[0])[0])
            for board, row in zip(boards, make_samples(boards, self.trial.encoding))
            if not is_correct(self.network, row)
        ]
        return sorted(wrong, key=lambda mistake: -abs(mistake[1] - THRESHOLD))

    def count_confusion(self) -> list[list[int]]:
        """The confusion matrix of the test rows, as counts[X has won][prediction]."""
        counts = [[0, 0], [0, 0]]
        for inputs, (target,) in self.test:
            counts[int(target)][predicts_win(self.network, inputs)] += 1
        return counts

    def find_unseen_rows(self) -> list[Sample]:
        """The test rows whose inputs never occur in training."""
        seen = {tuple(inputs) for inputs, _ in self.training}
        return [row for row in self.test if tuple(row[0]) not in seen]


def predicts_win(network: Network, inputs: Sequence[float]) -> bool:
    return network.activate(inputs)[0] > THRESHOLD


def is_correct(network: Network, row: Sample) -> bool:
    inputs, (target,) = row
    return predicts_win(network, inputs) == bool(target)


def count_wrong(network: Network, rows: Sequence[Sample]) -> int:
    return sum(not is_correct(network, row) for row in rows)
