from refnet.pictures.genes import alignment
from tests.genomes import genome_of, node
from tests.pictures.shapes import find, genome, words

NODES = {id: node() for id in range(3)}
# The genes of the paper's figure 4. Its inputs 1 to 3 have the ids -1 to -3 here.
# Its output 4 and its hidden nodes 5 and 6 have the ids 0, 1 and 2.
ENDS = {
    1: (-1, 0),
    2: (-2, 0),
    3: (-3, 0),
    4: (-2, 1),
    5: (1, 0),
    6: (1, 2),
    7: (2, 0),
    8: (-1, 1),
    9: (-3, 1),
    10: (-1, 2),
}


def relative(weights):
    links = {n: (*ENDS[n], weight, n != 2) for n, weight in weights.items()}
    return genome_of(3, NODES, links)


FIRST = relative(dict.fromkeys([1, 2, 3, 4, 5, 8], 0.25))
SECOND = relative(dict.fromkeys([1, 2, 3, 4, 5, 6, 7, 9, 10], 0.75))


def columns(picture):
    """By innovation number: the gene's kind, and the fills of its boxes."""
    found = {}
    for group in find(picture, "g[{*}path]"):
        number, kind = (text.text for text in group.findall("{*}text"))
        fills = [box.get("fill") for box in group.findall(".//{*}rect")]
        found[int(number)] = kind, fills
    return found


def test_the_kinds_are_those_of_the_papers_figure_4():
    picture = alignment(FIRST, SECOND, SECOND)
    kinds = [kind for kind, _ in columns(picture).values()]
    assert kinds == ["matching"] * 5 + ["disjoint"] * 3 + ["excess"] * 2
    assert words(picture).count("disabled") == 3
    assert {"x1→y0", "h1→h2"} <= set(words(picture))


def test_a_childs_gene_has_the_colour_of_the_parent_that_gave_it():
    picture = alignment(FIRST, SECOND, relative({1: 0.25, 2: 0.75, 3: 0.5}))
    fills = {number: fills for number, (_, fills) in columns(picture).items()}
    first, second = fills[4]
    assert first != second
    assert fills[1] == [first, second, first]
    assert fills[2] == [first, second, second]
    assert fills[3][2] not in (first, second)
    assert (fills[8], fills[9]) == ([first], [second])


def test_many_genes_take_several_rows_and_too_many_get_a_summary():
    def wide(size):
        return genome(size, 1, 0, [(-1 - index, 0, 1.0) for index in range(size)])

    assert len(columns(alignment(wide(104), wide(104), wide(104)))) == 104
    assert "105 genes, which is too many" in alignment(wide(105), wide(105), wide(105))
    assert not columns(alignment(wide(0), wide(0), wide(0)))
