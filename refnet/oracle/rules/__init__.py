"""The specification, with a module for each section, as section.py describes."""
