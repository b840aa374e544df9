"""Networks as formulas and drawings, charts, and the HTML report.

The functions here return text. They do not read or write files.
"""
