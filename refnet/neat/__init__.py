"""NEAT, as in "Evolving Neural Networks through Augmenting Topologies".

The paper is by Stanley and Miikkulainen, 2002. Section numbers in the docstrings are
the paper's.

Begin with generation.py, which is the whole algorithm on one screen. Its parts are in
genome.py, start.py, mutation.py, innovation.py, crossover.py, species.py and
reproduction.py.
"""
