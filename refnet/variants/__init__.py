"""Published relatives of NEAT, one in each file. docs/relatives.md describes them.

They all use NEAT and the forward pass without any change.
"""
