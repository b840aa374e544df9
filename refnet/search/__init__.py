"""Searches, which only ask and tell: the default search, NEAT alone, and `tune`'s.

Begin with population.py. docs/search.md describes the parts.
"""
