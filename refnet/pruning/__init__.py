"""Pruning: remove links and units, and refit what is left. Begin with stages."""
