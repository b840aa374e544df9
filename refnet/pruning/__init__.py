"""Prune a network: remove links and units, and refit the rest. Start at stages.py."""
