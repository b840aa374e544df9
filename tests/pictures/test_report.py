from html.parser import HTMLParser

import pytest
from hypothesis import given

import refnet
from refnet.pictures.report import (
    champions_part,
    crossover_part,
    evolution_parts,
    network_part,
    page,
    planes_part,
    table,
)
from refnet.tasks import xor
from tests.pictures.shapes import awkward, genome


class Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("generations", [0, 1, 3])
def test_the_page_of_a_run_needs_no_script_and_no_other_file(generations):
    result = refnet.evolve(
        xor.fitness, 2, 1, generations=3, seed=1, settings={"size": 10}
    )
    parts = [
        *evolution_parts(result.history[:generations]),
        network_part(result.genome),
    ]
    html = page("XOR", "python -m refnet xor --seed 1", parts)
    read = Reader(html)
    texts = {
        "python -m refnet xor --seed 1",
        "best so far",
        "mean of NEAT's genomes",
        "Links",
    }
    assert texts <= set(read.texts)
    assert read.tags.count("svg") == 5
    assert not {"script", "link", "img"} & set(read.tags)
    assert not {"src", "href", "id"} & read.attributes
    assert "url(" not in html


def test_report_writes_a_run_and_says_who_found_the_winner(tmp_path):
    result = refnet.evolve(xor.fitness, 2, 1, goal=3.9, seed=1)
    path = tmp_path / "run.html"
    refnet.report(result, path, title="<b>Mine", input_names=["left", "right"])
    texts = set(Reader(path.read_text()).texts)
    assert {"<b>Mine", "left", "found by", result.found_by} <= texts
    with pytest.raises(refnet.RefnetError, match="takes the result of evolve"):
        refnet.report(result.network, path)


@given(awkward)
def test_the_users_text_is_escaped(label):
    text, shown = label
    network = refnet.layered([1, 1], seed=1)
    parts = [
        table("a" + text, ["b" + text], [["c" + text]]),
        network_part(network, ["d" + text]),
    ]
    read = Reader(page("e" + text, "f" + text, parts))
    assert {start + shown for start in "abcdef"} <= set(read.texts)
    assert any(f"Inputs: x1 (d{shown})\n" in found for found in read.texts)
    assert "b" not in read.tags


def test_a_table_takes_any_cells_and_aligns_numbers_to_the_right():
    html = table("t", ["what", "share"], [[None, 1 / 3], [(1, 2), "12.5%"]])
    assert '<td>None</td><td class="number">0.333333</td>' in html
    assert '<td>(1, 2)</td><td class="number">12.5%</td>' in html


def test_each_champion_is_drawn_with_its_generation():
    champions = [
        (1, genome(2, 1, 0, [(-1, 0, 0.25)])),
        (7, genome(2, 1, 1, [(-1, 0, 0.25, False), (-1, 1, 0.75), (1, 0, 2.0)])),
    ]
    read = Reader(champions_part(champions, ["a<b>", "b"]) + planes_part(champions))
    assert [text for text in read.texts if text.startswith("Generation")] == [
        "Generation 1: 0 hidden units, 1 link",
        "Generation 7: 1 hidden unit, 2 links",
        "Generation 1",
        "Generation 7",
    ]
    assert {"0.25", "0.75", "a<b>"} <= set(read.texts)


def test_the_crossover_shown_is_of_two_different_shapes():
    small = genome(2, 1, 0, [(-1, 0, 0.25)])
    large = genome(2, 1, 0, [(-1, 0, 0.5), (-2, 0, 1.0)])
    paper = refnet.PRESETS["paper"]
    part = crossover_part([(1, small), (4, large), (9, large)], paper, seed=1)
    assert "the champion of generation 1" in part and "excess" in part
    assert crossover_part([(1, small), (9, small)], paper, seed=1) == ""


def test_of_very_many_champions_the_first_and_the_last_are_among_those_shown():
    champions = [(number, genome(2, 1, 0, [])) for number in range(1, 501)]
    for part in (champions_part(champions), planes_part(champions)):
        assert "Generation 1" in part and "Generation 500" in part
        assert part.count("Generation ") <= 48
    assert "48 of 500" in champions_part(champions)


def test_a_report_does_not_fail_on_a_large_network():
    wide = genome(3000, 1, 0, [(-1, 0, 1.0)])
    assert "too large to list" in network_part(wide)
    assert "too large to draw" in champions_part([(1, wide)])
