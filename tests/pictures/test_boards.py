from refnet.pictures.boards import boards
from tests.pictures.shapes import find, points, words


def test_marks_stand_on_their_squares_and_xs_line_is_highlighted():
    picture = boards("t", [("xoobxbbbx", 0.25)])
    noughts = [points(g.get("transform"))[0] for g in find(picture, "g[{*}circle]")]
    (highlight,) = find(picture, "g[@stroke-linecap]")
    (left, top), (right, bottom) = points(highlight[0].get("d"))
    assert left == top < right == bottom
    assert noughts == [((left + right) / 2, top), (right, top)]
    assert "0.250" in words(picture)


def test_a_note_says_when_there_are_no_boards_or_too_many():
    assert "There are no boards to show." in words(boards("t", []))
    many = boards("t", [("xxxoobbbb", 0.0)] * 500)
    assert words(many).count("xxxoobbbb") == 48
    assert "48 of 500" in " ".join(words(many))
