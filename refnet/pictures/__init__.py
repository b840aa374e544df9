"""Networks as text and drawings, charts, and the HTML report. Nothing here opens a file."""
