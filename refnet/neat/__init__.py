"""NEAT: Stanley and Miikkulainen, "Evolving Neural Networks through Augmenting Topologies", 2002.

Read in this order: genome, mutation, crossover, species, reproduction, population.
The default settings also use extras, which goes beyond the paper.
Section numbers in the docstrings are the paper's.
"""
