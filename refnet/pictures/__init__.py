"""Networks as text and drawings, charts, and the HTML report. All return text; none opens a file."""
