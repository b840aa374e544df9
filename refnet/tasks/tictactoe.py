"""Tic-tac-toe endgames: tell from a final board whether X has won.

A board is a string of nine letters, row by row: x, o, or b for a blank square.
"""

from __future__ import annotations

from collections.abc import Iterable

from refnet.backprop.gradient import Sample

ACROSS = [(0, 1, 2), (3, 4, 5), (6, 7, 8)]
DOWN = [(0, 3, 6), (1, 4, 7), (2, 5, 8)]
DIAGONALS = [(0, 4, 8), (2, 4, 6)]
LINES = ACROSS + DOWN + DIAGONALS
EMPTY = "b" * 9

# The inputs for each square. "binary" gives o and blank the same input, so different
# boards can look the same to the network.
ENCODINGS = {
    "binary": {"x": [1.0], "o": [0.0], "b": [0.0]},
    "signed": {"x": [1.0], "o": [-1.0], "b": [0.0]},
    "one-hot": {"x": [1.0, 0.0, 0.0], "o": [0.0, 1.0, 0.0], "b": [0.0, 0.0, 1.0]},
}


def find_winning_lines(player: str, board: str) -> list[tuple[int, int, int]]:
    return [
        (a, b, c) for a, b, c in LINES if board[a] == board[b] == board[c] == player
    ]


def has_won(player: str, board: str) -> bool:
    return bool(find_winning_lines(player, board))


def list_moves(player: str, board: str) -> list[str]:
    """Every board that the player can reach in one move."""
    blanks = [square for square, letter in enumerate(board) if letter == "b"]
    return [board[:square] + player + board[square + 1 :] for square in blanks]


def list_endgames() -> list[str]:
    """The 958 final boards of games in which X moves first, in the UCI file's order."""
    ended = set()
    playing = {EMPTY}
    for player in "xoxoxoxox":
        reached = {after for board in playing for after in list_moves(player, board)}
        over = {b for b in reached if "b" not in b or has_won(player, b)}
        ended |= over
        playing = reached - over
    return sorted(ended, key=make_sort_key)


def make_sort_key(board: str) -> tuple[bool, bool, list[int]]:
    """The UCI file has X's wins first, then O's wins, then the draws.

    Each group is sorted square by square, with x before o and o before blank.
    """
    squares = ["xob".index(letter) for letter in board]
    return not has_won("x", board), not has_won("o", board), squares


def uci_file() -> str:
    """Derive the UCI Tic-Tac-Toe Endgame data set (David Aha, 1991) from the rules.

    Returns:
        The text of the file. It has one line for each of the 958 final boards, such
        as `x,x,x,x,o,o,x,o,o,positive`. The label is `positive` if X has won.
    """
    lines = []
    for board in list_endgames():
        label = "positive" if has_won("x", board) else "negative"
        lines.append(f"{','.join(board)},{label}\n")
    return "".join(lines)


def encode_board(board: str, encoding: str) -> list[float]:
    return [number for letter in board for number in ENCODINGS[encoding][letter]]


def make_samples(boards: Iterable[str], encoding: str = "binary") -> list[Sample]:
    """One sample for each board. The target is 1 if X has won, and otherwise 0."""
    return [(encode_board(b, encoding), [float(has_won("x", b))]) for b in boards]
