"""The classic experiments."""
