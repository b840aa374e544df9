"""The specification, a module for each section. section.py says what a module holds."""
