"""Redraw the pictures of the README and the tour.

Run this script in the folder that holds docs/ and data/.
"""

from pathlib import Path

import refnet
from refnet import Link, Network, Unit
from refnet.neat.crossover import crossover
from refnet.neat.innovation import Innovations
from refnet.neat.mutation import add_link, add_node, mutate_weights
from refnet.pictures import report
from refnet.pictures.boards import boards
from refnet.pictures.cart import cart
from refnet.pictures.drawing import svg
from refnet.pictures.genes import alignment
from refnet.pictures.plane import planes
from refnet.rng import Rng
from refnet.tasks import poles, xor
from refnet.tasks.trial import Run, Trial


def save(name, picture):
    Path(f"docs/images/{name}.svg").write_text(picture, encoding="utf-8")


genome = refnet.load("data/worked-example.json")
save("worked-example", svg(genome))
save("worked-plane", planes({"the worked example": genome}, xor.CASES))

paper = refnet.PRESETS["paper"]
rng = Rng(1)
innovations = Innovations(next_node=1, next_link=2)
mother = add_node(genome, paper, rng, innovations)
father = add_node(genome, paper, Rng(1), innovations)
father = mutate_weights(add_link(father, paper, rng, innovations), paper, rng)
child = crossover(father, mother, paper, Rng(1))
save("split", svg(mother))
save("crossover", alignment(father, mother, child))

result = refnet.evolve(xor.fitness, 2, 1, goal=3.9, settings="paper", seed=4)
save("xor", svg(result.network, ["a", "b"], ["a xor b"]))
save("xor-champions", report.champions_part(result.champions))
save("xor-planes", report.planes_part(result.champions, xor.CASES))

result = refnet.evolve(
    poles.steps_balanced, 6, 1, goal=poles.GOAL, settings="paper", seed=1
)
save("cart", cart(poles.episode(result.network, 500)))

hidden = Unit(id=1, bias=-0.5, links=[Link(source=0, weight=0.5)])
output = Unit(id=0, bias=-1.0, links=[Link(source=1, weight=2.0)])
save("chain", svg(Network(inputs=1, units=[hidden, output], outputs=[2])))

run = Run(Trial(epochs=100, seed=1))
run.go()
title = "Test boards that the network gets wrong, after 100 epochs"
save("boards", boards(title, run.mistakes(run.test_boards)))
