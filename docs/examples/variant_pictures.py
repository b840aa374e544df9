"""Redraw the pictures of docs/relatives.md.

Run this script in the folder that holds docs/. It is much faster with pypy3.
"""

import math
from pathlib import Path

import refnet
from refnet import Link, Network, Unit
from refnet.cli import boxes
from refnet.pictures.boxes import answers_picture, weights_picture
from refnet.pictures.charts import lines
from refnet.pictures.maze import maze_picture
from refnet.tasks.boxes import unseen_placements
from refnet.tasks.maze import HARD
from refnet.variants import hyperneat
from refnet.variants.continuous import Continuous
from refnet.variants.novelty import NoveltySearch

SEED = 1004


def save(name, picture):
    Path(f"docs/images/{name}.svg").write_text(picture, encoding="utf-8")


follower = Network(1, [Unit(0, 0.0, [Link(0, 1.0)], "identity")], [1])
curves = {"exact": [(t / 20, 1 - math.exp(-t / 20)) for t in range(81)]}
for step in (0.5, 0.25):
    unit = Continuous(follower, time_constant=1.0)
    times = [step * count for count in range(1, round(4 / step) + 1)]
    points = [(t, unit.advance([1], step, step)[0]) for t in times]
    curves[f"steps of {step}"] = [(0, 0), *points]
save("continuous", lines("A unit approaches its input of 1", "seconds", "y", curves))

search = NoveltySearch(10, 2, recurrent=True, seed=SEED)
ends = []
winner = search.run(
    HARD.end,
    goal=HARD.is_goal,
    generations=1200,
    watch=lambda _: ends.extend(robot.behaviour for robot in search.latest),
)
title = f"Novelty search in the hard maze: {len(ends):,} robots"
save("maze", maze_picture(title, HARD, ends, HARD.path(winner.network)))

settings = hyperneat.SETTINGS.changed(minimize=True)
result = refnet.evolve(boxes.error, 6, 1, goal=0, settings=settings, seed=SEED)
save("boxes-weights", weights_picture(boxes.substrate(1).network(result.genome)))
fine = boxes.substrate(3).network(result.genome)
save("boxes-answers", answers_picture(fine, unseen_placements(3)))
