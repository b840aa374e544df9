"""The searches: the default search, NEAT alone, and the search of `tune`.

A search hands out networks and is told their fitnesses. Begin with population.py.
docs/search.md describes the parts.
"""
